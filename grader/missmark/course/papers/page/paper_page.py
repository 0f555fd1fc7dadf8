"""A paper as one page, made from the released notebook alone so that it gives away no more."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from jinja2 import Environment
from nbformat import NotebookNode

from missmark.course.papers.signatures import packed_pool
from missmark.problems.cells import cell_id, written_id
from missmark.problems.markup import to_html
from missmark.problems.pool import Pool
from missmark.problems.sheet import Prompt, Sheet

_CASED = 0x20000  # no later character has a case, or is a space
_HOW_TO_LOAD = re.compile(r"(?m)^To load it in a notebook: `.*`\.$")


def paper_page(release: NotebookNode, due: str, attached: Sequence[str]) -> str:
    """HTML that shows a student's own numbers, and saves `release` with their answers in it."""
    pool = Pool.unpack(packed_pool(release.cells))
    cells = {cell.id: cell for cell in release.cells}
    problems = [
        _problem([Sheet.from_json(each) for each in variants], cells)
        for variants in pool.variants.values()
    ]
    files = resources.files(__package__)
    template, script = (
        files.joinpath(name).read_text("utf-8") for name in ("paper.html", "paper.js")
    )
    return (
        Environment(autoescape=True)
        .from_string(template)
        .render(
            paper={
                "name": pool.assignment,
                "notebook": release,
                "problems": problems,
                "folds": _folds(),
            },
            lesson=release.metadata.missmark.get("lesson"),
            has_function=any("calledFrom" in part for each in problems for part in each["parts"]),
            due=due,
            attached=attached,
            script=script,
        )
    )


def _problem(sheets: list[Sheet], cells: Mapping[str, NotebookNode]) -> dict[str, Any]:
    sheet = sheets[0]
    homes = [cell_id("problem", sheet.id), *(written_id(sheet.id, p.name) for p in sheet.written)]
    graded = (cells[id].metadata.get("nbgrader", {}) for id in homes)
    variants = json.dumps(list(map(_variant_html, sheets))).encode()
    return {
        "id": sheet.id,
        "title": sheet.title,
        "points": sum(each.get("points", 0) for each in graded),
        "parts": [_part(sheet, prompt, cells) for prompt in sheet.prompts],
        "variants": b64encode(gzip.compress(variants, mtime=0)).decode("ascii"),
    }


def _part(sheet: Sheet, prompt: Prompt, cells: Mapping[str, NotebookNode]) -> dict[str, Any]:
    """Say which cell takes the answer, and what the box holds to begin with."""
    problem_id, label = sheet.id, _label(sheet, prompt)
    part = {"name": prompt.name, "label": label, "field": _field(problem_id, prompt), "blank": ""}
    if prompt.by_hand:
        return part | {"cell": written_id(problem_id, prompt.name)}
    home = cell_id("answer", problem_id)
    if prompt.runs_code:
        stub = re.findall(rf"(?m)^def {prompt.name}\(.*\n.*\n", cells[home].source)[0]
        own = cell_id("function", problem_id, prompt.name)
        return part | {"cell": own, "calledFrom": home, "blank": stub}
    return part | {"cell": home, "quoted": True}


def _field(problem_id: str, prompt: Prompt) -> str:
    return f"{problem_id}/{prompt.name}"


def _label(sheet: Sheet, prompt: Prompt) -> str:
    """Letter a part, if there are several."""
    names = [each.name for each in sheet.prompts]
    return f"({chr(ord('a') + names.index(prompt.name) % 26)})" if len(names) > 1 else ""


def _variant_html(sheet: Sheet) -> str:
    html = to_html(_HOW_TO_LOAD.sub("", sheet.statement))
    for prompt in sheet.prompts:
        label = _label(sheet, prompt)
        bold = label and f"**{label}**"
        html += prompt.field(_field(sheet.id, prompt), label=bold, marks=prompt.by_hand)
    return html


@cache
def _folds() -> dict[str, str]:
    """What `canonical_id` turns each character into, since JavaScript can't fold case."""
    folded = {each: each.casefold().strip() for each in map(chr, range(_CASED))}
    return {each: fold for each, fold in folded.items() if fold != each}
