"""Charts and data tables. Each is written into the statement, so it goes wherever that does."""

import re
from collections.abc import Callable
from functools import partial
from io import StringIO
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from missmark.problems.exact import inexact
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

    return lambda draw: illustration(alternative_text, partial(_svg, draw))


def illustration(alternative_text: str, svg_of: Callable[[Any], str]) -> property:
    """Make a field that shows the problem's SVG picture, as Markdown."""

    def markdown(problem: "Problem") -> str:
        words = " ".join(fill(alternative_text, problem, exactly=True).split())
        words = re.sub(r"[][\\`]", r"\\\g<0>", words)
        return f"![{words}](data:image/svg+xml,{quote(svg_of(problem), safe='/=:;,')})"

    return property(markdown)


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
        name, text = columns.__name__, _csv(columns(problem))
        load = f'`from missmark import data`, then `data("{problem.id}", "{name}")`'
        return f"\n```csv {name}\n{text}```\n\nTo load it in a notebook: {load}.\n"

    return property(markdown)


def _csv(table: Any) -> str:
    """Write a table as a spreadsheet reads it: no fractions, and nothing in a gap."""
    import pandas as pd

    if isinstance(table, dict):
        table = pd.DataFrame(
            {name: pd.Series(list(each), dtype=object) for name, each in table.items()}
        )
    if not isinstance(table, pd.DataFrame):
        raise ValueError("a data table must be a DataFrame, or a dict of columns")
    labelled = bool(table.index.name) or not table.index.equals(pd.RangeIndex(len(table)))
    entries = table.astype(object).map(_entry, na_action="ignore")
    return str(entries.to_csv(index=labelled, lineterminator="\n"))


def _entry(value: Any) -> str:
    value = inexact(value)
    return f"{value:.15g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
