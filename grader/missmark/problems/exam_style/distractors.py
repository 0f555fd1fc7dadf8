"""Choosing four wrong values to stand beside a key, so that the five don't point to it.

Named mistakes cluster round their key, and are often less round than it. So many line-ups are
drawn, and one is picked by a lottery. Its odds favour values that can be explained, but are bent
until the key is about as likely to come first, second or last by each thing that a guesser can see.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

WRONG = 4
PLACES = np.arange(WRONG + 1)
LINE_UPS = 500
# What offering a value adds to a line-up's log odds. More diagnoses more, and hides the key less.
NAMED, EXPLAINED, MADE_UP = 4.0, 3.0, 0.0
STRICTNESS = 20  # how far the odds may be bent
ROUNDS = 80


def line_up(key: float, worth: Mapping[float, float], rng: Random) -> list[float]:
    """Pick four of the wrong values in `worth`, with a named mistake's among them if any is."""
    values, worths = np.array([key, *worth]), np.array([0, *worth.values()])
    drawn = _line_ups(values, worths, rng)
    diagnostic = (worths[drawn] == NAMED).any(axis=1)
    drawn = drawn[diagnostic] if diagnostic.any() else drawn
    odds = _balanced(worths[drawn].sum(axis=1), _standings(values, drawn))
    return [float(value) for value in values[rng.choices(drawn, odds.tolist())[0][1:]]]


def _line_ups(values: Array, worths: Array, rng: Random) -> Array:
    """Rows of indices into `values`, the key's first. They give it each rank in turn."""
    random = np.random.RandomState(rng.getrandbits(32))  # whose stream no NumPy release changes
    favour = random.uniform(0, 6, (LINE_UPS, 1)) * (worths[1:] > MADE_UP)
    order = 1 + np.argsort(-favour - random.gumbel(size=favour.shape))
    below, rank = values[order] < values[0], np.resize(PLACES, (LINE_UPS, 1))
    surplus = np.where(below, below.cumsum(axis=1) - rank, (~below).cumsum(axis=1) - WRONG + rank)
    taken = np.argsort(surplus.clip(0), kind="stable")[:, :WRONG]
    return np.insert(np.take_along_axis(order, taken, axis=1), 0, 0, axis=1)


def _balanced(log_odds: Array, standings: Array) -> Array:
    """Chances near the given odds under which each column of `standings` averages nearly zero.

    Each column has a penalty, found by gradient descent with momentum.
    """
    penalties = step = np.zeros(standings.shape[1])
    for _ in range(ROUNDS):
        bent = log_odds - standings @ penalties
        odds = np.exp(bent - bent.max())
        chances: Array = odds / odds.sum()
        step = 0.85 * step + 0.3 * (chances @ standings - penalties / STRICTNESS)
        penalties = penalties + step
    return chances


def _standings(values: Array, drawn: Array) -> Array:
    """By line-up, then measure and place: how far above chance the key is to hold that place."""
    scores = np.stack(_measures(values, drawn), axis=1).round(9)
    below = (scores < scores[..., :1]).sum(axis=2, keepdims=True)
    tied = (scores == scores[..., :1]).sum(axis=2, keepdims=True)
    held: Array = ((below <= PLACES) & (below + tied > PLACES)) / tied
    return held.reshape(len(drawn), -1) - 1 / len(PLACES)


def _measures(values: Array, drawn: Array) -> list[Array]:
    """What a guesser can see of each option: its size, spacing, roundness and relatives."""
    sizes = values[drawn] / np.ptp(values[drawn], axis=1, keepdims=True)
    logs = np.log(abs(sizes) + 1e-12)
    apart = sizes[:, :, None] - sizes[:, None]
    gaps, ratios = np.sort(abs(apart)), np.sort(abs(logs[:, :, None] - logs[:, None]))
    fractions = [Fraction(f"{value:.12g}") for value in values]
    figures = [len(f"{abs(value):.11e}".split("e")[0].rstrip("0")) for value in values]
    roundness = [math.gcd(each.numerator, 10**9) / each.denominator for each in fractions]
    return [
        sizes,
        *(abs(each - each.mean(axis=1, keepdims=True)) for each in (sizes, logs)),
        *(each[..., nearest] for each in (gaps, ratios) for nearest in (1, 2)),
        ratios.sum(axis=2),
        *(np.where(side > 0, side, 1).min(axis=2) for side in (apart, -apart)),
        *(np.array(each)[drawn] for each in (figures, np.log(roundness))),
        *(each[drawn[:, :, None], drawn[:, None]].sum(axis=2) for each in _relatives(values)),
    ]


def _relatives(values: Array) -> tuple[Array, Array]:
    """Tables of which values are multiples, complements or reciprocals, and which are roots."""
    a, b = values[:, None], values[None]

    def equal(left: Array, right: Array | float) -> Array:
        return np.asarray(np.isclose(left, right, rtol=0.005, atol=0) & (a != b))

    ratio = np.maximum(abs(a), abs(b)) / np.minimum(abs(a), abs(b)).clip(1e-30)
    multiples = equal(ratio, ratio.round()) & (ratio < 50)
    return multiples | equal(a + b, 1) | equal(a + b, 100) | equal(a * b, 1), equal(a * a, b)
