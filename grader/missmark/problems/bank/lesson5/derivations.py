"""Derivations on folds: their sizes, and how their losses pool."""

from sympy import ceiling, floor

from missmark.problems import Option, Problem, Value, choice, formula, number
from missmark.problems.bank.lesson5.splits import UNDO_THE_MEAN


class FoldAndTrainingSizes(Problem):
    """A data set is split into folds whose sizes are as nearly equal as possible. The number of
    folds may or may not divide the number of rows. Type `floor(...)` to round down and `ceil(...)`
    to round up."""

    id = "5.d1"
    title = "Fold sizes in general"
    skill = "making-folds"
    symbols = {"n": "the number of rows", "K": "the number of folds"}
    positive = integer = ("n", "K")
    hints = (
        "Try 23 rows in 5 folds. How do the sizes relate to 23/5?",
        "The average fold holds exactly n/K rows, and the training set is everything else.",
        "Follow one row through all K rounds. In how many is it held out?",
    )

    @formula(
        "Write the size of the smallest fold.", mistakes={"fractional-folds": lambda p: p.n / p.K}
    )
    def small_fold(self) -> Value:
        """An equal share is n/K, and a fold holds a whole number of rows. Round down."""
        return floor(self.n / self.K)

    @formula(
        "Write the size of the largest fold.",
        mistakes={
            "lost-remainder": lambda p: p.small_fold,
            "assumed-remainder": lambda p: p.small_fold + 1,
            "fractional-folds": lambda p: p.n / p.K,
        },
    )
    def large_fold(self) -> Value:
        """Any rows left over go one to a fold, so round up. If none are left, nothing changes."""
        return ceiling(self.n / self.K)

    @formula(
        "Write the size of the training set, averaged over the K rounds and not rounded.",
        mistakes={"train-on-held-out": lambda p: p.n / p.K, "scoring-fitted-values": lambda p: p.n},
    )
    def training_size(self) -> Value:
        """The held-out fold averages n/K rows, which leaves n − n/K."""
        return (self.K - 1) * self.n / self.K

    @number("How many out-of-fold predictions does each row receive?")
    def predictions_each(self) -> Value:
        """A row is in exactly one fold, and each fold is held out exactly once."""
        return 1

    @choice(
        "Afterwards the model is refitted to all n rows. What did cross-validation score?",
        Option(
            "smaller", "The same method, applied several times to somewhat smaller sets of rows."
        ),
        Option(
            "every",
            "That very fit, since each of its n rows was predicted and scored.",
            why="Every row was predicted, but ask which fit made each prediction.",
        ),
        Option(
            "average",
            "That very fit, since it is the average of the K earlier fits.",
            why="The final fit is a fresh one, and need not equal any average of the others.",
        ),
        Option(
            "one",
            "The same method, in the fit that did best on its own fold.",
            why="No fit is picked out: all K contribute their held-out errors.",
        ),
    )
    def scores_final_model(self) -> str:
        """It scored the same procedure on smaller training sets. That is a guide to the final
        fit, which has no held-out rows left to be scored on."""
        return "smaller"


class PooledLossAndTheAverageFold(Problem):
    """Two folds have been scored. Each reports its weighted mean loss and its total weight."""

    id = "5.d5"
    title = "The pooled loss and the average fold"
    skill = "pooled-loss"
    symbols = {
        "L1": "fold 1's weighted mean loss",
        "L2": "fold 2's",
        "W1": "fold 1's total weight",
        "W2": "fold 2's",
    }
    positive = ("W1", "W2")
    advice = UNDO_THE_MEAN
    hints = (
        "A fold's mean is its total weighted loss over its total weight. Recover the total.",
        "Add the folds' total losses, add their weights, and divide once.",
    )

    @formula(
        "Write the pooled loss over the rows of both folds.",
        mistakes={
            "averaging-fold-means": lambda p: (p.L1 + p.L2) / 2,
            "ignored-weights": lambda p: (p.L1 + p.L2) / (p.W1 + p.W2),
            "divide-by-folds": lambda p: (p.W1 * p.L1 + p.W2 * p.L2) / 2,
        },
    )
    def pooled_loss(self) -> Value:
        """The folds' total weighted losses are W1·L1 and W2·L2. Divide their sum by all the
        weight."""
        return (self.W1 * self.L1 + self.W2 * self.L2) / (self.W1 + self.W2)

    @choice(
        "When is the pooled loss the plain average of L1 and L2?",
        Option("equal", "Only when the folds have equal total weights, or equal means."),
        Option(
            "once",
            "Whenever each row is held out once, and so is counted once.",
            mistake="averaging-fold-means",
        ),
        Option(
            "weighted",
            "Whenever the weights have been used inside each fold's mean.",
            mistake="averaging-fold-means",
        ),
        Option(
            "rows",
            "Only when the folds have equal numbers of rows, or equal means.",
            why="Two folds can hold equally many rows and very different weights.",
        ),
    )
    def same_as_average(self) -> str:
        """The pooled loss less the average is (W1 − W2)(L1 − L2) / [2(W1 + W2)], which is zero
        only if one of the two differences is."""
        return "equal"

    @choice(
        "What is the pooled loss if every row's weight is zero?",
        Option("undefined", "It is undefined, because the total of the weights is zero."),
        Option(
            "zero",
            "It is zero, because each of the weighted losses is zero.",
            why="A score of zero would claim perfect predictions. Look at the denominator too.",
        ),
        Option(
            "plain",
            "It is the unweighted mean, because the weights are equal.",
            why="Equal weights cancel only if you can divide by them.",
        ),
    )
    def all_weights_zero(self) -> str:
        """The ratio is 0/0. No row counts, so there is nothing to average."""
        return "undefined"
