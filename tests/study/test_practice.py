import os
import re
import subprocess
import sys
import time
from random import Random

import pytest

from driving import run
from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.audit import audit, right_answers
from missmark.problems.exams import find_exam, styles
from missmark.problems.markup import to_html
from missmark.study.practice.choosing import topics
from missmark.study.practice.drill import Drill
from missmark.study.practice.record import FILE, Record, current_record
from missmark.study.practice.sitting import Sitting


def test_every_topic_gives_questions_that_can_be_answered_in_full():
    drill = Drill(Record(None), "all", Random(1))
    for topic in topics():
        drill.go_to(topic)
        assert topic in ("review", "all", drill.problem.skill, drill.problem.id[0])
        result = drill.steps.check(right_answers(drill.problem))
        assert result.score == result.max_score > 0


def test_a_code_brings_its_variant_back():
    first = Drill(Record(None), "4").problem
    assert Drill(Record(None), first.code.upper()).problem.handout == first.handout


@pytest.mark.parametrize("topic", ["nonsense", "4.z9", "4.f1", "4.r1"])
def test_what_cannot_be_drilled_is_refused(topic):
    with pytest.raises(MissmarkError):
        Drill(Record(None), topic)


def test_the_drill_in_a_terminal(workbook):
    problem = catalogue.find("4.c1-7")
    first, *rest = right_answers(problem).values()
    wrong = problem.wrong_values["complex_sse"]["unsquared-term"]
    said = run("drill", "4.c1-7", "--count", "1", typing=["hint", "3,2", wrong, first, *rest])
    for expected in "Couldn't read", "[unsquared-term]", "5 of 5 marks":
        assert expected in said
    assert "over 1 question" in run("progress")


@pytest.mark.parametrize("exam", styles().values(), ids=styles())
def test_each_exam_is_sound_and_asks_every_part_once(exam):
    assert list(audit(exam, range(15))) == []
    assert sorted(name for task in exam.tasks for name in task.parts) == sorted(exam.parts)
    assert {task.skill for task in exam.tasks} <= set(catalogue.skills())
    assert exam.handout.written


def test_an_exam_in_a_terminal_carries_on_after_quitting(workbook):
    exam = find_exam("costs-3")
    answers = right_answers(exam) | {
        "advice_note": "Keep it.\nThe mix moved.\n",
        "mse": "400",
        "rmse": "20",
    }
    lines = [answers[name] for task in exam.tasks for name in task.parts]
    said = run("exam", "costs-3", typing=[*lines[:4], "quit"])
    assert "Correct" not in said
    assert "Not yet" not in said
    run("exam", "rating", typing=["quit"])
    said = run(
        "exam", "costs", typing=["", "", "", "", *lines[4:], "done", "y", "y", "n", "n", "n"]
    )
    assert "Follow-through" in said and "You wrote: Keep it. The mix moved." in said
    assert f"Checked parts: {exam.handout.max_score - 1} of {exam.handout.max_score}" in said
    assert "marked by you: 2 of 5" in said


def test_only_what_was_typed_in_time_counts(workbook):
    exam = find_exam("costs-3")
    sitting = Sitting.start(current_record(), exam, minutes=1e-4)
    sitting.write("mae", right_answers(exam)["mae"], when=sitting.started)
    sitting.write("mse", right_answers(exam)["mse"], when=sitting.started + 1)
    time.sleep(0.01)
    assert (sitting.is_over(), sitting.late, sitting.result.score) == (True, True, 1)


def test_two_kernels_on_one_sitting_keep_each_others_answers(workbook):
    first = Sitting.start(current_record(), find_exam("costs-3"))
    second = Sitting.latest(Record(workbook / FILE))
    first.write("mae", "1")
    second.write("mse", "2")
    second.hand_in()
    first.write("mse", "3")
    assert first.answers == second.answers == {"mae": "1", "mse": "2"}


def test_piped_output_survives_the_encoding_of_windows(workbook):
    script = "import missmark; missmark.solution('5.w1'); print('μ ≈ −2')"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert said.split()[-3:] == [b"mu", b"~", b"-2"]


def test_the_printed_exam_has_no_key(workbook):
    run("exam", "costs-3", "--print", "out")
    exam = find_exam("costs-3")
    key = to_html(exam.parts["pooled_rmse"].key_text(exam), inline=True)
    printed = (workbook / "out/exam-costs-3-key.html").read_text(encoding="utf-8")
    assert key in printed
    assert len(re.findall(r"<em>\(\d marks?\)</em>", printed)) == len(exam.parts)
    assert key not in (workbook / "out/exam-costs-3-paper.html").read_text(encoding="utf-8")


def test_practice_before_the_workbook_was_made_is_kept(workbook, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    run("drill", "Lesson 04", "--count", "1", typing=["solution"])
    run("study", "--no-open")
    assert "after 1 attempt" in run("progress") and not (home / FILE).exists()
