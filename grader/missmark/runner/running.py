"""Runs cells in order, so that an accident in one costs only what depends on it."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from missmark.runner import scratch
from missmark.runner.capturing import Captures
from missmark.runner.kernel import KILLED, MB, Kernel, KernelDied, Limits, OutputLost
from missmark.runner.outputs import CellResult, Collector, error
from missmark.runner.stopwatch import TICK_SECONDS, Stopwatch

GRACE_SECONDS = 2  # for an interrupted cell to stop
PATIENCE = 10  # times its limit, by the clock, for a cell that is kept waiting for a core


def run(
    cells: Sequence[str],
    start: Callable[[Limits, int], Kernel],
    limits: Limits,
    files: Mapping[str, Path],
    keep_in: Path | None = None,
    precious: Collection[str] = (),
) -> list[CellResult]:
    """Run `cells` in a folder that holds copies of `files`; files they write go to `keep_in`.

    `start` makes a kernel with room for so many bytes of files. If a cell ends the kernel, a new
    one repeats the earlier cells without it and carries on. Outputs of a `precious` mime type
    outlast `clear_output` and any amount of other output.
    """
    results = [CellResult() for _ in cells]
    collector = Collector(limits, precious)
    fatal: set[int] = set()
    size = sum(path.stat().st_size for path in files.values())
    seconds_left = limits.notebook_seconds

    def attempt(driver: _Driver) -> bool:
        """Run the cells in one kernel, and say whether there is no more to do."""
        for index, (source, result) in enumerate(zip(cells, results, strict=True)):
            if index in fatal:
                continue
            if driver.seconds_left <= 0:
                break
            # A repeated cell keeps the outputs of its first run.
            sink = Collector(limits, ()) if result.finished else collector
            sink.begin(CellResult() if result.finished else result)
            alive = driver.run_cell(source, sink)
            result.doubt = result.doubt or sink.cell.doubt
            if not alive:
                fatal.add(index)
                result.accident = result.accident or sink.cell.accident
                return index == len(cells) - 1 or driver.seconds_left <= 0
        return True

    while True:
        with closing(start(limits, size)) as kernel:
            scratch.fill(kernel.folder, files)
            driver = _Driver(kernel, limits, seconds_left)
            if attempt(driver):
                kernel.stop()
                if keep_in:
                    scratch.keep_new_files(kernel.folder, keep_in, limits.disk_mb * MB)
                return results
            seconds_left = driver.seconds_left


class _Driver:
    """Feeds cells to one kernel, within what is left of the notebook's time."""

    def __init__(self, kernel: Kernel, limits: Limits, seconds_left: float) -> None:
        self._kernel, self._captures = kernel, Captures(limits)
        self._cell_seconds, self.seconds_left = limits.cell_seconds or math.inf, seconds_left

    def run_cell(self, source: str, collector: Collector) -> bool:
        """Run one cell, and say whether the kernel can run another."""
        cell, watch = collector.cell, Stopwatch(self._kernel.pid)
        allowed = min(self._cell_seconds, self.seconds_left)
        try:
            for message in self._captures.end_cell():
                self._kernel.tell_widget(message)
            self._kernel.send(source)
            cell.finished = alive = self._collect(collector, watch, allowed, PATIENCE * allowed)
            if not alive and allowed == self.seconds_left:
                self.seconds_left = 0
            elif not alive:
                alive = self._time_out(collector, kept_waiting=watch.charged < allowed)
        except KernelDied as death:
            cell.finished, alive = True, False
            cell.accident = cell.accident or f"ended the kernel, which {death}"
            cell.doubt = cell.doubt or (cell.accident if str(death) == KILLED else "")
            cell.lost_output |= isinstance(death, OutputLost)
            cell.outputs.append(error("DeadKernelError", f"The kernel {death}."))
        self.seconds_left -= watch.charged + min(watch.elapsed, TICK_SECONDS)
        return alive

    def _time_out(self, collector: Collector, kept_waiting: bool) -> bool:
        cell, seconds = collector.cell, self._cell_seconds
        cell.finished = True
        cell.accident = f"was stopped after {seconds * (PATIENCE if kept_waiting else 1):g} seconds"
        if kept_waiting:
            cell.doubt = f"{cell.accident}, on a machine too busy to give it its {seconds:g}"
        self._kernel.interrupt()
        alive = self._collect(collector, Stopwatch(self._kernel.pid), math.inf, GRACE_SECONDS)
        cell.outputs.append(error("CellTimeoutError", f"The cell {cell.accident}."))
        return alive

    def _collect(
        self, collector: Collector, watch: Stopwatch, seconds: float, by_the_clock: float
    ) -> bool:
        """Gather a cell's outputs. False if it was still running at either limit."""
        while watch.charged < seconds and watch.elapsed < by_the_clock:
            try:
                kind, content = self._kernel.receive(TICK_SECONDS) or ("", {})
                if kind == "done":
                    _finish(collector.cell, content)
                    return True
                if kind and not self._captures.take(kind, content, collector):
                    collector.add(kind, content)
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                raise KernelDied("sent a message that can't be read") from None
            watch.tick()
        return False


def _finish(cell: CellResult, reply: dict[str, Any]) -> None:
    shown = {output.get("ename") for output in cell.outputs}
    if reply["status"] != "ok" and reply["ename"] not in shown:
        cell.outputs.append(error(str(reply["ename"])[:200], str(reply["evalue"])[:2000]))
