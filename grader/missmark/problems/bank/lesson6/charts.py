"""Reading a lift chart, a double lift chart and a Lorenz curve."""

from itertools import accumulate
from random import Random
from typing import Any

from missmark.problems import Problem, Value, choice, number
from missmark.problems.bank.asking import rivals
from missmark.problems.bank.lesson6 import lorenz
from missmark.problems.bank.plotting import (
    BLUE,
    DASHED,
    DISC,
    GREY,
    Axis,
    Series,
    lines_by_bin,
    plot,
    svg_chart,
)


class ReadALiftChart(Problem):
    """This is a rating plan's quantile chart on a large holdout. The bins hold equal exposure, and
    every point lies on a gridline.

    {picture}"""

    id = "6.p1"
    title = "Reading a lift chart"
    skill = "quantile-charts"
    givens = {"observed": [70, 90, 120, 140, 170], "predicted": [40, 70, 120, 150, 200]}
    hints = (
        "The plan's own line only says what it claims. The evidence is the observed line.",
        "Lines that cross differ in slope. Lines that stay apart differ in level.",
    )
    advice = {"sign-flip": "A prediction that is above the observed figure has to fall."}

    def draw(self, rng: Random) -> dict[str, Any]:
        observed = list(accumulate([rng.randint(6, 9), *rng.choices([2, 3], k=4)]))
        level, spread = rng.choice([(0.7, 1), (1.3, 1), (1, 1.6), (1, 0.5)])
        mean = sum(observed) / 5
        predicted = [round(level * (mean + spread * (each - mean))) for each in observed]
        return {"observed": [10 * y for y in observed], "predicted": [10 * y for y in predicted]}

    def acceptable(self) -> bool:
        return bool(self.predicted[0] >= 20)

    @svg_chart(
        "A line chart of claims per 1,000 policy-years in bins 1 to 5. The observed line runs "
        "{observed}. The predicted line runs {predicted}."
    )
    def picture(self) -> str:
        lines = {"Observed": self.observed, "Predicted": self.predicted}
        across, up = "Bin, lowest predicted frequency first", "Claims per 1,000 policy-years"
        return lines_by_bin(lines, across, up, 10)

    @choice(
        "Which change does the chart call for?",
        *rivals(
            {
                "up": "Raise the base rate, and keep the relativities.",
                "down": "Lower the base rate, and keep the relativities.",
                "narrow": "Keep the overall level, and narrow the relativities.",
                "widen": "Keep the overall level, and widen the relativities.",
            },
            why="See which line is on top in the first bin, and then in the last.",
        ),
    )
    def remedy(self) -> str:
        """The plan predicts {predicted[0]} against {observed[0]} in the first bin, and
        {predicted[4]} against {observed[4]} in the last. Misses on the same side call for a new
        base rate, and misses on opposite sides for new relativities."""
        first_high, last_high = (bool(self.predicted[k] > self.observed[k]) for k in (0, -1))
        if first_high == last_high:
            return "down" if last_high else "up"
        return "narrow" if last_high else "widen"

    @number(
        "By what percentage must the last bin's prediction change to match what was observed? "
        "Give a fall as negative.",
        scale="percent",
        decimals=1,
        mistakes={
            "wrong-base": lambda p: 100 * (1 - p.predicted[-1] / p.observed[-1]),
            "sign-flip": lambda p: -p.correction,
            "inverted-ratio": lambda p: 100 * (p.predicted[-1] / p.observed[-1] - 1),
        },
    )
    def correction(self) -> Value:
        """({observed[4]} − {predicted[4]}) / {predicted[4]}."""
        return 100 * (self.observed[-1] / self.predicted[-1] - 1)

    @number(
        "Find the lift that the plan achieves, as a ratio of the last bin to the first.",
        decimals=2,
        mistakes={
            "predicted-for-observed": lambda p: p.predicted[-1] / p.predicted[0],
            "inverted-ratio": lambda p: 1 / p.lift,
            "lift-as-difference": lambda p: p.observed[-1] - p.observed[0],
            "wrong-base": lambda p: p.observed[-1] * len(p.observed) / sum(p.observed),
            "gap-for-ratio": lambda p: p.lift - 1,
        },
    )
    def lift(self) -> Value:
        """Read the observed line: {observed[4]} / {observed[0]}."""
        return self.observed[-1] / self.observed[0]


class ReadADoubleLiftChart(Problem):
    """This double lift chart sorts a large holdout by the proposed plan's prediction over the
    current plan's, into bins of equal exposure. Each line has been divided by its own average. The
    points in the first and last bins lie on gridlines.

    {picture}"""

    id = "6.p2"
    title = "Reading a double lift chart"
    skill = "double-lift"
    givens = {
        "observed": [0.7, 0.85, 1, 1.15, 1.3],
        "current": [1.2, 1.1, 1, 0.9, 0.8],
        "proposed": [0.6, 0.8, 1, 1.2, 1.4],
    }
    hints = (
        "The plans disagree most in the end bins. Which is nearer the observed line there?",
        "A ratio of actual to expected claims has the observed figure on top.",
    )
    advice = {
        "wrong-model": "That is the ratio for the other plan. Check the chart's legend.",
        "predicted-for-observed": "That is the sort ratio, which compares the two plans. The "
        "question compares one plan with the claims.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        """Draw three lines, each set by how many tenths it ends above 1."""
        gap, bend = rng.choice([6, 8]), rng.choice([-1, 0, 1])
        current = rng.randint(-5, 5 - gap)
        near_one = [end + rng.choice([-1, 1]) for end in (current, current + gap)]
        observed = rng.choice([*near_one, current + gap // 2])
        ends = {"observed": observed, "current": current, "proposed": current + gap}
        curve = [bend * each for each in (2, -1, -2, -1, 2)]
        return {
            name: [(20 + end * (k - 2) + curve[k]) / 20 for k in range(5)]
            for name, end in ends.items()
        }

    @svg_chart(
        "A line chart of relative claim frequency in bins 1 to 5. The observed line runs "
        "{observed}. The current plan's runs {current}. The proposed plan's runs {proposed}."
    )
    def picture(self) -> str:
        lines = {name.capitalize(): getattr(self, name) for name in self.givens}
        across, up = "Bin, lowest proposed / current first", "Relative frequency"
        return lines_by_bin(lines, across, up, 0.1)

    @choice(
        "Which predictions does the chart favour?",
        *rivals(
            {
                "current": "Those of the current plan, as they stand.",
                "proposed": "Those of the proposed plan, as they stand.",
                "blend": "Those halfway between the two plans' own.",
            },
            why="Steepness proves nothing. In the end bins, measure each from the observed line.",
        ),
    )
    def favoured(self) -> str:
        """The last bin observed {observed[4]}, against {current[4]} (current) and {proposed[4]}
        (proposed). The first observed {observed[0]}, against {current[0]} and {proposed[0]}."""
        ends = {"current": self.current[-1], "proposed": self.proposed[-1]}
        ends["blend"] = sum(ends.values()) / 2
        misses = {name: abs(end - self.observed[-1]) for name, end in ends.items()}
        return min(misses, key=misses.__getitem__)

    @number(
        "With the overall level set right, what is the current plan's ratio of actual to expected "
        "claims in the last bin?",
        decimals=2,
        mistakes={
            "inverted-ratio": lambda p: 1 / p.ratio,
            "wrong-model": lambda p: p.observed[-1] / p.proposed[-1],
            "predicted-for-observed": lambda p: p.proposed[-1] / p.current[-1],
            "wrong-bin": lambda p: p.observed[0] / p.current[0],
        },
    )
    def ratio(self) -> Value:
        """{observed[4]} / {current[4]}. Above 1, those risks are underpriced today."""
        return self.observed[-1] / self.current[-1]


class ReadALorenzCurve(Problem):
    """A rating plan has three classes. This is its Lorenz curve on a holdout, and each corner lies
    where two gridlines cross. {convention}

    {picture}"""

    id = "6.p3"
    title = "Reading a Lorenz curve"
    skill = "gini-index"
    convention = lorenz.CONVENTION
    givens = {"across": [0.4, 0.8, 1], "up": [0.2, 0.6, 1]}
    hints = (
        "Each straight piece is one class. Its width is its exposure, and its rise its claims.",
        "A class's frequency, relative to the average, is the slope of its piece.",
        "The area under the curve is a triangle and two trapezoids.",
    )
    advice = {
        "wrong-side": "The curve's height is the share of claims in the classes to its left. "
        "The riskiest class has the rest.",
        "reversed-order": "The classes run from the lowest predicted frequency, on the left, to "
        "the highest. A curve below the diagonal has a positive index.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        across, up = (sorted(rng.sample(range(1, 10), 2)) for _ in range(2))
        return {"across": [x / 10 for x in (*across, 10)], "up": [y / 10 for y in (*up, 10)]}

    def acceptable(self) -> bool:
        first, second, third = self.slopes
        return bool(first + 0.2 < second < third - 0.2)

    @property
    def slopes(self) -> list[Value]:
        return [(high - low) / width for width, low, high in lorenz.strips(self.across, self.up)]

    @property
    def trapezoids(self) -> str:
        return lorenz.area_written_out(self.across, self.up)

    @svg_chart(
        "Share of claims against share of exposure. Straight lines join (0, 0), "
        "({across[0]}, {up[0]}), ({across[1]}, {up[1]}) and (1, 1). The diagonal is dashed."
    )
    def picture(self) -> str:
        return plot(
            Axis("Share of exposure", 0.1, (0, 1)),
            Axis("Share of claims", 0.1, (0, 1)),
            Series([(0, 0), (1, 1)], GREY, DASHED),
            Series([(0, 0), *zip(self.across, self.up, strict=True)], BLUE, marker=DISC),
        )

    @number(
        "What share of the claims came from the class that the plan rates highest?",
        scale="share",
        decimals=2,
        mistakes={"wrong-side": lambda p: p.up[1], "reversed-order": lambda p: p.up[0]},
    )
    def top_share(self) -> Value:
        """The last piece rises from {up[1]} to 1."""
        return 1 - self.up[1]

    @number(
        "Find that class's observed frequency, as a multiple of the whole holdout's.",
        decimals=2,
        mistakes={"inverted-ratio": lambda p: 1 / p.relativity},
    )
    def relativity(self) -> Value:
        """Its share of the claims over its share of the exposure: {top_share} / (1 −
        {across[1]})."""
        return self.top_share / (1 - self.across[1])

    @number(
        "Find the Gini index.",
        decimals=3,
        mistakes={
            "area-as-gini": lambda p: p.gini / 2,
            "area-under-as-gini": lambda p: lorenz.area_under(p.across, p.up),
            "reversed-order": lambda p: -p.gini,
            "rectangles-for-trapezoids": lambda p: (
                1 - 2 * lorenz.area_of_rectangles(p.across, p.up)
            ),
        },
    )
    def gini(self) -> Value:
        """1 − 2 × [{trapezoids}]."""
        return 1 - 2 * lorenz.area_under(self.across, self.up)
