"""What the number of folds costs and buys."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, choice, formula, number
from missmark.problems.bank.asking import rivals

# For each remedy: the trouble that calls for it, and why.
TROUBLES = {
    "more": (
        "Fits are quick, but the models still improve fast with every extra row, so you fear that "
        "the scores understate what a fit to all the rows will do.",
        "The pessimism comes from the rows that each fit lacks, and more folds leave out fewer.",
    ),
    "fewer": (
        "A fit to half the rows predicts about as well as a fit to them all, but the search takes "
        "all night and must be rerun daily.",
        "Extra training rows buy little here, and the time goes with the number of fits.",
    ),
    "repeat": (
        "The winner changes when you change the seed that deals the rows. The training sets must "
        "stay the size they are, to match an earlier study.",
        "Averaging over fresh deals removes the luck of one deal, at the same training size.",
    ),
    "group": (
        "Each customer has several rows. The flexible candidates score well here, but did badly "
        "when they were tried on new customers.",
        "The fits are recognising customers, and no number of random folds will stop that.",
    ),
}


class PlanningASearch(Problem):
    """You compare {candidates} candidate models on {n:,} rows by {k}-fold cross-validation, with
    folds of equal size dealt at random. No shortcut applies to these models. Leave the final refit
    out of your counts."""

    id = "8.c3"
    title = "Choosing the number of folds"
    skill = "leave-one-out"
    givens = {"candidates": 12, "n": 600, "k": 5, "trouble": "fewer"}
    hints = (
        "One fold is held out at a time, and all the others train.",
        "Leave-one-out is K-fold with one fold for each row.",
        "Is the trouble the size of the training sets, the time, the luck of the deal, or a leak?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {
            "candidates": rng.randint(6, 30),
            "n": rng.randrange(240, 2400, 120),
            "k": rng.choice([4, 5, 6, 8, 10]),
            "trouble": rng.choice([*TROUBLES]),
        }

    @property
    def situation(self) -> tuple[str, str]:
        return TROUBLES[self.trouble]

    @number(
        "How many rows train each fit?",
        mistakes={"train-on-held-out": lambda p: p.n / p.k, "scoring-fitted-values": lambda p: p.n},
    )
    def training_rows(self) -> Value:
        """All but one fold: {n} − {n}/{k}."""
        return self.n - self.n / self.k

    @number(
        "How many fits does the search need?",
        mistakes={"fits-miscounted": lambda p: p.candidates * (p.k - 1)},
    )
    def fits(self) -> Value:
        """Each candidate is fitted once for each fold: {candidates} × {k}."""
        return self.candidates * self.k

    @number(
        "How many would it need with leave-one-out?",
        mistakes={
            "fits-miscounted": lambda p: p.candidates * (p.n - 1),
            "one-candidate-only": lambda p: p.n,
            "folds-counted-twice": lambda p: p.candidates * p.n * p.k,
        },
    )
    def leave_one_out_fits(self) -> Value:
        """Each row is now a fold: {candidates} × {n}."""
        return self.candidates * self.n

    @choice(
        "{situation[0]} What should you change?",
        *rivals(
            {
                "more": "Cut the rows into a larger number of folds, each of them smaller.",
                "fewer": "Cut the rows into a smaller number of folds, each of them larger.",
                "repeat": "Deal the rows into folds several times, and average the scores.",
                "group": "Deal related rows into the same fold, and score as you did before.",
            },
            why="Name the trouble first: small training sets, time, one deal's luck, or a leak.",
        ),
    )
    def remedy(self) -> str:
        """{situation[1]}"""
        return str(self.trouble)


class ThePessimismOfKFolds(Problem):
    """Rows are independent, with the same mean and the same variance. A model predicts the mean of
    its training rows, so it has no bias. You estimate its test error by cross-validation, with
    folds of equal size."""

    id = "8.d2"
    title = "How pessimistic are K folds?"
    skill = "leave-one-out"
    symbols = {
        "v": "the variance of one row",
        "n": "the number of rows",
        "K": "the number of folds",
    }
    positive = ("v", "n", "K")
    hints = (
        "The expected squared error is the noise plus the variance of the prediction.",
        "The mean of m independent rows has variance v/m.",
        "In cross-validation, m is the number of rows outside one fold.",
    )

    @formula(
        "Write the expected squared error, for a new row, of the fit to all n rows.",
        mistakes={"left-out-noise": lambda p: p.v / p.n},
    )
    def final_error(self) -> Value:
        """The new row has variance v, and the mean of n rows has variance v/n."""
        return self.v + self.v / self.n

    @formula(
        "Write the expected value of the K-fold MSE.",
        mistakes={
            "left-out-noise": lambda p: p.fold_error - p.v,
            "train-on-held-out": lambda p: p.v + p.v * p.K / p.n,
        },
    )
    def fold_error(self) -> Value:
        """The same, with n(K − 1)/K training rows in place of n."""
        return self.v + self.v * self.K / (self.n * (self.K - 1))

    @formula("Write the amount by which the second exceeds the first.")
    def pessimism(self) -> Value:
        """Subtract. Going from 2 folds to 5 removes three-quarters of this gap, and going on to 10
        removes only about a seventh more."""
        return (self.fold_error - self.final_error).factor()
