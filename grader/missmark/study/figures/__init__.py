"""The lessons' plots: one style, a description for screen readers, and a slider."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, wraps
from html import escape
from io import BytesIO
from typing import Any

# Okabe and Ito's palette, which stays distinct with any common colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY, INK = "#8C8C8C", "#222222"
DPI, COLOURS = 96, 96

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler('color', {[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "font.size": 10.5,
    "legend.frameon": False,
    "text.parse_math": False,
    # Opaque, so that the labels can be read on a dark theme too.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
}


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str

    @property
    def encoded(self) -> str:
        return b64encode(self.png).decode("ascii")

    @property
    def html(self) -> str:
        return f'<img src="data:image/png;base64,{self.encoded}" alt="{escape(self.description)}">'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Give HTML as well as the image, as JupyterLab shows an image without its description."""
        data = {"text/html": self.html, "image/png": self.encoded, "text/plain": self.description}
        return data, {"image/png": {"alt": self.description}}


def picture(
    description: str, *, rows: int = 1, columns: int = 1, size: tuple[float, float] = (8, 3.4)
) -> Callable[[Callable[..., None]], Callable[..., Picture]]:
    """Turn `draw(axes, ...)` into a function of the other arguments that gives a Picture."""

    def decorate(draw: Callable[..., None]) -> Callable[..., Picture]:
        @wraps(draw)
        def drawn(*arguments: Any, **named: Any) -> Picture:
            from matplotlib import rc_context
            from matplotlib.figure import Figure

            png = BytesIO()
            with rc_context(STYLE):
                figure = Figure(figsize=size, dpi=DPI, layout="constrained")
                draw(figure.subplots(rows, columns), *arguments, **named)
                figure.savefig(png, format="png")
            return Picture(_compact(png), description)

        return drawn

    return decorate


def _compact(png: BytesIO) -> bytes:
    """Reduce a picture to a palette, and so to a third of its size."""
    from PIL import Image

    compact = BytesIO()
    Image.open(png).convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(
        compact, "png"
    )
    return compact.getvalue()


def explore(draw: Callable[[Any], Picture], label: str, values: Iterable[Any], start: Any) -> None:
    """Show a slider over a picture. Where no kernel is running, the picture at `start` shows."""
    from missmark.study.forms.slider_form import SliderForm
    from missmark.study.forms.widget import show_form

    drawn = cache(draw)
    form = SliderForm(lambda value: drawn(value).html, label, list(values), start)
    show_form(form, {"image/png": drawn(start).encoded})


def headline(panel: Any, finding: str) -> None:
    """One title over all the panels of a figure."""
    panel.figure.suptitle(finding, x=0.01, ha="left", fontsize=11.5, fontweight="bold")
