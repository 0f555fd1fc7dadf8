"""Putting work into the record as attempts, with what is known of when each was handed in."""

from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatch

from missmark.course.base.attempts import in_order
from missmark.course.base.deadlines import DAY, late_by
from missmark.course.base.facts import Attempt, now
from missmark.course.collecting.work import Work
from missmark.course.ledger.folders import new_attempt
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms import label_of


@dataclass(frozen=True)
class Handed:
    """One attempt in the download, and what else is said of it."""

    work: Work
    time: datetime | None  # from its own name or folder
    matched: bool


class Filing:
    def __init__(self, ledger: Ledger, on_time: bool, new_zone: bool) -> None:
        self.new_zone = new_zone
        self.ledger, self.on_time, self.started = ledger, on_time, now()
        self.moved: dict[str, str] = {}  # from whom, and to whom
        self._owners: dict[tuple[str, str], list[tuple[str, Attempt]]] = {}
        for student, entry in ledger.entries.items():
            for attempt in entry.attempts:
                for key in _keys(attempt):
                    self._owners.setdefault(key, []).append((student, attempt))

    def file(self, student: str, handed: Handed) -> Attempt:
        """Add the attempt, or learn more about it if it was collected before."""
        ledger, work = self.ledger, handed.work
        ignored = ledger.course.directory.ignore
        contents = {
            name: content
            for name, content in work.files.items()
            if not any(fnmatch(part, glob) for part in name.split("/") for glob in ignored)
        }
        new = new_attempt(ledger.course, ledger.recogniser, contents, work.source)
        new.account, new.order, new.matched = work.account, work.order, handed.matched
        if handed.matched:
            self._take_from_others(student, new)
        attempts = ledger.entry(student).attempts
        same = (each for each in attempts if each.received == new.received)
        old = next(
            (each for each in same if each.order in (None, new.order) or not new.order), None
        )
        attempt = old or new
        if old is None:
            attempts.append(new)
        elif not old.source:  # it had been put in submitted/ by hand
            old.source, old.account = new.source, new.account
        attempt.matched |= handed.matched
        if handed.time:
            self._set_time(attempt, handed.time)
        if work.late is not None:
            attempt.late = None if not work.late and self._appeared_late(attempt) else work.late
            attempt.labelled_due = ledger.terms.due
        attempt.vouched |= self.on_time and not (attempt.time or attempt.late)
        return attempt

    def _appeared_late(self, attempt: Attempt) -> bool:
        """Whether a download from after the deadline, and well before this work came, lacked it."""
        due, before = self.ledger.terms.due, attempt.seen - DAY
        return bool(due) and any(due < each < before for each in self.ledger.facts.collected if due)

    def _take_from_others(self, student: str, new: Attempt) -> None:
        """Move this work, with its manual marks, to the student whom the instructor has named."""
        entries = self.ledger.entries
        found = [each for key in _keys(new) for each in self._owners.pop(key, ())]
        for owner, attempt in found:
            if owner != student and attempt in entries[owner].attempts:
                self.ledger.move(attempt, owner, student)
                self.moved[owner] = student

    def date(self, student: str, attempt: Attempt, listed: datetime) -> str:
        """Give an attempt the time that a sheet lists, or say why that is not its time."""
        entry, due = self.ledger.entry(student), self.ledger.terms.due
        ordered = in_order(entry)
        before = [each for each in ordered[: ordered.index(attempt)] if not each.mended]
        if attempt.late and due and not late_by(due, listed):
            return "is labelled LATE, but the sheet's time is not"
        if any(each.time and listed <= each.time and each.work != attempt.work for each in before):
            return "is newer than the attempt that the sheet's time is for"
        if attempt.seen < self.started and attempt.seen < listed <= self.started:
            return "was collected before the sheet's time, which is for a newer attempt"
        return self._set_time(attempt, listed)

    def _set_time(self, attempt: Attempt, time: datetime) -> str:
        """Date an attempt, or say why not: the instructor's time and an earlier hand-in stand."""
        if attempt.time and attempt.time != time:
            if attempt.vouched:
                return "has the time that you gave it"
            if time > attempt.time and not (attempt.order or self.new_zone):
                return "was handed in earlier too. If it was not, use `missmark attempts --time`"
        elif attempt.time:
            return ""
        attempt.time, attempt.stamp, attempt.vouched = time, None, False
        return ""


def _keys(attempt: Attempt) -> list[tuple[str, str]]:
    """What makes two attempts one person's: the same file, or the same name and account."""
    keys = [(attempt.source, attempt.received)] if attempt.source else []
    return keys + [(attempt.account, sender_name(attempt.source))] * bool(attempt.account)


def sender_name(source: str) -> str:
    labels = filter(None, map(label_of, source.split("/")))
    return next((each.sender.name for each in labels), "")
