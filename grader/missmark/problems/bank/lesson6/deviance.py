"""Scoring predicted claim counts by the Poisson deviance."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, number, numbers
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson6.cells import CellTable, shuffled, times
from missmark.problems.bank.metric_parts import sum_of_squares
from missmark.problems.text import plain

RowScore = Callable[[float, float], float]


@lru_cache(maxsize=256)
def deviance(y: float, mu: float) -> float:
    """In floats, since exact logarithms are slow to compare."""
    return float(pm.poisson_deviance([y], [mu]))


def _log_term(y: float, mu: float) -> float:
    return deviance(y, mu) + 2 * (y - mu)


DEVIANCE_SLIPS: dict[str, RowScore] = {
    "half-deviance": lambda y, mu: deviance(y, mu) / 2,
    "log-term-only": _log_term,
    "base-ten-log": lambda y, mu: _log_term(y, mu) / math.log(10) - 2 * (y - mu),
}
_SLIPS = DEVIANCE_SLIPS | {"skipped-zero-counts": lambda y, mu: deviance(y, mu) if y else 0}


def scores(claims: Sequence[Value], expected: Sequence[Value], score: RowScore = deviance) -> Value:
    return [round(score(float(y), float(mu)), 12) for y, mu in zip(claims, expected, strict=True)]


def deviances(problem: Problem, claims: Sequence[Value], expected: Sequence[Value]) -> Value:
    """Each row's deviance, by the steps that a candidate takes."""

    def by_hand(y: float, mu: float) -> float:
        logarithm = problem.looked_up(math.log(problem.looked_up(y / mu))) if y else 0
        return 2 * (y * logarithm - (y - mu))

    return scores(claims, expected, by_hand)


def substituted(claims: Sequence[Value], expected: Sequence[Value]) -> str:
    """The formula with each row's numbers in it, as a list."""
    rows = zip(map(plain, claims), map(plain, expected), strict=True)
    return "\n".join(
        f"- 2 × [{f'{y} × log({y}/{mu})' if y != '0' else 0} − ({y} − {mu})]" for y, mu in rows
    )


def _expected_part(ask: str, rates: str, marks: int) -> Part:
    return numbers(
        ask,
        unit="claims",
        decimals=2,
        marks=marks,
        mistakes={"dropped-offset": lambda p: getattr(p, rates)},
        working=f"Multiply each exposure ({{exposure}}) by its frequency ({{{rates}}}).",
    )(lambda p: times(p.exposure, getattr(p, rates)))


def _deviances_part(ask: str, expected: str, working: str, marks: int, tolerance: float) -> Part:
    """A part that asks for each row's deviance.

    A logarithm taken to four places is multiplied by 2y, so `tolerance` grows with y.
    """

    def scored(score: RowScore) -> Callable[[Problem], Value]:
        return lambda p: scores(p.claims, getattr(p, expected), score)

    mistakes = {name: scored(slip) for name, slip in _SLIPS.items()}
    working = f"Use 2[y log(y/μ) − (y − μ)], whose first term is 0 when y is 0.\n\n{working}"
    part = numbers(
        ask, decimals=3, tolerance=tolerance, marks=marks, mistakes=mistakes, working=working
    )
    return part(lambda p: deviances(p, p.claims, getattr(p, expected)))


def _plan_parts(plan: str) -> tuple[Part, Part, Part, Part]:
    tag = plan.lower()
    expected, by_cell = f"expected_{tag}", f"deviances_{tag}"
    squares = number(
        f"Find plan {plan}'s total squared error.",
        unit="claims squared",
        decimals=2,
        working=f"Observed less expected claims, squared: {{errors[{tag}]:squares}}.",
    )(lambda p: sum_of_squares(p.errors_of(expected)))
    total = number(
        f"Find plan {plan}'s total Poisson deviance.",
        decimals=2,
        tolerance=0.04,
        marks=2,
        working=f"Add the cells' deviances: {{{by_cell}:sum}}.",
    )(lambda p: sum(getattr(p, by_cell)))
    ask = f"Find each cell's deviance under plan {plan}."
    return (
        _expected_part(f"Find each cell's expected claims under plan {plan}.", f"rate_{tag}", 0),
        squares,
        _deviances_part(ask, expected, f"{{sums[{tag}]}}", 0, 0.03),
        total,
    )


class TwoPlansTwoLosses(CellTable):
    """Two rating plans predict claim frequency, in claims per policy-year, for three cells that
    neither was fitted to. Claim counts are taken to be Poisson. Score both plans by the total
    squared error and by the total deviance of their expected claim counts.

    {cells}"""

    id = "6.w1"
    title = "Two plans, two losses"
    skill = "poisson-deviance"
    givens = {
        "exposure": [20, 100, 1000],
        "rate_a": [0.1, 0.1, 0.108],
        "rate_b": [0.05, 0.05, 0.1],
        "claims": [0, 4, 110],
    }
    hints = (
        "Both losses compare counts with counts, so start with exposure times frequency.",
        "A cell with y claims, where μ were expected, has deviance 2[y log(y/μ) − (y − μ)].",
        "Take natural logarithms. In the cell with no claims, only the first term drops out.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        few, many = rng.randint(3, 6), rng.randint(90, 140)
        steady = [
            0.05,
            (few + rng.choice([-1, 1])) / 100,
            (many + rng.choice([-12, -10, 11])) / 1000,
        ]
        erratic = [rng.choice([0.1, 0.15]), (few + rng.randint(5, 7)) / 100, (many - 2) / 1000]
        a, b = rng.sample([steady, erratic], 2)
        return shuffled(rng, exposure=self.exposure, rate_a=a, rate_b=b, claims=[0, few, many])

    @property
    def cells(self) -> str:
        return self.layout({"Plan A's frequency": self.rate_a, "Plan B's frequency": self.rate_b})

    def errors_of(self, expected: str) -> Value:
        return pm.errors(self.claims, getattr(self, expected))

    @property
    def errors(self) -> dict[str, Value]:
        return {tag: self.errors_of(f"expected_{tag}") for tag in "ab"}

    @property
    def sums(self) -> dict[str, str]:
        return {tag: substituted(self.claims, getattr(self, f"expected_{tag}")) for tag in "ab"}

    expected_a, squared_error_a, deviances_a, deviance_a = _plan_parts("A")
    expected_b, squared_error_b, deviances_b, deviance_b = _plan_parts("B")

    @choice(
        "Under which plan were the observed counts more probable?",
        *(
            Option(plan, f"Plan {plan}, because its deviance is lower.", why="Compare the totals.")
            for plan in "AB"
        ),
        Option(
            "squares", "Whichever has the lower squared error.", mistake="squared-error-for-counts"
        ),
        Option(
            "higher",
            "Whichever has the higher total deviance.",
            why="A deviance measures how far the log-likelihood falls short of the best possible.",
        ),
        shuffle=False,
    )
    def likelier(self) -> str:
        """The deviances are {deviance_a:.2f} for A and {deviance_b:.2f} for B, and lower means more
        probable. Squared error disagrees, as it is ruled by an ordinary miss in the largest
        cell."""
        return "A" if self.deviance_a < self.deviance_b else "B"


RIVALS = {
    "rows": (
        "another insurer's policies",
        "A portfolio with fewer claims tends to have a lower deviance per policy, under any "
        "reasonable plan. Score both plans on the same policies.",
    ),
    "lower": (
        "a large holdout that they share",
        "On the same policies, a lower deviance is a higher likelihood for the claims that "
        "happened.",
    ),
}


class DevianceOfThreePolicies(CellTable):
    """A rating plan predicts these frequencies, in claims per policy-year, for three held-out
    policies.

    {cells}"""

    id = "6.c1"
    title = "The deviance of three policies"
    skill = "poisson-deviance"
    givens = {
        "exposure": [2, 0.5, 3],
        "rate": [0.25, 0.4, 0.4],
        "claims": [1, 0, 2],
        "rival_key": "rows",
    }
    hints = (
        "A policy's expected count μ is its exposure times its predicted frequency.",
        "Its deviance is 2[y log(y/μ) − (y − μ)], with the natural logarithm.",
        "Put y = 0 into the formula and see what is left. It is not zero.",
    )
    advice = {
        "mismatched-rows": "The size of a deviance depends on the portfolio: its frequency, and "
        "how its rows are cut. Compare plans only on the same rows.",
        "fit-weights-as-eval-weights": "That is the mean per policy-year, which is also in use. "
        "The question asks for the mean per policy.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        rates = [rng.choice([0.1, 0.2, 0.3, 0.4, 0.6]) for _ in self.claims]
        exposures = rng.sample([0.5, 1, 1.5, 2, 3], 3)
        drawn = shuffled(rng, exposure=exposures, rate=rates, claims=[0, 1, rng.randint(2, 3)])
        return with_situation(drawn, "rival_key", RIVALS)

    @property
    def cells(self) -> str:
        return self.layout({"Predicted frequency": self.rate}, "Policy")

    @property
    def sums(self) -> str:
        return substituted(self.claims, self.expected)

    expected = _expected_part("Find the three expected claim counts.", "rate", 1)
    deviances = _deviances_part(
        "Find each policy's Poisson deviance.", "expected", "{sums}", 2, 0.001
    )

    @number(
        "Find the mean deviance per policy.",
        decimals=2,
        mistakes={
            "sum-not-mean": lambda p: sum(p.deviances),
            "fit-weights-as-eval-weights": lambda p: sum(p.deviances) / sum(p.exposure),
            "exposure-counted-twice": lambda p: pm.pooled_loss(p.deviances, p.exposure),
        },
    )
    def mean_deviance(self) -> Value:
        """({deviances:sum}) / 3. Exposure is already in each expected count."""
        return sum(self.deviances) / 3

    rival = situation("rival_key", RIVALS)

    @choice(
        "A rival plan has a lower mean deviance than this one on {rival.words}. Which plan does "
        "that favour?",
        Option(
            "rows",
            "Neither, because the two scores come from different policies.",
            why="Check which policies each plan was scored on.",
        ),
        Option(
            "lower",
            "The rival, because it gave the same claims a higher likelihood.",
            mistake="mismatched-rows",
        ),
        Option(
            "mean",
            "The rival, because a mean allows for portfolios of different sizes.",
            mistake="mismatched-rows",
        ),
        Option(
            "fitted",
            "Neither, because a deviance is meant for the training policies.",
            why="A deviance needs only observed and expected counts, and held-out ones are best.",
        ),
    )
    def rival_is_better(self) -> str:
        """{rival.reason}"""
        return str(self.rival_key)
