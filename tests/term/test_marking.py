"""Marking by question: what each marker is dealt, and what becomes of their decisions."""

import json
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from browser import CHROMIUM, needs_chromium
from term.courses import ESSAY, HOSTILE, rewritten

ON_TIME = "attempt_2026-03-06-09-00-00_hw1.ipynb"
LOGINS = {"00101": "jgarcia", "00102": "a_smith", "00103": "slee", "00104": "slee2"}
LOADING = '''
from missmark.problems import Problem, written

class Loading(Problem):
    """A premium is loaded by {load}%."""

    id, title, givens = "loading", "Loading", {"load": 10}
    why = written("Why?", rubric=["Names risk"], model="For risk.")

    def draw(self, rng):
        return {"load": rng.randint(5, 90)}
'''


def hand_in(course, papers, when=ON_TIME):
    course.collect({f"HW_{LOGINS[id]}_{when}": paper for id, paper in papers.items()})
    course.run("grade", "hw1")


@pytest.fixture
def sat(course):
    """All have 2.c1 right, except that 00103 and 00104 wrote words for one part."""
    papers = {id: course.paper(id, f"Essay {n}.") for n, id in enumerate(["00101", "00102"])}
    papers |= {id: course.paper(id, "", mae="see my working") for id in ("00103", "00104")}
    hand_in(course, papers)
    return course


def dealt(course, marker="marker"):
    text = course.read(f"marking/hw1-{marker}.html")
    return json.loads(re.search(r"const page = (.*);", text)[1])


def save(course, page, containing, ticks=None, time=1, marker=None, **more):
    """The file that a marker saves after deciding one card."""
    [card] = [each for each in page["cards"] if containing in each["answer"]]
    names = [line["name"] for line in card["lines"]]
    decision = {"targets": card["targets"], "worth": card["worth"], "time": time, "lines": names}
    decision |= {"ticks": ticks and dict(zip(names, map(bool, ticks), strict=True)), **more}
    saved = {key: page[key] for key in ("version", "assignment", "course")}
    saved |= {"marker": marker or page["marker"], "decisions": {card["id"]: decision}}
    return course.write(f"{saved['marker']}-{time}.json", json.dumps(saved))


def test_markers_share_the_answers_and_see_no_names(sat):
    sat.run("mark", "hw1", "ann,bob")
    cards = dealt(sat, "ann")["cards"] + dealt(sat, "bob")["cards"]
    assert [len(each["targets"]) for each in cards] == [2, 1, 1]
    for marker in "ann", "bob":
        assert not re.search("0010[1-4]|García|Smith|slee", sat.read(f"marking/hw1-{marker}.html"))


def test_one_decision_settles_identical_doubtful_answers(sat):
    sat.run("mark", "hw1")
    sat.run("enter", "hw1", save(sat, dealt(sat), "see my working", [1]))
    assert (sat.score("00103"), sat.score("00104")) == ("2", "2")
    assert "Needs attention" not in sat.read("autograded/00103/hw1/hw1.ipynb")
    sat.run("feedback", "hw1")
    assert "Accepted by your marker" in sat.read("feedback/00103/hw1/hw1.html")


def test_the_same_words_with_a_number_are_not_settled_together(course):
    hand_in(course, {id: course.paper(id, "", mae="about 12 or so") for id in LOGINS})
    keys = {course.problem(id).mae for id in LOGINS}
    course.run("mark", "hw1")
    assert len(dealt(course)["cards"]) == len(keys) > 1


@pytest.mark.parametrize(("words", "count"), [("For risk.", 1), ("It adds 10%.", 2)])
def test_written_answers_are_settled_together_unless_the_numbers_matter(course, words, count):
    course.write("problems/loading.py", LOADING)
    course.run("assign", "hw3", "--problems", "loading")
    statements = {course.problem(id, "loading", "hw3").handout.statement: id for id in LOGINS}
    for id in list(statements.values())[:2]:
        sources = {"student-id": f'paper.sign("{id}")', "written-loading-why": words}
        course.collect({f"{id}.ipynb": rewritten(course.release("hw3"), sources)}, name="hw3")
    course.run("grade", "hw3")
    assert f"{count} to mark" in course.run("mark", "hw3")


def test_ticks_reach_the_score_formgrader_and_the_feedback(sat):
    sat.run("mark", "hw1")
    file = save(sat, dealt(sat), "Essay 0", [1, 0, 1, 1], comment="Say *why*.")
    assert "Entered 1; 0 had" in sat.run("enter", "hw1", file)
    assert "Entered 0; 1 had" in sat.run("enter", "hw1", file)
    assert sat.score("00101") == "5"
    with sat.gradebook() as book:
        assert book.find_grade(ESSAY, "hw1", "hw1", "00101").manual_score == 3
    sat.run("feedback", "hw1")
    page = sat.read("feedback/00101/hw1/hw1.html")
    assert (page.count("✓ Met"), page.count("✗ Not met")) == (3, 1) and "<em>why</em>" in page


def test_a_marker_s_latest_decision_counts_in_whatever_order_files_come(sat):
    sat.run("mark", "hw1")
    first = save(sat, dealt(sat), "Essay 0", [1, 0, 0, 0], time=1)
    second = save(sat, dealt(sat), "Essay 0", time=2, points=2.5)
    sat.run("enter", "hw1", second, first)
    assert sat.score("00101") == "4.5"


def test_a_clash_is_held_until_someone_settles_it(sat):
    sat.run("mark", "hw1")
    ann = save(sat, dealt(sat), "Essay 0", [1, 1, 1, 0], marker="ann")
    bob = save(sat, dealt(sat), "Essay 0", [1, 0, 0, 0], marker="bob")
    assert "has 3 from ann, but bob gave 1" in sat.run("enter", "hw1", ann, bob)
    assert sat.marks()["00101"]["status"] == "needs attention"
    sat.run("mark", "hw1", "chief")
    sat.run("enter", "hw1", save(sat, dealt(sat, "chief"), "Essay 0", [1, 1, 0, 0]))
    sat.run("enter", "hw1", ann, bob)
    assert sat.score("00101") == "4"


def enter(course, page, ticks, time, marker="ann", containing="Essay 0", **more):
    return course.run("enter", "hw1", save(course, page, containing, ticks, time, marker, **more))


def test_a_marker_can_withdraw_their_mark_and_reword_their_comment(sat):
    sat.run("mark", "hw1")
    page = dealt(sat)
    enter(sat, page, None, 1, comment="First thought.")
    enter(sat, page, [1, 1, 1, 0], 2, comment="Second thought.")
    enter(sat, page, None, 3, "bob", comment="From Bob.")
    assert sat.score("00101") == "5"
    assert "Withdrawn" in enter(sat, page, None, 4, comment="Last thought.")
    enter(sat, page, [1, 1, 1, 0], 2)
    found = sat.ledger().standings["00101"]
    assert found.status == "awaiting manual marks"
    assert found.attempt.manual[f"hw1/{ESSAY}"].comment == "From Bob.\n\nLast thought."


def test_withdrawing_a_regrade_brings_back_the_mark_that_the_page_showed(graded):
    graded.run("mark", "hw1", "--student", "00101")
    page = dealt(graded, "marker-again")
    assert "00101: 4 -> 5 (4.r1)" in enter(graded, page, [1, 1, 1, 1], 1, containing="An essay")
    enter(graded, page, [1, 1, 0, 0], 2, containing="An essay")
    enter(graded, page, None, 3, containing="An essay")
    assert graded.score("00101") == "4"


@pytest.mark.parametrize(
    ("marker", "ticks", "score"),
    [
        ("ann", [1, 1, 0, 1], ""),
        ("bob", [1, 1, 0, 0], ""),
        ("ann", [0, 1, 0, 0], "3"),
        ("bob", [0, 1, 1, 1], "5"),
        ("ann", None, "3"),
        ("bob", None, "5"),
    ],
)
def test_a_clash_lasts_as_long_as_the_markers_differ(sat, marker, ticks, score):
    sat.run("mark", "hw1")
    page = dealt(sat)
    enter(sat, page, [1, 1, 1, 0], 1)
    assert "4.r1 recommendation has 3 from ann" in enter(sat, page, [1, 0, 0, 0], 2, "bob")
    enter(sat, page, ticks, 3, marker)
    assert sat.score("00101") == score


def test_a_marker_sees_an_answer_that_was_written_in_the_wrong_cell(course):
    notebook = json.loads(course.paper("00101", ""))
    stray = {"cell_type": "markdown", "id": "x", "metadata": {}, "source": "The mix has moved."}
    hand_in(course, {"00101": json.dumps(notebook | {"cells": [*notebook["cells"], stray]})})
    course.run("mark", "hw1")
    assert "The mix has moved." in dealt(course)["cards"][0]["answer"]


def test_a_mark_entered_in_formgrader_meanwhile_is_not_overwritten(sat):
    sat.run("mark", "hw1")
    sat.mark("00101", 4)
    assert "has 4 from Formgrader" in sat.run(
        "enter", "hw1", save(sat, dealt(sat), "Essay 0", [1, 0, 0, 0])
    )
    sat.run("accept", "hw1", "00101")
    assert sat.score("00101") == "6"


def test_a_mark_for_work_that_has_changed_is_not_entered(sat):
    sat.run("mark", "hw1")
    file = save(sat, dealt(sat), "Essay 0", [1, 1, 1, 1])
    hand_in(sat, {"00101": sat.paper("00101", "Better.")}, ON_TIME.replace("09", "10"))
    assert "has changed since" in sat.run("enter", "hw1", file)
    assert sat.marks()["00101"]["status"] == "awaiting manual marks"


def test_a_regrade_request_changes_an_automatic_mark_and_follows_a_drop(graded):
    graded.run("mark", "hw1", "--student", "jgarcia")
    page = dealt(graded, "marker-again")
    assert [line["ticked"] for line in page["cards"][0]["lines"]] == [False, True]
    graded.run("enter", "hw1", save(graded, page, "The checker", [1, 1], comment="Agreed."))
    assert graded.score("00101") == "5"
    graded.run("drop", "hw1", "2.c1.mae")
    assert graded.score("00101") == "4"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"assignment": "hw2"}, "marks for hw2"),
        ({"course": "0"}, "another course"),
        ({"version": 99}, "newer Missmark"),
        ({"decisions": 3}, "Save button"),
    ],
)
def test_a_wrong_file_enters_nothing(sat, change, cause):
    sat.run("mark", "hw1")
    good = save(sat, dealt(sat), "Essay 0", [1, 1, 1, 1])
    bad = sat.write("bad.json", json.dumps(json.loads(good.read_bytes()) | change))
    assert cause in sat.refusal("enter", "hw1", good, bad)
    assert sat.score("00101") == ""


@needs_chromium
def test_a_marker_needs_only_a_keyboard_and_loses_nothing_on_a_reload(sat):
    hand_in(sat, {"00102": sat.paper("00102", HOSTILE)}, ON_TIME.replace("09", "10"))
    sat.run("mark", "hw1")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto((sat.root / "marking/hw1-marker.html").as_uri())
        expect(page.locator("#progress")).to_contain_text("given by 2 students")
        page.keyboard.type("0\n123" + "2c1 more, please.\n")
        page.reload()
        expect(page.locator("#progress")).to_contain_text("2 of 3 marked")
        page.keyboard.press("Shift+Digit1")
        page.keyboard.type("m25\n")
        expect(page.locator("#state")).to_have_text("Give a mark from 0 to 4.")
        expect(page.locator("#progress")).to_contain_text("2 of 3 marked")
        page.locator("#points").fill("")
        page.keyboard.type("0,5\n")
        expect(page.locator("#comment")).to_have_value("1 more, please.")
        assert page.evaluate("window.ran") is None
        with page.expect_download() as download:
            page.get_by_role("button", name="Save marks").click()
        sat.run("enter", "hw1", download.value.path())
    assert sorted(sat.score(id) for id in LOGINS) == ["1", "1", "2.5", "4"]


def test_a_function_that_the_page_could_not_try_waits_if_it_never_returns(course):
    course.run("assign", "hw3", "--problems", "2.f1")
    papers = {}
    for id, body, from_page in [
        ("00101", "median(y)", True),
        ("00102", "median(y)", False),
        ("00105", "-1", True),
    ]:
        code = f'def f(y, p):\n    return {body}\nanswer("2.f1", my_medae=f)'
        cells = {"student-id": f'paper.sign("{id}")', "answer-2-f1": code}
        notebook = json.loads(rewritten(course.release("hw3"), cells))
        if from_page:
            notebook["metadata"]["missmark"]["shown"] = {"2.f1": None}
        papers[f"{id}.ipynb"] = json.dumps(notebook)
    course.collect(papers, name="hw3")
    course.run("grade", "hw3")
    marks = course.marks("hw3")
    assert [marks[id]["score"] for id in ("00101", "00102", "00105")] == ["", "0", "0"]
    assert "NameError" in marks["00101"]["note"]
