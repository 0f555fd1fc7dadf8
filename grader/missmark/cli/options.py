"""Arguments and options that several of the course's commands take."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from missmark.course.base.course import Course

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
# Tab completion gives `source/hw1/` as readily as `hw1`.
assignment = click.argument("name", callback=lambda _, __, name: Path(name).name)
encoding = click.option("--encoding", help="Of a sheet that is not UTF-8, such as cp1252.")
due = click.option("--due", help='Such as "2027-03-05 17:00".')
timezone = click.option("--timezone", help="The due date's zone, such as America/Chicago.")
late_policy = click.option("--late-policy", help='none, zero, 20%, 10%/day or "10%/day up to 50%".')


def course_here() -> "Course":
    from missmark.course.ledger.opening import open_course

    return open_course(Path.cwd())
