"""One page for each student who handed something in, where nbgrader keeps feedback."""

from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from missmark.course.base.course import Course
from missmark.course.base.facts import now
from missmark.course.base.files import TIMESTAMP, kept, write_whole
from missmark.course.base.scores import Standing, Status
from missmark.course.ledger.ledger import Ledger, editing, read
from missmark.course.pages.cell_views import cell_views
from missmark.course.pages.problem_views import Results, problem_view
from missmark.course.pages.rendering import render
from missmark.errors import MissmarkError

_EXCHANGE_SECRET = "submission_secret.txt"  # `nbgrader release_feedback` needs it, and the stamp


@dataclass
class Feedback:
    ledger: Ledger
    written: dict[str, Path] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)  # their pages have marks that are not known now


def write_feedback(course: Course, name: str, students: str = "*") -> Feedback:
    """Work with no trustworthy marks gets a page that says so, unless it already has a better."""
    ledger = read(course, name)
    if not any(each.grading for each in ledger.standings.values()):
        raise MissmarkError(f"Nothing is graded yet. Run `missmark grade {name}`.")
    writer, done, pages = _Writer(ledger), Feedback(ledger), {}
    for id, found in ledger.standings.items():
        if found.status is Status.MISSING or not fnmatch(id, students):
            continue
        if not writer.can_show(found) and ledger.entry(id).returned and writer.path(id).exists():
            done.left.append(id)
        else:
            pages[id] = writer.page(found)
    with editing(course, name, look_in_folders=False) as current:
        for id in (each for each in pages if writer.can_show(ledger.standings[each])):
            current.entry(id).returned = current.entry(id).returned or now()
    for id, page in pages.items():
        done.written[id] = write_whole(writer.path(id), page)
        writer.copy_for_the_exchange(ledger.standings[id])
    return done


def still_working(ledger: Ledger) -> list[str]:
    """Students whose time has not run out, and who should not see solutions yet."""
    dues = {id: ledger.terms.due_for(ledger.entry(id)) for id in ledger.standings}
    return [id for id, due in dues.items() if due and due > now()]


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

    def page(self, found: Standing) -> bytes:
        ledger, shown = self.ledger, self.can_show(found)
        manual = found.attempt.manual if found.attempt else {}
        problems, notebooks = {}, {}
        for file in ledger.cells.notebooks if shown else ():
            content = ledger.notebook("autograded", file, found.student.id)
            if not ledger.facts.questions:
                notebooks[file] = list(cell_views(file, content, self.released[file]))
            for outcome in self.results.of(found):
                problems[outcome.problem.id] = problem_view(
                    outcome, file, content, found, ledger.points
                )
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
