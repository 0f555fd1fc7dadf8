"""What a rare event does to accuracy and to precision."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, choice, formula, number, numbers
from missmark.problems.bank.asking import rivals

# For each effect: a change that brings it about, and why.
CHANGES = {
    "rarer": (
        "The same model and threshold are used on a book where lapses are rarer. Those who lapse "
        "get the same spread of scores as before, and so do those who stay.",
        "Each rate belongs to one group, so neither moves. But there are now fewer true positives "
        "beside each false one.",
    ),
    "commoner": (
        "The same model and threshold are used on a book where lapses are commoner. Those who "
        "lapse get the same spread of scores as before, and so do those who stay.",
        "Each rate belongs to one group, so neither moves. But there are now more true positives "
        "beside each false one.",
    ),
    "lowered": (
        "On the same book, the threshold for a flag is lowered a good way.",
        "More policies of both kinds are flagged: more lapses are caught, and fewer of those who "
        "stay are left alone.",
    ),
    "raised": (
        "On the same book, the threshold for a flag is raised a good way.",
        "Fewer policies of both kinds are flagged: fewer lapses are caught, and more of those who "
        "stay are left alone.",
    ),
}


def accuracy_of(prevalence: Value, sensitivity: Value, specificity: Value) -> Value:
    return prevalence * sensitivity + (1 - prevalence) * specificity


def precision_of(prevalence: Value, sensitivity: Value, specificity: Value) -> Value:
    caught = prevalence * sensitivity
    return caught / (caught + (1 - prevalence) * (1 - specificity))


class AGoodTestOfARareEvent(Problem):
    """Of {n:,} claims, {prevalence:percent} are frauds. A model flags them with a sensitivity of
    {sensitivity:percent} and a specificity of {specificity:percent}."""

    id = "9.w2"
    title = "A good model that loses to doing nothing"
    skill = "rare-events"
    givens = {"n": 10000, "prevalence": 0.02, "sensitivity": 0.8, "specificity": 0.95}
    hints = (
        "Split the claims into frauds and honest ones first.",
        "Sensitivity applies to the frauds, and specificity to the honest claims.",
        "A rule that flags nothing is right about every honest claim.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {
            "n": rng.choice([10000, 20000, 50000]),
            "prevalence": rng.randint(1, 6) / 100,
            "sensitivity": rng.randrange(60, 90, 5) / 100,
            "specificity": rng.randint(88, 94) / 100,
        }

    @property
    def frauds(self) -> Value:
        return self.n * self.prevalence

    @property
    def honest(self) -> Value:
        return self.n - self.frauds

    def matrix(self, specificity: Value) -> list[Value]:
        caught, cleared = self.frauds * self.sensitivity, self.honest * specificity
        return [caught, self.frauds - caught, self.honest - cleared, cleared]

    @numbers(
        "List the numbers of true positives, false negatives, false positives and true negatives.",
        mistakes={
            "errors-swapped": lambda p: [p.counts[at] for at in (0, 2, 1, 3)],
            "specificity-mix-up": lambda p: p.matrix(1 - p.specificity),
        },
    )
    def counts(self) -> Value:
        """The model flags {sensitivity:percent} of the {frauds:,} frauds, and passes
        {specificity:percent} of the {honest:,} honest claims."""
        return self.matrix(self.specificity)

    @number(
        "Find the model's accuracy.",
        decimals=3,
        scale="share",
        mistakes={"base-rate-ignored": lambda p: (p.sensitivity + p.specificity) / 2},
    )
    def accuracy(self) -> Value:
        """({counts[0]} + {counts[3]}) / {n}."""
        return (self.counts[0] + self.counts[3]) / self.n

    @number(
        "Find the accuracy of flagging nothing.",
        decimals=3,
        scale="share",
        mistakes={"baseline-as-half": lambda p: 0.5},
    )
    def baseline(self) -> Value:
        """It is right about every honest claim: {honest} / {n}."""
        return self.honest / self.n

    @number(
        "Find the model's precision.",
        decimals=3,
        scale="share",
        mistakes={
            "reversed-condition": lambda p: p.sensitivity,
            "base-rate-ignored": lambda p: p.sensitivity / (p.sensitivity + 1 - p.specificity),
        },
    )
    def precision(self) -> Value:
        """Of the flagged claims, the share that are frauds: {counts[0]} / ({counts[0]} +
        {counts[2]})."""
        return self.counts[0] / (self.counts[0] + self.counts[2])


class ABalancedSample(Problem):
    """A vendor tested its lapse model on a sample with equal numbers of policies that lapsed and
    stayed. It found a sensitivity of {sensitivity:percent} and a specificity of
    {specificity:percent}, with lapsing as the positive outcome. Suppose that both hold on your
    book, where {prevalence:percent} of policies lapse."""

    id = "9.c2"
    title = "From a balanced sample to a real book"
    skill = "rare-events"
    givens = {"prevalence": 0.08, "sensitivity": 0.75, "specificity": 0.85, "change": "commoner"}
    hints = (
        "Imagine 10,000 of your policies. How many lapse, and how many stay?",
        "Fill in the four cells of the confusion matrix from the two rates.",
        "For the last part, ask which policies cross the threshold, and which groups change size.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        return {
            "prevalence": rng.randint(4, 15) / 100,
            "sensitivity": rng.randrange(55, 95, 5) / 100,
            "specificity": rng.randint(78, 94) / 100,
            "change": rng.choice([*CHANGES]),
        }

    @property
    def changed(self) -> tuple[str, str]:
        return CHANGES[self.change]

    @property
    def caught(self) -> Value:
        return self.prevalence * self.sensitivity

    @number(
        "Find the accuracy on your book.",
        decimals=3,
        scale="share",
        mistakes={"base-rate-ignored": lambda p: (p.sensitivity + p.specificity) / 2},
    )
    def accuracy(self) -> Value:
        """Weight each rate by the size of its group: {prevalence} × {sensitivity} + (1 −
        {prevalence}) × {specificity}."""
        return accuracy_of(self.prevalence, self.sensitivity, self.specificity)

    @number(
        "Find the precision on your book.",
        decimals=3,
        scale="share",
        mistakes={
            "reversed-condition": lambda p: p.sensitivity,
            "base-rate-ignored": lambda p: p.sensitivity / (p.sensitivity + 1 - p.specificity),
            "specificity-mix-up": lambda p: precision_of(
                p.prevalence, p.sensitivity, 1 - p.specificity
            ),
            "share-of-all-cases": lambda p: p.caught,
        },
    )
    def precision(self) -> Value:
        """True positives are {prevalence} × {sensitivity} = {caught} of the book. Divide by all
        the flags: {caught} + (1 − {prevalence}) × (1 − {specificity})."""
        return precision_of(self.prevalence, self.sensitivity, self.specificity)

    @choice(
        "{changed[0]} What happens?",
        *rivals(
            {
                "rarer": "Sensitivity stays the same, and precision falls.",
                "commoner": "Sensitivity stays the same, and precision rises.",
                "lowered": "Sensitivity goes up, and specificity goes down.",
                "raised": "Sensitivity goes down, and specificity goes up.",
            },
            why="A new threshold changes who is flagged. A new mix resizes the two groups.",
        ),
    )
    def effect(self) -> str:
        """{changed[1]}"""
        return str(self.change)


class PrecisionByBayes(Problem):
    """A classifier is used on a book in which some share of the cases are positive."""

    id = "9.d1"
    title = "Precision, by Bayes' theorem"
    skill = "rare-events"
    symbols = {"r": "the share that are positive", "s": "the sensitivity", "t": "the specificity"}
    positive = ("r", "s", "t")
    hints = (
        "Write the four cells of the confusion matrix as shares of the whole book.",
        "The true positives are r·s. The false positives come from the other 1 − r.",
        "Flagging nothing has an accuracy of 1 − r. Set the two accuracies equal.",
    )

    @formula("Write the accuracy.", mistakes={"base-rate-ignored": lambda p: (p.s + p.t) / 2})
    def accuracy(self) -> Value:
        """Add the true positives, r·s, to the true negatives, (1 − r)t."""
        return accuracy_of(self.r, self.s, self.t)

    @formula(
        "Write the precision.",
        mistakes={
            "base-rate-ignored": lambda p: p.s / (p.s + 1 - p.t),
            "specificity-mix-up": lambda p: precision_of(p.r, p.s, 1 - p.t),
            "share-of-all-cases": lambda p: p.r * p.s,
        },
    )
    def precision(self) -> Value:
        """The flags are the true positives, r·s, and the false positives, (1 − r)(1 − t)."""
        return precision_of(self.r, self.s, self.t)

    @formula(
        "Write the r at which the classifier is exactly as accurate as flagging nothing.",
        mistakes={"specificity-mix-up": lambda p: p.t / (p.s + p.t)},
    )
    def break_even(self) -> Value:
        """Setting the accuracy to 1 − r gives r·s = (1 − r)(1 − t): as many true flags as false.
        So a classifier beats doing nothing on accuracy just when its precision is above ½."""
        return (1 - self.t) / (self.s + 1 - self.t)
