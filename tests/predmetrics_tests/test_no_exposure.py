"""Rows with no exposure and no claims are left out and counted."""

import numpy as np
import pandas as pd
import pytest
from sympy import Rational

import predmetrics as pm

COUNTED = "3 of 300 rows are left out"
EMPTY = [0, 7, 299]


@pytest.fixture
def book():
    random = np.random.default_rng(0)
    years, area = random.uniform(0.1, 1, 300), random.integers(0, 3, 300)
    years[EMPTY], area[7] = 0, 9  # an area that only an empty row has
    return pd.DataFrame(
        {
            "years": years,
            "area": area,
            "claims": random.poisson(years),
            "a": years * (1 + area),
            "b": years * random.uniform(1, 2, 300),
            "fold": np.arange(300) % 3,
        }
    )


@pytest.mark.parametrize(
    "measure",
    [
        lambda d: pm.poisson_rate(d.claims, d.years),
        lambda d: pm.poisson_deviance(d.claims, d.a),
        lambda d: pm.poisson_deviance(d.claims, d.a, sample_weight=d.fold),
        lambda d: pm.gini(d.claims, d.a, exposure=d.years),
        lambda d: pm.lorenz_curve(d.claims, d.a, exposure=d.years),
        lambda d: pm.lift_table(d.claims, d.a, exposure=d.years),
        lambda d: pm.double_lift_table(d.claims, d.a, d.b, exposure=d.years),
        lambda d: pm.binned_rates(d.claims, d.area, exposure=d.years),
        lambda d: pm.binned_rates(d.claims, d.a / d.years, exposure=d.years),  # 0/0 is no matter
        lambda d: pm.out_of_fold_counts(d.claims, d.years, d.fold.where(d.years > 0)).sum(),
    ],
)
def test_a_measure_is_that_of_the_other_rows(book, measure):
    with pytest.warns(UserWarning, match=COUNTED) as warned:
        found = measure(book)
    assert [each.filename for each in warned] == [__file__]
    np.testing.assert_allclose(found, measure(book.drop(EMPTY)))


@pytest.mark.filterwarnings("error::predmetrics.FitWarning")
@pytest.mark.parametrize("folds", [lambda d: 4, lambda d: "fold", lambda d: d.fold.tolist()])
def test_cross_validation_is_that_of_the_other_rows(book, folds):
    def validate(data, folds):
        columns = {"count": "claims", "exposure": "years", "factors": ["area"], "numeric": ["b"]}
        return pm.cross_validate_poisson(data, folds=folds, **columns)

    rest = book.drop(EMPTY)
    clean = validate(rest, folds(rest))
    with pytest.warns(UserWarning, match=COUNTED):
        cv = validate(book, folds(book))
        again = validate(book, cv.folds)
        assert pm.poisson_deviance(book.claims, cv.predictions) == pytest.approx(cv.pooled.deviance)
    assert (cv.left_out, clean.left_out) == (3, 0) and "no claims: 3" in repr(cv)
    assert cv.per_fold.equals(clean.per_fold) and again.pooled.equals(cv.pooled)
    assert cv.predictions[rest.index].tolist() == clean.predictions.tolist()
    assert cv.predictions[EMPTY].tolist() == [0, 0, 0] and np.isnan(cv.folds[EMPTY]).all()


def test_out_of_fold_counts_stay_exact_and_in_row_order():
    with pytest.warns(UserWarning, match="1 of 3 rows"):
        found = pm.out_of_fold_counts([1, 0, 2], [2, 0, 3], [1, 1, 2], ["a", "new", "a"])
    assert found == [Rational(4, 3), 0, Rational(3, 2)]


def test_a_claim_with_no_exposure_is_refused(book):
    book.loc[7, "claims"] = 1
    with pytest.raises(ValueError, match="has a zero where .* is above 0 at position 7"):
        pm.cross_validate_poisson(book, count="claims", exposure="years", folds=3)
