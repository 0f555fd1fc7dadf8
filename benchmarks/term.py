"""The instructor's commands, whole, on a simulated class.

The peers are stock nbgrader's own commands on the same course. Its feedback is timed on two
samples, and its time for the class is the line through them.
"""

import argparse
import compileall
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from missmark.course.demo import classroom
from missmark.course.demo.cycle import NAME, PROBLEMS, mark_written
from missmark.course.ledger.ledger import read
from missmark.course.ledger.opening import open_course

DUE = datetime(2026, 3, 6, 17)


@dataclass
class Run:
    seconds: float
    cpu: float


def run(root: Path, *command: str) -> Run:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=root, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Run(time.perf_counter() - start, cpu)


def stock_feedback(root: Path, ids: list[str], count: int) -> float:
    def sample(students: str) -> float:
        options = [f"--student='{students}'", "--CourseDirectory.feedback_directory=stock"]
        return run(root, "nbgrader", "generate_feedback", NAME, "--force", *options).seconds

    tens = ids[9][:-1]
    one, many = sample(ids[9]), sample(f"{tens}?")
    made = len(list(root.glob(f"stock/*/{NAME}/*.html")))
    return one + (many - one) / (made - 1) * (count - 1)


def measure(root: Path, count: int) -> tuple[dict[str, Run], dict[str, float]]:
    students = classroom.simulated_students(count)
    roster = classroom.write_roster(students, root / "roster.csv")
    ours = {"init": run(root, "missmark", "init", ".", "--roster", str(roster))}
    terms = ["--due", str(DUE), "--timezone", "UTC", "--late-policy", classroom.LATE_POLICY]
    ours["assign"] = run(root, "missmark", "assign", NAME, "--problems", ",".join(PROBLEMS), *terms)
    room = classroom.Classroom(read(open_course(root), NAME))
    simulated = room.sit(students)
    download = room.download(simulated, root / "download.zip")
    ours["collect"] = run(root, "missmark", "collect", NAME, str(download))
    ours["grade"] = run(root, "missmark", "grade", NAME)
    ours["mark"] = run(root, "missmark", "mark", NAME, "first", "second")
    files = mark_written(open_course(root), simulated)
    ours["enter"] = run(root, "missmark", "enter", NAME, *map(str, files))
    ours["drop"] = run(root, "missmark", "drop", NAME, "4.c1.rmse")
    ours["status"] = run(root, "missmark", "status")
    for command in "feedback", "report", "export", "print":
        ours[command] = run(root, "missmark", command, NAME)
    handed_in = sum(bool(each.uploads) for each in simulated)
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    stock = {
        "export": run(root, "nbgrader", "export").seconds,
        "feedback": stock_feedback(root, [each.id for each in students], handed_in),
    }
    return ours, stock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000, help="20 or more")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the course in")
    options = parser.parse_args()
    for package in "missmark", "predmetrics", "nbgrader":
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch, "course")).resolve()
        root.mkdir(parents=True)
        ours, stock = measure(root, options.students)
    print(f"{options.students:,} simulated students, {len(PROBLEMS)} problems.\n")
    print("| Command | Seconds | CPU seconds | nbgrader's time / ours |")
    print("|---|--:|--:|--:|")
    for command, each in ours.items():
        ratio = f"{stock[command] / each.seconds:.1f}x" if command in stock else ""
        print(f"| `{command}` | {each.seconds:.2f} | {each.cpu:.2f} | {ratio} |")


if __name__ == "__main__":
    main()
