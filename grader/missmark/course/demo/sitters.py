"""Working a paper as a simulated student would, noting what it should earn."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from missmark.course.papers.drawn import Drawn
from missmark.problems import Part, follow_through
from missmark.problems.audit import typed
from missmark.problems.cells import cell_id, written_id
from missmark.problems.exact import Value
from missmark.problems.problem import Problem
from missmark.problems.solution import rubric
from missmark.problems.text import fill

Slip = tuple[str, str, Value]  # part, mistake, wrong value


@dataclass
class Worked:
    """A worked paper, and what it earns by the rule that one slip costs once, not by marking."""

    notebook: dict[str, Any]
    earned: dict[str, float] = field(default_factory=dict)  # by problem, a mark being a point
    mistakes: dict[str, str] = field(default_factory=dict)  # by problem
    written: dict[str, tuple[int, str]] = field(default_factory=dict)  # grade id -> mark, comment

    def cell(self, id: str) -> dict[str, Any]:
        return next(cell for cell in self.notebook["cells"] if cell.get("id") == id)

    def forfeit(self, problem_id: str) -> None:
        self.earned[problem_id] = 0
        self.mistakes.pop(problem_id, None)

    def encode(self) -> bytes:
        return json.dumps(self.notebook, indent=1).encode()


def work(release: bytes, drawn: Drawn, student: str, ability: float, rng: Random) -> Worked:
    """Work one paper. `ability` is the chance of getting through a problem without a slip."""
    worked = Worked(json.loads(release))
    worked.cell("student-id")["source"] = f'paper.sign("{student}")'
    for problem_id in drawn.latest:
        problem = drawn.problem(student, problem_id)
        worked.earned[problem_id] = 0
        if problem.handout.checked:
            _answer(worked, problem, ability, rng)
        for prompt in problem.handout.written:
            _write(worked, problem, problem.parts[prompt.name], ability, rng)
    return worked


def _answer(worked: Worked, problem: Problem, ability: float, rng: Random) -> None:
    possible, slip = slips(problem), None
    worked.earned[problem.id] = problem.handout.max_score
    if possible and rng.random() > ability:
        [slip] = rng.choices(possible, [1 / rank**2 for rank in range(1, len(possible) + 1)])
        worked.earned[problem.id] -= problem.parts[slip[0]].marks
        worked.mistakes[problem.id] = slip[1]
    lines = "".join(f'    {name}="{text}",\n' for name, text in answers(problem, slip).items())
    worked.cell(cell_id("answer", problem.id))["source"] = f'answer(\n    "{problem.id}",\n{lines})'


@cache
def slips(problem: Problem) -> list[Slip]:
    """The mistakes that a student would carry on from, and that no other mistake resembles."""
    return [
        (part.name, mistake, value)
        for part in problem.parts.values()
        if part.marks and part.numeric
        for mistake, value in problem.own_mistakes(part).items()
        if [problem.value_of(part), *problem.wrong_values[part.name].values()].count(value) == 1
        and _leads_somewhere(problem, part, value)
    ]


def _leads_somewhere(problem: Problem, slipped: Part, value: Value) -> bool:
    """Whether a slip's results are plausible enough to hand in, as a share of 300% is not."""
    worked, wrong = problem.assuming({slipped.name: value}), [(value, problem.value_of(slipped))]
    for part in problem.parts.values():
        followed, key = worked.value_of(part), problem.value_of(part)
        if part is not slipped and followed != key:
            if not follow_through.earns(part, followed, key, wrong):
                return False
            wrong.append((followed, key))
    return True


def answers(problem: Problem, slip: Slip | None) -> dict[str, str]:
    """Each part's answer, with later parts worked correctly from the slip."""
    worked = problem.assuming({slip[0]: slip[2]}) if slip else problem
    parts = (problem.parts[prompt.name] for prompt in problem.handout.checked)
    return {part.name: typed(problem, part, worked.value_of(part)) for part in parts}


def _write(worked: Worked, problem: Problem, part: Part, ability: float, rng: Random) -> None:
    """Some of the model answer, and the mark that a simulated marker gives it."""
    mark = 1 + sum(rng.random() < ability for _ in range(part.marks - 1))
    sentences = re.split(r"(?<=\.)\s+", " ".join(fill(part.working, problem).split()))
    name, missed = written_id(problem.id, part.name), rubric(problem, part)[mark:]
    essay = " ".join(sentences[:mark] if missed else sentences)
    worked.cell(name)["source"] = f"{essay} (Simulated answer {rng.getrandbits(24):06x}.)"
    comment = "Look again at the lines that are not met." if missed else "Clear and complete."
    worked.written[name] = mark, f"(Simulated marker) {comment}"
    worked.earned[problem.id] += mark
