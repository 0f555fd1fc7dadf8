"""Lesson 6's derivations."""

from sympy import diff, log

from missmark.problems import Option, Problem, Value, choice, formula
from missmark.problems.bank.lesson6 import lorenz


class TheBestBaseRate(Problem):
    """A row with y claims, where μ were expected, has deviance 2[y·log(y/μ) − (y − μ)]. You
    multiply every one of a plan's predictions by the same factor c, as a change of base rate would.
    Type `log(...)` for the natural logarithm."""

    id = "6.d1"
    title = "The base rate that deviance prefers"
    skill = "poisson-deviance"
    symbols = {
        "Y": "the total observed claims, above 0",
        "M": "the total expected claims before the change",
        "c": "the factor, above 0",
    }
    positive = ("Y", "M", "c")
    advice = {"inverted-rate": "If the plan expects too few claims, should c be above 1 or below?"}
    hints = (
        "Write one row's deviance with c·μ in place of μ, and subtract its old deviance.",
        "log(y/(c·μ)) = log(y/μ) − log c, so the awkward logarithm cancels.",
        "Adding over the rows turns y into Y and μ into M. At the minimum the slope is zero.",
    )

    @formula(
        "Write the change in the total deviance, new minus old.",
        mistakes={
            "half-deviance": lambda p: p.change / 2,
            "log-term-only": lambda p: -2 * p.Y * log(p.c),
        },
    )
    def change(self) -> Value:
        """One row changes by 2[−y·log c + (c − 1)μ]. Add over the rows."""
        return 2 * ((self.c - 1) * self.M - self.Y * log(self.c))

    @formula("Differentiate the change with respect to c.")
    def slope(self) -> Value:
        """The derivative of c − 1 is 1, and that of log c is 1/c."""
        return diff(self.change, self.c)

    @formula(
        "Write the factor that makes the deviance least.",
        mistakes={"inverted-rate": lambda p: p.M / p.Y},
    )
    def best_factor(self) -> Value:
        """The slope rises with c, and is zero when c·M = Y. So the deviance is least when the
        plan expects as many claims as were observed."""
        return self.Y / self.M


class TheGiniOfTwoClasses(Problem):
    """A plan has two classes, and rates the first as the safer. {convention}"""

    id = "6.d2"
    title = "The Gini index of two classes"
    skill = "gini-index"
    convention = lorenz.CONVENTION
    symbols = {
        "w": "the first class's share of the exposure",
        "q": "its share of the observed claims",
        "r": "the second class's observed frequency divided by the first's",
    }
    positive = ("w", "q", "r")
    hints = (
        "Sketch the curve. It has one corner between (0, 0) and (1, 1).",
        "Under it lie a triangle of width w and a trapezoid of width 1 − w.",
        "Give the first class a frequency of 1. How many claims does each class then have?",
    )

    @formula(
        "Write the area under the Lorenz curve, in terms of w and q.",
        mistakes={
            "rectangles-for-trapezoids": lambda p: lorenz.area_of_rectangles([p.w, 1], [p.q, 1])
        },
    )
    def area(self) -> Value:
        """The triangle has area w·q/2, and the trapezoid (1 − w)(q + 1)/2."""
        return lorenz.area_under([self.w, 1], [self.q, 1]).expand()

    @formula(
        "Write the Gini index, in terms of w and q.",
        mistakes={"area-as-gini": lambda p: p.gini / 2, "reversed-order": lambda p: -p.gini},
    )
    def gini(self) -> Value:
        """Take twice the area from 1. What is left is the corner's distance below the diagonal."""
        return 1 - 2 * self.area

    @formula("Write the Gini index again, in terms of w and r.")
    def gini_from_relativity(self) -> Value:
        """The classes' claims are in the ratio w to (1 − w)r, so q = w / (w + (1 − w)r). The
        index depends on the mix w as well as on r, so it varies between portfolios even when the
        plan is exactly right."""
        return self.gini.subs(self.q, self.w / (self.w + (1 - self.w) * self.r))


class HowMuchRandomFoldsLeak(Problem):
    """A customer has several rows. Each row is put in one of the folds at random, with equal
    chances and independently of the other rows. One of the customer's rows is now being predicted,
    so its fold is held out."""

    id = "6.d3"
    title = "How much random folds leak"
    skill = "realistic-folds"
    symbols = {"m": "the customer's number of rows", "K": "the number of folds"}
    positive = integer = ("m", "K")
    hints = (
        "The row being predicted is held out for certain. How many other rows are there?",
        "Another row stays out of training only by landing in that very same fold.",
        "Find the chance that all of the other rows do so, and take it from 1.",
    )
    advice = {
        "scoring-fitted-values": "The row being predicted is held out for certain, so it is not "
        "one of the rows that may train."
    }

    @formula(
        "Write the expected number of the customer's rows in the training set.",
        mistakes={
            "train-on-held-out": lambda p: (p.m - 1) / p.K,
            "scoring-fitted-values": lambda p: p.m * (1 - 1 / p.K),
        },
    )
    def rows_in_training(self) -> Value:
        """Each of the other m − 1 rows trains unless it shares the held-out fold, which has a
        chance of 1/K."""
        return (self.m - 1) * (1 - 1 / self.K)

    @formula(
        "Write the probability that the fit has seen this customer at all.",
        mistakes={
            "opposite-event": lambda p: p.K ** (1 - p.m),
            "scoring-fitted-values": lambda p: 1 - p.K**-p.m,
        },
    )
    def seen(self) -> Value:
        """The customer is unseen only if all m − 1 other rows share the held-out fold, with
        probability (1/K)^(m − 1). For three rows and five folds, 96% are seen."""
        return 1 - self.K ** (1 - self.m)

    @choice(
        "The plan is meant for new customers. What would using more folds do to the leak?",
        Option("worse", "Widen it, because more of the customer's rows would train."),
        Option(
            "smaller",
            "Narrow it, because each of the held-out folds would be smaller.",
            mistake="random-folds-on-dependent-data",
        ),
        Option(
            "averaged",
            "Dilute it, because it would average out over more fits.",
            mistake="random-folds-on-dependent-data",
        ),
        Option(
            "same",
            "Leave it, because the customer has the same number of rows.",
            why="See what happens to your two formulas as K grows.",
        ),
    )
    def more_folds(self) -> str:
        """Both formulas rise with K. Only keeping the customer's rows together makes them zero."""
        return "worse"
