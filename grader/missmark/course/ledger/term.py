"""The whole term: every assignment, what each waits for, and each student's total."""

from collections.abc import Iterator
from dataclasses import dataclass

from missmark.course.base.course import Course
from missmark.course.base.database import assignment_names, transaction
from missmark.course.base.facts import now
from missmark.course.base.files import digest
from missmark.course.base.standing import Standing, Status
from missmark.course.base.students import Student
from missmark.course.base.times import spoken
from missmark.course.ledger.ledger import Ledger, read
from missmark.errors import MissmarkError


@dataclass(frozen=True)
class Term:
    ledgers: list[Ledger]  # in order of due date
    faults: dict[str, str]  # why an assignment can't be read

    @classmethod
    def read(cls, course: Course) -> "Term":
        with transaction(course) as db:
            names = assignment_names(db)
        if not names:
            raise MissmarkError("There are no assignments yet. Set one with `missmark assign`.")
        ledgers, faults = [], {}
        for name in names:
            try:
                ledgers.append(read(course, name))
            except MissmarkError as refusal:
                faults[name] = str(refusal)
        ledgers.sort(key=lambda each: each.terms.due.timestamp() if each.terms.due else 1e18)
        return cls(ledgers, faults)

    @property
    def collected(self) -> list[Ledger]:
        """The assignments that have any work, and so count. A fault in one refuses them all."""
        for name, fault in self.faults.items():
            raise MissmarkError(f"{name} can't be read, so there are no totals. {fault}")
        if found := [each for each in self.ledgers if has_work(each)]:
            return found
        raise MissmarkError("No work has been collected yet.")

    def by_student(self) -> dict[Student, list[Standing]]:
        """A standing in each collected assignment, for all who have one in any."""
        ledgers = self.collected
        students = {id: found.student for each in ledgers for id, found in each.standings.items()}
        return {
            student: [each.standings.get(id) or Standing(student) for each in ledgers]
            for id, student in sorted(students.items())
        }


def has_work(ledger: Ledger) -> bool:
    return any(each.attempt for each in ledger.standings.values())


def still_working(ledger: Ledger) -> list[str]:
    """Students whose time has not run out."""
    dues = {id: ledger.terms.due_for(ledger.entry(id)) for id in ledger.standings}
    return [id for id, due in dues.items() if due and due > now()]


def zero_the_missing(ledger: Ledger) -> None:
    """Score missing work as 0 in this reading, unless the student still has time."""
    working = set(still_working(ledger))
    for found in ledger.having(Status.MISSING) if has_work(ledger) else ():
        if found.student.id not in working and not found.student.dropped:
            found.score = 0


def feedback_state(ledger: Ledger, found: Standing) -> str:
    """A digest of the marks and comments that the student's feedback would show."""
    manual = found.attempt.manual if found.attempt else {}
    said = {cell: [each.comment, each.ticks] for cell, each in manual.items()}
    return digest([found.score, ledger.points, found.marks, said])[:16]


def _needs_a_marker(found: Standing) -> bool:
    cells = {each.where for each in found.doubts if "/" in each.where}
    return bool(cells - found.marks.keys() if found.attempt and found.attempt.printed else cells)


def waits_for(ledger: Ledger) -> Iterator[str]:
    """Each thing that stands between the assignment and its being finished."""
    name, working = ledger.name, still_working(ledger)
    dues = filter(None, (ledger.terms.due_for(ledger.entry(id)) for id in working))
    if working:
        yield f"{len(working)} may hand in until {spoken(max(dues))}"
    if not has_work(ledger):
        yield f"nothing is collected: missmark collect {name} ZIP"
    held = ledger.having(Status.ATTENTION, Status.FAILED)
    for_markers = [each for each in held if _needs_a_marker(each)]
    unreturned = [
        each
        for each in ledger.having(Status.GRADED)
        if each.student.id not in working
        if ledger.entry(each.student.id).told != feedback_state(ledger, each)
    ]
    awaiting = ledger.having(Status.AWAITING)
    on_paper = [each for each in awaiting if each.attempt and each.attempt.printed]
    steps = {
        f"to grade: missmark grade {name}": ledger.having(Status.UNGRADED),
        f"to mark: missmark mark {name}": [e for e in awaiting if e not in on_paper] + for_markers,
        f"to mark on paper: missmark enter {name} SHEET": on_paper,
        f"to look into: missmark status {name}, then mend or accept": [
            e for e in held if e not in for_markers
        ],
        f"to return: missmark feedback {name}": unreturned,
    }
    yield from (f"{len(students)} {step}" for step, students in steps.items() if students)
