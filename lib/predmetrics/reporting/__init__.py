"""One call that reports on a table of predictions: scope, averages, tail and breakdowns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._arithmetic import Array, Number, Values
from .._deferred import pd
from .._display import Report, Section, number, percent
from .._tables import read_names, read_table
from ..averages import bias, decompose, mae, medae, rmse, weighted_mean
from ..tails import Side, read_side
from . import breakdowns
from .cases import FEW, Cases, read_cases


def report(
    data: "pd.DataFrame",
    *,
    observed: str,
    predicted: str,
    weight: str | None = None,
    group: str | Sequence[str] | None = None,
    threshold: Number | None = None,
    side: Side = "both",
    time: str | None = None,
    baseline: str | None = None,
    ranges: Values | None = None,
    units: str | None = None,
    validation: str | None = None,
) -> Report:
    """Reports on the errors, observed minus predicted, of the named columns.

    `threshold` and `side` say which errors are harmful, as in `exceedance`. `baseline` is a column
    of rival predictions. `ranges` are cut points for the predictions. `units` and `validation`
    (how these rows were kept from the fit) are words for the reader.

    >>> visits = {"seen": [12, 15, 9, 20], "forecast": [10, 16, 6, 22]}
    >>> scores = report(visits, observed="seen", predicted="forecast").tables["Average error"]
    >>> float(scores.loc["MAE", "model"])
    2.0
    """
    read_side(side)
    units = units or f"units of {observed}"
    cases = read_cases(read_table(data), [observed, predicted, weight, baseline], units)
    sections = [
        _scope(cases, observed, predicted, weight, validation),
        _averages(cases),
        breakdowns.quantiles(cases),
        breakdowns.tail(cases, threshold, side),
        breakdowns.largest(cases),
        breakdowns.by_range(cases, ranges),
        *(breakdowns.by_group(cases, name) for name in read_names(group)),
    ]
    if time is not None:
        sections.append(breakdowns.by_period(cases, time, read_names(group)))
    return Report([*sections, _LIMITS])


_LIMITS = Section(
    "What this does not show",
    [
        "These figures describe these rows. They promise nothing about new cases, and a breakdown "
        "says where error lies, not why.",
        "They do not show that better accuracy would lead to better decisions, or that the model "
        "is fair or its intervals calibrated.",
        "Add what the table cannot tell: when predictions were made and what was known then, "
        "which cases were included, any transform or censoring, and where any weights came from.",
    ],
)


def _scope(cases: Cases, observed: str, predicted: str, weight: Any, validation: Any) -> Section:
    notes = [
        f"{predicted!r} is scored against {observed!r} on {len(cases.y):,} rows, in {cases.units}.",
        "An error is observed minus predicted, so a positive error is a prediction that was low.",
        "Every row counts equally."
        if weight is None
        else f"Means and shares are weighted by {weight!r}. MedAE, quantiles and exceedances "
        "count each row once.",
        f"Validation: {validation}"
        if validation
        else "Validation is not stated. If these rows helped to fit or tune the model, the scores "
        "flatter it.",
    ]
    if cases.left_out:
        caution = "If the rows left out are the hard ones, every score is biased."
        notes.insert(1, f"Rows left out of every score: {'; '.join(cases.left_out)}. {caution}")
    return Section("Scope", notes)


def _averages(cases: Cases) -> Section:
    y, p, w = cases.y, cases.p, cases.w

    def scores(prediction: Any) -> dict[str, float]:
        return {
            "RMSE": rmse(y, prediction, sample_weight=w),
            "MAE": mae(y, prediction, sample_weight=w),
            "MedAE": medae(y, prediction),
            "Bias": bias(y, prediction, sample_weight=w),
        }

    centre, parts = weighted_mean(y, w), decompose(y, p, sample_weight=w)
    rival = centre if cases.baseline is None else cases.baseline
    table = pd.DataFrame({"model": scores(p), "baseline": scores(rival)})
    model, base = table.model[:3], table.baseline[:3]
    tied = np.isclose(model, base, rtol=1e-9, atol=0)
    verdicts = {"better": ~tied & (model < base), "the same": tied, "worse": ~tied & (model > base)}
    said = [f"{word} on {', '.join(model.index[on])}" for word, on in verdicts.items() if on.any()]
    notes = [f"Against the baseline, the model is {'; '.join(said)}."]
    if cases.baseline is None:
        table.loc["Bias", "baseline"] = 0.0  # by construction, but for rounding
        notes.append(f"The baseline always predicts these rows' own mean, {number(centre)}.")
    if parts.mse > 0:
        notes.append(
            f"MSE is {number(parts.mse)} in squared units: {percent(parts.bias**2 / parts.mse)} of "
            "it is squared bias, and the rest is the variance of the errors."
        )
    if np.isin(y, [0, 1]).all() and ((p >= 0) & (p <= 1)).all():
        notes.append("Outcomes are 0 or 1, so for probabilities MSE is the Brier score.")
    if len(y) < FEW:
        notes.append(f"With fewer than {FEW} rows, scores are unstable and no interval is given.")
    else:
        e = y - p
        intervals = {
            "RMSE": np.sqrt(np.maximum(_interval(e**2, w), 0)),
            "MAE": np.maximum(_interval(abs(e), w), 0),
            "Bias": _interval(e, w),
        }
        ends = pd.DataFrame(intervals, index=["model_low", "model_high"]).T
        table = table.join(ends)[["model", *ends, "baseline"]]
        notes.append(
            "Low to high is a rough 95% interval (normal approximation, independent rows). Heavy "
            "tails, repeated subjects or time trends make it too narrow."
        )
    return Section("Average error", notes, table)


def _interval(losses: Array, w: Array | None) -> Array:
    """mean ± 1.96 × √Σ[w(loss - mean)]² / Σw."""
    share, centre = 1 / len(losses) if w is None else w / w.sum(), weighted_mean(losses, w)
    return centre + np.array([-1.96, 1.96]) * np.sqrt(((share * (losses - centre)) ** 2).sum())
