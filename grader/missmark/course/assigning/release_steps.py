"""Our steps in `nbgrader generate_assignment`, which `releasing.with_our_steps` names."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from missmark.course.base.course import Course
from missmark.course.base.points import cell_points
from missmark.course.ledger.ledger import editing
from missmark.course.ledger.opening import with_record
from missmark.course.notebooks.template import is_marked, is_written


class PrepareLesson(NbGraderPreprocessor):
    """Makes an assignment of a lesson that was copied into source/."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        number = nb.metadata.get("missmark", {}).get("lesson")
        if not number or any(is_marked(cell) and not is_written(cell) for cell in nb.cells):
            return nb, resources
        from missmark.course.papers.source import lesson_notebook, question_of
        from missmark.problems import catalogue

        name, problems = resources["nbgrader"]["notebook"], catalogue.lesson(number).exercises
        points = cell_points([question_of(name, each.handout) for each in problems], None)
        return lesson_notebook(name, nb, problems, points), resources


class RecordCells(SaveCells):
    """Saves the cells as nbgrader does, but can add and remove them once there are marks."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        converter = self.parent
        while not isinstance(getattr(converter, "coursedir", None), CourseDirectory):
            converter = converter.parent
        course, names = with_record(Course(converter.coursedir, self.config)), resources["nbgrader"]
        with editing(course, names["assignment"]) as ledger:
            ledger.sync(names["notebook"], nb)
        return nb, resources
