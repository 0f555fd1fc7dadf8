"""Reading a plot of residuals against predictions."""

from collections.abc import Callable
from random import Random
from statistics import NormalDist, mean
from typing import Any

from missmark.problems import Problem, Value, choice, number
from missmark.problems.bank.asking import rivals
from missmark.problems.bank.lesson4.biases import OBSERVED_FIRST, PREDICTED_FIRST
from missmark.problems.bank.plotting import (
    BLACK,
    BLUE,
    DIAMOND,
    DOT,
    ORANGE,
    UNJOINED,
    Axis,
    Series,
    plot,
    svg_chart,
)
from missmark.problems.text import fill

BANDS = range(100, 600, 100)  # where each starts
# Every band gets the same normal scores, so that chance never draws a pattern of its own.
SCORES = [NormalDist().inv_cdf((rank + 0.5) / 14) for rank in range(14)]
# A residual from its noise and its place, which runs from −1 on the left to 1 on the right.
PATTERNS: dict[str, tuple[Callable[[float, float], float], str]] = {
    "sound": (lambda noise, x: 22 * noise, "The centre stays at zero, and the spread is steady."),
    "fan": (
        lambda noise, x: (23 + 20 * x) * noise,
        "The centre stays at zero, but the spread grows from left to right.",
    ),
    "curve": (
        lambda noise, x: 11 * noise + 90 * (x * x - 1 / 3),
        "The centre is on one side of zero at both ends, and on the other in the middle.",
    ),
    "tilt": (
        lambda noise, x: 12 * noise + 50 * x,
        "The centre moves steadily from one side of zero to the other.",
    ),
}


def _points(rng: Random, pattern: str) -> dict[str, Any]:
    side, residual = rng.choice([-1, 1]), PATTERNS[pattern][0]
    predicted = [start + 4 + 7 * place for start in BANDS for place in range(len(SCORES))]
    noises = [noise for _ in BANDS for noise in rng.sample(SCORES, len(SCORES))]
    pairs = zip(noises, predicted, strict=True)
    residuals = [round(side * residual(noise, (x - 350) / 250)) for noise, x in pairs]
    marked = rng.randrange(150, 600, 50)
    near = side * residual(rng.choice([-1.5, 1.5]), (marked - 350) / 250)
    point = [marked, 10 * round(near / 10)]
    return {"pattern": pattern, "predicted": predicted, "residuals": residuals, "point": point}


class ReadAResidualPlot(Problem):
    """A model predicts repair costs, in dollars. This plot shows its residuals, taken as
    **{convention}**, on simulated held-out claims. The diamond lies where two gridlines cross.

    {picture}"""

    id = "4.p1"
    title = "Reading a residual plot"
    skill = "prediction-ranges"
    givens = _points(Random(1), "fan") | {"convention": OBSERVED_FIRST}
    hints = (
        "A residual is {convention}. Put the diamond's two figures into that, and solve.",
        "Look along the plot twice: once at the centre of the dots, and once at their spread.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        convention = rng.choice([OBSERVED_FIRST, PREDICTED_FIRST])
        return _points(rng, rng.choice(list(PATTERNS))) | {"convention": convention}

    @property
    def bands(self) -> str:
        """The dots described in words, for a reader who can't see them."""
        described = []
        for start in BANDS:
            pairs = zip(self.predicted, self.residuals, strict=True)
            inside = [int(residual) for x, residual in pairs if start <= x < start + 100]
            figures = {"low": min(inside), "high": max(inside), "mean": round(mean(inside))}
            words = fill("they run from {low} to {high}, and average {mean}", figures)
            described.append(f"For predictions in the {start}s, {words}.")
        return " ".join(described)

    @property
    def seen(self) -> str:
        return PATTERNS[self.pattern][1]

    @svg_chart(
        "A scatter plot of residuals against predictions. {bands} A diamond marks a prediction of "
        "{point[0]} with a residual of {point[1]}."
    )
    def picture(self) -> str:
        return plot(
            Axis("Prediction", 50, (80, 620)),
            Axis("Residual", 10, (-90, 90)),
            Series([(80, 0), (620, 0)], BLACK),
            Series(zip(self.predicted, self.residuals, strict=True), BLUE, UNJOINED, DOT),
            Series([self.point], ORANGE, UNJOINED, DIAMOND),
        )

    @number(
        "What did the claim that is marked by the diamond really cost?",
        unit="dollars",
        mistakes={
            "sign-flip": lambda p: 2 * p.point[0] - p.cost,
            "prediction-as-outcome": lambda p: p.point[0],
            "residual-as-outcome": lambda p: abs(p.point[1]),
        },
    )
    def cost(self) -> Value:
        """It was predicted at {point[0]}, and {convention} is {point[1]:signed}."""
        return self.point[0] + self.point[1] * (1 if self.convention == OBSERVED_FIRST else -1)

    @choice(
        "What does the plot suggest?",
        *rivals(
            {
                "sound": "The means look right, and one RMSE describes the whole range.",
                "fan": "The means look right, but one RMSE misleads at the two ends.",
                "curve": "The means look wrong, and a curved term is needed to mend them.",
                "tilt": "The means look wrong, but a change of slope would mend them.",
            },
            why="Follow the centre of the dots from left to right, and then their spread.",
        ),
    )
    def diagnosis(self) -> str:
        """{seen}"""
        return str(self.pattern)
