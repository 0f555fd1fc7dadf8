"""The tables of the record, and the upgrade of a record of version 1."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.exams import styles
from missmark.problems.results import CORRECT

VERSION = 2
TABLES = {
    "attempts": """(id INTEGER PRIMARY KEY, time REAL NOT NULL, code TEXT NOT NULL,
        family TEXT NOT NULL, skill TEXT NOT NULL, answers TEXT NOT NULL, mistakes TEXT NOT NULL,
        earned INTEGER NOT NULL, tested INTEGER NOT NULL)""",
    "solutions_seen": "(code TEXT PRIMARY KEY)",
    "cards": "(family TEXT PRIMARY KEY, due REAL NOT NULL, card TEXT NOT NULL)",
    # Whatever is typed, ticked or begun, a row for each field so that two kernels never collide.
    "notes": """(page TEXT NOT NULL, field TEXT NOT NULL, value TEXT NOT NULL, time REAL NOT NULL,
        PRIMARY KEY (page, field))""",
}
INDEXES = {
    "attempts_by_code": "attempts (code)",
    "tests_by_skill": "attempts (skill, id) WHERE tested > 0",
}
SITTINGS, HANDED_IN = "sittings", "handed in"  # pages, with a field for each sitting
TICKED = "on"


def answers_page(owner: str) -> str:
    """The page of a lesson problem's answers, or a sitting's."""
    return f"answers/{owner}"


def rubric_page(owner: str) -> str:
    """The page of the ticks against the rubrics of a lesson problem, or a sitting."""
    return f"rubric/{owner}"


def write_notes(db: sqlite3.Connection, page: str, values: Mapping[str, Any], when: float) -> None:
    rows = [(page, field, json.dumps(value), when) for field, value in values.items()]
    db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", rows)


def version_of(db: sqlite3.Connection) -> int:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.NotSupportedError("it is from a newer Missmark")
    return int(version)


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Create or upgrade the tables, inside the caller's transaction."""
    version = version_of(db)
    if version == VERSION:
        return
    for table, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} {columns}")
    for index, columns in INDEXES.items():
        db.execute(f"CREATE INDEX IF NOT EXISTS {index} ON {columns}")
    if version == 1:
        convert_version_1(db, db.execute("SELECT * FROM exams").fetchall())
        db.execute("DROP TABLE exams")
    db.execute(f"PRAGMA user_version = {VERSION}")


def convert_version_1(db: sqlite3.Connection, exams: Iterable[tuple[str, float, str]]) -> None:
    """Fill the notes from version 1's attempts and exams, and count the parts that it left out."""
    if db.execute("SELECT 1 FROM notes").fetchone():
        return
    questions: dict[tuple[str, str], list[Any]] = {}
    for code, skill, *row in db.execute(
        "SELECT code, skill, id, earned, tested, time, answers, mistakes FROM attempts ORDER BY id"
    ).fetchall():
        questions.setdefault((code, skill), []).append(row)
    for (code, skill), rows in questions.items():
        ids, earned, tested, *_ = zip(*rows, strict=True)
        worth = max(_worth(code, skill), sum(tested)) if any(tested) else 0
        counts = [(sum(earned), worth, ids[0]), *((0, 0, id) for id in ids[1:])]
        db.executemany("UPDATE attempts SET earned = ?, tested = ? WHERE id = ?", counts)
        if catalogue.kind_of(code):
            _convert_answers(db, code, rows)
    for code, started, state in exams:
        _convert_exam(db, code, started, json.loads(state))


def _worth(code: str, skill: str) -> int:
    name = code.split("-")[0]
    if exam := styles().get(name):
        names = [part for task in exam.tasks if task.skill == skill for part in task.parts]
        return sum(prompt.marks for prompt in exam.handout.checked if prompt.name in names)
    try:
        return catalogue.find(name).handout.max_score
    except MissmarkError:
        return 0


def _convert_answers(db: sqlite3.Connection, code: str, rows: list[Any]) -> None:
    notes: dict[str, dict[str, Any]] = {}
    for *_, when, answers, mistakes in rows:
        for name, (given, status) in json.loads(answers).items():
            extra = {"right": given} if status == CORRECT else {"mistakes": json.loads(mistakes)}
            note = {"typed": given, "status": status, "mistakes": []} | extra
            notes[name] = notes.get(name, {}) | note
        write_notes(db, answers_page(code), notes, when)


def _convert_exam(db: sqlite3.Connection, code: str, started: float, state: Any) -> None:
    seconds, sitting = state["seconds"], f"{code}@{started}"
    if not (isinstance(seconds, int | float) and 0 < seconds < float("inf")):
        seconds = 60 * styles()[code.split("-")[0]].minutes  # version 1 stored whatever was typed
    begun = {"code": code, "started": started, "seconds": seconds, "givens": state["givens"]}
    ticks = {f"{part}/{line}": TICKED for part, met in state["rubric_met"].items() for line in met}
    write_notes(db, SITTINGS, {sitting: begun}, started)
    write_notes(db, answers_page(sitting), state["answers"], started)
    write_notes(db, rubric_page(sitting), ticks, started)
    if state["handed_in"]:
        write_notes(db, HANDED_IN, {sitting: {"answers": state["answers"], "late": False}}, started)
