# nbgrader's settings for this course. Put your own above configure(c), which makes
# `nbgrader autograde` and Formgrader grade as `missmark grade` does.
from missmark.course.formgrader import protect_formgrader
from missmark.course.grading.config import configure

c = get_config()  # noqa: F821
configure(c)
protect_formgrader(c)
