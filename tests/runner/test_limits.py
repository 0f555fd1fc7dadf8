"""Each excess here is bounded, so that a failed guard harms nothing."""

import json
import threading
import time
from contextlib import closing, suppress

import nbformat
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from missmark.runner import running
from missmark.runner.kernel import MB, KernelDied, Limits
from missmark.runner.outputs import CellResult, Collector
from runner.conftest import PRECIOUS
from runner.reading import shown

DEAF = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(20)"


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ("for _ in range(10**9): pass", "CellTimeoutError"),
        ("for _ in range(10**8): print('a' * 99)", "CellTimeoutError"),
        ("import asyncio\nawait asyncio.sleep(20)", "CellTimeoutError"),
        (DEAF, "CellTimeoutError"),
        ("import ctypes\nctypes.string_at(0)", "DeadKernelError"),
        ("import os\nos.kill(os.getpid(), 9)", "DeadKernelError"),
        ("import os\nos.closerange(0, 100)", "DeadKernelError"),
        ("import os\nos.write(3, b'[1, 2, 3]\\n')", "DeadKernelError"),
        ("import sys\nsys.exit(0)", "SystemExit"),
        ("def f(): f()\nf()", "RecursionError"),
    ],
)
def test_an_accident_costs_only_its_own_cell(run, monkeypatch, cell, error):
    monkeypatch.setattr(running, "GRACE_SECONDS", 0.5)
    monkeypatch.setattr(running, "PATIENCE", 100)
    before, accident, after = run("x = 1\nprint('once')", cell, "x", cell_seconds=0.2)
    assert error in shown(accident)
    assert (shown(before), shown(after)) == (["once\n"], ["1"])


def test_a_cell_that_forks_is_answered_once(run):
    _, second, third = run("import os\nos.fork();", "2", "3")
    assert (shown(second), shown(third)) == (["2"], ["3"])


def test_cells_after_the_notebooks_time_are_unfinished(run):
    results = run("1", "import time\ntime.sleep(20)", "3", notebook_seconds=1)
    assert [result.finished for result in results] == [True, False, False]


@pytest.mark.parametrize(
    "cell",
    [
        "held = b'x' * (500 << 20)",
        "import mmap\nheld = mmap.mmap(-1, 500 << 20)\nheld[::4096] = bytes(500 << 8)",
        "import os\nos.fork()\nheld = b'x' * (200 << 20)",
    ],
)
def test_memory_is_capped_for_one_process_and_for_all(run, cell):
    greedy, after = run(f"{cell}\nimport time\ntime.sleep(9)", "1", memory_mb=300)
    assert "more than 300 MB" in greedy.accident and not greedy.doubt
    assert shown(after) == ["1"]


def test_a_large_array_costs_only_what_is_touched(run):
    cell = (
        "import numpy, time\na = numpy.zeros(2**28)\na[:: 2**18] = 1\ntime.sleep(0.3)\na[0].item()"
    )
    assert shown(run(cell, memory_mb=300)[0]) == ["1.0"]


def test_processes_are_capped(run):
    start = (
        "import subprocess as s\n[p.wait() for p in [s.Popen(['sleep', '9']) for _ in range(30)]]"
    )
    (result,) = run(start, processes=10)
    assert shown(result)[-1] in ("BlockingIOError", "DeadKernelError")


@pytest.mark.parametrize(
    "file",
    [
        "open(f'{n}', 'wb')",
        "open('one', 'ab')",
        "open(os.path.expanduser(f'~/{n}'), 'wb')",
        "tempfile.TemporaryFile()",
        "open(os.open(f'/dev/shm/{n}', os.O_RDWR | os.O_CREAT | os.O_EXCL), 'wb')",
        "os.mkdir(f'{n}', 0o300) or open(f'{n}/hidden', 'wb')",
    ],
)
def test_disk_is_capped(run, file):
    fill = f"import os, tempfile, time\nfor f in [{file} for n in range(8)]:\n"
    fill += "    f.write(bytes(1 << 20))\n    globals()[str(id(f))] = f\ntime.sleep(9)"
    (result,) = run(fill, disk_mb=4)
    assert shown(result) in (["OSError"], ["DeadKernelError"]) and not result.doubt


def test_nothing_is_left_when_the_grader_goes_however_the_files_were_left(sandbox):
    spoil = "import os\nos.mkdir('a', 0)\nfor _ in range(1500): os.mkdir('b'), os.chdir('b')"
    with closing(sandbox.start(Limits(), 0)) as kernel:
        folder = kernel.folder.readlink()
        kernel.send(spoil)
        with suppress(KernelDied):
            kernel.receive(20)
    wait_until(lambda: not psutil.pid_exists(kernel.pid) and not folder.exists())


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(("patience", "outcome"), [(100, "'right'"), (2, "CellTimeoutError")])
def test_waiting_for_a_core_is_not_held_against_a_cell(
    sandbox, monkeypatch, request, patience, outcome
):
    """A stopped process stands for one on a busy machine: it is neither working nor asleep."""
    monkeypatch.setattr(running, "PATIENCE", patience)

    def start(limits, size):
        kernel = sandbox.start(limits, size)
        process = psutil.Process(kernel.pid)
        process.suspend()
        resume = threading.Timer(1.2, process.resume)
        request.addfinalizer(resume.cancel)
        resume.start()
        return kernel

    (result,) = running.run(["'right'"], start, Limits(cell_seconds=0.2), {})
    assert shown(result)[-1] == outcome
    assert bool(result.doubt) == (outcome == "CellTimeoutError")


def test_a_child_that_never_ends_counts_against_its_cell(run, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", 100)
    (result,) = run("import os\nos.system('timeout 20 yes > /dev/null')", cell_seconds=0.3)
    assert shown(result)[-1] == "CellTimeoutError" and not result.doubt


def test_a_kernel_killed_from_outside_leaves_a_doubt(run):
    killed, crashed = run("import os\nos.kill(os.getpid(), 9)", "import os\nos.abort()")
    assert "memory" in killed.doubt
    assert crashed.accident and not crashed.doubt


def test_a_flood_spares_what_marks_depend_on(run):
    answer = f"display({{{PRECIOUS!r}: {{'a': 1}}}}, raw=True)"
    flood = "print('x' * 20_000_000)"
    results = run(
        f"{flood}\n{answer}\n1 / 0",
        f"{flood}\n0.5",
        f"import IPython\n{answer}\nIPython.display.clear_output()",
        output_mb=1,
    )
    assert len(json.dumps([result.outputs for result in results])) < 1.1 * MB
    assert shown(results[0])[-1] == "ZeroDivisionError"
    assert shown(results[1])[-1] == "0.5"
    for result in results[::2]:
        assert {PRECIOUS: {"a": 1}} in [output.get("data") for output in result.outputs]
        assert not result.lost_output


def test_losing_a_precious_output_is_reported(run):
    (result,) = run(f"display({{{PRECIOUS!r}: 'a' * 2_000_000}}, raw=True)", output_mb=1)
    assert result.lost_output


TEXT = st.builds(lambda n: "x" * n, st.sampled_from([0, 10, 5000, 100_000]))
BUNDLE = st.fixed_dictionaries(
    {
        "data": st.dictionaries(st.sampled_from(["text/plain", "image/png"]), TEXT | st.just(1)),
        "transient": st.sampled_from([None, {"display_id": "a"}]),
    }
)
MESSAGES = st.one_of(
    st.tuples(
        st.just("stream"),
        st.fixed_dictionaries({"name": st.sampled_from(["stdout", "stderr"]), "text": TEXT}),
    ),
    st.tuples(st.sampled_from(["display_data", "update_display_data", "execute_result"]), BUNDLE),
    st.tuples(st.just("clear_output"), st.fixed_dictionaries({"wait": st.booleans()})),
)


@given(st.lists(MESSAGES, max_size=30))
def test_any_messages_give_valid_outputs_of_bounded_size(messages):
    collector, cell = Collector(Limits(cell_output_mb=0.01), ()), CellResult()
    collector.begin(cell)
    for kind, content in messages:
        collector.add(kind, content)
    nbformat.v4.new_code_cell(outputs=nbformat.from_dict(cell.outputs))
    assert len(json.dumps(cell.outputs)) < 80_000
