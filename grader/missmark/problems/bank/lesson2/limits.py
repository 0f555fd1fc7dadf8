"""Lesson 2: exactly how far a median can be moved."""

from random import Random
from typing import Any

from sympy import floor

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, formula, number
from missmark.problems.bank.lesson2.common import skewed
from missmark.problems.bank.metric_parts import MEDAE_MISTAKES, mae_part, medae_part, metric_part


def _bound_part(ask: str, tampered: str, working: str) -> Part:
    """The median of the sizes in the attribute `tampered`."""
    one_middle = {name: MEDAE_MISTAKES[name] for name in ("lower-middle-only", "upper-middle-only")}
    return metric_part(
        ask,
        tampered,
        pm.median,
        one_middle,
        working,
        unit="hours",
        decimals=1,
        mistakes={"median-never-moves": lambda p: pm.median(p.misses)},
    )


class SuspectRecords(Problem):
    """The sizes of a model's {misses:count} errors, in hours, are recorded as {misses}. An auditor
    warns that {k} of these records may be wrong, by any amount, but can't say which."""

    id = "2.c6"
    title = "How wrong could the median be?"
    skill = "median-robustness"
    givens = {"misses": [1, 2, 4, 5, 7, 10, 12, 15, 21, 60], "k": 2}
    hints = (
        "To push the median up as far as you can, replace the smallest sizes with huge ones.",
        "To push it down, replace the largest sizes with zeros. Sort again each time.",
        "The median runs away once a huge value holds a middle rank. Count down from the top.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        misses = rng.sample(range(1, 30), rng.randint(8, 14))
        return {"misses": sorted(misses), "k": rng.choice([2, 3])}

    @property
    def kept_high(self) -> Value:
        return self.misses[self.k :]

    @property
    def pushed_down(self) -> Value:
        return [0] * self.k + self.misses[: -self.k]

    @property
    def pushed_up(self) -> Value:
        """The sizes after the suspect records are made as large as they can be.

        The largest size stands in for a huge one, which never reaches the middle.
        """
        return self.kept_high + [max(self.misses)] * self.k

    highest = _bound_part(
        "What is the highest that the true MedAE could be?",
        "pushed_up",
        "Replace the {k} smallest with huge values. The list becomes {kept_high} and then the {k} "
        "huge ones. Take the middle of all {misses:count}.",
    )
    lowest = _bound_part(
        "What is the lowest that it could be?",
        "pushed_down",
        "Replace the {k} largest with zeros, and take the middle of {pushed_down}.",
    )

    @number(
        "At least how many records would have to be in doubt for the MedAE to have no upper limit?",
        unit="records",
        mistakes={
            "half-is-safe": lambda p: None if len(p.misses) % 2 else len(p.misses) // 2 + 1,
            "rank-off-by-one": lambda p: p.fewest_to_break - 1,
            "mean-median-swap": lambda p: 1,
            "median-never-moves": lambda p: len(p.misses),
        },
    )
    def fewest_to_break(self) -> Value:
        """The huge values fill the ranks from the top down. Count how many of the {misses:count}
        ranks they need in order to reach a middle one."""
        return (len(self.misses) + 1) // 2

    @choice(
        "With {k} records in doubt, how high could the true MAE be?",
        Option(
            "unlimited", "As high as you like, because the true size in a record could be anything."
        ),
        Option(
            "same",
            "No higher than the highest MedAE, because most of the sizes are right.",
            mistake="mean-median-swap",
        ),
        Option(
            "largest",
            "No higher than the highest size, because a mean lies within the sizes.",
            why="A mean lies within the true sizes. Must those lie within the recorded ones?",
        ),
    )
    def mae_limit(self) -> str:
        """Each extra hour on one error adds 1/{misses:count} of an hour to the MAE, without end."""
        return "unlimited"


class StretchTheTop(Problem):
    """Seven predictions of repair cost missed by {before} thousand dollars. The worst miss now
    grows to {new}, and the rest stay as they are."""

    id = "2.d1"
    title = "Stretching the worst miss"
    skill = "median-robustness"
    givens = {"before": [1, 2, 2, 3, 4, 5, 40], "new": 400}
    symbols = {"x": "any value for the worst miss that leaves it the worst"}
    positive = ("x",)
    hints = (
        "Write out the new sorted list. Which ranks have a different value?",
        "Add up the six misses that do not change. The MAE needs their total, and the seventh.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        before = skewed(rng, 7)
        return {"before": before, "new": 10 * before[-1]}

    @property
    def others(self) -> Value:
        return self.before[:-1]

    @property
    def after(self) -> Value:
        return [*self.others, self.new]

    medae_after = medae_part("after", "the new", unit="thousand dollars")
    mae_after = mae_part("after", "the new", unit="thousand dollars", decimals=2)

    @formula(
        "Write the MAE when the worst miss is x.",
        mistakes={
            "sum-not-mean": lambda p: sum(p.others) + p.x,
            "mean-median-swap": lambda p: pm.median(p.before),
        },
    )
    def mae_in_x(self) -> Value:
        """The other six add up to {others:total}. Add x, and divide by 7."""
        return pm.weighted_mean([*self.others, self.x])

    @choice(
        "What does the MAE do as x grows?",
        Option("steady", "It rises in a straight line, with no limit, as x is part of the total."),
        Option(
            "levels",
            "It rises and then levels off, as the other six hold it back.",
            why="Put 1,000 and then 1,000,000 into your formula.",
        ),
        Option(
            "faster",
            "It rises faster and faster, as large misses weigh more.",
            mistake="rmse-as-mae",
        ),
        Option(
            "still",
            "It stays about where it was, as x keeps the same rank.",
            mistake="mean-median-swap",
        ),
    )
    def mae_direction(self) -> str:
        """The formula is a straight line in x, with slope 1/7."""
        return "steady"

    @choice(
        "What does the MedAE do as x grows?",
        Option("ranks", "It stays put, as the middle rank is below x and keeps its value."),
        Option(
            "never",
            "It stays put, as one outlier can never move a median.",
            mistake="median-never-moves",
        ),
        Option(
            "dropped",
            "It jumps once, as an outlier is set aside by a median.",
            why="No value is removed. Without x there would be six, and a new middle.",
        ),
        Option(
            "slowly",
            "It rises slowly, as one outlier stretches the range of a median.",
            mistake="mean-median-swap",
        ),
    )
    def why_fixed(self) -> str:
        """Ranks 1 to 6 keep their values, and the median reads rank 4 alone."""
        return "ranks"


class Breakdown(Problem):
    """You have the sizes of n errors. An opponent may replace some of them with any sizes at all,
    and wants to make the MedAE as large as possible."""

    id = "2.d2"
    title = "How many bad values can a median stand?"
    skill = "median-robustness"
    symbols = {"n": "the number of errors, which may be odd or even"}
    positive = ("n",)
    integer = ("n",)
    hints = (
        "Huge replacements fill the top ranks. How many fit before one reaches a middle rank?",
        "Work it out for n = 5, 6, 7 and 8. With an even n, both middle ranks must be safe.",
        "If k are replaced, you need k < n − k. Find the largest whole k.",
    )

    @choice(
        "If fewer than half are replaced, how large can the opponent make the MedAE?",
        Option("no", "At most as large as the largest of the untouched sizes."),
        Option(
            "yes",
            "At most as large as the largest of the replacements, however large.",
            mistake="mean-median-swap",
        ),
        Option(
            "neighbour",
            "At most as large as the next size above the old median.",
            why="Take 1, 2, 3, 4, 5 and replace the two smallest with huge values.",
        ),
    )
    def bounded(self) -> str:
        """It may reach the largest untouched size, but can go no further."""
        return "no"

    @choice(
        "What decides that?",
        Option("majority", "The untouched sizes are too many to fit wholly below the middle."),
        Option(
            "discard",
            "The extreme sizes are set aside before the middle is found.",
            why="Every size keeps its place in the sorted list, and counts towards n.",
        ),
        Option(
            "diluted",
            "The replacements are divided by n, which limits what they add.",
            mistake="mean-median-swap",
        ),
    )
    def why_bounded(self) -> str:
        """The untouched sizes are a majority, so one of them lies at or above the upper middle
        rank. The median can't exceed that one."""
        return "majority"

    @choice(
        "Can replacing fewer than half move the MedAE at all?",
        Option("yes", "Yes, by sending values across the middle, which shifts the ranks."),
        Option(
            "no",
            "No, since the untouched majority holds the middle where it is.",
            mistake="median-never-moves",
        ),
        Option(
            "middle",
            "Only when one of the middle values is itself replaced.",
            why="Take 1, 2, 3, 4, 5 and replace the 1 with 100.",
        ),
    )
    def can_shift(self) -> str:
        """Replace the 1 in 1, 2, 3, 4, 5 with 100, and the median goes from 3 to 4."""
        return "yes"

    @formula(
        "Write the largest number of replacements for which the MedAE still has an upper limit. "
        "It must be whole for every n: `floor(...)` rounds down, and `ceil(...)` rounds up.",
        mistakes={"half-is-safe": lambda p: floor(p.n / 2)},
    )
    def max_replaced(self) -> Value:
        """The untouched must outnumber the k replaced: k < n − k, so 2k ≤ n − 1. Take the largest
        whole k."""
        return floor((self.n - 1) / 2)
