"""What the record says: mastery by skill, recurring mistakes and what to do next."""

import time
from dataclasses import dataclass
from html import escape

from missmark.problems import catalogue
from missmark.problems.catalogue import Mistake, Skill
from missmark.problems.markup import message_html
from missmark.study.feedback import BLUE, ORANGE, QUIET, panel, skill_link, text
from missmark.study.practice.habits import drillable, habits
from missmark.study.practice.record import Record

WINDOW = 12  # questions
FADE = 0.8  # the weight of each question against the one after it
SECURE_SHARE, SECURE_QUESTIONS = 0.85, 3
BAR = 20  # characters
MEANING = (
    "Each bar is your share of the marks on recent questions. Only a part's first try earns them, "
    "and a part left blank or given up earns none. It describes your practice here "
    "and predicts no exam result."
)


@dataclass(frozen=True)
class Mastery:
    skill: Skill
    share: float
    questions: int

    @property
    def state(self) -> str:
        if not self.questions:
            return "not started"
        if self.share < SECURE_SHARE:
            return "needs work"
        return "secure" if self.questions >= SECURE_QUESTIONS else "promising"

    @property
    def summary(self) -> str:
        counted = f"{self.questions} question{'s' * (self.questions != 1)}"
        return f"{self.share:.0%} over {counted}, {self.state}" if self.questions else self.state


def _mastery(record: Record, skill: Skill) -> Mastery:
    tests = record.latest_tests(skill.name, WINDOW)
    earned = sum(marks * FADE**age for age, (_, marks, _) in enumerate(tests))
    tested = sum(marks * FADE**age for age, (_, _, marks) in enumerate(tests))
    return Mastery(skill, earned / (tested or 1), len({code for code, _, _ in tests}))


class Progress:
    def __init__(self, record: Record) -> None:
        self.skills = [_mastery(record, skill) for skill in catalogue.skills().values()]
        self.habits: list[tuple[Mistake, int]] = [
            (catalogue.mistake(habit.mistake), habit.questions) for habit in habits(record)[:5]
        ]
        due = record.due_times()
        self.due = sum(due.get(each.id, float("inf")) < time.time() for each in drillable())
        attempts = record.attempt_count()
        self.title = f"Your progress, after {attempts:,} attempt{'s' * (attempts != 1)}"
        self.news = record.news()

    def next_steps(self) -> list[str]:
        steps = [f"Review: {self.due} due now."] if self.due else []
        weak = [each for each in self.skills if each.state == "needs work"]
        if weak:
            skill = min(weak, key=lambda each: each.share).skill
            steps.append(f"Reread “{skill.title}” in lesson {skill.lesson}, then practise it.")
        if new := next((each.skill for each in self.skills if not each.questions), None):
            steps.append(f"Start “{new.title}” in lesson {new.lesson}.")
        return steps or ["Sit a mock exam."]

    def _by_lesson(self) -> dict[str, list[Mastery]]:
        return {
            f"Lesson {number}: {lesson.title}": [m for m in self.skills if m.skill.lesson == number]
            for number, lesson in catalogue.lessons().items()
        }

    def __str__(self) -> str:
        width = max(len(each.skill.title) for each in self.skills)
        lines = [self.news, self.title] if self.news else [self.title]
        for heading, skills in self._by_lesson().items():
            lines += ["", heading]
            for each in skills:
                bar = ("#" * round(BAR * each.share)).ljust(BAR, ".")
                lines.append(f"  {each.skill.title:{width}}  {bar}  {each.summary}")
        lines += ["", MEANING, "", "Recurring mistakes"]
        habits = [f"  {m.title} [{m.name}], in {n} recent questions" for m, n in self.habits]
        lines += [*(habits or ["  None."]), "", "What to do next"]
        return "\n".join([*lines, *(f"  {step}" for step in self.next_steps())])

    def html(self) -> str:
        rows = "".join(
            f'<b style="grid-column:1/-1;margin-top:.5em">{escape(heading)}</b>'
            + "".join(map(_bar, skills))
            for heading, skills in self._by_lesson().items()
        )
        habits = "".join(
            f"<li><b>{text(m.title)}</b>, in {n} recent questions. {message_html(m.advice)} "
            f"{skill_link(m.skill)}</li>"
            for m, n in self.habits
        )
        steps = "".join(f"<li>{text(step)}</li>" for step in self.next_steps())
        body = (
            f"<p>{text(self.news)}</p><b>What to do next</b><ul>{steps}</ul>"
            f"<b>Recurring mistakes</b><ul>{habits or '<li>None.</li>'}</ul>"
            '<div style="display:grid;grid-template-columns:auto 12em auto;gap:.1em 1em;'
            f'align-items:center;justify-content:start">{rows}</div>'
            f'<p style="{QUIET};margin-top:1em">{MEANING}</p>'
        )
        return panel(self.title, body, BLUE)


def _bar(mastery: Mastery) -> str:
    colour = ORANGE if mastery.state == "needs work" else BLUE
    return (
        f"<span>{skill_link(mastery.skill)}</span>"
        '<div style="background:#8884;height:.8em">'
        f'<div style="background:{colour};height:100%;width:{mastery.share:.0%}"></div></div>'
        f"<span>{mastery.summary}</span>"
    )
