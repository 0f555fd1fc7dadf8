"""Lesson 2: finding the median absolute error. An error is observed minus predicted."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, function, number, numbers, table
from missmark.problems.bank.draws import with_signs
from missmark.problems.bank.lesson2.common import skewed, tells_apart
from missmark.problems.bank.metric_parts import (
    MEDAE_MISTAKES,
    mae_part,
    medae_part,
    sizes,
    total_part,
)


class RepairBills(Problem):
    """An insurer predicted the repair cost of seven claims. Costs are in thousands of dollars.

    {data}"""

    id = "2.w1"
    title = "Seven repair bills"
    skill = "median-error"
    givens = {"observed": [18, 22, 25, 31, 34, 40, 90], "predicted": [17, 20, 23, 28, 30, 35, 50]}
    hints = (
        "Find how far each prediction is from its bill, ignoring the direction.",
        "Sort those sizes. The median has as many before it as after it.",
        "For the MAE, add all seven sizes, the big one included, and divide by 7.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        errors = with_signs(rng, skewed(rng, 7))
        lower = rng.sample(range(15, 50), 7)
        return {
            "observed": [low + max(error, 0) for low, error in zip(lower, errors, strict=True)],
            "predicted": [low + max(-error, 0) for low, error in zip(lower, errors, strict=True)],
        }

    def acceptable(self) -> bool:
        return tells_apart(self, "medae") and bool(self.mae > self.medae + 2)

    @property
    def data(self) -> str:
        return table({"Claim": "ABCDEFG", "Observed": self.observed, "Predicted": self.predicted})

    @property
    def errors(self) -> Value:
        return pm.errors(self.observed, self.predicted)

    @property
    def largest(self) -> Value:
        return max(self.abs_errors)

    @numbers("List the sizes of the errors, claim by claim.", unit="thousand dollars")
    def abs_errors(self) -> Value:
        """Observed minus predicted gives {errors:signed}. Drop the signs."""
        return sizes(self.errors)

    @number(
        "Counting the smallest size as rank 1, which rank holds the median?",
        marks=0,
        mistakes={"rank-off-by-one": lambda p: p.middle_rank - 1},
    )
    def middle_rank(self) -> Value:
        """With an odd n it is (n + 1)/2: (7 + 1)/2."""
        return (len(self.observed) + 1) // 2

    medae = medae_part(
        "abs_errors",
        unit="thousand dollars",
        mistakes={"median-before-abs": lambda p: MEDAE_MISTAKES["median-before-abs"](p.errors)},
    )

    abs_total = total_part("abs_errors", "the", "thousand dollars")
    mae = mae_part(
        "abs_errors",
        unit="thousand dollars",
        decimals=2,
        mistakes={"errors-cancel": lambda p: pm.bias(p.observed, p.predicted)},
    )

    @choice(
        "Why are the MAE and the MedAE so far apart?",
        Option(
            "outlier", "The worst miss enters a mean at its full size, and a median by its rank."
        ),
        Option(
            "squares",
            "The misses are squared in the MAE, and are left as they are in the MedAE.",
            mistake="rmse-as-mae",
        ),
        Option(
            "most",
            "The misses mostly lie above the MedAE, and they pull up the MAE.",
            why="Count the sizes above the middle one.",
        ),
        Option(
            "cancel",
            "The misses partly cancel in the MedAE, and do not in the MAE.",
            mistake="median-before-abs",
        ),
    )
    def why_differ(self) -> str:
        """The miss of {largest} is a large part of the total of {abs_total}. To the median it is
        just one of the three values above the middle."""
        return "outlier"

    @choice(
        "What can you say of the bills that were missed by more than the MedAE?",
        Option("no", "There are three, and the MedAE sets no limit on their misses."),
        Option(
            "yes",
            "There are none, as the MedAE is the predictions' margin of error.",
            mistake="median-as-bound",
        ),
        Option(
            "mae",
            "There are a few, and their misses should stay within the MAE.",
            why="Compare the worst miss with the MAE.",
        ),
    )
    def all_within_medae(self) -> str:
        """Three of the seven misses exceed {medae}, and the worst is {largest}."""
        return "no"


class SignsFirst(Problem):
    """A model's five errors, observed minus predicted, are {errors:signed}."""

    id = "2.w4"
    title = "Which comes first, the size or the median?"
    skill = "median-error"
    givens = {"errors": [-10, -2, 1, 3, 30]}
    hints = (
        "With the signs kept, the most negative error sorts first.",
        "Once the signs are dropped the order changes, so sort again.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"errors": with_signs(rng, skewed(rng, 5))}

    def acceptable(self) -> bool:
        return tells_apart(self, "medae")

    @number("With the signs left on, what is the errors' median?")
    def signed_median(self) -> Value:
        """In order they are {errors:sorted+signed}. Take the third."""
        return pm.median(self.errors)

    @number("Find the size of that median.", marks=0)
    def abs_of_signed_median(self) -> Value:
        """This takes the median first and the size second, which is the wrong way round."""
        return abs(self.signed_median)

    @numbers("List the sizes of the errors, in the order given.", marks=0)
    def abs_errors(self) -> Value:
        """Drop each sign."""
        return sizes(self.errors)

    @numbers(
        "List the sizes of the errors, from smallest to largest.",
        mistakes={"unsorted-median": lambda p: p.abs_errors},
    )
    def sorted_abs_errors(self) -> Value:
        """Sort afresh, since a negative error may have a large size."""
        return sorted(self.abs_errors)

    @medae_part("errors")
    def medae(self) -> Value:
        return self.sorted_abs_errors[len(self.errors) // 2]

    @choice(
        "A colleague takes the signed median and drops its sign. How does that compare with the "
        "MedAE here?",
        Option("no", "It is smaller, because another case is in the middle."),
        Option(
            "yes",
            "It is equal, because the same case is in the middle either way.",
            mistake="median-before-abs",
        ),
        Option(
            "overstates",
            "It is larger, because the negative errors are counted twice.",
            why="Compare your two figures. Which is the smaller?",
        ),
    )
    def routes_agree(self) -> str:
        """That route gives {abs_of_signed_median}, and the MedAE is {medae}."""
        return "no"


class FiveInvoices(Problem):
    """A garage estimated five invoices. Its errors, observed minus predicted, were
    {errors:signed} dollars."""

    id = "2.c1"
    title = "Five estimates"
    skill = "median-error"
    givens = {"errors": [1, 4, 2, 9, 3]}
    hints = (
        "Both summaries use the sizes of the errors, so drop any signs first.",
        "Sort the sizes before you look for the middle.",
        "The MAE needs no sorting: add the sizes and divide by {errors:count}.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"errors": with_signs(rng, rng.sample(range(1, 20), 5))}

    def acceptable(self) -> bool:
        return tells_apart(self, "medae")

    medae = medae_part("errors", unit="dollars")
    mae = mae_part("errors", unit="dollars", decimals=2)


class SixMonths(FiveInvoices):
    """A factory forecast its orders for six months. Its errors, observed minus predicted, were
    {errors:signed} thousand units."""

    id = "2.c2"
    title = "Six forecasts"
    givens = {"errors": [2, 5, 1, 8, 4, 10]}
    hints = (
        "Drop any signs, and sort the sizes.",
        "Six values have two in the middle. The median uses both.",
        "For the MAE, add the sizes and divide by 6.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"errors": with_signs(rng, rng.sample(range(1, 20), 6))}

    medae = medae_part("errors", unit="thousand units", decimals=1)
    mae = mae_part("errors", unit="thousand units", decimals=2)


def _pairs(rng: Random) -> list[list[Any]]:
    drawn = [
        [[rng.randint(10, 90) for _ in range(n)], [rng.randint(20, 180) / 2 for _ in range(n)]]
        for n in (5, 6, 9, 12)
    ]
    edges = [
        [[10, 10, 10], [1, 11, 14]],
        [[10, 10, 10, 10], [18, 9, 40, 8]],
        [[3], [7]],
        [[5, 5], [5, 8]],
    ]
    return edges + drawn


def _slip(name: str) -> Any:
    """The mistake's value, or the right one on a list where that mistake can't show."""

    def wrong(observed: Value, predicted: Value) -> Value:
        value = MEDAE_MISTAKES[name](pm.errors(observed, predicted))
        return pm.medae(observed, predicted) if value is None else value

    return wrong


class MedianFunction(Problem):
    """You have two lists of the same length, the observed values and their predictions. The length
    may be odd or even."""

    id = "2.f1"
    title = "MedAE for any number of cases"
    skill = "median-error"
    hints = (
        "`sorted(abs(y - p) for y, p in zip(observed, predicted))` gives the sizes in order.",
        "Python counts from 0, so rank r is `sizes[r - 1]`. `n // 2` halves n, rounding down.",
        "`n % 2` is 1 when n is odd and 0 when it is even. Treat the two cases apart.",
    )

    @function(
        "Write a function that returns the MedAE, without using `predmetrics`.",
        cases=_pairs,
        mistakes={name: _slip(name) for name in MEDAE_MISTAKES},
    )
    def my_medae(self, observed: Value, predicted: Value) -> Value:
        """```python
        def my_medae(observed, predicted):
            sizes = sorted(abs(y - p) for y, p in zip(observed, predicted))
            half = len(sizes) // 2
            if len(sizes) % 2 == 1:
                return sizes[half]
            return (sizes[half - 1] + sizes[half]) / 2
        ```"""
        return pm.medae(observed, predicted)
