"""A student's last answer to each part, from the notebook's source and a run's outputs."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from missmark.answers import to_data
from missmark.course.notebooks.code import bound
from missmark.course.papers.calls import ANY, Given, How, given_in, is_stub
from missmark.problems.cells import cell_id
from missmark.problems.handout import Handout
from missmark.problems.submission import answers_in, is_blank

Outputs = Sequence[list[Any] | None]  # each cell's, and None for one that was not run


@dataclass
class Answers:
    """A student's answers to one problem."""

    data: dict[str, Any] = field(default_factory=dict)
    computed: set[str] = field(default_factory=set)
    unseen: set[str] = field(default_factory=set)  # the student was never told how these read
    held: dict[str, str] = field(default_factory=dict)  # why a part's answer can't be had

    def give(self, part: str, data: Any, *, computed: bool, seen: bool) -> None:
        if not (isinstance(data, str) and not data.strip()):
            self.data[part] = data
            self.held.pop(part, None)
            (self.computed.add if computed else self.computed.discard)(part)
            (self.unseen.discard if seen else self.unseen.add)(part)

    def hold(self, part: str, why: str) -> None:
        self.data.pop(part, None)
        self.held[part] = why


class Script:
    """A student's cells, and what they say about each problem."""

    def __init__(
        self, cells: list[NotebookNode], handouts: Mapping[str, Handout], released: set[str]
    ) -> None:
        self.cells, self.handouts = cells, handouts
        self._saved = [_answers(cell.get("saved")) for cell in cells]
        parts = {id: [each.name for each in handout.checked] for id, handout in handouts.items()}
        homes = {cell_id("answer", id): id for id in handouts}
        self.given: list[list[Given]] = []
        for cell in cells:
            source, found = cell["source"], []
            if source.strip() not in released:
                found = [self._plainly(each, source) for each in given_in(source, parts)]
                home = homes.get(cell.get("id", ""))
                if home and not found and re.search(r"(?m)^\s*[^#\s]", source):
                    found = [Given(home, ANY, How.COMPUTED)]
                elif home and not found and re.search(r"""=\s*["'](?!\.\.\.)[^"']""", source):
                    found = [Given(home, ANY, How.GARBLED)]  # it is all commented out
            self.given.append([each for each in found if not _is_blank(each)])
        self._prefer_code()

    def _plainly(self, given: Given, source: str) -> Given:
        """Read an untouched function as blank, and a bare letter that nothing sets as text."""
        name = given.value if given.how is How.COMPUTED else None
        if name and is_stub(source, name) and not self._binds(name, other_than=source):
            return Given(given.problem, given.part, How.TYPED, ...)
        options = (
            (
                each.options
                for each in self.handouts[given.problem].checked
                if each.name == given.part
            )
            if name
            else ()
        )
        if name and name.upper() in next(iter(options), ()) and not self._binds(name):
            return Given(given.problem, given.part, How.TYPED, name)
        return given

    def _binds(self, name: str, other_than: str = "") -> bool:
        sources = (cell["source"] for cell in self.cells if cell["cell_type"] == "code")
        return any(name in each and each != other_than and name in bound(each) for each in sources)

    def _prefer_code(self) -> None:
        """Cross out answers in Markdown to any problem that code also answers."""
        is_code = [cell["cell_type"] == "code" for cell in self.cells]
        in_code = {
            each.problem for at, given in enumerate(self.given) if is_code[at] for each in given
        }
        for at, given in enumerate(self.given):
            given[:] = [
                each for each in given if is_code[at] or each.problem not in in_code | {ANY}
            ]

    @property
    def computes(self) -> bool:
        return any(each.how is How.COMPUTED for given in self.given for each in given)

    def cells_for(self, problem_id: str) -> list[NotebookNode]:
        pairs = zip(self.cells, self.given, strict=True)
        return [cell for cell, given in pairs if any(each.problem == problem_id for each in given)]

    def answers(self, run: Outputs | None = None) -> dict[str, Answers]:
        """Each problem's answers, with computed ones from `run` or else from the saved outputs."""
        found: dict[str, Answers] = defaultdict(Answers)
        hidden = [
            (each, at)
            for at, given in enumerate(self.given)
            for each in given
            if ANY in (each.problem, each.part)
        ]
        for at, given in enumerate(self.given):
            put_out = self._saved[at] if run is None else _answers(run[at])
            for each in given:
                if each.part != ANY:
                    self._take(found[each.problem], each, at, put_out, _fault(run, at))
            named = {(each.problem, each.part) for each in given}
            for problem in self.handouts.keys() & put_out.keys() if hidden else ():
                for part, data in put_out[problem].items():
                    if (problem, part) not in named or (problem, ANY) in named:
                        found[problem].give(part, data, computed=True, seen=True)
        for each, at in hidden:
            problems = list(self.handouts) if each.problem == ANY else [each.problem]
            fault = "is garbled" if each.how is How.GARBLED else _fault(run, at)
            for problem in problems:
                is_lost = fault and (run is not None or problem not in self._saved[at])
                unanswered = not found[problem].data and self.handouts[problem].checked
                incomplete = len(found[problem].data) < len(self.handouts[problem].checked)
                if (is_lost and incomplete) or (unanswered and each.problem != ANY):
                    found[problem].held[ANY] = fault or "gives no answer when its cell is run"
        return found

    def _take(self, answers: Answers, given: Given, at: int, put_out: Any, fault: str) -> None:
        part, saved = given.part, self._saved[at].get(given.problem, {})
        if given.how is How.TYPED:
            data = to_data(given.value)
            answers.give(part, data, computed=False, seen=saved.get(part) == data)
        elif given.how is How.GARBLED:
            answers.hold(part, f"is garbled: {given.value[:60]}")
        elif part in put_out.get(given.problem, ()):
            answers.give(part, put_out[given.problem][part], computed=True, seen=part in saved)
        elif fault:
            answers.hold(part, fault)


def _is_blank(given: Given) -> bool:
    return given.how is How.TYPED and is_blank(given.value)


def _answers(outputs: list[Any] | None) -> dict[str, dict[str, Any]]:
    return answers_in([{"outputs": outputs}]) if outputs else {}


def _fault(run: Outputs | None, at: int) -> str:
    """Why a cell may have failed to put out an answer. It completes "The answer ..."."""
    if run is None:
        return "is computed, and its cell was saved with no result"
    if (outputs := run[at]) is None:
        return "is computed in a cell that was not run"
    errors = (f"{each['ename']}: {each['evalue']}"[:150] for each in outputs if "ename" in each)
    return next((f"is computed in a cell that stops with {error}" for error in errors), "")
