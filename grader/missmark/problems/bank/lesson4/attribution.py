"""How much of a change is mix and how much is the model, and what to advise."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, written
from missmark.problems.bank.lesson4 import steps
from missmark.problems.bank.lesson4.periods import TwoPeriods
from missmark.problems.text import fill

YEARS = ["Last year", "This year"]


def _verdict(tag: str, text: str) -> Option:
    return Option(tag, text, why="Lower is better. Compare the two years at one and the same mix.")


class SplitTheChange(TwoPeriods):
    """A model predicts how many days a claim will take to settle. Each group's MAE is in days.

    {figures}

    Split the change in the pooled MAE in two steps. First move to this year's mix, keeping last
    year's group MAEs. Then move to this year's group MAEs. Give a rise as positive and a fall as
    negative."""

    id = "4.c7"
    title = "How much is mix, and how much is the model?"
    givens = {"counts_1": [60, 40], "scores_1": [4, 14], "counts_2": [170, 30], "scores_2": [5, 16]}
    advice = {
        "sign-flip": "Take the earlier figure from the later, so that a rise is positive.",
        "mix-as-deterioration": "The whole change includes the effect of the mix. The model's "
        "part is what changes while the mix is held fixed.",
        "aggregate-as-whole-story": "A pooled score also falls when the cases get easier.",
    }
    hints = (
        "You need three pooled MAEs: last year's, this year's, and one in between.",
        "The one in between weights last year's MAEs, {scores_1[0]} and {scores_1[1]}, by this "
        "year's counts.",
        "Each effect is the figure after its step minus the figure before. The two add up to the "
        "whole change.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        """Draw a mix that gets harder or easier, and groups that both get better or worse."""
        drawn = super().draw(rng)
        counts = rng.sample([drawn["counts_1"], drawn["counts_2"]], 2)
        direction, (easy, hard) = rng.choice([-1, 1]), drawn["scores_1"]
        later = [easy + direction, hard + direction * rng.randint(2, 3)]
        return drawn | {"counts_1": counts[0], "counts_2": counts[1], "scores_2": later}

    def acceptable(self) -> bool:
        return self.mix_effect != 0 and self.mae_1 != self.mae_2

    @property
    def figures(self) -> str:
        return self.side_by_side(["Simple", "Disputed"], YEARS, "claims", "MAE")

    @property
    def remixed(self) -> Value:
        return pm.pooled_mae(self.counts_2, self.scores_1)

    @property
    def rescored(self) -> Value:
        """This year's MAEs at last year's mix: the halfway point if the steps are swapped."""
        return pm.pooled_mae(self.counts_1, self.scores_2)

    mae_1 = steps.one_step_mae_part("last year's", "_1", "days")
    mae_2 = steps.one_step_mae_part("this year's", "_2", "days")

    @number(
        "By how much does the first step, the new mix, change the pooled MAE?",
        unit="days",
        decimals=2,
        mistakes={
            "sign-flip": lambda p: p.mae_1 - p.remixed,
            "steps-swapped": lambda p: p.mae_2 - p.rescored,
        },
    )
    def mix_effect(self) -> Value:
        """Last year's MAEs at this year's mix give ({counts_2[0]} × {scores_1[0]} +
        {counts_2[1]} × {scores_1[1]}) / {cases_2.n} = {remixed}. Subtract last year's {mae_1}."""
        return self.remixed - self.mae_1

    @number(
        "By how much does the second step, the new group MAEs, change it?",
        unit="days",
        decimals=2,
        mistakes={
            "sign-flip": lambda p: p.remixed - p.mae_2,
            "steps-swapped": lambda p: p.rescored - p.mae_1,
            "mix-as-deterioration": lambda p: p.mae_2 - p.mae_1,
        },
    )
    def within_effect(self) -> Value:
        """What is left of the whole change: ({mae_2} − {mae_1}) − {mix_effect:term}."""
        return self.mae_2 - self.mae_1 - self.mix_effect

    @choice(
        "Is the model more or less accurate than it was, on like claims?",
        _verdict("better", "More, because at a fixed mix the MAE fell."),
        _verdict("worse", "Less, because at a fixed mix the MAE rose."),
        _verdict("fell", "More, because the reported pooled MAE fell."),
        _verdict("rose", "Less, because the reported pooled MAE rose."),
        mistakes={
            "aggregate-as-whole-story": lambda p: "fell" if p.mae_2 < p.mae_1 else None,
            "mix-as-deterioration": lambda p: "rose" if p.mae_2 > p.mae_1 else None,
        },
    )
    def verdict(self) -> str:
        """The second step holds the mix fixed, and it changes the MAE by {within_effect:signed}.
        The reported change includes {mix_effect:signed} that comes from the mix."""
        return "worse" if self.within_effect > 0 else "better"


_ADVICE = {
    "mix": "These figures give no reason to rebuild. Keep monitoring each group, and find out why "
    "the mix has moved",
    "masked": "These figures give no reason to rebuild, since the mix is hiding a gain. Keep "
    "monitoring each group, and find out why the mix has moved",
    "model": "The whole rise is a decline on {changed} claims, so investigate those before "
    "deciding on a full rebuild",
    "both": "Only part of the rise is a decline, and it is on {changed} claims, so investigate "
    "those before deciding on a full rebuild",
}


class AdviseOnARisingScore(TwoPeriods):
    """You monitor a model of motor claim costs, scored each year on all the claims that closed in
    it. Its pooled MAE rose from {cases_1.mae} dollars to {cases_2.mae}, and your manager wants it
    rebuilt. You have broken the errors down by type of claim, with each MAE in dollars.

    {figures}"""

    id = "4.r1"
    title = "Should the model be rebuilt?"
    givens = {
        "counts_1": [800, 200],
        "scores_1": [300, 1200],
        "counts_2": [660, 540],
        "scores_2": [300, 1000],
    }
    hints = (
        "Compare each type with its own earlier MAE. Then compare the types' shares of the claims.",
        "A rebuild answers a model that has got worse. Has it, and if so, on which claims?",
        "Think of what an MAE leaves out: the direction of the misses, their cause, the future.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {
            name: [value * (10 if name.startswith("counts") else 100) for value in values]
            for name, values in super().draw(rng).items()
        }

    @property
    def figures(self) -> str:
        return self.side_by_side(["Damage", "Injury"], YEARS, "claims", "MAE")

    @property
    def changed(self) -> str:
        return "damage" if self.scores_1[0] != self.scores_2[0] else "injury"

    @property
    def within_groups(self) -> str:
        damage, injury = map(_movement, self.scores_1, self.scores_2)
        return f"the MAE {damage} dollars for damage claims, and {injury} dollars for injury claims"

    @property
    def mix(self) -> str:
        share = _movement(self.cases_1.last_percent, self.cases_2.last_percent, "%")
        return f"share of injury claims, which are harder to predict, {share}"

    @property
    def action(self) -> str:
        return fill(_ADVICE[self.story], self)

    recommendation = written(
        "In four to six sentences, tell your manager what was measured, what you found, what you "
        "advise, and what these figures can't show.",
        rubric=(
            "States the scope: MAE in dollars, on {cases_1.n:,} closed claims last year and "
            "{cases_2.n:,} this year.",
            "Compares each type with itself: {within_groups}.",
            "Checks the mix: the {mix}.",
            "Gives advice that follows, and one limit of the evidence, such as that it shows no "
            "cause, direction or future result. For example: “{action}.”",
        ),
        model="The pooled MAE rose from {cases_1.mae} to {cases_2.mae} dollars, on {cases_1.n:,} "
        "closed claims last year and {cases_2.n:,} this year. Type by type, {within_groups}. The "
        "{mix}. {action}. An MAE does not show which way we miss or why, and two years of results "
        "are no promise about the next.",
    )


def _movement(before: Value, after: Value, unit: str = "") -> str:
    if before == after:
        return f"stayed at {before}{unit}"
    return f"{'rose' if after > before else 'fell'} from {before}{unit} to {after}{unit}"
