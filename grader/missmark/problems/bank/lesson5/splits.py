"""What the problems that cross-validate a whole table share: its folds, and their scoring."""

from collections.abc import Sequence
from functools import cached_property
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

import predmetrics as pm
from missmark.problems import Part, Problem, Value, number, numbers, table

UNDO_THE_MEAN = {
    "ignored-weights": "A fold reports a mean, and means don't add. Turn each back into its "
    "fold's total first."
}


class Rows(NamedTuple):
    """Some of a table's rows, column by column."""

    names: list[str]
    counts: list[Value]
    exposures: list[Value]
    levels: list[str]

    def where(self, kept: Sequence[bool]) -> "Rows":
        return Rows(*([v for v, keep in zip(cells, kept, strict=True) if keep] for cells in self))

    def at(self, level: str) -> "Rows":
        return self.where([each == level for each in self.levels])

    @property
    def rate(self) -> Value:
        """Claims over exposure. Unlike a Poisson fit, a student's wrong route can give 0."""
        return sum(self.counts) / sum(self.exposures)

    @property
    def mean_of_rates(self) -> Value:
        return pm.weighted_mean([y / x for y, x in zip(self.counts, self.exposures, strict=True)])


class FoldedTable(Problem):
    """The givens are the columns `count`, `exposure`, `fold` and perhaps `territory`."""

    @cached_property
    def rows(self) -> Rows:
        n = len(self.fold)
        levels = self.given.get("territory", [""] * n)
        return Rows(list(LETTERS[:n]), self.count, self.exposure, levels)

    @cached_property
    def held(self) -> dict[int, Rows]:
        return {int(k): self.rows.where([f == k for f in self.fold]) for k in sorted({*self.fold})}

    @cached_property
    def training(self) -> dict[int, Rows]:
        return {k: self.rows.where([f != k for f in self.fold]) for k in self.held}

    @property
    def columns(self) -> dict[str, Value]:
        return {
            "Policy": self.rows.names,
            "Fold": self.fold,
            "Exposure (policy-years)": self.exposure,
            "Claims": self.count,
        }

    @property
    def listing(self) -> str:
        return table(self.columns)


class RefittedTable(FoldedTable):
    """A model is fitted to each training set, and scored by the squared errors of its counts."""

    def acceptable(self) -> bool:
        """Whether every early mistake still shows in the final score."""
        return {name for wrong in self.wrong_values.values() for name in wrong} <= set(
            self.wrong_values["mse"]
        )

    def by_fold(self, part: str) -> list[Value]:
        return [getattr(self, f"{part}_{k}") for k in self.held]

    def held_out_rates(self, k: int) -> list[Value]:
        """The fitted rate that applies to each row of fold k."""
        raise NotImplementedError

    def errors(self, k: int) -> list[Value]:
        return list(pm.errors(self.held[k].counts, getattr(self, f"predictions_{k}")))

    @property
    def fold_errors(self) -> dict[int, list[Value]]:
        return {k: self.errors(k) for k in self.held}

    @property
    def fold_sses(self) -> list[Value]:
        return self.by_fold("fold_sse")


def tells_mistakes_apart(problem: Problem, *names: str) -> bool:
    """Whether, on each of these parts, no two mistakes give the same value."""
    wrong = [[str(value) for value in problem.wrong_values[name].values()] for name in names]
    return all(len(set(values)) == len(values) for values in wrong)


def predictions_part(k: int, working: str, marks: int = 0) -> Part:
    def rates_alone(p: RefittedTable) -> Value:
        return p.held_out_rates(k) if set(p.held[k].exposures) != {1} else None

    return numbers(
        f"Predict the claim counts in fold {k} ({{held[{k}].names}}).",
        unit="claims",
        decimals=4,
        marks=marks,
        mistakes={"dropped-offset": rates_alone},
        working=working,
    )(lambda p: [x * r for x, r in zip(p.held[k].exposures, p.held_out_rates(k), strict=True)])


def squared_errors_part(k: int) -> Part:
    return numbers(
        f"Find the squared errors in fold {k} ({{held[{k}].names}}).",
        unit="claims squared",
        decimals=4,
        marks=0,
        working=f"Observed less predicted gives {{fold_errors[{k}]:signed}}. Square each.",
    )(lambda p: [error**2 for error in p.errors(k)])


def fold_sse_part(k: int) -> Part:
    return number(
        f"Find the total squared error in fold {k}.",
        unit="claims squared",
        decimals=4,
        marks=0,
        working=f"Add the fold's squares: {{squared_errors_{k}:sum}}.",
    )(lambda p: sum(getattr(p, f"squared_errors_{k}")))


def sse_part() -> Part:
    return number(
        "Find the total squared error of all the out-of-fold predicted counts.",
        unit="claims squared",
        decimals=4,
        working="Add the folds' totals: {fold_sses:sum}.",
    )(lambda p: sum(p.fold_sses))


def _weighted_by_exposure(p: RefittedTable) -> Value:
    squares = [square for fold in p.by_fold("squared_errors") for square in fold]
    return pm.pooled_loss(squares, [x for rows in p.held.values() for x in rows.exposures])


def _average_of_fold_means(p: RefittedTable) -> Value:
    sizes = [len(rows.names) for rows in p.held.values()]
    means = [sse / size for sse, size in zip(p.fold_sses, sizes, strict=True)]
    return sum(means) / len(means) if len(set(sizes)) > 1 else None


def pooled_mse_part(row: str) -> Part:
    return number(
        f"Find the pooled out-of-fold MSE, giving every {row} the same weight.",
        unit="claims squared",
        decimals=4,
        mistakes={
            "divide-by-folds": lambda p: p.sse / len(p.held),
            "fit-weights-as-eval-weights": _weighted_by_exposure,
            "sum-not-mean": lambda p: p.sse,
            "averaging-fold-means": _average_of_fold_means,
        },
        working=f"Each {row} was predicted once, so divide by their number: "
        "{sse:term} / {fold:count}.",
    )(lambda p: p.sse / len(p.fold))
