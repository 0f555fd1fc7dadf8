"""Collecting one download, all or nothing. It is safe to repeat, with the same or a later one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from missmark.course.base.course import Course
from missmark.course.base.database import note_record
from missmark.course.base.facts import now
from missmark.course.base.files import keep_all
from missmark.course.base.roster import load_roster, save_students
from missmark.course.base.times import zone_named
from missmark.course.collecting.bundles import Bundle, Bundler, File
from missmark.course.collecting.download import Download, Refused
from missmark.course.collecting.filing import Filing, Handed, sender_name
from missmark.course.collecting.hand_in_times import HandInTimes
from missmark.course.collecting.identity import Identifier
from missmark.course.collecting.work import works
from missmark.course.ledger.ledger import Ledger, editing, read
from missmark.errors import MissmarkError

NEW, RESUBMITTED, UNCHANGED = "new", "resubmitted", "unchanged"


@dataclass
class Collected:
    ledger: Ledger
    filed: dict[str, str] = field(default_factory=dict)  # student -> new, resubmitted or unchanged
    moved: dict[str, str] = field(default_factory=dict)  # from whom, and to whom
    by_signature: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # sentences about files
    unmatched: list[str] = field(default_factory=list)  # likewise


@dataclass(frozen=True)
class Options:
    matches: Mapping[str, str] = field(default_factory=dict)  # part of a path -> student
    times: Path | None = None
    on_time: bool = False
    timezone: str | None = None
    encoding: str | None = None


def collect(course: Course, name: str, path: Path, options: Options | None = None) -> Collected:
    _refuse_our_own_files(course, path.resolve())
    before = read(course, name)
    if not before.recogniser.notebooks:
        raise MissmarkError(f"{name} has no notebook in release/ or source/ to compare with.")
    with Download(path) as download:  # most of the reading, before others have to wait
        bundles = Bundler(before.roster, before.recogniser).bundles(download.members())
        _refuse_the_wrong_download(name, path, bundles)
        with editing(course, name) as ledger:
            collected = _Collector(ledger, options or Options()).run(bundles)
    note_record(course)
    return collected


def _refuse_our_own_files(course: Course, path: Path) -> None:
    """Stop the source, and graded or earlier copies, from being taken for new attempts."""
    ours = [course.private, *map(course.top, ("source", "autograded", "earlier"))]
    if any(each.is_relative_to(path) or path.is_relative_to(each) for each in ours):
        raise MissmarkError(
            f"{path} holds the course's own notebooks, so nothing was collected. Give the LMS's "
            "zip, or a folder that holds only students' work."
        )


def _counts(name: str, file: File) -> bool:
    return not file.notebook or file.notebook.assignment == name


def _refuse_the_wrong_download(name: str, path: Path, bundles: list[Bundle]) -> None:
    files = [file for bundle in bundles for file in bundle.files]
    if any(_counts(name, f) and f.seems_a_notebook and not f.member.fault for f in files):
        return
    others = {file.notebook.assignment for file in files if file.notebook}
    found = [f"It has notebooks of {', '.join(sorted(others))}."] if others else []
    found += [f"{file.member} {file.member.fault}." for file in files if file.member.fault][:5]
    raise MissmarkError(" ".join([f"{path.name} has no notebook of {name}.", *found]))


def _matters(bundle: Bundle) -> bool:
    """Whether it could be somebody's work, as an LMS's index page or a roster could not."""
    noticed = any(file.seems_a_notebook or file.member.fault for file in bundle.files)
    return bool(bundle.sender or bundle.named or noticed)


class _Collector:
    def __init__(self, ledger: Ledger, options: Options) -> None:
        self.ledger, self.options, self.result = ledger, options, Collected(ledger)
        self.zone = zone_named(options.timezone) if options.timezone else ledger.terms.zone
        self.filing = Filing(ledger, options.on_time, bool(options.timezone))

    def run(self, bundles: list[Bundle]) -> Collected:
        ledger, options, result, times = self.ledger, self.options, self.result, {}
        accounts = ledger.facts.accounts
        if options.times:
            sheet = HandInTimes(options.times, ledger.roster, accounts, options.encoding)
            accounts |= sheet.accounts()
            times = sheet.by_student(self.zone)
        self.matches = self._remembered(bundles) | self._given(bundles)
        identifier = Identifier(ledger.roster, accounts, self.matches)
        identities = identifier.identify(list(filter(_matters, bundles)))
        accounts |= identities.accounts
        save_students(ledger.db, identities.newcomers)
        ledger.roster = load_roster(ledger.db)
        for student, owned in sorted(identities.owned.items()):
            self._file(student, owned, times.get(student))
        ledger.facts.collected.append(now())
        result.moved, result.by_signature = self.filing.moved, sorted(identities.by_signature)
        result.unmatched = sorted(f"{each.source} {why}." for each, why in identities.unmatched)
        return result

    def _given(self, bundles: list[Bundle]) -> dict[str, str]:
        given = {}
        for text, who in self.options.matches.items():
            fitting = [b.source for b in bundles if any(text in str(f.member) for f in b.files)]
            if len(fitting) != 1:
                fits = ", ".join(fitting[:5]) or "no file"
                raise MissmarkError(f"--match {text!r} must fit one submission, but fits {fits}.")
            given[fitting[0]] = self.ledger.roster.find(who).id
        return given

    def _remembered(self, bundles: list[Bundle]) -> dict[str, str]:
        """The earlier --match choices that hold: for the same account, or the same file."""
        found, entries = {}, self.ledger.entries.items()
        matched = [(who, each) for who, entry in entries for each in entry.attempts if each.matched]
        for student, attempt in matched:
            sender = attempt.account, sender_name(attempt.source)
            for bundle in bundles:
                if bundle.sender and (bundle.sender.account, bundle.sender.name) == sender:
                    found[bundle.source] = student
                for file in bundle.files if attempt.source.startswith(bundle.source) else ():
                    with suppress(Refused):
                        [content] = keep_all(self.ledger.course, {"": file.member.read()}).values()
                        copies = (
                            each.files.values() for each in self.ledger.entry(student).attempts
                        )
                        if str(file.member) == attempt.source and any(content in c for c in copies):
                            found[bundle.source] = student
        return found

    def _file(self, student: str, bundles: list[Bundle], listed: datetime | None) -> None:
        ledger, entry = self.ledger, self.ledger.entry(student)
        files = [file for bundle in bundles for file in bundle.files]
        counting = [file for file in files if _counts(ledger.name, file)]
        strays = [
            f"{file.member} is a notebook of {file.notebook.assignment}, not {ledger.name}"
            for file in files
            if file.notebook and file not in counting
        ]
        found = works(counting, ledger.recogniser.notebooks, strays)
        if strays and not any(file.seems_a_notebook and not file.member.fault for file in counting):
            found = []
        entry.remark = "" if found or not strays else f"{strays[0]}."
        matched = any(bundle.source in self.matches for bundle in bundles)
        stamp = next(filter(None, (bundle.stamp() for bundle in bundles)), None)
        before = ledger.counted(student)
        for work in found:
            time = (stamp if work is found[-1] else None) or self._zoned(work.clock)
            attempt = self.filing.file(student, Handed(work, time, matched))
            if work is found[-1] and listed and (why := self.filing.date(student, attempt, listed)):
                strays.append(f"the time in the sheet, since {work.source} {why}")
        counted = ledger.counted(student)
        is_old = found and counted and attempt.seen < counted.seen and attempt.work != counted.work
        if is_old and not (attempt.time or attempt.order or entry.chosen):
            strays.append(
                f"{found[-1].source} is an earlier attempt again. If it was handed in again, "
                "choose it with `missmark attempts`"
            )
        self.result.left_out += [f"{student}: {sentence}." for sentence in strays]
        if found:
            unchanged = ledger.counted(student) is before
            self.result.filed[student] = UNCHANGED if unchanged else RESUBMITTED if before else NEW

    def _zoned(self, clock: datetime | None) -> datetime | None:
        if clock and self.ledger.terms.due and not self.zone:
            raise MissmarkError(
                "The times in these file names have no time zone. Give the LMS's with --timezone."
            )
        return clock.replace(tzinfo=self.zone) if clock and self.zone else None
