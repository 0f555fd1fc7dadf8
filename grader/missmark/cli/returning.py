"""Commands that give the marks back."""

from pathlib import Path

import click

from missmark.cli import options
from missmark.cli.options import FILE, FOLDER, course_here
from missmark.cli.saying import say, show_ids, show_list, show_standings
from missmark.errors import MissmarkError

FORMATS = ["csv", "canvas", "moodle", "blackboard", "brightspace"]


@click.command()
@options.assignment
def feedback(name: str) -> None:
    """Write each student a page of marks, mistakes and worked solutions."""
    from missmark.course.pages.feedback import still_working, write_feedback

    done = write_feedback(course_here(), name)
    show_standings(done.ledger)
    show_ids("No marks now, so their earlier pages were left alone", done.left)
    if waiting := still_working(done.ledger):
        say(f"The pages hold solutions, and time has not run out for {len(waiting)} of the class.")
    example = "".join(f", such as {path}" for path in list(done.written.values())[:1])
    say(f"Pages written: {len(done.written)}{example}")


@click.command()
@options.assignment
@options.output(".html", "reports/NAME.html")
def report(name: str, output: Path | None) -> None:
    """Write a page on the class: scores, mistakes to reteach, and who needs attention."""
    from missmark.course.ledger.ledger import read
    from missmark.course.pages.report import write_report

    ledger = read(course_here(), name)
    path = write_report(ledger, output)
    show_standings(ledger)
    say(f"The report is {path}")


@click.command()
@options.assignment
@click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False))
@click.option("--sheet", type=FILE, help="The LMS's own downloaded sheet, to fill in a copy of.")
@click.option("--column", metavar="TITLE", help="The assignment's title in the LMS, if not NAME.")
@click.option("--rescale", is_flag=True, help="Scale scores to the sheet's maximum.")
@options.encoding
@options.output(".csv", "exports/NAME.csv", dash=True)
@click.option("--replace", is_flag=True, help="Overwrite a file that has scores not known now.")
def export(
    name: str,
    form: str | None,
    sheet: Path | None,
    column: str | None,
    rescale: bool,
    encoding: str | None,
    output: Path | None,
    replace: bool,
) -> None:
    """Write the marks as plain CSV, or for an LMS. An unknown score is never a zero."""
    from missmark.course.exporting.export import as_table, for_lms
    from missmark.course.exporting.filling import fill
    from missmark.course.ledger.ledger import read

    if sheet and output and output.exists() and output.samefile(sheet):
        raise MissmarkError("That would overwrite the LMS's sheet. Give --output another name.")
    if rescale and not sheet:
        raise MissmarkError("--rescale takes the LMS's maximum from its sheet: add --sheet.")
    ledger = read(course_here(), name)
    if sheet:
        table = fill(ledger, sheet, column or name, rescale, encoding)
        if form not in (None, table.form):
            raise MissmarkError(
                f"{sheet.name} is from {table.form.title()}, so it can't be {form}."
            )
    else:
        table = (
            for_lms(ledger, form, column or name) if form and form != "csv" else as_table(ledger)
        )
    printing = output == Path("-")
    show_list("Note", table.remarks, printing)
    show_standings(ledger, printing)
    if printing:
        click.echo(table.content, nl=False)
    else:
        file = f"{name}{'' if table.form == 'csv' else '-' + table.form}.csv"
        path = table.save(output or ledger.course.root / "exports" / file, replacing=replace)
        say(f"The marks are in {path}")


@click.command()
@click.argument("directory", type=FOLDER)
@click.option("--students", default=30, show_default=True, type=click.IntRange(1, 5000))
def demo(directory: Path, students: int) -> None:
    """Take a simulated class through the whole cycle."""
    from missmark.course.demo.cycle import run_demo

    done = run_demo(directory, students, say)
    show_standings(done.ledger)
    say(f"One student's feedback is {done.feedback}")
    say(f"The marks are in {done.marks}")
    say(f"The report is {done.report}")


COMMANDS: list[click.Command] = [feedback, report, export, demo]
