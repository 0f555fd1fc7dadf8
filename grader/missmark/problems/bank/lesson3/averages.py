"""What an average leaves out."""

from random import Random
from typing import Any

from sympy import sqrt

from missmark.problems import Option, Part, Value, choice, number, numbers
from missmark.problems.bank.lesson3.draws import either_way
from missmark.problems.bank.lesson3.tail_parts import ErrorLists, beyond, count_part, rate_part
from missmark.problems.bank.metric_parts import (
    lower_part,
    mae_part,
    mse_part,
    rmse_part,
    sum_of_squares,
    total_part,
)


def _squares_part(errors: str, whose: str) -> Part:
    part = numbers(
        f"Square each of {whose} error sizes.",
        unit="units squared",
        marks=0,
        working=f"Multiply each of {{{errors}}} by itself.",
    )
    return part(lambda p: [error**2 for error in getattr(p, errors)])


def _sse_part(errors: str, whose: str, **options: Any) -> Part:
    part = number(
        f"Find the sum of {whose} squared errors.", working=f"{{{errors}:squares}}.", **options
    )
    return part(lambda p: sum_of_squares(getattr(p, errors)))


def _spiky_and_even(rng: Random, gap: int) -> dict[str, Any]:
    """Draw two models' error sizes.

    One model errs mostly on its worst case. The other spreads `gap` more in all, evenly.
    """
    scale = rng.choice([8, 10, 12, 15])
    while True:
        spiky = [*(rng.randint(1, scale - 2) for _ in range(4)), scale + rng.randint(3, scale)]
        even = [rng.randint(scale // 3, scale + 1) for _ in range(4)]
        even.append(sum(spiky) + gap - sum(even))
        if 1 < even[-1] <= scale + 1 and _skewed(spiky) and _skewed(even):
            threshold = rng.randint(scale // 2, scale + 1)
            return {"threshold": threshold, **either_way(rng, spiky, even)}


def _skewed(five: list[int]) -> bool:
    """Whether the mean differs from the median, so that neither can pass for the other."""
    return sum(five) != 5 * sorted(five)[2]


class SameAverageDifferentTails(ErrorLists):
    """A blood bank tests two models of daily demand on five days that neither has seen. Too little
    blood delays surgery and too much expires, so both directions hurt. An exceedance is an error
    whose size is strictly greater than {threshold} units.

    {data}"""

    id = "3.w1"
    title = "What the MAE can't see"
    skill = "average-and-tail"
    heading = "Day"
    givens = {"errors_a": [2, 3, 4, 5, 20], "errors_b": [6, 6, 7, 7, 8], "threshold": 10}
    hints = (
        "Take one model at a time. MAE averages the sizes; RMSE averages their squares, and then "
        "takes the root.",
        "For the rate, count the sizes above {threshold} and divide by the number of days. "
        "A size of exactly {threshold} is not above it.",
        "A measure separates the models only if it gives them different values.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        alike = rng.random() < 1 / 2
        while True:
            drawn = _spiky_and_even(rng, gap=0)
            a, b = (beyond(drawn[name], drawn["threshold"]) for name in ("errors_a", "errors_b"))
            if (len(a) == len(b)) == alike:
                return drawn

    def acceptable(self) -> bool:
        return abs(sum_of_squares(self.errors_a) - sum_of_squares(self.errors_b)) >= 20

    abs_total_a = total_part("errors_a", "A's", "units")
    mae_a = mae_part("errors_a", "A's", unit="units", decimals=1)
    squared_errors_a = _squares_part("errors_a", "A's")
    sse_a = _sse_part("errors_a", "A's", unit="units squared", marks=0)
    mse_a = mse_part("errors_a", "A's", unit="units squared", decimals=1, marks=0)
    rmse_a = rmse_part("errors_a", "A's", unit="units", decimals=3)
    exceedances_a = count_part("errors_a", "A's", marks=0)
    rate_a = rate_part("errors_a", "A's")

    abs_total_b = total_part("errors_b", "B's", "units")
    mae_b = mae_part("errors_b", "B's", unit="units", decimals=1, without=["rmse-as-mae"])
    squared_errors_b = _squares_part("errors_b", "B's")
    sse_b = _sse_part("errors_b", "B's", unit="units squared", marks=0)
    mse_b = mse_part("errors_b", "B's", unit="units squared", decimals=1, marks=0)
    rmse_b = rmse_part("errors_b", "B's", unit="units", decimals=3)
    exceedances_b = count_part("errors_b", "B's", marks=0)
    rate_b = rate_part("errors_b", "B's")

    @number(
        "How much does A's largest error add to its sum of squares?",
        unit="units squared",
        marks=0,
        mistakes={"unsquared-term": lambda p: max(p.errors_a)},
    )
    def largest_square_a(self) -> Value:
        """Square the largest of {errors_a}, and compare it with the whole sum, {sse_a}."""
        return max(self.errors_a) ** 2

    lower_mae = lower_part("Which model has the lower MAE?", "mae_a", "mae_b", marks=0)
    better_tail = lower_part(
        "Which model has the lower exceedance rate?",
        "rate_a",
        "rate_b",
        marks=0,
        mistakes={"equal-mae-equal-tail": lambda p: "tie" if p.rate_a != p.rate_b else None},
    )

    @choice(
        "Which of the three measures tell these two models apart?",
        Option(
            "both",
            "RMSE and the rate, because the squares and the exceedances both differ.",
            why="Compare the two rates again. A size equal to the threshold has not passed it.",
        ),
        Option(
            "rmse",
            "RMSE alone, because the squares differ while the exceedances are as many.",
            why="Count each model's sizes above the threshold.",
        ),
        Option(
            "none",
            "None of them, because equal totals mean a like risk of a large miss.",
            mistake="equal-mae-equal-tail",
        ),
        Option(
            "all",
            "MAE and RMSE, because one large miss raises both of those averages.",
            why="Smaller errors on the other days can offset it in a total. Compare the MAEs.",
        ),
    )
    def metrics_that_separate(self) -> str:
        """For A and B, the MAEs are {mae_a} and {mae_b}, the RMSEs {rmse_a:.3f} and {rmse_b:.3f},
        and the rates {rate_a} and {rate_b}."""
        return "rmse" if self.rate_a == self.rate_b else "both"


class AveragesDisagree(ErrorLists):
    """Two models are scored on the same five cases. An exceedance is an error whose size is
    strictly greater than {threshold}.

    {data}"""

    id = "3.c2"
    title = "When MAE and RMSE disagree"
    skill = "average-and-tail"
    givens = {"errors_a": [1, 1, 2, 2, 14], "errors_b": [5, 5, 5, 5, 5], "threshold": 10}
    hints = (
        "MAE is the mean of the sizes. RMSE is the root of the mean of their squares.",
        "For A, the sum of squares is {errors_a:squares}. Divide by 5 before you take the root.",
        "A rate is a share of all five cases. Count only the sizes strictly above {threshold}.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return _spiky_and_even(rng, gap=rng.randint(1, 4))

    def acceptable(self) -> bool:
        a, b = self.errors_a, self.errors_b
        return bool((sum(a) - sum(b)) * (sum_of_squares(a) - sum_of_squares(b)) < 0)

    sse_a = _sse_part("errors_a", "A's")
    mae_a = mae_part("errors_a", "A's", decimals=1)

    @rmse_part("errors_a", "A's", decimals=3)
    def rmse_a(self) -> Value:
        return sqrt(self.sse_a / len(self.errors_a))

    rate_a = rate_part("errors_a", "A's")
    mae_b = mae_part("errors_b", "B's", decimals=1)
    rmse_b = rmse_part("errors_b", "B's", decimals=3)
    rate_b = rate_part("errors_b", "B's")
