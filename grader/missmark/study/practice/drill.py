"""A run of practice questions, apart from how they are shown."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import Result
from missmark.problems.sheet import Prompt
from missmark.study.practice.choosing import Question, named_problem, next_question
from missmark.study.practice.record import Record

drilled: dict[str, Problem] = {}  # the question on show, by id, whose tables `data` then gives


class Drill:
    question: Question

    def __init__(self, record: Record, topic: str, rng: Random | None = None) -> None:
        """`topic` may also be a variant's code, which comes first and is followed by its like."""
        self.record, self.rng = record, rng or Random()
        self._last: Problem | None = None
        self.named: str | None = None  # the code of the variant that was asked for, if one was
        self.go_to(topic)

    def go_to(self, topic: str) -> None:
        problem = named_problem(topic.strip())
        if problem and not _asked(problem):
            raise MissmarkError(f"Problem {problem.id} is answered in its lesson, not here.")
        self.topic = problem.id if problem else topic.strip().lower()
        if problem and (problem.seed is not None or not problem.varies):
            self.named = problem.code
            self._ask(Question(problem))
        else:
            self._ask(next_question(self.topic, self.record, self.rng, self._last))

    def advance(self) -> None:
        self.go_to(self.topic)

    def resume(self, topic: str, code: str, hints_shown: int) -> None:
        """Go back to a question that was left."""
        named_problem(topic)  # which refuses a topic that has gone
        self._ask(Question(catalogue.find(code), "You left off here."))
        self.topic, self.hints_shown = topic, hints_shown

    def _ask(self, question: Question) -> None:
        self.question, self._last, self.hints_shown = question, question.problem, 0
        drilled.clear()
        drilled[self.problem.id] = self.problem

    @property
    def problem(self) -> Problem:
        return self.question.problem

    @property
    def prompts(self) -> list[Prompt]:
        return _asked(self.problem)

    @property
    def labels(self) -> dict[str, str]:
        """What the screen calls each part."""
        lettered = zip(self.prompts, ascii_lowercase, strict=False)
        return {prompt.name: f"({letter})" for prompt, letter in lettered}

    def check(self, typed: Mapping[str, str]) -> Result:
        given = {name: text for name, text in typed.items() if text.strip()}
        result = mark(self.problem, given, labels=self.labels)
        return replace(result, parts={each.name: result.parts[each.name] for each in self.prompts})

    def remember(self, result: Result) -> None:
        self.record.attempt(self.problem, result.parts, hinted=self.hints_shown > 0)

    def hints(self) -> list[str]:
        """Give one more hint than last time."""
        self.hints_shown += 1
        return self.problem.hint_steps()[: self.hints_shown]

    def solution(self) -> str:
        """Give up on what is unanswered, and give the working as Markdown."""
        problem, labels = self.problem, self.labels
        self.record.attempt(problem, self.check({}).parts, final=True)
        self.record.saw_solution(problem)
        return "\n\n".join(
            f"**{labels[name]}** {step}" if name in labels else step
            for name, part in problem.parts.items()
            if part.typed and (step := part.solution(problem))
        )


def _asked(problem: Problem) -> list[Prompt]:
    return [prompt for prompt in problem.sheet.prompts if prompt.marks and prompt.typed]
