"""One student's attempts, as the files that a submitted folder should hold."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import PurePosixPath

from missmark.course.base.files import TIMESTAMP
from missmark.course.collecting.bundles import File
from missmark.course.collecting.download import Refused

_UNSAFE = re.compile(r'[<>:"\\|?*]|[. ]$|(?i:^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)))')
_DEEPEST, _LONGEST = 8, 60


@dataclass
class Work:
    source: str
    clock: datetime | None
    late: bool | None
    order: float | None
    account: str
    usable: bool  # it has a notebook of this assignment with something done in it
    files: dict[str, bytes] = field(default_factory=dict)


def works(files: list[File], notebooks: list[str], refused: list[str]) -> list[Work]:
    """A bundle's attempts, oldest first. Each adds to those before, as a later data file does."""
    by_clock: dict[datetime | None, list[File]] = {}
    for file in files:
        by_clock.setdefault(file.label.clock if file.label else None, []).append(file)
    found: list[Work] = []
    for clock in sorted(by_clock, key=lambda clock: clock or datetime.min):
        work = _attempt(by_clock[clock], clock, notebooks, refused)
        sent = [each for each in by_clock[clock] if each.seems_a_notebook]
        if found and found[-1].usable and work.files and (work.usable or not sent):
            unsent = set(notebooks) - {each.notebook.notebook for each in sent if each.notebook}
            earlier = found[-1].files.items()
            kept = {n: d for n, d in earlier if not sent or n in unsent or ".ipynb" not in n}
            work.files, work.usable = _joined(work.files, kept), True
        if work.files:
            found.append(work)
    return found


def _joined(newer: dict[str, bytes], older: dict[str, bytes]) -> dict[str, bytes]:
    names, left = _Names(), [(name, data) for name, data in older.items() if name not in newer]
    return {names.claim(name): data for name, data in [*newer.items(), *left]}


def _attempt(
    files: list[File], clock: datetime | None, notebooks: list[str], refused: list[str]
) -> Work:
    labels = [each.label for each in files if each.label]
    upload = max((each.upload or 0 for each in labels), default=0)
    late = next((each.late for each in labels if each.upload == upload), None)
    order = (clock - datetime(1970, 1, 1)).total_seconds() if clock else upload or None
    worked = [each for each in files if each.notebook and not each.notebook.blank]
    main = next(iter(worked or [each for each in files if each.seems_a_notebook] or files))
    account = main.label.sender.account if main.label else ""
    work = Work(str(main.member), clock, late, order, account, bool(worked))
    done = {each.notebook.notebook for each in worked if each.notebook}
    names = _Names()
    for file in sorted(files, key=lambda each: (not each.notebook, not each.seems_a_notebook)):
        found = file.notebook
        if file.own[-1].lower() == TIMESTAMP or (found and found.blank and found.notebook in done):
            continue
        try:
            data = file.member.read()
        except Refused as refusal:
            refused.append(f"{file.member} {refusal}")
            continue
        if found and data in work.files.values():
            continue
        name = found.notebook if found else _beside(main, file)
        if file is main and not found and file.seems_a_notebook and len(notebooks) == 1:
            name = notebooks[0]
        work.files[names.claim(name)] = data
    return work


def _beside(main: File, file: File) -> str:
    """Its path from the notebook's folder, in a form that every system can write."""
    above, parts = main.own[:-1], file.own
    if parts[: len(above)] == above and len(parts) > len(above):
        parts = parts[len(above) :]
    return "/".join(_UNSAFE.sub("_", part[-_LONGEST:]) for part in parts[-_DEEPEST:])


class _Names:
    """Hands out paths that are neither a file's nor a folder's, in any letter case."""

    def __init__(self) -> None:
        self.files, self.folders = {TIMESTAMP}, set[str]()
        self.numbers = count(2)

    def claim(self, wanted: str) -> str:
        path = original = PurePosixPath(wanted)
        while True:
            key, *above = (str(each).lower() for each in (path, *path.parents))
            if key not in self.folders and self.files.isdisjoint([key, *above]):
                self.files.add(key)
                self.folders.update(above)
                return str(path)
            path = PurePosixPath(f"{original.stem} ({next(self.numbers)}){original.suffix}")
