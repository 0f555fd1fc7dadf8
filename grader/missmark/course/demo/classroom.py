"""Simulated students, their accidents, and the Brightspace download that they make."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from missmark.course.base.standing import Status
from missmark.course.base.students import Student
from missmark.course.demo.sitters import Worked, work
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms.sheets import to_csv
from missmark.course.papers.drawn import Drawn
from missmark.problems.cells import cell_id

LATE_POLICY, LOST_EACH_DAY = "10%/day", 0.1
_TREES = ["Alder", "Birch", "Cedar", "Érable", "Hazel", "Juniper", "Larch", "Maple", "Rowan"]
_BIRDS = ["Avocet", "Curlew", "Dunlin", "Finch", "Heron", "Möwe", "Ñandú", "Plover", "Wren", "Ibis"]

Upload = tuple[datetime, str, bytes]


@dataclass
class Simulated:
    """One student, and what was planted in their work."""

    student: Student
    worked: Worked
    due: datetime
    uploads: list[Upload] = field(default_factory=list)
    accident: str = ""
    status: Status = Status.GRADED
    days_late: int = 0
    extended: bool = False

    @property
    def score(self) -> float | None:
        kept = 1 - LOST_EACH_DAY * self.days_late
        return sum(self.worked.earned.values()) * kept if self.status is Status.GRADED else None

    def hand_in(self, name: str = "hw1.ipynb", data: bytes | None = None, hours: int = -3) -> None:
        content = self.worked.encode() if data is None else data
        self.uploads.append((self.due + timedelta(hours=hours), name, content))


class Classroom:
    def __init__(self, ledger: Ledger) -> None:
        assert ledger.terms.due
        course, self.name, self.due = ledger.course, ledger.name, ledger.terms.due
        self.release = (course.folder("release", self.name) / f"{self.name}.ipynb").read_bytes()
        self.drawn, self.rng = Drawn(course, self.name, ledger.plan), Random(0)

    def sit(self, students: list[Student]) -> list[Simulated]:
        """Work each student's paper. Every other one has an accident, each kind in turn."""
        simulated = []
        for place, student in enumerate(students):
            each = Simulated(student, self._work(student.id), self.due)
            kind, odd = divmod(place % 30, 2)
            if odd and kind < len(_ACCIDENTS):
                each.accident = _ACCIDENTS[kind].__name__.strip("_").replace("_", " ")
                _ACCIDENTS[kind](self, each)
            else:
                each.hand_in()
            simulated.append(each)
        return simulated

    def _work(self, student: str) -> Worked:
        return work(self.release, self.drawn, student, self.rng.betavariate(1.2, 1), self.rng)

    def _late(self, each: Simulated) -> None:
        each.hand_in(hours=30)
        each.days_late = 2

    def _renamed_beside_a_blank(self, each: Simulated) -> None:
        each.hand_in(data=self.release)
        each.hand_in("my answers (1).ipynb.json")

    def _absent(self, each: Simulated) -> None:
        each.status = Status.MISSING

    def _cut_short(self, each: Simulated) -> None:
        each.hand_in(data=each.worked.encode()[:2000])
        each.status = Status.FAILED

    def _resubmitted(self, each: Simulated) -> None:
        each.hand_in(data=self._work(each.student.id).encode(), hours=-50)
        each.hand_in()

    def _worked_under_another_id(self, each: Simulated) -> None:
        each.worked = self._work(simulated_students(1)[0].id)
        each.hand_in()
        each.status = Status.ATTENTION

    def _late_with_an_extension(self, each: Simulated) -> None:
        each.hand_in(hours=40)
        each.extended = True

    def _not_yet_marked(self, each: Simulated) -> None:
        each.hand_in()
        each.status = Status.AWAITING

    def _zipped(self, each: Simulated) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("homework/final.ipynb", each.worked.encode())
        each.hand_in("homework.zip", packed.getvalue())

    def _ran_out_of_time(self, each: Simulated) -> None:
        blank, checked = Worked(json.loads(self.release)), self._checked(each)
        for problem_id in checked[2:]:
            answer = cell_id("answer", problem_id)
            each.worked.cell(answer)["source"] = blank.cell(answer)["source"]
            each.worked.forfeit(problem_id)
        each.hand_in()

    def _missing_commas(self, each: Simulated) -> None:
        problem_id = self._checked(each)[0]
        cell = each.worked.cell(cell_id("answer", problem_id))
        cell["source"] = cell["source"].replace('",\n', '"\n')
        each.hand_in()

    def _lost_metadata(self, each: Simulated) -> None:
        each.worked.notebook["metadata"] = {}
        for cell in each.worked.notebook["cells"]:
            cell["metadata"] = {}
        each.hand_in()

    def _checked(self, each: Simulated) -> list[str]:
        problems = (self.drawn.problem(each.student.id, id) for id in self.drawn.latest)
        return [problem.id for problem in problems if problem.handout.checked]

    def download(self, simulated: list[Simulated], path: Path) -> Path:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, each in enumerate(simulated, 7001):
                for moment, file, data in each.uploads:
                    when = f"{moment:%b %d, %Y %I%M %p}"
                    archive.writestr(f"{number}-512 - {each.student.name} - {when} - {file}", data)
        return path


_ACCIDENTS: list[Callable[[Classroom, Simulated], None]] = [
    *(Classroom._late, Classroom._renamed_beside_a_blank, Classroom._absent),
    *(Classroom._cut_short, Classroom._resubmitted, Classroom._worked_under_another_id),
    *(Classroom._late_with_an_extension, Classroom._not_yet_marked, Classroom._zipped),
    *(Classroom._ran_out_of_time, Classroom._missing_commas, Classroom._lost_metadata),
]


def simulated_students(count: int) -> list[Student]:
    """Students named after trees and birds, so that nobody takes them for people."""
    return [
        Student(
            f"{4001 + n:07}",
            _TREES[n % len(_TREES)],
            f"{_BIRDS[n % len(_BIRDS)]} {n // (len(_TREES) * len(_BIRDS)) or ''}".strip(),
            f"sim{n + 1}@example.org",
            username=f"sim{n + 1}",
        )
        for n in range(count)
    ]


def write_roster(students: list[Student], path: Path) -> Path:
    rows = [[s.id, f"{s.last_name}, {s.first_name}", s.username, s.email] for s in students]
    header = ["Student ID", "Name", "Username", "Email"]
    path.write_bytes(to_csv([["Simulated students"], header, *rows]))
    return path
