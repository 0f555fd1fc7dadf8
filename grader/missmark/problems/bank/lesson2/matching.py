"""Lesson 2: pairing each prediction with its own outcome."""

from random import Random
from string import ascii_uppercase as LETTERS
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, table
from missmark.problems.bank.draws import with_signs
from missmark.problems.bank.lesson2.common import tells_apart
from missmark.problems.bank.metric_parts import medae_part, sizes


class TwoFiles(Problem):
    """The bills and the predictions for some claims come from two systems, both in thousands of
    dollars. Our model gave no prediction for claim F.

    {bills}

    {estimates}"""

    id = "2.c7"
    title = "Two files that don't line up"
    skill = "mean-and-median"
    givens = {
        "observed": [12, 30, 45, 21, 17, 95],
        "predicted": [14, 23, 33, 22, 21],
        "order": [2, 0, 4, 1, 3],
    }
    hints = (
        "Pair each bill with the prediction that has the same letter, wherever it is listed.",
        "A claim with no prediction has no error, so it can't enter either summary.",
        "The tables are in thousands. Check which unit each question asks for.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        observed = rng.sample(range(15, 60), 5)
        errors = with_signs(rng, rng.sample(range(1, 13), 5))
        return {
            "observed": [*observed, rng.randint(80, 120)],
            "predicted": [y - error for y, error in zip(observed, errors, strict=True)],
            "order": rng.sample(range(5), 5),
        }

    def acceptable(self) -> bool:
        return tells_apart(self, "medae", ignoring="missing-as-zero")

    @property
    def listed(self) -> Value:
        return [self.predicted[place] for place in self.order]

    @property
    def bills(self) -> str:
        return table({"Claim": LETTERS[:6], "Observed": self.observed})

    @property
    def estimates(self) -> str:
        return table({"Claim": [LETTERS[place] for place in self.order], "Predicted": self.listed})

    @property
    def errors(self) -> Value:
        return pm.errors(self.observed[:5], self.predicted)

    medae = medae_part(
        "errors",
        "the matched claims'",
        unit="thousand dollars",
        first="Matched by letter, claims A to E have errors of {e:signed}.",
        mistakes={
            "mismatched-rows": lambda p: pm.medae(p.observed[:5], p.listed),
            "missing-as-zero": lambda p: pm.medae(p.observed, [*p.predicted, 0]),
        },
    )

    @number(
        "Find the same claims' MAE, in dollars.",
        unit="dollars",
        mistakes={
            "dropped-thousands": lambda p: pm.mae(p.errors, 0),
            "mismatched-rows": lambda p: 1000 * pm.mae(p.observed[:5], p.listed),
            "missing-as-zero": lambda p: 1000 * pm.mae(p.observed, [*p.predicted, 0]),
            "mean-median-swap": lambda p: 1000 * pm.medae(p.errors, 0),
            "errors-cancel": lambda p: 1000 * pm.bias(p.errors, 0),
            "sum-not-mean": lambda p: 1000 * sum(sizes(p.errors)),
        },
    )
    def mae_dollars(self) -> Value:
        """Average the same sizes, and turn thousands into dollars:
        1,000 × ({errors:sizes+sum}) / 5."""
        return 1000 * pm.mae(self.errors, 0)

    @choice(
        "A rival model has predictions for all six claims. How should you compare the two?",
        Option("common", "Score both on claims A to E, and report that ours has no figure for F."),
        Option(
            "own",
            "Score each by the MAE of its own claims, so that all the data is used.",
            mistake="mismatched-rows",
        ),
        Option(
            "median",
            "Score each by the MedAE of its own claims, which one more case can't move.",
            mistake="median-never-moves",
        ),
        Option(
            "zero",
            "Score both on the six claims, and count our model's error on F as zero.",
            why="That would award a perfect prediction for making none.",
        ),
    )
    def fair_comparison(self) -> str:
        """Claim F has the largest bill, and may be the hardest. Scoring only the rival on it would
        be unfair, and hiding the gap would flatter ours."""
        return "common"
