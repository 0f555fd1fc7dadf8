"""Judges, for a sandbox with no namespaces, the calls whose safety depends on what they name.

A filter can't tell whose process a number is, and Landlock doesn't govern a file's mode or times.
A submission could change a path after it was read here, so a call on a file is either made here,
on the file that was checked, or left for Landlock to judge.
"""

import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from missmark.runner import linux

_RECEIVE, _RESPOND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_REQUEST = struct.Struct("QIIiIQ6Q")
_HERE, _NO_FOLLOW, _LONGEST_PATH = -100, 0x100, 4096
_SHARED_MEMORY = b"/dev/shm/"

# For each call: the method that judges it, and that method's arguments from the call's.
CALLS = {
    "kill": lambda a: ("signal", a[0]),
    "tkill": lambda a: ("signal", a[0]),
    "tgkill": lambda a: ("signal", a[0]),
    "setsid": lambda a: ("regroup",),
    "setpgid": lambda a: ("regroup",),
    "chmod": lambda a: ("chmod", _HERE, a[0], a[1]),
    "fchmod": lambda a: ("chmod", a[0], 0, a[1]),
    "fchmodat": lambda a: ("chmod", *a[:3]),
    "chown": lambda a: ("chown", _HERE, a[0], 0),
    "lchown": lambda a: ("chown", _HERE, a[0], _NO_FOLLOW),
    "fchown": lambda a: ("chown", a[0], 0, 0),
    "fchownat": lambda a: ("chown", a[0], a[1], a[4]),
    "utimensat": lambda a: ("utime", *a[:4]),
    "truncate": lambda a: ("truncate", *a[:2]),
    "open": lambda a: ("open", *a[:2]),
    "openat": lambda a: ("open", *a[1:3]),
    "link": lambda a: ("link", *a[:2]),
    "linkat": lambda a: ("link", a[1], a[3]),
    "unlink": lambda a: ("unlink", a[0]),
    "unlinkat": lambda a: ("unlink", a[1]),
}


def answer(listener: int, names: Mapping[int, str], root: Path) -> None:
    """Deal with one waiting call, from a process whose own files are below `root`."""
    request = bytearray(_REQUEST.size)
    with suppress(FileNotFoundError):  # the caller has been interrupted or ended
        fcntl.ioctl(listener, _RECEIVE, request)
        ticket, pid, _, number, _, _, *arguments = _REQUEST.unpack(request)
        method, *arguments = CALLS[names[number]](arguments)
        try:
            result, error = getattr(_Call(listener, ticket, pid, root), method)(*arguments), 0
        except (OSError, OverflowError, psutil.Error) as refusal:
            result, error = 0, getattr(refusal, "errno", None) or errno.EPERM
        response = struct.pack("QqiI", ticket, result or 0, -error, result is None)
        fcntl.ioctl(listener, _RESPOND, response)


def _int(argument: int) -> int:
    return ctypes.c_int(argument).value


class _Call:
    """A referred system call. Each public method gives its result, or None to let Linux do it."""

    def __init__(self, listener: int, ticket: int, pid: int, root: Path) -> None:
        self._listener, self._ticket, self._pid, self._root = listener, ticket, pid, root

    def signal(self, target: int) -> None:
        target = _int(target)
        ours = {process.pid for process in psutil.Process().children(recursive=True)}
        for pid in list(ours):
            with suppress(ProcessLookupError):
                # The kernel leads a session, so a group with one of ours has no others.
                ours.add(-os.getpgid(pid))
        if target != 0 and target not in ours - {-os.getpgrp()}:
            raise ProcessLookupError(errno.ESRCH, "not in this sandbox")

    def regroup(self) -> None:
        """Allow a new process group while we answer, so none outruns the ending of groups."""

    def chmod(self, folder: int, path: int, mode: int) -> int:
        with self._own_file(folder, path) as file:
            file.chmod(mode & 0o1777)
        return 0

    def chown(self, folder: int, path: int, flags: int) -> int:
        with self._own_file(folder, path, flags):
            return 0  # there is only one owner to choose

    def utime(self, folder: int, path: int, times: int, flags: int) -> int:
        with self._own_file(folder, path, flags) as file:
            given = self._read(times, 32).ljust(32, b"\0") if times else None
            return linux.call("utimensat", _HERE, bytes(file), given, 0)

    def truncate(self, path: int, length: int) -> int:
        with self._own_file(_HERE, path) as file:
            os.truncate(file, length)
        return 0

    def open(self, path: int, flags: int) -> int | None:
        if not (file := self._shared(path)):
            return None
        fd = os.open(file, os.O_RDWR | flags & (os.O_CREAT | os.O_EXCL | os.O_TRUNC), 0o600)
        try:
            given = struct.pack("QIIII", self._ticket, 0, fd, 0, flags & os.O_CLOEXEC)
            return fcntl.ioctl(self._listener, _ADD_DESCRIPTOR, bytearray(given))
        finally:
            os.close(fd)

    def link(self, old: int, new: int) -> int | None:
        if not ((source := self._shared(old)) and (target := self._shared(new))):
            return None
        os.link(source, target)
        return 0

    def unlink(self, path: int) -> int | None:
        if not (file := self._shared(path)):
            return None
        file.unlink()
        return 0

    def _read(self, address: int, size: int) -> bytes:
        with Path(f"/proc/{self._pid}/mem").open("rb", buffering=0) as memory:
            return os.pread(memory.fileno(), size, address)

    def _path(self, address: int) -> bytes:
        return self._read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""

    def _shared(self, address: int) -> Path | None:
        """The sandbox's own stand-in for a file in /dev/shm, where semaphores must be made."""
        with suppress(OSError):
            before, _, name = self._path(address).partition(_SHARED_MEMORY)
            if name and not before and b"/" not in name:
                return self._root / f"shm.{os.fsdecode(name)}"  # Landlock lets it make none there
        return None

    @contextmanager
    def _own_file(self, folder: int, address: int, flags: int = 0) -> Iterator[Path]:
        """A name, which can't be led elsewhere, for the file meant if it is the sandbox's own."""
        caller, path = f"/proc/{self._pid}/", os.fsdecode(self._path(address))
        start = caller + ("cwd" if _int(folder) == _HERE else f"fd/{_int(folder)}")
        if path.startswith("/proc/self/"):
            path = path.replace("/proc/self/", caller, 1)
        last = os.O_NOFOLLOW if path and flags & _NO_FOLLOW else 0
        fd = os.open(Path(start, path), os.O_PATH | last)
        try:
            file = Path(f"/proc/self/fd/{fd}")
            if self._root not in file.readlink().parents:
                raise PermissionError(errno.EPERM, "not in this sandbox")
            yield file
        finally:
            os.close(fd)
