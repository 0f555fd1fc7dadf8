"""A problem's test of itself: right, known-wrong, blank and malformed answers, across variants."""

from collections.abc import Iterable, Iterator
from typing import Any

from missmark.problems.catalogue import mistake
from missmark.problems.exact import Value, from_json, to_json
from missmark.problems.kinds.base import Part
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import CORRECT, INCORRECT, NOT_ATTEMPTED, UNREADABLE
from missmark.problems.solution import worked_solution
from missmark.problems.submission import encode
from missmark.problems.variants import flaws, variant


def typed(problem: Problem, part: Part, value: Value) -> str:
    """A value as a student would hand it in, rounded as the question allows."""
    return part.typed_as(problem, value)


def right_answers(problem: Problem) -> dict[str, Any]:
    """Every part but functions and written answers, as text."""
    parts = (part for part in problem.parts.values() if part.typed)
    return {part.name: typed(problem, part, problem.value_of(part)) for part in parts}


def faults(problem: Problem) -> Iterator[str]:
    """Everything wrong with this one variant."""
    yield from flaws(problem, allow_luck=problem.seed is None)
    if from_json(to_json(problem.given)) != problem.given:
        yield "its givens change when stored"
    if not (problem.title and problem.parts and problem.sheet.statement):
        yield "it needs a title, a statement (the docstring) and at least one part"
    worked_solution(problem), problem.hint_steps()
    right = right_answers(problem)
    blank, malformed = dict.fromkeys(right, "..."), dict.fromkeys(right, "1/(")
    for answers, status in (right, CORRECT), (blank, NOT_ATTEMPTED), (malformed, UNREADABLE):
        result = mark(problem, encode(answers, {}))
        for name in answers:
            if result.parts[name].status != status:
                yield f"{name}={answers[name]!r} is {result.parts[name].status}, not {status}"
    for name in right:
        yield from _unrecognised(problem, problem.parts[name])


def _unrecognised(problem: Problem, part: Part) -> Iterator[str]:
    options = list(problem.prompts[part.name].options.values())
    if len(set(options)) != len(options):
        yield f"two options of {part.name} read the same"
    for name, wrong in problem.wrong_values[part.name].items():
        if not mistake(name, problem).advice:
            yield f"the mistake {name} has no advice"
        if wrong != problem.value_of(part):
            given = typed(problem, part, wrong)
            outcome = mark(problem, {part.name: given}).parts[part.name]
            if outcome.status != INCORRECT or name not in outcome.mistakes:
                yield f"{part.name}={given!r} is not recognised as {name}: {outcome.status}"


def audit(problem: Problem, seeds: Iterable[int]) -> Iterator[str]:
    """The faults of the problem as written and of each seed's variant, with their codes."""
    return coded_faults([problem, *(variant(problem, seed) for seed in seeds)])


def coded_faults(variants: Iterable[Problem]) -> Iterator[str]:
    for each in variants:
        yield from (f"{each.code}: {fault}" for fault in faults(each))
