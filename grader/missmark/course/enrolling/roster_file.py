"""Reading a roster file. Any doubt about who is who stops it, with the row named."""

import re
from dataclasses import replace
from pathlib import Path

from missmark.course.base.students import Student, is_safe_id, plain
from missmark.course.lms import canvas, columns
from missmark.course.lms.sheets import Table, read_table
from missmark.errors import MissmarkError
from missmark.ids import canonical_id

_CHOOSE = "Name the column of ids with --id-column."


def read_roster(
    path: Path, id_column: str | None = None, encoding: str | None = None
) -> list[Student]:
    def likeness(cells: list[str]) -> int:
        if id_column:
            return (plain(id_column) in map(plain, cells)) * (1 + columns.likeness(cells))
        return columns.likeness(cells)

    wanted = repr(id_column) if id_column else "a student id, such as Student ID or Username"
    table = read_table(path, likeness, wanted, encoding)
    rows = [row for row in table.rows if not canvas.is_filler(table, row[1])]
    if not rows:
        raise MissmarkError(f"{table.source} has headings, but no students.")
    roles = columns.columns_of(table)
    place = _id_place(table, roles, id_column)
    while len(rows) > 1 and _is_footer(rows[-1][1], rows[0][1], place):
        rows.pop()
    students = []
    seen: dict[tuple[str, str], tuple[int, str]] = {}
    for number, cells in rows:
        student = replace(columns.described(cells, roles), id=columns.identifier(cells[place]))
        if fault := _fault(student, cells, table.header[place]):
            raise table.error(number, fault)
        for kind, value in ("id", student.id), ("LMS id", student.lms_user_id):
            earlier, spelled = seen.setdefault((kind, canonical_id(value)), (number, value))
            if value and earlier != number:
                alike = "" if spelled == value else f", as {spelled!r}"
                raise table.error(
                    number, f"duplicate {kind} {value!r}: it is in row {earlier} too{alike}."
                )
        students.append(student)
    return students


def _id_place(table: Table, roles: dict[str, list[int]], id_column: str | None) -> int:
    if id_column:
        return list(map(plain, table.header)).index(plain(id_column))
    for role in *columns.IDENTIFIERS, "lms_user_id":
        if places := roles.get(role):
            if len({tuple(cells[place] for _, cells in table.rows) for place in places}) > 1:
                headings = " and ".join(repr(table.header[place]) for place in places)
                raise MissmarkError(f"{table.source}: {headings} could each be the id. {_CHOOSE}")
            return places[0]
    headings = ", ".join(filter(None, table.header))
    raise MissmarkError(f"{table.source} has no student ids under {headings}. {_CHOOSE}")


def _is_footer(cells: list[str], first: list[str], place: int) -> bool:
    """Whether a row is a closing line, such as `Total: 31 students`, and not a student."""
    unlike = any(map(str.isdigit, cells[0])) if place else " " not in first[0]
    words = " " in cells[0] and unlike and not any(cells[1:])
    counted = plain(cells[0]) in ("total", "count") and not any(
        map(str.isalpha, "".join(cells[1:]))
    )
    return words or counted


def _fault(student: Student, cells: list[str], heading: str) -> str | None:
    if any(_holds_rows(cell, len(cells)) for cell in cells):
        return "a quotation mark is never closed, so the rows below it run together."
    if not student.id:
        return f"{heading!r} is blank. Fill it in, delete the row, or use --id-column."
    if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", student.id):
        return f"a spreadsheet has rounded the id to {student.id}. Export the roster again."
    if not is_safe_id(student.id):
        return (
            f"the id {student.id[:60]!r} can't name a folder. Use up to 100 letters and digits, "
            "with . _ - @ only between them."
        )
    return None


def _holds_rows(cell: str, width: int) -> bool:
    """Whether a cell has swallowed whole rows, and is not just an address of several lines."""
    lines = cell.splitlines()[1:]
    return any(line.count(separator) >= width - 1 for line in lines for separator in ",;\t|")
