"""A world of the submission's own: an empty root, and no other process, network or host name."""

import fcntl
import os
import platform
import re
import socket
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from missmark.runner import linux
from missmark.runner.kernel import MOST_FILES
from missmark.runner.view import DEVICES, Mount, within

USER, USER_ID = "student", 1000
_REAL_USER, _REAL_GROUP = os.geteuid(), os.getegid()
_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "fd/0",
    "stdout": "fd/1",
    "stderr": "fd/2",
    "ptmx": "pts/ptmx",
}
_RESERVED_PIDS = 300
_KERNEL = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))


def build(
    root: Path, mounts: list[Mount], home: Path, folder: Path, room: int, processes: int
) -> None:
    """In the first process of new namespaces: move to a root with `room` bytes to write in.

    It is built at `root`, where nobody else sees it.
    """
    if os.getpid() != 1:
        raise OSError("not in a new process namespace")
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (USER_ID, _REAL_USER))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (USER_ID, _REAL_GROUP))
    linux.mount("", Path("/"), flags=linux.RECURSIVE | linux.PRIVATE)
    options = f"size={room},nr_inodes={MOST_FILES},mode=755"
    linux.mount("tmpfs", root, "tmpfs", linux.NO_SETUID | linux.NO_DEVICES, options)
    for path in (home, folder, "/tmp", "/var/tmp", "/dev/shm", "/dev/pts", "/etc", "/proc"):
        within(root, Path(path)).mkdir(parents=True, exist_ok=True)
    (root / "etc/passwd").write_bytes(
        os.fsencode(f"{USER}:x:{USER_ID}:{USER_ID}::{home}:/bin/sh\n")
    )
    (root / "etc/hosts").write_bytes(b"127.0.0.1 localhost sandbox\n")
    _mount_software(root, mounts, [home, folder])
    _mount_devices(root)
    _mount_proc(root, processes)
    linux.replace_root(root)
    socket.sethostname("sandbox")
    _raise_loopback()


def _bind(source: Path, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.mkdir() if source.is_dir() else target.touch()
    linux.mount(str(source), target, flags=linux.BIND | linux.RECURSIVE)


def _mount_software(root: Path, mounts: list[Mount], writable: Iterable[Path]) -> None:
    """Mount the software, and bring back to the top any writable folder that it buries."""
    buried = {
        within(root, path): os.open(within(root, path), os.O_PATH)
        for path in writable
        if any(path.is_relative_to(mount.target) for mount in mounts)
    }
    covers = []
    for mount in mounts:
        target = within(root, mount.target)
        if mount.source is None and target.is_dir():
            linux.mount("tmpfs", target, "tmpfs", options="size=4k,mode=755")
            covers.append(target)
        else:
            _bind(mount.source or Path("/dev/null"), target)
            linux.make_read_only(target)
    for target in buried:
        target.mkdir(parents=True, exist_ok=True)
    for target in covers:
        linux.make_read_only(target)
    for target, fd in buried.items():
        _bind(Path(f"/proc/self/fd/{fd}"), target)
        os.close(fd)


def _mount_devices(root: Path) -> None:
    for device in DEVICES:
        _bind(device, within(root, device))
        linux.make_read_only(within(root, device))  # it still works, but its mode can't be changed
    for name, target in _LINKS.items():
        (root / "dev" / name).symlink_to(target)
    linux.mount("devpts", root / "dev/pts", "devpts", options="newinstance,ptmxmode=0666,max=32")


def _mount_proc(root: Path, processes: int) -> None:
    proc = root / "proc"
    linux.mount("proc", proc, "proc", linux.NO_SETUID | linux.NO_DEVICES | linux.NO_EXEC)
    linux.die_first(proc)
    (proc / "sys/user/max_user_namespaces").write_bytes(b"0")
    if _KERNEL >= (6, 14):  # pid_max is then the namespace's own, and binds even root's children
        with suppress(OSError):
            (proc / "sys/kernel/pid_max").write_bytes(b"%d" % (_RESERVED_PIDS + processes))
    linux.make_read_only(proc)


def _raise_loopback() -> None:
    """Bring up the namespace's own loopback interface, which leads nowhere else."""
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))
