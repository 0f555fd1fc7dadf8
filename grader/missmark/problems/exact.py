"""Exact values: givens and keys are SymPy numbers, so that no key depends on binary rounding."""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy
import sympy

Value: TypeAlias = Any  # a SymPy value, text, or a list or dict of them

# What a key's arithmetic may raise when it is fed a wrong value, such as rank 12 of 10.
WRONG_INPUT = (ArithmeticError, LookupError, TypeError, ValueError)


def exact(value: Any) -> Value:
    """The value with every number in it made exact. A float means its decimal: 0.1 is 1/10."""
    if value is None or isinstance(value, str | bool | sympy.Basic):
        return value
    if isinstance(value, Integral):
        return sympy.Integer(int(value))
    if isinstance(value, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, Real | Decimal):
        if not math.isfinite(value):
            return sympy.nan
        # A float's figures past the fifteenth are binary noise.
        return sympy.Rational(f"{value:.15g}" if isinstance(value, float) else str(value))
    if isinstance(value, numpy.generic | numpy.ndarray) and not value.shape:
        return exact(value.item())
    if isinstance(value, dict) or hasattr(value, "columns"):
        return {name: exact(item) for name, item in value.items()}
    return [exact(item) for item in value]


def inexact(value: Value) -> Any:
    """The value with every number in it made an int or a float."""
    if isinstance(value, list):
        return [inexact(item) for item in value]
    if isinstance(value, dict):
        return {name: inexact(item) for name, item in value.items()}
    if isinstance(value, sympy.Expr) and value.is_number:
        return int(value) if value.is_Integer else float(value)
    return value


def four_places(value: Any) -> Any:
    """Round to four places. A float stays a float, and anything else is exact."""
    if isinstance(value, list):
        return [four_places(item) for item in value]
    rounded = round(float(value), 4)
    return rounded if isinstance(value, float) else exact(rounded)


def is_real(value: Value) -> bool:
    """Whether a value can stand as a key: no None, infinity or imaginary part anywhere in it."""
    if isinstance(value, list):
        return all(map(is_real, value))
    if isinstance(value, sympy.Expr):
        return value.is_Rational or not value.has(
            sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I
        )
    return isinstance(value, str)


def to_json(value: Value) -> Any:
    """Givens as JSON, losing nothing."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, list):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[name, to_json(item)] for name, item in value.items()]}
    if not isinstance(value, sympy.Rational):
        raise ValueError(f"a given must be text or a whole, decimal or fractional number: {value}")
    return int(value) if value.q == 1 else {"fraction": [value.p, value.q]}


def from_json(data: Any) -> Value:
    if isinstance(data, list):
        return [from_json(item) for item in data]
    if isinstance(data, dict) and "dict" in data:
        return {name: from_json(item) for name, item in data["dict"]}
    if isinstance(data, dict):
        return sympy.Rational(*data["fraction"])
    return exact(data)


def items(value: Value) -> list[Value]:
    """A list as it is, and a single value as a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]
