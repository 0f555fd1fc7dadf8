import zipfile

import pytest

from missmark.course.base.database import nbgrader
from missmark.course.collecting import download
from term.courses import ESSAY, Course, rewritten, zipped

NAMES = {
    "canvas": ["garcíajosé_51_900_HW 1-2.ipynb", "smithjrann_LATE_52_901_x.ipynb.json"],
    "moodle": [
        "Jose Garcia_7_assignsubmission_file/a.ipynb",
        "Ann Smith, Jr._8_assignsubmission_file_hw1 (1).ipynb",
    ],
    "blackboard": [
        "HW_1_jgarcia_attempt_2026-03-06-16-59-00_a_b.ipynb",
        "HW_1_a_smith_attempt_2026-03-06-16-59-00_untitled",
    ],
    "brightspace": [
        "51-9 - José García - Mar 6, 2026 905 AM - hw - final.ipynb",
        "52-9 - Ann Smith, Jr. - 6 March, 2026 12_05 PM/hw1.ipynb",
    ],
    "folders": ["spring/00101/hw1/a_smith.ipynb", "spring/a_smith/x.txt"],
    "loose": ["hw1_101 (2).ipynb", "hw1-a_smith-final.ipynb"],
}
MOODLE = "José García_7_assignsubmission_file/hw1.ipynb"
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)
Participant 7,José García,jose@example.org,Submitted,,6.00,"Saturday, 7 March 2026, 9:00 AM"
Participant 8,Sam Lee,sam2@example.org,Submitted,,6.00,"Friday, 6 March 2026, 5:00 PM"
Participant 9,Sam Lee,sam1@example.org,No submission,,6.00,-
"""


def unsigned(course, essay="Words."):
    return rewritten(course.release(), {ESSAY: essay})


def blackboard(day, file="hw1.ipynb"):
    return f"HW_jgarcia_attempt_2026-03-{day:02}-12-00-00_{file}"


@pytest.mark.parametrize("lms", NAMES)
def test_each_form_of_download_is_matched_by_its_names_alone(course, lms):
    first, second = unsigned(course, "first"), unsigned(course, "second")
    files = dict(zip(NAMES[lms], [first, second], strict=True))
    said = course.collect(files | {"index.html": "<p>", "__MACOSX/._a.ipynb": "\0"})
    assert course.submitted() == {"00101": first, "00102": second}
    assert "0 unmatched, 3 missing" in said and "00103 (Sam Lee)" in said
    assert course.read("submitted/00101/hw1/timestamp.txt").endswith("UTC")
    assert "2 unchanged" in course.collect(files)
    assert not (course.root / "earlier").exists()


def test_a_folder_is_collected_without_following_its_links(course):
    work = course.paper("00101")
    course.write("in/00101/hw1.ipynb", work)
    course.write("in/00101/timestamp.txt", "2026-03-08 00:00:00 UTC")
    (course.root / "in/00101/data.txt").symlink_to(course.root / ".missmark/secret")
    said = course.run("collect", "hw1", "in")
    assert "00101: 1 day 1 hour late" in said and "data.txt is a link" in said
    assert {path.name for path in course.root.glob("submitted/00101/hw1/*")} == {
        "hw1.ipynb",
        "timestamp.txt",
    }


def test_a_student_s_zip_is_opened_and_their_timestamp_is_not_believed(course):
    work = course.paper("00101")
    inner = {"hw/blank.ipynb": course.release(), "hw/z.ipynb": work, "hw/data/a.csv": "1"}
    inner["hw/timestamp.txt"] = "2020-01-01 00:00:00 UTC"
    assert "late" in course.collect({blackboard(8, "all.zip"): zipped(inner)})
    assert course.submitted() == {"00101": work}
    assert course.read("submitted/00101/hw1/data/a.csv") == "1"
    assert course.read("submitted/00101/hw1/timestamp.txt").startswith("2026-03-08 17:00")  # CDT


def test_the_uploader_owns_a_notebook_whatever_id_is_typed_in_it(course):
    course.collect({MOODLE: course.paper("00102")})
    assert list(course.submitted()) == ["00101"]


def test_namesakes_are_told_apart_only_by_evidence(course):
    one, other = (f"Sam Lee_{n}_assignsubmission_file/hw1.ipynb" for n in (8, 9))
    assert "could be 00103 (Sam Lee) or 00104" in course.collect({one: unsigned(course)})
    copied = {one: course.paper("00104"), other: course.paper("00104", "A copy.")}
    assert "2 unmatched" in course.collect(copied)
    assert not course.submitted()

    course.collect(copied, "--match", "Lee_8=00104", "--match", "Lee_9=slee")
    assert course.submitted() == {"00104": copied[one], "00103": copied[other]}
    assert "2 unchanged" in course.collect(copied)


def test_a_typed_id_serves_when_the_name_does_not_contradict_it(course):
    said = course.collect(
        {
            "leesam_61_1_hw1.ipynb": course.paper("104"),
            "garciapepe_62_2_hw1.ipynb": course.paper("00101"),
            "anon_aB3x_3_hw1.ipynb": course.paper("00105"),
            "strangerzed_64_4_hw1.ipynb": course.paper("00102"),
            "00101_and_00103.ipynb": unsigned(course),
        }
    )
    assert sorted(course.submitted()) == ["00101", "00104", "00105"]
    assert "strangerzed_64_4_hw1.ipynb names nobody" in said and "2 unmatched" in said


def test_canvas_s_own_number_beats_a_name(course):
    canvas = 'Student,ID,SIS User ID,Section\n"Lee, Sam",104,00103,A\n"Lee, Sam",103,00104,A\n'
    course.run("roster", course.write("canvas.csv", canvas))
    course.collect({"leesam_104_1_hw1.ipynb": unsigned(course)})
    assert list(course.submitted()) == ["00103"]


def test_the_latest_attempt_counts_and_every_other_is_kept(course):
    first, second, third = (course.paper("00101", essay) for essay in "abc")
    course.collect({blackboard(2): second, blackboard(1): first, blackboard(1, "d.csv"): "1"})
    assert course.submitted() == {"00101": second} and course.earlier("00101") == {first}
    assert course.read("submitted/00101/hw1/d.csv") == "1"
    assert "1 resubmitted" in course.collect({blackboard(3): third})
    assert "1 unchanged" in course.collect({blackboard(1): first})
    assert course.submitted() == {"00101": third} and course.earlier("00101") == {first, second}


def test_an_old_download_with_no_times_does_not_undo_a_resubmission(course):
    first, second = course.paper("00101", "a"), course.paper("00101", "b")
    for work in first, second, first:
        course.collect({MOODLE: work})
    assert course.submitted() == {"00101": second} and course.earlier("00101") == {first}


def test_collecting_again_does_not_undo_a_repair(course):
    broken, mended, newer = (course.paper("00101", essay) for essay in "abc")
    course.collect({MOODLE: broken})
    course.write("submitted/00101/hw1/hw1.ipynb", mended)
    assert "1 unchanged" in course.collect({MOODLE: broken})
    assert course.submitted() == {"00101": mended}
    for work in newer, broken:
        course.collect({MOODLE: work})
    assert course.submitted() == {"00101": newer} and course.earlier("00101") == {broken, mended}


def test_work_that_was_put_there_by_hand_is_kept(course):
    course.write("submitted/00101/hw1/mine.ipynb", by_hand := course.paper("00101", "a"))
    course.collect({MOODLE: course.paper("00101", "b")})
    assert course.earlier("00101") == {by_hand}


@pytest.mark.parametrize("later", ["damaged", "blank", "worthless", "the same"])
def test_a_later_attempt_that_could_only_do_harm_does_not_count(course, later):
    course.run("deadline", "hw1", "--late-policy", "zero" if later == "worthless" else "10%")
    sound = course.paper("00101")
    attempts = {"damaged": b"{", "blank": course.release(), "worthless": course.paper("00101", "b")}
    said = course.collect({blackboard(5): sound, blackboard(9): attempts.get(later, sound)})
    assert course.submitted() == {"00101": sound} and "Late (" not in said
    assert course.earlier("00101") == {attempts.get(later, sound)}


def test_moodle_s_worksheet_gives_times_and_tells_namesakes_apart(course):
    files = {MOODLE: course.paper("00101"), "Sam Lee_8_assignsubmission_file/x": unsigned(course)}
    assert "No hand-in time" in course.collect(files)
    said = course.collect(files, "--times", course.write("worksheet.csv", WORKSHEET))
    assert "Late (1):\n  00101: 16 hours late" in said and "No hand-in time" not in said
    assert sorted(course.submitted()) == ["00101", "00104"]


def test_an_unknown_penalty_withholds_the_score_until_it_is_known(course):
    files = {
        "garciajose_LATE_51_1_hw1.ipynb": course.paper("00101"),
        "smithjrann_52_2_hw1.ipynb": course.paper("00102"),
        "slee.ipynb": course.paper("00103"),
    }
    course.collect(files)
    course.run("grade", "hw1")
    for student in course.submitted():
        course.mark(student, 4)

    def scores():
        return [row["score"] for row in course.marks().values()][:3]

    assert scores() == ["", "6", ""]
    course.run("deadline", "hw1", "--late-policy", "50%")
    course.collect(files, "--on-time")
    assert scores() == ["3", "6", "6"]


def test_another_assignment_s_notebook_is_not_taken(course):
    other = rewritten(course.release("hw2"), {"answer-2-c1": "# done"})
    path = course.write("wrong.zip", zipped({MOODLE: other}))
    assert "It has notebooks of hw2" in course.refusal("collect", "hw1", path)
    course.collect({MOODLE: other, "a_smith.ipynb": course.paper("00102")})
    row = course.marks()["00101"]
    assert row["status"] == "missing" and "is a notebook of hw2" in row["note"]


@pytest.mark.parametrize("folder", [".", "..", "autograded", "source/hw1"])
def test_the_course_s_own_notebooks_are_not_collected(course, folder):
    course.collect({MOODLE: course.paper("00101")})
    course.run("grade", "hw1")
    assert "the course's own notebooks" in course.refusal("collect", "hw1", folder)
    assert len(course.ledger().entry("00101").attempts) == 1


@pytest.mark.parametrize("path", ["../x.ipynb", "/tmp/x.ipynb", "a\\..\\..\\x", "C:\\x.ipynb"])
def test_a_path_that_escapes_refuses_the_download(course, path):
    archive = course.write("bad.zip", zipped({MOODLE: course.paper("00101"), path: "{}"}))
    assert "leads outside" in course.refusal("collect", "hw1", archive)
    assert not course.submitted()


def test_one_student_s_bad_file_does_not_stop_the_class(course, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE", 2**20)
    link = zipfile.ZipInfo("slee2/hw1.ipynb")
    link.external_attr = 0o120777 << 16
    said = course.collect(
        {
            MOODLE: course.paper("00101"),
            "a_smith.zip": zipped({"../../hw1.ipynb": "{}"}),
            "slee.ipynb": b" " * 2**21,
            link: "/etc/passwd",
        }
    )
    assert list(course.submitted()) == ["00101"]
    assert all(cause in said for cause in ("leads outside", "too large", "is a link"))


def test_a_download_past_the_limit_or_cut_short_is_refused(course, monkeypatch):
    whole = zipped({MOODLE: course.paper("00101"), "big": b" " * 2**21})
    assert "cut short" in course.refusal("collect", "hw1", course.write("cut.zip", whole[:999]))
    monkeypatch.setattr(download, "MAX_TOTAL", 2**20)
    assert "too large" in course.refusal("collect", "hw1", course.write("big.zip", whole))
    assert not course.submitted()


def test_clashing_and_awkward_file_names_are_all_kept(course):
    names = ["a", "a/b", "A", "nul.txt", "what?", "x" * 300, "timestamp.txt/c", "\x1b[2J"]
    files = {f"jgarcia/{name}": str(n) for n, name in enumerate(names)}
    course.collect(files | {"jgarcia/hw1.ipynb": course.paper("00101")})
    kept = (path for path in course.root.glob("submitted/00101/hw1/**/*") if path.is_file())
    assert {path.read_text() for path in kept} > set(files.values())


def forget_the_roster(course):
    with course.gradebook() as book:
        book.db.execute(nbgrader["student"].delete())
        book.db.commit()


@pytest.mark.parametrize("path", ["{}/x.ipynb", "{}.ipynb", "all/hw1_{} (1).ipynb"])
def test_with_no_roster_files_named_by_id_outrank_what_was_typed(course, path):
    forget_the_roster(course)
    work = {"007": course.paper("7"), "s10": course.paper("s1"), "bo": unsigned(course)}
    course.collect({path.format(student): data for student, data in work.items()})
    assert course.submitted() == work


def test_with_no_roster_a_longer_folder_name_is_another_student(course):
    forget_the_roster(course)
    work = {"ann": course.paper("ann"), "ann_lee": course.paper("Ann", "Other.")}
    for student, data in work.items():
        course.collect({f"{student}/x.ipynb": data})
    assert course.submitted() == work


def test_with_no_roster_the_typed_ids_are_the_class(course):
    forget_the_roster(course)
    course.collect({"all/a.ipynb": course.paper("s1"), "all/b.ipynb": course.paper("../up")})
    course.collect({"c.ipynb": course.paper("S1", "Again."), "s2/hw1.ipynb": unsigned(course)})
    assert sorted(course.submitted()) == list(course.marks()) == ["s1", "s2"]
    assert b"Again." in course.submitted()["s1"]


def test_outside_a_course_the_message_says_so(tmp_path):
    assert "course's folder" in Course(tmp_path).refusal("collect", "hw1", ".")
    assert not list(tmp_path.iterdir())


def test_a_folder_round_the_whole_class_is_nobody_s(course):
    files = {"STAT 101/slee.ipynb": unsigned(course), "STAT 101/smith/x.ipynb": unsigned(course)}
    course.collect(files)
    assert sorted(course.submitted()) == ["00103", "00105"]


@pytest.mark.parametrize("name", ["smithannjr_1_2_a", "smithann_1_2_a", "someone_102_2_a"])
def test_other_spellings_of_a_canvas_name(course, name):
    work = course.paper("00102") if "102" in name else unsigned(course)
    course.collect({f"{name}.ipynb": work, "garcajos_3_4_a.ipynb": unsigned(course)})
    assert sorted(course.submitted()) == ["00101", "00102"]


def test_a_file_sent_afterwards_joins_the_notebook_and_makes_it_later(course):
    work = course.paper("00101")
    said = course.collect({blackboard(5): work, blackboard(7, "data.csv"): "1"})
    assert course.submitted() == {"00101": work} and "19 hours late" in said
    assert course.read("submitted/00101/hw1/data.csv") == "1"
