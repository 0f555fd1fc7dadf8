"""A quantile chart whose cut falls among tied cells."""

from random import Random
from typing import Any

from missmark.problems import Value, number, numbers
from missmark.problems.bank.lesson6.binning import (
    AVERAGED_CELLS,
)
from missmark.problems.bank.lesson6.cells import (
    FREQUENCY,
    CellTable,
    ascending,
    binned,
    shuffled,
    untied,
)
from missmark.problems.bank.lesson6.lift import LIFT


class ATieAcrossTheCut(CellTable):
    """Four cells of held-out policies are to be cut into two bins of equal exposure, the lowest
    predicted frequency first. Cells with the same prediction form one block, whose claims are
    spread evenly over its exposure.

    {cells}"""

    id = "6.c2"
    title = "A tie across the cut"
    skill = "quantile-charts"
    givens = {
        "exposure": [100, 300, 200, 400],
        "rate": [0.11, 0.16, 0.05, 0.11],
        "claims": [16, 51, 12, 34],
    }
    hints = (
        "Merge the two cells that the plan can't tell apart: add their claims and their exposure.",
        "Each bin needs 500 policy-years. How many must the first bin take from the block?",
        "Whatever exposure a bin takes from the block brings claims at the block's frequency.",
    )
    advice = AVERAGED_CELLS

    def draw(self, rng: Random) -> dict[str, Any]:
        low, high = rng.sample([100, 200, 300], 2)
        block = 1000 - low - high
        small, middle = rng.choice([100, 200]), rng.choice([9, 10, 12, 13])
        in_small = small * (middle + rng.choice([-4, -3, 3, 4])) // 100
        claims = [low * rng.randint(4, 7) // 100, high * rng.randint(15, 21) // 100]
        return shuffled(
            rng,
            exposure=[low, high, small, block - small],
            rate=[rng.randint(4, 7) / 100, rng.randint(15, 20) / 100, 0.11, 0.11],
            claims=[*claims, in_small, block * middle // 100 - in_small],
        )

    @property
    def order(self) -> list[int]:
        return ascending(self.rate)

    def in_order(self, column: list[Value]) -> list[Value]:
        return [column[cell - 1] for cell in self.order]

    @property
    def x(self) -> list[Value]:
        return self.in_order(self.exposure)

    @property
    def y(self) -> list[Value]:
        return self.in_order(self.claims)

    @property
    def taken(self) -> list[Value]:
        return [500 - self.x[0], 500 - self.x[3]]

    def halves(self, rates: list[Value]) -> list[Value]:
        return binned(rates, untied(self.rate), self.exposure, 2)

    @number(
        "Find the observed frequency of the tied block.",
        unit=FREQUENCY,
        decimals=3,
        mistakes={
            "mean-of-rates": lambda p: sum(p.in_order(p.observed)[1:3]) / 2,
            "predicted-for-observed": lambda p: p.in_order(p.rate)[1],
        },
    )
    def block_rate(self) -> Value:
        """Cells {order[1]} and {order[2]} tie: ({y[1]} + {y[2]}) / ({x[1]} + {x[2]})."""
        return sum(self.y[1:3]) / sum(self.x[1:3])

    @numbers(
        "Find the observed frequency in the first bin, then in the second.",
        unit=FREQUENCY,
        decimals=3,
        marks=2,
        mistakes={
            "broken-ties": lambda p: p.halves(p.observed),
            "predicted-for-observed": lambda p: p.halves(p.rate),
            "dropped-offset": lambda p: [500 * rate for rate in p.observed_rates],
        },
    )
    def observed_rates(self) -> Value:
        """The first bin is cell {order[0]} and {taken[0]} policy-years of the block:
        ({y[0]} + {taken[0]} × {block_rate}) / 500. The second is the block's other {taken[1]}
        and cell {order[3]}: ({taken[1]} × {block_rate} + {y[3]}) / 500."""
        tied = self.order[1:3]
        cells = enumerate(self.observed, 1)
        return self.halves([self.block_rate if cell in tied else own for cell, own in cells])

    @number(
        LIFT,
        decimals=2,
        mistakes={
            "inverted-ratio": lambda p: 1 / p.lift,
            "lift-as-difference": lambda p: p.observed_rates[1] - p.observed_rates[0],
        },
    )
    def lift(self) -> Value:
        """{observed_rates[1]} / {observed_rates[0]}."""
        return self.observed_rates[1] / self.observed_rates[0]
