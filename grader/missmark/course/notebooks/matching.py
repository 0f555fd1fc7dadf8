"""Recognises the assignment's cells in a submission, whatever has become of their metadata."""

from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.template import Template


@dataclass(eq=False)
class Slot:
    cell: NotebookNode
    index: int | None  # of the template's cell that this is; None for the student's own
    guessed: bool = False  # it was one of several that its position could mean


def is_edited(cell: NotebookNode, index: int, template: Template) -> bool:
    original = template.cells[index]
    if cell.source.strip() in (template.released[index].strip(), original.source.strip()):
        return False
    # The source may have been corrected since: the release left its checksum in the cell.
    as_submitted = NotebookNode(original, source=cell.source)
    theirs = cell.metadata.get("nbgrader", {}).get("checksum")
    return not (grade_id(original) and compute_checksum(as_submitted) == theirs)


def match(cells: list[NotebookNode], template: Template) -> list[Slot]:
    """Pair cells with the template's: by nbgrader's id, cell id, text and then place."""
    slots = [
        Slot(
            cell,
            template.by_grade_id.get(grade_id(cell), template.by_cell_id.get(cell.get("id", ""))),
        )
        for cell in cells
    ]
    _match_by_text(slots, template)
    _match_by_place(slots, template)
    return slots


def _match_by_text(slots: list[Slot], template: Template) -> None:
    found = {slot.index for slot in slots}
    missing: dict[str, list[int]] = {}
    for index, cell in enumerate(template.cells):
        if index not in found and not is_solution(cell) and template.released[index].strip():
            missing.setdefault(template.released[index].strip(), []).append(index)
    previous = -1
    for slot in slots:
        if slot.index is None and (alike := missing.get(slot.cell.source.strip())):
            slot.index = next((index for index in alike if index > previous), alike[0])
            alike.remove(slot.index)
        previous = previous if slot.index is None else slot.index


def _match_by_place(slots: list[Slot], template: Template) -> None:
    place = {slot.index: at for at, slot in enumerate(slots)}
    after = -1
    for index, cell in enumerate(template.cells):
        if index not in place and is_solution(cell):
            gap = []
            for at in range(after + 1, len(slots)):
                if slots[at].index is not None:
                    break
                if slots[at].cell.cell_type == cell.cell_type:
                    gap.append(at)
            if gap:
                place[index] = gap[0]
                slots[gap[0]].index, slots[gap[0]].guessed = index, len(gap) > 1
        after = place.get(index, after)
