"""Rebuilds a submission with one of each of the assignment's cells, in an order that can run."""

import nbformat
from nbformat import NotebookNode
from nbformat.v4.nbbase import random_cell_id

from missmark.course.notebooks import code
from missmark.course.notebooks.findings import Findings
from missmark.course.notebooks.layout import Layout
from missmark.course.notebooks.matching import Slot, is_edited, match
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.template import Template, is_fixed, is_test, is_written


def restore(cells: list[NotebookNode], template: Template, findings: Findings) -> NotebookNode:
    slots = gather(cells, template, findings)
    Layout(slots, template, findings).arrange()
    return notebook_of([_rebuild(slot, template) for slot in slots], template)


def gather(cells: list[NotebookNode], template: Template, findings: Findings) -> list[Slot]:
    """The student's cells in their own order, with at most one standing for each of ours."""
    slots = match(cells, template)
    copies: dict[int, list[Slot]] = {}
    for slot in slots:
        if slot.index is not None:
            copies.setdefault(slot.index, []).append(slot)
    for index in sorted(copies, reverse=True):  # so that each answer's test is settled first
        _keep_one(index, copies[index], slots, template, findings)
    _check_written_answers(slots, template, findings)
    return slots


def _keep_one(
    index: int, copies: list[Slot], slots: list[Slot], template: Template, findings: Findings
) -> None:
    """Keep one copy of a cell. Other copies that hold work become the student's own cells."""
    original = template.cells[index]
    own = [slot for slot in copies if is_edited(slot.cell, index, template)]
    untouched = [slot for slot in copies if slot not in own]
    if index in template.answers:
        kept = (own or untouched)[0]
        if len(own) > 1 and original.cell_type != "code":
            _merge([slot.cell for slot in own])
            own = []
        elif len(own) > 1:
            kept = _choose_attempt(index, own, slots, template, findings)
    elif not is_fixed(original):  # the student's to change or repeat
        kept, own = copies[0], copies
    elif untouched:
        kept = untouched[-1] if is_test(original) else untouched[0]
    else:
        kept = own[0]
        is_prose = original.cell_type != "code"
        if is_edit := not (is_prose and template.has_prose(kept.cell.source)):
            findings.note("Read-only cells were edited, and were restored", original)
        if is_edit and (template.ours or is_prose):  # what was typed there may be an answer
            kept = Slot(nbformat.from_dict(kept.cell), index)
            slots.insert(slots.index(own[0]), kept)
    for slot in copies:
        if slot is not kept:
            slot.index = None
            if slot not in own:
                slots.remove(slot)


def _merge(cells: list[NotebookNode]) -> None:
    cells[0].source = "\n\n---\n\n".join(dict.fromkeys(cell.source for cell in cells))
    cells[0].attachments = {k: v for cell in cells for k, v in cell.get("attachments", {}).items()}


def _choose_attempt(
    index: int, attempts: list[Slot], slots: list[Slot], template: Template, findings: Findings
) -> Slot:
    """The copy of an answer that its test would have seen."""
    tests = [i for i in range(len(template.cells)) if index in template.answers_tested_by(i)]
    end = next((place for place, slot in enumerate(slots) if slot.index in tests), len(slots))
    above = [slot for slot in slots[:end] if slot.index == index and slot in attempts]
    kept = above[-1] if above else attempts[0]
    names = code.bound(kept.cell.source)
    later = {slot.cell.source for slot in attempts if slot not in above} - {kept.cell.source}
    if any(code.bound(source) & names for source in later):
        cause = f"A different copy of {grade_id(template.cells[index])} comes after its test."
        findings.if_lost |= {grade_id(template.cells[i]): cause for i in tests}
    return kept


def _check_written_answers(slots: list[Slot], template: Template, findings: Findings) -> None:
    places = {slot.index: place for place, slot in enumerate(slots)}
    for index in sorted(template.answers):
        if not is_written(original := template.cells[index]):
            continue
        name, place = grade_id(original), places.get(index)
        if place is None:
            findings.unknown[name] = f"The cell for the answer {name} can't be found."
        elif slots[place].guessed:
            findings.unknown[name] = f"It is not clear which cell is the answer {name}."
        elif not (text := slots[place].cell).source.strip() or not is_edited(text, index, template):
            text.source = original.source
            beside = slots[max(place - 1, 0) : place + 2]
            if any(_is_own(slot, template) for slot in beside) or any(
                _is_own(slot, template) for slot in slots if slot.cell.cell_type != "code"
            ):
                findings.unknown[name] = ""  # for a person, as any written answer is
                findings.note("Answers are blank, but there is writing in another cell", original)


def _is_own(slot: Slot, template: Template) -> bool:
    """Whether it holds the student's own words, outside the cells meant for them."""
    text, is_code = slot.cell.source.strip(), slot.cell.cell_type == "code"
    if not text or slot.index in template.answers or (is_code and slot.index is not None):
        return False
    return not template.has_prose(text)


def _rebuild(slot: Slot, template: Template) -> NotebookNode:
    cell = slot.cell
    if slot.index is None:
        del cell.metadata["nbgrader"]
        return cell
    original = template.cells[slot.index]
    cell.metadata = nbformat.from_dict(original.metadata)
    if is_fixed(original):
        cell.source = original.source
        cell.attachments = original.get("attachments", {})
    if grade_id(original):
        cell.cell_type = original.cell_type
    return cell


def notebook_of(cells: list[NotebookNode], template: Template) -> NotebookNode:
    """A valid notebook with no outputs, and with the instructor's metadata and kernel."""
    ids = set()
    for cell in cells:
        if "id" not in cell or cell.id in ids:
            cell.id = random_cell_id()
        ids.add(cell.id)
        cell.pop("saved", None)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        if cell.cell_type == "code" or not cell.get("attachments"):
            cell.pop("attachments", None)
    metadata = nbformat.from_dict(template.notebook.metadata)
    return NotebookNode(nbformat=4, nbformat_minor=5, metadata=metadata, cells=cells)
