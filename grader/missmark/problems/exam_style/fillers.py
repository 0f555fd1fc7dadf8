"""Making up wrong values, for when the named mistakes are too few or would point to the key."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

FILLERS = 40
FARTHEST = 4  # times the key, for a value that no named mistake gives
# Slips that a guesser can spot in a pair of options.
TELLTALE: tuple[Callable[[float], float], ...] = (
    lambda x: x * x,
    lambda x: -x,
    lambda x: 1 - x,
    lambda x: 100 - x,
    lambda x: 1 / (x or 1),
)


def comparable(value: float, key: float) -> bool:
    """Whether a rough estimate of the key would leave the value standing."""
    return not key or abs(key) / FARTHEST <= abs(value) <= abs(key) * FARTHEST


def fillers(key: float, named: Sequence[float], places: int, rng: Random) -> list[float]:
    """Made-up values that are spaced and rounded as the key and its named mistakes are."""
    near = [value for value in named if comparable(value, key)]
    ratios = [value / key for value in named if value and key]
    grains, found = [_grain(value, places) for value in (key, key, *near)], list[float]()
    for _ in range(FILLERS):
        start, grain = rng.choice([key, *near, *found[-1:]]), rng.choice(grains)
        value = start * rng.choice(ratios or [1]) ** rng.choice([-1, 1])
        if rng.random() < 0.6 or not comparable(value, key):
            value = start * math.exp(rng.gauss(0, rng.choice([0.1, 0.3, 0.6])))
        steps = round(value / grain) + rng.choice([-2, -1, 1, 2]) * (abs(value - start) < grain / 2)
        if comparable(steps * grain, key):
            found.append(steps * grain)
    return found + _echoes(key, named, [*near[:3], *found[:2]])


def _echoes(key: float, named: Sequence[float], decoys: list[float]) -> list[float]:
    """Repeat the key's telltale slips on decoys, so that it is not alone in having a square."""
    slips = [f for f in TELLTALE if any(math.isclose(f(key), v, rel_tol=0.01) for v in named)]
    ratios = (value / key for value in named if not comparable(value, key))
    multiples = [ratio for ratio in ratios if math.isclose(ratio, round(ratio), abs_tol=0.01)]
    echoes = [slip(decoy) for slip in slips for decoy in decoys]
    return echoes + [ratio * decoy for ratio in multiples for decoy in decoys[:2]]


def _grain(value: float, places: int) -> float:
    """The step of the coarsest likely scale that holds the value: thirds for 2.333, 50 for 350."""
    fraction = Fraction(value).limit_denominator(60)
    if not math.isclose(fraction, value):
        return float(10**-places)
    if fraction.denominator > 1:
        return 1 / max(fraction.denominator, 10 * (abs(value) < 1))
    steps = (step * 10**power for power in range(7) for step in (1, 5))
    return max(step for step in steps if step == 1 or (value % step == 0 and 3 * step < abs(value)))
