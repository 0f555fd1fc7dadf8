"""Commands that take work in and mark it."""

from collections import Counter
from pathlib import Path

import click

from missmark.cli import options
from missmark.cli.options import FILE, course_here
from missmark.cli.saying import say, show_ids, show_list
from missmark.errors import MissmarkError


@click.command()
@options.assignment
@click.argument("download", metavar="ZIP_OR_DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--match", multiple=True, metavar="FILE=ID", help="Say whose a file is.")
@click.option("--times", type=FILE, help="Moodle's worksheet, or a sheet of ids and Submitted.")
@click.option("--on-time", is_flag=True, help="Work with no time and no LATE label was on time.")
@click.option("--timezone", help="Of the LMS's times, if it is not the due date's.")
@options.encoding
def collect(name: str, download: Path, match: tuple[str, ...], **given: object) -> None:
    """Take submissions from an LMS's zip, or a folder."""
    from missmark.course.base.standing import Status
    from missmark.course.collecting import collect as collecting

    matches = dict(each.rpartition("=")[::2] for each in match)
    if "" in matches:
        raise MissmarkError("Write --match as part of the file's name, then =, then the student.")
    found = collecting.collect(course_here(), name, download, collecting.Options(matches, **given))  # type: ignore[arg-type]
    ledger, missing = found.ledger, found.ledger.having(Status.MISSING)
    filed = [ledger.standings[id] for id in found.filed if id in ledger.standings]
    again = [id for id, how in found.filed.items() if how == collecting.RESUBMITTED]
    show_ids("Resubmitted, with the earlier work kept in earlier/", again)
    show_list("Moved", (f"from {old} to {new}" for old, new in found.moved.items()))
    show_ids("Matched by the id in the file", found.by_signature)
    show_list("Late", (f"{each.student.id}: {each.lateness}" for each in filed if each.lateness))
    untimed = [each.student.id for each in filed if ledger.terms.is_unsure(each.lateness)]
    show_ids("No hand-in time, so no score until you give --times or --on-time", untimed)
    unlabelled = [
        each.student.id for each in filed if each.is_seen_late and each.student.id not in untimed
    ]
    show_ids(
        "Not penalised, though first seen long after the deadline, with no hand-in time", unlabelled
    )
    passed_over = [f"{each.student.id}: {each.passed_over}" for each in filed if each.passed_over]
    show_list("Left out", found.left_out + passed_over)
    show_list("Unmatched; collect again with --match FILE=ID", found.unmatched)
    show_list("Missing", (each.student for each in missing))
    counts = ", ".join(f"{n} {how}" for how, n in sorted(Counter(found.filed.values()).items()))
    say(
        f"Collected {len(found.filed)} ({counts or 'nothing'}); "
        f"{len(found.unmatched)} unmatched, {len(missing)} missing."
    )


@click.command()
@options.assignment
@click.argument("student")
@click.option("--use", metavar="N|latest|none", help="Choose the attempt that counts.")
@click.option("--time", help="When the attempt that counts was handed in.")
def attempts(name: str, student: str, use: str | None, time: str | None) -> None:
    """List a student's attempts, or choose the one that counts."""
    from missmark.course.base.points import figure
    from missmark.course.base.times import spoken
    from missmark.course.marking.decisions import choose_attempt

    ledger = choose_attempt(course_here(), name, student, use, time)
    id = ledger.roster.find(student).id
    for number, each in enumerate(ledger.entry(id).attempts, 1):
        when = (
            spoken(each.time.astimezone(ledger.terms.zone or each.time.tzinfo))
            if each.time
            else "time not known"
        )
        about = [each.source or "found in submitted/", when, "before your mending" * each.mended]
        say(
            f"{'*' if each is ledger.counted(id) else ' '} {number}. "
            f"{', '.join(filter(None, about))}"
        )
    if found := ledger.standings.get(id):
        say(f"{found.student}: {found.status} {figure(found.score)}".rstrip())


@click.command()
@options.assignment
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    help="How many submissions to run at once.  [default: as cores and memory allow]",
)
@click.option("--force", is_flag=True, help="Grade even the submissions that have not changed.")
@click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run students' code in ordinary kernels, with all your own rights.",
)
def grade(name: str, jobs: int | None, force: bool, no_sandbox: bool) -> None:
    """Grade the new and changed submissions to an assignment."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from missmark.course.grading import batch
    from missmark.course.grading.summary import summary_lines

    course, console = course_here(), Console(stderr=True)
    if no_sandbox:
        course.config.Sandbox.enabled = False
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Redrawn by hand, since a process that forks should have no other threads.
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Loading", total=None)

        def show(doing: str, done: int, total: int) -> None:
            is_step = not done or 100 * done % total < 100
            bar.update(
                task, description=doing, completed=done, total=total or None, refresh=is_step
            )
            if not console.is_terminal and (not done or 10 * done % total < 10):
                click.echo(f"{doing}: {done}/{total}" if total else doing, err=True)

        students = course.config.CourseDirectory.get("student_id", "*")
        summary = batch.grade(course, name, batch.Options(jobs, force, students), show)
    for line in summary_lines(summary):
        say(line)
    if summary.kept:
        raise SystemExit(1)


@click.command()
@options.assignment
@click.argument("students", nargs=-1, required=True)
def accept(name: str, students: tuple[str, ...]) -> None:
    """Accept the marks that Formgrader shows for flagged work, and clear its flag."""
    from missmark.course.base.points import figure
    from missmark.course.marking import decisions

    ledger = decisions.accept(course_here(), name, students)
    for found in filter(None, (ledger.standings.get(ledger.roster.find(s).id) for s in students)):
        say(
            " ".join(
                [f"{found.student}: {found.status} {figure(found.score)}".rstrip(), *found.causes]
            )
        )


COMMANDS: list[click.Command] = [collect, attempts, grade, accept]
