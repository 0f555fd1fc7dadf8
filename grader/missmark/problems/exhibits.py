"""Charts and data tables. Each is written into the statement, so it goes wherever that does."""

import csv
import re
from collections.abc import Callable
from io import StringIO
from itertools import zip_longest
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import sympy

from missmark.problems.exact import Value, exact
from missmark.problems.text import fill

if TYPE_CHECKING:
    from missmark.problems.problem import Problem

# Text stays text, and ids repeat from one drawing to the next, so that variants compress together.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "", "font.family": "sans-serif"}
_STYLE |= {"font.sans-serif": "DejaVu Sans, Verdana"}


def chart(alternative_text: str) -> Callable[[Callable[[Any, Any], object]], property]:
    """Decorate a method that draws on matplotlib axes. It reads the givens as floats.

    The text is for a student who can't see the chart, and may hold fields.
    """
    if not isinstance(alternative_text, str) or not alternative_text.strip():
        raise TypeError('a chart needs alternative text, as in @chart("Claims rise each year.")')

    def decorate(draw: Callable[[Any, Any], object]) -> property:
        def markdown(problem: "Problem") -> str:
            words = " ".join(fill(alternative_text, problem, exactly=True).split())
            words = re.sub(r"[][\\`]", r"\\\g<0>", words)
            return f"![{words}](data:image/svg+xml,{quote(_svg(draw, problem), safe='/=:;,')})"

        return property(markdown)

    return decorate


def _svg(draw: Callable[[Any, Any], object], problem: "Problem") -> str:
    import matplotlib.style
    from matplotlib.figure import Figure

    drawn = problem.assuming({})
    drawn.floats = True
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(6, 3.4), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(drawn, axes)
        if not any(each.has_data() for each in figure.axes):
            raise ValueError(
                "the chart is empty. Draw on the axes that it is given, as ax.plot(x, y)"
            )
        file = StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(file, format="svg", metadata=unsigned)
    svg = " ".join(file.getvalue()[file.getvalue().index("<svg") :].split())
    # A hundredth of a point is finer than any screen.
    return re.sub(r' (?:d|x|y)="[^"]*"', lambda at: re.sub(r"(\.\d\d)\d+", r"\1", at[0]), svg)


def data_table(columns: Callable[[Any], Any]) -> property:
    """Decorate a method that returns a DataFrame, or a dict of columns, for students to load."""

    def markdown(problem: "Problem") -> str:
        table, file, name = exact(columns(problem)), StringIO(), columns.__name__
        if not isinstance(table, dict):
            raise ValueError(f"{name} must return a DataFrame, or a dict of columns")
        rows = ([_entry(value) for value in row] for row in zip_longest(*table.values()))
        csv.writer(file, lineterminator="\n").writerows([list(table), *rows])
        load = f'`from missmark import data`, then `data("{problem.id}", "{name}")`'
        return f"\n```csv {name}\n{file.getvalue()}```\n\nTo load it in a notebook: {load}.\n"

    return property(markdown)


def _entry(value: Value) -> object:
    """As a spreadsheet reads it: no fractions, and nothing in a gap."""
    if value is None or value is sympy.nan:
        return ""
    return f"{float(value):.15g}" if isinstance(value, sympy.Expr) else value
