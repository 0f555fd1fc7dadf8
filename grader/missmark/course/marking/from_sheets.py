"""Work done on paper: a sheet of each student's final answers, or of their marks."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from missmark.course.base.facts import Cell, Manual, now
from missmark.course.base.files import digest
from missmark.course.base.points import figure
from missmark.course.base.students import plain
from missmark.course.ledger.folders import new_attempt
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms import columns, rows
from missmark.course.lms.interface import read_number
from missmark.course.lms.sheets import Table, read_table
from missmark.course.marking.cards import mark_state
from missmark.course.marking.entering import Clerk
from missmark.course.papers.drawn import Drawn
from missmark.course.views.headings import answer_headings, mark_headings
from missmark.errors import MissmarkError
from missmark.problems.cells import cell_id

_OUT_OF = re.compile(r"(?i)\(\s*out of\s*([\d.,]+)\s*\)")
_ON_PAPER = "(Written on paper.)"


@dataclass(frozen=True)
class Row:
    student: str
    signed: str  # the id that picks the numbers which they had
    answers: dict[tuple[str, str], str]  # by problem and part
    shares: dict[Cell, float]


def read_sheet(ledger: Ledger, path: Path, encoding: str | None) -> list[Row]:
    """The rows with anything filled in. Any that can't be understood refuses the whole sheet."""
    table = read_table(path, columns.likeness, "students' ids", encoding)
    answers, marks, version = _columns(ledger, table)
    students = rows.students_by_row(table, ledger.roster, ledger.facts.accounts)
    versions = Drawn(ledger.course, ledger.name, ledger.plan).versions(26) if version else {}
    found = []
    for number, cells in table.rows:
        typed = {key: cells[at] for at, key in answers.items() if cells[at]}
        shares = {
            cell: _share(table, number, at, cells[at], most)
            for at, (cell, most) in marks.items()
            if cells[at]
        }
        if not (typed or shares):
            continue
        if number not in students:
            raise table.error(number, "it matches no one student, or repeats another row's.")
        letter = cells[version[0]].upper().removeprefix("VERSION").strip() if version else ""
        if version and letter not in versions:
            raise table.error(number, "give the letter of the version that they sat.")
        found.append(Row(students[number], versions.get(letter, students[number]), typed, shares))
    if not found:
        raise MissmarkError(f"{path.name} has no answers or marks filled in.")
    return found


def _columns(
    ledger: Ledger, table: Table
) -> tuple[dict[int, tuple[str, str]], dict[int, tuple[Cell, float]], list[int]]:
    """Which columns hold answers, which hold marks and out of what, and which the version."""
    for_answers = {plain(text): key for key, text in answer_headings(ledger).items()}
    for_marks = {plain(_OUT_OF.sub("", t)): cell for cell, t in mark_headings(ledger).items()}
    answers, marks, version = {}, {}, []
    for at, heading in enumerate(table.header):
        name, stated = plain(_OUT_OF.sub("", heading)), _OUT_OF.search(heading)
        if name in for_answers and not stated:
            answers[at] = for_answers[name]
        elif cell := for_marks.get(name):
            marks[at] = cell, (stated and read_number(stated[1])) or ledger.points[cell]
        elif name == "version":
            version.append(at)
        elif stated or any(name.startswith(plain(each.id)) for each in ledger.asked):
            raise MissmarkError(
                f"The column {heading!r} of {table.source} is not in {ledger.name}'s marks. Remove "
                "it, or use the headings that `missmark print` writes."
            )
    if len({*answers.values(), *(cell for cell, _ in marks.values())}) < len(answers) + len(marks):
        raise MissmarkError(f"{table.source} has two columns for one question.")
    return answers, marks, version


def _share(table: Table, number: int, at: int, text: str, most: float) -> float:
    mark = read_number(re.sub(r"^(?=[.,])", "0", text))
    if mark is None or mark > most + 0.005:
        fault = f"{text!r} under {table.header[at]} is not a mark from 0 to {figure(most)}."
        raise table.error(number, f"{fault} Leave it blank if it is not known.")
    return min(mark / (most or 1), 1)


def file_rows(ledger: Ledger, source: str, sheet: list[Row]) -> bool:
    """Make an attempt of each row that needs one, and say whether any did."""
    release, filed = ledger.notebook("release", min(ledger.cells.notebooks)), False
    if not release:
        raise MissmarkError(f"{ledger.name} has no notebook in release/. Release it again.")
    for row in sheet:
        counted = ledger.counted(row.student)
        if counted and not row.answers:
            continue
        contents = {f"{min(ledger.cells.notebooks)}.ipynb": _filled(ledger, release, row)}
        attempt = new_attempt(ledger.course, ledger.recogniser, contents, source)
        if not (counted and counted.files == attempt.files):
            attempt.printed, attempt.vouched, attempt.usable = row.signed, True, True
            entry, filed = ledger.entry(row.student), True
            entry.attempts.append(attempt)
            entry.chosen = None
    return filed


def _filled(ledger: Ledger, release: dict[str, list[dict[str, object]]], row: Row) -> bytes:
    """The released notebook, as it would be had the student typed these answers."""
    sources = {"student-id": f"paper.sign({json.dumps(row.signed, ensure_ascii=False)})"}
    for question in ledger.facts.questions:
        own = {part: text for (id, part), text in row.answers.items() if id == question.id}
        if lines := "".join(f"    {part}={text!r},\n" for part, text in own.items()):
            sources[cell_id("answer", question.id)] = f'answer(\n    "{question.id}",\n{lines})'
        written = (cell.partition("/")[2] for cell in question.marks if "/written-" in cell)
        sources |= dict.fromkeys(written, _ON_PAPER)
    cells = [
        cell | {"source": sources.get(str(cell.get("id")), cell["source"])}
        for cell in release["cells"]
    ]
    return json.dumps(release | {"cells": cells}).encode()


def enter_rows(clerk: Clerk, source: str, sheet: list[Row]) -> None:
    for row in sheet:
        found = clerk.ledger.standings.get(row.student)
        if row.shares and not (found and found.grading):
            clerk.entered.left_out.append((row.student, "Their work is not graded yet."))
            continue
        for cell, share in row.shares.items():
            assert found
            assert found.attempt
            old = found.attempt.manual.get(cell) or Manual()
            new = Manual(share, comment=old.comment, marker=source, time=now().timestamp())
            receipt = digest([source, cell, share, found.attempt.id])[:16]
            clerk.give(row.student, cell, new, receipt, mark_state(Manual(comment=old.comment)))
