"""Sharing an assignment's points among its graded cells."""

import math

from missmark.course.base.facts import Cell, Question
from missmark.errors import MissmarkError

Points = float | dict[str, float] | None  # a total, some problems' own, or a point for each mark


def cell_points(questions: list[Question], points: Points) -> dict[Cell, float]:
    every = {cell: marks for question in questions for cell, marks in question.marks.items()}
    if not isinstance(points, dict):
        return every if points is None else _scaled(every, points)
    for question in questions:
        if question.id in points:
            every |= _scaled(question.marks, points[question.id])
    return every


def amended(points: Points, text: str, questions: list[Question]) -> Points:
    """The points after `--points TEXT`. A list changes only the problems that it names."""
    if "=" not in text:
        return _number(text)
    cells = cell_points(questions, points)
    worth = {each.id: round(sum(cells[cell] for cell in each.marks), 2) for each in questions}
    for item in text.split(","):
        problem_id, _, figure = (piece.strip() for piece in item.partition("="))
        if problem_id not in worth:
            raise MissmarkError(f"--points names {problem_id!r}, which is not in this assignment.")
        worth[problem_id] = _number(figure)
    return worth


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < 1e6:
        raise MissmarkError(
            f"Points must be a number above 0, or a list like 4.c1=5: not {text!r}."
        )
    return int(value) if value.is_integer() else value


def _scaled(marks: dict[Cell, float], total: float) -> dict[Cell, float]:
    """Scale marks to hundredths of a point that add up to exactly `total`."""
    scale, running, given, scaled = _number(str(total)) / sum(marks.values()), 0.0, 0.0, {}
    for cell, mark in marks.items():
        running += mark
        scaled[cell] = round(round(running * scale, 2) - given, 2)
        given += scaled[cell]
    if not all(scaled.values()):
        raise MissmarkError(f"{total:g} points are too few to share among these problems.")
    return scaled


def figure(number: float | None) -> str:
    """A number to four places at most, and blank if it is unknown."""
    return "" if number is None else f"{round(number, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
