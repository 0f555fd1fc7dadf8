"""Landlock: the files that a process and its descendants may open, make and remove."""

import errno
import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path

from missmark.runner import linux

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _TRUNCATE, _IOCTL = 1, 2, 4, 1 << 14, 1 << 15
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15, 4: 15}  # by version; later ones know 16

LIST = 8
READ = _EXECUTE | _READ_FILE | LIST
WRITE = 2**16 - 1


def version() -> int:
    """The kernel's Landlock ABI, or 0 if it has none or a container bars it."""
    try:
        return linux.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError as error:
        if error.errno in (errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM):
            return 0
        raise


def enforce(grants: Iterable[tuple[Path, int]], abi: int) -> None:
    """Forbid all but the given rights, each of which holds for a path and everything below it."""
    known = 2 ** _RIGHTS_KNOWN.get(abi, 16) - 1
    ruleset = linux.call("syscall", _CREATE_RULESET, struct.pack("Q", known), 8, 0)
    for path, rights in grants:
        try:
            fd = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except (FileNotFoundError, PermissionError):
            continue
        rights &= known if stat.S_ISDIR(os.fstat(fd).st_mode) else known & _OF_A_FILE
        if rights:
            linux.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, fd), 0)
        os.close(fd)
    linux.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
