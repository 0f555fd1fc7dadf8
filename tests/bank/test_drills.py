"""The problems that are met only in practice, and the lapse mock, against figures found apart."""

import re

import numpy as np
import pytest
from scipy import stats

import predmetrics as pm
from missmark.problems.bank.glm_summary import coefficient_table
from missmark.problems.catalogue import families, find, kind_of, lessons
from missmark.problems.exams import styles
from missmark.problems.marking import mark

KEYS = {
    "1.p1": {"mse": "m^2 - 6m + 9 + v", "rmse": "sqrt(144 v + (12m - 36)^2)"},
    "1.p2": {"rmse": "sqrt(0.2 a^2 + 0.5 b^2 + 4.8)"},
    "2.p1": {"medae": "(x5 + x6)/2"},
    "3.p1": {"mae": "M + a/10", "mse": "r^2 + 0.4 a^2"},
    "3.p2": {"excess": "0.8x + s/5 - 2", "magnitude": "(4(x + 10) + s)/5"},
    "4.p2": {"rmse": "sqrt(2.6) r"},
    "4.p3": {"second": "-3m", "mse": "v + 3 m^2"},
    "4.p4": {"change": "(s + d + 2)/2 - 0.8s - 0.2d"},
    "5.p1": {"relativity": "0.755", "expected": "0.0693"},
    "5.p2": {"log_likelihood": "Y log(lam) - C lam - 1.5 V lam", "rate": "2Y/(2C + 3V)"},
    "5.p3": {"pooled": "(2 L1 + 3 L2 + 6 L3)/11"},
    "6.p1": {"remedy": "narrow", "correction": "-15", "lift": "17/7"},
    "6.p2": {"favoured": "proposed", "ratio": "13/8"},
    "6.p3": {"top_share": "0.4", "relativity": "2", "gini": "0.28"},
    "6.p4": {"deviance": "100r - 8 - 8 log(5r)", "slope": "100 - 8/r", "best": "0.08"},
    "6.p5": {"claim_share": "3/(3 + 2r)", "gini": "1.2(r - 1)/(3 + 2r)"},
    "7.p1": {"gain": "8", "error": "1.30", "verdict": "helps"},
    "7.p2": {"chosen": "Q", "gain": "6.86"},
    "7.p3": {"ratio": "0.7", "harm": "over", "deviations": "-4.6"},
    "7.p4": {"threshold": "8", "too_many": "3", "fund_cost": "20.47"},
    "7.p5": {"absolute": "2 + 0.6m", "best_for_absolute": "0", "best_for_squared": "2"},
    "8.p1": {"verdict": "aic", "bic": "4123.6"},
    "8.p2": {"error": "9(1 - Z)^2 + v(1 + Z^2/5)", "best": "45/(45 + v)"},
    "9.p1": {"accuracy": "0.9 - 0.2r", "precision": "7r/(1 + 6r)"},
    "9.p2": {"threshold": "500/A"},
    "9.p3": {"brier": "p^2 - 0.3p + 0.15", "log_loss": "-0.15 log(p) - 0.85 log(1 - p)"},
    "lapses": {
        "limit": "0.307",
        "leaves": "8",
        "accuracy": "0.88",
        "baseline": "0.9",
        "precision": "0.4",
        "profit": "20000",
        "threshold": "0.2",
        "balance": "0.77",
    },
}


def variants(id, count=40):
    return [find(f"{id}-{seed}") for seed in range(count)]


@pytest.mark.parametrize("id", KEYS)
def test_every_key_agrees_with_a_figure_worked_apart(id):
    problem = styles().get(id) or find(id)
    answers = {name: problem.parts[name].as_answer(problem, key) for name, key in KEYS[id].items()}
    outcomes = mark(problem, answers).parts
    assert {name: (o.status, o.follow_through) for name, o in outcomes.items()} == dict.fromkeys(
        outcomes, ("correct", False)
    )


def test_drills_are_in_practice_and_in_no_notebook():
    drills = [problem for lesson in lessons().values() for problem in lesson.drills]
    assert {p.id for p in drills if kind_of(p.id) == "p"} == {*KEYS, "4.p1"} - {"lapses"}
    assert set(drills) <= set(families())
    assert not any(set(drills) & set(lesson.problems) for lesson in lessons().values())


def test_a_regression_finds_in_each_residual_plot_just_the_pattern_that_is_its_key():
    for p in variants("4.p1"):
        x, residuals = (np.array(p.predicted, float) - 350) / 250, np.array(p.residuals, float)
        bend, slope, _ = fit = np.polyfit(x, residuals, 2)
        scatter = abs(residuals - np.polyval(fit, x))
        found = {
            "curve": abs(bend) > 50,
            "tilt": abs(slope) > 30,
            "fan": scatter[x > 0.2].mean() > 1.8 * scatter[x < -0.2].mean(),
        }
        assert ([name for name in found if found[name]] or ["sound"]) == [p.diagnosis]
        assert max(abs(residuals)) < 90 and p.point[1] != 0


def test_one_set_of_predictions_is_clearly_nearest_at_both_ends_of_a_double_lift():
    for p in variants("6.p2"):
        lines = {"current": np.array(p.current), "proposed": np.array(p.proposed)}
        lines["blend"] = sum(lines.values()) / 2
        misses = {name: abs(line - p.observed)[[0, -1]] for name, line in lines.items()}
        nearest = misses.pop(p.favoured)
        assert all((other > nearest).all() for other in misses.values())
        assert sum(p.observed) == sum(p.current) == sum(p.proposed) == 5


def test_a_lorenz_curves_index_is_the_librarys():
    for p in variants("6.p3"):
        claims, exposure = np.diff([0, *p.up]), np.diff([0, *p.across])
        assert p.gini == pm.gini(list(claims), list(claims), exposure=list(exposure))


def test_the_paired_standard_error_is_scipys():
    for p in variants("7.p1"):
        assert float(p.error) == pytest.approx(stats.sem(np.array(p.gains, float)))


@pytest.mark.parametrize(
    ("id", "givens"),
    [
        ("6.p1", ["observed", "predicted"]),
        ("6.p2", ["observed", "current", "proposed"]),
        ("6.p3", ["across", "up"]),
        ("4.p1", ["point"]),
    ],
)
def test_alternative_text_gives_the_figures_and_not_the_reading(id, givens):
    problem = find(f"{id}-1")
    text = re.search(r"!\[(.*?)\]\(data:", problem.handout.statement)[1]
    figures = {float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))}
    assert {float(value) for name in givens for value in problem.given[name]} <= figures
    assert not re.search(r"steep|flat|near|above|below|fan|curve|tilt|wide|narrow", text)


def test_coefficients_are_laid_out_as_r_lays_them_out():
    # From printCoefmat in R 4.6, less its trailing spaces.
    printed = """\
            Estimate Std. Error z value Pr(>|z|)
(Intercept) -1.73482    0.05944 -29.186  < 2e-16 ***
arearural   -0.47191    0.07990  -5.906  3.5e-09 ***
areatown    -0.20297    0.07754  -2.618  0.00885 **
alarmyes    -0.04344    0.06687  -0.650  0.51594"""
    rows = [line.split() for line in printed.splitlines()[1:]]
    assert coefficient_table(*([float(row[k]) for row in rows] for k in (1, 2))) == printed


def test_an_order_is_doubted_only_for_a_fall_of_over_two_standard_errors():
    doubted = [p for p in variants("6.w2") if p.reading == "reversal"]
    assert len(doubted) > 5
    for p in doubted:
        claims = 500 * np.array(p.observed_rates, float)
        assert min(np.diff(claims) / np.sqrt(claims[1:] + claims[:-1])) < -2


def test_most_of_the_lapse_mocks_marks_are_for_writing():
    handout = styles()["lapses"].handout
    assert sum(prompt.marks for prompt in handout.written) > 2 * handout.max_score
