"""Lesson 3's derivations, varied for practice."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, formula


class OneErrorIsMultiplied(Problem):
    """A model is scored on {n} cases. A correction makes one error {times} times as large."""

    id = "3.p1"
    title = "One error is multiplied"
    skill = "average-and-tail"
    givens = {"n": 20, "times": 3}
    symbols = {"a": "that error's old size", "M": "the old MAE", "r": "the old RMSE"}
    positive = tuple(symbols)
    hints = (
        "Only one term of each total changes. Write its new value less its old one.",
        "A mean rises by the rise in its total, divided by {n}.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"n": rng.randrange(10, 105, 5), "times": rng.randint(2, 6)}

    @formula("Write the new MAE.", mistakes={"sum-not-mean": lambda p: p.M + (p.times - 1) * p.a})
    def mae(self) -> Value:
        """The total of the sizes rises by {times}a − a."""
        return self.M + (self.times - 1) * self.a / self.n

    @formula(
        "Write the new MSE.",
        mistakes={
            "square-of-difference": lambda p: p.r**2 + (p.times - 1) ** 2 * p.a**2 / p.n,
            "sum-not-mean": lambda p: p.r**2 + (p.times**2 - 1) * p.a**2,
            "unsquared-term": lambda p: p.mse - p.r**2 + p.r,
        },
    )
    def mse(self) -> Value:
        """The old MSE is r², and the total of the squares rises by ({times}a)² − a²."""
        return self.r**2 + (self.times**2 - 1) * self.a**2 / self.n


class OneMoreExceedance(Problem):
    """Of {n} errors, {k} are larger in size than a threshold of {threshold}. One more case then
    arrives, and it is an exceedance too."""

    id = "3.p2"
    title = "One more exceedance"
    skill = "tail-severity"
    givens = {"n": 40, "k": 4, "threshold": 10}
    symbols = {"x": "the old mean excess", "s": "the size of the new error"}
    positive = tuple(symbols)
    hints = (
        "Turn the old mean excess back into a total.",
        "The new error's excess is measured from the threshold.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        threshold = rng.choice([5, 10, 15, 20])
        return {"n": rng.choice([40, 50, 80]), "k": rng.randint(2, 9), "threshold": threshold}

    @formula(
        "Write the new mean excess.",
        mistakes={
            "magnitude-as-excess": lambda p: (p.k * p.x + p.s) / (p.k + 1),
            "tail-divided-by-n": lambda p: p.excess * (p.k + 1) / (p.n + 1),
            "sum-not-mean": lambda p: p.excess * (p.k + 1),
        },
    )
    def excess(self) -> Value:
        """The excesses total {k}x + (s − {threshold}), and there is one more of them."""
        return (self.k * self.x + self.s - self.threshold) / (self.k + 1)

    @formula("Write the new mean magnitude.", mistakes={"excess-as-magnitude": lambda p: p.excess})
    def magnitude(self) -> Value:
        """Each size is its excess plus {threshold}, and so is their mean."""
        return self.excess + self.threshold
