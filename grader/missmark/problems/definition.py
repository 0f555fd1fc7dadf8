"""Faults that a first-time author makes, named before they can turn into wrong marks."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from random import Random

import sympy

from missmark.problems.exact import items
from missmark.problems.markup import to_html
from missmark.problems.maths import mathml, split_maths
from missmark.problems.problem import Problem
from missmark.problems.text import fields_in, fill

_BRACES = "Write {{ and }} for a brace that is only text."
_RAW = 'Put r before its quotes, as r"""...""", or Python alters the backslashes.'
# What is left of \frac, \beta, \alpha, \times, \right and \nu in a string without an r.
# From Python 3.13 a docstring's tab becomes spaces.
_SWALLOWED = re.compile(
    r"[\a\b\f\v\r]|[\t ](?:imes\b|heta\b|ilde\b|ext\w*\{|frac\{|au[$_^])|\tau"
    r"|\n(?:u|eq?)\b[_^ ].*\$"
)
_CODE = re.compile(r"(?s)(`+).+?\1|\]\([^)\s]*\)")


def definition_faults(problem: Problem) -> Iterator[str]:
    """What is wrong with a problem's class. Take only the first, as later checks rely on it."""
    for setting in "positive", "integer":
        listed = getattr(problem, setting)
        if isinstance(listed, str) and len(listed) > 1:
            yield f'`{setting}` must be a list, such as ["{listed}"].'
        if stray := [name for name in listed if name not in problem.symbols]:
            yield f"`{setting}` lists {stray[0]!r}, which is not in `symbols`."
    if isinstance(problem.hints, str):
        yield "`hints` must be a list, with one text for each hint."
    if stray := [name for name in problem.draw(Random(0)) or () if name not in problem.givens]:
        yield f"`draw` gives {stray[0]!r}, which is not in `givens`."
    if problem.varies and not problem.draw(Random(0)):
        yield "`draw` must return a dict of givens."
    for name, part in problem.parts.items():
        if name in {*dir(Problem), *vars(Problem())}:
            yield f"{name}: that name is taken. Give the part another."
        yield from (f"{name}: {fault}" for fault in part.declaration_faults())
    for name, part in problem.parts.items():
        if part.typed and (key := problem.value_of(part)) is None:
            yield f"{name}: its method returns nothing. It must return the key."
        elif part.typed:
            yield from (f"{name}: {fault}" for fault in part.key_faults(problem, key))
    for where, template in _templates(problem):
        yield from (f"{where}: {fault}" for fault in _unfilled(problem, template))
    for name, part in problem.parts.items():
        if part.marks and name in fields_in(problem.template) | fields_in(part.ask):
            yield f"{name}: {{{name}}} in the question would show students its key."


def display_faults(problem: Problem) -> Iterator[str]:
    """What a student would see wrongly, although it would be marked rightly."""
    filled = [(where, text, fill(text, problem)) for where, text in _templates(problem)]
    advice = [(f"the advice on {name}", text, text) for name, text in problem.advice.items()]
    for where, template, text in filled + advice:
        faults = [_RAW] if _SWALLOWED.search(template) else _misdisplayed(problem, text)
        yield from (f"{where}: {fault}" for fault in faults)


def float_noise(problem: Problem) -> Iterator[str]:
    """Name each key that should be 0 but is 5e-17, which would mark the right answer wrong."""
    remedy = "Round it" if problem.floats else "Move its decimals to `givens`"
    for name, part in problem.parts.items():
        keys = items(problem.value_of(part)) if part.numeric else []
        inexact = [key for key in keys if problem.floats or isinstance(key, sympy.Float)]
        if any(0 < abs(key) < 1e-12 for key in inexact):
            yield f"the key of {name} is almost 0. {remedy}"


def _templates(problem: Problem) -> Iterator[tuple[str, str]]:
    yield "the statement", problem.template
    yield from ((name, text) for name, part in problem.parts.items() for text in part.texts())
    yield from ((f"hint {number}", hint) for number, hint in enumerate(problem.hints, 1))


def _unfilled(problem: Problem, template: str) -> Iterator[str]:
    advice = _RAW if _SWALLOWED.search(template) else _BRACES
    if re.search(r"\\[A-Za-z]+\{", template) and advice is _BRACES:
        advice = f"Put LaTeX between dollar signs, with no space just inside them. {_BRACES}"
    try:
        fill(template, problem)
    except AttributeError as error:
        if error.obj is not problem or "{" + str(error.name) not in template:
            raise
        yield f"{{{error.name}}} is no given, part or property. {advice}"
    except ValueError as error:
        if not re.search(r"style|'[{}]'|figure|method|field|format string", str(error)):
            raise
        yield f"{error}. {advice}"


def _misdisplayed(problem: Problem, text: str) -> list[str]:
    faults, names = [], [*problem.given, *problem.parts]
    if picture := re.search(r"!\[[^\]]*\]\((?!data:)([^)]*)\)", text):
        faults.append(f"the picture {picture[1]} would not reach students. Draw it with @chart.")
    html = to_html(text)
    if re.search(r"\| *:?--+:? *\|", html):
        faults.append("a table would show as | and --. Give it a paragraph of its own.")
    if "<pre>" in html and "```" not in text:
        faults.append("an indented paragraph would show as code. Line it up with the others.")
    for source, latex, displayed in split_maths(text):
        if not latex:
            faults += _in_prose(_CODE.sub("", source))
            continue
        try:
            mathml(latex, displayed)
        except ValueError as error:
            faults.append(f"{source[:60]} can't be typeset: {error}.")
        for field in sorted(name for name in fields_in(source) if len(name) > 3):
            if meant := get_close_matches(field, names, 1, 0.8):
                faults.append(f"{{{field}}} would be typeset as letters. Is it {{{meant[0]}}}?")
    return faults


def _in_prose(text: str) -> Iterator[str]:
    if found := re.search(r"\\[A-Za-z]{2,}|\$\$|\\[(\[]|\$ ?[A-Za-z][_^]", text):
        yield (
            f"{found[0]} would show as it is typed. Put LaTeX between a pair of dollar signs, with "
            "no space just inside them and no digit just after."
        )
    if found := re.search(r"</?(?:br|b|i|p|div|span|sub|sup|img|table|a)\b[^>]*>", text):
        yield f"{found[0][:40]} would show as it is typed. Use Markdown or LaTeX, not HTML."
