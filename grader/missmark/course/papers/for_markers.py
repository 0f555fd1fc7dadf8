"""A paper as a marker sees it in Formgrader: each question, the student's answer, and the key."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from nbformat import NotebookNode

from missmark.course.base.facts import Question
from missmark.course.notebooks.cleaning import as_markdown, clean_prose
from missmark.course.notebooks.rubrics import RUBRIC
from missmark.problems.cells import cell_id, graded_id, nbgrader_metadata, written_id
from missmark.problems.markup import message_html, to_html
from missmark.problems.problem import Problem
from missmark.problems.results import CORRECT, Result
from missmark.problems.text import fill

_TABLE_CELL = 'style="text-align:left;padding:.3em .6em"'


@dataclass(frozen=True)
class Shown:
    problem: Problem
    result: Result
    cells: list[NotebookNode]  # in which the student answers it
    unknown: Container[str] = ()  # the parts that a person must judge


def _cell(kind: str, source: str, id: str = "", **metadata: Any) -> NotebookNode:
    cell = NotebookNode(cell_type=kind, source=source, metadata=metadata)
    return NotebookNode(cell | {"id": id}) if id else cell


def marked_paper(
    notebook: str,
    questions: list[Question],
    shown: Mapping[str, Shown],
    written: Mapping[str, NotebookNode],
    others: list[NotebookNode],
) -> list[NotebookNode]:
    """The cells that a marker sees, whose points `notebooks.rubrics.rescale` fills in."""
    cells = [
        cell
        for each in questions
        for cell in _question(notebook, each, shown.get(each.id), written)
    ]
    if others:
        cells += [_cell("markdown", "## The student's other cells"), *map(_copy, others)]
    return cells


def _copy(cell: NotebookNode, id: str = "", **metadata: Any) -> NotebookNode:
    copy = _cell("markdown" if id else cell["cell_type"], cell["source"], id, **metadata)
    if copy.cell_type != "code":
        copy.attachments = cell.get("attachments", {})
        clean_prose(copy, always=False)
    return copy


def _question(
    notebook: str, question: Question, shown: Shown | None, written: Mapping[str, NotebookNode]
) -> Iterator[NotebookNode]:
    html = f"<h2>Problem {escape(question.id)}: {escape(question.title)}</h2>"
    html += (
        _statement(shown.problem) + _table(shown) if shown else "<p>It is not in this notebook.</p>"
    )
    ids = [cell.partition("/")[2] for cell in question.marks]
    task = graded_id(question.id)
    roles = nbgrader_metadata(task, task=True, locked=True, points=0) if task in ids else {}
    yield _cell("markdown", as_markdown(html), task, **roles)
    for place, cell in enumerate(shown.cells if shown else ()):
        yield _cell("code", cell["source"], cell_id("answer", question.id, str(place)))
    prompts = (
        {written_id(question.id, each.name): each for each in shown.problem.handout.written}
        if shown
        else {}
    )
    for id in (each for each in ids if each != task):
        if id in prompts:
            yield _cell("markdown", as_markdown(to_html(prompts[id].ask)))
        roles = nbgrader_metadata(id, grade=True, solution=True, points=0)
        yield _copy(written.get(id) or _cell("markdown", ""), id, **roles)
        if shown and id in prompts:
            rubric = {"cell": f"{notebook}/{id}", **_rubric(shown.problem, prompts[id].name)}
            yield _cell("markdown", "", "", **{RUBRIC: rubric})


@cache  # a class shares a few dozen variants of each problem
def _statement(problem: Problem) -> str:
    return to_html(problem.handout.statement)


@cache
def _rubric(problem: Problem, name: str) -> dict[str, Any]:
    part = problem.parts[name]
    lines = [to_html(fill(line, problem), inline=True) for line in part.rubric]
    return {"lines": lines, "model": to_html(fill(part.working, problem))}


@cache
def _asked(problem: Problem, name: str) -> tuple[str, str]:
    key = problem.parts[name].key_text(problem)
    return to_html(problem.prompts[name].question(), inline=True), to_html(key, inline=True)


def _table(shown: Shown) -> str:
    rows = [["Question", "Answer", "Key", "Verdict"]]
    for name, part in shown.result.parts.items():
        (ask, key), chosen = (
            _asked(shown.problem, name),
            shown.problem.prompts[name].chosen(part.given),
        )
        given = (
            f"<code>{escape(part.given)}</code> {to_html(chosen, inline=True)}"
            if part.given
            else ""
        )
        weight = f" ({part.max_marks / shown.result.max_score:.0%} of the box)"
        verdict = (
            f"<b>{'✓' if part.status == CORRECT else '✗'} {part.status.capitalize()}</b>{weight}."
        )
        verdict = f"<b>? For you to judge</b>{weight}" if name in shown.unknown else verdict
        rows.append(
            [
                f"<code>{escape(name)}</code> {ask}",
                given,
                key,
                f"{verdict} {message_html(part.message)}",
            ]
        )
    lines = (
        "".join(f"<{tag} {_TABLE_CELL}>{each}</{tag}>" for each in row)
        for row in rows
        for tag in ["th" if row is rows[0] else "td"]
    )
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>" if rows[1:] else ""
