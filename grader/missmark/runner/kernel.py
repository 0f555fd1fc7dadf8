"""What running a notebook needs of a kernel, and the limits that it runs under."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

MB = 2**20
LONGEST_REQUEST = 2**16  # bytes, from the grader to the process that starts sandboxes
MOST_FILES = 50_000
FOLDER = Path("/submission")  # the working folder's path, if the caller names none
INTERRUPT, STOP = b"i", b"s"  # from the grader to a sandbox's supervisor
KILLED = "was killed, perhaps because the machine ran out of memory"

# A Jupyter message's type and content. A cell's last is ("done", the content of its reply).
Message = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Limits:
    cell_seconds: float | None = 30
    notebook_seconds: float = 600
    memory_mb: int = 2048
    processes: int = 128
    disk_mb: int = 256
    cell_output_mb: float = 2
    output_mb: float = 10


class KernelDied(Exception):
    """The kernel is gone, or can't be understood. The message completes "The kernel ..."."""


class OutputLost(KernelDied):
    """The kernel sent more in one message than can be read."""


class Kernel(Protocol):
    folder: Path  # its working folder: empty at first, and readable until `close`
    pid: int

    def send(self, source: str) -> None: ...

    def receive(self, seconds: float) -> Message | None:
        """The next message, or None if there is none yet."""

    def tell_widget(self, content: dict[str, Any]) -> None:
        """Send a `comm_msg`, as a browser would. It is dealt with before the next cell."""

    def interrupt(self) -> None: ...

    def stop(self) -> None:
        """End all of its processes."""

    def close(self) -> None: ...
