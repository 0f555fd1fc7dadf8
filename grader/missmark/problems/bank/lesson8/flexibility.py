"""Training error against test error, as a model is given more freedom."""

from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Problem, Value, choice, number, numbers, table
from missmark.problems.bank.asking import rivals, unless_right

GROUPINGS = {"national": 4, "regional": 2, "office": 1}  # offices that share a mean


def _shared_means(days: list[Value], size: int) -> list[Value]:
    return [pm.weighted_mean(days[at - at % size :][:size]) for at in range(len(days))]


class ThreeWaysToGroup(Problem):
    """Four claims offices report their average days to settle a claim. Three models are fitted to
    last year's figures, and tested on this year's. The **national** model predicts the mean of all
    four offices. The **regional** model predicts the mean of the two offices in the region. The
    **office** model predicts each office's own figure.

    {offices}"""

    id = "8.w1"
    title = "One mean, two or four?"
    skill = "training-and-test"
    givens = {"last_year": [40, 48, 62, 70], "this_year": [46, 43, 69, 61]}
    hints = (
        "Write down each model's four predictions. They come from last year's figures alone.",
        "Against last year's figures, those predictions give the training error.",
        "Against this year's figures, the very same predictions give the test error.",
    )
    advice = {
        "train-on-held-out": "This year's figures are the test, so they play no part in the fit. "
        "Keep the predictions that you made from last year's."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        centre, gap = rng.randint(40, 70), rng.choice([-1, 1]) * rng.randint(6, 12)
        north, south = (rng.choice([-1, 1]) * rng.randint(4, 8) for _ in range(2))
        regions = [centre - gap] * 2 + [centre + gap] * 2
        own = [a + b for a, b in zip(regions, [north, -north, south, -south], strict=True)]
        truth = rng.choice([[centre] * 4, regions, own])
        return {"last_year": own, "this_year": [mean + rng.randint(-4, 4) for mean in truth]}

    def acceptable(self) -> bool:
        best, second, _ = sorted(self.test_mses)
        return bool(second > best + 3)

    @property
    def offices(self) -> str:
        return table(
            {
                "Office": [*"PQRS"],
                "Region": ["North", "North", "South", "South"],
                "Last year (training)": self.last_year,
                "This year (test)": self.this_year,
            }
        )

    @cached_property
    def predictions(self) -> list[Value]:
        return [_shared_means(self.last_year, size) for size in GROUPINGS.values()]

    @property
    def test_errors(self) -> list[Value]:
        return [pm.errors(self.this_year, each) for each in self.predictions]

    @numbers(
        "List the training MSEs of the national, regional and office models.",
        decimals=2,
        mistakes={"sum-not-mean": lambda p: [4 * mse for mse in p.training_mses]},
    )
    def training_mses(self) -> Value:
        """The models predict ({predictions[0]}), ({predictions[1]}) and ({predictions[2]}).
        Average the squared errors against last year's figures."""
        return [pm.mse(self.last_year, each) for each in self.predictions]

    @numbers(
        "List their test MSEs, in the same order.",
        decimals=2,
        mistakes={
            "sum-not-mean": lambda p: [4 * mse for mse in p.test_mses],
            "train-on-held-out": lambda p: [
                pm.mse(p.this_year, _shared_means(p.this_year, size)) for size in GROUPINGS.values()
            ],
            "dof-divisor": lambda p: [mse * 4 / 3 for mse in p.test_mses],
            "unsquared-term": lambda p: [pm.mae(p.this_year, each) for each in p.predictions],
        },
    )
    def test_mses(self) -> Value:
        """Against this year's figures, the errors are ({test_errors[0]}), ({test_errors[1]}) and
        ({test_errors[2]}). Average the squares of each set."""
        return [pm.mse(self.this_year, each) for each in self.predictions]

    @choice(
        "Which model does this evidence favour for next year?",
        *rivals(
            {
                "national": "The national model: the gap between the regions did not last.",
                "regional": "The regional model: the gaps within the regions did not last.",
                "office": "The office model: the gaps within the regions came back again.",
            },
            why="Compare the three test MSEs.",
        ),
        mistakes={"training-as-test": lambda p: "office"},
    )
    def favoured(self) -> str:
        """The test MSEs are {test_mses}, and the lowest wins. The training MSEs can't decide,
        since they favour the office model whatever the data."""
        return min(zip(self.test_mses, GROUPINGS, strict=True))[1]


class TwoUnlabelledRows(Problem):
    """Polynomials of degree 1 to 7 were fitted by least squares to the same {n} claims, and tested
    on {held} others. A colleague sends you each model's total squared error on the two sets, but
    has forgotten to say which row is which. The model now in use has degree {current}.

    {totals}"""

    id = "8.c1"
    title = "Which row is the test?"
    skill = "training-and-test"
    givens = {
        "n": 50,
        "held": 40,
        "current": 2,
        "rows": [[1480, 1130, 920, 960, 1050, 1180, 1390], [1720, 1290, 990, 940, 910, 870, 850]],
    }
    hints = (
        "A polynomial of higher degree can copy any of lower degree, so least squares never fits "
        "the training rows worse with it.",
        "The row that ever rises must be the test. Divide its total by the number of test claims.",
        "Is the degree in use above the one with the lowest test error, or below it?",
    )
    advice = {
        "wrong-base": "A test MSE is a mean over the test claims. Divide by their number.",
        "training-as-test": "That comes from the training row, which is the one that never rises "
        "as the degree does.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        n, held = rng.sample([40, 50, 80, 100], 2)
        best, lowest = rng.randint(2, 6), rng.randint(30, 60)
        above = [rng.randint(2, 5) + 2 * step for step in range(best - 1)]
        below = [rng.randint(1, 4) + step for step in range(7 - best)]
        left = list(accumulate(above, initial=lowest))[::-1]
        test = left + list(accumulate(below, initial=lowest))[1:]
        gaps = accumulate(rng.randint(1, 2) for _ in test)
        training = [mse - gap for mse, gap in zip(left + [lowest] * len(below), gaps, strict=True)]
        rows = [[n * mse // 2 for mse in training], [held * mse // 2 for mse in test]]
        current = rng.choice([rng.randint(1, best - 1), best, rng.randint(best + 1, 7)])
        return {"n": n, "held": held, "current": current, "rows": rng.sample(rows, 2)}

    @property
    def totals(self) -> str:
        return table({"Degree": range(1, 8), "First row": self.rows[0], "Second row": self.rows[1]})

    @property
    def test(self) -> list[Value]:
        return next(row for row in self.rows if row != sorted(row, reverse=True))

    @property
    def training(self) -> list[Value]:
        return next(row for row in self.rows if row != self.test)

    @property
    def current_total(self) -> Value:
        return self.test[self.current - 1]

    @number(
        "Find the test MSE of the model now in use.",
        decimals=2,
        mistakes={
            "training-as-test": lambda p: p.training[p.current - 1] / p.held,
            "wrong-base": lambda p: p.current_total / p.n,
            "sum-not-mean": lambda p: p.current_total,
            "dof-divisor": lambda p: p.current_total / (p.held - p.current - 1),
        },
    )
    def test_mse(self) -> Value:
        """The training total can't rise with the degree, so the row that does is the test:
        {current_total} / {held}."""
        return self.current_total / self.held

    @number(
        "Which degree do these results favour?",
        mistakes={"training-as-test": lambda p: unless_right(7, p.best_degree)},
    )
    def best_degree(self) -> Value:
        """The test totals are {test}. Take the degree with the lowest."""
        return self.test.index(min(self.test)) + 1

    @choice(
        "What do they say of the model now in use?",
        *rivals(
            {
                "under": "It underfits: it is too stiff to follow a pattern that is really there.",
                "over": "It overfits: it follows accidents of the claims that it was fitted to.",
                "right": "It strikes the balance: a change either way would predict less well.",
            },
            why="Set its degree beside the one with the lowest test error.",
        ),
        mistakes={
            "overfit-underfit-swap": lambda p: {"under": "over", "over": "under"}.get(p.diagnosis)
        },
    )
    def diagnosis(self) -> str:
        """It has degree {current}, and the test error is lowest at degree {best_degree}."""
        if self.current == self.best_degree:
            return "right"
        return "over" if self.current > self.best_degree else "under"
