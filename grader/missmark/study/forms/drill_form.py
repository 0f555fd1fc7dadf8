"""The drill as a form. It reopens on the question that was left unfinished."""

import time
from contextlib import suppress
from html import escape

from missmark.errors import MissmarkError
from missmark.problems.results import NOT_ATTEMPTED, Result
from missmark.study.feedback import BLUE, QUIET, panel, part_html, prose
from missmark.study.forms.form import Form, Request, button, heading, options, row, slot
from missmark.study.practice.choosing import topics
from missmark.study.practice.drill import Drill

LEFT_OFF = "drills"  # a page of the record, with a field for each topic that a form opens on


class DrillForm(Form):
    fallback = "Run this cell in JupyterLab for the drill, or run missmark drill in a terminal."

    def __init__(self, drill: Drill) -> None:
        super().__init__(drill.record)
        self.drill, self.opened_on = drill, drill.topic
        self._page = ""
        self.feedback: dict[str, str] = {}
        left = self.record.notes(LEFT_OFF).get(self.opened_on)
        if left and not left["finished"] and drill.named in (None, left["code"]):
            with suppress(MissmarkError):  # its problem may have been shared, and since removed
                drill.resume(left["topic"], left["code"], left["hints"])
                self._page = left["page"]

    def page(self) -> str:
        if not self._page:
            self._page, self.feedback = f"drill/{self.drill.problem.code}@{time.time()}", {}
            self._note_place()
        return self._page

    def _note_place(self, *, finished: bool = False) -> None:
        drill = self.drill
        place = {"topic": drill.topic, "code": drill.problem.code, "hints": drill.hints_shown}
        self.record.note(
            LEFT_OFF, {self.opened_on: place | {"page": self._page, "finished": finished}}
        )

    def html(self) -> str:
        drill, problem = self.drill, self.drill.problem
        fields = "".join(
            prompt.field(f"{self.id}-{prompt.name}", label=f"**{drill.labels[prompt.name]}**")
            + slot(f"part-{prompt.name}")
            for prompt in drill.prompts
        )
        buttons = row(
            button("Check", "check", main=True),
            button("Hint", "hint") if problem.hints else "",
            button("Solution", "solution"),
            button("Next question", "next"),
        )
        about = f"Code {problem.code}. {drill.question.reason}"
        return (
            f"{self._chooser()}{slot('refusal', 'alert')}{heading(problem.title)}"
            f'<p style="{QUIET}">{escape(about)}</p>{prose(problem.sheet.statement)}'
            f'<div data-enter="check">{fields}</div>{buttons}{slot("total", "status")}'
            f"{slot('help', 'status')}"
        )

    def _chooser(self) -> str:
        topic, labels = self.drill.topic, topics()
        labels.setdefault(topic, f"Problem {topic}: {self.drill.problem.title}")
        choice = options(labels, topic)
        return row(
            f'<label>Practise <select data-action="topic">{choice}</select></label>',
            '<label data-enter="code">or a code <input type="text" name="code" size="12"></label>',
            button("Go", "code"),
        )

    def slots(self) -> dict[str, str]:
        return self.feedback

    def on_topic(self, request: Request) -> None:
        self._go_to(request["value"])

    def on_code(self, request: Request) -> None:
        self._go_to(request["fields"]["code"])

    def on_next(self, request: Request) -> None:
        self._go_to(self.drill.topic)

    def _go_to(self, topic: str) -> None:
        self.drill.go_to(topic)
        self._page = ""

    def on_check(self, request: Request) -> None:
        result = self._check()
        self._note_place(finished=result.score == result.max_score)

    def _check(self) -> Result:
        result = self.drill.check(self.record.notes(self._page))
        self.drill.remember(result)
        for name, part in result.parts.items():
            blank = part.status == NOT_ATTEMPTED
            self.feedback[f"part-{name}"] = "" if blank else part_html("", part)
        self.feedback["total"] = f"<b>{result.score} of {result.max_score} marks.</b>"
        return result

    def on_hint(self, request: Request) -> None:
        steps = self.drill.hints()
        title = f"Hint {len(steps)} of {len(self.drill.problem.hints)}"
        self.feedback["help"] = panel(title, prose("\n".join(f"1. {step}" for step in steps)))
        self._note_place()

    def on_solution(self, request: Request) -> None:
        self._check()  # what is typed already was worked unaided
        self.feedback["help"] = panel("Worked solution", prose(self.drill.solution()), BLUE)
        self._note_place(finished=True)
