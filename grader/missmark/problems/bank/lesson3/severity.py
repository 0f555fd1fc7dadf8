"""How often errors pass a threshold, and by how much."""

from collections.abc import Callable
from random import Random
from typing import Any

from sympy import Rational

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, number, numbers
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.draws import with_signs
from missmark.problems.bank.lesson3.draws import within
from missmark.problems.bank.lesson3.tail_parts import (
    ErrorLists,
    beyond,
    count_part,
    misread,
    rate_part,
)
from missmark.problems.bank.metric_parts import sizes


def _overshoots(problem: Problem, tail: list[Value]) -> list[Value]:
    return [size - problem.threshold for size in tail]


def _mean(values: list[Value]) -> Value:
    return Rational(sum(values), len(values)) if values else None


def _magnitude_total(marks: int = 1) -> Part:
    part = number(
        "Add up the exceedances, each at its whole size.",
        unit="{unit}",
        marks=marks,
        mistakes={
            "excess-as-magnitude": lambda p: sum(_overshoots(p, p.tail)),
            **misread(lambda p, tail: sum(tail)),
        },
        working="The sizes strictly above {threshold} add up as {tail:sum}.",
    )
    return part(lambda p: sum(p.tail))


def _excess_total(marks: int = 1) -> Part:
    part = number(
        "Add up the amounts by which they exceed the threshold.",
        unit="{unit}",
        marks=marks,
        mistakes={
            "magnitude-as-excess": lambda p: sum(p.tail),
            **misread(lambda p, tail: sum(_overshoots(p, tail))),
        },
        working="Take {threshold} off each of the {tail:count}: "
        "{magnitude_total} − {tail:count} × {threshold}.",
    )
    return part(lambda p: p.magnitude_total - len(p.tail) * p.threshold)


def _mean_magnitude(working: str) -> Part:
    return number(
        "Find the mean magnitude of the exceedances.",
        unit="{unit}",
        decimals=2,
        mistakes={
            "excess-as-magnitude": lambda p: _mean(_overshoots(p, p.tail)),
            "tail-divided-by-n": lambda p: sum(p.tail) / len(p.errors),
            "sum-not-mean": lambda p: sum(p.tail) if len(p.tail) > 1 else None,
            **misread(lambda p, tail: _mean(tail)),
        },
        working=working,
    )


def _mean_excess(working: str) -> Part:
    return number(
        "Find their mean excess over the threshold.",
        unit="{unit}",
        decimals=2,
        mistakes={
            "magnitude-as-excess": lambda p: _mean(p.tail),
            "tail-divided-by-n": lambda p: sum(_overshoots(p, p.tail)) / len(p.errors),
            "sum-not-mean": lambda p: sum(_overshoots(p, p.tail)) if len(p.tail) > 1 else None,
            **misread(lambda p, tail: _mean(_overshoots(p, tail))),
        },
        working=working,
    )


def _from_total(mean: Callable[[str], Part], total: str) -> Part:
    part = mean(f"Divide by the number of exceedances, not of cases: {{{total}}} / {{tail:count}}.")
    return part(lambda p: getattr(p, total) / len(p.tail))


class OneTail(ErrorLists):
    """A base for problems on one list of errors, with a part named `rate`."""

    hints = (
        "Work with sizes, and pick out those strictly above {threshold}.",
        "The rate divides by all {errors:count} cases. The two means divide by the number of "
        "exceedances only.",
        "A magnitude is measured from zero. An excess is measured from {threshold}.",
    )

    @property
    def tail(self) -> list[Value]:
        """As many of the largest sizes as `rate` implies, so that a miscount costs only once."""
        rate = self.rate
        if not 0 < rate < 1:
            rate = pm.exceedance(self.errors, 0, threshold=self.threshold).rate
        return sorted(sizes(self.errors))[-max(1, round(float(rate) * len(self.errors))) :]

    def errors_around_a_threshold(self, rng: Random) -> dict[str, Any]:
        n, threshold = rng.choice([5, 6, 8, 10]), rng.choice([8, 10, 12, 15, 20])
        # With exactly half beyond the threshold, the share within it would pass for the rate.
        k = rng.choice([k for k in range(2, n - 1) if 2 * k != n])
        tail = rng.sample(range(threshold + 1, 3 * threshold), k)
        errors = with_signs(rng, [*tail, *within(rng, n - k, threshold)])
        return {"errors": errors, "threshold": threshold}


MEANS = {
    "excess": (
        "smaller",
        "Each excess is a size less the threshold, so the mean excess is the smaller figure.",
    ),
    "magnitude": (
        "larger",
        "Each size is an excess plus the threshold, so the mean magnitude is the larger figure.",
    ),
}


class ReserveMisses(OneTail):
    """An insurer compares the reserves on {errors:count} claims with what they finally cost. The
    errors are in thousands of dollars. A miss counts as serious (an exceedance) when its size is
    strictly greater than {threshold}.

    {data}"""

    id = "3.w2"
    title = "Serious misses in a book of reserves"
    skill = "tail-severity"
    givens = {"errors": [3, 4, 5, 7, 12, 15, 18, 30], "threshold": 10, "described_key": "excess"}
    heading, unit = "Claim", "thousand dollars"

    def draw(self, rng: Random) -> dict[str, Any]:
        drawn = self.errors_around_a_threshold(rng)
        return with_situation(drawn, "described_key", MEANS)

    @numbers("List the sizes of the exceedances.", unit=unit, ordered=False, marks=0)
    def exceeding_errors(self) -> Value:
        """Of {errors:sizes+sorted}, keep those strictly above {threshold}."""
        return sorted(beyond(self.errors, self.threshold))

    exceedances = count_part("errors", marks=0)
    rate = rate_part("errors")

    @number("What percentage is that?", scale="percent", decimals=1, marks=0)
    def rate_percent(self) -> Value:
        """100 × {rate}."""
        return 100 * self.rate

    magnitude_total = _magnitude_total(marks=0)

    @numbers(
        "List the amounts by which they exceed the threshold.",
        unit=unit,
        ordered=False,
        marks=0,
        mistakes={"magnitude-as-excess": lambda p: p.exceeding_errors},
    )
    def excesses(self) -> Value:
        """Subtract {threshold} from each of {exceeding_errors}."""
        return _overshoots(self, self.exceeding_errors)

    excess_total = _excess_total(marks=0)

    mean_magnitude = _from_total(_mean_magnitude, "magnitude_total")
    mean_excess = _from_total(_mean_excess, "excess_total")

    @number("As a check, add the threshold to the mean excess.", unit=unit, decimals=2, marks=0)
    def threshold_plus_excess(self) -> Value:
        """{threshold} + {mean_excess} should give the mean magnitude again."""
        return self.threshold + self.mean_excess

    described = situation("described_key", MEANS)

    @choice(
        "How should a report describe the {described.words} of the two means?",
        Option(
            "excess",
            "As the average overshoot of a serious miss, counted from the threshold.",
            mistake="magnitude-as-excess",
        ),
        Option(
            "magnitude",
            "As the average full size of a serious miss, counted from zero.",
            mistake="excess-as-magnitude",
        ),
        Option(
            "per-case",
            "As the average overshoot of a claim, counted over the whole book.",
            mistake="tail-divided-by-n",
        ),
        Option(
            "either",
            "As the average large error, a phrase that can serve for both means.",
            mistake="ambiguous-tail-average",
        ),
    )
    def meaning_of_smaller_figure(self) -> str:
        """{described.reason}"""
        return str(self.described_key)


class RateAndSeverity(OneTail):
    """A pharmacy checks {errors:count} forecasts of its weekly demand for a drug, in units. An
    exceedance is an error whose size is strictly greater than {threshold}.

    {data}"""

    id = "3.c3"
    title = "Frequency and severity together"
    skill = "tail-severity"
    givens = {"errors": [3, 7, 11, 12, 20, 25], "threshold": 10}
    heading, unit = "Week", "units"

    def draw(self, rng: Random) -> dict[str, Any]:
        return self.errors_around_a_threshold(rng)

    rate = rate_part("errors")
    magnitude_total = _magnitude_total()
    excess_total = _excess_total()

    mean_magnitude = _from_total(_mean_magnitude, "magnitude_total")
    mean_excess = _from_total(_mean_excess, "excess_total")


class ThreeFiguresForATail(RateAndSeverity):
    """A warehouse checks {errors:count} forecasts of its weekly orders, in units. An exceedance is
    an error whose size is strictly greater than {threshold}.

    {data}"""

    id = "3.c1"
    title = "Three figures for one tail"
    givens = {"errors": [2, 4, 6, 8, 20], "threshold": 10}

    magnitude_total = excess_total = None

    @_mean_magnitude("Average the sizes strictly above {threshold}: ({tail:sum}) / {tail:count}.")
    def mean_magnitude(self) -> Value:
        return _mean(self.tail)

    @_mean_excess("Each excess is {threshold} less than its size: {mean_magnitude} − {threshold}.")
    def mean_excess(self) -> Value:
        return self.mean_magnitude - self.threshold
