"""Moved to `missmark.problems.own`."""

from missmark.problems.own import FOLDER, OWN_ID, blaming, find

__all__ = ["FOLDER", "OWN_ID", "blaming", "find"]
