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
@click.option("--early", is_flag=True, help="Include students whose deadline has not passed.")
def feedback(name: str, early: bool) -> None:
    """Write each student a page of marks, mistakes and solutions, and a zip for the LMS."""
    from missmark.course.ledger.term import still_working
    from missmark.course.pages.bundle import write_bundles
    from missmark.course.pages.feedback_pages import write_feedback

    done = write_feedback(course_here(), name, early=early)
    show_standings(done.ledger)
    show_ids("No marks now, so their earlier pages were left alone", done.left)
    show_ids("Held back until their own deadline passes, or with --early", done.held_back)
    for bundle in write_bundles(done.ledger, done.written):
        say(f"{bundle.path}: {bundle.advice}")
        show_ids("It is for those whose work did not come from the LMS", bundle.left_out)
    if done.written and (waiting := still_working(done.ledger)):
        say(f"The pages hold solutions, and time has not run out for {len(waiting)} of the class.")
    example = "".join(f", such as {path}" for path in list(done.written.values())[:1])
    say(f"Pages written: {len(done.written)}{example}")


@click.command()
@options.any_assignment
def status(name: str | None) -> None:
    """Show every assignment, or one, and what it is waiting for."""
    from missmark.course.base.points import figure
    from missmark.course.ledger.ledger import read
    from missmark.course.ledger.term import Term, waits_for

    term = Term([read(course_here(), name)], {}) if name else Term.read(course_here())
    for ledger in term.ledgers:
        if name:
            show_standings(ledger)
        else:
            counts = ", ".join(f"{count} {each}" for each, count in ledger.counts().items())
            say(f"{ledger.name}, out of {figure(ledger.max_score)}: {counts or 'no students'}.")
        for step in list(waits_for(ledger)) or [f"finished: missmark export {ledger.name}"]:
            say(f"  {step}")
    for broken, fault in term.faults.items():
        say(f"{broken}: {fault}")


@click.command()
@options.any_assignment
@options.output(".html", "reports/NAME.html")
def report(name: str | None, output: Path | None) -> None:
    """Write a page on the class: scores, and what to reteach. With no name, on the term."""
    from missmark.course.ledger.ledger import read
    from missmark.course.ledger.term import Term
    from missmark.course.pages.report import write_report
    from missmark.course.pages.term_report import write_term_report

    if name:
        path = write_report(ledger := read(course_here(), name), output)
        show_standings(ledger)
    else:
        path = write_term_report(Term.read(course_here()), output)
    say(f"The report is {path}")


@click.command()
@options.any_assignment
@click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False))
@click.option("--sheet", type=FILE, help="The LMS's own downloaded sheet, to fill in a copy of.")
@click.option("--column", metavar="TITLE", help="The assignment's title in the LMS, if not NAME.")
@click.option("--rescale", is_flag=True, help="Scale scores to the sheet's maximum.")
@options.encoding
@options.output(".csv", "exports/NAME.csv", dash=True)
@click.option("--replace", is_flag=True, help="Overwrite a file that has scores not known now.")
@click.option("--missing-as-zero", is_flag=True, help="Score 0 for work missing past its deadline.")
def export(
    name: str | None,
    form: str | None,
    sheet: Path | None,
    column: str | None,
    rescale: bool,
    encoding: str | None,
    output: Path | None,
    replace: bool,
    missing_as_zero: bool,
) -> None:
    """Write marks as CSV or for an LMS. With no name, the term's totals. Unknown is never 0."""
    from missmark.course.exporting.export import as_table, for_lms, term_table
    from missmark.course.exporting.filling import fill
    from missmark.course.ledger.ledger import read
    from missmark.course.ledger.term import Term, zero_the_missing

    if not name and (sheet or form not in (None, "csv")):
        raise MissmarkError("An LMS adds up its own columns, so name the assignment to export.")
    if sheet and output and output.exists() and output.samefile(sheet):
        raise MissmarkError("That would overwrite the LMS's sheet. Give --output another name.")
    if rescale and not sheet:
        raise MissmarkError("--rescale takes the LMS's maximum from its sheet: add --sheet.")
    course = course_here()
    term = Term([read(course, name)], {}) if name else Term.read(course)
    for ledger in term.ledgers if missing_as_zero else ():
        zero_the_missing(ledger)
    if not name:
        table = term_table(term)
    elif sheet:
        table = fill(term.ledgers[0], sheet, column or name, rescale, encoding)
        if form not in (None, table.form):
            raise MissmarkError(
                f"{sheet.name} is from {table.form.title()}, so it can't be {form}."
            )
    elif form and form != "csv":
        table = for_lms(term.ledgers[0], form, column or name)
    else:
        table = as_table(term.ledgers[0])
    printing = output == Path("-")
    show_list("Note", table.remarks, printing)
    for ledger in term.ledgers:
        show_standings(ledger, printing)
    if printing:
        click.echo(table.content, nl=False)
    else:
        file = f"{name or 'term-totals'}{'' if table.form == 'csv' else '-' + table.form}.csv"
        path = table.save(output or course.root / "exports" / file, replacing=replace)
        say(f"The marks are in {path}")


@click.command()
@click.argument("directory", type=FOLDER)
@click.option("--students", default=30, show_default=True, type=click.IntRange(1, 5000))
def demo(directory: Path, students: int) -> None:
    """Take a simulated class through the whole cycle."""
    from missmark.course.demo.cycle import run_demo

    done = run_demo(directory, students, say)
    show_standings(done.ledger)
    for what, path in done.files.items():
        say(f"{what}: {path}")


COMMANDS: list[click.Command] = [feedback, report, export, status, demo]
