"""The note at the top of an autograded notebook, which a person in Formgrader sees first."""

import html
from typing import Any

_START = '<div class="alert'


def is_banner(place: int, cell: Any) -> bool:
    return not place and "".join(cell["source"]).startswith(_START)


def set_banner(notebook: Any, name: str, doubts: list[str], notes: list[str], failed: bool) -> None:
    """Replace any banner with one that lists these, or with none if there are none."""
    cells = notebook["cells"]
    cells[:] = [cell for place, cell in enumerate(cells) if not is_banner(place, cell)]
    if not (doubts or notes):
        return
    heading = "Needs attention" if doubts else "Notes from grading"
    if failed and doubts:
        heading = "Not graded: the marks are unknown, and this is a blank copy of the assignment"
    lines = (" ".join(line.split()) for line in dict.fromkeys(doubts + notes))
    items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
    command = html.escape(f"missmark accept {name} STUDENT")
    advice = f"Enter any marks needed, then run <code>{command}</code>." if doubts else ""
    kind = f"alert-{'danger' if doubts else 'info'} tex2jax_ignore mathjax_ignore"
    source = f'{_START} {kind}"><b>{heading}</b><ul>{items}</ul>{advice}</div>'
    cell = {"cell_type": "markdown", "id": "grading-notes", "metadata": {}, "source": source}
    cells.insert(0, cell)
