import json
import shutil

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook

from missmark.cli import main
from missmark.problems.catalogue import lesson, notebooks_folder
from missmark.study import workbook as copying

START = "00-start-here.ipynb"
REVISED = nbformat.writes(new_notebook())


def test_study_never_touches_work_and_offers_new_and_revised_lessons(
    workbook, tmp_path, monkeypatch
):
    (workbook / START).write_text("my work")
    assert len(copying.copy_workbook(workbook)) == 1
    upgraded = shutil.copytree(notebooks_folder(), tmp_path / "upgraded")
    (upgraded / START).write_text(REVISED)
    (upgraded / "09-new.ipynb").write_text(REVISED)
    monkeypatch.setattr(copying, "notebooks_folder", lambda: upgraded)
    for _ in range(2):
        assert CliRunner().invoke(main, ["study", str(workbook), "--no-open"]).exit_code == 0
    assert (workbook / START).read_text() == "my work"
    assert [path.read_text() for path in workbook.glob("*revised*")] == [REVISED]
    assert (workbook / "09-new.ipynb").read_text() == REVISED


def test_an_untouched_lesson_is_renewed_and_a_withdrawn_one_stays(workbook, tmp_path, monkeypatch):
    upgraded = shutil.copytree(notebooks_folder(), tmp_path / "upgraded")
    (upgraded / START).write_text("revised")
    (upgraded / "practice.ipynb").unlink()
    monkeypatch.setattr(copying, "notebooks_folder", lambda: upgraded)
    before = set(workbook.iterdir())
    copying.copy_workbook(workbook)
    assert ((workbook / START).read_text(), set(workbook.iterdir())) == ("revised", before)


def test_study_inside_a_workbook_opens_that_one_and_trusts_its_lessons(workbook, monkeypatch):
    (workbook / "notes").mkdir()
    monkeypatch.chdir(workbook / "notes")
    said = CliRunner().invoke(main, ["study", "--no-open"]).output
    assert said == f"Your workbook is in {workbook.resolve()}.\n"
    assert NotebookNotary().check_signature(nbformat.read(workbook / "01-rmse.ipynb", 4))


def test_check_skips_a_picture_unless_it_was_edited(workbook):
    notebook = nbformat.read("04-pooled-metrics.ipynb", 4)
    drawn, edited, *_ = (c for c in notebook.cells if "illustration" in c.metadata.get("tags", ()))
    edited.source = 'from missmark import answer\nanswer("4.c1", mse="10.4")'
    notebook.cells = [drawn, edited]  # with no first cell, drawing would fail
    nbformat.write(notebook, "mine.ipynb")
    marks = json.loads(CliRunner().invoke(main, ["check", "mine.ipynb", "--json"]).stdout)
    assert (marks["score"], marks["errors"]) == (1, [])


def test_check_reruns_the_notebook_and_writes_nothing(workbook):
    cells = [
        "from missmark import answer",
        'answer("4.c1", mse=20)',
        "1/0",
        'answer("4.c1", mse=10.4, sse=416)',
        'answer("4.c1", mse="...")',
    ]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), "mine.ipynb")
    before = {path: path.read_bytes() for path in workbook.iterdir()}
    marks = json.loads(CliRunner().invoke(main, ["check", "mine.ipynb", "--json"]).stdout)
    assert marks["score"] == 2
    assert marks["max_score"] == sum(each.handout.max_score for each in lesson(4).exercises)
    assert "ZeroDivisionError" in marks["errors"][0]
    assert {path: path.read_bytes() for path in workbook.iterdir()} == before


@pytest.mark.parametrize("content", ["", '{"cells": [', "[]"])
def test_a_damaged_notebook_gets_a_message_and_no_score(workbook, content):
    (workbook / "bad.ipynb").write_text(content)
    result = CliRunner().invoke(main, ["check", "bad.ipynb"])
    assert (result.exit_code, "can't be read" in result.output) == (1, True)
