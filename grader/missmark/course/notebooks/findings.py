"""What grading learns about one notebook, besides its outputs."""

from dataclasses import dataclass, field

from nbformat import NotebookNode

from missmark.course.notebooks.parsing import grade_id


@dataclass
class Findings:
    causes: list[str] = field(default_factory=list)  # why a person should look at the whole
    notes: list[str] = field(default_factory=list)  # accidents that leave no doubt
    unknown: dict[str, str] = field(default_factory=dict)  # by grade id, with any cause
    if_lost: dict[str, str] = field(default_factory=dict)  # causes, should these tests fail
    disturbed: bool = False  # cells were moved, or an answer's cell is gone
    distrusted: dict[str, str] = field(default_factory=dict)  # likewise, and then no mark is known
    impaired: bool = False  # the grader's surroundings kept a mark from being known

    def note(self, heading: str, cell: NotebookNode) -> None:
        """Add a cell to the one note that lists all cells with this accident."""
        name = describe(cell)
        for number, note in enumerate(self.notes):
            if note.startswith(heading):
                self.notes[number] = f"{note[:-1]}, {name}."
                return
        self.notes.append(f"{heading}: {name}.")


def describe(cell: NotebookNode) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return grade_id(cell) or repr(first_line[:40])
