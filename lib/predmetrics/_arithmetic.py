"""The few operations in which exact and float arithmetic differ."""

import math
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ._deferred import sympy

Array: TypeAlias = np.ndarray
Values: TypeAlias = Any  # a list, tuple, NumPy array or pandas Series
Number: TypeAlias = Any  # a SymPy value for exact input, otherwise a float


def is_exact(column: Array) -> bool:
    return column.dtype == object


def divide(top: Any, bottom: Any) -> Any:
    """top / bottom, for numbers or arrays, without letting two ints make a float."""
    exact = is_exact(top) if isinstance(top, np.ndarray) else type(top) is int
    return top * Fraction(1) / bottom if exact else top / bottom


def total(values: Array) -> Any:
    """The sum. SymPy terms are added all at once: one by one takes time that grows as n²."""
    is_sympy = is_exact(values) and not set(map(type, values)) <= {int, Fraction}
    return sympy.Add(*values) if is_sympy else values.sum()


def mean(values: Array, weights: Array | None = None) -> Any:
    if weights is None:
        return divide(total(values), len(values))
    weighted = total(values * weights) if is_exact(values) else np.einsum("i,i", values, weights)
    return divide(weighted, total(weights))


def totals(codes: Array, values: Array) -> Array:
    """The sum of the values that have each code, from 0 up."""
    sums = np.zeros(codes.max() + 1, dtype=values.dtype)
    np.add.at(sums, codes, values)
    return sums


def area(across: Values, up: Values) -> Any:
    """The area under the straight lines that join these points."""
    return total(np.diff(across) * np.add(up[:-1], up[1:])) / 2


def root(value: Number) -> Number:
    return math.sqrt(value) if isinstance(value, float) else sympy.sqrt(value)


def log(values: Array) -> Array:
    return np.frompyfunc(sympy.log, 1, 1)(values) if is_exact(values) else np.log(values)


def rounding(values: Values) -> float:
    """The largest relative error made in storing a decimal in the floats that `values` came in."""
    if not isinstance(values, list | tuple):
        values = np.asarray(values).reshape(-1)
    is_uniform = isinstance(values, np.ndarray) and not is_exact(values)
    types = {values.dtype.type} if is_uniform else set(map(type, values))
    coarsest = next((each for each in (np.float16, np.float32) if each in types), np.float64)
    return float(np.finfo(coarsest).eps) / 2


def blur(column: Array, given: Values) -> Array | int:
    """How far each value may lie from the decimal that was meant, as `given` stored it."""
    return 0 if is_exact(column) else rounding(given) * abs(column)


def comparable(column: Array) -> Array:
    """The column itself, provided that it holds no symbol and so can be put in order."""
    for value in column if is_exact(column) else ():
        if getattr(value, "free_symbols", None):
            raise ValueError(f"this measure orders its values, so it cannot take {value}")
    return column


def result(value: Any) -> Any:
    """A computed value as callers get it: a float or SymPy value, or an array or list of them."""
    if isinstance(value, np.ndarray):
        return list(map(result, value)) if is_exact(value) else value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("the values are too large for floats: rescale them")
        return float(value)
    if type(value) in (int, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    return value if value.free_symbols else sympy.expand(value, log=False)
