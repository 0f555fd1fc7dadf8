"""The command that publishes the workbook as one web page."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Write DIR/index.html: the workbook for a browser, with nothing to install.

    Building it needs Node.js and, the first time, a network for npm and pip.
    """
    from missmark.study.site.publishing import publish

    click.echo("Building the site, which takes a minute or two.")
    page = publish(folder)
    size = page.stat().st_size / 1e6
    click.echo(f"Wrote {page} ({size:.0f} MB). Open it, pass it on, or put it on any web host.")


COMMANDS: list[click.Command] = [site]
