"""The files of a zip or a folder, listed without unpacking anything."""

import io
import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from missmark.errors import MissmarkError

MAX_TOTAL = 2 * 2**30
MAX_FILE = 100 * 2**20
MAX_FILES = 50_000
_JUNK = re.compile(
    r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.ipynb_checkpoints|__pycache__|\.git"
    r"|\.?venv|\.virtual_documents"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)


class Refused(Exception):
    """One file can't be taken. The message completes a sentence that starts with its name."""


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    opener: Callable[[], bytes] = field(repr=False)
    fault: str = ""

    def __str__(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.fault:
            raise Refused(self.fault)
        try:
            return self.opener()
        except _DAMAGE as error:
            raise Refused("is damaged, or needs a password") from error


class Download(ExitStack):
    """The files of a zip or a folder, with those in a student's own zip if it has a notebook."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._size = self._count = 0
        self._inner = lru_cache(maxsize=1)(
            lambda member: zipfile.ZipFile(io.BytesIO(member.read()))
        )

    def members(self) -> list[Member]:
        try:
            outer = list(self._outermost())
        except Refused as refusal:
            raise MissmarkError(f"{self.path.name} {refusal}. Nothing was collected.") from refusal
        return [member for each in outer for member in self._opened(each)]

    def _outermost(self) -> Iterator[Member]:
        if self.path.is_dir():
            yield from self._in_folder()
        elif self.path.suffix.lower() in (".ipynb", ".json"):
            yield self._member((self.path.name,), self.path.stat().st_size, self.path.read_bytes)
        else:
            try:
                archive = self.enter_context(zipfile.ZipFile(self.path))
            except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
                raise Refused("is not a zip file, or its download was cut short") from error
            yield from self._in_zip((), archive, lambda: archive)

    def _in_folder(self) -> Iterator[Member]:
        for parent, folders, names in os.walk(self.path):
            folders[:] = sorted(name for name in folders if not _JUNK.fullmatch(name))
            links = [name for name in folders if Path(parent, name).is_symlink()]
            for name in sorted(names + links):
                path = Path(parent, name)
                if not _JUNK.fullmatch(name):
                    about, parts = path.lstat(), path.relative_to(self.path).parts
                    yield self._member(parts, about.st_size, path.read_bytes, about.st_mode)

    def _in_zip(
        self, above: tuple[str, ...], archive: zipfile.ZipFile, again: Callable[[], zipfile.ZipFile]
    ) -> list[Member]:
        def read(info: zipfile.ZipInfo) -> bytes:
            with again().open(info) as file:
                return file.read(info.file_size + 1)  # whatever it would really unpack to

        listed = [(_parts(info), info) for info in archive.infolist()]
        return [
            self._member(
                above + parts, each.file_size, partial(read, each), each.external_attr >> 16
            )
            for parts, each in listed
            if parts and not each.is_dir() and not any(map(_JUNK.fullmatch, parts))
        ]

    def _member(
        self, parts: tuple[str, ...], size: int, opener: Callable[[], bytes], mode: int = 0
    ) -> Member:
        # Names are tidied before they are shown, stored or written, whatever bytes they held.
        parts = tuple(
            "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", part))
            for part in parts
        )
        self._count += 1
        self._size += size if size <= MAX_FILE else 0
        if self._count > MAX_FILES or self._size > MAX_TOTAL:
            raise MissmarkError(
                f"{self.path.name} is too large: the limit is {MAX_FILES:,} files and "
                f"{MAX_TOTAL >> 30} GB unpacked. Collect it in parts. Nothing was collected."
            )
        if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
            return Member(parts, opener, "is a link, not a file")
        too_large = f"is too large: the limit for one file is {MAX_FILE >> 20} MB"
        return Member(parts, opener, too_large if size > MAX_FILE else "")

    def _opened(self, member: Member) -> list[Member]:
        if member.parts[-1].lower().endswith(".zip"):
            try:
                archive = self._inner(member)
                if any(".ipynb" in name.lower() for name in archive.namelist()):
                    return self._in_zip(member.parts, archive, partial(self._inner, member))
            except Refused as refusal:
                return [Member(member.parts, member.opener, str(refusal))]
            except (*_DAMAGE, ValueError):
                return [Member(member.parts, member.opener, "is a damaged zip file")]
        return [member]


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # Canvas and macOS write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:", name):
        raise Refused(f"holds a path that leads outside it, {name[:100]!r}")
    return parts
