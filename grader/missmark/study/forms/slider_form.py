"""A slider over a picture."""

from collections.abc import Callable
from html import escape
from typing import Any

from missmark.study.forms.form import Form, Request, row, slot
from missmark.study.practice.record import Record


class SliderForm(Form):
    silence = "Python is not answering. Run the first cell, and then this one, to move the slider."

    def __init__(self, draw: Callable[[Any], str], label: str, values: list[Any], start: Any):
        """`draw` gives the HTML of a value's picture."""
        super().__init__(Record(None))
        self.draw, self.label, self.values, self.value = draw, label, values, start
        self.invitation = f"{label}: {start}. Run the first cell and then this one for a slider."
        self.fallback = f"<p><i>{escape(self.invitation)}</i></p>{draw(start)}"

    def page(self) -> str:
        return "slider"

    def html(self) -> str:
        ends = f'min="0" max="{len(self.values) - 1}" value="{self.values.index(self.value)}"'
        slider = f'<input type="range" {ends} data-action="move">'
        return row(f"<label>{escape(self.label)} {slider}</label>", slot("value", "status")) + slot(
            "picture"
        )

    def slots(self) -> dict[str, str]:
        return {"value": f"<b>{escape(str(self.value))}</b>", "picture": self.draw(self.value)}

    def notice(self) -> str:
        return ""

    def on_move(self, request: Request) -> None:
        self.value = self.values[int(request["value"])]
