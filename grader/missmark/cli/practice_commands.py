"""Commands for exam practice. They use the record of the workbook that they are run in."""

from pathlib import Path

import click


@click.command()
@click.argument("topic", default="review")
@click.option("--count", type=click.IntRange(1), help="Stop after this many questions.")
@click.option("--list", "list_topics", is_flag=True, help="List the topics.")
@click.option("--exam-style", is_flag=True, help="Ask one question with five options.")
def drill(topic: str, count: int | None, list_topics: bool, exam_style: bool) -> None:
    """Practise on fresh variants.

    TOPIC is a lesson's number, a skill, a problem's id, a variant's code or "all". Without one,
    your record chooses what to review.
    """
    from missmark.study.practice.choosing import shared_topics, topics
    from missmark.study.practice.drill import Drill
    from missmark.study.practice.record import current_record
    from missmark.study.practice.terminal import run_drill

    if list_topics:
        listed = topics() | shared_topics()
        click.echo("\n".join(f"{name:23} {label}" for name, label in listed.items()))
    else:
        run_drill(Drill(current_record(), topic, exam_style=exam_style), count)


@click.command()
@click.argument("which", metavar="[STYLE|CODE]", required=False)
@click.option("--minutes", type=float, help="Time allowed.")
@click.option(
    "--print",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the exam and its answer key in this folder, to work by hand.",
)
def exam(which: str | None, minutes: float | None, folder: Path | None) -> None:
    """Sit a timed mock exam, or print one.

    STYLE is "costs", "rating", "lapses", or "mixed" for multiple choice. CODE repeats an earlier
    exam. One that you left unfinished carries on, with its own clock.
    """
    from missmark.study.practice.printing import save_for_printing
    from missmark.study.practice.record import current_record
    from missmark.study.practice.sitting import Sitting, choose_exam
    from missmark.study.practice.terminal import run_exam

    if folder:
        for path in save_for_printing(choose_exam(which or "costs"), folder):
            click.echo(f"Saved {path}")
        return
    record = current_record()
    if left := Sitting.unfinished(record, which):
        click.echo(f"Going back to {left.code}, which you left unfinished: {left.clock}.")
    run_exam(left or Sitting.start(record, choose_exam(which or "costs"), minutes))


@click.command()
def progress() -> None:
    """Show your mastery by skill, recurring mistakes and what to do next."""
    from missmark.study.practice.mastery import Progress
    from missmark.study.practice.record import current_record

    click.echo(Progress(current_record()))


COMMANDS: list[click.Command] = [drill, exam, progress]
