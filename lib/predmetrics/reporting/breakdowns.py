"""The report's sections on what the averages hide: the tail, ranges, groups and periods."""

from functools import partial
from typing import Any

import numpy as np

from .._arithmetic import Number, Values
from .._deferred import pd
from .._display import Section, number, percent
from ..groups import mix_change
from ..tails import Side, error_quantile, exceedance
from . import plots
from .cases import FEW, Cases, groups_of, periods_of, ranges_of

_SIDES: dict[Side, str] = {
    "both": "either way",
    "under": "predicted too low",
    "over": "predicted too high",
}


def quantiles(cases: Cases) -> Section:
    levels = {"50%": 0.5, "75%": 0.75, "90%": 0.9, "95%": 0.95, "99%": 0.99, "maximum": 1}
    sizes = {name: error_quantile(cases.y, cases.p, q=q) for name, q in levels.items()}
    note = (
        "Each quantile is the sorted absolute error at rank ceil(nq), with no interpolation. "
        "A quantile says nothing of the errors above it, and one new row can move the maximum."
    )
    return Section("Quantiles", [note], pd.DataFrame(sizes, index=["absolute error"]))


def tail(cases: Cases, threshold: Number | None, side: Side) -> Section:
    plot = partial(plots.error_histogram, cases.y - cases.p, threshold, side, cases.units)
    if threshold is None:
        note = "No threshold was given. Set one from what a miss would cost, not from these errors."
        return Section("Large errors", [note], plot=plot)
    tails = {way: exceedance(*cases.as_given, threshold=threshold, side=way) for way in _SIDES}
    table = pd.DataFrame(list(tails.values()), index=list(_SIDES.values()), dtype=float)
    table = table.astype({"count": int, "n": int})
    k, n, c = tails[side].count, len(cases.y), float(threshold)
    found = [
        f"{k:,} of {n:,} rows ({percent(k / n)}) miss by strictly more than {c:,.15g} "
        f"({_SIDES[side]}). Mean magnitude averages those misses; mean excess averages the part "
        "beyond the threshold."
    ]
    if k == 0:
        found.append("An empty tail has no mean, and none seen is no promise that none can occur.")
    elif k < FEW:
        found.append("So few large errors are weak evidence of their rate or size.")
    return Section("Large errors", found, table, plot)


def largest(cases: Cases) -> Section:
    squared = (cases.y - cases.p) ** 2 * (1 if cases.w is None else cases.w)
    if not squared.any():
        return Section("Costliest rows", ["Every prediction is exact."])
    top = pd.Series(squared).nlargest(5).index.to_numpy()
    y, p, share = cases.y[top], cases.p[top], squared[top] / squared.sum()
    columns = {"observed": y, "predicted": p, "error": y - p, "error_share": share}
    table = pd.DataFrame(columns, index=cases.rows.index[top].to_flat_index().rename("row"))
    note = (
        f"These rows hold {percent(share.sum())} of the squared error. Check their records, "
        "but do not drop a row for being extreme."
    )
    return Section("Costliest rows", [note], table)


def by_range(cases: Cases, cuts: Values | None) -> Section:
    table = cases.scores_by("prediction", ranges_of(cases.p, cuts))
    notes = _findings(table, cases)
    if cuts is None:
        notes += ["These ranges follow the quintiles; ones fixed beforehand are better evidence."]
    title, across = "By size of prediction", f"Prediction ({cases.units})"
    return Section(title, notes, table, partial(plots.profile, table, across, cases.units))


def by_group(cases: Cases, name: Any) -> Section:
    table = cases.scores_by(str(name), groups_of(cases, name))
    table = table.sort_values("error_share", ascending=False, kind="stable")
    notes, weighted = _findings(table, cases), cases.w is not None
    return Section(f"By {name}", notes, table, partial(plots.shares, table, weighted))


def by_period(cases: Cases, name: Any, groups: list) -> Section:
    periods = periods_of(cases, name)
    table = cases.scores_by(str(name), periods)
    notes = _findings(table, cases)
    if len(table) > 1:
        notes += [_mix(cases, periods, group) for group in groups]
        notes += ["A change may come from the mix of cases rather than the model."] * (not groups)
    title = f"Over time ({name})"
    return Section(title, notes, table, partial(plots.profile, table, str(name), cases.units))


def _mix(cases: Cases, periods: Values, group: Any) -> str:
    labels, ends = groups_of(cases, group), (0, periods.codes.max())
    first, last = (cases.scores_by("", labels, periods.codes == end) for end in ends)
    if set(first.index) != set(last.index):
        return f"The first and last periods have different {group!r} groups: mix is not split out."
    last = last.reindex(first.index)
    change = mix_change(first.case_share, first.mse, last.case_share, last.mse)
    return (
        f"From the first period to the last, MSE changes by {number(change.total)}: "
        f"{number(change.mix)} from the mix of {group!r} at the first period's scores, and "
        f"{number(change.within)} within groups."
    )


def _findings(table: Any, cases: Cases) -> list[str]:
    notes = []
    if len(table) > 1 and table.error_share.notna().all():
        worst = int(np.argmax(table.error_share - table.case_share))
        row, whole = table.iloc[worst], "rows" if cases.w is None else "weight"
        notes.append(
            f"Widest gap in shares: {str(row.name)!r} has {percent(row.case_share)} of the "
            f"{whole} and {percent(row.error_share)} of the squared error."
        )
    if table.bias.min() < 0 < table.bias.max():
        notes.append("The biases have both signs, so they offset each other in the overall bias.")
    if small := (table.n < FEW).sum():
        notes.append(
            f"Scores from fewer than {FEW} rows are unstable ({small:,} of these {len(table):,})."
        )
    return notes
