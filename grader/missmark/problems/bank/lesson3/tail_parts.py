"""Questions about the errors beyond a threshold, and the tables that set those errors out."""

from collections.abc import Callable
from typing import Any

from sympy import Rational

import predmetrics as pm
from missmark.problems import Mistakes, Part, Problem, Value, number, table
from missmark.problems.bank.metric_parts import sizes

MISREAD_TAILS = {
    "at-least-for-greater": lambda errors, c: [size for size in sizes(errors) if size >= c],
    "ignored-negatives": lambda errors, c: [error for error in errors if error > c],
}


def by_case(heading: str, rows: dict[str, list[Value]]) -> str:
    n = len(next(iter(rows.values())))
    return table({heading: range(1, n + 1), **rows})


class ErrorLists(Problem):
    """A base for problems that are given `errors`, or `errors_a` and `errors_b`."""

    heading = "Case"

    @property
    def data(self) -> str:
        if "errors" not in self.given:
            rows = {"Error size, A": self.errors_a, "Error size, B": self.errors_b}
            return by_case(self.heading, rows)
        label = "Error (observed − predicted)" if min(self.errors) < 0 else "Error size"
        return by_case(self.heading, {label: self.errors})

    @property
    def counted(self) -> dict[str, int]:
        """Each list's number of exceedances, for the working."""
        lists = (name for name in self.given if name.startswith("errors"))
        return {name: len(beyond(self.given[name], self.threshold)) for name in lists}


def beyond(errors: list[Value], threshold: Value) -> list[Value]:
    return [size for size in sizes(errors) if size > threshold]


def misread(of_tail: Callable[[Value, list[Value]], Value], errors: str = "errors") -> Mistakes:
    """The mistakes that pick the wrong errors for the tail, where that changes the answer."""

    def after(pick: Callable[..., list[Value]]) -> Callable[[Problem], Value]:
        def wrong(problem: Problem) -> Value:
            given = getattr(problem, errors), problem.threshold
            picked = pick(*given)
            value = of_tail(problem, picked)
            return None if value == of_tail(problem, beyond(*given)) else value

        return wrong

    return {name: after(pick) for name, pick in MISREAD_TAILS.items()}


def count_part(errors: str, whose: str = "the", **options: Any) -> Part:
    part = number(
        f"How many of {whose} errors are exceedances?",
        mistakes=misread(lambda p, tail: len(tail), errors),
        working=f"Count the sizes strictly above {{threshold}} among {{{errors}:sizes+sorted}}.",
        **options,
    )
    return part(lambda p: len(beyond(getattr(p, errors), p.threshold)))


def rate_part(errors: str, whose: str = "the") -> Part:
    def found(problem: Problem) -> Value:
        return pm.exceedance(getattr(problem, errors), 0, threshold=problem.threshold)

    def share(problem: Problem, tail: list[Value]) -> Value:
        return Rational(len(tail), len(getattr(problem, errors)))

    part = number(
        f"Find {whose} exceedance rate.",
        scale="share",
        decimals=2,
        mistakes={
            "count-not-rate": lambda p: found(p).count or None,
            "complement-rate": lambda p: 1 - found(p).rate,
            **misread(share, errors),
        },
        working=(
            f"Count the sizes strictly above {{threshold}} among {{{errors}:sizes+sorted}}, "
            f"and divide by all the cases: {{counted[{errors}]}} / {{{errors}:count}}."
        ),
    )
    return part(lambda p: found(p).rate)
