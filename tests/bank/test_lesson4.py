"""Lesson 4's added problems against figures worked apart from the bank, and its variants."""

from collections import Counter

import numpy as np
import pytest

from missmark import answer
from missmark.problems.catalogue import find
from missmark.problems.solution import worked_solution


def variants(id, count=40):
    return [find(f"{id}-{seed}") for seed in range(count)]


def outcome(code, name, given):
    return answer(code, **{name: given}).parts[name]


def choosing(problem, name, tag):
    return outcome(problem.code, name, problem.parts[name].as_answer(problem, tag))


@pytest.mark.parametrize(
    ("id", "name", "given", "mistake"),
    [
        ("4.c1", "complex_sse", "36", "unweighted-groups"),
        ("4.c1", "complex_sse", "48^2", "squared-the-total"),
        ("4.c1", "mse", "416/39", "dof-divisor"),
        ("4.c1", "rmse", "4", "plain-average-of-rmses"),
        ("4.c4", "group_sse", "380^2, 120^2", "squared-the-total"),
        ("4.c6", "rmse", "6.667", "plain-average-of-rmses"),
        ("4.c6", "mae", "2.95", None),
        ("4.c6", "mae", "4.45", "rmse-as-mae"),
        ("4.c6", "group_sse", "540, 1260, 605", None),
        ("4.c6", "rmse", "4.904", None),
        ("4.c6", "rmse", "4.45", "averaging-rmses"),
        ("4.c6", "largest_share", "B", None),
        ("4.c7", "mae_1", "8", None),
        ("4.c7", "mae_2", "6.65", None),
        ("4.c7", "mae_2", "13.3", "stale-total"),
        ("4.c7", "mix_effect", "-2.5", None),
        ("4.c7", "within_effect", "1.15", None),
        ("4.c7", "within_effect", "1.4", "steps-swapped"),
    ],
)
def test_figures_worked_on_paper(id, name, given, mistake):
    result = outcome(id, name, given)
    assert (result.status, result.mistake) == ("incorrect" if mistake else "correct", mistake)


@pytest.mark.parametrize(
    ("id", "name", "conclusions"),
    [
        ("4.w1", "concealed", {"few", "many"}),
        ("4.w2", "positive_group", {"low", "high"}),
        ("4.w3", "cause", {"mix", "model", "both", "masked"}),
        ("4.w4", "high_direction", {"low", "high"}),
        ("4.c2", "cause", {"mix", "model", "both", "masked"}),
        ("4.c5", "within_range_worse", {"yes", "no"}),
        ("4.c6", "largest_share", {"motor", "home", "liability"}),
        ("4.c7", "verdict", {"better", "worse"}),
        ("4.r1", "story", {"mix", "model", "both", "masked"}),
    ],
)
def test_conclusions_vary(id, name, conclusions):
    seen = Counter(getattr(drawn, name) for drawn in variants(id))
    assert set(seen) == conclusions
    assert max(seen.values()) <= 0.75 * seen.total()


def test_keys_agree_with_the_cases_written_out_one_by_one():
    for drawn in variants("4.w1", 10):
        many, few = map(int, drawn.counts)
        large = np.repeat(np.array(drawn.large, float), few // 2)
        errors = np.r_[np.full(many, float(drawn.ordinary)), large]
        assert len(errors) == many + few
        assert float(drawn.mae) == pytest.approx(errors.mean())
        assert float(drawn.rmse) == pytest.approx(np.sqrt(np.mean(errors**2)))
        assert float(drawn.large_sse_share) == pytest.approx(large @ large / (errors @ errors))


def test_variants_leave_nothing_to_luck():
    assert all(drawn.weighted_average_of_rmses != drawn.mae for drawn in variants("4.w1", 10))
    assert all(drawn.mae != drawn.rmse for drawn in variants("4.c3", 10))
    assert all(len(set(drawn.counts_2)) == 2 for drawn in variants("4.c2", 10))
    assert {drawn.mean_residual == 0 for drawn in variants("4.c3", 20)} == {True, False}


def test_the_mix_is_blamed_by_name_only_where_no_group_got_worse():
    for drawn in variants("4.c2", 12):
        worse = any(b > a for a, b in zip(drawn.scores_1, drawn.scores_2, strict=True))
        result = choosing(drawn, "within_group_worse", "pooled")
        assert result.status == "incorrect"
        assert ("mix-as-deterioration" in result.mistakes) != worse
        assert choosing(drawn, "within_group_worse", "yes" if worse else "no").status == "correct"


def test_a_falling_score_can_hide_a_decline_and_a_rising_one_a_gain():
    seen = {(bool(drawn.mae_2 > drawn.mae_1), drawn.verdict) for drawn in variants("4.c7")}
    assert {(False, "worse"), (True, "better")} <= seen


def test_the_model_recommendation_follows_the_variant():
    for drawn in variants("4.r1", 12):
        worse = any(b > a for a, b in zip(drawn.scores_1, drawn.scores_2, strict=True))
        assert ("no reason to rebuild" in worked_solution(drawn)) != worse
