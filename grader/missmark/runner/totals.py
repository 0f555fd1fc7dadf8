"""What all of a sandbox's processes use together, which resource limits can't bind."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from time import monotonic

import psutil

from missmark.runner.confine import Request
from missmark.runner.kernel import MB, MOST_FILES

GLANCE_SECONDS = 0.02  # between looks at the kernel's own memory, which can grow by gigabytes
SURVEY_SECONDS = 0.2  # between looks at everything


class Totals:
    """Checks a sandbox's memory, processes and disk against its limits.

    `root` holds the sandbox's files, unless they are on a file system with its own limit.
    """

    def __init__(self, kernel: int, request: Request, root: Path | None) -> None:
        self._request, self._root = request, root
        self._known = [psutil.Process(kernel)]
        self._next_glance = monotonic() + GLANCE_SECONDS
        self._next_survey = monotonic() + SURVEY_SECONDS

    def excess(self) -> str:
        """Any limit that is passed, in words that complete "The kernel ...". It is cheap to ask."""
        if (now := monotonic()) < self._next_glance:
            return ""
        fault = self._memory_excess()
        self._next_glance = _next_time(now, GLANCE_SECONDS)
        if not fault and now >= self._next_survey:
            fault = self._survey()
            self._next_survey = _next_time(now, SURVEY_SECONDS)
        return fault

    def _survey(self) -> str:
        most = self._request.limits.processes
        self._known = psutil.Process().children(recursive=True)
        if _total(self._known, psutil.Process.num_threads) > most:
            return f"started more than {most} processes and threads"
        return self._disk_excess(self._root) if self._root else ""

    def _memory_excess(self) -> str:
        limits = self._request.limits
        most = limits.memory_mb * MB
        # Counting shared pages fairly is slow, and gives no more than counting them in full.
        if _total(self._known, _resident) > most and _total(self._known, _share) > most:
            return f"used more than {limits.memory_mb} MB"
        return ""

    def _disk_excess(self, root: Path) -> str:
        sizes: dict[int, int] = {}
        try:
            for count, info in enumerate(chain(_files_below(root), _deleted_files(self._known))):
                sizes[info.st_ino] = 0 if stat.S_ISDIR(info.st_mode) else info.st_blocks * 512
                if count > MOST_FILES:
                    return f"made more than {MOST_FILES:,} files"
        except OSError:
            return "made a folder whose size can't be measured"
        if sum(sizes.values()) > self._request.room:
            return f"wrote more than {self._request.limits.disk_mb} MB"
        return ""


def _next_time(started: float, seconds: float) -> float:
    """When to check again, so that checking takes at most a third of a core."""
    return started + max(seconds, 3 * (monotonic() - started))


def _total(processes: list[psutil.Process], measure: Callable[[psutil.Process], int]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += measure(process)
    return total


def _resident(process: psutil.Process) -> int:
    return process.memory_info().rss


def _share(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().pss
    except psutil.AccessDenied:
        return _resident(process)


def _files_below(root: Path) -> Iterator[os.stat_result]:
    folders = [str(root)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def _deleted_files(processes: list[psutil.Process]) -> Iterator[os.stat_result]:
    """The files that are deleted but still open, and so still take up room."""
    for process in processes:
        with suppress(OSError):
            for link in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    if not (info := link.stat()).st_nlink:
                        yield info
