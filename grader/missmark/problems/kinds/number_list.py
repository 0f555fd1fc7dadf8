"""Parts whose answer is several numbers, each marked as one number is."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from missmark.answers import ListFormat
from missmark.problems.exact import Value
from missmark.problems.kinds.number import NumberPart, NumberPrompt, number

if TYPE_CHECKING:
    from missmark.problems.problem import Problem


def numbers(ask: str, *, ordered: bool = True, **as_for_number: Any) -> "ListPart":
    """A list of numbers."""
    one = number(ask, **as_for_number)
    return ListPart(ask, one.marks, one.mistakes, one.working, one.settings | {"ordered": ordered})


class ListPrompt(NumberPrompt):
    kind = "list"

    @cached_property
    def format(self) -> Any:
        return ListFormat(**self.settings, question=self.ask)

    @property
    def note(self) -> str:
        order = "a list, in order" if self.settings["ordered"] else "a list, in any order"
        return "; ".join(filter(None, [order, super().note]))


class ListPart(NumberPart):
    prompt_type = ListPrompt

    def figure(self, reading: Any, key: Value) -> Value:
        return super().figure(reading if self.settings["ordered"] else reading.ranked_as(key), key)

    def key_faults(self, problem: "Problem", key: Value) -> Iterator[str]:
        if not isinstance(key, list):
            yield f"its method must return a list of numbers, not {key!r}."
            return
        for item in key:
            yield from super().key_faults(problem, item)
