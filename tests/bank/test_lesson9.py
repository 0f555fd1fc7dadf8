"""Lesson 9's keys against scikit-learn, run on the cases that each problem describes."""

from itertools import product

import numpy as np
import pytest
from sklearn import metrics

import predmetrics as pm
from missmark import answer
from missmark.problems.catalogue import find
from missmark.problems.variants import variant
from missmark.study.figures import lesson9 as figures

ACTUAL, FLAGGED = [1, 1, 0, 0], [1, 0, 1, 0]  # the cells TP, FN, FP and TN


def variants(id, count=6):
    return [find(id), *(variant(find(id), seed) for seed in range(count))]


def floats(values):
    return np.array(values, dtype=float)


def rates(actual, flagged, weights=None):
    def measure(score, **options):
        return score(actual, flagged, sample_weight=weights, **options)

    specificity = measure(metrics.recall_score, pos_label=0)
    return {
        "sensitivity": measure(metrics.recall_score),
        "specificity": specificity,
        "false_positive_rate": 1 - specificity,
        "precision": measure(metrics.precision_score),
        "accuracy": measure(metrics.accuracy_score),
    }


def cells(r, s, t):
    return floats([r * s, r * (1 - s), (1 - r) * (1 - t), (1 - r) * t])


def assert_has(problem, expected):
    asked = {name: float(getattr(problem, name)) for name in expected if name in problem.parts}
    assert len(asked) >= 2
    assert asked == pytest.approx({name: expected[name] for name in asked})


def test_rates_from_scores():
    for p in variants("9.w1"):
        assert_has(p, rates(floats(p.outcomes), floats(p.scores) >= float(p.threshold)))


def test_rates_from_a_matrix():
    for p in variants("9.c1"):
        assert_has(p, rates(ACTUAL, FLAGGED, floats(p.counts)))


@pytest.mark.parametrize("id", ["9.w2", "9.c2"])
def test_rates_from_a_prevalence(id):
    for p in variants(id):
        assert_has(p, rates(ACTUAL, FLAGGED, cells(p.prevalence, p.sensitivity, p.specificity)))


def test_the_rare_event_always_favours_doing_nothing_as_its_title_says():
    assert all(p.accuracy < p.baseline for p in variants("9.w2", 60))


def test_the_formulas_in_prevalence_sensitivity_and_specificity():
    bayes, flag, values = find("9.d1"), find("9.d3"), {"r": 0.2, "s": 0.7, "t": 0.9}
    weights = cells(**values)
    for name in "accuracy", "precision":
        expected = rates(ACTUAL, FLAGGED, weights)[name]
        assert float(getattr(bayes, name).subs(values)) == pytest.approx(expected)
    r = float(bayes.break_even.subs(values))
    assert rates(ACTUAL, FLAGGED, cells(r, 0.7, 0.9))["accuracy"] == pytest.approx(1 - r)
    auc = metrics.roc_auc_score(ACTUAL, FLAGGED, sample_weight=weights)
    assert float(flag.auc.subs(values)) == pytest.approx(auc)
    gini = pm.gini(weights * ACTUAL, weights * FLAGGED, exposure=weights)
    assert float(flag.gini.subs(values)) == pytest.approx(gini)


def test_no_choice_of_bands_is_cheaper_than_the_threshold():
    for p in variants("9.w3"):
        bands = zip(p.claims, p.chances, strict=True)
        either = [(n * q * p.miss, n * (1 - q) * p.alarm) for n, q in bands]
        assert p.least_cost == min(map(sum, product(*either))) < p.usual_cost


def test_the_fee_breaks_even_at_each_claims_threshold():
    offer = find("9.d2")
    for p in variants("9.c4"):
        for amount, threshold in zip(p.amounts, p.thresholds, strict=True):
            values = {"p": threshold, "L": amount, "c": p.fee, "k": p.recovered}
            assert offer.flagging.subs(values) == offer.passing.subs(values)
            assert offer.threshold.subs(values) == threshold


def test_the_curve_with_a_tie():
    for p in variants("9.w4"):
        y, scores = floats(p.outcomes), floats(p.scores)
        across, up, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
        assert floats([p.across, p.up]) == pytest.approx(np.array([across[1:], up[1:]]))
        assert float(p.auc) == pytest.approx(metrics.roc_auc_score(y, scores))


def test_the_auc_of_bands_and_each_change_to_them():
    seen = set()
    for p in variants("9.c5", 25):
        y, s, w = np.repeat([1, 0], 3), floats(p.scores * 2), floats(p.frauds + p.honest)
        auc = metrics.roc_auc_score(y, s, sample_weight=w)
        assert float(p.auc) == pytest.approx(auc)
        assert float(p.gini) == pytest.approx(pm.gini(w * y, w * s, exposure=w))
        scores = {"halved": s / 2, "reversed": 1 - s, "flat": 0 * s, "merged": s.clip(max=s[1])}
        weights = w * (3 - 2 * y) if p.change == "copied" else w
        after = metrics.roc_auc_score(y, scores.get(p.change, s), sample_weight=weights)
        exactly = {"same": auc, "mirrored": 1 - auc, "half": 0.5}.get(p.effect)
        assert 0.5 < after < auc if exactly is None else after == pytest.approx(exactly)
        seen.add(p.change)
    assert len(seen) == 5


def test_the_function_matches_and_names_a_lost_tie():
    def strict(outcomes, scores):
        y, p = np.array(outcomes), np.array(scores)
        return np.greater.outer(p[y == 1], p[y == 0]).mean()

    p = find("9.f1")
    for case in p.handout.inputs["my_auc"]:
        assert float(p.my_auc(*case)) == pytest.approx(metrics.roc_auc_score(*case))
    assert answer("9.f1", my_auc=strict).parts["my_auc"].mistakes == ("ties-as-losses",)


def test_calibration_and_discrimination_are_never_borderline():
    for p in variants("9.c6", 60):
        assert not 0.01 < pm.max_error(p.observed, p.predicted) < 0.03
        assert not 0.018 < max(p.observed) - min(p.observed) < 0.1


def test_the_two_scores_of_two_models():
    for p in variants("9.w5"):
        for key, score in (p.briers, metrics.brier_score_loss), (p.log_losses, metrics.log_loss):
            expected = [score(floats(p.outcomes), floats(model)) for model in p.chances]
            assert floats(key) == pytest.approx(expected)


def test_the_scores_of_grouped_policies():
    for p in variants("9.c7"):
        y, chances, w = [1, 1, 0, 0], floats(p.chances * 2), floats(p.claims + p.clear)
        expected = {
            "brier": metrics.brier_score_loss(y, chances, sample_weight=w),
            "log_loss": metrics.log_loss(y, chances, sample_weight=w),
            "benchmark": metrics.log_loss(y, [float(p.flat)] * 4, sample_weight=w),
        }
        assert_has(p, expected)


def test_expected_log_loss_is_least_at_the_truth():
    p, stated = find("9.d4"), np.arange(1, 10) / 10
    losses = [metrics.log_loss([1, 0], [each] * 2, sample_weight=[0.3, 0.7]) for each in stated]
    assert [float(p.expected.subs({"q": 0.3, "p": s})) for s in stated] == pytest.approx(losses)
    assert stated[np.argmin(losses)] == p.best.subs("q", 0.3)


def test_the_simulated_claims_show_what_the_lesson_says():
    y, p = figures.simulated_claims()
    assert y.mean() == pytest.approx(0.1, abs=0.01)
    cheapest = min(np.arange(1, 100) / 100, key=lambda cut: figures.cost_per_claim(cut, 200, 1800))
    assert cheapest == pytest.approx(0.1, abs=0.025)
    models = {factor: figures.with_odds_times(factor) for factor in figures.ODDS_FACTORS}
    assert [pm.auc(y, each) for each in models.values()] == pytest.approx([pm.auc(y, p)] * 7)
    assert min(models, key=lambda factor: pm.log_loss(y, models[factor])) == 1
