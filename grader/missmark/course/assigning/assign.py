"""Setting an assignment, or changing what is given about one, and releasing it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from missmark.course.base import files, points
from missmark.course.base.course import Course
from missmark.course.base.database import Shelf, assignment_names, note_record
from missmark.course.base.facts import Assignment
from missmark.course.base.settings import Settings
from missmark.course.ledger.ledger import Ledger, editing
from missmark.course.notebooks.releasing import make_template, read_own
from missmark.course.papers.drawn import Drawn
from missmark.course.papers.page.paper_page import paper_page
from missmark.course.papers.source import lesson_notebook, paper_notebook, question_of
from missmark.errors import MissmarkError
from missmark.problems import catalogue, own
from missmark.problems.preview import cautions_in, faults_in
from missmark.problems.problem import Problem

NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,58}[A-Za-z0-9])?")
SEEDS_TRIED = 3


@dataclass(frozen=True)
class Request:
    """What `assign` was told. Whatever is left out stays as it is in assignments/NAME.toml."""

    lessons: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    workbook: int | None = None
    points: str | None = None
    due: str | None = None
    timezone: str | None = None
    late_policy: str | None = None
    attach: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Released:
    ledger: Ledger
    files: list[Path]
    cautions: list[str]  # on the course's own problems
    is_first_from_the_bank: bool  # no built-in problem was set in this course before


def assign(course: Course, name: str, request: Request) -> Released:
    """Write the settings, the source and the release. A refusal writes nothing."""
    if not NAME.fullmatch(name):
        raise MissmarkError(f"{name!r} can't name an assignment. Use letters, digits, - and _.")
    if notebooks := [
        path.name
        for path in request.attach
        if path.suffix == ".ipynb" or path.name == f"{name}.html"
    ]:
        raise MissmarkError(
            f"{notebooks[0]} would be taken for the paper. Attach other files only."
        )
    with editing(course, name, create=True) as ledger, own.blaming(course.root):
        _refuse_another_assignment(ledger)
        settings, drawn = ledger.settings, Drawn(course, name, ledger.plan)
        was_lesson = bool(ledger.facts.questions) and not ledger.plan.edition
        problems = _problems(settings, request, drawn)
        earlier: Shelf[Assignment] = Shelf(ledger.db, "assignment", Assignment)
        is_first = not all(map(own.file_of, problems)) and not any(
            catalogue.kind_of(question.id)
            for each in earlier.values()
            for question in each.questions
        )
        _refuse_to_strand_work(ledger, was_lesson)
        questions = ledger.facts.questions = [question_of(name, each.handout) for each in problems]
        asked = {each.id for each in problems}
        for items in settings.dropped, settings.given:
            items[:] = [each for each in items if {each, each.rpartition(".")[0]} & asked]
        settings.amend(request.due, request.timezone, request.late_policy)
        if request.points:
            settings.points = points.amended(settings.points, request.points, questions)
        worth = points.cell_points(questions, settings.points)
        shown = {}  # a lesson's working and plots, which nbgrader's steps clear
        if settings.workbook is None:
            drawn.draw(problems)
            due = str(settings.terms()) if settings.due else ""
            notebook = paper_notebook(name, ledger.plan.pool, problems, worth, due)
        else:
            ledger.plan.edition = ""
            file = (
                catalogue.notebooks_folder()
                / f"{catalogue.lesson(settings.workbook).notebook}.ipynb"
            )
            lesson = read_own(file)
            working = (
                cell for cell in lesson.cells if cell.get("outputs") and "score(" not in cell.source
            )
            shown = {cell.id: {"outputs": cell.outputs} for cell in working}
            notebook = lesson_notebook(name, lesson, problems, worth)
        cautions = [
            text
            for each in problems
            if own.file_of(each)
            for text in cautions_in(each, SEEDS_TRIED)
        ]
        _release(ledger, notebook, request.attach, shown)
    note_record(course)
    released = files.files_in(course.folder("release", name), course.directory.ignore)
    return Released(ledger, list(released.values()), cautions, is_first)


def _problems(settings: Settings, request: Request, drawn: Drawn) -> list[Problem]:
    """Record in the settings what is to be set, and find it."""
    if request.workbook is not None and (request.lessons or request.problems):
        raise MissmarkError("Say what to set: --lessons and --problems, or else --workbook.")
    if request.workbook not in (None, settings.workbook):
        settings.workbook, settings.problems = request.workbook, []
    elif request.lessons or request.problems:
        exercises = (
            each for number in request.lessons for each in catalogue.lesson(number).exercises
        )
        ids = [each.id for each in exercises if _has_numbers(each)]
        settings.workbook, settings.problems = None, [*ids, *request.problems]
    if settings.workbook is not None:
        exercises = (each for each in catalogue.lesson(settings.workbook).exercises)
        problems = [each for each in exercises if each.id in (settings.problems or [each.id])]
    else:
        problems = list({each.id: each for each in map(drawn.original, settings.problems)}.values())
        for problem in problems:
            _refuse_unfit(problem)
    if not problems:
        raise MissmarkError("Say what to set: --lessons and --problems, or else --workbook.")
    settings.problems = [each.id for each in problems]
    return problems


def _has_numbers(problem: Problem) -> bool:
    """Whether it is a check problem or a recommendation, whose numbers should vary."""
    return catalogue.kind_of(problem.id) in ("c", "r")


def _refuse_unfit(problem: Problem) -> None:
    if _has_numbers(problem) and not problem.varies:
        raise MissmarkError(
            f"Problem {problem.id} uses its lesson's data, so set that lesson whole, with "
            "--workbook."
        )
    if own.file_of(problem) and (faults := faults_in(problem, SEEDS_TRIED)):
        raise MissmarkError(f"Problem {faults[0]}. See `missmark preview {problem.id}`.")


def _refuse_another_assignment(ledger: Ledger) -> None:
    name, source = ledger.name, ledger.course.folder("source", ledger.name)
    if twin := [
        each
        for each in assignment_names(ledger.db)
        if each != name and each.lower() == name.lower()
    ]:
        raise MissmarkError(f"There is already an assignment called {twin[0]}.")
    is_ours = ledger.facts.questions or "missmark" in ledger.notebook("source", name).get(
        "metadata", ()
    )
    if {*ledger.cells.notebooks} - {name} or (not is_ours and any(source.glob("*.ipynb"))):
        raise MissmarkError(f"{source} holds another assignment. Choose another name.")


def _refuse_to_strand_work(ledger: Ledger, was_lesson: bool) -> None:
    before = {each.id for each in ledger.facts.questions}
    is_lesson = ledger.settings.workbook is not None
    unrelated = was_lesson != is_lesson or before.isdisjoint(ledger.settings.problems)
    if before and unrelated and any(each.attempts for each in ledger.entries.values()):
        raise MissmarkError(
            f"Students have handed in {ledger.name}, and their work answers none of this. "
            "Choose another name."
        )


def _release(
    ledger: Ledger, notebook: nbformat.NotebookNode, attach: list[Path], shown: dict[str, Any]
) -> None:
    course, name = ledger.course, ledger.name
    source, release = (
        course.folder(step, name) / f"{name}.ipynb" for step in ("source", "release")
    )
    written = nbformat.writes(notebook).encode()
    template = make_template(course, name, source, notebook, {})
    for cell in template.release.cells:
        cell.update(shown.get(cell.id, {}))
    ledger.save_settings()  # first, so that after a kill other commands ask for `assign` again
    files.write_whole(source, written)
    for path in attach:
        files.write_whole(source.with_name(path.name), path.read_bytes())
    files.copy_files(
        files.files_in(source.parent, [*course.directory.ignore, "*.ipynb"], links=True),
        release.parent,
    )
    files.write_whole(release, nbformat.writes(template.release).encode())
    page = release.with_suffix(".html")
    attached = files.files_in(release.parent, [*course.directory.ignore, "*.ipynb", page.name])
    due = str(ledger.settings.terms()) if ledger.settings.due else ""
    files.write_whole(page, paper_page(template.release, due, list(attached)).encode())
    ledger.sync(name, template.notebook)
