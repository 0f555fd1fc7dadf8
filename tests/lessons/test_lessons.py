"""Every notebook, as authored and as a student receives it."""

import re
from pathlib import Path

import jupytext
import pytest
from nbformat.v4 import new_code_cell

from missmark.problems import catalogue
from missmark.problems.cells import answer_cell
from missmark.problems.lessons import lesson_number, student_notebook
from missmark.problems.submission import answers_in
from missmark.study import build, check

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.stem for path in (ROOT / "solutions").glob("*.md"))
REBUILD = "run python -m missmark.study.build"
FORGET = "[globals().pop(name) for name in [*globals()] if name not in _kept];"
LESSONS = pytest.mark.parametrize(
    "lesson", catalogue.lessons().values(), ids=lambda lesson: lesson.notebook
)


def released(name):
    return jupytext.read(ROOT / "notebooks" / f"{name}.ipynb")


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_every_notebook_has_a_source():
    assert sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb")) == NAMES


def without_outputs(notebook):
    return [{key: cell[key] for key in cell.keys() - {"outputs"}} for cell in notebook.cells]


def words_shown(cell):
    """A cell's outputs as text, in which a picture is its description."""
    return "".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)


@pytest.mark.parametrize("name", NAMES)
def test_has_not_drifted_from_its_source(name):
    built = build.unrun(ROOT / "solutions" / f"{name}.md")
    assert without_outputs(released(name)) == without_outputs(built), REBUILD
    again = student_notebook(released(name))
    assert [cell.source for cell in again.cells] == [cell.source for cell in built.cells]


@pytest.mark.parametrize("name", NAMES)
def test_each_cell_run_alone_and_out_of_order_shows_what_was_shipped(name, tmp_path):
    notebook = released(name)
    first, *rest = code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shipped = {cell.id: words_shown(cell) for cell in code}
    notebook.cells = [first, new_code_cell("_kept = {*globals(), '_kept'}")]
    for cell in reversed(rest):
        notebook.cells += [cell, new_code_cell(FORGET)]
    executed = check.run(notebook, tmp_path)
    assert check.errors_in(executed) == []
    assert [output.text for output in outputs(executed) if output.get("name") == "stderr"] == []
    if lesson_number(executed):
        scores = check.scores(executed)
        assert scores.score == 0 < scores.max_score
    shown = {cell.id: words_shown(cell) for cell in build.as_shipped(executed).cells}
    assert {id: shown[id] for id in shipped} == shipped, REBUILD


@LESSONS
def test_opens_with_its_pictures_described_and_its_working_folded(lesson):
    notebook = released(lesson.notebook)
    shown = [output.get("data", {}) for output in outputs(notebook)]
    pictures = [data["text/html"] for data in shown if "image/png" in data]
    assert len(pictures) >= 2
    assert all(re.search(r'<img [^>]*alt="[^"]{20,}"', html) for html in pictures)
    assert not any("widget" in kind for data in shown for kind in data)
    for cell in notebook.cells:
        if "jupyter" in cell.metadata:
            assert cell.source.startswith("# ")
        elif cell.get("outputs"):
            assert "# change this" in cell.source or "show-input" in cell.metadata.tags


@LESSONS
def test_its_solution_scores_full_marks(lesson, tmp_path):
    authored = jupytext.read(ROOT / "solutions" / f"{lesson.notebook}.md")
    authored.cells = [c for c in authored.cells if "illustration" not in c.metadata.get("tags", ())]
    executed = check.run(authored, tmp_path)
    assert check.errors_in(executed) == []
    scores = check.scores(executed)
    assert scores.score == scores.max_score, str(scores)
    assert not any(part.follow_through for r in scores.results for part in r.parts.values())


@LESSONS
def test_leaks_no_answer(lesson):
    notebook = released(lesson.notebook)
    assert answers_in(notebook.cells) == {}
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    for problem in lesson.exercises:
        naming_it = [
            source for source in code if re.search(rf"\b{re.escape(problem.id)}\b", source)
        ]
        answering = [source for source in naming_it if "self_mark(" not in source]
        assert answering == ([answer_cell(problem).source] if problem.handout.checked else [])


@LESSONS
def test_has_every_problem_section_and_feature(lesson):
    notebook = released(lesson.notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    headings = re.findall(r"^#+ (.*)$", text, re.M)
    for problem in lesson.problems:
        assert sum(f" {problem.id}: " in heading for heading in headings) == 1, problem.id
    assert {skill.title for skill in lesson.skills.values()} <= set(headings)
    assert [name for name in lesson.mistakes if name not in text] == []
    kinds = [part.kind for problem in lesson.exercises for part in problem.parts.values()]
    assert kinds.count("formula") >= 2
    assert {"function", "written", "choice"} <= set(kinds)
    assert "explore(" in text
    assert f"score({lesson.number})" in text


@pytest.mark.parametrize("name", NAMES)
def test_links_lead_to_notebooks_and_headings_that_exist(name):
    text = "\n".join(c.source for c in released(name).cells if c.cell_type == "markdown")
    links = re.findall(r"\]\(([\w-]+)\.ipynb(?:#([^)]+))?\)", text)
    assert links
    for target, anchor in links:
        assert target in NAMES
        there = "\n".join(cell.source for cell in released(target).cells).replace("-", " ")
        assert not anchor or f"# {anchor.replace('-', ' ')}" in there
