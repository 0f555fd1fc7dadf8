"""The first half of the rating exam: planning the test, forecasting, and the deviance."""

import predmetrics as pm
from missmark.problems import Option, Part, Value, choice, number, numbers
from missmark.problems.bank.exams.rating_data import ThreeYears, by_cell, plus
from missmark.problems.bank.lesson6.cells import times
from missmark.problems.bank.lesson6.deviance import DEVIANCE_SLIPS, deviances, scores, substituted

FREQUENCY = "claims per vehicle-year"


def verdict_part(ask: str, reason: str, working: str, *traps: Option) -> Part:
    why = "Set the two plans' figures side by side again."
    plans = [
        Option(plan, f"The {plan} plan, because {reason}.", why=why)
        for plan in ("current", "proposed")
    ]
    return choice(ask, *plans, *traps, working=working)


class Forecasts(ThreeYears):
    @property
    def errors(self) -> dict[int, list[Value]]:
        predicted = {2: self.expected_2, 3: times(self.exposure_3, self.rates)}
        return {k: pm.errors(self.totals("claims", k), counts) for k, counts in predicted.items()}

    def mean_error(self, *years: int) -> Value:
        missed = sum(abs(error) for year in years for error in self.errors[year])
        return missed / sum(self.totals("exposure", *years))

    @property
    def first_written_out(self) -> str:
        return substituted(self.claims[:1], self.expected[:1]).removeprefix("- ")

    @property
    def deviances(self) -> list[Value]:
        return deviances(self, self.claims, self.expected)

    @choice(
        "A colleague would deal all three years' records into five folds at random. How would "
        "that serve as a guide to the proposed plan in year 4?",
        Option(
            "future",
            "Badly, because drift is hidden once a fit has seen the year that it predicts.",
        ),
        Option(
            "small",
            "Badly, because each fit would see just four-fifths of the records.",
            why="That makes a score slightly pessimistic, and is true of any five folds.",
        ),
        Option(
            "once",
            "Well, because each record would be outside the fit that predicts it.",
            mistake="random-folds-on-dependent-data",
        ),
        Option(
            "grouped",
            "Well, provided that each vehicle's records were kept in one fold.",
            mistake="wrong-split-for-use",
        ),
    )
    def design(self) -> str:
        """Year 4 will be priced from its past alone. Random folds, grouped or not, show each fit
        some of every year, and so hide any drift."""
        return "future"

    @choice(
        "Before validating, she would also {suggestion}. Would that bias the scores?",
        Option(
            "leaks",
            "Yes, because the held-out claims would help to shape the plan.",
            why="Ask whether any claim has a say in this step.",
        ),
        Option(
            "safe",
            "No, because the step is fixed without looking at the claims.",
            mistake="preprocessing-leakage",
        ),
        Option(
            "refit",
            "No, because the rates would be refitted in each of the folds.",
            mistake="preprocessing-leakage",
        ),
        Option(
            "any",
            "Yes, because the step would alter rows that are later held out.",
            why="A rule that is fixed without looking at the data can be applied to every row.",
        ),
    )
    def preparation(self) -> str:
        """A step leaks if it learns from the rows that will be scored. Boundaries chosen on the
        claims do, and boundaries laid down from outside don't."""
        return str(self.step)

    @numbers(
        "Find each territory's expected claims in year 2, when that year is held out.",
        unit="claims",
        decimals=1,
        mistakes={
            "trained-on-the-future": lambda p: times(p.exposure_2, p.fitted_to(1, 3)),
            "scoring-fitted-values": lambda p: times(p.exposure_2, p.fitted_to(1, 2)),
            "dropped-offset": lambda p: p.fitted_to(1),
        },
    )
    def expected_2(self) -> Value:
        """Only year 1 trains. Its frequencies are {fits[first]}; multiply by year 2's exposures."""
        return times(self.exposure_2, self.fitted_to(1))

    @numbers(
        "Find each territory's fitted frequency when year 3 is held out.",
        unit=FREQUENCY,
        decimals=3,
        mistakes={
            "scoring-fitted-values": lambda p: p.fitted_to(1, 2, 3),
            "train-on-held-out": lambda p: p.fitted_to(3),
            "mean-of-rates": lambda p: [r / 2 for r in plus(p.fitted_to(1), p.fitted_to(2))],
        },
    )
    def rates(self) -> Value:
        """Years 1 and 2 together have claims of {fits[claims]} on exposures of {fits[exposure]}."""
        return self.fitted_to(1, 2)

    @number(
        "Take each territory in each of years 2 and 3 as one row. Find the pooled mean absolute "
        "error in frequency of those six rows, weighted by exposure.",
        unit=FREQUENCY,
        decimals=4,
        marks=2,
        mistakes={"averaging-fold-means": lambda p: (p.mean_error(2) + p.mean_error(3)) / 2},
    )
    def pooled_error(self) -> Value:
        """Exposure times an error in frequency is the error in claims: {errors[2]:signed} in year 2
        and {errors[3]:signed} in year 3. Add their sizes, and divide once by
        {exposure_2:total} + {exposure:total}."""
        return self.mean_error(2, 3)

    @numbers(
        "Find the proposed plan's expected claims in cells 1 to 6.",
        unit="claims",
        decimals=1,
        mistakes={"whole-fold-exposure": lambda p: by_cell(times(p.exposure_3, p.rates))},
    )
    def expected(self) -> Value:
        """Multiply each cell's exposure by its territory's frequency ({rates})."""
        return times(self.exposure, by_cell(self.rates))

    @number(
        "Find its ratio of observed to expected claims, over all six cells.",
        decimals=2,
        mistakes={"inverted-ratio": lambda p: 1 / p.balance},
    )
    def balance(self) -> Value:
        """{claims:total} / {expected:total}."""
        return sum(self.claims) / sum(self.expected)

    @number(
        "Find its Poisson deviance in cell 1.",
        decimals=2,
        tolerance=0.03,
        mistakes={
            name: lambda p, slip=slip: scores(p.claims, p.expected, slip)[0]
            for name, slip in DEVIANCE_SLIPS.items()
        },
    )
    def first_deviance(self) -> Value:
        """2[y log(y/μ) − (y − μ)] = {first_written_out}."""
        return self.deviances[0]

    @number(
        "Find its total Poisson deviance.",
        decimals=1,
        tolerance=0.12,
        marks=2,
        mistakes={
            name: lambda p, slip=slip: sum(scores(p.claims, p.expected, slip))
            for name, slip in DEVIANCE_SLIPS.items()
        },
    )
    def deviance(self) -> Value:
        """The six cells give {deviances:.3f}."""
        return self.first_deviance + sum(self.deviances[1:])

    @verdict_part(
        "Under which plan were year 3's claims more probable?",
        "its deviance is the lower",
        "The proposed plan has {deviance:.1f}, and the current plan {current_deviance:.1f}.",
        Option(
            "levels",
            "The proposed plan, because it has more levels.",
            why="Extra parameters promise nothing on data that the fit has not seen.",
        ),
        Option(
            "nested",
            "Neither plan, because the two are not nested.",
            why="That matters for a significance test. Any two plans can be scored on one holdout.",
        ),
    )
    def likelier(self) -> str:
        return "proposed" if self.deviance < self.current_deviance else "current"
