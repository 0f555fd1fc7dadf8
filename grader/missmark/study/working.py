"""What a lesson's own cells use to set out their working."""

from types import SimpleNamespace
from typing import Any

import sympy

from missmark.problems import catalogue
from missmark.problems.markup import for_terminal
from missmark.problems.text import fill, table
from missmark.study.feedback import prose
from missmark.study.output import emit

__all__ = ["given", "show", "show_table"]


def given(problem_id: str) -> SimpleNamespace:
    """The numbers in a problem's statement, as exact values."""
    return SimpleNamespace(**catalogue.find(problem_id).given)


def show(template: str, **values: Any) -> None:
    """Show Markdown with exact values filled in, as in `show("MSE = {mse:result}", mse=mse)`."""
    markdown = fill(template, {name: _typeset(value) for name, value in values.items()})
    emit(for_terminal(markdown), prose(markdown))


def _typeset(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_typeset, value))
    is_formula = isinstance(value, sympy.Expr) and value.free_symbols
    return f"${sympy.latex(value)}$" if is_formula else value


def show_table(rows: dict[str, Any]) -> None:
    """Show one labelled row per entry; the first is the heading."""
    markdown = table(rows)
    emit(for_terminal(markdown), prose(markdown))
