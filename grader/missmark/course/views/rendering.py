"""The templates escape everything. Only Markdown that was rendered here is marked as safe."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from missmark.course.base.points import figure
from missmark.problems.markup import message_html, to_html


def prose(markdown: str, pictures: Any = None) -> Markup:
    return Markup(to_html(markdown, attachments=pictures))


def points(number: float | None) -> str:
    return "–" if number is None else figure(round(number, 2))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "prose": prose,
        "inline": lambda text: Markup(to_html(text, inline=True)),
        "message": lambda text: Markup(message_html(text)),
        "points": points,
        "percent": lambda share: f"{share:.0%}",
    }
    return environment


def fragment(macro: str, *values: Any) -> Markup:
    """A piece of a page, from one of the macros in fragments.html."""
    return Markup(getattr(_environment().get_template("fragments.html").module, macro)(*values))


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode(errors="replace")
