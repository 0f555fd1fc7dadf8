"""A lesson's sliders, with every frame drawn beforehand."""

from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from html import escape
from io import StringIO
from typing import Any

from missmark.study.figures import Picture


def slider_html(first_cell: str, cell: str) -> str:
    """Run a cell that calls `explore`, which needs only its lesson's first cell before it."""
    figures = []

    def explore(
        draw: Callable[[Any], Picture], label: str, values: Iterable[Any], start: Any
    ) -> None:
        pictures = {value: draw(value).html for value in values}
        frames = "".join(
            f'<div data-value="{escape(str(value))}">{html}</div>'
            for value, html in pictures.items()
        )
        ends = f'min="0" max="{len(pictures) - 1}" value="{list(pictures).index(start)}"'
        figures.append(
            f'<figure class="slider"><label>{escape(label)} <input type="range" {ends} '
            f'autocomplete="off"></label> <output>{escape(str(start))}</output>{pictures[start]}'
            f"<template>{frames}</template></figure>"
        )

    names: dict[str, Any] = {}
    with redirect_stdout(StringIO()):
        exec(first_cell, names)
        exec(cell, names | {"explore": explore})
    return "".join(figures)
