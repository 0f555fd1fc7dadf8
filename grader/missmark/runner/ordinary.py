"""An ordinary Jupyter kernel, with all the rights of whoever runs it. Works on any system."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import KernelManager

from missmark.runner.kernel import FOLDER, KernelDied, Limits, Message

STARTUP_SECONDS = 120
_NAMED_LEVELS = 4  # COURSE/autograded/STUDENT/NAME; Windows has no room for a whole path
# The kernel's own exit() ends it a moment later, in the middle of some innocent cell.
_PREAMBLE = "get_ipython().user_ns.update(dict.fromkeys(['exit', 'quit'], __import__('sys').exit))"


class OrdinaryKernel:
    """A Jupyter kernel with no sandbox, limited only in time and output."""

    def __init__(
        self,
        name: str,
        environment: Mapping[str, str],
        limits: Limits,
        size: int,
        folder: Path = FOLDER,
    ):
        """Start it in a temporary folder whose path ends as `folder` does."""
        self._scratch = TemporaryDirectory(prefix="missmark-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name, *folder.parts[1:][-_NAMED_LEVELS:])
        self.folder.mkdir(parents=True, exist_ok=True)
        self._manager = KernelManager(kernel_name=name)
        self._manager.start_kernel(
            cwd=str(self.folder),
            env={**os.environ, **environment},
            extra_arguments=["--HistoryManager.hist_file=:memory:"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.pid: int = getattr(self._manager.provisioner, "pid", 0)
        self._client = self._manager.client()
        try:
            self._client.start_channels()
            self._client.wait_for_ready(STARTUP_SECONDS)
            self._client.execute(_PREAMBLE, silent=True, reply=True, timeout=STARTUP_SECONDS)
        except BaseException:
            self.close()
            raise

    def send(self, source: str) -> None:
        self._request = self._client.execute(source, allow_stdin=False, stop_on_error=False)
        self._idle = False

    def receive(self, seconds: float) -> Message | None:
        read = self._client.get_shell_msg if self._idle else self._client.get_iopub_msg
        try:
            message = read(timeout=min(seconds, 0.2))
        except Empty:
            if not self._manager.is_alive():
                raise KernelDied("crashed or exited") from None
            return None
        if message["parent_header"].get("msg_id") != self._request:
            return None
        if self._idle:
            return "done", message["content"]
        self._idle = message["content"].get("execution_state") == "idle"
        return message["msg_type"], message["content"]

    def tell_widget(self, content: dict[str, Any]) -> None:
        self._client.shell_channel.send(self._client.session.msg("comm_msg", content))

    def interrupt(self) -> None:
        self._manager.interrupt_kernel()

    def stop(self) -> None:
        if self._manager.has_kernel:
            self._manager.shutdown_kernel(now=True)

    def close(self) -> None:
        self._client.stop_channels()
        self.stop()
        self._scratch.cleanup()
