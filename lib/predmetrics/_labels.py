"""Reads the labels of groups, levels, folds and times as integer codes."""

from contextlib import suppress

import numpy as np

from ._arithmetic import Array, Values
from ._deferred import pd
from ._inputs import is_missing, refuse, require_column


def read_labels(name: str, labels: Values) -> tuple[Array, list]:
    """Each row's label as a code 0, 1, ..., and the distinct labels, in order where they sort."""
    require_column(name, labels)
    if getattr(labels, "ndim", 1) > 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {labels.shape}")
    try:
        codes, found = _factorize(labels)
    except TypeError as error:
        raise ValueError(f"{name} holds something that cannot be a label: {error}") from None
    refuse(name, codes < 0, "has a missing label")
    return codes, found


def _factorize(labels: Values) -> tuple[Array, list]:
    if hasattr(labels, "__array__"):
        is_pandas = hasattr(labels, "factorize")
        codes, found = pd.factorize(labels if is_pandas else np.asarray(labels), sort=True)
        return codes, found.tolist()
    found = [label for label in dict.fromkeys(labels) if not is_missing(label)]
    with suppress(TypeError):
        found = sorted(found)
    code_of = {label: code for code, label in enumerate(found)}
    return np.array([code_of.get(label, -1) for label in labels]), found


def read_times(name: str, times: Values) -> tuple[Array, list]:
    """Each row's time as a code, in time order. Text is refused: "10/1" sorts before "9/1"."""
    codes, distinct = read_labels(name, times)
    ordered = getattr(getattr(times, "dtype", None), "ordered", False)
    if not ordered and (any(isinstance(t, str) for t in distinct) or distinct != sorted(distinct)):
        raise ValueError(
            f"{name} holds text or categories, which may not sort in time order: use numbers, "
            "dates (pandas.to_datetime) or an ordered categorical"
        )
    return codes, distinct
