"""What the practice notebook calls."""

from missmark.study import mishaps
from missmark.study.forms.drill_form import DrillForm
from missmark.study.forms.exam_form import ExamForm
from missmark.study.forms.widget import show_form
from missmark.study.output import emit
from missmark.study.practice.choosing import REVIEW
from missmark.study.practice.drill import Drill
from missmark.study.practice.mastery import Progress
from missmark.study.practice.record import current_record


def drill(topic: str | int = REVIEW, *, exam_style: bool | None = None) -> None:
    """Practise on fresh variants. `topic` is a lesson, a skill, a problem's id or a code.

    `exam_style` asks one question with five options. Left out, it is as the form was last set.
    """
    show_form(DrillForm(Drill(current_record(), str(topic)), exam_style))


def exam(which: str | float | None = None, minutes: float | str | None = None) -> None:
    """Sit a mock exam, or return to the last one.

    `which` is a style, such as "rating", or an exam's code. `minutes` replaces its own time, and
    so does a number given alone.
    """
    if which is not None and not str(which).strip()[:1].isalpha():
        which, minutes = None, which if minutes is None else minutes
    show_form(ExamForm(current_record(), str(which or ""), minutes))


def progress() -> None:
    """Show mastery by skill, recurring mistakes and what to do next."""
    found = Progress(current_record())
    emit(str(found), found.html())


mishaps.watch()
