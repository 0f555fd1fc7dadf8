"""Five-fold Poisson cross-validation on simulated portfolios, against the fastest of three peers.

Every contender goes from the same DataFrame to out-of-fold counts. Peers encode the data once,
not once a fold. Each peer is tried on one fold, and the quickest then does the whole job. Times are
CPU time on one thread. Peers stop at their default tolerances, which accounts for the gap in
predictions. Memory is what tracemalloc sees.
"""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import tabmat
from glum import GeneralizedLinearRegressor
from scipy import sparse
from sklearn.linear_model import PoissonRegressor
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from predmetrics import cross_validate_poisson

FOLDS = 5
LEVELS = {"body": 13, "vehicle_age": 4, "area": 6, "driver_age": 6}
DENSE_BYTES = 250e6  # a peer that needs a larger dense matrix is left out
Fit = Callable[[np.ndarray, np.ndarray], np.ndarray]  # training rows, test rows -> test rates


def portfolio(n: int, levels: dict[str, int], numeric: bool, dtype: str) -> pd.DataFrame:
    random = np.random.default_rng(n)
    data = pd.DataFrame(
        {"exposure": random.uniform(0.05, 1, n), "fold": random.integers(0, FOLDS, n)}
    )
    log_rate = np.full(n, np.log(0.15))
    for name, size in levels.items():
        codes = random.choice(size, n, p=random.dirichlet(np.full(size, 10)))
        labels = [f"{name} {level}" for level in range(size)]
        data[name] = pd.Series(pd.Categorical.from_codes(codes, labels)).astype(dtype)
        log_rate += random.normal(0, 0.2, size)[codes]
    if numeric:
        data["value"] = random.lognormal(0.4, 0.6, n)
        log_rate += 0.05 * data.value
    return data.assign(claims=random.poisson(data.exposure * np.exp(log_rate)))


def design(data: pd.DataFrame, factors: list[str], numeric: list[str]) -> sparse.csr_matrix:
    dummies = OneHotEncoder(drop="first").fit_transform(
        data[factors].astype("category").apply(lambda c: c.cat.codes)
    )
    return sparse.hstack([dummies, data[numeric].to_numpy()], format="csr")


def with_scikit_learn(
    data: pd.DataFrame, factors: list[str], numeric: list[str], dense: bool
) -> Fit:
    matrix = design(data, factors, numeric)
    matrix = matrix.toarray() if dense else matrix
    y, x = data.claims.to_numpy(), data.exposure.to_numpy()

    def fit(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = PoissonRegressor(alpha=0, solver="newton-cholesky")
        return model.fit(matrix[train], y[train] / x[train], x[train]).predict(matrix[test])

    return fit


def with_glum(data: pd.DataFrame, factors: list[str], numeric: list[str]) -> Fit:
    columns = data[factors + numeric].astype(dict.fromkeys(factors, "category"))
    matrix = tabmat.from_df(columns, drop_first=True)
    y, x = data.claims.to_numpy(), data.exposure.to_numpy()

    def fit(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = GeneralizedLinearRegressor(family="poisson", alpha=0)
        return model.fit(matrix[train, :], y[train], offset=np.log(x[train])).predict(
            matrix[test, :]
        )

    return fit


def with_statsmodels(data: pd.DataFrame, factors: list[str], numeric: list[str]) -> Fit:
    matrix = sm.add_constant(design(data, factors, numeric).toarray())
    y, x = data.claims.to_numpy(), data.exposure.to_numpy()

    def fit(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = sm.GLM(y[train], matrix[train], sm.families.Poisson(), exposure=x[train])
        return model.fit().predict(matrix[test])

    return fit


def out_of_fold(data: pd.DataFrame, prepare: Callable[[], Fit]) -> np.ndarray:
    fit, rates = prepare(), np.full(len(data), np.nan)
    for fold in range(FOLDS):
        test = np.flatnonzero(data.fold == fold)
        rates[test] = fit(np.flatnonzero(data.fold != fold), test)
    return rates * data.exposure.to_numpy()


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(job: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    tracemalloc.start()
    predictions = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, predictions


def compare(case: str, data: pd.DataFrame, factors: list[str], numeric: list[str]) -> None:
    def ours() -> np.ndarray:
        return cross_validate_poisson(
            data,
            count="claims",
            exposure="exposure",
            factors=factors,
            numeric=numeric,
            folds="fold",
        ).predictions

    given = (data, factors, numeric)
    peers = {
        "glum": partial(with_glum, *given),
        "scikit-learn, sparse": partial(with_scikit_learn, *given, dense=False),
    }
    if 8 * len(data) * data[factors].nunique().sum() < DENSE_BYTES:
        peers["scikit-learn, dense"] = partial(with_scikit_learn, *given, dense=True)
        peers["statsmodels"] = partial(with_statsmodels, *given)
    trials = {}
    for name, prepare in peers.items():
        start = time.process_time()
        fit = prepare()
        encoding = time.process_time() - start
        first = partial(fit, np.flatnonzero(data.fold != 0), np.flatnonzero(data.fold == 0))
        trials[name] = encoding + FOLDS * seconds(first, 2 if len(data) < 100_000 else 1)
    name = min(trials, key=trials.__getitem__)
    theirs = partial(out_of_fold, data, peers[name])
    peer_time, (peer_memory, expected) = seconds(theirs, 2), peak_megabytes(theirs)
    our_time, (our_memory, predictions) = seconds(ours, 2), peak_megabytes(ours)
    print(
        f"| {case} | {len(data):,} | {our_time:.3f} | {name} | {peer_time:.3f} "
        f"| {peer_time / our_time:.1f}x | {our_memory:.0f} | {peer_memory:.0f} "
        f"| {np.nanmax(abs(predictions / expected - 1)):.0e} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", type=int, default=680_000)
    n = parser.parse_args().policies
    threadpool_limits(1)
    warnings.simplefilter("ignore", FutureWarning)
    print(
        "| Portfolio | Policies | predmetrics (s) | Fastest peer | Peer (s) | Speed-up "
        "| Peak MB | Peer's peak MB | Largest relative gap |\n|---|--:|--:|---|--:|--:|--:|--:|--:|"
    )
    for case, rows, levels, numeric, dtype in [
        ("4 factors, categorical", n // 10, LEVELS, False, "category"),
        ("4 factors, categorical", n, LEVELS, False, "category"),
        ("4 factors, text (str)", n, LEVELS, False, "string"),
        ("4 factors, text (object)", n, LEVELS, False, "object"),
        ("4 factors and a numeric predictor", n, LEVELS, True, "category"),
        ("4 factors and one of 1,000 levels", n, LEVELS | {"district": 1000}, False, "category"),
    ]:
        compare(case, portfolio(rows, levels, numeric, dtype), list(levels), ["value"] * numeric)


if __name__ == "__main__":
    main()
