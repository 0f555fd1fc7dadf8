"""Counting misses in one direction."""

from random import Random
from typing import Any

from sympy import Rational

import predmetrics as pm
from missmark.problems import Problem, Value, number, numbers
from missmark.problems.bank.draws import shuffled
from missmark.problems.bank.lesson3.tail_parts import by_case
from missmark.problems.bank.metric_parts import mae_part


def _rate(problem: Problem, side: Any) -> Value:
    return pm.exceedance(problem.errors, 0, threshold=problem.threshold, side=side).rate


def _rate_with_ties(problem: Problem) -> Value:
    ties = problem.errors.count(problem.threshold)
    return _rate(problem, "under") + Rational(ties, len(problem.errors)) if ties else None


class CountUnderpredictions(Problem):
    """A clinic predicts each day's walk-in patients, and is short of staff when the prediction is
    too low. Take an error to be observed − predicted, and count a day as underpredicted when its
    error is strictly greater than {threshold}.

    {data}"""

    id = "3.c5"
    title = "When only one direction hurts"
    skill = "exceedance-rate"
    givens = {"observed": [12, 16, 20], "predicted": [10, 20, 14], "threshold": 0}
    hints = (
        "Subtract each prediction from what was observed. A positive error means too low.",
        "For the rate, keep the signs: a negative error is never above {threshold}.",
        "For the MAE and the largest error, drop the signs first.",
    )
    advice = {
        "sign-flip": "This problem uses observed − predicted, the reverse of lesson 1. "
        "A prediction that is too low has a positive error."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        threshold = rng.choice([0, 0, 2, 3, 5])
        # Equal numbers on the two sides would hide a flipped sign.
        under, over = rng.sample(range(1, 5), 2)
        misses = [sign * (threshold + rng.randint(1, 9)) for sign in [1] * under + [-1] * over]
        errors = shuffled(rng, [*misses, threshold, -threshold][: len(misses) + rng.randint(1, 2)])
        predicted = [rng.randint(18, 40) for _ in errors]
        observed = [p + error for p, error in zip(predicted, errors, strict=True)]
        return {"observed": observed, "predicted": predicted, "threshold": threshold}

    @property
    def data(self) -> str:
        return by_case("Day", {"Observed": self.observed, "Predicted": self.predicted})

    @numbers(
        "List the signed errors.",
        unit="patients",
        mistakes={"sign-flip": lambda p: pm.errors(p.predicted, p.observed)},
    )
    def errors(self) -> Value:
        """Observed less predicted, day by day, starting with {observed[0]} − {predicted[0]}."""
        return pm.errors(self.observed, self.predicted)

    @number(
        "Find the underprediction rate.",
        scale="share",
        decimals=2,
        mistakes={
            "sign-flip": lambda p: _rate(p, "over"),
            "two-sided-count": lambda p: _rate(p, "both"),
            "count-not-rate": lambda p: _rate(p, "under") * len(p.errors),
            "at-least-for-greater": _rate_with_ties,
        },
    )
    def underprediction_rate(self) -> Value:
        """Count the errors strictly above {threshold} among {errors:signed}, and divide by all
        {errors:count} days."""
        return _rate(self, "under")

    mae = mae_part("errors", unit="patients", decimals=1)

    @number(
        "Find the largest error size, in either direction.",
        unit="patients",
        mistakes={
            "ignored-negatives": lambda p: max(p.errors) if -min(p.errors) > max(p.errors) else None
        },
    )
    def max_abs_error(self) -> Value:
        """Take the largest of the sizes {errors:sizes}."""
        return pm.max_error(self.errors, 0)
