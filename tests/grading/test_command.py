import os
import signal
import subprocess
import sys
import time
from contextlib import chdir, suppress

import psutil
import pytest
from click.testing import CliRunner

from missmark.cli import main
from missmark.runner import sandbox

COMMAND = [sys.executable, "-m", "missmark", "grade", "hw", "--jobs", "2"]


def invoke(root, *arguments):
    with chdir(root):
        return CliRunner().invoke(main, ["grade", *arguments])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def heed_ctrl_c():
    """A suite that is started in the background passes on that it ignores it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_refusals_name_their_cause(small, tmp_path):
    course, _ = small()
    assert "no gradebook" in invoke(tmp_path, "hw").output
    assert list(tmp_path.iterdir()) == [course.root]
    assert "no assignment 'hw2'. It has: hw" in invoke(course.root, "hw2").output
    assert "no submissions" in invoke(course.root, "hw").output


def test_without_a_sandbox_nothing_runs_until_asked(small, monkeypatch):
    def unavailable(*_):
        raise sandbox.NoSandbox("it needs Linux")

    monkeypatch.setattr(sandbox, "Sandbox", unavailable)
    monkeypatch.setattr("missmark.course.grading.workers.FORKS", False)  # as on Windows
    course, paper = small()
    course.submit("a", paper.write(a="x = 1"))
    refused = invoke(course.root, "hw")
    assert refused.exit_code == 1 and "--no-sandbox" in refused.output
    assert not (course.root / "autograded").exists()
    assert "1 submission: 1 awaiting" in invoke(course.root, "hw", "--no-sandbox").output
    assert course.scores("a") == {"tx": 1, "ty": 0, "why": None}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_behind_and_the_next_carries_on(small, number):
    course, paper = small()
    course.submit("a", paper)
    for student in "bc":
        course.submit(student, paper.write(a="import subprocess; subprocess.run(['sleep', '25'])"))
    with subprocess.Popen(
        COMMAND, cwd=course.root, stderr=subprocess.PIPE, process_group=0, preexec_fn=heed_ctrl_c
    ) as run:
        grader = psutil.Process(run.pid)
        wait_until(lambda: sleepers(grader) == 2 and course.scores("a"))
        children = grader.children(recursive=True)
        (os.killpg if number == signal.SIGINT else os.kill)(run.pid, number)
        stopped = time.monotonic()
        wait_until(lambda: all(map(is_gone, children)))
        assert time.monotonic() - stopped < 15  # not by sleeping it out
        assert b"Traceback" not in run.stderr.read()
    assert course.query("PRAGMA integrity_check") == [("ok",)]
    assert list(course.statuses().values()) == ["awaiting manual marks", *["not graded"] * 2]
    for student in "bc":
        course.submit(student, paper)
    assert sorted(course.grade().graded) == ["b", "c"]


def sleepers(process):
    with suppress(psutil.NoSuchProcess):
        return sum(child.name() == "sleep" for child in process.children(recursive=True))


def test_two_graders_and_a_marker_corrupt_nothing(small):
    course, paper = small()
    for student in range(12):
        course.submit(str(student), paper)
    course.grade()
    course.edit_source("x == 1", "x == 0")
    course.edit_source("x, y = 1", "x, y = 0")
    runs = [subprocess.Popen(COMMAND, cwd=course.root, stdout=subprocess.PIPE) for _ in range(2)]
    edits = 0
    while any(run.poll() is None for run in runs):
        course.query("UPDATE grade SET extra_credit = coalesce(extra_credit, 0) + 1")
        edits += 1
        time.sleep(0.05)
    ran = sorted(run.communicate()[0].decode().split("Ran ")[1].split(";")[0] for run in runs)
    assert ran == ["0", "12"]
    assert course.query("SELECT count(*), sum(auto_score), min(extra_credit) FROM grade") == [
        (36, 12, edits)
    ]
