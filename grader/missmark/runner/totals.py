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
    """`root` holds the sandbox's files, unless they are on a file system with its own limit."""

    def __init__(self, kernel: int, request: Request, root: Path | None) -> None:
        self._kernel, self._request, self._root = kernel, request, root
        self._known: list[psutil.Process] = []
        self._next_glance = monotonic() + GLANCE_SECONDS
        self._next_survey = monotonic() + SURVEY_SECONDS

    def excess(self) -> str:
        """Completes "The kernel ..." if a limit is passed. Cheap enough to ask at any time."""
        now, limits = monotonic(), self._request.limits
        if now < self._next_glance:
            return ""
        self._next_glance = now + GLANCE_SECONDS
        if now >= self._next_survey:
            self._known = psutil.Process().children(recursive=True)
            if _total(self._known, psutil.Process.num_threads) > limits.processes:
                return f"started more than {limits.processes} processes and threads"
            if self._root and (fault := self._disk_excess(self._root)):
                return fault
            spent = monotonic() - now
            self._next_survey = now + max(SURVEY_SECONDS, 3 * spent)
        self._known = self._known or [psutil.Process(self._kernel)]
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
    """They take up room for as long as they are open."""
    for process in processes:
        with suppress(OSError):
            for link in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    if not (info := link.stat()).st_nlink:
                        yield info
