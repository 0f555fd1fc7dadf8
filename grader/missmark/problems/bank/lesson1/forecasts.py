"""Lesson 1: scoring a table of forecasts, and splitting the score into bias and spread."""

from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, numbers, table
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson1.common import (
    SignedErrors,
    mae_beside_rmse,
    mixed_errors,
    rmse_from_mse,
    variance_part,
)
from missmark.problems.bank.metric_parts import mse_part, sizes


class _Forecasts(SignedErrors):
    """A table of observed and predicted values, from which the errors come first."""

    heading = unit = ""
    advice = {"abs-for-signed": "A sign says whether a forecast was too high or too low. Keep it."}

    @property
    def data(self) -> str:
        cases = range(1, len(self.observed) + 1)
        return table({self.heading: cases, "Observed": self.observed, "Predicted": self.predicted})

    @numbers(
        "List the errors, predicted minus observed.",
        unit="{unit}",
        mistakes={
            "sign-flip": lambda p: pm.errors(p.observed, p.predicted),
            "abs-for-signed": lambda p: sizes(p.errors) if min(p.errors) < 0 else None,
        },
    )
    def errors(self) -> Value:
        """In each column, take the observed value from the predicted one. The first is
        {predicted[0]} − {observed[0]}."""
        return [-error for error in pm.errors(self.observed, self.predicted)]


def _forecasts(observed: list[int], errors: list[int]) -> dict[str, Any]:
    predicted = [y + error for y, error in zip(observed, errors, strict=True)]
    return {"observed": observed, "predicted": predicted}


class AmbulanceCalls(_Forecasts):
    """An ambulance station forecast its call-outs for five nights.

    {data}"""

    id = "1.c1"
    title = "Five nights of call-outs"
    skill = "rmse"
    heading, unit = "Night", "call-outs"
    givens = {"observed": [42, 38, 51, 45, 49], "predicted": [45, 36, 44, 46, 52]}
    hints = (
        "Start with one error for each night: the forecast less what happened.",
        "For the MSE, square the five errors and average them. For the MAE, average their sizes.",
        "The RMSE is the root of the MSE. It can't be below the MAE, or above the largest miss.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return _forecasts(rng.sample(range(30, 60), 5), mixed_errors(rng, 5, rng.randint(6, 9)))

    def acceptable(self) -> bool:
        return abs(sum(self.errors)) >= 2

    mse = mse_part("errors", unit="call-outs squared", decimals=2)
    rmse = rmse_from_mse(unit)
    mae = mae_beside_rmse(unit)

    @choice(
        "Call the RMSE r. Which sentence reports it correctly?",
        Option("steady", "A forecast that missed by r call-outs a night would have the same MSE."),
        Option(
            "average",
            "A night's forecast missed its outcome by r call-outs on average.",
            mistake="rmse-as-mae",
        ),
        Option(
            "percent",
            "A night's forecast missed its outcome by r percent on average.",
            mistake="rmse-as-percent",
        ),
        Option(
            "bound",
            "A night's forecast never missed its outcome by over r call-outs.",
            mistake="rmse-as-bias-or-bound",
        ),
    )
    def meaning(self) -> str:
        """Five misses of r have a total squared error of 5r², which is 5 times the MSE: the same
        total as the real errors."""
        return "steady"

    @choice(
        "The worst night's record has been checked, and is correct. What should be done with it?",
        Option(
            "keep", "Keep it in the score, because the station may well meet such a night again."
        ),
        Option(
            "dominates",
            "Leave it out, because one night supplies so much of the squared error.",
            mistake="trimming-extremes",
        ),
        Option(
            "harmless",
            "Keep it in the score, because one night in five has little effect on it.",
            why="Work out what share of the total squared error that night supplies.",
        ),
        Option(
            "typical",
            "Leave it out, because one night so unusual distorts the squared error.",
            mistake="trimming-extremes",
        ),
    )
    def worst_night(self) -> str:
        """A big miss is a reason to check the record. This one is right, so dropping it would hide
        the forecast's worst failure."""
        return "keep"


SOFTWARE = {
    "bias": (
        "takes observed minus predicted",
        "Every error changes sign, so their mean does. Their squares stay as they were.",
    ),
    "same": (
        "takes predicted minus observed, after subtracting 100 from both",
        "The 100 cancels in each difference, so every error is as it was.",
    ),
}


class OperationsBooked(_Forecasts):
    """A hospital forecast the number of operations in each of five weeks.

    {data}"""

    id = "1.c2"
    title = "Steadily wrong, or erratic?"
    skill = "bias-and-spread"
    heading, unit = "Week", "operations"
    givens = {
        "observed": [64, 71, 58, 69, 75],
        "predicted": [59, 70, 52, 70, 71],
        "software_key": "bias",
    }
    hints = (
        "Find the five errors and their mean, keeping the signs.",
        "For the variance, subtract the mean error from each error, square, and average over 5.",
        "The MSE is the squared mean error plus the variance.",
        "Moving every forecast by one amount moves the mean error, but not the scatter about it.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        bias = rng.choice([-5, -4, -3, -2, 2, 3, 4, 5])
        deviations = [rng.randint(1, 4), rng.randint(-4, -1), *rng.sample(range(-2, 3), 2)]
        deviations.append(-sum(deviations))
        rng.shuffle(deviations)
        drawn = _forecasts(rng.sample(range(50, 80), 5), [bias + d for d in deviations])
        return with_situation(drawn, "software_key", SOFTWARE)

    @number(
        "Find the mean error, predicted minus observed.",
        unit=unit,
        mistakes={"sum-not-mean": lambda p: sum(p.errors)},
    )
    def mean_error(self) -> Value:
        """Keep the signs: ({errors:sum}) / 5."""
        return pm.weighted_mean(self.errors)

    error_variance = variance_part(unit)

    @number(
        "Find the RMSE.",
        unit=unit,
        decimals=3,
        mistakes={
            "spread-as-rmse": lambda p: sqrt(p.error_variance),
            "unsquared-term": lambda p: sqrt(abs(p.mean_error) + p.error_variance),
            "no-square-root": lambda p: p.mean_error**2 + p.error_variance,
        },
    )
    def rmse(self) -> Value:
        """Squared bias plus variance, then the root: √({mean_error:term}² + {error_variance})."""
        return sqrt(self.mean_error**2 + self.error_variance)

    @number(
        "One constant is added to all five forecasts. What is the lowest RMSE that this can give?",
        unit=unit,
        decimals=3,
        mistakes={
            "no-square-root": lambda p: p.error_variance,
            "zero-mean-as-accurate": lambda p: 0,
            "rmse-less-bias": lambda p: p.rmse - abs(p.mean_error),
        },
    )
    def best_shifted_rmse(self) -> Value:
        """The best constant cancels the mean error, and leaves the scatter: √{error_variance}."""
        return sqrt(self.error_variance)

    software = situation("software_key", SOFTWARE)

    @choice(
        "A colleague's software {software.words}. What will it report?",
        Option(
            "bias",
            "The opposite mean error, together with the same RMSE.",
            why="Work out the first week's error as the software would.",
        ),
        Option("same", "The same mean error, together with the same RMSE.", mistake="sign-flip"),
        Option(
            "both",
            "The opposite mean error, and a negative RMSE to match.",
            why="Square an error and its opposite, and compare the results.",
        ),
    )
    def other_convention(self) -> str:
        """{software.reason}"""
        return str(self.software_key)

    @choice(
        "What do these weeks suggest for later forecasts?",
        Option("lower", "They ran high, so try lowering them, and test that on fresh weeks."),
        Option("raise", "They ran low, so try raising them, and test that on fresh weeks."),
        Option(
            "promise",
            "They missed one way, so shift them, and expect that RMSE from now on.",
            mistake="sample-as-guarantee",
        ),
        Option(
            "leave",
            "They mostly scatter, so leave them, and expect little from a shift.",
            why="Compare your two RMSEs.",
        ),
    )
    def next_step(self) -> str:
        """The mean of predicted minus observed is {mean_error:signed}. The shift was chosen with
        these five outcomes in view, so only other weeks can test it."""
        return "lower" if self.mean_error > 0 else "raise"
