"""Moved to `kinds`."""

from missmark.problems.kinds.part import Mistakes, Part

__all__ = ["Mistakes", "Part"]
