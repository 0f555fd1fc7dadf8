"""Which of a student's attempts counts."""

from missmark.course.base.deadlines import Terms
from missmark.course.base.facts import Attempt, Entry


def in_order(entry: Entry) -> list[Attempt]:
    """The attempts, oldest first: as they arrived, unless the LMS shows another order."""
    ordered: list[Attempt] = []
    for attempt in entry.attempts:
        newer = (at for at, other in enumerate(ordered) if _precedes(attempt, other))
        ordered.insert(next(newer, len(ordered)), attempt)
    return ordered


def _precedes(one: Attempt, other: Attempt) -> bool:
    if one.order and other.order and one.account == other.account:
        return one.order < other.order
    return bool(one.time and other.time and one.time < other.time)


def counting(entry: Entry, terms: Terms) -> tuple[Attempt | None, str]:
    """The attempt that counts, and a sentence on the latest if that is another."""
    attempts = [each for each in in_order(entry) if not each.mended]
    if not attempts:
        return None, ""
    latest = attempts[-1]
    if entry.chosen == "" or entry.attempt(entry.chosen):
        best, why = entry.attempt(entry.chosen), "you chose otherwise with `missmark attempts`"
    elif not (worked := [each for each in attempts if each.usable]):
        best, why = latest, ""
    else:
        scoring = [each for each in worked if not terms.scores_nothing(entry, each)] or worked
        best = next(each for each in scoring if each.work == scoring[-1].work)
        why = "it has no worked notebook" if not latest.usable else "it came too late to score"
        if latest.work == best.work:
            return best, ""
    name = latest.source or "What was put in submitted/"
    return best, "" if best is latest else f"{name} does not count, since {why}."
