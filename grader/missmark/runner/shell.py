"""A Jupyter kernel's own IPython shell, without the sockets and threads that can't be forked."""

import asyncio
import builtins
import contextvars
import getpass
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import comm
from ipykernel.compiler import XCachingCompiler
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.error import StdinNotImplementedError
from traitlets.config import Config

from missmark.runner.scratch import STORED
from missmark.runner.streams import Channel, Stream, WidgetLink


def _refuse_input(*_: Any, **__: Any) -> str:
    raise StdinNotImplementedError("Nobody can type an answer while a notebook is being graded.")


def _run_command(ipython: Any, command: str) -> None:
    """Run `!command` on a pipe. Access to terminals would include the instructor's own."""
    if command.rstrip().endswith("&"):
        raise OSError("Background processes not supported.")
    words = [shutil.which("bash") or "sh", "-c", ipython.var_expand(command, depth=1)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        assert child.stdout
        for line in io.TextIOWrapper(child.stdout, errors="replace", newline="\n"):
            sys.stdout.write(line.replace("\n", "\r\n"))
    ipython.user_ns["_exit_code"] = child.returncode
    if child.returncode and getattr(ipython, "system_raise_on_error", False):
        raise subprocess.CalledProcessError(child.returncode, command)


class Shell:
    ipython: Any

    def __init__(self) -> None:
        self.channel = WidgetLink.channel = Channel()
        sys.stdout = Stream(self.channel, "stdout", 1)
        sys.stderr = Stream(self.channel, "stderr", 2)
        sys.argv = ["ipykernel_launcher.py", "-f", "kernel.json"]
        parent = {"header": {"msg_id": "cell", "msg_type": "execute_request"}}
        self.ipython = ZMQInteractiveShell.instance(
            config=Config(
                HistoryManager={"hist_file": ":memory:"},
                # Parsing and colouring the source around each frame costs more than most cells do.
                InteractiveShell={"xmode": "Plain"},
            ),
            compiler_class=XCachingCompiler,
            kernel=SimpleNamespace(eventloop=None, get_parent=lambda *_: parent),
        )
        self.ipython.displayhook.session = self.ipython.display_pub.session = self.channel
        self.ipython.set_parent(parent)
        self.ipython.system = self.ipython.system_piped = partial(_run_command, self.ipython)
        self.ipython.enable_gui = lambda gui=None: None  # there is no window to run a loop for
        self.ipython.extension_manager.load_extension("storemagic")
        self._store, self._database = self.ipython.find_magic("store"), type(self.ipython.db)
        self._first_names = dict(self.ipython.user_ns)
        self._context: contextvars.Context | None = None

    def forget(self) -> None:
        """Leave no trace of the cells run so far."""
        self.ipython.reset()
        self.ipython.push(self._first_names | self.ipython.user_ns, interactive=False)
        self.ipython.displayhook._ = self.ipython.displayhook.__ = self.ipython.displayhook.___ = ""
        for name in [name for name in vars(sys) if name.startswith("last_")]:
            delattr(sys, name)

    def serve(self, fd: int, loaded: set[str] | None = None) -> None:
        """Run each cell that arrives on `fd`. They come singly, so no later test can be read.

        Given the names of the modules `loaded` so far, each reply lists the new ones.
        """
        self.channel.open(fd)
        self._context = contextvars.copy_context()  # NumPy's options, for one, must outlast a cell
        self._settle_in(folder := Path.cwd())
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        with open(fd, "rb", closefd=False) as lines:
            for order in map(json.loads, lines):
                if isinstance(order, dict):
                    if link := comm.get_comm_manager().comms.get(order["comm_id"]):
                        link.handle_msg({"content": order, "buffers": []})
                    continue
                reply = self.run(order, loop)
                if loaded is not None:
                    reply["modules"] = _new_modules(loaded, folder)
                self.channel.send(None, "done", reply)

    def _settle_in(self, folder: Path) -> None:
        ipython = self.ipython
        packages = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(packages, 0), "")  # as IPython does: after the standard library
        ipython.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)
        ipython.user_ns["_dh"][:] = [folder]
        ipython.home_dir = str(Path.home())
        ipython.db = own = self._database(Path.home() / ".ipython/db")

        def store(line: str) -> None:
            """Keep variables with the student's files, where their later notebooks find them."""
            ipython.db = self._database(folder / STORED)
            try:
                self._store(line)
            finally:
                ipython.db = own

        ipython.register_magic_function(store)

    def run(self, source: str, loop: asyncio.AbstractEventLoop) -> dict[str, Any]:
        builtins.input = getpass.getpass = _refuse_input
        comm.create_comm = WidgetLink  # importing more of ipykernel would have replaced it
        task = loop.create_task(self._execute(source), context=self._context)
        try:
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                error = loop.run_until_complete(task)
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        except BaseException as stopped:  # while the cell was awaiting something
            error = stopped
            task.cancel()
            loop.run_until_complete(asyncio.wait([task]))
        if error is None:
            return {"status": "ok"}
        return {"status": "error", "ename": type(error).__name__, "evalue": str(error)[:2000]}

    async def _execute(self, source: str) -> BaseException | None:
        """As in a kernel, every cell runs inside the event loop."""
        ipython, remembered = self.ipython, self.channel.fd is not None  # a rehearsal is not
        if not self._awaits(source):
            result = ipython.run_cell(source, store_history=remembered)
        else:
            code = ipython.transform_cell(source)
            result = await ipython.run_cell_async(
                source, store_history=remembered, transformed_cell=code
            )
            ipython.events.trigger("post_execute")
            ipython.events.trigger("post_run_cell", result)
        if os.getpid() != self.channel.owner:
            os._exit(0)  # the cell forked, and this is its child
        ipython.payload_manager.clear_payload()
        if result.error_before_exec is not None:
            return result.error_before_exec
        return result.error_in_exec

    def _awaits(self, source: str) -> bool:
        if "await" not in source and "async" not in source:
            return False
        try:
            code = self.ipython.transform_cell(source)
        except Exception:
            return False  # running it will report the fault
        return self.ipython.should_run_async(source, transformed_cell=code)


def _new_modules(loaded: set[str], folder: Path) -> list[str]:
    """The installed modules that are not in `loaded`, and now are."""
    new = {name: module for name, module in sys.modules.copy().items() if name not in loaded}
    loaded.update(new)
    files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in new.items()}
    return [name for name, file in files.items() if file and folder not in Path(file).parents]


if __name__ == "__main__":
    from missmark.runner.shell import Shell as ImportedShell  # IPython replaces __main__

    channel = int(sys.argv[1])
    os.set_inheritable(channel, False)
    ImportedShell().serve(channel)
