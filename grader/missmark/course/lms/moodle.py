"""Moodle."""

import re

from missmark.course.lms.interface import Item, Label, Layout, Rows, Scores, Sender, read_number
from missmark.course.lms.sheets import Table
from missmark.errors import MissmarkError

FRESH_NOTE = (
    "This is for the gradebook's CSV import. For the assignment's own grading worksheet, "
    "download that and give it with --sheet."
)
FEEDBACK_NOTE = (
    "Upload it with Upload multiple feedback files in a zip, in the assignment's grading actions. "
    "The assignment's Feedback files setting must be on."
)
_FILE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_PARTICIPANT = re.compile(r"(\D{5,}?)(\d+)")


def label(name: str) -> Label | None:
    found = _FILE.fullmatch(name)
    sender = found and Sender("moodle", found["id"], found["name"], may_be_group=True)
    return Label(sender, found["file"]) if found and sender else None


def feedback_name(name: str, label: Label, page: str) -> str:
    """Name the page in a folder or not, as the download was: each Moodle reads what it writes."""
    return f"{name.removesuffix(label.file)}{page}" if label.file else f"{name}/{page}"


def participants(table: Table) -> dict[int, str]:
    """Each row's account, if the rows begin `Participant 12` in some language."""
    found = {number: _PARTICIPANT.fullmatch(cells[0]) for number, cells in table.rows}
    words = {each and each[1] for each in found.values()}
    if len(words) != 1 or len(table.header) < 5:
        return {}
    return {number: f"moodle:{each[2]}" for number, each in found.items() if each}


def layout(table: Table) -> Layout | None:
    """Find the grade's column in any language: just before a maximum that all rows share."""
    if not participants(table) or any(re.search(r" \(\d+\)$", each) for each in table.header):
        return None
    for at in reversed(range(3, len(table.header))):
        values = {read_number(cells[at]) for _, cells in table.rows}
        if len(values) == 1 and values.pop():
            item = Item(at - 1, table.header[at - 1], table.rows[0][1][at])
            return Layout("moodle", [item], [*range(at - 1)], [*range(at, len(table.header))])
    raise MissmarkError(f"{table.source} has no maximum grade. Set the assignment to use points.")


def fresh(scores: Scores, title: str, most: str) -> Rows:
    rows = [[who.number or who.id, who.username, who.email, score] for who, score in scores]
    return [["ID number", "Username", "Email address", title], *rows]
