"""The points at which a floor, a ceiling or a sign jumps, where random points never land.

floor(0.9n) + 1 and ceil(0.9n) agree everywhere else.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from .arithmetic import PRECISIONS, OutOfReach, Undefined, Value, is_real
from .calculator import Calculator
from .constants import constants_in
from .sample_points import Point
from .tree import Node, symbols_in, walk

_MOST_STEPS = 8
_MOST_CONSTANTS = 8
_ROUND = (0, 1, -1, 2, 3, 4, 8, 9, 10, 12, 100)  # where roots and logarithms come out whole too
_GRID = sorted(sign * Fraction(7, 3) ** power for sign in (1, -1) for power in range(-7, 13))
_MOST_CROSSINGS = 4
_LONGEST_EXACT = 2**128  # a longer denominator belongs to an irrational constant, rounded


def jumps(
    answer: Node, key: Node, positive: frozenset[str], integer: frozenset[str]
) -> Iterator[Point]:
    """Points in the symbols' domains at which some step's argument is likely to be whole."""
    parts = (part for tree in (answer, key) for part in walk(tree))
    steps = [
        p for p in dict.fromkeys(parts) if p.op in ("floor", "ceiling", "sign") and symbols_in(p)
    ]
    if not steps:
        return
    names = sorted(symbols_in(answer) | symbols_in(key))
    draw = random.Random(repr(answer))
    constants = list(dict.fromkeys(constants_in(answer) + constants_in(key)))[:_MOST_CONSTANTS]
    constants = [c for c in constants if c.denominator < _LONGEST_EXACT]
    # At a constant's denominator, a multiple of that constant is whole.
    values = {Fraction(v) for c in constants for v in (c, c.numerator, c.denominator, c * c)}
    found = [
        {name: Fraction(draw.randint(1, 4)) for name in names} | {moved: value}
        for value in sorted(values | set(map(Fraction, _ROUND)))
        for moved in draw.sample(names, min(len(names), 3))
    ]
    moves = [
        (step, name, {each: Fraction(draw.randint(2, 30)) for each in names})
        for step in steps[:_MOST_STEPS]
        for name in sorted(symbols_in(step))[:3]
    ]
    for point in found + [point for move in moves for point in _solved(*move)]:
        whole = all(point[name].denominator == 1 for name in integer.intersection(names))
        if whole and all(point[name] > 0 for name in positive.intersection(names)):
            yield point
    calculator = Calculator({}, PRECISIONS[1])  # one for all, so that its work limit bounds them
    for step, name, start in moves:
        if name not in integer:
            grid = [x for x in _GRID if x > 0 or name not in positive]
            yield from _crossings(calculator, step, name, start, grid)


def flips_a_sign(answer: Node, key: Node, point: Point) -> bool:
    signs = (part for tree in (answer, key) for part in walk(tree) if part.op == "sign")
    with suppress(OutOfReach, Undefined):
        return any(not Calculator(point, PRECISIONS[0]).value(sign) for sign in signs)
    return False


def _solved(step: Node, name: str, start: Point) -> list[Point]:
    """Moves one symbol to where the step jumps, if its argument is (ax + b) / (cx + d) in it."""
    with suppress(OutOfReach, Undefined):
        xs = [start[name] + each for each in range(3)]
        ys = [Calculator(start | {name: x}, PRECISIONS[0]).value(step.args[0]) for x in xs]
        if all(type(y) is Fraction for y in ys):
            targets = [0] if step.op == "sign" else [0, 1, round(ys[0]) - 1, round(ys[0]) + 1]
            return [start | {name: x} for y in targets for x in _inverse(y, xs, ys)]
    return []


def _inverse(y: int, xs: list[Fraction], ys: list[Fraction]) -> list[Fraction]:
    """Where such a function is y. It keeps cross-ratios, so three of its points give all others."""
    (x0, x1, x2), (y0, y1, y2) = xs, ys
    top, bottom = (y - y0) * (y1 - y2) * (x1 - x0), (y - y2) * (y1 - y0) * (x1 - x2)
    return [(x0 * bottom - x2 * top) / (bottom - top)] if bottom != top else []


def _crossings(
    calculator: Calculator, step: Node, name: str, start: Point, grid: list[Fraction]
) -> Iterator[Point]:
    """Moves one symbol to jumps that may be irrational, each found between two grid points."""
    mp = calculator.mp

    def argument(x: Value) -> Value:
        calculator.point, calculator.span = start | {name: x}, 0
        if not is_real(value := calculator.value(step.args[0])):
            raise Undefined
        return calculator.rounded(value)

    values = {}
    for x in grid:
        with suppress(OutOfReach, Undefined):
            values[x] = argument(x)
    brackets = []
    for a, b in pairwise(values):
        low, high = sorted((values[a], values[b]))
        level = 0 if step.op == "sign" else min(max(0, mp.floor(low) + 1), mp.ceil(high) - 1)
        if low < level < high:
            brackets.append((high - low, level, calculator.rounded(a), calculator.rounded(b)))
    for _, level, a, b in sorted(brackets)[:_MOST_CROSSINGS]:
        with suppress(ArithmeticError):
            x = mp.findroot(
                lambda x, level=level: argument(x) - level, (a, b), "anderson", verify=False
            )
            if a < x < b:
                yield start | {name: x}
