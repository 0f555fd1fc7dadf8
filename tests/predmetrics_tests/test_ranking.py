from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import predmetrics as pm

# count, predicted rate, exposure: few rates, so that ties are common
policies = st.lists(
    st.tuples(st.integers(0, 4), st.integers(1, 4), st.integers(1, 5)), min_size=1, max_size=10
)


def columns(rows):
    return [y for y, _, _ in rows], [rate * x for _, rate, x in rows], [x for _, _, x in rows]


@given(policies)
def test_gini_is_the_pairwise_concordance(rows):
    y, p, x = columns(rows)
    assume(sum(y))
    pairs = sum(ya * xb * ((a > b) - (a < b)) for ya, a, _ in rows for _, b, xb in rows)
    assert pm.gini(y, p, exposure=x) == Fraction(pairs, sum(y) * sum(x))
    assert pm.gini(np.array(y), p, exposure=x) == pytest.approx(pairs / sum(y) / sum(x), abs=1e-12)


def test_gini_of_events_follows_from_scikit_learns_auc():
    random = np.random.default_rng(0)
    p = random.integers(1, 8, 500) / 10
    y = random.random(500) < p
    assert pm.gini(y, p) == pytest.approx((2 * roc_auc_score(y, p) - 1) * (1 - y.mean()))


@settings(max_examples=40)
@given(policies, st.integers(1, 5), st.randoms())
def test_lift_bins_match_cutting_every_policy_into_equal_pieces(rows, bins, random):
    pieces = []
    for rate in sorted({rate for _, rate, _ in rows}):
        count, _, exposure = map(sum, zip(*(row for row in rows if row[1] == rate), strict=True))
        pieces += [(Fraction(count, exposure), rate)] * (exposure * bins)
    expected = np.array(pieces).reshape(bins, -1, 2).sum(axis=1) / Fraction(len(pieces), bins)
    y, p, x = columns(random.sample(rows, len(rows)))
    table = pm.lift_table(y, p, exposure=x, bins=bins)
    assert table[["observed_rate", "predicted_rate"]].to_numpy().tolist() == expected.tolist()
    assert (table.exposure.sum(), table.observed.sum()) == (sum(x), sum(y))
    floats = pm.lift_table(np.array(y), p, exposure=x, bins=bins)
    np.testing.assert_allclose(floats, table.astype(float), atol=1e-12)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_does_not_break_ties(dtype):
    random = np.random.default_rng(0)
    x = random.uniform(0.01, 1, 2000).astype(dtype)
    y, p = random.poisson(x), dtype(0.173) * x
    assert len(set(p.astype(float) / x)) > 1
    assert pm.gini(y, p, exposure=x) == 0
    assert pm.lorenz_curve(y, p, exposure=x).observed_share.tolist() == [0, 1]
    for table in (pm.lift_table(y, p, exposure=x), pm.double_lift_table(y, p, 3 * p, exposure=x)):
        np.testing.assert_allclose(table.observed_rate, y.sum() / x.sum(dtype=float))


def test_double_lift_sorts_by_the_ratio():
    table = pm.double_lift_table([5, 0, 2], [8, 1, 6], [8, 2, 2], exposure=[2, 2, 2], bins=3)
    assert table[["observed", "a", "b"]].to_numpy().tolist() == [[0, 1, 2], [5, 8, 8], [2, 6, 2]]


@given(policies, st.integers(1, 5))
def test_binned_rates_are_the_lift_tables_on_any_key_with_the_same_order(rows, bins):
    y, p, x = columns(rows)
    key = [10 * rate - 25 for _, rate, _ in rows]
    table = pm.lift_table(y, p, exposure=x, bins=bins)
    assert pm.binned_rates(y, key, exposure=x, bins=bins) == table.observed_rate.tolist()


@pytest.mark.parametrize("with_exposure", [False, True])
def test_neighbouring_float32_rates_do_not_merge_into_one_block(with_exposure):
    rates = np.float32(0.1) + np.arange(4000, dtype="float32") * np.spacing(np.float32(0.1))
    exposure = np.full(4000, 2, "float32") if with_exposure else None
    assert pm.gini(np.arange(4000) >= 2000, rates, exposure=exposure) == pytest.approx(
        0.5, abs=1e-3
    )
