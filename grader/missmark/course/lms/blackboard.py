"""Blackboard."""

import re
from contextlib import suppress
from datetime import datetime

from missmark.course.lms.interface import Label, Layout, Rows, Scores, Sender, items_in
from missmark.course.lms.sheets import Table

FRESH_NOTE = (
    "Blackboard will make a new column of this. To fill in one that exists, download the "
    "gradebook and give it with --sheet."
)
FEEDBACK_NOTE = "Blackboard has no way to upload many feedback files at once."
_FILE = re.compile(r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_ITEM = re.compile(r"(?P<title>.+?) ?(?:\[[^\]\d]*(?P<most>\d[\d.,]*)?[^\]]*\] ?)?\|\d+")


def label(name: str) -> Label | None:
    if found := _FILE.fullmatch(name):
        sender = Sender("blackboard", found["stem"], login=found["stem"])
        with suppress(ValueError):
            clock = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            return Label(sender, found["file"] or "", clock)
    return None


def feedback_name(name: str, label: Label, page: str) -> str:
    return ""


def layout(table: Table) -> Layout | None:
    items = items_in(table, _ITEM)
    others = sorted({*range(len(table.header))} - {item.place for item in items})
    return Layout("blackboard", items, others, []) if items else None


def fresh(scores: Scores, title: str, most: str) -> Rows:
    rows = [[s.last_name, s.first_name, s.username or s.id, s.number, score] for s, score in scores]
    return [["Last Name", "First Name", "Username", "Student ID", title], *rows]
