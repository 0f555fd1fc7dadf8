"""Lesson 1's derivations, varied for practice."""

from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Problem, Value, formula


class ShiftThenRescale(Problem):
    """A forecast's errors, predicted minus observed, are in boxes of {size} items. You add
    {shift:signed} boxes to every prediction."""

    id = "1.p1"
    title = "A shift, and a change of units"
    skill = "bias-and-spread"
    givens = {"shift": -3, "size": 12}
    symbols = {"m": "the old mean error", "v": "the variance of the old errors, with divisor n"}
    positive = ("v",)
    hints = (
        "The MSE is the squared mean error plus the variance. Which does a shift move?",
        "An RMSE is in the outcome's own units, so it converts as any one error does.",
    )
    advice = {
        "squared-conversion": "An MSE converts by the square of the factor, but its root doesn't."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        shift = rng.choice([-1, 1]) * rng.randint(2, 9)
        return {"shift": shift, "size": rng.choice([6, 10, 12, 20, 24])}

    @formula(
        "Write the new MSE, in boxes squared.",
        mistakes={
            "sign-flip": lambda p: (p.m - p.shift) ** 2 + p.v,
            "lost-cross-term": lambda p: p.m**2 + p.shift**2 + p.v,
            "spread-as-rmse": lambda p: p.v,
        },
    )
    def mse(self) -> Value:
        """The mean error moves by {shift:signed}, and the variance stays."""
        return (self.m + self.shift) ** 2 + self.v

    @formula(
        "Write the new RMSE, in items.",
        mistakes={"squared-conversion": lambda p: p.size**2 * sqrt(p.mse)},
    )
    def rmse(self) -> Value:
        """Take the root, which is in boxes, and multiply by {size}."""
        return self.size * sqrt(self.mse)


class AThirdWeightedCase(Problem):
    """Three cases have weights of {weights}. The third has an error of {third:signed}."""

    id = "1.p2"
    title = "A weighted RMSE in symbols"
    skill = "weighted-rmse"
    givens = {"weights": [2, 5, 3], "third": -4}
    symbols = {"a": "the first case's error", "b": "the second's"}
    hints = ("Square each error before you weight it.", "Divide by the total weight, then root.")

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"weights": rng.sample(range(2, 8), 3), "third": rng.choice([-4, -3, -2, 2, 3, 4])}

    @property
    def errors(self) -> list[Value]:
        return [self.a, self.b, self.third]

    @formula(
        "Write the weighted RMSE.",
        mistakes={
            "ignored-weights": lambda p: pm.rmse(p.errors, 0),
            "divide-by-count": lambda p: sqrt(p.rmse**2 * sum(p.weights) / 3),
            "no-square-root": lambda p: p.rmse**2,
            "sum-not-mean": lambda p: sqrt(p.rmse**2 * sum(p.weights)),
        },
    )
    def rmse(self) -> Value:
        """√[({weights[0]}a² + {weights[1]}b² + {weights[2]} × {third:term}²) / {weights:total}]."""
        return pm.rmse(self.errors, 0, sample_weight=self.weights)
