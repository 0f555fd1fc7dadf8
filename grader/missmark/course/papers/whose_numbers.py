"""Whose numbers a paper's answers are right for, when they are wrong for the id that it bears."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from missmark.course.papers.drawn import Drawn
from missmark.problems.exact import items
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import CORRECT, INCORRECT, Result

OWN_ID_CHANCE = 0.01  # below this, answers that fit another of the student's ids were worked for it
COPY_CHANCE = 0.02  # and below this, allowing for the class's size, a person should look
_MISREAD = 0.3  # the chance given to a match that one misread number would explain
_FURTHER_PART = 0.3  # parts of one problem follow from each other, so each adds little


@dataclass(frozen=True)
class Marked:
    signed: str
    problem: Problem
    result: Result

    @property
    def has_errors(self) -> bool:
        return any(part.status == INCORRECT for part in self.result.parts.values())

    @property
    def right(self) -> set[str]:
        """The numbers that are right outright."""
        parts = self.result.parts.items()
        names = {name for name, part in parts if part.status == CORRECT and not part.follow_through}
        return {name for name in names if self.problem.parts[name].numeric}


class Marker:
    """Marks one student's answers against any id's numbers."""

    def __init__(
        self,
        drawn: Drawn,
        drawings: Mapping[str, str],
        answers: Mapping[str, Mapping[str, Any]],
        inputs: Mapping[str, Any],
    ) -> None:
        self.drawn, self.drawings, self.answers, self.inputs = drawn, drawings, answers, inputs

    def _mark(self, signed: str, id: str, problem: Problem) -> Marked:
        return Marked(signed, problem, mark(problem, self.answers[id], self.inputs[id]))

    def under(self, signed: str) -> dict[str, Marked]:
        problems = {id: self.drawn.problem(signed, id, name) for id, name in self.drawings.items()}
        return {id: self._mark(signed, id, problem) for id, problem in problems.items()}

    def fits(self, marked: dict[str, Marked]) -> dict[str, dict[int, float]]:
        """By problem, the variants that earn more, and the chance that an honest slip fits each."""
        found: dict[str, dict[int, float]] = defaultdict(dict)
        for id, own in marked.items():
            variants = tuple(self.drawn.variants(id, self.drawings[id])) if own.has_errors else ()
            for at in set(self._near(own, variants)):
                other = self._mark("", id, variants[at])
                if other.right - own.right and other.result.score > own.result.score:
                    found[id][at] = _chance(own, other, variants)
        return found

    def _near(self, own: Marked, variants: tuple[Problem, ...]) -> Iterator[int]:
        """The variants with a key close to a wrong answer that no named mistake explains."""
        for name, part in own.result.parts.items() if variants else ():
            is_named = set(part.mistakes) & own.problem.wrong_values.get(name, {}).keys()
            if part.status == INCORRECT and own.problem.parts[name].numeric and not is_named:
                form = own.problem.prompts[name].format
                with suppress(TypeError, ValueError, ArithmeticError, LookupError):
                    given = float(min(items(form.read(self.answers[own.problem.id][name]).value)))
                    for at, key in enumerate(_keys(variants, name)):
                        if math.isclose(given, key, rel_tol=0.02, abs_tol=0.006):
                            yield at

    def chance(self, fits: dict[str, dict[int, float]], signed: str) -> tuple[float, list[str]]:
        """The chance that slips fit this id's numbers so well, and the problems where they do."""
        places = {id: self.drawn.place(signed, id, self.drawings[id]) for id in fits}
        chances = {id: fits[id][at] for id, at in places.items() if at in fits[id]}
        return math.prod(chances.values()), list(chances)

    def copied_from(
        self, fits: dict[str, dict[int, float]], classmates: Mapping[str, str]
    ) -> tuple[list[str], list[str]]:
        """The students whose numbers the answers are right for, and in which problems.

        `classmates` maps each id that a paper could be signed with to its student.
        """
        if math.prod(min(each.values()) for each in fits.values()) > COPY_CHANCE:
            return [], []
        found = {signed: self.chance(fits, signed) for signed in classmates}
        least, problems = min(found.values(), default=(1, []))
        tries = min(
            len(classmates), 40 ** len(problems) * math.comb(len(self.drawings), len(problems))
        )
        if least * tries > COPY_CHANCE:
            return [], []
        return sorted(
            {classmates[signed] for signed, each in found.items() if each[0] == least}
        ), problems


@cache
def _keys(variants: tuple[Problem, ...], name: str) -> list[float]:
    """Each variant's key, or the least number in it."""
    return [float(min(items(each.value_of(each.parts[name])))) for each in variants]


def _chance(own: Marked, other: Marked, variants: tuple[Problem, ...]) -> float:
    """The chance that a slip hits another variant's keys: small if they are rare and long."""
    ours, theirs = (list(_numbers(each.problem.given)) for each in (own, other))
    if len(ours) == len(theirs) and sum(a != b for a, b in zip(ours, theirs, strict=True)) < 2:
        return _MISREAD
    chances = []
    for name in other.right - own.right:
        key = other.problem.value_of(other.problem.parts[name])
        share = sum(each.value_of(each.parts[name]) == key for each in variants) / len(variants)
        places = other.problem.prompts[name].settings.get("decimals")
        written = (
            f"{round(float(each), 4 if places is None else places):.4f}" for each in items(key)
        )
        figures = sum(len(each.replace(".", "").strip("-0")) for each in written)
        chances.append(share / 10 ** min(max(figures - 2, 0), 2))
    return min(chances) * _FURTHER_PART ** (len(chances) - 1)


def _numbers(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers(each)
    else:
        yield value
