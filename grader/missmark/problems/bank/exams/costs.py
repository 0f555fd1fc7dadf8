"""A mock exam on lessons 1 to 4: one reserving model, from a first sample to its second year."""

from random import Random
from typing import Any

from sympy import Rational, sqrt

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, table, written
from missmark.problems.bank.metric_parts import mae_part, medae_part, mse_part, sizes
from missmark.problems.exams import Exam, Task

UNIT = "thousand dollars"
CLAIMS = 10


def _skewed_errors(rng: Random, limit: int, short: int) -> list[int]:
    """Draw errors with a tail on each side.

    `short` pass the limit. A tie and two large negatives give each miscount its own rate.
    """
    while True:
        lean = rng.choice([-1, 1])
        errors = [limit, lean * rng.randint(14, 27)]
        errors += [side * (limit + rng.randint(1, 6)) for side in [-1, -lean, *[1] * (short - 1)]]
        errors += [rng.randint(-4, 1) for _ in range(CLAIMS - len(errors))]
        if sum(errors) and pm.mae(errors, 0) > pm.medae(errors, 0) + 1:
            return rng.sample(errors, CLAIMS)


class ReservingModel(Exam):
    """You are an analyst at a home insurer. When a water-damage claim is reported, a model
    predicts its final cost, and the claims team sets the case reserve from that prediction. The
    claims director wants to know whether to keep relying on it.

    Throughout, an error is the final cost **minus** the prediction, in thousands of dollars."""

    id = "costs"
    title = "Judging a claim-cost model"
    minutes = 50
    givens = {
        "observed": [24, 31, 18, 45, 27, 38, 22, 52, 29, 35],
        "predicted": [26, 28, 24, 25, 28, 33, 21, 44, 36, 31],
        "limit": 5,
        "most_allowed": 25,
        "simple": 160,
        "disputed": 40,
        "simple_rmse": 4,
        "disputed_rmse": 12,
        "simple_mae": 3,
        "disputed_mae": 9,
        "simple_later": 120,
        "disputed_later": 130,
        "disputed_mae_later": 9,
    }
    tasks = (
        Task(
            "A first look",
            "rmse",
            "Ten settled claims were kept out of the model's fitting.\n\n{claims}",
            ("bias", "direction", "mse", "rmse"),
        ),
        Task(
            "The typical miss",
            "mean-and-median",
            "The director finds squared errors hard to read, and asks how far off the same ten "
            "predictions usually are.",
            ("mae", "medae", "reading"),
        ),
        Task(
            "Reserves that fall short",
            "tail-severity",
            "A reserve that proves too low by **more than** {limit} thousand dollars must be "
            "reported to the board. The director will accept this on at most {most_allowed}% of "
            "claims. Use the same ten claims.",
            ("shortfall_rate", "mean_excess", "criterion"),
        ),
        Task(
            "The first full year",
            "pooling",
            "The model goes into use. After a year, the results by type of claim are:\n\n{year_1}",
            ("pooled_rmse", "disputed_percent"),
        ),
        Task(
            "The second year",
            "case-mix",
            "The insurer expands into a new region. The second year's results are:\n\n{year_2}",
            ("mae_1", "mae_2", "cause"),
        ),
        Task(
            "Your advice",
            "success-criteria",
            "The director sees only that the overall MAE rose, and wants to scrap the model.",
            ("advice_note",),
        ),
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        limit, short = rng.randint(4, 8), rng.randint(1, 5)
        errors = _skewed_errors(rng, limit, short)
        predicted = [rng.randint(28, 60) for _ in errors]
        simple_mae, disputed_mae = rng.randint(2, 4), rng.randint(8, 12)
        disputed, disputed_later = rng.choice([20, 30, 40, 50]), rng.choice([100, 110, 140, 150])
        return {
            "observed": [p + e for p, e in zip(predicted, errors, strict=True)],
            "predicted": predicted,
            "limit": limit,
            "most_allowed": 10 * short + rng.choice([-5, 5]),
            "simple": 200 - disputed,
            "disputed": disputed,
            "simple_mae": simple_mae,
            "disputed_mae": disputed_mae,
            "simple_rmse": simple_mae + rng.randint(1, 2),
            "disputed_rmse": disputed_mae + rng.randint(2, 5),
            "simple_later": 250 - disputed_later,
            "disputed_later": disputed_later,
            "disputed_mae_later": disputed_mae + rng.choice([0, 0, 2, 3]),
        }

    @property
    def errors(self) -> Value:
        return pm.errors(self.observed, self.predicted)

    @property
    def shortfalls(self) -> Value:
        return [error for error in self.errors if error > self.limit]

    @property
    def miscounts(self) -> dict[str, Value]:
        """The sizes that each mistake would report instead."""
        return {
            "at-least-for-greater": [error for error in self.errors if error >= self.limit],
            "two-sided-count": [size for size in sizes(self.errors) if size > self.limit],
        }

    @property
    def reported(self) -> Value:
        """The sizes that `shortfall_rate` counted, so that a miscount costs only once."""
        count = CLAIMS * self.shortfall_rate
        return next(
            (each for each in self.miscounts.values() if len(each) == count), self.shortfalls
        )

    @property
    def claims(self) -> str:
        rows = {"Final cost": self.observed, "Prediction": self.predicted}
        return table({"Claim": range(1, CLAIMS + 1), **rows})

    @property
    def year_1(self) -> str:
        return table(
            {
                "Year 1": ["Simple", "Disputed"],
                "Claims": [self.simple, self.disputed],
                "MAE": [self.simple_mae, self.disputed_mae],
                "RMSE": [self.simple_rmse, self.disputed_rmse],
            }
        )

    @property
    def year_2(self) -> str:
        claims, maes = [self.simple_later, self.disputed_later], self.maes_2
        return table({"Year 2": ["Simple", "Disputed"], "Claims": claims, "MAE": maes})

    @property
    def maes_2(self) -> Value:
        return [self.simple_mae, self.disputed_mae_later]

    @property
    def squares(self) -> Value:
        return [self.simple * self.simple_rmse**2, self.disputed * self.disputed_rmse**2]

    @property
    def finding(self) -> str:
        if self.cause == "mix":
            return "neither type's own MAE rose"
        return "their own MAE rose too, while that of simple claims did not"

    @number(
        "Find the mean error.",
        unit=UNIT,
        decimals=1,
        mistakes={
            "sign-flip": lambda p: -p.bias,
            "abs-for-signed": lambda p: pm.mae(p.errors, 0),
            "sum-not-mean": lambda p: sum(p.errors),
        },
    )
    def bias(self) -> Value:
        """The errors are {errors:signed}. They total {errors:total}; divide by 10."""
        return pm.bias(self.observed, self.predicted)

    @choice(
        "What does the mean error say about these ten reserves?",
        Option("low", "They were too low on average, as its sign shows.", "sign-flip"),
        Option("high", "They were too high on average, as its sign shows.", "sign-flip"),
        Option(
            "close",
            "They were each out by about that much, as its size shows.",
            why="Errors of opposite sign offset each other in the mean, so it is no typical size.",
        ),
    )
    def direction(self) -> str:
        """An error is cost minus prediction, so a positive one means too low a reserve."""
        return "low" if self.bias > 0 else "high"

    mse = mse_part("errors", unit="thousand dollars, squared", decimals=1)

    @number(
        "Find the RMSE.",
        unit=UNIT,
        decimals=2,
        mistakes={"no-square-root": lambda p: p.mse, "rmse-as-mae": lambda p: pm.mae(p.errors, 0)},
    )
    def rmse(self) -> Value:
        """The root of the MSE restores the units: √{mse}."""
        return sqrt(self.mse)

    mae = mae_part("errors", unit=UNIT, decimals=1)
    medae = medae_part("errors", unit=UNIT, decimals=1, marks=2)

    @choice(
        "Which summary should the director be given?",
        Option(
            "both", "Both, since the worst miss shows in the MAE and hardly at all in the MedAE."
        ),
        Option(
            "bound",
            "The MedAE, since it is the margin that every prediction came within.",
            mistake="median-as-bound",
        ),
        Option(
            "one",
            "The MAE, since it uses every claim and leaves the MedAE nothing to add.",
            mistake="one-metric-only",
        ),
        Option(
            "future",
            "Both, since next year's miss will lie between the MedAE and the MAE.",
            mistake="sample-as-guarantee",
        ),
    )
    def reading(self) -> str:
        """The MAE is {mae} and the MedAE {medae}. The gap is itself news: the sizes are skewed."""
        return "both"

    @number(
        "What proportion of the claims must be reported?",
        scale="share",
        decimals=2,
        mistakes={
            "at-least-for-greater": lambda p: Rational(
                len(p.miscounts["at-least-for-greater"]), CLAIMS
            ),
            "two-sided-count": lambda p: Rational(len(p.miscounts["two-sided-count"]), CLAIMS),
            "count-not-rate": lambda p: len(p.shortfalls),
        },
    )
    def shortfall_rate(self) -> Value:
        """The errors above +{limit} are {shortfalls}: {shortfalls:count} of 10."""
        return pm.exceedance(self.errors, 0, threshold=self.limit, side="under").rate

    @number(
        "Among the reported claims, how far beyond {limit} thousand is the shortfall, on average?",
        unit=UNIT,
        decimals=2,
        marks=2,
        mistakes={
            "magnitude-as-excess": lambda p: pm.weighted_mean(p.reported),
            "tail-divided-by-n": lambda p: p.mean_excess * len(p.reported) / CLAIMS,
        },
    )
    def mean_excess(self) -> Value:
        """Average the reported errors, and take off the threshold:
        ({shortfalls:sum}) / {shortfalls:count} − {limit}."""
        return pm.weighted_mean(self.reported) - self.limit

    @choice(
        "Does this sample meet the director's condition?",
        Option(
            "yes",
            "Yes, because the share reported is within what is allowed.",
            why="Compare your proportion with the percentage allowed.",
        ),
        Option(
            "no",
            "No, because the share reported is above what is allowed.",
            why="Compare your proportion with the percentage allowed.",
        ),
        Option(
            "rmse",
            "No, because the RMSE is above {limit} thousand dollars.",
            mistake="rmse-as-limit",
        ),
        Option(
            "net",
            "Yes, because the high reserves make up for the low ones.",
            mistake="errors-cancel",
        ),
    )
    def criterion(self) -> str:
        """{shortfall_rate:percent} against {most_allowed}%. Ten claims are thin evidence."""
        return "yes" if 100 * self.shortfall_rate <= self.most_allowed else "no"

    @number(
        "Find the RMSE of all the first year's claims.",
        unit=UNIT,
        decimals=2,
        marks=2,
        mistakes={
            "averaging-rmses": lambda p: pm.weighted_mean(
                [p.simple_rmse, p.disputed_rmse], [p.simple, p.disputed]
            ),
            "unweighted-groups": lambda p: pm.rmse([p.simple_rmse, p.disputed_rmse], 0),
            "no-square-root": lambda p: p.pooled_rmse**2,
        },
    )
    def pooled_rmse(self) -> Value:
        """Pool the squares, never the roots:
        √[({simple} × {simple_rmse}² + {disputed} × {disputed_rmse}²) / 200]."""
        return pm.pooled_rmse([self.simple, self.disputed], [self.simple_rmse, self.disputed_rmse])

    @number(
        "What percentage of that year's squared error came from disputed claims?",
        scale="percent",
        decimals=1,
        marks=2,
        mistakes={"case-share-as-error-share": lambda p: 100 * p.disputed / 200},
    )
    def disputed_percent(self) -> Value:
        """Each type supplies its claims × its RMSE²: 100 × {squares[1]} / ({squares:sum})."""
        return 100 * self.squares[1] / sum(self.squares)

    @number(
        "Find the overall MAE in year 1.",
        unit=UNIT,
        decimals=2,
        mistakes={"unweighted-groups": lambda p: (p.simple_mae + p.disputed_mae) / 2},
    )
    def mae_1(self) -> Value:
        """Weight each type's MAE by its claims:
        ({simple} × {simple_mae} + {disputed} × {disputed_mae}) / 200."""
        return pm.pooled_mae([self.simple, self.disputed], [self.simple_mae, self.disputed_mae])

    @number(
        "Find the overall MAE in year 2.",
        unit=UNIT,
        decimals=2,
        mistakes={
            "unweighted-groups": lambda p: sum(p.maes_2) / 2,
            "stale-mix": lambda p: pm.pooled_mae([p.simple, p.disputed], p.maes_2),
            "stale-total": lambda p: p.mae_2 * 250 / 200,
        },
    )
    def mae_2(self) -> Value:
        """Use this year's claims and this year's total:
        ({simple_later} × {simple_mae} + {disputed_later} × {disputed_mae_later}) / 250."""
        return pm.pooled_mae([self.simple_later, self.disputed_later], self.maes_2)

    @choice(
        "Why did the overall MAE rise?",
        Option(
            "mix",
            "More claims are disputed, and each type's own MAE held steady.",
            why="Compare each type's MAE with its own a year earlier.",
        ),
        Option(
            "both",
            "More claims are disputed, and their own MAE rose as well.",
            mistake="mix-as-deterioration",
        ),
        Option(
            "model",
            "The model got worse on both types, which lifts the whole.",
            mistake="mix-as-deterioration",
        ),
        Option(
            "count",
            "More claims were settled, and so there is more error to add up.",
            why="The MAE is a mean, so the number of claims doesn't move it.",
        ),
    )
    def cause(self) -> str:
        """Disputed claims grew from {disputed} of 200 to {disputed_later} of 250, and {finding}."""
        return "mix" if self.disputed_mae_later == self.disputed_mae else "both"

    advice_note = written(
        "Advise the director, in about five sentences and without formulas.",
        rubric=(
            "Says that disputed claims are a larger share, which raises the overall MAE by itself.",
            "Compares disputed claims with a year earlier, and finds that {finding}.",
            "Says that disputed claims carry more than their share of the error, and proposes work "
            "on them.",
            "Proposes to track large shortfalls as well as an average.",
            "Gives a limit of the evidence, such as that ten claims are few.",
        ),
        model="""These figures don't justify scrapping the model. Our average miss rose from
        {mae_1:.1f} to {mae_2:.1f} thousand dollars, but disputed claims, which are much harder to
        predict, are now a far larger share of our work, and {finding}. Disputed claims
        caused {disputed_percent:.0f}% of the first year's squared error, so I would work on those
        and have an adjuster review their reserves meanwhile. We should also track how often a
        reserve falls short by more than {limit} thousand dollars, which no average shows. That
        happened on {shortfalls:count} of our ten test claims, too few to give a reliable rate.""",
    )
