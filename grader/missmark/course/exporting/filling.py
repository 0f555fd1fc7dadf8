"""Writing scores into the sheet that an LMS gave out."""

import re
from pathlib import Path

from missmark.course.base.points import figure
from missmark.course.base.students import plain
from missmark.course.exporting.export import Export
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms import canvas, layout_of, rows
from missmark.course.lms.interface import Item, Layout
from missmark.course.lms.sheets import Table, read_table
from missmark.errors import MissmarkError


def fill(ledger: Ledger, sheet: Path, title: str, rescale: bool, encoding: str | None) -> Export:
    """Fill in a copy of the LMS's sheet. An excused or unscored student keeps their entry."""
    table = read_table(sheet, rows.likeness, "students' names or ids", encoding)
    layout = layout_of(table)
    item = _item(table, layout, title)
    scale, point = _scale(ledger.max_score, item, rescale), _decimal_mark(table, layout)
    students = rows.students_by_row(table, ledger.roster, ledger.facts.accounts)
    if not students:
        raise MissmarkError(f"No row of {table.source} is a student of this course.")
    filled, remarks = [table.header], []
    if item.points is None:
        remarks.append(f"The sheet gives no maximum. Check that it is {figure(ledger.max_score)}.")
    for number, cells in table.rows:
        found, held = ledger.standings.get(students.get(number, "")), cells[item.place]
        if number not in students and not canvas.is_filler(table, cells):
            who = ", ".join(filter(None, cells[:3]))
            remarks.append(f"Row {number} ({who}) matches no one student, so is unchanged.")
        elif found and found.score is not None and held.upper() != "EX":
            cells[item.place] = figure(found.score * scale).replace(".", point)
        elif found and held:
            remarks.append(f"{found.student}, {found.status}, keeps the LMS's {held}.")
        if cells[item.place] or not layout.blank_erases:
            filled.append(cells)
    present = set(students.values())
    remarks += [
        f"{each.student} has a score, but no row in the sheet."
        for id, each in ledger.standings.items()
        if each.score is not None and id not in present
    ]
    places = [*layout.before, item.place, *layout.after]
    return Export(
        layout.lms,
        [[row[at] for at in places] for row in filled],
        table.header[item.place],
        remarks,
    )


def _decimal_mark(table: Table, layout: Layout) -> str:
    """The decimal mark that the sheet's own marks and maxima use."""
    marks = [cells[item.place] for _, cells in table.rows for item in layout.items]
    numbers = [*marks, *(item.most for item in layout.items)]
    return "," if any(re.fullmatch(r"-?[\d.]+,(\d\d?|\d{4,})", each) for each in numbers) else "."


def _item(table: Table, layout: Layout, title: str) -> Item:
    if layout.lms == "moodle":  # its worksheet is for one assignment
        return layout.items[0]
    names = {item: (plain(item.title), plain(table.header[item.place])) for item in layout.items}
    fitting = [item for item in layout.items if plain(title) in names[item]]
    if len(fitting) != 1:
        listed = "; ".join(table.header[item.place] for item in fitting or layout.items)
        raise MissmarkError(
            f"{table.source} has {len(fitting) or 'no'} columns called {title!r}. "
            f"Name one with --column: {listed or 'it has none for marks'}"
        )
    return fitting[0]


def _scale(ours: float, item: Item, rescale: bool) -> float:
    if item.points is None and rescale:
        raise MissmarkError(f"The sheet gives no maximum for {item.title!r} to rescale to.")
    if item.points is None or abs(item.points - ours) < 0.005:
        return 1
    if not (rescale and ours and item.points):
        raise MissmarkError(
            f"The LMS has {item.title!r} out of {figure(item.points)}, but this assignment is out "
            f"of {figure(ours)}. Make them agree, or add --rescale."
        )
    return item.points / ours
