"""Telling the instructor whose marks a command has changed."""

from collections.abc import Iterable, Iterator, Mapping

from missmark.course.base.points import figure
from missmark.course.base.standing import Standing
from missmark.course.ledger.ledger import Ledger


def changed_marks(before: Mapping[str, Standing], ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Each student whose marks differ, with their old and new totals and the problems."""
    for id in sorted(before.keys() & ledger.standings.keys()):
        old, new = before[id], ledger.standings[id]
        changed = [
            question.id
            for question in ledger.asked
            if any(_mark(old, cell) != _mark(new, cell) for cell in question.marks)
        ]
        if changed or (None not in (old.score, new.score) and old.score != new.score):
            yield id, f"{_total(old)} -> {_total(new)} ({', '.join(changed) or 'lateness'})"


def _mark(found: Standing, cell: str) -> float | None:
    is_dropped = found.is_marked and found.score is not None and cell not in found.marks
    return 0 if is_dropped else found.total([cell])


def _total(found: Standing) -> str:
    if found.score is not None:
        return figure(found.score)
    return f"{figure(sum(found.marks.values()))} so far" if found.grading else str(found.status)


def section(heading: str, items: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The lines of a list, in which students with the same sentence share one."""
    students: dict[str, list[str]] = {}
    for student, sentence in items:
        students.setdefault(sentence, []).append(student)
    if students:
        yield f"{heading}:"
        yield from (f"  {', '.join(ids)}: {sentence}" for sentence, ids in students.items())
        yield ""
