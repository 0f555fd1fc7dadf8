"""The motor scorecard, whose metrics pick different winners, and the lift behind it."""

from functools import cache

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number
from missmark.problems.bank.lesson7.common import as_read, fall_part, percent_fall, pick_part
from missmark.problems.bank.lesson7.data import MOTOR

CANDIDATES = {name: f"`{name}`" for name in ("zero", "flat", "glm", "with_postcode")}


def _pair(model: str) -> tuple[Value, Value]:
    return (MOTOR.scored.claims, 0) if model == "zero" else MOTOR.pair(model)


@cache
def _medaes() -> dict[str, float]:
    return {model: pm.medae(*_pair(model)) for model in CANDIDATES}


@cache
def _end_bins(column: str) -> list[Value]:
    """The GLM's lowest and highest fifths, as its lift table shows them."""
    rates = pm.lift_table(*MOTOR.pair("glm"), exposure=MOTOR.scored.years, bins=5)[column]
    return [as_read(rates.iloc[place], 4) for place in (0, -1)]


def _flat_then_glm(metric: str) -> list[Value]:
    return [as_read(MOTOR.fits[model].pooled[metric], 4) for model in ("flat", "glm")]


class ReadTheScorecard(Problem):
    """Four candidates predict the claims in the simulated `motor` table: `zero` predicts none for
    anyone, `flat` gives everyone one rate, `glm` uses age, area and vehicle, and `with_postcode`
    adds postcode. Use the scorecard of their out-of-fold predictions, to its four places."""

    id = "7.c4"
    title = "Five metrics, and no agreement"
    skill = "metrics-disagree"
    hints = (
        "Lower is better in every column but Gini.",
        "A percentage reduction is (flat − glm) / flat.",
        "What is the error of `zero` on a policy with no claim? How many policies are like that?",
    )

    medaes = property(lambda self: _medaes())
    rmses = property(lambda self: _flat_then_glm("rmse"))
    deviances = property(lambda self: _flat_then_glm("deviance"))
    claim_free = property(lambda self: (MOTOR.rows.claims == 0).mean())

    @pick_part(
        "Which candidate is best by MedAE?",
        CANDIDATES,
        why="Go by the MedAE column alone, however odd its verdict seems.",
    )
    def medae_winner(self) -> str:
        """MedAE is {medaes[zero]} for `zero`, {medaes[flat]:.4f} for `flat`, {medaes[glm]:.4f} for
        `glm` and {medaes[with_postcode]:.4f} for `with_postcode`. By this score nothing could
        beat the first."""
        return min(CANDIDATES, key=_medaes().__getitem__)

    rmse_gain = fall_part(
        "By what percentage does `glm` reduce the RMSE of `flat`?", "rmses", places=2
    )
    deviance_gain = fall_part(
        "By what percentage does it reduce the deviance?",
        "deviances",
        places=2,
        mistakes={"wrong-column": lambda p: percent_fall(*p.rmses)},
    )

    @choice(
        "What explains the MedAE column?",
        Option(
            "claim-free",
            "Most policies have no claim, so the middle error is that of such a policy",
        ),
        Option(
            "too-high",
            "The fitted models predict too many claims in total, which the MedAE penalises",
            why="Compare the observed and predicted totals in a cross-validation's pooled row.",
        ),
        Option(
            "robust",
            "The fitted models have outliers, which MedAE is right to set aside",
            mistake="median-score-for-a-mean",
            why="The outliers that it ignores here are the claims.",
        ),
        Option(
            "overfit",
            "The fitted models are overfitted, which MedAE is quickest to show",
            why="`flat` estimates one number from thousands of claims. Could that be overfitting?",
        ),
    )
    def explanation(self) -> str:
        """{claim_free:percent} of the policies have no claim. The middle error is therefore a
        claim-free policy's, and the less you predict, the smaller it is. An insurer that followed
        MedAE would charge nothing."""
        return "claim-free"


class WhatTheLiftIsWorth(Problem):
    """Sort the simulated `motor` policies by the out-of-fold rate from `glm`, and cut them into
    **five** bins of equal exposure. Use the lift table and the portfolio's overall rate, to their
    four places."""

    id = "7.c5"
    title = "What a small gain is worth"
    skill = "metrics-disagree"
    hints = (
        'Keep `model = "glm"`, and set `bins = 5`. Bin 1 holds the lowest predicted rates.',
        "The predictions only sort the policies. The observed rates are the evidence.",
        "The overcharge is (overall rate − bin 1's rate) / bin 1's rate.",
    )

    observed = property(lambda self: _end_bins("observed_rate"))

    @property
    def overall(self) -> Value:
        return as_read(pm.poisson_rate(MOTOR.rows.claims, MOTOR.rows.years), 4)

    @number(
        "Find the observed claim rate in the highest bin divided by that in the lowest.",
        decimals=1,
        mistakes={
            "predicted-for-observed": lambda p: (
                _end_bins("predicted_rate")[1] / _end_bins("predicted_rate")[0]
            ),
            "reversed-order": lambda p: p.observed[0] / p.observed[1],
            "lift-as-difference": lambda p: p.observed[1] - p.observed[0],
        },
    )
    def lift(self) -> Value:
        """{observed[1]} / {observed[0]}, on claims that the fits had not seen."""
        return self.observed[1] / self.observed[0]

    @number(
        "A flat price charges everyone for the overall rate. By what percentage does that exceed "
        "the lowest bin's observed rate?",
        scale="percent",
        decimals=0,
        mistakes={"wrong-base": lambda p: percent_fall(p.overall, p.observed[0])},
    )
    def overcharge(self) -> Value:
        """({overall} − {observed[0]}) / {observed[0]}."""
        return 100 * (self.overall / self.observed[0] - 1)

    @choice(
        "The finance director doubts that so small a gain in RMSE is worth a new rating plan. "
        "What is the best reply?",
        Option(
            "worth-it",
            "It can be: chance swamps each policy's error, but large groups differ widely",
        ),
        Option(
            "agree",
            "It isn't: errors of nearly the same size imply nearly the same prices",
            mistake="small-gain-as-worthless",
        ),
        Option(
            "gini",
            "It is: a positive Gini index shows that the bins are charged the right rates",
            mistake="ranking-as-calibration",
        ),
        Option(
            "any-gain",
            "It isn't: a plan's worth in dollars is in proportion to its fall in RMSE",
            mistake="accuracy-as-value",
        ),
    )
    def reply(self) -> str:
        """The flat price overcharges the best fifth by {overcharge:.0f}%, so a competitor with the
        GLM could take those customers and leave the worst. RMSE hardly sees this, because most of
        it is the luck of who claims."""
        return "worth-it"
