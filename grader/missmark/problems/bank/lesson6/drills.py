"""Lesson 6's derivations, varied for practice."""

from random import Random
from typing import Any

from sympy import diff, log

from missmark.problems import Problem, Value, formula, number
from missmark.problems.bank.lesson6 import lorenz


class TheDevianceOfTwoCells(Problem):
    """Two cells are given the same claim rate. One has {exposures[0]} policy-years and {claims}
    claims, and the other has {exposures[1]} policy-years and no claim. Type `log(...)` for the
    natural logarithm."""

    id = "6.p4"
    title = "The deviance as a function of the rate"
    skill = "poisson-deviance"
    givens = {"exposures": [20, 30], "claims": 4}
    symbols = {"r": "the claim rate"}
    positive = ("r",)
    hints = (
        "A cell has deviance 2[y log(y/μ) − (y − μ)], where μ is its exposure times r.",
        "With y = 0, only the first term drops out.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"exposures": rng.sample(range(10, 70, 10), 2), "claims": rng.randint(2, 9)}

    @formula(
        "Write the total Poisson deviance.",
        mistakes={
            "half-deviance": lambda p: p.deviance / 2,
            "skipped-zero-counts": lambda p: p.deviance - 2 * p.exposures[1] * p.r,
            "log-term-only": lambda p: p.deviance + 2 * (p.claims - sum(p.exposures) * p.r),
        },
    )
    def deviance(self) -> Value:
        """The first cell expects {exposures[0]}r claims. The second adds 2 × {exposures[1]}r."""
        ratio = self.claims / (self.exposures[0] * self.r)
        return 2 * (self.claims * log(ratio) - self.claims + sum(self.exposures) * self.r)

    @formula("Differentiate it with respect to r.")
    def slope(self) -> Value:
        """The logarithm's derivative is −1/r."""
        return diff(self.deviance, self.r)

    @number(
        "Find the rate that makes the deviance least.",
        decimals=4,
        mistakes={
            "skipped-zero-counts": lambda p: p.claims / p.exposures[0],
            "inverted-rate": lambda p: 1 / p.best,
            "mean-of-rates": lambda p: p.claims / p.exposures[0] / 2,
        },
    )
    def best(self) -> Value:
        """The slope is zero at {claims} / {exposures:total}, which is all the claims over all the
        exposure."""
        return self.claims / sum(self.exposures)


class TheGiniOfARelativity(Problem):
    """A plan has two classes. The one that it rates as safer has {share:percent} of the exposure.
    {convention}"""

    id = "6.p5"
    title = "The Gini index from a relativity"
    skill = "gini-index"
    convention = lorenz.CONVENTION
    givens = {"share": 0.6}
    symbols = {"r": "the other class's observed frequency, divided by the safer class's"}
    positive = ("r",)
    hints = (
        "Give the safer class a frequency of 1. How many claims does each class then have?",
        "The curve has one corner. Under it lie a triangle and a trapezoid.",
    )
    advice = {"ignored-weights": "A class's claims are its frequency times its exposure."}

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"share": rng.randint(10, 90) / 100}

    @formula(
        "Write the safer class's share of the claims.",
        mistakes={"ignored-weights": lambda p: 1 / (1 + p.r)},
    )
    def claim_share(self) -> Value:
        """The classes' claims are in the ratio {share} to (1 − {share})r."""
        return self.share / (self.share + (1 - self.share) * self.r)

    @formula(
        "Write the Gini index.",
        mistakes={"area-as-gini": lambda p: p.gini / 2, "reversed-order": lambda p: -p.gini},
    )
    def gini(self) -> Value:
        """With one corner, the index is that corner's distance below the diagonal: {share} less
        the share of the claims."""
        return self.share - self.claim_share
