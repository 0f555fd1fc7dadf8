"""A mock exam as a form: choose one, sit it, then go over it."""

from collections.abc import Callable
from datetime import datetime
from html import escape

from missmark.problems.exams import Exam
from missmark.study.feedback import BLUE, ORANGE, panel, part_html, prose, skill_link, text
from missmark.study.forms.form import (
    Form,
    Request,
    button,
    heading,
    options,
    row,
    rubric_boxes,
    slot,
)
from missmark.study.forms.step_boxes import StepBoxes
from missmark.study.practice.printing import printable
from missmark.study.practice.record import Record
from missmark.study.practice.schema import answers_page, rubric_page
from missmark.study.practice.sitting import (
    Sitting,
    choose_exam,
    every_style,
    minutes_allowed,
    task_heading,
)
from missmark.study.practice.steps import IN_STEPS

TICK_SECONDS = 5
WARNINGS = {60: "one minute", 300: "five minutes"}  # by seconds left
PRINT_BUTTONS = button("Print the exam", "print", "exam"), button("Print its key", "print", "key")


class ExamForm(Form):
    fallback = "Run this cell in JupyterLab for a mock exam, or run missmark exam in a terminal."

    def __init__(self, record: Record, wanted: str = "", minutes: object = None) -> None:
        """Fill in the first page with `wanted`, a style or an exam's code, and `minutes`."""
        super().__init__(record)
        self.minutes = minutes_allowed(minutes)
        self.style = choose_exam(wanted).id if wanted else ""
        self.code = wanted if "-" in wanted else ""
        self.sitting: Sitting | None = None
        self.choosing = self.confirming = False
        self._steps: dict[str, dict[str, StepBoxes]] = {}  # by sitting, then question

    def page(self) -> str:
        if not self.sitting and not self.choosing and (latest := Sitting.latest(self.record)):
            asked_for_another = latest.handed_in and (self.style or self.minutes)
            self.sitting = None if asked_for_another else latest
        if not self.sitting:
            return f"choosing/{self.code}"
        return (rubric_page if self.sitting.is_over() else answers_page)(self.sitting.id)

    def html(self) -> str:
        if not self.sitting:
            return self._chooser()
        return (
            self._marked(self.sitting)
            if self.sitting.is_over()
            else self._in_progress(self.sitting)
        )

    def slots(self) -> dict[str, str]:
        if not (sitting := self.sitting):
            return {}
        if sitting.is_over():
            checked, written = sitting.totals()
            page, said = self.record.notes(self.page()), {"bar": f"<b>{checked}</b> {written}"}
            for boxes in self._steps_of(sitting).values():
                said |= boxes.slots(page)
            return said
        soon = next((words for left, words in WARNINGS.items() if sitting.seconds_left <= left), "")
        return {
            "bar": f'<b role="timer">{sitting.clock}</b>',
            "alert": f"Under {soon} to go. Then the exam is handed in as it stands." * bool(soon),
            "confirm": self._confirmation(sitting) if self.confirming else "",
        }

    def ask_again_in(self) -> float | None:
        running = self.sitting and self.sitting.seconds_left and not self.sitting.handed_in
        return min(TICK_SECONDS, self.sitting.seconds_left) if self.sitting and running else None

    def keep(self, page: str, field: str, value: str, when: float) -> None:
        for sitting in Sitting.all(self.record):
            if page == answers_page(sitting.id):
                return sitting.write(field, value, when)
        return super().keep(page, field, value, when)

    def _chooser(self) -> str:
        labels = {
            id: f"{each.title} ({each.minutes} minutes)" for id, each in every_style().items()
        }
        choice = options(labels, self.style)
        minutes = f"{self.minutes:g}" if self.minutes else ""
        earlier = "".join(f"<li>{_earlier(sitting)}</li>" for sitting in Sitting.all(self.record))
        return (
            f"{heading('Choose an exam')}<p>Each has fresh numbers. The clock runs from Start.</p>"
            + row(f'<label>Exam <select name="style">{choice}</select></label>')
            + row(
                _box("Minutes allowed, if not the exam's own", "minutes", minutes),
                _box("Code, to repeat an exam", "code", self.code),
            )
            + row(button("Start", "start", main=True), *PRINT_BUTTONS)
            + slot("refusal", "alert")
            + f"<h4>Earlier sittings</h4><ul>{earlier}</ul>" * bool(earlier)
        )

    def _tasks(self, exam: Exam, part: Callable[[str], str]) -> str:
        tasks = (
            f"<h4>{escape(task_heading(number, task))}</h4>{prose(exam.introduce(task))}"
            + "".join(map(part, task.parts))
            for number, task in enumerate(exam.tasks, 1)
        )
        return prose(exam.rules()) + prose(exam.handout.statement) + "".join(tasks)

    def _field(self, exam: Exam, name: str, value: str = "") -> str:
        label = f"**{exam.label(name)}**"
        return exam.prompts[name].field(f"{self.id}-{name}", value, label=label, marks=True)

    def _in_progress(self, sitting: Sitting) -> str:
        exam = sitting.exam
        return (
            heading(exam.title)
            + self._tasks(exam, lambda name: self._field(exam, name))
            + row(button("Hand in", "confirm", main=True), PRINT_BUTTONS[0])
            + slot("confirm", "status")
        )

    def _confirmation(self, sitting: Sitting) -> str:
        lines = "".join(
            f"<li>{sitting.exam.label(name)} {text(why)}</li>"
            for name, why in sitting.outstanding().items()
        )
        title = "These parts would earn nothing." if lines else "Every part has a readable answer."
        buttons = row(button("Yes, hand it in", "hand_in", main=True), button("Not yet", "go_on"))
        return panel(title, f"<ul>{lines}</ul>{buttons}", ORANGE if lines else BLUE)

    def _marked(self, sitting: Sitting) -> str:
        exam, answers, result = sitting.exam, sitting.answers, sitting.result

        def part(name: str) -> str:
            given = (
                f"<fieldset disabled>{self._field(exam, name, answers.get(name, ''))}</fieldset>"
            )
            if name not in result.parts:
                ticked = any(box.startswith(f"{name}/") for box in self.record.notes(self.page()))
                blank = not (answers.get(name, "").strip() or ticked)
                return given + rubric_boxes(exam, name, blank=blank)
            feedback = part_html("", result.parts[name], final=True)
            if boxes := self._steps_of(sitting).get(name):
                feedback += (
                    f'<p><b>{IN_STEPS}</b></p><div data-enter="check">{boxes.html(self.id)}</div>'
                    + row(button("Check", "check"), slot(f"{boxes.prefix}total", "status"))
                )
            working = f"<summary>Working</summary>{prose(exam.parts[name].solution(exam))}"
            return f"{given}{feedback}<details>{working}</details>"

        lines = ""
        for line, weak in sitting.breakdown():
            revisit = f"Revisit {'; '.join(map(skill_link, weak))}." * bool(weak)
            lines += f"<li>{text(line)} {revisit}</li>"
        ending = (
            "Time is up, so your exam was handed in as it stood" if sitting.late else "Handed in"
        )
        return (
            heading(f"{ending}: {result.score} of {result.max_score} marks")
            + panel(f"{exam.title}, begun {_begun(sitting)}", f"<ul>{lines}</ul>", BLUE)
            + row(button("Choose another exam", "choose", main=True), *PRINT_BUTTONS)
            + self._tasks(exam, part)
        )

    def _steps_of(self, sitting: Sitting) -> dict[str, StepBoxes]:
        if sitting.id not in self._steps:
            missed = sitting.missed().items()
            self._steps[sitting.id] = {n: StepBoxes(steps, f"{n}/") for n, steps in missed}
        return self._steps[sitting.id]

    def _chosen(self, request: Request) -> Exam:
        fields = request["fields"]
        self.minutes = minutes_allowed(fields["minutes"])
        # The code that printing filled in gives way to a change of exam.
        changed_style = fields["code"] == self.code and fields["style"] != self.style
        exam = choose_exam(
            fields["style"] if changed_style else fields["code"].strip() or fields["style"]
        )
        self.style = exam.id
        return exam

    def on_start(self, request: Request) -> None:
        self.sitting = Sitting.start(self.record, self._chosen(request), self.minutes)

    def on_print(self, request: Request) -> None:
        exam = self.sitting.exam if self.sitting else self._chosen(request)
        self.code = exam.code  # so that the key, or a sitting, is of the exam that was printed
        self.to_print = printable(exam, key=request["value"] == "key")

    def on_confirm(self, request: Request) -> None:
        self.confirming = True

    def on_go_on(self, request: Request) -> None:
        self.confirming = False

    def on_hand_in(self, request: Request) -> None:
        if self.sitting and self.confirming:
            self.sitting.hand_in()

    def on_check(self, request: Request) -> None:
        page = self.record.notes(self.page())
        for boxes in self._steps_of(self.sitting).values() if self.sitting else ():
            boxes.check(page)

    def on_choose(self, request: Request) -> None:
        self.sitting, self.code, self.choosing, self.confirming = None, "", True, False

    def on_look(self, request: Request) -> None:
        self.sitting = next(
            each for each in Sitting.all(self.record) if each.id == request["value"]
        )


def _box(label: str, name: str, value: str) -> str:
    box = f'<input type="text" name="{name}" value="{escape(value)}" size="12">'
    return f"<label>{label} {box}</label>"


def _begun(sitting: Sitting) -> str:
    return f"{datetime.fromtimestamp(sitting.started):%d %b %Y, %H:%M}"


def _earlier(sitting: Sitting) -> str:
    state = sitting.totals()[0] if sitting.is_over() else f"Unfinished, with {sitting.clock}."
    return row(button(f"{sitting.code}, {_begun(sitting)}", "look", sitting.id), state)
