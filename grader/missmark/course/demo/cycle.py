"""Every step of an assignment, through the same code as the commands."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from nbgrader.api import Gradebook

from missmark.course.assigning.assign import Request, assign
from missmark.course.base.course import Course
from missmark.course.base.points import figure
from missmark.course.base.scores import Status
from missmark.course.collecting.collect import collect
from missmark.course.demo import classroom
from missmark.course.demo.classroom import Classroom, Simulated
from missmark.course.enrolling.enrol import enrol
from missmark.course.enrolling.init import init
from missmark.course.enrolling.roster_file import read_roster
from missmark.course.exporting.export import as_table
from missmark.course.grading.batch import grade
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms.sheets import to_csv
from missmark.course.marking.decisions import extend
from missmark.course.pages.feedback import write_feedback
from missmark.course.pages.report import write_report
from missmark.errors import MissmarkError

NAME = "hw1"
PROBLEMS = ["2.c1", "2.c2", "3.c1", "4.c1", "4.c2", "5.c2", "4.r1"]


@dataclass(frozen=True)
class Demo:
    simulated: list[Simulated]
    ledger: Ledger
    feedback: Path
    report: Path
    marks: Path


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

    say("collect: a Blackboard download, with the mistakes and accidents listed in planted.csv")
    collect(course, NAME, room.download(simulated, root / "simulated-download.zip"))
    extend(course, NAME, [each.student.id for each in simulated if each.extended], 2)

    say("grade: the notebooks, then the written answers by a simulated marker")
    grade(course, NAME)
    mark_written(course, simulated)

    say("feedback, report and export")
    feedback = write_feedback(course, NAME)
    ledger = feedback.ledger
    marks = as_table(ledger).save(root / "exports" / f"{NAME}.csv")
    graded = (each for each in simulated if each.status is Status.GRADED)
    sample = max(graded, key=lambda each: len(each.paper.mistakes)).student.id
    return Demo(simulated, ledger, feedback.written[sample], write_report(ledger), marks)


def mark_written(course: Course, simulated: list[Simulated]) -> None:
    """Enter what a person would type into Formgrader."""
    with Gradebook(course.database) as book:
        for each in simulated:
            written = each.paper.written if each.status is Status.GRADED else {}
            for cell, (mark, comment) in written.items():
                where = cell, NAME, NAME, each.student.id
                entry = book.find_grade(*where)
                entry.manual_score, entry.needs_manual_grade = mark, False
                book.find_comment(*where).manual_comment = comment
        book.db.commit()


def _record_what_was_planted(simulated: list[Simulated], path: Path) -> None:
    rows = [["student_id", "status", "score", "accident", "mistakes"]]
    for each in simulated:
        mistakes = "; ".join(f"{id} {name}" for id, name in each.paper.mistakes.items())
        rows.append([each.student.id, each.status, figure(each.score), each.accident, mistakes])
    path.write_bytes(to_csv(rows))
