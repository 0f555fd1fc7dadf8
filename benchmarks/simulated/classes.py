"""Simulated classes for the grading benchmark. Each maker returns the scores that it planted."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

NAME = "hw"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
Scores = dict[str, float]
# A question: its right answer, a wrong one, its test, and the share that the wrong one earns.
Question = tuple[str, str, str, float]


def _cell(name: str, source: str, make: Callable[..., Any] = new_code_cell, **flags: Any) -> Any:
    about = dict.fromkeys(["grade", "solution", "locked", "task"], False) | flags
    return make(
        source, id=name, metadata={"nbgrader": about | {"grade_id": name, "schema_version": 3}}
    )


def _submit(root: Path, student: str, notebook: str, sources: dict[str, str]) -> None:
    paper = json.loads((root / "release" / NAME / f"{notebook}.ipynb").read_text("utf-8"))
    for cell in paper["cells"]:
        cell["source"] = sources.get(cell["id"], cell["source"])
    folder = root / "submitted" / student / NAME
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{notebook}.ipynb").write_text(json.dumps(paper), "utf-8")


def _plain(
    root: Path, students: int, notebooks: dict[str, tuple[str, list[Question], list]]
) -> Scores:
    source = root / "source" / NAME
    source.mkdir(parents=True, exist_ok=True)
    for name, (setup, questions, ending) in notebooks.items():
        cells = [_cell("setup", setup, locked=True)]
        for n, (right, _, test, _) in enumerate(questions):
            cells += [
                new_markdown_cell(f"## Question {n + 1} of {name}"),
                _cell(f"a{n}", f"### BEGIN SOLUTION\n{right}\n### END SOLUTION", solution=True),
                _cell(f"t{n}", test, grade=True, locked=True, points=1),
            ]
        notebook = new_notebook(cells=cells + ending, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, source / f"{name}.ipynb")
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", NAME]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    scores = {}
    for student in _ids(students):
        random, scores[student] = Random(student), 0.0
        for name, (_, questions, _) in notebooks.items():
            sources = {"essay": f"An essay by {student}."}
            for n, (right, wrong, _, share) in enumerate(questions):
                if (luck := random.random()) < 0.9:
                    sources[f"a{n}"] = f"# {student}\n{right if luck < 0.7 else wrong}"
                    scores[student] += 1 if luck < 0.7 else share
            _submit(root, student, name, sources)
    return scores


def _ids(students: int) -> list[str]:
    return [f"s{n:04}" for n in range(students)]


def scientific(root: Path, students: int) -> Scores:
    """Twelve asserts, one figure, and NumPy, pandas, SymPy and Matplotlib."""
    setup = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\nimport sympy"
    questions = [
        (
            f"v{n} = pd.Series(np.arange({n})).var(ddof=0)",
            f"v{n} = pd.Series(np.arange({n})).var()",
            f"assert abs(v{n} - float(sympy.Rational({n} ** 2 - 1, 12))) < 1e-9",
            0.0,
        )
        for n in range(4, 16)
    ]
    figure = _cell("figure", "plt.bar(range(5), [3, 1, 4, 1, 5])\nplt.show()", locked=True)
    return _plain(root, students, {NAME: (setup, questions, [figure])})


def project(root: Path, students: int) -> Scores:
    """Two notebooks: algorithms with a sibling module, then models fitted to a data file."""
    source, random = root / "source" / NAME, Random(1)
    source.mkdir(parents=True)
    rows = [(random.randint(18, 80), random.choice("abc")) for _ in range(5000)]
    lines = [f"{age},{area},{int(random.expovariate(50 / age))}" for age, area in rows]
    (source / "policies.csv").write_text("\n".join(["age,area,claims", *lines]))
    (source / "words.py").write_text("import this\nTEXT = this.s.split() * 20\n")
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    algorithms = [
        (
            "def primes(n): return [p for p in range(2, n) if all(p % d for d in range(2, p))]",
            "def primes(n): return [p for p in range(2, n) if p < 4 or p % 6 in (1, 5)]",
            f"assert primes(8) == [2, 3, 5, 7]\n{hidden('assert len(primes(1000)) == 168')}",
            0.0,
        ),
        (
            "def count(words): return collections.Counter(word.lower() for word in words)",
            "def count(words): return collections.Counter(words)",
            "(count(['a', 'a'])['a'] == 2) / 2 + all(w == w.lower() for w in count(TEXT)) / 2",
            0.5,
        ),
        (
            "async def twice(x): return 2 * await asyncio.sleep(0, x)",
            "def twice(x): return 2 * x",
            "assert await twice(4) == 8",
            0.0,
        ),
    ]
    models = [
        (
            "means = data.groupby('area').claims.mean()\nmeans.to_frame()",
            "means = data.groupby('area').claims.sum()",
            "assert means.between(0.1, 2).all()",
            0.0,
        ),
        (
            "fit = smf.poisson('claims ~ age + area', data).fit(disp=0)\nfit.params",
            "fit = smf.poisson('claims ~ years', data).fit(disp=0)",
            "assert fit.params['age'] > 0",
            0.0,
        ),
        (
            "rho = stats.spearmanr(data.age, data.claims).statistic",
            "rho = stats.spearmanr(data.age, data.claims).pvalue",
            "assert 0.1 < rho < 0.6",
            0.0,
        ),
    ]
    load = (
        "import pandas as pd\nimport statsmodels.formula.api as smf\nfrom scipy import stats\n"
        "data = pd.read_csv('policies.csv')\ndata.describe()"
    )
    essay = _cell(
        "essay", "A model answer.", new_markdown_cell, grade=True, solution=True, points=2
    )
    notebooks = {
        "algorithms": ("import asyncio, collections\nfrom words import TEXT", algorithms, []),
        "models": (load, models, [essay]),
    }
    return _plain(root, students, notebooks)


def _ours(root: Path, students: int, **what: Any) -> Scores:
    from missmark.course.assigning.assign import Request, assign
    from missmark.course.enrolling.init import init
    from missmark.course.papers.drawn import Drawn
    from missmark.problems.audit import right_answers
    from missmark.problems.cells import cell_id

    ledger = assign(init(root), NAME, Request(**what)).ledger
    drawn = Drawn(ledger.course, NAME, ledger.plan)
    scores = {}
    for student in _ids(students):
        random, scores[student] = Random(student), 0.0
        sources = {"student-id": f"paper.sign({student!r})"}
        for problem in (drawn.problem(student, each.id) for each in ledger.questions):
            right = right_answers(problem)
            if right and (luck := random.random()) < 0.9:
                if luck > 0.7:  # only the first number is attempted, and it is wrong
                    numbers = [name for name in right if problem.parts[name].kind == "number"]
                    right = dict.fromkeys(numbers[:1], "-98765.4")
                else:
                    scores[student] += sum(problem.parts[name].marks for name in right)
                sources[cell_id("answer", problem.id)] = f"answer({problem.id!r}, **{right!r})"
        _submit(root, student, NAME, sources)
    return scores


def paper(root: Path, students: int) -> Scores:
    """`missmark assign --lessons 1,4`: each student has their own numbers."""
    return _ours(root, students, lessons=["1", "4"])


def lesson(root: Path, students: int) -> Scores:
    """A whole lesson of the workbook, with its worked examples and figures."""
    return _ours(root, students, workbook=4)


COURSES = {make.__name__: make for make in (scientific, project, paper, lesson)}
