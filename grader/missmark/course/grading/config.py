"""Makes nbgrader's commands and Formgrader agree with Missmark. In `nbgrader_config.py`:

from missmark.course.grading.config import configure

c = get_config()
configure(c)
"""

import sys

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from missmark.course.base.course import Course


def configure(c: Config) -> None:
    c.Autograde.exporter_class = "missmark.course.grading.autograde.ForAutograde"
    c.GenerateFeedback.exporter_class = "missmark.course.pages.generate_feedback.ForFeedback"
    c.ExportApp.setdefault("plugin_class", "missmark.course.exporting.nbgrader_export.ForExport")
    directory = CourseDirectory(config=c.copy())
    if "db_url" not in c.CourseDirectory and set("?%") & set(directory.root):
        c.CourseDirectory.db_url = Course(directory, c).escaped_address
    if "nbgrader.apps" in sys.modules:  # as it always is, except under Missmark's own commands
        _configure_apps(c, directory)


def _configure_apps(c: Config, directory: CourseDirectory) -> None:
    from nbgrader.converters import GenerateAssignment

    from missmark.course.formgrader import find_files_in, protect_formgrader, show_our_scores
    from missmark.course.notebooks.releasing import with_our_steps

    steps = GenerateAssignment(coursedir=directory, config=c.copy()).preprocessors
    c.GenerateAssignment.preprocessors = with_our_steps(steps)
    if "[" in directory.root:
        find_files_in(directory.root)
    protect_formgrader(c)
    show_our_scores()
