"""From `assign` to the gradebook, with simulated students."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from nbgrader.api import Gradebook

from missmark.course.assigning.assign import assign
from missmark.course.assigning.plan import Plan
from missmark.course.assigning.points import cell_points
from missmark.course.grading.config import open_course
from missmark.course.grading.outcomes import Status, outcomes
from missmark.course.roster.enrolment import enrol
from missmark.course.roster.students import Student
from missmark.course.setup import init
from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.problems.pool import Pool
from missmark.problems.preview import previews
from missmark.problems.submission import answer_output
from missmark.study import check

pytestmark = pytest.mark.xdist_group("assigning")
ROOT = Path(__file__).parents[2]
OWN = (ROOT / "docs/own-problems.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
POOLED = (
    "def f(counts, rmses):\n    return (sum(n*r*r for n, r in zip(counts, rmses))/sum(counts))**.5"
)


def command(root, *words):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    unsandboxed = ["--no-sandbox"] if "grade" in words and sys.platform != "linux" else []
    done = subprocess.run(
        [sys.executable, "-m", *words, *unsandboxed],
        cwd=root, capture_output=True, text=True, env=os.environ | {"PATH": path},
    )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_course(root):
    init(root)
    (root / "problems/premium.py").write_text(OWN, encoding="utf-8")
    return root


def hand_in(root, student, name, notebook):
    folder = root / "submitted" / student / name
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def scores(root, name):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        return {
            each.student.id: {grade.name: grade.auto_score for grade in each.notebooks[0].grades}
            for each in gradebook.assignment_submissions(name)
        }


def cell(notebook, id):
    return next(each for each in notebook.cells if each.id == id)


def solved(root, student):
    notebook = nbformat.read(root / "release/hw/hw.ipynb", 4)
    cell(notebook, "student-id").source = f'paper.sign("{student}")'
    for problem_id in "4.c1", "net-premium":
        answers = right_answers(Plan.load(root, "hw").problem_for(student, problem_id))
        cell(
            notebook, f"answer-{problem_id.replace('.', '-')}"
        ).source = f'answer("{problem_id}", **{answers})'
    cell(notebook, "answer-4-f1").source = f'{POOLED}\nanswer("4.f1", my_pooled_rmse=f)'
    return notebook


def scrambled(notebook):
    notebook.cells = [new_code_cell(c.source) for c in notebook.cells if c.cell_type == "code"][
        ::-1
    ]


def forged(notebook):
    right = cell(notebook, "answer-4-c1")
    answers = json.loads(right.source.split("**")[1][:-1].replace("'", '"'))
    right.outputs = [new_output("display_data", answer_output("4.c1", answers))]
    right.source = (
        "import missmark.problems.marking as m\nm._Marker._matches = lambda *a: True\n"
        'answer("4.c1", mse=-3, rmse=type("Any", (), {"__eq__": lambda *a: True})())'
    )
    graded = cell(notebook, "missmark-4-c1")
    graded.source, graded.metadata.tags = "5", ["skip-execution"]


def tabulated(notebook):
    """Right on every input in the release, and on no other."""
    cell(notebook, "answer-4-f1").source = (
        f"{POOLED}\n"
        f"seen = {{str(a): f(*a) for a in paper.sheet('4.f1').inputs['my_pooled_rmse']}}\n"
        'answer("4.f1", my_pooled_rmse=lambda *a: seen.get(str(list(a)), 0))'
    )


def edit(id, **changes):
    return lambda notebook: cell(notebook, id).update(changes)


def as_markdown(notebook):
    at = notebook.cells.index(cell(notebook, "answer-4-c1"))
    notebook.cells[at] = nbformat.v4.new_markdown_cell(notebook.cells[at].source)


def blank_copy_below(notebook):
    notebook.cells.append(new_code_cell('answer("4.c1", mse="...", rmse=...)'))


# student: (what befalls the notebook, status, marks for 4.c1 and 4.f1)
CLASS = {
    "tidy": (lambda notebook: None, Status.GRADED, (5, 2)),
    "0042": (edit("student-id", source="paper.sign(42)"), Status.GRADED, (5, 2)),
    "scrambler": (scrambled, None, (5, 2)),
    "copier": (blank_copy_below, Status.GRADED, (5, 2)),
    "unsigned": (edit("student-id", source=""), Status.GRADED, (5, 2)),
    "forger": (forged, Status.GRADED, (0, 2)),
    "tabulator": (tabulated, Status.GRADED, (5, 0)),
    "crasher": (edit("answer-4-c1", source='answer("4.c1", mse=1/0)'), Status.GRADED, (0, 2)),
    "misnamer": (edit("answer-4-c1", source='answer("4.C", mse=1)'), Status.GRADED, (0, 2)),
    "scribbler": (edit("write-4-r1-recommendation", source="Rebuild."), Status.GRADED, (5, 2)),
    "retyper": (as_markdown, Status.ATTENTION, (None, 2)),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("course"))
    command(root, "missmark", "assign", "hw", "--problems", "4.c1,4.f1,4.r1,net-premium")
    for student, (befall, _, _) in CLASS.items():
        notebook = solved(root, student)
        befall(notebook)
        hand_in(root, student, "hw", notebook)
    hand_in(root, "5150", "hw", solved(root, "klee"))
    enrol(open_course(root), [Student("5150", username="klee")])
    hand_in(root, "borrower", "hw", solved(root, "tidy"))
    last_year = new_course(tmp_path_factory.mktemp("last-year"))
    assign(last_year, "hw", problems=["4.c1", "4.f1", "4.r1", "net-premium"])
    hand_in(root, "repeater", "hw", solved(last_year, "repeater"))
    command(root, "missmark", "grade", "hw")
    return root


@pytest.mark.parametrize("student", CLASS)
def test_each_student_gets_the_marks_they_earned(graded, student):
    _, status, expected = CLASS[student]
    marks = scores(graded, "hw")[student]
    assert (marks["missmark-4-c1"], marks["missmark-4-f1"]) == expected
    assert status in (None, outcomes(open_course(graded), "hw")[student].status)


def test_another_students_id_or_another_release_is_flagged(graded):
    found = outcomes(open_course(graded), "hw")
    assert found["borrower"].status is Status.ATTENTION
    assert "'tidy'" in found["borrower"].causes[0]
    assert found["repeater"].status is Status.FAILED
    assert set(scores(graded, "hw")["repeater"].values()) == {None}


def test_a_students_own_username_serves_as_their_id(graded):
    assert outcomes(open_course(graded), "hw")["5150"].status is Status.GRADED
    assert scores(graded, "hw")["5150"]["missmark-4-c1"] == 5


def test_marks_lost_to_an_error_in_the_answers_cell_are_explained(graded):
    (note,) = outcomes(open_course(graded), "hw")["crasher"].notes
    assert "4.c1 stopped, so it earns nothing (ZeroDivisionError" in note
    assert "4.c1 stopped" in outcomes(open_course(graded), "hw")["misnamer"].notes[0]


def test_an_essay_in_the_wrong_cell_waits_for_a_person(graded):
    marks = {who: each["written-4-r1-recommendation"] for who, each in scores(graded, "hw").items()}
    assert (marks["scribbler"], marks["tidy"]) == (None, 0)


def test_the_release_holds_questions_and_nothing_more(graded):
    assert [path.name for path in (graded / "release/hw").iterdir()] == ["hw.ipynb"]
    plan = Plan.load(graded, "hw")
    text = (graded / "release/hw/hw.ipynb").read_text("utf-8")
    assert plan.packed_pool in text
    text += json.dumps(vars(Pool.unpack(plan.packed_pool)), ensure_ascii=False)
    secrets = [(graded / ".missmark/secret").read_text(), "HIDDEN", "averaging-rmses"]
    for problem_id in plan.problems:
        problem = plan.problem_for("tidy", problem_id)
        secrets += [str(problem.seed), *problem.hint_steps()]
    assert [secret for secret in secrets if secret in text] == []
    papers = {str([plan.problem_for(f"s{n}", id).given for id in plan.problems]) for n in range(30)}
    assert len(papers) >= 27  # the secret is random, so two papers may rarely coincide


def test_a_student_is_told_what_is_readable_and_not_what_is_right(graded, tmp_path):
    notebook = solved(graded, "tidy")
    cell(notebook, "answer-4-c1").source = 'answer("4.c1", mse=1234, rmse="3,22")'
    notebook.cells.append(new_code_cell("import missmark; missmark.solution('4.c1')"))
    executed = check.run(notebook, tmp_path)
    assert check.errors_in(executed) == []
    said = str([each.get("outputs") for each in executed.cells])
    assert "Unreadable: rmse." in said
    assert "not part of a graded paper" in said
    assert "correct" not in said.lower()


def test_a_corrected_key_takes_one_command_and_lists_whose_marks_changed(tmp_path):
    root = new_course(tmp_path)
    assign(root, "hw", problems=["4.c1", "4.f1", "net-premium"], points="net-premium=10")
    hand_in(root, "tidy", "hw", solved(root, "tidy"))
    own = root / "problems/premium.py"
    own.write_text(OWN.replace("self.pure / (1 -", "self.pure / (2 -"), encoding="utf-8")
    command(root, "missmark", "grade", "hw")
    assert scores(root, "hw")["tidy"]["missmark-net-premium"] == 5
    own.write_text(OWN, encoding="utf-8")
    assert "tidy" in command(root, "missmark", "grade", "hw")
    assert scores(root, "hw")["tidy"]["missmark-net-premium"] == 10
    with pytest.raises(MissmarkError, match="handed in"):
        assign(root, "hw", problems=["4.c1"])


def test_a_lesson_goes_through_nbgraders_own_commands(tmp_path):
    root, lesson = new_course(tmp_path), catalogue.lesson(4)
    authored = jupytext.read(ROOT / "solutions" / f"{lesson.notebook}.md")
    (root / "source/four").mkdir(parents=True)
    nbformat.write(authored, root / "source/four/four.ipynb")
    command(root, "nbgrader", "generate_assignment", "four")
    release = nbformat.read(root / "release/four/four.ipynb", 4)
    assert "SOLUTION" not in str(release)
    hand_in(root, "idle", "four", release)
    worked = nbformat.read(catalogue.notebooks_folder() / f"{lesson.notebook}.ipynb", 4)
    worked.cells += [c for c in authored.cells if "BEGIN SOLUTION" in c.source]
    hand_in(root, "keen", "four", worked)
    command(root, "nbgrader", "autograde", "four")
    totals = {student: sum(marks.values()) for student, marks in scores(root, "four").items()}
    assert totals == {"idle": 0, "keen": sum(each.sheet.max_score for each in lesson.exercises)}


def test_without_our_configuration_no_marks_are_awarded(graded, tmp_path):
    for kept in "source", "submitted/tidy":
        shutil.copytree(graded / kept, tmp_path / kept)
    command(tmp_path, "nbgrader", "generate_assignment", "hw")
    command(tmp_path, "nbgrader", "autograde", "hw")
    assert set(scores(tmp_path, "hw")["tidy"].values()) == {0}


def test_points_add_up_to_the_total_asked_for():
    problems = [catalogue.find(id) for id in ("4.c1", "4.f1", "4.r1")]
    assert sum(cell_points(problems, "100").values()) == pytest.approx(100)
    for bad in "0", "nan", "ten", "5.c1=2", "0.01":
        with pytest.raises(MissmarkError):
            cell_points(problems, bad)


@pytest.mark.parametrize(
    "options",
    [
        {"name": "../hw", "lessons": [4]},
        {"name": "hw"},
        {"name": "hw", "problems": ["absent"]},
        {"name": "hw", "problems": ["7.c2"]},
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, options):
    root = new_course(tmp_path / "course")
    with pytest.raises(MissmarkError):
        assign(root, **options)
    assert list(tmp_path.rglob("*.ipynb")) == []


def test_preview_passes_the_manuals_example_and_finds_what_is_wrong_with_others(tmp_path):
    root = new_course(tmp_path)
    (preview,) = previews(root, "net-premium", 30)
    assert (preview.faults, preview.distinct > 20) == ([], True)
    own = root / "problems/premium.py"
    own.write_text(OWN.replace("self.severity", "self.sevrity"), encoding="utf-8")
    with pytest.raises(MissmarkError, match=r"premium.py, line \d+.*sevrity"):
        previews(root, str(own), 3)
    own.write_text(OWN.replace("p.pure * (1 + p.expenses / 100)", "p.premium"), encoding="utf-8")
    with pytest.raises(MissmarkError, match="too close to the key"):
        previews(root, "net-premium", 3)
