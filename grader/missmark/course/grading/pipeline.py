"""Grades one attempt. `missmark grade`, `nbgrader autograde` and Formgrader all come here."""

import json
import shutil
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from traitlets import TraitError

from missmark.course.base import files
from missmark.course.base.facts import Grading
from missmark.course.grading.job import Done, Job, MustRun, NotThisPaper
from missmark.course.grading.kernels import Kernels
from missmark.course.grading.own_steps import AFTER_RUN, AFTER_SCORING, BEFORE_RUN, OwnSteps
from missmark.course.grading.tester import Tester
from missmark.course.ledger.ledger import Ledger
from missmark.course.notebooks.cleaning import clean
from missmark.course.notebooks.findings import Findings
from missmark.course.notebooks.picking import choose
from missmark.course.notebooks.recognising import Recogniser
from missmark.course.notebooks.restoring import notebook_of, restore
from missmark.course.notebooks.rubrics import rescale
from missmark.course.notebooks.template import Template, is_marked
from missmark.errors import MissmarkError

DRAFTS = "grading"
Own = Callable[[int, NotebookNode], NotebookNode]  # applies the course's own steps for a stage


class Grader:
    """All that is the same for every attempt at an assignment."""

    def __init__(self, ledger: Ledger, settings: Autograde, templates: list[Template]) -> None:
        self.course, self.name, self.points = ledger.course, ledger.name, ledger.points
        self.settings, self.templates = settings, templates
        self.is_ours = bool(ledger.facts.questions)
        self.steps = OwnSteps(settings, for_plain=not self.is_ours)
        released = {(self.name, f"{each.name}.ipynb"): each.release for each in templates}
        self.recogniser = Recogniser(self.name, released)
        ignored = [*self.course.directory.ignore, "*.ipynb"]
        self.supplied = files.files_in(self.course.folder("source", self.name), ignored, links=True)
        self.students_own = {
            Path(f).as_posix() for f in settings.exclude_overwriting.get(self.name, [])
        }
        try:
            self.kernels = Kernels(self.course, self.name, templates, self.supplied)
        except TraitError as error:
            raise MissmarkError(f"A setting in nbgrader_config.py is wrong: {error}") from error
        self.testers = {} if self.is_ours else {t.name: Tester(t, self.kernels) for t in templates}
        if self.is_ours:
            from missmark.course.grading.judge import Judge

            self.judge = Judge(ledger, templates[0], self.kernels)

    def _paper(
        self,
        cells: list[NotebookNode],
        template: Template,
        done: Done,
        findings: Findings,
        own: Own,
    ) -> NotebookNode:
        """The steps for one of our assignments, in order."""
        cells = own(BEFORE_RUN, NotebookNode(cells=cells, metadata={})).cells
        notebook = notebook_of(self.judge(cells, done, findings), template)
        return own(AFTER_SCORING, own(AFTER_RUN, notebook))

    def _plain(
        self,
        cells: list[NotebookNode],
        template: Template,
        done: Done,
        findings: Findings,
        own: Own,
    ) -> NotebookNode:
        """The steps for a plain notebook, in order."""
        notebook = own(BEFORE_RUN, restore(cells, template, findings))
        self.testers[template.name].run(notebook.cells, done, findings)
        notebook = own(AFTER_RUN, notebook)
        self.testers[template.name].score(notebook.cells, done, findings)
        notebook = own(AFTER_SCORING, notebook)
        clean(notebook, template.texts)
        return notebook

    def try_solution(self) -> dict[str, str]:
        """Run the instructor's notebooks as a student's are, and give the tests that they fail."""
        done = self._begin(Job("solution", [], "", {}, ""))
        files.copy_files(self.supplied, done.folder)
        for template in self.templates:
            tidy = partial(self._own(done, template), AFTER_RUN)
            self.testers[template.name].try_solution(done, tidy)
        return {name: why for each in self.testers.values() for name, why in each.broken.items()}

    def grade(self, job: Job, crash: str = "") -> Done | None:
        """Grade one attempt, or give None if it must wait for the sandbox. Our own faults raise."""
        done = self._begin(job)
        try:
            for template in self.templates:
                self._grade_notebook(template, done, crash)
        except MustRun:
            return None
        except (MissmarkError, OSError):
            raise
        except Exception as error:
            if crash:
                raise
            return self.grade(job, f"Grading stopped with {type(error).__name__}: {error}")
        done.crashed = bool(crash)
        return done

    def _begin(self, job: Job) -> Done:
        done = Done(job, files.new_draft(self.course, DRAFTS), Grading(job.attempt))
        supplied = {
            name: path for name, path in self.supplied.items() if name not in self.students_own
        }
        theirs = {name: path for name, path in job.files.items() if not name.endswith(".ipynb")}
        for name in (*supplied, files.TIMESTAMP):  # ours replace a file or a folder of that name
            clash = [
                each
                for each in theirs
                if f"{each}/".startswith(f"{name}/") or name.startswith(f"{each}/")
            ]
            theirs = {each: path for each, path in theirs.items() if each not in clash}
        files.copy_files(theirs, done.folder)
        for name, path in supplied.items():
            (done.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, done.folder / name)  # a script stays runnable
        if job.stamp:
            (done.folder / files.TIMESTAMP).write_bytes(job.stamp.encode())
        return done

    def _own(self, done: Done, template: Template) -> Own:
        names = {"student": done.job.student, "assignment": self.name, "notebook": template.name}
        resources: dict[str, Any] = {
            "unique_key": template.name,
            "metadata": {"name": template.name, "path": str(done.folder)},
            "nbgrader": names | {"db_url": self.course.directory.db_url},
        }
        return lambda stage, notebook: self.steps.apply(stage, notebook, resources)

    def _grade_notebook(self, template: Template, done: Done, crash: str) -> None:
        choice = choose(done.job.files, self.recogniser, template)
        findings, notebook, done.shown = Findings(choice.causes, choice.notes), None, choice.shown
        fault = [crash] if crash else choice.causes if choice.failed else []
        if choice.cells is not None and not fault:
            steps = self._paper if self.is_ours else self._plain
            try:
                notebook = steps(choice.cells, template, done, findings, self._own(done, template))
            except NotThisPaper as refusal:
                fault = [str(refusal)]
        if notebook is None:  # a blank copy gives Formgrader boxes to enter marks in
            keys = [template.key(cell) for cell in template.cells if is_marked(cell)]
            done.grading.shares |= dict.fromkeys(keys, None if fault else 0)
            blank = self.judge.blank(done.job) if self.is_ours else deepcopy(template.cells)
            notebook, findings = (
                notebook_of(blank, template),
                Findings(fault) if fault else findings,
            )
        done.grading.failed |= bool(fault)
        done.grading.provisional |= bool(fault)
        done.add(template, findings, several=len(self.templates) > 1)
        rescale(notebook, template.name, self.points)
        (done.folder / f"{template.name}.ipynb").write_text(json.dumps(notebook), "utf-8")
