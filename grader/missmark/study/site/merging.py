"""Adding a record from a file to the one in the browser, so that loading it loses nothing."""

import json
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from missmark.errors import MissmarkError
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.schema import TABLES

Rows = list[tuple[Any, ...]]


def merge(record: Record, content: bytes) -> None:
    """Add a record file's rows to `record`, leaving out those that it has already."""
    theirs = _tables(content)

    def change(db: sqlite3.Connection) -> None:
        ours = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
        both = {table: ours[table] + theirs[table] for table in TABLES}
        both["attempts"] = _attempts(both["attempts"])
        both["cards"].sort(key=lambda row: json.loads(row[2])["last_review"])
        both["notes"].sort(key=lambda row: row[3])
        for table, rows in both.items():
            db.execute(f"DELETE FROM {table}")
            for row in rows:  # the later of two with one key stays
                db.execute(
                    f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row
                )

    record.write(change)


def _tables(content: bytes) -> dict[str, Rows]:
    """Read a record of any version, as `Record` upgrades or mends it."""
    with TemporaryDirectory() as folder:
        Path(folder, FILE).write_bytes(content)
        other = Record(Path(folder, FILE))
        tables = {table: other.read(f"SELECT * FROM {table}") for table in TABLES}
    if "newer Missmark" in other.trouble:
        raise MissmarkError("That record is from a newer Missmark than this page.")
    if other.news() or not any(tables.values()):
        raise MissmarkError(f"That file is not a record, or is empty or damaged. Choose a {FILE}.")
    return tables


def _attempts(rows: Rows) -> Rows:
    """Sort attempts by time. A question tried in both records counts where it was first."""
    merged: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    counted: dict[tuple[str, str], float] = {}
    for _, *attempt, earned, tested in sorted(rows, key=lambda row: (row[1], row[7])):
        when, code, _, skill, *_ = attempt
        counts = tested and counted.setdefault((code, skill), when) == when
        merged[tuple(attempt)] = (None, *attempt, *((earned, tested) if counts else (0, 0)))
    return list(merged.values())
