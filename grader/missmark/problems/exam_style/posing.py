"""One variant of a problem as one question with five options."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources

from missmark.problems.exam_style.offers import Offer, Quantity
from missmark.problems.kinds.choice import ChoicePrompt
from missmark.problems.kinds.part import Part
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.recall import fixed_parts
from missmark.problems.results import CORRECT, NOT_ATTEMPTED, UNREADABLE, PartResult
from missmark.problems.statements import Statements
from missmark.problems.text import fill

FIELD = "exam-style"  # no part can have this name


@dataclass(frozen=True)
class Posed:
    problem: Problem
    part: str
    ask: str
    offers: tuple[Offer, ...]

    @property
    def prompt(self) -> ChoicePrompt:
        return ChoicePrompt(FIELD, self.ask, 1, {"options": [each.text for each in self.offers]})

    @property
    def has_steps(self) -> bool:
        return not isinstance(self.problem, Statements)

    def judge(self, typed: str) -> PartResult:
        """Mark a letter as the value that it stands for would be marked."""
        prompt = self.prompt
        if not typed.strip():
            return PartResult(NOT_ATTEMPTED, max_marks=1)
        if (receipt := prompt.receipt(typed)).status == UNREADABLE:
            return receipt
        letter = prompt.format.read(typed).value
        offer = self.offers[list(prompt.options).index(letter)]
        outcome = mark(self.problem, {self.part: offer.typed}).parts[self.part]
        if offer.why:
            outcome = replace(outcome, message=offer.why, mistakes=tuple(offer.mistakes))
        marks = int(outcome.status == CORRECT)
        return replace(outcome, marks=marks, max_marks=1, given=letter, latex="")

    @property
    def key(self) -> str:
        """The right letter."""
        return next(letter for letter in self.prompt.options if self.judge(letter).marks)

    @property
    def conclusion(self) -> str:
        return f"**The right option is {self.key}: {self.prompt.options[self.key]}.**"

    def solution(self) -> str:
        """Markdown: the steps as far as the quantity asked for, and the right option."""
        problem, names = self.problem, list(self.problem.parts)
        if not self.has_steps:
            return problem.parts[self.part].solution(problem)
        parts = [problem.parts[name] for name in names[: names.index(self.part) + 1]]
        steps = [part.solution(problem) for part in parts if part.numeric]
        return "\n\n".join([*steps, self.conclusion])


@cache
def adjustments() -> dict[str, dict[str, str]]:
    """What asks.toml says, by problem id."""
    return tomllib.loads((resources.files(__package__) / "asks.toml").read_text(encoding="utf-8"))


def asked_part(problem: Problem) -> Part | None:
    """The last quantity that changes from one variant to the next, if there is one."""
    if isinstance(problem, Statements):
        return problem.parts["which"]
    if name := adjustments().get(problem.id, {}).get("part"):
        return problem.parts[name]
    fixed = fixed_parts(problem)
    found = (
        part
        for name, part in reversed(problem.parts.items())
        if part.numeric and part.marks and name not in fixed and part.settings.get("ordered", True)
    )
    return next(found, None)


def pose(problem: Problem) -> Posed | None:
    """The variant in exam style, or None if it has no quantity for which five values can stand."""
    if not (part := asked_part(problem)):
        return None
    prompt = problem.prompts[part.name]
    if prompt.options:
        offers = [Offer(text, letter) for letter, text in prompt.options.items()]
        return Posed(problem, part.name, prompt.ask, tuple(offers))
    adjusted = adjustments().get(problem.id, {})
    ask = prompt.ask + " Choose the last of them." * ("ordered" in part.settings)
    ask = fill(adjusted["ask"], problem, exactly=True) if "ask" in adjusted else ask
    if (unit := prompt.settings["unit"]) not in ask:
        ask += f" The options are in {unit}."
    among = getattr(problem, adjusted["among"]) if "among" in adjusted else ()
    offers = Quantity(problem, part).offers([abs(float(each)) for each in among])
    return Posed(problem, part.name, ask, tuple(offers)) if offers else None
