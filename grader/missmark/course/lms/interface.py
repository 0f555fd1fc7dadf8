"""What every LMS's module gives."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from missmark.course.base.students import Student
from missmark.course.lms.sheets import Table

Rows = list[list[str]]
Scores = list[tuple[Student, str]]


@dataclass(frozen=True)
class Sender:
    """One account on an LMS. It is the same for every file and attempt from that account."""

    lms: str
    id: str
    name: str = ""
    user_id: str = ""  # the LMS's own number for a person, which its roster gives too
    login: str = ""  # the assignment's title, an underscore, and the username
    may_be_group: bool = False  # groups are numbered apart from people, but look the same

    @property
    def account(self) -> str:
        return f"{self.lms}:{self.id}"


@dataclass(frozen=True)
class Label:
    """What an LMS added to the name of one file or folder."""

    sender: Sender
    file: str  # the student's own name for it; empty for a folder, or a file that the LMS made
    clock: datetime | None = None  # local time, in a zone that the LMS does not name
    late: bool | None = None
    upload: int | None = None  # Canvas numbers files as they arrive


@dataclass(frozen=True)
class Item:
    """A column of marks in an LMS's sheet."""

    place: int
    title: str
    most: str  # its maximum, as written

    @property
    def points(self) -> float | None:
        return read_number(self.most)


@dataclass(frozen=True)
class Layout:
    lms: str
    items: list[Item]
    before: list[int]  # the columns to send back on either side of one item, and so no other marks
    after: list[int]
    blank_erases: bool = False


class System(Protocol):
    FRESH_NOTE: str
    FEEDBACK_NOTE: str  # where to upload a zip of feedback

    def label(self, name: str) -> Label | None: ...

    def feedback_name(self, name: str, label: Label, page: str) -> str:
        """A page's name in a zip of feedback, from the name that has this label. Empty if none."""

    def layout(self, table: Table) -> Layout | None: ...

    def fresh(self, scores: Scores, title: str, most: str) -> Rows:
        """A file to import, made from the roster alone."""


def items_in(table: Table, heading: re.Pattern[str], most: list[str] | None = None) -> list[Item]:
    found = {at: heading.fullmatch(text) for at, text in enumerate(table.header)}
    return [
        Item(at, each["title"], most[at] if most else each.groupdict().get("most") or "")
        for at, each in found.items()
        if each
    ]


def read_number(text: str) -> float | None:
    """Read a number as an LMS writes it: 1,5 is one and a half, and 1,000 a thousand."""
    text = re.sub(r",(?=\d{3}(\D|$))|\.(?=\d{3},)", "", text).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+(\.\d+)?", text) else None
