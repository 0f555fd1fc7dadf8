"""What the course's commands print."""

from collections.abc import Iterable
from textwrap import wrap
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from missmark.course.enrolling.enrol import Changes
    from missmark.course.ledger.ledger import Ledger


def say(line: str, err: bool = False) -> None:
    """Print a line without control characters, so that students' text can't steer the terminal."""
    click.echo("".join(each if each.isprintable() else " " for each in line), err=err)


def show_list(heading: str, items: Iterable[object], err: bool = False) -> None:
    if lines := [f"  {item}" for item in items]:
        for line in f"{heading} ({len(lines)}):", *lines:
            say(line, err)


def show_ids(heading: str, ids: list[str]) -> None:
    """List ids several to a line, since they may be the whole class."""
    if ids:
        say(f"{heading} ({len(ids)}):")
        for line in wrap(", ".join(ids), 78, break_long_words=False, break_on_hyphens=False):
            say(f"  {line}")


def show_grouped(heading: str, items: Iterable[tuple[str, str]]) -> None:
    """List students and sentences. Those with the same sentence share a line."""
    from missmark.course.ledger.changes import section

    for line in section(heading, items):
        say(line)


def show_changes(changes: "Changes") -> None:
    show_list(
        "Not in this file, but kept; `missmark roster --drop-absent` drops them", changes.absent
    )
    show_list("Dropped, with their work kept", changes.dropped)
    added, updated = len(changes.added), len(changes.updated)
    say(f"Students enrolled: {changes.enrolled} ({added} added, {updated} updated).")


def show_terms(ledger: "Ledger") -> None:
    from missmark.course.base.times import spoken

    say(str(ledger.terms))
    dues = {id: ledger.terms.due_for(each) for id, each in ledger.entries.items() if each.extension}
    show_list("Extensions", (f"{id}: {spoken(due)}" for id, due in sorted(dues.items()) if due))
    _show_ungraded(ledger)


def show_standings(ledger: "Ledger", err: bool = False) -> None:
    from missmark.course.base.standing import Status

    held: dict[str, list[str]] = {}
    for found in ledger.having(Status.ATTENTION, Status.FAILED):
        held.setdefault(" ".join(found.causes), []).append(str(found.student))
    for line in ["No score yet:"] * bool(held) + [f"  {', '.join(held[c])}: {c}" for c in held]:
        say(line, err)
    show_counts(ledger, err)


def show_counts(ledger: "Ledger", err: bool = False) -> None:
    counts = ", ".join(f"{count} {status}" for status, count in ledger.counts().items())
    say(f"{ledger.name}: {counts or 'no students'}.", err)
    _show_ungraded(ledger, err)


def _show_ungraded(ledger: "Ledger", err: bool = False) -> None:
    if any(each.attempt and not each.grading for each in ledger.standings.values()):
        say(f"Work that is new or has changed needs `missmark grade {ledger.name}`.", err)
