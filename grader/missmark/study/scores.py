"""A lesson's score, problem by problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import NOT_ATTEMPTED, Result
from missmark.study.feedback import BLUE, panel, table_html, text


@dataclass(frozen=True)
class Scores:
    problems: list[Problem]
    answered: Mapping[str, Result]
    self_marked: Mapping[str, int | None] = field(default_factory=dict)  # by problem id

    @property
    def results(self) -> list[Result]:
        checked = [problem for problem in self.problems if problem.handout.checked]
        return [self.answered.get(problem.id) or mark(problem, {}) for problem in checked]

    @property
    def score(self) -> int:
        return sum(result.score for result in self.results)

    @property
    def max_score(self) -> int:
        return sum(problem.handout.max_score for problem in self.problems)

    @property
    def _headline(self) -> str:
        return f"Score: {self.score} of {self.max_score} marks"

    @property
    def _footer(self) -> str:
        written = [self._written(problem) for problem in self.problems if problem.handout.written]
        return f"Written answers, counted apart: {'; '.join(written)}." if written else ""

    def _written(self, problem: Problem) -> str:
        marks, worth = self.self_marked.get(problem.id), problem.handout.written
        if marks is None:
            return f"{problem.id}, which a person marks"
        return f"{problem.id}, marked by you, {marks} of {sum(each.marks for each in worth)}"

    def _rows(self) -> list[list[str]]:
        titles = {problem.id: problem.title for problem in self.problems}
        return [
            [f"{r.problem_id} {titles[r.problem_id]}", f"{r.score} / {r.max_score}", _remark(r)]
            for r in self.results
        ]

    def html(self) -> str:
        table = table_html(["Problem", "Marks", "To revisit"], self._rows())
        return panel(self._headline, table + text(self._footer), BLUE)

    def __str__(self) -> str:
        width = max((len(row[0]) for row in self._rows()), default=0)
        lines = [f"{name:{width}}  {marks:>7}  {remark}" for name, marks, remark in self._rows()]
        return "\n".join(line.rstrip() for line in [*lines, self._headline, self._footer]).strip()

    def to_json(self) -> dict[str, Any]:
        problems = {
            result.problem_id: {"score": result.score, "max_score": result.max_score}
            | {"parts": result.to_json()["parts"]}
            for result in self.results
        }
        return {"score": self.score, "max_score": self.max_score, "problems": problems}


def _remark(result: Result) -> str:
    if result.score == result.max_score:
        return ""
    parts = result.parts
    named = dict.fromkeys(name for part in parts.values() for name in part.mistakes)
    if named:
        return "; ".join(catalogue.mistake(name).title for name in named)
    if all(part.status == NOT_ATTEMPTED for part in parts.values()):
        return "Not attempted"
    return ", ".join(name for name, part in parts.items() if part.marks < part.max_marks)
