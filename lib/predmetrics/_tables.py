"""Reads a table, and picks out its columns and rows."""

from collections.abc import Hashable, Iterable
from itertools import compress
from typing import Any

import numpy as np

from ._arithmetic import Array, Values
from ._deferred import pd
from ._inputs import as_floats, is_column, read_column


def read_table(data: Any) -> "pd.DataFrame":
    """A pandas DataFrame, from one, from a dict of columns, or from an Arrow or Polars table."""
    return data.to_pandas() if hasattr(type(data), "to_pandas") else pd.DataFrame(data)


def select(data: Any, name: Hashable) -> Values:
    """The column of a DataFrame that has this name."""
    if not isinstance(name, Hashable):
        raise ValueError(f"expected the name of a column, not a {type(name).__name__}")
    found = list(data.columns).count(name)
    if found != 1:
        names = ", ".join(map(repr, data.columns[:30]))
        raise ValueError(f"{found or 'no'} columns are named {name!r}; the data has {names}")
    return data[name]


def select_numbers(data: Any, name: Hashable) -> Array:
    return as_floats(f"column {name!r}", read_column(f"column {name!r}", select(data, name)))


def take(values: Values, rows: Array | slice) -> Values:
    """These rows of a column, before it is read: the others may hold anything, such as 0/0."""
    if isinstance(rows, slice) or not is_column(values):
        return values
    is_array = hasattr(values, "__array__")
    return np.asanyarray(values)[rows] if is_array else list(compress(values, rows))


def read_names(names: Any) -> list[Any]:
    """None, one column name or several, as a list."""
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(names)
    return [] if names is None else [names]
