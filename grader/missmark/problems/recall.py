"""Finding the parts that a repeat would test only as recall, since their keys never change."""

from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem


def fixed_parts(problem: Problem) -> list[str]:
    """The typed parts that have the same key in every variant."""
    parts = (part for part in problem.parts.values() if part.typed)
    return [part.name for part in parts if not problem.varies or _reads_nothing(part)]


def _reads_nothing(part: Part) -> bool:
    """Whether the key can be found with no problem to read from."""
    try:
        part.compute(None)
    except AttributeError:
        return False
    return True
