"""Puts the instructor's cells where they belong. The student's own keep their order."""

from copy import deepcopy

from nbgrader.utils import is_grade, is_solution

from missmark.course.notebooks import code
from missmark.course.notebooks.findings import Findings
from missmark.course.notebooks.matching import Slot, is_edited
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.template import Template, is_fixed, is_test

NOT_FOUND = "This answer's cell was not in the submitted notebook."


class Layout:
    """Reorders `slots`, in which each of the template's cells appears at most once."""

    def __init__(self, slots: list[Slot], template: Template, findings: Findings) -> None:
        self.slots, self.template, self.findings = slots, template, findings
        self.present = {slot.index: slot for slot in slots if slot.index is not None}

    def arrange(self) -> None:
        if list(self.present) != sorted(self.present):
            self.findings.disturbed = True
            self._raise_setup()
            self._return_tests()
        self._restore_missing()

    def _at(self, index: int) -> int:
        return self.slots.index(self.present[index])

    def _move(self, index: int, place: int) -> None:
        self.slots.insert(place, self.slots.pop(self._at(index)))
        self.findings.note("Cells were out of order, and were moved", self.template.cells[index])

    def _is_setup(self, index: int) -> bool:
        cell = self.template.cells[index]
        if cell.cell_type != "code" or is_grade(cell) or index in self.template.answers:
            return False
        return is_fixed(cell) or not is_edited(self.present[index].cell, index, self.template)

    def _raise_setup(self) -> None:
        """Move setup cells above what may need them, but not above an answer that they may need."""
        answers = self.template.answers & self.present.keys()
        setup = set(filter(self._is_setup, self.present))
        for index in sorted(setup, reverse=True):
            follows = max((self._at(i) for i in answers if i < index), default=-1)
            needs = [self._at(i) for i in answers | setup if i > index]
            if places := [place for place in needs if follows < place < self._at(index)]:
                self._move(index, min(places))

    def _return_tests(self) -> None:
        """Put each test after its own answers, and before another can reuse the names it tests."""
        for index in sorted(self.present):
            tested = self.template.answers_tested_by(index)
            earlier = range(min(tested, default=index), index)
            if not (needs := [self._at(i) for i in earlier if i in self.present]):
                continue
            here, last = self._at(index), max(needs)
            if last > here:
                self._move(index, last)
            elif any(slot.index in self.template.answers for slot in self.slots[last + 1 : here]):
                self._move(index, self._place_for(index))

    def _place_for(self, index: int) -> int:
        """Where a lost cell goes: after the one before it and, for a test, the student's own."""
        if not (earlier := [i for i in self.present if i < index]):
            return 0
        needs = self.present.keys() & {max(earlier), *self.template.answers_tested_by(index)}
        place = max(map(self._at, needs)) + 1
        if is_test(self.template.cells[index]):
            while place < len(self.slots) and self.slots[place].index is None:
                place += 1
        return place

    def _restore_missing(self) -> None:
        missing = [i for i in range(len(self.template.cells)) if i not in self.present]
        sources = [s.cell.source for s in self.slots if missing and s.cell.cell_type == "code"]
        names = set().union(*map(code.bound, sources))
        for index in missing:
            cell = deepcopy(self.template.cells[index])
            if is_solution(cell):
                cell.source = f"# {NOT_FOUND}" if cell.cell_type == "code" else f"*{NOT_FOUND}*"
                self.findings.disturbed = True
            elif is_fixed(cell) or (
                cell.cell_type == "code"
                and index not in self.template.answers
                and code.bound(cell.source) - names  # or the student has their own version
            ):
                self.findings.note("Cells were missing, and were restored", cell)
                if (tested := self.template.answers_tested_by(index)) and set(tested) <= set(
                    missing
                ):
                    cause = f"The question that {grade_id(cell)} tests is not in this notebook."
                    self.findings.if_lost[grade_id(cell)] = cause
            else:
                continue
            self.slots.insert(self._place_for(index), slot := Slot(cell, index))
            self.present[index] = slot
