"""Makes nbgrader's commands and Formgrader agree with Missmark. In `nbgrader_config.py`:

from missmark.course.grading.config import configure

c = get_config()
configure(c)
"""

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config

from missmark.course.base.course import Course
from missmark.course.formgrader import find_files_in, protect_formgrader, show_our_scores

_RELEASE_STEPS = "missmark.course.assigning.release_steps."


def configure(c: Config) -> None:
    c.Autograde.exporter_class = "missmark.course.grading.autograde.ForAutograde"
    c.GenerateFeedback.exporter_class = "missmark.course.pages.generate_feedback.ForFeedback"
    c.ExportApp.setdefault("plugin_class", "missmark.course.exporting.nbgrader_export.ForExport")
    directory = CourseDirectory(config=c.copy())
    steps = GenerateAssignment(coursedir=directory, config=c.copy()).preprocessors
    stock = SaveCells, "nbgrader.preprocessors.SaveCells"
    ours = [_RELEASE_STEPS + "RecordCells" if step in stock else step for step in steps]
    first = _RELEASE_STEPS + "PrepareLesson"
    c.GenerateAssignment.preprocessors = [first, *(step for step in ours if step != first)]
    if "db_url" not in c.CourseDirectory and set("?%") & set(directory.root):
        c.CourseDirectory.db_url = Course(directory, c).escaped_address
    if "[" in directory.root:
        find_files_in(directory.root)
    protect_formgrader(c)
    show_our_scores()
