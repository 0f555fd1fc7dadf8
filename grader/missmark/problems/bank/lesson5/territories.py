"""Cross-validating a Poisson model with one rating factor by hand."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Part, Value, choice, numbers
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson5.splits import (
    RefittedTable,
    Rows,
    fold_sse_part,
    pooled_mse_part,
    predictions_part,
    squared_errors_part,
    sse_part,
)

TERRITORIES = ("Urban", "Rural")


def _by_territory(rows: Rows) -> list[Rows]:
    return [rows.at(level) for level in TERRITORIES]


def _rates(k: int) -> Part:
    def mean_of_rates(p: RefittedTable) -> Value:
        if len(p.training[k].names) == len(TERRITORIES):
            return None
        return [rows.mean_of_rates for rows in _by_territory(p.training[k])]

    def fitted(p: RefittedTable) -> Value:
        return [pm.poisson_rate(r.counts, r.exposures) for r in _by_territory(p.training[k])]

    steps = [
        f"{level} gives {{levels[{k}][{place}].counts:total}} / "
        f"{{levels[{k}][{place}].exposures:total}}"
        for place, level in enumerate(TERRITORIES)
    ]
    return numbers(
        f"Find the fitted Urban rate, then the Rural rate, when fold {k} is held out.",
        unit="claims per car-year",
        decimals=4,
        mistakes={
            "scoring-fitted-values": lambda p: [rows.rate for rows in _by_territory(p.rows)],
            "train-on-held-out": lambda p: [rows.rate for rows in _by_territory(p.held[k])],
            "ignored-factor": lambda p: [p.training[k].rate] * len(TERRITORIES),
            "mean-of-rates": mean_of_rates,
        },
        working=f"Cells {{training[{k}].names}} train. Take claims over exposure within each "
        f"territory: {' and '.join(steps)}.",
    )(fitted)


def _predictions(k: int) -> Part:
    working = (
        f"Multiply each exposure ({{held[{k}].exposures}}) by its own territory's rate "
        f"({{applied_rates[{k}]}})."
    )
    return predictions_part(k, working)


SCORINGS = {
    "cells": (
        "does this score judge",
        "There is one error to a cell. The table can't show how any one policy was predicted.",
    ),
    "policies": (
        "would it judge if the cells were split into their separate contracts before scoring",
        "There would be one error to a policy, and misses inside a cell could no longer offset.",
    ),
    "territories": (
        "would it judge if the Urban errors were added before squaring, and the Rural too",
        "There would be one error to a territory, in which its cells' misses could offset.",
    ),
}


class TwoFoldsTwoTerritories(RefittedTable):
    """Each cell below adds up the experience of several motor policies in one territory. The model
    is Poisson, with a log link, an offset of log exposure and territory as its only rating factor.
    Cross-validate it on the two folds. Score it by the squared error of the predicted counts, with
    every cell weighted equally.

    {listing}"""

    id = "5.w3"
    title = "A rate for each territory"
    skill = "out-of-fold"
    givens = {
        "fold": [1, 1, 2, 2],
        "territory": ["Urban", "Rural", "Urban", "Rural"],
        "exposure": [2, 2, 4, 2],
        "count": [1, 3, 2, 1],
        "scoring_key": "cells",
    }
    hints = (
        "With fold 1 held out, only fold 2 trains. Sort its cells by territory.",
        "A territory's rate is its total training claims over its total training exposure.",
        "Predict a held-out cell from its own exposure and its own territory's rate.",
        "Swap the folds and repeat. Then pool the squared errors of all {fold:count} cells.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        """Draw unequal folds, of which one has two cells of one territory."""
        groups = [(k, level) for k in (1, 2) for level in TERRITORIES]
        doubled = rng.choice(groups)
        cells = [
            (*group, x, rng.randint(1, min(x + 1, 6)))
            for group in groups
            for x in rng.choice(
                [[1, 3], [3, 2], [1, 4], [4, 6]] if group == doubled else [[2], [4], [5]]
            )
        ]
        columns = "fold", "territory", "exposure", "count"
        drawn = dict(zip(columns, zip(*cells, strict=True), strict=True))
        return with_situation(drawn, "scoring_key", SCORINGS)

    def acceptable(self) -> bool:
        return len({*self.rates_1, *self.rates_2}) == 4 and super().acceptable()

    @property
    def columns(self) -> dict[str, Value]:
        return {
            "Cell": self.rows.names,
            "Fold": self.fold,
            "Territory": self.territory,
            "Exposure (car-years)": self.exposure,
            "Claims": self.count,
        }

    @property
    def levels(self) -> dict[int, list[Rows]]:
        return {k: _by_territory(rows) for k, rows in self.training.items()}

    @property
    def applied_rates(self) -> dict[int, list[Value]]:
        return {k: self.held_out_rates(k) for k in self.held}

    def held_out_rates(self, k: int) -> list[Value]:
        rates = getattr(self, f"rates_{k}")
        return [rates[TERRITORIES.index(level)] for level in self.held[k].levels]

    rates_1 = _rates(1)
    predictions_1 = _predictions(1)
    squared_errors_1 = squared_errors_part(1)
    fold_sse_1 = fold_sse_part(1)

    rates_2 = _rates(2)
    predictions_2 = _predictions(2)
    squared_errors_2 = squared_errors_part(2)
    fold_sse_2 = fold_sse_part(2)

    sse = sse_part()
    mse = pooled_mse_part("cell")

    scoring = situation("scoring_key", SCORINGS)

    @choice(
        "Which predictions {scoring.words}?",
        Option(
            "cells",
            "Those for cells, because each error compares one cell's totals.",
            why="Look at what is compared in each error.",
        ),
        Option(
            "policies",
            "Those for single policies, because each one's own miss is counted.",
            why="Misses on single policies can offset each other inside a cell, unseen.",
        ),
        Option(
            "territories",
            "Those for whole territories, because misses within one can offset.",
            why="Look at where the errors were measured, rather than where the rates were fitted.",
        ),
    )
    def evaluation_unit(self) -> str:
        """{scoring.reason}"""
        return str(self.scoring_key)

    @choice(
        "Suppose that a model fits its training cells closely, and also predicts one territory "
        "well out of fold. What follows for its pooled out-of-fold MSE?",
        Option("all", "It could be large, because the other territory's cells count too."),
        Option(
            "fit",
            "It must be small, because a close fit carries over to new cells.",
            mistake="scoring-fitted-values",
        ),
        Option(
            "shared",
            "It must be small, because the same fit serves both territories.",
            why="The same method can land close in one territory and far off in another.",
        ),
        Option(
            "always",
            "It must be large, because a close fit is a sign of overfitting.",
            why="A close fit may or may not carry over. That is why it has to be tested.",
        ),
    )
    def good_fit_settles(self) -> str:
        """Training errors never enter the pooled score, and one territory supplies only some of
        the held-out errors that do."""
        return "all"
