"""Slips that a first-time author makes, named before they can turn into wrong marks."""

import re
from collections.abc import Iterator
from random import Random

import sympy

from missmark.problems import Option
from missmark.problems.exact import items
from missmark.problems.parts import Part
from missmark.problems.problem import Problem
from missmark.problems.text import fill

_BRACES = "Write {{ and }} for a brace that is only text."


def slips_in(problem: Problem) -> Iterator[str]:
    """Take only the first: each check relies on those before it."""
    for setting in "positive", "integer":
        listed = getattr(problem, setting)
        if isinstance(listed, str) and len(listed) > 1:
            yield f'`{setting}` must be a list, such as ["{listed}"].'
        if stray := [name for name in listed if name not in problem.symbols]:
            yield f"`{setting}` lists {stray[0]!r}, which is not in `symbols`."
    if stray := [name for name in problem.draw(Random(0)) or () if name not in problem.givens]:
        yield f"`draw` gives {stray[0]!r}, which is not in `givens`."
    if problem.varies and not problem.draw(Random(0)):
        yield "`draw` must return a dict of givens."
    for name, part in problem.parts.items():
        yield from (f"{name}: {slip}" for slip in _in_declaration(part))
    for name, part in problem.parts.items():
        yield from (f"{name}: {slip}" for slip in _in_key(problem, part))
    yield from _in_text(problem, "the statement", problem.template)
    for name, part in problem.parts.items():
        for text in part.ask, part.working, *part.rubric, *(each.text for each in part.options):
            yield from _in_text(problem, name, text)
        if part.marks and re.search(rf"(?<!{{){{{name}[:}}]", problem.template + part.ask):
            yield f"{name}: {{{name}}} in the question would show students its key."


def float_noise(problem: Problem) -> Iterator[str]:
    """A key that should be 0 but is 5e-17 would mark the right answer wrong."""
    for name, part in problem.parts.items():
        keys = items(problem.value_of(part)) if part.kind in ("number", "list") else []
        if any(isinstance(key, sympy.Float) and 0 < abs(key) < 1e-12 for key in keys):
            yield f"{problem.code}: the key of {name} is almost 0. Move its decimals to `givens`"


def _in_declaration(part: Part) -> Iterator[str]:
    if part.name in {*dir(Problem), *vars(Problem())}:
        yield "that name is taken. Give the part another."
    if not isinstance(part.ask, str):
        yield 'its decorator needs the question, as in @number("Find the mean.").'
    if isinstance(part.rubric, str):
        yield "`rubric` must be a list of lines, each worth a mark."
    if not all(isinstance(each, Option) for each in part.options):
        yield 'give each option as Option("tag", "text"), one after another.'
    if len({each.tag for each in part.options}) < len(part.options):
        yield "two options have the same tag."
    if not all(map(callable, part.mistakes.values())):
        yield "each mistake must be a function, such as lambda p: 2 * p.x."
    if (scale := part.settings.get("scale", "plain")) not in ("plain", "share", "percent"):
        yield f'`scale` must be "share" or "percent", not {scale!r}.'


def _in_key(problem: Problem, part: Part) -> Iterator[str]:
    if part.kind in ("function", "written"):
        return
    key, tags = problem.value_of(part), [each.tag for each in part.options]
    if key is None:
        yield "its method returns nothing. It must return the key."
    if part.kind == "choice" and key not in tags:
        yield f"its method must return one of the tags {tags}, not {key!r}."
    if part.kind == "number" and isinstance(key, list | str | bool):
        yield f"its method must return a number, not {key!r}."
    symbols = {str(each) for each in getattr(key, "free_symbols", ())}
    if stray := symbols - set(problem.symbols if part.kind == "formula" else ()):
        yield f"its key holds {min(stray)}. Only a formula's may, and from `symbols`."


def _in_text(problem: Problem, where: str, text: str) -> Iterator[str]:
    try:
        fill(text, problem)
    except AttributeError as error:
        if error.obj is not problem or "{" + str(error.name) not in text:
            raise
        yield f"{where}: {{{error.name}}} is no given, part or property. {_BRACES}"
    except ValueError as error:
        yield f"{where}: {error}. {_BRACES}"
