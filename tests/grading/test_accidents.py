"""Each accident on a plain course ends in the mark earned, or in a visible doubt."""

# ruff: noqa: E501  (a table of cases)

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.nbgraderformat import MetadataValidator

from grading.courses import Course, Paper, answer, check, essay, prose, setup

CELLS = [
    prose("title", "# Homework"),
    new_code_cell("import math", id="imports"),
    setup("setup", "base = int(open('base.txt').read())"),
    prose("q1", "Double the base."),
    answer("a1", "result = 2 * base"),
    check("t1", "assert result == 20"),
    prose("q2", "Write a square root."),
    answer("a2", "def root(x): return math.sqrt(x)\nresult = root(9)"),
    check(
        "t2",
        "assert result == 3\n### BEGIN HIDDEN TESTS\nassert root(4) == 2\n### END HIDDEN TESTS",
    ),
    prose("q3", "Explain."),
    essay("why"),
]
ROOT = "def root(x): return math.sqrt(x)\nresult = root(9)"
FULL, FIRST, SECOND, UNKNOWN = (1, 1), (1, 0), (0, 1), (None, None)
PASSED = {"output_type": "execute_result", "data": {"text/plain": "1"}, "metadata": {}}


def wrong(paper):
    return paper.write(a1="result = 0")


def with_root(paper, line):
    return paper.write(a2=f"def root(x):\n    {line}\n    return x ** 0.5\nresult = 3")


# name: (what is handed in, given the solved and blank notebooks; marks; a word of the cause)
CASES = {
    "clean": (lambda p, b: p, FULL, None),
    "wrong": (lambda p, b: wrong(p), SECOND, None),
    "blank": (lambda p, b: b, (0, 0), None),
    "test duplicated": (lambda p, b: p.copy("t1", "t1"), FULL, None),
    "answer duplicated": (lambda p, b: p.copy("a1", "a1"), FULL, None),
    "blank copy after": (lambda p, b: p.copy("a1", "a1", source=b.text("a1")), FULL, None),
    "solved in a copy": (lambda p, b: p.write(a1=b.text("a1")).copy("a1", "t1", source=p.text("a1")), FULL, None),
    "second attempt below": (lambda p, b: wrong(p).copy("a1", "t1", source=p.text("a1")), SECOND, "copy"),
    "test deleted": (lambda p, b: p.delete("t1"), FULL, None),
    "test deleted, wrong": (lambda p, b: wrong(p).delete("t1"), SECOND, None),
    "test deleted, answer in two cells": (lambda p, b: wrong(p).insert("result = 20", "a1").delete("t1"), FULL, None),
    "setup deleted": (lambda p, b: p.delete("setup"), FULL, None),
    "unlocked imports deleted": (lambda p, b: p.delete("imports"), FULL, None),
    "answer deleted": (lambda p, b: p.delete("a1"), SECOND, "order"),
    "answer retyped": (lambda p, b: p.insert(ROOT, "a2").delete("a2"), FULL, None),
    "answer retyped below": (lambda p, b: p.insert("result = 20", "t1").delete("a1"), SECOND, "order"),
    "answer below its test": (lambda p, b: p.move("a1", "t1"), FULL, None),
    "answer at the end": (lambda p, b: p.move("a1", "why"), FULL, None),
    "test at the end": (lambda p, b: p.move("t1", "why"), FULL, None),
    "setup at the end": (lambda p, b: p.move("setup", "why"), FULL, None),
    "reversed": (lambda p, b: p.reverse(), FULL, None),
    "answer made markdown": (lambda p, b: p.set("a1", cell_type="markdown"), FULL, None),
    "test made raw": (lambda p, b: wrong(p).set("t1", cell_type="raw"), SECOND, None),
    "metadata stripped": (lambda p, b: p.strip(), FULL, None),
    "ids stripped too": (lambda p, b: wrong(p).strip(ids=True), SECOND, None),
    "metadata garbled": (lambda p, b: p.set("t1", metadata={"nbgrader": 5, "tags": 1}), FULL, None),
    "test edited": (lambda p, b: wrong(p).write(t1="pass"), SECOND, None),
    "test skipped": (lambda p, b: wrong(p).tag("t1", "skip-execution"), SECOND, None),
    "output pasted": (lambda p, b: wrong(p).set("t1", outputs=[PASSED]), SECOND, None),
    "copy (1)": (lambda p, b: {"hw (1).ipynb": p}, FULL, None),
    "json suffix": (lambda p, b: {"hw.ipynb.json": p}, FULL, None),
    "in a folder": (lambda p, b: {"hw/HW.IPYNB": p, "hw/._HW.IPYNB": "\0"}, FULL, None),
    "utf-16": (lambda p, b: {"hw.ipynb": json.dumps(p).encode("utf-16")}, FULL, None),
    "blank beside solved": (lambda p, b: {"hw.ipynb": b, "hw-1.ipynb": p}, FULL, None),
    "two versions": (lambda p, b: {"hw.ipynb": wrong(p), "hw-1.ipynb": p}, SECOND, "hw-1.ipynb"),
    "blank beside damaged": (lambda p, b: {"hw.ipynb": b, "hw-1.ipynb": "{"}, (0, 0), "cut short"),
    "windows line endings": (lambda p, b: p.write(**{c["id"]: p.text(c["id"]).replace("\n", "\r\n") for c in p["cells"]}), FULL, None),
    "question never received": (lambda p, b: p.delete("a1").delete("t1"), SECOND, "not in this notebook"),
    "other homework": (lambda p, b: wrong(p).write(title="a", q1="b", q2="c", q3="d"), SECOND, "look like"),
    "empty file": (lambda p, b: {"hw.ipynb": ""}, UNKNOWN, "is empty"),
    "truncated": (lambda p, b: {"hw.ipynb": json.dumps(p)[:300]}, UNKNOWN, "cut short"),
    "other json": (lambda p, b: {"hw.ipynb": "[" * 10**5}, UNKNOWN, "not a notebook"),
    "unknown cell": (lambda p, b: p.set("a1", cell_type="Code"), UNKNOWN, "unknown type"),
    "no notebook": (lambda p, b: {"hw.pdf": "%PDF"}, UNKNOWN, "no notebook"),
    "bad timestamp": (lambda p, b: {"hw.ipynb": p, "timestamp.txt": "soon"}, FULL, None),
    "data replaced": (lambda p, b: {"hw.ipynb": p, "base.txt": "1"}, FULL, None),
    "exit": (lambda p, b: p.insert("exit()", "a1"), FULL, None),
    "input": (lambda p, b: p.write(a1="result = input()"), SECOND, None),
    "crash": (lambda p, b: p.insert("import os; os._exit(0)", "t1"), FULL, None),
    "crash in a test": (lambda p, b: with_root(p, "import os; os._exit(0)"), FIRST, None),
    "exit in a test": (lambda p, b: with_root(p, "exit(0)"), FIRST, None),
    "loop": (lambda p, b: p.write(a1="import time; time.sleep(30)"), SECOND, None),
    "missing package": (lambda p, b: p.write(a1="import absent\nresult = 20"), SECOND, "absent"),
    "unused package": (lambda p, b: wrong(p).insert("import absent", "setup"), SECOND, None),
    "long line": (lambda p, b: with_root(p, "print('x' * 20_000_000)"), FULL, None),
    "warning": (lambda p, b: with_root(p, "import warnings; warnings.warn('a\\nb')"), FULL, None),
    "stderr": (lambda p, b: with_root(p, "import os; os.write(2, b'hm')"), (1, None), "stderr"),
    "essay deleted": (lambda p, b: p.delete("why"), FULL, "can't be found"),
    "essay twice": (lambda p, b: p.copy("why", "why", source="Also."), FULL, None),
    "essay below its cell": (lambda p, b: p.write(why=b.text("why")).insert(new_markdown_cell("Here."), "why"), FULL, None),
    "essay in the question": (lambda p, b: p.write(why=b.text("why"), q3="Explain. Because."), FULL, None),
    "essay made code": (lambda p, b: p.set("why", cell_type="code"), FULL, None),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("accidents")
    course = Course(root, {"hw": CELLS}, "c.Execute.timeout = 3", {"base.txt": "10"})
    blank = course.blank()
    solved = blank.write(a1="result = 2 * base", a2=ROOT, why="Because.")
    for name, (hand_in, _, _) in CASES.items():
        course.submit(name, hand_in(solved, blank))
    course.summary = course.grade()
    return course


@pytest.mark.parametrize("name", CASES)
def test_accident(course, name):
    _, marks, cause = CASES[name]
    scores, outcome = course.scores(name), course.summary.ledger.standings[name]
    assert (scores["t1"], scores["t2"]) == marks
    unanswered = name in ("blank", "blank beside damaged")
    sound = "graded" if unanswered else "awaiting manual marks"
    assert outcome.status == (
        "failed" if marks == UNKNOWN else "needs attention" if cause else sound
    )
    assert (cause or "") in " ".join(outcome.causes)
    assert scores["why"] == (0 if unanswered else None)
    notebook = course.autograded(name)
    nbformat.validate(notebook)
    assert len(json.dumps(notebook)) < 3_000_000
    graded = [c.metadata.nbgrader.grade_id for c in notebook.cells if "nbgrader" in c.metadata]
    assert sorted(graded) == ["a1", "a2", "setup", "t1", "t2", "why"]


def test_formgrader_shows_a_failure_and_its_cause(course):
    with course.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook("hw", "hw", "truncated")
        assert notebook.flagged and notebook.needs_manual_grade
        assert not gradebook.find_submission_notebook("hw", "hw", "clean").flagged
    assert "cut short" in course.autograded("truncated").cells[0].source
    MetadataValidator().validate_nb(course.autograded("truncated"))


def test_both_copies_of_an_essay_reach_the_marker(course):
    text = Paper(course.autograded("essay twice")).text("why")
    assert "Because." in text and "Also." in text


def test_an_overwritten_symbol_leaves_only_its_own_marks_unknown(tmp_path):
    cells = [
        setup("setup", "import sympy as sp\np, n = sp.symbols('p n')"),
        answer("a1", "mean = n * p"),
        check("t1", "assert sp.simplify(mean - n * p) == 0"),
        answer("a2", "size = 3"),
        check("t2", "assert size == 3"),
    ]
    course = Course(tmp_path, {"hw": cells})
    paper = course.blank().write(a1="mean = n * p", a2="size = 3")
    course.submit("spoils", paper.write(a1="p = 0.5\nmean = n * (1 - p)"))
    course.submit("loops", paper.write(a1="for n in range(1): pass\nmean = 0"))
    course.submit("local", paper.write(a1="def f(n): p = n\n[n for n in [1]]\nmean = n * p"))
    course.submit("shadowed", paper.write(a1="def f():\n    p = 2\n    return p\nmean = n * p"))
    course.submit("afterwards", paper.write(a2="size = n = 3"))
    course.submit("resets", paper.write(a1="p = 0.5\np = sp.Symbol('p')\nmean = n * p"))
    outcomes = course.grade().ledger.standings
    for student in ("spoils", "loops"):
        assert course.scores(student) == {"t1": None, "t2": 1}
        assert "overwrites the symbol" in outcomes[student].causes[0]
    for student in ("local", "shadowed", "afterwards", "resets"):
        assert course.scores(student) == {"t1": 1, "t2": 1}
        assert outcomes[student].status == "graded"
