"""A quick search, in floating point, for places where two piecewise formulas may differ.

Nested max and min can part on a region too small for a few dozen points to find. Thousands are
tried here at once. Floats decide nothing: each suspect is then checked in careful arithmetic.
"""

import operator
import zlib
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from .constants import constants_in
from .sample_points import Point, is_smooth
from .tree import INVERSES, Node, symbols_in

_TRIED = 8000
_KEPT = 4
_FLOAT_LIMIT = Fraction(10**30)

_FOLDS: dict[str, Callable[..., Any]] = {
    **{"add": operator.add, "mul": operator.mul, "div": operator.truediv, "pow": operator.pow},
    **{"max": np.maximum, "min": np.minimum},
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("abs", "sign", "floor", "exp", "log")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, f"arc{name[1:]}") for name in INVERSES},
    **{"ceiling": np.ceil, "neg": operator.neg, "percent": lambda value: value / 100},
    "pi": lambda: np.float64(np.pi),
}


def suspects(
    answer: Node, key: Node, positive: frozenset[str], integer: frozenset[str]
) -> list[Point]:
    if is_smooth(answer) and is_smooth(key):
        return []
    draw = np.random.default_rng(zlib.crc32(repr(answer).encode()))
    landmarks = [1, 10, *(abs(_float(c)) for c in constants_in(answer) + constants_in(key))]
    columns = {}
    for name in sorted(symbols_in(answer) | symbols_in(key)):
        column = np.where(
            draw.random(_TRIED) < 0.7,
            draw.choice(landmarks, _TRIED) * draw.uniform(-2, 3, _TRIED),
            draw.standard_normal(_TRIED) * 10 ** draw.uniform(-3, 4, _TRIED),
        )
        if name in positive:
            column = np.maximum(abs(column), float(1 / _FLOAT_LIMIT))
        columns[name] = np.ceil(column) if name in integer else column

    with np.errstate(all="ignore"):
        a, b = (_values(tree, columns) + np.zeros(_TRIED) for tree in (answer, key))
        gap, size = abs(a - b), abs(a) + abs(b)
        # Each kind is kept apart, so that rounding noise in one cannot crowd out the others.
        kinds = gap > 1e-3 * (size + 1), gap > 1e-12 * size, np.isnan(a) != np.isnan(b)
    rows = sorted({row for kind in kinds for row in np.flatnonzero(kind)[:_KEPT]})
    return [{name: Fraction(column[row]) for name, column in columns.items()} for row in rows]


def _float(value: Fraction) -> np.float64:
    return np.float64(float(min(max(value, -_FLOAT_LIMIT), _FLOAT_LIMIT)))


def _values(tree: Node, columns: dict[str, Any]) -> Any:
    if tree.op == "symbol":
        return columns[tree.leaf]
    if tree.op == "number":
        return _float(tree.leaf)
    args = [_values(arg, columns) for arg in tree.args]
    if tree.op in _FOLDS:
        return reduce(_FOLDS[tree.op], args)
    return _FUNCTIONS[tree.op](*args) if tree.op in _FUNCTIONS else np.float64("nan")
