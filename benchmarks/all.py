"""Every benchmark in turn, as Markdown. Install with `pip install -e ".[benchmarks]"` first."""

import compileall
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
RUNS = [
    "checker.py",
    "practice.py",
    "metrics.py",
    "metrics.py --dtype float32",
    "cross_validation.py",
    "grading.py --courses scientific project lesson --scaling",
    "grading.py --courses paper --students 1000",
    "overhead.py",
    "term.py",
    "term.py --students 30",
    "copies.py",
    "site.py",
]


def main() -> None:
    for source in ("grader", "lib"):
        compileall.compile_dir(HERE.parent / source, quiet=1)
    for run in RUNS:
        script, *options = run.split()
        print(f"\n## {run}\n", flush=True)
        subprocess.run([sys.executable, HERE / script, *options], check=True)


if __name__ == "__main__":
    main()
