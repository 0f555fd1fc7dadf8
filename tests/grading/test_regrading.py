import shutil

import nbformat
import pytest
from nbgrader.converters import GenerateAssignment

from grading.courses import CONFIGURED, Course, answer, check
from missmark.course.grading import summary
from missmark.errors import MissmarkError

AUTOTESTS = """python3:
  dispatch: "type({{snippet}})"
  normalize: "str({{snippet}})"
  check: "assert {{snippet}} == '{{value}}'"
  templates: {default: [{test: "{{snippet}}", fail: "no"}]}
"""


def add_to_source(course, cell):
    source = nbformat.read(course.source / "hw.ipynb", 4)
    source.cells.append(cell)
    nbformat.write(source, course.source / "hw.ipynb")


def mark_by_hand(course, student, **marks):
    """As Formgrader saves them."""
    with course.gradebook() as gradebook:
        for name, mark in marks.items():
            grade = gradebook.find_grade(name, "hw", "hw", student)
            grade.manual_score, grade.needs_manual_grade = mark, False
        gradebook.find_comment("why", "hw", "hw", student).manual_comment = "Good."
        gradebook.db.commit()


def test_only_what_has_changed_is_run_again(small):
    course, paper = small()
    paper = paper.write(why="")
    for student in "abc":
        course.submit(student, paper)
    assert set(course.statuses().values()) == {"not graded"}
    assert sorted(course.grade().graded) == ["a", "b", "c"]
    course.submit("a", paper)
    assert course.grade().graded == []
    course.submit("b", paper.write(a="x, y = 1, 0"))
    shutil.rmtree(course.root / "autograded/c")
    assert course.statuses() == {"a": "graded", "b": "not graded", "c": "graded"}
    result = course.grade()
    assert sorted(result.graded) == ["b", "c"]
    assert "  b: 2 -> 1 (ty)" in summary.summary_lines(result)
    assert len(course.grade(force=True).graded) == 3
    (course.source / "data.csv").write_text("")
    assert set(course.statuses().values()) == {"not graded"}
    (course.source / "data.csv").rename(course.source / ".DS_Store")
    course.edit_source("A model answer", "A better answer")
    course.edit_source("x, y = 1, 2", "x = 1; y = 2")
    assert set(course.statuses().values()) == {"graded"}


def test_a_test_corrected_in_the_source_is_used(small):
    course, paper = small()
    course.submit("a", paper)
    course.submit("b", paper.write(a="x, y = 1, 3"))
    course.grade()
    course.edit_source("y == 2", "y == 3")
    course.edit_source("x, y = 1, 2", "x, y = 1, 3")
    course.edit_source('"points": 1', '"points": 4')
    result = course.grade()
    assert result.remarks == ["Using the source's newer version of tx, ty."]
    assert course.scores("a") == {"tx": 4, "ty": 0, "why": None}
    assert course.scores("b") == {"tx": 4, "ty": 4, "why": None}
    assert not result.ledger.standings["a"].grading.notes
    with course.gradebook() as gradebook:
        assert gradebook.find_submission("hw", "b").max_score == 10

    add_to_source(course, check("added", "assert x == 1"))
    course.grade()
    assert course.scores("a") == {"tx": 4, "ty": 0, "why": None, "added": 1}


@pytest.mark.parametrize("config", ["", CONFIGURED])
def test_a_manual_mark_follows_the_points_whoever_changes_them(small, config):
    course, paper = small(config)
    course.submit("a", paper)
    course.grade()
    mark_by_hand(course, "a", why=1.5)
    course.edit_source('"points": 2', '"points": 8')
    course.nbgrader(GenerateAssignment)
    assert course.standings()["a"].score == 2 + 6
    assert course.autograded("a").cells[-1].metadata.nbgrader.points == 8
    assert course.query("SELECT max(manual_score) FROM grade") == [(6,)]


def test_generate_assignment_can_add_a_test_once_there_are_marks(small):
    course, paper = small(CONFIGURED)
    course.submit("a", paper)
    course.grade()
    add_to_source(course, check("added", "x"))
    course.nbgrader(GenerateAssignment)
    assert course.blank().text("added") == "x"
    assert course.grade().graded == ["a"] and course.scores("a")["added"] == 1


@pytest.mark.parametrize("accident", ["cut short", "replaced by the release", "deleted"])
def test_an_accident_to_the_source_weakens_no_test(small, accident):
    course, paper = small()
    course.submit("a", paper.write(a="x, y = 1, 0"))
    course.grade()
    source, release = course.source / "hw.ipynb", course.root / "release/hw/hw.ipynb"
    if accident == "cut short":
        source.write_bytes(source.read_bytes()[:200])
        with pytest.raises(MissmarkError, match="cut short.*Nothing was graded"):
            course.grade(force=True)
        assert course.statuses() == {"a": "awaiting manual marks"}
    else:
        source.unlink() if accident == "deleted" else source.write_bytes(release.read_bytes())
        assert course.grade(force=True).graded == ["a"]
    assert course.scores("a") == {"tx": 1, "ty": 0, "why": None}


def test_manual_marks_outlast_a_regrade_and_a_stale_score_does_not(small):
    course, paper = small()
    course.submit("a", paper.write(a="x, y = 1, 0"))
    course.grade()
    mark_by_hand(course, "a", why=1.5, ty=0.5)
    assert course.grade(force=True).ledger.standings["a"].status == "graded"
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission("hw", "a")
        assert (submission.score, submission.needs_manual_grade) == (3, False)

    course.submit("a", {"hw.ipynb": ""})
    assert course.grade().ledger.standings["a"].status == "failed"
    assert set(course.scores("a").values()) == {None}

    course.submit("a", paper)
    (cause,) = course.grade().ledger.standings["a"].causes
    assert "0.5 for ty" in cause and "now scores 1" in cause
    assert course.grade(force=True).ledger.standings["a"].causes == [cause]
    course.query("UPDATE submitted_notebook SET flagged = 0")
    assert course.grade(force=True).ledger.standings["a"].status == "graded"

    course.submit("a", paper.write(why="On second thoughts."))
    assert "1.5 for why" in course.grade().ledger.standings["a"].causes[0]
    with course.gradebook() as gradebook:
        assert gradebook.find_comment("why", "hw", "hw", "a").comment == "Good."
        assert gradebook.find_grade("why", "hw", "hw", "a").manual_score == 1.5


def test_a_failure_is_settled_only_by_marks_and_a_cleared_flag(small):
    course, _ = small()
    course.submit("a", {"hw.ipynb": ""})
    course.grade()
    course.query("UPDATE submitted_notebook SET flagged = 0")
    assert course.statuses() == {"a": "failed"}
    mark_by_hand(course, "a", tx=1, ty=0, why=2)
    assert course.statuses() == {"a": "graded"}


@pytest.mark.parametrize("hashes", ["#", "###"])
def test_a_generated_test_is_kept_until_its_source_changes(tmp_path, hashes):
    cells = [answer("a", "x, y = 1, 2"), check("t", f"{hashes} AUTOTEST x")]
    course = Course(tmp_path, {"hw": cells}, files={"autotests.yml": AUTOTESTS})
    for student, values in {"right": "1, 2", "half": "1, 0", "wrong": "0, 0"}.items():
        course.submit(student, course.blank().write(a=f"x, y = {values}"))

    def scores():
        return {student: each.score for student, each in course.grade().ledger.standings.items()}

    generated = course.query("SELECT source FROM source_cell WHERE name = 't'")
    assert scores() == {"right": 1, "half": 1, "wrong": 0}
    assert course.query("SELECT source FROM source_cell WHERE name = 't'") == generated
    course.edit_source("AUTOTEST x", "AUTOTEST x; y")
    assert scores() == {"right": 1, "half": 0, "wrong": 0}
    course.edit_source("x, y = 1, 2", "x, y = 1, 0")
    assert scores() == {"right": 0, "half": 1, "wrong": 0}
