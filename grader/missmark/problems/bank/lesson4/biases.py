"""Biases that offset each other in the mean, and never in the MSE."""

from collections.abc import Callable
from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, number, numbers
from missmark.problems.bank.lesson4.cases import Pool, pool

OBSERVED_FIRST, PREDICTED_FIRST = "observed minus predicted", "predicted minus observed"


def direction_part(ask: str, too_low: Callable[[Any], bool], working: str, marks: int = 1) -> Part:
    return choice(
        ask,
        Option("low", "They are too low, because the outcomes are above them.", "sign-flip"),
        Option("high", "They are too high, because the outcomes are below them.", "sign-flip"),
        Option(
            "unknown",
            "There is no telling, because residuals give only the size of a miss.",
            why="A residual keeps its sign until it is squared or its absolute value is taken.",
        ),
        marks=marks,
        working=working,
    )(lambda problem: "low" if too_low(problem) else "high")


def _mean_residual_part() -> Part:
    def unweighted(problem: Any) -> Value:
        return sum(problem.residuals) / 2 if len(set(problem.counts)) > 1 else None

    return number(
        "Find the mean residual.",
        unit="dollars",
        decimals=2,
        mistakes={
            "abs-for-signed": lambda p: p.cases.mae,
            "unweighted-groups": unweighted,
            "sign-flip": lambda p: -p.bias or None,
        },
    )


def _rmse_part() -> Part:
    return number(
        "Find the RMSE.",
        unit="dollars",
        decimals=3,
        mistakes={
            "errors-cancel": lambda p: abs(p.bias),
            "no-square-root": lambda p: p.cases.mse,
            "dof-divisor": lambda p: sqrt(sum(p.cases.sses) / (p.cases.n - 1)),
            "rmse-as-mae": lambda p: p.cases.mae,
        },
    )


def _concealed_part() -> Part:
    return choice(
        "What does the mean residual, on its own, fail to show?",
        Option(
            "offset", "Large misses on both sides, which offset each other in the mean residual."
        ),
        Option(
            "nothing",
            "Nothing, since the mean gives the size of a typical miss.",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "outlier",
            "One extreme miss, which the mean dilutes with exact predictions.",
            why="Look at the residuals again. Is any prediction exact?",
        ),
        Option(
            "shared",
            "One bias shared by every case, which the mean takes away.",
            why="A bias shared by every case would show in the mean at its full size.",
        ),
        working="The residuals are {residuals:signed}, yet their mean is {mean_residual}.",
    )(lambda problem: "offset")


class _Offsetting(Problem):
    skill = "offsetting-biases"

    def draw(self, rng: Random) -> dict[str, Any]:
        """Unequal groups, so that RMSE and MAE differ. The biases cancel wholly or nearly."""
        first, second = rng.choice([(1, 3), (1, 4), (2, 3), (3, 1), (4, 1), (3, 2)])
        size = rng.choice([20, 40, 60, 80, 100]) // (first + second)
        scale, sign = rng.randint(2, 4), rng.choice([-1, 1])
        leftover = rng.choice([-1, 0, 1, 2])
        return {
            "counts": [first * size, second * size],
            "residuals": [sign * (second * scale + leftover), -sign * first * scale],
        }

    @property
    def cases(self) -> Pool:
        return pool(self.counts, [[abs(residual)] for residual in self.residuals])

    @property
    def signed_totals(self) -> list[Value]:
        return [n * residual for n, residual in zip(self.counts, self.residuals, strict=True)]

    @property
    def bias(self) -> Value:
        return pm.weighted_mean(self.residuals, self.counts)


class TwoPolicyTypes(_Offsetting):
    """A model predicts the cost of two types of policy, and a residual is {convention}. In
    dollars, all {counts[0]} renewals have a residual of {residuals[0]:signed}, and all {counts[1]}
    new policies have a residual of {residuals[1]:signed}."""

    id = "4.w2"
    title = "Two biases that offset"
    givens = {"counts": [20, 20], "residuals": [3, -3], "convention": OBSERVED_FIRST}
    hints = (
        "The mean residual keeps the signs. The MSE squares each residual before adding.",
        "Weight by the counts: the renewals add {counts[0]} × {residuals[0]:term} to the signed "
        "total, and {counts[0]} × {residuals[0]:term}² to the total of squares.",
        "A residual here is {convention}. Which of the two is larger when it is positive?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return super().draw(rng) | {"convention": rng.choice([OBSERVED_FIRST, PREDICTED_FIRST])}

    @numbers(
        "Total the signed residuals of each type: renewals, then new policies.",
        unit="dollars",
        marks=0,
        mistakes={
            "sign-flip": lambda p: [-total for total in p.signed_totals],
            "abs-for-signed": lambda p: p.cases.abs_totals,
        },
    )
    def group_signed_totals(self) -> Value:
        """Keep the signs: {counts[0]} × {residuals[0]:term} and
        {counts[1]} × {residuals[1]:term}."""
        return self.signed_totals

    @number("Total the signed residuals of all the policies.", unit="dollars", marks=0)
    def signed_total(self) -> Value:
        """{group_signed_totals:sum}."""
        return sum(self.group_signed_totals)

    @_mean_residual_part()
    def mean_residual(self) -> Value:
        """Share the signed total among all the policies: {signed_total} / {cases.n}."""
        return self.signed_total / self.cases.n

    @number(
        "Find the total squared error.",
        unit="dollars squared",
        marks=0,
        mistakes={"errors-cancel": lambda p: p.cases.n * p.bias**2},
    )
    def sse(self) -> Value:
        """Square first, so that nothing can cancel: {counts[0]} × {residuals[0]:term}² +
        {counts[1]} × {residuals[1]:term}²."""
        return sum(self.cases.sses)

    @number(
        "Find the MSE.",
        unit="dollars squared",
        decimals=2,
        mistakes={
            "errors-cancel": lambda p: p.bias**2,
            "dof-divisor": lambda p: p.sse / (p.cases.n - 1),
            "unweighted-groups": lambda p: sum(p.cases.mses) / 2,
        },
    )
    def mse(self) -> Value:
        """Divide by all the policies: {sse} / {cases.n}."""
        return self.sse / self.cases.n

    @_rmse_part()
    def rmse(self) -> Value:
        """Take the root: √{mse:term}."""
        return sqrt(self.mse)

    positive_group = direction_part(
        "What is wrong with the predictions for the type whose residuals are positive?",
        lambda p: p.convention == OBSERVED_FIRST,
        "A residual is {convention}, so it is positive when the first of those is the larger.",
    )
    negative_group = direction_part(
        "What is wrong with the predictions for the type whose residuals are negative?",
        lambda p: p.convention == PREDICTED_FIRST,
        "A residual is {convention}, so it is negative when the second of those is the larger.",
        marks=0,
    )

    @choice(
        "What does a mean residual at or near zero show about a model's predictions?",
        Option("no", "That their misses balance, though each of them may be large."),
        Option(
            "yes",
            "That they are close, as large misses would move the mean.",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "sample",
            "That they are close, provided that the sample is large enough.",
            why="Take a thousand times as many policies of each type. Which figure would change?",
        ),
    )
    def zero_mean_accurate(self) -> str:
        """Here the mean residual is {mean_residual}, and not one prediction is right."""
        return "no"

    concealed = _concealed_part()


class PlusAndMinus(_Offsetting):
    """Of {cases.n} residuals (observed minus predicted, in dollars), {counts[0]} are
    {residuals[0]:signed} and {counts[1]} are {residuals[1]:signed}."""

    id = "4.c3"
    title = "Three summaries of the same residuals"
    givens = {"counts": [15, 15], "residuals": [4, -4]}
    hints = (
        "Only one of the three summaries lets a negative residual offset a positive one.",
        "Make three totals: of the residuals, of their sizes and of their squares. Divide each "
        "by {cases.n}.",
    )

    @_mean_residual_part()
    def mean_residual(self) -> Value:
        """Keep the signs: [{counts[0]} × {residuals[0]:term} + {counts[1]} × {residuals[1]:term}]
        / {cases.n}."""
        return self.bias

    @number(
        "Find the MAE.",
        unit="dollars",
        decimals=2,
        mistakes={
            "errors-cancel": lambda p: p.bias,
            "sum-not-mean": lambda p: sum(p.cases.abs_totals),
            "unweighted-groups": lambda p: sum(p.cases.maes) / 2,
        },
    )
    def mae(self) -> Value:
        """Drop the signs: ({cases.sizes_added[0]} + {cases.sizes_added[1]}) / {cases.n}."""
        return self.cases.mae

    @_rmse_part()
    def rmse(self) -> Value:
        """Square, average, then take the root:
        √[({cases.squares_added[0]} + {cases.squares_added[1]}) / {cases.n}]."""
        return sqrt(self.cases.mse)

    concealed = _concealed_part()
