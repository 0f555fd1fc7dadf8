"""Drawing errors on which the ways of getting a median wrong all show."""

from random import Random

from missmark.problems import Problem


def skewed(rng: Random, n: int, large: int = 1) -> list[int]:
    """Distinct sizes, sorted, of which the last `large` stand far out."""
    return sorted(rng.sample(range(1, 13), n - large) + rng.sample(range(30, 90), large))


def tells_apart(problem: Problem, name: str, ignoring: str = "") -> bool:
    """Whether the key and each mistake that this part names all give different answers."""
    wrong = problem.own_mistakes(problem.parts[name])
    values = [getattr(problem, name), *(wrong[each] for each in wrong if each != ignoring)]
    return len(set(values)) == len(values)
