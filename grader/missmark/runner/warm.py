"""The process that each sandbox is forked from. It holds imported libraries and nothing else.

It is started afresh, with no environment variables but those meant for submissions, and is told
only what to load and which paths to hide. No notebook or submitted file ever passes through it.
"""

import asyncio
import gc
import importlib
import json
import os
import select
import shutil
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import psutil

from missmark.runner import linux, supervisor
from missmark.runner.confine import Confinement, Request
from missmark.runner.kernel import LONGEST_REQUEST, Limits
from missmark.runner.preloading import Preloader
from missmark.runner.shell import Shell
from missmark.runner.view import View

# Run once if the module is loaded, so that no submission pays for what it loads on first use.
_REHEARSALS = {
    "IPython": "def f():\n    raise ValueError('a', 1.5)  # b\nprint(1)\ndisplay([1])\nf()",
    "pandas": "import pandas\ndisplay(pandas.DataFrame({'a': [1.5], 'b': ['c']}))",
    "sympy": "import sympy\nx = sympy.Dummy()\nsympy.simplify(sympy.sqrt(x + 2) / 3)",
    "matplotlib.pyplot": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('a')",
}


def main() -> None:
    grader, settings = socket.socket(fileno=int(sys.argv[1])), json.loads(sys.argv[2])
    scratch = Path(settings["scratch"])
    signal.signal(signal.SIGTERM, partial(_leave, scratch))
    linux.set_option(linux.PARENT_DEATH_SIGNAL, signal.SIGTERM)
    view = View(**{kind: tuple(map(Path, paths)) for kind, paths in settings["view"].items()})
    sys.path[:] = [entry for entry in sys.path if not view.hides(Path(entry))]
    try:
        warm = Warm(settings, Confinement(view, scratch / "sandboxes"))
    except OSError as refusal:
        for _, fds in _requests(grader):
            _refuse(fds, refusal)
    else:
        for message, fds in _requests(grader):
            if fds:
                warm.launch(json.loads(message), fds, grader)
            else:
                warm.load(json.loads(message))
    _leave(scratch)


def _requests(grader: socket.socket) -> Iterator[tuple[bytes, list[int]]]:
    """Modules to load or, with its descriptors, a sandbox to start. Ends when the grader does."""
    while (request := socket.recv_fds(grader, LONGEST_REQUEST, 4)[:2])[0]:
        yield request
        for fd in request[1]:
            os.close(fd)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _refuse(fds: list[int], cause: OSError) -> None:
    for control in fds[:1]:
        with suppress(OSError):
            os.write(control, str(cause).encode())


def _leave(scratch: Path, *_: object) -> NoReturn:
    with suppress(ChildProcessError):
        while True:
            os.wait()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


class Warm:
    def __init__(self, settings: dict[str, Any], confinement: Confinement) -> None:
        self._settings, self._confinement = settings, confinement
        self._rehearsals = _REHEARSALS | settings["rehearsals"]
        if not confinement.has_namespaces:  # joblib's workers would need to read their own /proc
            os.environ["JOBLIB_MULTIPROCESSING"] = "0"
        self._shell = Shell()
        self._preloader = Preloader()
        self._rehearse()  # IPython's own, while there is no library for it to notice
        self.load([])

    def load(self, more: list[str]) -> None:
        """Import what is wanted, and get ready to be forked."""
        gc.disable()
        self._settings["modules"] += more
        # As in a cell, libraries can call `get_ipython` to find that they are in a notebook.
        with self._preloader.loading(), self._shell.ipython.builtin_trap:
            for name in self._settings["modules"]:
                if name not in sys.modules:
                    self._import(name)
            self._rehearse()
            self._confinement.find_software()
            self._loaded = set(sys.modules)
        gc.freeze()  # or each fork's collections would copy every page
        gc.enable()
        linux.use_huge_pages()

    def _rehearse(self) -> None:
        with closing(asyncio.new_event_loop()) as loop:
            for name in [name for name in self._rehearsals if name in sys.modules]:
                with self._preloader.on_behalf_of(name):
                    self._shell.run(self._rehearsals.pop(name), loop)
        gc.freeze()  # or forgetting would search every library for garbage
        self._shell.forget()

    def _import(self, name: str) -> None:
        with suppress(Exception, SystemExit):  # a notebook that needs it will say what is wrong
            importlib.import_module(name)
        if psutil.Process().num_threads() > 1:  # threads don't survive a fork: start again without
            package = name.partition(".")[0]
            kept = [m for m in self._settings["modules"] if m.partition(".")[0] != package]
            settings = json.dumps(self._settings | {"modules": kept})
            os.execv(sys.executable, [*sys.orig_argv[:-1], settings])

    def launch(self, asked: dict[str, Any], fds: list[int], grader: socket.socket) -> None:
        request = Request(Limits(**asked["limits"]), asked["size"], Path(asked["folder"]))
        serve = partial(self._serve, asked["learning"])
        try:
            if self._confinement.fork() == 0:
                grader.close()
                supervisor.launch(self._confinement, request, fds, serve)
        except OSError as error:
            _refuse(fds, error)

    def _serve(self, learning: bool, channel: int) -> None:
        del os.environ["XDG_CACHE_HOME"]
        for name in ("numpy.random", "sympy.core.random"):
            if module := self._preloader.find(name):
                module.seed()
        select.select([channel], [], [])  # the files are in place once the first cell arrives
        if self._folder_changes_imports():
            os.set_inheritable(channel, True)
            os.execv(sys.executable, [sys.executable, "-Pm", "missmark.runner.shell", str(channel)])
        self._shell.serve(channel, set(self._loaded) if learning else None)

    def _folder_changes_imports(self) -> bool:
        """Whether something already imported would have come out differently in this folder."""
        for path in Path().iterdir():
            name = path.name.removesuffix(".py")
            known = name in self._loaded and name not in sys.stdlib_module_names
            if known and (path.suffix == ".py" or (path / "__init__.py").exists()):
                return True
        return Path("matplotlibrc").exists()
