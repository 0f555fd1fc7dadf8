"""Shows headings, sentences, tables and plots as notebook HTML or as plain text."""

import base64
import io
import numbers
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np

MAX_ROWS = 25
HEADINGS = {"mae": "MAE", "mse": "MSE", "rmse": "RMSE"}


class Section(NamedTuple):
    title: str
    notes: list[str]
    table: Any = None  # a DataFrame
    plot: Any = None  # a function that returns a matplotlib Figure


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """Shows its sections as tables and plots in a notebook, and as text elsewhere."""

    _sections: list[Section]

    @property
    def tables(self) -> dict[str, Any]:
        """Every table in full and unrounded, by its heading."""
        return {s.title: s.table for s in self._sections if s.table is not None}

    @property
    def figures(self) -> dict[str, Any]:
        """Every plot as a matplotlib Figure, by its heading."""
        return {s.title: s.plot() for s in self._sections if s.plot}

    def __repr__(self) -> str:
        return "\n\n".join(map(_text, self._sections))

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading a pair of dollar signs as a formula.
        body = "".join(map(_html, self._sections))
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">{body}</div>'


def number(value: Any) -> str:
    """Writes a number to four significant figures or more, with no exponent at everyday sizes."""
    if isinstance(value, numbers.Integral):
        return f"{value:,}"
    if value is None or np.isnan(value):
        return "n/a"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


def percent(share: float) -> str:
    if np.isnan(share):
        return "n/a"
    if 0 < share < 1e-5:
        return "under 0.001%"
    return f"{100 * share:.2g}%" if 0 < share < 0.01 else f"{share:.1%}"


def _shown(section: Section) -> tuple[Any, list[str]]:
    """The first rows of the section's table, as text, and its notes."""
    if (table := section.table) is None:
        return None, section.notes
    style = {name: percent if name.endswith(("share", "rate")) else number for name in table}
    shown = table.head(MAX_ROWS).apply(lambda c: c.map(style[c.name])).rename(index=str)
    shown.columns = [HEADINGS.get(name, name.replace("_", " ")) for name in table]
    more = len(table) - len(shown)
    notes = [f"{more:,} more rows are in the table but not shown."] * bool(more) + section.notes
    return shown.rename_axis(index=None, columns=table.index.name), notes


def _text(section: Section) -> str:
    table, notes = _shown(section)
    lines = [section.title, "-" * len(section.title)]
    if table is not None:
        lines.append(table.to_string())
    lines += [textwrap.fill(f"* {note}", 100, subsequent_indent="  ") for note in notes]
    return "\n".join(lines)


def _html(section: Section) -> str:
    table, notes = _shown(section)
    parts = [f"<h4>{escape(section.title)}</h4>"]
    if table is not None:
        parts.append(table.to_html(border=0, classes="table"))
    if notes:
        parts.append("<ul>" + "".join(f"<li>{escape(note)}</li>" for note in notes) + "</ul>")
    if section.plot:
        figure, png = section.plot(), io.BytesIO()
        figure.savefig(png, format="png", dpi=144, transparent=True)
        source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        width = round(90 * figure.get_figwidth())
        parts.append(f'<img src="{source}" alt="{escape(figure.get_label())}" width="{width}">')
    return "".join(parts)
