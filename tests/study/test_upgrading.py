"""Records of version 1, made from the stored sample."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from missmark import score
from missmark.study.forms.exam_form import ExamForm
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.sitting import Sitting

SAMPLE = Path(__file__).parents[1] / "stored/v1/progress.sql"


@pytest.fixture
def old(workbook):
    with closing(sqlite3.connect(FILE, isolation_level=None)) as db:
        db.executescript(SAMPLE.read_text(encoding="utf-8"))
        yield db


def change_exam(db, **changes):
    (state,) = db.execute("SELECT state FROM exams").fetchone()
    db.execute("UPDATE exams SET state = ?", [json.dumps(json.loads(state) | changes)])


def test_its_lesson_answers_score_and_its_blank_parts_count(old, capsys):
    for part, given in ("sse", "416"), ("mse", "52/5"):
        answers = json.dumps({part: [given, "correct"]})
        insert = "INSERT INTO attempts VALUES (NULL, 1, '4.c1', '4.c1', 'pooling', ?, '[]', 1, 1)"
        old.execute(insert, [answers])
    score(4)
    assert "Score: 2 of" in capsys.readouterr().out
    record = Record(Path(FILE))
    assert record.latest_tests("pooling", 9) == [("4.c1", 2, 5), ("4.c1-2", 0, 5), ("4.c1-1", 0, 5)]
    assert record.read("SELECT count(*) FROM attempts") == [(4,)]
    assert old.execute("PRAGMA user_version").fetchone() == (2,)


def test_its_exam_keeps_answers_and_ticks(old):
    change_exam(old, handed_in=True, rubric_met={"advice_note": [0, 2]})
    sitting = Sitting.latest(Record(Path(FILE)))
    assert (sitting.answers["mse"], sitting.late) == ("64.1", False)
    assert "2 of 5" in sitting.totals()[1]


@pytest.mark.parametrize("seconds", ["rating" * 60, "75" * 60, -60, float("inf"), [75] * 60])
def test_a_bad_time_allowed_becomes_the_papers_own(old, seconds):
    change_exam(old, seconds=seconds)
    form = ExamForm(Record(Path(FILE)))
    assert "64.1" in json.dumps(form.respond({}))
    assert form.sitting.seconds == 60 * form.sitting.exam.minutes


def test_it_is_read_even_while_it_cannot_be_written(old):
    old.execute("BEGIN IMMEDIATE")
    assert Sitting.latest(Record(Path(FILE))).answers["mse"] == "64.1"
    assert old.execute("PRAGMA user_version").fetchone() == (1,)
