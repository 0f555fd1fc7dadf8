"""The pooled MSE, taken apart into each group's spread and bias."""

from missmark.problems import Option, Problem, Value, choice, formula, number


class SpreadPlusBias(Problem):
    """Every case belongs to one of two groups. A residual e in group 1 is that group's mean plus a
    deviation from it, e = m1 + (e − m1), and likewise in group 2. Each variance divides by its
    group's own number of cases."""

    id = "4.d2"
    title = "Pooled MSE as spread plus bias"
    skill = "offsetting-biases"
    symbols = {
        "w1": "group 1's share of the cases",
        "w2": "group 2's share",
        "m1": "group 1's mean residual",
        "m2": "group 2's mean residual",
        "v1": "the variance of group 1's residuals",
        "v2": "the variance of group 2's",
    }
    positive = ("w1", "w2", "v1", "v2")
    relations = {"w2": "1 - w1"}
    hints = (
        "Expand the square: e² = m1² + 2·m1·(e − m1) + (e − m1)². Average each term over group 1.",
        "m1 is the same for every case in the group, so it comes outside the average. What is the "
        "average of e − m1?",
        "Find each group's MSE first. Then pool the MSEs as you would any others.",
    )

    @number("Squaring gives the cross term 2·m1·(e − m1). What is its average over group 1?")
    def cross_term(self) -> Value:
        """It is 2·m1 times the average of e − m1, and that average is m1 − m1."""
        return 0

    @choice(
        "Which fact settles the value of that average?",
        Option("deviations", "Deviations from a mean, being measured from it, add up to zero."),
        Option(
            "unbiased",
            "A fitted model's residuals total zero within each of its groups.",
            why="A group's mean residual can be anything. The result must hold whatever m1 is.",
        ),
        Option(
            "symmetric",
            "A group's residuals lie symmetrically about their mean.",
            why="No shape is assumed. Try the skewed residuals 1, 1 and 7.",
        ),
        Option(
            "offset",
            "The two groups' mean residuals are equal and opposite.",
            why="The average is over group 1 alone, so group 2 plays no part.",
        ),
    )
    def why_zero(self) -> str:
        """The residuals total m1 times their number, and taking m1 from each removes just that."""
        return "deviations"

    @formula(
        "Write group 1's MSE.",
        mistakes={"unsquared-term": lambda p: p.v1 + p.m1, "spread-as-rmse": lambda p: p.v1},
    )
    def group_mse(self) -> Value:
        """The squared deviations average to v1, the cross term to 0, and m1² is a constant."""
        return self.v1 + self.m1**2

    @formula(
        "Write the pooled MSE.",
        mistakes={
            "errors-cancel": lambda p: p.w1 * p.v1 + p.w2 * p.v2 + (p.w1 * p.m1 + p.w2 * p.m2) ** 2,
            "unweighted-groups": lambda p: (p.v1 + p.m1**2 + p.v2 + p.m2**2) / 2,
        },
    )
    def pooled_mse(self) -> Value:
        """Group 2's MSE has the same form. Weight each by its share of the cases."""
        second = self.group_mse.xreplace({self.v1: self.v2, self.m1: self.m2})
        return self.w1 * self.group_mse + self.w2 * second

    @choice(
        "Can biases of opposite sign cancel in the overall mean residual?",
        Option("yes", "Yes, because each group's mean enters with its own sign."),
        Option(
            "shares",
            "No, because each group's mean enters with a positive weight.",
            why="The shares are positive, but what about the means that they multiply?",
        ),
        Option(
            "equal",
            "Yes, provided that the two groups are of the same size.",
            why="Try shares of 1/4 and 3/4 with means of +3 and −1.",
        ),
        Option(
            "sizes",
            "No, because each group's mean enters by its size alone.",
            mistake="abs-for-signed",
        ),
    )
    def cancel_in_mean(self) -> str:
        """The overall mean is w1·m1 + w2·m2, which is zero whenever w1·m1 = −w2·m2."""
        return "yes"

    @choice(
        "What do such biases do to the pooled MSE?",
        Option("no", "They raise it, because it adds the squares of the biases."),
        Option(
            "yes", "They cancel in it, because it squares only their net.", mistake="errors-cancel"
        ),
        Option(
            "spread",
            "They leave it alone, because it adds only the variances.",
            mistake="spread-as-rmse",
        ),
    )
    def cancel_in_mse(self) -> str:
        """The biases add w1·m1² + w2·m2², which is zero only if both groups are unbiased."""
        return "no"
