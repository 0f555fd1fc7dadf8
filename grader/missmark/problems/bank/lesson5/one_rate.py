"""Cross-validating an intercept-only Poisson model by hand."""

from fractions import Fraction
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Part, Value, choice, number
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson5.splits import (
    RefittedTable,
    fold_sse_part,
    pooled_mse_part,
    predictions_part,
    squared_errors_part,
    sse_part,
)

# Seven policies make unequal folds. Any two of these folds hold 8 or 10 policy-years.
EXPOSURES = (
    ([1, 1, 3], [1, 4], [2, 3]),
    ([1, 2, 2], [2, 3], [1, 4]),
    ([1, 2, 3], [1, 3], [2, 2]),
    ([1, 1, 2], [1, 3], [2, 4]),
    ([1, 2, 2], [1, 2], [2, 3]),
)


def _train_count(k: int) -> Part:
    return number(
        f"Total the claims in the training set when fold {k} is held out.",
        unit="claims",
        marks=0,
        mistakes={
            "scoring-fitted-values": lambda p: sum(p.count),
            "train-on-held-out": lambda p: sum(p.held[k].counts),
        },
        working=f"Policies {{training[{k}].names}} train: {{training[{k}].counts:sum}}.",
    )(lambda p: sum(p.training[k].counts))


def _train_exposure(k: int) -> Part:
    return number(
        f"Total the exposure in the training set when fold {k} is held out.",
        unit="policy-years",
        marks=0,
        mistakes={
            "scoring-fitted-values": lambda p: sum(p.exposure),
            "train-on-held-out": lambda p: sum(p.held[k].exposures),
            "count-per-policy": lambda p: len(p.training[k].names),
        },
        working=f"The same policies: {{training[{k}].exposures:sum}}.",
    )(lambda p: sum(p.training[k].exposures))


def _rate(k: int) -> Part:
    count, exposure = f"train_count_{k}", f"train_exposure_{k}"
    return number(
        f"Find the fitted rate when fold {k} is held out.",
        unit="claims per policy-year",
        decimals=4,
        mistakes={"mean-of-rates": lambda p: p.training[k].mean_of_rates},
        working=f"Training claims over training exposure: {{{count}}} / {{{exposure}}}.",
    )(lambda p: pm.poisson_rate([getattr(p, count)], [getattr(p, exposure)]))


def _predictions(k: int) -> Part:
    working = f"Multiply each exposure ({{held[{k}].exposures}}) by the rate, {{rate_{k}}}."
    return predictions_part(k, working)


def _makes_clear_rates(counts: list[list[int]], exposures: list[list[int]]) -> bool:
    """Whether the fits are distinct short decimals, and no fold can pass for its training set."""
    claims, years = [sum(fold) for fold in counts], [sum(fold) for fold in exposures]
    pairs = list(zip(claims, years, strict=True))
    fitted = [Fraction(sum(claims) - y, sum(years) - x) for y, x in pairs]
    return len(set(fitted)) == len(fitted) and all(
        0 < 2 * y != sum(claims) and rate.denominator in (2, 4, 5, 10) and rate != Fraction(y, x)
        for (y, x), rate in zip(pairs, fitted, strict=True)
    )


PURPOSES = {
    "never": (
        "for a policy's prediction in the cross-validated score",
        "The all-data rate has seen every policy's claims. It is the rate to use once the model "
        "is chosen, but it tests nothing.",
    ),
    "best": (
        "to price a new policy, once this model has been chosen",
        "The folds were only for scoring. A new policy's claims are in none of the data, so all "
        "of it can be used.",
    ),
}


class ThreeFoldsOneRate(RefittedTable):
    """An insurer models claim counts as Poisson, with a log link, an intercept and an offset of
    log exposure, so that one claim rate serves every policy. Cross-validate the model on the three
    folds below. Score it by the squared error of the predicted counts, with every policy weighted
    equally.

    {listing}"""

    id = "5.w1"
    title = "One claim rate, three folds"
    skill = "out-of-fold"
    givens = {
        "exposure": [1, 1, 2, 1, 2, 1],
        "count": [0, 1, 1, 0, 2, 1],
        "fold": [1, 1, 2, 2, 3, 3],
        "purpose_key": "never",
    }
    hints = (
        "Cover up fold 1 ({held[1].names}). Only the policies you can still see may set its rate.",
        "The fitted rate is the training policies' total claims over their total exposure.",
        "A held-out policy's predicted count is its own exposure times that rate.",
        "Do the same for folds 2 and 3. Every policy then has one squared error: pool them all.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        while True:
            exposures = [rng.sample(fold, len(fold)) for fold in rng.choice(EXPOSURES)]
            rng.shuffle(exposures)
            counts = [[rng.randint(0, min(x + 1, 3)) for x in fold] for fold in exposures]
            if _makes_clear_rates(counts, exposures):
                drawn = {
                    "exposure": [x for fold in exposures for x in fold],
                    "count": [y for fold in counts for y in fold],
                    "fold": [k for k, fold in enumerate(counts, 1) for _ in fold],
                }
                return with_situation(drawn, "purpose_key", PURPOSES)

    def held_out_rates(self, k: int) -> list[Value]:
        return [getattr(self, f"rate_{k}")] * len(self.held[k].names)

    train_count_1 = _train_count(1)
    train_exposure_1 = _train_exposure(1)
    rate_1 = _rate(1)
    predictions_1 = _predictions(1)
    squared_errors_1 = squared_errors_part(1)
    fold_sse_1 = fold_sse_part(1)

    train_count_2 = _train_count(2)
    train_exposure_2 = _train_exposure(2)
    rate_2 = _rate(2)
    predictions_2 = _predictions(2)
    squared_errors_2 = squared_errors_part(2)
    fold_sse_2 = fold_sse_part(2)

    train_count_3 = _train_count(3)
    train_exposure_3 = _train_exposure(3)
    rate_3 = _rate(3)
    predictions_3 = _predictions(3)
    squared_errors_3 = squared_errors_part(3)
    fold_sse_3 = fold_sse_part(3)

    sse = sse_part()
    mse = pooled_mse_part("policy")

    purpose = situation("purpose_key", PURPOSES)

    @choice(
        "Which rate should be used {purpose.words}?",
        Option(
            "never",
            "A rate fitted without that policy, because its own claims must not count.",
            why="Has this policy any claims in the table to keep out of the fit?",
        ),
        Option(
            "best",
            "The rate fitted to all the policies, because it rests on the most data.",
            mistake="scoring-fitted-values",
        ),
        Option(
            "last",
            "The last fold's rate, because by then the fit has met each policy.",
            why="Each fold's fit starts afresh, and keeps nothing from the fits before it.",
        ),
        Option(
            "biased",
            "The mean of the policies' own rates, because a ratio of totals is biased.",
            mistake="mean-of-rates",
        ),
    )
    def full_data_rate_used(self) -> str:
        """{purpose.reason}"""
        return str(self.purpose_key)
