"""Feedback pages in one zip, named as the LMS that the work came from wants for an upload."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from missmark.course.base.attempts import in_order
from missmark.course.base.files import write_whole
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms import SYSTEMS, label_of


@dataclass(frozen=True)
class FeedbackZip:
    path: Path
    advice: str
    left_out: list[str]  # students whose pages the LMS could not place


def write_bundles(ledger: Ledger, pages: Mapping[str, Path]) -> list[FeedbackZip]:
    """Write a zip for the LMS that most work came from, and one by student id for the rest."""
    named = {id: _lms_name(ledger, id) for id in pages}
    systems = [lms for lms, _ in named.values() if lms]
    lms = max(sorted(set(systems)), key=systems.count, default="")
    placed = {name: id for id, (its, name) in named.items() if its == lms and name}
    others = {f"{id}-{ledger.name}.html": id for id in pages.keys() - placed.values()}
    advice = SYSTEMS[lms].FEEDBACK_NOTE if lms else ""
    by_id = "Its pages are named by student id, to send one by one."
    wanted = [(placed, advice), (others, by_id)] if placed else [(others, f"{advice} {by_id}")]
    zips = []
    for suffix, (members, note) in zip(("", "-others"), [*wanted, ({}, "")], strict=False):
        path = ledger.course.root / "exports" / f"{ledger.name}-feedback{suffix}.zip"
        if members:
            write_whole(path, _zipped({name: pages[id] for name, id in members.items()}))
            zips.append(FeedbackZip(path, note.strip(), sorted(members.values()) * bool(suffix)))
        else:
            path.unlink(missing_ok=True)  # it could hold pages that are now held back
    return zips


def _lms_name(ledger: Ledger, student: str) -> tuple[str, str]:
    """The LMS of the student's latest hand-in, and the name that it wants, if it has a route."""
    for attempt in reversed(in_order(ledger.entry(student))):
        for piece in attempt.source.split("/"):
            if label := label_of(piece):
                lms, page = label.sender.lms, f"{ledger.name}-feedback.html"
                # The LMS gives the page to whoever has that number, which may not be the student.
                unless_known = None if label.sender.may_be_group else student
                is_theirs = ledger.facts.accounts.get(label.sender.account, unless_known) == student
                return lms, SYSTEMS[lms].feedback_name(piece, label, page) if is_theirs else ""
    return "", ""


def _zipped(pages: Mapping[str, Path]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, path in sorted(pages.items()):
            page = path.read_bytes()
            archive.writestr(name, _as_notebook(page) if name.endswith(".ipynb") else page)
    return packed.getvalue()


def _as_notebook(page: bytes) -> bytes:
    """A notebook that shows the page, for an LMS that will name it as the student's file."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    hidden = {"jupyter": {"source_hidden": True}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": hidden,
        "outputs": [output],
    }
    cell |= {"source": "# Your feedback is below. Don't run this cell.", "execution_count": None}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook, ensure_ascii=False).encode()
