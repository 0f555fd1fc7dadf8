"""Splitting rows into folds for cross-validation, and pooling the held-out losses."""

import heapq

import numpy as np

from ._arithmetic import Array, Number, Values, mean, result
from ._inputs import read, read_whole
from ._labels import read_labels, read_times


def fold_sizes(n: int, k: int) -> list[int]:
    """The sizes of k even folds: n mod k of them hold ceil(n/k) rows, the rest floor(n/k).

    >>> fold_sizes(23, 5)
    [5, 5, 5, 4, 4]
    """
    n, k = read_whole("n", n, least=1), read_whole("the number of folds", k, least=2)
    if k > n:
        raise ValueError(f"{k} folds need at least {k} rows, but there are {n}")
    size, remainder = divmod(n, k)
    return [size + 1] * remainder + [size] * (k - remainder)


def assign_folds(
    n: int, k: int, *, seed: int = 0, groups: Values | None = None, times: Values | None = None
) -> Array:
    """A fold, 1 to k, for each of n rows: at random, unless groups or times are given.

    Rows of one group share a fold; the largest groups go first, each to the emptiest fold.
    Times (numbers or dates) make k blocks, earliest first, and equal times share a block.

    >>> assign_folds(6, 3, times=[2021, 2019, 2020, 2019, 2021, 2020]).tolist()
    [3, 1, 2, 1, 3, 2]
    """
    sizes = fold_sizes(n, k)
    generator = np.random.default_rng(read_whole("seed", seed, least=0))
    if groups is None and times is None:
        return generator.permutation(np.repeat(np.arange(1, k + 1), sizes))
    if groups is not None and times is not None:
        raise ValueError("folds can follow groups or times, but not both")
    name, labels = ("groups", groups) if times is None else ("times", times)
    codes, distinct = read_labels(name, labels) if times is None else read_times(name, labels)
    if len(codes) != n:
        raise ValueError(f"unequal lengths: n is {n}, but {name} has {len(codes)}")
    if len(distinct) < k:
        raise ValueError(f"{k} folds need {k} distinct {name}, but there are {len(distinct)}")
    rows = np.bincount(codes)
    return (_deal(rows, k, generator) if times is None else _cut(rows, sizes))[codes]


def _deal(rows: Array, k: int, generator: np.random.Generator) -> Array:
    """Each group's fold, given its number of rows: the largest first, each to the emptiest fold."""
    shuffled = generator.permutation(len(rows))
    order = shuffled[np.argsort(-rows[shuffled], kind="stable")]
    folds, heap = np.empty_like(rows), list(range(k))  # each entry is k × rows so far + fold
    folds[order] = [heapq.heapreplace(heap, heap[0] + k * n) % k + 1 for n in rows[order].tolist()]
    return folds


def _cut(rows: Array, sizes: list[int]) -> Array:
    """Cuts between times, as near to even sizes as leaves every block a time of its own."""
    ends, k = np.cumsum(rows), len(sizes)
    folds, start = np.full(len(rows), k), 0
    for fold, target in enumerate(np.cumsum(sizes[:-1]), 1):
        allowed = ends[start : len(rows) - (k - fold)]
        stop = start + 1 + int(abs(allowed - target).argmin())
        folds[start:stop], start = fold, stop
    return folds


def pooled_loss(losses: Values, weights: Values | None = None) -> Number:
    """Σw·loss / Σw over all held-out rows, which is seldom the plain mean of the fold means.

    >>> pooled_loss([1, 4], [3, 1])
    7/4
    """
    loss, w = read(losses=losses, weights=weights)
    return result(mean(loss, w))
