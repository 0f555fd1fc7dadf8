"""The latest answer to each part of a lesson, kept in the record so that it outlives the kernel."""

import inspect
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from textwrap import dedent
from typing import Any

from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import CORRECT, NOT_ATTEMPTED, PartResult, Result
from missmark.study.practice.record import Record
from missmark.study.practice.schema import answers_page


def remember(record: Record, result: Result, code: str, values: Mapping[str, Any]) -> None:
    """Note each attempted part's outcome, and what would have to be typed to give it again."""
    earlier, changes = record.notes(answers_page(code)), {}
    for name, part in result.parts.items():
        if part.status != NOT_ATTEMPTED:
            note = earlier.get(name, {}) | {"status": part.status, "mistakes": list(part.mistakes)}
            if name in values:
                note["typed"] = _typed(values[name], part)
            if part.status == CORRECT:
                note["right"] = note.get("typed", "")
            changes[name] = note
    record.note(answers_page(code), changes)


def _typed(value: Any, part: PartResult) -> str:
    if inspect.isfunction(value):
        with suppress(OSError):
            return dedent(inspect.getsource(value))
    return value if isinstance(value, str) else part.given


def latest(record: Record, problem: Problem) -> Result:
    """The problem's marks as they were last shown."""
    result = mark(problem, {})
    for name, note in record.notes(answers_page(problem.code)).items():
        if part := result.parts.get(name):
            marks = part.max_marks * (note["status"] == CORRECT)
            outcome = {"status": note["status"], "mistakes": tuple(note["mistakes"])}
            result.parts[name] = replace(part, marks=marks, **outcome)
    return result


def lost_answers(record: Record, problem: Problem, now: Result, names: Iterable[str]) -> str:
    """Code that gives back what was checked, for each named part now blank or no longer right."""
    definitions, arguments, notes = [], [], record.notes(answers_page(problem.code))
    for name in (name for name in names if name in notes and name in now.parts):
        status, note = now.parts[name].status, notes[name]
        typed = note.get("right") or (note.get("typed") if status == NOT_ATTEMPTED else "")
        if status == CORRECT or not typed:
            continue
        if not problem.prompts[name].runs_code:
            arguments.append(f"    {name}={json.dumps(typed, ensure_ascii=False)},\n")
        elif typed.startswith("def "):
            definitions.append(f"{typed}\n\n")
            arguments.append(f"    {name}={typed[4 : typed.index('(')]},\n")
    call = f'{"".join(definitions)}answer(\n    "{problem.code}",\n{"".join(arguments)})'
    return call if arguments else ""
