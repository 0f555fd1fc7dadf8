"""Drawing variants whose keys can be told from every named mistake."""

from collections.abc import Iterator
from random import Random
from typing import TypeVar

from missmark.errors import MissmarkError
from missmark.problems.exact import is_real
from missmark.problems.problem import Problem

MOST_DRAWS = 500
SEEDS = range(1000, 100_000)
P = TypeVar("P", bound=Problem)


def variant(problem: P, seed: int) -> P:
    """The variant that a seed always gives. Without `draw`, only the options move."""
    make = type(problem)
    if not problem.varies:
        return make(seed=seed)
    rng = Random(f"{problem.id}/{seed}")
    original = make()
    flaw = "`acceptable` refused it, or it was the same as `givens`"
    for _ in range(MOST_DRAWS):
        drawn = make(original.draw(rng), seed)
        if drawn.given != original.given and drawn.acceptable():
            flaw = next(flaws(drawn), "")
            if not flaw:
                return drawn
    raise MissmarkError(
        f"Problem {problem.id} gave no usable variant in {MOST_DRAWS} draws. Last fault: {flaw}."
    )


def fresh(problem: P, rng: Random) -> P:
    """Draw a variant at random."""
    return variant(problem, rng.choice(SEEDS))


def flaws(problem: Problem, *, allow_luck: bool = False) -> Iterator[str]:
    """What would let a named mistake pass. Luck is a mistake that gives exactly the key."""
    for name, part in problem.parts.items():
        if not part.typed:
            continue
        key = problem.value_of(part)
        if not is_real(key):
            yield f"the key of {name} is no real number ({key}). Look for a division by zero"
            continue
        for mistake, wrong in problem.wrong_values[name].items():
            lucky = allow_luck and wrong == key
            if not lucky and part.confuses(problem, wrong):
                yield f"{mistake} gives {wrong} for {name}, too close to the key {key}"
