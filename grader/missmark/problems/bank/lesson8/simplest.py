"""The one-standard-error rule."""

from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Part, Problem, Value, number, table
from missmark.problems.bank.asking import unless_right
from missmark.problems.exact import exact

# For each setting: the model that it tunes, and its values from the simplest model on.
SETTINGS = {
    "Number of leaves": ("a regression tree", [2, 3, 5, 8, 12, 18, 25, 40]),
    "Penalty": ("a lasso regression", [50, 20, 10, 5, 2, 1, 0.5, 0.2]),
    "Number of neighbours": ("a nearest-neighbours model", [80, 60, 45, 30, 20, 15, 7, 4]),
}


def _draw_curve(rng: Random, lowest: float, error: float) -> list[float]:
    """Eight scores, simplest first, of which none is near the limit."""
    best = rng.randint(3, 6)
    within = rng.randint(0, min(3, best - 1))
    near = sorted(rng.sample([0.2, 0.35, 0.5, 0.65, 0.8], within))
    simpler = [*near, rng.uniform(1.2, 1.5), rng.uniform(1.7, 2.1), 3, 4.5, 6.5, 9][:best]
    richer = [rng.uniform(0.2, 0.5), rng.uniform(0.6, 0.8), 1.5, 2.4][: 7 - best]
    return [round(lowest + error * rise, 1) for rise in [*simpler[::-1], 0, *richer]]


def _chosen_part(ask: str) -> Part:
    return number(
        ask,
        mistakes={
            "lowest-score-chosen": lambda p: unless_right(p.settings[p.best], p.chosen),
            "wrong-end-simplest": lambda p: unless_right(p.within[-1], p.chosen),
        },
        working="The scores within the limit are those for {within}. Take the simplest of these.",
    )(lambda p: p.within[0])


class ScoredCandidates(Problem):
    """`settings` and `scores` run from the simplest candidate to the most flexible."""

    @property
    def lowest(self) -> Value:
        return min(self.scores)

    @property
    def best(self) -> int:
        return int(self.scores.index(self.lowest))

    @property
    def within(self) -> list[Value]:
        pairs = zip(self.settings, self.scores, strict=True)
        return [setting for setting, score in pairs if score <= self.limit]


class TheRuleFromFoldScores(ScoredCandidates):
    """Regressions with 1 to 8 predictors were cross-validated on the same five folds of equal size.

    {curve}

    The model with the lowest score had MSEs of {fold_scores} in the five folds."""

    id = "8.w4"
    title = "The simplest model that is good enough"
    skill = "one-standard-error"
    givens = {
        "settings": [1, 2, 3, 4, 5, 6, 7, 8],
        "scores": [71, 58.4, 53.6, 51.9, 50.6, 50, 50.9, 53.1],
        "fold_scores": [46, 55, 50, 43, 56],
    }
    hints = (
        "Find the sample standard deviation of the five fold scores, with a divisor of 4.",
        "The cross-validated score is a mean of five, so its standard error is smaller than that.",
        "Add it to the lowest score. Which is the simplest model that scores no more than this?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        lowest, gaps = rng.randint(35, 90), [rng.randint(-8, 8) for _ in range(4)]
        gaps.append(-sum(gaps))
        error = (sum(gap**2 for gap in gaps) / 20) ** 0.5
        fold_scores = [lowest + gap for gap in gaps]
        return {"scores": _draw_curve(rng, lowest, error), "fold_scores": fold_scores}

    def acceptable(self) -> bool:
        return bool(1.5 < self.standard_error < 4)

    @property
    def curve(self) -> str:
        return table({"Predictors": self.settings, "Cross-validated MSE": self.scores})

    @property
    def gaps(self) -> list[Value]:
        return pm.errors(self.fold_scores, self.lowest)

    @property
    def variance(self) -> Value:
        return sum(gap**2 for gap in self.gaps) / 4

    @number(
        "Find the standard error of the lowest score.",
        decimals=2,
        tolerance=0.01,
        mistakes={
            "deviation-as-standard-error": lambda p: sqrt(p.variance),
            "variance-divisor": lambda p: sqrt(p.variance * 4 / 25),
            "no-square-root": lambda p: p.variance / 5,
        },
    )
    def standard_error(self) -> Value:
        """The fold scores' sample variance is [{gaps:squares}] / 4 = {variance}. Divide by 5, and
        take the root."""
        return sqrt(self.variance / 5)

    @number(
        "Find the highest score that the one-standard-error rule accepts.",
        decimals=2,
        tolerance=0.01,
    )
    def limit(self) -> Value:
        """{lowest} + {standard_error}."""
        return self.lowest + self.standard_error

    chosen = _chosen_part("How many predictors does the rule choose?")


class WhichEndIsSimple(ScoredCandidates):
    """You tune {model} by ten-fold cross-validation.

    {curve}"""

    id = "8.c5"
    title = "Tuning by the one-standard-error rule"
    skill = "one-standard-error"
    givens = {
        "tuned": "Penalty",
        "scores": [88.2, 77.5, 69.9, 66.8, 65.1, 64.3, 65.6, 66.9],
        "standard_errors": [5.2, 4.6, 3.9, 3.4, 3.1, 2.8, 3, 3.3],
    }
    hints = (
        "Find the lowest score, and add its own standard error.",
        "Mark every candidate whose score is no higher than that.",
        "Does a larger value of this setting make the model simpler, or more flexible?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        lowest, errors = rng.randint(400, 900) / 10, [e / 10 for e in rng.sample(range(20, 42), 8)]
        scores = _draw_curve(rng, lowest, errors[0])
        errors.insert(scores.index(lowest), errors.pop(0))
        return {"tuned": rng.choice([*SETTINGS]), "scores": scores, "standard_errors": errors}

    @property
    def model(self) -> str:
        return SETTINGS[self.tuned][0]

    @property
    def settings(self) -> list[Value]:
        return exact(SETTINGS[self.tuned][1])

    @property
    def curve(self) -> str:
        columns = sorted(zip(self.settings, self.scores, self.standard_errors, strict=True))
        labels = self.tuned, "Cross-validated MSE", "Standard error"
        return table(dict(zip(labels, zip(*columns, strict=True), strict=True)))

    @property
    def margin(self) -> Value:
        return self.standard_errors[self.best]

    @number(
        "Find the highest score that the one-standard-error rule accepts.",
        decimals=1,
        mistakes={"wrong-standard-error": lambda p: p.lowest + p.standard_errors[0]},
    )
    def limit(self) -> Value:
        """The lowest score plus its own standard error: {lowest} + {margin}."""
        return self.lowest + self.margin

    chosen = _chosen_part("Which value of the setting does the rule choose?")
