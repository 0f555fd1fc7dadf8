"""How often errors are large, and how large. An error is e = y - p, observed minus predicted."""

import math
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from ._arithmetic import Number, Values, blur, comparable, is_exact, mean, result, rounding
from ._inputs import read, read_pairs, read_whole, require_nonnegative

Side = Literal["both", "under", "over"]
_MISS = {"both": np.absolute, "under": np.positive, "over": np.negative}


class Exceedance(NamedTuple):
    """How often errors pass a threshold, and how far. An empty tail has None for each mean."""

    count: int  # type: ignore[assignment]
    n: int
    rate: Number
    mean_magnitude: Number | None
    mean_excess: Number | None


def exceedance(
    y_true: Values, y_pred: Values, *, threshold: Number, side: Side = "both"
) -> Exceedance:
    """The k of n errors strictly beyond a threshold c >= 0.

    "both" counts |e| > c, "under" (predicted too low) e > c, and "over" -e > c. The rate is k/n.
    Over those k, the mean magnitude averages |e| and the mean excess averages |e| - c.

    >>> exceedance([1, -5, 8, -12], 0, threshold=5)
    Exceedance(count=2, n=4, rate=1/2, mean_magnitude=10, mean_excess=5)

    A float error that passes c only by rounding does not count, though 0.4 - 0.1 > 0.3:

    >>> exceedance([0.4], [0.1], threshold=0.3)
    Exceedance(count=0, n=1, rate=0.0, mean_magnitude=None, mean_excess=None)
    """
    y, p, c = read(y_true=y_true, y_pred=y_pred, threshold=threshold)
    require_nonnegative("threshold", comparable(c[:1]))
    miss = comparable(read_side(side)(y - p))
    beyond = miss - c > blur(y, y_true) + blur(p, y_pred) + 2 * blur(c, threshold)
    k, n, tail = int(beyond.sum()), len(miss), miss[beyond]
    rate = result(Fraction(k, n) if is_exact(miss) else k / n)
    if k == 0:
        return Exceedance(k, n, rate, None, None)
    return Exceedance(k, n, rate, result(mean(tail)), result(mean(tail - c[0])))


def read_side(side: Side) -> np.ufunc:
    """The function that turns errors into misses, which are positive on the harmful side."""
    if side not in tuple(_MISS):
        raise ValueError(f"side must be 'both', 'under' or 'over', not {side!r}")
    return _MISS[side]


def quantile_rank(n: int, q: Number) -> int:
    """ceil(nq) for 0 < q <= 1: the rank, counted from 1, of the q-quantile of n sorted values.

    A float q stands for the simple fraction that it rounds, though 100 * 0.07 > 7:

    >>> quantile_rank(100, 0.07), quantile_rank(6, 5 / 6)
    (7, 5)
    """
    n = read_whole("n", n, least=1)
    (column,) = read(q=[q])
    (share,) = comparable(column)
    if not 0 < share <= 1:
        raise ValueError(f"q must be above 0 and at most 1 (0.9 for 90%), not {q}")
    if not is_exact(column):
        share = Fraction(share) - 2 * Fraction(rounding(q))
    return max(1, int(math.ceil(n * share)))


def error_quantile(y_true: Values, y_pred: Values, *, q: Number) -> Number:
    """The sorted |e| at rank ceil(nq): the inverse empirical CDF, which never interpolates.

    >>> error_quantile([1, -2, 3, -4, 50], 0, q=0.8)
    4
    """
    y, p, _ = read_pairs(y_true, y_pred)
    position = quantile_rank(len(y), q) - 1
    return result(np.partition(comparable(abs(y - p)), position)[position])


def max_error(y_true: Values, y_pred: Values) -> Number:
    """The largest |e|.

    >>> max_error([1, -7, 3], 0)
    7
    """
    y, p, _ = read_pairs(y_true, y_pred)
    return result(comparable(abs(y - p)).max())
