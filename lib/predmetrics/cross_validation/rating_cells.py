"""Groups rows into rating cells, and predicts each fold or names the reason why not."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._arithmetic import Array
from .._deferred import pd
from .._labels import read_labels
from .._tables import select, select_numbers
from .glm import Design, Factor, NoFit, fitted_rates

MAX_TABLE = 25_000_000  # all coefficients × those outside the largest factor


def read_design(data: Any, factors: list[str], numeric: list[str]) -> Design:
    columns = [(name, *read_labels(f"column {name!r}", select(data, name))) for name in factors]
    columns.sort(key=lambda column: -len(column[2]))
    sizes = [len(levels) for _, _, levels in columns] or [1]
    if (sum(sizes) + len(numeric)) * (sum(sizes[1:]) + len(numeric)) > MAX_TABLE:
        counts = ", ".join(f"{name!r} has {len(levels):,}" for name, _, levels in columns)
        raise ValueError(f"too many levels ({counts}): merge some, or pass a number as numeric=")
    cell, level = np.zeros(len(data), dtype=np.intp), np.zeros(1, dtype=np.intp)
    found: list[Factor] = []
    for name, codes, levels in columns:
        cell, before, level = _combine(cell, len(level), codes, len(levels))
        found = [f._replace(codes=f.codes[before]) for f in found] + [Factor(name, levels, level)]
    z = np.array([select_numbers(data, name) for name in numeric]).reshape(-1, len(data))
    return Design(found or [Factor("intercept", [None], level)], numeric, cell, z)


def _combine(a: Array, a_size: int, b: Array, b_size: int) -> tuple[Array, Array, Array]:
    """A code for each row's pair (a, b), and the a and b of each code."""
    pair = a * b_size + b
    if a_size * b_size <= len(a) // 8:  # few enough to number them all, used or not
        return pair, *np.divmod(np.arange(a_size * b_size), b_size)
    pair, distinct = pd.factorize(pair)
    return pair, *np.divmod(distinct, b_size)


def out_of_fold_rates(
    design: Design, y: Array, x: Array, fold: Array, forward: bool, max_iter: int
) -> tuple[Array, list[tuple]]:
    """Each row's rate from the other folds (only earlier ones if `forward`), and the failures."""
    k, n = fold.max() + 1, np.broadcast_to(1, len(y))
    row: Any = slice(None)
    if not design.numeric:  # then the totals of each cell in each fold carry all the information
        row, cell, fold = _combine(design.cell, len(design.factors[0].codes), fold, k)
        y, x, n = (np.bincount(row, values, len(cell)) for values in (y, x, None))
        design = replace(design, cell=cell, z=np.empty((0, len(cell))))
    rates, failures = np.full(len(y), np.nan), []
    for f in range(forward, k):
        train, test = fold < f if forward else fold != f, fold == f
        predicted, failed = _predict(design, y * train, x * train, n * test, max_iter)
        rates = np.where(test, predicted, rates)
        failures += [(f, *failure) for failure in failed]
    return rates[row], failures


def _predict(design: Design, y: Array, x: Array, wanted: Array, max_iter: int) -> tuple[Any, list]:
    """Rates fitted to the rows with x > 0, and (cause, rows, detail) for wanted ones left NaN."""
    if not y.any():
        detail = "every training count is 0, so the log rate has no finite estimate"
        return np.nan, [("all-zero fold", wanted.sum(), detail)]

    # A level with no claims has its rate at the boundary, 0, where its rows say nothing about the
    # other effects. Fitting without them gives the limit that the full fit tends to.
    by_cell = [design.by_cell(values) for values in (y, x, wanted)]
    usable, failures = np.ones(len(by_cell[0]), dtype=bool), []
    for name, levels, codes in design.factors:
        count, seen, rows = (np.bincount(codes, sums, len(levels)) for sums in by_cell)
        for i in np.flatnonzero((count == 0) & (rows > 0)):
            cause = "all-zero level" if seen[i] else "unseen level"
            lack = "counts above 0" if seen[i] else "rows"
            failures.append((cause, int(rows[i]), f"{name} = {levels[i]!r} has no training {lack}"))
        usable &= count[codes] > 0
    usable = usable[design.cell]
    try:
        rates = fitted_rates(design, y, x * usable, max_iter)
    except NoFit as failure:
        cause, detail = failure.args
        return np.nan, [*failures, (cause, wanted[usable].sum(), detail)]
    sound = (rates > 0) & np.isfinite(rates)
    if wild := wanted[usable & ~sound].sum():
        detail = "a numeric predictor is so far beyond its training values that the rate overflows"
        failures.append(("out of range", wild, detail))
    return np.where(usable & sound, rates, np.nan), failures
