"""Generate notebooks/ from solutions/, in a checkout: `python -m missmark.study.build [PREFIX]`."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
from nbformat import NotebookNode

from missmark.errors import MissmarkError
from missmark.problems.cells import nbgrader_metadata
from missmark.problems.lessons import SCORE, student_notebook
from missmark.study import check

# The outputs of these calls are the student's own, so a lesson opens without them.
PERSONAL = re.compile(r"\b(answer|hint|solution|score|drill|exam|progress)\(")


def unrun(solution: Path) -> NotebookNode:
    """The student's notebook, without outputs."""
    notebook = student_notebook(jupytext.read(solution))
    for cell in notebook.cells:
        if SCORE.fullmatch(cell.source):  # nbgrader's Validate calls a lesson without tests a pass
            cell.metadata |= nbgrader_metadata("score", grade=True, points=0)
    return notebook


def as_shipped(executed: NotebookNode) -> NotebookNode:
    """Keep the outputs that every student would see, and nothing that differs between runs."""
    executed.metadata = {key: executed.metadata[key] for key in ("kernelspec", "missmark")}
    for cell in executed.cells:
        if cell.cell_type == "code":
            cell.metadata.pop("execution", None)
            cell.execution_count = None
            cell.outputs = [] if PERSONAL.search(cell.source) else list(map(_settled, cell.outputs))
    return executed


def _settled(output: NotebookNode) -> NotebookNode:
    if "execution_count" in output:
        output.execution_count = None
    if html := output.get("data", {}).get("text/html"):
        output.data["text/html"] = re.sub(r'(?<=<missmark-form) channel="[^"]*"', "", html)
    return output


def main(prefixes: list[str]) -> None:
    for solution in sorted(Path("solutions").glob("*.md")):
        if not prefixes or solution.stem.startswith(tuple(prefixes)):
            with TemporaryDirectory() as folder:
                executed = check.run(unrun(solution), Path(folder))
            if errors := check.errors_in(executed):
                raise MissmarkError(f"{solution} does not run cleanly. {errors[0]}")
            target = Path("notebooks", f"{solution.stem}.ipynb")
            text = nbformat.writes(as_shipped(executed)) + "\n"
            target.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {target}, {len(text) // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
