"""Ordinary courses that stock nbgrader grades rightly get its marks, and no flag without cause."""

import json
import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from grading.courses import Course, answer, check, essay, prose, setup

TWO = [answer("a", "v = 2"), check("t", "assert v == 2")]
# name: (the source's cells, the student's answer, the mark for t)
CASES = {
    "partial credit after init_printing": (
        [
            setup("s", "import sympy\nsympy.init_printing()"),
            answer("a", "v = 2"),
            check("t", "v / 2"),
        ],
        "v = 1",
        0.5,
    ),
    "a global that a function's local hides": (
        [
            setup("s", "from sympy.abc import x"),
            answer("a", "def f(): return 2"),
            check("t", "assert f() == 2"),
        ],
        "x = []\ndef f():\n    x = 2\n    return x",
        1,
    ),
    "a file that was never written": (
        [answer("a", "open('out.txt', 'w').close()"), check("t", "open('out.txt').close()")],
        "",
        0,
    ),
    "a module that was never written": (
        [answer("a", "open('mine.py', 'w').close()"), check("t", "import mine")],
        "",
        0,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_mark_stands(tmp_path, name):
    cells, typed, mark = CASES[name]
    course = Course(tmp_path, {"hw": cells})
    course.submit("s", course.blank().write(a=typed))
    summary = course.grade()
    assert (summary.ledger.standings["s"].score, summary.remarks) == (mark, [])


def test_a_stray_copy_and_an_old_gradebook_stop_nothing(tmp_path):
    course = Course(tmp_path, {"hw": TWO})
    course.submit("s", course.blank().write(a="v = 2"))
    shutil.copy(course.source / "hw.ipynb", course.source / "hw-Copy1.ipynb")
    course.query("DROP TABLE task_cells")
    assert "hw-Copy1.ipynb" in course.grade().remarks[0]
    assert course.scores("s") == {"t": 1}


def test_a_typo_fixed_in_the_prose_raises_no_flag(tmp_path):
    questions = [prose(f"q{n}", f"Explain what teh number {n} is for.") for n in range(4)]
    course = Course(tmp_path, {"hw": [*questions, *TWO, essay("why")]})
    paper = course.blank().write(a="v = 2")
    course.submit("blank", paper)
    course.submit("wrote", paper.write(q3=paper.text("q3") + " Luck."))
    course.edit_source("teh", "the")
    shutil.copy(course.source / "hw.ipynb", course.root / "release/hw")
    course.grade()
    assert course.statuses() == {"blank": "graded", "wrote": "awaiting manual marks"}


def test_a_variable_that_the_solution_needs_is_named_and_can_be_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_RATE", "2")
    reads = setup("s", "import os\nrate = int(os.environ.get('COURSE_RATE', 0))")
    cells = [reads, answer("a", "v = rate"), TWO[1], check("u", "assert v < 9")]
    course = Course(tmp_path, {"hw": cells})
    for student, typed in {"right": "v = rate", "lucky": "v = 2", "wrong": "v = 9"}.items():
        course.submit(student, course.blank().write(a=typed))
    [remark] = course.grade().remarks
    assert "fails t here" in remark and "c.Sandbox.environment" in remark
    found = [course.scores(student) for student in ("right", "lucky", "wrong")]
    assert found == [{"t": None, "u": 1}, {"t": 1, "u": 1}, {"t": None, "u": 0}]
    (course.root / "nbgrader_config.py").write_text("c.Sandbox.environment = ['COURSE_RATE']")
    scores = {id: each.score for id, each in course.grade().ledger.standings.items()}
    assert scores == {"right": 2, "lucky": 2, "wrong": 0}
    monkeypatch.delenv("COURSE_RATE")
    assert sorted(course.grade(force=True).kept) == ["right", "wrong"]
    assert course.standings()["right"].score == 2


def test_a_student_s_scripts_are_not_in_the_autograded_notebook(tmp_path):
    script = "<script>ran=1</script><img src=x onerror=ran=1>"
    shown = {"text/html": script, "application/javascript": "ran=1", "image/png": '"><script>'}
    shown |= {"image/svg+xml": "<svg onload='ran=1'/>", "text/markdown": "[x](javascript:ran=1)"}
    course = Course(tmp_path, {"hw": [*TWO, essay("why")]})
    shows = f"for pair in {list(shown.items())}: display(dict([pair]), raw=True)"
    paper = course.blank().write(a=shows, why=f"{script} [x](javascript:ran=1) 5*3 + 6*1")
    course.submit("s", paper.insert(new_markdown_cell(script) | {"cell_type": "raw"}, "why"))
    course.grade()
    cells = course.autograded("s").cells
    live = [cell.source for cell in cells if cell.cell_type != "code"]
    live += [json.dumps(out.data | {"text/plain": ""}) for out in cells[0].outputs]
    for danger in "<script", "<svg", "<img src=x", "onerror=\\", '"javascript:', "/javascript":
        assert danger not in " ".join(live)
    assert "5*3 + 6*1" in live[0]
