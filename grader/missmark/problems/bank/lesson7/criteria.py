"""Setting a tail criterion for the health models, and testing it."""

from functools import cache
from typing import Any

from sympy import ceiling, floor

import predmetrics as pm
from missmark.problems import Option, Part, Problem, Value, choice, number
from missmark.problems.bank.lesson7.common import as_read
from missmark.problems.bank.lesson7.data import HEALTH

FUND = {"visit_cost": 150, "margin": 1500, "most_percent": 3, "n": 20190}


@cache
def _tail(model: str, threshold: int, side: Any = "under", self_rated: str = "") -> Any:
    observed, predicted = HEALTH.pair(model)
    rows = (HEALTH.scored.self_rated == self_rated).to_numpy() if self_rated else slice(None)
    return pm.exceedance(observed[rows], predicted[rows], threshold=threshold, side=side)


class SetTheCriterion(Problem):
    """Suppose that a health plan budgets {visit_cost} dollars for each visit predicted for a
    member, and that every visit costs that much. When a member's year runs over budget by strictly
    more than {margin:,} dollars, a contingency fund pays the part beyond {margin:,}. The fund's
    trustees will accept a model only if that happens in at most {most_percent}% of person-years.
    Turn this into a test, before counting any exceedances."""

    id = "7.c8"
    title = "From a business rule to a criterion"
    skill = "tail-criterion"
    givens = FUND
    hints = (
        "The errors are in visits. How many visits does the margin pay for?",
        "Is the fund called on when the prediction was too high, or too low?",
        "Take {most_percent}% of the rows. A count is whole, and it must not pass that figure.",
    )

    @number(
        "Find the threshold for an error.",
        unit="visits",
        mistakes={"threshold-in-wrong-units": lambda p: p.margin},
    )
    def threshold(self) -> Value:
        """{margin:,} dollars at {visit_cost} dollars a visit."""
        return self.margin / self.visit_cost

    @number(
        "What is the greatest number of exceedances that passes, in {n:,} person-years?",
        unit="person-years",
        mistakes={
            "moved-goalposts": lambda p: ceiling(p.n * p.most_percent / 100),
            "fractional-count": lambda p: p.n * p.most_percent / 100,
            "complement-rate": lambda p: p.n - floor(p.n * p.most_percent / 100),
        },
    )
    def most_allowed(self) -> Value:
        """{most_percent}% of {n:,}, rounded down, since one more would break the limit."""
        return floor(self.n * self.most_percent / 100)

    advice = {
        "moved-goalposts": "Work out the rate that this many would give. A limit that says “at "
        "most” can't be rounded up.",
        "complement-rate": "That is how many person-years must stay within the threshold. The "
        "question asks how many may pass it.",
    }

    @choice(
        "Which test matches the trustees' rule?",
        Option(
            "under",
            "Out of fold, count the rows where observed minus predicted is above the threshold",
        ),
        Option(
            "over",
            "Out of fold, count the rows where predicted minus observed is above the threshold",
            mistake="sign-flip",
            why="Those members cost less than their budget.",
        ),
        Option(
            "both",
            "Out of fold, count the rows where the size of the error is above the threshold",
            mistake="two-sided-count",
        ),
        Option(
            "fitted",
            "In sample, count the rows where observed minus predicted is above the threshold",
            mistake="scoring-fitted-values",
        ),
    )
    def test(self) -> str:
        """The fund pays only when visits are underpredicted, which is `side="under"`. It will pay
        for people whom the fit has not seen, so the test uses out-of-fold predictions."""
        return "under"


def _count_part(ask: str, model: str, rival: str) -> Part:
    def both_sides(problem: Problem) -> int | None:
        too_high = _tail(model, problem.threshold, "over").count
        return _tail(model, problem.threshold, "both").count if too_high else None

    mistakes = {
        "wrong-model": lambda p: _tail(rival, p.threshold).count,
        "two-sided-count": both_sides,
        "sign-flip": lambda p: _tail(model, p.threshold, "over").count,
    }
    working = f'Set `model = "{model}"`, `threshold = {{threshold}}` and `side = "under"`.'
    part = number(ask, unit="person-years", mistakes=mistakes, working=working)
    return part(lambda p: _tail(model, p.threshold).count)


class ApplyTheCriterion(Problem):
    """Test the trustees' rule of 7.c8 on the out-of-fold predictions in the `health` table. A visit
    costs {visit_cost} dollars, the fund pays whatever a member runs over budget beyond {margin:,}
    dollars, and it may be called on in at most {most_percent}% of the {n:,} person-years."""

    id = "7.c9"
    title = "Does the model pass?"
    skill = "tail-criterion"
    givens = FUND
    hints = (
        "Put the threshold and the side from 7.c8 into the cell, and run it for each model.",
        "The fund pays for the excess only: exceedances × mean excess × the cost of a visit.",
        "Spread that total over all the person-years. Then read the rates group by group.",
    )
    advice = {
        "sign-flip": "Those are the predictions that were too high. The fund pays when a "
        "prediction is too low.",
        "magnitude-as-excess": "The fund pays only the part beyond the threshold, which is the "
        "excess.",
    }

    threshold = property(lambda self: int(self.margin / self.visit_cost))
    excess = property(lambda self: as_read(_tail("glm", self.threshold).mean_excess, 3))
    poor = property(lambda self: _tail("glm", self.threshold, self_rated="poor"))
    rates = property(lambda self: [self.flat_count / self.n, self.glm_count / self.n])

    flat_count = _count_part("How many exceedances does `flat` have?", "flat", "glm")
    glm_count = _count_part("How many does `glm` have?", "glm", "flat")

    def _cost(self, visits: Value) -> Value:
        return self.glm_count * visits * self.visit_cost / self.n

    @number(
        "Under `glm`, what would the fund pay per person-year, averaged over all {n:,}? Use the "
        "table's three-place figures.",
        unit="dollars",
        decimals=2,
        mistakes={
            "magnitude-as-excess": lambda p: p._cost(p.excess + p.threshold),
            "wrong-base": lambda p: p.excess * p.visit_cost,
        },
    )
    def fund_cost(self) -> Value:
        """{glm_count} exceedances × {excess} visits × {visit_cost} dollars / {n:,}."""
        return self._cost(self.excess)

    @choice(
        "What should you tell the trustees?",
        Option("mix", "`glm` alone passes, and its pass depends on the mix of members"),
        Option(
            "everyone",
            "`glm` alone passes, and its pass holds for each kind of member",
            mistake="aggregate-as-whole-story",
            why="Read the rate in each row of the table.",
        ),
        Option(
            "both",
            "Both models pass, since each one's rate rounds to {most_percent}%",
            mistake="moved-goalposts",
        ),
        Option(
            "poisson",
            "`glm` alone passes, and its Poisson tail can be used to size the fund",
            mistake="poisson-tail-on-trust",
        ),
    )
    def verdict(self) -> str:
        """The rates are {rates[0]:percent} for `flat` and {rates[1]:percent} for `glm`, against a
        limit of {most_percent}%. But among people in poor health the GLM's rate is
        {poor.rate:percent} ({poor.count} of {poor.n}), so the pass depends on the mix."""
        return "both" if 100 * max(self.rates) <= self.most_percent else "mix"
