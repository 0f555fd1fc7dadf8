"""The classifier's measures against scikit-learn, in floats and in exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from predmetrics import gini
from predmetrics.classification import auc, confusion, log_loss, roc_curve

TENTHS = st.integers(1, 9)  # few enough that most tables have ties
TABLES = st.lists(st.tuples(st.integers(0, 1), TENTHS), min_size=2, max_size=25).filter(
    lambda rows: len({y for y, _ in rows}) == 2
)


@pytest.mark.parametrize("kind", [float, Fraction])
@settings(max_examples=40, derandomize=True, deadline=None)
@given(rows=TABLES, cut=TENTHS)
def test_agrees_with_scikit_learn(kind, rows, cut):
    y, p = [y for y, _ in rows], [kind(tenths) / 10 for _, tenths in rows]
    floats = np.array(p, dtype=float)
    matrix = metrics.confusion_matrix(y, floats >= cut / 10, labels=[1, 0])
    assert list(confusion(y, p, threshold=kind(cut) / 10)) == matrix.ravel().tolist()
    curve = metrics.roc_curve(y, floats, drop_intermediate=False)[:2]
    assert np.array(roc_curve(y, p), dtype=float) == pytest.approx(np.array(curve))
    assert float(auc(y, p)) == pytest.approx(metrics.roc_auc_score(y, floats))
    assert float(log_loss(y, p)) == pytest.approx(metrics.log_loss(y, floats))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(rows=TABLES)
def test_the_normalised_gini_index_is_exactly_twice_the_auc_less_one(rows):
    y, p = zip(*rows, strict=True)
    assert gini(y, p) / gini(y, y) == 2 * auc(y, p) - 1


def test_log_loss_takes_a_symbol_and_a_right_certainty():
    p = sympy.Symbol("p")
    assert log_loss([1, 0], p) == -(sympy.log(p) + sympy.log(1 - p)) / 2
    assert log_loss([1, 0], [1.0, 0.0]) == 0


@pytest.mark.parametrize(
    ("measure", "y", "p", "cause"),
    [
        (auc, [1, 1], [0.2, 0.4], "only one kind"),
        (auc, [1, 2], [0.2, 0.4], "other than 0 or 1"),
        (auc, [1, 0], [sympy.Symbol("p"), 1], "orders its values"),
        (log_loss, [1, 0], [1.2, 0.4], "outside 0 to 1"),
        (log_loss, [1, 0], [0.5, 1.0], "infinite loss"),
    ],
)
def test_refuses_by_name(measure, y, p, cause):
    with pytest.raises(ValueError, match=cause):
        measure(y, p)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_score_at_the_threshold_is_flagged_however_it_is_stored(dtype):
    scores = (np.arange(1, 100) / 100).astype(dtype)
    for percent in range(1, 100):
        counts = confusion(np.ones(99), scores, threshold=percent / 100)
        assert counts.true_positives == 100 - percent
