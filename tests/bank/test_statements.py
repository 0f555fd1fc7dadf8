"""The pools of true and false statements, and the questions that are drawn from them."""

import re
from collections import Counter

import numpy as np
import pytest

from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.problems.variants import variant

FAMILIES = [each for each in catalogue.families() if catalogue.kind_of(each.id) == "s"]
STATEMENTS = [statement for family in FAMILIES for statement in family.pool]


def test_every_skill_has_a_pool_of_three_true_and_three_false():
    assert [family.skill for family in FAMILIES] == list(catalogue.skills())
    for family in FAMILIES:
        assert min(sum(each.true is truth for each in family.pool) for truth in (True, False)) >= 3
    assert len({each.text for each in STATEMENTS}) == len(STATEMENTS)


def test_only_false_statements_name_mistakes_and_those_are_explained():
    for each in STATEMENTS:
        assert not each.mistake or (not each.true and catalogue.mistake(each.mistake).advice)


@pytest.mark.parametrize(
    "pattern",
    [
        r"^.{78}",
        r"\b(can|may|could|might)\b",
        r"\b(tends?|usually|about|suggests?)\b",
        r"\b(always|never|every|all|only|any|must)\b",
        r"\b(not|no|never|can't)\b",
        r"\b(same|unchanged)\b",
        r"\b(shows?|means)\b",
        r"\d",
        r",",
    ],
)
def test_neither_length_nor_wording_tells_true_from_false(pattern):
    agrees = [bool(re.search(pattern, each.text)) == each.true for each in STATEMENTS]
    assert abs(np.mean(agrees) - 0.5) <= 0.08


def test_each_letter_is_right_equally_often_and_each_place_is_true_half_the_time():
    drawn = [variant(family, seed) for family in FAMILIES for seed in range(25)]
    assert all(
        0.16 < count / len(drawn) < 0.24 for count in Counter(p.which for p in drawn).values()
    )
    truths = np.mean([[each.true for each in p.shown] for p in drawn], axis=0)
    assert np.allclose(truths, 0.5, atol=0.05)


@pytest.mark.parametrize("seed", range(30))
def test_an_option_is_marked_by_its_words_and_a_wrong_one_names_what_was_misjudged(seed):
    problem = variant(FAMILIES[seed], seed)
    shown = dict(zip(["I", "II", "III"], problem.shown, strict=True))
    true = {numeral for numeral, each in shown.items() if each.true}
    *listed, _ = problem.prompts["which"].options.items()
    claims = {letter: set(re.findall(r"\bI+\b", text)) for letter, text in listed}
    for letter, claimed in claims.items():
        outcome = mark(problem, {"which": letter}).parts["which"]
        assert (outcome.status == "correct") == (claimed == true)
        explained = {numeral for numeral, each in shown.items() if each.reason in outcome.message}
        assert explained == claimed ^ true
    last = mark(problem, {"which": "E"}).parts["which"]
    assert (last.status == "correct") == (true not in claims.values())
    assert last.status == "correct" or all(each.reason in last.message for each in shown.values())
