"""The instructor's decisions: deadlines, attempts, dropped questions and doubtful marks."""

import math
from collections.abc import Iterable
from typing import Literal

from missmark.course.base.course import Course
from missmark.course.base.database import note_record
from missmark.course.base.dropping import find_item
from missmark.course.base.standing import Standing
from missmark.course.base.times import read_time, spoken
from missmark.course.ledger.ledger import Ledger, editing
from missmark.errors import MissmarkError


def set_deadline(
    course: Course, name: str, due: str | None, timezone: str | None, policy: str | None
) -> Ledger:
    """Change the due date, its zone or the late policy, whichever are given."""
    with editing(course, name) as ledger:
        if due or timezone or policy:
            ledger.settings.amend(due, timezone, policy)
            ledger.save_settings()
    return ledger


def extend(course: Course, name: str, students: Iterable[str], more: str | float) -> Ledger:
    """Give students until a time, or so many days after the due date."""
    with editing(course, name) as ledger:
        if (due := ledger.terms.due) is None:
            raise MissmarkError(f"{name} has no due date. Set one with `missmark deadline --due`.")
        until = read_time(more, ledger.terms.zone) if isinstance(more, str) else None
        if isinstance(more, float) and math.isnan(more):
            raise MissmarkError("The number of days is not a number.")
        if until and until < due:
            raise MissmarkError(f"That is before the due date, {spoken(due)}.")
        for student in map(ledger.roster.find, students):
            ledger.entry(student.id).extension = (
                more or None if not isinstance(more, str) else until
            )
    note_record(course)
    return ledger


def accept(course: Course, name: str, students: Iterable[str]) -> Ledger:
    with editing(course, name) as ledger:
        ledger.save()
        for student in map(ledger.roster.find, students):
            if found := ledger.standings.get(student.id):
                ledger.entry(student.id).accept(found.doubts)
    return ledger


def drop(
    course: Course, name: str, items: Iterable[str], how: Literal["drop", "give", "undo"]
) -> tuple[dict[str, Standing], Ledger]:
    """Take problems or parts out, give everyone their marks, or undo either.

    Also gives the standings from before.
    """
    with editing(course, name) as ledger:
        ledger.save()
        before, settings = ledger.standings, ledger.settings
        for item, covered in (find_item(ledger.asked, each) for each in items):
            listed = [
                [old for old in each if not {*find_item(ledger.asked, old)[1]} <= {*covered}]
                for each in (settings.dropped, settings.given)
            ]
            for old in (*listed[0], *listed[1]):
                if covered[0] in find_item(ledger.asked, old)[1]:
                    raise MissmarkError(f"{item} is part of {old}. Use --undo on {old} first.")
            if how == "undo" and listed == [settings.dropped, settings.given]:
                raise MissmarkError(f"{item} is not dropped or given, so there is nothing to undo.")
            settings.dropped = listed[0] + [item] * (how == "drop")
            settings.given = listed[1] + [item] * (how == "give")
        ledger.reread()
        if not ledger.points:
            raise MissmarkError("That would leave nothing to mark.")
        ledger.save_settings()
    return before, ledger


def choose_attempt(
    course: Course, name: str, student: str, use: str | None, time: str | None
) -> Ledger:
    """Choose the attempt that counts, by number, "latest" or "none", and give it a time."""
    with editing(course, name) as ledger:
        id = ledger.roster.find(student).id
        entry = ledger.entry(id)
        choices = {str(number): each.id for number, each in enumerate(entry.attempts, 1)}
        if use and use not in (*choices, "latest", "none"):
            raise MissmarkError(
                f"{id} has no attempt {use}. Give {', '.join([*choices, 'latest'])} or none."
            )
        if use:
            entry.chosen = (choices | {"none": ""}).get(use)
        if time and (attempt := ledger.counted(id)):
            attempt.time, attempt.stamp = read_time(time, ledger.terms.zone), None
            attempt.vouched = True
        elif time:
            raise MissmarkError(f"{id} has no attempt to give a time to.")
    return ledger
