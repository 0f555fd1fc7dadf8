"""The closing summary of a run, as plain text."""

from collections.abc import Iterable, Iterator

from missmark.course.base.points import figure
from missmark.course.base.scores import Standing, Status
from missmark.course.grading.batch import Summary


def summary_lines(summary: Summary) -> Iterator[str]:
    ledger = summary.ledger
    yield from summary.remarks
    yield from _section("Marks that changed", _changes(summary))
    gradings = ((id, ledger.standings[id].grading) for id in sorted(summary.graded))
    notes = [(id, note) for id, grading in gradings if grading for note in grading.notes]
    yield from _section("Accidents that were dealt with", notes)
    for status in Status.ATTENTION, Status.FAILED:
        causes = [
            (each.student.id, cause) for each in ledger.having(status) for cause in each.causes
        ]
        yield from _section(status.capitalize(), causes)
    yield from _section("Not graded again, so the earlier marks stand", summary.kept.items())
    counts = {status: n for status, n in ledger.counts().items() if status is not Status.MISSING}
    total, run = sum(counts.values()), len(summary.graded)
    tally = ", ".join(f"{n} {status}" for status, n in counts.items())
    yield f"{total} submission{'s' * (total != 1)}: {tally}. Ran {run}; {total - run} unchanged."
    if any(each.doubts for each in ledger.standings.values()):
        yield (
            "Those listed are flagged in Formgrader. For each, fix the submission and grade again, "
            f"or enter any marks needed and run `missmark accept {ledger.name} STUDENT`."
        )


def _section(heading: str, items: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Students with the same sentence share a line."""
    students: dict[str, list[str]] = {}
    for student, sentence in items:
        students.setdefault(sentence, []).append(student)
    if students:
        yield f"{heading}:"
        yield from (f"  {', '.join(ids)}: {sentence}" for sentence, ids in students.items())
        yield ""


def _changes(summary: Summary) -> Iterator[tuple[str, str]]:
    ledger = summary.ledger
    for id in sorted(summary.before.keys() & set(summary.graded)):
        old, new = summary.before[id], ledger.standings[id]
        changed = [q.id for q in ledger.questions if old.total(q.marks) != new.total(q.marks)]
        if changed or (None not in (old.score, new.score) and old.score != new.score):
            yield id, f"{_total(old)} -> {_total(new)} ({', '.join(changed) or 'lateness'})"


def _total(found: Standing) -> str:
    if found.score is not None:
        return figure(found.score)
    return f"{figure(sum(found.marks.values()))} so far" if found.marks else "unknown"
