"""Choosing the next question: by topic, or by what the record says is worth doing."""

import time
from dataclasses import dataclass
from random import Random

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.exam_style.posing import asked_part
from missmark.problems.problem import Problem
from missmark.problems.variants import fresh
from missmark.study.practice.habits import drillable, habits, would_show
from missmark.study.practice.record import Record

REVIEW, EVERYTHING = "review", "all"
TRIES = 4  # at finding a variant in which a given mistake shows


@dataclass(frozen=True)
class Question:
    problem: Problem
    reason: str = ""


def topics() -> dict[str, str]:
    """What can be drilled, by name, with a label for each."""
    drilled = {family.skill for family in catalogue.families()}
    found = {REVIEW: "Review: what I most need", EVERYTHING: "Anything, at random"}
    for lesson in catalogue.lessons().values():
        if skills := [skill for name, skill in lesson.skills.items() if name in drilled]:
            found[str(lesson.number)] = f"Lesson {lesson.number}: {lesson.title}"
            found |= {skill.name: f"– {skill.title}" for skill in skills}
    return found


def shared_topics() -> dict[str, str]:
    """An instructor's problems that can be drilled, by id, with a label for each."""
    return {problem.id: f"Problem {problem.id}: {problem.title}" for problem in catalogue.shared()}


def named_problem(topic: str) -> Problem | None:
    """The problem or variant that this names, or None if it is one of `topics`."""
    if topic.lower() in topics():
        return None
    if "." in topic or any(topic.startswith(each.id) for each in catalogue.shared()):
        return catalogue.find(topic)
    raise MissmarkError(
        f"There is no topic {topic!r}. Give a lesson's number, a problem's id such as 4.c1, a code "
        "such as 4.c1-5071, or a name that `missmark drill --list` shows."
    )


def next_question(
    topic: str, record: Record, rng: Random, last: Problem | None, *, exam_style: bool = False
) -> Question:
    """Draw a question on a key of `topics`, or a variant of the problem with this id."""
    if problem := named_problem(topic):
        return Question(fresh(problem, rng))
    families = [
        family
        for family in (*drillable(), *catalogue.shared())
        if topic in (REVIEW, EVERYTHING, family.skill, family.id.split(".")[0])
    ]
    resting = record.resting()
    families = [each for each in families if each.varies or each.id not in resting] or families
    if exam_style:
        families = [each for each in families if asked_part(each)] or families
    families = [each for each in families if not last or each.id != last.family] or families
    if topic == REVIEW:
        return _review(families, record, rng)
    return Question(fresh(rng.choice(families), rng))


def _review(families: list[Problem], record: Record, rng: Random) -> Question:
    """Take what is due, then what tests a habit, then what is new, then what is due next."""
    due, now = record.due_times(), time.time()
    tests = {id: habit for habit in reversed(habits(record)) for id in habit.families}

    def need(family: Problem) -> int:
        return tests[family.id].questions if family.id in tests else 0

    if overdue := [f for f in families if due.get(f.id, now) < now]:
        family, reason = max(overdue, key=lambda f: (need(f), -due[f.id])), "Due for review."
    elif testing := [f for f in families if need(f)]:
        family, reason = rng.choices(testing, [need(f) ** 2 for f in testing])[0], ""
    elif unseen := [f for f in families if f.id not in due]:
        family, reason = unseen[0], "New to you."
    else:
        family, reason = min(families, key=lambda f: due[f.id]), "Nothing is due; this is next."
    for _ in range(TRIES):
        problem = fresh(family, rng)
        if family.id not in tests:
            break
        if would_show(tests[family.id].mistake, problem):
            return Question(problem, f"{reason} It tests a mistake you have made lately.".strip())
    return Question(problem, reason)
