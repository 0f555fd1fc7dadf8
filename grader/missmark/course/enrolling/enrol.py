"""Bringing the roster up to date, without ever turning one student into another."""

from dataclasses import dataclass, field, replace

from missmark.course.base.course import Course
from missmark.course.base.database import note_record, transaction
from missmark.course.base.roster import load_roster, save_students
from missmark.course.base.students import Roster, Student, name_words
from missmark.errors import MissmarkError
from missmark.ids import canonical_id

_DETAILS = ["email", "username", "lms_user_id"]


@dataclass
class Changes:
    added: list[Student] = field(default_factory=list)
    updated: list[Student] = field(default_factory=list)
    absent: list[Student] = field(default_factory=list)  # enrolled, but not in the file
    dropped: list[Student] = field(default_factory=list)
    enrolled: int = 0


def enrol(
    course: Course, listed: list[Student], *, drop_absent: bool = False, renamed: bool = False
) -> Changes:
    """Add and update students. No id changes, no work is removed, and a blank erases nothing."""
    with transaction(course) as db:
        changes = _changes(load_roster(db), listed, drop_absent, renamed)
        save_students(db, [*changes.added, *changes.updated, *changes.dropped])
    note_record(course)
    return changes


def _changes(roster: Roster, listed: list[Student], drop_absent: bool, renamed: bool) -> Changes:
    changes = Changes()
    absent = dict(roster.students)
    by_id = {student.id: _by_id(roster, student) for student in listed}
    unclaimed = set(absent) - set(by_id.values())
    for student in listed:
        known = by_id[student.id] or _by_alias(roster, student, unclaimed)
        if not known:
            changes.added.append(student)
            continue
        unclaimed.discard(known)
        before = absent.pop(known, None) or roster.students[known]
        if not renamed and _is_someone_else(student, before, roster):
            raise MissmarkError(
                f"{_described(student)} would replace {_described(before)}, but looks like another "
                "person. Correct the file or, if it is the same person, add --renamed."
            )
        given = {key: value for key, value in vars(student).items() if value and key != "id"}
        if not by_id[student.id]:
            given.setdefault("number", student.id)
        if (after := replace(before, **given, dropped=False)) != before:
            changes.updated.append(after)
    changes.absent = [student for student in absent.values() if not student.dropped]
    if drop_absent:
        changes.absent, changes.dropped = [], [replace(s, dropped=True) for s in changes.absent]
    changes.enrolled = len(listed) + len(changes.absent)
    return changes


def _described(student: Student) -> str:
    return " ".join(filter(None, [str(student), *(getattr(student, k) for k in _DETAILS)]))


def _is_someone_else(new: Student, old: Student, roster: Roster) -> bool:
    """Whether two details have changed, where a nickname or a new address would change one."""
    details = [(canonical_id(getattr(new, k)), canonical_id(getattr(old, k))) for k in _DETAILS]
    agree = [one == other for one, other in details if one and other]
    if any(roster.known_as(each) - {old.id} for each in (new.email, new.username)) and not all(
        agree
    ):
        return True
    words, before = set(name_words(new.name)), set(name_words(old.name))
    if not (words and before):
        return new.id != old.id and bool(agree) and not any(agree)
    if any(agree) or words <= before or before <= words or old.id in roster.named(new.name):
        return False
    is_respelled = new.id != old.id and canonical_id(new.id) == canonical_id(old.id)
    return not words & before or bool(agree) or is_respelled or bool(roster.named(new.name))


def _by_id(roster: Roster, student: Student) -> str | None:
    if student.id in roster.students:
        return student.id
    return min(roster.with_id(student.id), default=None)


def _by_alias(roster: Roster, student: Student, unclaimed: set[str]) -> str | None:
    """The enrolled student whom this row names by another kind of id, if any."""
    found = roster.with_lms_id(student.lms_user_id)
    for alias in student.id, student.number, student.username, student.email:
        found |= roster.known_as(alias)
    found &= unclaimed
    if len(found) > 1:
        raise MissmarkError(f"{student} shares details with {' and '.join(sorted(found))}.")
    known = found.pop() if found else None
    both_named = known and student.name and roster.students[known].name
    if known and both_named and known not in roster.named(student.name):
        raise MissmarkError(
            f"{student} has a new id, but shares an email address or login with "
            f"{roster.students[known]}. If they are one person, keep the id {known}."
        )
    return known
