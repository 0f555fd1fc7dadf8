"""The notebook cells in which a problem is asked and answered."""

import re
from typing import TYPE_CHECKING, Any

from missmark.problems.handout import Prompt
from missmark.problems.problem import Problem

if TYPE_CHECKING:  # nbformat takes seconds to import, and a lesson's kernel needs only the ids
    from nbformat import NotebookNode

NOTEBOOK_VERSION = 1
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
PLACEHOLDER = "YOUR ANSWER HERE"  # what nbgrader leaves in a written cell
INVITATION = "Click the box below and write your answer there. If no cursor shows, press Enter."


def cell_id(*words: str) -> str:
    """Join words into an id, in the characters that both nbformat and nbgrader allow."""
    return re.sub(r"[^a-zA-Z0-9_-]", "-", "-".join(words))


def graded_id(problem_id: str) -> str:
    return cell_id("missmark", problem_id)


def written_id(problem_id: str, part: str) -> str:
    return cell_id("written", problem_id, part)


def nbgrader_metadata(grade_id: str, **roles: Any) -> dict[str, Any]:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **plain, **roles}}


def answer_cell(problem: Problem) -> "NotebookNode":
    """The cell in which a student answers, with a blank for each part."""
    from nbformat.v4 import new_code_cell

    definitions, blanks = [], []
    for prompt in problem.handout.checked:
        definition, blank = problem.parts[prompt.name].stub()
        definitions.append(definition)
        note = f"  # {prompt.note}" if prompt.note else ""
        blanks.append(f"    {prompt.name}={blank},{note}\n")
    source = f'{"".join(definitions)}answer(\n    "{problem.id}",\n{"".join(blanks)})'
    return new_code_cell(source, id=cell_id("answer", problem.id))


def written_cell(problem_id: str, prompt: Prompt, points: float) -> "NotebookNode":
    """A cell that a person marks. It is empty, because JupyterLab opens such a cell for typing."""
    from nbformat.v4 import new_markdown_cell

    name = written_id(problem_id, prompt.name)
    metadata = nbgrader_metadata(name, grade=True, solution=True, points=points)
    return new_markdown_cell("", id=name, metadata=metadata)
