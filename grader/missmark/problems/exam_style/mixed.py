"""A timed exam of exam-style questions from every lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from random import Random
from typing import Any

from missmark.problems import catalogue
from missmark.problems.exam_style.offers import Offer
from missmark.problems.exam_style.posing import Posed, asked_part, pose
from missmark.problems.exams import Exam, Task
from missmark.problems.kinds.part import Part, Prompt
from missmark.problems.problem import Problem
from missmark.problems.results import Result
from missmark.problems.variants import fresh

CALCULATIONS, STATEMENT_SETS = 14, 6


@dataclass(eq=False)
class _Numbered(Part):
    """A posed question, standing as one part of the exam."""

    posed: Posed = field(kw_only=True)

    def prompt(self, problem: Problem) -> Prompt:
        return replace(self.posed.prompt, name=self.name)

    def solution(self, problem: Problem) -> str:
        return self.posed.solution()


class MixedExam(Exam):
    """Each question stands alone, and has one right option."""

    id = "mixed"
    title = "Multiple choice from every lesson"
    minutes = 5 * (CALCULATIONS + STATEMENT_SETS)
    givens = {"questions": []}  # whole, so that no upgrade moves an option

    def __init__(self, drawn: Mapping[str, Any] | None = None, seed: int | None = None) -> None:
        super().__init__(drawn, seed)
        self.questions = {f"q{n}": _opened(**q) for n, q in enumerate(self.given["questions"], 1)}
        # Other exams have the same parts whatever their numbers, and so declare them on the class.
        vars(self)["parts"] = {
            name: _Numbered(posed.ask, name=name, posed=posed)
            for name, posed in self.questions.items()
        }
        vars(self)["tasks"] = [
            Task("", posed.problem.skill, "", [name]) for name, posed in self.questions.items()
        ]

    @classmethod
    def numbered(cls, seed: int) -> "MixedExam":
        rng = Random(f"{cls.id}/{seed}")
        parts = [(family, part) for family in catalogue.families() if (part := asked_part(family))]
        families = _spread([f for f, part in parts if part.numeric], CALCULATIONS, rng)
        families += _spread([f for f, part in parts if not part.numeric], STATEMENT_SETS, rng)
        rng.shuffle(families)
        return cls({"questions": [_stored(family, rng.random()) for family in families]}, seed)

    def rules(self) -> str:
        return (
            f"*Exam {self.code}: {len(self.parts)} questions of one mark each, set for "
            f"{self.minutes} minutes. The data are simulated. Choose the nearest option. A wrong "
            "answer costs no more than a blank.*"
        )

    def introduce(self, task: Task) -> str:
        return self.questions[task.parts[0]].problem.handout.statement

    def label(self, part: str) -> str:
        return f"{part.removeprefix('q')}."

    def marked(self, answers: Mapping[str, str]) -> Result:
        parts = {name: posed.judge(answers.get(name, "")) for name, posed in self.questions.items()}
        return Result(self.id, parts)


def _spread(families: list[Problem], count: int, rng: Random) -> list[Problem]:
    """Pick families from the lessons in turn, and none twice."""
    by_lesson: dict[str, list[Problem]] = {}
    for family in rng.sample(families, len(families)):
        by_lesson.setdefault(family.id.split(".")[0], []).append(family)
    return list(islice((each.pop() for each in cycle(by_lesson.values()) if each), count))


def _stored(family: Problem, seed: float) -> dict[str, Any]:
    rng = Random(str(seed))  # a float's hash differs on the site's 32-bit Python
    while not (posed := pose(fresh(family, rng))):
        pass
    drawn = {"id": family.id, "seed": posed.problem.seed, "givens": posed.problem.given}
    return drawn | {"part": posed.part, "ask": posed.ask, "offers": posed.offers}


def _opened(id: str, seed: Any, givens: Any, part: str, ask: str, offers: Any) -> Posed:
    problem = type(catalogue.find(id))(givens, int(seed))
    return Posed(problem, part, ask, tuple(Offer(*each) for each in offers))
