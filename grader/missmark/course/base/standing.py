"""The one function from the record to a student's status and score."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from msgspec import structs

from missmark.course.base.attempts import counting
from missmark.course.base.deadlines import DAY, Lateness, Terms, late_by
from missmark.course.base.dropping import Drops
from missmark.course.base.facts import GRADEBOOK, WORK, Attempt, Cell, Doubt, Entry, Grading, Manual
from missmark.course.base.files import digest
from missmark.course.base.points import figure
from missmark.course.base.students import Student, first_few

LONG_AFTER = 3 * DAY


class Status(StrEnum):
    GRADED = "graded"
    AWAITING = "awaiting manual marks"
    ATTENTION = "needs attention"
    FAILED = "failed"
    UNGRADED = "not graded"
    MISSING = "missing"


@dataclass(frozen=True)
class Rules:
    """All that a score depends on, besides the student's own entry."""

    points: dict[Cell, float]
    terms: Terms
    basis: dict[str, str]  # what automatic marks depend on, as far as it can be read now
    plugin: Callable[[str, float, float], float | None]  # nbgrader's, where there is no policy
    drops: Drops
    authors: dict[tuple[Cell, str], list[str]]  # of each long written answer, by its wording
    names: dict[Cell, str]  # of the cells of our own problems

    def name_of(self, cell: Cell) -> str:
        return self.names.get(cell) or cell.partition("/")[2]


@dataclass
class Standing:
    """Where one student stands. `score` is None unless the status is GRADED."""

    student: Student
    status: Status = Status.MISSING
    attempt: Attempt | None = None
    grading: Grading | None = None  # None unless it is current
    marks: dict[Cell, float] = field(default_factory=dict)  # in points; those that are known
    doubts: list[Doubt] = field(default_factory=list)  # those that `missmark accept` settles
    causes: list[str] = field(default_factory=list)  # why there is no score
    passed_over: str = ""  # on something that they sent which does not count
    is_marked: bool = False  # its marks can be shown to the student, and counted in a report
    lateness: Lateness | None = None
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook
    score: float | None = None

    @property
    def penalty(self) -> float | None:
        return None if self.score is None else round(sum(self.penalties.values()), 6)

    @property
    def is_seen_late(self) -> bool:
        """Whether it has no time or LATE label, and was first seen long after it was due."""
        attempt, late = self.attempt, self.lateness
        if not (attempt and attempt.source) or late is None:
            return False
        is_untimed = not (attempt.time or attempt.late or attempt.vouched)
        return is_untimed and attempt.seen > late.due + LONG_AFTER

    @property
    def remarks(self) -> list[str]:
        seen = self.attempt and self.is_seen_late and f"{self.attempt.seen:%Y-%m-%d}"
        untimed = f"It has no hand-in time, and was first seen on {seen}, after the deadline."
        return [each for each in (self.passed_over, seen and untimed) if each]

    def total(self, cells: Iterable[Cell]) -> float | None:
        """The sum before any late penalty, or None if one of these cells has no mark."""
        marks = [self.marks.get(cell) for cell in cells]
        return None if None in marks else round(sum(filter(None, marks)), 6)


def work_digest(student: str, attempt: Attempt) -> str:
    return digest([student, attempt.files])


def standing(student: Student, entry: Entry, rules: Rules) -> Standing:
    attempt, passed_over = counting(entry, rules.terms)
    found = Standing(student, attempt=attempt, passed_over=entry.remark or passed_over)
    if attempt is None:
        return found
    found.lateness = rules.terms.lateness(entry, attempt)
    grading = entry.grading
    if grading is None or (changed := _changed(student.id, attempt, grading, rules)):
        found.status = Status.UNGRADED
        found.causes = [f"{changed} has changed since this was graded."] if grading else []
        return found

    found.grading, found.marks = grading, _marks(attempt, grading, rules)
    doubts = [*_doubts(attempt, grading, rules), *_conduct(student.id, entry, attempt, rules)]
    found.doubts = [each for each in doubts if each.text not in attempt.accepted]
    found.causes = [*(each.text for each in found.doubts), *_out_of_range(attempt, rules)]
    if not found.doubts:
        found.marks |= _in_proportion(found.marks, grading.absent, rules.points)
    complete = found.total(rules.points) is not None
    found.penalties, most = _penalties(found, rules)
    found.is_marked = not found.causes and (complete or not grading.failed)
    if grading.failed and (found.doubts or not complete):
        found.status = Status.FAILED
        found.causes = found.causes or [each.text for each in grading.doubts]
    elif found.causes:
        found.status = Status.ATTENTION
    elif not complete:
        found.status = Status.AWAITING
    elif found.penalties != most:
        found.status, found.causes = Status.ATTENTION, [_on_an_unknown_penalty(found.lateness)]
    else:
        found.status = Status.GRADED
        found.score = round(sum(found.marks.values()) - sum(most.values()), 6)
    return found


def as_last_graded(student: Student, entry: Entry, rules: Rules) -> Standing:
    """Where the student would stand if nothing had changed since their last grading."""
    if entry.grading and (attempt := entry.attempt(entry.grading.attempt)):
        grading = structs.replace(entry.grading, basis={WORK: work_digest(student.id, attempt)})
        entry = structs.replace(entry, chosen=attempt.id, grading=grading)
    return standing(student, entry, replace(rules, basis={}))


def _changed(student: str, attempt: Attempt, grading: Grading, rules: Rules) -> str:
    if grading.attempt != attempt.id:
        return "The attempt that counts"
    split = (cell for cell in rules.points if rules.drops.touched(cell))
    if any(
        grading.shares.get(cell) is not None and cell not in grading.parts
        for cell in split
        if len(rules.drops.weights.get(cell, ())) > 1 and not rules.drops.is_given(cell)
    ):  # it was graded by a release that kept no marks by part
        return "The list of parts that count"
    current = {WORK: work_digest(student, attempt), GRADEBOOK: None, **rules.basis}
    return next((what for what, state in current.items() if grading.basis.get(what) != state), "")


def _marks(attempt: Attempt, grading: Grading, rules: Rules) -> dict[Cell, float]:
    marks = {}
    for cell, worth in rules.points.items():
        manual = attempt.manual.get(cell, _NOTHING)
        is_unread = attempt.printed and cell not in grading.parts  # no program saw that answer
        automatic = None if is_unread else grading.shares.get(cell)
        share = automatic if manual.share is None else manual.share
        share = 1 if rules.drops.is_given(cell) else share
        if share is not None:
            marks[cell] = share * worth + (manual.extra or 0) * (worth or 1)
    return marks


_NOTHING = Manual()


def _in_proportion(
    marks: dict[Cell, float], absent: list[Cell], points: dict[Cell, float]
) -> dict[Cell, float]:
    """Marks for what the student was never asked: the same share as they earned on the rest."""
    asked = [cell for cell in points if cell not in absent]
    if not absent or not asked or any(cell not in marks for cell in asked):
        return {}
    share = sum(marks[cell] for cell in asked) / sum(points[cell] for cell in asked)
    return {cell: share * points[cell] for cell in absent if cell in points and cell not in marks}


def _doubts(attempt: Attempt, grading: Grading, rules: Rules) -> Iterator[Doubt]:
    """Reasons to doubt the marks. One about a cell is settled by giving that cell a mark."""
    open_cells = {cell for cell in rules.points if not rules.drops.is_given(cell)}
    for doubt in grading.doubts:
        cell = doubt.where
        by_part = cell in grading.parts and grading.shares[cell] is not None
        decided = by_part or attempt.manual.get(cell, _NOTHING).share is not None
        if "/" not in cell or (cell in open_cells and not decided):
            yield doubt
    for cell in sorted(open_cells & attempt.manual.keys()):
        manual, automatic = attempt.manual[cell], grading.shares.get(cell)
        name, worth = rules.name_of(cell), rules.points[cell]
        mark = figure((manual.share or 0) * worth)
        for marker, rival in manual.rivals.items():
            said = f" and wrote {rival.comment[:200]!r}" * bool(rival.comment)
            yield Doubt(
                f"{name} has {mark} from {manual.marker or 'Formgrader'}, but {marker} gave "
                f"{figure((rival.share or 0) * worth)}{said}.",
                cell,
            )
        is_stale = not (grading.failed or manual.is_about(grading, cell))
        if is_stale and manual.share not in (None, automatic):
            scores = "" if automatic is None else f", which now scores {figure(automatic * worth)}"
            yield Doubt(
                f"The manual mark of {mark} for {name} was given before a change to the work or "
                f"its test{scores}.",
                cell,
            )


def _conduct(student: str, entry: Entry, attempt: Attempt, rules: Rules) -> Iterator[Doubt]:
    """Signs that the work may not be the student's own."""
    handed_in = min(attempt.seen, attempt.time or attempt.seen)
    if entry.returned and handed_in > entry.returned and not attempt.printed:
        yield Doubt("This may have been handed in after the student's feedback was written.")
    for cell, wording in entry.grading.wording.items() if entry.grading else ():
        if others := [id for id in rules.authors.get((cell, wording), [])[:7] if id != student]:
            named = first_few(others)
            yield Doubt(
                f"The answer to {rules.name_of(cell)} is word for word the same as that of {named}."
            )


def _out_of_range(attempt: Attempt, rules: Rules) -> Iterator[str]:
    points = rules.points
    for cell, manual in attempt.manual.items():
        most = 1 + 1e-9 if points.get(cell) else 0
        if cell in points and manual.share is not None and not 0 <= manual.share <= most:
            yield (
                f"The manual mark of {figure(manual.share * (points[cell] or 1))} for "
                f"{rules.name_of(cell)} is outside 0 to its maximum of {figure(points[cell])}. "
                "Correct it, or give the excess as extra credit."
            )


def _on_an_unknown_penalty(late: Lateness | None) -> str:
    return (
        f"{'It was late, but its' if late else 'Its'} hand-in time is not known, so neither is "
        f"its late penalty. Collect again with --times{'' if late else ' or --on-time'}, or give "
        "the time with `missmark attempts`."
    )


def _penalties(found: Standing, rules: Rules) -> list[dict[str, float]]:
    """Each notebook's late penalty, had the work come as early and as late as it may have."""
    late, policy = found.lateness, rules.terms.policy
    if late is None or not late.most:
        return [{}, {}]
    totals: dict[str, float] = defaultdict(float)
    for cell, mark in found.marks.items():
        totals[cell.partition("/")[0]] += mark

    def lost(total: float, moment: datetime) -> float:
        if policy:
            return total * policy.share_lost(late.due, moment)
        seconds = late_by(late.due, moment).total_seconds()
        asked = seconds and rules.plugin(found.student.id, total, seconds)
        return min(max(asked or 0, 0), total)

    moments = late.earliest, late.latest
    return [{name: lost(total, moment) for name, total in totals.items()} for moment in moments]
