"""Drawing charts from which a candidate must read figures."""

from collections.abc import Mapping, Sequence
from typing import Any

# Told apart by marker and dash as well as by colour.
_LINES: tuple[dict[str, Any], ...] = (
    {"color": "#222222", "marker": "o"},
    {"color": "#0072b2", "marker": "s", "linestyle": "--", "fillstyle": "none", "markersize": 9},
    {"color": "#d55e00", "marker": "^", "linestyle": ":", "fillstyle": "none", "markersize": 9},
)


def rule(axis: Any, step: float) -> None:
    """Draw a gridline at every step, and label every other one."""
    from matplotlib.ticker import MultipleLocator

    axis.set_major_locator(MultipleLocator(2 * step))
    axis.set_minor_locator(MultipleLocator(step))
    axis.grid(which="both", color="#dddddd")
    axis.axes.set_axisbelow(True)


def lines_by_bin(ax: Any, series: Mapping[str, Sequence[float]], step: float) -> None:
    for (label, values), style in zip(series.items(), _LINES, strict=False):
        bins = range(1, len(values) + 1)
        ax.plot(bins, values, label=label, **style)
        ax.set_xticks(bins)
    rule(ax.yaxis, step)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
