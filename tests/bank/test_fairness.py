"""Answers as candidates give them, marked as an examiner would. The cases are model-labelled."""

from math import log

import pytest

from missmark.problems.catalogue import find
from missmark.problems.marking import mark


def outcome(code, name, typed, **earlier):
    return mark(find(code), {name: typed, **earlier}).parts[name]


RIGHT = {
    ("4.c1", "rmse"): ["$3.225 per case", "322.5 cents", "RMSE is 3.225", "3.2253 (4 dp)"],
    ("4.c1", "mse"): ["10.4 sq dollars", "10.4 $²", "about 10.4"],
    ("4.c1", "complex_sse_percent"): ["69.23% of the total", "69.23 per 100"],
    ("3.w3", "rank"): ["the 9th", "rank 9", "9th of 10", "ninth"],
    ("5.c4", "rate_2"): ["0.5 p.a.", "0.5 claims/car-yr", "50 per 100 car-years", "1 per 2 years"],
    ("2.c6", "highest"): ["13.5 hrs", "13.5h", "810 min"],
    ("3.c6", "exceedances"): ["none", "None", "no exceedances", "0 out of 8"],
    ("5.d1", "predictions_each"): ["exactly once", "1 each", "one"],
    ("6.c3", "lift"): ["2.81x", "2.81 times as high", "2.81-fold", "2.81:1"],
    ("5.w3", "rates_2"): [
        "Rural: 1.5, Urban: 0.5",
        "0.5 (urban), 1.5 (rural)",
        "Urban .5; Rural 1.5",
    ],
    ("5.w2", "fold_means"): ["fold 2 = 0.2, fold 1 = 0.25", "1: 0.25, 2: 0.2"],
    ("2.w2", "middle_ranks"): ["4th and 5th"],
    ("2.w1", "abs_errors"): ["1000, 2000, 2000, 3000, 4000, 5000, 40000 dollars"],
    # Worked from the unrounded data, where the key uses the figures in a table.
    ("7.c1", "dispersion"): ["7.0931"],
    ("7.c2", "gain"): ["7.8473"],
    ("7.c5", "overcharge"): ["91.993"],
}
NOT_RIGHT = {
    ("4.c1", "rmse"): ["3.225k", "3.225 days", "3.225 per 100", "less than 3.225", "3.225 squared"],
    ("4.c1", "mse"): ["10.4 dollars", "root 10.4", "minus 10.4", "10.4 or more"],
    ("3.w3", "rank"): ["9th largest", "1/9th", "9 hundred", "9 thirds", "9 dozen"],
    ("5.c4", "rate_2"): ["0.5/month", "0.5 per 100 car-years", "0.5 a day", "0.5 per claim"],
    ("3.c6", "exceedances"): ["none or one"],
    ("6.c3", "lift"): ["2.81 times higher", "2.81 times 2", "2.81:2", "2.81 per 1000"],
    ("5.w3", "rates_2"): ["Rural 0.5, Urban 1.5", "Rural: 0.5, Town: 1.5", "B: 0.5, A: 1.5"],
}


def cases(table):
    return [(*part, typed) for part, answers in table.items() for typed in answers]


@pytest.mark.parametrize(("code", "name", "typed"), cases(RIGHT))
def test_words_beside_a_right_number_cost_nothing(code, name, typed):
    assert outcome(code, name, typed).status == "correct"


@pytest.mark.parametrize(("code", "name", "typed"), cases(NOT_RIGHT))
def test_words_that_change_the_value_count(code, name, typed):
    assert outcome(code, name, typed).status != "correct"


@pytest.mark.parametrize(
    ("code", "name", "typed", "mistake"),
    [
        ("4.c1", "complex_sse_percent", "69.2", "rounding"),
        ("4.c1", "complex_sse_percent", "6923", "percent-scale"),
        ("2.c6", "highest", "13.5 min", "wrong-unit"),
        ("1.c5", "clinic_ratio", "4/3", "inverted-ratio"),
        ("7.c10", "glm_ratio", "0.728", "inverted-ratio"),
        ("6.c3", "lift", "166 - 59", "lift-as-difference"),
        ("1.c2", "best_shifted_rmse", "sqrt(79/5) - 3", "rmse-less-bias"),
        ("2.c7", "medae", "5.5", "missing-as-zero"),
        ("2.c7", "mae_dollars", "121000/6", "missing-as-zero"),
        ("4.c7", "mix_effect", "6.65 - 9.4", "steps-swapped"),
        ("7.c8", "most_allowed", "605.7", "fractional-count"),
    ],
)
def test_the_likeliest_mistake_is_named(code, name, typed, mistake):
    assert outcome(code, name, typed).mistake == mistake


def test_advice_covers_both_slips_where_one_alone_would_leave_it_wrong():
    message = outcome("4.c1", "complex_sse_percent", "6920").message
    assert "factor of 100" in message and "2 decimal places" in message


def test_a_comma_is_never_silently_thousands():
    assert outcome("4.c1", "rmse", "3,225").status == "unreadable"
    assert outcome("4.c1", "rmse", "3,606", mse="13").status == "unreadable"
    assert "thousands" in outcome("4.c1", "rmse", "3,500").message
    assert outcome("4.c4", "group_sse", "760; 1,440").status == "correct"


def test_a_rounded_figure_is_carried_but_earns_no_other_value():
    assert outcome("4.c1-2", "rmse", "4.335", mse="18.79").status == "correct"
    assert outcome("4.c1-2", "rmse", "4.335", mse="18.7875").status == "incorrect"
    assert outcome("4.c1-2", "rmse", "4.336", mse="18.79").status == "incorrect"


@pytest.mark.parametrize(
    "logarithm",
    [
        lambda y, mu: round(log(round(y / mu, 4)), 4),
        lambda y, mu: round(log(y), 4) - round(log(mu), 4),
    ],
)
def test_logarithms_to_four_places_earn_the_deviances_marks(logarithm):
    for seed in range(40):
        problem = find(f"6.w1-{seed}")
        rows = zip(map(float, problem.claims), map(float, problem.expected_a), strict=True)
        total = sum(2 * ((y and y * logarithm(y, mu)) - y + mu) for y, mu in rows)
        assert mark(problem, {"deviance_a": f"{total:.2f}"}).score == 2
        assert mark(problem, {"deviance_a": f"{total + 0.08:.2f}"}).score == 0


def test_rounding_is_carried_through_an_answer_that_needed_none_of_its_own():
    working = {"abs_errors": "0.2, 0.2667, 0.2", "weighted_losses": "0.2, 0.8001, 1.2"}
    assert outcome("5.w2", "numerator", "2.2001", **working).status == "correct"


def test_a_slip_in_optional_working_costs_one_part_and_no_more():
    answers = {"group_sse": "90, 160", "sse": "250", "mse": "2.5", "large_sse_percent": "64"}
    marked = mark(find("4.w1"), answers).parts
    assert (marked["mse"].marks, marked["large_sse_percent"].marks) == (0, 1)
