"""Lesson 1: what an RMSE can be trusted to say, and how to report one."""

from random import Random
from typing import Any

from missmark.problems import Option, Problem, Value, choice, number, table, written
from missmark.problems.bank.asking import situation, unless_right, with_situation

FLU_INPUTS = {
    "no": (
        "that week's recorded temperatures",
        "In use, the model would have only a weather forecast. The test must give it the same.",
    ),
    "held-out": (
        "the previous week's recorded temperatures",
        "Last week's temperatures are known on the Monday, so the test matches real use.",
    ),
}


class ReviewAReport(Problem):
    """You are reviewing a health service's report on its forecasts. It opens with the RMSE of
    daily visits at two sites. Each site's baseline repeats the count from a week earlier, and is
    scored on the same days as its model.

    {data}"""

    id = "1.c5"
    title = "Reviewing a report"
    skill = "trusting-rmse"
    # Each pair is the model's RMSE, then the baseline's.
    givens = {"clinic": [3, 4], "hospital": [18, 30], "flu_key": "no"}
    hints = (
        "Dividing a model's RMSE by its own baseline's cancels the scale. Below 1 is a gain.",
        "For each result, ask what exactly was scored, in which units, and what was known when.",
        "A conclusion can be right while its reason is wrong. Test both halves of each option.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        small, large = rng.choice([4, 5, 8]), rng.choice([20, 25, 40, 50])
        drawn = {
            "clinic": [rng.randint(small // 2, small - 1), small],
            "hospital": [rng.randint(large // 2, large - 2), large],
        }
        return with_situation(drawn, "flu_key", FLU_INPUTS)

    def acceptable(self) -> bool:
        return bool(abs(self.clinic_ratio - self.hospital_ratio) >= 0.05)

    @property
    def data(self) -> str:
        return table(
            {
                "RMSE (visits a day)": ["Model", "Baseline"],
                "Small clinic": self.clinic,
                "City hospital": self.hospital,
            }
        )

    @number(
        "Divide the clinic model's RMSE by its baseline's.",
        decimals=2,
        mistakes={
            "inverted-ratio": lambda p: 1 / p.clinic_ratio,
            "ratio-of-mses": lambda p: p.clinic_ratio**2,
            "gap-for-ratio": lambda p: unless_right(abs(1 - p.clinic_ratio), p.clinic_ratio),
            "cross-scale-comparison": lambda p: p.clinic[0] / p.hospital[1],
        },
    )
    def clinic_ratio(self) -> Value:
        """The units cancel: {clinic[0]} / {clinic[1]}."""
        return self.clinic[0] / self.clinic[1]

    @number(
        "Divide the hospital model's RMSE by its baseline's.",
        decimals=2,
        mistakes={
            "inverted-ratio": lambda p: 1 / p.hospital_ratio,
            "ratio-of-mses": lambda p: p.hospital_ratio**2,
            "gap-for-ratio": lambda p: unless_right(abs(1 - p.hospital_ratio), p.hospital_ratio),
            "cross-scale-comparison": lambda p: p.hospital[0] / p.clinic[1],
        },
    )
    def hospital_ratio(self) -> Value:
        """Likewise: {hospital[0]} / {hospital[1]}."""
        return self.hospital[0] / self.hospital[1]

    @choice(
        "The report ranks the two models. Allowing for scale, which gains more on its baseline?",
        Option(
            "clinic",
            "The clinic's, because it leaves the smaller share of its baseline's RMSE.",
            why="Set your two ratios side by side.",
        ),
        Option(
            "hospital",
            "The hospital's, because it leaves the smaller share of its baseline's RMSE.",
            why="Set your two ratios side by side.",
        ),
        Option(
            "raw",
            "The clinic's, because it misses by the smaller number of visits on a day.",
            mistake="cross-scale-comparison",
        ),
        Option(
            "difference",
            "The hospital's, because it takes the larger number off its baseline's RMSE.",
            mistake="cross-scale-comparison",
        ),
    )
    def ranking(self) -> str:
        """The clinic's ratio is {clinic_ratio} and the hospital's {hospital_ratio}. Raw RMSEs, and
        differences between them, mostly reflect the size of the site."""
        return "clinic" if self.clinic_ratio < self.hospital_ratio else "hospital"

    flu = situation("flu_key", FLU_INPUTS)

    @choice(
        "A flu forecast, issued each Monday for the week ahead, was tested on weeks that it had "
        "not seen, with {flu.words} as an input. What should you make of its RMSE?",
        Option(
            "no",
            "Distrust it, because the test used facts that would come too late.",
            why="Stand on the Monday. Is that input to hand?",
        ),
        Option(
            "held-out",
            "Trust it, because the test gave the model what it would have in use.",
            mistake="forecast-leakage",
        ),
        Option(
            "accurate",
            "Trust it, because a more accurate input makes for a fairer test.",
            mistake="forecast-leakage",
        ),
        Option(
            "units",
            "Distrust it, because the input and the outcome differ in units.",
            why="A model's inputs may be in any units. Only the errors must share one.",
        ),
    )
    def flu_test(self) -> str:
        """{flu.reason}"""
        return str(self.flu_key)

    @choice(
        "A model of the logarithm of cost has an RMSE of 0.4. How do you get its RMSE in dollars?",
        Option("rescore", "Turn the predictions back into dollars, and then score them afresh."),
        Option(
            "exp",
            "Turn the score back into dollars, by taking the exponential of 0.4.",
            mistake="transformed-as-original",
        ),
        Option(
            "same",
            "Keep the 0.4, as an RMSE always has the units of the outcome.",
            mistake="transformed-as-original",
        ),
        Option(
            "percent",
            "Take 40% of the mean cost, and quote that many dollars.",
            mistake="rmse-as-percent",
        ),
    )
    def log_costs(self) -> str:
        """One error in logs is a few dollars on a small bill and thousands on a large one, so the
        score alone can't be converted."""
        return "rescore"

    @choice(
        "A length-of-stay model was scored using the days so far for patients still in hospital. "
        "How should those patients be treated?",
        Option(
            "censored", "As stays of at least the days so far, by a score that allows for that."
        ),
        Option(
            "complete",
            "As stays of that length, so that the score covers every stay.",
            mistake="censored-as-observed",
        ),
        Option(
            "drop",
            "As stays of no known length, so that the score leaves them out.",
            why="Think about which stays are the likeliest to be unfinished, and so to be lost.",
        ),
    )
    def open_stays(self) -> str:
        """The days so far are only a lower limit, and dropping those patients loses the long stays.
        Score a question such as "home by day 10?" with a method that allows for censoring."""
        return "censored"

    @choice(
        "A new cost forecast has a lower RMSE on fresh data, so the report says that money will "
        "be better allocated. How strong is that argument?",
        Option("no", "Weak, because a better allocation depends on value as well as on costs."),
        Option(
            "closer",
            "Strong, because a lower RMSE on costs means better choices.",
            mistake="accuracy-as-value",
        ),
        Option(
            "fresh",
            "Strong, because the lower RMSE was measured on fresh data.",
            mistake="accuracy-as-value",
        ),
        Option(
            "mae",
            "Weak, because a lower MAE on costs is what shows a saving.",
            mistake="accuracy-as-value",
        ),
    )
    def allocation(self) -> str:
        """A closer forecast may leave every choice as it was. Value for money depends on costs and
        benefits together."""
        return "no"


class AdviseOnAForecast(Problem):
    """A ward staffs as many beds each day as it expects to fill, and running short is worse than
    having beds to spare. A new model for that forecast was tested on {days} summer days that
    played no part in building it. With errors taken as predicted minus observed, its RMSE was
    {rmse} beds, its MAE {mae} beds and its mean error {bias:signed} beds. The present method had
    an RMSE of {present} beds on the same days."""

    id = "1.r1"
    title = "Should the ward switch forecasts?"
    skill = "trusting-rmse"
    givens = {"days": 60, "rmse": 4.5, "mae": 3.2, "bias": -2, "present": 6}
    hints = (
        "Lead with your advice. Then give the comparison that supports it, with units.",
        "Put the mean error into words: too many beds, or too few? Which hurts this ward more?",
        "End with something that this test can't show, and what you would check next.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        tenths = rng.randint(40, 60)
        return {
            "days": rng.choice([45, 60, 75, 90]),
            "rmse": tenths / 10,
            "mae": (tenths - rng.randint(9, 13)) / 10,
            "bias": rng.choice([-2, -1.5, 1.5, 2]),
            "present": (tenths + rng.choice([-12, -8, 10, 15, 20])) / 10,
        }

    @property
    def verdict(self) -> str:
        if self.rmse < self.present:
            return "trial the new model beside the present method"
        return "keep the present method for now"

    @property
    def lean(self) -> str:
        return "high" if self.bias > 0 else "low"

    @property
    def bias_size(self) -> Value:
        return abs(self.bias)

    @property
    def consequence(self) -> str:
        if self.bias > 0:
            return "tends to leave spare beds, the less harmful way to miss"
        return "tends to leave the ward short of beds, the more harmful way to miss"

    recommendation = written(
        "In four or five sentences, advise the ward's manager, who is not a statistician.",
        rubric=(
            "Compares the RMSEs of {rmse} and {present}, in beds, on the same {days} unseen days, "
            "and does not call either a percentage or an average miss.",
            "Says that the new model runs {lean}, by {bias_size} beds on average, and that this "
            "{consequence}.",
            "Names a limit of the evidence, such as summer days only, or that RMSE treats "
            "shortages and spare beds alike.",
            "Gives clear advice that follows from the figures, such as to {verdict}, with one "
            "further check.",
        ),
        model=(
            "I recommend that we {verdict}. On {days} days that it had not seen, the new model's "
            "RMSE, a measure that stresses big misses, was {rmse} beds against the present "
            "method's {present}, and its average miss was {mae} beds. It runs {lean} by "
            "{bias_size} beds on average, which {consequence}. The test covered only summer, and "
            "RMSE counts a shortage and a spare bed alike. Before a final decision, I would "
            "compare both methods on winter days, counting how often each would have left us short."
        ),
    )
