"""It is nbgrader: the same marks, the same settings, and the same code under either command."""

import shutil
import subprocess
import sys

import pytest

from grading.courses import CONFIGURED, Course, answer, check, setup
from missmark.errors import MissmarkError

GRADES = (
    "SELECT a.student_id, a.timestamp, n.late_submission_penalty, c.name, g.auto_score, "
    "g.needs_manual_grade FROM grade g JOIN base_cell c ON c.id = g.cell_id "
    "JOIN submitted_notebook n ON n.id = g.notebook_id "
    "JOIN submitted_assignment a ON a.id = n.assignment_id ORDER BY 1, 4"
)
COMMENTS = (
    "SELECT c.name, auto_comment FROM comment JOIN base_cell c ON c.id = cell_id ORDER BY 1, 2"
)


def test_the_gradebook_and_files_are_those_of_stock_nbgrader(small, tmp_path):
    course, paper = small("c.LateSubmissionPlugin.penalty_method = 'zero'")
    course.query("UPDATE assignment SET duedate = '2030-01-01 00:00:00.000000'")
    late = {"timestamp.txt": "2030-01-02 00:00:00 UTC", "notes/a.txt": "a"}
    course.submit("late", {"hw.ipynb": paper.write(a="x = 1\nopen('made', 'w').close()"), **late})
    course.submit("blank", course.blank())
    shutil.copy(course.root / "gradebook.db", tmp_path / "empty.db")

    def result():
        files = {(path, path.stat().st_mode) for path in (course.root / "autograded").rglob("*")}
        return course.query(GRADES), course.query(COMMENTS), files

    course.nbgrader()
    stock = result()
    assert course.standings()["late"].status == "not graded"
    shutil.copy(tmp_path / "empty.db", course.root / "gradebook.db")
    shutil.rmtree(course.root / "autograded")
    course.grade()
    assert result() == stock
    assert ("late", "2030-01-02 00:00:00.000000", 1, "tx", 1, 0) in stock[0]

    course.query("UPDATE submitted_assignment SET extension = '1970-01-03 00:00:00.000000'")
    assert course.grade().graded == []
    assert {row[2] for row in course.query(GRADES)} == {None}


@pytest.mark.parametrize("command", ["missmark", "nbgrader"])
def test_either_command_is_sandboxed_and_records_outcomes(small, command):
    course, paper = small(CONFIGURED + "c.Sandbox.disk_mb = 7")
    canary = course.source / "hw.ipynb"
    course.submit("damaged", {"hw.ipynb": "{"})
    paths = [str(canary), "../../../gradebook.db", "link.txt", "../../../submitted"]
    looks = f"import os\nx = 1 + any(map(os.path.exists, {paths}))\n"
    looks += "y = 2 + ('assert y ' + '== 2' in open('hw.ipynb').read())"
    (course.submit("looks", paper.write(a=looks)) / "link.txt").symlink_to(canary)
    limit = "import resource as r\nx, y = 1, 2 * (r.getrlimit(r.RLIMIT_FSIZE)[0] >> 20 == 7)"
    course.submit("renamed", {"hw (1).ipynb": paper.write(a=limit)})
    if command == "missmark":
        course.grade()
    else:
        autograde = [sys.executable, "-m", "nbgrader", "autograde", "hw"]
        subprocess.run(autograde, cwd=course.root, check=True, capture_output=True)
    assert course.scores("renamed") == course.scores("looks") == {"tx": 1, "ty": 1, "why": None}
    assert set(course.scores("damaged").values()) == {None}
    sound = dict.fromkeys(["renamed", "looks"], "awaiting manual marks")
    assert course.statuses() == sound | {"damaged": "failed"}


def test_the_courses_own_settings_and_steps_apply(tmp_path):
    config = """
from nbgrader.preprocessors import NbGraderPreprocessor
class Stamp(NbGraderPreprocessor):
    def preprocess(self, nb, resources):
        if resources["nbgrader"]["student"] == "breaks": raise ValueError("<b>own step</b>")
        if resources["nbgrader"]["student"] == "kills": __import__("os")._exit(1)
        nb.metadata.stamp = resources["nbgrader"]["student"]
        return nb, resources
c.Autograde.autograde_preprocessors.prepend([Stamp])
c.Autograde.exclude_overwriting = {"hw": ["own.py"]}
c.CourseDirectory.student_id_exclude = "excluded"
c.Sandbox.readable = ["../shared"]
"""
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/n").write_text("5")
    first = [
        setup("s", f"import own, os\nn = open('{tmp_path}/shared/n').read()"),
        answer("a", "open('made', 'w').write(n)"),
        check("t1", "assert own.value == 1 and os.environ['NBGRADER_EXECUTION'] == 'autograde'"),
    ]
    second = [check("t2", "assert open('made').read() == '5'")]
    course = Course(tmp_path / "c", {"one": first, "two": second}, config, {"own.py": "value = 0"})
    one = course.blank("one").write(a="open('made', 'w').write(n)")
    files = {"one.ipynb": one, "two.ipynb": course.blank("two"), "own.py": "value = 1"}
    for student in ("a", "breaks", "excluded", "kills"):
        course.submit(student, files)
    course.submit("half", {"part 1.ipynb": one, "own.py": "value = 1"})
    outcomes = course.grade().ledger.standings
    assert course.scores("a") == {"t1": 1, "t2": 1}
    assert course.scores("half") == {"t1": 1, "t2": 0}
    assert "not handed in" in outcomes["half"].grading.notes[-1]
    assert course.autograded("a", "two").metadata.stamp == "a"
    assert "excluded" not in outcomes
    assert outcomes["breaks"].status == outcomes["kills"].status == "failed"
    assert "&lt;b&gt;own step" in course.autograded("breaks", "one").cells[0].source


def test_a_setup_cell_that_the_sandbox_breaks_gives_no_zeros(tmp_path):
    (tmp_path / "n").write_text("5")
    cells = [setup("s", f"n = open('{tmp_path}/n').read()"), check("t", "assert n == '5'")]
    course = Course(tmp_path / "c", {"hw": cells})
    course.submit("a", course.blank())
    [remark] = course.grade().remarks
    assert (
        "fails t here" in remark and "FileNotFoundError" in remark and "Sandbox.readable" in remark
    )
    assert course.scores("a") == {"t": None}
    (course.root / "nbgrader_config.py").write_text(f"c.Sandbox.readable = ['{tmp_path}/n']")
    assert not course.grade().remarks and course.scores("a") == {"t": 1}


def test_tests_that_were_never_reached_are_unknown(small):
    course, paper = small("c.Sandbox.notebook_seconds = 1.5")
    course.submit("a", paper.insert("import time; time.sleep(20)", "tx"))
    assert "ran out" in course.grade().ledger.standings["a"].causes[0]
    assert course.scores("a") == {"tx": 1, "ty": None, "why": None}


def test_another_language_is_refused(tmp_path):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    course = Course(tmp_path, {"hw": [check("t", "stopifnot(TRUE)")]}, kernel=kernel)
    with pytest.raises(MissmarkError, match="written in R"):
        course.grade()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("c.Sandbox.memory_mb = 'lots'", "memory_mb"),
        ("1 / 0", "can't be loaded"),
        (
            "from nbgrader.preprocessors import Execute\nclass Own(Execute): pass\n"
            "c.Autograde.autograde_preprocessors = [Own]",
            "outside the sandbox",
        ),
    ],
)
def test_a_bad_setting_is_refused(small, config, message):
    course, _ = small()
    (course.root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}")
    with pytest.raises(MissmarkError, match=message):
        course.grade()
