"""Reads a student's notebook without trusting its form."""

import json
import re
from typing import Any

import nbformat
from nbformat import NotebookNode

LARGEST_MB = 100
MOST_CELLS = 5000
_CELL_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_OPENING = re.compile(rb"[\0\s\xef\xbb\xbf\xff\xfe]{0,200}\{")


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


def parse(content: bytes) -> NotebookNode:
    """Read what grading needs of a notebook. Saved outputs go in `saved`, where no test looks."""
    if len(content) > LARGEST_MB * 2**20:
        raise Unreadable(f"is larger than {LARGEST_MB} MB")
    if not _OPENING.match(content):
        raise Unreadable("is not a notebook" if content.strip() else "is empty")
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = nbformat.reads(json.dumps(notebook), as_version=4)
        if len(notebook["cells"]) > MOST_CELLS:
            raise Unreadable(f"has more than {MOST_CELLS} cells")
        about = _get(_get(notebook, "metadata", dict), "missmark", dict)
        cells = [_cell(cell) for cell in notebook["cells"]]
        return NotebookNode(cells=cells, metadata=NotebookNode(missmark=about))
    except (ValueError, RecursionError) as error:
        raise Unreadable("is cut short, or is not a notebook") from error
    except (TypeError, KeyError, AttributeError, nbformat.ValidationError) as error:
        raise Unreadable("is not a notebook") from error


def _get(mapping: Any, key: str, kind: type) -> Any:
    value = mapping.get(key)
    return value if isinstance(value, kind) else kind()


def _cell(raw: dict[str, Any]) -> NotebookNode:
    if raw["cell_type"] not in ("code", "markdown", "raw"):
        raise Unreadable("has a cell of an unknown type")
    metadata = _get(raw, "metadata", dict)
    theirs = _get(metadata, "nbgrader", dict)
    kept = NotebookNode(
        nbgrader=NotebookNode({k: _get(theirs, k, str) for k in ("grade_id", "checksum")})
    )
    if "skip-execution" in _get(metadata, "tags", list):
        kept["tags"] = ["skip-execution"]
    source = "".join(raw.get("source") or "").encode(errors="replace").decode()
    cell = NotebookNode(cell_type=raw["cell_type"], source=one_line_ending(source), metadata=kept)
    if _CELL_ID.fullmatch(_get(raw, "id", str)):
        cell["id"] = raw["id"]
    if outputs := _get(raw, "outputs", list):
        cell["saved"] = [o for o in outputs if isinstance(o, dict) and _get(o, "data", dict)]
    if attachments := _get(raw, "attachments", dict):
        cell["attachments"] = {
            name: {mime: "".join(data) for mime, data in bundle.items()}
            for name, bundle in attachments.items()
        }
    return cell


def one_line_ending(text: str) -> str:
    return text.replace("\r\n", "\n")


def grade_id(cell: Any) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id") or ""
