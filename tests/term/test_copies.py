import json
from itertools import count

import pytest

from missmark.course.demo.sitters import answers
from missmark.problems.cells import cell_id
from term.courses import rewritten

LONG = " ".join(f"Word{n}," for n in range(40))


def graded(course, papers):
    course.collect({f"{id}.ipynb": paper for id, paper in papers.items()}, "--on-time")
    course.run("grade", "hw1")
    return {id: row["note"] for id, row in course.marks().items() if row["note"]}


def test_a_classmate_s_answers_under_another_id_are_held(course):
    copy = rewritten(course.paper("00101", ""), {"student-id": 'paper.sign("00102")'})
    notes = graded(course, {"00101": course.paper("00101", ""), "00102": copy})
    assert list(notes) == ["00102"] and "right for those of 00101" in notes["00102"]


def test_long_answers_that_are_the_same_are_held_until_accepted(course):
    essays = {"00101": LONG, "00102": LONG.upper().replace(",", " "), "00103": LONG + " More."}
    essays |= {"00104": "I don't know.", "00105": "I don't know."}
    notes = graded(course, {id: course.paper(id, essay) for id, essay in essays.items()})
    assert list(notes) == ["00101", "00102"] and "the same as that of 00101" in notes["00102"]
    course.mark("00101", 4)
    assert course.score("00101") == ""
    course.run("accept", "hw1", "00101")
    assert course.score("00101") == "6"
    assert "word for word" not in course.read("autograded/00101/hw1/hw1.ipynb")
    assert "word for word" in course.read("autograded/00102/hw1/hw1.ipynb")


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        ("from missmark.problems import catalogue", True),
        ("from missmark import answer, problems", True),
        ("__import__('missmark.problems.bank.lesson2')", True),
        ("# missmark.problems has the keys", False),
        ("from missmark.problems.bank.lesson7.data import *", False),
        ("from missmark import answer", False),
    ],
)
def test_code_that_reaches_for_keys_is_held(course, code, is_held):
    notes = graded(course, {"00101": rewritten(course.paper("00101"), {"show-2-c1": code})})
    assert bool(notes) == is_held


def test_lost_marks_are_held_if_the_page_showed_other_numbers(course):
    papers = {}
    for id, shown in ("00101", {"2.c1": 99}), ("00102", "nonsense"):
        notebook = json.loads(course.paper(id, mistake="median-before-abs"))
        notebook["metadata"]["missmark"]["shown"] = shown
        papers[id] = json.dumps(notebook)
    assert list(graded(course, papers)) == ["00101"]


def test_a_copy_is_held_though_the_student_s_own_username_picks_one_of_its_variants(course):
    ids = ["4.c1", "3.c1", "1.c1"]
    course.run("assign", "hw3", "--problems", ",".join(ids))
    original = {id: course.problem("00101", id, "hw3") for id in ids}
    code = original["4.c1"].code
    usernames = (f"user{n}" for n in count())
    username = next(u for u in usernames if course.problem(u, "4.c1", "hw3").code == code)
    course.run("roster", course.write("more.csv", f"Student ID,Username\n00109,{username}\n"))
    cells = {
        cell_id("answer", id): f"answer({id!r}, **{answers(problem, None)!r})"
        for id, problem in original.items()
    }
    copy = rewritten(course.release("hw3"), cells | {"student-id": 'paper.sign("00109")'})
    course.collect({"00109.ipynb": copy}, name="hw3")
    course.run("grade", "hw3")
    row = course.marks("hw3")["00109"]
    assert row["score"] == "" and "right for those of 00101" in row["note"]
