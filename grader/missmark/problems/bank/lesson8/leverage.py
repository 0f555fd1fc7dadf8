"""Leave-one-out errors of a least-squares line, from a single fit."""

from collections.abc import Callable
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Problem, Value, choice, formula, function, number, numbers, table
from missmark.problems.bank.asking import rivals

# Distances from the mean of x that give leverages of two decimal places.
LAYOUTS = (
    [-2, -1, 0, 1, 2],
    [-3, -1, 0, 1, 3],
    [-4, -2, -1, 2, 5],
    [-5, -2, 1, 2, 4],
    [-3, -2, -1, 0, 6],
    [-4, -3, 0, 3, 4],
)
# Each takes a residual and its leverage, and gives the loss that the mistake charges for the row.
WRONG_LOSSES: dict[str, Callable[[Value, Value], Value]] = {
    "training-as-test": lambda e, h: e**2,
    "leverage-misapplied": lambda e, h: (e * (1 - h)) ** 2,
    "leverage-unsquared": lambda e, h: e**2 / (1 - h),
}


def leverages_of(x: list[Value]) -> list[Value]:
    gaps = pm.errors(x, pm.weighted_mean(x))
    squares = sum(gap**2 for gap in gaps)
    return [(squares / len(x) + gap**2) / squares for gap in gaps]


def line_through(x: list[Value], y: list[Value]) -> tuple[Value, Value]:
    """The least-squares intercept and slope."""
    gaps = pm.errors(x, pm.weighted_mean(x))
    slope = sum(gap * b for gap, b in zip(gaps, y, strict=True)) / sum(gap**2 for gap in gaps)
    return pm.weighted_mean(y) - slope * pm.weighted_mean(x), slope


def residuals_of(x: list[Value], y: list[Value]) -> list[Value]:
    intercept, slope = line_through(x, y)
    return [b - intercept - slope * a for a, b in zip(x, y, strict=True)]


def left_out(residuals: list[Value], leverages: list[Value]) -> list[Value]:
    return [e / (1 - h) for e, h in zip(residuals, leverages, strict=True)]


def _wrong_score(name: str, residuals: list[Value], leverages: list[Value]) -> Value:
    return pm.weighted_mean([*map(WRONG_LOSSES[name], residuals, leverages)])


WRONG_SCORES: dict[str, Callable[[Any], Value]] = {
    name: lambda p, name=name: _wrong_score(name, p.residuals, p.leverages)  # type: ignore[misc]
    for name in WRONG_LOSSES
}


def _draw_fleets(rng: Random) -> dict[str, Any]:
    """Five points whose least-squares line and residuals are whole numbers."""
    gaps = rng.choice(LAYOUTS)
    while True:
        residuals = [0] * 5
        # Any three rows have a pattern of residuals that moves neither intercept nor slope.
        for rows in rng.sample([*combinations(range(5), 3)], 3):
            sign = rng.choice([-1, 1])
            for at, row in enumerate(rows):
                residuals[row] += sign * (gaps[rows[at - 1]] - gaps[rows[at - 2]])
        if max(map(abs, residuals)) <= 6 and residuals.count(0) <= 1:
            break
    centre, intercept, slope = rng.randint(6, 9), rng.randint(8, 20), rng.randint(2, 5)
    x = [centre + gap for gap in gaps]
    return {"x": x, "y": [intercept + slope * a + e for a, e in zip(x, residuals, strict=True)]}


class LeaveOneOutFromOneFit(Problem):
    """Five fleets have x vehicles and a yearly claim cost of y thousand dollars. The least-squares
    line through all five is y = {line[0]} + {line[1]}x. Find its leave-one-out MSE without
    refitting it.

    {fleets}"""

    id = "8.w3"
    title = "Five fits for the price of one"
    skill = "leave-one-out"
    givens = {"x": [1, 2, 3, 4, 10], "y": [15, 17, 17, 20, 41]}
    hints = (
        "A residual is the observed cost less the line's value.",
        "A leverage is 1/n, plus the row's share of the total squared distance from the mean of x.",
        "Divide each residual by 1 − h. Then square, and average.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return _draw_fleets(rng)

    @property
    def fleets(self) -> str:
        return table({"Fleet": range(1, 6), "x": self.x, "y": self.y})

    @property
    def line(self) -> tuple[Value, Value]:
        return line_through(self.x, self.y)

    @property
    def gaps(self) -> list[Value]:
        return pm.errors(self.x, pm.weighted_mean(self.x))

    @numbers(
        "List the residuals, observed minus fitted.",
        mistakes={"sign-flip": lambda p: [-e for e in p.residuals]},
    )
    def residuals(self) -> Value:
        """Take {line[0]} + {line[1]}x from each y."""
        return residuals_of(self.x, self.y)

    @numbers(
        "List the leverages.",
        decimals=2,
        mistakes={"leverage-without-intercept": lambda p: [(5 * h - 1) / 5 for h in p.leverages]},
    )
    def leverages(self) -> Value:
        """The distances from the mean of x are {gaps}. Divide the square of each by
        {gaps:squares}, and add 1/5."""
        return leverages_of(self.x)

    @numbers(
        "List the leave-one-out errors.",
        decimals=2,
        mistakes={
            "leverage-misapplied": lambda p: [
                e * (1 - h) for e, h in zip(p.residuals, p.leverages, strict=True)
            ]
        },
    )
    def errors(self) -> Value:
        """Divide each residual by 1 − h."""
        return left_out(self.residuals, self.leverages)

    @number(
        "Find the leave-one-out MSE.",
        decimals=2,
        tolerance=0.01,
        mistakes=WRONG_SCORES | {"sum-not-mean": lambda p: 5 * p.score},
    )
    def score(self) -> Value:
        """[{errors:squares}] / 5."""
        return pm.mse(self.errors, 0)


class AMissingLeverage(Problem):
    """A line with an intercept is fitted to five rows by least squares. One leverage is missing
    from the output. A rival model, with other predictors, has a training MSE of {rival[0]} and a
    leave-one-out MSE of {rival[1]} on the same rows.

    {output}"""

    id = "8.c4"
    title = "Leave-one-out from regression output"
    skill = "leave-one-out"
    givens = {"x": [2, 4, 5, 8, 11], "y": [18, 19, 26, 33, 44], "hidden": 5, "rival": [1.9, 13.4]}
    hints = (
        "The leverages add up to the number of coefficients.",
        "A row's leave-one-out error is its residual over 1 − h. Average the squares of those.",
        "The training MSE is the mean of the squared residuals. Compare like with like.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        fleets = _draw_fleets(rng)
        own = type(self)(fleets)
        fit, score = float(own.training_mse), float(own.score)
        rival = [fit * rng.choice([0.6, 1.2]), score * rng.choice([0.8, 1.4])]
        return fleets | {"hidden": rng.randint(1, 5), "rival": [round(mse, 1) for mse in rival]}

    def acceptable(self) -> bool:
        return bool(self.rival[0] < self.rival[1])

    @cached_property
    def residuals(self) -> list[Value]:
        return residuals_of(self.x, self.y)

    @cached_property
    def printed(self) -> list[Value]:
        return [h for row, h in enumerate(leverages_of(self.x), 1) if row != self.hidden]

    def completed(self, missing: Value) -> list[Value]:
        return [*self.printed[: self.hidden - 1], missing, *self.printed[self.hidden - 1 :]]

    @property
    def leverages(self) -> list[Value]:
        return self.completed(self.missing)

    @property
    def output(self) -> str:
        rows = {"Residual": self.residuals, "Leverage": self.completed("?")}
        return table({"Row": range(1, 6), **rows})

    @property
    def errors(self) -> list[Value]:
        return left_out(self.residuals, self.leverages)

    @property
    def training_mse(self) -> Value:
        return pm.mse(self.residuals, 0)

    @number("Find the missing leverage.", decimals=2)
    def missing(self) -> Value:
        """There are two coefficients, so the leverages total 2: 2 − ({printed:sum})."""
        return 2 - sum(self.printed)

    @number(
        "Find the line's leave-one-out MSE.",
        decimals=2,
        tolerance=0.01,
        marks=2,
        mistakes=WRONG_SCORES | {"sum-not-mean": lambda p: 5 * p.score},
    )
    def score(self) -> Value:
        """Divide each residual by 1 − h, and average the squares: [{errors:squares}] / 5."""
        return pm.mse(self.errors, 0)

    @choice(
        "How does the line compare with the rival?",
        *rivals(
            {
                f"{fit}-{new}": f"It fits these rows {fit}, {link} looks {new} for new ones."
                for fit, new, link in [
                    ("better", "better", "and"),
                    ("better", "worse", "but"),
                    ("worse", "better", "but"),
                    ("worse", "worse", "and"),
                ]
            },
            why="The training MSEs speak of these rows, and the leave-one-out MSEs of new ones.",
        ),
    )
    def comparison(self) -> str:
        """The line's training MSE is {training_mse} against {rival[0]}. Its leave-one-out MSE is
        {score:.2f} against {rival[1]}, and that is the comparison to choose by."""
        pairs = zip((self.training_mse, self.score), self.rival, strict=True)
        return "-".join("better" if own < other else "worse" for own, other in pairs)


class LeaveOneOutForAMean(Problem):
    """The simplest model predicts the mean of its training rows. You fit it to all the rows, and
    want its leave-one-out score."""

    id = "8.d3"
    title = "Leave-one-out for a mean"
    skill = "leave-one-out"
    symbols = {
        "n": "the number of rows",
        "m": "the mean of all the rows",
        "y": "the value of the row left out",
        "T": "the training MSE of the fit to all the rows",
    }
    positive = ("n", "T")
    hints = (
        "All the rows total n·m. What do the others total, and how many are they?",
        "Put y and the prediction over a common denominator, and look for the residual y − m.",
        "Every residual is multiplied by the same factor. What does that do to a mean of squares?",
    )
    advice = {
        "divide-by-count": "One row has been left out, so there are fewer to average.",
    }

    @formula(
        "Write the prediction for the row left out, in terms of n, m and y.",
        mistakes={
            "scoring-fitted-values": lambda p: p.m,
            "divide-by-count": lambda p: (p.n * p.m - p.y) / p.n,
        },
    )
    def prediction(self) -> Value:
        """The other n − 1 rows total n·m − y."""
        return (self.n * self.m - self.y) / (self.n - 1)

    @formula("Write that row's error, observed minus predicted.")
    def error(self) -> Value:
        """This is the residual y − m over 1 − 1/n. So each row of a mean has leverage 1/n."""
        return (self.y - self.prediction).factor()

    @formula(
        "Write the leave-one-out MSE, in terms of n and T.",
        mistakes={
            "leverage-unsquared": lambda p: p.T * p.n / (p.n - 1),
            "leverage-misapplied": lambda p: p.T * (1 - 1 / p.n) ** 2,
            "training-as-test": lambda p: p.T,
        },
    )
    def score(self) -> Value:
        """Each error is n/(n − 1) times its residual, and the squared residuals average T."""
        return self.T * (self.n / (self.n - 1)) ** 2


def _scatters(rng: Random) -> list[list[Any]]:
    """Unsorted points, with some x repeated, but never so that a refit has only one."""
    cases: list[list[Any]] = [[[0, 1, 2], [0, 3, 0]]]
    for n in 4, 6, 9, 13:
        x = rng.sample(range(1, 20), n - 1)
        x.append(x[0])
        cases.append([x, [rng.randint(0, 40) / 2 + a for a in x]])
    return cases


class LeaveOneOutFunction(Problem):
    """Two lists of equal length give each row's predictor and outcome. The model is a line with an
    intercept, fitted by least squares. Whichever row is left out, at least two different values of
    x remain. For `x = [0, 1, 2]` and `y = [0, 3, 0]`, the leave-one-out errors are −6, 3 and −6,
    so the score is 27."""

    id = "8.f1"
    title = "Leave-one-out for any line"
    skill = "leave-one-out"
    hints = (
        "Start with the means, and `spread = sum((a - mean_x) ** 2 for a in x)`.",
        "The slope is `sum((a - mean_x) * b for a, b in zip(x, y)) / spread`, and the line passes "
        "through the two means.",
        "Loop over `zip(x, y)`. Find each row's residual and leverage, and add up the squares of "
        "`residual / (1 - leverage)`.",
    )

    @function(
        "Write a function that returns the line's leave-one-out MSE.",
        cases=_scatters,
        mistakes={
            name: lambda x, y, name=name: _wrong_score(name, residuals_of(x, y), leverages_of(x))
            for name in WRONG_LOSSES
        },
    )
    def my_leave_one_out(self, x: Value, y: Value) -> Value:
        """```python
        def my_leave_one_out(x, y):
            n = len(x)
            mean_x, mean_y = sum(x) / n, sum(y) / n
            spread = sum((a - mean_x) ** 2 for a in x)
            slope = sum((a - mean_x) * b for a, b in zip(x, y)) / spread
            total = 0
            for a, b in zip(x, y):
                residual = b - mean_y - slope * (a - mean_x)
                leverage = 1 / n + (a - mean_x) ** 2 / spread
                total += (residual / (1 - leverage)) ** 2
            return total / n
        ```"""
        return pm.mse(left_out(residuals_of(x, y), leverages_of(x)), 0)
