"""Taking markers' decisions into the record. A clash is shown, and nothing is overwritten."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from missmark.course.base.facts import Cell, Manual
from missmark.course.base.points import figure
from missmark.course.ledger.ledger import Ledger
from missmark.course.marking.cards import Target, mark_state, token, work_state
from missmark.course.papers.drawn import Drawn
from missmark.errors import MissmarkError

VERSION = 1
MAX_BYTES = 50 * 2**20


class Decision(Struct):
    """What a marker did with one card. With no ticks and no points, they give it no mark."""

    targets: list[Target]
    worth: float  # of the card, when they saw it
    time: float
    ticks: dict[str, bool] | None = None
    points: float | None = None  # typed in place of the ticks' total
    comment: str = ""
    lines: list[str] = []  # the parts that the card showed


class Saved(Struct):
    """The file that a marker's page saves."""

    version: int
    assignment: str
    course: str
    marker: str
    decisions: dict[str, Decision]


@dataclass
class Entered:
    new: int = 0
    known: int = 0
    clashes: int = 0
    withdrawn: list[tuple[str, str]] = field(default_factory=list)  # a student, and a sentence
    left_out: list[tuple[str, str]] = field(default_factory=list)


def read_saved(path: Path) -> Saved:
    if path.stat().st_size > MAX_BYTES:
        raise MissmarkError(f"{path.name} is over {MAX_BYTES >> 20} MB, the limit for marks.")
    try:
        saved = msgspec.json.decode(path.read_text("utf-8-sig"), type=Saved)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise MissmarkError(
            f"{path.name} is not a file from the Save button of a marker's page ({error})."
        ) from error
    if saved.version > VERSION:
        raise MissmarkError(f"{path.name} is from a newer Missmark. Upgrade to use it.")
    return saved


class Clerk:
    """Enters marks in an open ledger."""

    def __init__(self, ledger: Ledger, entered: Entered) -> None:
        ledger.save()
        self.ledger, self.entered = ledger, entered

    def enter_file(self, name: str, saved: Saved) -> None:
        ledger = self.ledger
        drawn = Drawn(ledger.course, ledger.name, ledger.plan)
        if saved.assignment != ledger.name:
            raise MissmarkError(f"{name} has marks for {saved.assignment}, not {ledger.name}.")
        if saved.course != token(drawn, ""):
            raise MissmarkError(f"{name} has marks for another course's {ledger.name}.")
        students = {token(drawn, id): id for id in ledger.entries}
        latest = {
            (target.token, target.cell): (target, decision)
            for decision in sorted(saved.decisions.values(), key=lambda each: each.time)
            for target in decision.targets
        }
        for target, decision in latest.values():
            self._decide(students.get(target.token, ""), target, decision, saved.marker)

    def _decide(self, student: str, target: Target, decision: Decision, marker: str) -> None:
        found, cell = self.ledger.standings.get(student), target.cell
        last = found and self.last_word(student, cell, marker)
        if last and last.time >= decision.time:
            self.entered.known += 1
            return
        if cell not in self.ledger.points:
            why = "is no longer in the marks"
        elif not (found and found.grading):
            why = "has changed since, and needs `missmark grade` first"
        elif work_state(found, cell) != target.work:
            why = "has changed since, so needs marking again"
        elif not 0 <= (decision.points or 0) <= decision.worth + 0.005:
            why = f"has a mark outside 0 to {figure(decision.worth)}"
        else:
            share, ticks = self._share(cell, decision, found.grading.parts.get(cell))
            new = Manual(share, comment=decision.comment.strip(), ticks=ticks)
            new.marker, new.time, new.seen = marker, decision.time, target.mark
            self.give(student, cell, new)
            return
        name = self.ledger.rules.name_of(cell)
        self.entered.left_out.append((student or "?", f"{name}, marked by {marker}, {why}."))

    def _share(
        self, cell: Cell, decision: Decision, parts: dict[str, bool | None] | None
    ) -> tuple[float | None, dict[str, bool]]:
        """The cell's share and ticks. Parts that the card did not show keep their verdicts."""
        ticks, drops = decision.ticks or {}, self.ledger.drops
        typed = None if decision.points is None else min(decision.points / (decision.worth or 1), 1)
        if parts is None or cell not in drops.weights:
            share = sum(ticks.values()) / len(ticks) if ticks else None
            return share if typed is None else typed, ticks
        if typed is not None:
            least, most = (
                drops.share(cell, parts | dict.fromkeys(decision.lines or parts, each)) or 0
                for each in (False, True)
            )
            return least + typed * (most - least), {}
        known = {name: right for name, right in (parts | ticks).items() if right is not None}
        return (drops.share(cell, known), known) if ticks else (None, {})

    def last_word(self, student: str, cell: Cell, marker: str) -> Manual | None:
        return self.ledger.entry(student).decided.get(f"{marker}/{cell}")

    def give(self, student: str, cell: Cell, new: Manual) -> None:
        """Put a marker's decision in place of their last. One with no share withdraws theirs."""
        found, last = self.ledger.standings[student], self.last_word(student, cell, new.marker)
        assert found.attempt
        assert found.grading
        self.ledger.entry(student).decided[f"{new.marker}/{cell}"] = replace(new)
        new.saw(found.grading, cell)
        old = found.attempt.manual.get(cell) or Manual()
        stands = found.attempt.manual[cell] = _settled(old, new)
        if new.marker in stands.rivals:
            self.entered.clashes += 1
        elif new.share is None and stands.share != old.share:
            name = self.ledger.rules.name_of(cell)
            self.entered.withdrawn.append((student, f"the mark for {name} from {new.marker}"))
        else:
            self.entered.new += 1
        if mark_state(old) == new.seen:
            stands.comment = new.comment
        elif new.marker not in stands.rivals:  # what others have written meanwhile is kept
            own = last.comment.split("\n\n") if last else []
            others = [each for each in stands.comment.split("\n\n") if each not in own]
            paragraphs = dict.fromkeys([*others, *new.comment.split("\n\n")])
            stands.comment = "\n\n".join(filter(None, paragraphs))


def _settled(old: Manual, new: Manual) -> Manual:
    """The mark that stands after a decision, with any that clash with it as its rivals."""
    rivals = {marker: each for marker, each in old.rivals.items() if marker != new.marker}
    is_revision = (old.marker, old.seen) == (new.marker, new.seen)
    was_shown, stands, comment = mark_state(old) == new.seen, old, old.comment
    if new.share is None:
        if is_revision:
            stands = old.replaced or Manual()
            rivals = stands.rivals | rivals
        if stands.share is None and rivals:
            stands = rivals.pop(min(rivals))
            comment = f"{comment}\n\n{stands.comment}".strip()
    elif was_shown or old.marker == new.marker or old.share is None or _agree(old, new):
        before = old.replaced if is_revision else None if old.share is None else old
        stands, rivals = replace(new, replaced=before), {} if was_shown else rivals
    else:
        rivals[new.marker] = new
    rivals = {marker: each for marker, each in rivals.items() if not _agree(each, stands)}
    return replace(stands, rivals=rivals, extra=old.extra, comment=comment)


def _agree(one: Manual, other: Manual) -> bool:
    return abs((one.share or 0) - (other.share or 0)) < 1e-6
