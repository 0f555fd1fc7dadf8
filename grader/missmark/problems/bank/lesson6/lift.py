"""Building and reading a quantile chart."""

from itertools import pairwise
from random import Random
from typing import Any

from missmark.problems import Option, Part, Problem, Value, choice, number, numbers, table
from missmark.problems.bank.lesson6.binning import (
    AVERAGED_CELLS,
    WIDTH,
    BinnedTable,
    bin_frequencies_part,
)
from missmark.problems.bank.lesson6.cells import (
    ascending,
    draw_bins,
    shuffled,
    times,
)

LIFT = "Find the lift: the last bin's observed frequency divided by the first bin's."
UPSIDE_DOWN = {"inverted-rate": "Check which of the two figures the question puts on top."}
# Observed over predicted frequency, by bin: too wide a plan, too narrow a one, and a reversal.
SHAPES = ((1.4, 1, 0.85), (0.65, 1, 1.2), (1.1, 1.5, 0.55))


def _lift_part() -> Part:
    return number(
        LIFT,
        decimals=2,
        mistakes={
            "predicted-for-observed": lambda p: p.predicted_lift,
            "inverted-rate": lambda p: 1 / p.lift,
            "lift-as-difference": lambda p: p.observed_rates[-1] - p.observed_rates[0],
        },
        working="The observed frequencies are {observed_rates}. Divide the last by the first.",
    )(lambda p: p.observed_rates[-1] / p.observed_rates[0])


class AQuantileChart(BinnedTable):
    """A proposed rating plan predicts these frequencies, in claims per policy-year, for six cells
    of held-out policies. Work out its quantile chart, with three bins of equal exposure and the
    lowest predicted risk first.

    {cells}"""

    id = "6.w2"
    title = "A quantile chart from six cells"
    skill = "quantile-charts"
    givens = {
        "exposure": [200, 500, 100, 300, 200, 200],
        "rate": [0.12, 0.04, 0.25, 0.09, 0.15, 0.2],
        "claims": [29, 30, 19, 26, 24, 42],
    }
    hints = (
        "Sort on what the plan predicts for one policy-year. The claims play no part in the order.",
        "The exposure totals {exposure:total}. Go down the sorted cells, and cut at each third.",
        "A bin's frequency is its total claims, observed or expected, over its total exposure.",
    )
    advice = AVERAGED_CELLS | UPSIDE_DOWN

    def draw(self, rng: Random) -> dict[str, Any]:
        shape, cells = rng.choice(SHAPES), draw_bins(rng)
        rates = [(5 + 3 * place + rng.randint(0, 2)) / 100 for place in range(len(cells))]
        claims = [
            round(x * rate * shape[k] * rng.uniform(0.8, 1.2))
            for (k, x), rate in zip(cells, rates, strict=True)
        ]
        return shuffled(rng, exposure=[x for _, x in cells], rate=rates, claims=claims)

    def acceptable(self) -> bool:
        steps_are_clear = all(abs(b - a) > 0.01 for a, b in pairwise(self.observed_rates))
        spread_is_clear = abs(self.lift / self.predicted_lift - 1) > 0.2
        beyond_chance = all(step > 0 or step < -2 for step in self.standard_steps)
        clear = steps_are_clear and spread_is_clear and beyond_chance
        return bool(clear and self.other_order(self.observed))

    @property
    def standard_steps(self) -> list[float]:
        """Each change in claims from one bin to the next, in Poisson standard errors."""
        claims = [WIDTH * float(rate) for rate in self.observed_rates]
        return [(later - earlier) / (later + earlier) ** 0.5 for earlier, later in pairwise(claims)]

    @property
    def predicted_lift(self) -> Value:
        return self.predicted_rates[-1] / self.predicted_rates[0]

    @numbers(
        "List the cell numbers in the chart's order.",
        mistakes={
            "sorted-by-outcome": lambda p: p.other_order(p.observed),
            "sorted-by-expected-count": lambda p: p.other_order(times(p.exposure, p.rate)),
            "reversed-order": lambda p: p.order[::-1],
        },
    )
    def order(self) -> Value:
        """Sort on the predicted frequencies: {rate:sorted}."""
        return ascending(self.rate)

    observed_rates = bin_frequencies_part("the observed", "observed")
    predicted_rates = bin_frequencies_part("the predicted", "rate")
    lift = _lift_part()

    @choice(
        "What does the chart show?",
        *(
            Option(
                tag,
                f"Observed frequency rises at each step, and the plan {verb} the lift.",
                why="Check each step, then set the lift beside the same ratio of the predictions.",
            )
            for tag, verb in {"wide": "overstates", "narrow": "understates"}.items()
        ),
        Option(
            "reversal",
            "Observed frequency drops at one step, so the plan's order is in doubt.",
            why="Read the observed frequencies from the first bin to the last.",
        ),
        Option(
            "right",
            "Observed frequency ends above its start, so the plan's rates are sound.",
            mistake="ranking-as-calibration",
        ),
    )
    def reading(self) -> str:
        """The observed frequencies run {observed_rates}. Their lift is {lift:.2f}, where the
        plan predicts {predicted_lift:.2f}. The two steps are {standard_steps:.1f} standard errors,
        taking each as the root of the two bins' claims. Chance can explain a fall of under 2."""
        if any(later < earlier for earlier, later in pairwise(self.observed_rates)):
            return "reversal"
        return "wide" if self.predicted_lift > self.lift else "narrow"


class ReadingAQuantileChart(Problem):
    """A plan's quantile chart on a large holdout has five bins of equal exposure. The figures are
    claims per 1,000 policy-years.

    {chart}"""

    id = "6.c3"
    title = "Reading a quantile chart"
    skill = "quantile-charts"
    givens = {"predicted": [48, 63, 79, 97, 138], "observed_rates": [59, 74, 96, 115, 166]}
    hints = (
        "The bins hold equal exposure, so the totals of the two rows are in the same ratio as "
        "the claims.",
        "Divide observed by predicted in each bin. Is the ratio steady, or does it slope?",
        "A new base rate moves every bin by the same factor. New relativities change the slope.",
    )
    advice = UPSIDE_DOWN

    def draw(self, rng: Random) -> dict[str, Any]:
        true = [start + rng.randint(0, 12) for start in (55, 75, 95, 115, 150)]
        mean = sum(true) / 5
        level, spread = rng.choice([(0.8, 1), (1.2, 1), (1, 1.6), (1, 0.5)])
        predicted = [level * (mean + spread * (rate - mean)) + rng.randint(-2, 2) for rate in true]
        return {"predicted": [round(rate) for rate in predicted], "observed_rates": true}

    @property
    def chart(self) -> str:
        rows = {"Predicted": self.predicted, "Observed": self.observed_rates}
        return table({"Bin": range(1, 6), **rows})

    @property
    def predicted_lift(self) -> Value:
        return self.predicted[-1] / self.predicted[0]

    @property
    def ratios(self) -> list[Value]:
        return [y / mu for y, mu in zip(self.observed_rates, self.predicted, strict=True)]

    lift = _lift_part()

    @number(
        "Find the ratio of observed to expected claims in the whole holdout.",
        decimals=3,
        mistakes={
            "inverted-rate": lambda p: 1 / p.balance,
            "gap-for-ratio": lambda p: abs(p.balance - 1),
        },
    )
    def balance(self) -> Value:
        """The exposures are equal, so they cancel: {observed_rates:total} / {predicted:total}."""
        return sum(self.observed_rates) / sum(self.predicted)

    @choice(
        "Which change does the chart call for?",
        *(
            Option(tag, text, why="Divide observed by predicted in each bin, and look along them.")
            for tag, text in {
                "up": "Raise the base rate, because every bin is predicted too low.",
                "down": "Cut the base rate, because every bin is predicted too high.",
                "narrow": "Narrow the relativities, because the ends are predicted too far apart.",
                "widen": "Widen the relativities, because the ends are predicted too close.",
            }.items()
        ),
        Option(
            "none",
            "Leave the plan alone, because the bins are predicted in the right order.",
            mistake="ranking-as-calibration",
        ),
    )
    def remedy(self) -> str:
        """Observed over predicted runs {ratios:.2f}. A steady ratio away from 1 is a fault in the
        base rate, and a sloping one is a fault in the relativities."""
        if min(self.ratios) > 1 or max(self.ratios) < 1:
            return "up" if self.ratios[0] > 1 else "down"
        return "narrow" if self.predicted_lift > self.lift else "widen"
