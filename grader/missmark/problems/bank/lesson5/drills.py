"""Lesson 5's problems for practice alone: reading a fitted GLM, and varied derivations."""

from random import Random
from typing import Any

from sympy import exp, log

import predmetrics as pm
from missmark.problems import Problem, Value, formula, number
from missmark.problems.bank.glm_summary import GlmSummary
from missmark.problems.bank.lesson5.splits import UNDO_THE_MEAN


class PredictFromASummary(GlmSummary):
    """A Poisson GLM with a log link rates on `area` (city, rural or town) and `alarm` (no or yes).
    Exposure is in policy-years. R prints this summary, whose figures are made up.

    {summary}"""

    id = "5.p1"
    title = "Predicting from a GLM summary"
    skill = "poisson-rate"
    givens = {**GlmSummary.givens, "area": "town", "months": 9}
    hints = (
        "The levels with no row, city and no alarm, are the base. Their coefficients are zero.",
        "Add the coefficients that apply, take exp, and multiply by the exposure in years.",
    )
    advice = {
        "coefficient-as-relativity": "With a log link, a coefficient is the logarithm of a "
        "relativity. Take exp of it.",
        "ignored-factor": "Add the coefficient of each of the policy's levels to the intercept.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        policy = {"area": rng.choice(["rural", "town"]), "months": rng.choice([6, 9, 18, 24])}
        return super().draw(rng) | policy

    @property
    def terms(self) -> list[Value]:
        return [self.estimates[k] for k in (0, 1 if self.area == "rural" else 2, 3)]

    @number(
        "Find the claim rate of a {area} policy, as a multiple of a like city policy's.",
        decimals=3,
        mistakes={
            "coefficient-as-relativity": lambda p: 1 + p.terms[1],
            "inverted-ratio": lambda p: 1 / p.relativity,
        },
    )
    def relativity(self) -> Value:
        """City is the base level, so the relativity is exp({terms[1]})."""
        return exp(self.terms[1])

    @number(
        "Find the expected claims of a {area} policy with an alarm, insured for {months} months.",
        unit="claims",
        decimals=4,
        tolerance=0.0005,
        mistakes={
            "dropped-offset": lambda p: p.expected * 12 / p.months,
            "mixed-exposure-units": lambda p: 12 * p.expected,
            "ignored-factor": lambda p: p.expected / exp(p.terms[2]),
        },
    )
    def expected(self) -> Value:
        """The exposure in years, times the rate: ({months} / 12) × exp({terms:sum})."""
        return self.months / 12 * exp(self.terms[0] + self.terms[2]) * self.relativity


class ARateWithAKnownRelativity(Problem):
    """Claim counts are independent and Poisson. Cars claim at the rate lam, and vans are known to
    claim at {relativity} times that rate. Type `log(...)` for the natural logarithm."""

    id = "5.p2"
    title = "The best rate, given a relativity"
    skill = "poisson-rate"
    givens = {"relativity": 1.5}
    symbols = {
        "Y": "the claims of cars and vans together",
        "C": "the cars' exposure",
        "V": "the vans' exposure",
        "lam": "the cars' claim rate",
    }
    positive = tuple(symbols)
    hints = (
        "A row with y claims and mean μ adds y·log(μ) − μ, and terms without μ.",
        "Every claim brings one log(lam). Then total the means of the cars and of the vans.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"relativity": rng.randint(21, 80) / 20}

    @formula(
        "Write the log-likelihood, dropping every term that has no lam in it.",
        mistakes={"ignored-factor": lambda p: p.Y * log(p.lam) - (p.C + p.V) * p.lam},
    )
    def log_likelihood(self) -> Value:
        """The means total lam·C + {relativity}·lam·V, and each claim adds log(lam)."""
        return self.Y * log(self.lam) - (self.C + self.relativity * self.V) * self.lam

    @formula(
        "Write the maximum-likelihood estimate of lam.",
        mistakes={
            "ignored-factor": lambda p: p.Y / (p.C + p.V),
            "inverted-rate": lambda p: 1 / p.rate,
        },
    )
    def rate(self) -> Value:
        """The slope is zero when Y/lam = C + {relativity}·V. A van-year counts as {relativity}
        car-years."""
        return self.Y / (self.C + self.relativity * self.V)


class PoolThreeFolds(Problem):
    """Three folds have total weights of {weights}. Each reports its weighted mean loss."""

    id = "5.p3"
    title = "Pooling three folds"
    skill = "pooled-loss"
    givens = {"weights": [20, 30, 60]}
    symbols = {"L1": "fold 1's mean loss", "L2": "fold 2's", "L3": "fold 3's"}
    advice = UNDO_THE_MEAN
    hints = ("Turn each mean back into a total.", "Add the totals, and divide once.")

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"weights": rng.sample(range(10, 100, 10), 3)}

    @formula(
        "Write the pooled loss.",
        mistakes={
            "averaging-fold-means": lambda p: (p.L1 + p.L2 + p.L3) / 3,
            "ignored-weights": lambda p: (p.L1 + p.L2 + p.L3) / sum(p.weights),
            "divide-by-folds": lambda p: p.pooled * sum(p.weights) / 3,
        },
    )
    def pooled(self) -> Value:
        """Multiply each mean by its weight, add, and divide by {weights:total}."""
        return pm.weighted_mean([self.L1, self.L2, self.L3], self.weights)
