"""Building an assignment, and releasing it through nbgrader."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from missmark.course.assigning import own_problems
from missmark.course.assigning.plan import Plan
from missmark.course.assigning.points import cell_points
from missmark.course.assigning.source import lesson_notebook, paper_notebook
from missmark.course.deadlines import Deadline, save_deadline
from missmark.course.grading.config import folder, open_course, source_folder
from missmark.course.grading.files import submitted_folders
from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.preview import faults_in
from missmark.problems.problem import Problem

NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,58}[A-Za-z0-9])?")
SEEDS_TRIED = 3


def assign(
    root: Path,
    name: str,
    *,
    lessons: Iterable[int | str] = (),
    problems: Iterable[str] = (),
    workbook: int | None = None,
    points: str | float | None = None,
    deadline: Deadline | None = None,
) -> Path:
    """Write the source and the release, and return the release's path."""
    if not NAME.fullmatch(name):
        raise MissmarkError(f"{name!r} can't name an assignment. Use letters, digits, - and _.")
    if not (root / "nbgrader_config.py").exists():
        raise MissmarkError("This folder is not a course. Run `missmark init DIR`, then `cd DIR`.")
    course = open_course(root)
    root = Path(course.root)
    chosen = _chosen(root, lessons, problems)
    if bool(chosen) == (workbook is not None):
        raise MissmarkError("Say what to set: --lessons and --problems, or else --workbook.")

    if workbook is None:
        with own_problems.blaming(root):
            _refuse_faults(chosen)
            worth = cell_points(chosen, points)
            plan = Plan.draw(root, name, chosen)
        notebook = paper_notebook(name, plan.packed_pool, chosen, worth, str(deadline or ""))
    else:
        lesson, plan = catalogue.lesson(workbook), None
        whole = nbformat.read(catalogue.notebooks_folder() / f"{lesson.notebook}.ipynb", 4)
        notebook = lesson_notebook(whole, cell_points(lesson.exercises, points))
    source = source_folder(course, name) / f"{name}.ipynb"
    _refuse_to_lose_work(course, name, source, notebook, plan)
    if plan:
        plan.save()
    source.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, source)
    _release(course, name)
    if deadline:
        save_deadline(root, name, deadline)
    return folder(course, course.release_directory, ".", name) / source.name


def _chosen(root: Path, lessons: Iterable[int | str], ids: Iterable[str]) -> list[Problem]:
    """A lesson gives its check problems and its recommendation: those whose numbers vary."""
    exercises = [each for number in lessons for each in catalogue.lesson(number).exercises]
    chosen = [each for each in exercises if _has_numbers(each)]
    chosen += [own_problems.find(root, problem_id) for problem_id in ids]
    if fixed := [each.id for each in chosen if _has_numbers(each) and not each.varies]:
        raise MissmarkError(
            f"Problem {fixed[0]} uses its lesson's data, so set that lesson whole, with --workbook."
        )
    return list({problem.id: problem for problem in chosen}.values())


def _refuse_faults(problems: list[Problem]) -> None:
    """An instructor's own problem may never have been previewed."""
    for problem in problems:
        if own_problems.OWN_ID.fullmatch(problem.id) and (
            faults := faults_in(problem, SEEDS_TRIED)
        ):
            raise MissmarkError(f"Problem {faults[0]}. See `missmark preview {problem.id}`.")


def _has_numbers(problem: Problem) -> bool:
    return catalogue.kind_of(problem.id) in ("c", "r")


def _refuse_to_lose_work(
    course: CourseDirectory, name: str, source: Path, new: nbformat.NotebookNode, plan: Plan | None
) -> None:
    present = list(source.parent.glob("*.ipynb"))
    if not present:
        return
    old = nbformat.read(present[0], 4).metadata.get("missmark")
    if present != [source] or not old:
        raise MissmarkError(f"{source.parent} holds another assignment. Choose another name.")
    if submitted_folders(course, name) and (
        old != new.metadata.missmark
        or (plan and plan.edition != Plan.load(plan.root, name).edition)
    ):
        raise MissmarkError(
            f"Students have handed in {name}, so its questions can't change. Give the same "
            "problems to change its points or due date, or choose another name."
        )


def _release(course: CourseDirectory, name: str) -> None:
    course.assignment_id = name
    converter = GenerateAssignment(coursedir=course, parent=course.parent, force=True)
    converter.log.setLevel(logging.ERROR)
    try:
        converter.start()
    except NbGraderException as error:
        raise MissmarkError(f"nbgrader could not release {name}: {error}") from error
