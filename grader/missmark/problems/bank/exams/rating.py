"""A mock exam on lessons 5 and 6: one proposed rating plan, from its fit to a recommendation."""

from typing import Any

import predmetrics as pm
from missmark.problems import Option, Value, choice, number, numbers, written
from missmark.problems.bank.exams.rating_data import TERRITORIES, by_cell
from missmark.problems.bank.exams.rating_forecasts import FREQUENCY, Forecasts, verdict_part
from missmark.problems.bank.lesson6 import lorenz
from missmark.problems.bank.lesson6.cells import ascending, binned, over, untied
from missmark.problems.exams import Task


class RatingPlan(Forecasts):
    """You are the pricing actuary of an insurer of commercial vehicles. The **current plan**, which
    was set before year 1, rates on vehicle type alone. It predicts {current[0]} claims per
    vehicle-year for vans and {current[1]} for trucks.

    The **proposed plan** would rate on territory alone. It is a Poisson GLM of claim counts, with a
    log link and an offset of log exposure. You have three years of data, and must advise on the
    plan for pricing year 4. Exposure is in vehicle-years, and logarithms are natural.

    {history}

    {latest}"""

    id = "rating"
    title = "Validating a territory plan"
    minutes = 60
    advice = lorenz.COUNTED_ROWS
    tasks = (
        Task(
            "Planning the test",
            "realistic-folds",
            "Most vehicles are renewed from year to year, and claim frequency may be drifting.",
            ("design", "preparation"),
        ),
        Task(
            "Forecasting each year",
            "out-of-fold",
            "Leave the territories as they are, and validate the proposed plan with one fold for "
            "each year. Each fit uses all the data that a forecast of that year could have used. "
            "List territories in the order North, Central, South.",
            ("expected_2", "rates", "pooled_error"),
        ),
        Task(
            "Deviance",
            "poisson-deviance",
            "From here on, use only year 3's six cells, and your frequencies from 2(b) as the "
            "proposed plan. On those cells, the current plan's total Poisson deviance is "
            "{current_deviance:.1f}.",
            ("expected", "balance", "first_deviance", "deviance", "likelier"),
        ),
        Task(
            "Lift and the Gini index",
            "gini-index",
            "Cells with the same prediction form one block, whose claims are spread evenly over "
            f"its exposure. {lorenz.CONVENTION}",
            ("halves", "gini", "current_gini", "meaning"),
        ),
        Task(
            "Where the plans disagree",
            "double-lift",
            "The underwriters ask about the cells for which the proposed plan predicts **more** "
            "than the current one. Call these the *raised* cells.",
            ("ratios", "shares", "nearer"),
        ),
        Task(
            "Your advice",
            "realistic-folds",
            "The chief underwriter asks whether to replace the current plan with the proposed one.",
            ("advice_note",),
        ),
    )

    def acceptable(self) -> bool:
        """Whether the comparisons agree, both factors matter, and no answer is near 0 or 1."""
        if self.first_deviance < 0.2:
            return False
        if abs(self.balance - 1) < 0.06 or min(self.gini, self.current_gini) < 0.04:
            return False
        by_gini = "proposed" if self.gini > self.current_gini else "current"
        return bool(self.likelier == by_gini == self.nearer)

    @property
    def steps(self) -> dict[str, Any]:
        """Figures for the key's working."""
        curve = lorenz.corners(self.claims_3, self.rates, self.exposure_3)
        order = [k - 1 for k in ascending(self.rates)]
        return {
            "order": [TERRITORIES[k] for k in order],
            "x": [self.exposure_3[k] for k in order],
            "y": [self.claims_3[k] for k in order],
            "taken": 2500 - self.exposure_3[order[0]],
            "across": curve[0],
            "up": curve[1],
            "area": lorenz.area_under(*curve),
            "van_exposure": self.exposure[::2],
            "van_claims": self.claims[::2],
            "raised": self.raised(list(range(1, 7))),
            "in_raised": [sum(self.raised(each)) for each in self.series],
            "in_all": [sum(each) for each in self.series],
        }

    @property
    def series(self) -> list[list[Value]]:
        return [self.claims, self.current_expected, self.expected]

    def raised(self, column: list[Value]) -> list[Value]:
        return [value for value, ratio in zip(column, self.ratios, strict=True) if ratio > 1]

    @property
    def findings(self) -> dict[str, str]:
        wins = self.likelier == "proposed"
        return {
            "standing": "better" if wins else "worse",
            "level": "too few" if self.balance > 1 else "too many",
            "action": "adopt the proposed plan" if wins else "keep the current plan",
        }

    @numbers(
        "The proposed plan's quantile chart has two bins of equal exposure. Find the observed "
        "frequency in each, lower predicted risk first.",
        unit=FREQUENCY,
        decimals=3,
        marks=2,
        mistakes={
            "broken-ties": lambda p: binned(
                over(p.claims, p.exposure), untied(p.rate), p.exposure, 2
            ),
            "predicted-for-observed": lambda p: binned(p.rate, p.rate, p.exposure, 2),
        },
    )
    def halves(self) -> Value:
        """The blocks are the territories, in the order {steps[order]}. The first bin of 2500
        vehicle-years takes {steps[taken]} from the middle one, so it has {steps[y][0]} +
        {steps[y][1]} × {steps[taken]}/{steps[x][1]} claims. The second has the rest of the
        {claims:total}. Divide each by 2500."""
        return pm.binned_rates(self.claims, self.rate, exposure=self.exposure, bins=2)

    @number(
        "Find the proposed plan's Gini index.",
        decimals=3,
        marks=2,
        mistakes=lorenz.gini_slips("broken-ties"),
    )
    def gini(self) -> Value:
        """In the same order, the running shares are {steps[across]} of the exposure and
        {steps[up]:.4f} of the claims. The three trapezoids total {steps[area]:.4f}. Take twice
        that from 1."""
        return lorenz.gini(self.claims, self.rate, self.exposure)

    @property
    def rate(self) -> list[Value]:
        return by_cell(self.rates)

    @number(
        "Find the current plan's Gini index.",
        decimals=3,
        mistakes={
            "area-as-gini": lambda p: p.current_gini / 2,
            "area-under-as-gini": lambda p: (1 - p.current_gini) / 2,
            "reversed-order": lambda p: -p.current_gini,
        },
    )
    def current_gini(self) -> Value:
        """Vans come first, and the curve has one corner. With two blocks, the trapezoids reduce to
        the first one's share of the exposure less its share of the claims:
        {steps[van_exposure]:total}/{exposure:total} − {steps[van_claims]:total}/{claims:total}."""
        return lorenz.gini(self.claims, self.current * 3, self.exposure)

    @choice(
        "What does the higher of the two indices show about its plan?",
        Option("order", "It does better at sorting the exposure from low risk to high risk."),
        Option(
            "total",
            "It is nearer to the observed total of the claims.",
            mistake="ranking-as-calibration",
        ),
        Option(
            "cells",
            "It is nearer to the observed frequency in most cells.",
            mistake="ranking-as-calibration",
        ),
        Option(
            "spread",
            "It has the wider range of predicted frequencies.",
            mistake="predicted-for-observed",
        ),
    )
    def meaning(self) -> str:
        """The predictions only set the order. Doubling them all would leave the index unchanged."""
        return "order"

    @numbers(
        "Find the sort ratio, proposed over current, for cells 1 to 6.",
        decimals=2,
        mistakes={
            "reversed-order": lambda p: over(p.current * 3, p.rate),
            "sorted-by-difference": lambda p: pm.errors(p.rate, p.current * 3),
        },
    )
    def ratios(self) -> Value:
        """Divide each cell's territory frequency by its vehicle type's current frequency."""
        return over(self.rate, self.current * 3)

    @numbers(
        "To set the overall level aside, find the raised cells' share of the claims in all six "
        "cells. Do so three times: for the observed claims, for those that the current plan "
        "expects, and for those that the proposed plan expects.",
        scale="share",
        decimals=3,
        marks=2,
        mistakes={
            "level-as-segmentation": lambda p: [sum(p.raised(s)) / sum(p.claims) for s in p.series]
        },
    )
    def shares(self) -> Value:
        """The raised cells are {steps[raised]}. Their observed, current and proposed claims are
        {steps[in_raised]}. Divide by the totals for all six cells: {steps[in_all]}."""
        return [sum(self.raised(each)) / sum(each) for each in self.series]

    @verdict_part(
        "Which plan do these shares favour?",
        "its share is nearer the observed one",
        "Observed {shares[0]:.3f}, against {shares[1]:.3f} (current) and {shares[2]:.3f} "
        "(proposed).",
        Option(
            "larger",
            "The proposed plan, because its share is the larger of the two.",
            why="The raised cells were chosen to make that so. Only the claims can decide.",
        ),
        Option(
            "total",
            "The current plan, because its total is nearer the observed one.",
            mistake="level-as-segmentation",
        ),
    )
    def nearer(self) -> str:
        observed, current, proposed = self.shares
        return "proposed" if abs(proposed - observed) < abs(current - observed) else "current"

    advice_note = written(
        "Advise the chief underwriter, in about five sentences and without formulas.",
        rubric=(
            "Says that the plans were compared on a later year that neither was fitted to.",
            "Says that the proposed plan did {findings[standing]}, citing at least two of the "
            "deviance, the Gini index and the raised cells.",
            "Says that the proposed plan expected {findings[level]} claims, and treats that as a "
            "matter of base rate or trend, apart from how it sorts risks.",
            "Recommends an action that follows: {findings[action]}, or test a plan with both "
            "factors before changing.",
            "Gives a limit of the evidence, such as one test year, or frequency without severity.",
        ),
        model="""Of these two, I would {findings[action]}. We compared them on year 3, which neither
        had seen, and rating by territory did {findings[standing]} than rating by vehicle type: its
        deviance, where lower is better, was {deviance:.0f} against {current_deviance:.0f}, and its
        Gini index, where higher is better, was {gini:.2f} against {current_gini:.2f}. The
        territory plan expected {findings[level]} claims, with the observed total at {balance:.2f}
        times its forecast, so its base rate would need an allowance for trend. Each factor
        separates risks to some degree, so our next step should be to test a plan with both. This is
        one year's evidence, and it says nothing about the size of claims.""",
    )
