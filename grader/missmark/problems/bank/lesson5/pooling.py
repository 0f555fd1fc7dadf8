"""Problems on pooling held-out losses."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, table
from missmark.problems.bank.lesson5.splits import UNDO_THE_MEAN, tells_mistakes_apart


class PoolTwoLosses(Problem):
    """Two held-out rows have losses of {losses[0]} and {losses[1]}. Their evaluation weights are
    {weights[0]} and {weights[1]}, in that order."""

    id = "5.c3"
    title = "Two losses, two weights"
    skill = "pooled-loss"
    givens = {"losses": [0.1, 0.2], "weights": [2, 3]}
    hints = (
        "Think of a weight of {weights[1]} as that row appearing {weights[1]} times.",
        "Multiply each loss by its weight and add. What must you divide by to get a mean?",
    )
    advice = {
        "sum-not-mean": "That is the total weighted loss. A mean shares it out over the weight."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        total = rng.choice([5, 8, 10, 20])
        first = rng.randint(1, total - 2)
        losses = [tenths / 10 for tenths in rng.sample(range(1, 13), 2)]
        return {"losses": losses, "weights": [first, total - first]}

    def acceptable(self) -> bool:
        return tells_mistakes_apart(self, "pooled_loss")

    @property
    def weighted_total(self) -> Value:
        return sum(w * loss for w, loss in zip(self.weights, self.losses, strict=True))

    @number("Find the total weight.", mistakes={"divide-by-count": lambda p: len(p.weights)})
    def total_weight(self) -> Value:
        """Add the weights: {weights:sum}."""
        return sum(self.weights)

    @choice(
        "The weighted mean loss is defined here. Which condition does that depend on?",
        Option("total", "No weight is negative, and their total is above zero."),
        Option(
            "losses",
            "The losses are all above zero, as each row must add to the total.",
            why="A perfect prediction has a loss of zero, and can be averaged like any other.",
        ),
        Option(
            "whole",
            "The weights are all whole numbers, as counts of rows would be.",
            why="Halving every weight leaves a weighted mean where it was, so scale can't matter.",
        ),
        Option(
            "large",
            "The weights add up to at least the number of the rows.",
            why="Weights that add up to 1 work just as well. Ask what could break the formula.",
        ),
    )
    def weight_positive(self) -> str:
        """The formula divides by the total weight, {total_weight}, which is not zero."""
        return "total"

    @number(
        "Find the pooled loss, which is the weighted mean.",
        decimals=4,
        mistakes={
            "ignored-weights": lambda p: pm.pooled_loss(p.losses),
            "sum-not-mean": lambda p: p.weighted_total,
            "swapped-weights": lambda p: pm.pooled_loss(p.losses, p.weights[::-1]),
        },
    )
    def pooled_loss(self) -> Value:
        """Weighted losses over total weight:
        ({weights[0]} × {losses[0]} + {weights[1]} × {losses[1]}) / {total_weight}."""
        return self.weighted_total / self.total_weight


class PoolFoldSummaries(Problem):
    """A Poisson model with an exposure offset was cross-validated on three regions, one to a fold.
    The agreed score is the squared error of the predicted counts, with every policy weighted
    equally.

    {summary}"""

    id = "5.c6"
    title = "From fold scores to one score"
    skill = "pooled-loss"
    givens = {"sizes": [100, 150, 250], "exposures": [90, 150, 160], "mses": [0.3, 0.2, 0.12]}
    advice = UNDO_THE_MEAN
    hints = (
        "Each fold's MSE is a total divided by something. Undo that division first.",
        "The score weights policies equally. Which row of the table does that make irrelevant?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        sizes = rng.choice([[100, 150, 250], [50, 150, 300], [80, 120, 200], [200, 300, 500]])
        rng.shuffle(sizes)
        return {
            "sizes": sizes,
            "exposures": [n * rng.randint(5, 10) // 10 for n in sizes],
            "mses": [hundredths / 100 for hundredths in rng.sample(range(8, 41, 2), 3)],
        }

    def acceptable(self) -> bool:
        return tells_mistakes_apart(self, "sse", "mse")

    @property
    def summary(self) -> str:
        return table(
            {
                "Fold": [1, 2, 3],
                "Policies": self.sizes,
                "Exposure (policy-years)": self.exposures,
                "Out-of-fold MSE (claims squared)": self.mses,
            }
        )

    def total_over(self, weights: list[Value]) -> Value:
        return sum(weights) * pm.pooled_loss(self.mses, weights)

    @number(
        "Find the total squared error of all the policies.",
        unit="claims squared",
        decimals=2,
        mistakes={
            "fit-weights-as-eval-weights": lambda p: p.total_over(p.exposures),
            "ignored-weights": lambda p: sum(p.mses),
        },
    )
    def sse(self) -> Value:
        """Policies times MSE, fold by fold:
        {sizes[0]} × {mses[0]} + {sizes[1]} × {mses[1]} + {sizes[2]} × {mses[2]}."""
        return self.total_over(self.sizes)

    @number(
        "Find the pooled out-of-fold MSE.",
        unit="claims squared",
        decimals=4,
        mistakes={
            "averaging-fold-means": lambda p: pm.pooled_loss(p.mses),
            "fit-weights-as-eval-weights": lambda p: pm.pooled_loss(p.mses, p.exposures),
            "divide-by-folds": lambda p: p.sse / len(p.sizes),
        },
    )
    def mse(self) -> Value:
        """Share the total among all the policies: {sse} / ({sizes:sum})."""
        return self.sse / sum(self.sizes)
