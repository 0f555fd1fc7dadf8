"""Commands that start a course and set work."""

from pathlib import Path

import click

from missmark.cli import options
from missmark.cli.options import FILE, FOLDER, course_here
from missmark.cli.saying import say, show_changes, show_list, show_terms
from missmark.errors import MissmarkError

id_column = click.option("--id-column", metavar="HEADING", help="The roster's column of ids.")


@click.command()
@click.argument("directory", type=FOLDER)
@click.option("--roster", type=FILE, help="A CSV or xlsx file from a registrar or an LMS.")
@id_column
@options.encoding
def init(directory: Path, roster: Path | None, id_column: str | None, encoding: str | None) -> None:
    """Start a course, or add Missmark to an nbgrader course."""
    from missmark.course.enrolling.enrol import enrol
    from missmark.course.enrolling.init import init as start
    from missmark.course.enrolling.roster_file import read_roster

    students = read_roster(roster, id_column, encoding) if roster else None
    course = start(directory)
    if students:
        show_changes(enrol(course, students))
    say(f"The course is in {course.root}. Run `missmark assign` there.")


@click.command()
@click.argument("file", type=FILE, required=False)
@id_column
@options.encoding
@click.option("--drop-absent", is_flag=True, help="Drop the students who are not in FILE.")
@click.option("--renamed", is_flag=True, help="A new name under an old id is the same person's.")
def roster(
    file: Path | None, id_column: str | None, encoding: str | None, drop_absent: bool, renamed: bool
) -> None:
    """List the students, or update them from a newer roster."""
    from missmark.course.base.database import transaction
    from missmark.course.base.roster import load_roster
    from missmark.course.enrolling.enrol import enrol
    from missmark.course.enrolling.roster_file import read_roster

    course = course_here()
    if file:
        listed = read_roster(file, id_column, encoding)
        show_changes(enrol(course, listed, drop_absent=drop_absent, renamed=renamed))
    elif drop_absent or id_column or renamed:
        raise MissmarkError("Name the roster's file.")
    else:
        with transaction(course) as db:
            students = load_roster(db).students.values()
        for student in students:
            say(f"{student} {student.email}".strip() + " dropped" * student.dropped)


def _listed(_: object, __: object, values: tuple[str, ...]) -> list[str]:
    return [item for value in values for item in value.replace(",", " ").split()]


@click.command()
@click.argument("name")
@click.option(
    "--lessons",
    multiple=True,
    callback=_listed,
    metavar="1,4",
    help="Their check and written problems.",
)
@click.option(
    "--problems",
    multiple=True,
    callback=_listed,
    metavar="ID,...",
    help="From the bank or problems/.",
)
@click.option("--workbook", type=int, metavar="N", help="Set lesson N whole, the same for all.")
@click.option("--points", help="The total, or ID=N,... By default a mark is a point.")
@options.due
@options.timezone
@options.late_policy
@click.option("--attach", multiple=True, type=FILE, help="A file to release with the paper.")
def assign(name: str, **given: object) -> None:
    """Set an assignment with different numbers for each student, or change what is given."""
    from missmark.course.assigning.assign import Request
    from missmark.course.assigning.assign import assign as release

    done = release(course_here(), name, Request(**given))  # type: ignore[arg-type]
    show_list("Check these with `missmark preview`", done.cautions)
    ledger = done.ledger
    say(
        f"{name}: {', '.join(ledger.settings.problems)}; {ledger.max_score:g} points. "
        f"{ledger.terms}"
    )
    if done.is_first_from_the_bank:
        say(
            "The built-in problems' keys are open source, so the test that can be trusted is an "
            "invigilated one: see `missmark print`."
        )
    show_list("Give every student these files", done.files)
    say(f"They answer in {name}.ipynb or, with nothing to install, in {name}.html.")


@click.command()
@options.assignment
@options.due
@options.timezone
@options.late_policy
def deadline(name: str, due: str | None, timezone: str | None, late_policy: str | None) -> None:
    """Show or change an assignment's due date and late policy."""
    from missmark.course.marking.decisions import set_deadline

    show_terms(set_deadline(course_here(), name, due, timezone, late_policy))


@click.command()
@options.assignment
@click.argument("students", nargs=-1, required=True)
@click.option("--until", help="A date and time, in the due date's zone.")
@click.option("--days", type=click.FloatRange(0, 1000), help="After the due date; 0 withdraws it.")
def extend(name: str, students: tuple[str, ...], until: str | None, days: float | None) -> None:
    """Give students more time. It replaces any extension that they had."""
    from missmark.course.marking import decisions

    if (until is None) == (days is None):
        raise MissmarkError("Give either --until or --days.")
    show_terms(decisions.extend(course_here(), name, students, until or days or 0))


COMMANDS: list[click.Command] = [init, roster, assign, deadline, extend]
