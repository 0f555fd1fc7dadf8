"""Marks a plain nbgrader notebook by running its tests, after trying them on the solution."""

from collections.abc import Callable
from copy import deepcopy

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_solution

from missmark.course.base.files import digest
from missmark.course.grading import doubts, scoring
from missmark.course.grading.job import Done
from missmark.course.grading.kernels import Kernels
from missmark.course.notebooks.findings import Findings, describe
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.template import Template, is_marked, is_test, is_written

Step = Callable[[NotebookNode], NotebookNode]


class Tester:
    def __init__(self, template: Template, kernels: Kernels) -> None:
        self.template, self.kernels = template, kernels
        self.symbols = doubts.symbols_of(template)
        self.broken: dict[str, str] = {}  # the tests that the solution fails here, and why
        self.typeset: dict[str, scoring.Typeset] = {}
        self.is_proven = False  # the solution was run

    def try_solution(self, done: Done, tidy: Step) -> None:
        """Run the instructor's solution, and set aside each test that it fails here."""
        cells = deepcopy(self.template.solved)
        answers = [cell.source for cell in cells if is_solution(cell) and cell.cell_type == "code"]
        with self.kernels.learning(list(filter(_is_run, cells))) as start:
            self.run(cells, done, Findings(), start)
        self.is_proven = bool(cells) and not (answers and all(map(doubts.is_unsolved, answers)))
        cells = tidy(NotebookNode(cells=cells, metadata={})).cells
        for place, cell in enumerate(cells):
            if not (self.is_proven and is_test(cell) and cell.metadata.nbgrader.points):
                continue
            name = grade_id(cell)
            self.typeset[name] = scoring.typeset_in_solution(cell)
            try:
                passed = cell.execution_count and scoring.score(cell, self.typeset[name])
            except scoring.Unclear:
                continue  # each student's is judged by itself
            if not passed:
                self.broken[name] = doubts.why_it_fails(cells[: place + 1], self.kernels.sandboxed)

    def run(
        self, cells: list[NotebookNode], done: Done, findings: Findings, start: object = None
    ) -> None:
        running = list(filter(_is_run, cells))
        results = self.kernels.run(
            self.template, [cell.source for cell in running], done, (), start
        )
        for count, (cell, result) in enumerate(zip(running, results, strict=True), start=1):
            cell.outputs = from_dict(result.outputs)
            cell.execution_count = count if result.finished else None
            for output in cell.outputs:
                if output.output_type == "execute_result":
                    output.execution_count = count
            if result.doubt:
                later = (grade_id(each) for each in running[count - 1 :] if is_test(each))
                findings.distrusted |= dict.fromkeys(
                    later, f"The cell {describe(cell)} {result.doubt}."
                )
            elif result.accident:
                findings.notes.append(f"The cell {describe(cell)} {result.accident}.")
        if unfinished := [cell for cell in running if cell.execution_count is None]:
            findings.unknown |= {grade_id(cell): "" for cell in unfinished if is_test(cell)}
            findings.causes.append(
                f"The notebook's {self.kernels.limits.notebook_seconds:g} seconds ran out at the "
                f"cell {describe(unfinished[0])}."
            )

    def score(self, cells: list[NotebookNode], done: Done, findings: Findings) -> None:
        """Read each mark from its cell, and look for reasons to doubt those that were lost."""
        doubts.find_overwritten_symbols(cells, self.symbols, findings)
        template, grading, lost, above = self.template, done.grading, [], ""
        for cell in cells:
            name, key = grade_id(cell), template.key(cell)
            is_blank = name not in findings.unknown and scoring.is_unanswered(cell)
            if is_written(cell):
                done.written(template, name, cell, is_blank)
            elif is_marked(cell):
                grading.read[key], grading.shares[key] = digest(above), None
            elif is_solution(cell):
                above = cell.source
                grading.unanswered += [key] * is_blank
            if is_test(cell) and name not in findings.unknown:
                points = cell.metadata.nbgrader.points
                try:
                    score = scoring.score(cell, self.typeset.get(name, ""))
                except scoring.Unclear as unclear:
                    findings.unknown[name] = f"The test {name} {unclear}."
                    continue
                grading.shares[key] = score / points if points else 0
                lost += [name] * (score < points)
        for name in lost:
            if name in self.broken or name in findings.distrusted:
                ours = f"Your own solution fails the test {name} here, so its mark is not known."
                findings.unknown[name], findings.impaired = (
                    findings.distrusted.get(name, ours),
                    True,
                )
        if lost := [name for name in lost if name not in findings.unknown]:
            findings.causes += [findings.if_lost[name] for name in lost if name in findings.if_lost]
            doubts.explain_losses(cells, lost, template, self.is_proven, findings)


def _is_run(cell: NotebookNode) -> bool:
    skipped = "skip-execution" in cell.metadata.get("tags", []) or not cell.source.strip()
    return cell.cell_type == "code" and (is_test(cell) or not skipped)
