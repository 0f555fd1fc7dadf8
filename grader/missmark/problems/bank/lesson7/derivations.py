"""Why absolute error favours zero, and why RMSE can barely move."""

from sympy import Rational

from missmark.problems import Option, Problem, Value, choice, formula, number


class WhatEachLossRewards(Problem):
    """A policy has one claim with probability q, and otherwise none. You predict m claims for it,
    where 0 ≤ m ≤ 1."""

    id = "7.d1"
    title = "What each loss asks you to predict"
    skill = "metrics-disagree"
    symbols = {"q": "the probability of a claim", "m": "the prediction"}
    positive = ("q", "m")
    hints = (
        "There are two outcomes. Write down the error in each, and its probability.",
        "With no claim the error has size m. With one claim it has size 1 − m.",
        "Differentiate each expected loss with respect to m. One slope never changes sign.",
    )
    advice = {
        "ignored-weights": "The two outcomes are not equally likely. Multiply each loss by its "
        "probability before you add.",
        "spread-as-rmse": "That is the variance of the count, which is the expected squared error "
        "only when the prediction is the mean. Measure each miss from m.",
    }

    @formula(
        "Write the expected absolute error, without absolute-value signs.",
        mistakes={
            "errors-cancel": lambda p: p.q - p.m,
            "ignored-weights": lambda p: Rational(1, 2),
        },
    )
    def absolute(self) -> Value:
        """A miss of m has probability 1 − q, and a miss of 1 − m has probability q."""
        return (1 - self.q) * self.m + self.q * (1 - self.m)

    @formula(
        "Write the expected squared error.",
        mistakes={
            "spread-as-rmse": lambda p: p.q * (1 - p.q),
            "ignored-weights": lambda p: (p.m**2 + (1 - p.m) ** 2) / 2,
        },
    )
    def squared(self) -> Value:
        """Square the same two misses before weighting them. This equals q(1 − q) + (m − q)²."""
        return (1 - self.q) * self.m**2 + self.q * (1 - self.m) ** 2

    @choice(
        "When q is below 1/2, which prediction makes each expected loss smallest?",
        Option("split", "0 for absolute error, and q for squared error"),
        Option(
            "mean",
            "q for absolute error, and q for squared error",
            mistake="median-score-for-a-mean",
        ),
        Option(
            "zero",
            "0 for absolute error, and 0 for squared error",
            why="Find the slope of your expected squared error at m = 0.",
        ),
        Option(
            "swapped",
            "q for absolute error, and 0 for squared error",
            why="One expected loss is a straight line in m. Where can a line have its minimum?",
        ),
    )
    def best(self) -> str:
        """The expected absolute error has slope 1 − 2q, which is positive, so m should be as low as
        it can go. The expected squared error has slope 2(m − q), which is zero at the mean."""
        return "split"


class CeilingOnRmse(Problem):
    """Every policy runs for one year, and its claim count is Poisson. The policies' true means
    differ: they average m, with variance v. The flat model predicts m for everyone, while a perfect
    model predicts each policy's true mean. The portfolio is large, so treat each MSE as equal to
    its expected value."""

    id = "7.d2"
    title = "How far could RMSE fall?"
    skill = "metrics-disagree"
    symbols = {"m": "the average of the true means", "v": "their variance"}
    positive = ("m", "v")
    givens = {"average": 0.09, "variance": 0.003}
    hints = (
        "For one policy, expected squared error = variance of its count + (true mean − "
        "prediction)². A Poisson count's variance is its true mean.",
        "Average both terms over the policies. The perfect model has no second term.",
        "The fall, as a proportion, is 1 − (perfect RMSE) / (flat RMSE).",
    )

    @formula(
        "Write the perfect model's MSE.", mistakes={"small-gain-as-worthless": lambda p: 0 * p.m}
    )
    def perfect_mse(self) -> Value:
        """Its errors are pure chance. Each policy's variance is its mean, and those average m."""
        return self.m

    @formula("Write the flat model's MSE.", mistakes={"spread-as-rmse": lambda p: p.m})
    def flat_mse(self) -> Value:
        """The same chance, plus the average of (true mean − m)², which is v."""
        return self.perfect_mse + self.v

    advice = {
        "small-gain-as-worthless": "Knowing a policy's true mean does not tell you whether it will "
        "claim. Even the perfect model is left with the variance of the count.",
        "spread-as-rmse": "That is chance alone. The flat model also misses each policy's true "
        "mean, and the square of that miss adds to the error.",
    }

    def _fall(self, power: Value) -> Value:
        ratio = self.perfect_mse / self.flat_mse
        return 100 * (1 - ratio.subs({self.m: self.average, self.v: self.variance}) ** power)

    @number(
        "With m = {average} and v = {variance}, by what percentage does the perfect model reduce "
        "the flat model's RMSE?",
        scale="percent",
        decimals=2,
        mistakes={"no-square-root": lambda p: p._fall(1)},
    )
    def ceiling(self) -> Value:
        """1 − √[{average} / ({average} + {variance})]. No model can expect to do better."""
        return self._fall(Rational(1, 2))
