"""Percentiles by the ceiling rule, and the maximum."""

from random import Random
from typing import Any

from sympy import floor

import predmetrics as pm
from missmark.problems import Option, Value, choice, number
from missmark.problems.bank.draws import shuffled
from missmark.problems.bank.lesson3.draws import either_way
from missmark.problems.bank.lesson3.quantile_parts import Ranked, maximum_part, quantile_part
from missmark.problems.bank.metric_parts import lower_part, mae_part, medae_part, total_part


class APercentileMissesTheWorstCase(Ranked):
    """A home-care agency tests two systems that forecast each week's workload, in service units,
    on the same {errors_a:count} weeks. {rule}

    {data}"""

    id = "3.w3"
    title = "A good percentile and a terrible week"
    skill = "error-quantiles"
    givens = {
        "errors_a": [1, 1, 2, 2, 3, 3, 4, 4, 5, 30],
        "errors_b": [4, 4, 4, 4, 5, 5, 5, 5, 6, 7],
        "q": 0.9,
    }
    heading, unit = "Week", "service units"
    hints = (
        "Sort each system's sizes from the smallest up. The smallest has rank 1.",
        "The rank is {errors_a:count} × {q}, rounded up if it is not whole.",
        "Which sizes lie above that rank? Would the percentile change if they doubled?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        n, low = rng.randint(10, 14), rng.randint(5, 9)
        high = low + rng.randint(1, 3)
        spiky = [*rng.choices(range(1, low), k=n - 2), low, rng.randint(22, 48)]
        even = [*rng.choices(range(3, high), k=n - 2), high, high + rng.randint(1, 3)]
        return either_way(rng, spiky, even)

    @number(
        "Which rank gives the 90th percentile?",
        mistakes={
            "rank-off-by-one": lambda p: pm.quantile_rank(len(p.errors_a), p.q) + 1,
            "rank-rounded-down": lambda p: (
                None if (nq := len(p.errors_a) * p.q).is_Integer else floor(nq)
            ),
        },
    )
    def rank(self) -> Value:
        """{ranking[q]}"""
        return pm.quantile_rank(len(self.errors_a), self.q)

    abs_total_a = total_part("errors_a", "A's", unit)
    mae_a = mae_part("errors_a", "A's", unit=unit, decimals=2, marks=0)

    @quantile_part("Find A's 90th percentile error size.", "errors_a", unit=unit)
    def p90_a(self) -> Value:
        return sorted(self.errors_a)[self.rank - 1]

    max_a = maximum_part("errors_a", "A's", "p90_a", unit)
    abs_total_b = total_part("errors_b", "B's", unit)
    mae_b = mae_part("errors_b", "B's", unit=unit, decimals=2, marks=0)

    @quantile_part("Find B's 90th percentile error size.", "errors_b", unit=unit)
    def p90_b(self) -> Value:
        return sorted(self.errors_b)[self.rank - 1]

    max_b = maximum_part("errors_b", "B's", "p90_b", unit)
    lower_p90 = lower_part(
        "Which has the lower 90th percentile?",
        "p90_a",
        "p90_b",
        "System",
        swayed_by=["interpolated-quantile", "rank-off-by-one"],
    )
    lower_mae = lower_part(
        "Which has the lower MAE?",
        "mae_a",
        "mae_b",
        "System",
        marks=0,
        swayed_by=["mean-median-swap"],
    )
    lower_max = lower_part(
        "Which has the lower maximum?",
        "max_a",
        "max_b",
        "System",
        marks=0,
        swayed_by=["quantile-as-tail-proof"],
    )

    @choice(
        "What does the lower 90th percentile show about a system's worst errors?",
        Option("blind", "Nothing, because it is blind to the sizes ranked above it."),
        Option(
            "covers",
            "That they are under control, because it covers most of the weeks.",
            mistake="quantile-as-tail-proof",
        ),
        Option(
            "pulled",
            "That they are smaller, because extreme errors would pull it upwards.",
            why="Double the largest size and find the percentile again. Does it move?",
        ),
    )
    def quantile_proves_control(self) -> str:
        """A's percentile is {p90_a} and its maximum {max_a}; B's are {p90_b} and {max_b}. The
        lower percentile belongs to the system with the worse week."""
        return "blind"


class PercentileAndMaximum(Ranked):
    """A depot records the sizes of {errors:count} errors in its demand forecast, in units. {rule}

    {data}"""

    id = "3.c4"
    title = "The percentile and the maximum"
    skill = "error-quantiles"
    givens = {"errors": [1, 2, 3, 4, 5, 6, 7, 8, 9, 40], "q": 0.9}
    hints = (
        "Make sure that the sizes are in increasing order. The smallest has rank 1.",
        "The rank is {errors:count} × {q}, rounded up if it is not whole. Don't interpolate.",
        "Would the percentile change if the largest size were ten times as big?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        ordinary = rng.sample(range(1, rng.randint(20, 40)), rng.choice([10, 12, 14, 16]) - 1)
        return {"errors": shuffled(rng, [*ordinary, rng.randint(45, 90)])}

    p90 = quantile_part("Find the 90th percentile error size.", "errors", unit="units")
    max_error = maximum_part("errors", "the", "p90", "units")

    @choice(
        "What explains the gap between them?",
        Option("short", "The percentile is read from a rank that lies below the extreme error."),
        Option(
            "diluted",
            "The percentile averages the extreme error with the smaller ones.",
            why="The ceiling rule averages nothing. It reads off one of the sorted sizes.",
        ),
        Option(
            "faulty",
            "The percentile shows the extreme error to be a faulty record.",
            mistake="quantile-as-tail-proof",
        ),
        Option(
            "fraction",
            "The percentile is set at a fixed fraction of the extreme error.",
            why="The 90% refers to the number of cases, not to the size of any error.",
        ),
    )
    def why_differ(self) -> str:
        """The largest size could grow without limit, and the percentile would stay at {p90}."""
        return "short"


class TwoKindsOfMiddle(Ranked):
    """An analyst summarises {errors:count} errors in predicted length of stay, in hours. {rule}

    {data}"""

    id = "3.c7"
    title = "One sample, several rules"
    skill = "error-quantiles"
    givens = {"errors": [14, 3, 26, 8, 19, 41, 5, 11], "q": 0.8}
    hints = (
        "Sort the sizes once, and number them from 1.",
        "With an even n, MedAE averages the middle two. The ceiling rule never averages.",
        "{errors:count} × {q} is not whole. Which way does the ceiling rule round it?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"errors": rng.sample(range(1, 45), 8), "q": rng.choice([0.65, 0.7, 0.8, 0.85])}

    medae = medae_part("errors", unit="hours", decimals=1)
    p50 = quantile_part("Find the 0.5-quantile of the sizes.", "errors", "half", "hours")
    upper = quantile_part("Find the {q}-quantile of the sizes.", "errors", unit="hours")

    @choice(
        "A colleague's spreadsheet gives a {q}-quantile that is not among the sizes. What should "
        "your report do?",
        Option("name", "Give your figure with its rule, because quantile rules can differ."),
        Option(
            "silent",
            "Give either figure, because all the rules rank models alike.",
            mistake="unnamed-quantile-rule",
        ),
        Option(
            "recheck",
            "Give neither figure, because the two must come from different data.",
            why="Think about what a spreadsheet does when the position falls between two ranks.",
        ),
        Option(
            "lower",
            "Give the lower figure, because it is the more accurate of the two.",
            why="The errors are the same under either rule. Choosing by the result only flatters.",
        ),
    )
    def report(self) -> str:
        """Spreadsheets interpolate between ranks. That is another convention, not a slip, so a
        reader has to be told which one was used."""
        return "name"
