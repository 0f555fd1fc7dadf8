"""Grouping a download's files by who handed them in."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from missmark.course.base.files import TIMESTAMP
from missmark.course.base.students import Roster, plain
from missmark.course.base.times import read_stamp
from missmark.course.collecting.download import Member, Refused
from missmark.course.lms import label_of
from missmark.course.lms.interface import Label, Sender
from missmark.course.notebooks.recognising import Recogniser
from missmark.course.papers.signatures import typed_ids

_COPY = re.compile(r"\(\d+\)|\bcopy ?\d*|(\.(ipynb|json|txt|zip|pdf|html|py|csv))+$", re.IGNORECASE)
_LONGEST_NAME = 6  # words


@dataclass(frozen=True)
class Identified:
    """What a notebook is, without its content, which a whole class's would not leave room for."""

    assignment: str
    notebook: str  # the file's name in the release
    blank: bool
    signed: str  # the student id typed into it


@dataclass(frozen=True)
class File:
    member: Member
    own: tuple[str, ...]  # its path as the student named it
    label: Label | None
    notebook: Identified | None

    @property
    def seems_a_notebook(self) -> bool:
        return bool(self.notebook) or ".ipynb" in self.own[-1].lower()


@dataclass
class Bundle:
    """The files of one LMS account, of one folder, or else one loose file."""

    source: str
    sender: Sender | None
    named: set[str]  # the students whom a path with no sender names
    title: str  # the name of its folder or file; empty if that is only the assignment's name
    files: list[File] = field(default_factory=list)

    @property
    def is_folder(self) -> bool:
        return any(str(each.member) != self.source for each in self.files)

    @property
    def signed(self) -> set[str]:
        return {each.notebook.signed for each in self.files if each.notebook} - {""}

    def stamp(self) -> datetime | None:
        """The time in a folder that nbgrader made. One in an upload is only the student's word."""
        for each in self.files:
            zipped = any(part.lower().endswith(".zip") for part in each.member.parts)
            if each.own[-1] == TIMESTAMP and not self.sender and not zipped:
                with suppress(Refused):
                    return read_stamp(each.member.read().decode("utf-8-sig", "replace").strip())
        return None


class Bundler:
    def __init__(self, roster: Roster, recogniser: Recogniser) -> None:
        self.roster, self.recogniser = roster, recogniser
        self.titles = {recogniser.name, *(_COPY.sub("", each) for each in recogniser.notebooks)}

    def bundles(self, members: list[Member]) -> list[Bundle]:
        found: dict[Sender | tuple[str, ...], Bundle] = {}
        start = self._wrapping([each.parts for each in members if ".ipynb" in str(each).lower()])
        for member in members:
            depth, label, named = self._owner(member.parts, min(start, len(member.parts) - 1))
            own = member.parts[depth + 1 :]
            if label:
                own = (label.file, *own) if label.file else own
            elif not own:
                own = member.parts[-1:]
            if own:
                place = member.parts[: depth + 1]
                sender = label.sender if label else None
                new = Bundle("/".join(place), sender, named, self._title(place[-1]))
                bundle = found.setdefault(sender or place, new)
                bundle.files.append(File(member, own, label, self._recognise(member, own[-1])))
        return list(found.values())

    def _title(self, part: str) -> str:
        """A file's name without the assignment's title: `hw1_s17 (2).ipynb` gives `s17`."""
        text = self._without_titles(_COPY.sub("", part)).strip("/_-. ")
        return "" if re.fullmatch(r"(?i)untitled\d*", text) else text

    def _without_titles(self, text: str) -> str:
        for title in sorted(self.titles, key=len, reverse=True):
            text = re.sub(rf"(?i)(?<![^\W_]){re.escape(title)}(?![^\W_])", "/", text)
        return text

    def _recognise(self, member: Member, file: str) -> Identified | None:
        with suppress(Refused):
            if found := self.recogniser.read(member.read(), file):
                signed = ["", *typed_ids(found.content.cells)][-1]
                return Identified(found.assignment, found.notebook, not found.own, signed)
        return None

    def _wrapping(self, paths: list[tuple[str, ...]]) -> int:
        """How many folders hold the whole class. `STAT 101` is not the student 101's."""
        depth = len(os.path.commonprefix([path[:-1] for path in paths]))
        if not depth or any(map(label_of, paths[0][:depth])):
            return 0
        owners = set()
        for path in paths:
            at, label, named = self._owner(path, depth)
            unknown = self.roster.is_open and _COPY.sub("", path[at]).strip() not in self.titles
            owners.add(label.sender if label else frozenset(named) or (unknown and path[at]))
        return depth if len(owners - {False}) > 1 else 0

    def _owner(self, parts: tuple[str, ...], start: int) -> tuple[int, Label | None, set[str]]:
        """The outermost part of a path that names anyone, since students name the rest."""
        for depth, part in enumerate(parts[start:], start):
            label = label_of(part)
            if label and not self._only_looks_like(label):
                return depth, label, set()
            if named := self._named_in(part):
                return depth, None, named
        folders = (at for at in range(start, len(parts) - 1) if parts[at] not in self.titles)
        loose = len(parts) - 1
        return next(folders, loose) if self.roster.is_open else loose, None, set()

    def _only_looks_like(self, label: Label) -> bool:
        """Whether a name resembles an LMS's by accident, as `hw1_1001_2_final.ipynb` does."""
        name = plain(label.sender.name)
        return label.upload is not None and name in map(plain, self.titles)

    def _named_in(self, part: str) -> set[str]:
        """The students whose id or name is the whole of this text, or else a run of its words."""
        text = _COPY.sub("", part).strip()
        if text not in self.titles and (whole := self._called(part) or self._called(text)):
            return whole
        text = self._without_titles(text)
        words = list(re.finditer(r"[^\W_]+", text))[:40]
        spans = {
            (first.start(), last.end()): students
            for at, first in enumerate(words)
            for last in words[at : at + _LONGEST_NAME]
            if len(run := text[first.start() : last.end()]) > 2 and "/" not in run
            if (students := self._called(run))
        }
        widest = [
            students
            for (start, end), students in spans.items()
            if not any(a <= start and end <= b and b - a > end - start for a, b in spans)
        ]
        return set.intersection(*widest) or set.union(*widest) if widest else set()

    def _called(self, text: str) -> set[str]:
        return self.roster.known_as(text) or self.roster.named(text)
