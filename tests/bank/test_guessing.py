"""In the problems written to resist guessing, no rule of thumb finds the right answer."""

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import pytest

from missmark.problems.catalogue import find, lesson
from missmark.problems.variants import variant

PROBLEMS = [*lesson(8).problems, *lesson(9).problems, find("6.c7"), find("6.c8")]
VARYING = [problem for problem in PROBLEMS if problem.varies]


@cache
def variants(id):
    return [variant(find(id), seed) for seed in range(100)]


@cache
def likeness(first, second):
    return SequenceMatcher(None, first, second).ratio()


def words(pattern):
    return lambda text, _: len(re.findall(rf"\b(?:{pattern})\b", text, re.I))


FEATURES = {
    "place": lambda text, options: options.index(text),
    "length": lambda text, _: len(text),
    "likeness": lambda text, options: sum(likeness(text, other) for other in options),
    "contrast": words("but|while|whereas|yet"),
    "negation": words("no|not|nothing|neither"),
    "absolutes": words("all|always|never|only|exactly|every"),
    "hedges": words("may|might|about|usually|looks"),
}


@pytest.mark.parametrize("problem", VARYING, ids=lambda problem: problem.id)
def test_no_key_is_right_in_most_variants(problem):
    for prompt in problem.sheet.checked:
        keys = Counter(str(getattr(drawn, prompt.name)) for drawn in variants(problem.id))
        assert max(keys.values()) < 50, prompt.name
        if prompt.kind == "choice":
            assert set(keys) == {option.tag for option in problem.parts[prompt.name].options}


@pytest.mark.parametrize(("id", "name"), [("8.r1", "chosen"), ("9.r1", "action")])
def test_the_recommendation_changes(id, name):
    assert max(Counter(getattr(drawn, name) for drawn in variants(id)).values()) < 65


@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize("drawn", [False, True], ids=["as printed", "drawn"])
def test_no_rank_of_a_feature_beats_chance_by_eight_points(feature, drawn):
    gains = []
    for p in [each for base in VARYING for each in variants(base.id)] if drawn else PROBLEMS:
        for name, part in p.parts.items():
            if part.kind == "choice":
                options = p.prompts[name].options
                texts, key = [*options.values()], options[part.as_answer(p, getattr(p, name))]
                values = {text: FEATURES[feature](text, texts) for text in texts}
                ranked = sorted(values.values())
                # A guesser takes the lowest, second, second highest or highest, tossing for ties.
                picks = [ranked[rank] for rank in (0, 1, -2, -1)]
                hits = [(values[key] == pick) / ranked.count(pick) for pick in picks]
                gains.append(np.array(hits) - 1 / len(texts))
    assert np.mean(gains, axis=0).max() <= 0.08
