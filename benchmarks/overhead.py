"""What grading a plain submission costs, beside the CPU time of the notebook's own code.

The notebook's own time is that of its cells in an IPython shell that has run them before.
"""

import io
import json
import os
import resource
import tempfile
import time
from contextlib import chdir, redirect_stdout
from pathlib import Path
from statistics import mean
from subprocess import run

from IPython.core.interactiveshell import InteractiveShell

from grading import OURS
from simulated.classes import COURSES

FEW, MANY = 10, 60


def cpu_to_grade(kind: str, course: Path, students: int) -> float:
    COURSES[kind](course, students)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(OURS, cwd=course, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def cpu_to_run(shell: InteractiveShell, folder: Path) -> float:
    notebooks = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*.ipynb"))]
    cells = [cell for each in notebooks for cell in each["cells"] if cell["cell_type"] == "code"]
    shell.reset()
    with chdir(folder), redirect_stdout(io.StringIO()):
        start = time.process_time()
        for cell in cells:
            shell.run_cell("".join(cell["source"]))
        return time.process_time() - start


def main() -> None:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    os.environ["OMP_NUM_THREADS"] = "1"
    shell = InteractiveShell.instance(xmode="Plain")
    shell.enable_gui = lambda gui=None: None
    shell.run_cell("import sys; sys.path.append('')")
    print("| Course | Notebook's own CPU, ms | Overhead, ms | Start-up CPU, s |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for kind in "scientific", "project":
            few, many = (cpu_to_grade(kind, Path(scratch, f"{kind}{n}"), n) for n in (FEW, MANY))
            each = (many - few) / (MANY - FEW)
            folders = sorted(Path(scratch, f"{kind}{MANY}").glob("autograded/*/*"))
            own = mean([cpu_to_run(shell, folder) for folder in folders][FEW:])
            print(f"| {kind} | {1000 * own:.0f} | {1000 * (each - own):.0f} ", end="")
            print(f"| {few - FEW * each:.1f} |")


if __name__ == "__main__":
    main()
