"""How well predictions sort risks: lift, double lift, the Lorenz curve and the Gini index.

y_true holds observed counts or losses, and y_pred the expected ones on the same scale, not rates.
A rate is either of them divided by exposure, which is 1 for every row unless given.

Rows with the same sort key form one block, with its counts spread evenly over its exposure, so
the order of the rows never matters.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ._arithmetic import (
    Array,
    Number,
    Values,
    divide,
    is_exact,
    require_comparable,
    result,
    results,
    rounding,
)
from ._inputs import read_predictions, read_whole, require_nonnegative, require_positive

if TYPE_CHECKING:
    import pandas as pd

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
    """As `lift_table`, but sorted by a / b: the end bins are where the models disagree most.

    >>> table = double_lift_table([3, 1], [3, 1], [2, 2], bins=2)
    >>> table.observed_rate.tolist(), table.a_rate.tolist(), table.b_rate.tolist()
    ([1, 3], [1, 3], [2, 2])
    """
    y, a, b, x, noise = _read(y_true, exposure, y_pred_a=y_pred_a, y_pred_b=y_pred_b)
    require_positive("y_pred_b", b)
    return _table(_running_totals(divide(a, b), noise, x, y, a, b), bins, "observed", "a", "b")


def binned_rates(
    y_true: Values, key: Values, *, exposure: Values | None = None, bins: int = 10
) -> Values:
    """Σy / Σx in bins of equal exposure, lowest `key` first: one line of a chart, on any sort key.

    >>> binned_rates([0, 1, 3], [5, 7, 6], exposure=[2, 1, 1], bins=2)
    [0, 2]
    """
    y, key, x, noise = _read(y_true, exposure, key=key)
    width, (amounts,) = _cut(_running_totals(key, noise, x, y), bins)
    return results(divide(amounts, width))


class LorenzCurve(NamedTuple):
    exposure_share: Values
    observed_share: Values


def lorenz_curve(y_true: Values, y_pred: Values, *, exposure: Values | None = None) -> LorenzCurve:
    """Running shares of exposure and of the observed total, lowest predicted rate first.

    The curve runs straight between these corners, from (0, 0) to (1, 1).

    >>> lorenz_curve([0, 1, 3], [1, 1, 2], exposure=[2, 1, 1])
    LorenzCurve(exposure_share=[0, 1/2, 3/4, 1], observed_share=[0, 0, 1/4, 1])
    """
    return LorenzCurve(*map(results, _lorenz(y_true, y_pred, exposure)))


def gini(y_true: Values, y_pred: Values, *, exposure: Values | None = None) -> Number:
    """1 - 2 × the area under the Lorenz curve, not normalised by a perfect model's index.

    It is 0 for one rate for all, and negative if higher predicted rates go with lower observed.

    >>> gini([0, 1, 3], [1, 1, 2], exposure=[2, 1, 1])
    5/8
    """
    across, up = _lorenz(y_true, y_pred, exposure)
    return result(1 - (np.diff(across) * (up[:-1] + up[1:])).sum())


def _lorenz(y_true: Values, y_pred: Values, exposure: Values | None) -> list[Array]:
    y, p, x, noise = _read(y_true, exposure, y_pred=y_pred)
    if (y == 0).all():
        raise ValueError("y_true is all zero, so there is no observed total to take shares of")
    return [divide(sums, sums[-1]) for sums in _running_totals(divide(p, x), noise, x, y)]


def _read(y_true: Values, exposure: Values | None, **predictions: Values) -> list:
    """The columns, and the relative gap below which float keys tie: (rate × x) / x is inexact."""
    given = {} if exposure is None else {"exposure": exposure}
    columns = read_predictions({"y_true": y_true, **given}, predictions)
    require_comparable(*columns.values())
    y, x = columns["y_true"], columns.get("exposure", np.ones_like(columns["y_true"]))
    require_nonnegative("y_true", y)
    require_positive("exposure", x)
    divided = [exposure, *predictions.values()] if given or len(predictions) > 1 else []
    noise = max([1e-12, *(8 * rounding(values) for values in divided)])
    return [y, *(columns[name] for name in predictions), x, noise]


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
    gaps = np.diff(key)
    rises = gaps > noise * abs(key[1:])
    if not (gaps[~rises]).any():
        return rises
    starts = np.append(True, rises)
    first = key[starts][np.cumsum(starts) - 1]
    widths = (key - first) // np.maximum(noise * abs(first), np.finfo(float).tiny)
    return rises | (np.diff(widths) > 0)


def _cut(running: list[Array], bins: int) -> tuple[Number, list[Array]]:
    """A bin's exposure, and each other column's amount in every bin."""
    bins = read_whole("bins", bins, least=1)
    if bins > MAX_BINS:
        raise ValueError(f"bins must be at most {MAX_BINS:,}, not {bins:,}")
    x, *columns = running
    cuts = divide(np.arange(1, bins).astype(x.dtype) * x[-1], bins)
    block = np.searchsorted(x, cuts) - 1
    part = divide(cuts - x[block], np.diff(x)[block])
    amounts = []
    for sums in columns:
        at_cuts = sums[block] + part * np.diff(sums)[block]
        amounts.append(np.diff(np.concatenate([sums[:1], at_cuts, sums[-1:]])))
    return divide(x[-1], bins), amounts


def _table(running: list[Array], bins: int, *names: str) -> "pd.DataFrame":
    import pandas as pd

    width, amounts = _cut(running, bins)
    table = {"exposure": result(width)}
    for name, in_bins in zip(names, amounts, strict=True):
        table |= {name: results(in_bins), f"{name}_rate": results(divide(in_bins, width))}
    return pd.DataFrame(table, index=pd.RangeIndex(1, len(amounts[0]) + 1, name="bin"))
