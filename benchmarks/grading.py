"""`missmark grade`, sandbox on, against stock `nbgrader autograde`: whole commands, same class.

Stock nbgrader takes minutes for a class, so by default it grades two small samples and its time
for the class is the line through them. `--whole` has it grade everyone.
"""

import argparse
import compileall
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from simulated.classes import COURSES, NAME, Scores

SAMPLE = 20
OURS = [sys.executable, "-m", "missmark", "grade", NAME]
STOCK = [sys.executable, "-m", "nbgrader", "autograde", NAME]
TOTALS = """
    SELECT student_id, coalesce(sum(auto_score), 0) FROM grade
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
    GROUP BY student_id"""


@dataclass
class Run:
    seconds: float
    scores: Scores
    peak_mb: float


def run(course: Path, command: list[str], students: int, cores: int, memory: bool = False) -> Run:
    """On a fresh copy of the course, cut down to so many students."""
    copy = Path(shutil.copytree(course, course.with_name("copy")))
    for folder in sorted((copy / "submitted").iterdir())[students:]:
        shutil.rmtree(folder)
    if command is STOCK:
        (copy / "nbgrader_config.py").write_text("c = get_config()\n")
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with (copy / "log").open("w") as log:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command,
            cwd=copy,
            stdout=log,
            stderr=log,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while process.returncode is None:
            try:
                process.wait(0.5 if memory else None)
            except subprocess.TimeoutExpired:
                peak = max(peak, memory_of(psutil.Process(process.pid)))
        seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit((copy / "log").read_text()[-2000:])
    with closing(sqlite3.connect(copy / "gradebook.db")) as db:
        scores = {student: round(score, 6) for student, score in db.execute(TOTALS)}
    shutil.rmtree(copy)
    return Run(seconds, scores, peak / 2**20)


def memory_of(process: psutil.Process) -> int:
    """All its processes, sandboxes included, with shared pages counted once."""
    total = 0
    for each in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            total += each.memory_full_info().pss
    return total


def stock_run(course: Path, students: int, cores: int, whole: bool) -> Run:
    if whole or students <= SAMPLE:
        return run(course, STOCK, students, cores)
    one, sample = (run(course, STOCK, size, cores) for size in (1, SAMPLE))
    each = (sample.seconds - one.seconds) / (SAMPLE - 1)
    return Run(one.seconds + each * (students - 1), sample.scores, 0)


def agreement(scores: Scores, other: Scores) -> str:
    return f"{sum(scores.get(student) == score for student, score in other.items())}/{len(other)}"


def compare(kind: str, course: Path, options: argparse.Namespace) -> None:
    planted = COURSES[kind](course, options.students)
    for cores in options.cores:
        ours = run(course, OURS, options.students, cores)
        stock = stock_run(course, options.students, cores, options.whole)
        estimated = "" if len(stock.scores) == options.students else " (estimated)"
        # Stock nbgrader runs our assignments' cells, but has no judge to mark them.
        same = "n/a" if kind in ("paper", "lesson") else agreement(ours.scores, stock.scores)
        print(
            f"| {kind} | {options.students} | {cores} | {stock.seconds:.1f}{estimated} "
            f"| {ours.seconds:.1f} | {stock.seconds / ours.seconds:.1f}x | {same} "
            f"| {agreement(ours.scores, planted)} |",
            flush=True,
        )


def scaling(course: Path, students: int, cores: int) -> None:
    planted = COURSES["scientific"](course, 10 * students)
    small, large = (run(course, OURS, n, cores, memory=True) for n in (students, 10 * students))
    print("\n| Submissions | Seconds | Time ratio | Peak memory, MB | Scores as planted |")
    print("|---|---|---|---|---|")
    for each in (small, large):
        print(
            f"| {len(each.scores)} | {each.seconds:.1f} | {each.seconds / small.seconds:.1f} "
            f"| {each.peak_mb:.0f} | {agreement(planted, each.scores)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--cores", type=int, nargs="+", default=[2], help="such as: 1 2")
    parser.add_argument("--courses", nargs="*", choices=list(COURSES), default=["scientific"])
    parser.add_argument("--whole", action="store_true", help="stock grades the whole class")
    parser.add_argument("--scaling", action="store_true", help="also a class ten times the size")
    options = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for package in filter(None, map(find_spec, ["missmark", "predmetrics", "nbgrader"])):
        compileall.compile_dir(Path(str(package.origin)).parent, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        print(
            "| Course | Students | Cores | nbgrader, s | Missmark, s | Speed-up "
            "| Scores as nbgrader's | Scores as planted |\n|---|---|---|---|---|---|---|---|"
        )
        for kind in options.courses:
            compare(kind, Path(scratch, kind), options)
        if options.scaling:
            scaling(Path(scratch, "large"), options.students, max(options.cores))


if __name__ == "__main__":
    main()
