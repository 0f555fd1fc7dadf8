"""A paper as a page, in Chromium, from the release to the exported marks."""

import gzip
import json
import re
import statistics
from base64 import b64decode
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from browser import needs_chromium
from missmark.course.papers.calls import How, given_in
from missmark.course.papers.signatures import packed_pool, typed_ids
from missmark.problems.pool import Pool, pick
from term.courses import ESSAY, ROSTER, Course

pytestmark = [needs_chromium, pytest.mark.xdist_group("page")]
GUIDE = Path(__file__).parents[2] / "docs/own-problems.md"
AWKWARD = ['say "3"', "a\\", "\\n'''", "$& $1 $'", "</script>", "½ − 😀", '", mae="1', "a\u2028%b"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    course.run("init", ".", "--roster", course.write("roster.csv", ROSTER))
    course.write(".missmark/secret", "0" * 64)
    course.run("assign", "hw1", "--problems", "2.c1,4.r1")
    return course


def opened(context, course, student=None, name="hw1"):
    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto((course.root / "release" / name / f"{name}.html").as_uri())
    if student:
        sign(page, student)
    return page


def sign(page, student):
    page.get_by_label("Your student id").fill(student)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#signed")).to_have_text(student.strip())


def box(page, field):
    return page.locator(f'[name="{field}"]')


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the file").click()
    return download.value.path().read_bytes()


def reopen(page, content):
    file = {"name": "mine.ipynb", "mimeType": "application/json", "buffer": content}
    page.locator("#open").set_input_files(file)


def sizes_shown(page):
    statement = page.locator("section").first.locator("p").first.inner_text()
    return [int(each) for each in re.findall(r"\d+", statement)]


@pytest.mark.parametrize("width", ["desktop", "phone"])
def test_papers_go_from_the_page_to_the_export(device, course, width):
    context, files = device(width), {}
    for student, login in ("00101", "jgarcia"), ("102", "a_smith"), ("00103", "slee"):
        page = opened(context, course, student)
        sizes = sizes_shown(page)
        mean = {"00101": f"{sum(sizes)}/5", "102": f"{sum(sizes) + 50}", "00103": "about (six"}
        box(page, "2.c1/medae").fill(str(statistics.median(sizes)))
        box(page, "2.c1/mae").fill(mean[student])
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        files[f"HW_{login}_attempt_2026-03-06-09-00-00_hw1.ipynb"] = saved(page)
    course.collect(files)
    course.run("grade", "hw1")
    marks = course.marks()
    # A mark for each number, the essay left blank, and no score while a person has yet to read.
    assert [marks[each]["score"] for each in ("00101", "00102", "00103")] == ["2", "1", ""]


def test_a_file_whose_id_was_changed_after_its_numbers_were_shown_is_flagged(device, course):
    course.run("assign", "hw3", "--problems", "2.c1")
    page = opened(device(), course, "00101", "hw3")
    box(page, "2.c1/medae").fill("1000")
    honest = saved(page)
    changed = honest.replace(b"00101", b"00102")
    name = "HW_{}_attempt_2026-03-06-09-00-00_hw3.ipynb".format
    course.collect({name("jgarcia"): honest, name("a_smith"): changed}, name="hw3")
    course.run("grade", "hw3")
    rows = {id: " ".join(row.values()) for id, row in course.marks("hw3").items()}
    assert "showed" in rows["00102"] and "showed" not in rows["00101"]


def test_an_id_picks_what_it_picks_in_python(device, course):
    page = opened(device(), course)
    ids = [
        " 00101 ",
        "0",
        "JGarcia",
        "Straße 7",
        "ΟΔΥΣΣΕΥΣ",
        "１２Ａ",
        "İo'b",
        "Jose\u0301",
        "e" * 47,
    ]
    for student in [*ids, "e" * 46, "9" * 200]:
        sign(page, student)
        notebook = nbformat.reads(saved(page).decode(), 4)
        (signed,) = typed_ids(notebook.cells)
        places = {id: pick("hw1", id, student, 40) for id in ("2.c1", "4.r1")}
        assert (signed, notebook.metadata.missmark.shown) == (student.strip(), places)
        assert sizes_shown(page) == [abs(e) for e in course.problem(student).given["errors"]]
        with page.expect_navigation():
            page.get_by_role("button", name="Leave").click()


def test_whatever_is_typed_reaches_the_grader_and_comes_back(device, course):
    page = opened(device(), course, "00101")
    for typed in AWKWARD:
        box(page, "2.c1/medae").fill(typed)
        box(page, "4.r1/recommendation").fill(f"{typed}\n\n{typed}")
        content = saved(page)
        notebook = nbformat.reads(content.decode(), 4)
        cells = {cell.id: cell.source for cell in notebook.cells}
        given = given_in(cells["answer-2-c1"], {"2.c1": ["medae", "mae"]})
        assert [(each.how, each.value) for each in given] == [
            (How.TYPED, typed),
            (How.TYPED, "..."),
        ]
        assert cells[ESSAY] == f"{typed}\n\n{typed}"
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    elsewhere = opened(device(), course)
    reopen(elsewhere, content)
    expect(box(elsewhere, "2.c1/medae")).to_have_value(typed)
    expect(elsewhere.locator("#blanks")).to_have_text("Still blank:2.c1: (b)")
    expect(elsewhere.get_by_role("alert")).to_have_count(1)
    expect(elsewhere.locator("#notice")).to_be_empty()
    assert saved(elsewhere) == content


def test_a_file_that_the_page_cannot_carry_on_is_named(device, course):
    content = saved(opened(device(), course, "00101"))
    page = opened(device(), course)
    for changed, words in [
        (b"%PDF", "is not a file that this page saved"),
        (content.replace(b'"assignment": "hw1"', b'"assignment": "hw2"'), "is from hw2, not hw1"),
        (content.replace(rb"mae=\"...\"", b"mae=sum(x) / 5"), "was changed outside this page"),
    ]:
        reopen(page, changed)
        expect(page.locator("#notice")).to_contain_text(words)


def test_a_draft_survives_a_reload_and_the_next_student_cannot_see_it(device, course):
    shared = device()
    page = opened(shared, course, "00101")
    box(page, "2.c1/mae").fill("4.2")
    page.reload()
    expect(box(page, "2.c1/mae")).to_have_value("4.2")
    expect(box(opened(shared, course, "00101"), "2.c1/mae")).to_have_value("")
    page.goto("about:blank")
    page.go_back()
    expect(box(page, "2.c1/mae")).to_be_hidden()
    expect(page.get_by_label("Your student id")).to_have_value("")
    sign(page, "00101")
    expect(box(page, "2.c1/mae")).to_have_value("4.2")
    with page.expect_navigation():
        page.get_by_role("button", name="Leave").click()
    sign(page, "00101")
    expect(box(page, "2.c1/mae")).to_have_value("")


def test_a_draft_outlives_its_tab_on_the_students_own_device(device, course):
    own = device()
    page = opened(own, course, "00101")
    box(page, "2.c1/mae").fill("4.2")
    page.get_by_label("Only I use this device").check()
    other = opened(own, course, "101")
    expect(box(other, "2.c1/mae")).to_have_value("4.2")
    box(other, "2.c1/medae").press_sequentially("3.25")
    expect(box(page, "2.c1/medae")).to_have_value("3.25")
    expect(box(opened(own, course, "00102"), "2.c1/mae")).to_have_value("")


def test_closing_the_tab_asks_first_unless_the_draft_is_really_kept(device, course):
    context = device()
    context.add_init_script(
        'Object.defineProperty(window, "localStorage", { get() { throw new DOMException() } })'
    )
    page = opened(context, course, "00101")
    box(page, "2.c1/mae").fill("4.2")
    page.get_by_label("Only I use this device").click()
    expect(page.locator("#notice")).to_contain_text("won't keep your draft")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"


def test_correcting_an_id_loses_nothing(device, course):
    page = opened(device(), course, "00110")
    box(page, "2.c1/mae").fill("4.2")
    box(page, "4.r1/recommendation").fill("My essay.")
    for student, mae in ("00101", ""), ("00110", "4.2"):
        page.get_by_role("button", name="Correct the id").click()
        sign(page, student)
        expect(page.locator("#notice")).to_contain_text("other numbers")
        expect(box(page, "4.r1/recommendation")).to_have_value("My essay.")
        expect(box(page, "2.c1/mae")).to_have_value(mae)


def test_the_page_holds_only_what_the_released_notebook_does(course):
    html = course.read("release/hw1/hw1.html")
    paper = json.loads(re.search(r"const paper = (.*);", html)[1])
    release = nbformat.reads(course.release().decode(), 4)
    assert paper["notebook"] == release
    shown = "".join(gzip.decompress(b64decode(p["variants"])).decode() for p in paper["problems"])
    assert len(Pool.unpack(packed_pool(release.cells)).variants["2.c1"]) == shown.count("A garage")
    essay = course.problem("00101", "4.r1").parts["recommendation"]
    for secret in "median-before-abs", essay.rubric[0][:30], essay.working[:30], "0" * 64:
        assert secret not in html + shown


def test_charts_maths_and_attached_files_come_in_a_small_page(device, course):
    examples = re.findall(r"(?s)```python\n(.*?)```", GUIDE.read_text("utf-8"))
    course.write("problems/ladder.py", next(each for each in examples if "@chart" in each))
    table = course.write("claims #1.csv", "paid\n1\n")
    course.run("assign", "hw2", "--lessons", "1", "--problems", "chain-ladder", "--attach", table)
    assert (course.root / "release/hw2/hw2.html").stat().st_size < 2_000_000
    page = opened(device("phone"), course, "00101", "hw2")
    assert page.get_by_alt_text("Paid claims").evaluate("img => img.decode().then(() => img.width)")
    expect(page.locator("math mfrac, math msub").first).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("in a notebook")
    expect(page.get_by_role("link", name="claims #1.csv")).to_have_attribute(
        "href", "claims%20%231.csv"
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_whole_lesson_and_its_function_are_answered_on_the_page(device, course):
    course.run("assign", "l2", "--workbook", "2")
    context, files = device(), {}
    good = "def my_medae(y, p):\n    return np.median([math.fabs(a - b) for a, b in zip(y, p)])"
    for student, login, code in ("00101", "jgarcia", good), ("00102", "a_smith", "def my_medae(:"):
        page = opened(context, course, student, "l2")
        box(page, "2.c1/medae").fill("3")
        page.locator(".missmark-code").first.fill(code)
        files[f"HW_{login}_attempt_2026-03-06-09-00-00_l2.ipynb"] = saved(page)
    course.collect(files, name="l2")
    course.run("grade", "l2")
    marks = course.marks("l2")
    assert [marks[each]["score"] for each in ("00101", "00102")] == ["3", ""]
