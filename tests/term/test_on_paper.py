import csv
import io

import pytest
from openpyxl import Workbook

from missmark.course.demo.sitters import answers
from missmark.course.papers.drawn import Drawn

ESSAY = "4.r1 recommendation (out of 4)"


def sheet(course, rows, header=("2.c1 medae", "2.c1 mae", ESSAY), name="sheet.csv"):
    out = io.StringIO()
    csv.writer(out).writerows([["Student ID", *header], *rows])
    return course.write(name, out.getvalue())


def right(course, signed):
    return list(answers(course.problem(signed), None).values())


def versions(course):
    ledger = course.ledger()
    return Drawn(ledger.course, "hw1", ledger.plan).versions(3)


def test_each_student_s_copy_has_their_numbers_and_no_key(course):
    course.run("print", "hw1")
    questions, keys = (course.read(f"print/hw1/{name}.html") for name in ("questions", "keys"))
    assert questions.count("<article>") == keys.count("<article>") == 5
    assert "<script>" not in questions
    line = course.problem("00101", "4.r1").parts["recommendation"].rubric[0][:15]
    assert line in keys and line not in questions
    assert course.read("print/hw1/answers.csv").splitlines()[0].endswith(f"2.c1 mae,{ESSAY}")


def test_answers_from_a_sheet_are_marked_like_any_others(course):
    rows = [["00101", *right(course, "00101"), "3"], ["00102", "", right(course, "00102")[1], ""]]
    course.run("enter", "hw1", sheet(course, [*rows, ["00103", "", "", ""]]))
    marks = course.marks()
    assert (marks["00101"]["score"], marks["00102"]["2.c1"]) == ("5", "1")
    assert [marks[id]["status"] for id in ("00102", "00103")] == [
        "awaiting manual marks",
        "missing",
    ]
    for first, mark, score in ("-1", "3", "4"), (rows[0][1], "2", "4"), (rows[0][1], "3", "5"):
        course.run("enter", "hw1", sheet(course, [["00101", first, rows[0][2], mark]]))
        assert course.score("00101") == score
    course.run("feedback", "hw1")


def test_lettered_versions_differ_and_each_is_marked_against_its_own(course):
    course.run("print", "hw1", "--versions", 3)
    ids = versions(course)
    assert len({course.problem(id).handout.statement for id in ids.values()}) == 3
    rows = [
        ["00101", "a", *right(course, ids["A"]), 4],
        ["00102", "B", *right(course, ids["B"]), 4],
    ]
    header = "Version", "2.c1 medae", "2.c1 mae", ESSAY
    course.run("enter", "hw1", sheet(course, rows, header))
    assert course.score("00101") == course.score("00102") == "6"
    rows[0][1] = ""
    assert "row 2: give the letter" in course.refusal("enter", "hw1", sheet(course, rows, header))


def test_a_blank_in_a_sheet_of_marks_is_not_a_zero(course):
    header = "2.c1 (out of 2)", "4.r1 recommendation (out of 8)"
    course.run("enter", "hw1", sheet(course, [["00101", "1,5", 8], ["00102", "", 4]], header))
    assert (course.score("00101"), course.score("00102")) == ("5.5", "")
    course.run("feedback", "hw1")
    assert "Not attempted" not in course.read("feedback/00101/hw1/hw1.html")


@pytest.mark.parametrize(
    ("row", "header", "cause"),
    [
        (["00102", "5"], [ESSAY], "not a mark from 0 to 4"),
        (["00102", "abs"], [ESSAY], "not a mark from 0 to 4"),
        (["999", "1"], [ESSAY], "row 3: it matches no one"),
        (["00102", "1"], ["2.c1 median"], "not in hw1's marks"),
    ],
)
def test_a_sheet_with_a_fault_enters_nothing(course, row, header, cause):
    assert cause in course.refusal("enter", "hw1", sheet(course, [["00101", "1"], row], header))
    assert course.marks()["00101"]["status"] == "missing"


def test_printing_again_keeps_a_sheet_that_is_filled_in(course):
    course.run("print", "hw1")
    filled = course.read("print/hw1/marks.csv").replace("García,,", "García,2,4")
    course.write("print/hw1/marks.csv", filled)
    course.run("print", "hw1")
    course.run("enter", "hw1", "print/hw1/marks.csv")
    assert course.score("00101") == "6"


def test_erasing_a_mark_or_a_row_takes_it_back(course):
    header = "2.c1 (out of 2)", ESSAY
    course.run("enter", "hw1", sheet(course, [["00101", 2, 4], ["00102", 1, 3]], header))
    course.run("feedback", "hw1")
    rows = [["00101", 2, ""], ["00102", "", ""], ["00103", 1, 3]]
    course.run("enter", "hw1", sheet(course, rows, header))
    statuses = [row["status"] for row in course.marks().values()]
    assert statuses[:3] == ["awaiting manual marks", "missing", "graded"]
    assert not (course.root / "feedback/00102/hw1").exists()
    course.run("enter", "hw1", sheet(course, [["00101", 2, 4], ["00102", 1, 3]], header))
    assert [course.score(id) for id in ("00101", "00102", "00103")] == ["6", "4", "4"]


def test_markers_sheets_of_one_name_add_up_and_can_clash(course):
    medae, mae = right(course, "00101")
    ann = sheet(course, [["00101", medae, "", 4], ["00102", "", "", 1]], name="ann/answers.csv")
    bob = sheet(course, [["00101", "", mae, ""], ["00102", "", "", 2]], name="bob/answers.csv")
    for each in ann, bob, ann:
        said = course.run("enter", "hw1", each)
    assert course.score("00101") == "6"
    assert "has 1 from ann/answers.csv, but bob/answers.csv gave 2" in said


def test_correcting_the_version_alone_marks_the_work_again(course):
    header = "Version", "2.c1 medae", "2.c1 mae", ESSAY
    for letter in "AB":
        rows = [["00101", letter, *right(course, versions(course)["B"]), 4]]
        course.run("enter", "hw1", sheet(course, rows, header))
    assert course.score("00101") == "6"


def test_what_is_only_on_paper_is_not_dealt_to_a_marker(course):
    course.run("enter", "hw1", sheet(course, [["00101", *right(course, "00101"), ""]]))
    assert "No answer waits" in course.run("mark", "hw1")
    assert "1 to mark on paper" in course.run("status", "hw1")


def test_a_spreadsheet_s_percentage_is_read_as_it_was_typed(course):
    course.run("assign", "quiz", "--problems", "4.c1")
    book = Workbook()
    book.active.append(["id", "4.c1 complex_sse_percent"])
    book.active.append(
        ["00101", float(course.problem("00101", "4.c1", "quiz").complex_sse_percent)]
    )
    book.active["B2"].value /= 100
    book.active["B2"].number_format = "0.00%"
    book.save(course.root / "answers.xlsx")
    course.run("enter", "quiz", "answers.xlsx")
    assert course.score("00101", "quiz") == "1"


def test_a_function_on_paper_has_a_column_for_its_mark(course):
    course.run("assign", "quiz", "--problems", "2.c1,2.f1")
    course.run("print", "quiz")
    assert course.read("print/quiz/answers.csv").splitlines()[0].endswith("mae,2.f1 (out of 2)")
