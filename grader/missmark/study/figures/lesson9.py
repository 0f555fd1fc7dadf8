"""Lesson 9's plots, and the simulated claims behind them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

import predmetrics as pm
from missmark.study.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, picture

THRESHOLDS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7)
ODDS_FACTORS = (0.125, 0.25, 0.5, 1, 2, 4, 8)


@cache
def simulated_claims() -> tuple[np.ndarray, np.ndarray]:
    """Whether each of 20,000 claims is a fraud, and its true probability of being one."""
    generator = np.random.RandomState(9)  # unlike default_rng, the same in every NumPy version
    odds = generator.lognormal(-3.2, 1.7, 20_000)
    chances = odds / (1 + odds)
    return generator.binomial(1, chances), chances


def with_odds_times(factor: float) -> np.ndarray:
    """The true probabilities, with their odds multiplied by a factor."""
    _, p = simulated_claims()
    return factor * p / (factor * p + 1 - p)


@picture(
    "The scores of honest claims and of frauds overlap, and a threshold cuts through both. Beside "
    "them are four rates. A higher threshold lowers the sensitivity, and raises the specificity "
    "and the precision.",
    columns=2,
    size=(8.4, 3.4),
)
def moving_the_threshold(panels: Any, threshold: float) -> None:
    (spread, bars), (y, p) = panels, simulated_claims()
    for outcome, name, colour, style in (0, "Honest", BLUE, "--"), (1, "Frauds", RED, "-"):
        counts, edges = np.histogram(p[y == outcome], np.linspace(0, 1, 21))
        spread.stairs(100 * counts / counts.sum(), edges, color=colour, ls=style, lw=2, label=name)
    spread.axvspan(threshold, 1, color=ORANGE, alpha=0.15, label="Flagged")
    spread.legend(loc="upper right")
    spread.set(title="No threshold parts them", xlabel="Score", ylabel="Share of the group (%)")
    tp, fn, fp, tn = pm.confusion(y, p, threshold=threshold)
    rates = {
        "Sensitivity": tp / (tp + fn),
        "Specificity": tn / (tn + fp),
        "Precision": tp / (tp + fp),
        "Accuracy": (tp + tn) / len(y),
    }
    bars.bar_label(bars.barh([*rates], rates.values(), color=GREY), fmt="%.2f", padding=3)
    bars.invert_yaxis()
    bars.set(title=f"At a threshold of {threshold}", xlim=(0, 1.15), xticks=[0, 0.5, 1])


@picture(
    "Precision against the share of claims that are frauds, for a model with a sensitivity of 80% "
    "and a specificity of 95%. It is 94% when half are frauds, and 25% when 2% are.",
    size=(7, 3.2),
)
def precision_and_rarity(axes: Any) -> None:
    def precision(share: Any) -> Any:
        return 100 * 0.8 * share / (0.8 * share + 0.05 * (100 - share))

    shares = np.linspace(0, 50, 201)
    axes.plot(shares, precision(shares), color=BLUE)
    for share, name, offset in (2, "Our book", (10, -4)), (50, "A balanced sample", (-140, -22)):
        axes.plot(share, precision(share), "o", color=RED)
        label = f"{name}: {precision(share):.0f}%"
        axes.annotate(label, (share, precision(share)), offset, textcoords="offset points")
    axes.set(
        title="The same model looks worse wherever the event is rarer",
        xlabel="Share of claims that are frauds (%)",
        ylabel="Precision (%)",
        ylim=(0, 100),
    )


def cost_per_claim(threshold: float, alarm: float, miss: float) -> float:
    y, p = simulated_claims()
    counts = pm.confusion(y, p, threshold=threshold)
    return (alarm * counts.false_positives + miss * counts.false_negatives) / len(y)


@picture(
    "Cost per claim against the threshold. It is lowest near the break-even probability of 0.1, "
    "and much higher at 0.5.",
    size=(7, 3.2),
)
def cost_by_threshold(axes: Any, alarm: float, miss: float) -> None:
    thresholds = np.linspace(0, 1, 101)
    axes.plot(thresholds, [cost_per_claim(each, alarm, miss) for each in thresholds], color=BLUE)
    marked = (alarm / (alarm + miss), "Break-even", GREEN), (0.5, "The usual default", RED)
    for threshold, name, colour in marked:
        cost = cost_per_claim(threshold, alarm, miss)
        axes.plot(threshold, cost, "o", color=colour)
        label = f"{name}: {cost:.0f} dollars"
        axes.annotate(label, (threshold, cost), (6, -16), textcoords="offset points")
    axes.set(
        title="When misses are dear, the cheapest threshold is far below 0.5",
        xlabel="Threshold",
        ylabel="Cost per claim (dollars)",
        ylim=(0, None),
    )


def _draw_roc(axes: Any, across: Any, up: Any, style: str) -> None:
    across, up = np.array(across, dtype=float), np.array(up, dtype=float)
    axes.fill_between(across, up, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(across, up, style, color=BLUE, label="The model", clip_on=False)
    axes.plot([0, 1], [0, 1], "--", color=GREY, label="Flagging at random")
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1))


@picture(
    "An ROC curve that climbs in steps above the diagonal, with the area under it shaded. Where a "
    "fraud ties with two honest claims it runs on a slope, midway between two dotted steps.",
    size=(5.6, 4.4),
)
def roc_with_a_tie(axes: Any, outcomes: Sequence[Any], scores: Sequence[Any]) -> None:
    across, up = np.array(pm.roc_curve(outcomes, scores), dtype=float)
    _draw_roc(axes, across, up, "o-")
    at = np.argmax(np.diff(across) * np.diff(up))
    (left, right), (low, high) = across[at : at + 2], up[at : at + 2]
    box = [left, left, right, right, left], [low, high, high, low, low]
    axes.plot(*box, ":", color=RED, linewidth=2, label="If the tie were broken")
    axes.legend(loc="lower right")
    axes.set_title("A tie takes half of its rectangle")


@picture(
    "A calibration plot beside an ROC curve. Multiplying the odds by any factor but 1 moves the "
    "points off the diagonal, while the ROC curve and the AUC stay the same.",
    columns=2,
    size=(8.4, 3.7),
)
def miscalibrating(panels: Any, factor: float) -> None:
    (calibration, curve), (y, _), p = panels, simulated_claims(), with_odds_times(factor)
    predicted, observed = (pm.binned_rates(column, p) for column in (p, y))
    calibration.plot([0, 1], [0, 1], "--", color=GREY, label="Calibrated")
    calibration.plot(predicted, observed, "o-", color=INK, label="Tenths of the claims")
    calibration.legend(loc="upper left")
    calibration.set(
        title=f"Frauds: {p.sum():,.0f} expected, {y.sum():,} seen",
        xlabel="Mean predicted probability",
        ylabel="Observed rate of fraud",
        xlim=(0, 0.9),
        ylim=(0, 0.9),
    )
    _draw_roc(curve, *pm.roc_curve(y, p), "-")
    curve.legend(loc="lower right")
    curve.set_title(f"The AUC doesn't move: {pm.auc(y, p):.3f}")


@picture(
    "Two penalties against the probability given to what happened. Both are 0 at a probability of "
    "1. As it falls to 0, the squared error rises to 1, and the log loss rises without limit.",
    size=(7, 3.2),
)
def two_penalties(axes: Any) -> None:
    chances = np.linspace(0.005, 1, 200)
    axes.plot(chances, -np.log(chances), color=RED, label="Log loss")
    axes.plot(chances, (1 - chances) ** 2, "--", color=BLUE, label="Squared error (Brier)")
    axes.legend(loc="upper right")
    axes.set(
        title="Log loss has no ceiling for a confident mistake",
        xlabel="Probability given to what happened",
        ylabel="Penalty for one case",
        ylim=(0, 5),
    )
