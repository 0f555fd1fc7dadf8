"""Scoring the probabilities themselves: calibration, log loss and the Brier score."""

import math
from functools import cached_property
from random import Random
from typing import Any

from sympy import diff, log, sqrt

import predmetrics as pm
from missmark.problems import Problem, Value, choice, formula, number, numbers, table
from missmark.problems.bank.asking import rivals

NATURAL = {"base-ten-log": "Log loss takes natural logarithms: the ln key, or LN in Excel."}


class ThreeGroupsOfPolicies(Problem):
    """Held-out policies are sorted by a model's probability of lapse, and cut into three groups.
    Take a gap of under 0.02 between two rates to be chance.

    {groups}"""

    id = "9.c6"
    title = "Calibrated, discriminating, both or neither?"
    skill = "calibration"
    givens = {
        "policies": [3000, 2000, 1000],
        "predicted": [0.05, 0.14, 0.35],
        "lapses": [351, 248, 121],
    }
    hints = (
        "A group's observed rate is its lapses over its policies.",
        "The expected lapses are each group's policies times its mean probability, added up.",
        "Calibration sets each observed rate beside its prediction. Discrimination sets the "
        "observed rates beside each other.",
    )
    advice = {
        "share-of-all-cases": "A group's rate is a share of that group's own policies.",
        "inverted-rate": "Check which of the two totals the question puts on top.",
        "unweighted-groups": "The groups differ in size. Total the observed lapses and the "
        "expected lapses, and divide once.",
        "ranking-as-calibration": "The groups can be in the right order, and far apart, while "
        "every probability is wrong. Set each observed rate beside its prediction.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        policies, base = rng.sample([2000, 3000, 4000, 5000], 3), rng.randint(10, 16)
        apart: list[float] = [base - 5, base + 3, base + 14]
        together = [base - 0.3, base, base + 0.3]
        observed = rng.choice([apart, together])
        wrong = [rate * rng.choice([1.7, 2]) for rate in apart]
        predicted = rng.choice([observed, sorted(wrong) if observed is apart else apart])
        rates = [(rate + rng.uniform(-0.5, 0.5)) / 100 for rate in observed]
        return {
            "policies": policies,
            "predicted": [round(rate / 100, 3) for rate in predicted],
            "lapses": [round(n * rate) for n, rate in zip(policies, rates, strict=True)],
        }

    @property
    def groups(self) -> str:
        rows = {
            "Policies": self.policies,
            "Mean probability": self.predicted,
            "Lapses": self.lapses,
        }
        return table({"Group": range(1, 4), **rows})

    @property
    def expected(self) -> list[Value]:
        return [n * p for n, p in zip(self.policies, self.predicted, strict=True)]

    @numbers(
        "List the groups' observed rates of lapse.",
        decimals=3,
        mistakes={"share-of-all-cases": lambda p: [each / sum(p.policies) for each in p.lapses]},
    )
    def observed(self) -> Value:
        """Divide each group's lapses by its policies."""
        return [count / n for count, n in zip(self.lapses, self.policies, strict=True)]

    @number(
        "Find the ratio of observed to expected lapses in the whole holdout.",
        decimals=3,
        mistakes={
            "inverted-rate": lambda p: 1 / p.balance,
            "unweighted-groups": lambda p: sum(p.observed) / sum(p.predicted),
            "gap-for-ratio": lambda p: abs(p.balance - 1),
        },
    )
    def balance(self) -> Value:
        """{lapses:total} / ({expected:sum})."""
        return sum(self.lapses) / sum(self.expected)

    @choice(
        "What does the table show of the model?",
        *rivals(
            {
                "both": "It is well calibrated, and it discriminates well.",
                "calibrated": "It is well calibrated, but it discriminates badly.",
                "discriminates": "It is badly calibrated, but it discriminates well.",
                "neither": "It is badly calibrated, and it discriminates badly.",
            },
            why="Set each observed rate beside its prediction, and then beside the other two.",
        ),
        mistakes={
            "ranking-as-calibration": lambda p: "both" if p.reading == "discriminates" else None,
            "calibration-as-discrimination": lambda p: (
                "both" if p.reading == "calibrated" else None
            ),
        },
    )
    def reading(self) -> str:
        """The observed rates are {observed:.3f}, where the model predicts {predicted}. It is
        calibrated if those match, and it discriminates if the observed rates rise."""
        calibrated = pm.max_error(self.observed, self.predicted) < 0.02
        if self.observed[-1] - self.observed[0] > 0.02:
            return "both" if calibrated else "discriminates"
        return "calibrated" if calibrated else "neither"


class TwoScoresTwoModels(Problem):
    """Two models give these probabilities of lapse for five held-out policies. An outcome of 1 is a
    lapse.

    {policies}"""

    id = "9.w5"
    title = "One confident mistake"
    skill = "log-loss"
    givens = {
        "outcomes": [1, 1, 0, 0, 0],
        "chances": [[0.6, 0.5, 0.5, 0.5, 0.4], [0.9, 0.02, 0.1, 0.1, 0.1]],
    }
    hints = (
        "For each policy, write down the probability that the model gave to what happened.",
        "The Brier score averages the square of 1 minus that probability.",
        "Log loss averages minus its natural logarithm. For both scores, lower is better.",
    )
    advice = NATURAL

    def draw(self, rng: Random) -> dict[str, Any]:
        outcomes, split = rng.sample([1, 1, 0, 0, rng.randint(0, 1)], 5), rng.random() < 0.5
        while True:
            # The chances, in hundredths, that a cautious model and a bold one give to the outcomes.
            cautious = [rng.randrange(40, 75, 5) for _ in outcomes]
            bold = rng.sample([*rng.choices([85, 90, 95], k=4), rng.choice([1, 2, 5, 20, 40])], 5)
            pairs = [*zip(cautious, bold, strict=True)]
            brier = sum((100 - b) ** 2 - (100 - a) ** 2 for a, b in pairs) / 50_000
            loss = sum(math.log(a / b) for a, b in pairs) / 5
            if min(abs(brier), abs(loss)) > 0.005 and (brier * loss < 0) == split:
                break
        chances = [
            [(given if y else 100 - given) / 100 for y, given in zip(outcomes, model, strict=True)]
            for model in rng.sample([cautious, bold], 2)
        ]
        return {"outcomes": outcomes, "chances": chances}

    @property
    def policies(self) -> str:
        rows = {"Outcome": self.outcomes, "Model P": self.chances[0], "Model Q": self.chances[1]}
        return table({"Policy": range(1, 6), **rows})

    @cached_property
    def given_to_outcomes(self) -> list[list[Value]]:
        return [
            [p if y else 1 - p for y, p in zip(self.outcomes, model, strict=True)]
            for model in self.chances
        ]

    @property
    def errors(self) -> list[Value]:
        return [pm.errors(self.outcomes, model) for model in self.chances]

    @numbers(
        "List the Brier scores of P and Q.",
        decimals=3,
        mistakes={
            "root-as-brier": lambda p: [sqrt(score) for score in p.briers],
            "sum-not-mean": lambda p: [5 * score for score in p.briers],
        },
    )
    def briers(self) -> Value:
        """P: [{errors[0]:squares}] / 5. Q: [{errors[1]:squares}] / 5."""
        return [pm.brier_score(self.outcomes, model) for model in self.chances]

    @numbers(
        "List their log losses.",
        decimals=3,
        tolerance=0.001,
        mistakes={
            "wrong-outcome-probability": lambda p: [pm.log_loss([1] * 5, m) for m in p.chances],
            "positives-only": lambda p: [
                -sum(y * log(chance) for y, chance in zip(p.outcomes, model, strict=True)) / 5
                for model in p.chances
            ],
            "log-loss-sign": lambda p: [-loss for loss in p.log_losses],
            "base-ten-log": lambda p: [loss / log(10) for loss in p.log_losses],
            "sum-not-mean": lambda p: [5 * loss for loss in p.log_losses],
        },
    )
    def log_losses(self) -> Value:
        """To what happened, P gave {given_to_outcomes[0]}, and Q gave {given_to_outcomes[1]}.
        Average minus the logarithms of each set."""
        return [pm.log_loss(self.outcomes, model) for model in self.chances]

    @choice(
        "Which model does each score prefer?",
        *rivals(
            {
                "PP": "The Brier score prefers P, and log loss also prefers P.",
                "PQ": "The Brier score prefers P, while log loss prefers Q.",
                "QP": "The Brier score prefers Q, while log loss prefers P.",
                "QQ": "The Brier score prefers Q, and log loss also prefers Q.",
            },
            why="For both scores, lower is better.",
        ),
    )
    def preferred(self) -> str:
        """Take the lower of {briers:.3f}, and the lower of {log_losses:.3f}. Where the scores
        disagree, it is because log loss charges much more for a confident mistake."""
        return "".join("P" if p < q else "Q" for p, q in (self.briers, self.log_losses))


class AgainstAFlatRate(Problem):
    """A model gives each policy one of two probabilities of a claim. The benchmark gives every
    policy the rate from the training data, which is {flat}. Here are the held-out results.

    {classes}"""

    id = "9.c7"
    title = "Log loss beside a flat rate"
    skill = "log-loss"
    givens = {"chances": [0.05, 0.3], "policies": [80, 20], "claims": [3, 7], "flat": 0.1}
    hints = (
        "There are four kinds of policy: two classes, each with and without a claim.",
        "A policy with a claim loses −log p, and one without loses −log(1 − p).",
        "Multiply each loss by the number of such policies, add, and divide by all the policies.",
    )
    advice = NATURAL | {
        "baseline-as-half": "That is the log loss of saying 0.5 for every policy. The benchmark "
        "says the training rate, which is much harder to beat."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        risky = rng.choice([20, 25, 30, 40])
        policies, chances = [100 - risky, risky], [rng.randint(4, 10), rng.randrange(25, 50, 5)]
        expected = [n * p / 100 for n, p in zip(policies, chances, strict=True)]
        return {
            "chances": [p / 100 for p in chances],
            "policies": policies,
            "claims": [round(count * rng.uniform(0.6, 1.4)) for count in expected],
            "flat": round(sum(expected)) / 100,
        }

    @property
    def classes(self) -> str:
        rows = {"Policies": self.policies, "Policies with a claim": self.claims}
        return table({"Probability": self.chances, **rows})

    @property
    def clear(self) -> list[Value]:
        return pm.errors(self.policies, self.claims)

    def mean_loss(self, chances: list[Value], claimed: Any, unclaimed: Any) -> Value:
        rows = zip(chances, self.claims, self.clear, strict=True)
        return sum(a * claimed(p) + b * unclaimed(p) for p, a, b in rows) / sum(self.policies)

    def mean_log_loss(self, chances: list[Value]) -> Value:
        return -self.mean_loss(chances, log, lambda p: log(1 - p))

    @number(
        "Find the model's Brier score.",
        decimals=4,
        mistakes={
            "root-as-brier": lambda p: sqrt(p.brier),
            "sum-not-mean": lambda p: p.brier * sum(p.policies),
        },
    )
    def brier(self) -> Value:
        """[{claims[0]} × (1 − {chances[0]})² + {clear[0]} × {chances[0]}² + {claims[1]} × (1 −
        {chances[1]})² + {clear[1]} × {chances[1]}²] / {policies:total}."""
        return self.mean_loss(self.chances, lambda p: (1 - p) ** 2, lambda p: p**2)

    @number(
        "Find the model's log loss.",
        decimals=3,
        tolerance=0.001,
        mistakes={
            "wrong-outcome-probability": lambda p: -p.mean_loss(p.chances, log, log),
            "positives-only": lambda p: -p.mean_loss(p.chances, log, lambda _: 0),
            "log-loss-sign": lambda p: -p.log_loss,
            "base-ten-log": lambda p: p.log_loss / log(10),
        },
    )
    def log_loss(self) -> Value:
        """−[{claims[0]} log {chances[0]} + {clear[0]} log(1 − {chances[0]}) + {claims[1]} log
        {chances[1]} + {clear[1]} log(1 − {chances[1]})] / {policies:total}."""
        return self.mean_log_loss(self.chances)

    @number(
        "Find the benchmark's log loss.",
        decimals=3,
        tolerance=0.001,
        mistakes={
            "baseline-as-half": lambda p: log(2),
            "positives-only": lambda p: -p.mean_loss([p.flat] * 2, log, lambda _: 0),
            "log-loss-sign": lambda p: -p.benchmark,
            "base-ten-log": lambda p: p.benchmark / log(10),
        },
    )
    def benchmark(self) -> Value:
        """−[{claims:total} log {flat} + {clear:total} log(1 − {flat})] / {policies:total}. The
        model earns its keep only so far as its own figure is below this."""
        return self.mean_log_loss([self.flat] * 2)


class HonestyPays(Problem):
    """An event has a true probability, and you must state one. Type `log(...)` for the natural
    logarithm."""

    id = "9.d4"
    title = "What log loss rewards"
    skill = "log-loss"
    symbols = {"q": "the true probability", "p": "the probability that you state"}
    positive = ("q", "p")
    hints = (
        "With probability q the event happens, and you lose −log p. What do you lose otherwise?",
        "The derivative of log(1 − p) is −1/(1 − p).",
        "Put the slope over a common denominator, and see where its top is zero.",
    )

    @formula(
        "Write your expected log loss.",
        mistakes={
            "positives-only": lambda p: -p.q * log(p.p),
            "log-loss-sign": lambda p: -p.expected,
        },
    )
    def expected(self) -> Value:
        """Weight the loss for each outcome by that outcome's true probability."""
        return -self.q * log(self.p) - (1 - self.q) * log(1 - self.p)

    @formula("Differentiate it with respect to p.")
    def slope(self) -> Value:
        """−q/p + (1 − q)/(1 − p), which is (p − q) / [p(1 − p)]."""
        return diff(self.expected, self.p)

    @formula("Write the p that makes the expected loss least.")
    def best(self) -> Value:
        """The slope is negative below q and positive above it. Neither caution nor boldness can
        beat stating what is true."""
        return self.q
