"""Any value that a student gives, as the JSON that `wire` describes."""

import math
from collections.abc import KeysView, ValuesView
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import mpmath
import numpy
import sympy

from . import limits
from .limits import MAX_CHARACTERS, MAX_ITEMS, Unreadable
from .symbolic import from_sympy
from .tree import Node, number
from .wire import LARGEST, LIMITS

_MAX_BYTES = 20 * MAX_CHARACTERS


def to_data(value: object) -> Any:
    """Encodes a value as JSON. What cannot be an answer becomes data that says why."""
    try:
        data = _encoded(value, nested=False)
        return data if len(repr(data)) <= _MAX_BYTES else _refused("long", value)
    except Unreadable as refusal:
        reasons = {message: reason for reason, message in LIMITS.items()}
        return _refused(reasons.get(str(refusal), "sympy"), value)
    except (Exception, SystemExit):
        return _refused("type", value)


def _refused(reason: str, value: object) -> dict[str, str]:
    return {"unreadable": reason, "type": type.__dict__["__name__"].__get__(type(value))[:40]}


def _encoded(value: Any, nested: bool) -> Any:
    if value is None:
        return _refused("none", value)
    if isinstance(value, bool | numpy.bool_):
        return _refused("truth", value)
    if isinstance(value, str):
        if str.__len__(value) > MAX_CHARACTERS:
            return _refused("long", value)
        return str.encode(value, "utf-8", "replace").decode()
    if isinstance(value, numpy.floating):
        shortest = _encoded(float(str(value)) if value.itemsize < 8 else float(value), nested)
        return (
            {"float32": shortest} if value.itemsize == 4 and type(shortest) is float else shortest
        )
    if isinstance(value, numpy.integer) and not isinstance(value, numpy.timedelta64):
        value = int(value)
    if isinstance(value, float):
        return float.__float__(value) if math.isfinite(value) else _refused("not-finite", value)
    if isinstance(value, int) and int.bit_length(value) <= 53:
        return int.__int__(value)
    if isinstance(value, Decimal):
        if not value.is_finite():
            return _refused("not-finite", value)
        return _encoded(str(value), nested)
    if isinstance(value, int | Fraction):
        return {
            "expression": _packed(number(Fraction(int(value.numerator), int(value.denominator))))
        }
    if isinstance(value, complex):
        return _refused("complex", value)
    if getattr(value, "is_Matrix", False) is True:
        return _items(value, nested) if 1 in value.shape else _refused("table", value)
    if isinstance(value, sympy.Basic) and not hasattr(value, "__iter__"):
        return {"expression": _packed(from_sympy(value))}
    if isinstance(value, mpmath.mpf):
        return _encoded(float(value), nested)
    if (
        hasattr(value, "__array__")
        and hasattr(value, "shape")
        and not isinstance(value, numpy.generic | type)
    ):
        return _array(value, nested)
    if isinstance(value, set | frozenset):
        return {"set": _items(value, nested)}
    if isinstance(value, list | tuple | range | KeysView | ValuesView | sympy.Tuple):
        return _items(value, nested)
    if type(value).__name__ in ("NAType", "NaTType"):
        return _refused("not-finite", value)
    return _refused("function" if callable(value) else "type", value)


def _array(value: Any, nested: bool) -> Any:
    if sum(length != 1 for length in value.shape) > 1:
        return _refused("table", value)
    if math.prod(value.shape) > MAX_ITEMS:
        return _refused("many", value)
    if numpy.ma.is_masked(value):
        return _refused("not-finite", value)
    flat = numpy.asarray(value).ravel()
    if not value.shape or (nested and flat.size == 1):
        return (
            _refused("type", value)
            if hasattr(flat[0], "__len__") and not isinstance(flat[0], str)
            else _encoded(flat[0], True)
        )
    return _items(flat, nested)


def _items(values: Any, nested: bool) -> Any:
    if nested:
        return _refused("table", values)
    items = list(islice(values, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        return _refused("many", values)
    return [_encoded(item, nested=True) for item in items]


def _packed(tree: Node) -> list[Any]:
    if tree.op == "number" and max(abs(tree.leaf.numerator), tree.leaf.denominator) > LARGEST:
        raise Unreadable(limits.TOO_BIG)
    if tree.op in ("number", "symbol"):
        return [tree.op, str(tree.leaf)[: 3 * MAX_CHARACTERS]]
    return [tree.op, *map(_packed, tree.args)]
