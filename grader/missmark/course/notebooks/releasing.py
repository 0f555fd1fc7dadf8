"""Puts a source notebook through the course's own steps for making a release, writing nothing."""

from collections.abc import Mapping
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from traitlets.utils.importstring import import_item

from missmark.course.base.course import Course
from missmark.course.notebooks.parsing import grade_id, one_line_ending
from missmark.course.notebooks.template import Template, is_test
from missmark.errors import MissmarkError

_OUR_STEPS = "missmark.course.assigning.release_steps."


def with_our_steps(steps: list[Any]) -> list[Any]:
    """A course's steps for making a release, with `PrepareLesson` and `RecordCells` among them."""
    first, saving = _OUR_STEPS + "PrepareLesson", _OUR_STEPS + "RecordCells"
    replaced = stock.SaveCells, "nbgrader.preprocessors.SaveCells"
    return [first, *(saving if step in replaced else step for step in steps if step != first)]


def read_own(path: Path) -> NotebookNode:
    """One of the instructor's own notebooks."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat has no one class for a file that it can't read
        cause = getattr(error, "strerror", None) or "it is cut short, or is not a notebook"
        raise MissmarkError(f"{path} can't be read: {cause}.") from error
    for cell in notebook.cells:
        cell.source = one_line_ending(cell.source)
    return notebook


def load_template(
    course: Course, name: str, notebook: str, recorded: Mapping[str, str], edited: bool
) -> Template:
    """Make the template from the source or, if that has gone, from the release.

    `recorded` is each cell's text in the gradebook. `edited` says that the source is newer.
    """
    source, release = (course.folder(s, name) / f"{notebook}.ipynb" for s in ("source", "release"))
    posted = read_own(release) if release.exists() and not source.exists() else None
    if posted:
        template = Template(notebook, deepcopy(posted), posted)
    else:
        template = make_template(course, name, source, read_own(source), recorded, edited)
    for cell in template.cells:
        if grade_id(cell) in recorded and (posted or utils.is_solution(cell)):
            cell.source = recorded[grade_id(cell)]
        if grade_id(cell):
            cell.metadata.nbgrader["checksum"] = utils.compute_checksum(cell)
    try:
        template.posted = {cell.source for cell in read_own(release).cells}
    except MissmarkError:
        template.posted = set()
    return template


def make_template(
    course: Course,
    name: str,
    path: Path,
    notebook: NotebookNode,
    recorded: Mapping[str, str],
    edited: bool = False,
) -> Template:
    converter = GenerateAssignment(coursedir=course.directory, config=course.config.copy())
    resources: dict[str, Any] = {
        "nbgrader": {"assignment": name, "notebook": path.stem, "db_url": course.directory.db_url},
        "metadata": {"path": str(path.parent), "name": path.stem},
    }
    _restore_hidden_tests(notebook, recorded)
    full, solved = notebook, deepcopy(notebook.cells)
    for step in with_our_steps(converter.preprocessors):
        kind = import_item(step) if isinstance(step, str) else step
        if issubclass(kind, stock.ClearSolutions) and "missmark" not in notebook.metadata:
            solved = deepcopy(notebook.cells)
        if issubclass(kind, stock.SaveCells):
            full = deepcopy(notebook)
        elif not _is_needless(kind(parent=converter), notebook, {} if edited else recorded):
            try:
                with chdir(course.root):
                    notebook, resources = kind(parent=converter)(notebook, resources)
            except Exception as error:
                raise MissmarkError(f"{path} can't be made into a release: {error!r}") from error
    for cell in solved:
        cell.update({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})
    return Template(path.stem, full, notebook, solved)


def _restore_hidden_tests(notebook: NotebookNode, recorded: Mapping[str, str]) -> None:
    """Give the gradebook's full tests back to a released copy that was put in source/."""
    for cell in filter(is_test, notebook.cells):
        is_released = cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell)
        full = recorded.get(grade_id(cell), "")
        if is_released and all(line in full for line in cell.source.splitlines()):
            cell.source = full or cell.source


def _is_needless(step: Any, notebook: NotebookNode, recorded: Mapping[str, str]) -> bool:
    if isinstance(step, stock.InstantiateTests):
        return _take_expansions(notebook, step.autotest_delimiter, recorded)
    is_ours = "missmark" in notebook.metadata  # which holds no solutions
    return isinstance(step, stock.CheckCellMetadata) or (
        is_ours and isinstance(step, stock.ClearSolutions)
    )


def _take_expansions(notebook: NotebookNode, word: str, recorded: Mapping[str, str]) -> bool:
    """Use the tests that nbgrader generated for the release, if the source still gives those."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and word in cell.source]
    for cell in filter(grade_id, cells):
        expansion = recorded.get(grade_id(cell), "")
        pieces = [p for line in cell.source.splitlines() for p in line.split(word)[-1].split(";")]
        asks = (line.lstrip().startswith("#") and word in line for line in expansion.splitlines())
        if any(asks) or not all(piece.strip() in expansion for piece in pieces):
            return False
    for cell in filter(grade_id, cells):
        cell.source = recorded[grade_id(cell)]
    return True
