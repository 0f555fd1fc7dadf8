import array
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import predmetrics as pm


@pytest.mark.parametrize(
    "side, count, magnitude", [("both", 3, 9), ("under", 1, 8), ("over", 2, 9.5)]
)
def test_exceedance_is_strict_on_each_side(side, count, magnitude):
    tail = pm.exceedance([5, -5, 8, -7, -12], 0, threshold=5, side=side)
    assert tail == (count, 5, Fraction(count, 5), Fraction(magnitude), Fraction(magnitude) - 5)


def test_an_empty_tail_has_no_means():
    assert pm.exceedance([1, 2], 0, threshold=2) == (0, 2, 0, None, None)


@given(
    st.integers(-(10**5), 10**5), st.integers(0, 10**4), st.sampled_from([np.float64, np.float32])
)
def test_floats_exceed_exactly_when_their_decimals_do(cents, limit, dtype):
    y = np.array([(cents + limit + extra) / 100 for extra in (-1, 0, 1)], dtype=dtype)
    p = np.full(3, cents / 100, dtype=dtype)
    assert pm.exceedance(y, p, threshold=limit / 100, side="under").count == 1
    assert pm.exceedance(p, y, threshold=limit / 100, side="over").count == 1


def test_a_tiny_real_excess_counts():
    assert pm.exceedance([0.3 + 1e-12, 1e-300], 0, threshold=0.3).count == 1
    assert pm.exceedance([1e-300, 0.0], 0, threshold=0).count == 1


def test_every_percentile_has_its_exact_rank():
    for n in (1, 10, 25, 100, 700):
        for percent in range(1, 101):
            rank = -(-n * percent // 100)
            for q in (percent / 100, 1 - (100 - percent) / 100, Fraction(percent, 100)):
                assert pm.quantile_rank(n, q) == rank


def test_rank_edges():
    assert pm.quantile_rank(100, 0.0700001) == 8
    assert pm.quantile_rank(100, np.float32(0.07)) == 7
    assert pm.quantile_rank(5, 1e-30) == 1
    assert pm.quantile_rank(10, 1 / sympy.sqrt(2)) == 8


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=25), st.integers(1, 100))
def test_the_quantile_is_the_least_size_that_covers_the_share(errors, percent):
    sizes = np.abs(errors)
    least = min(s for s in sizes if 100 * (sizes <= s).sum() >= percent * len(sizes))
    assert pm.error_quantile(errors, 0, q=percent / 100) == int(least)
    assert pm.error_quantile(np.array(errors), 0, q=percent / 100) == least


@pytest.mark.parametrize(
    "holder",
    [
        list,
        pd.DataFrame,
        lambda values: pd.DataFrame(values, dtype="Float32"),
        lambda values: pd.Series(list(values), dtype=object),
        lambda values: array.array("f", values),
    ],
)
def test_float32_is_known_in_any_container(holder):
    y, p = holder(np.float32([0.4, 0.5])), holder(np.float32([0.1, 0.1]))
    assert pm.exceedance(y, p, threshold=0.3).count == 1
