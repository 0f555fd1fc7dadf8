"""Missmark's lines in a course's nbgrader_config.py."""

from pathlib import Path

from missmark.course.base.files import write_whole

HEADING = """\
# nbgrader's settings for this course. Put your own above these lines, which make
# nbgrader's commands and Formgrader give the same marks as Missmark's.
"""
LINES = """\
try:
    from missmark.course.grading.config import configure

    configure(get_config())  # noqa: F821
except Exception as error:  # nbgrader would carry on, and grade with no sandbox
    raise SystemExit(f"This course needs Missmark, which can't be loaded: {error!r}") from error
"""


def append(path: Path, text: str) -> None:
    before = path.read_bytes() if path.exists() else b""
    write_whole(path, before + b"\n\n" * bool(before) + text.encode())


def add_our_lines(root: Path) -> None:
    path = root / "nbgrader_config.py"
    if not (path.exists() and b"missmark.course.grading.config" in path.read_bytes()):
        append(path, "c = get_config()  # noqa: F821\n\n" + HEADING + LINES)
