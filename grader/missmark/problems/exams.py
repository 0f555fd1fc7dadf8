"""A mock exam is one problem, so follow-through runs across its tasks as it does across parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from string import ascii_lowercase
from typing import ClassVar

from missmark.errors import MissmarkError
from missmark.problems.catalogue import BANK, problems_in
from missmark.problems.problem import Problem
from missmark.problems.text import fill
from missmark.problems.variants import variant


@dataclass(frozen=True)
class Task:
    """One section of an exam: `text` moves the story on, and `parts` are asked after it."""

    title: str
    skill: str
    text: str
    parts: Sequence[str]


class Exam(Problem):
    """A mock exam. The docstring of a subclass is its business setting."""

    minutes: ClassVar[int] = 60
    tasks: ClassVar[Sequence[Task]] = ()

    def rules(self) -> str:
        marks = sum(part.marks for part in self.parts.values())
        return (
            f"*Exam {self.code}: {marks} marks, set for {self.minutes} minutes. The data are "
            "simulated. Give numbers exactly or to the places asked for, working to four places "
            "or more. A part that is right given your own earlier answer earns its marks.*"
        )

    def introduce(self, task: Task) -> str:
        return fill(task.text, self)

    def label(self, part: str) -> str:
        """A part's task and letter, such as `2(c)`."""
        number, task = next(each for each in enumerate(self.tasks, 1) if part in each[1].parts)
        return f"{number}({ascii_lowercase[task.parts.index(part)]})"


@cache
def styles() -> dict[str, Exam]:
    home = import_module(f"{BANK}.exams")
    modules = [
        import_module(each.name) for each in iter_modules(home.__path__, f"{home.__name__}.")
    ]
    found = [problem for module in modules for problem in problems_in(module)]
    return {exam.id: exam for exam in found if isinstance(exam, Exam)}


def find_exam(code: str) -> Exam:
    """The exam with this code, in one of `styles`."""
    named = re.fullmatch(r"([a-z]+)-(\d{1,20})", code.strip().lower())
    if not named or named[1] not in styles():
        raise MissmarkError(f"There is no exam {code!r}. A code looks like costs-5071.")
    return variant(styles()[named[1]], int(named[2]))
