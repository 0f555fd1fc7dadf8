"""One of our problems as a student's feedback shows it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from missmark.course.base.facts import Cell, Manual
from missmark.course.base.standing import Standing
from missmark.course.ledger.ledger import Ledger
from missmark.course.notebooks.cleaning import typed_text
from missmark.course.notebooks.parsing import grade_id
from missmark.course.papers.drawn import Drawn
from missmark.problems import catalogue
from missmark.problems.cells import PLACEHOLDER, cell_id, graded_id, written_id
from missmark.problems.handout import Prompt
from missmark.problems.problem import Problem
from missmark.problems.results import INCORRECT, PartResult, Result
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
        self.questions = ledger.questions
        self.drawn = Drawn(ledger.course, ledger.name, ledger.plan)

    def of(self, found: Standing) -> Iterator[Outcome]:
        """The student's outcome on each problem that counts."""
        return filter(None, (self.one(found, question.id) for question in self.questions))

    def one(self, found: Standing, problem_id: str) -> Outcome | None:
        if not (judged := found.grading and found.grading.judged.get(problem_id)):
            return None
        result = json.loads(bytes(judged.result))
        problem = self.drawn.problem(judged.signed, problem_id, judged.drawing)
        return Outcome(problem, Result.from_json(result).parts if result else {})


@dataclass(frozen=True)
class Solved:
    """One part with its key, working and rubric, in Markdown."""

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
    ruling: bool | None  # a person's, where it differs from the checker's
    adjustment: str  # "dropped", "given" or nothing


@dataclass(frozen=True)
class WrittenPart:
    solved: Solved
    answer: str
    pictures: Any
    mark: float | None
    worth: float
    manual: Manual
    adjustment: str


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


def written_answer(cells: list[Any], cell: Cell) -> tuple[str, Any]:
    """The text in one of an autograded notebook's cells, and its pasted pictures."""
    for each in cells:
        if grade_id(each) == cell.partition("/")[2]:
            return typed_text(each).strip().replace(PLACEHOLDER, ""), each.get("attachments")
    return "", None


def problem_view(
    outcome: Outcome, file: str, notebook: Any, found: Standing, ledger: Ledger
) -> ProblemView:
    problem, manual = outcome.problem, found.attempt.manual if found.attempt else {}
    points, drops, written, checked = ledger.points, ledger.drops, [], []
    for prompt in problem.handout.written:
        key = f"{file}/{written_id(problem.id, prompt.name)}"
        text, pictures = written_answer(notebook["cells"], key)
        marking = found.total([key]), points.get(key, 0), manual.get(key, Manual())
        adjustment = drops.adjustment(key, prompt.name)
        written.append(
            WrittenPart(solved(problem, prompt.name), text, pictures, *marking, adjustment)
        )
    key = f"{file}/{graded_id(problem.id)}"
    verdicts = found.grading.parts.get(key, {}) if found.grading else {}
    counted = drops.weights.get(key) and drops.counted(key)
    counted = counted or {each.name: each.marks for each in problem.handout.checked}
    for prompt in problem.handout.checked:
        name, result = prompt.name, outcome.parts.get(prompt.name)
        if result and not result.given and verdicts.get(name, False) is None:
            result = None  # a person marked what the checker never saw
        mistakes = [catalogue.mistake(each, problem) for each in getattr(result, "mistakes", ())]
        worth = points.get(key, 0) * counted.get(name, 0) / sum(counted.values())
        ruling = manual.get(key, Manual()).ticks.get(name)
        if verdicts.get(name) == ruling:
            ruling = None
        adjustment = drops.adjustment(key, name)
        checked.append(
            CheckedPart(solved(problem, name), result, mistakes, worth, ruling, adjustment)
        )
    homes = (
        (cell_id("answer", problem.id), cell_id("answer", problem.id, "0"))
        if problem.handout.inputs
        else ()
    )
    code = "".join(
        text for cell in notebook["cells"] if cell.get("id") in homes for text in cell["source"]
    )
    return ProblemView(
        problem.handout.statement,
        checked,
        written,
        outcome.mistakes,
        code,
        manual.get(key, Manual()),
    )
