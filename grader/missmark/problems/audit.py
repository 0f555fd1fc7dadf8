"""A problem's test of itself: right, known-wrong, blank and malformed answers, across variants."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from missmark.problems.catalogue import mistake
from missmark.problems.definition import display_faults
from missmark.problems.exact import Value, four_places, from_json, to_json
from missmark.problems.kinds.part import Part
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
    if not (problem.title and problem.parts and problem.template):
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


def by_calculator(problem: Problem, *, shows_working: bool) -> dict[str, str]:
    """The answers of a candidate who works to four decimal places, and carries their own answers.

    Logarithms, roots and optional working are taken to four places. Each answer that is handed in
    is rounded as its question allows, and the next is worked from that.
    """
    answers: dict[str, str] = {}
    figures: dict[str, Value] = {}
    for name, part in problem.parts.items():
        if not part.typed:
            continue
        value = part.by_calculator(problem.assuming(figures, to_four_places=True).value_of(part))
        if part.marks or shows_working:
            answers[name] = typed(problem, part, value)
            figures[name] = part.figure(problem.prompts[name].format.read(answers[name]), value)
        elif part.numeric:
            figures[name] = four_places(value)
    return answers


def calculator_faults(problem: Problem) -> Iterator[str]:
    """The parts on which that candidate would lose marks."""
    for shows_working in {False, not all(part.marks for part in problem.parts.values())}:
        marked = mark(problem, by_calculator(problem, shows_working=shows_working))
        yield from (
            f"{name} is marked wrong when worked to four decimal places. "
            "Ask for fewer places, or give it a `tolerance`"
            for name, outcome in marked.parts.items()
            if outcome.status == INCORRECT
        )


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
    variants = [problem, *(variant(problem, seed) for seed in seeds)]
    return coded_faults(variants, faults, calculator_faults, display_faults)


def coded_faults(
    variants: Iterable[Problem], *checks: Callable[[Problem], Iterable[str]]
) -> Iterator[str]:
    for each in variants:
        yield from (f"{each.code}: {fault}" for check in checks for fault in check(each))
