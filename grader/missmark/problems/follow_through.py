"""Working a later part again from the student's own earlier figures."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import sympy

from missmark.problems.exact import WRONG_INPUT, Value, exact, is_real, items
from missmark.problems.kinds.part import Part, Sources
from missmark.problems.problem import Problem

MOST_ROUTES = 32  # every mix of five figures, each carried as typed or unrounded


def earns(part: Part, followed: Value, key: Value, sources: Sources) -> bool:
    """Whether a value reached from wrong figures can earn the part's marks."""
    return is_real(followed) and followed != key and part.earns(followed, key, sources)


@dataclass
class _Accepted:
    """An answer that earned its marks, and the exact value that it stands for."""

    part: Part
    reading: Any
    unrounded: Value

    @cached_property
    def typed(self) -> Value:
        return self.part.figure(self.reading, self.unrounded)


class Route(NamedTuple):
    """The student's figures that lead to an answer, and where they lead."""

    value: Value
    slips: list[str]  # the wrong figures, and those that followed from them
    rounded: list[str]


class Figures:
    """What a student has answered so far."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.accepted: dict[str, _Accepted] = {}
        self.wrong: dict[str, Value] = {}  # these have cost their marks
        self.free: dict[str, Value] = {}  # wrong optional working, which unlocks nothing yet
        self._behind: dict[str, list[str]] = {}
        self.slips: set[str] = set()

    def accept(self, part: Part, reading: Any, route: Route) -> None:
        self.accepted[part.name] = _Accepted(part, reading, route.value)
        if route.slips:
            self.slips.add(part.name)

    def reject(self, part: Part, value: Value, behind: list[str]) -> None:
        """Note a wrong value, and the wrong figures `behind` it that it was worked from."""
        self.free[part.name], self._behind[part.name] = value, behind
        if part.marks:
            self._charge(part.name)

    def _charge(self, name: str) -> None:
        """Note that a slip in optional working has cost a part's marks, and so costs no more."""
        if name in self.free:
            self.wrong[name] = self.free.pop(name)
            self.slips.add(name)
            for each in self._behind[name]:
                self._charge(each)

    def as_typed(self) -> dict[str, Value]:
        return {name: each.typed for name, each in self.accepted.items()} | self.wrong

    def route_to(self, part: Part, reading: Any) -> Route | None:
        """How the answer follows from earlier ones, each used as it was typed or unrounded."""
        typed = self.as_typed()
        rounded = {name for name in self.accepted if typed[name] != self._key(name)}
        if not (self.wrong or rounded):
            return None
        # An accepted figure that is not used as typed is worked again from those before it. One
        # that was right in spite of a slip did not come from the slip, so it is not worked again.
        right = {n: each.unrounded for n, each in self.accepted.items() if n not in self.slips}
        pending: list[frozenset[str]] = [frozenset()]
        for tried, unrounded in enumerate(pending):
            if tried == MOST_ROUTES:
                break
            figures = {name: value for name, value in typed.items() if name not in unrounded}
            reworked = self.problem.assuming((right if self.wrong else {}) | figures)
            with suppress(*WRONG_INPUT):
                if route := self._route(reworked, part, reading, rounded - unrounded):
                    return route
            if used := (reworked.assumptions_used & rounded) - unrounded:
                further = [frozenset(rounded), *(unrounded | {name} for name in sorted(used))]
                pending += [each for each in dict.fromkeys(further) if each not in pending]
        return None

    def _key(self, name: str) -> Value:
        return self.problem.value_of(self.problem.parts[name])

    def _route(
        self, reworked: Problem, part: Part, reading: Any, rounded: set[str]
    ) -> Route | None:
        problem, value = self.problem, reworked.value_of(part)
        used = reworked.assumptions_used
        route = Route(value, sorted(used & self.slips), sorted(used & rounded))
        if not route.slips:
            fits = route.rounded and is_real(value) and part.matches(problem, reading, value)
            return route if fits else None
        sources = [(reworked.assumed[n], self._key(n)) for n in route.slips]
        if not earns(part, value, problem.value_of(part), sources):
            return None
        if part.matches(problem, reading, value):
            return route
        nearest = _nearest(reworked, part, sorted(used & self.wrong.keys()), reading.value)
        return route._replace(value=nearest) if part.matches(problem, reading, nearest) else None


def _nearest(reworked: Problem, part: Part, wrong: list[str], given: Value) -> Value:
    """The value nearest to `given` that the wrong figures lead to, had they been carried unrounded.

    A student who rounds only at the end types one figure, and goes on with another.
    """
    value = reworked.value_of(part)
    if not (part.numeric and wrong) or len(items(given)) != len(items(value)):
        return value
    reach = [0.0] * len(items(value))
    for name in wrong:
        for nudged in _nudges(reworked.assumed[name], reworked.parts[name]):
            moved = reworked.assuming({**reworked.assumed, name: nudged}).value_of(part)
            for at, (new, old) in enumerate(zip(items(moved), items(value), strict=True)):
                reach[at] += abs(float(new) - float(old))
    nearest = [
        exact(min(max(float(typed), float(centre) - most), float(centre) + most))
        for typed, centre, most in zip(items(given), items(value), reach, strict=True)
    ]
    return nearest if isinstance(value, list) else nearest[0]


def _nudges(value: Value, part: Part) -> Iterator[Value]:
    """The value with each rounded-looking figure in turn moved by half of its last place."""
    for at, item in enumerate(items(value) if part.numeric else ()):
        digits = Decimal(str(float(item))).normalize()
        places, asked = -int(digits.as_tuple().exponent), part.settings["decimals"]
        if places > 0 or asked is not None:
            places = max(places, 2 - digits.adjusted() if asked is None else asked)
            moved = [*items(value)]
            moved[at] += sympy.Rational(5, 10 ** (places + 1))
            yield moved if isinstance(value, list) else moved[0]
