"""Moved to `kinds`."""

from missmark.problems.kinds.base import Mistakes, Part

__all__ = ["Mistakes", "Part"]
