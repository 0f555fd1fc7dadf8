"""Lesson 8's keys against statsmodels, scikit-learn and enumeration, and its plots' claims."""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score

from missmark import answer
from missmark.problems.catalogue import find
from missmark.problems.variants import variant
from missmark.study.figures import lesson8 as figures


def variants(id, count=8):
    return [find(id), *(variant(find(id), seed) for seed in range(count))]


def floats(values):
    return np.array(values, dtype=float)


def cross_validated(model, x, y, folds):
    x = floats(x).reshape(len(y), -1)
    return -cross_val_score(model, x, floats(y), cv=folds, scoring="neg_mean_squared_error").mean()


def test_the_three_groupings_are_three_regressions():
    designs = np.ones((4, 1)), np.repeat(np.eye(2), 2, axis=0), np.eye(4)
    for p in variants("8.w1"):
        fits = [sm.OLS(floats(p.last_year), design).fit().fittedvalues for design in designs]
        for key, year in (p.training_mses, p.last_year), (p.test_mses, p.this_year):
            assert floats(key) == pytest.approx([mean_squared_error(year, fit) for fit in fits])


def test_the_training_row_falls_and_lies_below_the_test():
    for p in variants("8.c1", 40):
        assert (np.diff(floats(p.training)) < 0).all()
        assert (floats(p.training) / int(p.n) < floats(p.test) / int(p.held)).all()


def test_the_three_terms_add_up_to_the_error_over_every_fit_and_outcome():
    for p in variants("8.w2"):
        outcomes = float(p.truth) + np.sqrt(float(p.noise)) * np.array([[-1], [1]])
        direct = [np.mean((outcomes - floats(row)) ** 2) for row in p.predicted]
        assert floats(p.test_mses) == pytest.approx(direct)


def test_the_best_credibility_is_where_a_search_finds_it():
    p = find("8.d1")
    error = (p.squared_bias + p.variance).subs({p.v: 9, p.d: 2})
    found = optimize.minimize_scalar(lambda z: float(error.subs(p.Z, z))).x
    assert float(p.best_weight.subs({p.v: 9, p.d: 2})) == pytest.approx(found)


@pytest.mark.parametrize("id", ["8.w3", "8.c4"])
def test_the_leverage_shortcut_matches_refitting(id):
    for p in variants(id, 5):
        influence = sm.OLS(floats(p.y), sm.add_constant(floats(p.x))).fit().get_influence()
        assert floats(p.leverages) == pytest.approx(influence.hat_matrix_diag)
        assert floats(p.errors) == pytest.approx(influence.resid_press)
        refitted = cross_validated(LinearRegression(), p.x, p.y, LeaveOneOut())
        assert float(p.score) == pytest.approx(refitted)


def test_the_function_matches_refitting_and_names_a_training_score():
    def training(x, y):
        return np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)

    p = find("8.f1")
    for x, y in p.handout.inputs["my_leave_one_out"]:
        refitted = cross_validated(LinearRegression(), x, y, LeaveOneOut())
        assert float(p.my_leave_one_out(x, y)) == pytest.approx(refitted)
    wrong = answer("8.f1", my_leave_one_out=training).parts["my_leave_one_out"]
    assert wrong.mistakes == ("training-as-test",)


def test_leave_one_out_for_a_mean():
    p, y = find("8.d3"), [3, 8, 1, 9, 4, 4]
    refitted = cross_validated(DummyRegressor(), y, y, LeaveOneOut())
    assert float(p.score.subs({p.n: 6, p.T: np.var(y)})) == pytest.approx(refitted)


@pytest.mark.parametrize("k", [2, 4])
def test_the_k_fold_score_averaged_over_every_sample_of_four_coin_tosses(k):
    p, samples = find("8.d2"), product([-1, 1], repeat=4)
    mean = np.mean([cross_validated(DummyRegressor(), y, y, KFold(k)) for y in samples])
    assert float(p.fold_error.subs({p.v: 1, p.n: 4, p.K: k})) == pytest.approx(mean)


def test_the_standard_error_is_that_of_the_fold_scores_mean():
    for p in variants("8.w4"):
        assert float(p.lowest) == pytest.approx(floats(p.fold_scores).mean())
        assert float(p.standard_error) == pytest.approx(stats.sem(floats(p.fold_scores)))


def test_simple_means_a_large_penalty_many_neighbours_or_few_leaves():
    for p in variants("8.c5", 20):
        limit = min(zip(p.scores, p.standard_errors, strict=True))
        within = [s for s, score in zip(p.settings, p.scores, strict=True) if score <= sum(limit)]
        assert p.chosen == (min if "leaves" in p.tuned else max)(within)


def test_aic_and_bic_match_statsmodels_on_fitted_glms():
    rng = np.random.RandomState(8)
    levels, y = np.eye(6)[rng.randint(6, size=300)], rng.poisson(2, 300)
    designs = np.ones((300, 1)), sm.add_constant(levels[:, 1:])
    small, large = fits = [sm.GLM(y, x, sm.families.Poisson()).fit() for x in designs]
    p = type(find("8.w5"))(
        {"n": 300, "parameters": [1, 6], "log_likelihoods": [fit.llf for fit in fits]}
    )
    assert floats(p.aic) == pytest.approx([fit.aic for fit in fits])
    assert floats(p.bic) == pytest.approx([fit.bic_llf for fit in fits])
    for proposal, old, new in ("add", small, large), ("drop", large, small):
        deviances = [old.deviance, new.deviance]
        p = type(find("8.c6"))({"n": 300, "proposal": proposal, "deviances": deviances})
        assert float(p.aic_change) == pytest.approx(new.aic - old.aic)
        assert float(p.bic_change) == pytest.approx(new.bic_llf - old.bic_llf)
    p = find("8.d4")
    values = {p.q: 5, p.g: large.llf - small.llf, p.n: 300}
    assert float(p.aic_change.subs(values)) == pytest.approx(large.aic - small.aic)
    assert float(p.bic_change.subs(values)) == pytest.approx(large.bic_llf - small.bic_llf)
    assert float(p.bic_change.subs(p.n, p.tying_rows).subs(values)) == pytest.approx(0, abs=1e-9)


def test_the_winning_score_over_every_run_of_luck():
    for p in variants("8.c7"):
        runs = floats([*product(p.scores, repeat=int(p.candidates))])
        assert float(p.winning_score) == pytest.approx(runs.min(axis=1).mean())


def test_the_simulation_shows_what_the_lesson_says():
    training, test, squared_bias, variance = floats([*map(figures.average_errors, range(16))]).T
    assert (np.diff(training) < 0).all()
    assert test.argmin() == 3
    assert test == pytest.approx(squared_bias + variance + figures.NOISE, rel=0.015)
    assert variance == pytest.approx(0.9 * np.arange(1, 17), rel=0.05)


def test_more_folds_scatter_less_and_two_run_high():
    scores = [figures.dealt_scores(k).mean(axis=1) for k in (2, 5, 10, 40)]
    assert (np.diff(stats.iqr(scores, axis=1)) < 0).all()
    assert np.mean(scores, axis=1).argmax() == 0
    powers = np.vander(figures.AGES / 50, 4)
    refitted = cross_validated(LinearRegression(), powers, figures.simulated_costs()[0], KFold(40))
    assert scores[-1] == pytest.approx(refitted)


def test_a_longer_search_flatters_the_winner_and_does_not_improve_it():
    chosen_on, new = figures.winners_scores().T
    assert (np.diff(chosen_on) < 0).all()
    assert chosen_on[-1] == pytest.approx(75, abs=1)
    assert new == pytest.approx(100, abs=1.5)
