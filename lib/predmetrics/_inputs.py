"""Reads what callers pass, or refuses it by name.

Numbers become one-dimensional arrays that are either all float64 or all exact (dtype object,
holding int, Fraction or SymPy values), so a formula written on arrays serves both.
"""

import array
import numbers
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ._arithmetic import Array, Values, is_exact

# An argument's name means the same in every function.
_WEIGHTS = {"sample_weight", "weights"}
_OPTIONAL = {*_WEIGHTS, "exposure"}
_PREDICTIONS = {"y_pred", "y_pred_a", "y_pred_b", "key"}


def read(**inputs: Values) -> list[Any]:
    """Matched columns of finite numbers: exact if all are exact, and otherwise all floats."""
    given = {name: v for name, v in inputs.items() if v is not None or name not in _OPTIONAL}
    single = {name: [given[name]] for name in given if _serves_every_row(name, given[name])}
    columns = {name: read_column(name, values) for name, values in (given | single).items()}
    require_matched(**given)
    if not all(map(is_exact, columns.values())):
        columns = {name: as_floats(name, column) for name, column in columns.items()}
    for name in _WEIGHTS.intersection(columns):
        require_weights(name, columns[name])
    n = len(next(iter(columns.values())))
    columns |= {name: np.broadcast_to(columns[name], n) for name in single}
    return [columns.get(name) for name in inputs]


def read_pairs(y_true: Values, y_pred: Values, sample_weight: Values | None = None) -> list[Any]:
    """Observed values, predictions and weights (None for equal weights)."""
    return read(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)


def read_whole(name: str, value: Any, *, least: int) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}")
    return int(value)


def as_floats(name: str, column: Array) -> Array:
    try:
        floats = column.astype(float, copy=False)
    except (TypeError, OverflowError) as error:
        raise ValueError(f"{name} cannot be mixed with floats: {error}") from None
    refuse(name, ~np.isfinite(floats), "has a missing (NaN) or infinite value")
    return floats


def require_matched(**inputs: Values) -> None:
    """Refuses unequal lengths and unequal pandas indexes, since rows pair up by position."""
    given = {name: values for name, values in inputs.items() if is_column(values)}
    if len({len(values) for values in given.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(values)}" for name, values in given.items())
        raise ValueError(f"unequal lengths: {lengths}")
    indexed = [name for name, values in given.items() if hasattr(values, "iloc")]
    for name in indexed[1:]:
        if not given[name].index.equals(given[indexed[0]].index):
            raise ValueError(
                f"misaligned indexes: {indexed[0]} and {name} label their rows differently. "
                "Align them with .reindex(), or pass .to_numpy() to pair them by position"
            )


def require_nonnegative(name: str, column: Array) -> None:
    refuse(name, surely(np.less, column, 0), "has a negative value")


def require_weights(name: str, weights: Array) -> None:
    require_nonnegative(name, weights)
    if (weights == 0).all():
        raise ValueError(f"{name} is all zero: a weighted mean needs a positive total weight")


def require_column(name: str, values: Values) -> None:
    if not is_column(values):
        raise ValueError(f"{name} must be a list, array or Series, not {type(values).__name__}")
    if len(values) == 0:
        raise ValueError(f"{name} is empty")


def refuse(name: str, faulty: Array, fault: str) -> None:
    if faulty.any():
        where = f" at position {faulty.argmax()} ({faulty.sum():,} of {len(faulty):,} values)"
        raise ValueError(f"{name} {fault}{where if len(faulty) > 1 else ''}")


def is_missing(value: Any) -> bool:
    """Whether this is None, or a value such as NaN or pandas.NA that does not equal itself."""
    return value is None or (value != value) is not False and (value != value) is not np.False_


def surely(compare: np.ufunc, column: Array, bound: int) -> Array:
    """Where a comparison is known to hold. It is not known for most symbols."""
    if not is_exact(column):
        return compare(column, bound)
    return np.equal(compare(column, bound, dtype=object), True)


def is_column(values: Any) -> bool:
    is_ordered = hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping | Set)
    return is_ordered and getattr(values, "ndim", 1) > 0


def _serves_every_row(name: str, value: Any) -> bool:
    is_number = not hasattr(value, "__iter__") or getattr(value, "ndim", 1) == 0
    return name == "threshold" or (name in _PREDICTIONS and is_number)


def read_column(name: str, values: Values) -> Array:
    require_column(name, values)
    if hasattr(values, "__array__"):
        if isinstance(values, np.ma.MaskedArray):
            refuse(name, np.ma.getmaskarray(values), "has a missing (masked) value")
        values = np.asarray(values)
        if values.size != len(values):
            raise ValueError(
                f"{name} must be one-dimensional, not of shape {values.shape}: "
                "score each output on its own, or flatten them to pool them"
            )
        values = values.reshape(-1)
        if values.dtype.kind in "biuf":
            return values
        if values.dtype.kind != "O":
            raise ValueError(f"{name} must hold real numbers, not {values.dtype.name} values")
    if isinstance(next(iter(values)), float):
        with suppress(TypeError, OverflowError):  # the slow path below names the culprit
            return np.frombuffer(array.array("d", values))
    if not (types := set(map(type, values))) <= {int, Fraction, float}:
        # One stray cell turns a file's whole column to text, so blame that before any numeral.
        for position, value in enumerate(values):
            if isinstance(value, str) and not value.lstrip("-").replace(".", "", 1).isdigit():
                _number(name, position, value)
        values = [_number(name, position, value) for position, value in enumerate(values)]
        types = set(map(type, values))
    column = np.fromiter(values, object, len(values))
    return as_floats(name, column) if float in types else column


def _number(name: str, position: int, value: Any) -> Any:
    if getattr(value, "is_Rational", False):
        return value.p if value.q == 1 else Fraction(value.p, value.q)
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Fraction) or (isinstance(value, Decimal) and value.is_finite()):
        return Fraction(value)
    is_bare_array = isinstance(value, np.ndarray) and value.ndim == 0
    if isinstance(value, float | np.floating) or is_bare_array or getattr(value, "is_Float", False):
        return float(value)
    is_sympy = hasattr(value, "free_symbols") and hasattr(value, "as_coeff_Mul")
    if is_sympy and (value.free_symbols or value.is_real):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise ValueError(f"{name} must be one-dimensional, but holds a {type(value).__name__}")
    fault = "a missing value" if is_missing(value) else "something that is not a real number"
    raise ValueError(f"{name} has {fault} at position {position}: {value!r}")
