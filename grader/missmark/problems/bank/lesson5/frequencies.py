"""Pooling errors in frequency, weighted by exposure."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, numbers
from missmark.problems.bank.lesson5.splits import FoldedTable

FREQUENCY = "claims per policy-year"


class WeightedFrequencyError(FoldedTable):
    """These policies come from a larger cross-validation, which supplied the out-of-fold
    predictions shown. Take the predictions as given: they can't be refitted from this table. Score
    them by the absolute error in claim frequency, weighted by exposure.

    {listing}"""

    id = "5.w2"
    title = "Frequency error, weighted by exposure"
    skill = "pooled-loss"
    givens = {
        "fold": [1, 1, 2],
        "exposure": [1, 3, 6],
        "count": [0, 2, 3],
        "predicted_frequency": [0.2, 0.4, 0.3],
    }
    hints = (
        "The predictions are frequencies, so turn each policy's claims into a frequency too.",
        "Take the size of each error, then multiply it by that policy's exposure.",
        "Any weighted mean is its weighted losses over its weights, for one fold or for both.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = rng.choice([[1, 3, 6], [2, 6, 2], [1, 5, 4], [4, 2, 4], [3, 5, 2], [4, 1, 3]])
        fold = [1, 1, 2]
        if rng.random() < 0.5:
            exposure, fold = exposure[::-1], [1, 2, 2]
        return {
            "fold": fold,
            "exposure": exposure,
            "count": [rng.randint(0, min(x, 4)) for x in exposure],
            "predicted_frequency": [tenths / 10 for tenths in rng.sample(range(1, 8), 3)],
        }

    def acceptable(self) -> bool:
        errors = self.signed_errors
        return (
            min(errors) < 0 < max(errors)
            and 0 not in errors
            and abs(self.pooled_mae - self.average_of_fold_means) >= 0.005
        )

    @property
    def columns(self) -> dict[str, Value]:
        return super().columns | {"Predicted claims per policy-year": self.predicted_frequency}

    @property
    def signed_errors(self) -> list[Value]:
        return pm.errors(self.observed_frequencies, self.predicted_frequency)

    def in_folds(self, values: list[Value]) -> list[list[Value]]:
        return [[v for v, f in zip(values, self.fold, strict=True) if f == k] for k in self.held]

    @numbers(
        "Find each policy's observed claim frequency.",
        unit=FREQUENCY,
        decimals=4,
        marks=0,
        mistakes={"dropped-offset": lambda p: p.count},
    )
    def observed_frequencies(self) -> Value:
        """Divide each count ({count}) by its exposure ({exposure})."""
        return [y / x for y, x in zip(self.count, self.exposure, strict=True)]

    @numbers(
        "Find each policy's absolute error in frequency.",
        unit=FREQUENCY,
        decimals=4,
        mistakes={"errors-cancel": lambda p: p.signed_errors},
    )
    def abs_errors(self) -> Value:
        """Observed less predicted gives {signed_errors:signed}. Drop the signs."""
        return [abs(error) for error in self.signed_errors]

    @numbers(
        "Find each policy's weighted loss.",
        unit="claims",
        decimals=4,
        marks=0,
        mistakes={"ignored-weights": lambda p: p.abs_errors},
    )
    def weighted_losses(self) -> Value:
        """Multiply each absolute error ({abs_errors}) by its exposure ({exposure})."""
        return [x * loss for x, loss in zip(self.exposure, self.abs_errors, strict=True)]

    @numbers(
        "Total the weighted losses in fold 1, then fold 2.", unit="claims", decimals=4, marks=0
    )
    def fold_numerators(self) -> Value:
        """Fold 1 holds {held[1].names}, and fold 2 holds {held[2].names}."""
        return [sum(losses) for losses in self.in_folds(self.weighted_losses)]

    @numbers(
        "Total the weights in fold 1, then fold 2.",
        unit="policy-years",
        marks=0,
        mistakes={"divide-by-count": lambda p: [len(rows.names) for rows in p.held.values()]},
    )
    def fold_weights(self) -> Value:
        """The weights are exposures: {held[1].exposures:sum} and {held[2].exposures:sum}."""
        return [sum(weights) for weights in self.in_folds(self.exposure)]

    @numbers(
        "Find the exposure-weighted mean absolute error in fold 1, then fold 2.",
        unit=FREQUENCY,
        decimals=4,
        mistakes={"ignored-weights": lambda p: map(pm.pooled_loss, p.in_folds(p.abs_errors))},
    )
    def fold_means(self) -> Value:
        """Each fold's weighted losses over its weights: {fold_numerators[0]} / {fold_weights[0]}
        and {fold_numerators[1]} / {fold_weights[1]}."""
        return [top / w for top, w in zip(self.fold_numerators, self.fold_weights, strict=True)]

    @number("Total all the weighted losses.", unit="claims", decimals=4, marks=0)
    def numerator(self) -> Value:
        """Add across both folds: {weighted_losses:sum}."""
        return sum(self.weighted_losses)

    @number(
        "Total all the weights.",
        unit="policy-years",
        marks=0,
        mistakes={"divide-by-count": lambda p: len(p.fold)},
    )
    def total_weight(self) -> Value:
        """Add every exposure: {exposure:sum}."""
        return sum(self.exposure)

    @number(
        "Find the pooled exposure-weighted mean absolute error.",
        unit=FREQUENCY,
        decimals=4,
        mistakes={
            "averaging-fold-means": lambda p: sum(p.fold_means) / 2,
            "ignored-weights": lambda p: pm.pooled_loss(p.abs_errors),
        },
    )
    def pooled_mae(self) -> Value:
        """Divide once, at the end: {numerator} / {total_weight}."""
        return self.numerator / self.total_weight

    @number("For comparison, find the plain average of the fold means.", unit=FREQUENCY, decimals=4)
    def average_of_fold_means(self) -> Value:
        """Give each fold the same say: ({fold_means:sum}) / 2."""
        return sum(self.fold_means) / 2

    @choice(
        "Why does the pooled error differ from the plain average of the fold means?",
        Option(
            "weight", "The folds hold unequal exposure, which the plain average does not allow for."
        ),
        Option(
            "rows",
            "The folds hold unequal numbers of policies, which the pooled figure allows for.",
            why="Weight the fold means by their numbers of policies, and see whether they agree.",
        ),
        Option(
            "signs",
            "The errors have opposite signs, which partly offset in the pooled figure.",
            why="The signs were dropped before anything was added.",
        ),
        Option(
            "rounding",
            "The fold means were rounded, which the pooled figure avoids.",
            why="The gap is still there when you work in exact fractions.",
        ),
    )
    def why_differ(self) -> str:
        """Pooling weights the fold means by {fold_weights[0]} and {fold_weights[1]}
        policy-years. The plain average weights them equally."""
        return "weight"
