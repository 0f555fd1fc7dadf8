"""Questions about quantiles by the ceiling rule, with the ways of getting them wrong."""

from collections.abc import Callable

from sympy import Rational, floor

import predmetrics as pm
from missmark.problems import Part, Problem, Value, number
from missmark.problems.bank.lesson3.tail_parts import ErrorLists
from missmark.problems.bank.metric_parts import sizes
from missmark.problems.text import plain

OfSizes = Callable[[list[Value], Value], Value]


def _interpolated(errors: list[Value], q: Value) -> Value:
    """The usual default: the straight line through the sorted sizes, at position 1 + (n − 1)q."""
    ordered, position = sorted(sizes(errors)), (len(errors) - 1) * q
    below = floor(position)
    above = min(below + 1, len(errors) - 1)
    return ordered[below] + (position - below) * (ordered[above] - ordered[below])


def _one_rank_up(errors: list[Value], q: Value) -> Value:
    return sorted(sizes(errors))[pm.quantile_rank(len(errors), q)]


def _rounded_down(errors: list[Value], q: Value) -> Value:
    return sorted(sizes(errors))[floor(len(errors) * q) - 1]


def _unsorted(errors: list[Value], q: Value) -> Value:
    return abs(errors[pm.quantile_rank(len(errors), q) - 1])


QUANTILE_MISTAKES: dict[str, OfSizes] = {
    "interpolated-quantile": _interpolated,
    "rank-off-by-one": _one_rank_up,
    "rank-rounded-down": _rounded_down,
    "unsorted-quantile": _unsorted,
}
RANK_ADVICE = {
    "rank-off-by-one": "Ranks start at 1, with the smallest size. When n × q is already whole, "
    "that is the rank: nothing is added. Python's lists start at 0, so rank r is at index r − 1."
}


class Ranked(ErrorLists):
    rule = (
        "Use the ceiling rule: sort the n sizes from the smallest, and take the q-quantile from "
        "rank n × q, rounded up if that is not whole."
    )
    advice = RANK_ADVICE
    half = Rational(1, 2)

    @property
    def ranking(self) -> dict[str, str]:
        """How the ranks for `q` and `half` are found, for the working."""
        n = len(self.given.get("errors") or self.errors_a)

        def step(q: Value) -> str:
            verb = "is whole, so take" if (n * q).is_Integer else "rounds up to"
            return f"{n} × {plain(q)} = {plain(n * q)}, which {verb} rank {pm.quantile_rank(n, q)}."

        return {"q": step(self.q), "half": step(self.half)}


def quantile_part(ask: str, errors: str, q: str = "q", unit: str = "") -> Part:
    """A part that asks for a quantile. `errors` and `q` name the problem's attributes."""

    def where_it_shows(name: str) -> Callable[[Problem], Value]:
        def wrong(problem: Problem) -> Value:
            values, share = getattr(problem, errors), getattr(problem, q)
            harmless = {
                "rank-rounded-down": (len(values) * share).is_Integer,
                "unsorted-quantile": values == sorted(values),
            }
            return None if harmless.get(name) else QUANTILE_MISTAKES[name](values, share)

        return wrong

    part = number(
        ask,
        unit=unit,
        mistakes={name: where_it_shows(name) for name in QUANTILE_MISTAKES},
        working=f"{{ranking[{q}]}} Count that far along the sorted sizes: {{{errors}:sorted}}.",
    )
    return part(lambda p: pm.error_quantile(getattr(p, errors), 0, q=getattr(p, q)))


def maximum_part(errors: str, whose: str, percentile: str, unit: str) -> Part:
    part = number(
        f"Find {whose} largest error size.",
        unit=unit,
        mistakes={"quantile-as-tail-proof": lambda p: getattr(p, percentile)},
        working=f"Take the last of the sorted sizes: {{{errors}:sorted}}.",
    )
    return part(lambda p: pm.max_error(getattr(p, errors), 0))
