"""The drill as a form. It reopens on the question that was left unfinished."""

import time
from contextlib import suppress
from html import escape
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems.exam_style.posing import FIELD, Posed
from missmark.study.feedback import BLUE, QUIET, panel, part_html, prose
from missmark.study.forms.form import Form, Request, button, heading, options, row, slot
from missmark.study.forms.step_boxes import StepBoxes
from missmark.study.practice.choosing import shared_topics, topics
from missmark.study.practice.drill import Drill
from missmark.study.practice.steps import IN_STEPS

LEFT_OFF = "drills"  # a page of the record, with a field for each topic that a form opens on
STYLES = {"steps": "In steps", "exam": "Exam style: five options"}


class DrillForm(Form):
    fallback = "Run this cell in JupyterLab for the drill, or run missmark drill in a terminal."

    def __init__(self, drill: Drill, exam_style: bool | None = None) -> None:
        """Open where the drill was left, in last time's style unless `exam_style` is given."""
        super().__init__(drill.record)
        self.drill, self.opened_on = drill, drill.topic
        self._page = self._solution = self._nudge = ""
        self._unfinished: dict[str, dict[str, Any]] = {}  # the place in each, by code, oldest first
        left = self.record.notes(LEFT_OFF).get(self.opened_on, {})
        was = left.get("exam_style", False)
        wanted = was or drill.exam_style if exam_style is None else bool(exam_style)
        if wanted != drill.exam_style:
            drill.exam_style = wanted
            drill.go_to(drill.named or drill.topic)
        if left and not left["finished"] and drill.named in (None, left["code"]) and wanted == was:
            with suppress(MissmarkError):  # its problem may have been shared, and since removed
                self._resume(left)
        self._boxes = StepBoxes(drill.steps)

    def _resume(self, place: dict[str, Any]) -> None:
        self.drill.resume(place)
        self._page, self._solution, self._nudge = place["page"], "", ""
        self._boxes = StepBoxes(self.drill.steps)
        self._note_place()

    def page(self) -> str:
        if not self._page:
            self._page = f"drill/{self.drill.problem.code}@{time.time()}"
            self._boxes, self._solution, self._nudge = StepBoxes(self.drill.steps), "", ""
            self._note_place()
        return self._page + "/chosen" * (self.drill.chosen is not None)

    def _note_place(self, *, finished: bool = False) -> None:
        place = {"page": self._page, "finished": finished, "exam_style": self.drill.exam_style}
        place |= self.drill.place
        self.record.note(LEFT_OFF, {self.opened_on: place})
        self._unfinished.pop(self.drill.problem.code, None)
        if not finished:
            self._unfinished[self.drill.problem.code] = place

    def html(self) -> str:
        drill, problem = self.drill, self.drill.problem
        is_open = drill.in_steps or drill.chosen is None
        fields = self._posed(drill.posed) if drill.posed else ""
        fields += self._boxes.html(self.id) if drill.in_steps else ""
        buttons = row(
            button("Check", "check", main=True) * is_open,
            button("Hint", "hint") * (is_open and bool(problem.hints)),
            button("Solution", "solution"),
            button("Next question", "next"),
        )
        return (
            self._chooser()
            + heading(drill.title, focus=drill.chosen is None)
            + f'<p style="{QUIET}">{escape(drill.about)}</p>{prose(problem.handout.statement)}'
            f'<div data-enter="check">{fields}</div>'
            f"{buttons}{slot('total', 'status')}{slot('help', 'status')}"
        )

    def _posed(self, posed: Posed) -> str:
        chosen = self.drill.chosen
        field = posed.prompt.field(f"{self.id}-{FIELD}", chosen or "")
        if chosen is None:
            return field
        verdict = part_html("", posed.judge(chosen), final=True)
        return (
            f'<fieldset disabled>{field}</fieldset><div tabindex="-1" data-focus>{verdict}</div>'
            + f"<h4>{IN_STEPS}</h4>" * self.drill.in_steps
        )

    def _chooser(self) -> str:
        topic, labels = self.drill.topic, topics() | shared_topics()
        labels.setdefault(topic, f"Problem {topic}: {self.drill.problem.title}")
        style = options(STYLES, "exam" if self.drill.exam_style else "steps")
        topic = options(labels, topic)
        return row(
            f'<label>Practise <select data-action="topic">{topic}</select></label>',
            f'<label>Style <select data-action="style">{style}</select></label>',
            '<label data-enter="code">or a code <input type="text" name="code" size="12"></label>',
            button("Go", "code"),
        ) + slot("refusal", "alert")

    def slots(self) -> dict[str, str]:
        said = {"total": self._nudge, "help": self._solution or self._hints()}
        return said | self._boxes.slots(self.record.notes(self.page()))

    def _hints(self) -> str:
        steps = self.drill.problem.hint_steps()[: self.drill.hints_shown]
        title = f"Hint {len(steps)} of {len(self.drill.problem.hints)}"
        return panel(title, prose("\n".join(f"1. {step}" for step in steps))) if steps else ""

    def on_topic(self, request: Request) -> None:
        self._go_to(request["value"])

    def on_style(self, request: Request) -> None:
        self.drill.exam_style = request["value"] == "exam"
        self._go_to(self.drill.topic)

    def on_code(self, request: Request) -> None:
        if not request["fields"]["code"].strip():
            raise MissmarkError("Type a question's code in the box first, such as 4.c1-5071.")
        self._go_to(request["fields"]["code"])

    def on_next(self, request: Request) -> None:
        self._unfinished.pop(self.drill.problem.code, None)
        self.drill.advance()
        self._page = ""

    def _go_to(self, topic: str) -> None:
        """Change the question. Changing back finds the earlier one with what was typed in it."""
        drill, on_show = self.drill, self._page
        drill.go_to(topic)
        self._page = ""
        field, wanted = ("code", drill.named) if drill.named else ("topic", drill.topic)
        for place in reversed(self._unfinished.values()):
            is_wanted = place[field] == wanted and place["exam_style"] == drill.exam_style
            if is_wanted and (drill.named or place["page"] != on_show):
                return self._resume(place)
        return None

    def on_check(self, request: Request) -> None:
        self._note_place(finished=self._check())

    def _check(self) -> bool:
        """Mark what is typed, and say whether that finishes the question."""
        drill, typed = self.drill, self.record.notes(self.page())
        if not drill.in_steps:
            drill.choose(typed.get(FIELD, ""))
            self._nudge = "Choose an option first." * (drill.chosen is None)
            return drill.chosen is not None and not drill.in_steps
        result = self._boxes.check(typed)
        drill.remember(result)
        return result.score == result.max_score

    def on_hint(self, request: Request) -> None:
        self.drill.hints()
        self._solution = ""
        self._note_place()

    def on_solution(self, request: Request) -> None:
        self._check()  # what is typed already was worked unaided
        self._solution = panel("Worked solution", prose(self.drill.solution()), BLUE)
        self._nudge = ""
        self._note_place(finished=True)
