"""Telling a change of mix from a change in the model."""

from missmark.problems import Option, Part, Problem, Value, choice, formula, number
from missmark.problems.bank.lesson4 import steps
from missmark.problems.bank.lesson4.periods import TwoPeriods, cause_part, got_worse_part

ORDER = "routine, then complex"
FIRST, SECOND = ("_1", " in period 1"), ("_2", " in period 2")


class AHarderMix(TwoPeriods):
    """One cost model is scored in two periods. Within a period, every case of the same type is
    missed by the same amount, shown here in dollars.

    {figures}"""

    id = "4.w3"
    title = "Why did the score go up?"
    givens = {"counts_1": [90, 10], "scores_1": [2, 8], "counts_2": [50, 50], "scores_2": [2, 8]}
    hints = (
        "Score each period by itself, with that period's own counts.",
        "In period 1 the sizes total {cases_1.sizes_added[0]} + {cases_1.sizes_added[1]}. For the "
        "RMSE, square each miss before multiplying by its count.",
        "To find the cause, read along each row of the table. Did its miss change? Did its share?",
    )

    @property
    def figures(self) -> str:
        return self.side_by_side(["Routine", "Complex"], ["Period 1", "Period 2"], "cases", "miss")

    group_abs_totals_1 = steps.group_abs_totals_part(ORDER, *FIRST)
    abs_total_1 = steps.abs_total_part(*FIRST)
    mae_1 = steps.pooled_mae_part(*FIRST)
    group_sse_1 = steps.group_sse_part(ORDER, *FIRST)
    sse_1 = steps.sse_part(*FIRST)
    mse_1 = steps.pooled_mse_part(*FIRST, marks=0)
    rmse_1 = steps.pooled_rmse_part(*FIRST)
    complex_percent_1 = steps.case_percent_part("Give period 1's share of complex cases.", "_1")

    group_abs_totals_2 = steps.group_abs_totals_part(ORDER, *SECOND)
    abs_total_2 = steps.abs_total_part(*SECOND)
    mae_2 = steps.pooled_mae_part(*SECOND)
    group_sse_2 = steps.group_sse_part(ORDER, *SECOND)
    sse_2 = steps.sse_part(*SECOND)
    mse_2 = steps.pooled_mse_part(*SECOND, marks=0)
    rmse_2 = steps.pooled_rmse_part(*SECOND)
    complex_percent_2 = steps.case_percent_part("Give period 2's share of complex cases.", "_2")

    within_type_worse = got_worse_part("type", "MAE")
    cause = cause_part("complex")

    @choice(
        "What would it take to tell a change of mix from a worse model?",
        Option("no", "A score and a count for each of the groups, in each of the two periods."),
        Option(
            "both",
            "The pooled MAE and RMSE, to see whether both of them rose.",
            mistake="aggregate-as-whole-story",
        ),
        Option(
            "gap",
            "The gap between the pooled RMSE and MAE, to see whether it widened.",
            mistake="aggregate-as-whole-story",
        ),
        Option(
            "short",
            "The pooled scores from a third period, to see whether the rise lasts.",
            why="More periods show a trend, and a drifting mix makes trends too.",
        ),
    )
    def aggregates_enough(self) -> str:
        """A pooled score multiplies shares by group scores, and keeps only the sum. Telling the
        two causes apart takes the groups' own scores and their counts."""
        return "no"


class ShiftingMae(TwoPeriods):
    """A model predicts the cost of standard and of specialist treatments. Each group's MAE is in
    dollars.

    {figures}"""

    id = "4.c2"
    title = "MAE in two periods"
    givens = {"counts_1": [80, 20], "scores_1": [3, 9], "counts_2": [40, 40], "scores_2": [3, 9]}
    hints = (
        "A group's total absolute error is its number of cases times its MAE.",
        "The periods have different numbers of cases. Divide each total by its own period's count.",
        "To find the cause, read along each row of the table. Did its MAE change? Did its share?",
    )

    @property
    def figures(self) -> str:
        groups = ["Standard", "Specialist"]
        return self.side_by_side(groups, ["Period A", "Period B"], "cases", "MAE")

    mae_a = steps.one_step_mae_part("period A's", "_1")
    mae_b = steps.one_step_mae_part("period B's", "_2")
    within_group_worse = got_worse_part("group", "MAE")
    cause = cause_part("specialist")


def _mse_part(suffix: str, when: str) -> Part:
    def mse(problem: TwoPeriods) -> Value:
        return getattr(problem, f"cases{suffix}").mse

    terms = (f"{{counts{suffix}[{g}]}}% × {{scores{suffix}[{g}]}}²" for g in (0, 1))
    return number(
        f"Find the pooled MSE{when}.",
        unit="dollars squared",
        decimals=2,
        mistakes=steps.slips(steps.POOLED_MSE, suffix),
        working=f"Weight each band's RMSE squared by its share: {' + '.join(terms)}.",
    )(mse)


class ShiftingRmse(TwoPeriods):
    """Predictions are sorted into a low band and a high band. Two periods have the same number of
    cases, and each band's RMSE is in dollars.

    {figures}"""

    id = "4.c5"
    title = "RMSE in two periods"
    givens = {"counts_1": [80, 20], "scores_1": [1, 5], "counts_2": [40, 60], "scores_2": [1, 5]}
    totals = ((100, 100),)
    advice = steps.SQUARE_THE_RMSE
    hints = (
        "Shares do the work of counts. They add up to 1, so there is nothing left to divide by.",
        "Square each RMSE, weight it by that period's share, and add. Take the root last.",
        "The pooled figures can't answer the last part. Read along each row of the table.",
    )

    @property
    def figures(self) -> str:
        bands = ["Low band", "High band"]
        return self.side_by_side(bands, ["Period 1", "Period 2"], "% of cases", "RMSE")

    mse_1 = _mse_part(*FIRST)
    rmse_1 = steps.pooled_rmse_part(*FIRST)
    mse_2 = _mse_part(*SECOND)
    rmse_2 = steps.pooled_rmse_part(*SECOND)
    within_range_worse = got_worse_part("band", "RMSE")


class MixAloneMovesTheScore(Problem):
    """Every case belongs to one of two groups. Each group keeps the same MAE from one year to the
    next, while the groups' shares of the cases change. (The same algebra serves for MSE.)"""

    id = "4.d3"
    title = "A new mix, the same model"
    skill = "case-mix"
    symbols = {
        "s1": "group 1's MAE",
        "s2": "group 2's MAE",
        "p": "group 2's old share, as a proportion",
        "q": "group 2's new share",
    }
    positive = ("s1", "s2", "p", "q")
    advice = {"sign-flip": "This is the old score minus the new. Subtract the other way round."}
    hints = (
        "The shares add up to 1, so group 1's old share is 1 − p.",
        "The old pooled MAE is (1 − p)·s1 + p·s2. Write the new one, then subtract.",
        "For the last part, let the mix push the score up. What could push it back down?",
    )

    @formula(
        "Write the new pooled MAE minus the old.",
        mistakes={"stale-mix": lambda p: 0, "sign-flip": lambda p: (p.p - p.q) * (p.s2 - p.s1)},
    )
    def change(self) -> Value:
        """Subtract (1 − p)·s1 + p·s2 from (1 − q)·s1 + q·s2, and collect terms."""
        return (self.q - self.p) * (self.s2 - self.s1)

    @choice(
        "A model's pooled MAE has risen. Must at least one group's MAE have risen?",
        Option("mix", "No, because cases may have moved into the group with the higher MAE."),
        Option(
            "average",
            "Yes, because an average rises only if one of its terms does.",
            mistake="mix-as-deterioration",
        ),
        Option(
            "count",
            "Yes, unless there are more cases to add terms to the average.",
            why="MAE is a mean, so doubling every group leaves it where it was.",
        ),
    )
    def rise_proves_decline(self) -> str:
        """The change is positive whenever the harder group gains share."""
        return "mix"

    @choice(
        "Another model's pooled MAE has not moved, although one group has improved and none has "
        "got worse. What explains it?",
        Option("offset", "A shift of cases towards the harder group has offset the gain."),
        Option(
            "flat",
            "A slip in the working, as a group's gain should show in the pool.",
            mistake="aggregate-as-whole-story",
        ),
        Option(
            "easier",
            "A shift of cases towards the easier group has offset the gain.",
            why="Which way does that shift move the pooled MAE? Which way does the gain move it?",
        ),
        Option(
            "signs",
            "Errors of opposite sign in the two groups have offset each other.",
            mistake="errors-cancel",
        ),
    )
    def flat_can_hide_gain(self) -> str:
        """With MAEs of 2 and 10 and the harder group at 25%, the pooled MAE is 4. Improve the 10
        to 6 and raise that group's share to 50%, and it is still 4."""
        return "offset"
