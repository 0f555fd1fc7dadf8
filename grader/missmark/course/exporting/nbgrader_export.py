"""`nbgrader export`: its own columns, with our scores. One that is not known is blank."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from missmark.course.base.course import Course
from missmark.course.base.database import assignment_names, transaction
from missmark.course.base.files import write_whole
from missmark.course.base.times import for_gradebook, read_stamp
from missmark.course.ledger.ledger import Ledger, read
from missmark.course.ledger.opening import with_record
from missmark.course.lms.sheets import to_csv
from missmark.errors import MissmarkError

_HEADER = """assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score"""


class ForExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        try:
            course = with_record(Course(self.parent.coursedir, self.config))
            with transaction(course) as db:
                names = [each for each in assignment_names(db) if _is_among(each, self.assignment)]
            rows = [row for name in names for row in self._rows(read(course, name))]
        except MissmarkError as refusal:
            self.parent.fail("%s", refusal)
        path = write_whole(Path(self.to or "grades.csv"), to_csv([_HEADER.split(), *rows]))
        self.log.info("Exported grades to %s", path)

    def _rows(self, ledger: Ledger) -> Iterator[list[str]]:
        for id, found in ledger.standings.items():
            stamp = found.attempt and read_stamp(ledger.terms.stamp(found.attempt))
            times = [each and for_gradebook(each) for each in (ledger.terms.due, stamp)]
            raw = None if found.score is None else found.total(ledger.points)
            numbers = [
                each if each is None else float(each)
                for each in (raw, found.penalty, found.score, ledger.max_score)
            ]
            who = found.student
            row = [ledger.name, *times, id, who.last_name, who.first_name, who.email, *numbers]
            if _is_among(id, self.student):
                yield ["" if each is None else str(each) for each in row]


def _is_among(name: str, wanted: list[object]) -> bool:
    return not wanted or name in map(str, wanted)
