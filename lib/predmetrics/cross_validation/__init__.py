"""Cross-validation of a Poisson GLM: log μ = log exposure + factor effects + numeric terms."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arithmetic import Array, Values
from .._deferred import pd
from .._display import Report, Section
from .._inputs import read_whole, require_matched, require_weights
from .._labels import read_labels, read_times
from .._tables import read_names, read_table, select, select_numbers, take
from ..folds import assign_folds
from ..poisson import exposed_rows, unit_deviances
from .rating_cells import out_of_fold_rates, read_design


class FitWarning(UserWarning):
    """Warns that some rows got no prediction. The result's `failures` names each cause."""


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Report):
    predictions: Array  # out-of-fold expected counts in row order; NaN where there is none
    folds: Array  # each row's fold
    per_fold: "pd.DataFrame"
    pooled: "pd.Series"  # the same scores, over all predicted rows together
    failures: "pd.DataFrame"  # fold, cause, rows, detail
    left_out: int  # rows with no exposure and no claims, which are predicted 0 and have no fold


def cross_validate_poisson(
    data: "pd.DataFrame",
    *,
    count: str,
    exposure: str,
    factors: Sequence[str] = (),
    numeric: Sequence[str] = (),
    folds: int | str | Values,
    group: str | None = None,
    time: str | None = None,
    seed: int = 0,
    weight: str | None = None,
    max_iter: int = 50,
) -> CrossValidation:
    """Predicts each fold's counts from a model fitted to the other folds.

    `folds` gives labels (a column's name, or an array) or a number of folds: random from `seed`,
    keeping each `group` together, or in blocks of `time`. With `time`, only earlier folds train.
    `weight` weights the scores, never the fit. A row that cannot be predicted gets NaN, an entry
    in `.failures` and a FitWarning; the scores leave it out and count it as unpredicted.

    >>> policies = {"claims": [0, 1, 1, 0, 2, 1], "years": [1, 1, 2, 1, 2, 1], "fold": [*"AABBCC"]}
    >>> cv = cross_validate_poisson(policies, count="claims", exposure="years", folds="fold")
    >>> cv.predictions.round(3).tolist()
    [0.667, 0.667, 1.6, 0.8, 0.8, 0.4]
    """
    data, factors, numeric = read_table(data), read_names(factors), read_names(numeric)
    y, x = select_numbers(data, count), select_numbers(data, exposure)
    rows = exposed_rows(y, x, f"count column {count!r}", f"exposure column {exposure!r}")
    if not isinstance(folds, Hashable):
        require_matched(data=data, folds=folds)
        folds = take(folds, rows)
    predictions, data, y, x = np.zeros(len(y)), data[rows], y[rows], x[rows]
    w = None if weight is None else select_numbers(data, weight)
    if w is not None:
        require_weights(f"weight column {weight!r}", w)
    read_whole("max_iter", max_iter, least=1)
    if count in [*factors, *numeric]:
        raise ValueError(f"leakage: the count {count!r} cannot also be a predictor")
    fold, fold_names = _read_folds(data, folds, group, time, seed)
    design = read_design(data, factors, numeric)

    rates, failures = out_of_fold_rates(design, y, x, fold, time is not None, max_iter)
    named = [(fold_names[f], *failure) for f, *failure in failures]
    table = pd.DataFrame(named, columns=["fold", "cause", "rows", "detail"])
    predictions[rows] = x * rates
    per_fold, pooled = _score(y, predictions[rows], w, fold, fold_names)
    if failures:
        summary = f"{pooled.unpredicted:,.0f} of {len(y):,} rows have no prediction or score. "
        warnings.warn(summary + " ".join(_describe(table, 3)), FitWarning, stacklevel=2)
    labels, left_out = per_fold.index.to_numpy()[fold], len(predictions) - len(y)
    if left_out:
        labels = pd.Series(labels, np.flatnonzero(rows)).reindex(range(len(predictions))).to_numpy()
    sections = _sections(per_fold, pooled, table, left_out, time is not None)
    return CrossValidation(sections, predictions, labels, per_fold, pooled, table, left_out)


def _read_folds(data: Any, folds: Any, group: Any, time: Any, seed: int) -> tuple[Array, list]:
    groups, times = (None if name is None else select(data, name) for name in (group, time))
    if isinstance(folds, int | float | np.number):
        k = read_whole("folds", folds, least=2)
        fold = assign_folds(len(data), k, seed=seed, groups=groups, times=times)
        return fold - 1, list(range(1, k + 1))
    where = f"fold column {folds!r}" if isinstance(folds, Hashable) else "folds"
    fold, names = read_labels(where, select(data, folds) if isinstance(folds, Hashable) else folds)
    if len(names) < 2:
        raise ValueError(f"cross-validation needs at least 2 folds, but {where} has 1")
    if groups is not None:
        member, _ = read_labels(f"column {group!r}", groups)
        if pd.Series(fold).groupby(member).nunique().max() > 1:
            raise ValueError(f"leakage: a {group!r} is split between folds in {where}")
    if times is not None:
        moment, _ = read_times(f"column {time!r}", times)
        spans = pd.Series(moment).groupby(fold).agg(["min", "max"]).sort_values("min")
        if (spans["max"].to_numpy()[:-1] >= spans["min"].to_numpy()[1:]).any():
            raise ValueError(f"leakage: folds overlap in {time!r} in {where}")
        return np.argsort(spans.index)[fold], [names[f] for f in spans.index]
    return fold, names


def _score(y: Array, mu: Array, w: Array | None, fold: Array, names: list) -> tuple[Any, Any]:
    """The scores of each fold's predicted rows, and those of all folds together."""
    k = len(names)
    fold = fold + k * np.isnan(mu)  # rows with no prediction are summed apart

    def total(values: Array | None, start: int = 0) -> Array:
        by_fold = np.bincount(fold, values, 2 * k)[start : start + k]
        return np.append(by_fold, by_fold.sum())

    n = total(None)
    weight = n if w is None else total(w)

    def mean(losses: Array) -> Array:
        return total(losses if w is None else w * losses) / np.where(weight > 0, weight, np.nan)

    scores = pd.DataFrame(
        {
            "n": n,
            "unpredicted": total(None, k),
            "observed": total(y),
            "predicted": total(mu),
            "deviance": mean(unit_deviances(y, mu)),
            "rmse": np.sqrt(mean((y - mu) ** 2)),
            "mae": mean(abs(y - mu)),
        }
    )
    index = pd.Index(names, name="fold", tupleize_cols=False)
    return scores.iloc[:-1].set_axis(index), scores.iloc[-1].rename("pooled")


def _sections(per_fold: Any, pooled: Any, failures: Any, left_out: int, forward: bool) -> list:
    scores = per_fold.rename(index=str).head(20)
    scores.loc["pooled (all folds)"] = pooled
    notes = ["Deviance (mean Poisson), RMSE and MAE score the counts of the n predicted rows."]
    if left_out:
        notes.append(f"Rows left out, with no exposure and no claims: {left_out:,}.")
    if forward:
        notes.append("Each fold is predicted from earlier ones, so the first only trains.")
    if len(per_fold) > 20:
        notes.append(f"The first 20 of {len(per_fold):,} folds are shown.")
    sections = [Section("Out-of-fold scores", notes, scores.astype({"n": int, "unpredicted": int}))]
    return sections + [Section("Failures", _describe(failures))] if len(failures) else sections


def _describe(failures: "pd.DataFrame", most: int = 10) -> list[str]:
    """A sentence for each of the first few failures of each cause."""
    shown = failures.groupby("cause").head(most)
    rows, more = shown.itertuples(), len(failures) - len(shown)
    lines = [f"Fold {f.fold}, {f.cause} (rows: {f.rows:,}): {f.detail}." for f in rows]
    return lines + [f"{more:,} more are in .failures."] * bool(more)
