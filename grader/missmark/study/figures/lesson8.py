"""Lesson 8's plots, and the simulations behind them."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from missmark.study.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, picture

DEGREES = range(11)
AGES = np.linspace(18, 80, 40)
NOISE = 36  # the variance of a cost about its true mean
TRUTH = 40 + 45 * np.exp((18 - AGES) / 12) + ((AGES - 45) / 9) ** 2
SEARCH_SIZES = (1, 2, 5, 10, 20, 50, 100)


@cache
def simulated_costs() -> np.ndarray:
    """2,000 samples, one to a row, of a cost at each age."""
    generator = np.random.RandomState(8)  # unlike default_rng, the same in every NumPy version
    return generator.normal(TRUTH, NOISE**0.5, (2000, len(AGES)))


def fitted(costs: np.ndarray, degree: int, train: Any = slice(None)) -> np.ndarray:
    """A polynomial's values at every age, after least squares on the training ages."""
    powers = legvander(np.linspace(-1, 1, len(AGES)), degree)
    return costs[..., train] @ np.linalg.pinv(powers[train]).T @ powers.T


class Errors(NamedTuple):
    training: float
    test: float
    squared_bias: float
    variance: float


@cache
def average_errors(degree: int) -> Errors:
    """The errors averaged over the ages and 1,000 training sets, each tested on a fresh sample."""
    training, test = np.split(simulated_costs(), 2)
    fits = fitted(training, degree)
    return Errors(
        np.mean((training - fits) ** 2),
        np.mean((test - fits) ** 2),
        np.mean((TRUTH - fits.mean(axis=0)) ** 2),
        np.mean(fits.var(axis=0)),
    )


@picture(
    "Three polynomials through the same 40 costs. A straight line misses the bend, degree 3 "
    "stays near the true curve, and degree 15 wiggles after single points.",
    columns=3,
    size=(8.4, 3),
)
def three_fits(panels: Any) -> None:
    costs = simulated_costs()[0]
    verdicts = {1: "too stiff", 3: "about right", 15: "too free"}
    for axes, (degree, verdict) in zip(panels, verdicts.items(), strict=True):
        axes.plot(AGES, costs, ".", color=GREY)
        axes.plot(AGES, TRUTH, "--", color=INK, label="True mean")
        axes.plot(AGES, fitted(costs, degree), color=BLUE, linewidth=2, label="Fit")
        axes.set(title=f"Degree {degree}: {verdict}", xlabel="Driver's age", ylim=(25, 110))
    panels[0].set_ylabel("Cost")
    panels[0].legend()


@picture(
    "Training and test MSE against the degree of the polynomial. The training MSE keeps falling, "
    "and passes below the noise. The test MSE is lowest at degree 3, and then rises.",
    size=(7, 3.4),
)
def training_and_test(axes: Any) -> None:
    degrees = range(2, 16)
    errors = [average_errors(degree) for degree in degrees]
    axes.plot(degrees, [each.test for each in errors], "o-", color=RED, label="Test")
    axes.plot(degrees, [each.training for each in errors], "s--", color=BLUE, label="Training")
    axes.axhline(NOISE, linestyle=":", color=INK, label="Noise: the true mean's own MSE")
    axes.legend(loc="lower left")
    axes.set(
        title="Flexibility always helps the fit, and helps the forecast only so far",
        xlabel="Degree of the polynomial",
        ylabel="MSE, averaged over 1,000 samples",
        xticks=degrees,
        ylim=(0, None),
    )


@picture(
    "Twenty fitted curves beside bars for squared bias, variance and noise. At a low degree the "
    "curves agree with each other and miss the truth. At a high degree they scatter around it.",
    columns=2,
    size=(8.4, 3.5),
)
def many_fits(panels: Any, degree: int) -> None:
    curves, bars = panels
    fits = fitted(simulated_costs()[:20], degree)
    curves.plot(AGES, fits.T, color=SKY, linewidth=0.8, label=["Fits", *[None] * 19])
    curves.plot(AGES, TRUTH, "--", color=INK, linewidth=2, label="True mean")
    curves.legend(loc="upper right")
    curves.set(
        title=f"Degree {degree}, from 20 training sets",
        xlabel="Driver's age",
        ylabel="Predicted cost",
        ylim=(25, 110),
    )
    errors = average_errors(degree)
    terms = {"Squared bias": errors.squared_bias, "Variance": errors.variance, "Noise": NOISE}
    bars.bar_label(bars.bar([*terms], terms.values(), color=[ORANGE, BLUE, GREY]), fmt="%.1f")
    bars.set(title=f"Expected test MSE: {sum(terms.values()):.1f}", ylim=(0, 160))


def dealt_scores(k: int, deals: int = 30) -> np.ndarray:
    """The MSE of degree 3 in each of k folds of one sample, with a row for each deal."""
    costs, generator = simulated_costs()[0], np.random.RandomState(k)

    def scores(fold: np.ndarray) -> list[float]:
        errors = [(costs - fitted(costs, 3, fold != f))[fold == f] for f in range(k)]
        return [np.mean(each**2) for each in errors]

    return np.array([scores(generator.permutation(len(AGES)) % k) for _ in range(deals)])


@picture(
    "Thirty scores of one model on one sample, for each of five methods. A validation set and two "
    "folds scatter widely, and run high. Five and ten folds cluster. Leave-one-out never varies.",
    size=(7.6, 3.2),
)
def luck_of_the_deal(axes: Any) -> None:
    halves = dealt_scores(2)
    methods = {
        "Validation set of half": halves[:, 0],
        "2 folds": halves.mean(axis=1),
        "5 folds": dealt_scores(5).mean(axis=1),
        "10 folds": dealt_scores(10).mean(axis=1),
        "Leave-one-out": dealt_scores(len(AGES)).mean(axis=1),
    }
    for name, scores in methods.items():
        axes.plot(scores, [name] * len(scores), "o", color=BLUE, alpha=0.4)
    axes.invert_yaxis()
    axes.set(
        title="More folds leave less to the luck of the deal",
        xlabel="Estimated test MSE, on a logarithmic scale",
        xscale="log",
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:g}"[0] in "235" else "")


@picture(
    "Five points and two lines. The line through all five passes close to the far point. The line "
    "fitted without that point misses it by 12.5.",
    size=(7, 3.3),
)
def the_far_fleet(axes: Any, vehicles: Sequence[Any], costs: Sequence[Any]) -> None:
    x, y = np.array(vehicles, dtype=float), np.array(costs, dtype=float)
    with_it, without = (np.polyval(np.polyfit(x[:n], y[:n], 1), x) for n in (5, 4))
    axes.plot(x, with_it, color=BLUE, label="Fitted to all five")
    axes.plot(x, without, "--", color=RED, label="Fitted without fleet 5")
    axes.plot(x, y, "o", color=INK)
    axes.vlines(x[-1], without[-1], y[-1], color=RED, linestyle=":")
    axes.text(x[-1] + 0.15, (without[-1] + y[-1]) / 2, f"{y[-1] - without[-1]:.1f}", color=RED)
    axes.legend(loc="upper left")
    axes.set(
        title="Fleet 5 has a small residual because it drags the line to itself",
        xlabel="Vehicles",
        ylabel="Cost (thousands of dollars)",
        xlim=(0, 11),
    )


@picture(
    "Cross-validated MSE against the number of predictors. It is lowest at six. A band one "
    "standard error deep takes in four to seven predictors, and four is chosen.",
    size=(7, 3.3),
)
def within_one_error(axes: Any, curve: Sequence[Any], error: float) -> None:
    scores = np.array(curve, dtype=float)
    sizes, limit = np.arange(1, len(scores) + 1), scores.min() + error
    axes.axhspan(scores.min(), limit, color=GREEN, alpha=0.2, label="Within one standard error")
    axes.plot(sizes, scores, "o-", color=BLUE)
    for name, at in {"Lowest": scores.argmin(), "Chosen": (scores <= limit).argmax()}.items():
        point, arrow = (sizes[at], scores[at]), {"arrowstyle": "->"}
        axes.annotate(name, point, (sizes[at], limit + 5), ha="center", arrowprops=arrow)
    axes.legend(loc="upper right")
    axes.set(
        title="Take the simplest model inside the band",
        xlabel="Number of predictors",
        ylabel="Cross-validated MSE",
    )


def winners_scores(searches: int = 400, rows: int = 100) -> np.ndarray:
    """For each size of search, the winner's average MSE on the validation rows and on new ones."""
    generator = np.random.RandomState(8)
    found = []
    for _ in range(searches):
        outcomes = generator.normal(0, 8, (2, 1, rows))
        misses = generator.normal(0, 6, (2, max(SEARCH_SIZES), rows))
        scores = np.mean((outcomes - misses) ** 2, axis=2)
        found.append([scores[:, scores[0, :size].argmin()] for size in SEARCH_SIZES])
    return np.mean(found, axis=0)


@picture(
    "The winner's MSE against the number of equally good models tried. On the validation rows it "
    "falls from 100 to about 75. On new rows it stays at 100.",
    size=(7, 3.3),
)
def the_winners_luck(axes: Any) -> None:
    chosen_on, new = winners_scores().T
    axes.plot(SEARCH_SIZES, new, "o-", color=RED, label="On new rows")
    axes.plot(SEARCH_SIZES, chosen_on, "s--", color=BLUE, label="On the rows that chose it")
    axes.legend(loc="lower left")
    axes.set(
        title="A longer search improves the winner's score, but not the winner",
        xlabel="Number of models tried, on a logarithmic scale",
        ylabel="The winner's average MSE",
        xscale="log",
        ylim=(65, 108),
    )
    axes.set_xticks(SEARCH_SIZES, map(str, SEARCH_SIZES))
    axes.minorticks_off()
