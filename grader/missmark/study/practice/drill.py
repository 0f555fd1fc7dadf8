"""A run of practice questions, apart from how they are shown."""

import re
from collections.abc import Mapping
from random import Random
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.exam_style.posing import pose
from missmark.problems.problem import Problem
from missmark.problems.recall import fixed_parts
from missmark.problems.results import CORRECT, INCORRECT, PartResult, Result
from missmark.study.practice.choosing import REVIEW, Question, named_problem, next_question, topics
from missmark.study.practice.record import Record
from missmark.study.practice.steps import Steps

drilled: dict[str, Problem] = {}  # the question on show, by id, whose tables `data` then gives


class Drill:
    """A run of questions. In exam style each is `posed`, and its steps open if that goes wrong."""

    question: Question
    steps: Steps
    named: str | None  # the code of the variant that was asked for, if one was
    chosen: str | None  # the letter given to the posed question, or "" if it was given up

    def __init__(
        self, record: Record, topic: str, rng: Random | None = None, *, exam_style: bool = False
    ) -> None:
        """Start on a topic, or on a variant's code, which is followed by its like."""
        self.record, self.rng, self.exam_style = record, rng or Random(), exam_style
        self._last: Problem | None = None
        self.go_to(topic)

    def go_to(self, topic: str) -> None:
        # As copied from a question or a file's name: "Code 4.c1-5071.", "Lesson 4" or "04".
        topic = re.sub(r"(?i)^(?:code |lesson ?(?=\d))? *(?:0(?=\d))?|\.$", "", topic.strip())
        problem = named_problem(topic)
        if problem and not Steps(problem).prompts:
            raise MissmarkError(f"Problem {problem.id} is answered in its lesson, not here.")
        self.topic = problem.id if problem else topic.lower()
        self.named = problem.code if problem and problem.seed is not None else None
        if problem and self.named:
            self._ask(Question(problem))
            return
        self._ask(
            next_question(self.topic, self.record, self.rng, self._last, exam_style=self.exam_style)
        )
        # A part whose key can't change would test only recall, so it waits until it is due.
        if self.problem.family in self.record.resting():
            fewer = Steps(self.problem, fixed_parts(self.problem))
            self.steps = fewer if fewer.prompts else self.steps

    def advance(self) -> None:
        """Ask another on the topic. A problem that has no variants gives way to its skill."""
        problem = self.problem
        spent = self.topic == problem.id and not problem.varies
        self.go_to(
            (problem.skill if problem.skill in topics() else REVIEW) if spent else self.topic
        )

    @property
    def place(self) -> dict[str, Any]:
        """What `resume` needs."""
        state = {"hints": self.hints_shown, "chosen": self.chosen, "left_out": self.steps.left_out}
        return {"topic": self.topic, "code": self.problem.code} | state

    def resume(self, place: Mapping[str, Any]) -> None:
        """Go back to a question that was left."""
        named_problem(place["topic"])  # which refuses a topic that has gone
        self._ask(Question(catalogue.find(place["code"]), "You left off here."))
        self.topic, self.hints_shown = place["topic"], place["hints"]
        self.chosen = place.get("chosen")
        self.steps = Steps(self.problem, place.get("left_out", ()))

    def _ask(self, question: Question) -> None:
        self.question, self._last, self.hints_shown = question, question.problem, 0
        self.posed = pose(self.problem) if self.exam_style else None
        self.chosen = None
        self.steps = Steps(self.problem)
        drilled.clear()
        drilled[self.problem.id] = self.problem

    @property
    def problem(self) -> Problem:
        return self.question.problem

    @property
    def about(self) -> str:
        in_steps = self.exam_style and not self.posed
        note = "It has no exam-style form, so it is asked in steps." * in_steps
        return " ".join(filter(None, [f"Code {self.problem.code}.", self.question.reason, note]))

    @property
    def title(self) -> str:
        """The problem's title, withheld in exam style since it would hint at the method."""
        return "Exam-style question" if self.posed and self.chosen is None else self.problem.title

    def choose(self, typed: str, *, final: bool = False) -> PartResult:
        """Answer the posed question. Only the first letter counts, or a blank that is `final`."""
        assert self.posed
        outcome = self.posed.judge(typed if self.chosen is None else self.chosen)
        if self.chosen is None and (final or outcome.status in (CORRECT, INCORRECT)):
            self.chosen = outcome.given
            self.record.attempt_once(self.posed, outcome, hinted=self.hints_shown > 0)
        return outcome

    @property
    def in_steps(self) -> bool:
        """Whether the steps are open."""
        if not (posed := self.posed):
            return True
        return posed.has_steps and posed.judge(self.chosen or "").status == INCORRECT

    def remember(self, result: Result) -> None:
        self.record.attempt(self.problem, result.parts, hinted=self.hints_shown > 0)

    def hints(self) -> list[str]:
        """Give one more hint than last time."""
        self.hints_shown += 1
        return self.problem.hint_steps()[: self.hints_shown]

    def solution(self) -> str:
        """Give up on what is unanswered, and give the working as Markdown."""
        if posed := self.posed:
            self.choose("", final=True)
            stepped = f"{self.steps.solution()}\n\n{posed.conclusion}"
            return stepped if self.in_steps else posed.solution()
        self.record.attempt(self.problem, self.steps.check({}).parts, final=True)
        self.record.saw_solution(self.problem)
        return self.steps.solution()
