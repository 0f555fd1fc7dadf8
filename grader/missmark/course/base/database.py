"""The record: one table beside nbgrader's in the gradebook, so that both change together."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import sqlalchemy as sql
from nbgrader.api import Base, new_uuid

from missmark.course.base.course import Course
from missmark.course.base.files import write_whole
from missmark.errors import MissmarkError

VERSION = 2
T = TypeVar("T")

nbgrader = Base.metadata.tables
facts = sql.Table(
    "missmark_fact",
    sql.MetaData(),
    sql.Column("kind", sql.String(160), primary_key=True),
    sql.Column("name", sql.String(128), primary_key=True),
    sql.Column("data", sql.Text, nullable=False),
)
_SIGN = "This course's record is in its gradebook, and handed-in work is here. Back up both.\n"


@contextmanager
def transaction(course: Course) -> Iterator[sql.Connection]:
    """Open the gradebook for changes that are all made or none. Another command waits its turn."""
    if course.database_file and not course.database_file.is_file():
        raise _lost(course) or MissmarkError(
            f"There is no gradebook at {course.database_file}. Run this in the course's folder, "
            "after `missmark init` or `nbgrader generate_assignment`."
        )
    try:
        with course.engine.begin() as db:
            if course.database_file:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
    except sql.exc.DBAPIError as error:
        raise _unusable(course, str(error.orig)) from error
    except msgspec.DecodeError as error:
        raise _unusable(course, f"its record is malformed ({error})") from error


def _unusable(course: Course, cause: str) -> MissmarkError:
    remedies = {
        "no such": "If an older nbgrader made it, back it up and run `nbgrader db upgrade`.",
        "readonly": "The course's folder must be writable.",
        "unable to open": "The course's folder must be writable.",
        "full": "Make some room, and try again.",
        "I/O": "Check that the disk has room, and try again.",
        "locked": "Try again when the other program has finished with it.",
    }
    found = (remedy for sign, remedy in remedies.items() if sign in cause)
    remedy = next(found, "It is damaged: restore it from a backup.")
    return MissmarkError(f"{course.database_file or 'The gradebook'}: {cause}. {remedy}")


def _sign(course: Course) -> Path:
    return course.private / "README.txt"


def note_record(course: Course) -> None:
    """Leave word outside the gradebook that it holds facts, so that its loss is noticed."""
    if not _sign(course).exists():
        write_whole(_sign(course), _SIGN.encode())


def _lost(course: Course) -> MissmarkError | None:
    if not (_sign(course).exists() or any(course.private.glob("*.json"))):
        return None
    return MissmarkError(
        f"The course's record is missing from {course.database_file or 'the gradebook'}. Restore "
        "the gradebook from a backup. To start the course afresh instead, delete .missmark/ too."
    )


def create_gradebook(course: Course) -> None:
    """Make an empty gradebook as nbgrader would, without needing `alembic` on the PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    if course.database_file and not course.database_file.exists():
        if refusal := _lost(course):
            raise refusal
        course.database_file.touch()
    with transaction(course) as db:
        if not sql.inspect(db).get_table_names() and not _lost(course):
            Base.metadata.create_all(db)
            MigrationContext.configure(db).stamp(ScriptDirectory(Path(ALEMBIC_DIR)), "head")


def start_record(course: Course, db: sql.Connection) -> bool:
    """Check the gradebook, and give it a record if it never had one. True if that is new."""
    if (
        course.database_file
        and (fault := db.exec_driver_sql("PRAGMA quick_check").scalar()) != "ok"
    ):
        raise _unusable(course, " ".join(str(fault).split())[:200])
    present = set(sql.inspect(db).get_table_names())
    about: Shelf[int] | None = Shelf(db, "course", int) if facts.name in present else None
    if about and about["version"] > VERSION:
        raise MissmarkError("This course was last used with a newer Missmark. Upgrade to use it.")
    if not about and (_sign(course).exists() or not present):
        raise _lost(course) or _unusable(course, "it is empty")
    if not present >= set(nbgrader):  # nbgrader adds the tables that an upgraded one lacks
        Base.metadata.create_all(db)
    if about:
        return False
    facts.create(db, checkfirst=True)
    about = Shelf(db, "course", int)
    about["version"] = VERSION
    about.save()
    return True


class Shelf(dict[str, T], Generic[T]):
    """The facts of one kind, by name. `save` writes those that have changed."""

    def __init__(self, db: sql.Connection, kind: str, shape: Any, only: str | None = None) -> None:
        self._db, self._kind = db, kind
        query = sql.select(facts.c.name, facts.c.data).where(facts.c.kind == kind)
        query = query if only is None else query.where(facts.c.name == only)
        self._saved: dict[str, str] = {name: data for name, data in db.execute(query)}  # noqa: C416
        decode = msgspec.json.Decoder(shape).decode
        super().__init__((name, decode(data)) for name, data in self._saved.items())

    def save(self) -> None:
        current = {name: msgspec.json.encode(fact).decode() for name, fact in self.items()}
        old = [{"old": name} for name, data in self._saved.items() if current.get(name) != data]
        new = [
            {"kind": self._kind, "name": name, "data": data}
            for name, data in current.items()
            if self._saved.get(name) != data
        ]
        if old:
            where = facts.c.kind == self._kind, facts.c.name == sql.bindparam("old")
            self._db.execute(facts.delete().where(*where), old)
        if new:
            self._db.execute(facts.insert(), new)
        self._saved = current


def assignment_names(db: sql.Connection) -> list[str]:
    return sorted(db.scalars(sql.select(nbgrader["assignment"].c.name)))


def add_assignment(course: Course, db: sql.Connection, name: str) -> None:
    courses, course_id = nbgrader["course"], course.directory.course_id
    if course_id and course_id not in set(db.scalars(sql.select(courses.c.id))):
        db.execute(courses.insert(), {"id": course_id})
    row = {"id": new_uuid(), "name": name, "course_id": course_id}
    db.execute(nbgrader["assignment"].insert(), row)
