"""The workbook in real JupyterLab. Set SCREENSHOTS to a folder to keep pictures of each step."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from browser import Lab, jupyterlab, needs_chromium
from missmark.problems.audit import right_answers
from missmark.problems.catalogue import find, notebooks_folder
from missmark.problems.exam_style.posing import FIELD, pose
from missmark.problems.exams import find_exam
from missmark.study.practice.record import FILE
from missmark.study.workbook import copy_workbook, lab_environment, trust_lessons

pytestmark = [needs_chromium, pytest.mark.xdist_group("jupyterlab")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbook")


@pytest.fixture(scope="module")
def lab(folder):
    """JupyterLab as `missmark study` starts it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(folder / ".jupyter-data"))
        patch.delenv("MISSMARK_NO_RECORD", raising=False)
        copy_workbook(folder)
        trust_lessons()
        environment = lab_environment()
    with jupyterlab(folder, dark="DARK" in os.environ, environment=environment) as running:
        yield running


def screenshot(lab, name):
    if folder := os.environ.get("SCREENSHOTS"):
        lab.page.wait_for_timeout(500)
        lab.page.screenshot(path=Path(folder, f"{name}.png"))


# First, because Playwright can't start again while the shared lab is open.
def test_in_a_stock_jupyterlab_validate_fails_a_blank_lesson(tmp_path):
    notebook = nbformat.read(notebooks_folder() / "02-median-error.ipynb", 4)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    notebook.cells = [first, *(cell for cell in notebook.cells if "nbgrader" in cell.metadata)]
    nbformat.write(notebook, tmp_path / "short.ipynb")
    with jupyterlab(tmp_path) as lab:
        lab.open("short.ipynb")
        lab.page.locator(".jp-MarkdownCell .cm-content").click()
        lab.page.keyboard.type("Add a band.")
        expect(lab.page.locator(".jp-MarkdownCell")).to_contain_text("Add a band.")
        lab.page.get_by_text("Validate").click()
        expect(lab.page.locator(".jp-Dialog")).to_contain_text("Some answers are missing or wrong")


def test_a_lesson_is_read_answered_left_and_found_again(lab, folder):
    page = lab.page
    lab.open("02-median-error.ipynb")
    expect(page.get_by_alt_text("Seven error sizes as sorted bars")).to_be_attached()
    expect(page.get_by_text("Validate")).to_have_count(0)
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    screenshot(lab, "opened")

    first, second = lab.cell('"2.c1"'), lab.cell('"2.c2"')
    lab.run(second, 'answer("2.c2", medae="9/2")')
    expect(second).to_contain_text("Run the notebook's first code cell")
    lab.run(first, 'answer("2.c1", medae="3)')
    lab.command("notebook:run-all-cells")
    expect(first).to_contain_text("a quote without its partner")
    expect(second).to_contain_text("right so far")
    screenshot(lab, "mishap")

    slider = page.locator("missmark-form", has=page.get_by_role("slider"))
    before = slider.locator("img").get_attribute("src")
    slider.get_by_role("slider").press("Home")
    expect(slider.locator("img")).not_to_have_attribute("src", before)
    screenshot(lab, "slider")

    essay = page.locator(".jp-Cell:has-text('Click the box below') + .jp-MarkdownCell")
    count = "window.jupyterapp.shell.currentWidget.content.model.cells.length"
    cells = page.evaluate(count)
    page.get_by_role("paragraph").filter(has_text="Click the box below").click()
    page.keyboard.press("ArrowDown")
    expect(essay.locator(".cm-content")).to_be_focused()
    page.keyboard.press("Shift+Enter")
    essay.dblclick()
    expect(essay.locator(".cm-content")).to_be_focused()
    page.keyboard.type("Add a band: $480 to $615 a claim.")
    page.keyboard.press("Shift+Enter")
    page.get_by_role("button", name="show the rubric").click()
    page.locator("missmark-form").get_by_role("checkbox").first.check()
    expect(page.get_by_text("Marked by you: 1 of")).to_be_visible()
    expect(essay.locator(".jp-MarkdownOutput")).to_have_text("Add a band: $480 to $615 a claim.")
    assert page.evaluate(count) == cells
    screenshot(lab, "written")

    lab.command("docmanager:save")
    lab.leave()
    lab.open("02-median-error.ipynb")
    expect(page.get_by_alt_text("Eight error sizes as sorted bars")).to_be_attached()
    page.get_by_text("# Run this cell first").click()
    page.keyboard.press("Shift+Enter")
    total = lab.cell("score(2)")
    lab.run(total)
    expect(total).to_contain_text("marked by you, 1 of")
    expect(total).to_contain_text("Score: 1 of")
    expect(page.get_by_text("model not found")).to_have_count(0)
    saved = nbformat.read(folder / "02-median-error.ipynb", 4)
    assert "Add a band: $480 to $615 a claim." in [cell.source for cell in saved.cells]
    lab.leave()


def answer_by_keyboard(lab, prompts, answers):
    """From the first box or option, which has the focus."""
    keyboard = lab.page.keyboard
    for prompt in prompts:
        if prompt.options:
            for key in ["Space", *["ArrowDown"] * list(prompt.options).index(answers[prompt.name])]:
                keyboard.press(key)
        else:
            keyboard.insert_text(answers[prompt.name])
        keyboard.press("Tab")


def forms(lab):
    found = lab.page.locator("missmark-form")
    expect(found.locator("h3")).to_have_count(2)
    return found.first, found.last


def test_the_drill_by_keyboard(lab):
    lab.open("practice.ipynb")
    lab.command("notebook:run-all-cells")
    (drill, _), keyboard, problem = forms(lab), lab.page.keyboard, find("4.c2-12")
    drill.get_by_label("or a code").fill(problem.code)
    keyboard.press("Enter")
    expect(drill).to_contain_text(f"Code {problem.code}")
    for key in "d", "d", "Tab":
        keyboard.press(key)
    keyboard.type(str(problem.wrong_values["mae_a"]["unweighted-groups"]))
    keyboard.press("Enter")
    expect(drill).to_contain_text("unweighted-groups")
    drill.get_by_role("button", name="Hint").click()
    expect(drill).to_contain_text("Hint 1 of")
    screenshot(lab, "drill")

    drill.get_by_label("(a)").fill("")
    keyboard.press("Enter")
    expect(drill).not_to_contain_text("unweighted-groups")
    answer_by_keyboard(lab, problem.handout.prompts, right_answers(problem))
    keyboard.press("Space")
    marks = problem.handout.max_score
    expect(drill).to_contain_text(f"{marks} of {marks} marks")
    for key in "Tab", "Tab", "Space":
        keyboard.press(key)
    expect(drill).to_contain_text("Worked solution")
    screenshot(lab, "drill-solution")
    for key in "Tab", "Space":
        keyboard.press(key)
    expect(drill).not_to_contain_text(f"Code {problem.code}")


def test_exam_style_by_keyboard_and_across_a_restart(lab):
    lab.open("practice.ipynb")
    lab.command("notebook:run-all-cells")
    (drill, _), keyboard, posed = forms(lab), lab.page.keyboard, pose(find("6.p1-12"))
    drill.get_by_label("Style").focus()
    keyboard.press("ArrowDown")
    expect(drill).to_contain_text("Exam-style question")
    expect(drill.get_by_label("Style").first).to_be_focused()
    drill.get_by_label("or a code").fill(posed.problem.code)
    keyboard.press("Enter")
    expect(drill).to_contain_text(f"Code {posed.problem.code}")
    screenshot(lab, "exam-style")
    wrong = next(letter for letter in "ABCDE" if posed.judge(letter).mistake)
    keyboard.press("Tab")
    answer_by_keyboard(lab, [posed.prompt], {FIELD: wrong})
    keyboard.press("Space")
    expect(drill.get_by_text(posed.judge(wrong).mistake)).to_be_in_viewport()
    screenshot(lab, "exam-style-wrong")

    lab.restart_kernel()
    lab.open("practice.ipynb")
    lab.command("notebook:run-all-cells")
    expect(drill.get_by_role("radio", name=f"{wrong}.").first).to_be_checked()
    drill.locator(f"[data-part={posed.part}]").fill(right_answers(posed.problem)[posed.part])
    keyboard.press("Enter")
    expect(drill).to_contain_text("Correct")


def test_an_exam_across_a_restart_a_reload_a_lock_and_a_second_tab(lab, folder):
    page, exam = lab.page, find_exam("costs-3")
    lab.open("practice.ipynb")
    lab.command("notebook:run-all-cells")
    _, form = forms(lab)
    form.get_by_label("Code, to repeat").fill(exam.code)
    form.get_by_label("Minutes allowed").fill("75")
    form.get_by_role("button", name="Print the exam").click()
    expect(page.frame_locator(".missmark-printing").locator("h1")).to_have_text(exam.title)
    screenshot(lab, "chooser")
    form.get_by_role("button", name="Start").dblclick()
    expect(form).to_contain_text("75 minutes left")
    answers = right_answers(exam) | {"mse": "400", "rmse": "20", "advice_note": "Keep the model."}
    prompts = [exam.prompts[name] for task in exam.tasks for name in task.parts]

    def carry_on(start, end):
        form.locator(f"[data-part={prompts[start].name}]").first.focus()
        answer_by_keyboard(lab, prompts[start:end], answers)

    carry_on(0, 3)
    lab.restart_kernel()
    carry_on(3, 5)
    expect(form.get_by_text("Not saved: Python is not answering")).to_be_in_viewport()
    screenshot(lab, "exam-unsaved")

    lab.open("practice.ipynb")
    lab.command("notebook:run-all-cells")
    expect(form.get_by_label("1(c)")).to_have_value("400")
    expect(form.get_by_label(exam.label("rmse"))).to_have_value("20")
    with closing(sqlite3.connect(folder / FILE, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        carry_on(5, 8)
        expect(form).to_contain_text("database is locked")
    expect(form).not_to_contain_text("Not saved")

    lab.command("docmanager:save")
    second = Lab(page.context.new_page(), lab.url, lab.token)
    second.open("practice.ipynb")
    forms(second)[1].get_by_label(exam.label("advice_note")).fill(answers["advice_note"])
    expect(form.get_by_role("textbox").last).to_have_value(answers["advice_note"])
    second.page.close()

    carry_on(8, -1)
    form.get_by_role("button", name="Hand in").dblclick()
    expect(form).to_contain_text("Every part has a readable answer")
    expect(form).not_to_contain_text("Correct")
    screenshot(lab, "exam")
    form.get_by_role("button", name="Yes, hand it in").click()
    marks = exam.handout.max_score
    expect(form.get_by_text(f"Handed in: {marks - 1} of {marks} marks")).to_be_in_viewport()
    expect(form.get_by_role("textbox").last).to_have_value(answers["advice_note"])
    screenshot(lab, "exam-marked")
    form.get_by_role("checkbox").first.press("Space")
    expect(form).to_contain_text("marked by you: 1 of 5")
    screenshot(lab, "exam-rubric")

    form.get_by_role("button", name="Choose another exam").click()
    form.get_by_label("Minutes allowed").fill("0.02")
    form.get_by_role("button", name="Start").click()
    expect(form.get_by_text(re.compile("^Time is up"))).to_be_in_viewport()
    form.get_by_role("link").first.click()
    page.wait_for_function("window.jupyterapp.shell.currentWidget.title.label === '01-rmse.ipynb'")
