import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import GroupKFold, KFold

import predmetrics as pm

labels = st.lists(st.integers(0, 9), min_size=5, max_size=40)


@given(st.integers(2, 9), st.integers(0, 40), st.integers(0, 99))
def test_random_folds_have_scikit_learns_sizes(k, extra, seed):
    n = k + extra
    sizes = [len(test) for _, test in KFold(k).split(range(n))]
    assert (
        pm.fold_sizes(n, k) == sizes == np.bincount(pm.assign_folds(n, k, seed=seed))[1:].tolist()
    )


def test_the_seed_decides_random_folds():
    first, again, other = (pm.assign_folds(50, 5, seed=seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


@given(labels, st.integers(2, 4))
def test_groups_stay_whole_in_folds_as_even_as_scikit_learns(groups, k):
    assume(len(set(groups)) >= k)
    folds = pm.assign_folds(len(groups), k, groups=groups)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    theirs = [len(test) for _, test in GroupKFold(k).split(groups, groups=groups)]
    assert sorted(np.bincount(folds)[1:]) == sorted(theirs)


@given(labels, st.integers(2, 4))
def test_time_blocks_are_filled_ordered_and_never_split_a_time(days, k):
    assume(len(set(days)) >= k)
    times = pd.Series(pd.to_datetime(days, unit="D"))
    folds = pm.assign_folds(len(days), k, times=times)
    for fold in range(1, k):
        assert times[folds == fold].max() < times[folds == fold + 1].min()


def test_out_of_fold_counts_by_level():
    counts, exposures = [1, 3, 2, 1], [2, 4, 1, 3]
    predicted = pm.out_of_fold_counts(counts, exposures, [1, 1, 2, 2], [*"abab"])
    assert predicted == [4, sympy.Rational(4, 3), sympy.Rational(1, 2), sympy.Rational(9, 4)]


def test_rates_of_symbols():
    a, b, u, v = sympy.symbols("a b u v", positive=True)
    assert pm.poisson_rate([a, b], [u, v]) == (a + b) / (u + v)
    assert pm.out_of_fold_counts([a, b], [u, v], [1, 2]) == [u * b / v, v * a / u]


@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(1, 9), st.integers(1, 3)), min_size=1, max_size=6
    )
)
def test_deviance_is_scikit_learns_mean(rows):
    y, mu, w = zip(*rows, strict=True)
    expected = pytest.approx(mean_poisson_deviance(y, mu, sample_weight=w))
    exact = pm.poisson_deviance(y, mu, sample_weight=w)
    assert not exact.has(sympy.Float) and float(exact) == expected
    assert pm.poisson_deviance(np.array(y), np.array(mu), sample_weight=w) == expected


def test_an_exact_deviance_of_many_rows():
    y, mu = np.random.default_rng(0).integers(1, 40, (2, 2000)).tolist()
    assert float(pm.poisson_deviance(y, mu)) == pytest.approx(mean_poisson_deviance(y, mu))
