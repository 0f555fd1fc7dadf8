"""A workbook on judging predictions, with an autograder."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the command line starts without SymPy or IPython.
_HOMES = {
    "answer": "study.session",
    "hint": "study.session",
    "solution": "study.session",
    "self_mark": "study.session",
    "score": "study.session",
    "data": "study.session",
    "drill": "study.practice.notebook",
    "exam": "study.practice.notebook",
    "progress": "study.practice.notebook",
    "judge_number": "answers",
    "equivalent": "answers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'missmark' has no attribute {name!r}")
    return getattr(import_module(f"missmark.{_HOMES[name]}"), name)
