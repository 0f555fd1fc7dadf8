"""Formgrader's boxes: nbgrader's rows for each submission, which show the record's marks.

What a person has changed in them is taken into the record, and the record is then written back.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader.api import new_uuid

from missmark.course.base.database import nbgrader
from missmark.course.base.facts import GRADEBOOK, Attempt, Cell, Entry, Manual
from missmark.course.base.standing import Standing
from missmark.course.ledger.cell_tables import CellTables

_SUBMISSIONS, _NOTEBOOKS = nbgrader["submitted_assignment"], nbgrader["submitted_notebook"]
_GRADES, _COMMENTS = nbgrader["grade"], nbgrader["comment"]
_PARENTS_FIRST = [_SUBMISSIONS, _NOTEBOOKS, _GRADES, _COMMENTS]
_KEYS = {
    _SUBMISSIONS: ("assignment_id", "student_id"),
    _NOTEBOOKS: ("assignment_id", "notebook_id"),
    _GRADES: ("notebook_id", "cell_id"),
    _COMMENTS: ("notebook_id", "cell_id"),
}
_NOTHING = Manual()

Row = dict[str, Any]


def _in_points(share: float | None, worth: float) -> float | None:
    return None if share is None else round(share * (worth or 1), 9)


def _differs(one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one is not other
    return not math.isclose(one, other, abs_tol=1e-6)


class Boxes:
    def __init__(self, cells: CellTables) -> None:
        self.db, self.cells = cells.db, cells
        mine = {
            _SUBMISSIONS: _SUBMISSIONS.c.assignment_id == cells.assignment_id,
            _NOTEBOOKS: _NOTEBOOKS.c.notebook_id.in_(cells.notebooks.values()),
            _GRADES: _GRADES.c.cell_id.in_(cells.scored.values()),
            _COMMENTS: _COMMENTS.c.cell_id.in_(cells.commented.values()),
        }
        self._rows: dict[sql.Table, dict[tuple[str, str], Row]] = {}
        for table, (first, second) in _KEYS.items():
            rows = map(dict, self.db.execute(sql.select(table).where(mine[table])).mappings())
            self._rows[table] = {(row[first], row[second]): row for row in rows}
        self._added: dict[sql.Table, list[Row]] = defaultdict(list)
        self._changed: dict[sql.Table, dict[str, Row]] = defaultdict(dict)

    def submission(self, student: str) -> Row | None:
        return self._rows[_SUBMISSIONS].get((self.cells.assignment_id, student))

    def notebooks(self, student: str) -> dict[str, Row]:
        own = (self.submission(student) or {}).get("id", "")
        found = {
            name: self._rows[_NOTEBOOKS].get((own, id)) for name, id in self.cells.notebooks.items()
        }
        return {name: row for name, row in found.items() if row}

    def _of_cells(self, student: str, table: sql.Table, ids: dict[Cell, str]) -> dict[Cell, Row]:
        own = {name: row["id"] for name, row in self.notebooks(student).items()}
        found = (
            (c, self._rows[table].get((own.get(c.partition("/")[0], ""), id)))
            for c, id in ids.items()
        )
        return {cell: row for cell, row in found if row}

    def grades(self, student: str) -> dict[Cell, Row]:
        return self._of_cells(student, _GRADES, self.cells.scored)

    def take_in(
        self,
        student: str,
        entry: Entry,
        attempt: Attempt,
        points: dict[Cell, float],
        beside_box: Callable[[Cell], float],
    ) -> None:
        """Record what a person has changed in one student's boxes.

        `points` are those last written, and `beside_box` those that a marker now sees.
        """
        grading = entry.grading
        for cell, row in self.grades(student).items():
            worth, old = (
                points.get(cell, self.cells.points[cell]),
                attempt.manual.get(cell, _NOTHING),
            )
            for field, column in ("share", "manual_score"), ("extra", "extra_credit"):
                if _differs(row[column], _in_points(getattr(old, field), worth)):
                    manual, unit = attempt.manual.setdefault(cell, Manual()), beside_box(cell) or 1
                    setattr(manual, field, None if row[column] is None else row[column] / unit)
                    if field == "share":
                        manual.ticks, manual.marker, manual.rivals = {}, "", {}
                    if grading and field == "share":
                        manual.saw(grading, cell)
                    elif field == "share":  # stock nbgrader graded it
                        manual.automatic = row["auto_score"] and row["auto_score"] / unit
            known = grading and cell in grading.shares and cell in points and worth
            if (
                grading
                and known
                and _differs(row["auto_score"], _in_points(grading.shares[cell], worth))
            ):
                grading.basis[GRADEBOOK] = "graded by something else"
        for cell, row in self._of_cells(student, _COMMENTS, self.cells.commented).items():
            if (comment := row["manual_comment"] or "") != attempt.manual.get(
                cell, _NOTHING
            ).comment:
                attempt.manual.setdefault(cell, Manual()).comment = comment
        cleared = [name for name, row in self.notebooks(student).items() if not row["flagged"]]
        if looked_into := [each for each in entry.flagged if any(map(each.concerns, cleared))]:
            entry.accept(looked_into)

    def extension(self, student: str) -> timedelta | None:
        """The extension that Formgrader shows, or None if the student has no row."""
        row = self.submission(student)
        return row and (row["extension"] or timedelta())  # type: ignore[return-value]

    def show(
        self,
        entry: Entry,
        attempt: Attempt,
        found: Standing,
        time: datetime | None,
        asked: dict[Cell, float],
    ) -> None:
        """Write one student's marks to their boxes. Stale flags and penalties await a grading."""
        grading, points = found.grading, self.cells.points
        submission = self._row(_SUBMISSIONS, self.cells.assignment_id, found.student.id)
        extension = timedelta(seconds=entry.extension_seconds) or None
        self._set(
            _SUBMISSIONS, submission, extension=extension, **{"timestamp": time} if grading else {}
        )
        own = {}
        for name, id in self.cells.notebooks.items():
            row = self._row(_NOTEBOOKS, submission["id"], id)
            own[name] = row["id"]
            if grading:
                was, now = (
                    any(d.concerns(name) for d in ds) for ds in (entry.flagged, found.doubts)
                )
                flagged = now or (bool(row["flagged"]) and not was)  # a person's own flag stays
                penalty = found.penalties.get(name) or None
                self._set(_NOTEBOOKS, row, flagged=flagged, late_submission_penalty=penalty)
        entry.flagged = found.doubts if grading else entry.flagged
        doubted = {each.where for each in found.doubts}
        for cell, id in self.cells.scored.items():
            row = self._row(_GRADES, own[cell.partition("/")[0]], id)
            manual, worth = attempt.manual.get(cell, _NOTHING), points[cell]
            typed, extra = _in_points(manual.share, worth), _in_points(manual.extra, worth)
            self._set(_GRADES, row, manual_score=typed, extra_credit=extra)
            if cell not in asked:  # the cell that Validate runs
                self._set(_GRADES, row, auto_score=0, needs_manual_grade=False)
            elif entry.grading and GRADEBOOK not in entry.grading.basis:
                share = entry.grading.shares.get(cell)
                self._set(_GRADES, row, auto_score=share and round(share * worth, 9))
            if grading and cell in asked:
                pending = cell not in found.marks or cell in doubted
                self._set(_GRADES, row, needs_manual_grade=pending)
        for cell, id in self.cells.commented.items():
            row = self._row(_COMMENTS, own[cell.partition("/")[0]], id)
            self._set(
                _COMMENTS, row, manual_comment=attempt.manual.get(cell, _NOTHING).comment or None
            )
            if grading:
                self._set(
                    _COMMENTS,
                    row,
                    auto_comment="No response." if cell in grading.unanswered else None,
                )

    def _row(self, table: sql.Table, *key: str) -> Row:
        if (row := self._rows[table].get(key)) is None:  # type: ignore[arg-type]
            row = dict.fromkeys(table.c.keys()) | dict(zip(_KEYS[table], key, strict=True))
            row |= {"id": new_uuid()} | ({"needs_manual_grade": True} if table is _GRADES else {})
            self._rows[table][key] = row  # type: ignore[index]
            self._added[table].append(row)
        return row

    def _set(self, table: sql.Table, row: Row, **values: Any) -> None:
        if any(row[column] != value for column, value in values.items()):
            row.update(values)
            self._changed[table][row["id"]] = row

    def save(self) -> None:
        for table in _PARENTS_FIRST:
            if added := self._added.pop(table, []):
                self.db.execute(table.insert(), added)
            new, changed = {row["id"] for row in added}, self._changed.pop(table, {})
            if rows := [row | {"key": id} for id, row in changed.items() if id not in new]:
                self.db.execute(table.update().where(table.c.id == sql.bindparam("key")), rows)

    def remove(self, student: str) -> None:
        if submission := self.submission(student):
            own = [row["id"] for row in self.notebooks(student).values()]
            for table in _GRADES, _COMMENTS:
                self.db.execute(table.delete().where(table.c.notebook_id.in_(own)))
            self.db.execute(_NOTEBOOKS.delete().where(_NOTEBOOKS.c.id.in_(own)))
            self.db.execute(_SUBMISSIONS.delete().where(_SUBMISSIONS.c.id == submission["id"]))
            del self._rows[_SUBMISSIONS][self.cells.assignment_id, student]
