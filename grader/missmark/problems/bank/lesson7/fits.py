"""Competing models cross-validated on one table, each fitted once however often it is asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

import predmetrics as pm
from predmetrics.cross_validation import CrossValidation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class Trial:
    read: Callable[[], "pd.DataFrame"]
    count: str
    models: Mapping[str, Sequence[str]]  # name -> factors
    folds: str = "fold"
    time: str | None = None

    @cached_property
    def rows(self) -> "pd.DataFrame":
        return self.read()

    @cached_property
    def fits(self) -> dict[str, CrossValidation]:
        return {
            name: pm.cross_validate_poisson(
                self.rows,
                count=self.count,
                exposure="years",
                factors=factors,
                folds=self.folds,
                time=self.time,
            )
            for name, factors in self.models.items()
        }

    @cached_property
    def scored(self) -> "pd.DataFrame":
        """The rows that every model predicts. With time-ordered folds, the first only trains."""
        return self.rows[~np.isnan([fit.predictions for fit in self.fits.values()]).any(axis=0)]

    def prepare(self) -> None:
        """Fit now, so that the first feedback is quick."""
        _ = self.scored

    def hand_out(self) -> "pd.DataFrame":
        """A copy of the table, so that edits can't move a key."""
        self.prepare()
        return self.rows.copy()

    def pair(self, model: str) -> tuple[np.ndarray, np.ndarray]:
        """Observed and predicted counts."""
        return self.scored[self.count].to_numpy(), self.fits[model].predictions[self.scored.index]

    def deviance(self, model: str) -> float:
        return float(self.fits[model].pooled.deviance)

    def totals(self, model: str, by: str) -> list[tuple[int, float]]:
        """Observed and predicted counts for each level of a categorical column."""
        codes = self.scored[by].cat.codes.to_numpy()
        observed, predicted = (np.bincount(codes, values) for values in self.pair(model))
        return list(zip(observed.astype(int).tolist(), predicted.tolist(), strict=True))
