"""One module for each LMS: how it names files, and the sheets that it gives out and takes in."""

from missmark.course.lms import blackboard, brightspace, canvas, moodle
from missmark.course.lms.interface import Label, Layout, System
from missmark.course.lms.sheets import Table
from missmark.errors import MissmarkError

SYSTEMS: dict[str, System] = {  # those with the more distinctive names and headings first
    "blackboard": blackboard,
    "brightspace": brightspace,
    "moodle": moodle,
    "canvas": canvas,
}
_LONGEST = 400  # characters: far above any real name, and it keeps the patterns quick


def label_of(name: str) -> Label | None:
    """What an LMS added to the name of a file or folder, if it did."""
    return next(filter(None, (each.label(name[:_LONGEST]) for each in SYSTEMS.values())), None)


def layout_of(table: Table) -> Layout:
    if found := next(filter(None, (each.layout(table) for each in SYSTEMS.values())), None):
        return found
    raise MissmarkError(
        f"{table.source} is not a Moodle grading worksheet, or a gradebook download from Canvas, "
        "Blackboard or Brightspace with a column of points."
    )
