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
from missmark.problems.handout import Handout, Prompt
from missmark.problems.markup import to_html
from missmark.problems.pool import Pool

_CASED = 0x20000  # no later character has a case, or is a space
_HOW_TO_LOAD = re.compile(r"(?m)^To load it in a notebook: `.*`\.$")


def paper_page(release: NotebookNode, due: str, attached: Sequence[str]) -> str:
    """HTML that shows a student's own numbers, and saves `release` with their answers in it."""
    pool = Pool.unpack(packed_pool(release.cells))
    cells = {cell.id: cell for cell in release.cells}
    problems = [
        _problem([Handout.from_json(each) for each in variants], cells)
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


def _problem(handouts: list[Handout], cells: Mapping[str, NotebookNode]) -> dict[str, Any]:
    handout = handouts[0]
    homes = [
        cell_id("problem", handout.id),
        *(written_id(handout.id, p.name) for p in handout.written),
    ]
    graded = (cells[id].metadata.get("nbgrader", {}) for id in homes)
    variants = json.dumps(list(map(_variant_html, handouts))).encode()
    return {
        "id": handout.id,
        "title": handout.title,
        "points": sum(each.get("points", 0) for each in graded),
        "parts": [_part(handout, prompt, cells) for prompt in handout.prompts],
        "variants": b64encode(gzip.compress(variants, mtime=0)).decode("ascii"),
    }


def _part(handout: Handout, prompt: Prompt, cells: Mapping[str, NotebookNode]) -> dict[str, Any]:
    """Say which cell takes the answer, and what the box holds to begin with."""
    problem_id, label = handout.id, _label(handout, prompt)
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


def _label(handout: Handout, prompt: Prompt) -> str:
    """Letter a part, if there are several."""
    names = [each.name for each in handout.prompts]
    return f"({chr(ord('a') + names.index(prompt.name) % 26)})" if len(names) > 1 else ""


def _variant_html(handout: Handout) -> str:
    html = to_html(_HOW_TO_LOAD.sub("", handout.statement))
    for prompt in handout.prompts:
        label = _label(handout, prompt)
        bold = label and f"**{label}**"
        html += prompt.field(_field(handout.id, prompt), label=bold, marks=prompt.by_hand)
    return html


@cache
def _folds() -> dict[str, str]:
    """What `canonical_id` turns each character into, since JavaScript can't fold case."""
    folded = {each: each.casefold().strip() for each in map(chr, range(_CASED))}
    return {each: fold for each, fold in folded.items() if fold != each}
