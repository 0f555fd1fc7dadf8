"""An assignment's notebook as the instructor wrote it, less the solutions."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from nbformat import NotebookNode
from nbgrader import utils

from missmark.course.notebooks.parsing import grade_id

_TYPO = 12  # characters that a corrected sentence may have lost


def is_marked(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) or utils.is_task(cell)


def is_fixed(cell: NotebookNode) -> bool:
    """Whether its text is the instructor's, whatever the student did to it."""
    return utils.is_locked(cell) or utils.is_task(cell)


def is_test(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell) and cell.cell_type == "code"


def is_written(cell: NotebookNode) -> bool:
    """Whether it is an answer that a person marks."""
    return utils.is_grade(cell) and utils.is_solution(cell)


def _differ_by_a_typo(theirs: str, ours: str) -> bool:
    """Whether two texts are nearly the same, and theirs has nothing written at its end."""
    matcher = SequenceMatcher(None, theirs, ours, autojunk=len(ours) > 2000)
    if len(theirs) - len(ours) > _TYPO or ours in theirs or matcher.real_quick_ratio() < 0.8:
        return False
    if matcher.quick_ratio() < 0.8 or matcher.ratio() < 0.8:
        return False
    last = matcher.get_matching_blocks()[-2]
    return len(theirs) - last.a <= len(ours) - last.b + 1


@dataclass
class Template:
    name: str
    notebook: NotebookNode  # with hidden tests
    release: NotebookNode  # as it would be released now
    solved: list[NotebookNode] = field(default_factory=list)  # with solutions, if they are known
    posted: set[str] = field(default_factory=set)  # the cells' texts in release/

    @property
    def cells(self) -> list[NotebookNode]:
        return self.notebook.cells

    @cached_property
    def ours(self) -> bool:
        return "missmark" in self.notebook.metadata

    def key(self, cell: NotebookNode) -> str:
        """The name of a graded cell in the record."""
        return f"{self.name}/{grade_id(cell)}"

    @cached_property
    def released(self) -> list[str]:
        """Each cell's text as students receive it."""
        alike = len(self.release.cells) == len(self.cells)
        return [cell.source for cell in (self.release.cells if alike else self.cells)]

    @cached_property
    def answers(self) -> set[int]:
        """The cells that are there for the student to fill in."""
        return {at for at, cell in enumerate(self.cells) if utils.is_solution(cell)}

    def answers_tested_by(self, index: int) -> list[int]:
        """The run of answers that comes last before a test."""
        answers: list[int] = []
        if is_test(self.cells[index]):
            for earlier in reversed(range(index)):
                if earlier in self.answers and self.cells[earlier].cell_type == "code":
                    answers.append(earlier)
                elif answers and is_test(self.cells[earlier]):
                    break
        return answers

    @cached_property
    def texts(self) -> set[str]:
        texts = [*self.released, *self.posted, *(cell.source for cell in self.cells)]
        return {text.strip() for text in texts}

    @cached_property
    def needless(self) -> set[str]:
        """The code in our own notebooks that only shows something, and that nothing depends on."""
        cells = [cell for cell in self.cells if cell.cell_type == "code"]
        draws = [cell for cell in cells if "illustration" in cell.metadata.get("tags", ())]
        shows = [cell for cell in cells if cell.source.startswith(("paper.show", "paper.review"))]
        return {"", *(cell.source.strip() for cell in draws + shows)}

    def has_prose(self, text: str) -> bool:
        """Whether this is the instructor's text, perhaps from before a typo in it was fixed."""
        if (text := text.strip()) in self.texts:
            return True
        prose = (cell.source.strip() for cell in self.cells if cell.cell_type == "markdown")
        return any(_differ_by_a_typo(text, each) for each in prose)

    @cached_property
    def by_grade_id(self) -> dict[str, int]:
        return {name: at for at, cell in enumerate(self.cells) if (name := grade_id(cell))}

    @cached_property
    def by_cell_id(self) -> dict[str, int]:
        return {cell.id: at for at, cell in enumerate(self.cells) if "id" in cell}
