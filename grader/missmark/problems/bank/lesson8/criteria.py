"""AIC and BIC."""

import math
from itertools import accumulate
from random import Random
from typing import Any

from sympy import exp, log

from missmark.problems import Part, Problem, Value, choice, formula, number, numbers, table
from missmark.problems.bank.asking import rivals, unless_right

NATURAL = {"base-ten-log": "BIC takes the natural logarithm of n: the ln key, or LN in Excel."}


def _choice_part(criterion: str, other: str) -> Part:
    def size_at(p: Any, pick: Any, name: str) -> Value:
        values = getattr(p, name)
        return p.parameters[values.index(pick(values, key=float))]

    def wrong(pick: Any, name: str) -> Any:
        return lambda p: unless_right(size_at(p, pick, name), size_at(p, min, criterion))

    return number(
        f"How many parameters has the model that {criterion.upper()} chooses?",
        mistakes={
            "highest-criterion": wrong(max, criterion),
            "criteria-swapped": wrong(min, other),
        },
        working=f"Take the lowest of {{{criterion}:.1f}}.",
    )(lambda p: size_at(p, min, criterion))


class FourNestedModels(Problem):
    """Four nested Poisson GLMs are fitted to the same {n:,} rows by maximum likelihood. The counts
    of parameters include the intercept.

    {models}"""

    id = "8.w5"
    title = "Two criteria, four models"
    skill = "information-criteria"
    givens = {
        "n": 400,
        "parameters": [3, 5, 8, 12],
        "log_likelihoods": [-520.4, -511.9, -506.3, -504.1],
    }
    hints = (
        "Both criteria start from −2 times the log-likelihood.",
        "AIC adds 2 for each parameter, and BIC adds the natural logarithm of n for each.",
        "Lower is better.",
    )
    advice = NATURAL

    def draw(self, rng: Random) -> dict[str, Any]:
        n, added = rng.randrange(200, 2100, 100), [rng.randint(1, 4) for _ in range(3)]
        # Each parameter gains less than AIC charges, more than BIC does, or something between.
        worth = sorted(
            (rng.choice([0.3, 1.7, 4.4]) + rng.random() / 2 for _ in added), reverse=True
        )
        gains = [count * each for count, each in zip(added, worth, strict=True)]
        fits = accumulate(gains, initial=-n * rng.uniform(0.6, 1.3))
        return {
            "n": n,
            "parameters": [*accumulate(added, initial=rng.randint(2, 6))],
            "log_likelihoods": [round(fit, 1) for fit in fits],
        }

    @property
    def models(self) -> str:
        rows = {"Parameters": self.parameters, "Log-likelihood": self.log_likelihoods}
        return table({"Model": [*"PQRS"], **rows})

    @property
    def charge(self) -> Value:
        return log(self.n)

    def penalised(self, charge: Value, times: int = -2) -> list[Value]:
        pairs = zip(self.log_likelihoods, self.parameters, strict=True)
        return [times * fit + charge * k for fit, k in pairs]

    @numbers(
        "List the four AICs.",
        decimals=1,
        mistakes={
            "likelihood-sign": lambda p: p.penalised(2, times=2),
            "likelihood-factor": lambda p: p.penalised(2, times=-1),
            "criteria-swapped": lambda p: p.penalised(p.charge),
        },
    )
    def aic(self) -> Value:
        """For P, −2 × {log_likelihoods[0]:term} + 2 × {parameters[0]}, and so on."""
        return self.penalised(2)

    aic_choice = _choice_part("aic", "bic")

    @numbers(
        "List the four BICs.",
        decimals=1,
        tolerance=0.1,
        mistakes={
            "likelihood-sign": lambda p: p.penalised(p.charge, times=2),
            "likelihood-factor": lambda p: p.penalised(p.charge, times=-1),
            "criteria-swapped": lambda p: p.penalised(2),
            "base-ten-log": lambda p: p.penalised(log(p.n, 10)),
        },
    )
    def bic(self) -> Value:
        """The charge for each parameter is now log {n} ≈ {charge}."""
        return self.penalised(self.charge)

    bic_choice = _choice_part("bic", "aic")


class AddOrDropAFactor(Problem):
    """A Poisson GLM with an intercept is fitted to {n:,} rows. A colleague proposes to {proposal}
    a rating factor that has {levels} levels and no interactions. The residual deviance would go
    from {deviances[0]} to {deviances[1]}."""

    id = "8.c6"
    title = "Is the factor worth its parameters?"
    skill = "information-criteria"
    givens = {"n": 2000, "proposal": "drop", "levels": 6, "deviances": [1851.2, 1858.6]}
    hints = (
        "On the same rows, a change in the deviance is the change in −2 × the log-likelihood.",
        "One level of the factor is the base. How many coefficients do the others need?",
        "A criterion favours the proposal if the proposal lowers it.",
    )
    advice = NATURAL

    def draw(self, rng: Random) -> dict[str, Any]:
        n, levels = rng.randrange(500, 9000, 250), rng.randint(3, 9)
        between = rng.uniform(2.6, math.log(n) - 0.6)
        worth = rng.choice(
            [rng.uniform(0.5, 1.6), between, between, math.log(n) + 2 * rng.random()]
        )
        without = n * rng.uniform(0.7, 1.1)
        deviances = [round(without, 1), round(without - worth * (levels - 1), 1)]
        proposal, way = rng.choice([("add", 1), ("drop", -1)])
        return {"n": n, "proposal": proposal, "levels": levels, "deviances": deviances[::way]}

    def acceptable(self) -> bool:
        return bool(abs(self.bic_change) > 1)

    @property
    def direction(self) -> int:
        return 1 if self.proposal == "add" else -1

    @property
    def added(self) -> Value:
        return self.direction * (self.levels - 1)

    @property
    def misfit(self) -> Value:
        return self.deviances[1] - self.deviances[0]

    @number(
        "Find the change in AIC, proposed minus current.",
        decimals=1,
        mistakes={
            "levels-as-parameters": lambda p: p.misfit + 2 * p.direction * p.levels,
            "likelihood-factor": lambda p: 2 * p.misfit + 2 * p.added,
            "likelihood-sign": lambda p: -p.misfit + 2 * p.added,
            "criteria-swapped": lambda p: p.misfit + log(p.n) * p.added,
        },
    )
    def aic_change(self) -> Value:
        """The deviance changes by {misfit:signed}, and the number of parameters by {added:signed}:
        {misfit} + 2 × {added:term}."""
        return self.misfit + 2 * self.added

    @number(
        "Find the change in BIC, proposed minus current.",
        decimals=1,
        tolerance=0.1,
        mistakes={
            "levels-as-parameters": lambda p: p.misfit + log(p.n) * p.direction * p.levels,
            "likelihood-factor": lambda p: 2 * p.misfit + log(p.n) * p.added,
            "likelihood-sign": lambda p: -p.misfit + log(p.n) * p.added,
            "criteria-swapped": lambda p: p.misfit + 2 * p.added,
            "base-ten-log": lambda p: p.misfit + log(p.n, 10) * p.added,
        },
    )
    def bic_change(self) -> Value:
        """{misfit} + log({n}) × {added:term}."""
        return self.misfit + log(self.n) * self.added

    @choice(
        "What do the criteria say of the proposal?",
        *rivals(
            {
                "for-for": "AIC favours it, and BIC favours it too.",
                "for-against": "AIC favours it, whereas BIC opposes it.",
                "against-for": "AIC opposes it, whereas BIC favours it.",
                "against-against": "AIC opposes it, and BIC opposes it too.",
            },
            why="Look at the sign of each change.",
        ),
        mistakes={"highest-criterion": lambda p: p.votes(-1)},
    )
    def verdict(self) -> str:
        """The changes are {aic_change:.1f} and {bic_change:.1f}. A fall favours the proposal."""
        return self.votes(1)

    def votes(self, sign: int) -> str:
        changes = self.aic_change, self.bic_change
        return "-".join("for" if sign * change < 0 else "against" for change in changes)


class WhatAParameterMustEarn(Problem):
    """A larger model adds some parameters to a smaller one, and both are fitted to the same rows.
    Type `log(...)` for the natural logarithm, and `exp(...)` for its inverse."""

    id = "8.d4"
    title = "What a parameter must earn"
    skill = "information-criteria"
    symbols = {
        "q": "the number of parameters added",
        "g": "the gain in log-likelihood",
        "n": "the number of rows",
    }
    positive = ("q", "g", "n")
    hints = (
        "Write each model's criterion, and subtract. The smaller model's own terms cancel.",
        "The two models tie when the change is zero.",
        "Set the change in BIC to zero, and solve for log n.",
    )

    @formula(
        "Write the change in AIC, larger model minus smaller.",
        mistakes={
            "likelihood-sign": lambda p: 2 * p.q + 2 * p.g,
            "likelihood-factor": lambda p: 2 * p.q - p.g,
            "criteria-swapped": lambda p: p.q * log(p.n) - 2 * p.g,
        },
    )
    def aic_change(self) -> Value:
        """The misfit falls by 2g, and the penalty rises by 2q. So each new parameter must gain one
        unit of log-likelihood."""
        return 2 * self.q - 2 * self.g

    @formula(
        "Write the change in BIC.",
        mistakes={
            "likelihood-sign": lambda p: p.q * log(p.n) + 2 * p.g,
            "likelihood-factor": lambda p: p.q * log(p.n) - p.g,
            "criteria-swapped": lambda p: 2 * p.q - 2 * p.g,
        },
    )
    def bic_change(self) -> Value:
        """The same, with log n in place of 2 as the charge."""
        return self.q * log(self.n) - 2 * self.g

    @formula(
        "Write the number of rows at which BIC would call this gain a tie, in terms of g and q.",
        mistakes={"likelihood-factor": lambda p: exp(p.g / p.q)},
    )
    def tying_rows(self) -> Value:
        """The change is zero when log n = 2g/q. With g = q, which is a tie for AIC, this is about
        7.4 rows. So BIC is the stricter from eight rows on."""
        return exp(2 * self.g / self.q)
