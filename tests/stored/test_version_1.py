"""What version 1 stored must always open. The samples are simulated, and are never regenerated."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from missmark.cli import main
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.sitting import Sitting
from term.courses import Course

SAMPLES = Path(__file__).with_name("v1")


def restore(dump, database):
    with closing(sqlite3.connect(database)) as db:
        db.executescript((SAMPLES / dump).read_text(encoding="utf-8"))


def test_a_course_regrades_to_the_same_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "course", tmp_path / "course"))
    restore("gradebook.sql", "gradebook.db")
    for command in ["grade", "hw"], ["export", "hw"]:
        result = CliRunner().invoke(main, command)
        assert result.exit_code == 0, result.output
    (row,) = csv.DictReader(Path("exports/hw.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row[each] for each in ("student_id", "4.c2", "late_penalty", "score")] == [
        "001",
        "4",
        "1",
        "3",
    ]


@pytest.fixture
def term(tmp_path):
    """A paper, a lesson and a plain assignment, with manual marks, an extension and a flag."""
    course = Course(shutil.copytree(SAMPLES / "term", tmp_path / "term"))
    restore("term.sql", course.root / "gradebook.db")
    return course


@pytest.mark.parametrize("name", ["hw1", "lesson", "ps"])
def test_a_term_exports_the_same_scores_with_no_regrade(term, name):
    exported = list(csv.reader(term.read(f"exports/{name}.csv").splitlines()))
    note = exported[0].index("note")
    for _ in range(2):
        assert [row[:note] + row[note + 1 :] for row in term.table(name=name)] == [
            row[:note] + row[note + 1 :] for row in exported
        ]
        assert f"Ran {int(name == 'hw1')};" in term.run("grade", name)  # the failure is tried again
    term.run("feedback", name)
    term.run("report", name)


def test_a_term_carries_on(term):
    assert "0 unmatched" in term.collect(
        {"HW_sim1_attempt_2026-03-05-12-00-00_hw1.ipynb": term.submitted()["001"]}
    )
    assert term.run("attempts", "hw1", "001").count("\n") == 3 and len(term.earlier("001")) == 1
    term.run("assign", "hw1", "--points", "100")
    term.run("grade", "hw1", "--force")
    scores = [float(term.score(each)) for each in ("001", "002", "003")]
    assert scores == pytest.approx([83.3, 65.3, 63.3], abs=0.1)
    term.run("feedback", "hw1")
    assert "Name the mix." in term.read("feedback/001/hw1/hw1.html")
    assert "SystemExit" in term.read("nbgrader_config.py")
    term.run("assign", "lesson", "--due", "2099-01-01", "--timezone", "UTC")
    assert term.score("001", "lesson") == "4.94"


def test_work_that_was_out_of_date_stays_so(term):
    term.write("source/ps/ps.ipynb", term.read("source/ps/ps.ipynb").replace("x == 1", "x == 2"))
    term.write(
        "submitted/001/hw1/hw1.ipynb",
        term.read("submitted/001/hw1/hw1.ipynb").replace("An essay", "New"),
    )
    assert (term.score("002", "ps"), term.score("001"), term.score("002")) == ("", "", "6.532")
    assert "001: The manual mark of 5" in term.run("grade", "hw1")


def test_a_record_keeps_its_attempts_schedule_and_exam(tmp_path):
    restore("progress.sql", tmp_path / FILE)
    record = Record(tmp_path / FILE)
    assert record.recurring_mistakes() == {"averaging-rmses": 2}
    assert len(record.due_times()) == 2
    result = Sitting.latest(record).result
    assert result.score == result.max_score
    assert record.news() == ""
