import os
from types import SimpleNamespace

import pytest

from missmark.runner import capacity

GB = 2**30
OLD = "4:memory:/box\n2:cpu,cpuacct:/box\n0::/\n"


@pytest.mark.parametrize(
    ("membership", "files", "jobs"),
    [
        (None, {}, 16),
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, 16),
        ("0::/\n", {"cpu.max": "250000 100000"}, 3),
        ("0::/\n", {"cpu.max": "20000 100000"}, 1),
        ("0::/\n", {"memory.max": 4 * GB}, 2),
        ("0::/\n", {"memory.max": GB // 2}, 1),
        ("0::/pod/box\n", {"pod/cpu.max": "400000 100000", "pod/box/cpu.max": "max 100000"}, 4),
        (OLD, {"cpu/box/cpu.cfs_quota_us": -1, "cpu/box/cpu.cfs_period_us": 100000}, 16),
        (OLD, {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        (OLD, {"memory/box/memory.limit_in_bytes": 6 * GB}, 3),
    ],
)
def test_jobs_follow_the_containers_limits(tmp_path, monkeypatch, membership, files, jobs):
    for name, text in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}")
    monkeypatch.setattr(capacity, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(capacity, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * GB))
    assert capacity.default_jobs() == jobs
