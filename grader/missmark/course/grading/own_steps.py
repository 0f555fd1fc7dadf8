"""The preprocessors that a course has added to nbgrader's, and those of nbgrader's that we keep."""

from typing import Any

from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.converters import Autograde
from traitlets.utils.importstring import import_item

from missmark.errors import MissmarkError

_REPLACED = {
    *(stock.ClearOutput, stock.DeduplicateIds, stock.OverwriteKernelspec, stock.OverwriteCells),
    *(stock.CheckCellMetadata, stock.AssignLatePenalties),
}


class OwnSteps:
    """A course's own preprocessors: before the run, between it and scoring, and after that."""

    def __init__(self, settings: Autograde, *, for_plain: bool) -> None:
        self.settings, stage = settings, 0
        self.stages: list[list[Any]] = [[], [], []]
        for step in [*settings.sanitize_preprocessors, *settings.autograde_preprocessors]:
            kind = import_item(step) if isinstance(step, str) else step
            if kind in (stock.Execute, stock.SaveAutoGrades):
                stage = min(stage + 1, 2)
            elif isinstance(kind, type) and issubclass(kind, ExecutePreprocessor):
                raise MissmarkError(
                    f"The course's preprocessor {kind.__name__} would run submissions outside the "
                    "sandbox. Name nbgrader's own Execute in its place."
                )
            elif kind not in _REPLACED and (
                for_plain or not kind.__module__.startswith(("nbgrader.", "nbconvert."))
            ):
                self.stages[stage].append(kind(parent=settings) if isinstance(kind, type) else kind)

    def apply(self, stage: int, notebook: NotebookNode, resources: dict[str, Any]) -> NotebookNode:
        for step in self.stages[stage]:
            notebook, resources = step(notebook, resources)
        return notebook


BEFORE_RUN, AFTER_RUN, AFTER_SCORING = range(3)
