"""Validating a plan on dollars: loss costs, and loss ratios at the current premiums."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Problem, Value, choice, number, numbers, table
from missmark.problems.bank.asking import rivals
from missmark.problems.bank.lesson6.cells import ascending, over, shuffled, times


def _halves(rng: Random, size: int) -> list[int]:
    """Four unequal amounts, of which the first two and the last two each total 10 × `size`."""
    first, second = (rng.choice([2, 3, 4, 6, 7, 8]) for _ in range(2))
    return [size * part for part in (first, 10 - first, second, 10 - second)]


def _mean_of_cells(rates: list[Value], key: list[Value]) -> Value:
    return pm.binned_rates(rates, key, bins=2)


class LiftInLossCost(Problem):
    """A plan predicts a frequency and a severity for each of four held-out cells. Make its quantile
    chart for **loss cost**, with two bins of equal exposure and the lowest predicted loss cost
    first.

    {cells}"""

    id = "6.c7"
    title = "A quantile chart of loss costs"
    skill = "quantile-charts"
    givens = {
        "exposure": [400, 700, 600, 300],
        "frequency": [0.05, 0.12, 0.1, 0.06],
        "severity": [9000, 2000, 6000, 3000],
        "losses": [228000, 196000, 402000, 74000],
    }
    hints = (
        "A predicted loss cost is frequency times severity. Sort the cells on that.",
        "Go down the sorted cells until you have half of the exposure.",
        "A bin's loss cost is its total losses, observed or expected, over its total exposure.",
    )
    advice = {
        "mean-of-rates": "The cells differ in exposure. Total each bin's losses and its exposure, "
        "and divide once.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = _halves(rng, 100)
        frequency = rng.sample([0.04, 0.05, 0.08, 0.1, 0.125, 0.2], 4)
        costs = [rng.randrange(start, start + 100, 20) for start in (160, 260, 420, 540)]
        low, high = (rng.choice([0.8, 1.2]) for _ in range(2))
        observed = [cost * rng.uniform(0.95, 1.05) for cost in times(costs, [low, low, high, high])]
        return shuffled(
            rng,
            exposure=exposure,
            frequency=frequency,
            severity=[round(each) for each in over(costs, frequency)],
            losses=[int(round(each, -3)) for each in times(exposure, observed)],
        )

    @property
    def cells(self) -> str:
        return table(
            {
                "Cell": range(1, 5),
                "Exposure (policy-years)": self.exposure,
                "Predicted frequency": self.frequency,
                "Predicted severity (dollars)": self.severity,
                "Observed losses (dollars)": self.losses,
            }
        )

    @property
    def order(self) -> list[int]:
        return ascending(self.loss_costs)

    @property
    def expected(self) -> list[Value]:
        return times(self.exposure, self.loss_costs)

    def binned(self, dollars: list[Value], key: list[Value]) -> Value:
        return pm.binned_rates(dollars, key, exposure=self.exposure, bins=2)

    @numbers("List the predicted loss costs of cells 1 to 4.", unit="dollars", decimals=0)
    def loss_costs(self) -> Value:
        """Multiply each frequency by its severity."""
        return times(self.frequency, self.severity)

    @numbers(
        "List the two bins' predicted loss costs.",
        unit="dollars",
        decimals=0,
        mistakes={
            "mean-of-rates": lambda p: _mean_of_cells(p.loss_costs, p.loss_costs),
            "sorted-by-frequency": lambda p: p.binned(p.expected, p.frequency),
        },
    )
    def predicted(self) -> Value:
        """The order is {order}, with two cells to a bin. In the table's order, the cells expect
        {expected} dollars. Total each bin, and divide by its exposure."""
        return self.binned(self.expected, self.loss_costs)

    @numbers(
        "List the two bins' observed loss costs.",
        unit="dollars",
        decimals=0,
        mistakes={
            "mean-of-rates": lambda p: _mean_of_cells(over(p.losses, p.exposure), p.loss_costs),
            "sorted-by-frequency": lambda p: p.binned(p.losses, p.frequency),
            "predicted-for-observed": lambda p: p.predicted,
            "reversed-order": lambda p: p.observed[::-1],
        },
    )
    def observed(self) -> Value:
        """In the same bins, divide the total observed losses by the exposure."""
        return self.binned(self.losses, self.loss_costs)

    @choice(
        "Taking these figures as credible, where is the plan wrong?",
        *rivals(
            {
                "high-high": "It is too high for the cheap risks, and too high for the dear ones.",
                "high-low": "It is too high for the cheap risks, but too low for the dear ones.",
                "low-high": "It is too low for the cheap risks, but too high for the dear ones.",
                "low-low": "It is too low for the cheap risks, and too low for the dear ones.",
            },
            why="Set each bin's predicted loss cost beside its observed one.",
        ),
    )
    def fault(self) -> str:
        """The bins are predicted at {predicted} dollars, and observed at {observed}."""
        pairs = zip(self.predicted, self.observed, strict=True)
        return "-".join("high" if predicted > seen else "low" for predicted, seen in pairs)


class ALossRatioChart(Problem):
    """A new model predicts the losses of four held-out cells. Make a **loss ratio chart**: sort the
    cells by predicted losses over current premium, lowest first, and cut them into two bins of
    equal exposure. Money is in thousands of dollars, and the target loss ratio is {target:percent}.

    {cells}"""

    id = "6.c8"
    title = "A loss ratio chart"
    skill = "double-lift"
    givens = {
        "exposure": [600, 300, 400, 700],
        "premium": [300, 400, 200, 350],
        "expected": [240, 200, 140, 210],
        "losses": [243, 184, 157, 221],
        "target": 0.7,
    }
    hints = (
        "Divide each cell's predicted losses by its premium, and sort on that.",
        "A bin's loss ratio is its total observed losses over its total premium.",
        "The slope between the bins tests the model. The overall ratio tests the rate level.",
    )
    advice = {
        "mean-of-rates": "The cells differ in premium. Total the losses and the premium, and "
        "divide once.",
        "predicted-for-observed": "The predictions only sort the cells. Measure each bin by its "
        "observed losses.",
        "sorted-by-one-plan": "That sorts on the model's loss cost, which finds the dear risks, "
        "but they may be paying enough already. Sort on predicted losses over premium.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure, target = _halves(rng, 100), rng.choice([0.6, 0.65, 0.7])
        premium = [round(x * rng.choice([0.5, 1, 1.5])) for x in exposure]
        ratios = [start + 0.02 * rng.randint(0, 2) for start in (0.46, 0.56, 0.68, 0.78)]
        level, slope = target + rng.choice([-0.1, 0.1]), rng.choice([0, 0.12])
        seen = [level + side * slope + rng.uniform(-0.02, 0.02) for side in (-1, -1, 1, 1)]
        return {"target": target} | shuffled(
            rng,
            exposure=exposure,
            premium=premium,
            expected=[round(each) for each in times(premium, ratios)],
            losses=[round(each) for each in times(premium, seen)],
        )

    def acceptable(self) -> bool:
        gap = self.loss_ratios[1] - self.loss_ratios[0]
        return bool((abs(gap) < 0.02 or gap > 0.15) and abs(self.overall - self.target) > 0.05)

    @property
    def cells(self) -> str:
        return table(
            {
                "Cell": range(1, 5),
                "Exposure (policy-years)": self.exposure,
                "Current premium": self.premium,
                "Predicted losses": self.expected,
                "Observed losses": self.losses,
            }
        )

    @property
    def order(self) -> list[int]:
        return ascending(self.sort_ratios)

    def binned(self, losses: list[Value], key: list[Value]) -> Value:
        columns = losses, self.premium
        return over(*(pm.binned_rates(c, key, exposure=self.exposure, bins=2) for c in columns))

    @numbers("List the predicted loss ratios of cells 1 to 4.", decimals=2)
    def sort_ratios(self) -> Value:
        """Divide each cell's predicted losses by its current premium."""
        return over(self.expected, self.premium)

    @numbers(
        "List the two bins' observed loss ratios.",
        decimals=3,
        mistakes={
            "mean-of-rates": lambda p: _mean_of_cells(over(p.losses, p.premium), p.sort_ratios),
            "predicted-for-observed": lambda p: p.binned(p.expected, p.sort_ratios),
            "sorted-by-one-plan": lambda p: p.binned(p.losses, over(p.expected, p.exposure)),
            "reversed-order": lambda p: p.loss_ratios[::-1],
            "inverted-ratio": lambda p: [1 / each for each in p.loss_ratios],
        },
    )
    def loss_ratios(self) -> Value:
        """The order is {order}, with two cells to a bin. Divide each bin's total observed losses
        by its total premium."""
        return self.binned(self.losses, self.sort_ratios)

    @number(
        "Find the observed loss ratio of the whole holdout.",
        decimals=3,
        mistakes={"predicted-for-observed": lambda p: sum(p.expected) / sum(p.premium)},
    )
    def overall(self) -> Value:
        """{losses:total} / {premium:total}."""
        return sum(self.losses) / sum(self.premium)

    @choice(
        "Take a gap of under 0.03 between loss ratios to be chance. What do the figures show?",
        *rivals(
            {
                f"{tag}-{level}": f"The model {finding}, and the overall rate level is too {level}."
                for tag, finding in {
                    "adds": "has found risks that the premiums misprice",
                    "same": "has found little that the premiums leave out",
                }.items()
                for level in ("low", "high")
            },
            why="A rise between bins is mispricing. A loss ratio above target is too low a rate.",
        ),
    )
    def reading(self) -> str:
        """The bins run at {loss_ratios:.3f}. If the premiums already allowed for what the model
        knows, those would be alike. The whole runs at {overall:.3f} against a target of {target},
        and a higher loss ratio means a lower rate."""
        found = self.loss_ratios[1] - self.loss_ratios[0] > 0.03
        return f"{'adds' if found else 'same'}-{'low' if self.overall > self.target else 'high'}"
