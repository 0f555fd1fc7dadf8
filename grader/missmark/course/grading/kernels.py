"""A course's settings for running submissions, and the kernels that follow from them."""

import re
import shutil
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from nbformat import NotebookNode
from nbgrader.preprocessors import Execute
from traitlets import Bool, Float, Integer, List, Unicode
from traitlets.config import Configurable

from missmark.course.base.course import Course
from missmark.course.base.files import files_in
from missmark.course.grading.job import Done
from missmark.course.notebooks import code
from missmark.course.notebooks.template import Template
from missmark.errors import MissmarkError
from missmark.runner import running, sandbox
from missmark.runner.kernel import Limits
from missmark.runner.ordinary import OrdinaryKernel
from missmark.runner.outputs import CellResult
from missmark.runner.view import View

ENVIRONMENT = {"NBGRADER_EXECUTION": "autograde", "MISSMARK_NO_RECORD": "1"}
_REHEARSALS = {
    "missmark.answers": "import missmark\nmissmark.judge_number('sqrt(2)', '1/2')\n"
    "missmark.equivalent('x * (x + 1)', 'x**2 + x')"
}
_SETS_VARIABLE = re.compile(
    r"^(?!.*_NUM_THREADS).*(environ\[.*\]\s*=(?!=)|environ\.(setdefault|update)|%env )",
    re.MULTILINE,
)
_STEPS = "source release source_with_tests submitted earlier autograded feedback solution"


class Sandbox(Configurable):
    """`c.Sandbox` in nbgrader_config.py. A cell's time limit is nbgrader's `c.Execute.timeout`."""

    enabled = Bool(True).tag(config=True)
    readable = List(Unicode()).tag(config=True)
    environment = List(Unicode()).tag(config=True)
    notebook_seconds = Float(Limits.notebook_seconds, min=1).tag(config=True)
    memory_mb = Integer(Limits.memory_mb, min=1).tag(config=True)
    processes = Integer(Limits.processes, min=2).tag(config=True)
    disk_mb = Integer(Limits.disk_mb, min=1).tag(config=True)
    cell_output_mb = Float(Limits.cell_output_mb, min=0).tag(config=True)
    output_mb = Float(Limits.output_mb, min=0).tag(config=True)


def _before_settings(cells: list[NotebookNode]) -> list[str]:
    """The code above the first cell that sets an environment variable.

    A library imported after an environment variable is set may read it, so must wait.
    """
    sources = (cell.source for cell in cells if cell.cell_type == "code")
    return list(takewhile(lambda source: not _SETS_VARIABLE.search(source), sources))


class Kernels:
    def __init__(
        self, course: Course, name: str, templates: list[Template], files: dict[str, Path]
    ):
        self._course, self._assignment, self._templates, self._files = (
            course,
            name,
            templates,
            files,
        )
        self._settings = Sandbox(config=course.config)
        self._sandbox: sandbox.Sandbox | None = None
        self.sandboxed: bool = self._settings.enabled
        self.is_open, self.refusal = False, ""  # why this machine gives no sandbox
        execute = Execute(config=course.config)
        self._kernel_name = execute.kernel_name
        if "notebook_seconds" not in course.config.Sandbox:  # leave room for a course's slow cells
            self._settings.notebook_seconds = max(
                Limits.notebook_seconds, 3 * (execute.timeout or 0)
            )
        self.limits = Limits(
            execute.timeout if (execute.timeout or 0) > 0 else None,
            **{field.name: getattr(self._settings, field.name) for field in fields(Limits)[1:]},
        )
        for template in self._templates:
            self._check_language(template)

    def open(self) -> None:
        """Get ready to start kernels, or else set `refusal`."""
        if self.sandboxed:
            for template in self._templates:
                self._check_interpreter(template)
            try:
                passed = self._settings.environment
                self._sandbox = sandbox.Sandbox(
                    self._modules(), self._view(), ENVIRONMENT, _REHEARSALS, passed
                )
                self._sandbox.layers()
            except sandbox.NoSandbox as error:
                self.close()
                self.refusal = str(error)
        self.is_open = not self.refusal

    @contextmanager
    def learning(self, cells: list[NotebookNode]) -> Iterator[Any]:
        """Gives a `start` for the instructor's cells, whose libraries later kernels have ready."""
        if not self._sandbox:
            yield None
            return
        with self._sandbox.learning(len(_before_settings(cells))) as start:
            yield start

    def run(
        self,
        template: Template,
        cells: Sequence[str],
        done: Done,
        precious: Collection[str],
        start: Any = None,
    ) -> list[CellResult]:
        """Run beside the files so far, and the student's notebooks, which hold no hidden test."""
        files = files_in(done.folder, ["*.ipynb"])
        files |= {name: path for name, path in done.job.files.items() if name.endswith(".ipynb")}
        if not self._sandbox:
            name = self._name(template) if self._program(template) else "python3"
            start = partial(OrdinaryKernel, name, ENVIRONMENT)
        folder = self._course.folder("autograded", self._assignment, done.job.student)
        start = partial(start or self._sandbox.start, folder=folder)  # type: ignore[union-attr]
        try:
            return running.run(cells, start, self.limits, files, done.folder, precious)
        except sandbox.NoSandbox as error:
            raise MissmarkError(f"Grading stopped, because the sandbox failed: {error}.") from error

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None

    def _name(self, template: Template) -> str:
        named = template.notebook.metadata.get("kernelspec", {}).get("name")
        return self._kernel_name or named or "python3"

    def _program(self, template: Template) -> str | None:
        try:
            return KernelSpecManager().get_kernel_spec(self._name(template)).argv[0]
        except NoSuchKernel:
            return None

    def _check_language(self, template: Template) -> None:
        metadata = template.notebook.metadata
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        if not language.lower().startswith("python"):
            raise MissmarkError(
                f"{template.name}.ipynb is written in {language}, and Missmark grades only Python. "
                "Use `nbgrader autograde`, without Missmark's lines in nbgrader_config.py."
            )

    def _check_interpreter(self, template: Template) -> None:
        program = Path(self._program(template) or "")
        found = program.is_absolute() and shutil.which(program)
        if found and program.parent.resolve() != Path(sys.executable).parent.resolve():
            raise MissmarkError(
                f"{template.name}.ipynb's kernel, {self._name(template)}, runs {program}, and "
                "not this Python. Install Missmark there, and grade with that."
            )

    def _modules(self) -> list[str]:
        """What the instructor's code imports, other than the files that come with it."""
        scripts = [path for path in self._files.values() if path.suffix == ".py"]
        sources = [
            source for t in self._templates for source in _before_settings(t.solved or t.cells)
        ]
        sources += [path.read_text("utf-8", "replace") for path in scripts]
        local = {part.removesuffix(".py") for name in self._files for part in name.split("/")}
        names = [name for source in sources for name in code.imports(source)]
        if any(template.ours for template in self._templates):
            names.append("missmark.study.session")
        return [name for name in dict.fromkeys(names) if name.partition(".")[0] not in local]

    def _view(self) -> View:
        course, root = self._course, self._course.root
        secret = [course.top(step) for step in _STEPS.split()]
        secret += [course.private, root / "problems", course.database_file or course.private]
        exchange = course.config.get("Exchange", {}).get("root")
        secret.append(Path(exchange or "/usr/local/share/nbgrader/exchange"))
        return View(
            private=(root,),
            secret=tuple(path.resolve() for path in secret),
            shared=tuple(root / Path(path).expanduser() for path in self._settings.readable),
        )
