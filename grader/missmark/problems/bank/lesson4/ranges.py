"""Errors within a range of predictions that was fixed beforehand."""

from random import Random
from typing import Any

from missmark.problems import Option, Problem, Value, choice, numbers
from missmark.problems.bank.lesson4 import steps
from missmark.problems.bank.lesson4.biases import direction_part
from missmark.problems.bank.lesson4.cases import Pool, dollars, few_and_many, missed_by, pool
from missmark.problems.bank.metric_parts import sizes
from missmark.problems.text import signed

ORDER = "the other cases, then the high band"


class _TwoBands(Problem):
    skill = "prediction-ranges"

    @property
    def cases(self) -> Pool:
        return pool(self.counts, [[self.other], sizes(self.high)])

    @property
    def other_miss(self) -> str:
        return dollars(self.other)


class HighBand(_TwoBands):
    """Of {cases.n} predictions of claim cost, {counts[1]} fall in a high band that was fixed
    before the outcomes were known. In that band, {high_miss}. Each of the other {counts[0]} is
    missed by {other_miss}, one way or the other. A residual is observed minus predicted."""

    id = "4.w4"
    title = "Trouble at the top of the range"
    givens = {"counts": [95, 5], "other": 1, "high": [-10]}
    hints = (
        "For MAE and RMSE only the sizes of the misses matter. Keep the sign for the direction.",
        "Total the sizes, and then the squares, in each group. The other cases' squares total "
        "{cases.squares_added[0]}.",
        "For the direction, invent a prediction of 100 and ask what outcome gives that residual.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        counts, other, high = few_and_many(rng)
        sign = rng.choice([-1, 1])
        return {"counts": counts, "other": other, "high": [sign * size for size in high]}

    @property
    def high_miss(self) -> str:
        if len(self.high) == 1:
            return f"every residual is {signed(self.high[0])} dollars"
        first, second = map(signed, self.high)
        return f"half of the residuals are {first} and half are {second}, in dollars"

    def with_signs_kept(self, divisor: Value = 1) -> Value:
        other, high = self.cases.abs_totals
        return (other - high) / divisor if self.high[0] < 0 else None

    group_abs_totals = steps.group_abs_totals_part(ORDER)
    abs_total = steps.abs_total_part(mistakes={"errors-cancel": lambda p: p.with_signs_kept()})
    mae = steps.pooled_mae_part(also={"errors-cancel": lambda p: p.with_signs_kept(p.cases.n)})
    group_sse = steps.group_sse_part(ORDER)
    sse = steps.sse_part()
    mse = steps.pooled_mse_part(marks=0)
    rmse = steps.pooled_rmse_part()
    high_case_percent = steps.case_percent_part("Give the high band's share of the cases.")
    high_sse_share = steps.sse_share_part("the high band")
    high_sse_percent = steps.sse_percent_part("the high band")

    @numbers(f"Find each group's own MAE: {ORDER}.", unit="dollars", marks=0)
    def group_maes(self) -> Value:
        """Each total over its own count: {group_abs_totals[0]} / {counts[0]} and
        {group_abs_totals[1]} / {counts[1]}."""
        return self.cases.maes

    high_direction = direction_part(
        "Which way do the predictions in the high band err?",
        lambda p: p.high[0] > 0,
        "A residual is observed minus predicted. It is positive when the outcome is above the "
        "prediction and negative when it is below, and here the band has {high:signed}.",
    )

    @choice(
        "What could a reader who saw only the pooled RMSE tell about the big misses?",
        Option("no", "Neither band nor sign, because the pooled RMSE loses them both."),
        Option(
            "band",
            "Their band, because the high predictions drive the pooled RMSE.",
            mistake="aggregate-as-whole-story",
        ),
        Option(
            "sign",
            "Their sign, because the RMSE is positive for low predictions.",
            mistake="rmse-as-bias-or-bound",
        ),
        Option(
            "mae",
            "Neither band nor sign, because finding them takes the MAE too.",
            why="The pooled MAE is also one number for all the cases, and it drops signs too.",
        ),
    )
    def rmse_shows_where(self) -> str:
        """Move the big misses to any other cases, or flip their signs, and the RMSE is still
        {rmse:.3f}."""
        return "no"

    @choice(
        "What is the high band's summary good for?",
        Option("no", "Suggesting where to look, because the band has a few cases from one period."),
        Option(
            "future",
            "Forecasting the misses, because the band was fixed in advance.",
            mistake="sample-as-guarantee",
        ),
        Option(
            "cause",
            "Explaining the misses, because all in the band share a sign.",
            why="A shared sign is a symptom. Bad data, a missing variable or chance could give it.",
        ),
        Option(
            "late",
            "Nothing, because the band was fixed before the misses were seen.",
            why="A band picked to fit the errors is weaker evidence than one fixed beforehand.",
        ),
    )
    def band_explains(self) -> str:
        """The summary says where to look. It holds no cause, and so few cases could look quite
        different in another sample."""
        return "no"


class HighBandShare(_TwoBands):
    """A model is scored on {cases.n} cases, and {counts[1]} of them have predictions in a high
    band. In that band, {high_miss}. Each of the other {counts[0]} is missed by {other_miss}."""

    id = "4.c4"
    title = "The high band's share of the error"
    givens = {"counts": [190, 10], "other": 2, "high": [12]}
    hints = (
        "The MAE needs the total of the sizes. The share needs the totals of the squares.",
        "Square each miss before multiplying by a count: {cases.squares_added[0]} for the others.",
        "The band's share is its own total of squares over the sum of the two totals.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return dict(zip(self.givens, few_and_many(rng), strict=True))

    @property
    def high_miss(self) -> str:
        return missed_by(self.high)

    mae = steps.one_step_mae_part("the")
    group_sse = steps.group_sse_part(ORDER, marks=1)
    high_sse_percent = steps.sse_percent_part("the high band")
