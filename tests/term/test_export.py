import pytest

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (8),HW 1 (9),Current Score
    Points Possible,,,,,10.00,6.00,(read only)
"García, José",51,101,jgarcia,A,7,,70
"Lee, Sam",53,00103,slee,A,7,,70
"Smith, Ann",52,00102,a_smith,A,7,EX,70
"García, José",59,00999,other,A,7,,70
"""
MOODLE = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in7;José García;jose@example.org;Abgegeben;;100,00;-
Teilnehmer/in8;=Sam Lee;sam2@example.org;Keine Abgabe;;100,00;-
"""
BLACKBOARD = """\
"Last Name"\t"Username"\t"Total [Total Pts: up to 6 Score] |1"\t"hw1 [Total Pts: 6 Score] |22"
"Smith, Jr."\t"a_smith"\t"0"\t"Needs Grading"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,hw1 Points Grade <Numeric MaxPoints:6 Weight:9>,End-of-Line Indicator
#00101,#jgarcia,García,,#
"""  # noqa: E501


def test_each_student_has_a_status_and_only_a_known_score(graded):
    assert graded.table()[0] == [
        *("student_id", "status", "score", "max_score", "first_name", "last_name"),
        *("late_penalty", "note", "2.c1", "4.r1"),
    ]
    columns = "status", "score", "max_score", "2.c1", "4.r1"
    assert {id: [row[c] for c in columns] for id, row in graded.marks().items()} == {
        "00101": ["graded", "4", "6", "1", "3"],
        "00102": ["graded", "4.8", "6", "2", "4"],
        "00103": ["failed", "", "6", "", ""],
        "00104": ["missing", "", "6", "", ""],
        "00105": ["awaiting manual marks", "", "6", "1", ""],
    }
    assert graded.marks()["00102"]["last_name"] == "Smith, Jr."


@pytest.mark.parametrize("form", ["csv", "canvas", "moodle", "blackboard", "brightspace"])
def test_every_form_has_the_scores_and_no_formula(graded, form):
    graded.run("roster", graded.write("r.csv", "id,last,username\n00101,@SUM(1),+1\n"), "--renamed")
    header, *rows = graded.table("--format", form)
    place = 2 if form == "csv" else next(at for at, text in enumerate(header) if "hw1" in text)
    rows = [row for row in rows if "Points Possible" not in row[0]]
    assert [row[place] for row in rows] == ["4", "4.8", *[""] * 3 * (form == "csv")]
    assert "00101" in rows[0]
    assert not any(cell.startswith(tuple("=+@")) for row in rows for cell in row)


@pytest.mark.parametrize("mark", [4.5, -1])
def test_a_manual_mark_out_of_range_gives_no_score(graded, mark):
    graded.mark("00101", mark)
    row = graded.marks()["00101"]
    assert (row["status"], row["score"]) == ("needs attention", "")
    assert "maximum of 4" in graded.run("export", "hw1")


def test_extra_credit_counts(graded):
    graded.mark("00101", 4, extra=2)
    assert graded.marks()["00101"]["score"] == "7"


def test_an_old_score_is_not_exported_for_new_work(graded):
    graded.collect({"HW_jgarcia_attempt_2026-03-06-10-00-00_hw1.ipynb": graded.paper("00101")})
    row = graded.marks()["00101"]
    assert (row["status"], row["score"], row["2.c1"]) == ("not graded", "", "")


def test_a_canvas_sheet_comes_back_with_one_column_filled(graded):
    sheet = graded.write("canvas.csv", CANVAS)
    header, *rows = graded.table("--sheet", sheet)
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 1 (9)"]
    assert [row[-1] for row in rows] == ["6.00", "4", "EX"]
    assert "Row 6 (García, José, 59, 00999) matches no" in graded.run(
        "export", "hw1", "--sheet", sheet
    )
    assert (graded.root / "exports/hw1-canvas.csv").exists()
    assert "Quiz (8); HW 1 (9)" in graded.refusal(
        "export", "hw1", "--sheet", sheet, "--column", "x"
    )
    assert "from Canvas" in graded.refusal("export", "hw1", "--sheet", sheet, "--format", "moodle")


def test_rearranged_canvas_columns_go_back_in_canvas_s_order(graded):
    rows = (
        'HW 1 (9),Section,Student,SIS User ID,ID\n6,,Points Possible,,\n,A,"García, José",101,51\n'
    )
    header, _, row = graded.table("--sheet", graded.write("canvas.csv", rows))
    assert header == ["Student", "ID", "SIS User ID", "Section", "HW 1 (9)"]
    assert row == ["García, José", "51", "101", "A", "4"]


@pytest.mark.parametrize("form", ["csv", "canvas", "brightspace"])
def test_an_export_is_not_overwritten_with_less(graded, form):
    export = "export", "hw1", "--format", form, "--output", "marks.csv"
    graded.run(*export)
    graded.mark("00101", 2)
    graded.run(*export)
    before = graded.read("marks.csv")
    graded.mark("00101", None)
    graded.mark("00105", 1)
    assert "left alone" in graded.refusal(*export) and graded.read("marks.csv") == before
    graded.run(*export, "--replace")
    assert graded.read("marks.csv") != before


def test_a_moodle_worksheet_in_any_language_is_filled_on_its_own_scale(graded):
    sheet = graded.write("moodle.csv", MOODLE)
    assert "out of 100" in graded.refusal("export", "hw1", "--sheet", sheet)
    _, known, missing = graded.table("--sheet", sheet, "--rescale")
    assert (known[0], known[4]) == ("Teilnehmer/in7", "66,6667")
    assert (missing[1], missing[4]) == ("'=Sam Lee", "")


def test_a_blackboard_sheet_keeps_its_column_id(graded):
    assert graded.table("--sheet", graded.write("gc.xls", BLACKBOARD.encode("utf-16"))) == [
        ["Last Name", "Username", "hw1 [Total Pts: 6 Score] |22"],
        ["Smith, Jr.", "a_smith", "4.8"],
    ]


def test_a_brightspace_sheet_keeps_its_keys_and_line_ends(graded):
    sheet = graded.write("d2l.csv", BRIGHTSPACE)
    assert graded.table("--sheet", sheet)[1] == ["#00101", "#jgarcia", "4", "#"]
    assert "00102 (Ann Smith, Jr.) has a score, but no row" in graded.run(
        "export", "hw1", "--sheet", sheet
    )


def test_failed_work_gets_a_score_once_it_is_marked_by_hand_and_accepted(graded):
    assert "failed" in graded.run("accept", "hw1", "00103")
    graded.mark("00103", 1, cell="missmark-2-c1")
    graded.mark("00103", 2)
    assert "graded 3" in graded.run("accept", "hw1", "slee")
    graded.run("feedback", "hw1")
    assert "3 / 6" in graded.read("feedback/00103/hw1/hw1.html")


def test_work_under_another_id_has_no_score_until_it_is_accepted(graded):
    graded.collect({"slee2.ipynb": graded.paper("00101")}, "--on-time")
    graded.run("grade", "hw1")
    graded.mark("00104", 4)
    assert graded.marks()["00104"]["status"] == "needs attention"
    assert "graded 6" in graded.run("accept", "hw1", "00104")


def test_csv_is_not_saved_under_a_workbooks_name(course):
    assert ".csv" in course.refusal("export", "hw1", "--output", "marks.xlsx")
    assert not (course.root / "marks.xlsx").exists()
    for command in "export", "report":
        assert "end the name" in course.refusal(command, "hw1", "--output", "gradebook.db")
