"""Lesson 2: what an extreme error does to the median and to the mean."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, numbers
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.draws import with_signs
from missmark.problems.bank.lesson2.common import skewed, tells_apart
from missmark.problems.bank.metric_parts import mae_part, medae_part, total_part


class OneMonthBlowsUp(Problem):
    """Eight monthly forecasts of demand missed by {before} thousand units. A correction to the
    records then turns the miss of {old} into a miss of {new}."""

    id = "2.w2"
    title = "Eight months, and one gets far worse"
    skill = "median-robustness"
    givens = {"before": [0, 1, 2, 3, 4, 5, 6, 30], "old": 30, "new": 300}
    hints = (
        "Sort the sizes. With eight of them, the median lies halfway between two.",
        "Make the correction and sort again. Are the same two values in the middle?",
        "The total rises by {new} − {old}, and the MAE by an eighth of that.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        ordered = skewed(rng, 8)
        old = rng.choice([ordered[-1], ordered[-1], ordered[0], ordered[1]])
        return {"before": rng.sample(ordered, 8), "old": old, "new": 10 * ordered[-1]}

    @property
    def after(self) -> Value:
        return [self.new if size == self.old else size for size in self.before]

    @property
    def crosses(self) -> bool:
        return bool(self.old < pm.median(self.before))

    @numbers("The median lies halfway between which ranks?", marks=0)
    def middle_ranks(self) -> Value:
        """With an even n they are n/2 and n/2 + 1."""
        half = len(self.before) // 2
        return [half, half + 1]

    @numbers("Which sizes hold those ranks at first?", unit="thousand units", marks=0)
    def middle_values(self) -> Value:
        """Count along {before:sorted}."""
        return [sorted(self.before)[rank - 1] for rank in self.middle_ranks]

    medae_before = medae_part("before", "the original", unit="thousand units", decimals=1)

    abs_total_before = total_part("before", "the original", "thousand units")
    mae_before = mae_part("before", "the original", unit="thousand units", decimals=2)
    medae_after = medae_part(
        "after",
        "the corrected",
        unit="thousand units",
        decimals=1,
        mistakes={"median-never-moves": lambda p: p.medae_before if p.crosses else None},
    )

    @number("What do they come to after the correction?", unit="thousand units", marks=0)
    def abs_total_after(self) -> Value:
        """Swap the old miss for the new one: {abs_total_before} − {old} + {new}."""
        return self.abs_total_before - self.old + self.new

    mae_after = mae_part("after", "the corrected", unit="thousand units", decimals=2)

    @choice(
        "Which summaries did the correction change?",
        Option("mae", "The MAE alone, because the same two values are in the middle."),
        Option(
            "both",
            "Both, because the corrected miss went across the middle.",
            why="On which side of the middle did that miss start?",
        ),
        Option(
            "sizes",
            "Both, because each depends on the size of the corrected miss.",
            mistake="mean-median-swap",
        ),
        Option(
            "medae",
            "The MedAE alone, because an average absorbs one extreme value.",
            mistake="mean-median-swap",
        ),
        mistakes={"median-never-moves": lambda p: "mae" if p.crosses else None},
    )
    def which_moves(self) -> str:
        """The MAE goes from {mae_before} to {mae_after}. The MedAE was {medae_before}, and is now
        {medae_after}."""
        return "mae" if self.medae_after == self.medae_before else "both"

    @choice(
        "In general, can a change to a single error move a MedAE?",
        Option("no", "Yes, if the change alters which values are in the middle."),
        Option(
            "yes",
            "No, as it takes about half of the errors to move a median.",
            mistake="median-never-moves",
        ),
        Option(
            "huge",
            "Only if the largest error grows far enough to drag it up.",
            why="However far the largest error grows, which rank does it hold?",
        ),
    )
    def always_unchanged(self) -> str:
        """Send the smallest error to the top, and every other value drops one rank. New values then
        hold the middle."""
        return "no"


CHANGES = {
    "mae": (
        "the two worst misses were doubled",
        "Their full sizes go into the MAE's total. The median only needs to know that they lie "
        "above the middle.",
    ),
    "medae": (
        "the two middle sizes each grew by half a day",
        "The MedAE is the mean of those two, so it rises by half a day. The MAE shares the extra "
        "day among eight claims.",
    ),
}


class TwoBigMisses(Problem):
    """A model predicted how long eight claims would take to settle. Its errors, observed minus
    predicted, were {errors:signed} days."""

    id = "2.c3"
    title = "Two claims that defied the forecast"
    skill = "median-robustness"
    givens = {"errors": [1, 2, 2, 3, 4, 5, 24, 80], "change_key": "mae"}
    hints = (
        "Drop any signs and sort. Eight values have two in the middle.",
        "Keep the two big misses in both calculations.",
        "Make the change in the last part. Which of your calculations would you have to redo?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        drawn = {"errors": with_signs(rng, skewed(rng, 8, large=2))}
        return with_situation(drawn, "change_key", CHANGES)

    def acceptable(self) -> bool:
        return tells_apart(self, "medae")

    medae = medae_part("errors", unit="days", decimals=1)
    mae = mae_part("errors", unit="days", decimals=2)

    change = situation("change_key", CHANGES)

    @choice(
        "Which summary would move more if {change.words}?",
        Option(
            "mae",
            "The MAE, because it uses the full size of each miss.",
            why="Make the change, and work out both summaries again.",
        ),
        Option(
            "medae",
            "The MedAE, because it is worked out from those two misses.",
            mistake="mean-median-swap",
        ),
        Option(
            "squares",
            "The MAE, because it squares the misses before averaging.",
            mistake="rmse-as-mae",
        ),
        Option(
            "neither",
            "The MedAE, because it marks the middle of a wider range.",
            mistake="mean-median-swap",
        ),
    )
    def more_affected(self) -> str:
        """{change.reason}"""
        return str(self.change_key)


class OneMoreCase(Problem):
    """Five deliveries missed their predicted times by {before} minutes. A sixth delivery then
    misses by {added} minutes."""

    id = "2.c5"
    title = "A sixth error arrives"
    skill = "median-robustness"
    givens = {"before": [1, 2, 3, 4, 5], "added": 100}
    hints = (
        "Five sorted values have one in the middle. How many have six?",
        "Put the new miss in its place in the sorted list, and find the middle afresh.",
        "The new MAE divides the new total by the new number of deliveries.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        added = rng.choice([2, 3, 80, 100, 120, 150])
        return {"before": rng.sample(range(4, 25), 5), "added": added}

    @property
    def after(self) -> Value:
        return [*self.before, self.added]

    medae_before = medae_part("before", "the first five deliveries'", unit="minutes")
    medae_after = medae_part(
        "after",
        "the six deliveries'",
        unit="minutes",
        decimals=1,
        mistakes={"median-never-moves": lambda p: p.medae_before},
    )
    mae_after = mae_part("after", "the six deliveries'", unit="minutes", decimals=2)

    @choice(
        "What did the sixth delivery do to the MedAE?",
        Option("up", "It raised it.", why="Set your two MedAEs side by side."),
        Option("down", "It lowered it.", why="Set your two MedAEs side by side."),
        Option("same", "It left it as it was.", mistake="median-never-moves"),
        shuffle=False,
    )
    def median_moves(self) -> str:
        """It was {medae_before}, and is now {medae_after}."""
        if self.medae_after == self.medae_before:
            return "same"
        return "up" if self.medae_after > self.medae_before else "down"

    @choice(
        "What explains the value of the new MedAE?",
        Option("ranks", "The new miss makes six values, so the middle is made of other ranks."),
        Option(
            "pull",
            "The new miss pulls on the middle in proportion to its distance.",
            mistake="mean-median-swap",
        ),
        Option(
            "ignored",
            "The new miss lies at one end, so the middle takes no account of it.",
            mistake="median-never-moves",
        ),
    )
    def why_moves(self) -> str:
        """The middle was rank 3 of five, and is now halfway between ranks 3 and 4 of six. Any other
        new value beyond that same end of the list would have done the same."""
        return "ranks"
