"""Making a folder into an ordinary nbgrader course that Missmark grades."""

from pathlib import Path

from missmark.course.base.configuration import add_our_lines, append
from missmark.course.base.course import Course
from missmark.course.base.database import create_gradebook, note_record
from missmark.course.ledger.opening import with_record

_PRIVATE = [
    "/.missmark/",
    "/gradebook.db*",
    "/submitted/",
    "/earlier/",
    "/autograded/",
    "/feedback/",
    "/reports/",
    "/exports/",
    "/marking/",
    "/print/",
    "/*.csv",
    "/*.xls*",
    "/*.zip",
    "*.preview.html",
]


def init(root: Path) -> Course:
    """Add whatever is missing. It is safe to repeat, and to run on an existing nbgrader course."""
    root.mkdir(parents=True, exist_ok=True)
    add_our_lines(root)
    ignore = root / ".gitignore"
    ignored = ignore.read_bytes().splitlines() if ignore.exists() else []
    if unlisted := [line for line in _PRIVATE if line.encode() not in ignored]:
        heading = "# The course secret and students' data. Back these up somewhere private."
        append(ignore, "\n".join([heading, *unlisted, ""]))
    course = Course.load(root)
    for folder in course.directory.source_directory, "problems":
        (course.root / folder).mkdir(exist_ok=True)
    create_gradebook(course)
    note_record(with_record(course))
    return course
