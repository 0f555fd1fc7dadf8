"""`nbgrader autograde` and Formgrader's button, which hand their work to `batch.grade`."""

from missmark.course.base.course import Course
from missmark.course.grading.batch import Options, grade
from missmark.course.grading.summary import summary_lines
from missmark.course.ledger.takeover import Takeover


class ForAutograde(Takeover):
    def run(self, course: Course, name: str, students: str) -> None:
        converter = self.converter
        course.config.Autograde.create_student = converter.create_student
        for line in summary_lines(
            grade(course, name, Options(1, converter.force, students, False))
        ):
            self.log.info("%s", line)
