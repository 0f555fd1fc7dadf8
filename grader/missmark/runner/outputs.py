"""Turns a kernel's messages into valid notebook outputs of bounded size."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from missmark.runner.kernel import MB, Limits

Output = dict[str, Any]

TRUNCATED = "\n... Output truncated ...\n"
RESERVE = 20_000  # characters a cell always has for its errors and result, which decide marks
OVERHEAD = 100  # charged for each output, so that empty ones are limited too
_JSON_TYPE = re.compile(r"application/(.*\+)?json")


@dataclass
class CellResult:
    outputs: list[Output] = field(default_factory=list)
    finished: bool = False  # False if the notebook's time ran out first
    accident: str = ""  # completes "The cell ...": why it was stopped
    lost_output: bool = False  # something that a mark may depend on was dropped
    doubt: str = ""  # completes "The cell ...": why the machine may be to blame for its accident


def error(name: str, value: str) -> Output:
    traceback = [f"\x1b[0;31m{name}\x1b[0m: {value}"]
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": traceback}


def _parse(kind: str, content: dict[str, Any]) -> Output:
    """Only the fields that a notebook may hold, each of the type that it must have."""
    if kind == "stream":
        name = "stderr" if content["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": str(content["text"])}
    if kind == "error":
        traceback = [str(line)[:2000] for line in content["traceback"][-100:]]
        name, value = str(content["ename"])[:200], str(content["evalue"])[:2000]
        return {"output_type": kind, "ename": name, "evalue": value, "traceback": traceback}
    data = {
        mime: value
        for mime, value in content["data"].items()
        if isinstance(value, str) or _JSON_TYPE.fullmatch(mime)
    }
    output = {"output_type": kind, "data": data, "metadata": dict(content.get("metadata") or {})}
    return output | {"execution_count": None} if kind == "execute_result" else output


class Collector:
    """Gathers one notebook's outputs. Those of a `precious` type have their own allowance."""

    def __init__(self, limits: Limits, precious: Collection[str]) -> None:
        self.limits, self.precious = limits, precious
        self.notebook_room = self.precious_room = limits.output_mb * MB
        self.displays: dict[str, list[Output]] = defaultdict(list)

    def begin(self, cell: CellResult) -> None:
        self.cell = cell
        self.used = 0
        self.reserve = {"error": RESERVE, "execute_result": RESERVE, "stderr": RESERVE}
        self.clear_before_next = self.truncated = False

    def add(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "clear_output":
            self.clear_before_next = True
            if not content.get("wait"):
                self._clear()
        elif kind in ("stream", "error", "execute_result", "display_data", "update_display_data"):
            output = _parse(kind, content)
            display = str((content.get("transient") or {}).get("display_id", ""))
            if kind == "update_display_data":
                self._update(display, output)
                return
            if self.clear_before_next:
                self._clear()
            if self._admit(output) and display and "data" in output:
                self.displays[display].append(output)

    def is_precious(self, output: Output) -> bool:
        return any(mime in output.get("data", ()) for mime in self.precious)

    def _room(self) -> float:
        return min(self.limits.cell_output_mb * MB - self.used, self.notebook_room)

    def _spend(self, size: int) -> None:
        self.used += size
        self.notebook_room -= size

    def _clear(self) -> None:
        cleared = [output for output in self.cell.outputs if not self.is_precious(output)]
        self.cell.outputs[:] = filter(self.is_precious, self.cell.outputs)
        for output in cleared:  # emptied, since `displays` may still refer to it
            output.clear()
        self._spend(-self.used)
        self.begin(self.cell)

    def _update(self, display: str, new: Output) -> None:
        for output in filter(None, self.displays.get(display, [])):
            growth = _size(new) - _size(output)
            if growth <= self._room() and not self.is_precious(output):
                self._spend(max(growth, 0))
                output.update(data=new["data"], metadata=new["metadata"])

    def _admit(self, output: Output) -> bool:
        size = _size(output)
        if self.is_precious(output):
            self.precious_room -= size
            if self.precious_room < 0:
                self.cell.lost_output = True
                return False
        elif size <= self._room():
            self._spend(size)
        else:
            self._admit_part(output)
            return False
        self._append(output)
        return True

    def _admit_part(self, output: Output) -> None:
        kind = output.get("name") or output["output_type"]
        room = max(int(self._room()), self.reserve.get(kind, 0))
        if "text" in output:
            output["text"] = output["text"][:room]
        elif "data" in output:
            text = output["data"].get("text/plain", "")[: min(room, RESERVE)]
            output.update(data={"text/plain": text}, metadata={})
        if room > 0 and (kind in self.reserve or kind == "stdout"):
            size = _size(output)
            self._spend(size)
            if kind in self.reserve:
                self.reserve[kind] -= size
            self._append(output)
        if not self.truncated:
            self.truncated = True
            self._append({"output_type": "stream", "name": "stdout", "text": TRUNCATED})

    def _append(self, output: Output) -> None:
        last = self.cell.outputs[-1] if self.cell.outputs else {}
        if "text" in output and last.get("name") == output["name"]:
            last["text"] += output["text"]
        else:
            self.cell.outputs.append(output)


def _size(output: Output) -> int:
    return OVERHEAD + len(output["text"] if "text" in output else json.dumps(output))
