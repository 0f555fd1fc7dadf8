"""The average size and direction of errors.

An error is e = y - p, observed minus predicted, so a positive error is a prediction that was too
low. Weights w are at least 0 with a positive sum; without them, every w is 1.
"""

from typing import NamedTuple

import numpy as np

from ._arithmetic import Number, Values, comparable, divide, mean, result, root
from ._inputs import read, read_pairs


def errors(y_true: Values, y_pred: Values) -> Values:
    """e = y - p, observed minus predicted.

    >>> errors([10, 12], [8, 13])
    [2, -1]
    """
    y, p, _ = read_pairs(y_true, y_pred)
    return result(y - p)


def weighted_mean(values: Values, weights: Values | None = None) -> Number:
    """Σwx / Σw.

    >>> weighted_mean([2, 5], [3, 1])
    11/4
    """
    x, w = read(values=values, weights=weights)
    return result(mean(x, w))


def median(values: Values) -> Number:
    """The middle of the sorted values, or the mean of the middle two.

    >>> median([9, 1, 4, 3])
    7/2
    """
    (x,) = read(values=values)
    half = len(x) // 2
    split = np.partition(comparable(x), half)  # as good as sorted, and quicker
    return result(divide(split[: len(x) - half].max() + split[half], 2))


def bias(y_true: Values, y_pred: Values, *, sample_weight: Values | None = None) -> Number:
    """The mean error, Σwe / Σw, with e = y - p: positive when predictions run low.

    >>> bias([10, 12], [8, 13])
    1/2
    """
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    return result(mean(y - p, w))


def mse(y_true: Values, y_pred: Values, *, sample_weight: Values | None = None) -> Number:
    """Mean squared error, Σwe² / Σw, in squared units.

    >>> mse([2, -1, 3, -2], 0)
    9/2
    """
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    return result(mean((y - p) ** 2, w))


def rmse(y_true: Values, y_pred: Values, *, sample_weight: Values | None = None) -> Number:
    """Root mean squared error, √MSE, in the outcome's units.

    >>> rmse([2, -1, 3, -2], 0)
    3*sqrt(2)/2
    >>> rmse([1.0, 7.0], 0)
    5.0
    """
    return root(mse(y_true, y_pred, sample_weight=sample_weight))


def mae(y_true: Values, y_pred: Values, *, sample_weight: Values | None = None) -> Number:
    """Mean absolute error, Σw|e| / Σw.

    >>> mae([2, -1, 3, -2], 0)
    2
    """
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    return result(mean(abs(y - p), w))


def medae(y_true: Values, y_pred: Values) -> Number:
    """Median absolute error: the median of |e|.

    >>> medae([-1, 2, -90], 0)
    2
    """
    y, p, _ = read_pairs(y_true, y_pred)
    return median(abs(y - p))


class Decomposition(NamedTuple):
    bias: Number
    variance: Number
    mse: Number


def decompose(
    y_true: Values, y_pred: Values, *, sample_weight: Values | None = None
) -> Decomposition:
    """MSE = m² + v, with bias m = Σwe / Σw, variance v = Σw(e - m)² / Σw and e = y - p.

    >>> decompose([2, -1, 3, -2], 0)
    Decomposition(bias=1/2, variance=17/4, mse=9/2)
    """
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    e = y - p
    m = mean(e, w)
    return Decomposition(result(m), result(mean((e - m) ** 2, w)), result(mean(e**2, w)))
