"""The site, built for real and opened from disk in Chromium with no network."""

import os
import re
import shutil
import threading
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from browser import needs_chromium
from missmark import answer
from missmark.cli import main
from missmark.problems import catalogue
from missmark.problems.audit import right_answers
from missmark.problems.exams import find_exam, styles
from missmark.problems.variants import SEEDS
from missmark.study import answered
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.sitting import choose_exam
from missmark.study.site.host import CAPSTONE

needs_npm = pytest.mark.skipif(
    not shutil.which("npm") and not os.environ.get("CI"), reason="npm is not on PATH"
)
pytestmark = [needs_chromium, needs_npm, pytest.mark.xdist_group("site")]
# Quicker than Playwright's own steps, for going through hundreds of questions.
ANSWER = """async (form, [code, answers]) => {
  const replied = async () => {
    while (form.ariaBusy === "true") await new Promise((later) => setTimeout(later, 5));
  };
  if (code) form.send({ action: "topic", value: code });
  await replied();
  for (const box of form.querySelectorAll("[data-part]")) {
    const value = answers[box.dataset.part];
    if (value === undefined || (box.type === "radio" && box.value !== value)) continue;
    Object.assign(box, { value, checked: true });
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  form.querySelector("[data-action=check]")?.click();
  await replied();
  return form.textContent;
}"""
PICTURE = r"data:image/svg[^)]*"
FITS = "document.documentElement.scrollWidth <= innerWidth"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "new folder"
    result = CliRunner().invoke(main, ["site", str(folder)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder / "index.html"


def opened(context, site, place):
    page = context.new_page()
    page.goto(f"{site.as_uri()}#{place}")
    return page


def turn(page, place):
    page.evaluate("place => { location.hash = place }", place)
    expect(page.locator(f'article[id="{place}"]')).to_be_visible()


def form(page, channel):
    return page.locator(f'[channel="{channel}"]')


def box(form, part):
    return form.locator(f'[data-part="{part}"]')


def press(form, button):
    form.get_by_role("button", name=button, exact=True).click()


def check(page, problem_id, **parts):
    exercise = form(page, f"exercise {problem_id}")
    for part, typed in parts.items():
        box(exercise, part).fill(typed)
    press(exercise, "Check")
    return exercise


def pictures(form):
    return form.locator("img").evaluate_all("all => all.map(each => each.getAttribute('src'))")


def as_text(exam):
    return "".join(map(exam.introduce, exam.tasks))


def saved_record(page):
    turn(page, "progress")
    with page.expect_download() as download:
        press(page, "Save to a file")
    assert download.value.suggested_filename == FILE
    return download.value.path()


def test_the_site_is_one_file_whose_links_all_lead_somewhere(site):
    html = site.read_text("utf-8")
    assert list(site.parent.iterdir()) == [site]
    assert site.stat().st_size <= 30_000_000
    book = html[html.index("<header>") : html.index('<article id="licences"')]
    ids = set(map(unescape, re.findall(r' id="([^"]*)"', html)))
    links = {unescape(each) for each in re.findall(r'href="(?!https?:)#?([^"]*)"', book)}
    links |= {each.link.replace(".ipynb#", "/") for each in catalogue.skills().values()}
    assert not links - ids
    prose = re.sub(r'(?s)<article id="07.*?</article>|<[^>]*>', "", book)
    about_cells = r"(?<!Ctrl\+)Shift\+Enter|hint\(|[Rr]un (?:the|this) cell|notebook|Each call"
    assert not re.findall(rf"{about_cells}|&lt;span|\\frac", prose)
    for name in "Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "SymPy":
        assert name in html


@pytest.mark.parametrize("width", ["desktop", "phone"])
def test_a_mistake_is_named_and_outlives_a_reload(device, site, width):
    page = opened(device(width), site, "01-rmse")
    # The errors' squares add up to 72, over five nights.
    exercise = check(page, "1.c1", mse="72/4", rmse="sqrt(18)")
    expect(exercise).to_contain_text("[dof-divisor]")
    expect(exercise).to_contain_text("Follow-through")
    expect(form(page, "score 1")).to_contain_text("Score: 1 of")
    press(exercise, "Hint")
    expect(exercise).to_contain_text("Hint 1 of")
    page.reload()
    box(exercise, "mae").fill("16/5")  # before Python is back, and never checked
    page.reload()
    expect(box(exercise, "mae")).to_have_value("16/5")
    expect(box(exercise, "mse")).to_have_value("72/4")
    expect(exercise).to_contain_text("Divided by less than n")
    exercise.get_by_role("link", name="From errors to RMSE").click()
    expect(page.get_by_role("heading", name="From errors to RMSE")).to_be_in_viewport()
    page.go_back()
    expect(exercise.get_by_role("link", name="From errors to RMSE")).to_be_in_viewport()
    press(exercise, "Solution")
    expect(exercise).to_contain_text("Worked solution")
    expect(exercise).to_contain_text("2 of 6 marks")
    for place in page.eval_on_selector_all("article", "all => all.map(each => each.id)"):
        turn(page, place)
        assert page.evaluate(FITS), place


def test_nothing_typed_while_python_starts_is_lost(device, site):
    page = opened(device(), site, "02-median-error")
    exercise = check(page, "2.c1", medae="4")
    box(exercise, "medae").fill("3")
    assert page.evaluate("document.body.dataset.python") == "starting"
    page.wait_for_function("Object.keys(localStorage).every(key => !key.includes('2.c1'))")
    expect(form(page, "score 2")).to_contain_text(re.compile("Five estimates0 / 2(?!Not att)"))
    expect(exercise).not_to_contain_text("Not yet")  # which was said of the 4
    press(exercise, "Check")
    expect(exercise).to_contain_text("1 of 2 marks")


def test_earlier_work_is_in_its_box_before_python_starts_and_in_a_saved_record(device, site):
    context = device()
    page = opened(context, site, "01-rmse")
    essay = form(page, "exercise 1.r1").get_by_role("textbox")
    essay.fill("It is better")
    page.wait_for_function("Object.keys(localStorage).every(key => !key.includes('1.r1'))")
    page.reload()
    essay.press("End")
    essay.press_sequentially(" by far.")
    assert page.evaluate("document.body.dataset.python") == "starting"
    page.close()
    record = Record(saved_record(opened(context, site, "progress")))
    assert [*record.notes("boxes/1.r1").values()] == ["It is better by far."]


def test_the_book_is_read_and_searched_without_python(device, site):
    context = device("phone", color_scheme="dark")
    context.add_init_script("window.Worker = undefined")
    page = opened(context, site, "03-large-errors/cut-short%2")
    expect(page.get_by_role("heading", name="Lesson 3")).to_be_visible()
    press(page, "Contents")
    page.get_by_role("searchbox").fill("pythagoras")
    page.locator("#found a").first.click()
    expect(page.get_by_role("heading", name="Why the two pieces add up")).to_be_in_viewport()
    expect(page.locator("#failed")).to_be_visible()
    slider = page.locator(".slider").first
    before = slider.locator("img").get_attribute("src")
    slider.get_by_role("slider").press("ArrowLeft")
    expect(slider.locator("output")).to_have_text("1.5")
    assert slider.locator("img").get_attribute("src") != before
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 25, 28)")
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 254, 251)")
    turn(page, "07-capstone")
    expect(page.get_by_text("it is worked in JupyterLab")).to_be_visible()


def test_every_exercise_drill_and_mock_exam_can_be_got_right(device, site):
    """Pyodide has other versions of Python and NumPy, and no pandas, SciPy or matplotlib."""
    page = opened(device(), site, "")
    for lesson in (each for each in catalogue.lessons().values() if each.number != CAPSTONE):
        turn(page, lesson.notebook)
        for problem in (each for each in lesson.exercises if each.handout.checked):
            wrong = {name: f"def {name}(*given): return -1" for name in problem.handout.inputs}
            answers = right_answers(problem) | wrong
            said = form(page, f"exercise {problem.id}").evaluate(ANSWER, ["", answers])
            worth = sum(each.marks for each in problem.handout.checked if each.typed)
            assert f"{worth} of {problem.handout.max_score} marks" in said, problem.id
            assert said.count("your function returned -1") == len(wrong), problem.id
    turn(page, "practice")
    expect(form(page, "drill")).to_contain_text("Code ")
    for family in catalogue.families():
        problem = catalogue.find(f"{family.id}-{SEEDS[-1]}")
        said = form(page, "drill").evaluate(ANSWER, [problem.code, right_answers(problem)])
        assert problem.code in said
        assert pictures(form(page, "drill")) == re.findall(PICTURE, problem.handout.statement)
        assert re.search(r"([1-9]\d*) of \1 marks", said), problem.code
    turn(page, "exam")
    exam = form(page, "exam")
    for style in styles():
        exam.get_by_role("combobox", name="Exam").select_option(style)
        press(exam, "Start")
        expect(exam.get_by_role("timer")).to_be_visible()
        mock = find_exam(re.search(rf"{style}-\d+", exam.evaluate("form => form.page"))[0])
        exam.evaluate(ANSWER, ["", right_answers(mock)])
        press(exam, "Hand in")
        press(exam, "Yes, hand it in")
        expect(exam).to_contain_text(f"{mock.handout.max_score} of {mock.handout.max_score} marks")
        press(exam, "Choose another exam")


def test_exam_style_is_in_the_drill_and_in_the_same_mock_exam_as_in_jupyterlab(device, site):
    page = opened(device("phone"), site, "practice")
    drill, exam = form(page, "drill"), form(page, "exam")
    drill.get_by_role("combobox", name="Style").select_option("exam")
    expect(drill.get_by_role("textbox")).to_have_count(1)  # for a code
    expect(drill.get_by_role("radio")).to_have_count(5)
    press(drill, "Solution")
    expect(drill).to_contain_text("Worked solution")
    turn(page, "exam")
    mixed = (choose_exam(f"mixed-{seed}") for seed in SEEDS)
    charted = next(each for each in mixed if re.search(PICTURE, as_text(each)))
    exam.get_by_label("Code, to repeat an exam").fill(charted.code)
    press(exam, "Start")
    expect(exam.get_by_role("timer")).to_be_visible()
    assert pictures(exam) == re.findall(PICTURE, as_text(charted))
    fields = "".join(prompt.field(name) for name, prompt in charted.prompts.items())
    options = re.findall(r"(?s)<b>[A-E]\.</b>.*?(?=</span></label>)", fields)
    assert len(options) == 100
    assert exam.locator("label:has([type=radio]) > span").all_text_contents() == [
        unescape(re.sub("<[^>]*>", "", each)) for each in options
    ]
    exam.get_by_role("radio").first.check()
    page.reload()
    expect(exam.get_by_role("radio").first).to_be_checked()
    assert page.evaluate(FITS)
    keys = {
        name: max("ABCDE", key=lambda letter: posed.judge(letter).marks)
        for name, posed in charted.questions.items()
    }
    exam.evaluate(ANSWER, ["", keys])
    press(exam, "Hand in")
    press(exam, "Yes, hand it in")
    expect(exam).to_contain_text("Handed in: 20 of 20")


def test_a_function_is_run_and_stopped(device, site):
    page = opened(device(), site, "02-median-error")
    head = "def my_medae(observed, predicted):\n    "
    for body, words in [
        ("return (", "Line 2 is not Python"),
        ("return my_medae(observed, predicted)", "RecursionError"),
        ("return input()", "EOFError"),
        ("return sum(iter(int, 1))", "Your code was stopped"),
        ("return np.median(np.abs(np.subtract(observed, predicted)))", "It passed all"),
    ]:
        exercise = check(page, "2.f1", my_medae=head + body)
        expect(exercise).to_contain_text(words)
        expect(box(exercise, "my_medae")).to_have_value(head + body)
    turn(page, "practice")
    form(page, "drill").get_by_label("or a code").fill("7.c1")
    press(page, "Go")
    expect(form(page, "drill")).to_contain_text("7.c1 needs JupyterLab")


def test_a_record_moves_between_two_tabs_and_the_desktop(device, site, workbook):
    context = device("phone")
    one, two = (opened(context, site, "02-median-error") for _ in range(2))
    check(one, "2.c1", medae="3")  # the sizes are 1, 2, 3, 4 and 9
    expect(check(two, "2.c2", medae="4.5")).to_contain_text("1 of 2 marks")
    expect(form(one, "exercise 2.c1")).to_contain_text("1 of 2 marks")
    shutil.copy(saved_record(one), workbook / FILE)
    record = Record(workbook / FILE)
    assert [answered.latest(record, catalogue.find(id)).score for id in ("2.c1", "2.c2")] == [1, 1]

    answer("2.c1", medae="3", mae="19/5")
    expect(check(two, "2.c2", mae="5")).to_contain_text("2 of 2 marks")
    one.get_by_label("Load a file").set_input_files(workbook / "01-rmse.ipynb")
    expect(form(one, "progress")).to_contain_text("That file is not a record")
    one.get_by_label("Load a file").set_input_files(workbook / FILE)
    expect(form(one, "progress")).to_contain_text("has been added")
    turn(one, "02-median-error")
    expect(form(one, "score 2")).to_contain_text("Score: 4 of")
    expect(box(form(one, "exercise 2.c1"), "mae")).to_have_value("19/5")


def test_a_browser_that_keeps_nothing_says_so_and_still_marks(device, site):
    context = device()
    context.add_init_script(
        """for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name,
        { configurable: true, get() { throw new DOMException("", "SecurityError") } })"""
    )
    page = opened(context, site, "02-median-error")
    expect(page.get_by_text("won't keep your record")).to_be_visible()
    expect(check(page, "2.c1", medae="3")).to_contain_text("1 of 2 marks")
    assert Record(saved_record(page)).attempt_count() == 1


def test_it_works_from_a_static_host(chromium, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        chromium.new_context() as context,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        context.add_init_script("delete Navigator.prototype.locks")  # as on plain http
        page, address = context.new_page(), f"http://127.0.0.1:{server.server_port}/"
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}#02-median-error")
        expect(check(page, "2.c1", medae="3")).to_contain_text("1 of 2 marks")
        server.shutdown()
    assert [each for each in requests if not each.startswith("data:")] == [address]
