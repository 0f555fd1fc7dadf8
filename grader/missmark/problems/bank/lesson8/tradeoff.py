"""The expected test error of a fitted model: squared bias, variance and noise."""

from functools import cached_property
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Problem, Value, choice, formula, numbers, table
from missmark.problems.bank.asking import rivals

MODELS = "PQ"
SQUARES = {
    "unsquared-term": "Every term of an expected squared error is in squared units. Look for a "
    "bias, a standard deviation or a multiplier that went in as it stood."
}


class FiveTrainingSets(Problem):
    """In a simulation, a risk's true mean cost is {truth}, and its actual cost varies about that
    mean with variance {noise}. Two models are each fitted to five training sets, and predict these
    costs for the risk. Treat the five sets as the only possible ones, all equally likely.

    {fits}"""

    id = "8.w2"
    title = "Bias and variance from five training sets"
    skill = "model-variance"
    givens = {
        "truth": 100,
        "noise": 25,
        "predicted": [[94, 98, 92, 95, 96], [97, 112, 90, 105, 101]],
    }
    hints = (
        "Average each model's five predictions. The bias is the gap from there to the true mean.",
        "The variance measures the predictions from their own average. The truth plays no part.",
        "A new cost has scatter of its own, whichever model predicts it.",
    )
    advice = SQUARES | {
        "mse-as-variance": "That measures the predictions from the true mean, so it includes the "
        "bias. Measure them from their own average.",
        "dof-divisor": "The five sets are the whole distribution here, each with a chance of 1/5. "
        "Divide by 5.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        truth = rng.randrange(60, 200, 10)

        def predictions(size: int) -> list[int]:
            bias, far = rng.choice([(size, 3), (rng.randint(1, 3), size + rng.randint(2, 4))])
            near, mean = rng.randint(1, far - 1), truth + rng.choice([-1, 1]) * bias
            return [mean + step for step in rng.sample([-far, -near, 0, near, far], 5)]

        sizes = rng.sample([rng.randint(4, 6), rng.randint(8, 11)], 2)
        noise = rng.randrange(15, 65, 5)
        return {"truth": truth, "noise": noise, "predicted": [*map(predictions, sizes)]}

    def acceptable(self) -> bool:
        return bool(abs(self.test_mses[0] - self.test_mses[1]) > 2)

    @property
    def fits(self) -> str:
        rows = {f"Model {name}": row for name, row in zip(MODELS, self.predicted, strict=True)}
        return table({"Training set": range(1, 6), **rows})

    @cached_property
    def split(self) -> list[Any]:
        return [pm.decompose(row, self.truth) for row in self.predicted]

    @property
    def averages(self) -> list[Value]:
        return [pm.weighted_mean(row) for row in self.predicted]

    @property
    def deviations(self) -> list[Value]:
        return [pm.errors(row, pm.weighted_mean(row)) for row in self.predicted]

    @numbers(
        "List the squared biases of models P and Q.",
        decimals=1,
        mistakes={"unsquared-term": lambda p: [abs(each.bias) for each in p.split]},
    )
    def squared_biases(self) -> Value:
        """The average predictions are {averages}. Square the gap from each to {truth}."""
        return [each.bias**2 for each in self.split]

    @numbers(
        "List the variances of their predictions.",
        decimals=1,
        mistakes={
            "mse-as-variance": lambda p: [each.mse for each in p.split],
            "dof-divisor": lambda p: [each.variance * 5 / 4 for each in p.split],
        },
    )
    def variances(self) -> Value:
        """P: [{deviations[0]:squares}] / 5. Q: [{deviations[1]:squares}] / 5."""
        return [each.variance for each in self.split]

    @numbers(
        "List their expected squared errors for a new cost from this risk.",
        decimals=1,
        mistakes={"left-out-noise": lambda p: [mse - p.noise for mse in p.test_mses]},
    )
    def test_mses(self) -> Value:
        """Add squared bias, variance and noise. P: {squared_biases[0]} + {variances[0]} + {noise}.
        Q: {squared_biases[1]} + {variances[1]} + {noise}."""
        return [
            b + v + self.noise for b, v in zip(self.squared_biases, self.variances, strict=True)
        ]

    @choice(
        "Which model should be used for this risk, and what would improve it most?",
        *rivals(
            {
                f"{name}-{fault}": f"Model {name}, and {remedy}."
                for name in MODELS
                for fault, remedy in {
                    "bias": "it would gain most from a form that is nearer the truth",
                    "variance": "it would gain most from a much larger training set",
                }.items()
            },
            why="Take the lower total. More rows cut its variance, and a better form its bias.",
        ),
    )
    def verdict(self) -> str:
        """The totals are {test_mses}. For the lower one, see which is larger: the squared bias,
        which calls for a better form, or the variance, which more rows would cut."""
        at = self.test_mses.index(min(self.test_mses))
        fault = "bias" if self.squared_biases[at] > self.variances[at] else "variance"
        return f"{MODELS[at]}-{fault}"


class MoreData(Problem):
    """Two models predict the cost of the same risk, whose actual cost has a standard deviation of
    {scatter} about its true mean. Over repeated training sets of today's size, they behave as
    below. Next year's training set will be {growth} times as large. Assume that the variance of a
    prediction is inversely proportional to the number of rows, and that its bias doesn't change.

    {models}"""

    id = "8.c2"
    title = "What more data will change"
    skill = "model-variance"
    givens = {"scatter": 10, "growth": 4, "bias": [2, 7], "spread": [10, 4]}
    hints = (
        "An expected squared error has three terms, and each is a square.",
        "Only one of the three terms depends on the number of rows.",
        "Compare the two totals today, and then again next year.",
    )
    advice = SQUARES

    def draw(self, rng: Random) -> dict[str, Any]:
        growth, changes = rng.choice([2, 4, 5]), rng.random() < 0.5
        while True:
            bias, spread = sorted(rng.sample(range(2, 13), 2)), rng.sample(range(2, 15), 2)
            spread.sort(reverse=True)
            saved, added = bias[1] ** 2 - bias[0] ** 2, spread[0] ** 2 - spread[1] ** 2
            tied = saved in (added, added / growth)
            if not tied and (added / growth < saved < added) == changes:
                break
        way = rng.choice([1, -1])
        scatter = rng.randint(6, 15)
        return {"scatter": scatter, "growth": growth, "bias": bias[::way], "spread": spread[::way]}

    @property
    def models(self) -> str:
        rows = {"Size of the bias": self.bias, "Standard deviation of the prediction": self.spread}
        return table({"Model": [*MODELS], **rows})

    def totals(self, growth: Value) -> list[Value]:
        pairs = zip(self.bias, self.spread, strict=True)
        return [bias**2 + spread**2 / growth + self.scatter**2 for bias, spread in pairs]

    @numbers(
        "List the expected squared errors of P and Q for a new cost, with today's training set.",
        decimals=2,
        mistakes={
            "left-out-noise": lambda p: [mse - p.scatter**2 for mse in p.today],
            "unsquared-term": lambda p: [
                mse - bias**2 + bias for mse, bias in zip(p.today, p.bias, strict=True)
            ],
        },
    )
    def today(self) -> Value:
        """P: {bias[0]}² + {spread[0]}² + {scatter}². Q: {bias[1]}² + {spread[1]}² + {scatter}²."""
        return self.totals(1)

    @numbers(
        "List them again, with next year's training set.",
        decimals=2,
        mistakes={
            "data-cures-bias": lambda p: [mse / p.growth for mse in p.today],
            "deviation-shrunk-as-variance": lambda p: [
                mse - spread**2 * (1 - 1 / p.growth**2)
                for mse, spread in zip(p.today, p.spread, strict=True)
            ],
        },
    )
    def next_year(self) -> Value:
        """Only the middle terms change, to {spread[0]}²/{growth} and {spread[1]}²/{growth}."""
        saved = [spread**2 * (1 - 1 / self.growth) for spread in self.spread]
        return [mse - saving for mse, saving in zip(self.today, saved, strict=True)]

    @choice(
        "Which model should be used?",
        *rivals(
            {
                "PP": "P today, and still P when the new rows arrive.",
                "PQ": "P today, but then Q when the new rows arrive.",
                "QP": "Q today, but then P when the new rows arrive.",
                "QQ": "Q today, and still Q when the new rows arrive.",
            },
            why="Take the lower expected squared error in each year.",
        ),
    )
    def plan(self) -> str:
        """Compare {today} today, and {next_year} next year. More rows do most for the model with
        the larger variance, which may or may not be enough to change the order."""
        return "".join(MODELS[mses.index(min(mses))] for mses in (self.today, self.next_year))


class CredibilityAsATradeOff(Problem):
    """You predict a class's cost by Z × (its own average cost) + (1 − Z) × (the manual rate). The
    class's own average is unbiased, but varies from one training set to another. The manual rate
    is a fixed number, which misses the class's true mean."""

    id = "8.d1"
    title = "Credibility trades bias for variance"
    skill = "model-variance"
    symbols = {
        "Z": "the weight on the class's own average",
        "v": "the variance of that average",
        "d": "the distance from the manual rate to the true mean",
    }
    positive = ("Z", "v", "d")
    advice = SQUARES
    hints = (
        "On average, the class's own part is right. Only the manual rate's part misses.",
        "Multiplying a random quantity by Z multiplies its variance by Z². A constant has none.",
        "Add the two, and set the derivative with respect to Z to zero.",
    )

    @formula(
        "Write the squared bias of the prediction.",
        mistakes={"unsquared-term": lambda p: (1 - p.Z) * p.d**2},
    )
    def squared_bias(self) -> Value:
        """The average prediction misses the true mean by (1 − Z)d."""
        return (1 - self.Z) ** 2 * self.d**2

    @formula("Write its variance.", mistakes={"unsquared-term": lambda p: p.Z * p.v})
    def variance(self) -> Value:
        """Only the class's own average is random, and it is multiplied by Z."""
        return self.Z**2 * self.v

    @formula("Write the Z that makes the expected squared error least, in terms of v and d.")
    def best_weight(self) -> Value:
        """The noise doesn't depend on Z. The other two terms have slope 2Zv − 2(1 − Z)d², which is
        zero here. This Z is below 1, so some bias is always worth accepting."""
        return self.d**2 / (self.d**2 + self.v)
