"""Each metric against scikit-learn's, input checks included, on 10 and 10 million simulated rows.

Times are CPU time on one thread.
"""

import argparse
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn import metrics as peer
from threadpoolctl import threadpool_limits

import predmetrics

Job = Callable[[], float]
PAIRS = [
    (predmetrics.mse, peer.mean_squared_error, True),
    (predmetrics.rmse, peer.root_mean_squared_error, True),
    (predmetrics.mae, peer.mean_absolute_error, True),
    (predmetrics.medae, peer.median_absolute_error, False),
    (predmetrics.max_error, peer.max_error, False),
    (predmetrics.poisson_deviance, peer.mean_poisson_deviance, True),
    (predmetrics.brier_score, peer.brier_score_loss, True),
]


def jobs(n: int, dtype: str) -> Iterator[tuple[str, Job, Job]]:
    random = np.random.default_rng(n)
    p, w = random.uniform(0.05, 0.95, n), random.uniform(0.1, 1, n)
    counts = random.poisson(3 * p).astype(float)
    events = (random.random(n) < p).astype(float)
    p, w, counts, events = (column.astype(dtype) for column in (p, w, counts, events))
    for ours, theirs, takes_weights in PAIRS:
        y = events if ours is predmetrics.brier_score else counts
        for options in [{}, {"sample_weight": w}][: 1 + takes_weights]:
            name = ours.__name__ + ", weighted" * bool(options)
            yield name, partial(ours, y, p, **options), partial(theirs, y, p, **options)


def seconds(job: Job, n: int) -> float:
    calls = max(1, 1000 // n)
    return min(timeit.repeat(job, timer=time.process_time, number=calls, repeat=3)) / calls


def peak_megabytes(job: Job) -> tuple[float, float]:
    tracemalloc.start()
    value = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10, 10_000_000])
    parser.add_argument("--dtype", choices=["float64", "float32"], default="float64")
    arguments = parser.parse_args()
    print(
        "| Metric | Rows | predmetrics (ms) | scikit-learn (ms) | Speed-up | Peak MB "
        "| scikit-learn's peak MB |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    for n in arguments.rows:
        for name, ours, theirs in jobs(n, arguments.dtype):
            (memory, value), (peer_memory, expected) = peak_megabytes(ours), peak_megabytes(theirs)
            np.testing.assert_allclose(value, expected, rtol=1000 * np.finfo(arguments.dtype).eps)
            with threadpool_limits(1):
                our_time, peer_time = seconds(ours, n), seconds(theirs, n)
            print(
                f"| {name} | {n:,} | {1e3 * our_time:.3f} | {1e3 * peer_time:.3f} "
                f"| {peer_time / our_time:.1f}x | {memory:.0f} | {peer_memory:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
