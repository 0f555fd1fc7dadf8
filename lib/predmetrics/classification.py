"""Scores p for outcomes y that are 1 (positive) or 0. A row is flagged when p >= the threshold."""

from typing import NamedTuple

import numpy as np

from ._arithmetic import Array, Number, Values, area, blur, comparable, divide, log, mean, result
from ._inputs import read, read_pairs, refuse, surely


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
    y, p, c = read(y_true=y_true, y_pred=y_pred, threshold=threshold)
    _require_outcomes(y)
    positive, flagged = y == 1, comparable(c - p) <= blur(p, y_pred) + blur(c, threshold)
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
    y, p, _ = read_pairs(y_true, y_pred)
    _require_outcomes(y)
    if (y == y[0]).all():
        raise ValueError("y_true has only one kind of outcome, so there is nothing to tell apart")
    thresholds = np.unique(comparable(p))[::-1]

    def share_flagged(scores: Array) -> Values:
        flagged = len(scores) - np.searchsorted(np.sort(scores), thresholds)
        return result(divide(np.insert(flagged, 0, 0).astype(p.dtype), len(scores)))

    return RocCurve(share_flagged(p[y == 0]), share_flagged(p[y == 1]))


def auc(y_true: Values, y_pred: Values) -> Number:
    """The area under the ROC curve: the share of positive-negative pairs in order, a tie being ½.

    >>> auc([1, 1, 0, 0], [9, 5, 5, 1])
    7/8
    """
    return result(area(*roc_curve(y_true, y_pred)))


def brier_score(y_true: Values, y_pred: Values, *, sample_weight: Values | None = None) -> Number:
    """The MSE of probabilities p against outcomes y that are 0 or 1.

    >>> brier_score([1, 0], [0.75, 0.5])
    0.15625
    """
    y, p, w = _read_probabilities(y_true, y_pred, sample_weight)
    return result(mean((y - p) ** 2, w))


def log_loss(y_true: Values, y_pred: Values) -> Number:
    """The mean of -log(the probability given to what happened). A probability of 0 is refused.

    >>> log_loss([1, 0], [0.5, 0.75])
    1.0397207708399179
    """
    y, p, _ = _read_probabilities(y_true, y_pred, None)
    chance = np.where(y == 1, p, 1 - p)
    refuse("y_pred", chance == 0, "has an infinite loss: it rules out what happened")
    return result(mean(-log(chance)))


def _require_outcomes(y: Array) -> None:
    refuse("y_true", (y != 0) & (y != 1), "has an outcome other than 0 or 1")


def _read_probabilities(y_true: Values, y_pred: Values, sample_weight: Values | None) -> list:
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    _require_outcomes(y)
    outside = surely(np.less, p, 0) | surely(np.greater, p, 1)
    refuse("y_pred", outside, "has a probability outside 0 to 1")
    return [y, p, w]
