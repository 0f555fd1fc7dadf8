"""Setting work, changing one's mind about it, and what the release gives away."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell

from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.problems.pool import Pool
from missmark.study import check
from term.courses import ESSAY, Course, rewritten

ROOT = Path(__file__).parents[2]
OWN = (ROOT / "docs/own-problems.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
DUE = ["--due", "2099-03-05 17:00", "--timezone", "Europe/Paris", "--late-policy", "20%"]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course")
    Course(tmp_path).run("init", "course")
    course.write("problems/premium.py", OWN)
    return course


def solved(course, student, *ids):
    sources = {"student-id": f'paper.sign("{student}")', ESSAY: "An essay."}
    for id in ids:
        answers = right_answers(course.problem(student, id))
        sources[f"answer-{id.replace('.', '-')}"] = f'answer("{id}", **{answers})'
    return rewritten(course.release(), sources)


def hand_in(course, student, *ids):
    course.write(f"submitted/{student}/hw1/hw1.ipynb", solved(course, student, *ids))


def test_repeating_assign_changes_only_what_is_given(course):
    course.run("assign", "hw1", "--problems", "4.c1,2.c1", "--points", "14", *DUE)
    numbers = course.problem("ann", "4.c1").given
    course.write("assignments/hw1.toml", course.read("assignments/hw1.toml") + "# Mine.\n")
    said = course.run("assign", "hw1", "--due", "2099-03-06 09:00")
    assert "4.c1, 2.c1; 14 points" in said and "09:00 (Europe/Paris)" in said and "20%" in said
    assert "16 points" in course.run("assign", "hw1", "--points", "2.c1=6")
    assert "20 points" in course.run("assign", "hw1", "--problems", "4.r1,2.c1,4.c1")
    assert course.problem("ann", "4.c1").given == numbers
    assert "# Mine." in course.read("assignments/hw1.toml")


def test_next_term_is_one_command(course, tmp_path):
    course.run("assign", "hw1", "--problems", "net-premium,4.r1", "--points", "30", *DUE)
    for kept in "assignments", "problems", "source":
        shutil.copytree(course.root / kept, tmp_path / "next" / kept)
    following = Course(tmp_path / "next")
    following.run("init", ".")
    said = following.run("assign", "hw1", "--due", "2100-03-05 17:00")
    assert "net-premium, 4.r1; 30 points. Due Friday 5 March 2100" in said
    assert following.ledger().plan.edition != course.ledger().plan.edition


def test_the_settings_file_is_what_counts_and_is_never_read_as_empty(course):
    course.run("assign", "hw1", "--problems", "4.c1", "--points", "10", *DUE)
    hand_in(course, "ann", "4.c1")
    course.run("grade", "hw1")
    text = course.read("assignments/hw1.toml")
    course.write("assignments/hw1.toml", text.replace("= 10", "= 50"))
    assert course.score("ann") == "50"
    faults = {"": "empty", text[:-9]: "can't be used", text + "pionts = 1": "pionts"}
    faults |= {
        text.replace("4.c1", "2.c1"): "missmark assign",
        text.replace("= 1\n", "= 9\n"): "newer",
    }
    for content, message in faults.items():
        course.write("assignments/hw1.toml", content)
        assert message in course.refusal("export", "hw1")
    (course.root / "assignments/hw1.toml").unlink()
    assert "is missing" in course.refusal("export", "hw1")


def test_a_due_date_changed_in_formgrader_reaches_the_settings(course):
    course.run("assign", "hw1", "--problems", "4.c1", *DUE)
    with course.gradebook() as book:
        book.update_or_create_assignment("hw1", duedate="2099-04-01 10:00:00")
    assert "1 April 2099 at 12:00" in course.run("deadline", "hw1")
    assert "2099-04-01 12:00" in course.read("assignments/hw1.toml")


def test_a_manual_mark_and_its_rubric_follow_the_points(course):
    course.run("assign", "hw1", "--problems", "4.c1,4.r1")
    hand_in(course, "ann", "4.c1")
    course.run("grade", "hw1")
    course.mark("ann", 3, extra=1)
    course.run("assign", "hw1", "--points", "90")
    assert course.score("ann") == "90"
    shown = course.read("autograded/ann/hw1/hw1.ipynb")
    assert "out of 40" in shown and shown.count("<b>[10]</b>") == 4
    course.mark("ann", 20)
    assert course.score("ann") == "70" and "Ran 0" in course.run("grade", "hw1")


def test_an_earlier_release_is_marked_on_the_problems_that_it_holds(course):
    course.run("assign", "hw1", "--problems", "4.c1,2.c2")
    hand_in(course, "early", "4.c1")
    course.run("assign", "hw1", "--problems", "4.c1")
    course.run("grade", "hw1")
    assert course.score("early") == "5"
    course.run("assign", "hw1", "--problems", "4.c1,2.c1")
    hand_in(course, "later", "4.c1")
    course.run("grade", "hw1")
    early, later = course.marks().values()
    assert (early["4.c1"], early["2.c1"], early["score"], later["score"]) == ("5", "", "", "5")
    assert "graded 7" in course.run("accept", "hw1", "early")
    assert "answers none of this" in course.refusal("assign", "hw1", "--problems", "5.c2")


def test_only_a_change_to_its_own_key_makes_work_stale(course):
    course.run("assign", "hw1", "--problems", "net-premium", "--points", "10")
    hand_in(course, "ann", "net-premium")
    course.run("grade", "hw1")
    course.run("feedback", "hw1")
    another = (
        OWN.partition("class ")[2].replace("NetPremium", "Next").replace("net-premium", "next")
    )
    for file, text in {
        "draft": "class Broken(",
        "premium": f"# New.\n{OWN}\nclass {another}",
    }.items():
        course.write(f"problems/{file}.py", text)
        assert "Ran 0" in course.run("grade", "hw1") and course.score("ann") == "10"
    course.write("problems/premium.py", OWN + "(")
    for command in ["grade", "hw1", "--force"], ["feedback", "hw1"]:
        assert "SyntaxError" in course.refusal(*command)
    assert course.score("ann") == "10" and "10 / 10" in course.read("feedback/ann/hw1/hw1.html")
    course.write("problems/premium.py", OWN.replace("self.pure / (1 -", "self.pure / (2 -"))
    assert "The key to net-premium has changed" in course.marks()["ann"]["note"]
    assert "ann: 10 -> 5 (net-premium)" in course.run("grade", "hw1")


def test_the_release_holds_questions_attachments_and_nothing_more(course):
    data = course.write("claims.csv", "paid\n1\n")
    course.run("assign", "hw1", "--problems", "4.c1,4.f1,4.r1,net-premium", "--attach", data)
    assert {path.name for path in course.root.glob("release/hw1/*")} >= {"hw1.ipynb", "claims.csv"}
    plan, text = course.ledger().plan, course.read("release/hw1/hw1.ipynb")
    text += json.dumps(vars(Pool.unpack(plan.pool)), ensure_ascii=False)
    secrets = [course.read(".missmark/secret"), "averaging-rmses"]
    for problem_id in plan.editions[plan.edition]:
        problem = course.problem("ann", problem_id)
        secrets += [str(problem.seed), *problem.hint_steps()]
    assert [secret for secret in secrets if secret in text] == []


@pytest.mark.parametrize("what", [["--problems", "4.c1"], ["--workbook", "4"]])
def test_a_student_is_told_what_is_readable_and_not_what_is_right(course, tmp_path, what):
    course.run("assign", "hw1", *what)
    notebook = nbformat.reads(course.release().decode(), 4)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    typed = 'paper.sign("ann")\nanswer("4.c1", mse=1234, rmse="3 +")\npaper.review()'
    notebook.cells = [first, new_code_cell(f"{typed}\nimport missmark; missmark.solution('4.c1')")]
    executed = check.run(notebook, tmp_path)
    said = str(executed.cells[1].outputs)
    assert check.errors_in(executed) == [] and "not part of a graded" in said
    assert "unreadable" in said.lower() and "correct" not in said.lower()


def test_validate_neither_accuses_a_student_nor_passes_a_blank_paper(course):
    course.run("assign", "hw1", "--problems", "4.c1")
    assert course.api().generate_assignment("hw1")["success"]

    def validate(content):
        command = [
            sys.executable,
            "-m",
            "nbgrader",
            "validate",
            course.write("x/hw1.ipynb", content),
        ]
        return subprocess.run(command, capture_output=True, text=True).stdout

    assert validate(course.release()).startswith("VALIDATION FAILED")
    assert validate(solved(course, "ann", "4.c1")).startswith("Success")


def test_a_lesson_goes_through_nbgraders_own_commands(course):
    lesson = catalogue.lesson(4)
    authored = jupytext.read(ROOT / "solutions" / f"{lesson.notebook}.md")
    course.write("source/four/four.ipynb", nbformat.writes(authored))
    assert course.api().generate_assignment("four")["success"]
    worked = nbformat.reads(course.release("four").decode(), 4)
    assert "SOLUTION" not in str(worked)
    course.write("submitted/idle/four/four.ipynb", course.release("four"))
    worked.cells += [cell for cell in authored.cells if "BEGIN SOLUTION" in cell.source]
    course.write("submitted/keen/four/four.ipynb", nbformat.writes(worked))
    assert course.api().autograde("four", "*")["success"]
    totals = {id: sum(each.marks.values()) for id, each in course.ledger("four").standings.items()}
    assert totals == {"idle": 0, "keen": sum(each.handout.max_score for each in lesson.exercises)}


@pytest.mark.parametrize(
    "options",
    [
        ["../hw1", "--lessons", "4"],
        ["hw1"],
        *(["hw1", "--problems", each] for each in ("absent", "7.c2")),
        *(
            ["hw1", "--problems", "4.c1,4.r1", "--points", p]
            for p in ("0", "nan", "5.c1=2", "0.01")
        ),
        ["hw1", "--problems", "4.c1", "--due", "soon"],
    ],
)
def test_a_bad_request_writes_nothing(course, options):
    course.refusal("assign", *options)
    assert not [*course.root.rglob("*.ipynb"), *course.root.rglob("*.toml")]
    assert "It has: none" in course.refusal("export", "hw1")
