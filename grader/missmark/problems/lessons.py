"""Turning an authored lesson into the notebook that a student opens.

In an authored lesson, the line `<!-- problem 4.c1 -->` stands for that problem's statement, and the
code cell that answers it lies between nbgrader's solution markers.
"""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from missmark.errors import MissmarkError
from missmark.problems.carrying import standing_alone
from missmark.problems.catalogue import KINDS, find, kind_of
from missmark.problems.cells import (
    INVITATION,
    KERNEL,
    NOTEBOOK_VERSION,
    answer_cell,
    cell_id,
    written_cell,
)
from missmark.problems.markup import for_notebook

DIRECTIVE = re.compile(r"^<!-- problem (\S+) -->$", re.MULTILINE)
ANSWERED = re.compile(r"""\banswer\(\s*["'](\d+\.\w+)["']""")
SCORE = re.compile(r"score\(\d+\)")
TO_EDIT = "# change this"
FIRST_TITLE = "# Run this cell first, each time you open the lesson."
MARKER = re.compile(r"(begin|end)[\W_]*solution", re.IGNORECASE)


def lesson_number(notebook: NotebookNode) -> int | None:
    """Which lesson this is, if any."""
    about = notebook.metadata.get("missmark")
    if not isinstance(about, dict):
        return None
    if about.get("version") not in range(1, NOTEBOOK_VERSION + 1):
        raise MissmarkError("This notebook is from a newer Missmark. Upgrade to use it.")
    return about.get("lesson")


def student_notebook(authored: NotebookNode) -> NotebookNode:
    """Write out statements, blank answers, fold working and drop outputs. It can be done twice."""
    cells, is_lesson = [], lesson_number(authored) is not None
    for cell in authored.cells:
        if cell.cell_type == "code":
            cells.append(_code_cell(cell, is_lesson=is_lesson))
        else:
            cells.extend(_prose_cells(cell))
    if is_lesson:
        _set_out([cell for cell in cells if cell.cell_type == "code" and not cell.id])
    for place, cell in enumerate(cells):
        cell.metadata.deletable = False  # so that stray keys can't remove it
        if not cell.id:
            cell.id = f"cell-{place}"
    metadata = {"kernelspec": KERNEL, "missmark": authored.metadata.missmark}
    return new_notebook(cells=cells, metadata=metadata)


def _code_cell(cell: NotebookNode, *, is_lesson: bool) -> NotebookNode:
    """The student's copy of a cell. An answer is replaced whole, so a bad marker leaks nothing."""
    answered = [id for id in ANSWERED.findall(cell.source) if is_lesson and kind_of(id) != "w"]
    if len(answered) == 1:
        return answer_cell(find(answered[0]))
    if answered or MARKER.search(cell.source):
        raise MissmarkError(f"A solution cell must answer exactly one problem:\n{cell.source}")
    metadata = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
    return _unnamed(new_code_cell(cell.source, metadata=metadata))


def _set_out(working: list[NotebookNode]) -> None:
    """Make each cell stand alone, and fold it to a title unless the student needs its code."""
    sources = standing_alone([cell.source for cell in working])
    for cell, source in zip(working, sources, strict=True):
        tags, cell.source = cell.metadata.get("tags", ()), source
        if "show-input" not in tags and TO_EDIT not in source and not SCORE.fullmatch(source):
            cell.metadata.jupyter = {"source_hidden": True}
            title = "# The picture." if "illustration" in tags else "# The working."
            if not source.startswith("#"):
                cell.source = f"{FIRST_TITLE if cell is working[0] else title}\n{source}"


def _prose_cells(cell: NotebookNode) -> Iterator[NotebookNode]:
    if "nbgrader" in cell.metadata or cell.get("id", "").startswith(cell_id("problem", "")):
        yield cell
        return
    for place, piece in enumerate(DIRECTIVE.split(cell.source)):
        if place % 2:
            yield from _statement_cells(piece)
        elif MARKER.search(piece) or "<!-- problem" in piece:
            raise MissmarkError(f"A marker is mistyped or out of place in:\n{piece}")
        elif piece.strip():
            yield _unnamed(_text_cell(piece.strip()))


def _statement_cells(problem_id: str) -> Iterator[NotebookNode]:
    handout, kind = find(problem_id).handout, kind_of(problem_id)
    body = for_notebook(handout.statement if kind == "w" else handout.markdown())
    if handout.written:
        body += f"\n\n{INVITATION}"
    heading = f"### {KINDS[kind]} {handout.id}: {handout.title}"
    yield _text_cell(f"{heading}\n\n{body}", id=cell_id("problem", handout.id))
    for prompt in handout.written:
        yield written_cell(handout.id, prompt, prompt.marks)
    if handout.written:
        code = (
            f'# Mark your own answer.\nfrom missmark import self_mark\n\nself_mark("{handout.id}")'
        )
        yield _unnamed(new_code_cell(code, metadata={"tags": ["illustration"]}))


def _text_cell(markdown: str, **named: str) -> NotebookNode:
    """The lesson's own words, which stray keys can't alter."""
    return new_markdown_cell(markdown, metadata={"editable": False}, **named)


def _unnamed(cell: NotebookNode) -> NotebookNode:
    """Drop the random id, for one that is the same at every build."""
    cell.id = ""
    return cell
