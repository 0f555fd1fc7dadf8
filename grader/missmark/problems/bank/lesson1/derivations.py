"""Lesson 1: what follows from the definition of RMSE."""

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, formula


class BiasAndVariance(Problem):
    """A forecast has n errors, each predicted minus observed. You know their mean and their
    variance, but not the errors themselves."""

    id = "1.d1"
    title = "Two pieces of the MSE"
    skill = "bias-and-spread"
    symbols = {
        "m": "the mean error",
        "v": "the variance of the errors",
        "c": "a constant added to every prediction",
    }
    positive = ("v",)
    hints = (
        "Write each error as m plus a deviation from m, then square it and average.",
        "The deviations add up to zero, so the cross term goes.",
        "Adding c to every prediction adds c to every error. What happens to m? And to v?",
    )

    @formula(
        "Write the square of the RMSE, before any constant is added.",
        mistakes={"unsquared-term": lambda p: p.m + p.v, "spread-as-rmse": lambda p: p.v},
    )
    def mse(self) -> Value:
        """With d for a deviation, (m + d)² = m² + 2md + d². On averaging, d gives 0 and d²
        gives v."""
        return self.m**2 + self.v

    @formula(
        "Write the MSE after c is added to every prediction.",
        mistakes={
            "sign-flip": lambda p: (p.m - p.c) ** 2 + p.v,
            "spread-as-rmse": lambda p: p.v,
            "lost-cross-term": lambda p: p.m**2 + p.c**2 + p.v,
            "unsquared-term": lambda p: p.m**2 + p.c + p.v,
        },
    )
    def shifted_mse(self) -> Value:
        """Every error rises by c. The mean becomes m + c, and the deviations from it are as they
        were."""
        return self.mse.subs(self.m, self.m + self.c)

    @choice(
        "Which divisor must the variance have for the split to be exact?",
        Option("n", "n, because the MSE averages the same errors over all n of them."),
        Option(
            "n-1",
            "n − 1, because the mean was estimated from the same errors.",
            mistake="dof-divisor",
        ),
        Option(
            "parameters",
            "n − k, because the model's k parameters were fitted first.",
            mistake="dof-divisor",
        ),
        Option(
            "either",
            "n or n − 1, because the divisor cancels when the two are added.",
            why="Try both on the two errors +1 and −1, whose MSE is 1.",
        ),
    )
    def divisor(self) -> str:
        """The variance enters as the average of the n squared deviations."""
        return "n"


class NeverBelowMae(Problem):
    """RMSE and MAE are computed from the same errors, with no weights. For the formula, take just
    two errors."""

    id = "1.d2"
    title = "The gap between RMSE and MAE"
    skill = "rmse"
    symbols = {"a1": "the size of the first error", "a2": "the size of the second error"}
    positive = ("a1", "a2")
    hints = (
        "Write the MSE and the MAE of two errors whose sizes are a1 and a2.",
        "Square the MAE, subtract it from the MSE, and put everything over 4.",
        "The top of that fraction is a perfect square. When is it zero?",
    )

    @formula(
        "Write the MSE minus the square of the MAE. Try to make it a single square.",
        mistakes={
            "rmse-as-mae": lambda p: 0,
            "unsquared-term": lambda p: (p.a1**2 + p.a2**2) / 2 - (p.a1 + p.a2) / 2,
        },
    )
    def gap_two_cases(self) -> Value:
        """(a1² + a2²)/2 − (a1 + a2)²/4 = (a1² − 2·a1·a2 + a2²)/4, and the top is a square."""
        return (self.a1 - self.a2) ** 2 / 4

    @choice(
        "For any number of errors, how are the two measures ordered?",
        Option("above", "RMSE ≥ MAE, because MSE − MAE² is the variance of the sizes."),
        Option(
            "squares",
            "RMSE ≥ MAE, because the square of a size exceeds that size.",
            why="Square 0.5.",
        ),
        Option(
            "below",
            "RMSE ≤ MAE, because the root shrinks the mean of the squares.",
            why="Work out both for errors of 0 and 2.",
        ),
        Option(
            "equal",
            "RMSE ≤ MAE, because the root at most undoes the squaring.",
            mistake="rmse-as-mae",
        ),
    )
    def ordering(self) -> str:
        """A variance is an average of squares, so it is never negative. Hence MSE ≥ MAE²."""
        return "above"

    @choice(
        "Exactly when are they equal?",
        Option(
            "sizes", "When all the errors have one size, so that squaring favours none of them."
        ),
        Option(
            "mean",
            "When the errors average zero, so that there is no bias to be added.",
            why="Work out both for errors of −2, 0 and +2.",
        ),
        Option(
            "sign",
            "When the errors share a sign, so that they can't offset one another.",
            why="Work out both for errors of +1 and +7.",
        ),
        Option(
            "zero",
            "When the errors are 0 or ±1, so that squaring leaves them as they were.",
            why="Work out both for errors of +3 and −3, and then for 0 and +1.",
        ),
    )
    def equality(self) -> str:
        """The gap is the variance of the sizes, which is zero only if they are all the same."""
        return "sizes"

    @choice(
        "Can the RMSE exceed the MAE when the mean error is zero?",
        Option("yes", "Yes, because sizes can differ even where the signs balance."),
        Option(
            "bias",
            "No, because the gap between the two measures comes from the bias.",
            why="Does your formula for the gap depend on the signs of the errors?",
        ),
        Option(
            "zero",
            "No, because errors that balance bring both measures down to zero.",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "cancel",
            "Yes, because errors that balance bring the MAE down to zero.",
            mistake="errors-cancel",
        ),
    )
    def strict_with_zero_mean(self) -> str:
        """Errors of −2, +1 and +1 have mean 0. Their MAE is 4/3, and their RMSE is √2."""
        return "yes"


class BasicProperties(Problem):
    """A program has compared some predictions with their outcomes, and kept only two numbers."""

    id = "1.d3"
    title = "What the definition guarantees"
    skill = "rmse"
    symbols = {"sse": "the total of the squared errors", "n": "the number of pairs, at least 1"}
    positive = ("sse", "n")
    hints = (
        "The squaring and adding are done. Two steps remain, and their order matters.",
        "No square is negative. What must be true of each one for their total to be zero?",
    )

    @formula(
        "Write the RMSE.",
        mistakes={
            "no-square-root": lambda p: p.sse / p.n,
            "dof-divisor": lambda p: sqrt(p.sse / (p.n - 1)),
            "sum-not-mean": lambda p: sqrt(p.sse),
            "root-before-mean": lambda p: sqrt(p.sse) / p.n,
        },
    )
    def rmse(self) -> Value:
        """Divide by n for the mean square, then take the root of the whole."""
        return sqrt(self.sse / self.n)

    @choice(
        "What decides the sign of an RMSE?",
        Option("no", "The squaring, which leaves only terms of zero or more to add."),
        Option(
            "low",
            "The bias, which makes it negative if the forecasts tend to run low.",
            mistake="rmse-as-bias-or-bound",
        ),
        Option(
            "outcomes",
            "The outcomes, which make it negative if they are mostly losses.",
            why="Profits and temperatures can be negative, and forecasts of them have RMSEs.",
        ),
    )
    def can_be_negative(self) -> str:
        """Each square is at least 0, so their mean and its root are too."""
        return "no"

    @choice(
        "Exactly when is it zero?",
        Option("exact", "When the predictions equal the outcomes, as squares can't offset."),
        Option(
            "mean",
            "When the errors all balance one another, so that the bias vanishes.",
            mistake="zero-mean-as-accurate",
        ),
        Option(
            "constant",
            "When the errors all equal one another, so that the scatter vanishes.",
            mistake="spread-as-rmse",
        ),
    )
    def zero_when(self) -> str:
        """One error that is not zero makes the total positive, and nothing can take it away."""
        return "exact"

    @choice(
        "What happens to it if each error is taken the other way round?",
        Option("nothing", "It keeps its value, because opposite errors square alike."),
        Option(
            "flips",
            "It changes its sign, because each of the errors changes its own.",
            why="Follow an error of +3, and then one of −3, through the first step.",
        ),
        Option(
            "unbiased",
            "It may change in size, because the bias is reversed.",
            why="Work it out for errors of +1 and +7, and then for −1 and −7.",
        ),
    )
    def sign_reversal(self) -> str:
        """(p − y)² = (y − p)², so the total is the same under both conventions."""
        return "nothing"


class TwoOutputs(Problem):
    """One model forecasts both morning and evening visits, for the same days. Each of the two
    outputs has its own RMSE, in visits."""

    id = "1.d4"
    title = "One score for two outputs"
    skill = "trusting-rmse"
    symbols = {"r1": "the RMSE for mornings", "r2": "the RMSE for evenings"}
    positive = ("r1", "r2")
    hints = (
        "Squared errors can be added, and roots can't. Turn each RMSE back into an MSE.",
        "Over n days, the mornings' squared errors total n × r1². How many errors in all?",
    )

    @formula(
        "Pool the morning and evening errors into one list. What is its RMSE?",
        mistakes={
            "averaging-rmses": lambda p: (p.r1 + p.r2) / 2,
            "no-square-root": lambda p: (p.r1**2 + p.r2**2) / 2,
            "sum-not-mean": lambda p: sqrt(p.r1**2 + p.r2**2),
            "root-before-mean": lambda p: sqrt(p.r1**2 + p.r2**2) / 2,
        },
    )
    def pooled_rmse(self) -> Value:
        """Over n days the squares total n·r1² + n·r2². Divide by the 2n errors, and take the
        root."""
        return pm.pooled_rmse([1, 1], [self.r1, self.r2])

    @choice(
        "If r1 and r2 differ, how does that compare with their average?",
        Option("larger", "It is larger, because squaring gives more say to the worse output."),
        Option(
            "yes",
            "It is equal, because the two outputs have equally many cases.",
            mistake="averaging-rmses",
        ),
        Option(
            "smaller",
            "It is smaller, because the total is spread over twice as many errors.",
            why="Try r1 = 1 and r2 = 7.",
        ),
    )
    def same_as_average(self) -> str:
        """With r1 = 1 and r2 = 7, the average is 4 and the pooled RMSE is 5."""
        return "larger"
