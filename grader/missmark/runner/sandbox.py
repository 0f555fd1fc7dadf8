"""The grader's side of the sandbox. Nothing that comes out of it is more than JSON or a file."""

import json
import os
import selectors
import shutil
import site
import socket
import struct
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from missmark.errors import MissmarkError
from missmark.runner.kernel import (
    FOLDER,
    INTERRUPT,
    LONGEST_REQUEST,
    MB,
    STOP,
    KernelDied,
    Limits,
    Message,
    OutputLost,
)
from missmark.runner.view import View

LONGEST_MESSAGE = 64 * MB
STARTUP_SECONDS = 300
_ONE_THREAD = ["OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA"]
_INHERITED = ["PYTHONHOME", "PYTHONNOUSERSITE", "LD_LIBRARY_PATH", "TZ"]


class NoSandbox(MissmarkError):
    """This machine can't provide one."""


class Sandbox:
    """Starts kernels, each in a sandbox of its own. Forks of this process may share it."""

    def __init__(
        self,
        modules: Iterable[str],
        view: View,
        environment: Mapping[str, str],
        rehearsals: Mapping[str, str] | None = None,
        variables: Iterable[str] = (),
    ) -> None:
        """Start the warm process, which imports `modules` and runs their rehearsals.

        That happens outside any sandbox, and every kernel inherits it: both must be trusted, and
        neither may be secret. Kernels get `environment`, and those of this process's environment
        `variables` that are set. This returns at once, while the importing goes on.
        """
        if sys.platform != "linux":
            raise NoSandbox("it needs Linux")
        self._scratch = Path(tempfile.mkdtemp(prefix="missmark-")).resolve()
        for name in ("home", "sandboxes"):
            (self._scratch / name).mkdir()
        home = Path.home().resolve()
        private = (*view.private, home, home / ".local/share")
        view = replace(view, private=private, secret=(*view.secret, self._scratch))
        settings = {"modules": list(modules), "rehearsals": rehearsals or {}, "view": asdict(view)}
        text = json.dumps(settings | {"scratch": self._scratch}, default=str)
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        start = "from missmark.runner.warm import main; main()"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-Pc", start, str(theirs.fileno()), text],
                env=_environment(self._scratch / "home", variables, environment),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # out of reach of the terminal and its Ctrl-C
            )

    def start(self, limits: Limits, size: int, folder: Path = FOLDER) -> "SandboxedKernel":
        """A kernel whose working folder has the absolute path `folder`, or one that ends in it."""
        return SandboxedKernel(self._requests, limits, size, folder)

    def layers(self) -> list[str]:
        """The protections that kernels get here, found by starting one."""
        with closing(self.start(Limits(), 0)) as kernel:
            return kernel.layers

    @contextmanager
    def learning(self, cells: int) -> Iterator[Callable[..., "SandboxedKernel"]]:
        """Gives a `start` for a trusted run, then loads the libraries that its first `cells` did.

        Only the modules' names reach the process that sandboxes are forked from.
        """
        runs: list[list[list[str]]] = []  # by kernel, by cell

        def start(limits: Limits, size: int, folder: Path = FOLDER) -> SandboxedKernel:
            runs.append([])
            return SandboxedKernel(self._requests, limits, size, folder, runs[-1])

        yield start
        names = [name for run in runs[:1] for loaded in run[:cells] for name in loaded]
        while len(request := json.dumps(names).encode()) > LONGEST_REQUEST:
            names = names[: len(names) // 2]
        if names:
            self._requests.send(request)

    def close(self) -> None:
        self._requests.close()
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _environment(home: Path, variables: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "missmark")
    extra = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return {
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        "JE_ARROW_MALLOC_CONF": "background_thread:false",
        "PYTHONUSERBASE": site.getuserbase(),
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "USER": "student",
        "PYTHONBREAKPOINT": "0",  # a kernel passes over a forgotten `breakpoint()`
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PIP_NO_INDEX": "1",  # `%pip install` fails at once, not after retrying the network
        **{name: os.environ[name] for name in [*_INHERITED, *variables] if name in os.environ},
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in extra if entry),
        **given,
        "HOME": str(home),
        "XDG_CACHE_HOME": str(cache),  # for Matplotlib's font list; submissions can't reach it
    }


class SandboxedKernel:
    def __init__(
        self,
        requests: socket.socket,
        limits: Limits,
        size: int,
        folder: Path,
        imported: list[list[str]] | None = None,
    ) -> None:
        """Start a kernel. The modules that each cell loads are added to `imported`, if given."""
        self._open = ExitStack()
        self._selector = self._open.enter_context(selectors.DefaultSelector())
        self._messages: deque[Message] = deque()
        self._partial = bytearray()
        self._fate = ""
        self._imported = imported
        request = {"limits": asdict(limits), "size": size, "folder": os.path.normpath(folder)}
        try:
            self._connect(requests, json.dumps(request | {"learning": imported is not None}))
        except BaseException:
            self._open.close()
            raise

    def _connect(self, requests: socket.socket, request: str) -> None:
        self._control, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._channel, channel = socket.socketpair()
        self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)  # to learn its pid
        self._open.enter_context(self._control)
        self._open.enter_context(self._channel)
        self._selector.register(self._channel, selectors.EVENT_READ)
        theirs = [control.detach(), channel.detach()]
        for stream in ("stdout", "stderr"):  # what C code and child processes print
            read, write = os.pipe()
            self._open.callback(os.close, read)
            self._selector.register(read, selectors.EVENT_READ, stream)
            theirs.append(write)
        try:
            try:
                socket.send_fds(requests, [request.encode()], theirs)
            finally:
                for fd in theirs:
                    os.close(fd)
            self._control.settimeout(STARTUP_SECONDS)
            reply, extras, _, _ = self._control.recvmsg(4096, 256, socket.MSG_CMSG_CLOEXEC)
        except OSError as error:
            raise NoSandbox(f"its first process is not answering: {error}") from error
        numbers = {kind: struct.unpack_from("i", data)[0] for _, kind, data in extras}
        if socket.SCM_RIGHTS not in numbers:
            raise NoSandbox(reply.decode() or "its first process has ended")
        self._open.callback(os.close, numbers[socket.SCM_RIGHTS])
        self.folder = Path(f"/proc/self/fd/{numbers[socket.SCM_RIGHTS]}")
        self.pid: int = numbers[socket.SCM_CREDENTIALS]
        self.layers: list[str] = json.loads(reply)
        self._channel.settimeout(30)  # a kernel that has stopped reading can't block `send`

    def send(self, source: str) -> None:
        self._write(source)

    def tell_widget(self, content: dict[str, Any]) -> None:
        self._write(content)

    def _write(self, order: object) -> None:
        try:
            self._channel.sendall(json.dumps(order).encode() + b"\n")
        except OSError:
            raise self._death() from None

    def receive(self, seconds: float) -> Message | None:
        if not self._messages:
            # Streams first: what a cell printed belongs before the end of that cell.
            for key, _ in sorted(self._selector.select(seconds), key=lambda e: not e[0].data):
                if not key.data:
                    self._read_messages()
                elif text := os.read(key.fd, MB).decode(errors="replace"):
                    self._messages.append(("stream", {"name": key.data, "text": text}))
                else:
                    self._selector.unregister(key.fd)
        if not self._messages:
            return None
        kind, content = self._messages.popleft()
        if kind == "done" and self._imported is not None:
            self._imported.append(content.get("modules", []))
        return kind, content

    def _read_messages(self) -> None:
        data = b""
        with suppress(ConnectionError):
            data = self._channel.recv(2**17)
        if not data and not self._messages:
            raise self._death()
        self._partial += data
        if len(self._partial) > LONGEST_MESSAGE:
            raise OutputLost(f"sent a single output of more than {LONGEST_MESSAGE // MB} MB")
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            self._messages.extend(map(json.loads, lines))

    def _death(self) -> KernelDied:
        self._await_fate(1)  # its connection closes a moment before it can be seen to have ended
        self.stop()
        return KernelDied(self._fate)

    def _await_fate(self, seconds: float) -> None:
        self._control.settimeout(seconds)
        with suppress(TimeoutError, ConnectionError):
            self._fate = self._fate or self._control.recv(4096).decode() or "ended"

    def interrupt(self) -> None:
        with suppress(OSError):  # `receive` will find that it has died
            self._control.send(INTERRUPT)

    def stop(self) -> None:
        with suppress(OSError):  # it has ended already
            self._control.send(STOP)
        self._await_fate(STARTUP_SECONDS)

    def close(self) -> None:
        self._open.close()
