"""Work done on paper: a sheet of each student's final answers, or of their marks."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from missmark.course.base.facts import Cell, Manual, Transcript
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
    transcript: Transcript | None  # None if the row is empty
    shares: dict[Cell, float | None]  # for each column of marks


def sheet_name(root: Path, path: Path) -> str:
    """What a sheet is known by. Two markers' copies may share a file name, so it is the path."""
    path, root = path.resolve(), root.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def read_sheet(ledger: Ledger, path: Path, encoding: str | None) -> list[Row]:
    """Each student's row. One that can't be understood refuses the whole sheet."""
    table = read_table(path, columns.likeness, "students' ids", encoding)
    answers, marks, version = _columns(ledger, table)
    students = rows.students_by_row(table, ledger.roster, ledger.facts.accounts)
    versions = Drawn(ledger.course, ledger.name, ledger.plan).versions(26) if version else {}
    found = []
    for number, cells in table.rows:
        typed = {key: cells[at] for at, key in answers.items() if cells[at]}
        shares = {
            cell: _share(table, number, at, cells[at], most) if cells[at] else None
            for at, (cell, most) in marks.items()
        }
        if not any(cells[at] for at in (*answers, *marks)):
            found += [Row(students[number], None, shares)] if number in students else []
            continue
        if number not in students:
            raise table.error(number, "it matches no one student, or repeats another row's.")
        letter = cells[version[0]].upper().removeprefix("VERSION").strip() if version else ""
        if version and letter not in versions:
            raise table.error(number, "give the letter of the version that they sat.")
        signed = versions.get(letter, students[number])
        found.append(Row(students[number], Transcript(signed, typed), shares))
    name = sheet_name(ledger.course.root, path)
    if not any(row.transcript or name in ledger.entry(row.student).transcripts for row in found):
        raise MissmarkError(f"{path.name} has no answers or marks filled in.")
    return found


def _columns(
    ledger: Ledger, table: Table
) -> tuple[dict[int, str], dict[int, tuple[Cell, float]], list[int]]:
    """Which columns hold answers, which hold marks and out of what, and which the version."""
    for_answers = {plain(text): text for text in answer_headings(ledger)}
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


def file_rows(ledger: Ledger, source: str, sheet: list[Row]) -> list[str]:
    """Bring each student's one attempt on paper into line with what all the sheets say of it.

    Gives the students whose attempt is gone, since their row has been emptied.
    """
    file, emptied = min(ledger.cells.notebooks), []
    if not (release := ledger.notebook("release", file)):
        raise MissmarkError(f"{ledger.name} has no notebook in release/. Release it again.")
    for row in sheet:
        entry = ledger.entry(row.student)
        if entry.transcripts.get(source) == row.transcript:
            continue
        entry.transcripts.pop(source, None)
        entry.transcripts |= {source: row.transcript} if row.transcript else {}
        transcripts = list(entry.transcripts.values())
        answers = {part: text for each in transcripts for part, text in each.answers.items()}
        old = next((each for each in entry.attempts if each.printed and not each.mended), None)
        if transcripts and (answers or old or not ledger.counted(row.student)):
            whole = Transcript(transcripts[-1].signed, answers)
            contents = {f"{file}.ipynb": _filled(ledger, release, whole)}
            new = new_attempt(ledger.course, ledger.recogniser, contents, Path(source).name)
            if old:
                old.files, old.work, old.printed = new.files, new.work, whole.signed
            else:
                new.printed, new.vouched, new.usable = whole.signed, True, True
                entry.attempts.append(new)
                entry.chosen = None
        elif old:
            ledger.take_away(old, row.student)
            emptied.append(row.student)
    return emptied


def _filled(ledger: Ledger, release: dict[str, list[dict[str, object]]], work: Transcript) -> bytes:
    """The released notebook, as it would be had the student typed these answers."""
    sources = {"student-id": f"paper.sign({json.dumps(work.signed, ensure_ascii=False)})"}
    for question in ledger.facts.questions:
        own = {part: work.answers.get(f"{question.id} {part}") for part in question.parts}
        if lines := "".join(f"    {part}={text!r},\n" for part, text in own.items() if text):
            sources[cell_id("answer", question.id)] = f'answer(\n    "{question.id}",\n{lines})'
        written = (cell.partition("/")[2] for cell in question.marks if "/written-" in cell)
        sources |= dict.fromkeys(written, _ON_PAPER)
    cells = [
        cell | {"source": sources.get(str(cell.get("id")), cell["source"])}
        for cell in release["cells"]
    ]
    return json.dumps(release | {"cells": cells}).encode()


def enter_rows(clerk: Clerk, source: str, sheet: list[Row]) -> None:
    """Enter the marks that have changed in a sheet, and withdraw those that have been erased."""
    for row in sheet:
        found = clerk.ledger.standings.get(row.student)
        if not (found and found.attempt and found.grading):
            if any(share is not None for share in row.shares.values()):
                clerk.entered.left_out.append((row.student, "Their work is not graded yet."))
            continue
        for cell, share in row.shares.items():
            last = clerk.last_word(row.student, cell, source) or Manual()
            manual = found.attempt.manual.get(cell)
            is_current = manual and manual.is_about(found.grading, cell)
            if share != last.share or (share is not None and not is_current):
                clerk.give(row.student, cell, Manual(share, marker=source, seen=mark_state(None)))
            elif share is not None:
                clerk.entered.known += 1
