import json
import shutil
from html.parser import HTMLParser
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from missmark.course.base.facts import Question
from missmark.course.base.standing import Standing
from missmark.course.pages import analysis
from missmark.problems import catalogue
from missmark.problems.cells import KERNEL, nbgrader_metadata
from missmark.problems.text import fill
from term.courses import Course, rewritten


class Page(HTMLParser):
    """The text of a page, which must run and fetch nothing."""

    def __init__(self, html):
        super().__init__()
        self.words, self.images = [], 0
        self.feed(html)
        self.text = " ".join("".join(self.words).split())

    def handle_data(self, data):
        self.words.append(data)

    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "link", "iframe", "object", "form")
        self.images += tag == "img"
        for name, value in attributes:
            assert not name.startswith("on")
            assert name not in ("src", "href") or value.startswith(("#", "data:image/png"))


def feedback(course, student, name="hw1"):
    return Page(course.read(f"feedback/{student}/{name}/{name}.html"))


def test_feedback_has_the_student_s_own_variant_mistake_working_and_comment(graded):
    graded.mark("00101", 3, "Say *which* year.")
    graded.run("feedback", "hw1")
    text = feedback(graded, "00101").text
    problem = graded.problem("00101")
    mistake = catalogue.mistake("median-before-abs")
    for words in (
        *(problem.handout.statement, fill(problem.parts["medae"].working, problem)),
        *(mistake.title, mistake.skill.title, "An essay.", "Say which year.", "Total4 / 6"),
    ):
        assert " ".join(words.split()) in text
    assert "1 day 1 minute late" in feedback(graded, "00102").text
    assert not (graded.root / "feedback/00104").exists()


def test_no_page_shows_a_total_that_is_not_known_or_loses_one_that_was(graded):
    graded.run("feedback", "hw1")
    assert "no total yet" in feedback(graded, "00105").text
    text = feedback(graded, "00103").text
    assert "not a zero" in text and "Right answer" not in text and "/ 6" not in text
    graded.write("submitted/00101/hw1/hw1.ipynb", graded.paper("00101", "New."))
    assert "left alone (1):\n  00101" in graded.run("feedback", "hw1")
    assert "Total4 / 6" in feedback(graded, "00101").text


def test_a_student_s_text_stays_text(graded):
    graded.run("feedback", "hw1")
    graded.run("report", "hw1")
    assert feedback(graded, "00105").text.count('img src="x" onerror') >= 2
    assert "<script>alert(1)</script>" in Page(graded.read("reports/hw1.html")).text


def test_the_report_names_what_to_reteach_and_who_needs_attention(graded):
    graded.run("report", "hw1")
    text, mistake = (
        Page(graded.read("reports/hw1.html")).text,
        catalogue.mistake("median-before-abs"),
    )
    for words in mistake.title, mistake.skill.title, "Failed 00103", "Missing 00104", "73%median":
        assert words in text


def test_before_grading_there_is_a_report_but_no_feedback(course):
    assert "missmark grade hw1" in course.refusal("feedback", "hw1")
    course.run("report", "hw1")
    assert "no scores yet" in Page(course.read("reports/hw1.html")).text


def graded_cell(kind, name, source, **roles):
    return kind(source, id=name, metadata=nbgrader_metadata(name, **roles))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """An ordinary nbgrader course, in which student n gets the first n of four tests right."""
    course = Course(tmp_path_factory.mktemp("plain"))
    course.write("nbgrader_config.py", 'c.LateSubmissionPlugin.penalty_method = "zero"')
    course.run("init", ".")
    solution = "### BEGIN SOLUTION\nf = len\n### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nassert f('SECRET') > {}, 'SECRET'\n### END HIDDEN TESTS"
    scheme = "Be neat.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="
    cells = [graded_cell(new_code_cell, "f", solution, solution=True)]
    for n in range(4):
        test = f"callable(f)\n{hidden.format(n)}"
        cells.append(graded_cell(new_code_cell, f"t{n}", test, grade=True, locked=True, points=1))
    cells.append(new_code_cell("# Scratch", id="scratch"))
    cells.append(graded_cell(new_markdown_cell, "neat", scheme, task=True, locked=True, points=2))
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    course.write("source/ps/ps.ipynb", nbformat.writes(notebook))
    assert course.api().generate_assignment("ps")["success"]
    with course.gradebook() as book:
        book.update_or_create_assignment("ps", duedate="2026-03-06 12:00:00")
    spy = (
        "seen = []\nprint('<b>mine</b>')\n"
        "display({{'text/html': '<script>x</script>', 'image/png': 'iVBORw0K'}}, raw=True)\n"
        "def f(x):\n    seen.append(x)\n    print(x)\n    return {}"
    )
    told = "print(seen)\nraise ValueError(seen)"
    files = {}
    for n in range(5):
        files[f"s{n}/a.ipynb"] = rewritten(
            course.release("ps"), {"f": spy.format(n), "scratch": told}
        )
        files[f"s{n}/timestamp.txt"] = f"2026-03-0{7 if n == 1 else 5} 12:00:00 UTC"
    course.collect(files, name="ps")
    course.run("grade", "ps")
    for n, mark in enumerate([1, 2, 0, 2, 2]):
        course.mark(f"s{n}", mark, "Tidy.", cell="neat", name="ps")
    return course


def test_a_plain_course_s_own_late_rule_covers_manual_marks_too(plain):
    marks = plain.marks("ps")
    assert [row["score"] for row in marks.values()] == ["1", "0", "2", "5", "6"]
    assert [marks["s2"][cell] for cell in ("t0", "t1", "t2", "t3", "neat")] == list("11000")


def test_plain_feedback_reveals_nothing_of_hidden_tests(plain):
    plain.run("feedback", "ps")
    assert plain.read("autograded/s2/ps/ps.ipynb").count("SECRET") > 10
    assert "SECRET" not in plain.read("feedback/s2/ps/ps.html")
    page = feedback(plain, "s2", "ps")
    for words in "callable(f)", "t11 / 1", "t20 / 1", "AssertionError", "Be neat.", "Tidy.":
        assert words in page.text
    assert page.text.count("<b>mine</b>") == 2 and page.images == 1


def test_plain_feedback_shows_the_outputs_that_a_student_saved(plain, tmp_path):
    course = Course(shutil.copytree(plain.root, tmp_path / "course"))
    notebook = nbformat.reads(course.read("submitted/s2/ps/ps.ipynb"), 4)
    outputs = [new_output("display_data", {"image/png": "iVBORw0K"}), {"output_type": "odd"}]
    outputs.append(new_output("error", ename="ValueError", evalue="my own", traceback=[]))
    next(cell for cell in notebook.cells if cell.id == "scratch")["outputs"] = outputs
    course.write("submitted/s2/ps/ps.ipynb", json.dumps(notebook))
    course.run("grade", "ps")
    course.run("feedback", "ps")
    page = feedback(course, "s2", "ps")
    assert page.images == 2 and "ValueError: my own" in page.text and "SECRET" not in page.text


def test_a_plain_course_can_be_marked_printed_and_have_a_test_dropped(plain, tmp_path):
    course = Course(shutil.copytree(plain.root, tmp_path / "course"))
    course.run("mark", "ps", "--problem", "neat")
    assert "Be neat." in course.read("marking/ps-marker-again.html")
    course.run("print", "ps")
    assert "SECRET" not in course.read("print/ps/questions.html")
    for options, marks in ([], ("2", "5")), (["--give"], ("3", "6")), (["--undo"], ("2", "6")):
        course.run("drop", "ps", "t3", *options)
        row = course.marks("ps")["s2"]
        assert (row["score"], row["max_score"]) == marks


def test_a_marker_sees_what_was_written_below_a_plain_course_s_blank_answer(tmp_path):
    course = Course(tmp_path)
    course.run("init", ".")
    why = graded_cell(new_markdown_cell, "why", "SECRET", grade=True, solution=True, points=1)
    notebook = new_notebook(cells=[why], metadata={"kernelspec": KERNEL})
    course.write("source/ps/ps.ipynb", nbformat.writes(notebook))
    assert course.api().generate_assignment("ps")["success"]
    notebook = nbformat.reads(course.release("ps").decode(), 4)
    notebook.cells.append(new_markdown_cell("It is convex."))
    course.collect({"s1/ps.ipynb": nbformat.writes(notebook)}, name="ps")
    course.run("grade", "ps")
    course.run("mark", "ps")
    assert "It is convex." in course.read("marking/ps-marker.html")


def test_a_blank_in_a_plain_course_s_sheet_is_not_a_zero(plain, tmp_path):
    course = Course(shutil.copytree(plain.root, tmp_path / "course"))
    course.run("roster", course.write("roster.csv", "id\nnew"))
    course.run("enter", "ps", course.write("marks.csv", "id,t0,t1,t2,t3,neat\nnew,1,,1,1,2"))
    row = course.marks("ps")["new"]
    assert (row["status"], row["t0"], row["t1"]) == ("awaiting manual marks", "1", "")


def simulated_items(rng, count, backward=False):
    """A class whose marks on eight sound problems follow each student's ability."""
    right = rng.random((count, 8)) < rng.uniform(0.3, 1, (count, 1))
    right[:, 0] = ~right[:, 0] if backward else right[:, 0]
    questions = [Question(str(n), "", {str(n): 1}) for n in range(8)]
    standings = {
        n: Standing(None, marks={str(at): float(x) for at, x in enumerate(row)}, is_marked=True)
        for n, row in enumerate(right)
    }
    ledger = SimpleNamespace(questions=questions, standings=standings, worth=lambda _: 1)
    return analysis.items(ledger), right


def test_discrimination_is_the_correlation_with_the_other_problems():
    items, right = simulated_items(np.random.default_rng(0), 200, backward=True)
    expected = np.corrcoef(right[:, 0], right[:, 1:].sum(axis=1))[0, 1]
    assert items[0].discrimination == pytest.approx(expected)
    assert ["Check" in each.verdict for each in items] == [True] + [False] * 7


@pytest.mark.parametrize("count", [6, 20, 40])
def test_sound_problems_are_seldom_doubted_in_a_class_of_any_size(count):
    rng = np.random.default_rng(count)
    reports = [simulated_items(rng, count)[0] for _ in range(200)]
    assert sum(any("Check" in each.verdict for each in items) for items in reports) <= 5


def test_work_that_came_through_nbgrader_s_exchange_can_go_back_that_way(course):
    course.write("submitted/00101/hw1/hw1.ipynb", course.paper("00101"))
    course.write("submitted/00101/hw1/timestamp.txt", "2026-03-01 00:00:00.000000 UTC")
    course.write("submitted/00101/hw1/submission_secret.txt", "abc")
    course.run("grade", "hw1")
    course.run("feedback", "hw1")
    exchange = course.write("exchange/note", "").parent
    assert course.api(
        CourseDirectory={"course_id": "c"}, Exchange={"root": str(exchange)}
    ).release_feedback("hw1")["success"]
    [released] = exchange.glob("c/feedback/*.html")
    assert "Feedback on hw1" in released.read_text("utf-8")
