"""Lesson 1: the Brier score."""

from random import Random
from typing import Any

from sympy import Integer, sqrt

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, table
from missmark.problems.bank.metric_parts import MSE_MISTAKES

_AN_ERROR = "The Brier score measures error. What would a perfect forecast score?"
_COMPARE = "Set your two Brier scores side by side."


class Readmissions(Problem):
    """As five patients left hospital, a model gave each a probability of being readmitted within
    30 days. A simple baseline gives every patient last year's readmission rate, {rate}.

    {data}"""

    id = "1.c4"
    title = "Who will be readmitted?"
    skill = "brier-score"
    givens = {"chances": [0.1, 0.7, 0.4, 0.3, 0.8], "outcomes": [0, 1, 1, 0, 0], "rate": 0.3}
    hints = (
        "Treat each outcome as a number, 0 or 1. The error is the probability less that number.",
        "The Brier score is the MSE of those errors.",
        "Score the baseline in the same way, with {rate} in place of all five probabilities.",
    )
    advice = {
        "rmse-as-percent": "It is on the scale of a probability, but it is not a share of the "
        "patients: no forecast was counted as simply right or wrong."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        outcomes = rng.sample([1, 1, 0, 0, 0], 5)
        tenths = [rng.choice([2, 3, 4, 6, 7, 8, 9] if y else [1, 2, 3, 4, 6, 7]) for y in outcomes]
        return {
            "chances": [tenth / 10 for tenth in tenths],
            "outcomes": outcomes,
            "rate": rng.choice([0.2, 0.3, 0.4]),
        }

    def acceptable(self) -> bool:
        return bool(abs(self.brier - self.baseline_brier) >= 0.01)

    @property
    def data(self) -> str:
        return table(
            {
                "Patient": range(1, 6),
                "Model's probability": self.chances,
                "Readmitted (1 is yes, 0 is no)": self.outcomes,
            }
        )

    @property
    def errors(self) -> Value:
        return [p - y for p, y in zip(self.chances, self.outcomes, strict=True)]

    @property
    def baseline_errors(self) -> Value:
        return [self.rate - y for y in self.outcomes]

    @property
    def calls(self) -> Value:
        return [Integer(1 if 2 * p > 1 else 0) for p in self.chances]

    @number(
        "Find the model's Brier score.",
        decimals=3,
        mistakes={
            "root-as-brier": lambda p: pm.rmse(p.outcomes, p.chances),
            "rounded-probabilities": lambda p: pm.brier_score(p.outcomes, p.calls),
            "unsquared-term": lambda p: pm.mae(p.outcomes, p.chances),
            "sum-not-mean": lambda p: MSE_MISTAKES["sum-not-mean"](p.errors),
            "dof-divisor": lambda p: MSE_MISTAKES["dof-divisor"](p.errors),
        },
    )
    def brier(self) -> Value:
        """Take each outcome from its probability, square, and average: ({errors:squares}) / 5."""
        return pm.brier_score(self.outcomes, self.chances)

    @number(
        "Find the RMSE of the model's probabilities.",
        decimals=3,
        mistakes={
            "no-square-root": lambda p: p.brier,
            "rmse-as-mae": lambda p: pm.mae(p.outcomes, p.chances),
        },
    )
    def rmse(self) -> Value:
        """The Brier score is the MSE, so take its root: √{brier}."""
        return sqrt(self.brier)

    @number(
        "Find the baseline's Brier score.",
        decimals=3,
        mistakes={
            "root-as-brier": lambda p: pm.rmse(p.baseline_errors, 0),
            "unsquared-term": lambda p: pm.mae(p.baseline_errors, 0),
            "sum-not-mean": lambda p: MSE_MISTAKES["sum-not-mean"](p.baseline_errors),
            "dof-divisor": lambda p: MSE_MISTAKES["dof-divisor"](p.baseline_errors),
        },
    )
    def baseline_brier(self) -> Value:
        """Every patient gets {rate}: ({baseline_errors:squares}) / 5."""
        return pm.brier_score(self.outcomes, [self.rate] * len(self.outcomes))

    @choice(
        "Which did better on these patients?",
        Option("model", "The model, because its Brier score is the lower.", why=_COMPARE),
        Option("baseline", "The baseline, because its Brier score is the lower.", why=_COMPARE),
        Option("model-high", "The model, because its Brier score is the higher.", why=_AN_ERROR),
        Option("base-high", "The baseline, because its Brier score is the higher.", why=_AN_ERROR),
    )
    def better(self) -> str:
        """The model scores {brier} and the baseline {baseline_brier}, and a perfect forecast would
        score 0. Five patients are far too few to settle which is better in general."""
        return "model" if self.brier < self.baseline_brier else "baseline"

    @choice(
        "How should a report describe the RMSE that you found?",
        Option("root", "As the root of the Brier score."),
        Option("brier", "As the Brier score of the model.", mistake="root-as-brier"),
        Option("share", "As the error rate of the model.", mistake="rmse-as-percent"),
        Option("gap", "As the mean miss of the model.", mistake="rmse-as-mae"),
    )
    def label(self) -> str:
        """The score and its root both lie between 0 and 1, so only the label tells them apart."""
        return "root"
