"""Parts whose answer is free writing, which a person marks against a rubric."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from missmark.problems.kinds.part import Part, Prompt, text_area
from missmark.problems.text import fill

if TYPE_CHECKING:
    from missmark.problems.problem import Problem


def written(ask: str, *, rubric: Sequence[str], model: str) -> "WrittenPart":
    """Free writing that a person marks, one mark for each line of the rubric."""
    return WrittenPart(ask, len(rubric), working=model, rubric=rubric)


class WrittenPrompt(Prompt):
    kind = "written"
    typed = False
    by_hand = True

    def control(self, question: str, id: str, names: str, value: str) -> str:
        return text_area(question, id, names, value)


class WrittenPart(Part):
    prompt_type = WrittenPrompt

    def solution(self, problem: "Problem") -> str:
        lines = "\n".join(f"- {fill(line, problem)}" for line in self.rubric)
        model = fill(self.working, problem)
        return f"**Rubric** (one mark each)\n\n{lines}\n\n**A model answer**\n\n{model}"

    def declaration_faults(self) -> Iterator[str]:
        yield from super().declaration_faults()
        if isinstance(self.rubric, str):
            yield "`rubric` must be a list of lines, each worth a mark."

    def texts(self) -> list[str]:
        return [*super().texts(), *self.rubric]
