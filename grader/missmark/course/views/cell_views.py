"""A plain notebook as its feedback shows it: without its hidden tests, or any trace of them."""

import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from missmark.course.notebooks.banner import is_banner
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
    is_answer: bool = False
    as_saved: bool = False  # its outputs are those in the student's own file
    texts: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)  # data URLs


def as_they_are(cells: Iterable[Any]) -> Iterator[CellView]:
    """Cells with nothing hidden, for staff or from a release."""
    for cell in cells:
        source, is_answer = typed_text(cell), cell["metadata"].get("nbgrader", {}).get("solution")
        is_code = cell["cell_type"] == "code"
        view = CellView("", is_code, _short(source), False, cell.get("attachments"), is_answer)
        for output in cell.get("outputs", ()):
            _add(view, output, exposed=False)
        yield view


def cell_views(
    file: str, autograded: Any, released: Any, saved: Mapping[str, list[Any]]
) -> Iterator[CellView]:
    """The cells as the student may see them. `saved` has their own file's outputs, by source.

    Once a hidden test has run, their code could print what it saw, so only those are shown.
    """
    as_released = {grade_id(cell): "".join(cell["source"]) for cell in released.get("cells", ())}
    exposed = False
    for place, cell in enumerate(autograded.get("cells", ())):
        name, source = grade_id(cell), typed_text(cell)
        if is_banner(place, cell):
            continue
        is_code, shown = cell["cell_type"] == "code", source
        if name and not cell["metadata"]["nbgrader"].get("solution"):
            shown = as_released.get(name, "")
        elif secret := _SECRET.search(source):
            shown = source[: secret.start()].rpartition("\n")[0]
        hides = is_code and shown.strip() != source.strip()
        exposed |= hides
        view = CellView(f"{file}/{name}", is_code, _short(shown), hides, cell.get("attachments"))
        own = saved.get(source.strip(), []) if exposed and not hides else []
        view.as_saved = bool(own)
        for output in own:
            with suppress(LookupError, TypeError, AttributeError):  # it is as the student left it
                _add(view, output, exposed=False)
        for output in cell.get("outputs", ()):
            if not any(each.get("ename") == output.get("ename") for each in own):
                _add(view, output, exposed)
        yield view


def _add(view: CellView, output: Any, exposed: bool) -> None:
    data = output.get("data", {})
    if "ename" in output:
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
