import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import sympy

import predmetrics as pm

BAD_COLUMNS = [
    ([], "empty"),
    ([1], "unequal lengths"),
    ([1, float("nan")], "missing"),
    ([1.0, None], "missing"),
    ([1, Decimal("NaN")], "missing"),
    (np.array([1, np.inf]), "infinite"),
    (pd.Series([1, None], dtype="Int64"), "missing"),
    (pd.Series([True, None], dtype="boolean"), "missing"),
    (np.ma.array([1, 2], mask=[0, 1]), "masked"),
    ([1.0, "2"], "not a real number at position 1"),
    (pd.Series(["1", "2"]), "not a real number"),
    ([1, 2j], "not a real number"),
    ([1, sympy.oo], "not a real number"),
    ([1, sympy.I], "not a real number"),
    (np.array(["2020", "2021"], dtype="datetime64"), "real numbers"),
    (np.ones((2, 2)), "one-dimensional"),
    ([[1], [2]], "one-dimensional"),
    ({1, 2}, "list, array or Series"),
    ("12", "list, array or Series"),
    ([1.0, sympy.Symbol("a")], "mixed with floats"),
]


@pytest.mark.parametrize("metric", [pm.rmse, pm.medae, pm.poisson_deviance, pm.gini, pm.pooled_mse])
@pytest.mark.parametrize("column, cause", BAD_COLUMNS)
def test_a_bad_column_is_refused_by_name(metric, column, cause):
    for arguments in [(column, [1, 2]), ([1, 2], column)]:
        with pytest.raises(ValueError, match=cause):
            metric(*arguments)


@pytest.mark.parametrize("kind", [list, np.array])
@pytest.mark.parametrize("weights, cause", [([2, -1], "negative"), ([0, 0], "all zero")])
def test_bad_weights(kind, weights, cause):
    w = kind(weights)
    for call in [
        lambda: pm.mae([1, 2], 0, sample_weight=w),
        lambda: pm.pooled_loss([1, 2], w),
        lambda: pm.pooled_rmse(w, [1, 2]),
        lambda: pm.mix_change([1, 1], [1, 2], w, [1, 2]),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_misaligned_indexes():
    y = pd.Series([1, 2])
    for call in [
        lambda: pm.mae(y, y[::-1]),
        lambda: pm.mae(y, 0, sample_weight=y[::-1]),
        lambda: pm.by_group([1, 2], y, y[::-1]),
        lambda: pm.out_of_fold_counts(y, y, y[::-1]),
    ]:
        with pytest.raises(ValueError, match="misaligned indexes"):
            call()


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: pm.mae([1], None), "missing"),
        (lambda: pm.brier_score([2], [1]), "other than 0 or 1"),
        (lambda: pm.brier_score([1], [70]), "outside 0 to 1"),
        (lambda: pm.pooled_mse([1], [-1]), "negative"),
        (lambda: pm.error_shares([1, 1], [0, 0]), "every error is zero"),
        (lambda: pm.by_group([1, 2], 0, ["a", None]), "missing label"),
        (lambda: pm.by_group([1, 2], 0, pd.Categorical(["a", None])), "missing label"),
        (lambda: pm.by_group([1, 2], 0, np.array([1, np.nan])), "missing label"),
        (lambda: pm.by_group([1, 2], 0, [[1], [2]]), "cannot be a label"),
        (lambda: pm.by_group([1, 2], 0, ["a", "b"], sample_weight=[1, 0]), "group 'b'"),
        (lambda: pm.exceedance([1], 0, threshold=-1), "threshold has a negative"),
        (lambda: pm.exceedance([1], 0, threshold=1, side="up"), "side must be"),
        (lambda: pm.quantile_rank(10, 0), "above 0"),
        (lambda: pm.quantile_rank(10, 90), "at most 1"),
        (lambda: pm.fold_sizes(3, 4), "at least 4 rows"),
        (lambda: pm.fold_sizes(9, 2.5), "whole number"),
        (lambda: pm.assign_folds(4, 3, groups=[1, 1, 2, 2]), "3 distinct groups"),
        (lambda: pm.assign_folds(2, 2, times=["9/1/2020", "10/1/2020"]), "time order"),
        (lambda: pm.assign_folds(2, 2, times=pd.Categorical([1, 2], [2, 1])), "time order"),
        (lambda: pm.poisson_rate([1], [0]), "exposures has a zero"),
        (lambda: pm.poisson_rate([0, 0], [1, 2]), "all-zero counts"),
        (lambda: pm.poisson_deviance([0], [0]), "y_pred has a zero"),
        (lambda: pm.out_of_fold_counts([1, 1], [1, 1], [1, 1]), "at least 2 folds"),
        (lambda: pm.out_of_fold_counts([1, 0], [1, 1], [1, 2]), "all-zero counts.*fold 1"),
        (lambda: pm.out_of_fold_counts([1, 1], [1, 1], [1, 2], ["a", "b"]), "unseen level: 'a'"),
        (lambda: pm.gini([0, 0], [1, 2]), "all zero"),
        (lambda: pm.lift_table([1], [1], bins=10**9), "at most"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore:overflow")
def test_overflow_is_not_a_score():
    with pytest.raises(ValueError, match="too large"):
        pm.mse([1e200], 0)


def test_a_single_column_table_pairs_row_by_row():
    assert pm.mae(np.array([[1.0], [5.0]]), np.array([1.0, 5.0])) == 0


def test_import_and_float_metrics_load_nothing_heavy():
    script = "import sys, predmetrics; predmetrics.rmse([1.0], 0); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "predmetrics" in loaded
    assert not loaded & {"pandas", "sympy", "scipy", "matplotlib", "statsmodels", "missmark"}


class Foreign:
    """A column of another library, such as Arrow or Polars, known only by its array protocol."""

    def __init__(self, values):
        self.values = np.array(values)

    def __len__(self):
        return len(self.values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def to_pandas(self):
        return pd.DataFrame({"y": self.values, "p": 0})


def test_columns_and_tables_of_other_libraries():
    table = pm.by_group(Foreign([1.0, 9.0, 3.0]), 0, Foreign(["b", "a", "b"]))
    assert table.mae.to_dict() == {"a": 9, "b": 2}
    scores = pm.report(Foreign([1.0, 3.0]), observed="y", predicted="p").tables["Average error"]
    assert scores.model["MAE"] == 2


def test_a_star_import_brings_no_module_to_hide_a_variable():
    assert {"rmse", "FitWarning", "report"} <= set(pm.__all__)
    assert not {"folds", "groups", "poisson"} & set(pm.__all__)


def test_the_stray_cell_is_named_in_a_column_that_it_turned_to_text():
    with pytest.raises(ValueError, match="position 2: '#N/A!'"):
        pm.rmse(pd.Series(["1200.5", "-3", "#N/A!"]), 0)
