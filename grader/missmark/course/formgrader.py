"""Formgrader: its lists show our scores, and no student's HTML runs in it."""

import glob
from collections.abc import Callable
from functools import cache, cached_property, wraps
from statistics import fmean
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import nbgrader.apps.api
import nbgrader.converters.base
from nbconvert.filters import strip_files_prefix
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader.base import BaseHandler
from traitlets.config import Config

from missmark.course.notebooks.cleaning import clean_html

if TYPE_CHECKING:
    from missmark.course.base.standing import Standing
    from missmark.course.ledger.ledger import Ledger

Row = dict[str, Any]
# Its pages round every score for display, which would turn an unknown one into 0.
_DASHES = """<script>if (window.roundToPrecision) { const round = roundToPrecision;
roundToPrecision = (number, places) => number === null ? "–" : round(number, places); }</script>"""


def protect_formgrader(c: Config) -> None:
    """Clean notebooks as they are shown, for any that stock nbgrader graded.

    Its template ignores `sanitize_html` for Markdown, but sends that through one last filter.
    """
    c.HTMLExporter.sanitize_html = True
    filters = {"clean_html": clean_html, "strip_files_prefix": _clean_markdown}
    c.HTMLExporter.filters = c.HTMLExporter.get("filters", {}) | filters


def _clean_markdown(html: str) -> str:
    return clean_html(strip_files_prefix(html))


def find_files_in(root: str) -> None:
    """Make nbgrader's file patterns take the course's path literally, [ ] included."""
    literal = SimpleNamespace(
        glob=lambda pattern: glob.glob(pattern.replace(root, glob.escape(root)))  # noqa: PTH207
    )
    for module in nbgrader.apps.api, nbgrader.converters.base:
        module.glob = literal


@cache
def show_our_scores() -> None:
    """Wrap the methods that make Formgrader's lists, since it has no setting for their sums."""
    corrections: dict[str, Callable[..., None]] = {
        "get_submissions": _Scores.submission,
        "get_submission": _Scores.submission,
        "get_notebook_submissions": _Scores.notebook,
        "get_student_notebook_submissions": _Scores.notebook,
        "get_students": _Scores.student,
        "get_student": _Scores.student,
        "get_assignment": _Scores.assignment,
        "get_notebooks": _Scores.notebooks,
    }
    for method, correct in corrections.items():
        setattr(NbGraderAPI, method, _corrected(getattr(NbGraderAPI, method), correct))
    render = BaseHandler.render
    BaseHandler.render = lambda *given, **names: render(*given, **names) + _DASHES


def _corrected(method: Callable[..., Any], correct: Callable[..., None]) -> Callable[..., Any]:
    place = method.__code__.co_varnames[: method.__code__.co_argcount]

    @wraps(method)
    def wrapper(api: NbGraderAPI, *given: Any, **named: Any) -> Any:
        is_ours = "missmark" in str(api.config.get("Autograde", {}).get("exporter_class"))
        if not is_ours or getattr(api, "_is_listing", False):  # the methods call each other
            return method(api, *given, **named)
        name = (dict(zip(place[1:], given, strict=False)) | named).get("assignment_id")
        api._is_listing = True
        try:
            found = method(api, *given, **named)
        finally:
            api._is_listing = False
        scores = _Scores(api)
        for row in filter(None, found if isinstance(found, list) else [found]):
            correct(scores, row, name)
        return found

    return wrapper


class _Scores:
    """Corrects one row of each kind of list. A score that is not known is None."""

    def __init__(self, api: NbGraderAPI) -> None:
        self.api, self._ledger = api, cache(self._read)

    def _read(self, name: str) -> "Ledger | None":
        from missmark.course.base.course import Course
        from missmark.course.ledger.ledger import read
        from missmark.course.ledger.opening import with_record
        from missmark.errors import MissmarkError

        try:
            return read(with_record(Course(self.api.coursedir, self.api.config)), name)
        except MissmarkError as refusal:
            self.api.log.warning("%s", refusal)
            return None

    def _standings(self, name: str) -> "dict[str, Standing]":
        return ledger.standings if (ledger := self._ledger(name)) else {}

    def _most(self, name: str, notebook: str = "") -> float:
        """The points that count, in one notebook or in all."""
        points = ledger.points if (ledger := self._ledger(name)) else {}
        return round(
            sum(n for cell, n in points.items() if notebook in ("", cell.partition("/")[0])), 6
        )

    def _in_notebook(self, found: "Standing | None", notebook: str) -> float | None:
        if not found or found.score is None:
            return None
        marks = (mark for cell, mark in found.marks.items() if cell.startswith(f"{notebook}/"))
        return round(sum(marks) - found.penalties.get(notebook, 0), 6)

    def _set(self, row: Row, score: float | None, key: str = "score") -> None:
        row[key] = score
        for part in "code", "written", "task":
            if score is None and (subtotal := key.replace("score", f"{part}_score")) in row:
                row[subtotal] = None

    def submission(self, row: Row, name: str) -> None:
        found = self._standings(name).get(row["student"])
        self._set(row, found.score if found else None)
        row["max_score"] = self._most(name)

    def notebook(self, row: Row, name: str) -> None:
        self._set(row, self._in_notebook(self._standings(name).get(row["student"]), row["name"]))
        row["max_score"] = self._most(name, row["name"])

    def student(self, row: Row, _: None) -> None:
        """The total of the work that they have handed in."""
        with_work = {name: self._standings(name).get(row["id"]) for name in self._assignments}
        handed_in = {name: found for name, found in with_work.items() if found and found.attempt}
        scores = [found.score for found in handed_in.values()]
        row["max_score"] = sum(self._most(name) for name in handed_in or self._assignments)
        self._set(row, sum(filter(None, scores)) if scores and None not in scores else None)

    @cached_property
    def _assignments(self) -> list[str]:
        with self.api.gradebook as gradebook:
            return [each.name for each in gradebook.assignments]

    def assignment(self, row: Row, name: str) -> None:
        found = self._standings(name).values() if row.get("id") else ()
        self._set(row, _mean([each.score for each in found]), "average_score")

    def notebooks(self, row: Row, name: str) -> None:
        found = self._standings(name).values() if row.get("id") else ()
        self._set(
            row, _mean([self._in_notebook(each, row["name"]) for each in found]), "average_score"
        )


def _mean(scores: list[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
