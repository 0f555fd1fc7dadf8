"""Which groups hold the error."""

from random import Random
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, numbers, table
from missmark.problems.bank.asking import situation, with_situation
from missmark.problems.bank.lesson4 import steps
from missmark.problems.bank.lesson4.cases import Pool, dollars, few_and_many, missed_by, pool

COMPARE_TOTALS = "Work out each group's total squared error, and compare the totals."


MEASURES = {
    "low": (
        "RMSE",
        "Squares add across groups, and roots don't. The average of the roots falls short "
        "whenever the groups' RMSEs differ.",
    ),
    "yes": (
        "MAE",
        "A group's size times its MAE is its total absolute error. Those totals add, and there is "
        "no root to undo.",
    ),
}


class AFewLargeClaims(Problem):
    """A claim-cost model is scored on {cases.n} validation claims. Each of the {counts[0]}
    ordinary claims is missed by {ordinary_miss}. Of the {counts[1]} large claims, {large_miss}."""

    id = "4.w1"
    title = "A few large claims"
    skill = "error-shares"
    givens = {"counts": [90, 10], "ordinary": 1, "large": [5], "averaged_key": "low"}
    hints = (
        "Build two totals for each group: one of the sizes of its misses, one of their squares.",
        "Totals add across groups. Divide by all {cases.n} claims, and take any root last.",
        "The ordinary claims' squares total {cases.squares_added[0]}. A group's share of the "
        "squared error is its own total over the grand total.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        drawn = dict(zip(("counts", "ordinary", "large"), few_and_many(rng), strict=True))
        return with_situation(drawn, "averaged_key", MEASURES)

    def acceptable(self) -> bool:
        return bool(abs(self.large_sse_percent - 50) >= 3)

    @property
    def cases(self) -> Pool:
        return pool(self.counts, [[self.ordinary], self.large])

    @property
    def ordinary_miss(self) -> str:
        return dollars(self.ordinary)

    @property
    def large_miss(self) -> str:
        return missed_by(self.large)

    group_abs_totals = steps.group_abs_totals_part("ordinary, then large")
    abs_total = steps.abs_total_part()
    mae = steps.pooled_mae_part()
    group_sse = steps.group_sse_part("ordinary, then large")
    sse = steps.sse_part()
    mse = steps.pooled_mse_part()
    rmse = steps.pooled_rmse_part()
    large_case_percent = steps.case_percent_part("What percentage of the claims are large?")
    large_sse_share = steps.sse_share_part("the large claims")
    large_sse_percent = steps.sse_percent_part("the large claims")

    @numbers(
        "Find each group's own RMSE: ordinary, then large.",
        unit="dollars",
        marks=0,
        mistakes={"no-square-root": lambda p: p.cases.mses},
    )
    def group_rmses(self) -> Value:
        """Each group's total over its own count, then the root: √({group_sse[0]} / {counts[0]})
        and √({group_sse[1]} / {counts[1]})."""
        return self.cases.rmses

    @number(
        "Average the two RMSEs, weighting each by its number of claims.",
        unit="dollars",
        decimals=2,
        marks=0,
        mistakes={"unweighted-groups": lambda p: sum(p.group_rmses) / 2},
    )
    def weighted_average_of_rmses(self) -> Value:
        """({counts[0]} × {group_rmses[0]} + {counts[1]} × {group_rmses[1]}) / {cases.n}."""
        return pm.weighted_mean(self.group_rmses, self.counts)

    averaged = situation("averaged_key", MEASURES)

    @choice(
        "You average the groups' {averaged.words}s, weighted by their sizes. How does that "
        "compare with the pooled {averaged.words}?",
        Option(
            "low",
            "It is too low, because roots were taken before pooling.",
            why="Does this measure take a root?",
        ),
        Option(
            "high",
            "It is too high, because the large claims are counted twice.",
            why="Each claim is in one group and is counted once. Compare the two figures.",
        ),
        Option(
            "yes", "It is the same, because each claim is counted once.", mistake="averaging-rmses"
        ),
        Option(
            "equal",
            "It is off, because the two groups should count equally.",
            mistake="unweighted-groups",
        ),
    )
    def average_is_pooled(self) -> str:
        """{averaged.reason}"""
        return str(self.averaged_key)

    @choice(
        "What do the groups show that the pooled RMSE does not?",
        Option(
            "few",
            "The large claims hold most of the squared error, as size outweighs number.",
            why="Work out each group's total squared error, and compare the totals.",
        ),
        Option(
            "many",
            "The ordinary claims hold most of the squared error, as number outweighs size.",
            why="Work out each group's total squared error, and compare the totals.",
        ),
        Option(
            "even",
            "Each group's share of the squared error is about its share of the claims.",
            mistake="case-share-as-error-share",
        ),
        Option(
            "bound",
            "Both groups' misses are within the RMSE, as it stresses the largest of them.",
            mistake="rmse-as-bias-or-bound",
        ),
    )
    def concealed(self) -> str:
        """The large claims are {large_case_percent}% of the claims and hold
        {large_sse_percent:.2f}% of the squared error. The pooled RMSE shows neither figure."""
        return "few" if self.large_sse_percent > 50 else "many"


def _holder(tag: str, line: str) -> Option:
    return Option(
        tag, f"{line}, because its count times its MSE is the largest.", why=COMPARE_TOTALS
    )


class ThreeLines(Problem):
    """One model predicts how many days a claim will take to settle, in three lines of business.
    Last quarter's report reads:

    {report}"""

    id = "4.c6"
    title = "Three lines of business"
    skill = "error-shares"
    givens = {"counts": [60, 35, 5], "maes": [2, 4, 7], "rmses": [3, 6, 11]}
    lines = ("Motor", "Home", "Liability")
    advice = steps.SQUARE_THE_RMSE
    hints = (
        "The MAE row is for pooling the MAE. Everything else comes from the RMSE row.",
        "Turn each RMSE into a total squared error. For motor that is {counts[0]} × {rmses[0]}².",
        "Neither the most claims nor the highest RMSE settles who holds the most squared error.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        liability, home = rng.choice([5, 10, 15]), rng.choice([20, 25, 30, 35])
        rmses = sorted(rng.sample(range(3, 13), 3))
        maes = [rng.randint((rmse + 1) // 2, rmse - 1) for rmse in rmses]
        return {"counts": [100 - home - liability, home, liability], "maes": maes, "rmses": rmses}

    def acceptable(self) -> bool:
        return len(set(self.group_sse)) == len(self.lines)

    @property
    def report(self) -> str:
        scores = {"MAE (days)": self.maes, "RMSE (days)": self.rmses}
        return table({"Line": self.lines, "Claims": self.counts, **scores})

    @number(
        "Find the pooled MAE.",
        unit="days",
        decimals=2,
        mistakes={
            "unweighted-groups": lambda p: pm.weighted_mean(p.maes),
            "sum-not-mean": lambda p: sum(p.counts) * pm.pooled_mae(p.counts, p.maes),
            "rmse-as-mae": lambda p: pm.weighted_mean(p.rmses, p.counts),
        },
    )
    def mae(self) -> Value:
        """Weight each MAE by its claims: ({counts[0]} × {maes[0]} + {counts[1]} × {maes[1]} +
        {counts[2]} × {maes[2]}) / {counts:total}."""
        return pm.pooled_mae(self.counts, self.maes)

    @numbers(
        "Find each line's total squared error: motor, home, then liability.",
        unit="days squared",
        mistakes={
            "unsquared-term": lambda p: [n * r for n, r in zip(p.counts, p.rmses, strict=True)],
            "rmse-as-mae": lambda p: [n * a**2 for n, a in zip(p.counts, p.maes, strict=True)],
        },
    )
    def group_sse(self) -> Value:
        """Claims times RMSE squared: {counts[0]} × {rmses[0]}², {counts[1]} × {rmses[1]}² and
        {counts[2]} × {rmses[2]}²."""
        return [n * rmse**2 for n, rmse in zip(self.counts, self.rmses, strict=True)]

    @number(
        "Find the pooled RMSE.",
        unit="days",
        decimals=3,
        mistakes={
            "averaging-rmses": lambda p: pm.weighted_mean(p.rmses, p.counts),
            "plain-average-of-rmses": lambda p: pm.weighted_mean(p.rmses),
            "unweighted-groups": lambda p: pm.rmse(p.rmses, 0),
            "no-square-root": lambda p: sum(p.group_sse) / sum(p.counts),
        },
    )
    def rmse(self) -> Value:
        """Add, divide by all the claims, then take the root:
        √[({group_sse:sum}) / {counts:total}]."""
        return sqrt(sum(self.group_sse) / sum(self.counts))

    @choice(
        "Which line holds the most squared error?",
        *(_holder(line.lower(), line) for line in lines),
        Option(
            "count",
            "The line with the most claims, because each adds to the total.",
            mistake="case-share-as-error-share",
        ),
        shuffle=False,
    )
    def largest_share(self) -> str:
        """The totals are {group_sse}. Both the number of claims and the size of the misses
        count."""
        return self.lines[self.group_sse.index(max(self.group_sse))].lower()

    @choice(
        "What may a reader conclude from the pooled RMSE?",
        Option(
            "size", "That claims are missed by about that much overall, since it pools the squares."
        ),
        Option(
            "bias",
            "That predictions run low by that much, since it is positive.",
            mistake="rmse-as-bias-or-bound",
        ),
        Option(
            "bound",
            "That no claim is missed by more than that, since it stresses large misses.",
            mistake="rmse-as-bias-or-bound",
        ),
        Option(
            "each",
            "That each line is missed by that much, since it includes them all.",
            mistake="aggregate-as-whole-story",
        ),
    )
    def reading(self) -> str:
        """Squaring removes the signs, and averaging removes the differences between claims and
        between lines. What is left is one overall size."""
        return "size"
