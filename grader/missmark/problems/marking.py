"""Marking a problem's answers. They arrive as data, so notebook and grader reach the same mark."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from missmark.answers import DECIMAL_COMMA, THOUSANDS_COMMA, Unreadable, shown, with_decimal_commas
from missmark.problems.catalogue import mistake
from missmark.problems.exact import WRONG_INPUT, is_real
from missmark.problems.follow_through import Figures, Route
from missmark.problems.kinds.function import Inputs
from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem
from missmark.problems.results import (
    CORRECT,
    INCORRECT,
    NOT_ATTEMPTED,
    UNREADABLE,
    PartResult,
    Result,
)


def mark(
    problem: Problem,
    answers: Mapping[str, Any],
    inputs: Inputs | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Result:
    """Mark every part that a program can.

    `inputs` are what each function was called on, if not its prompt's own. `labels` are what
    messages call the parts, if not by their names.
    """
    marker = _Marker(problem, labels or {})
    parts = {}
    for prompt in problem.handout.checked:
        name, part = prompt.name, problem.parts[prompt.name]
        if name not in answers:
            outcome = PartResult(NOT_ATTEMPTED)
        elif prompt.runs_code:
            outcome = part.judge_calls(
                problem, answers[name], (inputs or problem.handout.inputs)[name]
            )
            outcome = replace(outcome, message=marker.advice(outcome.mistakes, outcome.message))
        else:
            outcome = replace(marker.mark(part, answers[name]), given=shown(answers[name]))
        earned = prompt.marks if outcome.status == CORRECT else 0
        parts[name] = replace(outcome, marks=earned, max_marks=prompt.marks)
    return Result(problem.id, parts, tuple(name for name in answers if name not in parts))


class _Marker:
    """Marks parts in order, remembering the student's figures for the parts that follow."""

    def __init__(self, problem: Problem, labels: Mapping[str, str]) -> None:
        self.problem, self.labels = problem, labels
        self.figures = Figures(problem)

    def mark(self, part: Part, data: Any) -> PartResult:
        try:
            reading = self.problem.prompts[part.name].format.read(data)
        except Unreadable as reason:
            return PartResult(UNREADABLE, str(reason))
        if route := self._route(part, reading):
            self.figures.accept(part, reading, route)
            return PartResult(
                CORRECT, self._credit(route), (), bool(route.slips), latex=reading.latex
            )
        other = self._with_decimal_commas(part, data)
        if other and self._route(part, other):
            return PartResult(UNREADABLE, DECIMAL_COMMA)
        behind = self._slips_behind(part, reading)
        names, message = self._explain(part, reading, behind)
        if other and not names:
            message += f" {THOUSANDS_COMMA}"
        value = part.carried(reading.value, self.problem.value_of(part), named=bool(names))
        if value is not None:
            self.figures.reject(part, value, behind)
        return PartResult(INCORRECT, message, names, latex=reading.latex)

    def advice(self, names: tuple[str, ...], then: str = "") -> str:
        told = [mistake(name, self.problem).explained for name in names]
        several = "More than one mistake gives this answer." if len(names) > 1 else ""
        return " ".join(filter(None, [several, *told, then]))

    def _route(self, part: Part, reading: Any) -> Route | None:
        key = self.problem.value_of(part)
        if part.matches(self.problem, reading, key):
            return Route(key, [], [])
        return self.figures.route_to(part, reading)

    def _with_decimal_commas(self, part: Part, data: Any) -> Any:
        """The reading in which 3,225 is 3.225, if there is one."""
        form = self.problem.prompts[part.name].format
        with suppress(Unreadable):
            if part.numeric and (other := with_decimal_commas(data, form.unit)):
                return form.read(other)
        return None

    def _explain(self, part: Part, reading: Any, behind: list[str]) -> tuple[tuple[str, ...], str]:
        """The likeliest explanation of a wrong answer: its mistakes' names, and the words."""
        problem, names = self.problem, self._named(part, reading)
        if own := part.own_explanation(problem, reading):
            names = tuple(dict.fromkeys(filter(None, (own[0], *names))))
            return names, self.advice(names, own[1]) or "Test its reason against the facts given."
        if names:
            return names, self.advice(names)
        if behind:
            return (), f"This comes from the slip in your {self._listed(behind)}."
        if slip := problem.prompts[part.name].format.diagnose(reading, problem.value_of(part)):
            return (slip.name,), slip.message
        return (), "It matches no common mistake. Check each step of your working."

    def _named(self, part: Part, reading: Any) -> tuple[str, ...]:
        """The mistakes that give this answer, from the true earlier values or the student's own."""

        def matching(values: Mapping[str, Any]) -> tuple[str, ...]:
            real = ((name, value) for name, value in values.items() if is_real(value))
            return tuple(name for name, value in real if part.matches(self.problem, reading, value))

        names = matching(self.problem.wrong_values[part.name])
        if not names and part.mistakes and (typed := self.figures.as_typed()):
            with suppress(*WRONG_INPUT):
                return matching(self.problem.assuming(typed).own_mistakes(part))
        return names

    def _slips_behind(self, part: Part, reading: Any) -> list[str]:
        """The wrong figures that lead to this answer, although they earn it nothing."""
        if wrong := self.figures.wrong | self.figures.free:
            reworked = self.problem.assuming(self.figures.as_typed() | wrong)
            with suppress(*WRONG_INPUT):
                value = reworked.value_of(part)
                if is_real(value) and part.matches(self.problem, reading, value):
                    return sorted(reworked.assumptions_used & wrong.keys())
        return []

    def _credit(self, route: Route) -> str:
        if route.slips:
            return f"Right, given your {self._listed(route.slips)}, so it earns its marks."
        if route.rounded:
            return f"Right, worked from your rounded {self._listed(route.rounded)}."
        return ""

    def _listed(self, names: list[str]) -> str:
        return " and ".join(self.labels.get(name, name) for name in names)
