"""Judging a model against a criterion, and saying what the evidence does not promise."""

from random import Random
from typing import Any

from sympy import Rational

from missmark.problems import Option, Part, Problem, Value, choice, number, table, written
from missmark.problems.bank.draws import with_signs
from missmark.problems.bank.lesson3.tail_parts import ErrorLists, count_part


class AQuietTestSet(ErrorLists):
    """A model for repair costs is tested on {errors:count} claims. The errors are in hundreds of
    dollars, and an exceedance is one whose size is strictly greater than {threshold}.

    {data}"""

    id = "3.c6"
    title = "What a quiet test set can promise"
    skill = "success-criteria"
    heading = "Claim"
    givens = {"errors": [4, -9, 15, -2, 7, -15, 11, -6], "threshold": 15}
    hints = (
        "Drop the signs. Is any size above {threshold}, and not merely equal to it?",
        "A mean needs at least one value to average.",
        "Suppose that one claim in fifty is badly missed. Would {errors:count} claims show it?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        threshold = rng.choice([10, 12, 15, 20, 25])
        over = rng.sample(range(threshold + 1, threshold + 6), rng.choice([0, 0, 0, 1, 2, 3]))
        sizes = [threshold, *over, *rng.sample(range(1, threshold), 7 - len(over))]
        return {"errors": with_signs(rng, sizes), "threshold": threshold}

    exceedances = count_part("errors")

    @choice(
        "What should the report say about the mean excess?",
        Option(
            "undefined",
            "It is undefined, because the set of exceedances is empty.",
            why="Check every size against the threshold, the negative errors too.",
        ),
        Option(
            "measured",
            "It is above zero, because an error passes the threshold.",
            why="Check whether any size is strictly above the threshold.",
        ),
        Option(
            "zero",
            "It is zero, because the errors stay within the threshold.",
            why="Every exceedance has an excess above zero, so their mean can never be zero.",
        ),
        mistakes={"empty-tail-as-zero": lambda p: None if p.exceedances else "zero"},
    )
    def severity(self) -> str:
        """The number of exceedances is {exceedances}, and a mean excess needs at least one."""
        return "measured" if self.exceedances else "undefined"

    @choice(
        "What does this test say about an error of three times the threshold among next year's "
        "claims?",
        Option("rare", "It could happen, because so few claims seldom include a rare miss."),
        Option(
            "unseen",
            "It is ruled out, because every error in the test is far below that.",
            mistake="none-seen-none-possible",
        ),
        Option(
            "rmse",
            "It can't happen, because the test's RMSE lies too far below that.",
            mistake="rmse-as-limit",
        ),
        Option(
            "certain",
            "It will happen, because new claims soon beat a test's worst error.",
            why="It may or may not. Ask what these few claims can tell you about rare ones.",
        ),
    )
    def ruled_out(self) -> str:
        """A miss that strikes one claim in fifty is absent from eight independent claims about 85%
        of the time, as 0.98⁸ ≈ 0.85."""
        return "rare"


def _shortfall_rate(model: int) -> Part:
    letter = "AB"[model]
    part = number(
        f"Find the rate that the second condition tests, for model {letter}.",
        scale="percent",
        decimals=1,
        mistakes={
            "two-sided-count": lambda p: 100 * (p.too_low[model] + p.too_high[model]) / p.n,
            "sign-flip": lambda p: 100 * p.too_high[model] / p.n,
            "count-not-rate": lambda p: p.too_low[model],
        },
        working=f"Only reserves that were too low count: 100 × {{too_low[{model}]}} / {{n}}.",
    )
    return part(lambda p: 100 * p.too_low[model] / p.n)


def _passing(a: Value, b: Value) -> str:
    return "both" if a and b else "A" if a else "B" if b else "neither"


class MeetTheCriterion(Problem):
    """Before testing, an insurer set two conditions for a reserving model. Its MAE must be at most
    {mae_limit} thousand dollars, and at most {rate_limit}% of claims may have e > {threshold}
    thousand dollars, where e = final cost − reserve. Two models were then scored on the same {n}
    holdout claims.

    {data}"""

    id = "3.c8"
    title = "An average and a tail condition"
    skill = "success-criteria"
    givens = {
        "n": 400,
        "threshold": 20,
        "mae_limit": 8,
        "rate_limit": 3,
        "maes": [6.4, 7.3],
        "too_low": [18, 10],
        "too_high": [6, 16],
    }
    hints = (
        "If final cost − reserve is positive, was the reserve too low or too high?",
        "Divide the count on that side by {n}, and compare it with {rate_limit}%.",
        "A model passes only if it meets both conditions. 'At most' allows equality.",
    )
    advice = {
        "sign-flip": "With e = final cost − reserve, a large positive error is a claim that cost "
        "far more than was set aside. Count that side."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        n, rate_limit, mae_limit = rng.choice([200, 500]), rng.randint(3, 5), rng.randint(7, 9)
        allowed = n * rate_limit // 100
        low_a, low_b, *too_high = rng.sample(range(allowed - 5, allowed + 5), 4)
        maes = [Rational(10 * mae_limit + step, 10) for step in rng.sample(range(-18, 7), 2)]
        drawn = {"n": n, "rate_limit": rate_limit, "mae_limit": mae_limit, "maes": maes}
        return drawn | {"too_low": [low_a, low_b], "too_high": too_high}

    @property
    def data(self) -> str:
        return table(
            {
                "Model": ["A", "B"],
                "MAE (thousand dollars)": self.maes,
                f"Number of reserves too high by over {self.threshold} thousand": self.too_high,
                f"Number of reserves too low by over {self.threshold} thousand": self.too_low,
            }
        )

    percent_a = _shortfall_rate(0)
    percent_b = _shortfall_rate(1)

    @choice(
        "Which model is acceptable?",
        *(
            Option(tag, text, why="Test each model's MAE, and then its rate, against the limits.")
            for tag, text in {
                "A": "Only A, because B fails at least one condition.",
                "B": "Only B, because A fails at least one condition.",
                "both": "Both, because each meets the two conditions.",
                "neither": "Neither, because each fails at least one condition.",
            }.items()
        ),
        shuffle=False,
        mistakes={"half-the-criterion": lambda p: _passing(*(m <= p.mae_limit for m in p.maes))},
    )
    def verdict(self) -> str:
        """Against limits of {mae_limit} and {rate_limit}%, A has {maes[0]} and {percent_a}%, and
        B has {maes[1]} and {percent_b}%."""
        scores = zip(self.maes, (self.percent_a, self.percent_b), strict=True)
        return _passing(*(m <= self.mae_limit and rate <= self.rate_limit for m, rate in scores))


class RecommendAReservingModel(Problem):
    """A claims director must choose between two reserving models, scored on the same {n} holdout
    claims. A claim that costs over {threshold} thousand dollars more than its reserve is a serious
    shortfall, which has to be reported to the board. Reserves that prove too high cause little
    trouble. The director leans towards model {risky}, "because it is more accurate".

    {data}"""

    id = "3.r1"
    title = "Advise the claims director"
    skill = "success-criteria"
    # Each pair lists the model with the lower MAE first.
    givens = {
        "n": 200,
        "threshold": 25,
        "risky": "A",
        "maes": [8.2, 9.1],
        "shortfalls": [14, 4],
        "excesses": [31, 6],
    }
    hints = (
        "Start from the harm: which direction of error matters here, and beyond what size?",
        "Turn the counts into rates, and say which kind of severity figure you are quoting.",
        "End with what {n} claims, and so few serious shortfalls, can't promise.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        tenths = rng.randint(75, 95)
        return {
            "n": rng.choice([200, 250]),
            "threshold": rng.choice([20, 25, 30]),
            "risky": rng.choice("AB"),
            "maes": [Rational(tenths, 10), Rational(tenths + rng.randint(4, 12), 10)],
            "shortfalls": [rng.randint(12, 18), rng.randint(2, 5)],
            "excesses": [rng.randint(22, 35), rng.randint(4, 9)],
        }

    @property
    def safe(self) -> str:
        return "B" if self.risky == "A" else "A"

    @property
    def rates(self) -> list[Value]:
        return [count / self.n for count in self.shortfalls]

    @property
    def data(self) -> str:
        order = 1 if self.risky == "A" else -1
        return table(
            {
                "Model": ["A", "B"],
                "MAE (thousand dollars)": self.maes[::order],
                "Serious shortfalls": self.shortfalls[::order],
                "Their mean excess (thousand dollars)": self.excesses[::order],
            }
        )

    recommendation = written(
        "In four to six sentences, recommend a model to the director, who is not a statistician.",
        rubric=(
            "Names the harm, a reserve too low by more than {threshold} thousand dollars, and "
            "recommends model {safe} on that ground.",
            "Concedes that model {risky} has the lower MAE ({maes[0]} against {maes[1]}), and "
            "explains that an average does not limit large misses.",
            "Compares both frequency ({rates[0]:percent} against {rates[1]:percent}) and severity "
            "({excesses[0]} against {excesses[1]}), saying that severity is measured beyond the "
            "threshold.",
            "Gives the sample size, {n} claims, and warns that so few serious shortfalls are no "
            "promise about future claims.",
        ),
        model="I recommend model {safe}, because what hurts us is a reserve that falls short by "
        "more than {threshold} thousand dollars. Model {risky} is closer on the average claim, "
        "missing by {maes[0]} thousand against {maes[1]}, but an average can hide a few very large "
        "misses. Model {risky} fell seriously short on {rates[0]:percent} of claims and model "
        "{safe} on {rates[1]:percent}. Those shortfalls also ran further past the {threshold} "
        "thousand mark: by {excesses[0]} thousand on average for model {risky}, against "
        "{excesses[1]} for model {safe}. The test covered {n} claims and model {safe}'s figures "
        "rest on only {shortfalls[1]} shortfalls, so a larger one remains possible, and we should "
        "keep counting them once the model is in use.",
    )
