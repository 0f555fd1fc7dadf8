"""One assignment's facts, open for reading and changing within one transaction."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

import sqlalchemy as sql
from nbformat import NotebookNode

from missmark.course.base import files
from missmark.course.base.attempts import counting
from missmark.course.base.course import Course
from missmark.course.base.database import (
    Shelf,
    add_assignment,
    assignment_names,
    nbgrader,
    transaction,
)
from missmark.course.base.deadlines import LatePolicy, Terms
from missmark.course.base.dropping import Drops
from missmark.course.base.facts import Assignment, Attempt, Cell, Entry, Plan, Question
from missmark.course.base.points import cell_points
from missmark.course.base.roster import load_roster, save_students
from missmark.course.base.settings import Settings, load_settings, save_settings
from missmark.course.base.standing import Rules, Standing, Status, standing
from missmark.course.base.students import Roster, Student
from missmark.course.base.times import for_gradebook, read_stamp
from missmark.course.ledger import basis, folders
from missmark.course.ledger.boxes import Boxes
from missmark.course.ledger.cell_tables import CellTables, all_notebooks
from missmark.course.notebooks.banner import set_banner
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.recognising import Recogniser
from missmark.course.notebooks.rubrics import rescale
from missmark.course.papers.gist import gist
from missmark.errors import MissmarkError

_ASSIGNMENTS = nbgrader["assignment"]


@contextmanager
def editing(
    course: Course, name: str, *, look_in_folders: bool = True, create: bool = False
) -> Iterator["Ledger"]:
    """Take in what people have changed, let the caller change more, and bring all into step."""
    with transaction(course) as db:
        if create and name not in assignment_names(db):
            add_assignment(course, db, name)
        ledger = Ledger(course, db, name)
        ledger.take_in(look_in_folders)
        yield ledger
        ledger.save()
    if look_in_folders and any(map(folders.is_behind, ledger.entries.values())):
        with transaction(course) as db:  # only now, so that a folder never shows what isn't kept
            entries: Shelf[Entry] = Shelf(db, f"entry/{name}", Entry)
            folders.lay_out(course, name, entries, ledger.terms)
            entries.save()


def read(course: Course, name: str) -> "Ledger":
    with editing(course, name) as ledger:
        return ledger


class Ledger:
    standings: dict[str, Standing]  # of every student who is enrolled or has work; set by `save`

    def __init__(self, course: Course, db: sql.Connection, name: str) -> None:
        self.course, self.db, self.name = course, db, name
        row = db.execute(sql.select(_ASSIGNMENTS).filter_by(name=name)).one_or_none()
        if row is None:
            known = ", ".join(assignment_names(db)) or "none"
            raise MissmarkError(f"The gradebook has no assignment {name!r}. It has: {known}.")
        self._shown_due = row.duedate and row.duedate.replace(tzinfo=UTC)
        self._assignments: Shelf[Assignment] = Shelf(db, "assignment", Assignment, name)
        self._plans: Shelf[Plan] = Shelf(db, "plan", Plan, name)
        self.entries: Shelf[Entry] = Shelf(db, f"entry/{name}", Entry)
        self.facts = self._assignments.setdefault(name, Assignment())
        self.plan = self._plans.setdefault(name, Plan())
        self.roster, self.cells = load_roster(db), CellTables(db, row.id)
        self.boxes, self._notebooks = Boxes(self.cells), all_notebooks(db)
        self.outdated: set[str] = set()  # whose autograded notebooks `save` is to bring up to date
        self._read_settings()

    def _read_settings(self) -> None:
        found = load_settings(self.course, self.name)
        if self.facts.has_settings and not found:
            raise MissmarkError(
                f"assignments/{self.name}.toml, which holds its points and due date, is missing. "
                "Restore it from git or a backup."
            )
        self.settings = found or Settings()
        due = self.settings.terms().due
        unedited = _same(due, self.facts.due if self.facts.has_settings else None)
        if unedited and not _same(due, self._shown_due):  # it was set in Formgrader
            self.settings.set_due(self._shown_due)
            if found:
                self.save_settings()
            else:
                self.settings.timezone = None if self._shown_due is None else "UTC"
        self.facts.has_settings = bool(found)

    def save_settings(self) -> None:
        save_settings(self.course, self.name, self.settings)
        self.facts.has_settings = True
        self.reread()

    def reread(self) -> None:
        """Forget what was worked out from the settings and the cells, after a change to them."""
        for stale in "terms", "full_points", "points", "asked", "drops", "questions", "basis":
            vars(self).pop(stale, None)

    @cached_property
    def terms(self) -> Terms:
        terms = self.settings.terms()
        stock = self.course.config.get("LateSubmissionPlugin", {}).get("penalty_method")
        if not terms.policy and stock == "zero" and "AssignLatePenalties" not in self.course.config:
            return replace(terms, policy=LatePolicy(100))
        return terms if self.facts.has_settings else replace(terms, zone=None)

    @cached_property
    def points(self) -> dict[Cell, float]:
        """The points of each cell that counts."""
        return self.drops.points(self.full_points) if self.settings.dropped else self.full_points

    @cached_property
    def drops(self) -> Drops:
        dropped, given = self.settings.dropped, self.settings.given
        questions = self.asked if dropped or given else self.facts.questions
        if not self.settings.problems:  # the gradebook alone has its points, so cells stay whole
            questions = [Question(each.id, each.title, each.marks) for each in questions]
        try:
            return Drops.of(questions, dropped, given)
        except MissmarkError as error:
            raise MissmarkError(f"In assignments/{self.name}.toml, {error}") from error

    @cached_property
    def full_points(self) -> dict[Cell, float]:
        """Each cell's points before anything is dropped."""
        if not self.settings.problems:
            asked = {cell for question in self.facts.questions for cell in question.marks}
            return {c: worth for c, worth in self.cells.points.items() if c in asked or not asked}
        if self.settings.problems != [each.id for each in self.facts.questions]:
            raise MissmarkError(
                f"assignments/{self.name}.toml lists other problems than were released. "
                f"Run `missmark assign {self.name}`."
            )
        return cell_points(self.facts.questions, self.settings.points)

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 6)

    @cached_property
    def questions(self) -> list[Question]:
        """The questions that count, each with only its cells that count."""
        left = ((q, {c: n for c, n in q.marks.items() if c in self.points}) for q in self.asked)
        return [Question(each.id, each.title, marks, each.parts) for each, marks in left if marks]

    @cached_property
    def asked(self) -> list[Question]:
        """Our problems or, on a plain assignment, its graded cells in the source's order."""
        if self.facts.questions:
            return self.facts.questions
        order = [
            f"{notebook}/{grade_id(cell)}"
            for notebook in self.cells.notebooks
            for step in ("source", "release")
            for cell in self.notebook(step, notebook).get("cells", ())
        ]
        points = self.full_points
        cells = dict.fromkeys(cell for cell in [*order, *points] if cell in points)
        single = len(self.cells.notebooks) == 1
        return [Question(c.partition("/")[2] if single else c, "", {c: points[c]}) for c in cells]

    def worth(self, question: Question) -> float:
        return round(sum(self.points[cell] for cell in question.marks), 6)

    @cached_property
    def basis(self) -> dict[str, str]:
        if self.facts.questions:
            return basis.of_ours(self.course, self.name, self.facts.questions, self.plan)
        return basis.of_plain(self.course, self.name, self.cells)

    @cached_property
    def recogniser(self) -> Recogniser:
        recogniser = Recogniser.of_course(self.course, self.name, self._notebooks)
        if self.facts.questions:
            recogniser.gist = partial(gist, self.facts.questions)
        return recogniser

    def notebook(self, step: str, notebook: str, student: str = ".") -> Any:
        return basis.read_json(self.course, step, self.name, notebook, student)

    def entry(self, student: str) -> Entry:
        return self.entries.setdefault(student, Entry())

    def counted(self, student: str) -> Attempt | None:
        return counting(self.entry(student), self.terms)[0]

    def having(self, *statuses: Status) -> list[Standing]:
        return [each for each in self.standings.values() if each.status in statuses]

    def counts(self) -> dict[Status, int]:
        return {status: count for status in Status if (count := len(self.having(status)))}

    def take_in(self, look_in_folders: bool) -> None:
        """Record what people have changed in submitted/ and in Formgrader."""
        renamed = []
        if look_in_folders:
            renamed = folders.take_in(self.course, self.name, self.entries, lambda: self.recogniser)
        self._take_in_boxes()
        for each in renamed:
            self.move(*each)

    def _take_in_boxes(self) -> None:
        for student, entry in self.entries.items():
            if attempt := self._in_boxes(student):
                beside = partial(self._points_beside, student)
                self.boxes.take_in(student, entry, attempt, self.facts.points, beside)
            given = self.boxes.extension(student)
            if given is not None and given.total_seconds() != entry.extension_seconds:
                due = self.terms.due
                entry.extension = due.astimezone(UTC) + given if due and given else None

    def move(self, attempt: Attempt, owner: str, student: str) -> None:
        """Give an attempt to the student whose it really is, with its manual marks."""
        self.take_away(attempt, owner)
        self.entry(student).attempts.append(attempt)
        attempt.matched, attempt.accepted = True, []

    def _in_boxes(self, student: str) -> Attempt | None:
        """The attempt whose marks Formgrader shows."""
        if grading := self.entries[student].grading:
            return self.entries[student].attempt(grading.attempt)
        return self.counted(student) if self.boxes.submission(student) else None

    def _points_beside(self, student: str, cell: Cell) -> float:
        """The maximum that a marker sees beside a box, which stock nbgrader may have changed."""
        if self.facts.points.get(cell) != self.cells.points[cell]:
            notebook, _, name = cell.partition("/")
            for each in self.notebook("autograded", notebook, student).get("cells", ()):
                if grade_id(each) == name:
                    return float(each["metadata"]["nbgrader"].get("points", 0))
        return self.cells.points[cell]

    def sync(self, name: str, notebook: NotebookNode) -> list[str]:
        """Give the gradebook a notebook's cells, and say which have changed."""
        changed = self.cells.sync(name, notebook)
        lesson = notebook.metadata.get("missmark", {}).get("lesson")
        if lesson and not self.settings.problems:  # it came through nbgrader generate_assignment
            from missmark.course.papers.source import lesson_questions

            self.facts.questions = lesson_questions(name, lesson, self.cells.points)
        self.boxes = Boxes(self.cells)
        self.reread()
        return changed

    def take_away(self, attempt: Attempt, student: str) -> None:
        """Remove an attempt that has turned out not to be the student's, and its pages."""
        entry = self.entries[student]
        entry.attempts.remove(attempt)
        if not (entry.grading and entry.grading.attempt == attempt.id):
            return
        entry.grading, entry.returned, entry.flagged, entry.decided = None, None, [], {}
        self.boxes.remove(student)
        for step in "autograded", "feedback":
            files.replace_folder(
                self.course, self.course.folder(step, self.name, student), None, step
            )
            files.clear_drafts(self.course, step)

    def save(self) -> None:
        self._admit_strangers()
        authors: dict[tuple[Cell, str], list[str]] = {}
        for id, entry in sorted(self.entries.items()):
            if entry.grading and (attempt := entry.attempt(entry.grading.attempt)):
                self.drops.apply(entry.grading, attempt.manual)
                for wording in entry.grading.wording.items():
                    authors.setdefault(wording, []).append(id)
        names = {cell: each.name_of(cell) for each in self.facts.questions for cell in each.marks}
        self.rules = Rules(
            self.points, self.terms, self.basis, self._late_plugin, self.drops, authors, names
        )
        self.standings = {
            id: standing(student, self.entries.get(id) or Entry(), self.rules)
            for id, student in self.roster.students.items()
            if not self.course.excludes(id)
            and (not student.dropped or self.entries.get(id, Entry()).attempts)
        }
        self._show_terms()
        for student in self.entries.keys() & self.standings.keys():
            self._show(self.entries[student], self.standings[student])
        while self.outdated:
            self._update_autograded(self.outdated.pop())
        self.boxes.save()
        for shelf in self._assignments, self._plans, self.entries:
            shelf.save()

    def _admit_strangers(self) -> None:
        new = {
            id for id, each in self.entries.items() if each.attempts
        } - self.roster.students.keys()
        strangers = [Student(id, rostered=False) for id in new]
        admits = self.course.config.get("Autograde", {}).get("create_student", True)
        self.refused = set() if admits else new
        if strangers and admits:
            save_students(self.db, strangers)
        everyone = [*self.roster.students.values(), *strangers]
        self.roster = Roster(sorted(everyone, key=lambda each: each.id)) if new else self.roster

    def _show_terms(self) -> None:
        due = self.facts.due = self.terms.due and self.terms.due.astimezone(UTC)
        if not _same(due, self._shown_due):
            shown = {"duedate": due and for_gradebook(due)}
            self.db.execute(_ASSIGNMENTS.update().filter_by(name=self.name), shown)
        self.cells.set_points(self.points)
        if any(self.points.get(cell, old) != old for cell, old in self.facts.points.items()):
            self.outdated |= self.entries.keys()
        self.facts.points = dict(self.points)

    def _update_autograded(self, student: str) -> None:
        """Put the present points and doubts into the student's autograded notebooks."""
        entry = self.entries[student]
        for name in self.cells.notebooks:
            if notebook := self.notebook("autograded", name, student):
                rescale(notebook, name, self.points)
                if grading := entry.grading:
                    doubts = [each.text for each in entry.flagged if each.concerns(name)]
                    set_banner(notebook, self.name, doubts, grading.notes, grading.failed)
                path = self.course.folder("autograded", self.name, student) / f"{name}.ipynb"
                files.write_whole(path, json.dumps(notebook).encode())

    def _show(self, entry: Entry, found: Standing) -> None:
        entry.wanted = folders.view_of(found.attempt, self.terms)
        if found.grading and found.doubts != entry.flagged:
            self.outdated.add(found.student.id)
        if attempt := self._in_boxes(found.student.id):
            due, own = self.terms.due, self.terms.due_for(entry)
            entry.extension_seconds = own.timestamp() - due.timestamp() if due and own else 0
            time = read_stamp(entry.wanted.stamp) if entry.wanted else None
            self.boxes.show(entry, attempt, found, time and for_gradebook(time), self.points)

    def _late_plugin(self, student: str, score: float, seconds: float) -> float | None:
        return self._plugin.late_submission_penalty(student, score, seconds)

    @cached_property
    def _plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        step = AssignLatePenalties(config=self.course.config)
        step.init_plugin()
        return step.plugin_inst


def _same(one: datetime | None, other: datetime | None) -> bool:
    return (one and one.timestamp()) == (other and other.timestamp())
