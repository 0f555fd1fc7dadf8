"""The nbgrader source notebook of one of our assignments: a paper, or a whole lesson.

A problem's marks belong to a task cell, which nbgrader leaves to a person. So without Missmark no
marks are given, whatever the student does to the notebook.
"""

from collections.abc import Container, Iterator, Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from missmark.course.base.facts import Cell, Question
from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.cells import (
    INVITATION,
    KERNEL,
    NOTEBOOK_VERSION,
    answer_cell,
    cell_id,
    graded_id,
    nbgrader_metadata,
    written_cell,
    written_id,
)
from missmark.problems.handout import Handout
from missmark.problems.lessons import student_notebook
from missmark.problems.markup import for_notebook
from missmark.problems.pool import Pool
from missmark.problems.problem import Problem

INSTRUCTIONS = """\
1. Run the two cells below, typing your student id into the second. Your id picks your numbers.
2. Run each `paper.show` cell to see the problem, then replace each `...` in the cell under it.
   Keep the quotes, and type a number, some arithmetic such as `sqrt(83/9)`, a formula or a letter.
   To hand in a Python value instead, remove the quotes.
3. Give numbers exactly, or to the places asked for. If none are asked for, give three significant
   figures or more. A later part that is right given your own earlier figure earns its marks.
   If you answer a part twice, the lower answer counts.
4. Before you hand in, choose **Run > Restart Kernel and Run All Cells**, read the list at the end,
   and save. You are told whether each answer can be read, not whether it is right."""
_IMPORT = "from missmark.study.session import "
_FIXED = {"editable": False, "deletable": False, "jupyter": {"source_hidden": True}}


def question_of(notebook: str, handout: Handout) -> Question:
    homes = {
        p.name: written_id(handout.id, p.name) if p.by_hand else graded_id(handout.id)
        for p in handout.prompts
    }
    parts = {
        p.name: (f"{notebook}/{homes[p.name]}", float(p.marks))
        for p in (*handout.checked, *handout.written)
    }
    marks: dict[Cell, float] = {}
    for cell, worth in parts.values():
        marks[cell] = marks.get(cell, 0) + worth
    if not marks or not all(marks.values()):
        raise MissmarkError(f"Problem {handout.id} carries no marks.")
    return Question(handout.id, handout.title, marks, parts)


def lesson_questions(notebook: str, number: int, cells: Container[Cell]) -> list[Question]:
    """The lesson's exercises that have these graded cells. It may have gained others since."""
    questions = [question_of(notebook, each.handout) for each in catalogue.lesson(number).exercises]
    return [each for each in questions if all(cell in cells for cell in each.marks)]


def _by_grade_id(points: Mapping[Cell, float]) -> dict[str, float]:
    return {cell.partition("/")[2]: worth for cell, worth in points.items()}


def setup_code(packed_pool: str) -> str:
    return (
        "# Run this cell first. It holds the questions, so leave it as it is.\n"
        f"{_IMPORT}answer, data, open_paper\n\n"
        f'paper = open_paper("{packed_pool}")'
    )


def _review_cell() -> NotebookNode:
    """A test worth nothing, which makes Validate fail while an answer is missing or unreadable."""
    metadata = nbgrader_metadata("review", grade=True, locked=True, points=0)
    return new_code_cell("paper.review()", id="review", metadata=metadata)


def paper_notebook(
    name: str, packed_pool: str, problems: list[Problem], points: Mapping[Cell, float], due: str
) -> NotebookNode:
    total = f"This paper is worth {sum(points.values()):g} points. {due}".strip()
    cells = [
        new_markdown_cell(f"# {name}\n\n{total}\n\n{INSTRUCTIONS}", id="instructions"),
        new_code_cell(setup_code(packed_pool), id="setup", metadata=_FIXED),
        new_code_cell('paper.sign("...")  # your student id', id="student-id"),
        *(cell for each in problems for cell in _problem_cells(each, _by_grade_id(points))),
        new_markdown_cell("## Before you hand in", id="before-you-hand-in"),
        _review_cell(),
    ]
    about = {"version": NOTEBOOK_VERSION, "assignment": name}
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "missmark": about})


def _problem_cells(problem: Problem, points: Mapping[str, float]) -> Iterator[NotebookNode]:
    handout = problem.handout
    written = {written_id(handout.id, prompt.name): prompt for prompt in handout.written}
    worth = sum(points.get(cell, 0) for cell in (graded_id(handout.id), *written))
    heading = for_notebook(f"## Problem {handout.id}: {handout.title}\n\n{worth:g} points")
    yield _as_task(
        new_markdown_cell(heading, id=cell_id("problem", handout.id)), handout.id, points
    )
    yield new_code_cell(f'paper.show("{problem.id}")', id=cell_id("show", handout.id))
    if handout.checked:
        yield answer_cell(problem)
    for place, (name, prompt) in enumerate(written.items(), 1):
        which = f"**Written question {place}.** " if len(written) > 1 else ""
        yield new_markdown_cell(which + INVITATION, id=cell_id("write", handout.id, prompt.name))
        yield written_cell(handout.id, prompt, points[name])


def _as_task(cell: NotebookNode, problem_id: str, points: Mapping[str, float]) -> NotebookNode:
    if (name := graded_id(problem_id)) in points:
        cell.metadata.update(nbgrader_metadata(name, task=True, locked=True, points=points[name]))
    return cell


def lesson_notebook(
    name: str, lesson: NotebookNode, problems: list[Problem], points: Mapping[Cell, float]
) -> NotebookNode:
    """The student's copy of a lesson, which withholds these problems' verdicts and solutions."""
    notebook, worth = student_notebook(lesson), _by_grade_id(points)
    statements = {cell_id("problem", problem.id): problem.id for problem in problems}
    for cell in notebook.cells:
        if cell.id in statements:
            _as_task(cell, statements[cell.id], worth)
        elif cell.id in worth:
            cell.metadata.nbgrader.points = worth[cell.id]
        else:
            cell.metadata.pop("nbgrader", None)
    pool = Pool(name, "lesson", {problem.id: [problem.handout.to_json()] for problem in problems})
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first.source += f'\n\n{_IMPORT}open_paper\n\npaper = open_paper("{pool.pack()}")'
    first.metadata.update(_FIXED)
    notebook.cells = [cell for cell in notebook.cells if "self_mark(" not in cell.source]
    notebook.cells.append(_review_cell())
    return notebook
