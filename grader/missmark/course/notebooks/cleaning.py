"""Makes a notebook safe to show in Formgrader, where a script would have the marker's rights."""

import base64
import re
from collections.abc import Container
from typing import Any

import nh3
from nbformat import NotebookNode

from missmark.course.notebooks.parsing import grade_id

# The classes of our own notes, and none that Formgrader's scripts look for.
_CLASSES = {"alert", "alert-danger", "alert-info", "tex2jax_ignore", "mathjax_ignore", "highlight"}
_MATHS = """math mi mn mo mrow msub msup msubsup mfrac msqrt mroot mtext mspace mover munder
    munderover mtable mtr mtd mstyle"""
_ANCHOR = re.compile(r'<a class="anchor-link"[^>]*>[^<]*</a>')
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_TYPED = "missmark_typed"  # in a cell's metadata: its text before it was made safe


def _fetching_nothing(tag: str, attribute: str, value: str) -> str | None:
    """Keep a picture only if it is pasted in or beside the notebook, and only outward links."""
    if attribute == "src":
        beside = value[:1].isalnum() and ":" not in value and ".." not in value and "%" not in value
        return value if beside or value.startswith("data:image/") else None
    return value if attribute != "href" or value.startswith(("http://", "https://")) else None


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHS.split()),
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"style"}, "math": {"display"}},
    allowed_classes=dict.fromkeys(["div", "span"], _CLASSES),
    url_schemes={"http", "https", "data"},
    attribute_filter=_fetching_nothing,
    filter_style_properties={"text-align", "color", "border-left", "padding", "margin"},
)


def clean_html(html: str | bytes) -> str:
    return _CLEANER.clean(_ANCHOR.sub("", html.decode() if isinstance(html, bytes) else html))


def as_markdown(html: str) -> str:
    """HTML on one line, which Markdown and MathJax both leave alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'.replace("\n", "&#10;")


def typed_text(cell: Any) -> str:
    """A cleaned cell's text, as its author typed it."""
    return cell["metadata"].get(_TYPED, "".join(cell["source"]))


def clean(notebook: NotebookNode, trusted: Container[str]) -> None:
    """Clean every output, and all prose but the `trusted` texts."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            for output in cell["outputs"]:
                _clean_output(output)
        elif cell["source"].strip() not in trusted or cell.get("attachments"):
            clean_prose(cell, always=False)


def clean_prose(cell: NotebookNode, *, always: bool) -> None:
    """Render a student's Markdown here. Unless `always`, only if it could be misread or do harm."""
    text = cell["source"]
    if _TYPED in cell["metadata"] or not (always or re.search(r"[<\[$*]", text)):
        return
    from missmark.problems.markup import to_html

    cell["metadata"][_TYPED], cell["cell_type"] = text, "markdown"
    cell["source"] = as_markdown(to_html(text, attachments=cell.get("attachments")))
    if grade_id(cell):
        cell["metadata"]["nbgrader"]["cell_type"] = "markdown"


def _clean_output(output: Any) -> None:
    if "data" not in output:
        return
    data = {
        mime: "".join(v)
        for mime, v in output["data"].items()
        if isinstance(v, str | list) and "json" not in mime
    }
    safe = {mime: data[mime] for mime in ("text/plain", "text/latex") if mime in data}
    for mime in "image/png", "image/jpeg":
        if _BASE64.fullmatch(data.get(mime, "")):
            safe[mime] = data[mime]
    if "text/html" in data:
        safe["text/html"] = clean_html(data["text/html"])
    elif "image/svg+xml" in data:  # as a picture, its scripts don't run
        picture = base64.b64encode(data["image/svg+xml"].encode(errors="replace")).decode()
        safe["text/html"] = f'<img src="data:image/svg+xml;base64,{picture}">'
    elif "text/markdown" in data:
        safe["text/plain"] = data["text/markdown"]
    if re.search(r"<[A-Za-z/!?]", safe.get("text/latex", "")):
        del safe["text/latex"]
    output["data"], output["metadata"] = safe, {}
