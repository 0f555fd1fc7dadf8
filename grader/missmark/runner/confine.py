"""Puts the layers around one submission: namespaces if allowed, then limits, Landlock, seccomp."""

import os
import resource
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import psutil

from missmark.runner import file_rules, linux, namespaces
from missmark.runner.call_filter import CallFilter
from missmark.runner.file_rules import LIST, READ, WRITE
from missmark.runner.kernel import MB, Limits
from missmark.runner.view import DEVICES, View, installed_software, within

# What libraries read to learn the size of the machine. They don't expect to be refused.
_MACHINE = [
    *(f"/proc/{name}" for name in ("cpuinfo", "meminfo", "stat", "vmstat", "loadavg", "uptime")),
    *("/proc/version", "/proc/filesystems", "/sys/fs/cgroup"),
]
_OTHER_TASKS = 2048  # that the grader's user may start elsewhere while a class is graded


@dataclass(frozen=True)
class Request:
    limits: Limits
    size: int  # of the files to be copied in
    folder: Path  # the path that the working folder should seem to have

    @property
    def room(self) -> int:
        return self.limits.disk_mb * MB + self.size


class Confinement:
    """What this machine allows, worked out once. `scratch` is an empty folder to build in."""

    def __init__(self, view: View, scratch: Path) -> None:
        self._view, self._scratch, self._home = view, scratch, Path.home()
        self._mounts = view.mounts(installed_software())
        refusal = self._try_namespaces()
        self.has_namespaces = not refusal
        self._grants = [(Path("/dev"), WRITE)]  # in namespaces, the rest is below its own root
        self._landlock = file_rules.version()
        if refusal and not self._landlock:
            raise OSError(f"Linux here offers neither Landlock nor user namespaces: {refusal}")
        if self.has_namespaces and self._landlock == 1:
            self._landlock = 0  # it would add only a ban on moving files between folders
        self.filter = CallFilter(self.has_namespaces)
        # Outside a user namespace, the limit on processes counts all of the user's.
        self._other_tasks = _tasks_of_user() + _OTHER_TASKS if refusal else 0
        self.layers = [
            *["namespaces"] * self.has_namespaces,
            *[f"Landlock {self._landlock}"] * bool(self._landlock),
            "seccomp",
            "limits",
        ]

    def find_software(self) -> None:
        """Work out what is readable. Call it after importing, as packages may lie anywhere."""
        software = installed_software()
        if self.has_namespaces:
            self._mounts = self._view.mounts(software)
        else:
            self._grants = _grants_in_place(self._view, software)

    def _try_namespaces(self) -> str:
        """Why they can't be had, if so. Only building one shows: any step may be what is barred."""
        read, write = os.pipe()
        with os.fdopen(read) as pipe:
            try:
                if (child := linux.fork_into_namespaces()) == 0:
                    self._try_building(write)
            except OSError as error:
                return str(error)
            finally:
                os.close(write)
            refusal = pipe.read()
        failed = os.waitpid(child, 0)[1]
        return (refusal or "the attempt was ended") if failed else ""

    def _try_building(self, errors: int) -> NoReturn:
        try:
            self._build(Request(Limits(), 0, self._home))
            os._exit(0)
        except Exception as error:
            os.write(errors, str(error).encode())
        finally:
            os._exit(1)

    def _build(self, request: Request) -> None:
        processes = request.limits.processes
        namespaces.build(
            self._scratch, self._mounts, self._home, request.folder, request.room, processes
        )

    def fork(self) -> int:
        """Fork as `os.fork` does, into any namespaces. The child is to `enter`."""
        return linux.fork_into_namespaces() if self.has_namespaces else os.fork()

    def enter(self, request: Request) -> Path:
        """Become a sandbox's supervisor. Gives the root of the sandbox's own files."""
        if self.has_namespaces:
            self._build(request)
            root = Path("/")
        else:
            root = Path(tempfile.mkdtemp(dir=self._scratch))
            self._furnish(root, request)
        linux.set_option(linux.CHILD_SUBREAPER, 1)
        linux.drop_privileges()
        return root

    def _furnish(self, root: Path, request: Request) -> None:
        for path in self._writable(root, request):
            path.mkdir(parents=True, exist_ok=True)
        for path in self._view.shared:  # so that a relative path leads where it would in the course
            link = within(root, Path(os.path.normpath(path)))
            if not any(parent.is_symlink() for parent in link.parents):
                with suppress(FileExistsError):
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(path)

    def _writable(self, root: Path, request: Request) -> list[Path]:
        places = [request.folder, self._home, Path("/tmp"), Path("/var/tmp")]
        return [within(root, path) for path in places]

    def restrict(self, root: Path, request: Request) -> list[int]:
        """In the supervisor's child: give up the rest. Gives the filter's listener, if any."""
        os.setsid()
        linux.die_first(Path("/proc"))
        os.chdir(within(root, request.folder))
        os.environ.update(HOME=str(within(root, self._home)), TMPDIR=str(root / "tmp"))
        tempfile.tempdir = None
        linux.set_option(linux.NO_HUGE_PAGES, 1)  # or touching one number would cost 2 MB
        self._limit_resources(request)
        if self._landlock:
            grants = [*self._grants, (root, READ), (Path(f"/proc/{os.getpid()}"), READ)]
            grants += [(path, WRITE) for path in self._writable(root, request)]
            file_rules.enforce(grants, self._landlock)
        return self.filter.enforce()

    def _limit_resources(self, request: Request) -> None:
        """Limit processes and files. The supervisor limits memory: Linux counts reserves."""
        for kind, most in [
            (resource.RLIMIT_NPROC, request.limits.processes + self._other_tasks),
            (resource.RLIMIT_FSIZE, request.room),
            (resource.RLIMIT_NOFILE, 1024),
            (resource.RLIMIT_CORE, 0),
        ]:
            _, allowed = resource.getrlimit(kind)
            most = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
            resource.setrlimit(kind, (most, most))


def _grants_in_place(view: View, software: list[Path]) -> list[tuple[Path, int]]:
    whole, split = view.readable(software)
    importable = {Path(entry).resolve() for entry in sys.path if entry}
    return [
        *((path, READ) for path in [*whole, *map(Path, _MACHINE)]),
        *((path, LIST) for path in split if path in importable),  # Python lists them to import
        *((path, WRITE) for path in DEVICES),
    ]


def _tasks_of_user() -> int:
    found = [process.info for process in psutil.process_iter(["uids", "num_threads"])]
    ours = [info for info in found if info["uids"] and info["uids"].real == os.getuid()]
    return sum(info["num_threads"] or 1 for info in ours)
