"""Moved to `kinds`."""

from missmark.problems.kinds.base import Part
from missmark.problems.kinds.function import Inputs

__all__ = ["Inputs", "signature"]


def signature(part: Part) -> str:
    return part.stub()[0].removeprefix("def ").partition(":")[0]
