"""What a student may see of a problem: its statement and its questions, and never a key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from typing import TYPE_CHECKING, Any

from missmark.errors import MissmarkError
from missmark.problems.kinds.part import Arguments, Prompt
from missmark.problems.markup import data_tables

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Prompt", "Handout"]


@dataclass(frozen=True, eq=False)
class Handout:
    id: str
    title: str
    write_statement: Callable[[], str]  # put off, since it may draw a chart and marking needs none
    prompts: tuple[Prompt, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handout) and self.to_json() == other.to_json()

    @cached_property
    def statement(self) -> str:
        """Markdown, which holds any charts and data tables."""
        return self.write_statement()

    @property
    def checked(self) -> list[Prompt]:
        """The questions that a program marks."""
        return [prompt for prompt in self.prompts if not prompt.by_hand]

    @property
    def written(self) -> list[Prompt]:
        """The questions that a person marks."""
        return [prompt for prompt in self.prompts if prompt.by_hand]

    @property
    def inputs(self) -> dict[str, Arguments]:
        """What to call each function part on."""
        return {p.name: p.settings["inputs"] for p in self.prompts if p.runs_code}

    @property
    def max_score(self) -> int:
        return sum(prompt.marks for prompt in self.checked)

    def markdown(self) -> str:
        """The statement and every question."""
        questions = [f"- **`{each.name}`** {each.markdown(indent='  ')}" for each in self.checked]
        essays = [prompt.markdown(marks=True) for prompt in self.written]
        return "\n\n".join(filter(None, [self.statement, "\n".join(questions), *essays]))

    def frame(self, name: str = "") -> "pd.DataFrame":
        """One of the statement's data tables. The name may be left out if there is only one."""
        import pandas as pd

        tables = data_tables(self.statement)
        if not name and len(tables) == 1:
            (name,) = tables
        if name not in tables:
            has = f"Name one of: {', '.join(tables)}." if tables else "It has none."
            raise MissmarkError(f"Which data table of problem {self.id}? {has}")
        return pd.read_csv(StringIO(tables[name]), keep_default_na=False, na_values=[""])

    def to_json(self) -> dict[str, Any]:
        prompts = [prompt.to_json() for prompt in self.prompts]
        return {"id": self.id, "title": self.title, "statement": self.statement, "prompts": prompts}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Handout":
        prompts = tuple(map(Prompt.from_json, data["prompts"]))
        return cls(data["id"], data["title"], lambda: data["statement"], prompts)
