"""Taking markers' decisions into the record. A clash is shown, and nothing is overwritten."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from missmark.course.base.facts import Cell, Manual
from missmark.course.base.files import digest
from missmark.course.base.points import figure
from missmark.course.ledger.ledger import Ledger
from missmark.course.marking.cards import Target, mark_state, token, work_state
from missmark.course.papers.drawn import Drawn
from missmark.errors import MissmarkError

VERSION = 1
MAX_BYTES = 50 * 2**20


class Decision(Struct):
    """What a marker did with one card. With no ticks and no points, it is only a comment."""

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
    clashes: list[tuple[str, str]] = field(default_factory=list)  # a student, and a sentence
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
        name, receipt = cell.partition("/")[2], digest([marker, cell, decision.time])[:16]
        if found and receipt in self.ledger.entry(student).entered:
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
            new.marker, new.time = marker, decision.time
            self.give(student, cell, new, receipt, target.mark)
            return
        self.entered.left_out.append((student or "?", f"{name}, marked by {marker}, {why}."))

    def _share(
        self, cell: Cell, decision: Decision, parts: dict[str, bool | None] | None
    ) -> tuple[float | None, dict[str, bool]]:
        """Parts that the card did not show keep their automatic verdicts."""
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

    def give(self, student: str, cell: Cell, new: Manual, receipt: str, seen: str) -> None:
        """`seen` is the state of the cell's mark that the marker knew of."""
        found, entry = self.ledger.standings[student], self.ledger.entry(student)
        assert found.attempt
        assert found.grading
        old = found.attempt.manual.get(cell) or Manual()
        is_own = old.marker == new.marker
        agrees = None in (new.share, old.share) or abs((new.share or 0) - (old.share or 0)) < 1e-6
        is_repeat = receipt in entry.entered and (agrees or not is_own)
        if is_repeat or (is_own and old.time > new.time):
            self.entered.known += 1
            return
        entry.entered.append(receipt)
        if not (is_own or mark_state(old) == seen):
            if not agrees:
                self._clash(student, cell, old, new)
                return
            new.comment = "\n\n".join(dict.fromkeys(filter(None, [old.comment, new.comment])))
            new.clash = old.clash
        self.entered.new += 1
        if new.share is None:
            old.comment, new = new.comment, old
        else:
            new.extra = old.extra
            new.saw(found.grading, cell)
        found.attempt.manual[cell] = new

    def _clash(self, student: str, cell: Cell, old: Manual, new: Manual) -> None:
        first, second = (
            figure((each.share or 0) * self.ledger.points[cell]) for each in (old, new)
        )
        said = f" and wrote {new.comment[:200]!r}" * bool(new.comment)
        old.clash = (
            f"{cell.partition('/')[2]} has {first} from {old.marker or 'Formgrader'}, but "
            f"{new.marker} gave {second}{said}."
        )
        self.entered.clashes.append((student, old.clash))
