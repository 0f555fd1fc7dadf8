"""How many notebooks this machine, or this container, can run at once."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from missmark.runner.kernel import MB, Limits

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def default_jobs(memory_mb: int = Limits.memory_mb) -> int:
    """One for each core that may be used, and no more than can each have `memory_mb`."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = [len(affinity(0)) if affinity else os.cpu_count() or 1]
    for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        cores += [math.ceil(quota / period) for quota, period in _limits("cpu", files)]
    memory = [psutil.virtual_memory().total]
    for file in ("memory.max", "memory.limit_in_bytes"):
        memory += [most for (most,) in _limits("memory", [file])]
    return max(1, min(*cores, round(min(memory) / (memory_mb * MB))))


def _limits(controller: str, files: list[str]) -> Iterator[list[int]]:
    """The numbers in `files`, for each control group above this process that sets them."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, name = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):
            folder = _GROUPS / (controller if controllers else "") / level
            with suppress(OSError, ValueError):  # it is not mounted here, or says "max"
                numbers = [int(n) for file in files for n in (folder / file).read_text().split()]
                if numbers[0] > 0:
                    yield numbers
