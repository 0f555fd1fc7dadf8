"""Due dates, late policies, and how late an attempt was."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from missmark.course.base.facts import Attempt, Entry
from missmark.course.base.times import as_stamp, spoken
from missmark.errors import MissmarkError

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_POLICY = re.compile(
    r"(?P<percent>\d+(?:\.\d+)?) ?%"
    r"(?: ?(?:/|per|an?|each) ?(?P<period>day|hour)"
    r"(?:,? (?:up to|max) (?P<cap>\d+(?:\.\d+)?) ?%)?)?"
)


@dataclass(frozen=True)
class LatePolicy:
    """A percentage of the final score: once, or for each started period up to a cap."""

    percent: float = 0
    period: str | None = None
    cap: float = 100

    @classmethod
    def parse(cls, text: str) -> "LatePolicy":
        words = " ".join(text.lower().split())
        found = _POLICY.fullmatch({"none": "0%", "zero": "100%"}.get(words, words))
        if found:
            policy = cls(float(found["percent"]), found["period"], float(found["cap"] or 100))
            if policy.percent <= policy.cap <= 100:
                return policy
        raise MissmarkError(
            f"{text!r} is not a late policy. Write none, zero, 20%, 10%/day, 2%/hour "
            'or "10%/day up to 50%".'
        )

    def share_lost(self, due: datetime, handed_in: datetime) -> float:
        """The share of the score lost. Days are by the clock in the due date's zone."""
        if not (late := late_by(due, handed_in)):
            return 0
        if self.period == "day":
            late += _offset(handed_in.astimezone(due.tzinfo)) - _offset(due)
        periods = max(1, math.ceil(late / (DAY if self.period == "day" else HOUR)))
        return min(self.percent * (periods if self.period else 1), self.cap) / 100

    @property
    def text(self) -> str:
        """The policy as text that `parse` reads back."""
        rate = f"/{self.period}" if self.period else ""
        return f"{self.percent:g}%{rate}" + f" up to {self.cap:g}%" * (self.cap < 100)

    def __str__(self) -> str:
        if not self.percent:
            return "There is no penalty for late work."
        if self.percent == 100:
            return "Late work scores zero."
        rate = f" for each {self.period} or part of one" if self.period else ""
        cap = f", up to {self.cap:g}%" if self.cap < 100 else ""
        return f"Late work loses {self.percent:g}% of its final score{rate}{cap}."


def _offset(moment: datetime) -> timedelta:
    return moment.utcoffset() or timedelta()


def late_by(due: datetime, moment: datetime) -> timedelta:
    """How late a moment is, in whole minutes, so that 17:00:59 meets a deadline of 17:00."""
    return max(timedelta(), (moment.astimezone(UTC) - due.astimezone(UTC)) // MINUTE * MINUTE)


@dataclass(frozen=True)
class Lateness:
    """The range of times at which work may have come, since some LMSs give no time."""

    due: datetime
    earliest: datetime
    latest: datetime

    @property
    def least(self) -> timedelta:
        return late_by(self.due, self.earliest)

    @property
    def most(self) -> timedelta:
        return late_by(self.due, self.latest)

    def __bool__(self) -> bool:
        """Whether it was certainly late."""
        return bool(self.least)

    def __str__(self) -> str:
        if self.least != self.most:
            return "late"
        hours, minutes = divmod(self.least // MINUTE, 60)
        counts = [(hours // 24, "day"), (hours % 24, "hour"), (minutes, "minute")]
        return " ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in counts if n) + " late"


@dataclass(frozen=True)
class Terms:
    """One assignment's due date, in its own zone, and its late policy."""

    due: datetime | None = None
    zone: tzinfo | None = None
    policy: LatePolicy | None = None  # None leaves it to the course's nbgrader plug-in

    def __str__(self) -> str:
        return (
            f"Due {spoken(self.due)}. {self.policy or ''}".strip() if self.due else "No due date."
        )

    def due_for(self, entry: Entry) -> datetime | None:
        if self.due is None or entry.extension is None:
            return self.due
        if isinstance(entry.extension, datetime):
            return max(self.due, entry.extension.astimezone(self.due.tzinfo))
        return self.due + entry.extension * DAY  # by the wall clock, so 17:00 stays 17:00

    def lateness(self, entry: Entry, attempt: Attempt) -> Lateness | None:
        if self.due is None or (due := self.due_for(entry)) is None:
            return None
        if attempt.time:
            return Lateness(due, attempt.time, attempt.time)
        labelled = attempt.labelled_due or self.due
        if attempt.late:
            return Lateness(due, min(labelled + MINUTE, attempt.seen), attempt.seen)
        if attempt.vouched:
            return Lateness(due, due, due)
        latest = attempt.seen if attempt.late is None else min(labelled, attempt.seen)
        return Lateness(due, min(due, latest), latest)

    def stamp(self, attempt: Attempt) -> str:
        """Its timestamp.txt. With no time, a stand-in on the right side of the due date."""
        if attempt.stamp is not None:
            return attempt.stamp
        side = self.due and self.due.astimezone(UTC) + MINUTE * bool(attempt.late)
        return as_stamp(attempt.time or min(attempt.seen, side or attempt.seen))

    def is_unsure(self, late: Lateness | None) -> bool:
        """Whether the penalty depends on a hand-in time that is not known."""
        if late is None or self.policy is None:
            return False
        return (
            len({self.policy.share_lost(late.due, at) for at in (late.earliest, late.latest)}) > 1
        )

    def scores_nothing(self, entry: Entry, attempt: Attempt) -> bool:
        late = self.lateness(entry, attempt)
        return bool(late and self.policy and self.policy.share_lost(late.due, late.earliest) == 1)
