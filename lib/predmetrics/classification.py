"""Scores p for outcomes y that are 1 (positive) or 0. A row is flagged when p >= the threshold."""

from typing import NamedTuple

import numpy as np

from ._arithmetic import (
    Array,
    Number,
    Values,
    divide,
    log,
    mean,
    require_comparable,
    result,
    results,
    surely,
)
from ._inputs import read_constant, read_pairs, refuse


class Confusion(NamedTuple):
    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int


def confusion(y_true: Values, y_pred: Values, *, threshold: Number) -> Confusion:
    """The four counts of a confusion matrix, flagging each score at or above the threshold.

    >>> confusion([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1], threshold=0.5)
    Confusion(true_positives=2, false_negatives=0, false_positives=1, true_negatives=1)
    """
    positive, p = _read(y_true, y_pred)
    p, cut = read_constant("threshold", threshold, beside=p)
    require_comparable(p, cut)
    flagged = p >= cut
    cells = positive & flagged, positive & ~flagged, ~positive & flagged, ~positive & ~flagged
    return Confusion(*(int(cell.sum()) for cell in cells))


class RocCurve(NamedTuple):
    false_positive_rate: Values
    true_positive_rate: Values


def roc_curve(y_true: Values, y_pred: Values) -> RocCurve:
    """The shares of negatives and of positives flagged, as the threshold falls past each score.

    The curve runs straight between these corners, from (0, 0) to (1, 1).

    >>> roc_curve([1, 1, 0, 0], [9, 5, 5, 1])
    RocCurve(false_positive_rate=[0, 0, 1/2, 1], true_positive_rate=[0, 1/2, 1, 1])
    """
    return RocCurve(*map(results, _roc(y_true, y_pred)))


def auc(y_true: Values, y_pred: Values) -> Number:
    """The area under the ROC curve: the share of positive-negative pairs in order, a tie being ½.

    >>> auc([1, 1, 0, 0], [9, 5, 5, 1])
    7/8
    """
    across, up = _roc(y_true, y_pred)
    return result((np.diff(across) * (up[:-1] + up[1:])).sum() / 2)


def log_loss(y_true: Values, y_pred: Values) -> Number:
    """The mean of -log(the probability given to what happened). A probability of 0 is refused.

    >>> log_loss([1, 0], [0.5, 0.75])
    1.0397207708399179
    """
    positive, p = _read(y_true, y_pred)
    outside = surely(np.less, p, 0) | surely(np.greater, p, 1)
    refuse("y_pred", outside, "has a probability outside 0 to 1")
    chance = np.where(positive, p, 1 - p)
    refuse("y_pred", chance == 0, "has an infinite loss: it rules out what happened")
    return result(mean(-log(chance)))


def _read(y_true: Values, y_pred: Values) -> tuple[Array, Array]:
    """Which rows are positive, and the scores."""
    y, p, _ = read_pairs(y_true, y_pred)
    refuse("y_true", (y != 0) & (y != 1), "has an outcome other than 0 or 1")
    return y == 1, p


def _roc(y_true: Values, y_pred: Values) -> list[Array]:
    positive, p = _read(y_true, y_pred)
    require_comparable(p)
    if positive.all() or not positive.any():
        raise ValueError("y_true has only one kind of outcome, so there is nothing to tell apart")
    thresholds = np.unique(p)[::-1]

    def share_flagged(scores: Array) -> Array:
        flagged = len(scores) - np.searchsorted(np.sort(scores), thresholds)
        return divide(np.insert(flagged, 0, 0).astype(p.dtype), len(scores))

    return [share_flagged(p[~positive]), share_flagged(p[positive])]
