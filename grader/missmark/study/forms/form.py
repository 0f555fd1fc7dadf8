"""What every form does: keep what was typed, carry out an action, and say what to show.

`respond` takes a request and gives a reply, both as JSON, and knows nothing of how they travel.
A request has an `id`, the `page` on show, the `drafts` that are not yet saved, and perhaps an
`action` with its `value` and the other controls' `fields`. A reply has that `id`, the `page` to
show, its `html` if that page is new, HTML for its named `slots`, the `values` of its fields,
whether the drafts are `saved`, the seconds after which to ask `again`, and any page to `print`.
"""

import secrets
import time
from html import escape
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems.markup import to_html
from missmark.problems.problem import Problem
from missmark.problems.solution import rubric
from missmark.problems.text import fill
from missmark.study.feedback import panel, prose, text
from missmark.study.practice.record import Record
from missmark.study.practice.schema import TICKED

RETRY_SECONDS = 2
OLD_DRAFT_SECONDS = 10
KEPT = "What you type is kept in this browser, and is saved as soon as it can be."

Request = dict[str, Any]


class Form:
    """The Python side of a form. A subclass has a method `on_NAME(request)` for each action."""

    fallback = "Run this cell to open the form."  # HTML, shown until Python answers
    silence = f"Not saved: Python is not answering. {KEPT} If this lasts, run all cells again."

    def __init__(self, record: Record) -> None:
        self.record = record
        self.id = f"missmark-{secrets.token_hex(6)}"
        self.to_print = ""

    @property
    def scope(self) -> str:
        """What the browser files this form's drafts under."""
        return f"{type(self).__name__} {self.record.path}"

    def page(self) -> str:
        """Name what is on show. What is typed there is noted in the record under this name."""
        raise NotImplementedError

    def html(self) -> str:
        raise NotImplementedError

    def slots(self) -> dict[str, str]:
        """The pieces that change while a page stays. `bar` is always in view."""
        return {}

    def ask_again_in(self) -> float | None:
        return None

    def keep(self, page: str, field: str, value: str, when: float) -> None:
        self.record.note(page, {field: value}, when)

    def respond(self, request: Request) -> dict[str, Any]:
        record, refusal, self.to_print = self.record, "", ""
        with record.together():
            for draft in request.get("drafts", ()):
                self._take(**draft)
            # An action from a page that has gone, such as a second click on Start, is dropped.
            if request.get("action") and request.get("page") == self.page():
                try:
                    getattr(self, f"on_{request['action']}")(request)
                except MissmarkError as error:
                    refusal = str(error)
            page = self.page()
            reply: dict[str, Any] = {
                "id": request.get("id"),
                "page": page,
                "html": None if page == request.get("page") else self.html(),
                "slots": self.slots() | {"refusal": text(refusal) if refusal else ""},
                "values": record.notes(page),
                "print": self.to_print,
            }
            again = self.ask_again_in()
        reply["slots"]["notice"] = text(words) if (words := self.notice()) else ""
        return reply | {"saved": record.saved, "again": RETRY_SECONDS if record.trouble else again}

    def notice(self) -> str:
        """Say why the form can't save, if it can't."""
        news = self.record.news()
        if not self.record.path:
            return "Not saved: no record is being kept here."
        return f"Not saved. {self.record.trouble} {KEPT}" if self.record.trouble else news

    def _take(self, page: str, field: str, value: str, age: float) -> None:
        when = time.time() - age
        # A draft that lay in a closed browser must not undo what was typed elsewhere since.
        if age < OLD_DRAFT_SECONDS or not self.record.noted_since(page, field, when):
            self.keep(page, field, value, when)


def slot(name: str, role: str = "") -> str:
    live = f' role="{role}"' if role else ""
    return f'<div data-slot="{escape(name)}"{live}></div>'


def button(label: str, action: str, value: str = "", *, main: bool = False) -> str:
    names = f'data-action="{action}" value="{escape(value)}"' + ' class="missmark-main"' * main
    return f'<button type="button" {names}>{escape(label)}</button>'


def options(labels: dict[str, str], chosen: str) -> str:
    return "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(label)}</option>'
        for value, label in labels.items()
    )


def row(*controls: str) -> str:
    return f'<div class="missmark-row">{"".join(controls)}</div>'


def heading(words: str, *, focus: bool = True) -> str:
    """A page's title, which takes the keyboard's focus as the page opens."""
    return f'<h3 tabindex="-1"{" data-focus" * focus}>{escape(words)}</h3>'


def rubric_boxes(problem: Problem, name: str, *, blank: bool = False) -> str:
    """A written part's model answer, and a box to tick for each line of its rubric."""
    part = problem.parts[name]
    boxes = "".join(
        f'<label><input type="checkbox" data-part="{escape(name)}/{place}" value="{TICKED}"> '
        f"<span>{to_html(line, inline=True)}</span></label>"
        for place, line in enumerate(rubric(problem, part))
    )
    legend = "<legend><b>Tick each point that your own answer makes.</b></legend>"
    model = panel("A model answer", prose(fill(part.working, problem)))
    if blank:
        legend = "<legend><b>You wrote nothing, so none of these points is earned.</b></legend>"
    ticks = f"<fieldset{' disabled' * blank}>{legend}{boxes}</fieldset>"
    return f'{model}<div class="missmark-field">{ticks}</div>'
