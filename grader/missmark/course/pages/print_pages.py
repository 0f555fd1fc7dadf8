"""An assignment on paper: the questions, the keys, and sheets for the results to come back in."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from missmark.course.base.files import write_whole
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms.sheets import to_csv
from missmark.course.papers.drawn import Drawn
from missmark.course.views.cell_views import as_they_are
from missmark.course.views.headings import answer_headings, mark_headings
from missmark.course.views.problem_views import solved
from missmark.course.views.rendering import render
from missmark.errors import MissmarkError
from missmark.problems import own


@dataclass(frozen=True)
class Copy:
    label: str  # its student, or its version
    signed: str  # the id that picks its numbers
    is_named: bool = False


def write_printed(ledger: Ledger, versions: int | None) -> dict[Path, bool]:
    """Write a copy for each student, or lettered versions, and say which files are new.

    A sheet that is filled in is left alone.
    """
    drawn, top = Drawn(ledger.course, ledger.name, ledger.plan), ledger.course.root / "print"
    students = [each.student for each in ledger.standings.values()]
    if not drawn.latest:  # its numbers are the same for all
        copies, versions = [Copy("", "")], None
    elif versions:
        copies = [Copy(f"Version {key}", id) for key, id in drawn.versions(versions).items()]
    elif students:
        copies = [Copy(str(each), each.id, is_named=True) for each in students]
    else:
        raise MissmarkError("There are no students to print for. Load a roster, or use --versions.")
    with own.blaming(ledger.course.root):
        files = dict(_pages(ledger, drawn, copies))
        coded = [
            each for each in ledger.facts.questions if drawn.problem("", each.id).handout.inputs
        ]
    marks, by_hand = mark_headings(ledger), {cell for each in coded for cell in each.marks}
    typed = {text: cell for text, cell in answer_headings(ledger).items() if cell not in by_hand}
    sheets = {"marks.csv": list(marks.values())}
    if typed:
        sheets["answers.csv"] = [*typed, *(marks[c] for c in marks if c not in typed.values())]
    for name, headings in sheets.items():
        header = ["Student ID", "Name", *["Version"] * bool(versions), *headings]
        rows = [[each.id, each.name, *[""] * (len(header) - 2)] for each in students]
        if not _is_filled_in(top / ledger.name / name):
            files[name] = to_csv([header, *rows])
    for name, content in files.items():
        write_whole(top / ledger.name / name, content)
    return {top / ledger.name / name: name in files for name in (*files, *sheets)}


def _is_filled_in(path: Path) -> bool:
    """Whether a row has more than an id and a name, or the file has been saved in another form."""
    lines = path.read_text("utf-8", errors="replace").splitlines() if path.exists() else []
    return any(len(row) < 3 or any(row[2:]) for row in csv.reader(lines[1:]))


def _pages(ledger: Ledger, drawn: Drawn, copies: list[Copy]) -> Iterator[tuple[str, bytes]]:
    for name, step in ("questions", "release"), ("keys", "source"):
        cells: list[Any] = []
        for file in ledger.cells.notebooks if not ledger.facts.questions else ():
            cells += as_they_are(ledger.notebook(step, file).get("cells", ()))
        values = {"ledger": ledger, "copies": copies, "drawn": drawn, "cells": cells}
        page = render("printed.html", **values, keys=name == "keys", solved=solved)
        yield f"{name}.html", page
