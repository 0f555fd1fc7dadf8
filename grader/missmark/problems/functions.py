"""Moved to `kinds`."""

from missmark.problems.kinds.function import Inputs
from missmark.problems.kinds.part import Part

__all__ = ["Inputs", "signature"]


def signature(part: Part) -> str:
    return part.stub()[0].removeprefix("def ").partition(":")[0]
