"""One sitting of a mock exam. It lives in the record, so every kernel sees the same one."""

import math
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.catalogue import Skill
from missmark.problems.exact import from_json, to_json
from missmark.problems.exam_style.mixed import MixedExam
from missmark.problems.exams import Exam, Task, find_exam, styles
from missmark.problems.marking import mark
from missmark.problems.recall import fixed_parts
from missmark.problems.results import INCORRECT, UNREADABLE, PartResult, Result
from missmark.problems.variants import SEEDS, fresh
from missmark.study.practice.record import Record
from missmark.study.practice.schema import (
    HANDED_IN,
    SITTINGS,
    TICKED,
    answers_page,
    rubric_page,
)
from missmark.study.practice.steps import Steps

MOST_MINUTES = 1440


@dataclass
class Sitting:
    record: Record
    id: str
    code: str
    started: float
    seconds: float
    givens: Any  # kept, so that an upgrade can't change the exam under its answers

    @classmethod
    def start(cls, record: Record, exam: Exam, minutes: object = None) -> "Sitting":
        seconds, started = 60 * (minutes_allowed(minutes) or exam.minutes), time.time()
        begun: dict[str, Any] = {"code": exam.code, "started": started, "seconds": seconds}
        begun["givens"] = to_json(exam.given)
        sitting = cls(record, f"{exam.code}@{started}", **begun)
        record.note(SITTINGS, {sitting.id: begun})
        return sitting

    @classmethod
    def all(cls, record: Record) -> list["Sitting"]:
        """Every sitting, newest first."""
        found = [cls(record, id, **begun) for id, begun in record.notes(SITTINGS).items()]
        return sorted(found, key=lambda sitting: -sitting.started)

    @classmethod
    def latest(cls, record: Record) -> "Sitting | None":
        return next(iter(cls.all(record)), None)

    @classmethod
    def unfinished(cls, record: Record, style_or_code: str | None) -> "Sitting | None":
        """The newest that is not handed in: of this style or code, if one is given."""
        wanted = (style_or_code or "").strip().lower()
        left = (each for each in cls.all(record) if not each.handed_in)
        return next((s for s in left if wanted in ("", s.code, s.code.split("-")[0])), None)

    @cached_property
    def exam(self) -> Exam:
        style, seed = self.code.rsplit("-", 1)
        return type(every_style()[style])(from_json(self.givens), int(seed))

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.started + self.seconds - time.time())

    @property
    def clock(self) -> str:
        minutes = math.ceil(self.seconds_left / 60)
        return f"{minutes} minute{'s' * (minutes != 1)} left"

    @property
    def handed_in(self) -> dict[str, Any] | None:
        """The `answers` as they were handed in, and whether time had run out (`late`)."""
        return self.record.notes(HANDED_IN).get(self.id)

    @property
    def late(self) -> bool:
        """Whether time ran out before the student handed in."""
        handed_in = self.handed_in
        return handed_in["late"] if handed_in else not self.seconds_left

    @property
    def answers(self) -> dict[str, str]:
        handed_in = self.handed_in
        return handed_in["answers"] if handed_in else self.record.notes(answers_page(self.id))

    def is_over(self) -> bool:
        """Whether the sitting has ended. When time has run out, this hands the answers in."""
        if self.seconds_left:
            return bool(self.handed_in)
        self.hand_in()
        return True

    def write(self, part: str, typed: str, when: float | None = None) -> None:
        """Keep an answer, if it was typed in time."""
        when = when or time.time()
        if when < self.started + self.seconds and not self.handed_in:
            self.record.note(answers_page(self.id), {part: typed}, when)

    def outstanding(self) -> dict[str, str]:
        """Why each blank or unreadable part would earn nothing, with no word on what is right."""
        found, answers = {}, self.answers
        for name in (name for task in self.exam.tasks for name in task.parts):
            prompt, typed = self.exam.prompts[name], answers.get(name, "").strip()
            if not typed:
                found[name] = "Not answered."
            elif prompt.typed and (receipt := prompt.receipt(typed)).status == UNREADABLE:
                found[name] = receipt.message
        return found

    def hand_in(self) -> None:
        with self.record.together():
            answers, late = self.answers, not self.seconds_left
            # Time running out can wait, if some answers may be in a file that can't be read.
            if self.handed_in or (late and self.record.trouble):
                return
            self.record.note(HANDED_IN, {self.id: {"answers": answers, "late": late}})
            # An exam that was opened and never begun says nothing of the student.
            if (result := self.result).attempted:
                self._log(result)
            self.record.saw_solution(self.exam)

    def _log(self, result: Result) -> None:
        if isinstance(self.exam, MixedExam):
            for name, posed in self.exam.questions.items():
                self.record.attempt_once(posed, result.parts[name])
            return
        by_skill: dict[str, dict[str, PartResult]] = defaultdict(dict)
        for task in self.exam.tasks:
            by_skill[task.skill] |= _marked_in(task, result)
        for skill, parts in by_skill.items():
            self.record.attempt(self.exam, parts, skill=skill, final=True)

    @property
    def result(self) -> Result:
        exam = self.exam
        if isinstance(exam, MixedExam):
            return exam.marked(self.answers)
        checked = {prompt.name for prompt in exam.handout.checked}
        given = {
            name: text for name, text in self.answers.items() if name in checked and text.strip()
        }
        return mark(exam, given, labels={name: exam.label(name) for name in exam.parts})

    def self_mark(self, part: str, lines_met: list[bool]) -> None:
        ticks = {f"{part}/{line}": TICKED * met for line, met in enumerate(lines_met)}
        self.record.note(rubric_page(self.id), ticks)

    def missed(self) -> dict[str, Steps]:
        """The stepped version of each exam-style question that was answered wrongly."""
        questions = self.exam.questions if isinstance(self.exam, MixedExam) else {}
        return {
            name: Steps(posed.problem, fixed_parts(posed.problem))
            for name, posed in questions.items()
            if posed.has_steps and posed.judge(self.answers.get(name, "")).status == INCORRECT
        }

    def breakdown(self) -> list[tuple[str, list[Skill]]]:
        """The marks for each task, or else for each lesson, with the skills that lost any."""
        result, skills = self.result, catalogue.skills()
        groups: dict[str, list[tuple[Skill, PartResult]]] = defaultdict(list)
        for task in sorted(self.exam.tasks, key=lambda t: 0 if t.title else skills[t.skill].lesson):
            for part in _marked_in(task, result).values():
                skill = skills[task.skill]
                groups[task.title or f"Lesson {skill.lesson}"].append((skill, part))
        lines = []
        for title, parts in groups.items():
            earned, possible = sum(p.marks for _, p in parts), sum(p.max_marks for _, p in parts)
            weak = dict.fromkeys(skill for skill, part in parts if part.marks < part.max_marks)
            lines.append((f"{title}: {earned} of {possible}.", list(weak)))
        return lines

    def totals(self) -> list[str]:
        """The marks for checked parts and for self-marked ones, which are never added together."""
        possible, result = sum(prompt.marks for prompt in self.exam.handout.written), self.result
        met = sum(map(bool, self.record.notes(rubric_page(self.id)).values()))
        return [
            f"Checked parts: {result.score} of {result.max_score} marks.",
            f"Written parts, marked by you: {met} of {possible} marks." * bool(possible),
        ]


def _marked_in(task: Task, result: Result) -> dict[str, PartResult]:
    return {name: part for name, part in result.parts.items() if name in task.parts}


def minutes_allowed(given: object) -> float | None:
    """Read a time allowed, or refuse it. None or blank text means the exam's own."""
    if given is None or not str(given).strip():
        return None
    try:
        minutes = float(str(given))
    except ValueError:
        minutes = math.nan
    if not 0 < minutes <= MOST_MINUTES:
        raise MissmarkError(
            f"The time allowed can't be {given!r}. Give a number of minutes, up to {MOST_MINUTES}."
        )
    return minutes


def every_style() -> dict[str, Exam]:
    """One exam of each style, by the style's name."""
    return styles() | {MixedExam.id: MixedExam()}


def choose_exam(style_or_code: str) -> Exam:
    """The exam with this code, or a fresh one in this style."""
    named = re.fullmatch(r"([a-z]+)(?:-(\d{1,20}))?", style_or_code.strip().lower())
    if not named or not (style := every_style().get(named[1])):
        raise MissmarkError(
            f"There is no exam {style_or_code!r}. Give {', '.join(every_style())}, or a code like "
            "costs-5071."
        )
    if isinstance(style, MixedExam):
        return MixedExam.numbered(int(named[2] or Random().choice(SEEDS)))
    return find_exam(named[0]) if named[2] else fresh(style, Random())


def task_heading(number: int, task: Task) -> str:
    return f"Task {number}: {task.title}" if task.title else f"Question {number}"
