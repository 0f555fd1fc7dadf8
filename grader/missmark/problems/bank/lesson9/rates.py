"""The confusion matrix, and the rates that are read from it."""

from functools import cached_property
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Part, Problem, Value, choice, number, numbers, table
from missmark.problems.bank.asking import rivals, unless_right

TP, FN, FP, TN = range(4)  # the order of `counts`
# For each rate: a question that it answers, and why.
QUESTIONS = {
    "sensitivity": (
        "The finance director asks how much of the fraud the model catches.",
        "That starts from the claims that are frauds, and asks how many are flagged.",
    ),
    "precision": (
        "An investigator asks how often a file that the model sends her will be a real fraud.",
        "That starts from the claims that are flagged, and asks how many are frauds.",
    ),
    "alarms": (
        "The regulator asks how likely an honest customer is to be put under suspicion.",
        "That starts from the claims that are honest, and asks how many are flagged.",
    ),
    "passed": (
        "An auditor asks how safe it is to pay, unchecked, a claim that the model lets through.",
        "That starts from the claims that are passed, and asks how many are honest.",
    ),
}


def _rate_part(name: str, cell: int, beside: int, across: int, group: str) -> Part:
    """The share of `cell` in its total with `beside`. Its other total is with `across`."""

    def share(p: Any, other: int) -> Value:
        return p.counts[cell] / (p.counts[cell] + p.counts[other])

    mistakes = {
        "reversed-condition": lambda p: share(p, across),
        "share-of-all-cases": lambda p: p.counts[cell] / sum(p.counts),
    }
    if {cell, beside} == {FP, TN}:
        mistakes["specificity-mix-up"] = lambda p: 1 - share(p, beside)
    else:
        mistakes["wrong-cell-on-top"] = lambda p: unless_right(
            1 - share(p, beside), share(p, beside)
        )
    top, rest = (f"{{counts[{at}]}}" for at in (cell, beside))
    return number(
        f"Find the {name}.",
        decimals=3,
        scale="share",
        mistakes=mistakes,
        working=f"Of the {group}: {top} / ({top} + {rest}).",
    )(lambda p: share(p, beside))


def _sensitivity_part() -> Part:
    return _rate_part("sensitivity", TP, FN, FP, "frauds, the share flagged")


def _precision_part() -> Part:
    return _rate_part("precision", TP, FP, FN, "flagged claims, the share that are frauds")


class FromScoresToAMatrix(Problem):
    """A model scores {scores:count} held-out claims for fraud, which is the positive outcome. A
    claim is flagged if its score is **at or above {threshold}**.

    {claims}"""

    id = "9.w1"
    title = "From scores to a confusion matrix"
    skill = "confusion-matrix"
    givens = {
        "scores": [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1],
        "outcomes": [1, 0, 1, 0, 1, 0, 1, 0, 0, 0],
        "threshold": 0.5,
    }
    hints = (
        "Draw a line after the last score that is at least {threshold}.",
        "On each side of the line, count the frauds and the honest claims.",
        "Each rate is a share of one group. Name the group, and divide by its size.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        n = rng.randint(11, 14)
        scores = sorted((step / 20 for step in rng.sample(range(1, 20), n)), reverse=True)
        outcomes = [int(rng.random() < 0.1 + 0.7 * score) for score in scores]
        return {"scores": scores, "outcomes": outcomes, "threshold": rng.choice(scores[3:8])}

    def acceptable(self) -> bool:
        return min(self.counts) > 0

    @property
    def claims(self) -> str:
        frauds = ["Yes" if y else "No" for y in self.outcomes]
        return table({"Score": self.scores, "Fraud?": frauds})

    def counted(self, threshold: Value) -> Value:
        return pm.confusion(self.outcomes, self.scores, threshold=threshold)

    @cached_property
    def next_score(self) -> Value:
        return min(score for score in self.scores if score > self.threshold)

    @numbers(
        "List the numbers of true positives, false negatives, false positives and true negatives.",
        mistakes={
            "errors-swapped": lambda p: [p.counts[at] for at in (TP, FP, FN, TN)],
            "strict-threshold": lambda p: p.counted(p.next_score),
        },
    )
    def counts(self) -> Value:
        """In that order: frauds that are flagged, frauds that are passed, honest claims that are
        flagged, and honest claims that are passed. The score of {threshold} is flagged."""
        return self.counted(self.threshold)

    sensitivity = _sensitivity_part()
    specificity = _rate_part("specificity", TN, FP, FN, "honest claims, the share passed")
    precision = _precision_part()

    @number(
        "Find the accuracy.",
        decimals=3,
        scale="share",
        mistakes={
            "error-rate-as-accuracy": lambda p: unless_right(1 - p.accuracy, p.accuracy),
            "true-negatives-left-out": lambda p: p.counts[TP] / sum(p.counts),
        },
    )
    def accuracy(self) -> Value:
        """Of all the claims, the share called rightly: ({counts[0]} + {counts[3]}) /
        {counts:total}."""
        return (self.counts[TP] + self.counts[TN]) / sum(self.counts)


class ReadingAMatrix(Problem):
    """A fraud model gives this confusion matrix on held-out claims. Fraud is the positive outcome.

    {matrix}"""

    id = "9.c1"
    title = "Reading someone else's matrix"
    skill = "confusion-matrix"
    givens = {"counts": [54, 26, 96, 824], "in_rows": "predicted", "question": "precision"}
    hints = (
        "Read the labels first. Which cell holds the frauds that were flagged?",
        "Sensitivity is a share of the frauds, and the false positive rate of the honest claims.",
        "Precision is a share of the claims that were flagged.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        frauds, honest = rng.randrange(60, 160, 10), rng.randrange(600, 1500, 20)
        caught, alarms = round(frauds * rng.uniform(0.55, 0.9)), rng.randint(50, 160)
        return {
            "counts": [caught, frauds - caught, alarms, honest - alarms],
            "in_rows": rng.choice(["predicted", "actual"]),
            "question": rng.choice([*QUESTIONS]),
        }

    @property
    def matrix(self) -> str:
        tp, fn, fp, tn = self.counts
        if self.in_rows == "actual":
            rows = {"Actually fraud": [tp, fn], "Actually honest": [fp, tn]}
            return table({"Claims": ["Flagged", "Passed"], **rows})
        rows = {"Passed": [tn, fn], "Flagged": [fp, tp]}
        return table({"Claims": ["Actually honest", "Actually fraud"], **rows})

    @property
    def asked(self) -> tuple[str, str]:
        return QUESTIONS[self.question]

    sensitivity = _sensitivity_part()
    false_positive_rate = _rate_part(
        "false positive rate", FP, TN, TP, "honest claims, the share flagged"
    )
    precision = _precision_part()

    @choice(
        "{asked[0]} Which figure answers that?",
        *rivals(
            {
                "sensitivity": "The true positives, as a share of the actual positives.",
                "precision": "The true positives, as a share of the predicted positives.",
                "alarms": "The false positives, as a share of the actual negatives.",
                "passed": "The true negatives, as a share of the predicted negatives.",
            },
            why="Which group of claims does the person start from? That is the total to divide by.",
        ),
        mistakes={
            "reversed-condition": lambda p: {
                "sensitivity": "precision",
                "precision": "sensitivity",
            }.get(p.question)
        },
    )
    def figure(self) -> str:
        """{asked[1]}"""
        return str(self.question)
