"""Problems on training sets that can give no estimate."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Option, Problem, Value, choice, number, table
from missmark.problems.bank.lesson5.splits import tells_mistakes_apart


class FewClaimsOrNone(Problem):
    """In one round of cross-validation, an intercept-only Poisson model is fitted with a log link
    and an offset of log exposure, so that its claim rate is exp(β).

    {totals}"""

    id = "5.c5"
    title = "Is there an estimate?"
    skill = "failed-fits-and-leaks"
    givens = {"train_count": 0, "train_exposure": 40, "held_out_count": 2, "held_out_exposure": 10}
    hints = (
        "Only one of the two columns enters the likelihood. Which?",
        "With Y training claims on exposure X, the log-likelihood at rate λ is Y·log λ − X·λ.",
        "Put in the numbers and sketch it for λ above 0. Does it ever turn round?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        claims, exposure = rng.randint(1, 3), rng.randint(5, 30)
        train, held_out = rng.choice([(0, claims), (claims, 0)])
        return {
            "train_count": train,
            "train_exposure": exposure * rng.choice([2, 3, 4]),
            "held_out_count": held_out,
            "held_out_exposure": exposure,
        }

    @property
    def totals(self) -> str:
        return table(
            {
                "": ["Training set", "Held-out fold"],
                "Claims": [self.train_count, self.held_out_count],
                "Exposure (policy-years)": [self.train_exposure, self.held_out_exposure],
            }
        )

    @property
    def shape(self) -> str:
        if self.train_count:
            return "is positive at low rates and negative at high ones, so there is a peak"
        return "is negative at every rate, so a lower rate always fits better"

    @property
    def summit(self) -> str:
        if self.train_count:
            ratio = f"{self.train_count}/{self.train_exposure}"
            return f"The slope is zero at λ = {ratio}, which is above zero, so β = log({ratio})."
        return "The likelihood climbs as λ falls towards 0, and exp(β) never gets there."

    @choice(
        "Does β have a finite maximum-likelihood estimate in this round?",
        Option(
            "peak",
            "Yes, because the likelihood rises and then falls as β increases.",
            why="Write down the slope of the training log-likelihood. Does it change sign?",
        ),
        Option(
            "edge",
            "No, because the likelihood keeps on rising as β decreases.",
            why="Write down the slope of the training log-likelihood. Does it change sign?",
        ),
        Option(
            "any",
            "Yes, because a rate of zero is exp(β) for some finite β.",
            mistake="finite-zero-rate",
        ),
        Option(
            "both",
            "No, because the likelihood needs claims in both of the columns.",
            why="The held-out fold plays no part in the fit, whatever it contains.",
        ),
        mistakes={"finite-zero-rate": lambda p: None if p.train_count else "peak"},
    )
    def finite_mle(self) -> str:
        """Only the training set counts. In terms of the rate λ, the log-likelihood's slope is
        {train_count}/λ − {train_exposure}. That {shape}."""
        return "peak" if self.train_count else "edge"

    @choice(
        "Where does the likelihood reach, or approach, its highest value?",
        Option(
            "zero",
            "In the limit, as β falls and takes the rate towards zero.",
            why="Ask how likely the training claims would be at a rate of almost zero.",
        ),
        Option("ratio", "At a finite β, set by the training claims and exposure."),
        Option(
            "origin",
            "At β = 0, where the intercept leaves the offset as it is.",
            why="β = 0 means a rate of exp(0) = 1 claim per policy-year.",
        ),
        Option(
            "all",
            "At a finite β, set by the two columns added together.",
            mistake="scoring-fitted-values",
        ),
        mistakes={"finite-zero-rate": lambda p: None if p.train_count else "ratio"},
    )
    def supremum(self) -> str:
        """{summit}"""
        return "ratio" if self.train_count else "zero"


class MonthsAndAMissingLevel(Problem):
    """A Poisson model has a log link, an offset of log exposure and vehicle type as its only
    rating factor. One round of cross-validation has this training set.

    {totals}

    The held-out fold includes a {vehicles[0]} that was insured for {months} months, and a
    {vehicles[2]} that was insured for a year."""

    id = "5.c7"
    title = "Two awkward policies"
    skill = "failed-fits-and-leaks"
    givens = {
        "vehicles": ["van", "car", "motorcycle"],
        "counts": [18, 22],
        "exposures": [60, 190],
        "months": 9,
    }
    hints = (
        "Each vehicle type gets its rate from its own column alone.",
        "The rate is per vehicle-year. How many years are {months} months?",
        "Try writing claims over exposure for the {vehicles[2]}. What goes on the top and bottom?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = rng.choice([50, 75, 100, 150])
        return {
            "vehicles": rng.sample(["van", "car", "motorcycle", "truck", "taxi"], 3),
            "counts": [exposure * rng.randint(2, 9) // 25, rng.randint(10, 40)],
            "exposures": [exposure, rng.choice([250, 400]) - exposure],
            "months": rng.choice([3, 6, 9, 18]),
        }

    def acceptable(self) -> bool:
        return tells_mistakes_apart(self, "rate", "expected_count")

    @property
    def totals(self) -> str:
        columns = zip(self.vehicles, self.counts, self.exposures, strict=False)
        names, counts, exposures = zip(*sorted(columns), strict=True)
        types = [name.capitalize() for name in names]
        return table({"Vehicle": types, "Claims": counts, "Exposure (vehicle-years)": exposures})

    @number(
        "Find the fitted rate for a {vehicles[0]}.",
        unit="claims per vehicle-year",
        decimals=3,
        mistakes={
            "ignored-factor": lambda p: pm.poisson_rate(p.counts, p.exposures),
            "inverted-rate": lambda p: p.exposures[0] / p.counts[0],
        },
    )
    def rate(self) -> Value:
        """That type's claims over that type's exposure: {counts[0]} / {exposures[0]}."""
        return pm.poisson_rate(self.counts[:1], self.exposures[:1])

    @number(
        "Find the held-out {vehicles[0]}'s expected claim count.",
        unit="claims",
        decimals=3,
        mistakes={
            "mixed-exposure-units": lambda p: p.months * p.rate,
            "dropped-offset": lambda p: p.rate,
        },
    )
    def expected_count(self) -> Value:
        """Turn the months into years first: ({months} / 12) × {rate}."""
        return self.months / 12 * self.rate

    @choice(
        "What does this fit say about the held-out {vehicles[2]}?",
        Option(
            "none",
            "It gives no estimate, so the policy should be reported as one that was not predicted.",
        ),
        Option(
            "zero",
            "It gives a rate of zero, as training shows no claims for that type.",
            mistake="unseen-level",
        ),
        Option(
            "base",
            "It gives the base level's rate, as an absent effect counts as zero.",
            mistake="unseen-level",
        ),
        Option(
            "drop",
            "It gives no rate, so that type is left out of the score without comment.",
            why="A score that silently skips the hard cases describes an easier portfolio.",
        ),
    )
    def missing_level(self) -> str:
        """No {vehicles[2]} is in the training set, so its claims over exposure would be 0/0. Any
        rate for it would come from a fallback rule, and none was stated."""
        return "none"
