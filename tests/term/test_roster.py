import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from missmark.course.base.students import is_safe_id
from missmark.course.enrolling.roster_file import read_roster
from missmark.course.lms.sheets import inert, to_csv
from missmark.errors import MissmarkError
from term.courses import Course

CLEAN = 'Student ID,Last Name,First Name\n007,Muñoz,François\n0100,"Smith, Jr.",Søren\n'
PEOPLE = [("007", "Muñoz", "François"), ("0100", "Smith, Jr.", "Søren")]
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16 tabs": "id\tsurname\tgiven name\n007\tMuñoz\tFrançois\n0100\tSmith, Jr.\tSøren".encode(
        "utf-16"
    ),
    "semicolons": "sep=;\nID;Nom;Prénom\n007;Muñoz;François\n0100;Smith, Jr.;Søren\n".encode(),
    "title and gaps": ("STAT 4, spring\nName,Dr Wren\n\n" + CLEAN.replace("\n", "\n,,\n")).encode(),
    "footer": (CLEAN + "Total,2,\n\nPrinted on 2 January\n").encode(),
    "numbered": "No.,id,Surname,First Name\n1,007,Muñoz,François\n"
    '2,0100,"Smith, Jr.",Søren\nTotal,2\nTotal: 2 students\n'.encode(),
    "guarded": CLEAN.replace("007", '"=""007"""').replace("0100", "'0100").encode(),
    "one name": 'STUDENT_ID, Name\n007, François Muñoz\n0100, "Smith, Jr., Søren"\n'.encode(),
    "canvas": """Student,ID,SIS User ID,SIS Login ID,Section,hw1 (9)
,,,,,Manual Posting
    Points Possible,,,,,6.00
"Muñoz, François",51,007,fm,A,
"Smith, Søren, Jr.",52,0100,ss,A,
"Student, Test",99,,3fa8,A,
""".encode(),
    "brightspace": """OrgDefinedId,Last Name,First Name,End-of-Line Indicator
#007,Muñoz,François,#
#0100,"Smith, Jr.",Søren,#
""".encode(),
    "blackboard": """Last Name,First Name,Username,Student ID
Muñoz,François,007,
"Smith, Jr.",Søren,0100,
""".encode(),
}


def read(tmp_path, content, **options):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(s.id, s.last_name, s.first_name) for s in read_roster(path, **options)]


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_students(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_help(tmp_path, encoding):
    assert read(tmp_path, "id,surname\n1,王 Wąs\n".encode(encoding)) == [("1", "王 Wąs", "")]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Wąs", "cp1250"),
        ("Yılmaz", "cp1254"),
        ("王伟", "gbk"),
        ("Ян", "cp1251"),
        ("Peña", "cp1252"),
    ],
)
def test_a_code_page_is_never_guessed(tmp_path, name, encoding):
    content = f"id,surname\n1,{name}\n".encode(encoding)
    with pytest.raises(MissmarkError, match="--encoding"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding=encoding) == [("1", name, "")]


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["About this file"])
    sheet = book.create_sheet()
    for row in ["Roster"], [], [None, "Student No.", "Surname", "Forename"]:
        sheet.append(row)
    sheet.append([None, 7, "Muñoz", "François"])
    sheet.append([None, "0100", "Smith, Jr.", "Søren"])
    sheet["B4"].number_format = "000"
    book.save(saved)
    assert read(tmp_path, saved.getvalue()) == PEOPLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,A\n\n1,B\n", "row 4: duplicate id '1': it is in row 2"),
        ("id,name\n007,A\n7,B\n", "row 3: duplicate id '7': it is in row 2 too, as '007'"),
        ("id,name\nab,A\nAB,B\n", "row 3: duplicate"),
        ("id,name\n1,A\n,B\n", "row 3: 'id' is blank"),
        ("name,id\nAnn,1\nMary Kate,\n", "row 3: 'id' is blank"),
        ("id,name\n../../x,A\n", "row 2: the id '../../x' can't name a folder"),
        ("id,name\n1.23E+08,A\n", "row 2: a spreadsheet has rounded"),
        ("id,last,first\n1,Smith, Jr.,Ann\n", "row 2: it has more cells than headings"),
        ('id,name\n1,"Ann\n2,Bo\n', "row 2: a quotation mark is never closed"),
        ("Student ID,Student Number\n1,2\n", "could each be the id"),
        ("name,year\nAnn,2\n", "has no student ids"),
        ("id,name\n", "no students"),
        ("", "no row of headings"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(range(256)), "Save it as CSV"),
    ],
)
def test_doubt_is_refused_by_row(tmp_path, content, message):
    with pytest.raises(MissmarkError, match=message):
        read(tmp_path, content)


def test_any_column_can_be_named_as_the_id(tmp_path):
    assert read(tmp_path, "Codice,Name\nx1,Ann Lee\n", id_column="codice") == [("x1", "Lee", "Ann")]


@given(st.text(st.sampled_from("ab1./\\:*?[ \0\n~é"), max_size=6))
def test_a_safe_id_names_one_folder(text):
    if is_safe_id(text):
        assert not set(text) & set("/\\:*?[\0\n") and text.strip(". ") == text


@given(st.lists(st.text(st.sampled_from('=+-@ \t\r\n",a1'), max_size=5), min_size=2, max_size=3))
def test_written_cells_stay_text(cells):
    [row] = csv.reader(io.StringIO(to_csv([cells]).decode(), newline=""))
    assert [cell.removeprefix("'") for cell in row] == cells
    assert not any(cell.lstrip().startswith(("=", "+", "@", "-a")) for cell in row)
    assert inert("-1.5") == "-1.5"


def test_a_bad_roster_makes_no_course(tmp_path):
    here = Course(tmp_path)
    assert "row 3" in here.refusal("init", "new", "--roster", here.write("r.csv", "id\n1\n1\n"))
    assert not (tmp_path / "new").exists()


def test_init_keeps_a_course_s_own_settings_and_can_be_repeated(tmp_path):
    here = Course(tmp_path)
    here.write("nbgrader_config.py", 'c = get_config()\nc.CourseDirectory.source_directory = "src"')
    here.run("init", ".")
    before = here.read("nbgrader_config.py"), here.read(".gitignore")
    here.run("init", ".")
    assert before == (here.read("nbgrader_config.py"), here.read(".gitignore"))
    assert "configure(get_config())" in before[0] and "/.missmark/" in before[1]
    assert (tmp_path / "src").is_dir()


def test_a_later_roster_adds_and_updates_but_loses_nothing(graded):
    later = graded.write("later.csv", "id,first,last\n00101,Pepe,García\n00106,New,Comer\n")
    assert "6 (1 added, 1 updated)" in graded.run("roster", later)
    marks = graded.marks()
    assert (marks["00101"]["first_name"], marks["00101"]["score"]) == ("Pepe", "4")
    assert marks["00104"]["status"] == marks["00106"]["status"] == "missing"

    graded.run("roster", later, "--drop-absent")
    assert list(graded.marks()) == ["00101", "00102", "00103", "00105", "00106"]
    graded.run("roster", "roster.csv")
    assert "00104" in graded.marks()


def test_a_list_with_other_ids_finds_the_same_people(course):
    by_login = course.write("lms.csv", "Username,Name\njgarcia,Jose Garcia\n")
    assert "0 added" in course.run("roster", by_login)
    stranger = course.write("lms.csv", "id,name,email\n9,Someone Else,jose@example.org\n")
    assert "keep the id 00101" in course.refusal("roster", stranger)


@pytest.mark.parametrize(
    "rows",
    [
        "101,Bob Roy,bob@example.org",
        "00101,Bob Roy,",
        "00101,Bob García,bob@example.org",
        "101,Bob García,",
        "00103,Sam Lee,sam2@example.org",
        '00101,"Smith, Jr., Ann",\n00102,José García,',
    ],
)
def test_a_later_roster_turns_nobody_into_somebody_else(course, rows):
    before, later = course.run("roster"), course.write("b.csv", f"id,name,email\n{rows}\n")
    assert "looks like another person" in course.refusal("roster", later)
    assert course.run("roster") == before
    assert "0 added" in course.run("roster", later, "--renamed")


@pytest.mark.parametrize(
    "row",
    ["00101,José Smith,jose@example.org", "101,Jose Garcia,new@example.org", "101,José A. García,"],
)
def test_one_change_to_a_person_is_an_update(course, row):
    assert "1 updated" in course.run("roster", course.write("b.csv", f"id,name,email\n{row}\n"))


def test_html_in_a_name_is_ours_to_show_and_inert_in_formgrader(course):
    assert "<script>" in course.marks()["00105"]["last_name"]
    with course.gradebook() as book:
        assert "<" not in book.find_student("00105").last_name
        book.update_or_create_student("00101", first_name="<b>Pepe</b>")
    assert course.marks()["00101"]["first_name"] == "<b>Pepe</b>"
