"""Every step of an assignment, through the same code as the commands."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import msgspec

from missmark.course.assigning.assign import Request, assign
from missmark.course.base.course import Course
from missmark.course.base.files import write_whole
from missmark.course.base.points import figure
from missmark.course.base.standing import Status
from missmark.course.collecting.collect import collect
from missmark.course.demo import classroom
from missmark.course.demo.classroom import Classroom, Simulated
from missmark.course.enrolling.enrol import enrol
from missmark.course.enrolling.init import init
from missmark.course.enrolling.roster_file import read_roster
from missmark.course.exporting.export import as_table
from missmark.course.grading.batch import grade
from missmark.course.ledger.ledger import Ledger, editing, read
from missmark.course.lms.sheets import to_csv
from missmark.course.marking.cards import token
from missmark.course.marking.decisions import extend
from missmark.course.marking.entering import VERSION, Clerk, Decision, Entered, Saved, read_saved
from missmark.course.marking.marking_pages import write_marking_pages
from missmark.course.pages.bundle import write_bundles
from missmark.course.pages.feedback_pages import write_feedback
from missmark.course.pages.report import write_report
from missmark.course.papers.drawn import Drawn
from missmark.errors import MissmarkError

NAME = "hw1"
PROBLEMS = ["2.c1", "2.c2", "3.c1", "4.c1", "4.c2", "5.c2", "4.r1"]


@dataclass(frozen=True)
class Demo:
    simulated: list[Simulated]
    ledger: Ledger
    files: dict[str, Path]  # to look at, by what each is


def run_demo(root: Path, count: int, say: Callable[[str], None]) -> Demo:
    root = root.resolve()
    if root.exists() and any(root.iterdir()):
        raise MissmarkError(f"{root} is not empty. Give the demo a new folder.")
    root.mkdir(parents=True, exist_ok=True)
    students = classroom.simulated_students(count)
    say(f"init: a course of {count} simulated students")
    course = init(root)
    enrol(course, read_roster(classroom.write_roster(students, root / "simulated-roster.csv")))

    say(f"assign: {NAME}, with {len(PROBLEMS)} problems and different numbers for each student")
    due, zone = f"{date.today() - timedelta(days=7)} 17:00", "America/Phoenix"  # no summer time
    request = Request(problems=PROBLEMS, due=due, timezone=zone, late_policy=classroom.LATE_POLICY)
    room = Classroom(assign(course, NAME, request).ledger)
    simulated = room.sit(students)
    _record_what_was_planted(simulated, root / "planted.csv")

    say("collect: a Brightspace download, with the mistakes and accidents listed in planted.csv")
    collect(course, NAME, room.download(simulated, root / "simulated-download.zip"))
    extend(course, NAME, [each.student.id for each in simulated if each.extended], 2)

    say("grade: the notebooks")
    grade(course, NAME)

    say("mark and enter: two simulated markers tick the rubric")
    saved = mark_written(course, simulated)
    with editing(course, NAME) as ledger:
        clerk = Clerk(ledger, Entered())
        for path in saved:
            clerk.enter_file(path.name, read_saved(path))
    left = write_marking_pages(read(course, NAME), ["you"], [], [])

    say("feedback, report and export")
    feedback = write_feedback(course, NAME)
    ledger = feedback.ledger
    marks = as_table(ledger).save(root / "exports" / f"{NAME}.csv")
    graded = (each for each in simulated if each.status is Status.GRADED)
    sample = max(graded, key=lambda each: len(each.worked.mistakes)).student.id
    files = {
        "A marker's page": left[0].path if left else None,
        "One student's feedback": feedback.written[sample],
        "All the feedback, for the LMS": write_bundles(ledger, feedback.written)[0].path,
        "The marks": marks,
        "The report": write_report(ledger),
    }
    return Demo(simulated, ledger, {what: path for what, path in files.items() if path})


def mark_written(course: Course, simulated: list[Simulated]) -> list[Path]:
    """Tick what a person would on each marker's page, and give the files that they would save."""
    ledger = read(course, NAME)
    drawn = Drawn(course, NAME, ledger.plan)
    worked = {token(drawn, s.student.id): s.worked for s in simulated if s.status is Status.GRADED}
    files = []
    for page in write_marking_pages(ledger, ["first", "second"], [], []):
        saved = Saved(VERSION, NAME, token(drawn, ""), page.marker, {})
        for card in (each for each in page.cards if each.targets[0].token in worked):
            mark, comment = worked[card.targets[0].token].written[card.cell.partition("/")[2]]
            ticks = {line.name: place < mark for place, line in enumerate(card.lines)}
            saved.decisions[card.id] = Decision(card.targets, card.worth, 0, ticks, None, comment)
        files.append(write_whole(page.path.with_suffix(".json"), msgspec.json.encode(saved)))
    return files


def _record_what_was_planted(simulated: list[Simulated], path: Path) -> None:
    rows = [["student_id", "status", "score", "accident", "mistakes"]]
    for each in simulated:
        mistakes = "; ".join(f"{id} {name}" for id, name in each.worked.mistakes.items())
        rows.append([each.student.id, each.status, figure(each.score), each.accident, mistakes])
    path.write_bytes(to_csv(rows))
