"""Where to compare two formulas.

Smooth formulas that agree at a few random points agree everywhere. Those with roots, logarithms or
kinks can agree on one region and not another, so each symbol is also sent far out, close to zero,
and round the numbers that the formulas mention.
"""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from .constants import constants_in
from .tree import INVERSES, STEPS, Node, symbols_in, walk

Point = dict[str, Fraction]

# Over eight points, these give every pair among seven symbols all four patterns of signs.
_SIGN_MASKS = (1, 2, 4, 7, 3, 5, 6)
_MOST_LANDMARKS = 8
_MIXED_POINTS = 16


def points(
    answer: Node, key: Node, positive: frozenset[str], integer: frozenset[str]
) -> Iterator[tuple[Point, bool]]:
    """Each point, and whether it is generic, so that only a broken formula has a pole there."""
    names = sorted(symbols_in(answer) | symbols_in(key))
    whole = integer.intersection(names)
    # Seeded by the answer, so that no answer can be built to fit the points.
    draw = random.Random(repr(answer))
    for point, generic in _Plan(names, draw).points(answer, key, bool(whole)):
        for name in whole:
            point[name] = Fraction(round(point[name] * draw.choice((1, 3, 10))))
        for name in positive.intersection(names):
            point[name] = abs(point[name]) or Fraction(1)
        yield point, generic and not whole


class _Plan:
    def __init__(self, names: list[str], draw: random.Random) -> None:
        self.names, self.draw = names, draw

    def points(self, answer: Node, key: Node, has_integers: bool) -> Iterator[tuple[Point, bool]]:
        for index in range(8):
            yield (
                {name: self.sign(index, at) * self.modest() for at, name in enumerate(self.names)},
                True,
            )
        if is_smooth(answer) and is_smooth(key) and not has_integers:
            return

        landmarks = sorted(
            {abs(c) for c in constants_in(answer) + constants_in(key)} - {0} | {Fraction(1)}
        )
        reach = max(landmarks[-1], 1 / landmarks[0]) ** 2 * 1024
        for sign in (1, -1):
            yield {name: sign * self.near(reach) for name in self.names}, True
            yield {name: sign * self.near(1 / reach) for name in self.names}, True
        for name in self.names if len(self.names) > 1 else ():
            for size in (reach, -reach, 1 / reach):
                yield {other: self.modest() for other in self.names} | {name: self.near(size)}, True

        if len(landmarks) > _MOST_LANDMARKS:
            landmarks = sorted(self.draw.sample(landmarks, _MOST_LANDMARKS))
        stretches = list(pairwise([Fraction(0), *landmarks, 2 * landmarks[-1]]))
        for stretch in stretches:
            for sign in (1, -1):
                yield {name: sign * self.between(*stretch) for name in self.names}, True
        for index in range(_MIXED_POINTS):
            point = {name: self.mixed(stretches, landmarks) for name in self.names}
            if index % 2:  # where steps jump and arguments tie
                parts = (1, 2, 1, 4)[index // 2 % 4]
                yield {name: Fraction(round(parts * v), parts) for name, v in point.items()}, False
            else:
                yield point, True

    def sign(self, index: int, position: int) -> int:
        return (-1) ** (index & _SIGN_MASKS[position % len(_SIGN_MASKS)]).bit_count()

    def fraction(self) -> Fraction:
        return Fraction(self.draw.getrandbits(24) | 1, 2**24)

    def modest(self) -> Fraction:
        return self.fraction() * self.draw.choice((1, 4))

    def near(self, size: Fraction) -> Fraction:
        return size * (1 + self.fraction())

    def between(self, low: Fraction, high: Fraction) -> Fraction:
        return low + (high - low) * self.fraction()

    def mixed(
        self, stretches: list[tuple[Fraction, Fraction]], landmarks: list[Fraction]
    ) -> Fraction:
        sign = self.draw.choice((1, 1, -1))
        if self.draw.random() < 0.25:
            nudge = self.fraction() / self.draw.choice((64, -64, 2**20, -(2**20)))
            return sign * self.draw.choice(landmarks) * (1 + nudge)
        return sign * self.between(*self.draw.choice([*stretches, (Fraction(0), Fraction(12))]))


def is_smooth(tree: Node) -> bool:
    return not any(map(_has_branches, walk(tree)))


def _has_branches(part: Node) -> bool:
    if part.op == "pow":
        exponent = part.args[1].args[0] if part.args[1].op == "neg" else part.args[1]
        return exponent.op != "number" or exponent.leaf.denominator != 1
    return part.op in ("log", "factorial", "binomial", "max", "min", *STEPS, *INVERSES)
