"""Parts whose answer is an expression in the problem's symbols."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy

from missmark.answers import FormulaFormat
from missmark.problems.exact import Value
from missmark.problems.kinds.part import Mistakes, Part, Prompt, Sources

if TYPE_CHECKING:
    from missmark.problems.problem import Problem

# A wrong formula is carried forward only within these, so that working from it stays quick.
MOST_OPERATIONS = 30
LARGEST_NUMBER = 1000


def formula(ask: str, *, marks: int = 1, mistakes: Mistakes | None = None) -> "FormulaPart":
    """An expression in the problem's `symbols`."""
    return FormulaPart(ask, marks, mistakes or {})


class FormulaPrompt(Prompt):
    kind = "formula"

    @cached_property
    def format(self) -> Any:
        return FormulaFormat(**self.settings)

    @property
    def note(self) -> str:
        return "a formula"


class FormulaPart(Part):
    prompt_type = FormulaPrompt

    def settings_for(self, problem: "Problem") -> dict[str, Any]:
        return {name: tuple(getattr(problem, name)) for name in ("symbols", "positive", "integer")}

    def matches(self, problem: "Problem", reading: Any, value: Value) -> bool:
        if problem.relations:
            form = problem.prompts[self.name].format
            related = {
                getattr(problem, name): form.read(text).value
                for name, text in problem.relations.items()
            }
            reading, value = form.rewritten(reading, problem.relations), value.xreplace(related)
        return super().matches(problem, reading, value)

    def carried(self, value: Value, key: Value, *, named: bool) -> Value | None:
        plausible = (
            value.free_symbols == key.free_symbols != set()
            and 0 < sympy.count_ops(value) <= MOST_OPERATIONS
            and all(abs(number) <= LARGEST_NUMBER for number in value.atoms(sympy.Number))
            and all(power.exp.is_Atom or power.exp.is_number for power in value.atoms(sympy.Pow))
        )
        return value if plausible else None

    def earns(self, followed: Value, key: Value, sources: Sources) -> bool:
        copied = any(followed == value and key != true for value, true in sources)
        return bool(followed.free_symbols) and not copied

    def key_faults(self, problem: "Problem", key: Value) -> Iterator[str]:
        if stray := set(map(str, getattr(key, "free_symbols", ()))) - set(problem.symbols):
            yield f"its key holds {min(stray)}, which is not in `symbols`."
