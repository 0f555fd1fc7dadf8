"""A plain notebook as its feedback shows it: without its hidden tests, or any trace of them."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from missmark.course.notebooks.cleaning import typed_text
from missmark.course.notebooks.parsing import grade_id

LONGEST = 10_000  # characters of one cell's text or output
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_SECRET = re.compile(r"BEGIN (HIDDEN TESTS|MARK SCHEME)")


@dataclass
class CellView:
    cell: str  # its key in the record
    is_code: bool
    source: str
    has_hidden_tests: bool
    pictures: Any
    texts: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)  # data URLs


def cell_views(file: str, autograded: Any, released: Any) -> Iterator[CellView]:
    """Once a hidden test has run, a student's code could print what it saw, so output stops."""
    as_released = {grade_id(cell): "".join(cell["source"]) for cell in released.get("cells", ())}
    exposed = False
    for place, cell in enumerate(autograded.get("cells", ())):
        name, source = grade_id(cell), typed_text(cell)
        if not place and source.startswith('<div class="alert'):  # grading's note to the marker
            continue
        is_code, shown = cell["cell_type"] == "code", source
        if name and not cell["metadata"]["nbgrader"].get("solution"):
            shown = as_released.get(name, "")
        elif secret := _SECRET.search(source):
            shown = source[: secret.start()].rpartition("\n")[0]
        hides = is_code and shown.strip() != source.strip()
        exposed |= hides
        view = CellView(f"{file}/{name}", is_code, _short(shown), hides, cell.get("attachments"))
        for output in cell.get("outputs", ()):
            _add(view, output, exposed)
        yield view


def _add(view: CellView, output: Any, exposed: bool) -> None:
    data = output.get("data", {})
    if output["output_type"] == "error":
        kind = output["ename"] if hasattr(builtins, output["ename"]) else "an error"
        told = f"{output['ename']}: {output['evalue']}".removesuffix(": ")
        view.texts.append(_short(f"Stopped with {kind if exposed else told}"))
    elif exposed:
        return
    elif image := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
        if _BASE64.fullmatch(encoded := "".join(data[image])):
            view.images.append(f"data:{image};base64,{''.join(encoded.split())}")
    elif text := "".join(output.get("text") or data.get("text/plain", "")):
        view.texts.append(_short(_COLOUR.sub("", text)))


def _short(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}\n…"
