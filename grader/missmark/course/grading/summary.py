"""The closing summary of a run, as plain text."""

from collections.abc import Iterator

from missmark.course.base.standing import Status
from missmark.course.grading.batch import Summary
from missmark.course.ledger.changes import changed_marks, section


def summary_lines(summary: Summary) -> Iterator[str]:
    ledger = summary.ledger
    yield from summary.remarks
    before = {id: summary.before[id] for id in summary.graded if id in summary.before}
    yield from section("Marks that changed", changed_marks(before, ledger))
    gradings = ((id, ledger.standings[id].grading) for id in sorted(summary.graded))
    notes = [(id, note) for id, grading in gradings if grading for note in grading.notes]
    yield from section("Accidents that were dealt with", notes)
    for status in Status.ATTENTION, Status.FAILED:
        causes = [
            (each.student.id, cause) for each in ledger.having(status) for cause in each.causes
        ]
        yield from section(status.capitalize(), causes)
    yield from section("Not graded again, so the earlier marks stand", summary.kept.items())
    counts = {status: n for status, n in ledger.counts().items() if status is not Status.MISSING}
    total, run = sum(counts.values()), len(summary.graded)
    tally = ", ".join(f"{n} {status}" for status, n in counts.items())
    yield f"{total} submission{'s' * (total != 1)}: {tally}. Ran {run}; {total - run} unchanged."
    if any(each.doubts for each in ledger.standings.values()):
        yield (
            f"`missmark mark {ledger.name}` settles doubtful answers. For the rest, mend the "
            f"submission and grade again, or run `missmark accept {ledger.name} STUDENT`."
        )
