"""One page for each student who handed something in, where nbgrader keeps feedback."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from missmark.course.base.course import Course
from missmark.course.base.facts import now
from missmark.course.base.files import TIMESTAMP, kept, write_whole
from missmark.course.base.standing import Standing, Status
from missmark.course.ledger.ledger import Ledger, editing, read
from missmark.course.ledger.term import feedback_state, still_working
from missmark.course.notebooks.parsing import one_line_ending
from missmark.course.views.cell_views import cell_views
from missmark.course.views.problem_views import Results, problem_view
from missmark.course.views.rendering import render
from missmark.errors import MissmarkError

_EXCHANGE_SECRET = "submission_secret.txt"  # `nbgrader release_feedback` needs it, and the stamp


@dataclass
class Feedback:
    ledger: Ledger
    written: dict[str, Path] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)  # their pages have marks that are not known now
    held_back: list[str] = field(default_factory=list)  # their own deadline has not passed


def write_feedback(course: Course, name: str, students: str = "*", early: bool = False) -> Feedback:
    """Write a page for each student whose time has run out or, if `early`, for all.

    Work with no trustworthy marks gets a page that says so, unless it already has a better.
    """
    ledger = read(course, name)
    if not any(each.grading for each in ledger.standings.values()):
        raise MissmarkError(f"Nothing is graded yet. Run `missmark grade {name}`.")
    writer, done, pages = _Writer(ledger), Feedback(ledger), {}
    working = set() if early else set(still_working(ledger))
    for id, found in ledger.standings.items():
        if found.status is Status.MISSING or not fnmatch(id, students):
            continue
        if id in working:
            done.held_back.append(id)
        elif not writer.can_show(found) and ledger.entry(id).returned and writer.path(id).exists():
            done.left.append(id)
        else:
            pages[id] = writer.page(found)
    with editing(course, name, look_in_folders=False) as current:
        for id in (each for each in pages if writer.can_show(ledger.standings[each])):
            entry = current.entry(id)
            entry.returned = entry.returned or now()
            entry.told = feedback_state(ledger, ledger.standings[id])
    for id, page in pages.items():
        done.written[id] = write_whole(writer.path(id), page)
        writer.copy_for_the_exchange(ledger.standings[id])
    return done


class _Writer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.results = ledger, Results(ledger)

    @cached_property
    def released(self) -> dict[str, Any]:
        return {file: self.ledger.notebook("release", file) for file in self.ledger.cells.notebooks}

    def path(self, student: str) -> Path:
        top = self.ledger.course.folder("feedback", self.ledger.name, student)
        return top / f"{min(self.ledger.cells.notebooks, default=self.ledger.name)}.html"

    def can_show(self, found: Standing) -> bool:
        top = self.ledger.course.folder("autograded", self.ledger.name, found.student.id)
        return found.is_marked and all(
            (top / f"{each}.ipynb").exists() for each in self.ledger.cells.notebooks
        )

    def copy_for_the_exchange(self, found: Standing) -> None:
        if attempt := found.attempt:
            page = self.path(found.student.id)
            if stamp := self.ledger.terms.stamp(attempt):
                write_whole(page.with_name(TIMESTAMP), stamp.encode())
            if secret := kept(self.ledger.course, attempt.files).get(_EXCHANGE_SECRET):
                write_whole(page.with_name(_EXCHANGE_SECRET), secret.read_bytes())

    def _saved_outputs(self, found: Standing) -> dict[str, list[Any]]:
        """The outputs in the student's own files, by their cells' code."""
        outputs, files = {}, found.attempt.files if found.attempt else {}
        for name, path in kept(self.ledger.course, files).items():
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                for cell in json.loads(path.read_bytes())["cells"] if ".ipynb" in name else ():
                    own = [each for each in cell.get("outputs", ()) if isinstance(each, dict)]
                    outputs[one_line_ending("".join(cell["source"])).strip()] = own
        return outputs

    def page(self, found: Standing) -> bytes:
        ledger, shown = self.ledger, self.can_show(found)
        manual = found.attempt.manual if found.attempt else {}
        problems, notebooks = {}, {}
        saved = self._saved_outputs(found) if shown and not ledger.facts.questions else {}
        for file in ledger.cells.notebooks if shown else ():
            content = ledger.notebook("autograded", file, found.student.id)
            if not ledger.facts.questions:
                notebooks[file] = list(cell_views(file, content, self.released[file], saved))
            for outcome in self.results.of(found):
                problems[outcome.problem.id] = problem_view(outcome, file, content, found, ledger)
        revisit: dict[str, tuple[Any, list[str]]] = {}
        for id, view in problems.items():
            for mistake in view.mistakes:
                revisit.setdefault(mistake.name, (mistake, []))[1].append(id)
        return render(
            "feedback.html",
            ledger=ledger,
            standing=found,
            shown=shown,
            comments={cell: each.comment for cell, each in manual.items() if each.comment},
            problems=problems,
            revisit=list(revisit.values()),
            notebooks=notebooks,
        )
