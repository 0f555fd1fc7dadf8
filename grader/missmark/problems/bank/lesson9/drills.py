"""Lesson 9's derivations, varied for practice."""

from random import Random
from typing import Any

from sympy import log

from missmark.problems import Problem, Value, formula


class RatesAtAnyPrevalence(Problem):
    """A classifier has a sensitivity of {sensitivity} and a specificity of {specificity}."""

    id = "9.p1"
    title = "Accuracy and precision at any prevalence"
    skill = "rare-events"
    givens = {"sensitivity": 0.7, "specificity": 0.9}
    symbols = {"r": "the share of cases that are positive"}
    positive = ("r",)
    hints = (
        "Write each cell of the confusion matrix as a share of all the cases.",
        "Precision is the true positives' share of everything that is flagged.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        sensitivity, specificity = rng.sample(range(11, 20), 2)
        return {"sensitivity": sensitivity / 20, "specificity": specificity / 20}

    @formula(
        "Write its accuracy.",
        mistakes={"base-rate-ignored": lambda p: (p.sensitivity + p.specificity) / 2},
    )
    def accuracy(self) -> Value:
        """It is right on {sensitivity} of the positives, and {specificity} of the negatives."""
        return self.r * self.sensitivity + (1 - self.r) * self.specificity

    def _precision(self, alarm_rate: Value) -> Value:
        caught = self.r * self.sensitivity
        return caught / (caught + (1 - self.r) * alarm_rate)

    @formula(
        "Write its precision.",
        mistakes={
            "specificity-mix-up": lambda p: p._precision(p.specificity),
            "reversed-condition": lambda p: p.sensitivity,
            "share-of-all-cases": lambda p: p.r * p.sensitivity,
        },
    )
    def precision(self) -> Value:
        """True positives are {sensitivity}r of the cases, and false ones (1 − {specificity})(1 −
        r)."""
        return self._precision(1 - self.specificity)


class AThresholdForAnyAmount(Problem):
    """An investigation costs {fee} dollars, whatever it finds. If the claim is a fraud, it saves
    {saved:percent} of the amount claimed."""

    id = "9.p2"
    title = "A threshold for any amount"
    skill = "threshold-by-cost"
    givens = {"fee": 300, "saved": 0.6}
    symbols = {"A": "the amount claimed, in dollars"}
    positive = ("A",)
    hints = ("Write the expected saving at a probability p.", "Set it equal to the fee, and solve.")

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"fee": rng.randrange(100, 650, 50), "saved": rng.randint(3, 9) / 10}

    @formula(
        "Write the probability of fraud above which the claim is worth investigating.",
        mistakes={
            "fee-on-false-alarms-only": lambda p: p.fee / (p.fee + p.saved * p.A),
            "inverted-ratio": lambda p: p.saved * p.A / p.fee,
        },
    )
    def threshold(self) -> Value:
        """The expected saving is p × {saved}A, and the fee of {fee} is paid either way."""
        return self.fee / (self.saved * self.A)


class ScoringAFlatRate(Problem):
    """Of some policies, {lapsed} lapse and {stayed} stay. All were given the same probability of
    lapsing. Type `log(...)` for the natural logarithm."""

    id = "9.p3"
    title = "The two scores of a flat rate"
    skill = "log-loss"
    givens = {"lapsed": 3, "stayed": 17}
    symbols = {"p": "that probability"}
    positive = ("p",)
    hints = (
        "A policy that lapses was given p for what happened, and one that stays was given 1 − p.",
        "Both scores are means over all the policies.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"lapsed": rng.randint(2, 9), "stayed": rng.randint(11, 30)}

    @property
    def n(self) -> Value:
        return self.lapsed + self.stayed

    @formula("Write the Brier score.", mistakes={"sum-not-mean": lambda p: p.n * p.brier})
    def brier(self) -> Value:
        """The errors are 1 − p for {lapsed} policies and p for {stayed}. Average their squares."""
        return (self.lapsed * (1 - self.p) ** 2 + self.stayed * self.p**2) / self.n

    @formula(
        "Write the log loss.",
        mistakes={
            "log-loss-sign": lambda p: -p.log_loss,
            "positives-only": lambda p: -p.lapsed * log(p.p) / p.n,
            "wrong-outcome-probability": lambda p: -log(p.p),
            "sum-not-mean": lambda p: p.n * p.log_loss,
        },
    )
    def log_loss(self) -> Value:
        """Each lapse loses −log(p), and each of the others −log(1 − p). Divide by {n}."""
        return -(self.lapsed * log(self.p) + self.stayed * log(1 - self.p)) / self.n
