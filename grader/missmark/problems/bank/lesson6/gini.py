"""The Lorenz curve and the Gini index."""

from functools import cached_property
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, numbers
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson6 import lorenz
from missmark.problems.bank.lesson6.cells import CellTable, ascending, shuffled, times, untied


def _claims(rng: Random, total: int, exposure: list[int], rates: list[float]) -> list[int]:
    """Counts that roughly follow the rates, and add up to a round number."""
    weights = [count * rng.uniform(0.75, 1.25) for count in times(exposure, rates)]
    counts = [round(total * weight / sum(weights)) for weight in weights[1:]]
    return [total - sum(counts), *counts]


class RankedTable(CellTable):
    convention = lorenz.CONVENTION
    advice = lorenz.COUNTED_ROWS

    @cached_property
    def curve(self) -> tuple[Value, Value]:
        return lorenz.corners(self.claims, self.rate, self.exposure)

    @property
    def order(self) -> list[int]:
        return ascending(self.rate)


CHANGES = {
    "same": (
        "doubled",
        "The predictions are used only to sort. The curve itself is made of exposure and observed "
        "claims, so the index can't see that the level is now badly wrong.",
    ),
    "falls": (
        "subtracted from 0.25",
        "That reverses the order. The curve now lies above the diagonal, and the index changes "
        "sign.",
    ),
}


class ALorenzCurveWithATie(RankedTable):
    """A rating plan predicts these frequencies, in claims per policy-year, for five cells of
    held-out policies. Find its Lorenz curve and its Gini index, taking cells with the same
    prediction as one block. {convention}

    {cells}"""

    id = "6.w4"
    title = "A Lorenz curve with a tie"
    skill = "gini-index"
    givens = {
        "exposure": [200, 200, 100, 300, 200],
        "rate": [0.12, 0.08, 0.2, 0.05, 0.08],
        "claims": [26, 24, 23, 15, 12],
        "change_key": "same",
    }
    hints = (
        "Sort the cells by predicted frequency, and merge any that the plan can't tell apart.",
        "Keep running totals of exposure and of observed claims, and divide each by its last.",
        "The curve starts at (0, 0). Each strip's area is its width times its average height.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = rng.sample(rng.choice([[100, 200, 200, 200, 300], [100, 100, 200, 200, 400]]), 5)
        rates = [(start + rng.randint(0, 2)) / 100 for start in (4, 8, 12, 17)]
        rates.append(rng.choice(rates[:3]))
        drawn = shuffled(
            rng, exposure=exposure, rate=rates, claims=_claims(rng, 100, exposure, rates)
        )
        return with_situation(drawn, "change_key", CHANGES)

    @cached_property
    def untied_curve(self) -> tuple[Value, Value]:
        return lorenz.corners(self.claims, untied(self.rate), self.exposure)

    @property
    def tied(self) -> list[int]:
        return [cell for cell, rate in enumerate(self.rate, 1) if self.rate.count(rate) > 1]

    @property
    def trapezoids(self) -> str:
        return lorenz.area_written_out(self.exposure_shares, self.claim_shares)

    @numbers(
        "List the running share of exposure at each corner after (0, 0), ending with 1.",
        decimals=2,
        mistakes={
            "broken-ties": lambda p: p.untied_curve[0],
            "count-per-policy": lambda p: pm.lorenz_curve(p.claims, p.rate).exposure_share[1:],
        },
    )
    def exposure_shares(self) -> Value:
        """The order is {order}, with cells {tied[0]} and {tied[1]} merged into one block. Divide
        the running exposure by {exposure:total}."""
        return self.curve[0]

    @numbers(
        "List the running share of claims at the same corners.",
        decimals=2,
        mistakes={
            "broken-ties": lambda p: p.untied_curve[1],
            "predicted-for-observed": lambda p: lorenz.corners(
                times(p.exposure, p.rate), p.rate, p.exposure
            )[1],
        },
    )
    def claim_shares(self) -> Value:
        """In the same order, divide the running total of observed claims by {claims:total}."""
        return self.curve[1]

    @number(
        "Find the area under the curve.",
        decimals=4,
        mistakes={
            "rectangles-for-trapezoids": lambda p: lorenz.area_of_rectangles(
                p.exposure_shares, p.claim_shares
            )
        },
    )
    def area(self) -> Value:
        """Add the trapezoids: {trapezoids}."""
        return lorenz.area_under(self.exposure_shares, self.claim_shares)

    @number(
        "Find the Gini index.",
        decimals=3,
        mistakes={"area-as-gini": lambda p: p.gini / 2, "area-under-as-gini": lambda p: p.area},
    )
    def gini(self) -> Value:
        """1 − 2 × {area}."""
        return 1 - 2 * self.area

    change = situation("change_key", CHANGES)

    @choice(
        "Every predicted frequency is now {change.words}. What happens to the Gini index?",
        Option(
            "same",
            "It stays the same, because the cells keep their order.",
            why="Sort the cells on their new predictions.",
        ),
        Option(
            "falls",
            "It falls, because the plan now sorts the cells less well.",
            mistake="ranking-as-calibration",
        ),
        Option(
            "rises",
            "It rises, because the predictions are further apart.",
            mistake="predicted-for-observed",
        ),
        Option(
            "balanced",
            "It stays the same, because the plan keeps the accuracy that it had.",
            mistake="ranking-as-calibration",
        ),
    )
    def doubled(self) -> str:
        """{change.reason}"""
        return str(self.change_key)


class TwoKindsOfGini(RankedTable):
    """Your rating plan has three classes, with these results on a holdout. {convention}

    {cells}

    Sorting the holdout's individual policies by their own observed frequency would give an index
    of {perfect}. A vendor's plan has a **normalised** index of {vendor} on the same policies."""

    id = "6.c5"
    title = "Your Gini index and a vendor's"
    skill = "gini-index"
    givens = {
        "exposure": [300, 200, 500],
        "rate": [0.22, 0.35, 0.1],
        "claims": [64, 76, 60],
        "perfect": 0.84,
        "vendor": 0.27,
    }
    hints = (
        "Put the classes in order of predicted frequency, and find the curve's corners.",
        "Add three trapezoids, starting from (0, 0), for the area under the curve.",
        "A normalised index is a fraction of the index that perfect hindsight would reach.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = rng.sample(rng.choice([[200, 300, 500], [100, 400, 500], [100, 300, 600]]), 3)
        rates = [(start + rng.randint(0, 4)) / 100 for start in (8, 18, 32)]
        claims = [2 * count for count in _claims(rng, 100, exposure, rates)]
        perfect = rng.randint(82, 88) / 100
        own = lorenz.gini(claims, rates, exposure)
        vendor = rng.choice([(own + own / perfect) / 2, own / perfect + 0.03])
        columns = shuffled(rng, exposure=exposure, rate=rates, claims=claims)
        return columns | {"perfect": perfect, "vendor": round(vendor, 2)}

    def acceptable(self) -> bool:
        return bool(self.vendor > self.gini > 0.12)

    @property
    def cells(self) -> str:
        return self.layout({"Predicted frequency": self.rate}, "Class")

    @property
    def trapezoids(self) -> str:
        return lorenz.area_written_out(*self.curve)

    @number(
        "Find your plan's Gini index.",
        decimals=3,
        marks=2,
        mistakes=lorenz.gini_slips("predicted-for-observed", "count-per-policy"),
    )
    def gini(self) -> Value:
        """In the order {order}, the running shares are {curve[0]} of the exposure and {curve[1]}
        of the claims. The index is 1 − 2 × [{trapezoids}]."""
        return lorenz.gini(self.claims, self.rate, self.exposure)

    @number(
        "Find your plan's normalised index.",
        decimals=3,
        mistakes={"mixed-gini-conventions": lambda p: p.gini},
    )
    def normalised(self) -> Value:
        """Divide by the index of the perfect ordering: {gini} / {perfect}."""
        return self.gini / self.perfect

    @choice(
        "Which plan sorts this holdout better?",
        *(
            Option(
                tag,
                f"{whose}, because its normalised index is the higher.",
                why="Set the two normalised figures side by side.",
            )
            for tag, whose in {"yours": "Your plan", "vendor": "The vendor's"}.items()
        ),
        Option(
            "raw",
            "The vendor's, because its index is above your plain index.",
            mistake="mixed-gini-conventions",
        ),
        Option(
            "neither",
            "Your plan, because the vendor's index is far below {perfect}.",
            why="That figure takes hindsight. Claims are mostly chance, so no plan comes near it.",
        ),
    )
    def better_sorter(self) -> str:
        """On the same scale, your plan has {normalised:.3f} and the vendor's has {vendor}."""
        return "yours" if self.normalised > self.vendor else "vendor"
