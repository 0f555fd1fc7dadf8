"""The capstone's skills on small made-up tables, so that they can be practised."""

from random import Random
from typing import Any

from sympy import ceiling, floor, sqrt

import predmetrics as pm
from missmark.problems import Problem, Value, choice, formula, number, table
from missmark.problems.bank.asking import rivals, situation
from missmark.problems.bank.lesson7.common import fall_part, percent_fall


def _standard_error(values: list[Value]) -> Value:
    return sqrt(pm.decompose(values, 0).variance / (len(values) - 1))


class CompareFoldByFold(Problem):
    """A GLM was cross-validated with and without a new factor, on the same five folds of equal
    size. The table gives each fold's total deviance. A fold's **gain** is its deviance without the
    factor less its deviance with it.

    {folds}"""

    id = "7.p1"
    title = "Does the factor earn its place?"
    skill = "competing-models"
    givens = {"without": [912, 845, 990, 871, 938], "extended": [903, 841, 979, 865, 928]}
    hints = (
        "Subtract within each fold first. That takes out how hard the fold is.",
        "The standard error is the gains' sample standard deviation, over √5.",
    )
    advice = {
        "root-before-mean": "Divide the variance by 5, or the standard deviation by √5.",
        "sign-flip": "A gain is a fall in deviance: without the factor, less with it.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        centre = rng.choice([-1, 0, 1]) * rng.randint(7, 14)
        without = rng.sample(range(820, 1000), 5)
        extended = [each - centre - rng.randint(-7, 7) for each in without]
        return {"without": without, "extended": extended}

    def acceptable(self) -> bool:
        return bool(self.error > 1 and not 1.3 < abs(self.gain) / self.error < 3)

    @property
    def folds(self) -> str:
        rows = {"Without the factor": self.without, "With it": self.extended}
        return table({"Fold": range(1, 6), **rows})

    @property
    def gains(self) -> list[Value]:
        return list(pm.errors(self.without, self.extended))

    @property
    def deviations(self) -> list[Value]:
        return list(pm.errors(self.gains, self.gain))

    @number(
        "Find the mean gain.",
        decimals=1,
        mistakes={"sign-flip": lambda p: -p.gain, "sum-not-mean": lambda p: sum(p.gains)},
    )
    def gain(self) -> Value:
        """({gains:sum}) / 5."""
        return pm.weighted_mean(self.gains)

    @number(
        "Find the standard error of that mean.",
        decimals=2,
        tolerance=0.01,
        mistakes={
            "unpaired-folds": lambda p: _standard_error(p.extended),
            "deviation-as-standard-error": lambda p: p.error * sqrt(5),
            "variance-divisor": lambda p: p.error * 2 / sqrt(5),
            "no-square-root": lambda p: p.error**2,
            "root-before-mean": lambda p: p.error / sqrt(5),
        },
    )
    def error(self) -> Value:
        """The gains' variance is [{deviations:squares}] / 4. Divide by 5, and take the root."""
        return _standard_error(self.gains)

    @choice(
        "Take a mean within two standard errors of zero to be chance. What do the folds show?",
        *rivals(
            {
                "helps": "The factor makes the predictions better.",
                "harms": "The factor makes the predictions worse.",
                "unclear": "The factor makes no clear difference.",
            },
            why="Set the mean gain, with its sign, beside twice its standard error.",
        ),
    )
    def verdict(self) -> str:
        """The mean gain is {gain}, with a standard error of {error:.2f}. The spread of the
        deviances themselves is beside the point, since a hard fold is hard for both models."""
        if abs(self.gain) < 2 * self.error:
            return "unclear"
        return "helps" if self.gain > 0 else "harms"


USES = {
    "Deviance": (
        "set prices that match each policy's expected claims",
        "A price is a mean. Deviance rewards the right mean, and lower is better.",
    ),
    "Gini": (
        "rank the policies for inspection, with no use made of the predictions' level",
        "Only the order matters. The Gini index measures that, and higher is better.",
    ),
    "MedAE": (
        "keep the miss on the middle policy small, whatever happens to the rest",
        "That is the definition of the MedAE, and lower is better.",
    ),
}


class PickFromAScorecard(Problem):
    """Three models of claim counts, and a flat rate, have these out-of-fold scores.

    {scorecard}"""

    id = "7.p2"
    title = "Which score decides?"
    skill = "metrics-disagree"
    givens = {
        "scores": {
            "MedAE": [0.094, 0.041, 0.078, 0.066],
            "Deviance": [0.452, 0.447, 0.421, 0.436],
            "Gini": [0, 0.17, 0.22, 0.26],
        },
        "metric": "Deviance",
    }
    hints = (
        "Choose the metric from the use, before you look at who wins on it.",
        "A percentage fall is measured from the figure that it fell from.",
    )
    advice = {
        "wrong-column": "Use the row of deviances.",
        "wrong-model": "The best deviance is the lowest.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        """Draw scores that make each model best on one metric, second on one and last on one."""
        flat, places = rng.randint(420, 480), rng.sample(range(3), 3)
        best_first = {
            "MedAE": [each / 1000 for each in sorted(rng.sample(range(35, 85, 3), 3))],
            "Deviance": [
                (flat - each) / 1000 for each in sorted(rng.sample(range(4, 40), 3))[::-1]
            ],
            "Gini": [each / 100 for each in sorted(rng.sample(range(14, 32), 3))[::-1]],
        }
        flats = {"MedAE": rng.randint(88, 99) / 1000, "Deviance": flat / 1000, "Gini": 0}
        scores = {
            name: [flats[name], *(ranked[(place + turn) % 3] for place in places)]
            for turn, (name, ranked) in enumerate(best_first.items())
        }
        return {"scores": scores, "metric": rng.choice(list(USES))}

    use = situation("metric", USES)

    @property
    def scorecard(self) -> str:
        return table({"Model": ["Flat", *"PQR"], **self.scores})

    @property
    def deviances(self) -> list[Value]:
        return [self.scores["Deviance"][0], min(self.scores["Deviance"])]

    @choice(
        "The model will be used to {use.words}. Which should be chosen?",
        *rivals(
            {name: f"Model {name}" for name in "PQR"},
            why="Decide which one metric measures that use, and which way is better on it.",
        ),
        shuffle=False,
    )
    def chosen(self) -> str:
        """{use.reason}"""
        scores = self.scores[self.metric][1:]
        return str("PQR"[scores.index(max(scores) if self.metric == "Gini" else min(scores))])

    gain = fall_part(
        "By what percentage is the best deviance below the flat rate's?",
        "deviances",
        places=2,
        mistakes={
            "wrong-column": lambda p: percent_fall(p.scores["MedAE"][0], min(p.scores["MedAE"])),
            "wrong-model": lambda p: percent_fall(p.deviances[0], max(p.scores["Deviance"][1:])),
            "fall-as-percent": lambda p: 100 * (p.deviances[0] - p.deviances[1]),
        },
    )


class WatchBothEnds(Problem):
    """A rating plan has these results in five segments of a holdout. Only a segment with at least
    100 expected claims is large enough to judge. The **worst** is the one whose actual and expected
    claims differ by the largest factor, whichever is the greater.

    {segments}"""

    id = "7.p3"
    title = "The worst segment, either way"
    skill = "beneath-the-score"
    givens = {"actual": [410, 22, 168, 296, 540], "expected": [400, 10, 240, 250, 560]}
    hints = (
        "Set the small segment aside, and divide actual by expected claims in the others.",
        "A ratio of 0.8 is out by the same factor as one of 1.25.",
        "A Poisson count's standard deviation is the root of its expected value.",
    )
    advice = {
        "wrong-base": "If the plan is right, the variance is the expected count, not the actual "
        "one.",
        "no-square-root": "The expected count is the Poisson variance. Divide by its root.",
        "sign-flip": "Take the expected claims from the actual ones.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        side = rng.choice([-1, 1])
        factors = [rng.uniform(1.35, 1.6) ** side, rng.uniform(1.1, 1.22) ** -side]
        factors += [rng.uniform(0.95, 1.05), rng.uniform(0.95, 1.05), rng.uniform(1.8, 2.4)]
        expected = [*rng.sample(range(120, 600, 10), 4), rng.randint(6, 15)]
        order = rng.sample(range(5), 5)
        actual = [round(expected[k] * factors[k]) for k in order]
        return {"actual": actual, "expected": [expected[k] for k in order]}

    @property
    def segments(self) -> str:
        rows = {"Actual claims": self.actual, "Expected claims": self.expected}
        return table({"Segment": range(1, 6), **rows})

    @property
    def ratios(self) -> list[Value]:
        return [y / mu for y, mu in zip(self.actual, self.expected, strict=True)]

    @property
    def large(self) -> list[Value]:
        return [r for r, mu in zip(self.ratios, self.expected, strict=True) if mu >= 100]

    def deviations_at(self, ratio: Value) -> Value:
        """How many standard deviations out the segment with this ratio is."""
        return (ratio - 1) * sqrt(self.expected[self.ratios.index(ratio)])

    @property
    def worst(self) -> list[Value]:
        """The worst segment's actual and expected claims."""
        at = self.ratios.index(max(self.large, key=lambda ratio: max(ratio, 1 / ratio)))
        return [self.actual[at], self.expected[at]]

    @number(
        "Find the worst segment's ratio of actual to expected claims.",
        decimals=2,
        mistakes={
            "thin-segment": lambda p: max(p.ratios),
            "one-end-only": lambda p: max(p.large) if p.worst[0] < p.worst[1] else None,
            "inverted-ratio": lambda p: 1 / p.ratio,
        },
    )
    def ratio(self) -> Value:
        """The large segments' ratios are {large:.2f}. The furthest from 1, as a factor, is
        {worst[0]} / {worst[1]}."""
        return self.worst[0] / self.worst[1]

    @choice(
        "What harm does that do?",
        *rivals(
            {
                "under": "It is undercharged, and so tends to grow at a loss.",
                "under-leaves": "It is undercharged, and so tends to go to rivals.",
                "over": "It is overcharged, and so tends to go to rivals.",
                "over-grows": "It is overcharged, and so tends to grow at a loss.",
            },
            why="The price follows the expected claims. Who gains by moving, and which way?",
        ),
    )
    def harm(self) -> str:
        """It was priced for {worst[1]} claims, and had {worst[0]}. Customers come to a price that
        is too low, and leave one that is too high."""
        return "under" if self.ratio > 1 else "over"

    @number(
        "How many Poisson standard deviations are its actual claims from those expected? Give a "
        "shortfall as negative.",
        decimals=1,
        mistakes={
            "no-square-root": lambda p: p.worst[0] / p.worst[1] - 1,
            "sign-flip": lambda p: -p.deviations,
            "wrong-base": lambda p: (p.worst[0] - p.worst[1]) / sqrt(p.worst[0]),
            "thin-segment": lambda p: p.deviations_at(max(p.ratios)),
            "one-end-only": lambda p: (
                p.deviations_at(max(p.large)) if p.worst[0] < p.worst[1] else None
            ),
        },
    )
    def deviations(self) -> Value:
        """({worst[0]} − {worst[1]}) / √{worst[1]}."""
        return self.deviations_at(self.worst[0] / self.worst[1])


class AFundsRule(Problem):
    """A health plan budgets {visit_cost} dollars for each predicted visit, and every visit costs
    that much. When a member runs over budget by more than {margin:,} dollars, a fund pays the part
    beyond {margin:,}. Its trustees allow that for at most {most_percent}% of members. Among {n:,}
    held-out members it happened {count} times, and those members made {magnitude} more visits than
    were predicted, on average."""

    id = "7.p4"
    title = "Testing a fund's rule"
    skill = "tail-criterion"
    givens = {
        "visit_cost": 120,
        "margin": 960,
        "most_percent": 3,
        "n": 2450,
        "count": 76,
        "magnitude": 13.5,
    }
    hints = (
        "The errors are in visits. How many visits does the margin pay for?",
        "A count is whole, and must not pass {most_percent}% of the members.",
        "The fund pays only for the visits beyond the threshold.",
    )
    advice = {
        "moved-goalposts": "A limit that says “at most” can't be rounded up.",
        "magnitude-as-excess": "The fund pays only the part beyond the threshold.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        cost, visits = rng.randrange(80, 220, 20), rng.randint(5, 12)
        percent, n = rng.randint(2, 5), rng.randrange(1510, 4000, 20)
        return {
            "visit_cost": cost,
            "margin": cost * visits,
            "most_percent": percent,
            "n": n,
            "count": n * percent // 100 + rng.choice([-6, -2, 0, 1, 3, 7]),
            "magnitude": visits + rng.randint(5, 16) / 2,
        }

    @number(
        "Find the threshold for an error.",
        unit="visits",
        mistakes={"threshold-in-wrong-units": lambda p: p.margin},
    )
    def threshold(self) -> Value:
        """{margin:,} dollars at {visit_cost} dollars a visit."""
        return self.margin / self.visit_cost

    @number(
        "By how many is the count above the greatest that passes? Give room to spare as negative.",
        unit="members",
        mistakes={
            "moved-goalposts": lambda p: p.count - ceiling(p.n * p.most_percent / 100),
            "fractional-count": lambda p: p.count - p.n * p.most_percent / 100,
        },
    )
    def too_many(self) -> Value:
        """Round {most_percent}% of {n:,} down, and take it from {count}. The model passes unless
        this is above zero."""
        return self.count - floor(self.n * self.most_percent / 100)

    @number(
        "What does the fund pay per member, averaged over all {n:,}?",
        unit="dollars",
        decimals=2,
        mistakes={
            "magnitude-as-excess": lambda p: p.count * p.magnitude * p.visit_cost / p.n,
            "wrong-base": lambda p: p.fund_cost * p.n / p.count,
            "sum-not-mean": lambda p: p.fund_cost * p.n,
        },
    )
    def fund_cost(self) -> Value:
        """{count} × ({magnitude} − {threshold}) visits × {visit_cost} dollars / {n:,}."""
        return self.count * (self.magnitude - self.threshold) * self.visit_cost / self.n


class TheTwoExpectedLosses(Problem):
    """A policy has a loss of {loss} with probability {chance}, and otherwise none. You predict an
    amount between 0 and {loss}."""

    id = "7.p5"
    title = "What each loss rewards"
    skill = "metrics-disagree"
    givens = {"loss": 10, "chance": 0.2}
    symbols = {"m": "your prediction"}
    positive = ("m",)
    hints = (
        "There are two outcomes. Write the size of the error in each, and its probability.",
        "A straight line is least at one of its ends. Look at the sign of its slope.",
    )
    advice = {
        "opposite-event": "Weight the loss by the chance that it happens.",
        "ignored-weights": "The two outcomes are not equally likely.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        return {"loss": rng.randint(4, 20), "chance": rng.choice([1, 2, 3, 4, 6, 7, 8, 9]) / 10}

    @formula(
        "Write the expected absolute error, without absolute-value signs.",
        mistakes={
            "errors-cancel": lambda p: p.chance * p.loss - p.m,
            "ignored-weights": lambda p: p.loss / 2,
        },
    )
    def absolute(self) -> Value:
        """The miss is {loss} − m with probability {chance}, and otherwise m."""
        return self.chance * (self.loss - self.m) + (1 - self.chance) * self.m

    @number(
        "Which prediction makes that least?",
        mistakes={"mean-median-swap": lambda p: p.chance * p.loss},
    )
    def best_for_absolute(self) -> Value:
        """The slope is 1 − 2 × {chance}, so go to the likelier outcome, which is the median."""
        return self.loss if 2 * self.chance > 1 else 0

    @number(
        "Which prediction makes the expected squared error least?",
        mistakes={
            "mean-median-swap": lambda p: p.loss if 2 * p.chance > 1 else 0,
            "ignored-weights": lambda p: p.loss / 2,
            "opposite-event": lambda p: (1 - p.chance) * p.loss,
        },
    )
    def best_for_squared(self) -> Value:
        """Its slope is 2(m − {chance} × {loss}), which is zero at the mean."""
        return self.chance * self.loss
