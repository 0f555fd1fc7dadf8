"""One of our problems as a student's feedback shows it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from missmark.course.base.facts import Cell, Manual
from missmark.course.base.scores import Standing
from missmark.course.ledger.ledger import Ledger
from missmark.course.notebooks.cleaning import typed_text
from missmark.course.notebooks.parsing import grade_id
from missmark.course.papers.drawn import Drawn
from missmark.problems import catalogue
from missmark.problems.cells import PLACEHOLDER, cell_id, graded_id, written_id
from missmark.problems.problem import Problem
from missmark.problems.results import INCORRECT, PartResult, Result
from missmark.problems.sheet import Prompt
from missmark.problems.text import fill


@dataclass(frozen=True)
class Outcome:
    """A problem in one student's numbers, and how each of its checked parts fared."""

    problem: Problem
    parts: dict[str, PartResult]

    @property
    def mistakes(self) -> list[catalogue.Mistake]:
        """The likeliest mistake behind each wrong part, once each."""
        names = (part.mistake for part in self.parts.values() if part.status == INCORRECT)
        return [catalogue.mistake(name, self.problem) for name in dict.fromkeys(names) if name]


class Results:
    """Brings back what the judge found, from the record."""

    def __init__(self, ledger: Ledger) -> None:
        self.questions, self.drawn = (
            ledger.facts.questions,
            Drawn(ledger.course, ledger.name, ledger.plan),
        )

    def of(self, found: Standing) -> Iterator[Outcome]:
        for question in self.questions:
            if judged := found.grading and found.grading.judged.get(question.id):
                result = json.loads(bytes(judged.result))
                problem = self.drawn.problem(judged.signed, question.id, judged.drawing)
                yield Outcome(problem, Result.from_json(result).parts if result else {})


@dataclass(frozen=True)
class Solved:
    """All in Markdown."""

    prompt: Prompt
    key: str
    working: str
    rubric: list[str]


@dataclass(frozen=True)
class CheckedPart:
    solved: Solved
    result: PartResult | None
    mistakes: list[catalogue.Mistake]
    worth: float


@dataclass(frozen=True)
class WrittenPart:
    solved: Solved
    answer: str
    pictures: Any
    mark: float | None
    worth: float
    manual: Manual


@dataclass(frozen=True)
class ProblemView:
    statement: str
    checked: list[CheckedPart]
    written: list[WrittenPart]
    mistakes: list[catalogue.Mistake]
    code: str  # where the student wrote a function
    manual: Manual  # on the checked parts


@cache  # a class shares a few dozen variants of each problem
def solved(problem: Problem, name: str) -> Solved:
    part = problem.parts[name]
    rubric = [fill(line, problem) for line in part.rubric]
    return Solved(
        problem.prompts[name], part.key_text(problem), fill(part.working, problem), rubric
    )


def problem_view(
    outcome: Outcome, file: str, notebook: Any, found: Standing, points: dict[Cell, float]
) -> ProblemView:
    problem, manual = outcome.problem, found.attempt.manual if found.attempt else {}
    cells, written, checked = {grade_id(cell): cell for cell in notebook["cells"]}, [], []
    for prompt in problem.sheet.written:
        key, cell = (
            f"{file}/{written_id(problem.id, prompt.name)}",
            cells[written_id(problem.id, prompt.name)],
        )
        answer = typed_text(cell).strip().replace(PLACEHOLDER, "")
        marking = found.total([key]), points[key], manual.get(key, Manual())
        written.append(
            WrittenPart(solved(problem, prompt.name), answer, cell.get("attachments"), *marking)
        )
    key = f"{file}/{graded_id(problem.id)}"
    for prompt in problem.sheet.checked:
        result = outcome.parts.get(prompt.name)
        mistakes = [
            catalogue.mistake(name, problem) for name in (result.mistakes if result else ())
        ]
        worth = points[key] * prompt.marks / problem.sheet.max_score
        checked.append(CheckedPart(solved(problem, prompt.name), result, mistakes, worth))
    homes = (
        (cell_id("answer", problem.id), cell_id("answer", problem.id, "0"))
        if problem.sheet.inputs
        else ()
    )
    code = "".join(
        text for cell in notebook["cells"] if cell.get("id") in homes for text in cell["source"]
    )
    return ProblemView(
        problem.sheet.statement, checked, written, outcome.mistakes, code, manual.get(key, Manual())
    )
