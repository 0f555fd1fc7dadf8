"""One of a lesson's exercises as a form, marked and recorded as `answer` would."""

import json
import traceback
from collections.abc import Callable
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, NamedTuple

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import NOT_ATTEMPTED, UNREADABLE, Result
from missmark.problems.solution import worked_solution
from missmark.problems.submission import encode
from missmark.study import answered
from missmark.study.feedback import BLUE, panel, part_html, prose
from missmark.study.forms.form import Form, Request, button, row, slot
from missmark.study.practice.record import Record
from missmark.study.practice.schema import answers_page

BOXES = "boxes/"  # how the name of an exercise's page in the record starts
TIME_LIMIT = 5  # seconds, for a student's function
STOPPED = (
    f"Your code was stopped, as it ran for {TIME_LIMIT} seconds or used up the memory. "
    "Look for a loop that never ends."
)
PRELUDE = "import math\nimport numpy as np\nimport sympy as sp\nimport predmetrics as pm"


class _Check(NamedTuple):
    typed: dict[str, str]
    result: Result  # with its messages, which the record does not keep
    recorded: dict[str, Any]  # the record's answers just afterwards


class ExerciseForm(Form):
    def __init__(self, record: Record, problem: Problem, before_running: Callable[[], None]):
        super().__init__(record)
        self.problem, self.before_running = problem, before_running
        self.handout = problem.handout
        self.labels = {
            prompt.name: f"({letter})"
            for prompt, letter in zip(self.handout.prompts, ascii_lowercase, strict=False)
        }
        self.stubs = {name: problem.parts[name].stub()[0][:-2] for name in self.handout.inputs}
        self.hints_shown, self.help = 0, ""
        self._check: _Check | None = None
        self._checked_page = f"checked/{problem.code}"  # what the boxes held at each check

    def page(self) -> str:
        return f"{BOXES}{self.problem.code}"

    def html(self) -> str:
        fields = "".join(
            prompt.field(
                f"{self.problem.id}-{prompt.name}",
                self.stubs.get(prompt.name, ""),
                label=f"**{self.labels[prompt.name]}**" * (len(self.labels) > 1),
                marks=prompt.by_hand,
            )
            + slot(f"part-{prompt.name}")
            for prompt in self.handout.prompts
        )
        buttons = row(
            button("Check", "check", main=True) if self.handout.checked else "",
            button("Hint", "hint") if self.problem.hints else "",
            button("Solution", "solution") if self.handout.checked else "",
        )
        return (
            f'<div data-enter="check">{fields}</div>{buttons}{slot("refusal", "alert")}'
            f"{slot('total', 'status')}{slot('help', 'status')}"
        )

    def respond(self, request: Request) -> dict[str, Any]:
        self._take_answers_from_elsewhere()
        reply = super().respond(request)
        if request["drafts"] and "action" not in request:
            # Formulas are slow to compare here and the results are cached, so begin in a pause.
            mark(
                self.problem, {n: text for n, text in self._typed().items() if n not in self.stubs}
            )
        return reply | {"values": self.stubs | reply["values"]}

    def _take_answers_from_elsewhere(self) -> None:
        """Put into the boxes what was checked in JupyterLab since they were last typed in."""
        query = "SELECT field, value, time FROM notes WHERE page = ?"
        for name, note, when in self.record.read(query, answers_page(self.problem.code)):
            typed = json.loads(note).get("typed", "")
            is_ours = typed == self.record.notes(self._checked_page).get(name)
            if not is_ours and not self.record.noted_since(self.page(), name, when):
                self.record.note(self.page(), {name: typed}, when)
                self.record.note(self._checked_page, {name: typed}, when)

    def slots(self) -> dict[str, str]:
        """Give the feedback, but only beside the answer that it was for."""
        recorded, typed = self.record.notes(answers_page(self.problem.code)), self._typed()
        if self._check and self._check.recorded == recorded:
            result, marked = self._check.result, self._check.typed
        else:  # it was checked before a reload, or somewhere else
            result = self._as_recorded()
            marked = {name: note.get("typed", "") for name, note in recorded.items()}
        slots = {
            f"part-{name}": part_html("", part)
            for name, part in result.parts.items()
            if part.status != NOT_ATTEMPTED and typed.get(name) == marked.get(name)
        }
        if typed == marked and (slots or self._check):
            total = f"{result.score} of {result.max_score} marks."
            slots["total"] = f"<b>{total if slots else 'There is nothing to check yet.'}</b>"
        return slots | {"help": self.help}

    def _as_recorded(self) -> Result:
        result = answered.latest(self.record, self.problem)
        for name, part in result.parts.items():
            advice = (catalogue.mistake(each, self.problem).explained for each in part.mistakes)
            result.parts[name] = replace(part, message=" ".join(advice))
        return result

    def _typed(self) -> dict[str, str]:
        boxes = self.record.notes(self.page())
        return {
            p.name: boxes[p.name] for p in self.handout.checked if boxes.get(p.name, "").strip()
        }

    def on_check(self, request: Request) -> None:
        typed, values, faults = self._typed(), {}, {}
        for name, text in typed.items():
            try:
                is_code = name in self.stubs
                values[name] = self._function(name, text, request) if is_code else text
            except MissmarkError as fault:
                faults[name] = str(fault)
        result = mark(self.problem, encode(values, self.handout.inputs), labels=self.labels)
        answered.remember(self.record, result, self.problem.code, typed)
        self.record.attempt(self.problem, result.parts, hinted=self.hints_shown > 0)
        self.record.note(self._checked_page, typed)
        unread = {
            name: replace(result.parts[name], status=UNREADABLE, message=fault)
            for name, fault in faults.items()
        }
        recorded = self.record.notes(answers_page(self.problem.code))
        self._check = _Check(typed, replace(result, parts=result.parts | unread), recorded)

    def _function(self, name: str, source: str, request: Request) -> Any:
        """Run the box's code. The page sets `stopped` when it repeats a request that overran."""
        if request.get("stopped"):
            raise MissmarkError(STOPPED)
        defined: dict[str, Any] = {}
        exec(PRELUDE, defined)
        self.before_running()
        try:
            exec(compile(source, "<your code>", "exec"), defined)
        except SyntaxError as error:
            raise MissmarkError(f"Line {error.lineno} is not Python: {error.msg}.") from error
        except BaseException as error:
            said = traceback.format_exception_only(error)[-1].strip()[:200]
            raise MissmarkError(f"Your code stopped with {said}") from error
        if not callable(defined.get(name)):
            raise MissmarkError(f"Keep the line {self.stubs[name].splitlines()[0]}")
        return defined[name]

    def on_hint(self, request: Request) -> None:
        steps = self.problem.hint_steps()
        self.hints_shown = min(self.hints_shown + 1, len(steps))
        shown = "\n".join(f"1. {step}" for step in steps[: self.hints_shown])
        self.help = panel(f"Hint {self.hints_shown} of {len(steps)}", prose(shown))

    def on_solution(self, request: Request) -> None:
        self.on_check(request)  # what is typed already was worked unaided
        self.record.attempt(self.problem, mark(self.problem, {}).parts, final=True)
        self.record.saw_solution(self.problem)
        self.help = panel("Worked solution", prose(worked_solution(self.problem)), BLUE)
