"""Plays the browser's part for Output widgets, which take what is shown inside `with widget:`."""

from typing import Any

from missmark.runner.kernel import Limits
from missmark.runner.outputs import CellResult, Collector

MOST_WIDGETS = 10_000


class Captures:
    """Stands between one kernel's messages and a cell's collector."""

    def __init__(self, limits: Limits) -> None:
        self._collector = Collector(limits, ())  # all widgets share one allowance
        self._collector.begin(CellResult())
        self._held: dict[str, CellResult] = {}
        self._open: list[str] = []
        self._changed: set[str] = set()

    def take(self, kind: str, content: dict[str, Any], collector: Collector) -> bool:
        """Whether the message was a widget's. Outputs that `collector` holds precious never are."""
        if kind in ("comm_open", "comm_msg"):
            self._follow(str(content["comm_id"])[:100], content["data"].get("state") or {})
            return True
        if not self._open or kind == "update_display_data" or collector.is_precious(content):
            return False
        self._changed.add(widget := self._open[-1])
        if self._collector.cell is not self._held[widget]:
            self._collector.begin(self._held[widget])
        if self._collector.notebook_room > 0:
            self._collector.add(kind, content)
        return True

    def _follow(self, widget: str, state: dict[str, Any]) -> None:
        if state.get("_model_name") == "OutputModel" and len(self._held) < MOST_WIDGETS:
            self._held[widget] = CellResult()
        elif widget in self._held and "msg_id" in state:
            self._open = [other for other in self._open if other != widget]
            self._open += [widget] if state["msg_id"] else []

    def end_cell(self) -> list[dict[str, Any]]:
        """A message for each widget that took something, with all that it now holds."""
        changed, self._changed, self._open = self._changed, set(), []
        states = {widget: {"outputs": self._held[widget].outputs} for widget in changed}
        return [
            {"comm_id": widget, "data": {"method": "update", "state": state}}
            for widget, state in states.items()
        ]
