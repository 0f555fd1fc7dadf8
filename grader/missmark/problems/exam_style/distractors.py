"""Choosing four wrong values to stand beside a key, so that the five don't point to it.

Named mistakes cluster round their key, and are often less round than it. So many line-ups are
drawn, and the one kept is that in which the key looks most like an option picked at random.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

WRONG = 4
LINE_UPS = 60
FILLERS = 40
FARTHEST = 4  # times the key, for a value that no named mistake gives
# What it is worth, in squared places of rank, to offer a value that can be explained.
NAMED_WORTH, STEP_WORTH = 6.0, 3.0


def comparable(value: float, key: float) -> bool:
    """Whether a rough estimate of the key would leave the value standing."""
    return not key or abs(key) / FARTHEST <= abs(value) <= abs(key) * FARTHEST


def fillers(known: Sequence[float], places: int, rng: Random) -> list[float]:
    """Made-up values, spaced as the key (first) and its mistakes are, and as round as it."""
    key, *named = known
    near = [value for value in named if comparable(value, key)]
    ratios = [abs(value / key) for value in near if value and key]
    grain, found = _grain(key, places), list[float]()
    for _ in range(FILLERS):
        start = rng.choice([key, *near, *found[-1:]])
        if ratios and rng.random() < 0.4:  # so that the key is not alone in having a double
            value = start * rng.choice(ratios) ** rng.choice([-1, 1])
        else:
            value = start * math.exp(rng.gauss(0, 0.5))
        steps = round(value / grain) + rng.choice([-2, -1, 1, 2]) * (abs(value - start) < grain / 2)
        found.append(steps * grain)
    return [value for value in found if comparable(value, key)]


def _grain(value: float, places: int) -> float:
    """The step of the coarsest likely scale that holds the value: thirds for 2.333, 50 for 350."""
    fraction = Fraction(value).limit_denominator(60)
    if not math.isclose(fraction, value):
        return float(10**-places)
    if fraction.denominator > 1:
        return 1 / max(fraction.denominator, 10 * (abs(value) < 1))
    steps = (step * 10**power for power in range(7) for step in (1, 5))
    return max(step for step in steps if step == 1 or (value % step == 0 and 3 * step < abs(value)))


def line_up(
    key: float, named: list[float], steps: list[float], others: list[float], rng: Random
) -> list[float]:
    """Four wrong values: `named` mistakes for choice, then other `steps`' keys, then `others`."""
    worth = dict.fromkeys(named, NAMED_WORTH) | dict.fromkeys(steps, STEP_WORTH)

    def draw(rank: int) -> list[float]:
        """Values that give the key this rank, or fewer than four if there are too few to."""
        pool = sorted([*worth, *others], key=lambda v: rng.random() ** (1 + 25 * (v in worth)))
        return [v for v in pool if v < key][:rank] + [v for v in pool if v > key][: WRONG - rank]

    def suits(rank: int) -> tuple[bool, bool]:
        reached = any(rank > 0 if value < key else rank < WRONG for value in named)
        return len(draw(rank)) == WRONG, reached

    rank = max(rng.sample(range(WRONG + 1), WRONG + 1), key=suits)
    drawn = [draw(rank) for _ in range(LINE_UPS)]
    # The model is whichever option holds the same rank in a line-up that was drawn for another.
    another = sorted(rng.sample(range(WRONG + 1), WRONG + 1), key=rank.__eq__)
    model = sorted([key, *max(map(draw, another), key=len)])
    ties = rng.sample(range(WRONG + 1), WRONG + 1)
    wanted = _standing([model.pop(rank), *model], ties)

    def cost(wrong: list[float]) -> float:
        unlike = math.dist(_standing([key, *wrong], ties), wanted) ** 2
        return unlike - sum(worth.get(each, 0) for each in wrong)

    return min(drawn, key=lambda wrong: ({*named}.isdisjoint(wrong), cost(wrong)))


def _standing(values: list[float], ties: list[int]) -> list[int]:
    """The first value's rank by centrality, nearness to its neighbours, roundness and relatives."""
    mean = sum(values) / len(values)
    gaps = [sorted(abs(value - other) for other in values) for value in values]
    measures: list[Sequence[float]] = [
        [abs(value - mean) for value in values],
        [near[1] for near in gaps],
        [near[1] + near[2] for near in gaps],
        [len(f"{abs(value):.8f}".replace(".", "").strip("0")) for value in values],
        [sum(_related(value, other) for other in values if other != value) for value in values],
    ]
    scores = ([*zip(measure, ties, strict=True)] for measure in measures)
    return [sum(score < each[0] for score in each) for each in scores]


@lru_cache(4096)
def _related(value: float, other: float) -> bool:
    """Whether one could be got from the other by a slip that a guesser would think of."""
    kin = 2 * value, value / 2, -value, value**2, abs(value) ** 0.5, 1 / (value or 1), 1 - value
    return any(math.isclose(other, each, rel_tol=0.01) for each in kin)
