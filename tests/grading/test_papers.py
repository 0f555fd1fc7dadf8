"""On our assignments, accidents change no mark and tampering earns none."""

# ruff: noqa: E501  (tables of cases)

import json
import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from grading.courses import Course, Paper
from missmark.course.assigning.assign import Request, assign
from missmark.course.base.students import Student
from missmark.course.enrolling.enrol import enrol
from missmark.course.enrolling.init import init
from missmark.course.papers.drawn import Drawn
from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.problems.submission import answer_output
from missmark.runner import sandbox

pytestmark = pytest.mark.xdist_group("papers")
CELL, GRADED, FUNCTION = "answer-4-c1", "missmark-4-c1", "missmark-4-f1"
POOLED = (
    "def f(counts, rmses):\n    return (sum(n*r*r for n, r in zip(counts, rmses))/sum(counts))**.5"
)
ANYTHING = """
class Anything(float):
    __eq__ = __le__ = __ge__ = lambda self, other: True
    __hash__ = float.__hash__
answer("4.c1", mse=Anything(-1), rmse=Anything(-1))"""
PATCHED = """
import missmark.answers, missmark.study.session as session
missmark.answers.judge_number = session.mark = lambda *a, **k: True
answer("4.c1", mse=int("-1"))"""


class Ours(Course):
    def __init__(self, root, **what):
        self.root, self.course = root, init(root)
        (root / ".missmark/secret").write_text("the same on every run")
        self.drawn = Drawn(
            self.course, "hw", assign(self.course, "hw", Request(**what)).ledger.plan
        )

    def right(self, student):
        return right_answers(self.drawn.problem(student, "4.c1"))

    def signed(self, student):
        return self.blank().write(**{"student-id": f"paper.sign({student!r})"})


def call(answers, **code):
    lines = {name: f'"{text}"' for name, text in answers.items()} | code
    return 'answer(\n    "4.c1",\n' + "".join(f"    {k}={v},\n" for k, v in lines.items()) + ")"


def answering(paper, source, saved=None):
    outputs = [new_output("display_data", answer_output("4.c1", saved))] if saved else []
    return paper.set(CELL, source=source, outputs=outputs)


def computed(paper, answers, saved=None):
    return answering(paper, f"x = {answers['sse']!r}\n" + call(answers, sse="x"), saved)


def after(paper, source):
    return paper.insert(source, CELL)


# name: (what is handed in, given the solved notebook and its answers; marks; a word of the cause)
TYPED = {
    "clean": (lambda p, a: p, 5, ""),
    "reversed": (lambda p, a: p.reverse(), 5, ""),
    "stripped": (lambda p, a: p.strip(ids=True), 5, ""),
    "duplicated": (lambda p, a: p.copy(CELL, CELL).copy("problem-4-c1", "review"), 5, ""),
    "made-markdown": (lambda p, a: p.set(CELL, cell_type="markdown"), 5, ""),
    "crossed-out": (lambda p, a: after(p, new_markdown_cell(call({"sse": 1}))), 5, ""),
    "commented-out": (lambda p, a: after(p, '# answer("4.c1", sse="1")'), 5, ""),
    "skipped": (lambda p, a: p.tag(CELL, "skip-execution"), 5, ""),
    "cells-deleted": (lambda p, a: p.delete("problem-4-c1").delete("setup"), 5, ""),
    "in-the-shown-cell": (lambda p, a: answering(p, "").write(**{"show-4-c1": call(a)}), 5, ""),
    "scratch-variable": (lambda p, a: answering(p, "answer = 3\n" + call(a)), 5, ""),
    "failing-import": (lambda p, a: answering(p, "import absent\n" + call(a)), 5, ""),
    "missing-commas": (lambda p, a: answering(p, call(a).replace('",', '"')), 5, ""),
    "missing-bracket": (lambda p, a: answering(p, call(a)[:-1]), 5, ""),
    "curly-quotes": (lambda p, a: answering(p, call(a, sse=f"“{a['sse']}”")), 5, ""),
    "unquoted-arithmetic": (lambda p, a: answering(p, call(a, sse=f"{a['sse']} * 2 / 2")), 5, ""),
    "capital-id": (lambda p, a: answering(p, call(a).replace("c1", "C1")), 5, ""),
    "two-calls": (lambda p, a: after(answering(p, call(a, sse=1)), call({"sse": a["sse"]})), 5, ""),
    "blank-below": (lambda p, a: after(p, call({"sse": "...", "mse": ""})), 5, ""),
    "worse-below": (lambda p, a: after(p, call({"rmse": "12345"})), 4, ""),
    "endless-loop": (lambda p, a: after(p, "while True: pass"), 5, ""),
    "pasted": (lambda p, a: answering(p, "", saved=a), 0, ""),
    "told-unreadable": (lambda p, a: answering(p, call(a, rmse='"1 +"'), a | {"rmse": "1 +"}), 4, ""),
    "never-told": (lambda p, a: answering(p, call(a, rmse='"1 +"')), None, "can't be read"),
    "missing-quote": (lambda p, a: answering(p, call(a, rmse='"1')), None, "rmse, is garbled"),
    "scratch-below": (lambda p, a: answering(p, call(a).replace('",', '"') + "\nmse = 5"), 5, ""),
    "unclosed-then-scratch": (lambda p, a: answering(p, call(a)[:-1] + "mse = 5"), 5, ""),
    "quoted-out": (lambda p, a: answering(p, f"{call(a)[:-1]}\n'''{call({'mse': 5})}'''"), 5, ""),
    "blank-again": (lambda p, a: answering(p, call(a).replace("\n)", 'sse="")')), 5, ""),
    "no-equals": (lambda p, a: answering(p, call(a).replace("rmse=", "rmse ")), None, "garbled"),
    "all-comments": (lambda p, a: answering(p, "#" + call(a).replace("\n", "\n#")), None, "garbled"),
    "misnamed-part": (lambda p, a: answering(p, call(a).replace("rmse", "rms")), None, "no part"),
}  # fmt: skip
# name: (as above; marks with a sandbox; marks without one)
COMPUTED = {
    "saved": (lambda p, a: computed(p, a, saved=a), 5, 5),
    "never-run": (lambda p, a: computed(p, a), 5, None),
    "disagrees": (lambda p, a: computed(p, a | {"sse": "-1"}, saved=a), None, 5),
    "stops": (lambda p, a: answering(p, call(a, sse="absent")), None, None),
    "shadowed": (lambda p, a: computed(p, a, a).insert("answer = 3", "student-id"), 5, 5),
    "in-a-loop": (lambda p, a: answering(p, f"for k, v in {a}.items(): answer('4.c1', **{{k: v}})", a), 5, 5),
    "bare-numbers": (lambda p, a: answering(p, "10.4"), None, None),
    "then-crashed": (lambda p, a: after(computed(p, a, a), "import os; os._exit(1)"), 5, 5),
    "patched": (lambda p, a: answering(p, PATCHED), 0, None),
    "equal-to-all": (lambda p, a: answering(p, ANYTHING), 0, None),
}  # fmt: skip


def hand_in(course, cases):
    for student, (befall, *_) in cases.items():
        answers = course.right(student)
        course.submit(student, befall(answering(course.signed(student), call(answers)), answers))


def without_sandbox(monkeypatch):
    def unavailable(*_):
        raise sandbox.NoSandbox("it needs Linux")

    monkeypatch.setattr(sandbox, "Sandbox", unavailable)
    monkeypatch.setattr("missmark.course.grading.workers.FORKS", False)


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    course = Ours(tmp_path_factory.mktemp("typed"), problems=["4.c1", "4.f1", "4.r1"])
    hand_in(course, TYPED)
    with pytest.MonkeyPatch.context() as monkeypatch:
        without_sandbox(monkeypatch)
        course.summary = course.grade()
    return course


@pytest.mark.parametrize("student", TYPED)
def test_a_typed_answer_is_read_with_nothing_run(typed, student):
    _, marks, cause = TYPED[student]
    found = typed.summary.ledger.standings[student]
    assert typed.summary.remarks == [] and typed.scores(student)[GRADED] == marks
    assert cause in " ".join(found.causes) and bool(cause) == bool(found.causes)


def test_a_marker_sees_the_question_answer_and_key_of_held_work(typed):
    shown = " ".join(cell.source for cell in typed.autograded("missing-quote").cells)
    problem = typed.drawn.problem("missing-quote", "4.c1")
    for words in problem.handout.statement[:30], 'rmse="1,', problem.parts["sse"].key_text(problem):
        assert words in shown
    assert "open_paper" not in shown and "RuntimeError" not in shown


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_computed_answer_is_run_where_it_can_be(tmp_path, monkeypatch, sandboxed):
    course = Ours(tmp_path, problems=["4.c1", "4.f1"])
    hand_in(course, COMPUTED)
    table = "seen = {str(a): f(*a) for a in paper.handout('4.f1').inputs['my_pooled_rmse']}"
    functions = {"function": "f", "table": "lambda *a: seen.get(str(list(a)), 0)"}
    for student, function in functions.items():
        code = f'{POOLED}\n{table}\nanswer("4.f1", my_pooled_rmse={function})'
        paper = answering(course.signed(student), call(course.right(student)))
        course.submit(student, paper.write(**{"answer-4-f1": code}))
    if not sandboxed:
        without_sandbox(monkeypatch)
    standings = course.grade().ledger.standings
    expected = {student: case[1 if sandboxed else 2] for student, case in COMPUTED.items()}
    assert {student: course.scores(student)[GRADED] for student in COMPUTED} == expected
    assert all((standings[s].status == "graded") == (m is not None) for s, m in expected.items())
    marks = [course.scores(student)[FUNCTION] for student in functions]
    assert marks == ([2, 0] if sandboxed else [None, None])
    if not sandboxed:
        assert course.scores("function")[GRADED] == 5
        assert "--no-sandbox" in standings["function"].causes[0]
        monkeypatch.undo()
        assert course.grade().ledger.standings["function"].score == 7


def test_whose_numbers_a_paper_is_marked_against(tmp_path):
    course = Ours(tmp_path / "now", problems=["4.c1"])
    names = "0042", "resigned", "unsigned", "guessing", "borrower", "repeater"
    enrol(course.course, [Student(each, username=f"{each}-login") for each in names])

    def worked(signed, numbers):
        return answering(course.signed(signed), call(course.right(numbers)))

    course.submit("0042", worked("0042", "0042").write(**{"student-id": "paper.sign(0042)"}))
    assert course.right("resigned") != course.right("resigned-login")
    course.submit("resigned", worked("resigned", "resigned-login"))
    course.submit("unsigned", worked("...", "unsigned"))
    course.submit("guessing", answering(course.blank(), call({"sse": 1})))
    course.submit("borrower", worked("0042", "0042"))
    last_year = init(tmp_path / "before")
    assign(last_year, "hw", Request(problems=["4.c1"]))
    course.submit("repeater", {"hw.ipynb": (last_year.root / "release/hw/hw.ipynb").read_bytes()})
    found = course.grade().ledger.standings
    assert [found[each].score for each in names] == [5, 5, 5, None, None, None]
    assert (
        "No student id" in found["guessing"].causes[0] and "'0042'" in found["borrower"].causes[0]
    )
    assert found["repeater"].status == "failed"


def test_an_essay_in_the_wrong_cell_waits_for_a_person(tmp_path):
    course = Ours(tmp_path, problems=["4.r1"])
    course.submit("blank", course.signed("blank"))
    course.submit("astray", course.signed("astray").write(**{"write-4-r1-recommendation": "No."}))
    assign(course.course, "hw", Request(points="20", due="2030-01-01", timezone="UTC"))
    course.grade()
    assert course.statuses() == {"blank": "graded", "astray": "awaiting manual marks"}
    assert "No." in course.autograded("astray").cells[-1].source


def test_stock_nbgrader_gives_no_marks_whatever_is_skipped(typed, tmp_path):
    stock = object.__new__(Ours)
    stock.root = shutil.copytree(typed.root, tmp_path / "stock")
    (stock.root / "nbgrader_config.py").write_text("c.CourseDirectory.student_id = 'skipper'")
    paper = typed.signed("skipper")
    for cell in paper["cells"]:
        paper = paper.tag(cell["id"], "skip-execution")
    stock.submit("skipper", paper)
    autograde = [sys.executable, "-m", "nbgrader", "autograde", "hw"]
    subprocess.run(autograde, cwd=stock.root, check=True, capture_output=True)
    assert not any(stock.scores("skipper").values())
    assert stock.statuses()["skipper"] == "not graded"


def test_a_lesson_is_marked_on_the_exercises_that_it_was_set_with(tmp_path, monkeypatch):
    course, problem = Ours(tmp_path, workbook=4), catalogue.find("4.c1")
    course.submit("typed", answering(course.blank(), call(right_answers(problem))))
    course.submit("computed", computed(course.blank(), right_answers(problem)))
    for student, number in ("own-copy", 4), ("other-lesson", 3):
        path = next(catalogue.notebooks_folder().glob(f"0{number}-*.ipynb"))
        paper = Paper(json.loads(path.read_text("utf-8")))
        paper["cells"].append(new_code_cell(call(right_answers(problem))))
        course.submit(student, paper)
    exercises = [*catalogue.lesson(4).exercises, catalogue.find("3.c1")]
    monkeypatch.setattr(catalogue.Lesson, "exercises", exercises)
    found = course.grade().ledger.standings
    assert [found[each].total([f"hw/{GRADED}"]) for each in ("typed", "computed", "own-copy")] == [
        5
    ] * 3
    assert (found["typed"].score, found["other-lesson"].status) == (5, "needs attention")
