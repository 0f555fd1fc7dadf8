"""No rule of thumb finds the right option, and no key is common enough to be worth learning."""

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import pytest

from missmark.problems.catalogue import find, kind_of, lessons
from missmark.problems.exams import styles
from missmark.problems.recall import fixed_parts
from missmark.problems.variants import variant

BANK = [problem for each in lessons().values() for problem in (*each.problems, *each.drills)]
# Statements all have the same options, and would dilute the rest. They have tests of their own.
PROBLEMS = [problem for problem in (*BANK, *styles().values()) if kind_of(problem.id) != "s"]
VARYING = [problem for problem in PROBLEMS if problem.varies]
SEEDS = 50
SETS = pytest.mark.parametrize("drawn", [False, True], ids=["as printed", "drawn"])


@cache
def variants(problem):
    return [variant(problem, seed) for seed in range(SEEDS)]


@cache
def likeness(first, second):
    return SequenceMatcher(None, first, second).ratio()


def vocabulary(text):
    return set(re.findall(r"[a-z']+", text.lower()))


def words(pattern):
    return lambda text, *_: len(re.findall(rf"\b(?:{pattern})\b", text, re.I))


FEATURES = {
    "place": lambda text, options, ask: options.index(text),
    "length": lambda text, *_: len(text),
    "words": lambda text, *_: len(text.split()),
    "odd length": lambda text, options, ask: abs(len(options) * len(text) - len("".join(options))),
    "likeness": lambda text, options, ask: sum(likeness(text, other) for other in options),
    "shared words": lambda text, options, ask: sum(
        len(vocabulary(text) & vocabulary(other)) for other in options if other != text
    ),
    "shared opening": lambda text, options, ask: sum(each[:3] == text[:3] for each in options),
    "echo": lambda text, options, ask: len(vocabulary(text) & vocabulary(ask)),
    "contrast": words("but|while|whereas|yet"),
    "negation": words("no|not|nothing|neither|none"),
    "absolutes": words("all|always|never|only|exactly|every|must|any"),
    "hedges": words("may|might|can|could|about|usually|should|tends?"),
}


@cache
def questions(drawn):
    """Each choice as its problem's id, its question, its options and the right one's place."""
    found = []
    for p in [each for base in VARYING for each in variants(base)] if drawn else PROBLEMS:
        for name, part in p.parts.items():
            if part.kind == "choice":
                prompt, key = p.prompts[name], part.as_answer(p, getattr(p, name))
                options = tuple(prompt.options.values())
                found.append((p.id, prompt.ask, options, list(prompt.options).index(key)))
    return found


@cache
def measured(ask, options):
    """A row for each option, and a column for each feature."""
    return np.array([[of(text, options, ask) for of in FEATURES.values()] for text in options])


def gain(scores, key, rank):
    """Over chance, for a guesser who takes this rank of the scores and tosses for ties."""
    picked = np.isclose(scores, np.sort(scores, axis=0)[rank])
    return picked[key] / picked.sum(axis=0) - 1 / len(scores)


@pytest.mark.parametrize("problem", VARYING, ids=lambda problem: problem.id)
def test_a_key_that_is_not_known_to_be_fixed_changes_often(problem):
    for prompt in problem.handout.checked:
        keys = Counter(str(getattr(drawn, prompt.name)) for drawn in variants(problem))
        commonest = max(keys.values()) / SEEDS
        if prompt.name in fixed_parts(problem):
            assert commonest == 1, prompt.name
        elif prompt.marks:
            assert commonest <= (0.75 if prompt.options else 0.6), prompt.name


@pytest.mark.parametrize(("id", "name"), [("8.r1", "chosen"), ("9.r1", "action")])
def test_the_recommendation_changes(id, name):
    assert max(Counter(getattr(p, name) for p in variants(find(id))).values()) < 0.7 * SEEDS


@SETS
@pytest.mark.parametrize("rank", [0, 1, -2, -1])
def test_no_rank_of_a_feature_beats_chance_by_eight_points(rank, drawn):
    gains = [gain(measured(ask, options), key, rank) for _, ask, options, key in questions(drawn)]
    by_feature = dict(zip(FEATURES, np.mean(gains, axis=0), strict=True))
    assert {name: each for name, each in by_feature.items() if each > 0.08} == {}


@SETS
def test_nor_does_a_mix_of_features_learned_from_the_other_problems(drawn):
    rows, leanings = [], {}
    for id, ask, options, key in questions(drawn):
        values = measured(ask, options)
        standard = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
        rows.append((id, standard, key))
        leanings[id] = leanings.get(id, 0) + standard[key]
    total = sum(leanings.values())
    gains = [gain(standard @ (total - leanings[id]), key, -1) for id, standard, key in rows]
    assert np.mean(gains) <= 0.08


@SETS
def test_yes_is_right_about_as_often_as_no(drawn):
    said = Counter(re.match(r"\W*\w*", options[key])[0] for *_, options, key in questions(drawn))
    assert 0.42 <= said["No"] / (said["Yes"] + said["No"]) <= 0.58


def test_a_problem_without_variants_is_fixed_throughout():
    assert fixed_parts(find("1.d1")) == ["mse", "shifted_mse", "divisor"]
    assert fixed_parts(find("1.c1")) == ["meaning", "worst_night"]


def test_givens_stored_without_a_situation_keep_the_key_that_they_had():
    stored = type(find("1.c5"))({"clinic": [2, 5], "hospital": [30, 40]}, seed=3)
    assert stored.flu_test == "no"
    assert "that week's recorded temperatures" in stored.prompts["flu_test"].ask
