"""The columns of the sheets that work on paper comes back in."""

from missmark.course.base.facts import Cell
from missmark.course.base.points import figure
from missmark.course.ledger.ledger import Ledger


def answer_headings(ledger: Ledger) -> dict[tuple[str, str], str]:
    """For each part that a program marks, by problem and part."""
    return {
        (question.id, name): f"{question.id} {name}"
        for question in ledger.facts.questions
        for name, (cell, _) in question.parts.items()
        if "/written-" not in cell
    }


def mark_headings(ledger: Ledger) -> dict[Cell, str]:
    """For each cell that counts: a problem's checked parts together, and each written part."""
    headings = {}
    for question in ledger.questions:
        written = {cell: name for name, (cell, _) in question.parts.items() if "/written-" in cell}
        for cell in question.marks:
            title = f"{question.id} {written.get(cell, '')}".strip()
            headings[cell] = f"{title} (out of {figure(ledger.points[cell])})"
    return headings
