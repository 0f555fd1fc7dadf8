"""Feedback as HTML, in colours that suit both the light and the dark theme."""

from collections.abc import Iterable
from html import escape

from missmark.problems import catalogue
from missmark.problems.markup import math_html, message_html, to_html
from missmark.problems.results import (
    CORRECT,
    INCORRECT,
    NOT_ATTEMPTED,
    READABLE,
    UNREADABLE,
    PartResult,
    Result,
)

BLUE, ORANGE, GREY = "#2b87c8", "#d55e00", "#888888"  # each shows on white and on black
# Each status has its own sign and word, so that colour is never the only cue.
LOOKS = {
    CORRECT: ("✓", "Correct", BLUE),
    INCORRECT: ("✗", "Not yet", ORANGE),
    UNREADABLE: ("?", "Couldn't read this", ORANGE),
    NOT_ATTEMPTED: ("○", "Not attempted", GREY),
    READABLE: ("●", "Readable", GREY),
}
QUIET = "opacity:.8"
NOT_MATHS = "tex2jax_ignore mathjax_ignore"


def text(words: str) -> str:
    """Plain text, kept from being read as HTML or typeset as maths."""
    return f'<span class="{NOT_MATHS}">{escape(words)}</span>'


def prose(markdown: str) -> str:
    """An author's Markdown as HTML, with its maths typeset already."""
    return f'<div class="{NOT_MATHS}">{to_html(markdown)}</div>'


def panel(title: str, body: str, colour: str = GREY) -> str:
    """`title` is text and `body` is HTML."""
    return (
        f'<div class="missmark" style="border-left:4px solid {colour};padding:.4em 1em;'
        f'margin:.3em 0;max-width:56em;line-height:1.5"><b>{text(title)}</b>{body}</div>'
    )


def status_word(part: PartResult) -> str:
    return "Follow-through" if part.follow_through else LOOKS[part.status][1]


def part_html(name: str, part: PartResult) -> str:
    """`name` may be empty, where the feedback stands under its own question."""
    sign, _, colour = LOOKS[part.status]
    label = f"<code>{escape(name)}</code> " if name else ""
    read_as = f" Read as {math_html(part.latex)}." if part.latex else ""
    named = "".join(
        f' <span style="{QUIET}">[{escape(each.name)}]</span> {skill_link(each.skill)}'
        for each in map(catalogue.mistake, part.mistakes)
    )
    return (
        f'<div class="{NOT_MATHS}" style="margin:.3em 0;padding-left:1.4em;text-indent:-1.4em">'
        f'<b style="color:{colour};display:inline-block;width:1.4em;text-indent:0">{sign}</b>'
        f"{label}<b>{status_word(part)}.</b>{read_as} {message_html(part.message)}{named}</div>"
    )


def skill_link(skill: catalogue.Skill | None) -> str:
    if not skill:
        return ""
    return f'<a href="{escape(skill.link)}">{escape(skill.title)}</a>'


def result_html(title: str, result: Result, footer: str = "") -> str:
    """Show each part's outcome. `title` is text and `footer` is HTML."""
    rows = [part_html(name, part) for name, part in result.parts.items()]
    for name in result.unknown:
        advice = "This problem has no part of that name. Its parts are named in its statement."
        rows.append(part_html(name, PartResult(UNREADABLE, advice)))
    rows.append(f'<div class="{NOT_MATHS}" style="{QUIET}">{footer}</div>')
    statuses = {part.status for part in result.parts.values()}
    troubled = result.unknown or statuses & {INCORRECT, UNREADABLE}
    colour = ORANGE if troubled else BLUE if statuses == {CORRECT} else GREY
    return panel(title, "".join(rows), colour)


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Every heading and cell is text."""

    def row(tag: str, cells: Iterable[str]) -> str:
        style = "text-align:left;padding:.3em .6em"
        inner = "".join(f'<{tag} style="{style}">{text(cell)}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
