"""How well predictions sort risks: lift, double lift, the Lorenz curve and the Gini index.

y_true holds observed counts or losses, and y_pred the expected ones on the same scale, not rates.
A rate is either of them divided by exposure, which is 1 for every row unless given.

Rows with the same sort key form one block, with its counts spread evenly over its exposure, so
the order of the rows never matters.
"""

from typing import NamedTuple

import numpy as np

from ._arithmetic import Array, Number, Values, area, comparable, divide, is_exact, result, rounding
from ._deferred import pd
from ._inputs import read, read_whole, refuse, require_matched
from ._tables import take
from .poisson import exposed_rows

MAX_BINS = 10_000


def lift_table(
    y_true: Values, y_pred: Values, *, exposure: Values | None = None, bins: int = 10
) -> "pd.DataFrame":
    """Observed and predicted rates in bins of equal exposure, lowest predicted rate first.

    A block that straddles two bins is shared between them in proportion to exposure.

    >>> table = lift_table([0, 1, 3], [1, 1, 2], exposure=[2, 1, 1], bins=2)
    >>> table.observed_rate.tolist(), table.predicted_rate.tolist()
    ([0, 2], [1/2, 3/2])
    """
    y, p, x, noise = _read(y_true, exposure, y_pred=y_pred)
    return _table(_running_totals(divide(p, x), noise, x, y, p), bins, "observed", "predicted")


def double_lift_table(
    y_true: Values,
    y_pred_a: Values,
    y_pred_b: Values,
    *,
    exposure: Values | None = None,
    bins: int = 10,
) -> "pd.DataFrame":
    """Rates in bins of equal exposure, by rising a / b: the models disagree most at the ends.

    >>> table = double_lift_table([3, 1], [3, 1], [2, 2], bins=2)
    >>> table.observed_rate.tolist(), table.a_rate.tolist(), table.b_rate.tolist()
    ([1, 3], [1, 3], [2, 2])
    """
    y, a, b, x, noise = _read(y_true, exposure, y_pred_a=y_pred_a, y_pred_b=y_pred_b)
    refuse("y_pred_b", b <= 0, "has a zero or negative value")
    return _table(_running_totals(divide(a, b), noise, x, y, a, b), bins, "observed", "a", "b")


def binned_rates(
    y_true: Values, key: Values, *, exposure: Values | None = None, bins: int = 10
) -> Values:
    """Σy / Σx in bins of equal exposure, lowest `key` first: one line of a chart, on any sort key.

    >>> binned_rates([0, 1, 3], [5, 7, 6], exposure=[2, 1, 1], bins=2)
    [0, 2]
    """
    y, key, x, noise = _read(y_true, exposure, key=key)
    width, amounts = _cut(_running_totals(key, noise, x, y), bins)
    return result(divide(amounts[0], width))


class LorenzCurve(NamedTuple):
    exposure_share: Values
    observed_share: Values


def lorenz_curve(y_true: Values, y_pred: Values, *, exposure: Values | None = None) -> LorenzCurve:
    """Running shares of exposure and of the observed total, lowest predicted rate first.

    The curve runs straight between these corners, from (0, 0) to (1, 1).

    >>> lorenz_curve([0, 1, 3], [1, 1, 2], exposure=[2, 1, 1])
    LorenzCurve(exposure_share=[0, 1/2, 3/4, 1], observed_share=[0, 0, 1/4, 1])
    """
    y, p, x, noise = _read(y_true, exposure, y_pred=y_pred)
    if (y == 0).all():
        raise ValueError("y_true is all zero, so there is no observed total to take shares of")
    running = _running_totals(divide(p, x), noise, x, y)
    return LorenzCurve(*(result(divide(sums, sums[-1])) for sums in running))


def gini(y_true: Values, y_pred: Values, *, exposure: Values | None = None) -> Number:
    """1 - 2 × the area under the Lorenz curve, not normalised by a perfect model's index.

    It is 0 for one rate for all, and negative if higher predicted rates go with lower observed.

    >>> gini([0, 1, 3], [1, 1, 2], exposure=[2, 1, 1])
    5/8
    """
    return result(1 - 2 * area(*lorenz_curve(y_true, y_pred, exposure=exposure)))


def _read(y_true: Values, exposure: Values | None, **predictions: Values) -> list:
    """The exposed rows, and the relative gap below which floats tie, as (rate × x) / x may."""
    given = {"y_true": y_true, **predictions, "exposure": exposure}
    y, x = read(y_true=y_true, exposure=exposure)
    rows = exposed_rows(y, np.ones_like(y) if x is None else x, "y_true", "exposure")
    if not isinstance(rows, slice):
        require_matched(**given)
    y, *columns, x = read(**{name: take(values, rows) for name, values in given.items()})
    is_divided = exposure is not None or len(predictions) > 1
    noise = 8 * max(map(rounding, [exposure, *predictions.values()])) if is_divided else 0
    return [*map(comparable, (y, *columns, np.ones_like(y) if x is None else x)), max(noise, 1e-12)]


def _running_totals(key: Array, noise: float, *columns: Array) -> list[Array]:
    """Each column's total so far, from 0, at the end of each block of equal keys."""
    order = np.argsort(key)
    key = key[order]
    ends = np.append(key[1:] > key[:-1] if is_exact(key) else _rises(key, noise), True)
    return [np.insert(np.cumsum(column[order])[ends], 0, 0) for column in columns]


def _rises(key: Array, noise: float) -> Array:
    """Where sorted floats step up by more than rounding could explain.

    Dense keys are each within `noise` of the next, so a run of them is cut at every such width.
    """
    rises = np.diff(key) > noise * abs(key[1:])
    starts = np.append(True, rises)
    first = key[starts][np.cumsum(starts) - 1]
    widths = (key - first) // np.maximum(noise * abs(first), np.finfo(float).tiny)
    return rises | (np.diff(widths) > 0)


def _cut(running: list[Array], bins: int) -> tuple[Number, list[Array]]:
    """A bin's exposure, and each other column's amount in every bin."""
    if (bins := read_whole("bins", bins, least=1)) > MAX_BINS:
        raise ValueError(f"bins must be at most {MAX_BINS:,}, not {bins:,}")
    x, *columns = running
    cuts = divide(np.arange(1, bins).astype(x.dtype) * x[-1], bins)
    block = np.searchsorted(x, cuts) - 1
    part = divide(cuts - x[block], np.diff(x)[block])
    at_cuts = [np.append(sums[block] + part * np.diff(sums)[block], sums[-1:]) for sums in columns]
    return divide(x[-1], bins), [np.diff(sums, prepend=0) for sums in at_cuts]


def _table(running: list[Array], bins: int, *names: str) -> "pd.DataFrame":
    width, amounts = _cut(running, bins)
    table = {"exposure": result(width)}
    for name, in_bins in zip(names, amounts, strict=True):
        table |= {name: result(in_bins), f"{name}_rate": result(divide(in_bins, width))}
    return pd.DataFrame(table, index=pd.RangeIndex(1, len(amounts[0]) + 1, name="bin"))
