"""Answers as JSON in a notebook's outputs: written in the student's process, read by the judge."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from missmark.answers import call_on, to_data
from missmark.errors import MissmarkError
from missmark.problems.kinds.function import Inputs

MIME = "application/vnd.missmark.answer+json"
VERSION = 1


def answer_output(problem_id: str, answers: Mapping[str, Any]) -> dict[str, Any]:
    return {MIME: {"version": VERSION, "problem_id": problem_id, "answers": answers}}


def is_blank(value: Any) -> bool:
    """Whether this is still the notebook's placeholder, or a function that only returns it."""
    if isinstance(value, str):
        return value.strip() in ("...", "…")
    code = getattr(value, "__code__", None)
    return value is ... or bool(code and not code.co_names and ... in code.co_consts)


def encode(values: Mapping[str, Any], inputs: Inputs) -> dict[str, Any]:
    """The attempted parts as data. A function is called here, and only its returns travel."""
    return {
        name: call_on(value, inputs[name]) if name in inputs else to_data(value)
        for name, value in values.items()
        if not is_blank(value)
    }


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Two calls' answers to one problem. Empty quotes withdraw nothing."""
    emptied = {name for name, data in later.items() if isinstance(data, str) and not data.strip()}
    return {**earlier, **later, **{name: earlier[name] for name in emptied & earlier.keys()}}


def answers_in(cells: Iterable[Any]) -> dict[str, dict[str, Any]]:
    """Each part's last answer that is not blank, by problem, whichever call gave it."""
    found: dict[str, dict[str, Any]] = {}
    for data in _outputs(cells):
        match data:
            case {"problem_id": str(problem_id), "answers": dict(answers)} if answers:
                found[problem_id] = merged(found.get(problem_id, {}), answers)
    return found


def _outputs(cells: Iterable[Any]) -> Iterator[Any]:
    for cell in cells:
        for output in cell.get("outputs", ()):
            match output.get("data", {}).get(MIME):
                case {"version": int(version)} if version > VERSION:
                    raise MissmarkError("These answers are from a newer Missmark. Upgrade it.")
                case data:
                    yield data
