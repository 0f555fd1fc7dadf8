"""Lesson 1: weighted RMSE."""

from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, formula, function, number, table
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.metric_parts import rmse_part


def _terms(errors: Value, weights: Value) -> Value:
    return [w * error**2 for error, w in zip(errors, weights, strict=True)]


def _weighted_total(errors: Value, weights: Value) -> Value:
    return sum(_terms(errors, weights))


def _weights_squared_too(errors: Value, weights: Value) -> Value:
    return _weighted_total(errors, [w**2 for w in weights]) / sum(weights)


MOTIVES = {
    "no": (
        "so that one bad result counts for less",
        "The score was meant to describe the plan's members. A weight cut because of a bad result "
        "describes no population, and only makes the forecast look better.",
    ),
    "valid": (
        "since an audit shows that its members were each counted twice",
        "The weights were meant to be the memberships. Correcting one keeps to that rule, and "
        "would be right whatever the district's miss.",
    ),
}


class FourDistricts(Problem):
    """A health plan forecast the monthly cost per member in four districts. Before the results
    came in, it chose to weight each district by its membership.

    {data}"""

    id = "1.c3"
    title = "Four districts of different sizes"
    skill = "weighted-rmse"
    givens = {"errors": [4, -2, 9, -6], "weights": [3, 5, 1, 1], "motive_key": "no"}
    hints = (
        "Square each error first. Then multiply each square by its district's weight.",
        "A weighted mean divides by the total of the weights, which here is {weights:total}.",
        "To see why the two RMSEs differ, look at which misses carry the heavy weights.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        weights = rng.choice(
            [[1, 1, 3, 5], [1, 2, 3, 4], [1, 1, 2, 6], [2, 3, 5, 10], [1, 4, 6, 9]]
        )
        misses = sorted(rng.sample(range(1, 10), 4), reverse=rng.random() < 0.5)
        signs = rng.sample([1, -1, 1, -1], 4)
        order = rng.sample(range(4), 4)
        drawn = {
            "errors": [signs[i] * misses[i] for i in order],
            "weights": [weights[i] for i in order],
        }
        return with_situation(drawn, "motive_key", MOTIVES)

    @property
    def data(self) -> str:
        return table(
            {
                "District": ["North", "East", "South", "West"],
                "Members (thousands)": self.weights,
                "Predicted minus observed (dollars)": self.errors,
            }
        )

    @property
    def terms(self) -> Value:
        return _terms(self.errors, self.weights)

    @number(
        "Find the weighted MSE.",
        unit="dollars squared",
        decimals=2,
        mistakes={
            "divide-by-count": lambda p: sum(p.terms) / len(p.terms),
            "ignored-weights": lambda p: pm.mse(p.errors, 0),
            "squared-weights": lambda p: _weights_squared_too(p.errors, p.weights),
            "sum-not-mean": lambda p: sum(p.terms),
            "unsquared-term": lambda p: pm.mae(p.errors, 0, sample_weight=p.weights),
        },
    )
    def weighted_mse(self) -> Value:
        """Multiply each squared error by its weight, add, and divide by the total weight:
        ({terms:sum}) / {weights:total}."""
        return pm.mse(self.errors, 0, sample_weight=self.weights)

    @number(
        "Find the weighted RMSE.",
        unit="dollars",
        decimals=2,
        mistakes={
            "no-square-root": lambda p: p.weighted_mse,
            "rmse-as-mae": lambda p: pm.mae(p.errors, 0, sample_weight=p.weights),
        },
    )
    def weighted_rmse(self) -> Value:
        """Take the root last: √{weighted_mse}."""
        return sqrt(self.weighted_mse)

    unweighted_rmse = rmse_part("errors", "the unweighted", unit="dollars", decimals=2)

    @choice(
        "How does the weighted RMSE compare with the unweighted one, and why?",
        Option(
            "lower",
            "It is lower, because the bigger districts had the smaller misses.",
            why="Set each district's membership beside the size of its miss.",
        ),
        Option(
            "higher",
            "It is higher, because the bigger districts had the larger misses.",
            why="Set each district's membership beside the size of its miss.",
        ),
        Option(
            "divisor",
            "It is lower, because the total of the weights is the larger divisor.",
            why="Double every weight: the divisor doubles, and so does the total above it.",
        ),
        Option(
            "inflated",
            "It is higher, because weights above 1 make the squares larger.",
            why="Double every weight: the total doubles, and so does the divisor below it.",
        ),
    )
    def why_differ(self) -> str:
        """The weighted RMSE is {weighted_rmse:.2f} and the unweighted one {unweighted_rmse:.2f}.
        Weights pull the score towards the misses of the districts that carry them."""
        return "lower" if self.weighted_rmse < self.unweighted_rmse else "higher"

    motive = situation("motive_key", MOTIVES)

    @choice(
        "Seeing the table, an analyst wants to halve the weight of the district with the largest "
        "miss, {motive.words}. How should you reply?",
        Option(
            "no",
            "Refuse, because the weights would then follow the errors.",
            why="Would the analyst's reason hold if that district's miss had been small?",
        ),
        Option(
            "valid",
            "Agree, because the weights would then describe the members.",
            mistake="post-hoc-weights",
        ),
        Option(
            "noisy",
            "Agree, because a large miss suggests a less reliable figure.",
            mistake="post-hoc-weights",
        ),
        Option(
            "whole",
            "Refuse, because the weights would not then be whole numbers.",
            why="Only the ratios of the weights matter, so fractions serve as well.",
        ),
    )
    def reweight(self) -> str:
        """{motive.reason}"""
        return str(self.motive_key)


class WeightedFormula(Problem):
    """Two cases have errors in the same units. Each has a weight, fixed before the errors were
    seen."""

    id = "1.d5"
    title = "The weighted formula"
    skill = "weighted-rmse"
    symbols = {
        "e1": "the first error",
        "e2": "the second error",
        "w1": "the first weight",
        "w2": "the second weight",
    }
    positive = ("w1", "w2")
    hints = (
        "Imagine w1 copies of the first case and w2 copies of the second.",
        "Find the total squared error of all the copies, and how many copies there are.",
    )

    @property
    def cases(self) -> tuple[Value, Value]:
        return [self.e1, self.e2], [self.w1, self.w2]

    @formula(
        "What is the weighted RMSE of the two cases?",
        mistakes={
            "divide-by-count": lambda p: sqrt(_weighted_total(*p.cases) / 2),
            "ignored-weights": lambda p: sqrt((p.e1**2 + p.e2**2) / 2),
            "squared-weights": lambda p: sqrt(_weights_squared_too(*p.cases)),
            "no-square-root": lambda p: p.weighted_rmse**2,
            "sum-not-mean": lambda p: sqrt(_weighted_total(*p.cases)),
        },
    )
    def weighted_rmse(self) -> Value:
        """Weight each square, divide by the total weight, and take the root last."""
        return pm.rmse([self.e1, self.e2], 0, sample_weight=[self.w1, self.w2])

    @choice(
        "Exactly which sets of weights are allowed?",
        Option(
            "nonnegative",
            "Those with none below zero and a positive total, which make a true mean.",
        ),
        Option(
            "one",
            "Those that add up to 1, which keep the score in the right units.",
            why="Multiply both weights by 10 in your formula, and see what changes.",
        ),
        Option(
            "positive",
            "Those that are each above zero, which keep the score from being undefined.",
            why="Put w2 = 0 in your formula, and see whether it still has a value.",
        ),
        Option(
            "total",
            "Those of either sign with a positive total, which can be divided by.",
            why="Try weights of 2 and −1, with errors of 0 and 3.",
        ),
    )
    def defined_when(self) -> str:
        """A negative weight would reward a miss, and a total of zero leaves nothing to divide by.
        One zero weight only drops its case."""
        return "nonnegative"

    @choice(
        "Does a score with unequal weights estimate the same thing as one without?",
        Option("yes", "No, because it describes a different mix of the cases."),
        Option(
            "precision",
            "Yes, because the weights just make the score more precise.",
            why="Put nearly all the weight on one case. Whose error does the score now describe?",
        ),
        Option(
            "cancel",
            "Yes, because the weights cancel out of the score.",
            why="A factor common to all the weights cancels. Do their ratios?",
        ),
        Option(
            "units",
            "No, because the weights lend their units to the score.",
            why="The weights' units are above and below the line, and cancel.",
        ),
    )
    def changes_estimand(self) -> str:
        """Weighting clinics by their patients describes the error that patients meet, and equal
        weights describe the error that clinics meet. Choosing between them needs a reason."""
        return "yes"


def _weighted_pairs(rng: Random) -> list[list[Any]]:
    drawn = [
        [
            [rng.randint(10, 60) for _ in range(n)],
            [rng.randint(20, 120) / 2 for _ in range(n)],
            [rng.randint(1, 9) for _ in range(n)],
        ]
        for n in (3, 4, 7)
    ]
    edges: list[list[Any]] = [
        [[10, 10], [11, 5], [3, 1]],
        [[4], [7], [2]],
        [[5, 8], [5, 8], [1, 1]],
        [[1, 2, 3], [3, 0, 90], [0.5, 0.25, 0]],
    ]
    return edges + drawn


class WeightedFunction(Problem):
    """You have three lists of the same length: the observed values, the predictions and the
    weights. No weight is negative, and at least one is positive."""

    id = "1.f1"
    title = "Weighted RMSE for any number of cases"
    skill = "weighted-rmse"
    hints = (
        "`for y, p, w in zip(observed, predicted, weights)` visits the cases one at a time.",
        "Add up `w * (p - y) ** 2` over the cases. In Python, `**` raises to a power.",
        "`sum(weights)` is the total weight, and `x ** 0.5` is the square root of `x`.",
    )

    @function(
        "Write a function that returns the weighted RMSE, without using `predmetrics`.",
        cases=_weighted_pairs,
        mistakes={
            "no-square-root": lambda y, p, w: pm.mse(y, p, sample_weight=w),
            "ignored-weights": lambda y, p, w: pm.rmse(y, p),
            "divide-by-count": lambda y, p, w: sqrt(_weighted_total(pm.errors(y, p), w) / len(w)),
            "sum-not-mean": lambda y, p, w: sqrt(_weighted_total(pm.errors(y, p), w)),
            "squared-weights": lambda y, p, w: sqrt(_weights_squared_too(pm.errors(y, p), w)),
            "root-before-mean": lambda y, p, w: sqrt(_weighted_total(pm.errors(y, p), w)) / sum(w),
            "rmse-as-mae": lambda y, p, w: pm.mae(y, p, sample_weight=w),
        },
    )
    def my_rmse(self, observed: Value, predicted: Value, weights: Value) -> Value:
        """```python
        def my_rmse(observed, predicted, weights):
            total = 0
            for y, p, w in zip(observed, predicted, weights):
                total += w * (p - y) ** 2
            return (total / sum(weights)) ** 0.5
        ```"""
        return pm.rmse(observed, predicted, sample_weight=weights)
