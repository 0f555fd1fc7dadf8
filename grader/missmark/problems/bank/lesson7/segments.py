"""Searching the motor segments for those that are mispriced."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any, NamedTuple

from sympy import sqrt

from missmark.problems import Option, Problem, Value, choice, function, number
from missmark.problems.bank.lesson7.common import as_read, deviance_part, pick_part
from missmark.problems.bank.lesson7.data import CROSSES, MOTOR
from missmark.problems.bank.lesson7.fits import Trial


class Segment(NamedTuple):
    cross: str
    actual: int
    expected: Value  # as the student's table shows it

    @property
    def ratio(self) -> Value:
        return self.actual / self.expected


@cache
def by_ratio(trial: Trial, model: str, least: int = 0) -> list[Segment]:
    """The crosses' segments with at least `least` expected claims, lowest ratio first."""
    segments = [
        Segment(cross, actual, as_read(expected, 1))
        for cross in CROSSES
        for actual, expected in trial.totals(model, cross)
        if expected >= least
    ]
    return sorted(segments, key=lambda segment: segment.ratio)


class FindTheSegment(Problem):
    """Somewhere in the simulated `motor` table is a segment that `glm` badly underprices. Find it
    from the out-of-fold predictions, and repair the model."""

    id = "7.c7"
    title = "Find the underpriced segment"
    skill = "beneath-the-score"
    hints = (
        'Try `by = "age_by_area"`, then the other two crosses. Look for a ratio well above 1.',
        "If the model is right, a segment's claims are Poisson, and their standard deviation is "
        "the square root of the expected claims.",
        "In the cell above this problem, list the cross and the one factor that it leaves out.",
    )

    @pick_part(
        "Which cross holds the segment with the highest ratio of actual to expected claims?",
        {cross: f"`{cross}`" for cross in CROSSES},
        why="Run all three, and compare the highest ratio in each.",
    )
    def cross(self) -> str:
        """The segment is city vans, with {segment.actual} claims against {segment.expected}
        expected. Vans elsewhere are overcharged to match, so vans as a whole looked right."""
        return self.segment.cross

    segment = property(lambda self: by_ratio(MOTOR, "glm")[-1])

    @number(
        "By how many Poisson standard deviations do that segment's claims exceed the number "
        "expected? Use the table's figures.",
        decimals=1,
        mistakes={
            "no-square-root": lambda p: (p.segment.actual - p.segment.expected) / p.segment.expected
        },
    )
    def deviations(self) -> Value:
        """({segment.actual} − {segment.expected}) / √{segment.expected}. Among forty segments,
        chance may well give a 2 and occasionally a 3, but nothing like this."""
        return (self.segment.actual - self.segment.expected) / sqrt(self.segment.expected)

    advice = {
        "no-square-root": "The expected count is the Poisson variance. Divide by its square root, "
        "which is the standard deviation."
    }

    repaired = deviance_part(
        "Cross-validate the model with that cross in place of its two factors, keeping the third. "
        "Find the pooled deviance.",
        MOTOR,
        "area_by_vehicle",
        places=4,
        rival="glm",
    )

    @choice(
        "What is the case for testing the repaired model on fresh policies too?",
        Option("chosen", "Strong: you used the held-out claims to choose this repair"),
        Option(
            "fitted",
            "Strong: its rates were fitted to the rows that it was scored on",
            why="The cross-validation refitted the rates in each training set. What did it not "
            "repeat there?",
        ),
        Option(
            "no-need",
            "Weak: its rates were all scored on rows that they were not fitted to",
            mistake="reused-held-out-data",
        ),
        Option(
            "guarantee",
            "Weak: its gain on these rows is so large that it is sure to last",
            mistake="sample-as-guarantee",
        ),
    )
    def caution(self) -> str:
        """You searched these policies' errors for a pattern, then scored that pattern on the same
        policies. A gap this wide will survive, but the score of anything found that way tends to
        be too kind."""
        return "chosen"


def _books(rng: Random) -> list[list[Any]]:
    edges: list[list[Any]] = [
        [[3], [2], [1], 1],
        [[1, 2], [0.5, 1], [1, 2], 2],
        [[4, 1, 2], [0.5, 1.5, 4], [1, 1, 2], 2],
        [[2, 0, 3, 1], [0.25, 1, 1.5, 2], [7, 3, 5, 3], 1],
        [[0, 0], [1, 2], [1, 1], 1],
    ]
    drawn = [
        [
            [rng.randint(0, 4) for _ in range(n)],
            [rng.randint(1, 10) / 4 for _ in range(n)],
            [rng.randint(1, 4) for _ in range(n)],
            rng.randint(1, 3),
        ]
        for n in (6, 10, 15)
    ]
    return edges + drawn


def _worst(
    measure: Callable[[list[Value], list[Value]], Value] = lambda y, mu: sum(y) / sum(mu),
    counts: Callable[[Value, Value], Value] = lambda total, least: total >= least,
) -> Callable[..., Value]:
    """The highest `measure` of a segment's two lists, among segments whose total `counts`."""

    def worst(actual: Value, expected: Value, segments: Value, least: Value) -> Value:
        ratios = []
        for segment in set(segments):
            rows = [row for row, label in enumerate(segments) if label == segment]
            y, mu = [actual[row] for row in rows], [expected[row] for row in rows]
            if counts(sum(mu), least):
                ratios.append(measure(y, mu))
        return max(ratios, default=None)

    return worst


class WorstSegmentFunction(Problem):
    """Three lists of equal length give each policy's actual claims, its expected claims (always
    above zero) and its segment number, in any order. A segment is large enough to judge if its
    expected claims total at least `least`. This function watches for underpricing, and 7.f2 adds
    overcharging."""

    id = "7.f1"
    title = "A watch on the worst segment"
    skill = "beneath-the-score"
    hints = (
        "`for segment in set(segments):` visits each segment once.",
        "`sum(y for y, s in zip(actual, segments) if s == segment)` totals its actual claims.",
        "Collect the ratios of the segments that are large enough. If there are any, use `max`.",
    )
    advice = {
        "mean-of-rates": "One claim on a policy that expected very little has a huge ratio. Total "
        "the segment's actual and expected claims first, and divide once.",
        "inverted-rate": "Actual claims go on top, so that a ratio above 1 means underpricing.",
        "empty-tail-as-zero": "A ratio of 0 would mean a large segment with no claims. When no "
        "segment is large enough there is no ratio to report.",
    }

    @function(
        "Write a function that returns the highest ratio of actual to expected claims among the "
        "segments that are large enough, or `None` if there are none.",
        cases=_books,
        mistakes={
            "thin-segment": _worst(counts=lambda total, least: True),
            "mean-of-rates": _worst(
                lambda y, mu: sum(a / b for a, b in zip(y, mu, strict=True)) / len(y)
            ),
            "inverted-rate": _worst(lambda y, mu: sum(mu) / sum(y)),
            "empty-tail-as-zero": lambda *arguments: _worst()(*arguments) or 0,
        },
    )
    def my_worst_ratio(
        self, actual: Value, expected: Value, segments: Value, least: Value
    ) -> Value:
        """```python
        def my_worst_ratio(actual, expected, segments, least):
            ratios = []
            for segment in set(segments):
                total_actual = sum(y for y, s in zip(actual, segments) if s == segment)
                total_expected = sum(mu for mu, s in zip(expected, segments) if s == segment)
                if total_expected >= least:
                    ratios.append(total_actual / total_expected)
            if len(ratios) == 0:
                return None
            return max(ratios)
        ```"""
        return _worst()(actual, expected, segments, least)


def _factor(actual: list[Value], expected: list[Value]) -> Value:
    return max(sum(actual) / sum(expected), sum(expected) / sum(actual))


def _books_with_claims(rng: Random) -> list[list[Any]]:
    books = [[[y + 1 for y in actual], *rest] for actual, *rest in _books(rng)]
    return [[[6, 2], [4, 5], [1, 2], 1], *books]


class BothEndsFunction(Problem):
    """A segment can be mispriced either way. One with 3 claims for every 2 expected is out by a
    factor of 1.5, and so is one with 2 for every 3. The arguments are those of 7.f1, and every
    segment has at least one claim."""

    id = "7.f2"
    title = "A watch on both ends"
    skill = "beneath-the-score"
    hints = (
        "Start from your function for 7.f1, and change what it collects for each segment.",
        "`max(ratio, 1 / ratio)` is at least 1, whichever way the segment is out.",
    )
    advice = WorstSegmentFunction.advice

    @function(
        "Write a function that returns the largest factor by which a large enough segment is out, "
        "or `None` if no segment is large enough.",
        cases=_books_with_claims,
        mistakes={
            "one-end-only": _worst(),
            "thin-segment": _worst(_factor, counts=lambda total, least: True),
            "empty-tail-as-zero": lambda *arguments: _worst(_factor)(*arguments) or 0,
        },
    )
    def my_worst_factor(
        self, actual: Value, expected: Value, segments: Value, least: Value
    ) -> Value:
        """```python
        def my_worst_factor(actual, expected, segments, least):
            factors = []
            for segment in set(segments):
                total_actual = sum(y for y, s in zip(actual, segments) if s == segment)
                total_expected = sum(mu for mu, s in zip(expected, segments) if s == segment)
                if total_expected >= least:
                    ratio = total_actual / total_expected
                    factors.append(max(ratio, 1 / ratio))
            return max(factors, default=None)
        ```"""
        return _worst(_factor)(actual, expected, segments, least)
