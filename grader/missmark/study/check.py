"""Marking one's own notebook: run it afresh in an ordinary kernel, and judge what it answers."""

import os
from pathlib import Path
from subprocess import DEVNULL

import jupytext
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.lessons import lesson_number
from missmark.problems.marking import mark
from missmark.problems.submission import answers_in
from missmark.study.scores import Scores

CELL_SECONDS = 60


def read(path: Path) -> NotebookNode:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return jupytext.reads(text, fmt="md" if path.suffix == ".md" else "ipynb")
    except Exception as error:  # nbformat has no one class for a file that it can't read
        raise MissmarkError(f"{path} can't be read as a notebook: {error}") from error


def run(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run the notebook afresh. A cell that raises or overruns stops only itself."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        interrupt_on_timeout=True,
        allow_errors=True,
        store_widget_state=False,
        skip_cells_with_tag="",
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        return client.execute(env={**os.environ, "MISSMARK_NO_RECORD": "1"}, stderr=DEVNULL)
    except DeadKernelError as error:
        raise MissmarkError(
            "The kernel stopped part way through, so there is no score. "
            "Look for exit() or a cell that runs out of memory."
        ) from error


def scores(executed: NotebookNode) -> Scores:
    answered = answers_in(executed.cells)
    results = {code: mark(catalogue.find(code), answers) for code, answers in answered.items()}
    number = lesson_number(executed)
    exercises = [code for code in results if code[0].isdigit() and catalogue.kind_of(code) != "w"]
    numbers = [number] if number else sorted({int(code.split(".")[0]) for code in exercises})
    return Scores([p for each in numbers for p in catalogue.lesson(each).exercises], results)


def errors_in(executed: NotebookNode) -> list[str]:
    """One line for each cell that raised."""
    return [
        f"The cell that starts {cell.source.strip()[:40]!r} raised {output.ename}: {output.evalue}"
        for cell in executed.cells
        for output in cell.get("outputs", ())
        if output.output_type == "error"
    ]


def _without_pictures(notebook: NotebookNode) -> NotebookNode:
    """Drop the cells that only draw, which take most of the time, unless they were edited."""
    if number := lesson_number(notebook):
        shipped = read(catalogue.notebooks_folder() / f"{catalogue.lesson(number).notebook}.ipynb")
        drawing = {c.source for c in shipped.cells if "illustration" in c.metadata.get("tags", ())}
        notebook.cells = [cell for cell in notebook.cells if cell.source not in drawing]
    return notebook


def check(path: Path) -> tuple[Scores, list[str]]:
    """The scores, and the errors met on the way."""
    notebook = read(path)
    if any("open_paper(" in cell.source for cell in notebook.cells):
        raise MissmarkError(
            "This is a graded assignment, which only your instructor can mark. "
            "Its last cell lists what is missing or unreadable."
        )
    executed = run(_without_pictures(notebook), path.resolve().parent)
    found = scores(executed)
    if not found.problems and "missmark" not in notebook.metadata:
        raise MissmarkError(f"{path} is not a lesson and answers no exercise, so has no score.")
    return found, errors_in(executed)
