"""Carries files into a kernel's working folder, and what it made back out."""

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

MOST_KEPT = 1000
DEEPEST = 20
STORED = ".stored"  # the folder for what `%store` saves
_UNTOUCHED = 946684800  # a time in the past that zip files can still hold


def fill(folder: Path, files: Mapping[str, Path]) -> None:
    for name, original in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
        copy.chmod(original.stat().st_mode & 0o111 | 0o644)
        os.utime(copy, (_UNTOUCHED, _UNTOUCHED))


def keep_new_files(folder: Path, destination: Path, room: int) -> None:
    """Copy out the regular files that were written, up to `room` bytes. Links stay behind."""
    count = 0
    for parent, folders, names in os.walk(folder):
        relative = Path(parent).relative_to(folder)
        too_deep = len(relative.parts) >= DEEPEST
        wanted = [name for name in folders if name == STORED or not name.startswith((".", "__"))]
        folders[:] = [] if too_deep else wanted
        for name in names:
            if name.lower().endswith(".ipynb") or name.lower() == "timestamp.txt":
                continue  # these belong to the grader
            with suppress(OSError):  # the notebook may have made it unreadable
                info = Path(parent, name).lstat()
                is_new = stat.S_ISREG(info.st_mode) and info.st_mtime != _UNTOUCHED
                if is_new and info.st_size <= room and count < MOST_KEPT:
                    room, count = room - info.st_size, count + 1
                    copy = destination / relative / name
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.unlink(missing_ok=True)
                    shutil.copyfile(Path(parent, name), copy)
