"""Charts to read figures from, written as SVG so that they need no matplotlib in a browser."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor
from typing import Any, NamedTuple

from missmark.problems.exhibits import illustration

BLACK, BLUE, ORANGE, GREY = "#222222", "#0072b2", "#d55e00", "#777777"
SOLID, DASHED, DOTTED, UNJOINED = "none", "7 4", "2 3", ""
# Markers, as paths that start from their point.
DOT = "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0 -4 0"
DISC = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"
SQUARE = "m-6 -6h12v12h-12z"
TRIANGLE = "m0 -8l7 12h-14z"
DIAMOND = "m0 -7l7 7l-7 7l-7 -7z"

_WIDTH, _HEIGHT = 440, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 424, 36, 328


class Axis(NamedTuple):
    title: str
    step: float  # between gridlines
    ends: tuple[float, float]
    every: int = 2  # gridlines from one label to the next

    def gridlines(self) -> Iterator[tuple[float, str]]:
        """Give each one's value and label, which may be empty."""
        low, high = (round(end / self.step, 6) for end in self.ends)
        for count in range(ceil(low), floor(high) + 1):
            value = count * self.step
            yield value, "" if count % self.every else f"{value:g}".replace("-", "−")

    def place(self, value: float, start: int, stop: int) -> float:
        low, high = self.ends
        return round(start + (stop - start) * (float(value) - low) / (high - low), 1)


@dataclass(frozen=True)
class Series:
    points: Iterable[tuple[float, float]]
    colour: str
    line: str = SOLID
    marker: str = ""
    hollow: bool = False
    label: str = ""

    def drawn_through(self, places: list[str], marked: list[str]) -> str:
        line = f'<path d="M{"L".join(places)}" stroke-dasharray="{self.line}" fill="none"/>'
        markers = "".join(f"M{place}{self.marker}" for place in marked)
        fill = "none" if self.hollow else self.colour
        return (
            f'<g stroke="{self.colour}" stroke-width="1.6">{line * bool(self.line)}'
            f'<path d="{markers}" fill="{fill}"/></g>'
        )


def svg_chart(alternative_text: str) -> Callable[[Callable[[Any], str]], property]:
    """Decorate a method that returns a `plot`. Otherwise it is like `chart`."""
    return lambda draw: illustration(alternative_text, draw)


def plot(x: Axis, y: Axis, *series: Series) -> str:
    shapes = [*_grid(x, y)]
    for each in series:
        places = [
            f"{x.place(across, _LEFT, _RIGHT)} {y.place(up, _BOTTOM, _TOP)}"
            for across, up in each.points
        ]
        shapes.append(each.drawn_through(places, places))
    for at, each in enumerate(each for each in series if each.label):
        left = _LEFT + 124 * at
        shapes.append(each.drawn_through([f"{left} 16", f"{left + 34} 16"], [f"{left + 17} 16"]))
        shapes.append(_text(each.label, left + 40, 21, "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="14">'
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>{"".join(shapes)}</svg>'
    )


def _grid(x: Axis, y: Axis) -> Iterator[str]:
    for value, label in x.gridlines():
        at = x.place(value, _LEFT, _RIGHT)
        yield _gridline(f"M{at} {_TOP}V{_BOTTOM}", label) + _text(label, at, _BOTTOM + 20)
    for value, label in y.gridlines():
        at = y.place(value, _BOTTOM, _TOP)
        yield _gridline(f"M{_LEFT} {at}H{_RIGHT}", label) + _text(label, _LEFT - 8, at + 5, "end")
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="{BLACK}"/>'
    yield _text(x.title, (_LEFT + _RIGHT) / 2, _HEIGHT - 8)
    yield f'<g transform="rotate(-90)">{_text(y.title, -(_TOP + _BOTTOM) / 2, 17)}</g>'


def _gridline(path: str, label: str) -> str:
    return f'<path d="{path}" stroke="{"#bbbbbb" if label else "#e2e2e2"}"/>'


def _text(words: str, x: float, y: float, anchor: str = "middle") -> str:
    return words and f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'


def lines_by_bin(lines: Mapping[str, Sequence[float]], across: str, up: str, step: float) -> str:
    """Plot up to three lines, told apart by marker and dash as well as by colour."""
    styles = (BLACK, SOLID, DISC), (BLUE, DASHED, SQUARE), (ORANGE, DOTTED, TRIANGLE)
    values = [float(value) for line in lines.values() for value in line]
    bins = len(values) // len(lines)
    return plot(
        Axis(across, 1, (0.7, bins + 0.3), every=1),
        Axis(up, step, (min(values) - 1.3 * step, max(values) + 1.3 * step)),
        *(
            Series(enumerate(line, 1), colour, dashes, marker, marker != DISC, label)
            for (label, line), (colour, dashes, marker) in zip(lines.items(), styles, strict=False)
        ),
    )
