"""Listing, digesting and writing files so that a kill never leaves part of one."""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from uuid import uuid4

from nbgrader.utils import rmtree

from missmark.course.base.course import Course
from missmark.errors import MissmarkError

TIMESTAMP = "timestamp.txt"

Files = dict[str, str]  # relative name -> the digest of its content


def digest(value: Any) -> str:
    """A short name for anything that JSON can hold."""
    text = json.dumps([value], sort_keys=True, default=lambda v: getattr(v, "__name__", str(v)))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def digest_each(paths: Mapping[str, Path]) -> Files:
    def content(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {name: content(path) for name, path in paths.items()}


def digest_all(files: Files) -> str:
    each = sorted((name, bytes.fromhex(content)) for name, content in files.items())
    return hashlib.sha256(repr(each).encode()).hexdigest()[:24]


def files_in(top: Path, ignore: Iterable[str], *, links: bool = False) -> dict[str, Path]:
    """Regular files by relative name. A student's link could point at a secret, so is left out."""

    def wanted(names: list[str]) -> list[str]:
        return sorted(name for name in names if not any(fnmatch(name, glob) for glob in ignore))

    found = {}
    for parent, folders, names in os.walk(top):
        folders[:] = wanted(folders)
        for name in wanted(names):
            path = Path(parent, name)
            if path.is_file() and (links or not path.is_symlink()):
                found[path.relative_to(top).as_posix()] = path
    return found


def write_whole(path: Path, content: bytes) -> Path:
    """Replace the file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return path
    draft = path.with_name(f".{uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
            path.chmod(path.stat().st_mode | stat.S_IWUSR)  # or Windows won't replace it
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
    return path


def copy_files(files: Mapping[str, Path], top: Path) -> None:
    top.mkdir(parents=True, exist_ok=True)
    for name, path in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, top / name)


def new_draft(course: Course, purpose: str) -> Path:
    """A folder to build in, on the same disk as the one that it will replace."""
    draft = course.private / "drafts" / purpose / uuid4().hex
    draft.mkdir(parents=True)
    return draft


def clear_drafts(course: Course, purpose: str) -> None:
    if (top := course.private / "drafts" / purpose).exists():
        for parent, folders, _ in os.walk(top):  # one that was read-only can't be emptied
            for each in (Path(parent, name) for name in folders):
                if not each.is_symlink():
                    each.chmod(0o700)
        rmtree(str(top))


def replace_folder(course: Course, target: Path, draft: Path | None, purpose: str) -> None:
    """Swap a draft in, or with none remove the folder. `clear_drafts` deletes the old one."""
    if target.exists():
        shutil.move(target, new_draft(course, purpose))
    if draft:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)
    elif target.parent.is_dir() and not any(target.parent.iterdir()):
        target.parent.rmdir()


def _keep(course: Course, content: bytes) -> str:
    """Put a handed-in file in the course's store, where it never changes."""
    name = hashlib.sha256(content).hexdigest()
    if not (path := course.private / "files" / name).exists():
        write_whole(path, content)
    return name


def keep_all(course: Course, contents: Mapping[str, bytes]) -> Files:
    return {name: _keep(course, content) for name, content in contents.items()}


def kept(course: Course, files: Files) -> dict[str, Path]:
    paths = {name: course.private / "files" / content for name, content in files.items()}
    if lost := [path for path in paths.values() if not path.is_file()]:
        raise MissmarkError(
            f"{lost[0]}, part of a student's work, is missing. Restore .missmark/ from a backup, "
            "or collect the download again."
        )
    return paths
