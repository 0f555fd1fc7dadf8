"""The few operations in which exact and float arithmetic differ."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray
Values: TypeAlias = Any  # a list, tuple, NumPy array or pandas Series
Number: TypeAlias = Any  # a SymPy value for exact input, otherwise a float

BLOCK = 2**15


def is_exact(column: Array) -> bool:
    return column.dtype == object


def divide(top: Any, bottom: Any) -> Any:
    """top / bottom, for numbers or arrays, without letting two ints make a float."""
    exact = is_exact(top) if isinstance(top, np.ndarray) else type(top) is int
    return top * Fraction(1) / bottom if exact else top / bottom


def total(values: Array) -> Any:
    """The sum. SymPy terms are added all at once: one by one takes time that grows as n²."""
    if not is_exact(values) or set(map(type, values)) <= {int, Fraction}:
        return values.sum()
    import sympy

    return sympy.Add(*values)


def mean(values: Array, weights: Array | None = None) -> Any:
    if weights is None:
        return divide(total(values), len(values))
    return divide(total(values * weights), total(weights))


def mean_loss(loss: Callable[[Array, Array], Array], y: Array, p: Array, w: Array | None) -> Number:
    """Σw·loss(y, p) / Σw, summed in blocks that fit the processor's cache."""
    summed, kind = 0, object if is_exact(y) else float
    for start in range(0, len(y), BLOCK):
        rows = slice(start, start + BLOCK)
        losses = loss(y[rows].astype(kind, copy=False), p[rows].astype(kind, copy=False))
        summed += total(losses if w is None else w[rows] * losses)
    return result(divide(summed, len(y) if w is None else w.sum(dtype=kind)))


def totals(codes: Array, values: Array, size: int) -> Array:
    """The sum of the values that have each code, 0 to size - 1."""
    if not is_exact(values):
        return np.bincount(codes, values, size)
    sums = np.zeros(size, dtype=object)
    np.add.at(sums, codes, values)
    return sums


def root(value: Number) -> Number:
    if isinstance(value, float):
        return math.sqrt(value)
    import sympy

    return sympy.sqrt(value)


def log(values: Array) -> Array:
    if not is_exact(values):
        return np.log(values)
    import sympy

    return np.frompyfunc(cache(sympy.log), 1, 1)(values)


def surely(compare: np.ufunc, column: Array, bound: int) -> Array:
    """Where a comparison is known to hold. It is not known for most symbols."""
    if not is_exact(column):
        return compare(column, bound)
    return np.equal(compare(column, bound, dtype=object), True)


def rounding(values: Values) -> float:
    """The largest relative error made in storing a decimal in the floats that `values` came in."""
    if not isinstance(values, list | tuple):
        values = np.asarray(values).reshape(-1)
    is_uniform = isinstance(values, np.ndarray) and not is_exact(values)
    types = {values.dtype.type} if is_uniform else set(map(type, values))
    coarsest = next((each for each in (np.float16, np.float32) if each in types), np.float64)
    return float(np.finfo(coarsest).eps) / 2


def require_comparable(*columns: Array) -> None:
    for column in filter(is_exact, columns):
        for value in column:
            if getattr(value, "free_symbols", None):
                raise ValueError(f"this measure orders its values, so it cannot take {value}")


def result(value: Any) -> Number:
    """A computed number as callers get it: a Python float, or a SymPy value."""
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("the values are too large for floats: rescale them")
        return float(value)
    import sympy

    if type(value) in (int, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if value.free_symbols or all(map(_is_expanded, sympy.Add.make_args(value))):
        return value
    return sympy.expand(value, log=False)


def _is_expanded(term: Any) -> bool:
    """A number, or a multiple of a number's logarithm. Finding this out is far quicker."""
    rest = term.as_coeff_Mul()[1]
    return bool(rest.is_Rational or (rest.is_Function and rest.args[0].is_Rational))


def results(values: Array) -> Values:
    """Computed numbers as callers get them: a float array, or a list of SymPy values."""
    return [result(value) for value in values] if is_exact(values) else values
