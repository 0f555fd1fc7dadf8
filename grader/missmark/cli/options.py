"""Arguments and options that several of the course's commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from missmark.errors import MissmarkError

if TYPE_CHECKING:
    from missmark.course.base.course import Course

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
# Tab completion gives `source/hw1/` as readily as `hw1`.
assignment = click.argument("name", callback=lambda _, __, name: Path(name).name)
any_assignment = click.argument(
    "name", required=False, callback=lambda _, __, name: name and Path(name).name
)
encoding = click.option("--encoding", help="Of a sheet that is not UTF-8, such as cp1252.")
due = click.option("--due", help='Such as "2027-03-05 17:00".')
timezone = click.option("--timezone", help="The due date's zone, such as America/Chicago.")
late_policy = click.option("--late-policy", help='none, zero, 20%, 10%/day or "10%/day up to 50%".')


def output(suffix: str, default: str, dash: bool = False) -> Any:
    """An option for a file to write, which won't replace one of another kind."""

    def check(_: object, __: object, path: Path | None) -> Path | None:
        if (
            path
            and path.suffix.lower() != suffix
            and (path.is_file() or ".xls" in path.suffix or path.suffix == ".ods")
        ):
            raise MissmarkError(f"This writes a {suffix} file, so end the name with {suffix}.")
        return path

    kind = click.Path(dir_okay=False, allow_dash=dash, path_type=Path)
    return click.option(
        "--output", type=kind, callback=check, help=f"{'- prints it.  ' * dash}[default: {default}]"
    )


def is_json(path: Path) -> bool:
    """Whether it is a marker's file, whatever mail or a browser has renamed it, or their page."""
    with path.open("rb") as file:
        return file.read(8).lstrip(b"\xef\xbb\xbf").startswith((b"{", b"<!"))


def course_here() -> "Course":
    from missmark.course.ledger.opening import open_course

    return open_course(Path.cwd())
