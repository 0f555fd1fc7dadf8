"""Lesson 6's plots."""

from collections.abc import Sequence
from functools import cache
from math import exp, lgamma, log
from typing import Any

import numpy as np

import predmetrics as pm
from missmark.study.figures import BLUE, GREY, INK, ORANGE, RED, picture

FREQUENCY = "Claims per policy-year"
STRETCHES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2)
PALE_BLUE = "#CFE5F3"
LINES = {
    "Observed": ("o-", INK),
    "Predicted": ("s--", BLUE),
    "Proposed": ("s--", BLUE),
    "Current": ("^:", RED),
}


@picture(
    "Two Poisson distributions. Six claims more than expected is far out in the tail when 2 are "
    "expected, and near the middle when 100 are.",
    columns=2,
    size=(8, 3.1),
)
def the_same_miss(panels: Any, miss: int = 6) -> None:
    cases = (2, range(11), "is hard to believe"), (100, range(70, 131), "is routine")
    for axes, (mean, counts, verdict) in zip(panels, cases, strict=True):
        chances = {y: 100 * exp(y * log(mean) - mean - lgamma(y + 1)) for y in counts}
        seen = mean + miss
        axes.bar(counts, chances.values(), color=[RED if y == seen else PALE_BLUE for y in counts])
        axes.annotate(
            f"{seen} observed",
            (seen, chances[seen]),
            (0.8, 0.88),
            textcoords="axes fraction",
            ha="center",
            arrowprops={"arrowstyle": "->"},
        )
        axes.set(
            title=f"Expect {mean}: a miss of {miss} {verdict}",
            xlabel="Number of claims",
            ylabel="Probability (%)",
        )


def _draw_bins(axes: Any, series: dict[str, Sequence[Any]]) -> None:
    for name, rates in series.items():
        style, colour = LINES[name]
        bins = range(1, len(rates) + 1)
        axes.plot(bins, np.array(rates, dtype=float), style, color=colour, label=name)
    axes.margins(y=0.15)
    axes.set(xticks=bins, ylabel=FREQUENCY, ylim=(0, None))


@picture(
    "Observed and predicted frequency in three bins. Both rise, but the predictions start below "
    "the observed frequency and end above it.",
    size=(7, 3.2),
)
def quantile_chart(axes: Any, observed: Sequence[Any], predicted: Sequence[Any]) -> None:
    _draw_bins(axes, {"Observed": observed, "Predicted": predicted})
    axes.legend(loc="upper left")
    axes.set(
        title="The plan has the right order, but too steep a slope",
        xlabel="Bin of equal exposure, lowest predicted frequency first",
    )


@picture(
    "Observed frequency and two plans' predictions in three bins. In the first and last bins the "
    "proposed plan is much nearer the observed frequency than the current plan is.",
    size=(7, 3.2),
)
def double_lift_chart(
    axes: Any, observed: Sequence[Any], current: Sequence[Any], proposed: Sequence[Any]
) -> None:
    _draw_bins(axes, {"Observed": observed, "Current": current, "Proposed": proposed})
    axes.legend(loc="lower right")
    axes.set(
        title="Where the plans disagree, the claims side with the proposed one",
        xlabel="Bin of equal exposure, lowest ratio of proposed to current first",
    )


def _draw_lorenz(axes: Any, across: Any, up: Any, style: str) -> None:
    across, up = (100 * np.array(shares, dtype=float) for shares in (across, up))
    axes.plot([0, 100], [0, 100], "--", color=GREY, label="One rate for all")
    axes.fill_between(across, up, across, color=PALE_BLUE)
    axes.plot(across, up, style, color=BLUE, label="The plan", clip_on=False)
    axes.set(
        xlabel="Share of exposure (%), lowest prediction first",
        ylabel="Share of observed claims (%)",
        xlim=(0, 100),
        ylim=(0, 100),
    )


@picture(
    "A Lorenz curve sagging below the diagonal, with the area between them shaded. Across the "
    "tied block it is straight. Ordering the tied cells would bend it up or down instead.",
    size=(6, 4.4),
)
def lorenz_with_a_tie(
    axes: Any, across: Sequence[Any], up: Sequence[Any], tied: Sequence[tuple[Any, Any]]
) -> None:
    """Draw a Lorenz curve, with the shares of each cell in its second block `tied`."""
    _draw_lorenz(axes, across, up, "o-")
    start, end = (np.array([across[k], up[k]], dtype=float) for k in (1, 2))
    for cell, label in zip(tied, ["If the tied cells were put in an order", None], strict=True):
        path = 100 * np.array([start, start + np.array(cell, dtype=float), end])
        axes.plot(*path.T, ":", color=RED, linewidth=2, label=label)
    axes.legend(loc="upper left")
    axes.set_title("The Gini index is the shaded share of the lower triangle")


@cache
def simulated_holdout() -> tuple[np.ndarray, np.ndarray]:
    """The claims and the true frequencies of 40,000 one-year policies."""
    generator = np.random.RandomState(6)  # unlike default_rng, the same in every NumPy version
    rates = 0.1 * generator.lognormal(0, 0.5, 40_000)
    return generator.poisson(rates), rates


def stretched_plan(stretch: float) -> np.ndarray:
    """The true relativities raised to a power, and rebased to the true total."""
    _, rates = simulated_holdout()
    return rates**stretch * rates.sum() / (rates**stretch).sum()


@picture(
    "A quantile chart beside a Lorenz curve. Stretching the plan's relativities moves its "
    "predictions away from the observed frequencies and raises the deviance, while the Lorenz "
    "curve and the Gini index stay the same.",
    columns=2,
    size=(8.4, 3.6),
)
def stretching(panels: Any, stretch: float) -> None:
    (claims, _), plan = simulated_holdout(), stretched_plan(stretch)
    chart, curve = panels
    bins = pm.lift_table(claims, plan)
    _draw_bins(chart, {"Observed": bins.observed_rate, "Predicted": bins.predicted_rate})
    chart.legend(loc="upper left")
    chart.set(
        title=f"The deviance responds: {len(plan) * pm.poisson_deviance(claims, plan):,.0f}",
        xlabel="Tenth of the exposure, lowest prediction first",
        ylim=(0, 0.47),
    )
    across, up = pm.lorenz_curve(claims, plan)
    _draw_lorenz(curve, across[::200], up[::200], "-")
    curve.legend(loc="upper left")
    curve.set_title(f"The Gini index doesn't: {pm.gini(claims, plan):.3f}")


@picture(
    "Four grids of customers by years. Random folds hold out scattered rows. Grouped folds hold "
    "out whole customers. Time-ordered folds hold out the last year. Doing both scores some "
    "customers' last year, and trains on other customers' earlier years.",
    columns=4,
    size=(8.4, 3),
)
def four_splits(panels: Any) -> None:
    customer, year = np.indices((6, 4)) + 1
    scattered = np.isin(4 * (customer - 1) + year, [2, 8, 9, 15, 18, 23])
    new, last = customer > 4, year == 4
    splits = {
        "Random:\nhides neither": (scattered, ~scattered),
        "Grouped:\nhides the customer": (new, ~new),
        "Time-ordered:\nhides the future": (last, ~last),
        "Both:\nhides both": (new & last, ~new & ~last),
    }
    for axes, (title, (scored, trains)) in zip(panels, splits.items(), strict=True):
        kinds = (trains, "o", BLUE, "Trains"), (scored, "s", ORANGE, "Scored")
        for rows, marker, colour, label in (*kinds, (~trains & ~scored, "x", GREY, "Not used")):
            axes.plot(year[rows], customer[rows], marker, color=colour, markersize=11, label=label)
        axes.set_yticks(range(1, 7), [*"ABCDEF"])
        axes.set(title=title, xlabel="Year", xticks=range(1, 5), xlim=(0.4, 4.6), ylim=(6.6, 0.4))
    panels[0].set_ylabel("Customer")
    handles, labels = panels[0].get_legend_handles_labels()
    panels[0].figure.legend(handles, labels, loc="outside lower center", ncols=3)
