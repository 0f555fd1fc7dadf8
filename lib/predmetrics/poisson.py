"""Claim counts y with exposure x: y ~ Poisson(μ), where μ = x × rate."""

import inspect
import warnings

import numpy as np

from ._arithmetic import Array, Number, Values, divide, log, mean, result, total, totals
from ._inputs import read, read_pairs, refuse, require_matched, require_nonnegative, require_weights
from ._labels import read_labels
from ._tables import take

_NO_ESTIMATE = (
    "the likelihood rises as the rate falls to the boundary at 0, so there is no finite estimate "
    "of the log rate"
)


def exposed_rows(y: Array, x: Array, y_name: str, x_name: str) -> Values:
    """An index of the rows with exposure x > 0. A warning counts those with neither x nor y."""
    require_nonnegative(y_name, y)
    require_nonnegative(x_name, x)
    if not (empty := x == 0).any():
        return slice(None)
    refuse(x_name, empty & (y != 0), f"has a zero where {y_name} is above 0")
    if empty.all():
        raise ValueError(f"{x_name} has a zero in every row")
    counted = f"{empty.sum():,} of {len(x):,} rows are left out"
    ours = sum(__file__.removesuffix("poisson.py") in call.filename for call in inspect.stack(0))
    warnings.warn(f"{counted}: {x_name} and {y_name} are both 0 there", stacklevel=ours + 1)
    return ~empty


def poisson_rate(counts: Values, exposures: Values) -> Number:
    """The maximum-likelihood rate, Σy / Σx. It needs Σy > 0, since exp(β) is never 0.

    >>> poisson_rate([1, 0, 2, 1], [2, 1, 2, 1])
    2/3
    """
    y, x = read(counts=counts, exposures=exposures)
    rows = exposed_rows(y, x, "counts", "exposures")
    if total(y) == 0:
        raise ValueError(f"all-zero counts in the data: {_NO_ESTIMATE}")
    return result(divide(total(y[rows]), total(x[rows])))


def out_of_fold_counts(
    counts: Values, exposures: Values, folds: Values, levels: Values | None = None
) -> Values:
    """Each row's exposure × the rate Σy / Σx of the other folds' rows at the same level.

    >>> out_of_fold_counts([0, 1, 1, 0, 2, 1], [1, 1, 2, 1, 2, 1], [1, 1, 2, 2, 3, 3])
    [2/3, 2/3, 8/5, 4/5, 4/5, 2/5]
    """
    y, x = read(counts=counts, exposures=exposures)
    require_matched(counts=counts, exposures=exposures, folds=folds, levels=levels)
    rows, expected = exposed_rows(y, x, "counts", "exposures"), np.zeros_like(x)
    y, x, levels = y[rows], x[rows], take(levels, rows)
    fold, fold_names = read_labels("folds", take(folds, rows))
    level, level_names = (0 * fold, [0]) if levels is None else read_labels("levels", levels)
    if len(fold_names) < 2:
        raise ValueError("cross-validation needs at least 2 folds, but there is 1")
    _, own = np.unique(fold * len(level_names) + level, return_inverse=True)
    # A row trains on its level's total, less the part of that total which is in its own fold.
    count, exposure = (totals(level, v)[level] - totals(own, v)[own] for v in (y, x))
    if (failed := np.flatnonzero(count == 0)).size:
        row = failed[fold[failed].argmin()]
        name = level_names[level[row]]
        where = f"the training rows for fold {fold_names[fold[row]]!r}"
        if exposure[row] == 0:
            raise ValueError(f"unseen level: {name!r} is absent from {where}")
        where = where if len(level_names) == 1 else f"level {name!r} of {where}"
        raise ValueError(f"all-zero counts in {where}: {_NO_ESTIMATE}")
    expected[rows] = x * divide(count, exposure)
    return result(expected)


def poisson_deviance(
    y_true: Values, y_pred: Values, *, sample_weight: Values | None = None
) -> Number:
    """The mean (not the total) deviance: Σwd / Σw, with d = 2[y log(y/μ) - (y - μ)].

    When y = 0, y log(y/μ) is 0. Predictions μ must be above 0, but for rows with y = μ = 0, which
    had no exposure and are left out.

    >>> poisson_deviance([0, 2], [1, 1])
    2*log(2)
    """
    y, mu, w = read_pairs(y_true, y_pred, sample_weight)
    rows = exposed_rows(y, mu, "y_true", "y_pred")
    if w is not None:
        require_weights("sample_weight", w := w[rows])
    return result(mean(unit_deviances(y[rows], mu[rows]), w))


def unit_deviances(y: Array, mu: Array) -> Array:
    """d = 2[y log(y/μ) - y + μ] for each row. Where y is 0, the logarithm is taken of 1."""
    return 2 * (log(divide(np.where(y == 0, mu, y), mu)) * y - y + mu)
