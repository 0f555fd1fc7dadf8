"""Attempts, identities and accidents, one step off the usual path."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from datetime import timedelta

import pytest

from missmark.course.ledger.ledger import editing
from missmark.course.ledger.opening import open_course
from term.courses import ROSTER, Course, rewritten, zipped


def blackboard(day, login="jgarcia"):
    return f"HW_{login}_attempt_2026-03-{day:02}-12-00-00_hw1.ipynb"


def settled(course, student="00101", mark=4):
    course.run("grade", "hw1")
    course.mark(student, mark)
    return course.score(student)


def nbgrader(course, *arguments, **options):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=course.root, capture_output=True, text=True, **options)


def test_an_extension_brings_in_the_attempt_that_was_too_late_and_can_be_withdrawn(course):
    course.run("deadline", "hw1", "--late-policy", "zero")
    first, second = course.paper("00101", "a", "median-before-abs"), course.paper("00101", "b")
    course.collect({blackboard(8): second})
    course.collect({blackboard(5): first})
    assert settled(course, mark=1) == "2"
    assert "missmark grade" in course.run("extend", "hw1", "00101", "--days", "2")
    assert course.submitted() == {"00101": second} and course.score("00101") == ""
    assert "1 for 4.r1 recommendation was given before" in course.run("grade", "hw1")
    assert settled(course) == "6"
    course.run("extend", "hw1", "00101", "--days", "0")
    course.run("grade", "hw1")
    assert course.score("00101") == "2"


def test_an_instructor_can_choose_the_attempt_and_give_its_time(course):
    first, second = course.paper("00101", "a"), course.paper("00101", "b")
    course.collect({blackboard(5): first, blackboard(8): second})
    assert "* 1. HW_jgarcia" in course.run("attempts", "hw1", "jgarcia", "--use", "1")
    assert "you chose otherwise" in course.collect({blackboard(8): second})
    assert course.submitted() == {"00101": first} and course.earlier("00101") == {second}
    assert "missing" in course.run("attempts", "hw1", "00101", "--use", "none")
    assert not course.submitted() and "no attempt 3" in course.refusal(
        "attempts", "hw1", "00101", "--use", "3"
    )
    course.run("attempts", "hw1", "00101", "--use", "latest", "--time", "2026-03-07 09:00")
    assert settled(course) == "5.4"


def test_the_same_answers_saved_again_and_sent_late_cost_nothing(course):
    work = course.paper("00101")
    again = json.loads(work)
    again["cells"].append({"cell_type": "code", "source": "2 + 2", "metadata": {}})
    course.collect({blackboard(5): work, blackboard(9): json.dumps(again, indent=4)})
    assert settled(course) == "6"


def test_a_later_paper_that_is_only_signed_does_not_count(course):
    signed = rewritten(course.release(), {"student-id": 'paper.sign("00101")\nx = 1'})
    course.collect({blackboard(4): course.paper("00101"), blackboard(5): signed})
    assert settled(course) == "6"


def test_the_first_time_of_a_file_stands_unless_the_instructor_gives_another(course):
    files = {"00101/hw1.ipynb": course.paper("00101")}

    def collect(day):
        return course.collect(
            files, "--times", course.write("t.csv", f"id,Submitted\n101,2026-03-0{day} 12:00")
        )

    collect(5)
    assert "handed in earlier too" in collect(8) and settled(course) == "6"
    course.run("attempts", "hw1", "00101", "--time", "2026-03-07 12:00")
    assert "the time that you gave it" in collect(5) and course.score("00101") == "5.4"


def test_a_repair_outlasts_the_original_sent_again_late(course):
    original = course.paper("00101", medae="12345")
    course.collect({blackboard(5): original})
    course.write("submitted/00101/hw1/hw1.ipynb", course.paper("00101"))
    course.collect({blackboard(9): original})
    assert settled(course) == "6"


def test_renaming_a_folder_moves_the_work_and_its_marks(graded):
    (graded.root / "submitted/00102").rename(graded.root / "submitted/00104")
    graded.run("grade", "hw1")
    marks = graded.marks()
    assert (marks["00102"]["status"], marks["00104"]["4.r1"]) == ("missing", "4")


def test_work_that_comes_after_its_feedback_is_flagged(graded):
    graded.run("feedback", "hw1")
    graded.collect(
        {"jgarcia/hw1.ipynb": graded.paper("00101"), "slee/hw1.ipynb": graded.paper("00103")},
        "--on-time",
    )
    assert settled(graded, "00103") == "6"
    assert "after the student's feedback" in graded.marks()["00101"]["note"]
    assert "graded 5" in graded.run("accept", "hw1", "00101")


@pytest.mark.parametrize(
    "name", ["garciajose_LATE_51_2_hw1.ipynb", "José García_7_assignsubmission_file/x"]
)
def test_an_old_sheet_does_not_date_a_newer_attempt(course, name):
    times = "--times", course.write("t.csv", "id,Submitted\n00101,2026-03-05 12:00\n")
    course.collect({name.replace("LATE_51_2", "51_1"): course.paper("00101", "a")}, *times)
    assert "the time in the sheet" in course.collect({name: course.paper("00101", "b")}, *times)
    assert settled(course) == "" and "hand-in time is not known" in course.marks()["00101"]["note"]


def test_unlabelled_work_first_seen_long_after_the_deadline_is_noted_or_held(course):
    assert "first seen long after" in course.collect(
        {"garciajose_51_1_a.ipynb": course.paper("00101")}
    )
    assert settled(course) == "6" and "first seen on" in course.marks()["00101"]["note"]
    with editing(open_course(course.root), "hw1") as ledger:  # a week goes by
        ledger.facts.collected[0] -= timedelta(days=7)
        ledger.entry("00101").attempts[0].seen -= timedelta(days=7)
    files = {
        "garciajose_51_1_a.ipynb": course.paper("00101"),
        "smithann_52_2_a.ipynb": course.paper("00102"),
    }
    course.collect(files)
    assert (settled(course, "00102"), course.score("00101")) == ("", "6")
    course.collect(files, "--on-time")
    assert course.score("00102") == "6"


def test_a_corrected_match_takes_the_work_and_its_marks_to_the_right_student(course):
    files = {"final.ipynb": course.paper("...", "Mine.", medae="...", mae="...")}
    course.collect(files, "--match", "final=00101", "--on-time")
    before = settled(course, mark=3)
    course.run("feedback", "hw1")
    assert "from 00101 to 00102" in course.collect(files, "--match", "final=a_smith")
    assert "1 unchanged" in course.collect(files)
    course.run("grade", "hw1")
    course.run("accept", "hw1", "00102")
    assert not [*course.root.glob("*/00101")] and course.marks()["00101"]["status"] == "missing"
    assert course.marks()["00102"]["4.r1"] == "3" and before in ("", "3")
    with course.gradebook() as book:
        assert [each.student_id for each in book.assignment_submissions("hw1")] == ["00102"]


def test_a_moodle_group_s_number_is_not_a_participant_s(course):
    course.collect(
        {"José García_7_assignsubmission_file/hw1.ipynb": (own := course.paper("00101"))}
    )
    group = {"Group B_7_assignsubmission_file/hw1.ipynb": course.paper("00102")}
    assert "1 unmatched" in course.collect(group)
    course.collect(group, "--match", "Group B=00102")
    assert "1 unchanged" in course.collect(group)
    assert course.submitted() == {"00101": own, "00102": course.paper("00102")}


def test_submitted_is_put_back_as_the_record_has_it(graded):
    before = graded.submitted(), graded.marks()
    shutil.rmtree(graded.root / "submitted/00101")
    (graded.root / "submitted/00102/hw1/hw1.ipynb").unlink()
    assert (graded.marks(), graded.submitted()) == before[::-1]


def test_two_commands_at_once_lose_nothing(course):
    commands = [
        ["extend", "hw1", "00103", "--days", "1"],
        ["roster", course.write("r.csv", "id\n7\n")],
    ]
    for login, student in ("jgarcia", "00101"), ("a_smith", "00102"):
        download = course.write(
            f"{login}.zip", zipped({blackboard(5, login): course.paper(student)})
        )
        commands.append(["collect", "hw1", download])
    runs = [
        subprocess.Popen([sys.executable, "-m", "missmark", *each], cwd=course.root)
        for each in commands
    ]
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(course.submitted()) == ["00101", "00102"] and "7" in course.marks()
    assert "00103: Saturday" in course.run("deadline", "hw1")


@pytest.mark.parametrize(
    ("accident", "message"),
    [
        (lambda book: book.unlink(), "record is missing"),
        (lambda book: book.write_bytes(b""), "record is missing"),
        (lambda book: book.write_bytes(book.read_bytes()[:50_000]), "damaged"),
        (lambda book: book.write_bytes(b"text" * 999), "damaged"),
        ("DROP TABLE missmark_fact", "record is missing"),
        ("UPDATE missmark_fact SET data = '{' WHERE kind = 'student'", "damaged"),
        ("UPDATE missmark_fact SET data = '99' WHERE kind = 'course'", "newer Missmark"),
    ],
)
def test_a_lost_or_damaged_record_is_refused(graded, accident, message):
    book = graded.root / "gradebook.db"
    if callable(accident):
        accident(book)
    else:
        with closing(sqlite3.connect(book)) as db, db:
            db.execute(accident)
    for command in (
        ["export", "hw1"],
        ["roster"],
        ["grade", "hw1"],
        ["init", ".", "--roster", "roster.csv"],
    ):
        assert message in graded.refusal(*command)
    assert len(graded.submitted()) == 4


def test_a_full_disk_stops_grading_and_keeps_the_marks(graded, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before = graded.marks()
    with monkeypatch.context() as patched:
        patched.setattr("pathlib.Path.write_text", full)
        assert "No space left" in graded.refusal("grade", "hw1", "--force")
    assert graded.marks() == before


@pytest.mark.parametrize(
    "folder", ["Stats [2027]", "100%25", *["what?"] * (sys.platform != "win32")]
)
def test_any_folder_can_hold_a_course(tmp_path, folder):
    (tmp_path / folder).mkdir()
    course = Course(tmp_path / folder)
    course.run("init", ".", "--roster", course.write("roster.csv", ROSTER))
    course.run("assign", "hw1", "--problems", "2.c1,4.r1")
    course.collect({blackboard(5): course.paper("00101")})
    assert settled(course) == "6" and "Pages written: 1" in course.run("feedback", "hw1")
    with chdir(course.root):
        assert [each["score"] for each in course.api().get_student_submissions("00101")] == [6]
    assert list(tmp_path.iterdir()) == [course.root]


def test_nbgrader_s_export_lists_and_feedback_agree_with_ours(graded):
    graded.run("extend", "hw1", "00102", "--days", "1")
    ours = {id: float(row["score"]) if row["score"] else None for id, row in graded.marks().items()}
    assert ours["00102"] == 5.4
    nbgrader(graded, "export", check=True)
    rows = csv.DictReader(graded.read("grades.csv").splitlines())
    assert {
        r["student_id"]: float(r["score"]) if r["score"] else None
        for r in rows
        if r["assignment"] == "hw1"
    } == ours
    api = graded.api()
    for listed in api.get_submissions("hw1"), api.get_notebook_submissions("hw1", "hw1"):
        assert {row["student"]: row["score"] for row in listed} | {"00104": None} == ours
    assert {row["id"]: row["score"] for row in api.get_students()} == ours
    assert [row["score"] for row in api.get_student_submissions("00102")] == [5.4, None]
    assert api.get_assignment("hw1")["average_score"] == pytest.approx(4.7)
    assert api.generate_feedback("hw1", "00102")["success"]
    assert "5.4 / 6" in graded.read("feedback/00102/hw1/hw1.html")
    assert [path.name for path in graded.root.glob("feedback/*")] == ["00102"]


def test_nbgrader_stops_if_it_can_t_import_missmark(course):
    course.write("submitted/00101/hw1/hw1.ipynb", rewritten(course.release(), {}))
    course.write("missmark.py", "raise ImportError('It is not installed here.')")
    done = nbgrader(course, "autograde", "hw1")
    assert done.returncode and "needs Missmark" in done.stderr
    assert not (course.root / "autograded").exists()
