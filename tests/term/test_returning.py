"""Feedback in one upload, and the term as a whole."""

import csv
import io
import zipfile

import nbformat
import pytest

from term.courses import ROSTER, Course

BRIGHTSPACE = "71-5 - José García - Mar 6, 2026 905 AM"
MOODLE = "José García_71_assignsubmission_file"


def bundle(course, suffix=""):
    with zipfile.ZipFile(course.root / f"exports/hw1-feedback{suffix}.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("sent", "returned"),
    [
        ("garciajose_LATE_71_902_my_1.ipynb", "garciajose_LATE_71_902_feedback.ipynb"),
        (f"{MOODLE}/hw1.ipynb", f"{MOODLE}/hw1-feedback.html"),
        (f"{MOODLE}_hw1.ipynb", f"{MOODLE}_hw1-feedback.html"),
        (f"{BRIGHTSPACE} - hw1.ipynb", f"{BRIGHTSPACE} - hw1-feedback.html"),
        (f"{BRIGHTSPACE}/hw1.ipynb", f"{BRIGHTSPACE}/hw1-feedback.html"),
        ("HW_jgarcia_attempt_2026-03-06-09-00-00_hw1.ipynb", "00101-hw1.html"),
        ("Group A_71_assignsubmission_file/hw1.ipynb", "00101-hw1.html"),
    ],
)
def test_the_zip_is_named_as_the_lms_wants(course, sent, returned):
    course.collect({sent: course.paper("00101")}, "--match", "ipynb=00101")
    course.run("grade", "hw1")
    course.run("feedback", "hw1")
    [(name, content)] = bundle(course).items()
    assert name == returned and "An essay." in content
    if name.endswith(".ipynb"):
        nbformat.validate(nbformat.reads(content, 4))


def test_a_student_who_still_has_time_is_held_back(graded):
    graded.run("feedback", "hw1")
    graded.run("extend", "hw1", "00101", "--until", "2999-01-01 09:00")
    said = graded.run("feedback", "hw1")
    assert "Held back" in said and "time has not run out for 1 of the class" in said
    assert "00101-hw1.html" not in bundle(graded) and "00102-hw1.html" in bundle(graded)
    graded.run("feedback", "hw1", "--early")
    assert "00101-hw1.html" in bundle(graded)


def test_status_says_what_each_assignment_waits_for(graded):
    said = graded.run("status")
    for step in "1 to mark", "1 to look into", "2 to return", "missmark collect hw2":
        assert step in said
    graded.run("feedback", "hw1")
    (graded.root / "assignments/hw2.toml").unlink()
    said = graded.run("status")
    assert "to return" not in said and "hw2.toml" in said
    assert "no totals" in graded.refusal("export")


def test_status_asks_for_feedback_again_once_a_mark_has_changed(graded):
    graded.run("feedback", "hw1")
    graded.mark("00105", 2)
    assert "1 to return" in graded.run("status")
    graded.run("drop", "hw1", "2.c1.medae")
    assert "2 to return" in graded.run("status")


def totals(course, *options):
    text = course.invoke("export", "--output", "-", *options).stdout
    return {row["student_id"]: row["total"] for row in csv.DictReader(io.StringIO(text))}


def test_missing_work_is_zero_only_when_the_instructor_says_so(graded):
    assert list(totals(graded).values()) == ["4", "4.8", "", "", ""]
    assert list(totals(graded, "--missing-as-zero").values()) == ["4", "4.8", "", "0", ""]
    graded.run("extend", "hw1", "00104", "--until", "2999-01-01 09:00")
    assert totals(graded, "--missing-as-zero")["00104"] == ""


def test_the_term_report_follows_a_mistake_across_assignments(graded):
    graded.run("assign", "hw3", "--problems", "2.c1")
    problem = graded.problem("00101", name="hw3")
    slip = problem.wrong_values["medae"]["median-before-abs"]
    graded.run(
        "enter", "hw3", graded.write("a.csv", f"id,2.c1 medae,2.c1 mae\n00101,{slip},{problem.mae}")
    )
    assert totals(graded)["00101"] == "5"
    graded.run("report")
    page = " ".join(graded.read("reports/term-report.html").split())
    assert "[median-before-abs]</span></td> " + '<td class="number">1</td>' * 2 in page


def test_it_is_said_once_that_the_built_in_keys_are_public(tmp_path):
    course = Course(tmp_path)
    course.run("init", ".", "--roster", course.write("roster.csv", ROSTER))
    said = [course.run("assign", name, "--problems", "2.c1") for name in ("a", "a", "b")]
    assert ["open source" in each for each in said] == [True, False, False]
