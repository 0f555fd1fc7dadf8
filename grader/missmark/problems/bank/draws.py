"""Ways of drawing a variant's errors that several lessons use."""

from random import Random


def shuffled(rng: Random, values: list[int]) -> list[int]:
    return rng.sample(values, len(values))


def with_signs(rng: Random, sizes: list[int]) -> list[int]:
    """The sizes shuffled and given signs, with at least two errors of each sign."""
    signs = shuffled(rng, [1, 1, -1, -1, *rng.choices([1, -1], k=len(sizes) - 4)])
    return [sign * size for sign, size in zip(signs, shuffled(rng, sizes), strict=True)]
