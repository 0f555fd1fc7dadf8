"""What a marker is shown: one card for each answer, or for each set of identical answers."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from missmark.course.base.facts import WORK, Cell, Manual, Question
from missmark.course.base.files import digest
from missmark.course.base.standing import Standing
from missmark.course.ledger.ledger import Ledger
from missmark.course.notebooks.banner import is_banner
from missmark.course.notebooks.cleaning import typed_text
from missmark.course.notebooks.parsing import grade_id
from missmark.course.papers.drawn import Drawn
from missmark.course.views.cell_views import as_they_are
from missmark.course.views.problem_views import Outcome, Results, solved, written_answer
from missmark.course.views.rendering import fragment
from missmark.problems.results import INCORRECT

_CONTEXT = 6  # cells shown with an answer in a plain notebook, at most
_NUMBER = r"(?i)\d|\b(zero|nil|one|two|three|four|five|six|seven|eight|nine|ten|half)|teen|ty\b"
_OTHERS = "## The student's other cells"  # a heading in an autograded paper


class Target(Struct):
    """One student's cell, and the state that it was in when the page was written."""

    token: str  # stands for the student
    cell: Cell
    work: str
    mark: str


class Line(Struct):
    """A line of the rubric, or a part, for the marker to tick."""

    name: str
    html: str
    points: float
    ticked: bool = False


@dataclass
class Card:
    cell: Cell
    title: str
    worth: float
    question: Markup  # with the student's numbers, and the key
    answer: Markup
    lines: list[Line] = field(default_factory=list)
    alike: Any = None  # what answers must share to be settled together, if less than all they show
    mark: float | None = None  # as it stands
    comment: str = ""
    doubts: list[str] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)

    @property
    def id(self) -> str:
        return digest([[each.token, each.cell, each.work] for each in self.targets])[:16]


def token(drawn: Drawn, student: str) -> str:
    return f"{drawn.seed('marking', student):016x}"


def work_state(found: Standing, cell: Cell) -> str:
    """A digest of all that a mark for this cell is a judgement of."""
    assert found.grading
    grading = found.grading
    read = grading.read.get(cell) or grading.basis.get(WORK)
    return digest([read, grading.parts.get(cell) or grading.shares.get(cell)])[:16]


def mark_state(manual: Manual | None) -> str:
    return digest([manual.share, manual.comment] if manual else [None, ""])[:16]


def is_pending(found: Standing, cell: Cell) -> bool:
    return cell not in found.marks or any(each.where == cell for each in found.doubts)


def _can_be_shown(found: Standing, cell: Cell) -> bool:
    """Whether the answer is in the record, and not only on the student's paper."""
    assert found.attempt
    assert found.grading
    verdicts = found.grading.parts.get(cell, {}).values()
    is_doubted = any(each.where == cell for each in found.doubts) and cell not in found.marks
    return not found.attempt.printed or is_doubted or any(each is not None for each in verdicts)


def cards(ledger: Ledger, students: Container[str], cells: Container[Cell]) -> list[Card]:
    """A card for each answer that waits for a person, or else for those students and cells.

    They come question by question, with the same numbers together.
    """
    dealer, chosen = _Dealer(ledger), bool(students or cells)
    found: dict[str, Card] = {}
    for standing in ledger.standings.values():
        if not standing.grading or (standing.grading.failed and not chosen):
            continue
        wanted = [
            cell
            for cell in ledger.points
            if not ledger.drops.is_given(cell)
            if not students or standing.student.id in students
            if not cells or cell in cells
            if students or _can_be_shown(standing, cell)
            if chosen or (is_pending(standing, cell) and cell not in standing.grading.absent)
        ]
        for card in dealer.deal(standing, wanted, chosen) if wanted else ():
            shown = card.alike or (card.question, card.answer)
            if not _can_be_shown(standing, card.cell):
                shown = standing.student.id
            same = repr((card.cell, shown, card.mark, card.comment, card.lines))
            if (first := found.setdefault(same, card)) is not card:
                first.targets += card.targets
    order = [cell for question in ledger.questions for cell in question.marks]
    return sorted(found.values(), key=lambda each: (order.index(each.cell), each.question, each.id))


class _Dealer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.results = ledger, Results(ledger)
        self.questions = {cell: each for each in ledger.questions for cell in each.marks}
        self._statement = cache(lambda problem: fragment("statement", problem))

    def deal(self, found: Standing, cells: list[Cell], whole: bool) -> Iterator[Card]:
        assert found.attempt
        id, ledger = found.student.id, self.ledger
        notebook = cache(lambda file: ledger.notebook("autograded", file, id).get("cells", []))
        for cell in cells:
            question, manual = self.questions[cell], found.attempt.manual.get(cell, Manual())
            shown = notebook(cell.partition("/")[0])
            if outcome := self.results.one(found, question.id):
                is_checked = cell.partition("/")[2].startswith("missmark-")
                make = self._checked if is_checked else self._written
                card = make(found, cell, question, outcome, shown, whole)
            else:
                card = self._plain(cell, question, shown)
            for line in card.lines:
                line.ticked = manual.ticks.get(line.name, line.ticked)
            card.mark, card.comment = found.marks.get(cell), manual.comment
            card.doubts = [each.text for each in found.doubts if each.where == cell]
            state = work_state(found, cell), mark_state(manual)
            card.targets = [Target(token(self.results.drawn, id), cell, *state)]
            yield card

    def _written(
        self, _: Standing, cell: Cell, question: Question, outcome: Outcome, shown: Any, __: bool
    ) -> Card:
        name = next(name for name, (home, _) in question.parts.items() if home == cell)
        part, worth = solved(outcome.problem, name), self.ledger.points[cell]
        lines = [
            Line(str(number), fragment("line", line), worth / len(part.rubric))
            for number, line in enumerate(part.rubric)
        ]
        model, (text, pictures) = fragment("model", part), written_answer(shown, cell)
        answer = fragment("writing", part, text, pictures)
        if not text and _OTHERS in (texts := [typed_text(each) for each in shown]):
            answer += fragment("elsewhere", list(as_they_are(shown[texts.index(_OTHERS) + 1 :])))
        title = f"{question.id} {question.title} ({name})"
        card = Card(cell, title, worth, self._statement(outcome.problem) + model, answer, lines)
        if text and not re.search(_NUMBER, text):  # it can't be right for some numbers alone
            card.alike = answer, model
        return card

    def _checked(
        self,
        found: Standing,
        cell: Cell,
        question: Question,
        outcome: Outcome,
        shown: Any,
        whole: bool,
    ) -> Card:
        """A card of the doubtful parts, or of all if another is wrong and might follow from one."""
        assert found.grading
        problem, verdicts = outcome.problem, found.grading.parts.get(cell, {})
        counted, worth = self.ledger.drops.counted(cell), self.ledger.points[cell]
        names = [name for name in counted if name in verdicts]
        doubtful = [name for name in names if verdicts[name] is None]
        is_apart = not whole and all(
            outcome.parts[name].given
            if name in doubtful
            else outcome.parts[name].status != INCORRECT
            for name in names
        )
        names = doubtful if doubtful and is_apart else names
        parts = [(solved(problem, name), outcome.parts[name], verdicts[name]) for name in names]
        each = worth / sum(counted.values())
        lines = [
            Line(name, fragment("part_line", name), each * counted[name], bool(verdicts[name]))
            for name in names
        ]
        home = f"answer-{question.id.replace('.', '-')}-"
        code = ["".join(c["source"]) for c in shown if c.get("id", "").startswith(home)]
        needs_code = problem.handout.inputs or not all(result.given for _, result, _ in parts)
        card = Card(
            cell,
            f"{question.id} {question.title}",
            sum(line.points for line in lines) if names is doubtful else worth,
            self._statement(problem) + fragment("keys", [part for part, _, _ in parts]),
            fragment("typed", parts, code if needs_code else []),
            lines,
        )
        if names is doubtful and not needs_code:  # the key can't matter to words given for a number
            card.alike = [
                (result.given, part.key * _may_be_right(outcome, part.prompt.name))
                for part, result, _ in parts
            ]
        return card

    @cached_property
    def _sources(self) -> dict[Cell, Any]:
        return {
            f"{file}/{grade_id(cell)}": cell
            for file in self.ledger.cells.notebooks
            for cell in self.ledger.notebook("source", file).get("cells", ())
        }

    @cached_property
    def _released(self) -> set[str]:
        notebooks = (self.ledger.notebook("release", each) for each in self.ledger.cells.notebooks)
        return {"", *(typed_text(c).strip() for each in notebooks for c in each.get("cells", ()))}

    def _plain(self, cell: Cell, question: Question, shown: list[Any]) -> Card:
        """A card of an answer and the cells back to its question, or a task and those after it."""
        places = (at for at, each in enumerate(shown) if grade_id(each) == cell.partition("/")[2])
        around: list[Any] = []
        if (at := next(places, None)) is not None:
            if shown[at]["metadata"]["nbgrader"].get("task"):
                around = shown[max(at - 1, 0) : at + _CONTEXT]
            else:
                before = range(max(at - _CONTEXT, 0), at)
                prose = (n for n in before if _is_question(shown[n]))
                around = shown[max(prose, default=max(at - 1, 0)) : at + 1]
        model = [self._sources[cell]] if cell in self._sources else []
        asked = fragment("source", list(as_they_are(model)))
        answer = fragment("cells", list(as_they_are(around)))
        if at is None or typed_text(shown[at]).strip() in self._released:
            added = (
                each
                for place, each in enumerate(shown)
                if not (grade_id(each) or is_banner(place, each) or each in around)
                if typed_text(each).strip() not in self._released
            )
            answer += fragment("elsewhere", list(as_they_are(added)))
        return Card(cell, question.id, self.ledger.points[cell], asked, answer)


def _is_question(cell: Any) -> bool:
    is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
    return cell["cell_type"] == "markdown" and not is_answer


def _may_be_right(outcome: Outcome, name: str) -> bool:
    has_number = re.search(_NUMBER, outcome.parts[name].given)
    return bool(has_number) or not outcome.problem.parts[name].numeric
