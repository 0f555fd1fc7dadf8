"""The mistakes that a student keeps making, and which problems would bring them out."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from missmark.problems import catalogue
from missmark.problems.problem import Problem
from missmark.study.practice.record import Record

CURE = 2  # questions that test a habit, all right since it last showed


@dataclass(frozen=True)
class Habit:
    mistake: str
    questions: int  # in which it was made lately
    families: frozenset[str]  # whose variants test it


@cache
def drillable() -> list[Problem]:
    """The bank's families of variants, and its derivations, which have only the one."""
    bank = (p for lesson in catalogue.lessons().values() for p in lesson.problems + lesson.drills)
    return [p for p in bank if p in catalogue.families() or catalogue.kind_of(p.id) == "d"]


def habits(record: Record) -> list[Habit]:
    """The recurring mistakes that are not yet cured, commonest first."""
    recent, found = record.recent_questions(), []
    for name, count in record.recurring_mistakes().most_common():
        made = [place for place, tried in enumerate(recent) if name in tried.mistakes]
        families = _testing(name, {recent[place].family for place in made})
        since = recent[max(made, default=0) + 1 :]
        if sum(tried.perfect for tried in since if tried.family in families) < CURE:
            found.append(Habit(name, count, families))
    return found


def _testing(mistake: str, made_in: set[str]) -> frozenset[str]:
    """The families that test a mistake. One that none names is tested where it could be made."""
    drilled = {family.id: family for family in drillable()}
    rounded = (id for id, family in drilled.items() if _asks_for_places(family))
    return frozenset(_naming().get(mistake) or made_in & drilled.keys() or rounded)


def _asks_for_places(family: Problem) -> bool:
    return any(part.settings.get("decimals") is not None for part in family.parts.values())


@cache
def _naming() -> dict[str, set[str]]:
    """The families in which each mistake is named."""
    found = defaultdict(set)
    for family in drillable():
        for part in family.parts.values():
            for name in filter(None, [*part.mistakes, *(each.mistake for each in part.options)]):
                found[name].add(family.id)
    return dict(found)


def would_show(mistake: str, problem: Problem) -> bool:
    """Whether the mistake would cost a mark in this variant of a family that tests it."""
    if mistake not in _naming():
        return True
    for name, wrong_values in problem.wrong_values.items():
        part, key = problem.parts[name], getattr(problem, name)
        in_options = any(each.mistake == mistake and each.tag != key for each in part.options)
        if part.marks and (in_options or wrong_values.get(mistake, key) != key):
            return True
    return False
