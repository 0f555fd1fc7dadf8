"""Comparing two plans where they disagree."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, numbers, table
from missmark.problems.bank.asking import unless_right
from missmark.problems.bank.lesson6.binning import (
    AVERAGED_CELLS,
    BinnedTable,
    bin_frequencies_part,
)
from missmark.problems.bank.lesson6.cells import ascending, draw_bins, over, shuffled, times

PLANS = ("current", "proposed")
# Whole-number frequencies per 100 policy-years, (current, proposed), for each bin's sort ratios.
PAIRS = [
    [(c, p) for c in range(4, 25) for p in range(4, 25) if 20 * p % c == 0 and low <= p / c <= high]
    for low, high in ((0.4, 0.75), (0.8, 1.25), (1.3, 2))
]


def _closer(observed: list[Value], current: list[Value], proposed: list[Value]) -> str:
    """The plan that is nearer the observed figures in the two end bins together."""
    misses = [sum(abs(plan[k] - observed[k]) for k in (0, -1)) for plan in (current, proposed)]
    return "current" if misses[0] < misses[1] else "proposed"


class ADoubleLiftChart(BinnedTable):
    """The current and proposed rating plans predict these frequencies, in claims per policy-year,
    for six cells of held-out policies. The plans expect nearly the same total, so take their
    levels as they are. Work out the double lift chart, with three bins of equal exposure. Take the
    sort ratio as **proposed over current**, lowest first.

    {cells}"""

    id = "6.w3"
    title = "Where two plans disagree"
    skill = "double-lift"
    givens = {
        "exposure": [200, 500, 100, 300, 200, 200],
        "current": [0.15, 0.1, 0.2, 0.06, 0.15, 0.125],
        "proposed": [0.12, 0.04, 0.25, 0.09, 0.15, 0.2],
        "claims": [29, 30, 19, 26, 24, 42],
    }
    hints = (
        "Divide each cell's proposed frequency by its current one, and sort on the result.",
        "The exposure totals {exposure:total}. Go down the sorted cells, and cut at each third.",
        "All three series use those same bins. The plans differ most in the first and the last.",
    )
    advice = AVERAGED_CELLS

    def draw(self, rng: Random) -> dict[str, Any]:
        while True:
            cells = draw_bins(rng)
            exposure = [x for _, x in cells]
            current, proposed = zip(*(rng.choice(PAIRS[k]) for k, _ in cells), strict=True)
            level = sum(times(exposure, proposed)) / sum(times(exposure, current))
            if abs(level - 1) < 0.04 and len(set(over(proposed, current))) == len(cells):
                break
        truth = times(exposure, rng.choice([current, proposed]))
        return shuffled(
            rng,
            exposure=exposure,
            current=[rate / 100 for rate in current],
            proposed=[rate / 100 for rate in proposed],
            claims=[round(count / 100 * rng.uniform(0.9, 1.1)) for count in truth],
        )

    def acceptable(self) -> bool:
        series = self.observed_rates, self.current_rates, self.proposed_rates
        ends_agree = all(_closer(*([rates[k]] for rates in series)) == self.winner for k in (0, -1))
        return ends_agree and ascending(self.proposed) != self.order

    @property
    def cells(self) -> str:
        return self.layout({"Current frequency": self.current, "Proposed frequency": self.proposed})

    @numbers(
        "Find each cell's sort ratio, in the table's order.",
        decimals=2,
        marks=0,
        mistakes={"reversed-order": lambda p: over(p.current, p.proposed)},
    )
    def ratios(self) -> Value:
        """Divide each proposed frequency by the current one above it."""
        return over(self.proposed, self.current)

    @numbers(
        "List the cell numbers in the chart's order.",
        mistakes={
            "sorted-by-one-plan": lambda p: p.other_order(p.proposed),
            "sorted-by-difference": lambda p: p.other_order(pm.errors(p.proposed, p.current)),
            "sorted-by-outcome": lambda p: p.other_order(p.observed),
        },
    )
    def order(self) -> Value:
        """Sort on the ratios: {ratios:sorted}."""
        return ascending(self.ratios)

    observed_rates = bin_frequencies_part("the observed", "observed")
    current_rates = bin_frequencies_part("the current plan's", "current")
    proposed_rates = bin_frequencies_part("the proposed plan's", "proposed")

    @choice(
        "Which plan does the chart favour?",
        *(
            Option(
                plan,
                f"The {plan} plan, because it is nearer the observed frequency at both ends.",
                why="In the first and last bins, measure each plan's distance from the observed.",
            )
            for plan in PLANS
        ),
        Option(
            "above",
            "The proposed plan, because it rises against the current one in each bin.",
            why="The sort makes that happen for any two plans. Only the claims can decide.",
        ),
        Option(
            "total",
            "The current plan, because the proposed one expects nearly the same total.",
            mistake="aggregate-as-whole-story",
        ),
    )
    def winner(self) -> str:
        """The first bin observed {observed_rates[0]}, against {current_rates[0]} (current) and
        {proposed_rates[0]} (proposed). The last observed {observed_rates[2]}, against
        {current_rates[2]} and {proposed_rates[2]}."""
        return _closer(self.observed_rates, self.current_rates, self.proposed_rates)


def _rebased(series: list[Value], base: list[Value]) -> list[Value]:
    return [value * len(base) / sum(base) for value in series]


def _rebased_part(whose: str, series: str) -> Part:
    def on_observed(p: Problem) -> Value:
        own = getattr(p, series)
        return None if sum(own) == sum(p.observed) else _rebased(own, p.observed)

    def on_first_bin(p: Problem) -> Value:
        own = getattr(p, series)
        return unless_right(_rebased(own, own[:1]), _rebased(own, own))

    return numbers(
        f"Rebase {whose} frequencies, so that they average 1.",
        decimals=2,
        mistakes={
            "level-as-segmentation": on_observed,
            "rebased-to-a-total": lambda p: [
                each / sum(getattr(p, series)) for each in getattr(p, series)
            ],
            "rebased-to-one-bin": on_first_bin,
        },
        working=f"The bins hold equal exposure, so divide each by ({{{series}:sum}}) / 3.",
    )(lambda p: _rebased(getattr(p, series), getattr(p, series)))


class RebasingADoubleLift(Problem):
    """A double lift chart on a large holdout has three bins of equal exposure, sorted by proposed
    over current. The figures are claims per 1,000 policy-years. The base rate will be reset
    whichever plan is chosen.

    {chart}"""

    id = "6.c4"
    title = "A double lift with different levels"
    skill = "double-lift"
    givens = {
        "observed": [112, 168, 200],
        "current": [144, 168, 168],
        "proposed": [143, 231, 286],
    }
    hints = (
        "Find the overall average of each row. Do the three agree?",
        "Divide each row by its own average. What remains is its shape.",
        "Compare each plan's shape with the observed one, in the first and last bins.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        base, bulge = rng.choice([140, 160, 180, 200]), rng.choice([-10, -5, 5])
        spread = {"current": rng.choice([10, 15, 20])}
        spread["proposed"] = spread["current"] + rng.choice([20, 25])
        winner = rng.choice(PLANS)
        spread["observed"] = spread[winner] + rng.choice([-5, 5])
        level = dict.fromkeys(spread, base) | {winner: base + rng.choice([-60, 60])}
        return {
            name: [level[name] * (100 + step) // 100 for step in (-s, bulge, s - bulge)]
            for name, s in spread.items()
        }

    @property
    def chart(self) -> str:
        rows = {name.capitalize(): self.given[name] for name in ("observed", *PLANS)}
        return table({"Bin": [1, 2, 3], **rows})

    observed_shape = _rebased_part("the observed", "observed")
    current_shape = _rebased_part("the current plan's", "current")
    proposed_shape = _rebased_part("the proposed plan's", "proposed")

    @choice(
        "Which plan tells the risks apart more accurately?",
        *(
            Option(
                plan,
                f"The {plan} plan, because its shape is nearer the observed one.",
                why="Compare the rebased figures in the first and last bins.",
            )
            for plan in PLANS
        ),
        Option(
            "level",
            "The plan whose level is nearer the observed one in the table.",
            mistake="level-as-segmentation",
        ),
        Option(
            "steep",
            "The plan whose line is the steeper from end to end.",
            mistake="predicted-for-observed",
        ),
    )
    def winner(self) -> str:
        """The observed shape is {observed_shape}. The current plan's is {current_shape} and the
        proposed plan's is {proposed_shape}. The nearer one needs only a new base rate."""
        return _closer(self.observed_shape, self.current_shape, self.proposed_shape)
