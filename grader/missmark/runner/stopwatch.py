"""Times a cell by what it does, so that waiting for a busy machine is not held against it."""

from contextlib import suppress
from time import monotonic

import psutil

TICK_SECONDS = 0.25  # a cell quicker than this is never measured
SLEEP_COST = 0.5  # of a second spent asleep or blocked, in seconds of CPU time
_ASLEEP = {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE, psutil.STATUS_IDLE}


class Stopwatch:
    """Times the process `pid` and its descendants. Several working at once count as one."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._started = self._last = monotonic()
        self._cpu: float | None = None
        self.charged = 0.0

    @property
    def elapsed(self) -> float:
        return monotonic() - self._started

    def tick(self) -> None:
        """Bring `charged` up to date. Call it every `TICK_SECONDS`, or more often."""
        now = monotonic()
        if (passed := now - self._last) < TICK_SECONDS:
            return
        cpu, asleep = _usage(self._pid)
        if self._cpu is not None:
            worked = min(max(cpu - self._cpu, 0), passed)
            self.charged += worked + (SLEEP_COST * (passed - worked) if asleep else 0)
        self._cpu, self._last = cpu, now


def _usage(pid: int) -> tuple[float, bool]:
    """CPU seconds so far, and whether no thread wants more at this moment."""
    cpu, asleep = 0.0, True
    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in [top, *top.children(recursive=True)]:
            with suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])
                tasks = [psutil.Process(t.id) for t in process.threads()] if psutil.LINUX else []
                asleep &= all(task.status() in _ASLEEP for task in tasks or [process])
    return cpu, asleep
