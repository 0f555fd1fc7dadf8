"""Commands for working through the lessons."""

import json
import subprocess
import sys
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--no-open", is_flag=True, help="Copy the notebooks without starting JupyterLab.")
def study(folder: Path | None, no_open: bool) -> None:
    """Copy the workbook to DIR, never over your work, and open it.

    Without DIR, it is the workbook that you are in, or else the folder "workbook".
    """
    from missmark.study import workbook
    from missmark.study.practice.record import move_into_workbook

    folder = folder or workbook.workbook_around(Path.cwd()) or Path("workbook")
    for line in workbook.copy_workbook(folder):
        click.echo(line)
    if move_into_workbook(Path.cwd()):
        click.echo("Moved the record of your earlier practice into it.")
    workbook.trust_lessons()
    if not no_open:
        click.echo("Starting JupyterLab. Keep this window open while you work; Ctrl-C stops it.")
        command, environment = workbook.lab_command(), workbook.lab_environment()
        with subprocess.Popen(command, cwd=folder, env=environment) as lab:
            while lab.poll() is None:
                try:
                    lab.wait()
                except KeyboardInterrupt:
                    continue  # JupyterLab has the same Ctrl-C, and asks before it stops
        sys.exit(lab.returncode)


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the marks as JSON.")
def check(notebook: Path, as_json: bool) -> None:
    """Run a lesson's notebook afresh and mark it. The file is not changed."""
    from missmark.study.check import check as run_and_mark

    scores, errors = run_and_mark(notebook)
    if as_json:
        click.echo(json.dumps(scores.to_json() | {"errors": errors}, indent=2))
    else:
        click.echo("\n".join([*errors, str(scores)]))


COMMANDS: list[click.Command] = [study, check]
