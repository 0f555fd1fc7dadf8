"""Picks, among a student's files, their work on one of the assignment's notebooks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from missmark.course.notebooks.parsing import Unreadable, parse
from missmark.course.notebooks.recognising import Recogniser
from missmark.course.notebooks.template import Template


@dataclass
class Choice:
    cells: list[NotebookNode] | None = None
    failed: bool = False
    causes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    shown: Any = None  # what a paper saved from the page says of its variants


def choose(files: Mapping[str, Path], recogniser: Recogniser, template: Template) -> Choice:
    expected, names = f"{template.name}.ipynb", recogniser.notebooks
    readable, damaged = _read_all(files)
    known = {file: recogniser.recognise(notebook, file) for file, notebook in readable.items()}
    owners = {file: found.notebook if found else file for file, found in known.items()}
    strays = [file for file, owner in owners.items() if owner not in names]
    candidates = [file for file, owner in owners.items() if owner == expected]
    others = set(names) - {expected}
    faults = [f"{file} {fault}." for file, fault in damaged.items() if file not in others]
    if not candidates and len(names) == 1:
        candidates, strays = strays, []
    if not candidates:
        causes = faults + [f"{file} was not recognised." for file in strays]
        if causes or not readable:
            return Choice(failed=True, causes=causes or ["The submission holds no notebook."])
        return Choice(notes=["It was not handed in, so it scores 0."])

    work = {
        file: {cell["source"].strip() for cell in readable[file].cells} - template.texts
        for file in candidates
    }
    ranked = sorted(candidates, key=lambda file: (file != expected, -len(work[file]), file))
    rivals = [file for file in ranked if not any(work[file] < other for other in work.values())]
    best = rivals[0]
    choice, found = Choice(readable[best].cells), known[best]
    choice.shown = readable[best].metadata.missmark.get("shown")
    if best != expected:
        choice.notes.append(f"The file {best} was graded as {expected}.")
    if different := [file for file in rivals if work[file] != work[best]]:
        listed = ", ".join(different)
        choice.causes.append(f"{best} was graded, but there is different work in {listed}.")
    is_another = not found or found.assignment != recogniser.name
    if is_another or _has_other_prose(readable[best], template):
        choice.causes.append(f"{best} does not look like this assignment's notebook.")
    elif strays and not work[best] - {""}:
        choice.causes.append(f"{best} is blank, and {', '.join(strays)} was not recognised.")
    choice.causes += [f"{best} was graded, but {fault}" for fault in faults]
    return choice


def _read_all(files: Mapping[str, Path]) -> tuple[dict[str, NotebookNode], dict[str, str]]:
    readable, damaged = {}, {}
    for file, path in files.items():
        name = PurePosixPath(file.lower())
        is_fork = name.name.startswith("._")  # macOS puts one beside each file in a zip
        if is_fork or not (".ipynb" in name.name or name.suffix in ("", ".json", ".txt")):
            continue
        try:
            readable[file] = parse(path.read_bytes())
        except Unreadable as fault:
            if name.name.endswith((".ipynb", ".ipynb.json", ".ipynb.txt")):
                damaged[file] = str(fault)
    return readable, damaged


def _has_other_prose(notebook: NotebookNode, template: Template) -> bool:
    """Whether it asks other questions, since ids such as `q1` recur between assignments."""
    if template.ours:  # its metadata or its pool says what it is
        about = notebook.metadata.missmark
        return bool(about) and about.get("lesson") != template.notebook.metadata.missmark.get(
            "lesson"
        )
    asked = [cell for cell in template.cells if cell.cell_type == "markdown"]
    theirs = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    expected = min(len(asked), len(theirs)) - sum(map(is_solution, asked))
    return 4 * sum(template.has_prose(cell.source) for cell in theirs) < expected - 1
