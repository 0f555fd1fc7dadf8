"""The ROC curve, its area, and the Gini index that goes with it."""

from functools import cached_property
from itertools import pairwise, product
from random import Random
from typing import Any

from sympy import Rational

import predmetrics as pm
from missmark.problems import (
    Part,
    Problem,
    Value,
    choice,
    formula,
    function,
    number,
    numbers,
    table,
)
from missmark.problems.bank.asking import rivals

# For each effect on the AUC: a change that brings it about, and why.
CHANGES = {
    "halved": ("same", "Every score is halved.", "Every pair keeps its order."),
    "copied": (
        "same",
        "Each band gets three times as many honest claims, and the same frauds.",
        "Every kind of pair becomes three times as common, so their shares are unchanged.",
    ),
    "reversed": (
        "mirrored",
        "Each score is replaced by 1 minus itself.",
        "The pairs in order and those out of order change places, and ties stay ties.",
    ),
    "flat": (
        "half",
        "Every claim is given the overall rate of fraud as its score.",
        "Every pair is now tied, and counts one half.",
    ),
    "merged": (
        "lower",
        "The two highest bands are merged, and given one score between theirs.",
        "Pairs across those two bands become ties, and more of them were in order than out of it.",
    ),
}
PAIRS = {
    "mixed-gini-conventions": "2 × AUC − 1 is the normalised index. The plain one is smaller, "
    "since even a perfect order scores only 1 less the share of positives."
}


def pair_counts(outcomes: list[Value], scores: list[Value]) -> tuple[int, int, int]:
    """How many positive-negative pairs are in order, how many tie, and how many there are."""
    ups, downs = ([s for y, s in zip(outcomes, scores, strict=True) if y == k] for k in (1, 0))
    pairs = [*product(ups, downs)]
    return sum(bool(a > b) for a, b in pairs), sum(a == b for a, b in pairs), len(pairs)


# Each takes the numbers of pairs in order, tied and in all.
AUC_SLIPS: dict[str, Any] = {
    "ties-as-losses": lambda won, tied, pairs: Rational(won, pairs),
    "ties-as-wins": lambda won, tied, pairs: Rational(won + tied, pairs),
    "auc-reversed": lambda won, tied, pairs: 1 - Rational(2 * won + tied, 2 * pairs),
}
WRONG_AUCS: dict[str, Any] = {
    name: lambda p, slip=slip: slip(*p.pairs) for name, slip in AUC_SLIPS.items()
}


def _normalised_gini_part() -> Part:
    return number(
        "Find the normalised Gini index.",
        decimals=3,
        tolerance=0.001,
        mistakes={"auc-as-gini": lambda p: p.auc, "area-as-gini": lambda p: p.normalised / 2},
        working="2 × {auc} − 1.",
    )(lambda p: 2 * p.auc - 1)


class AnRocCurveWithATie(Problem):
    """A model scores {scores:count} held-out claims for fraud. Find its ROC curve by lowering the
    threshold to each distinct score in turn, and flagging the scores at or above it.

    {claims}"""

    id = "9.w4"
    title = "An ROC curve with a tie"
    skill = "roc-and-auc"
    givens = {
        "scores": [0.9, 0.7, 0.6, 0.4, 0.4, 0.4, 0.3, 0.1, 0.1],
        "outcomes": [1, 0, 1, 1, 0, 0, 1, 0, 0],
    }
    hints = (
        "Claims with the same score are flagged together, so they give one point between them.",
        "At each threshold, divide the honest claims flagged so far by all the honest claims, and "
        "the frauds flagged so far by all the frauds.",
        "Add trapezoids, or count the pairs in which the fraud scores higher, a tie being ½.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        frauds, honest = rng.choice([(4, 5), (5, 4), (5, 5), (4, 8), (5, 8), (8, 5)])
        levels = sorted(rng.sample(range(1, 10), 6))
        rows = [(rng.choices(levels, range(1, 7))[0] / 10, 1) for _ in range(frauds)]
        rows += [(rng.choices(levels, range(6, 0, -1))[0] / 10, 0) for _ in range(honest)]
        scores, outcomes = zip(*sorted(rows, reverse=True), strict=True)
        return {"scores": scores, "outcomes": outcomes}

    def acceptable(self) -> bool:
        return bool(0.55 < self.auc < 0.93)

    @property
    def claims(self) -> str:
        return table(
            {"Score": self.scores, "Fraud?": ["Yes" if y else "No" for y in self.outcomes]}
        )

    @cached_property
    def curve(self) -> Any:
        return pm.roc_curve(self.outcomes, self.scores)

    @cached_property
    def pairs(self) -> tuple[int, int, int]:
        return pair_counts(self.outcomes, self.scores)

    @numbers(
        "List the false positive rate at each of those thresholds, from the highest down.",
        decimals=3,
        mistakes={"specificity-mix-up": lambda p: [1 - rate for rate in p.across]},
    )
    def across(self) -> Value:
        """Count the honest claims at or above each distinct score, and divide by all of them."""
        return self.curve.false_positive_rate[1:]

    @numbers("List the true positive rate at the same thresholds.", decimals=3)
    def up(self) -> Value:
        """Count the frauds at or above each distinct score, and divide by {outcomes:total}."""
        return self.curve.true_positive_rate[1:]

    @number("Find the AUC.", decimals=3, scale="share", mistakes=WRONG_AUCS)
    def auc(self) -> Value:
        """Add the trapezoids under those points. As a check, count the pairs: {pairs[0]} of
        {pairs[2]} are in order, and the {pairs[1]} that tie count one half each."""
        points = [(0, 0), *zip(self.across, self.up, strict=True)]
        return sum((x2 - x1) * (y1 + y2) for (x1, y1), (x2, y2) in pairwise(points)) / 2

    normalised = _normalised_gini_part()


class AucFromBands(Problem):
    """A classification tree gives each claim one of three scores for fraud. Here are its results on
    held-out claims.

    {bands}"""

    id = "9.c5"
    title = "The AUC of a tree with three leaves"
    skill = "roc-and-auc"
    givens = {
        "scores": [0.05, 0.2, 0.5],
        "frauds": [6, 14, 20],
        "honest": [100, 45, 15],
        "change": "copied",
    }
    hints = (
        "A fraud outscores every honest claim in a lower band, and ties with those in its own.",
        "The number of pairs is the number of frauds times the number of honest claims.",
        "Sorting on the outcomes themselves gives a plain index of 1 less the share of frauds.",
    )
    advice = PAIRS

    def draw(self, rng: Random) -> dict[str, Any]:
        frauds = [rng.randint(3, 10), rng.randint(8, 16), rng.randint(12, 26)]
        honest = [rng.randrange(80, 160, 10), rng.randrange(40, 70, 5), rng.randrange(10, 30, 5)]
        effect = rng.choice(["same", "mirrored", "half", "lower"])
        return {
            "scores": [round(a / (a + b), 2) for a, b in zip(frauds, honest, strict=True)],
            "frauds": frauds,
            "honest": honest,
            "change": rng.choice([name for name, each in CHANGES.items() if each[0] == effect]),
        }

    def acceptable(self) -> bool:
        return bool(self.scores[0] < self.scores[1] < self.scores[2])

    @property
    def bands(self) -> str:
        return table({"Score": self.scores, "Frauds": self.frauds, "Honest claims": self.honest})

    @property
    def changed(self) -> tuple[str, str, str]:
        return CHANGES[self.change]

    @property
    def pairs(self) -> tuple[Value, Value, Value]:
        won = sum(count * sum(self.honest[:band]) for band, count in enumerate(self.frauds))
        tied = sum(a * b for a, b in zip(self.frauds, self.honest, strict=True))
        return won, tied, sum(self.frauds) * sum(self.honest)

    @property
    def honest_share(self) -> Value:
        return sum(self.honest) / (sum(self.honest) + sum(self.frauds))

    @number("Find the AUC.", decimals=3, scale="share", marks=2, mistakes=WRONG_AUCS)
    def auc(self) -> Value:
        """In order: {frauds[1]} × {honest[0]} + {frauds[2]} × ({honest[0]} + {honest[1]}) =
        {pairs[0]} pairs. Within the bands, {pairs[1]} pairs tie. So the AUC is ({pairs[0]} +
        {pairs[1]}/2) / ({frauds:total} × {honest:total})."""
        won, tied, pairs = self.pairs
        return (won + tied / 2) / pairs

    normalised = _normalised_gini_part()

    @number(
        "Find the plain Gini index: 1 − 2 × the area under the Lorenz curve, which plots the share "
        "of frauds against the share of all claims, lowest score first.",
        decimals=3,
        tolerance=0.001,
        mistakes={"mixed-gini-conventions": lambda p: p.normalised},
    )
    def gini(self) -> Value:
        """Multiply the normalised index by a perfect order's, which is the share of claims that
        are honest: {normalised} × {honest_share}."""
        return self.normalised * self.honest_share

    @choice(
        "{changed[1]} What happens to the AUC?",
        *rivals(
            {
                "same": "It ends up exactly where it was before.",
                "mirrored": "It ends up as far below 0.5 as it was above.",
                "half": "It ends up at 0.5, the same as a coin toss.",
                "lower": "It ends up lower, but remains above 0.5.",
            },
            why="Ask what the change does to the pairs: those in order, tied and out of order.",
        ),
    )
    def effect(self) -> str:
        """{changed[2]}"""
        return self.changed[0]


class TheAucOfAFlag(Problem):
    """A rule gives no scores, only a flag or a pass. So its ROC curve has one corner between (0, 0)
    and (1, 1)."""

    id = "9.d3"
    title = "The AUC of a yes-or-no rule"
    skill = "roc-and-auc"
    symbols = {"s": "the sensitivity", "t": "the specificity", "r": "the share that are positive"}
    positive = ("s", "t", "r")
    hints = (
        "The corner is at a false positive rate of 1 − t and a true positive rate of s.",
        "Under the curve lie a triangle of width 1 − t and a trapezoid of width t.",
        "The Lorenz curve of two classes has an index of w − q, where the safer class has a share "
        "w of the cases and a share q of the positives.",
    )
    advice = PAIRS

    @formula(
        "Write the AUC.",
        mistakes={
            "ties-as-losses": lambda p: p.s * p.t,
            "ties-as-wins": lambda p: p.s + p.t - p.s * p.t,
            "specificity-mix-up": lambda p: (p.s + 1 - p.t) / 2,
        },
    )
    def auc(self) -> Value:
        """(1 − t)s/2 + t(s + 1)/2. This is the balanced accuracy."""
        return (self.s + self.t) / 2

    @formula(
        "Write the normalised Gini index.",
        mistakes={"auc-as-gini": lambda p: p.auc, "area-as-gini": lambda p: p.normalised / 2},
    )
    def normalised(self) -> Value:
        """2 × AUC − 1, which is the corner's height above the diagonal."""
        return 2 * self.auc - 1

    @formula(
        "Write the plain Gini index: 1 − 2 × the area under the Lorenz curve, which plots the "
        "share of positives against the share of all cases, passed cases first.",
        mistakes={"mixed-gini-conventions": lambda p: p.normalised},
    )
    def gini(self) -> Value:
        """The cases passed are w = r(1 − s) + (1 − r)t of the book, and hold q = 1 − s of the
        positives. Their w − q is the normalised index times 1 − r."""
        return (1 - self.r) * self.normalised


def _holdouts(rng: Random) -> list[list[Any]]:
    """Unsorted rows: among them ties, one score for all and a model that is the wrong way round."""
    cases: list[list[Any]] = [
        [[1, 0, 1, 0], [0.9, 0.5, 0.5, 0.1]],
        [[0, 1, 0], [0.3, 0.3, 0.3]],
        [[1, 0, 0], [0.2, 0.7, 0.4]],
    ]
    for n in 6, 11, 17:
        outcomes = [1, 0, *rng.choices([0, 1], k=n - 2)]
        cases.append([outcomes, [rng.randint(1 + y, 5 + y) / 8 for y in outcomes]])
    return cases


class AucFunction(Problem):
    """Two lists of equal length give each case's outcome, 1 or 0, and its score. The cases come in
    any order, scores may tie, and both outcomes occur. For `outcomes = [1, 0, 1, 0]` and
    `scores = [0.9, 0.5, 0.5, 0.1]`, the AUC is 0.875."""

    id = "9.f1"
    title = "An AUC that respects ties"
    skill = "roc-and-auc"
    hints = (
        "`[s for y, s in zip(outcomes, scores) if y == 1]` lists the positives' scores.",
        "List the negatives' scores too, and put one loop inside another to visit every pair.",
        "Add 1 when the positive scores higher and 0.5 for a tie. Divide by the number of pairs.",
    )

    @function(
        "Write a function that returns the AUC.",
        cases=_holdouts,
        mistakes={
            name: lambda y, s, slip=slip: slip(*pair_counts(y, s))
            for name, slip in AUC_SLIPS.items()
        },
    )
    def my_auc(self, outcomes: Value, scores: Value) -> Value:
        """```python
        def my_auc(outcomes, scores):
            positives = [s for y, s in zip(outcomes, scores) if y == 1]
            negatives = [s for y, s in zip(outcomes, scores) if y == 0]
            credit = 0
            for positive in positives:
                for negative in negatives:
                    if positive > negative:
                        credit += 1
                    elif positive == negative:
                        credit += 0.5
            return credit / (len(positives) * len(negatives))
        ```"""
        return pm.auc(outcomes, scores)
