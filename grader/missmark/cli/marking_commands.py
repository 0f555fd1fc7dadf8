"""Commands for what people mark: by question, on paper, and second thoughts about a question."""

from pathlib import Path

import click

from missmark.cli import options
from missmark.cli.options import FILE, course_here
from missmark.cli.saying import say, show_counts, show_grouped, show_standings
from missmark.errors import MissmarkError


@click.command()
@options.assignment
@click.argument("markers", nargs=-1)
@click.option("--student", multiple=True, help="All of this student's answers, marked or not.")
@click.option("--problem", multiple=True, help="Every answer to this problem, marked or not.")
def mark(name: str, markers: list[str], student: list[str], problem: list[str]) -> None:
    """Write each marker an offline page of the answers that wait for a person."""
    from missmark.course.ledger.ledger import read
    from missmark.course.marking.marking_pages import write_marking_pages

    ledger = read(course_here(), name)
    names = [each.strip() for text in markers for each in text.split(",") if each.strip()]
    pages = write_marking_pages(ledger, names, student, problem)
    show_counts(ledger)
    for page in pages:
        titles = dict.fromkeys(card.title.split()[0] for card in page.cards)
        say(f"{page.path}: {len(page.cards)} to mark, in {', '.join(titles)}")
    back = f"Take back the files that markers save with `missmark enter {name} FILE...`."
    say(back if pages else "No answer waits for a marker.")


@click.command()
@options.assignment
@click.argument("files", nargs=-1, required=True, type=FILE)
@options.encoding
def enter(name: str, files: list[Path], encoding: str | None) -> None:
    """Take in markers' saved files, or a sheet of answers or marks from paper."""
    from missmark.course.ledger.changes import changed_marks
    from missmark.course.ledger.ledger import editing
    from missmark.course.marking import from_sheets
    from missmark.course.marking.entering import Clerk, Entered, read_saved

    course, entered, sheets = course_here(), Entered(), {}
    saved = [(path.name, read_saved(path)) for path in files if options.is_json(path)]
    if paths := [path for path in files if not options.is_json(path)]:
        from missmark.course.grading.batch import grade

        with editing(course, name) as ledger:
            ledger.save()
            before = ledger.standings
            for path in paths:
                source = from_sheets.sheet_name(course.root, path)
                sheets[source] = from_sheets.read_sheet(ledger, path, encoding)
            for source, rows in sheets.items():
                emptied = from_sheets.file_rows(ledger, source, rows)
                entered.withdrawn += [(id, f"their work on paper, from {source}") for id in emptied]
        if any(each.attempt and not each.grading for each in ledger.standings.values()):
            say(f"Graded {len(grade(course, name).graded)}.")
    with editing(course, name) as ledger:
        clerk = Clerk(ledger, entered)
        before = before if paths else ledger.standings
        for source, each in saved:
            clerk.enter_file(source, each)
        for source, rows in sheets.items():
            from_sheets.enter_rows(clerk, source, rows)
    scored = {id: each for id, each in before.items() if each.score is not None}
    show_grouped("Marks that changed", changed_marks(scored, ledger))
    show_grouped("Withdrawn", entered.withdrawn)
    show_grouped("Not entered", entered.left_out)
    show_standings(ledger)
    if entered.clashes:
        say(
            f"Clashes: {entered.clashes}. Each lasts until its markers agree, you mark it again, "
            "or `missmark accept` keeps the first mark."
        )
    say(f"Entered {entered.new}; {entered.known} had been entered before.")


@click.command()
@options.assignment
@click.argument("items", metavar="PROBLEM[.PART]...", nargs=-1, required=True)
@click.option("--give", is_flag=True, help="Give everyone its marks, and keep the maximum.")
@click.option("--undo", is_flag=True, help="Mark it as it was set again.")
def drop(name: str, items: list[str], give: bool, undo: bool) -> None:
    """Take a problem or a part out of the marks, and show whose marks change."""
    from missmark.course.base.points import figure
    from missmark.course.ledger.changes import changed_marks
    from missmark.course.marking import decisions

    if give and undo:
        raise MissmarkError("Use either --give or --undo.")
    how = "undo" if undo else "give" if give else "drop"
    before, ledger = decisions.drop(course_here(), name, items, how)  # type: ignore[arg-type]
    show_grouped("Marks that changed", changed_marks(before, ledger))
    show_standings(ledger)
    lists = {"Dropped": ledger.settings.dropped, "Given to all": ledger.settings.given}
    said = "".join(f" {how}: {', '.join(each)}." for how, each in lists.items() if each)
    say(f"{name} is out of {figure(ledger.max_score)}.{said}")


@click.command("print")
@options.assignment
@click.option(
    "--versions", type=click.IntRange(1, 26), help="So many lettered versions, not one each."
)
def print_(name: str, versions: int | None) -> None:
    """Write an assignment for paper, with keys, and sheets for the results."""
    from missmark.course.ledger.ledger import read
    from missmark.course.pages.print_pages import write_printed

    for path, is_new in write_printed(read(course_here(), name), versions).items():
        say(str(path) if is_new else f"{path} is filled in, so it was left as it was.")
    say(f"Print from a browser. Fill in one of the sheets, then `missmark enter {name} SHEET`.")


COMMANDS: list[click.Command] = [mark, enter, drop, print_]
