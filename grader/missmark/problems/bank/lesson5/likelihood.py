"""Derivations on the Poisson model: its offset, its best rate, and when it has none."""

from sympy import diff, exp, log

from missmark.problems import Option, Problem, Value, choice, formula


class WhatTheOffsetDoes(Problem):
    """A policy's claim count is Poisson with mean μ, where log μ = log x + eta. The coefficient of
    log x is fixed at 1. Type `exp(...)` for the exponential function."""

    id = "5.d2"
    title = "What the offset does"
    skill = "poisson-rate"
    symbols = {"x": "the exposure, above 0", "eta": "the linear predictor, without the offset"}
    positive = ("x",)
    hints = (
        "Undo the logarithm by taking exp of both sides.",
        "The exponential of a sum is a product. A rate is a count per unit of exposure.",
    )

    @formula("Write the expected count, μ.", mistakes={"dropped-offset": lambda p: exp(p.eta)})
    def expected_count(self) -> Value:
        """Take exp of both sides: μ = exp(log x) × exp(eta)."""
        return self.x * exp(self.eta)

    @formula(
        "Write the expected number of claims per unit of exposure.",
        mistakes={"dropped-offset": lambda p: p.x * exp(p.eta)},
    )
    def rate(self) -> Value:
        """Divide μ by x. The exposure cancels, so the linear predictor models the rate."""
        return self.expected_count / self.x


class ThePoissonRate(Problem):
    """The training rows have independent Poisson counts, and at least one claim among them. A row
    with exposure x has mean x·lam, so a count of y adds y·log(x·lam) − x·lam − log(y!) to the
    log-likelihood. Type `log(...)` for the natural logarithm."""

    id = "5.d3"
    title = "The maximum-likelihood rate"
    skill = "poisson-rate"
    symbols = {
        "Y": "the total training claims",
        "X": "the total training exposure",
        "lam": "the claim rate λ, above 0",
    }
    positive = ("Y", "X", "lam")
    hints = (
        "log(x·lam) = log x + log lam, and only the second piece involves the rate.",
        "When you add over the rows, the counts total Y and the exposures total X.",
        "At the peak the slope is zero. To get from the rate to β, undo the exponential.",
    )

    @formula(
        "Write the log-likelihood of all the rows. Split log(x·lam) into two logarithms, and drop "
        "every term that has no lam in it."
    )
    def log_likelihood(self) -> Value:
        """Each row leaves y·log(lam) − x·lam. Adding over the rows turns y into Y and x into X."""
        return self.Y * log(self.lam) - self.X * self.lam

    @formula("Differentiate it with respect to lam.")
    def score(self) -> Value:
        """The derivative of log(lam) is 1/lam, and that of lam is 1."""
        return diff(self.log_likelihood, self.lam)

    @formula(
        "Write the value of lam that maximises it.", mistakes={"inverted-rate": lambda p: p.X / p.Y}
    )
    def rate_mle(self) -> Value:
        """Set the slope to zero, so that Y/lam = X. The second derivative, −Y/lam², is negative,
        so this is the maximum."""
        return self.Y / self.X

    @formula(
        "The rate is exp(β). Write the maximum-likelihood estimate of β.",
        mistakes={"rate-as-intercept": lambda p: p.rate_mle},
    )
    def intercept_mle(self) -> Value:
        """Take the logarithm of the fitted rate, which exists because Y is above zero."""
        return log(self.rate_mle)


class TheZeroClaimBoundary(Problem):
    """An intercept-only Poisson model has the claim rate lam = exp(β), and a row with exposure x
    has mean x·lam. It is trained on independent rows that have exposure, but not a single claim."""

    id = "5.d4"
    title = "A training set with no claims"
    skill = "failed-fits-and-leaks"
    symbols = {"X": "the total training exposure, above 0", "lam": "the claim rate λ, above 0"}
    positive = ("X", "lam")
    hints = (
        "A Poisson count with mean μ is zero with probability exp(−μ).",
        "Multiply those probabilities over the rows, and take the logarithm.",
        "A peak needs a slope of zero. Which values can exp(β) take?",
    )

    @formula("Write the derivative of the log-likelihood with respect to lam.")
    def score(self) -> Value:
        """The chance of no claims at all is exp(−X·lam), so the log-likelihood is −X·lam."""
        return diff(-self.X * self.lam, self.lam)

    @choice(
        "What is the sign of that slope, for rates above zero?",
        Option(
            "negative", "Negative throughout, because a higher rate makes these data less likely."
        ),
        Option(
            "zero",
            "Zero throughout, because claim-free data say little about the rate.",
            why="Many years without a claim do say something about the rate.",
        ),
        Option(
            "turns",
            "Positive and then negative, because a likelihood has a peak.",
            why="Check whether your derivative depends on lam at all.",
        ),
        Option(
            "positive",
            "Positive throughout, because the exposure is above zero.",
            why="Would a claim-free record be more likely at a high rate, or at a low one?",
        ),
    )
    def slope_sign(self) -> str:
        """X is above zero, so −X is below zero whatever the rate."""
        return "negative"

    @choice(
        "What is the maximum-likelihood estimate of β?",
        Option("none", "There is none, because every finite β is beaten by another."),
        Option(
            "zero",
            "It is 0, because the claims divided by the exposure come to 0.",
            mistake="finite-zero-rate",
        ),
        Option(
            "software",
            "It is large and negative, because that is where software stops.",
            mistake="finite-zero-rate",
            why="Software stops when the gains become tiny, which need not be at a maximum.",
        ),
        Option(
            "flat",
            "There is none, because the likelihood is flat in β.",
            why="Compare the chance of no claims at a high rate and at a low one.",
        ),
    )
    def finite_mle(self) -> str:
        """Lowering β lowers the rate and raises the likelihood, without end."""
        return "none"

    @choice(
        "Suppose that the model is widened to allow lam = 0. What should that rate be called?",
        Option("boundary", "A boundary estimate, because it lies at the edge of the range."),
        Option(
            "ordinary",
            "An ordinary estimate, because it is still claims over exposure.",
            mistake="finite-zero-rate",
        ),
        Option(
            "proof",
            "The true rate, because the data show that claims don't occur.",
            why="A small positive rate also gives claim-free samples quite often.",
        ),
    )
    def zero_allowed(self) -> str:
        """At lam = 0 the data have probability 1, the most possible. But the slope is not zero
        there, and no finite β gives that rate."""
        return "boundary"
