"""What an assignment's automatic marks depend on, and so what can make them out of date.

Each thing has a digest, under a name that completes "... has changed". One that can't be read now
is left out, since nothing shows that it has changed.
"""

import json
from contextlib import suppress
from typing import Any

from missmark.course.base.course import Course
from missmark.course.base.facts import Plan, Question
from missmark.course.base.files import digest, digest_each, files_in
from missmark.course.ledger.cell_tables import CellTables
from missmark.course.notebooks.parsing import one_line_ending
from missmark.errors import MissmarkError

_SETTINGS = ["Execute", "ExecutePreprocessor", "IgnorePattern", "Sandbox"]


def read_json(course: Course, step: str, name: str, notebook: str, student: str = ".") -> Any:
    """A notebook that the course made, as plain data. Empty if it is not there to read."""
    with suppress(OSError, ValueError):
        content = json.loads(
            (course.folder(step, name, student) / f"{notebook}.ipynb").read_bytes()
        )
        if isinstance(content, dict):
            return content
    return {}


def of_ours(course: Course, name: str, questions: list[Question], plan: Plan) -> dict[str, str]:
    drawings = plan.editions.get(plan.edition, {})
    basis = {f"Problem {each.id}": drawings.get(each.id, "") for each in questions}
    if own := [each.id for each in questions if not each.id[0].isdigit()]:
        from missmark.course.papers.drawn import Drawn

        for problem_id in own:
            with suppress(MissmarkError):
                basis[f"The key to {problem_id}"] = Drawn(course, name, plan).digest_keys(
                    problem_id
                )
    return basis


def source_key(notebook: str) -> str:
    return f"The source of {notebook}.ipynb"


def of_plain(course: Course, name: str, cells: CellTables) -> dict[str, str]:
    settings = {section: dict(course.config.get(section) or {}) for section in _SETTINGS}
    settings["Sandbox"].pop("enabled", None)
    kept = course.config.get("Autograde", {}).get("exclude_overwriting")
    basis = {"A setting": digest([settings, kept.get(name) if isinstance(kept, dict) else None])}
    if (source := course.folder("source", name)).is_dir():
        ignored = [*course.directory.ignore, "*.ipynb", ".*", "*~", "Thumbs.db", "desktop.ini"]
        with suppress(OSError):
            basis["A file in the source"] = digest(
                digest_each(files_in(source, ignored, links=True))
            )
    for notebook in cells.notebooks:
        if content := read_json(course, "source", name, notebook):
            tests = list(filter(None, map(_bearing, content.get("cells", ()))))
            if "AUTOTEST" in str(tests):  # those are generated from the solutions
                tests += [
                    ("", "".join(each.get("source", "")), None)
                    for each in content["cells"]
                    if each.get("cell_type") == "code"
                ]
            generated = [cells.texts(notebook).get(each[0]) for each in tests if each[2]]
            basis[source_key(notebook)] = digest([tests, generated])
    return basis


def _bearing(cell: Any) -> tuple[str, str, Any] | None:
    """What of a cell bears on an automatic mark: its id, its code, and a test's points."""
    about = cell.get("metadata", {}).get("nbgrader", {})
    if cell.get("cell_type") == "code" and not about.get("solution"):
        code = one_line_ending("".join(cell.get("source", ""))).strip()
        points = about.get("grade") and [float(about.get("points") or 0)]
        return (about.get("grade_id", ""), code, points) if code else None
    return (about.get("grade_id"), "", None) if about.get("grade") or about.get("task") else None
