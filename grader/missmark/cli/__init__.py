"""The `missmark` command. Each command imports its machinery only when it runs."""

from typing import Any

import click

from missmark.cli import (
    authoring_commands,
    grading_commands,
    marking_commands,
    practice_commands,
    returning_commands,
    setting_commands,
    site_commands,
    workbook_commands,
)
from missmark.cli.starting import start_quickly
from missmark.errors import MissmarkError
from missmark.study.output import spell_out_symbols


class Commands(click.Group):
    """Lists commands in the order of use, and shows refusals as plain messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except MissmarkError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            named = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{named}{error.strerror or error}.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="missmark")
def main() -> None:
    """Learn to judge predictions, or grade a class that is learning to."""
    spell_out_symbols()
    start_quickly()


for module in (
    workbook_commands,
    practice_commands,
    site_commands,
    authoring_commands,
    setting_commands,
    grading_commands,
    marking_commands,
    returning_commands,
):
    for command in module.COMMANDS:
        main.add_command(command)
