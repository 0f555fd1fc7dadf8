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
    """A box with a coloured edge. `title` is text and `body` is HTML."""
    return (
        f'<div class="missmark" style="border-left:4px solid {colour};padding:.4em 1em;'
        f'margin:.3em 0;max-width:56em;line-height:1.5"><b>{text(title)}</b>{body}</div>'
    )


def status_word(part: PartResult, *, final: bool = False) -> str:
    """The word for a part's outcome. `final` is for an answer that can't be tried again."""
    if final and part.status == INCORRECT:
        return "Incorrect"
    return "Follow-through" if part.follow_through else LOOKS[part.status][1]


def part_html(name: str, part: PartResult, *, final: bool = False) -> str:
    """One part's feedback. `name` may be empty, where it stands under its own question."""
    sign, _, colour = LOOKS[part.status]
    word = status_word(part, final=final)
    label = f"<code>{escape(name)}</code> " if name else ""
    read_as = f" Read as {math_html(part.latex)}." if part.latex else ""
    named = "".join(
        f' <span style="{QUIET}">[{escape(each.name)}]</span> {skill_link(each.skill)}'
        for each in map(catalogue.mistake, part.mistakes)
    )
    return (
        f'<div class="{NOT_MATHS}" style="margin:.3em 0;padding-left:1.4em;text-indent:-1.4em">'
        f'<b style="color:{colour};display:inline-block;width:1.4em;text-indent:0">{sign}</b>'
        f"{label}<b>{word}.</b>{read_as} {message_html(part.message)}{named}</div>"
    )


def skill_link(skill: catalogue.Skill | None) -> str:
    if not skill:
        return ""
    return f'<a href="{escape(skill.link)}">{escape(skill.title)}</a>'


def result_html(title: str, result: Result, footer: str = "", *, blanks: bool = True) -> str:
    """Show each part's outcome, or only those attempted. `title` is text and `footer` is HTML."""
    parts = {n: part for n, part in result.parts.items() if blanks or part.status != NOT_ATTEMPTED}
    rows = [part_html(name, part) for name, part in parts.items()]
    for name in result.unknown:
        known = ", ".join(result.parts)
        rows.append(part_html(name, PartResult(UNREADABLE, f"The parts here are {known}.")))
    rows.append(f'<div class="{NOT_MATHS}" style="{QUIET}">{footer}</div>')
    statuses = {part.status for part in parts.values()}
    troubled = result.unknown or statuses & {INCORRECT, UNREADABLE}
    colour = ORANGE if troubled else BLUE if statuses == {CORRECT} else GREY
    return panel(title, "".join(rows), colour)


def quoting_advice(result: Result) -> str:
    """A reminder for a cell with an unreadable answer. A form's box has no quotes to speak of."""
    unreadable = any(part.status == UNREADABLE for part in result.parts.values())
    return "Python code and variables go outside the quotes. " * unreadable


def lesson_feedback(code: str, call: Result, whole: Result, lost: str) -> str:
    """Show the parts that one call gave, under a title that speaks of all the calls so far.

    `lost` is code that would give back earlier answers.
    """
    given = {part.status for part in call.parts.values()} - {NOT_ATTEMPTED}
    blank = [
        n for n, part in whole.parts.items() if part.status == NOT_ATTEMPTED and part.max_marks
    ]
    is_example = catalogue.kind_of(code) == "w"
    state, footer = f"{whole.score} of {whole.max_score} marks", ""
    if not given and not call.unknown:
        state = "nothing to check yet"
        footer = f'Replace each ... and run this cell again. For a start, run hint("{code}").'
    elif given != {CORRECT} or call.unknown:
        state = "not right yet" if is_example else state
        footer = f'Stuck? In a new cell, run hint("{code}") or, as a last resort, '
        footer += f'solution("{code}").'
    elif is_example:
        state = "correct"
    elif blank:
        state = f"right so far, {state}" if whole.score else "right so far"
        footer = f"Still to answer: {', '.join(blank)}."
    offer = (
        f"<details{'' if given else ' open'}><summary>Your record has an earlier answer. "
        f"Copy it into the cell to have it back.</summary><pre>{escape(lost)}</pre></details>"
    )
    title = f"Problem {code}: {state}"
    return result_html(
        title, call, text(quoting_advice(call) + footer) + offer * bool(lost), blanks=False
    )


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table whose headings and cells are all plain text."""

    def row(tag: str, cells: Iterable[str]) -> str:
        style = "text-align:left;padding:.3em .6em"
        inner = "".join(f'<{tag} style="{style}">{text(cell)}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
