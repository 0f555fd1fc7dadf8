"""The record's SQLite file. Trouble with it is reported, and never stops a check."""

import atexit
import os
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from missmark.study.practice import schema

LOCK_SECONDS = 0.2  # after which a write waits its turn in memory
LAST_CHANCE_SECONDS = 2
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

Change = Callable[[sqlite3.Connection], object]


class Store:
    """A SQLite file, opened for one transaction at a time so that other kernels can share it."""

    def __init__(self, path: Path | None) -> None:
        self.path = path  # None keeps no record
        self.trouble = ""  # met since the last `together` began
        self._waiting: deque[Change] = deque()
        self._holding = False
        self._lock = threading.RLock()  # a kernel serves its forms from another thread
        self._news: list[str] = []
        self._told: set[str] = set()
        atexit.register(self.flush, LAST_CHANCE_SECONDS)

    @property
    def saved(self) -> bool:
        """Whether every change so far is in the file."""
        return bool(self.path) and not self._waiting

    def news(self) -> str:
        """What the student should know and hasn't yet been told."""
        fresh = [line for line in dict.fromkeys(self._news) if line not in self._told]
        self._told.update(fresh)
        self._news.clear()
        return " ".join(fresh)

    def read(self, query: str, *parameters: Any) -> list[Any]:
        # Waiting for a lock at each of many reads would leave the student waiting for seconds.
        if self.path and self.path.exists() and not (self._holding and self.trouble):
            with self._lock, self._guarded("read"), closing(self._connect()) as db:
                version = schema.version_of(db)
                if 0 < version < schema.VERSION:
                    _upgrade(db)
                return db.execute(query, parameters).fetchall() if version else []
        return []

    def write(self, change: Change) -> None:
        """Apply the change whole, after any that could not be saved earlier."""
        if self.path:
            with self.together():
                self._waiting.append(change)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Save the changes made inside, and any that are waiting, in one transaction."""
        with self._lock:
            inner, self._holding = self._holding, True
            self.trouble = self.trouble if inner else ""
            try:
                yield
            finally:
                self._holding = inner
                if not inner:
                    self.flush()

    def flush(self, patience: float = LOCK_SECONDS) -> None:
        """Try to save what is waiting."""
        if not self._waiting:
            return
        for _ in ("as it is", "once mended"):
            with self._guarded("saved") as outcome, closing(self._connect(patience)) as db:
                db.execute("BEGIN IMMEDIATE")
                schema.bring_up_to_date(db)
                for waiting in self._waiting:
                    waiting(db)
                db.execute("COMMIT")
                self._waiting.clear()
            if not outcome:
                break

    def _connect(self, patience: float = LOCK_SECONDS) -> sqlite3.Connection:
        return sqlite3.connect(str(self.path), timeout=patience, isolation_level=None)

    @contextmanager
    def _guarded(self, verb: str) -> Iterator[list[str]]:
        """Report trouble and mend damage. The list yielded is non-empty after a mending."""
        mended: list[str] = []
        try:
            try:
                yield mended
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in DAMAGE:
                    raise
                mended.append(self._mend())
                self._news += mended
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            self.trouble = f"Your progress in {self.path} can't be {verb} just now: {error}."
            self._news.append(self.trouble)

    def _mend(self) -> str:
        """Keep the damaged file beside a new one that holds every row still legible in it."""
        assert self.path
        kept = self.path.with_suffix(f".damaged-{int(time.time())}-{os.getpid()}")
        rescued = {table: _legible_rows(self.path, table) for table in schema.TABLES}
        old_exams = _legible_rows(self.path, "exams")
        self.path.rename(kept)
        with closing(self._connect()) as db:
            db.execute("BEGIN IMMEDIATE")
            schema.bring_up_to_date(db)
            for table, rows in rescued.items():
                for row in rows:
                    db.execute(
                        f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row
                    )
            schema.convert_version_1(db, old_exams)
            db.execute("COMMIT")
        return (
            f"Your progress file was damaged, and is kept as {kept.name}. "
            f"A new one holds the {len(rescued['attempts'])} attempts that could be read."
        )


def _upgrade(db: sqlite3.Connection) -> None:
    """Upgrade the file or, if it can't be written, this connection's own copy of it."""
    try:
        db.execute("BEGIN IMMEDIATE")
        schema.bring_up_to_date(db)
        db.execute("COMMIT")
    except sqlite3.OperationalError:
        db.rollback()
        db.deserialize(db.serialize())
        schema.bring_up_to_date(db)


def _legible_rows(path: Path, table: str) -> list[Any]:
    """A table's rows, read from each end as far as the damage."""
    rows: list[Any] = []
    for direction in ("ASC", "DESC"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA writable_schema = ON")  # lets a truncated file be opened
            for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid {direction}"):
                rows.append(row)
    return list(dict.fromkeys(rows))
