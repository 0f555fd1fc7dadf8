"""Taking the pooled health scores apart by group."""

from functools import cache
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number
from missmark.problems.bank.lesson7.common import as_read
from missmark.problems.bank.lesson7.data import HEALTH


@cache
def _group(model: str, by: str, level: str) -> Any:
    return pm.by_group(*HEALTH.pair(model), HEALTH.scored[by]).loc[level]


class WhoIsMissed(Problem):
    """In the `health` table, both `flat` and `glm` have a pooled bias of almost exactly zero.
    Break their out-of-fold errors down by group. An error is observed minus predicted."""

    id = "7.c6"
    title = "Right on average, wrong for whom?"
    skill = "beneath-the-score"
    hints = (
        'For the first part, set `model = "flat"` and `by = "self_rated"`.',
        "A bias is a mean error, so the group's total error is n times its bias.",
        'Then set `model = "glm"` and `by = "limitation"`, and compare the two share columns.',
    )
    advice = {
        "sign-flip": "An error here is observed minus predicted, so it is positive when people "
        "made more visits than were predicted."
    }

    @property
    def poor(self) -> list[Value]:
        row = _group("flat", "self_rated", "poor")
        return [int(row.n), as_read(row.bias, 3), as_read(row.mae, 3)]

    @number(
        "For people who rate their health as poor, how many more visits were made in total than "
        "`flat` predicted? Use the table's three-place figures.",
        unit="visits",
        decimals=0,
        mistakes={
            "sign-flip": lambda p: -p.poor[0] * p.poor[1],
            "abs-for-signed": lambda p: p.poor[0] * p.poor[2],
            "wrong-model": lambda p: (
                p.poor[0] * as_read(_group("glm", "self_rated", "poor").bias, 3)
            ),
        },
    )
    def shortfall(self) -> Value:
        """{poor[0]} person-years × a bias of {poor[1]} visits. The pooled bias hid this, because
        the many people in excellent health were each predicted slightly too high."""
        return self.poor[0] * self.poor[1]

    limited = property(lambda self: _group("glm", "limitation", "yes"))

    @number(
        "Under `glm`, what share of the squared error comes from people whose `limitation` is yes?",
        scale="share",
        decimals=3,
        mistakes={
            "case-share-as-error-share": lambda p: p.limited.case_share,
            "wrong-model": lambda p: _group("flat", "limitation", "yes").error_share,
        },
    )
    def error_share(self) -> Value:
        """Read `error_share` in that row. The group has only {limited.case_share:.3f} of the rows,
        and a bias of just {limited.bias:.3f}: its trouble is spread, not level."""
        return self.limited.error_share

    @choice(
        "Under `glm` the bias is near zero at every level of every factor. What does that show?",
        Option(
            "built-in", "That the GLM was fitted so as to match the totals at those very levels"
        ),
        Option(
            "accurate",
            "That the factors predict individuals closely, in every group",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "complete",
            "That the factors have no more to give, or a bias would appear",
            mistake="balance-as-proof",
        ),
        Option(
            "leak",
            "That the folds leak, or some bias would appear in held-out rows",
            why="Each fit matches its training totals, and the held-out rows are much like them.",
        ),
    )
    def balance(self) -> str:
        """The fit makes observed and predicted totals agree at every level in its training rows, so
        they nearly agree when the folds are pooled. To learn something, split the errors in a way
        that the model was not fitted to match."""
        return "built-in"
