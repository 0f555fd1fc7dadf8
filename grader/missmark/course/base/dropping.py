"""Questions that are taken out of the marks, or whose marks everyone is given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from missmark.course.base.facts import Cell, Grading, Manual, Question
from missmark.errors import MissmarkError

WHOLE = ""  # in place of a part's name, where a cell has no parts of its own


def find_item(questions: list[Question], text: str) -> tuple[str, list[tuple[Cell, str]]]:
    """The proper spelling of PROBLEM or PROBLEM.PART, and each cell and part that it covers."""
    items = {}
    for question in questions:
        parts = {name: (cell, name) for name, (cell, _) in question.parts.items()}
        items[question.id] = list(parts.values()) or [(cell, WHOLE) for cell in question.marks]
        items |= {f"{question.id}.{name}": [each] for name, each in parts.items()}
    fitting = [text] if text in items else [each for each in items if each.lower() == text.lower()]
    if len(fitting) != 1:
        raise MissmarkError(f"{text!r} is not one of its problems or parts: {', '.join(items)}.")
    return fitting[0], items[fitting[0]]


@dataclass(frozen=True)
class Drops:
    weights: dict[Cell, dict[str, float]] = field(default_factory=dict)  # each part's marks
    dropped: frozenset[tuple[Cell, str]] = frozenset()
    given: frozenset[tuple[Cell, str]] = frozenset()

    @classmethod
    def of(cls, questions: list[Question], dropped: Iterable[str], given: Iterable[str]) -> "Drops":
        weights: dict[Cell, dict[str, float]] = {}
        for question in questions:
            for name, (cell, marks) in question.parts.items():
                weights.setdefault(cell, {})[name] = marks
        covered = (
            frozenset(each for text in items for each in find_item(questions, text)[1])
            for items in (dropped, given)
        )
        return cls(weights, *covered)

    def counted(self, cell: Cell) -> dict[str, float]:
        """The marks of each of the cell's parts that counts."""
        parts = self.weights.get(cell, {WHOLE: 1})
        return {name: n for name, n in parts.items() if n and (cell, name) not in self.dropped}

    def points(self, points: Mapping[Cell, float]) -> dict[Cell, float]:
        """What is left of each cell's points. A cell that is wholly dropped is left out."""
        left = {cell: sum(self.counted(cell).values()) for cell in points}
        return {
            cell: round(worth * left[cell] / sum(self.weights.get(cell, {WHOLE: 1}).values()), 6)
            for cell, worth in points.items()
            if left[cell]
        }

    def is_given(self, cell: Cell) -> bool:
        """Whether everyone has all of the cell's marks."""
        return bool(self.given) and all((cell, name) in self.given for name in self.counted(cell))

    def adjustment(self, cell: Cell, part: str) -> str:
        items = {(cell, part), (cell, WHOLE)}
        return "dropped" if items & self.dropped else "given" if items & self.given else ""

    def touched(self, cell: Cell) -> list[str]:
        """The cell's parts that are dropped, marked with -, or given, marked with +."""
        signed = (("-", self.dropped), ("+", self.given))
        return sorted(sign + name for sign, items in signed for at, name in items if at == cell)

    def share(self, cell: Cell, parts: Mapping[str, bool | None]) -> float | None:
        """The share of the cell that these verdicts earn, or None if one is not known."""
        counted = self.counted(cell) or self.weights[cell]
        right = {name: (cell, name) in self.given or parts.get(name) for name in counted}
        if None in right.values():
            return None
        return sum(marks for name, marks in counted.items() if right[name]) / sum(counted.values())

    def apply(self, grading: Grading, manuals: Mapping[Cell, Manual]) -> None:
        """Work out the share of each cell that is marked by part, from the parts that count."""
        for cell in grading.parts.keys() & self.weights.keys():
            manual, before = manuals.get(cell), grading.shares.get(cell)
            grading.shares[cell] = self.share(cell, grading.parts[cell])
            grading.adjusted.pop(cell, None)
            if touched := self.touched(cell):
                grading.adjusted[cell] = touched
            if manual and manual.ticks:
                manual.share, manual.adjusted = self.share(cell, manual.ticks), touched
                if manual.automatic == before:
                    manual.automatic = grading.shares[cell]
