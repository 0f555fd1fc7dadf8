"""Grades a class: every attempt that counts and is new, has changed, or could now be settled."""

from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from time import monotonic

from filelock import FileLock, Timeout
from nbgrader.converters import Autograde

from missmark.course.base import files
from missmark.course.base.course import Course
from missmark.course.base.facts import WORK
from missmark.course.base.standing import Standing, as_last_graded, work_digest
from missmark.course.grading.job import Done, Job
from missmark.course.grading.pipeline import DRAFTS, Grader
from missmark.course.grading.workers import run_all
from missmark.course.ledger.basis import source_key
from missmark.course.ledger.ledger import Ledger, editing
from missmark.course.notebooks.releasing import load_template
from missmark.course.notebooks.template import Template, is_marked
from missmark.errors import MissmarkError
from missmark.runner.capacity import default_jobs

READER_MB = 256  # for a worker that runs no notebook
# Told what is happening, how many submissions are done, and how many there are.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    force: bool = False
    students: str = "*"  # a pattern for their ids
    fork: bool = True  # not from a server, which has threads


@dataclass
class Summary:
    ledger: Ledger
    before: dict[str, Standing]  # as last graded, for those who had been
    graded: list[str] = field(default_factory=list)  # in this run
    remarks: list[str] = field(default_factory=list)  # on the assignment as a whole
    kept: dict[str, str] = field(default_factory=dict)  # why earlier marks were left alone


def grade(
    course: Course, name: str, options: Options | None = None, progress: Progress | None = None
) -> Summary:
    report = progress or (lambda *_: None)
    with _turn(course, report), chdir(course.root):
        try:
            return _Batch(course, name, options or Options(), report).run()
        finally:
            files.clear_drafts(course, DRAFTS)


@contextmanager
def _turn(course: Course, report: Progress) -> Iterator[None]:
    """Hold the course's grading lock, after waiting for any other grader."""
    course.private.mkdir(exist_ok=True)
    lock = FileLock(course.private / "grading.lock", mode=0o666)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        report("Waiting for another grader in this course", 0, 0)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _is_edited(ledger: Ledger, notebook: str) -> bool:
    """Whether the source has changed since any of the class was graded."""
    key = source_key(notebook)
    graded = {each.grading.basis.get(key) for each in ledger.entries.values() if each.grading}
    return bool(graded) and ledger.basis.get(key) not in graded


class _Batch:
    def __init__(self, course: Course, name: str, options: Options, report: Progress) -> None:
        self.course, self.name, self.options, self.report = course, name, options, report
        course.directory.assignment_id = name
        self.settings = Autograde(coursedir=course.directory, config=course.config)
        self.remarks: list[str] = []

    def run(self) -> Summary:
        with editing(self.course, self.name) as ledger:
            templates = self._templates(ledger)
        self.basis, grader = ledger.basis, Grader(ledger, self.settings, templates)
        if not any(each.attempt for each in ledger.standings.values()):
            submitted = self.course.directory.submitted_directory
            raise MissmarkError(f"There are no submissions to {self.name} in {submitted}/.")
        jobs = [
            self._job(ledger, each)
            for each in ledger.standings.values()
            if self._is_due(ledger, each)
        ]
        graded = ((job.student, ledger.standings[job.student]) for job in jobs)
        before = {
            id: as_last_graded(each.student, ledger.entries[id], ledger.rules)
            for id, each in graded
            if ledger.entries[id].grading
        }
        self.summary, self.total, self.finished = (
            Summary(ledger, before, remarks=self.remarks),
            len(jobs),
            0,
        )
        self.report("Starting", 0, len(jobs))
        with closing(grader.kernels):
            if jobs and grader.is_ours:
                jobs = self._grade(grader, jobs)
            if jobs:
                self._open(grader)
                self._grade(grader, jobs)
        return self.summary

    def _templates(self, ledger: Ledger) -> list[Template]:
        """Read the source, and give the gradebook any tests and points that have changed in it."""
        names, is_ours = list(ledger.cells.notebooks), bool(ledger.facts.questions)
        if not names:
            raise MissmarkError(f"Run `nbgrader generate_assignment {self.name}` first.")
        try:
            templates = [
                load_template(
                    self.course, self.name, n, ledger.cells.texts(n), _is_edited(ledger, n)
                )
                for n in names
            ]
        except MissmarkError as error:
            again = (
                f" `missmark assign {self.name}` writes it again."
                if ledger.settings.problems
                else ""
            )
            raise MissmarkError(f"{error} Nothing was graded.{again}") from error
        for template in templates if not is_ours else ():
            marked = [template.key(cell) for cell in template.cells if is_marked(cell)]
            had_marks = any(cell.startswith(f"{template.name}/") for cell in ledger.points)
            if len(set(marked)) < len(marked) or (had_marks and not marked):
                raise MissmarkError(
                    f"{template.name}.ipynb in the source has lost its graded cells, or has two "
                    "with one id. Nothing was graded."
                )
            if changed := ledger.sync(template.name, template.notebook):
                self.remarks.append(f"Using the source's newer version of {', '.join(changed)}.")
        if not ledger.facts.questions and any(each.ours for each in templates):
            raise MissmarkError(
                f"{self.name} has no numbers drawn in this course. Run `missmark assign "
                f"{self.name}`."
            )
        for path in sorted(self.course.folder("source", self.name).glob("*.ipynb")):
            if path.stem not in names:
                self.remarks.append(
                    f"{path.name} is in the source, but was never released, so is not graded."
                )
        return templates

    def _is_due(self, ledger: Ledger, found: Standing) -> bool:
        id = found.student.id
        if not (found.attempt and fnmatch(id, self.options.students)):
            return False
        if id in ledger.refused:
            self.remarks.append(f"{id} is not in the gradebook, and create_student is off.")
            return False
        if self.options.force or not found.grading:
            return True
        autograded = self.course.folder("autograded", self.name, id)
        is_shown = all((autograded / f"{each}.ipynb").exists() for each in ledger.cells.notebooks)
        return not is_shown or (found.grading.provisional and bool(found.doubts))

    def _job(self, ledger: Ledger, found: Standing) -> Job:
        assert found.attempt
        id, attempt = found.student.id, found.attempt
        self._hook("pre", id, attempt.files)
        paths = files.kept(self.course, attempt.files)
        aliases = [attempt.printed] if attempt.printed else ledger.roster.aliases(id)
        stamp = ledger.terms.stamp(attempt)
        return Job(id, aliases, attempt.id, paths, stamp, on_paper=bool(attempt.printed))

    def _hook(self, when: str, student: str, names: files.Files) -> None:
        if getattr(self.settings, f"{when}_convert_hook"):
            top = self.course.folder("submitted", self.name, student)
            self.settings.notebooks = [str(top / name) for name in names if name.endswith(".ipynb")]
            getattr(self.settings, f"run_{when}_convert_hook")()

    def _open(self, grader: Grader) -> None:
        grader.kernels.open()
        if refusal := grader.kernels.refusal:
            if not grader.is_ours:
                raise MissmarkError(
                    f"Nothing was graded, because this machine gives no sandbox ({refusal}). To "
                    "run students' code with all your own rights instead, pass --no-sandbox to "
                    "`missmark grade`, or set c.Sandbox.enabled = False in nbgrader_config.py."
                )
            self.remarks.append(
                f"This machine gives no sandbox ({refusal}), so computed answers were read from "
                "saved outputs."
            )
        causes: dict[str, list[str]] = {}
        for test, why in ({} if grader.is_ours else grader.try_solution()).items():
            causes.setdefault(why, []).append(test)
        for why, tests in causes.items():
            self.remarks.append(
                f"Your own solution fails {', '.join(tests)} here, so nobody is given 0 there. "
                f"{why}"
            )

    def _grade(self, grader: Grader, jobs: list[Job]) -> list[Job]:
        """Grade and save these attempts, and give back those that must wait for the sandbox."""
        kernels = grader.kernels
        width = self.options.jobs or default_jobs(
            kernels.limits.memory_mb if kernels.is_open else READER_MB
        )
        waiting, unsaved, next_save = [], [], monotonic() + 1
        try:
            for finished in run_all(grader, jobs, width, self.options.fork):
                for job, done in finished:
                    if done is None:
                        waiting.append(job)
                    else:
                        unsaved.append(done)
                        self.finished += 1
                        self.report("Grading", self.finished, self.total)
                if unsaved and (started := monotonic()) > next_save:
                    saving, unsaved = unsaved, []
                    self._save(grader, saving)
                    next_save = monotonic() + max(1, 10 * (monotonic() - started))
        finally:
            if unsaved:
                self._save(grader, unsaved)
        return waiting

    def _save(self, grader: Grader, finished: list[Done]) -> None:
        summary, saved = self.summary, []
        with editing(self.course, self.name, look_in_folders=False) as ledger:
            for done in finished:
                student, attempt = done.job.student, ledger.counted(done.job.student)
                if (
                    not attempt
                    or attempt.id != done.job.attempt
                    or files.kept(self.course, attempt.files) != done.job.files
                ):
                    continue  # another command has changed what counts
                earlier = summary.ledger.standings[student].grading
                if earlier and not earlier.provisional and (done.crashed or done.impaired):
                    summary.kept[student] = " ".join(each.text for each in done.grading.doubts)
                    continue
                done.grading.basis = self.basis | {WORK: work_digest(student, attempt)}
                ledger.entry(student).regrade(done.grading)
                files.replace_folder(
                    self.course,
                    self.course.folder("autograded", self.name, student),
                    done.folder,
                    DRAFTS,
                )
                is_noted = done.grading.notes or ledger.entry(student).flagged
                if is_noted or ledger.points != grader.points:
                    ledger.outdated.add(student)
                self.settings.set_permissions(self.name, student)
                saved.append((student, attempt.files))
        summary.ledger = ledger
        for student, names in saved:
            summary.graded.append(student)
            self._hook("post", student, names)
