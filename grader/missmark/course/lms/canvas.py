"""Canvas."""

import re

from missmark.course.base.students import plain
from missmark.course.lms.interface import Label, Layout, Rows, Scores, Sender, items_in
from missmark.course.lms.sheets import Table

FRESH_NOTE = ""
FEEDBACK_NOTE = "Upload it with Re-Upload Submissions, on the assignment's page in Canvas."
_FILE = re.compile(
    r"(?:(?P<name>.*?)[_-])??(?:(?P<late>LATE|late)_)?(?P<id>anon_[A-Za-z0-9]+|\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_ITEM = re.compile(r"(?P<title>.+) \(\d+\)")
# Its importer wants these first, and in this order.
_IDS = "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"


def label(name: str) -> Label | None:
    found = _FILE.fullmatch(name)
    if not (found and (found["name"] or found["id"].startswith("anon"))):
        return None
    number = found["id"] if found["id"].isdigit() else ""
    sender = Sender("canvas", found["id"], found["name"] or "", user_id=number)
    return Label(sender, found["file"] or "", None, bool(found["late"]), int(found["upload"] or 0))


def feedback_name(name: str, label: Label, page: str) -> str:
    """Name the feedback as the kind of file that was sent, since Canvas gives it that name."""
    kind = "ipynb" if label.file.lower().endswith(".ipynb") else "html"
    return f"{name.removesuffix(label.file)}feedback.{kind}" if label.upload else ""


def is_gradebook(table: Table) -> bool:
    headings = set(map(plain, table.header))
    return "id" in headings and (
        bool(headings & {"sisuserid", "sisloginid"}) or {"student", "section"} <= headings
    )


def is_filler(table: Table, cells: list[str]) -> bool:
    """Whether a row is one that Canvas adds for points, posting policies or its Test Student."""
    if not is_gradebook(table):
        return False
    row = dict(zip(map(plain, table.header), cells, strict=False))
    name = row.get("student") or row.get("lastname", "") + row.get("firstname", "")
    if plain(name) in ("studenttest", "teststudent"):
        return not row.get("sisuserid")
    return not row["id"] and plain(name) in ("", "pointspossible")


def layout(table: Table) -> Layout | None:
    if not is_gradebook(table):
        return None
    headings = list(map(plain, table.header))
    possible = (cells for _, cells in table.rows if "pointspossible" in map(plain, cells))
    ids = [headings.index(heading) for heading in _IDS.split() if heading in headings]
    return Layout("canvas", items_in(table, _ITEM, next(possible, None)), ids, [], True)


def fresh(scores: Scores, title: str, most: str) -> Rows:
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", most],
    ]
    for student, score in scores:
        name = ", ".join(filter(None, [student.last_name, student.first_name])) or student.id
        is_other_id = student.id in (student.lms_user_id, student.username)
        number = student.number or ("" if is_other_id else student.id)
        rows.append([name, student.lms_user_id, number, student.username, "", score])
    return rows
