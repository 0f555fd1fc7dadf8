"""Reviewing a plan for leaks, through its preparation and through its folds."""

from random import Random
from typing import Any

from missmark.problems import Option, Problem, choice

# Each step, and whether it learns anything from the held-out rows.
STEPS = {
    "groups postcodes into five territories by their claim frequency in the whole data set": True,
    "keeps the rating factors that are most significant in a fit to the whole data set": True,
    "fills in missing vehicle ages with the mean age in the whole data set": True,
    "picks the driver-age bands that best separate claim rates in the whole data set": True,
    "replaces vehicle value by its logarithm in the whole data set": False,
    "converts exposure from days to years in the whole data set": False,
    "applies driver-age bands, fixed before these data existed, to the whole data set": False,
    "converts engine size from cubic centimetres to litres in the whole data set": False,
}
# Each portfolio and purpose, and the folds that suit it.
SETTINGS = {
    "Each row is a different, unrelated driver, all from one year. The model will price other "
    "drivers like them, under the same conditions.": "random",
    "The rows are a random sample of unrelated policies from one stable period. The model will be "
    "applied to the policies of that period that were not sampled.": "random",
    "Each row is one vehicle, all from one year, and most belong to fleets whose vehicles have "
    "similar claims. The model will price fleets that it has never seen.": "grouped",
    "Each row is one car, all from one year, and many households have several cars with the same "
    "drivers. The model will price households that are new to the insurer.": "grouped",
    "Each row is a different, unrelated policy from one of six years, over which claim frequency "
    "has drifted. The model will price next year's policies.": "time",
    "Each row is a different, unrelated policy from one of twelve quarters, over which claims have "
    "trended upwards. The model will forecast the coming quarter.": "time",
}


class ReviewAPlan(Problem):
    """You are reviewing a plan to cross-validate a claim-frequency GLM. {setting}

    Before making any folds, the analyst {step}."""

    id = "5.c8"
    title = "Review the plan"
    skill = "failed-fits-and-leaks"
    givens = {"step": list(STEPS)[2], "setting": list(SETTINGS)[2]}
    hints = (
        "Imagine changing the values in a held-out row. Could the step then treat a training row "
        "differently?",
        "What will the model not have seen when it is really used? The folds should withhold the "
        "same thing.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"step": rng.choice(list(STEPS)), "setting": rng.choice(list(SETTINGS))}

    @property
    def learning(self) -> str:
        if STEPS[self.step]:
            return "learns from data, held-out rows included, so it must be redone in each round"
        return "is the same rule whatever the other rows contain, so it can't pass anything on"

    @property
    def withheld(self) -> str:
        return {
            "random": "unrelated cases from the same conditions, which is what a random fold holds",
            "grouped": "whole groups that it has never seen, so a group must not straddle folds",
            "time": "a later period than any it was fitted to, so training must come first in time",
        }[SETTINGS[self.setting]]

    @choice(
        "Is it safe to take that step before making the folds?",
        Option(
            "learned",
            "No, because the held-out rows help to decide what the step does.",
            why="Ask what, if anything, this step estimates from the data.",
        ),
        Option("fixed", "Yes, because the step is a rule that the rows play no part in setting."),
        Option(
            "refitted",
            "Yes, because the GLM itself is refitted in each of the folds.",
            mistake="preprocessing-leakage",
        ),
        Option(
            "never",
            "No, because the step alters the rows that will later be held out.",
            why="Held-out rows have to be prepared too. What matters is what is learned from them.",
        ),
        mistakes={"preprocessing-leakage": lambda p: "fixed" if STEPS[p.step] else None},
    )
    def step_is_safe(self) -> str:
        """The step {learning}."""
        return "learned" if STEPS[self.step] else "fixed"

    @choice(
        "Which folds suit these data and this purpose?",
        Option("random", "Rows dealt out at random, because they are interchangeable."),
        Option(
            "grouped",
            "Related rows kept in one fold, because they share information.",
            why="Check whether any of these rows share an owner.",
        ),
        Option(
            "time",
            "Later periods predicted from earlier, because conditions change.",
            why="Check whether these rows come from periods that differ.",
        ),
        mistakes={
            "random-folds-on-dependent-data": lambda p: (
                None if SETTINGS[p.setting] == "random" else "random"
            )
        },
    )
    def suitable_folds(self) -> str:
        """In use, the model will meet {withheld}."""
        return SETTINGS[self.setting]
