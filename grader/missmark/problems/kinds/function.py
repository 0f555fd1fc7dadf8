"""Parts whose answer is a Python function, marked from the values that it returned."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from missmark.answers import first_failure
from missmark.problems.exact import WRONG_INPUT, Value, exact
from missmark.problems.kinds.part import Arguments, Mistakes, Part, Prompt, text_area
from missmark.problems.results import CORRECT, INCORRECT, READABLE, UNREADABLE, PartResult

if TYPE_CHECKING:
    from missmark.problems.problem import Problem

Inputs = Mapping[str, Arguments]  # by part name
Cases = Callable[[Random], Arguments]


def function(
    ask: str, *, cases: Cases, marks: int = 2, mistakes: Mistakes | None = None
) -> "FunctionPart":
    """A function to write. The decorated method is the reference, and names the arguments.

    `cases` draws argument lists of plain numbers. Each mistake takes those arguments too.
    """
    return FunctionPart(ask, marks, mistakes or {}, cases=cases)


class FunctionPrompt(Prompt):
    kind = "function"
    typed = False
    runs_code = True

    def control(self, question: str, id: str, names: str, value: str) -> str:
        as_code = 'class="missmark-code" wrap="off" autocapitalize="off" spellcheck="false"'
        return text_area(question, id, f"{names} {as_code}", value)

    def receipt(self, data: Any, inputs: Arguments | None = None) -> PartResult:
        inputs = inputs or self.settings["inputs"]
        failure = first_failure(data, inputs, [None] * len(inputs))
        if failure and failure.kind in ("unreadable", "library"):
            return PartResult(UNREADABLE, failure.message, max_marks=self.marks)
        return PartResult(READABLE, max_marks=self.marks)


@dataclass(eq=False, kw_only=True)
class FunctionPart(Part):
    cases: Cases

    prompt_type = FunctionPrompt

    def settings_for(self, problem: "Problem") -> dict[str, Any]:
        return {"inputs": self.cases(Random(problem.code))}

    def stub(self) -> tuple[str, str]:
        _, *arguments = inspect.signature(self.compute).parameters
        return f"def {self.name}({', '.join(arguments)}):\n    return ...\n\n\n", self.name

    def key(self, problem: "Problem") -> Value:
        return lambda *arguments: exact(self.compute(problem, *problem.as_read(exact(arguments))))

    def judge_calls(self, problem: "Problem", data: Any, inputs: Arguments) -> PartResult:
        reference = problem.value_of(self)
        failure = first_failure(data, inputs, [reference(*arguments) for arguments in inputs])
        if failure is None:
            message = f"It passed all {len(inputs)} test inputs."
            return PartResult(CORRECT, message, given="a function")
        if failure.kind == "unreadable":
            return PartResult(UNREADABLE, failure.message)
        names = tuple(
            name
            for name, wrong in self.mistakes.items()
            if failure.kind == "wrong"
            and not first_failure(data, inputs, [_attempt(problem, wrong, each) for each in inputs])
        )
        return PartResult(INCORRECT, failure.message, names, given="a function")


def _attempt(problem: "Problem", wrong: Callable[..., Value], arguments: list[Any]) -> Value:
    """What a mistaken function returns, or None where it has no value."""
    try:
        value = exact(wrong(*problem.as_read(exact(arguments))))
    except WRONG_INPUT:
        return None
    return value if isinstance(value, list) or getattr(value, "is_real", False) else None
