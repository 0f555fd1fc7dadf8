"""Lesson 4's derivations, varied for practice."""

from random import Random
from typing import Any

from sympy import sqrt

from missmark.problems import Problem, Value, formula
from missmark.problems.bank.lesson4.steps import SQUARE_THE_RMSE


class AHarderGroup(Problem):
    """Complex cases are {share:percent} of a test set, and the rest are routine. The complex cases'
    RMSE is {times} times the routine cases'."""

    id = "4.p2"
    title = "Pooling a harder group"
    skill = "pooling"
    givens = {"share": 0.2, "times": 3}
    symbols = {"r": "the routine cases' RMSE"}
    positive = ("r",)
    advice = SQUARE_THE_RMSE
    hints = ("Write each group's MSE in terms of r.", "Weight them by the shares, then root.")

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"share": rng.randint(1, 9) / 20, "times": rng.randint(2, 8)}

    @formula(
        "Write the pooled RMSE.",
        mistakes={
            "averaging-rmses": lambda p: (1 - p.share + p.share * p.times) * p.r,
            "plain-average-of-rmses": lambda p: (1 + p.times) * p.r / 2,
            "unweighted-groups": lambda p: sqrt((1 + p.times**2) / 2) * p.r,
            "no-square-root": lambda p: p.rmse**2,
        },
    )
    def rmse(self) -> Value:
        """The pooled MSE is (1 − {share})r² + {share}({times}r)². Take its root."""
        return sqrt(1 - self.share + self.share * self.times**2) * self.r


class BiasesThatJustOffset(Problem):
    """One group has {counts[0]} cases, and another has {counts[1]}. The mean residual of all the
    cases is zero, and the residuals have the same variance within each group."""

    id = "4.p3"
    title = "Biases that just offset"
    skill = "offsetting-biases"
    givens = {"counts": [30, 10]}
    symbols = {"m": "the first group's mean residual", "v": "that variance, with divisor n"}
    positive = ("v",)
    hints = (
        "The two groups' signed totals add up to zero.",
        "Each group's MSE is its variance plus its squared mean. Pool those by the counts.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"counts": rng.sample(range(10, 100, 10), 2)}

    @formula(
        "Write the second group's mean residual.",
        mistakes={"unweighted-groups": lambda p: -p.m, "abs-for-signed": lambda p: -p.second},
    )
    def second(self) -> Value:
        """Its {counts[1]} residuals must total −{counts[0]}m."""
        return -self.counts[0] * self.m / self.counts[1]

    @formula("Write the pooled MSE.", mistakes={"errors-cancel": lambda p: p.v})
    def mse(self) -> Value:
        """Add v to the groups' squared means, weighted by {counts[0]} and {counts[1]}."""
        first, second = self.counts
        return self.v + (first * self.m**2 + second * self.second**2) / (first + second)


class MixAndModelBothMove(Problem):
    """Disputed claims go from {before:percent} of all claims to {after:percent}. Their MAE rises by
    {rise} days, while that of the other claims stays as it was."""

    id = "4.p4"
    title = "The mix and the model both move"
    skill = "case-mix"
    givens = {"before": 0.2, "after": 0.5, "rise": 2}
    symbols = {"s": "the other claims' MAE, in days", "d": "the disputed claims' old MAE"}
    positive = tuple(symbols)
    advice = {"sign-flip": "This is the old score minus the new. Subtract the other way round."}
    hints = (
        "Write each year's pooled MAE with that year's shares.",
        "Subtract, and collect terms.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        before, after = rng.sample(range(1, 8), 2)
        return {"before": before / 10, "after": after / 10, "rise": rng.randint(2, 5)}

    @formula(
        "Write the new pooled MAE minus the old.",
        mistakes={"stale-mix": lambda p: p.before * p.rise, "sign-flip": lambda p: -p.change},
    )
    def change(self) -> Value:
        """The mix adds ({after} − {before})(d − s), and the rise adds {after} × {rise}."""
        return (self.after - self.before) * (self.d - self.s) + self.after * self.rise
