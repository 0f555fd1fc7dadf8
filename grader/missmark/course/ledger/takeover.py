"""Lets one of nbgrader's commands do its job through Missmark's own code."""

from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from missmark.course.base.course import Course
from missmark.course.ledger.opening import with_record
from missmark.errors import MissmarkError


class Takeover(NotebookExporter):
    """An exporter that does its converter's work as it is made, and leaves it none.

    A converter makes its exporter once it has listed its work, and before it touches any.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        converter = self.converter = options["parent"]
        notebooks = (found[0] for found in converter.assignments.values())
        listed = map(converter.init_single_notebook_resources, notebooks)
        names = sorted({each["nbgrader"]["assignment"] for each in listed})
        converter.assignments = {}
        try:
            course = with_record(Course(converter.coursedir, converter.config.copy()))
            for name in names:
                self.run(course, name, converter.coursedir.student_id)
        except MissmarkError as refusal:
            self.log.error("%s", refusal)
            raise NbGraderException(str(refusal)) from refusal

    def run(self, course: Course, name: str, students: str) -> None:
        """Do the converter's work for the students whose ids fit a pattern."""
        raise NotImplementedError
