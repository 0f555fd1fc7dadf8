"""The forms' Python, driven by the requests that their script sends."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

import missmark
from driving import Tab
from missmark.errors import MissmarkError
from missmark.problems.audit import right_answers
from missmark.problems.exams import find_exam
from missmark.study.forms.drill_form import DrillForm
from missmark.study.forms.exam_form import ExamForm
from missmark.study.practice import notebook
from missmark.study.practice.drill import Drill
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.sitting import Sitting

MAE, MSE = (right_answers(find_exam("costs-3"))[name] for name in ("mae", "mse"))


@pytest.fixture
def kernel(workbook):
    """Makes a record as a new kernel would, knowing only what is in the file."""
    return lambda: Record(workbook / FILE)


@pytest.fixture
def sitting(kernel):
    tab = Tab(ExamForm(kernel()))
    tab.press("start", code="costs-3")
    return tab


def test_a_new_kernel_has_the_latest_answers_and_marks_what_it_shows(kernel, sitting):
    sitting.type(mse="1", mae="6.5")
    second = Tab(ExamForm(kernel()))
    second.type(mse="400", rmse="20")
    assert sitting.send()["values"] == {"mse": "400", "mae": "6.5", "rmse": "20"}
    sitting.hand_in()
    second.type(mse="64.1")
    assert 'value="400"' in second.html
    assert "Right, given your 1(c)" in second.html


def test_a_locked_record_is_reported_until_it_saves(kernel, sitting):
    sitting.type(mse="1")
    with closing(sqlite3.connect(sitting.form.record.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        reply = sitting.type(mae="2")
    assert (reply["saved"], reply["values"]) == (False, {"mse": "1", "mae": "2"})
    assert "Not saved" in reply["slots"]["notice"]
    reply = sitting.send()
    assert (reply["saved"], reply["slots"]["notice"]) == (True, "")
    assert Sitting.latest(kernel()).answers == {"mse": "1", "mae": "2"}


def test_an_old_draft_fills_a_gap_but_undoes_nothing_newer(sitting):
    sitting.type(mse="new")
    assert sitting.type(age=600, mse="old", mae="old")["values"] == {"mse": "new", "mae": "old"}


def test_time_running_out_is_announced_and_a_draft_typed_in_time_counts(
    kernel, sitting, monkeypatch
):
    page, ends = sitting.page, time.time() + sitting.form.sitting.seconds_left
    monkeypatch.setattr(time, "time", lambda: ends - 200)
    assert "five minutes" in sitting.send()["slots"]["alert"]
    monkeypatch.setattr(time, "time", lambda: ends + 100)
    drafts = [
        {"page": page, "field": "mae", "value": MAE, "age": 150},
        {"page": page, "field": "mse", "value": MSE, "age": 50},
    ]
    html = ExamForm(kernel()).respond({"drafts": drafts})["html"]
    assert "Time is up, so your exam was handed in as it stood: 1 of" in html


def test_handing_in_takes_a_second_different_button(sitting):
    sitting.press("hand_in")
    for _ in range(2):
        assert "1(a)" in sitting.press("confirm")["slots"]["confirm"]
    assert not sitting.form.sitting.handed_in


def test_sitting_an_exam_again_keeps_the_earlier_sitting(kernel, sitting):
    sitting.type(mae=MAE)
    sitting.hand_in()
    sitting.press("choose")
    sitting.press("start", code="costs-3", minutes="75")
    assert sitting.reply["values"] == {}
    sitting.hand_in()
    sitting.press("choose")
    later, earlier = Sitting.all(kernel())
    assert (later.seconds, f'value="{earlier.id}"' in sitting.html) == (4500, True)
    assert "Checked parts: 1 of" in sitting.press("look", earlier.id)["slots"]["bar"]


def test_the_printed_key_is_that_of_the_printed_exam(kernel):
    tab = Tab(ExamForm(kernel()))
    exam = tab.press("print", "exam")["print"]
    assert f'value="{tab.form.code}"' in tab.html
    key = tab.press("print", "key", code=tab.form.code)["print"]
    assert all(f"Exam {tab.form.code}:" in each for each in (exam, key))


@pytest.mark.parametrize("minutes", ["soon", "0", "-5", "nan", "1e9"])
def test_a_bad_time_is_refused_and_nothing_is_stored(kernel, minutes):
    tab = Tab(ExamForm(kernel()))
    assert "number of minutes" in tab.press("start", minutes=minutes)["slots"]["refusal"]
    assert Sitting.all(kernel()) == []


@pytest.mark.parametrize(
    ("arguments", "style", "minutes"),
    [
        (["rating"], "rating", None),
        ([75], "", 75),
        ([None, "75"], "", 75),
        (["costs-3"], "costs", None),
    ],
)
def test_what_exam_accepts(monkeypatch, arguments, style, minutes):
    shown = []
    monkeypatch.setattr(notebook, "show_form", shown.append)
    missmark.exam(*arguments)
    assert (shown[0].style, shown[0].minutes) == (style, minutes)


@pytest.mark.parametrize("arguments", [["pricing"], [[75]], [None, True], ["rating", -1]])
def test_what_exam_refuses(arguments):
    with pytest.raises(MissmarkError):
        missmark.exam(*arguments)


def test_the_drill_reopens_where_it_was_left_until_it_is_finished(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "review")))
    tab.press("code", code="4.c1-7")
    tab.type(mse="12")
    tab.press("hint")
    again = Tab(DrillForm(Drill(kernel(), "review")))
    assert (again.reply["values"], again.form.drill.hints_shown) == ({"mse": "12"}, 1)
    again.type(**right_answers(again.form.drill.problem))
    assert "5 of 5 marks" in again.press("check")["slots"]["total"]
    assert "4.c1-7" not in Tab(DrillForm(Drill(kernel(), "review"))).html


def test_changing_the_drill_and_back_finds_what_was_typed(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "4.c1-5071")))
    tab.type(mse="7")
    assert tab.press("style", "exam")["values"] == {}
    assert tab.press("style", "steps")["values"] == {"mse": "7"}
    assert tab.press("topic", "2")["values"] == {}
    assert tab.press("code", code="4.c1-5071")["values"] == {"mse": "7"}
    assert tab.press("next")["values"] == {}


def test_the_topic_list_shows_what_is_being_drilled(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "2")))
    assert "no topic" in tab.press("code", code="<b>")["slots"]["refusal"]
    assert "<b>" not in tab.reply["slots"]["refusal"]
    tab.press("next")
    assert '<option value="2" selected>' in tab.html
    tab.press("code", code="4.c1-7")
    tab.press("next")
    assert '<option value="4.c1" selected>' in tab.html
    assert tab.html.split("</select>")[0].count(" selected") == 1


def test_lessons_and_forms_need_no_jupyter_or_pandas():
    script = """
import sys
sys.modules.update(dict.fromkeys(["IPython", "anywidget", "ipywidgets", "pandas", "nbformat"]))
from missmark.study import session
from missmark.study.forms import drill_form, exam_form
record = exam_form.Record(None)
for form in drill_form.DrillForm(drill_form.Drill(record, "4")), exam_form.ExamForm(record):
    print(form.respond({})["html"])
"""
    shown = subprocess.check_output([sys.executable, "-Xutf8", "-c", script])
    assert b"Next question" in shown
    assert b"Choose an exam" in shown
