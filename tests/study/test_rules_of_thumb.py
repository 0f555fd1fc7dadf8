"""Guessing at exam-style questions from the five values alone, over the whole bank."""

import math
from statistics import mean, median

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from missmark.problems import catalogue
from missmark.problems.exam_style.offers import UNNAMED
from missmark.problems.exam_style.posing import asked_part, pose
from missmark.problems.variants import variant

pytestmark = pytest.mark.xdist_group("rules of thumb")
CHANCE, MOST_GAIN = 0.2, 0.08
SEEDS = range(30)


def number(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


def gaps(value, values):
    return sorted(abs(value - other) for other in values)[1:]


def ratios(value, values):
    logs = [math.log(abs(each) or 1e-9) for each in (value, *values)]
    return gaps(logs[0], logs[1:])


def relatives(value, values):
    """How many others are its double, half, negative, square, root, reciprocal or complement."""
    kin = [2 * value, value / 2, -value, value**2, abs(value) ** 0.5, 1 / (value or 1), 1 - value]
    others = [other for other in values if other != value]
    return sum(any(math.isclose(other, each, rel_tol=0.01) for each in kin) for other in others)


def places(value):
    return len(f"{value:.8f}".split(".")[1].rstrip("0"))


def figures(value):
    return len(f"{abs(value):.8f}".replace(".", "").strip("0"))


MEASURES = {
    "value": lambda v, vs: v,
    "size": lambda v, vs: abs(v),
    "distance from the mean": lambda v, vs: abs(v - mean(vs)),
    "distance from the median": lambda v, vs: abs(v - median(vs)),
    "distance from the midrange": lambda v, vs: abs(2 * v - min(vs) - max(vs)),
    "gap to the nearest": lambda v, vs: gaps(v, vs)[0],
    "gaps to the nearest two": lambda v, vs: sum(gaps(v, vs)[:2]),
    "ratio to the nearest": lambda v, vs: ratios(v, vs)[0],
    "ratios to all": lambda v, vs: sum(ratios(v, vs)),
    "nearest, then central": lambda v, vs: (gaps(v, vs)[0], abs(v - median(vs))),
    "central once outliers go": lambda v, vs: abs(
        v - mean([each for each in vs if ratios(each, vs)[0] < 1] or vs)
    ),
    "decimal places": lambda v, vs: places(v),
    "significant figures": lambda v, vs: figures(v),
    "round, then central": lambda v, vs: (figures(v), abs(v - median(vs))),
    "relatives": relatives,
}


def standings(values):
    """By option, measure and place: the chance that ordering by that measure puts it there."""
    found = np.zeros((5, len(MEASURES), 5))
    for column, measure in enumerate(MEASURES.values()):
        scores = [measure(value, values) for value in values]
        for option, score in enumerate(scores):
            below, tied = sum(each < score for each in scores), scores.count(score)
            found[option, column, below : below + tied] = 1 / tied
    return found


def success(questions):
    """For each rule, "take the k-th by this measure", its share right."""
    won = np.mean([standings(values)[key] for values, key in questions], axis=0)
    return {(name, k + 1): won[at, k] for at, name in enumerate(MEASURES) for k in range(5)}


@pytest.fixture(scope="module")
def posed():
    families = [f for f in catalogue.families() if (part := asked_part(f)) and part.numeric]
    return [*filter(None, (pose(variant(family, seed)) for family in families for seed in SEEDS))]


@pytest.fixture(scope="module")
def questions(posed):
    return [([number(o.text) for o in each.offers], "ABCDE".index(each.key)) for each in posed]


def test_no_rule_of_thumb_beats_chance_by_more_than_eight_points(questions):
    assert len(questions) > 2500
    assert all(values == sorted(set(values)) for values, _ in questions)  # so position is rank
    best, won = max(success(questions).items(), key=lambda rule: rule[1])
    print(f"Over {len(questions)} questions the best rule is {best}, with {won:.1%}.")
    assert won <= CHANCE + MOST_GAIN


def test_a_model_fitted_to_all_the_rules_gains_under_ten_points(questions):
    """It is fitted to half of the questions, and tried on the rest."""
    features = np.array([standings(values).reshape(5, -1) for values, _ in questions])
    keys = np.array([key for _, key in questions])
    model = LogisticRegression(C=0.1, max_iter=500)
    model.fit(np.vstack(features[::2]), np.eye(5)[keys[::2]].ravel())
    won = np.mean((features[1::2] @ model.coef_[0]).argmax(axis=1) == keys[1::2])
    print(f"The fitted model gets {won:.1%}.")
    assert won < CHANCE + 0.1


def test_most_wrong_options_are_explained(posed):
    made_up = mean(sum(offer.why == UNNAMED for offer in each.offers) / 4 for each in posed)
    print(f"{made_up:.1%} of wrong options are made up.")
    assert made_up < 1 / 3


def test_the_rules_would_catch_a_key_that_is_flanked_by_its_mistakes():
    assert success([([-4.0, 2.5, 4.0, 4.7, 16.0], 2)])["value", 3] == 1
