"""The report's plots, in colour-blind safe colours that suit both light and dark pages."""

from typing import Any

import numpy as np

from .._arithmetic import Array, Number
from .._deferred import Deferred
from .._display import number

ticker, figures = Deferred("matplotlib.ticker"), Deferred("matplotlib.figure")
INK, BLUE, ORANGE = "#7a7a7a", "#2b8cca", "#e08a00"
MAX_GROUPS = 12


def error_histogram(e: Array, threshold: Number | None, side: str, units: str) -> Any:
    figure, axes = _canvas("Distribution of errors")
    pad = max(1e-9 * abs(e).max(), 0 if np.ptp(e) else 0.5)
    rows, edges = np.histogram(e, min(50, 5 + len(e) // 5), range=(e.min() - pad, e.max() + pad))
    axes.stairs(rows, edges, fill=True, color=BLUE)
    axes.axvline(0, color=INK, linewidth=0.8)
    if threshold is not None:
        for i, sign in enumerate({"both": (1, -1), "under": (1,), "over": (-1,)}[side]):
            label = None if i else "Threshold"
            axes.axvline(sign * float(threshold), color=ORANGE, linestyle="--", label=label)
    if rows.max() > 200:  # otherwise a single large miss would be too short to see
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.5)
    else:
        axes.yaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(7, steps=[1, 2, 5, 10]))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(lambda value, _: number(value))
    scale = " (log scale)" if axes.get_yscale() == "log" else ""
    return _finish(figure, f"Error, observed minus predicted ({units})", f"Rows{scale}")


def shares(table: Any, weighted: bool) -> Any:
    shown = table.head(MAX_GROUPS)
    figure, axes = _canvas("Where the squared error lies", 1.4 + 0.36 * len(shown))
    at, cases = np.arange(len(shown)), "Weight" if weighted else "Cases"
    axes.barh(at - 0.2, shown.case_share, 0.38, color=BLUE, label=cases)
    axes.barh(at + 0.2, shown.error_share, 0.38, color=ORANGE, label="Squared error")
    axes.set_yticks(at, [_short(label) for label in shown.index], parse_math=False)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    cut = f" (first {len(shown)} of {len(table):,} groups)" if len(table) > len(shown) else ""
    return _finish(figure, f"Share of the total{cut}", _short(table.index.name))


def profile(table: Any, across: str, units: str) -> Any:
    figure, axes = _canvas("Size and direction of errors")
    at = np.arange(len(table))
    axes.plot(at, table.rmse, "o-", color=BLUE, label="RMSE")
    axes.plot(at, table.bias, "s--", color=ORANGE, label="Bias")
    axes.axhline(0, color=INK, linewidth=0.8)
    labels = [_short(label, 48).replace(" to ", "\nto ") for label in table.index]
    axes.set_xticks(at, labels, parse_math=False, fontsize=9, rotation=0 if len(table) < 7 else 45)
    axes.yaxis.set_major_formatter(lambda value, _: number(value))
    return _finish(figure, across, f"Error ({units})")


def _short(label: Any, most: int = 28) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _canvas(title: str, height: float = 3.0) -> tuple[Any, Any]:
    figure = figures.Figure(figsize=(7, height), layout="constrained", facecolor="none")
    figure.set_label(title)
    axes = figure.add_subplot(facecolor="none")
    axes.set_title(title, color=INK, loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(INK)
    axes.tick_params(which="both", colors=INK)
    return figure, axes


def _finish(figure: Any, across: str, up: str) -> Any:
    (axes,) = figure.axes
    axes.set_xlabel(across, color=INK, parse_math=False)
    axes.set_ylabel(up, color=INK, parse_math=False)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="upper right", ncols=2, borderaxespad=0, frameon=False, labelcolor=INK)
    return figure
