"""Lesson 6 and its mock exam, against figures worked out on paper or in R, apart from the bank."""

import math
from functools import cache
from pathlib import Path

import jupytext
import numpy as np
import pandas as pd
import pytest

import predmetrics as pm
from missmark import answer
from missmark.problems.audit import right_answers
from missmark.problems.catalogue import find, lesson
from missmark.problems.exams import find_exam, styles
from missmark.problems.marking import mark
from missmark.study.figures.lesson6 import STRETCHES, simulated_holdout, stretched_plan

# A choice is given by its option's tag.
KEYS = {
    "6.w1": {
        "expected_a": "2, 10, 108",
        "squared_error_a": "44",
        "deviances_a": "4, 4.669674, 0.036811",
        "deviance_a": "8.706485",
        "expected_b": "1, 5, 100",
        "squared_error_b": "102",
        "deviances_b": "2, 0.214852, 0.968240",
        "deviance_b": "3.183091",
        "likelier": "B",
    },
    "6.w2": {
        "order": "2, 4, 1, 5, 6, 3",
        "observed_rates": "0.06, 0.11, 0.17",
        "predicted_rates": "0.04, 0.102, 0.19",
        "lift": "17/6",
        "reading": "wide",
    },
    "6.w3": {
        "ratios": "0.8, 0.4, 1.25, 1.5, 1, 1.6",
        "order": "2, 1, 5, 3, 4, 6",
        "observed_rates": "0.06, 0.144, 0.136",
        "current_rates": "0.1, 0.16, 0.086",
        "proposed_rates": "0.04, 0.158, 0.134",
        "winner": "proposed",
    },
    "6.w4": {
        "exposure_shares": "0.3, 0.7, 0.9, 1",
        "claim_shares": "0.15, 0.51, 0.77, 1",
        "area": "0.371",
        "gini": "0.258",
        "doubled": "same",
    },
    "6.c1": {
        "expected": "0.5, 0.2, 1.2",
        "deviances": "0.386294, 0.4, 0.443302",
        "mean_deviance": "0.409866",
        "rival_is_better": "rows",
    },
    "6.c2": {"block_rate": "0.1", "observed_rates": "0.084, 0.142", "lift": "142/84"},
    "6.c3": {"lift": "166/59", "balance": "1.2", "remedy": "up"},
    "6.c4": {
        "observed_shape": "0.7, 1.05, 1.25",
        "current_shape": "0.9, 1.05, 1.05",
        "proposed_shape": "0.65, 1.05, 1.3",
        "winner": "proposed",
    },
    "6.c5": {"gini": "0.25", "normalised": "25/84", "better_sorter": "yours"},
    "6.c6": {"rate": "0.1", "error": "36", "matching_test": "both"},
    "6.c7": {
        "loss_costs": "450, 240, 600, 180",
        "predicted": "222, 540",
        "observed": "270, 630",
        "fault": "low-low",
    },
    "6.c8": {
        "sort_ratios": "0.8, 0.5, 0.7, 0.6",
        "loss_ratios": "0.54, 0.8",
        "overall": "0.644",
        "reading": "adds-high",
    },
    "6.d1": {"change": "2cM - 2M - 2Y log(c)", "slope": "2(cM - Y)/c", "best_factor": "Y/M"},
    "6.d2": {
        "area": "(1 + q - w)/2",
        "gini": "w - q",
        "gini_from_relativity": "w(1 - w)(r - 1)/(w + (1 - w) r)",
    },
    "6.d3": {"rows_in_training": "(m-1)(K-1)/K", "seen": "1 - 1/K^(m-1)", "more_folds": "worse"},
    "rating": {
        "design": "future",
        "preparation": "leaks",
        "expected_2": "99, 56, 130",
        "rates": "0.1, 0.05, 0.15",
        "pooled_error": "0.014",
        "expected": "100, 100, 36, 54, 108, 72",
        "balance": "1.114894",
        "first_deviance": "0.367424",
        "deviance": "19.15337",
        "likelier": "proposed",
        "halves": "0.0727, 0.1369",
        "gini": "0.21",
        "current_gini": "0.04716",
        "meaning": "order",
        "ratios": "1.1111, 0.8333, 0.5556, 0.4167, 1.6667, 1.25",
        "shares": "0.553435, 0.403189, 0.595745",
        "nearer": "proposed",
    },
}


def as_written(id):
    return styles()[id] if id == "rating" else find(id)


@cache
def variants(id):
    draw = find_exam if id == "rating" else find
    return [draw(f"{id}-{seed}") for seed in range(16)]


def floats(values):
    return np.array(values, dtype=float)


@pytest.mark.parametrize("id", KEYS)
def test_every_key_agrees_with_an_independent_figure(id):
    problem = as_written(id)
    answers = {name: problem.parts[name].as_answer(problem, key) for name, key in KEYS[id].items()}
    outcomes = {name: part.status for name, part in mark(problem, answers).parts.items()}
    assert outcomes == dict.fromkeys(outcomes, "correct")


def test_only_the_function_and_the_recommendation_have_no_figures():
    assert {problem.id for problem in lesson(6).problems} - set(KEYS) == {"6.f1", "6.r1"}


@pytest.mark.parametrize(
    ("id", "part", "given", "mistake"),
    [
        ("6.c1", "deviances", "0.193, 0.2, 0.222", "half-deviance"),
        ("6.c1", "deviances", "1.386, 0, 2.043", "log-term-only"),
        ("6.c1", "deviances", "0.386, 0, 0.443", "skipped-zero-counts"),
        ("6.c1", "deviances", "-0.398, 0.4, -0.713", "base-ten-log"),
        ("6.w2", "order", "2, 4, 5, 1, 3, 6", "sorted-by-outcome"),
        ("6.w2", "observed_rates", "56/800, 53/400, 61/300", "equal-count-bins"),
        ("6.w2", "lift", "4.75", "predicted-for-observed"),
        ("6.w3", "order", "2, 1, 5, 4, 3, 6", "sorted-by-difference"),
        ("6.c2", "observed_rates", "0.09, 0.136", "broken-ties"),
        ("6.w4", "gini", "0.234", "broken-ties"),
        ("6.c5", "gini", "0.125", "area-as-gini"),
        ("6.c5", "gini", "-0.072", "rectangles-for-trapezoids"),
        ("6.c5", "gini", "0.375", "area-under-as-gini"),
        ("6.c1", "mean_deviance", "0.22", "fit-weights-as-eval-weights"),
        ("6.c1", "mean_deviance", "0.42", "exposure-counted-twice"),
        ("6.c2", "block_rate", "0.11", "predicted-for-observed"),
        ("6.c6", "rate", "395/3300", "trained-on-the-future"),
        ("6.c6", "rate", "0.118", "last-period-only"),
        ("6.d3", "seen", "1 - (1/K)^m", "scoring-fitted-values"),
    ],
)
def test_slips_worked_on_paper_are_named(id, part, given, mistake):
    assert mark(find(id), {part: given}).parts[part].mistakes == (mistake,)


def test_the_steps_by_hand_lead_to_the_librarys_results():
    for p in variants("6.w2"):
        expected = np.multiply(p.rate, p.exposure)
        chart = pm.lift_table(p.claims, expected, exposure=p.exposure, bins=3)
        assert [p.observed_rates, p.predicted_rates] == chart.filter(like="rate").T.values.tolist()
    for p in variants("6.w3"):
        plans = np.multiply([p.proposed, p.current], p.exposure)
        chart = pm.double_lift_table(p.claims, *plans, exposure=p.exposure, bins=3)
        by_hand = [p.observed_rates, p.proposed_rates, p.current_rates]
        assert by_hand == chart.filter(like="rate").T.values.tolist()
    for p in variants("6.c2"):
        chart = pm.lift_table(
            p.claims, np.multiply(p.rate, p.exposure), exposure=p.exposure, bins=2
        )
        assert p.observed_rates == chart.observed_rate.tolist()
    for p in variants("6.w4"):
        assert p.gini == pm.gini(p.claims, np.multiply(p.rate, p.exposure), exposure=p.exposure)


def test_the_two_losses_always_disagree_as_the_working_says():
    for p in variants("6.w1"):
        assert (p.squared_error_a < p.squared_error_b) == (p.likelier == "B")


def test_the_raw_figures_of_a_double_lift_always_favour_the_wrong_plan():
    for p in variants("6.c4"):
        misses = {plan: pm.mae(p.observed, p.given[plan]) for plan in ("current", "proposed")}
        assert p.winner == max(misses, key=misses.get)


@pytest.mark.parametrize(
    ("id", "conclusion", "count"),
    [
        ("6.w1", "likelier", 2),
        ("6.w2", "reading", 3),
        ("6.w3", "winner", 2),
        ("6.c3", "remedy", 4),
        ("6.c4", "winner", 2),
        ("6.c5", "better_sorter", 2),
        ("6.c6", "matching_test", 3),
        ("6.r1", "standing", 2),
        ("rating", "likelier", 2),
        ("rating", "preparation", 2),
    ],
)
def test_conclusions_vary(id, conclusion, count):
    assert len({getattr(p, conclusion) for p in variants(id)}) == count


def test_the_exams_forecasts_are_those_of_time_ordered_folds():
    for p in variants("rating"):
        rows = {
            "claims": floats([*p.claims_1, *p.claims_2, *p.claims]),
            "exposure": floats([*p.exposure_1, *p.exposure_2, *p.exposure]),
            "territory": [*"NCSNCSNNCCSS"],
            "year": [1] * 3 + [2] * 3 + [3] * 6,
        }
        cv = pm.cross_validate_poisson(
            rows, count="claims", exposure="exposure", factors=["territory"], folds=3, time="year"
        )
        assert cv.predictions[3:] == pytest.approx(floats([*p.expected_2, *p.expected]))
        assert 6 * cv.per_fold.deviance[3] == pytest.approx(float(p.deviance))


def test_one_slip_in_the_exams_fit_costs_one_mark():
    exam = as_written("rating")
    slipped = exam.assuming({"rates": exam.wrong_values["rates"]["scoring-fitted-values"]})
    parts = mark(exam, right_answers(slipped) | {"rates": "375/3500, 203/3800, 421/2700"}).parts
    assert [name for name, part in parts.items() if part.status != "correct"] == ["rates"]
    assert parts["rates"].mistake == "scoring-fitted-values"
    assert all(parts[name].follow_through for name in ("pooled_error", "deviance", "ratios"))


def test_the_slider_shows_what_its_titles_say():
    claims, _ = simulated_holdout()
    plans = {stretch: stretched_plan(stretch) for stretch in STRETCHES}
    assert min(plans, key=lambda stretch: pm.poisson_deviance(claims, plans[stretch])) == 1
    assert len({round(pm.gini(claims, plan), 6) for plan in plans.values()}) == 1


@pytest.mark.parametrize("seed", [6, 1, 2, 3])
def test_the_leakage_experiments_show_what_the_lesson_says_at_several_seeds(seed):
    notebook = jupytext.read(Path(__file__).parents[2] / "solutions" / "06-rating-plans.md")
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    names = {"np": np, "pd": pd, "pm": pm, "show_table": lambda rows: None}
    for source in code:
        if "simulate(" in source:
            exec(source.replace("RandomState(6)", f"RandomState({seed})"), names)
    helps = {test: rated < flat for test, (flat, rated) in names["results"].items()}
    assert helps == {"Random folds": True, "Grouped folds": False, "New fleets": False}
    random, grouped, all_years, last_year, really = names["ratios"].values()
    assert math.isclose(random, 1, abs_tol=0.005)
    assert math.isclose(grouped, 1, abs_tol=0.005)
    assert 1.1 < all_years < min(last_year, really)


def test_a_function_that_takes_tied_rows_one_by_one_is_told_so():
    def row_by_row(claims, rates, exposures):
        area = passed = 0
        for row in sorted(range(len(rates)), key=lambda row: rates[row]):
            area += exposures[row] * (passed + claims[row] / 2)
            passed += claims[row]
        return 1 - 2 * area / (sum(exposures) * passed)

    assert answer("6.f1", my_gini=row_by_row).parts["my_gini"].mistakes == ("broken-ties",)
