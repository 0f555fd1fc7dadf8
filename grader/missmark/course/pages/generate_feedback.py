"""`nbgrader generate_feedback` and Formgrader's button, which write our pages."""

from missmark.course.base.course import Course
from missmark.course.ledger.takeover import Takeover
from missmark.course.pages.feedback_pages import write_feedback


class ForFeedback(Takeover):
    def run(self, course: Course, name: str, students: str) -> None:
        done = write_feedback(course, name, students)
        self.log.info("Pages written for %s: %d.", name, len(done.written))
        for student in done.held_back:
            self.log.warning("%s still has time to hand in, so has no page yet.", student)
        for student in done.left:
            self.log.warning("%s has no marks now, so their earlier page was left alone.", student)
