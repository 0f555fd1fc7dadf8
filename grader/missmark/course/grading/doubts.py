"""Finds marks that may not be the ones the student earned, though every test gave a verdict."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from missmark.course.notebooks import code
from missmark.course.notebooks.findings import Findings, describe
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.template import Template, is_test

# What code that worked at home raises for want of a package, a file or the network.
_SURROUNDINGS = re.compile(
    r"ModuleNotFoundError|ImportError|FileNotFoundError|PermissionError|URLError|gaierror"
    r"|Connect\w*Error|OSError(?=.*(Read-only|unreachable|not found|cross-device|not implemented))"
)
_LIMITS = re.compile(r"CellTimeoutError|DeadKernelError|\w*MemoryError|OSError")
_STUB = re.compile(r"\s*(#.*|pass|\.\.\.|raise NotImplementedError.*|(def|class) .*:)?\s*")
_PASS_VARIABLES = "Name the environment variables that it reads in c.Sandbox.environment."
_CURES = {
    r"^KeyError: '[A-Z][A-Z_\d]+'": _PASS_VARIABLES,
    r"^(FileNotFound|Permission)Error": (
        "Put the file in the source, or its folder in c.Sandbox.readable."
    ),
    r"^(ModuleNotFound|Import)Error": "Install the package where Missmark is installed.",
    r"^CellTimeoutError": "Raise c.Execute.timeout.",
    r"MemoryError|memory": "Raise c.Sandbox.memory_mb.",
    r"No space left|too large": "Raise c.Sandbox.disk_mb.",
    r"URLError|gaierror|Connect|unreachable": (
        "The sandbox has no network: put the data in the source."
    ),
}
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def _errors(cell: NotebookNode) -> list[str]:
    outputs = cell.get("outputs", [])
    return [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]


def _undefined(cell: NotebookNode) -> set[str]:
    return {name for error in _errors(cell) for name in _UNDEFINED.findall(error)}


def is_unsolved(source: str) -> bool:
    """Whether the instructor left an answer's cell as a student gets it."""
    return all(_STUB.fullmatch(line) for line in source.splitlines())


def why_it_fails(cells: list[NotebookNode], sandboxed: bool) -> str:
    """The cause and the cure, for the instructor's cells up to a test that they fail."""
    failing = [(cell, error) for cell in cells for error in _errors(cell)]
    own = [each for each in failing if each[0] is cells[-1] or not is_test(each[0])]
    if cells[-1].execution_count is None:
        return "The notebook ran out of time. Raise c.Sandbox.notebook_seconds."
    cell, error = (own or failing or [(cells[-1], "no marks")])[0]
    reads_environment = any(re.search("environ|getenv", each.source) for each in cells)
    cures = (cure for sign, cure in _CURES.items() if sandboxed and re.search(sign, error))
    cure = next(cures, _PASS_VARIABLES if sandboxed and reads_environment else "")
    said = f"The cell {describe(cell)} gives {error[:200].rstrip(': .')}."
    return f"{said} {cure or 'Correct it in the source.'}"


def explain_losses(
    cells: list[NotebookNode], lost: list[str], template: Template, proven: bool, findings: Findings
) -> None:
    """Flag marks that were lost to the grader's surroundings, or to the cells' order.

    `proven` says that the instructor's solution was run here.
    """
    cells = [cell for cell in cells if cell.cell_type == "code"]
    undefined = set().union(*map(_undefined, cells))
    solution = "\n".join(cell.source for cell in template.solved) if proven else ""
    student_has_run = False
    for place, cell in enumerate(cells):
        is_setup = cell.source.strip() in template.texts and not (
            is_test(cell) or is_solution(cell)
        )
        student_has_run |= not is_setup
        for error in _errors(cell):
            if not (_SURROUNDINGS.match(error) or (not student_has_run and _LIMITS.match(error))):
                continue
            # The solution has what it names, so the student was to write that file or module.
            wanted = re.search(r"'([^'/][^']*)'", error)
            if (
                student_has_run
                and wanted
                and re.search(rf"\b{re.escape(wanted[1].rpartition('/')[2])}\b", solution)
            ):
                continue
            names = code.bound(cell.source)
            if is_test(cell) or (undefined if "*" in names else undefined & names):
                findings.unknown |= dict.fromkeys(lost if is_setup else (), "")
                findings.impaired |= is_setup
                findings.causes.append(
                    f"The cell {describe(cell)} needs something that the grader lacks or "
                    f"withholds ({error[:150]})."
                )
        if findings.disturbed:
            findings.causes += _used_too_soon(cell, cells[place + 1 :])


def _used_too_soon(cell: NotebookNode, later: list[NotebookNode]) -> Iterator[str]:
    for name in _undefined(cell):
        if any(name in other.source and name in code.bound(other.source) for other in later):
            yield f"Cells are out of order: {name} is used before the cell that sets it."


def symbols_of(template: Template) -> set[str]:
    """The names that the instructor's notebook only ever sets to SymPy symbols."""
    symbols: set[str] = set()
    others: set[str] = set()
    for cell in (each for each in template.solved or template.cells if each.cell_type == "code"):
        for _, names, makes_symbols in code.statements(cell.source):
            (symbols if makes_symbols else others).update(names)
    return symbols - others


def find_overwritten_symbols(
    cells: list[NotebookNode], symbols: set[str], findings: Findings
) -> None:
    """Flag tests that depend on a SymPy symbol which the student has overwritten.

    After `p = 0.5`, a formula in p is a number: a wrong one may pass, and a right one fail.
    """
    spoiled: dict[str, set[str]] = {}  # each name, and the overwritten symbols behind its value
    for cell in (cell for cell in cells if symbols and cell.cell_type == "code"):
        felt: set[str] = set()
        for uses, names, makes_symbols in code.statements(cell.source):
            behind = set().union(*(spoiled.get(name, ()) for name in uses))
            felt |= behind
            for name in names:
                spoiled[name] = set() if makes_symbols else behind | ({name} & symbols)
        if felt and is_test(cell):
            findings.unknown[grade_id(cell)] = (
                f"The test {grade_id(cell)} can't be trusted: the student's code overwrites "
                f"the symbol {', '.join(sorted(felt))}."
            )
