"""The columns of the sheets that work on paper comes back in."""

from missmark.course.base.facts import Cell
from missmark.course.base.points import figure
from missmark.course.ledger.ledger import Ledger


def answer_headings(ledger: Ledger) -> dict[str, Cell]:
    """The heading of each part that a program marks, and its cell."""
    return {
        f"{question.id} {name}": cell
        for question in ledger.facts.questions
        for name, (cell, _) in question.parts.items()
        if "/written-" not in cell
    }


def mark_headings(ledger: Ledger) -> dict[Cell, str]:
    """The heading of each cell that counts: a problem's checked parts, or one written part."""
    return {
        cell: f"{question.name_of(cell)} (out of {figure(ledger.points[cell])})"
        for question in ledger.questions
        for cell in question.marks
    }
