"""The course's students, in the record and as nbgrader's own table shows them."""

from collections.abc import Iterable
from dataclasses import replace

import sqlalchemy as sql

from missmark.course.base.database import Shelf, nbgrader
from missmark.course.base.students import Roster, Student

_TABLE = nbgrader["student"]
_SHARED = ["first_name", "last_name", "email", "lms_user_id"]
_INERT = str.maketrans("<>", "‹›")  # Formgrader puts names into its pages as HTML


def _row(student: Student) -> dict[str, str | None]:
    return {key: getattr(student, key).translate(_INERT) or None for key in _SHARED}


def load_roster(db: sql.Connection) -> Roster:
    """Everyone in nbgrader's table, with any change that was made there."""
    recorded: Shelf[Student] = Shelf(db, "student", Student)
    students = []
    for row in db.execute(sql.select(_TABLE).order_by(_TABLE.c.id)).mappings():
        student = recorded.get(row["id"], Student(row["id"]))
        edits = {key: row[key] or "" for key, shown in _row(student).items() if shown != row[key]}
        students.append(replace(student, **edits) if edits else student)  # type: ignore[arg-type]
    return Roster(students)


def save_students(db: sql.Connection, students: Iterable[Student]) -> None:
    recorded: Shelf[Student] = Shelf(db, "student", Student)
    known = set(db.scalars(sql.select(_TABLE.c.id)))
    for student in students:
        recorded[student.id] = student
        if student.id in known:
            db.execute(_TABLE.update().where(_TABLE.c.id == student.id), _row(student))
        else:
            db.execute(_TABLE.insert(), {"id": student.id, **_row(student)})
    recorded.save()
