"""Derivations: what squaring does, what RMSE caps, and how the two severities are linked."""

from sympy import sqrt

from missmark.problems import Option, Problem, Value, choice, formula


class OneErrorGrows(Problem):
    """One of n errors grows in size from a to b, where b > a ≥ 0. The others stay as they are."""

    id = "3.d1"
    title = "The price of one growing error"
    skill = "average-and-tail"
    symbols = {"a": "the old size", "b": "the new size", "n": "the number of cases"}
    positive = ("a", "b", "n")
    hints = (
        "Only one term of the sum of squares changes. Write its new value less its old value.",
        "A difference of two squares factorises. One factor is the step; what is the other?",
        "Hold the step fixed and make a larger. Which factor changes?",
    )

    @formula(
        "By how much does the sum of squared errors rise? Factorise it if you can.",
        mistakes={
            "square-of-difference": lambda p: (p.b - p.a) ** 2,
            "unsquared-term": lambda p: p.b - p.a,
        },
    )
    def sse_change(self) -> Value:
        """The other terms cancel, leaving b² − a², a difference of two squares."""
        return (self.b - self.a) * (self.b + self.a)

    @formula("By how much does the MSE rise?", mistakes={"sum-not-mean": lambda p: p.sse_change})
    def mse_change(self) -> Value:
        """MSE is the sum of squares over n, so its rise is divided by n too."""
        return self.sse_change / self.n

    @choice(
        "An error grows by one unit. Where does that add more to the MSE?",
        Option("large", "On a large error, because the rise grows with its size."),
        Option(
            "same",
            "Equally on both, because the rise depends on the size of the step.",
            mistake="square-of-difference",
        ),
        Option(
            "small",
            "On a small error, because one unit is a bigger share of it.",
            why="MSE works in units, not in percentages. Try 1 to 2, and then 10 to 11.",
        ),
        Option(
            "weight",
            "On the largest alone, because errors below the average add little.",
            why="Every error's square is in the sum. Try 1 to 2, and see whether it rises.",
        ),
    )
    def costlier_step(self) -> str:
        """With the step b − a held at 1, the rise is (2a + 1)/n, which grows with a."""
        return "large"

    @choice(
        "RMSE ends with a square root. Do large errors still carry extra weight?",
        Option("order", "Yes, because one root of the mean ranks models exactly as MSE does."),
        Option(
            "undoes",
            "No, because the root undoes the squares and leaves the mean size.",
            mistake="rmse-as-mae",
        ),
        Option(
            "units",
            "No, because the root brings the score back to the outcome's units.",
            why="It does restore the units. Ask whether it can change which of two MSEs is lower.",
        ),
        Option(
            "squared",
            "Yes, because the root leaves the score in the outcome's squared units.",
            why="The root of a number of squared dollars is a number of dollars.",
        ),
    )
    def root_undoes_emphasis(self) -> str:
        """The squares are added before the root is taken, and a larger MSE has a larger root."""
        return "order"

    @choice(
        "A contract says that no error may be larger than 10. A model's RMSE over 100 cases is 4. "
        "What does that show?",
        Option("room", "Too little, because small errors can leave room for one above 10."),
        Option(
            "under",
            "That it complies, because no error is above twice the RMSE.",
            mistake="rmse-as-limit",
        ),
        Option(
            "penalty",
            "That it complies, because an error above 10 would lift the RMSE past 10.",
            mistake="rmse-as-limit",
        ),
        Option(
            "mae",
            "Too little, because such a limit applies to the MAE instead.",
            why="MAE is an average too. The contract speaks of every single error.",
        ),
    )
    def rmse_enforces_limit(self) -> str:
        """One error of 40 and 99 errors of 0 give an RMSE of √(1600/100) = 4."""
        return "room"


class WhatRmseDoesCap(Problem):
    """A report gives only the number of cases, n, and their RMSE, r. You want to know how bad the
    tail could be, for a threshold c that is larger than r."""

    id = "3.d3"
    title = "The little that RMSE does promise"
    skill = "average-and-tail"
    symbols = {"n": "the number of cases", "r": "the RMSE", "c": "the threshold"}
    positive = ("n", "r", "c")
    advice = {"no-square-root": "That is the largest that an error's square could be."}
    hints = (
        "Undo the RMSE one step at a time: square it, then undo the mean.",
        "Think of the sum of squares as a budget. One error is largest when it spends all of it.",
        "An error of size c spends c² of the budget. How many can it pay for, out of n?",
    )

    @formula(
        "Write the sum of the squared errors.",
        mistakes={"unsquared-term": lambda p: p.n * p.r},
    )
    def sse(self) -> Value:
        """The MSE is r², and the sum is n times the mean."""
        return self.n * self.r**2

    @formula(
        "What is the largest size that any one error could have?",
        mistakes={"rmse-as-limit": lambda p: p.r, "no-square-root": lambda p: p.sse},
    )
    def largest(self) -> Value:
        """If every other error is 0, this one's square is the whole sum. Take its root."""
        return sqrt(self.sse)

    @formula(
        "Each exceedance adds more than c² to the sum. What upper bound does that put on the "
        "exceedance rate?",
        mistakes={
            "count-not-rate": lambda p: p.sse / p.c**2,
            "unsquared-term": lambda p: p.r / p.c,
        },
    )
    def rate_bound(self) -> Value:
        """With k exceedances, k·c² is at most the whole sum. Divide both by n·c² to get k/n."""
        return self.sse / (self.n * self.c**2)


class LinkTheTwoMeans(Problem):
    """Of a model's errors, k are larger in size than a threshold c. Each of those sizes is c plus
    an excess."""

    id = "3.d2"
    title = "From one severity to the other"
    skill = "tail-severity"
    symbols = {
        "c": "the threshold",
        "k": "the number of exceedances",
        "mean_excess": "the mean of their excesses",
    }
    positive = ("c", "k", "mean_excess")
    hints = (
        "Add up the k sizes. How many copies of c does that total hold?",
        "The excesses add up to k times their mean. Now divide the whole total by k.",
    )

    @formula(
        "For k of at least 1, write the mean magnitude of the exceedances.",
        mistakes={
            "excess-as-magnitude": lambda p: p.mean_excess,
            "sum-not-mean": lambda p: p.k * (p.c + p.mean_excess),
        },
    )
    def mean_magnitude(self) -> Value:
        """The sizes total k·c + k·mean_excess. Dividing by k removes k altogether."""
        return self.c + self.mean_excess

    @choice(
        "If no error passes c, what becomes of the mean magnitude and the mean excess?",
        Option("undefined", "Both are undefined, because each would divide by a count of zero."),
        Option(
            "zero",
            "Both are zero, because each of the two totals is empty.",
            mistake="empty-tail-as-zero",
        ),
        Option(
            "threshold",
            "The excess is zero and the magnitude is c, because errors stop at c.",
            mistake="empty-tail-as-zero",
        ),
        Option(
            "excess-only",
            "The excess alone is undefined, because a magnitude starts from zero.",
            why="Both means average over the same cases. How many of those are there?",
        ),
    )
    def when_none_exceed(self) -> str:
        """Both means are 0/0. Report a rate of 0, and say that severity could not be measured."""
        return "undefined"
