"""Chooses the rows that a report scores, and the ranges and periods it breaks them into."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arithmetic import Array, Values
from .._deferred import pd
from .._inputs import as_floats, read_column, require_nonnegative
from .._labels import read_times
from .._tables import select, select_numbers
from ..folds import assign_folds
from ..groups import by_group

FEW = 30  # below this many rows, a score is called unstable


@dataclass(frozen=True)
class Cases:
    rows: Any  # a DataFrame of the scored rows
    y: Array
    p: Array
    w: Array | None
    baseline: Array | None
    as_given: tuple[Values, Values]  # y and p in their own dtypes, which tell how they round
    units: str
    left_out: list[str]  # a phrase for each reason that rows were left out

    def scores_by(self, name: str, groups: Values, rows: Array | slice = slice(None)) -> Any:
        w = None if self.w is None else self.w[rows]
        table = by_group(self.y[rows], self.p[rows], groups[rows], sample_weight=w)
        return table.drop(columns=["variance"]).rename_axis(name)


def read_cases(data: Any, names: list, units: str) -> Cases:
    """The rows that every score uses: those with all their numbers and a weight above 0."""
    observed, predicted, weight, _ = names
    keep, left_out = np.ones(len(data), dtype=bool), []
    used = [name for name in names if name is not None]
    gaps = {f"{name!r} is missing": select(data, name).isna().to_numpy() for name in used}
    if weight is not None:
        gaps["the weight is 0"] = select(data, weight).isin([0]).to_numpy()
    for reason, gap in gaps.items():
        if count := (keep & gap).sum():
            left_out.append(f"{count:,} where {reason}")
            keep &= ~gap
    if not keep.any():
        raise ValueError(f"no rows to score: {', '.join(left_out) or 'the data is empty'}")
    rows = data[keep] if left_out else data
    y, p = select_numbers(rows, observed), select_numbers(rows, predicted)
    w, rival = (None if name is None else select_numbers(rows, name) for name in names[2:])
    if w is not None:
        require_nonnegative(f"weight column {weight!r}", w)
    return Cases(rows, y, p, w, rival, (rows[observed], rows[predicted]), units, left_out)


def groups_of(cases: Cases, name: Any) -> Values:
    """Each row's group. Missing labels make one of their own, so that the groups add up."""
    labels = select(cases.rows, name)
    return labels.astype(object).where(labels.notna(), "(missing)") if labels.hasnans else labels


def ranges_of(p: Array, cuts: Values | None) -> Values:
    """Ranges of the prediction, split at the cuts or else at its quintiles. A cut ends a range."""
    if cuts is None:
        cuts = np.quantile(p, [0.2, 0.4, 0.6, 0.8], method="inverted_cdf")
        cuts = [float(f"{cut:.4g}") if np.ptp(p) > abs(cut) / 10 else cut for cut in cuts]
        cuts = [cut for cut in cuts if p.min() <= cut < p.max()]
        if not cuts:
            cuts = p[p < p.max()].max(keepdims=True) if np.ptp(p) else p[:1]
    edges = np.unique(as_floats("ranges", read_column("ranges", cuts)))
    texts = [f"{edge:,}".removesuffix(".0") for edge in edges]
    between = [f"over {low} to {high}" for low, high in zip(texts, texts[1:], strict=False)]
    labels = [f"up to {texts[0]}", *between, f"over {texts[-1]}"]
    return pd.Categorical.from_codes(np.searchsorted(edges, p), labels)


def periods_of(cases: Cases, name: Any) -> Values:
    """Each time on its own if there are up to 12, and otherwise six blocks of about equal size."""
    codes, times = read_times(f"column {name!r}", select(cases.rows, name))
    texts = pd.Index(times).astype(str)
    if len(times) <= 12:
        return pd.Categorical.from_codes(codes, texts)
    block = assign_folds(len(codes), 6, times=codes) - 1
    spans = pd.Series(codes).groupby(block).agg(["min", "max"]).to_numpy()
    labels = [texts[a] if a == b else f"{texts[a]} to {texts[b]}" for a, b in spans]
    return pd.Categorical.from_codes(block, labels)
