"""The page's Python: it makes each form when first asked for, and passes requests to it."""

import json
from collections.abc import Callable
from pathlib import Path

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.study.feedback import result_html, text
from missmark.study.forms.drill_form import DrillForm
from missmark.study.forms.exam_form import ExamForm
from missmark.study.forms.form import Form
from missmark.study.forms.rubric_form import RubricForm
from missmark.study.practice.choosing import REVIEW, Question
from missmark.study.practice.drill import Drill
from missmark.study.practice.record import Record
from missmark.study.site.exercise_form import BOXES, ExerciseForm
from missmark.study.site.links import within_page
from missmark.study.site.report_forms import ProgressForm, ScoreForm

CAPSTONE = 7  # its exercises need pandas, which has no wheel for Pyodide


def start(record: str, before_running: Callable[[], None]) -> "Host":
    """Make the host for the worker, ready to mark."""
    # A formula takes in every lazy import, so that no later mark waits for one.
    result_html("", mark(catalogue.find("1.d1"), {"mse": "sqrt(m) + v"}))
    return Host(Record(Path(record)), before_running)


class Host:
    def __init__(self, record: Record, before_running: Callable[[], None] = lambda: None) -> None:
        """Keep `before_running`, to call as a student's code starts so that it can be timed."""
        self.record, self.before_running = record, before_running
        self._forms: dict[str, Form] = {}

    def form(self, channel: str) -> Form:
        """Give the form on a channel: its kind and any subject, as in "exercise 4.c1"."""
        record, (kind, _, about) = self.record, channel.partition(" ")
        makers: dict[str, Callable[[], Form]] = {
            "exercise": lambda: ExerciseForm(record, catalogue.find(about), self.before_running),
            "rubric": lambda: RubricForm(record, catalogue.find(about)),
            "score": lambda: ScoreForm(record, int(about)),
            "drill": lambda: DrillForm(_PageDrill(record, REVIEW)),
            "exam": lambda: ExamForm(record),
            "progress": lambda: ProgressForm(record),
        }
        if channel not in self._forms:
            self._forms[channel] = makers[kind]()
        return self._forms[channel]

    def respond(self, channel: str, message: str) -> str:
        """Answer a form's request. It and the reply are JSON."""
        request = json.loads(message)
        try:
            reply = self.form(channel).respond(request)
        except Exception as error:  # one form's fault must not stop the others
            notice = text(f"Missmark failed here, with {error!r}. What you typed is kept.")
            reply = {"id": request["id"], "page": request["page"], "html": None, "again": None}
            reply |= {"slots": {"notice": notice}, "values": self.record.notes(request["page"])}
        reply["html"] = reply["html"] and within_page(reply["html"])
        reply["slots"] = {name: within_page(html) for name, html in reply["slots"].items()}
        return json.dumps(reply)

    def boxes(self) -> str:
        """List what every exercise's boxes hold, as JSON rows of page, field and JSON value."""
        query = "SELECT page, field, value FROM notes WHERE page GLOB ?"
        return json.dumps(self.record.read(query, f"{BOXES}*"))


class _PageDrill(Drill):
    """Refuses the capstone's exercises, which can be asked for by their ids."""

    _topic_shown = REVIEW

    def _ask(self, question: Question) -> None:
        problem = question.problem
        if problem.id.startswith(f"{CAPSTONE}.c") and not problem.varies:
            self.topic = self._topic_shown
            raise MissmarkError(f"Problem {problem.id} needs JupyterLab.")
        self._topic_shown = self.topic
        super()._ask(question)
