"""The system calls that Python's `os` lacks, by way of the C library."""

import ctypes
import os
import signal
from contextlib import suppress
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)

# User, mount, process, network, IPC, host name and control group namespaces.
NAMESPACES = 0x10000000 | 0x20000 | 0x20000000 | 0x40000000 | 0x8000000 | 0x4000000 | 0x2000000
READ_ONLY, NO_SETUID, NO_DEVICES, NO_EXEC = 1, 2, 4, 8
BIND, RECURSIVE, PRIVATE = 0x1000, 0x4000, 0x40000
PARENT_DEATH_SIGNAL, DUMPABLE, CHILD_SUBREAPER, NO_NEW_PRIVILEGES = 1, 4, 36, 38
NO_HUGE_PAGES = 41
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _DETACH = 442, -100, 0x8000, 2
_PIDFD_OPEN, _CLONE3 = 434, 435


def call(name: str, *arguments: object) -> int:
    """Call a function of the C library. Its result says if it failed: errno may be stale."""
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = getattr(_libc, name)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def watch(pid: int) -> int:
    """A descriptor that turns readable when the process ends. conda's Python lacks `pidfd_open`."""
    return call("syscall", _PIDFD_OPEN, pid, 0)


def fork_into_namespaces() -> int:
    """Fork a process with one thread, so that the child is the first of new namespaces.

    `unshare` would take a second fork, and forking is most of what a sandbox costs.
    """
    arguments = (ctypes.c_uint64 * 8)(NAMESPACES, 0, 0, 0, signal.SIGCHLD)
    return call("syscall", _CLONE3, arguments, ctypes.sizeof(arguments))


def mount(source: str, target: Path, kind: str = "", flags: int = 0, options: str = "") -> None:
    call("mount", os.fsencode(source), bytes(target), kind.encode(), flags, options.encode())


def make_read_only(target: Path) -> None:
    """Make the mount at `target`, and all below it, read-only."""
    attributes = (ctypes.c_uint64 * 4)(READ_ONLY | NO_SETUID, 0, 0, 0)
    size = ctypes.sizeof(attributes)
    call("syscall", _MOUNT_SETATTR, _AT_FDCWD, bytes(target), _AT_RECURSIVE, attributes, size)


def replace_root(root: Path) -> None:
    os.chdir(root)
    call("pivot_root", b".", b".")
    call("umount2", b".", _DETACH)
    os.chdir("/")


def set_option(option: int, value: int) -> None:
    call("prctl", option, value, 0, 0, 0)


def die_first(proc: Path) -> None:
    """If memory runs out, have Linux end this process or its descendants before any other."""
    with suppress(OSError):  # `proc` is read-only
        (proc / "self/oom_score_adj").write_bytes(b"1000")


def drop_privileges() -> None:
    set_option(NO_NEW_PRIVILEGES, 1)
    version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
    call("capset", version_3, (ctypes.c_uint32 * 6)())


def use_huge_pages() -> None:
    """Put the heap in huge pages if allowed, since copying page tables is most of a fork."""
    collapse = 25
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, mode, _, _, _, *name = line.split()
        if mode == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in span.split(b"-"))
            with suppress(OSError):
                call("madvise", start, end - start, collapse)
