"""Lesson 8's problems for practice alone: reading a fitted GLM, and a varied derivation."""

from random import Random
from typing import Any

from sympy import log

from missmark.problems import Problem, Value, choice, formula, number
from missmark.problems.bank.asking import rivals
from missmark.problems.bank.glm_summary import TERMS, GlmSummary
from missmark.problems.exact import exact


class CriteriaFromASummary(GlmSummary):
    """R prints this summary of a Poisson GLM, whose figures are made up.

    {summary}

    Without `alarm`, the residual deviance would be {without:.1f}."""

    id = "8.p1"
    title = "Choosing from a GLM summary"
    skill = "information-criteria"
    hints = (
        "The residual degrees of freedom are the rows less the coefficients.",
        "Take the charge of 2 for each coefficient off the AIC, and you have −2 × the "
        "log-likelihood.",
        "Dropping `alarm` raises that by the rise in deviance, and saves one coefficient's charge.",
    )
    advice = {
        "base-ten-log": "BIC takes the natural logarithm of the number of rows.",
        "deviance-as-likelihood": "A deviance is −2 × the log-likelihood plus a constant. Start "
        "from the printed AIC, which has no such constant.",
        "levels-as-parameters": "Count the rows of the table of coefficients, with the intercept.",
    }

    @property
    def rise(self) -> Value:
        return exact(round(float(self.z_values[3] ** 2), 1))

    @property
    def without(self) -> Value:
        return self.deviance + self.rise

    @property
    def charge(self) -> Value:
        return log(self.df + len(TERMS))

    @choice(
        "What do the two criteria say of `alarm`?",
        *rivals(
            {
                "both": "AIC would keep it, and BIC would keep it.",
                "aic": "AIC would keep it, and BIC would drop it.",
                "bic": "AIC would drop it, and BIC would keep it.",
                "neither": "AIC would drop it, and BIC would drop it.",
            },
            why="Set the rise in deviance beside each criterion's charge for one coefficient.",
        ),
    )
    def verdict(self) -> str:
        """It lowers the deviance by {rise}. AIC charges 2 for it, and BIC charges {charge:.2f}, the
        logarithm of the number of rows."""
        return "both" if self.rise > self.charge else "aic" if self.rise > 2 else "neither"

    @number(
        "Find the BIC of the model as it is printed.",
        decimals=1,
        tolerance=0.1,
        mistakes={
            "deviance-as-likelihood": lambda p: p.deviance + 4 * p.charge,
            "criteria-swapped": lambda p: p.aic,
            "levels-as-parameters": lambda p: p.aic + 3 * (p.charge - 2),
            "penalty-added-twice": lambda p: p.aic + 4 * p.charge,
            "base-ten-log": lambda p: p.aic + 4 * (p.charge / log(10) - 2),
        },
    )
    def bic(self) -> Value:
        """There are 4 coefficients, and {df} + 4 rows. Swap AIC's charge for BIC's:
        {aic} − 2 × 4 + 4 × {charge:.4f}."""
        return self.aic + len(TERMS) * (self.charge - 2)


class ShrinkingAnAverage(Problem):
    """You predict a new cost by Z × (the average of {n} independent costs from the same class) +
    (1 − Z) × (a manual rate). The manual rate is fixed, and is {miss} above the class's true
    mean."""

    id = "8.p2"
    title = "How far to shrink an average"
    skill = "model-variance"
    givens = {"n": 5, "miss": 3}
    symbols = {"Z": "the weight on the average", "v": "the variance of one cost"}
    positive = tuple(symbols)
    hints = (
        "Add the squared bias, the variance of the prediction, and the new cost's own variance.",
        "An average of {n} costs has variance v/{n}. For the best Z, set the slope to zero.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"n": rng.randint(3, 12), "miss": rng.randint(2, 9)}

    @formula(
        "Write the expected squared error for the new cost.",
        mistakes={
            "left-out-noise": lambda p: p.error - p.v,
            "unsquared-term": lambda p: ((1 - p.Z) * p.miss) ** 2 + p.Z * p.v / p.n + p.v,
        },
    )
    def error(self) -> Value:
        """The bias is {miss}(1 − Z), the prediction's variance is Z²v/{n}, and the noise is v."""
        return ((1 - self.Z) * self.miss) ** 2 + self.Z**2 * self.v / self.n + self.v

    @formula("Write the Z that makes it least.")
    def best(self) -> Value:
        """The slope is zero when Zv/{n} = {miss}²(1 − Z)."""
        return self.miss**2 / (self.miss**2 + self.v / self.n)
