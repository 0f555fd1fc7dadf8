"""Brightspace."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from missmark.course.base.students import plain
from missmark.course.base.times import read_time
from missmark.course.lms.interface import Label, Layout, Rows, Scores, Sender, items_in
from missmark.course.lms.sheets import Table
from missmark.errors import MissmarkError

FRESH_NOTE = ""
FEEDBACK_NOTE = "Upload it with Add Feedback Files, on the assignment's Submissions page."
_FILE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}.*?\d(?: ?[AaPp]\.?[Mm]\.?)?)"
    r"(?: - (?P<file>.+))?"
)
_ITEM = re.compile(r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<most>[\d.,]+).*)?")


def label(name: str) -> Label | None:
    if not (found := _FILE.fullmatch(name)):
        return None
    sender = Sender("brightspace", found["id"], found["name"])
    return Label(sender, found["file"] or "", _clock(found["time"]))


def feedback_name(name: str, label: Label, page: str) -> str:
    return f"{name.removesuffix(label.file)}{page}" if label.file else f"{name}/{page}"


def _clock(text: str) -> datetime | None:
    """Read the time in a file's name, where 9:05 PM is `905 PM` or `9_05 PM`."""
    text = re.sub(r"(?i)\b(\d{1,2})[_.]?(\d\d)( ?[ap]\.?m\.?)?$", r"\1:\2\3", text)
    with suppress(MissmarkError):
        return read_time(text, UTC).replace(tzinfo=None)
    return None


def layout(table: Table) -> Layout | None:
    items, headings = items_in(table, _ITEM), list(enumerate(map(plain, table.header)))
    keys = [at for at, heading in headings if heading in ("orgdefinedid", "username")]
    ends = [at for at, heading in headings if heading == "endoflineindicator"]
    return Layout("brightspace", items, keys, ends) if items else None


def fresh(scores: Scores, title: str, most: str) -> Rows:
    """A file to import, with one key column, since an empty one could be refused."""
    students = [student for student, _ in scores]
    by_login = all(each.username for each in students) and not all(s.number for s in students)
    header = ["Username" if by_login else "OrgDefinedId", f"{title} Points Grade"]
    rows = [[s.username if by_login else s.number or s.id, score, "#"] for s, score in scores]
    return [[*header, "End-of-Line Indicator"], *rows]
