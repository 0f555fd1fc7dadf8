"""Lesson 1's worked example."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, numbers
from missmark.problems.bank.lesson1.common import (
    SignedErrors,
    mae_beside_rmse,
    mixed_errors,
    rmse_from_mse,
    variance_part,
)
from missmark.problems.bank.metric_parts import mse_part


class UrgentCare(SignedErrors):
    """An urgent-care centre forecast its number of visits on each of {errors:count} days. The
    errors, **predicted minus observed**, were {errors:signed} visits."""

    id = "1.w1"
    title = "A few days at an urgent-care centre"
    skill = "rmse"
    givens = {"errors": [2, -1, 3, -2]}
    hints = (
        "Read the name backwards: take the errors, square them, find the mean, take the root.",
        "The MAE averages the errors without their signs. The mean error keeps the signs.",
        "The variance averages the squared distances from the mean error. To check it, add the "
        "square of the mean error: you should be back at the MSE.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"errors": mixed_errors(rng, rng.choice([4, 5]), rng.randint(4, 8))}

    def acceptable(self) -> bool:
        return abs(sum(self.errors)) >= 2

    @numbers("Square each error.", unit="visits squared", marks=0)
    def squared_errors(self) -> Value:
        """A negative error has a positive square, so nothing can cancel."""
        return [error**2 for error in self.errors]

    @number("Find the total squared error.", unit="visits squared", marks=0)
    def sse(self) -> Value:
        """Add the squares: {squared_errors:sum}."""
        return sum(self.squared_errors)

    mse = mse_part("errors", unit="visits squared", decimals=2)
    rmse = rmse_from_mse("visits")
    mae = mae_beside_rmse("visits")

    @number(
        "Find the mean error, with its sign.",
        unit="visits",
        decimals=2,
        mistakes={"sign-flip": lambda p: -p.mean_error, "sum-not-mean": lambda p: sum(p.errors)},
    )
    def mean_error(self) -> Value:
        """Keep the signs this time: ({errors:sum}) / {errors:count}."""
        return pm.weighted_mean(self.errors)

    @number("Square the mean error.", unit="visits squared", decimals=2, marks=0)
    def mean_error_squared(self) -> Value:
        """This is the bias's part of the MSE: {mean_error:term}²."""
        return self.mean_error**2

    error_variance = variance_part("visits")

    @number(
        "Rebuild the MSE from the mean error and the variance.",
        unit="visits squared",
        decimals=2,
        marks=0,
        mistakes={"unsquared-term": lambda p: p.mean_error + p.error_variance},
    )
    def decomposition_total(self) -> Value:
        """Squared bias plus variance: {mean_error_squared} + {error_variance}."""
        return self.mean_error_squared + self.error_variance

    @choice(
        "Which of the two measures came out larger?",
        Option("rmse", "The RMSE."),
        Option("mae", "The MAE.", why="Set your two figures side by side."),
        Option("equal", "Neither: they are equal.", mistake="rmse-as-mae"),
        shuffle=False,
        marks=0,
    )
    def larger_metric(self) -> str:
        """The RMSE is {rmse:.3f} and the MAE is {mae}."""
        return "rmse"

    @choice(
        "Why do the RMSE and the MAE differ here?",
        Option("squares", "The misses differ in size, and only the RMSE stresses the big ones."),
        Option(
            "bias",
            "The misses lean one way, and only the RMSE picks up that bias.",
            why="Try errors of +2 and +2. They are all bias: do the two measures differ?",
        ),
        Option(
            "signs",
            "The misses go both ways, and only the RMSE keeps them from cancelling.",
            why="The MAE drops the signs before it adds, so nothing cancels in it.",
        ),
        Option(
            "units",
            "The misses are squared, and only the RMSE is in squared visits.",
            why="That is true of the MSE. Think what the root does to the units.",
        ),
    )
    def why_larger(self) -> str:
        """The two agree when all misses are one size. Here they differ, and squaring favours
        the larger ones."""
        return "squares"

    @choice(
        "Which way did these forecasts lean?",
        Option("high", "High, because predicted minus observed has a positive mean."),
        Option("low", "Low, because predicted minus observed has a negative mean."),
        Option(
            "positive-low",
            "Low, because predicted minus observed has a positive mean.",
            mistake="sign-flip",
        ),
        Option(
            "rmse",
            "High, because predicted minus observed has a positive RMSE.",
            mistake="rmse-as-bias-or-bound",
        ),
        mistakes={"sign-flip": lambda p: "low" if sum(p.errors) > 0 else "high"},
    )
    def bias_direction(self) -> str:
        """The mean error is {mean_error:signed}, and here a positive error is a forecast that was
        too high."""
        return "high" if self.mean_error > 0 else "low"

    @choice(
        "What does a mean error near zero say about the spread?",
        Option("no", "Nothing, because tight and wild errors share such a mean."),
        Option(
            "yes",
            "That it is small, because wild errors would usually move the mean.",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "units",
            "Little, because the mean and the spread differ in their units.",
            why="A mean has the units of the things averaged.",
        ),
        marks=0,
    )
    def mean_shows_spread(self) -> str:
        """Errors of +1 and −1 have the same mean as errors of +100 and −100."""
        return "no"

    @choice(
        "How far do these results vouch for later forecasts?",
        Option("no", "Hardly at all, because they describe only a handful of days."),
        Option(
            "identity",
            "Quite far, because the split into bias and variance is exact.",
            mistake="sample-as-guarantee",
        ),
        Option(
            "bias",
            "Partly, because a small mean error suggests small misses to come.",
            mistake="zero-mean-as-accurate",
        ),
        marks=0,
    )
    def validates_future(self) -> str:
        """The split is algebra. It holds for good and bad forecasts alike, and adds no evidence."""
        return "no"
