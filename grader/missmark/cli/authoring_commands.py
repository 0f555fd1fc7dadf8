"""Commands for finding and writing problems."""

import sys
from pathlib import Path

import click

MOST_FAULTS = 10


@click.command()
@click.argument("words", nargs=-1)
def problems(words: tuple[str, ...]) -> None:
    """List the built-in problems and the course's own, or those that mention WORDS."""
    from missmark.problems import listing, own

    own_problems, errors = own.available(own.root_from(Path.cwd()))
    found = listing.entries(list(own_problems.values()), words)
    rows = [("Id", "Title", "Lesson", "Marks"), *(map(str, entry) for entry in found)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
    click.echo("\n".join(lines) if found else f"No problem mentions {' and '.join(words)}.")
    for name, error in errors.items():
        click.echo(f"Left out {own.FOLDER}/{name}. {error}", err=True)


@click.command()
@click.argument("problem")
@click.option("--seeds", default=200, type=click.IntRange(1, 10_000), help="Variants to test.")
@click.option("--open/--no-open", "browse", default=None, help="By default, only in a terminal.")
def preview(problem: str, seeds: int, browse: bool | None) -> None:
    """Open a problem, by id or file, as a student will see it, and test it across seeds."""
    import webbrowser

    from rich.console import Console
    from rich.markdown import Markdown

    from missmark.problems import own
    from missmark.problems.preview import previews

    found = previews(own.root_from(Path.cwd()), problem, seeds)
    for each in found:
        page = Path(f"{each.shown.id}.preview.html")
        page.write_text(each.html, encoding="utf-8")
        wanted = sys.stdout.isatty() if browse is None else browse
        if not (wanted and webbrowser.open(page.resolve().as_uri())):
            Console().print(Markdown(each.markdown))
        click.echo(
            f"\n{each.shown.id}: {seeds} seeds tested, {each.distinct} different sets of "
            f"numbers, {len(each.faults)} faults. The page is {page}."
        )
        for fault in each.faults[:MOST_FAULTS]:
            click.echo(f"  {fault}")
    if any(each.faults for each in found):
        raise SystemExit(1)


COMMANDS: list[click.Command] = [problems, preview]
