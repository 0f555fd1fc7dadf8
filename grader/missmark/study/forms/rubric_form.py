"""Marking one's own written answer in a lesson."""

from missmark.problems.problem import Problem
from missmark.study.forms.form import Form, Request, button, heading, row, rubric_boxes, slot
from missmark.study.practice.record import Record
from missmark.study.practice.schema import rubric_page


class RubricForm(Form):
    fallback = "Once you have written your answer, run this cell to mark it against the rubric."

    def __init__(self, record: Record, problem: Problem) -> None:
        super().__init__(record)
        self.problem, self.open = problem, self_marks(record, problem) is not None

    def page(self) -> str:
        return rubric_page(self.problem.code) if self.open else "closed"

    def html(self) -> str:
        if not self.open:
            return row(button("I have written my answer: show the rubric", "open"))
        boxes = (rubric_boxes(self.problem, each.name) for each in self.problem.handout.written)
        return heading("Mark your answer") + "".join(boxes) + slot("total", "status")

    def slots(self) -> dict[str, str]:
        worth = sum(prompt.marks for prompt in self.problem.handout.written)
        marks = self_marks(self.record, self.problem) or 0
        return {"total": f"<b>Marked by you: {marks} of {worth} marks.</b>"}

    def on_open(self, request: Request) -> None:
        self.open = True


def self_marks(record: Record, problem: Problem) -> int | None:
    """How many of the rubric's points are ticked, or None if none ever was."""
    ticks = record.notes(rubric_page(problem.code))
    return sum(map(bool, ticks.values())) if ticks else None
