"""The values that two named mistakes give together, one in each of two steps."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

from missmark.problems.exact import WRONG_INPUT, Value, exact
from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem


def double_slips(problem: Problem, asked: Part) -> Iterator[tuple[tuple[str, str], Value]]:
    """Each pair of mistakes that both change the asked part, and its value after them."""
    names = list(problem.parts)
    steps = [problem.parts[name] for name in names[: names.index(asked.name) + 1]]
    felt = problem.wrong_values[asked.name]
    for earlier, later in combinations((step for step in steps if step.numeric), 2):
        carried = (felt.keys() & problem.wrong_values[earlier.name]) - asked.mistakes.keys()
        for first, second in product(earlier.mistakes, later.mistakes):
            if first in carried and second in felt and first not in later.mistakes:
                slipped = {earlier.name: problem.wrong_values[earlier.name][first]}
                with suppress(*WRONG_INPUT):
                    value = exact(later.mistakes[second](problem.assuming(slipped)))
                    if value is not None:
                        both = problem.assuming(slipped | {later.name: value})
                        yield (first, second), both.value_of(asked)
