"""Opening a course: its record is checked, started if it is new, and migrated if it is old."""

from pathlib import Path

from missmark.course.base.course import Course
from missmark.course.base.database import note_record, start_record, transaction


def open_course(root: Path) -> Course:
    return with_record(Course.load(root))


def with_record(course: Course) -> Course:
    with transaction(course) as db:
        if not start_record(course, db):
            return course
        from missmark.course.ledger.migration import migrate

        was_ours = migrate(course, db)
    if was_ours:
        note_record(course)
    return course
