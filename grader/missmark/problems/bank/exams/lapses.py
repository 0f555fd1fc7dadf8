"""A mock exam on lessons 8 and 9, mostly in writing: one lapse model, from its choice to a memo."""

from random import Random
from typing import Any

from missmark.problems import Value, number, table, written
from missmark.problems.bank.asking import situation
from missmark.problems.exams import Exam, Task

LEAVES = [2, 4, 8, 16, 32, 64]
POLICIES = 5000
PREDICTORS = {
    "late": (
        "whether the customer asked for proof of their claims record, which most do in the week "
        "after they decide to leave",
        "it is recorded after the offer must be made, so it should be left out",
    ),
    "early": (
        "whether the customer complained in the first nine months of the policy year",
        "it is known before the offer must be made, so it may be tried",
    ),
}


class LapseModel(Exam):
    """You are an actuary at a home insurer. Two months before each renewal, the retention team can
    make a customer an offer to stay. Your assistant has built classification trees that predict
    which customers will lapse, and the head of retention, who is not a statistician, wants to know
    whether to use one.

    Lapsing is the positive outcome. Write in sentences, for the reader that each task names."""

    id = "lapses"
    title = "Advising on a lapse model"
    minutes = 60
    givens = {
        "scores": [0.342, 0.318, 0.305, 0.301, 0.309, 0.327],
        "error": 0.006,
        "timing": "late",
        "lapsed": 500,
        "caught": 200,
        "alarms": 300,
        "fee": 40,
        "kept": 0.25,
        "worth": 800,
        "predicted": 650,
    }
    tasks = (
        Task(
            "A new predictor",
            "failed-fits-and-leaks",
            "Your assistant has found a column that would improve the fit greatly. It records "
            "{predictor.words}.",
            ("predictor_note",),
        ),
        Task(
            "Choosing the tree",
            "one-standard-error",
            "Without that column, six trees were cross-validated on the same ten folds. The lowest "
            "score has a standard error of {error}.\n\n{trees}\n\nYour assistant would take the "
            "tree with 64 leaves, because it has the lowest log loss on its training data.",
            ("limit", "leaves", "tree_note"),
        ),
        Task(
            "Testing it",
            "rare-events",
            "The chosen tree is tested on 5,000 policies that played no part in the choice. At "
            "the software's threshold of 0.5, it gives these results.\n\n{matrix}",
            ("accuracy", "baseline", "precision", "accuracy_note"),
        ),
        Task(
            "Who should get an offer?",
            "threshold-by-cost",
            "An offer costs {fee} dollars, whoever gets it. It keeps {kept:percent} of those who "
            "would have lapsed, and each customer kept is worth {worth:,} dollars.",
            ("profit", "threshold", "threshold_note"),
        ),
        Task(
            "Can the probabilities be trusted?",
            "calibration",
            "On the test policies, the tree's probabilities add up to {predicted}. Your assistant "
            "says that they need no further check, because the tree has a good AUC.",
            ("balance", "calibration_note"),
        ),
        Task(
            "Your advice",
            "threshold-by-cost",
            "The head of retention will read only your summary.",
            ("summary",),
        ),
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        best, lowest, error = rng.randint(2, 4), rng.randint(270, 330), rng.randint(4, 9)
        chosen = best - rng.randint(1, min(2, best - 1))
        rise = rng.randint(6, 12)
        scores = [lowest + rise * (k - best) for k in range(len(LEAVES))]
        for k in range(best):
            within = error * (best - k) // 3
            scores[k] = lowest + (within if k >= chosen else error + 11 * (chosen - k) - 8)
        lapsed = rng.randrange(400, 700, 20)
        caught = lapsed * rng.randint(6, 9) // 20
        fee, kept = rng.choice([30, 40, 50, 60]), rng.choice([0.2, 0.25, 0.4])
        return {
            "scores": [each / 1000 for each in scores],
            "error": error / 1000,
            "timing": rng.choice(list(PREDICTORS)),
            "lapsed": lapsed,
            "caught": caught,
            "alarms": caught + rng.choice([-1, 1]) * rng.randrange(20, 80, 5),
            "fee": fee,
            "kept": kept,
            "worth": 50 * round(fee / kept / rng.uniform(0.12, 0.35) / 50),
            "predicted": round(lapsed * rng.choice([0.7, 0.8, 1.3, 1.4])),
        }

    predictor = situation("timing", PREDICTORS)

    @property
    def trees(self) -> str:
        return table({"Leaves": LEAVES, "Cross-validated log loss": self.scores})

    @property
    def best(self) -> list[Value]:
        """The leaves and the score of the tree that scores lowest."""
        return [LEAVES[self.scores.index(min(self.scores))], min(self.scores)]

    @property
    def within(self) -> list[int]:
        return [n for n, score in zip(LEAVES, self.scores, strict=True) if score <= self.limit]

    @property
    def flagged(self) -> Value:
        return self.caught + self.alarms

    @property
    def passed(self) -> list[Value]:
        """Those who lapsed, and those who stayed."""
        return [self.lapsed - self.caught, POLICIES - self.lapsed - self.alarms]

    @property
    def matrix(self) -> str:
        rows = {"Flagged": [self.caught, self.alarms], "Passed": self.passed}
        return table({"Policies": ["Lapsed", "Stayed"], **rows})

    @property
    def saving(self) -> Value:
        """The expected value of an offer to a customer who would have lapsed."""
        return self.kept * self.worth

    @property
    def level(self) -> dict[str, str]:
        if self.predicted > self.lapsed:
            return {"error": "too high", "effect": "offers would go to too many customers"}
        return {"error": "too low", "effect": "offers would go to too few customers"}

    predictor_note = written(
        "In two or three sentences, tell your assistant whether the column may be used, and why.",
        rubric=(
            "Asks whether the column is known two months before renewal, when the model is used.",
            "Concludes that {predictor.reason}.",
            "Says that a better fit settles nothing, or that held-out rows can't reveal a "
            "predictor that arrives too late.",
        ),
        model="""A predictor is usable only if we have it two months before renewal. As for this
        column, {predictor.reason}. The better fit is no guide either way, and nor is
        cross-validation, since a column that arrives too late is in the held-out rows as well.""",
    )

    @number("Find the highest score that the one-standard-error rule accepts.", decimals=3)
    def limit(self) -> Value:
        """The lowest score plus its standard error: {best[1]} + {error}."""
        return self.best[1] + self.error

    @number(
        "How many leaves has the tree that the rule chooses?",
        mistakes={"lowest-score-chosen": lambda p: p.best[0]},
    )
    def leaves(self) -> Value:
        """The trees within the limit have {within} leaves. Take the simplest."""
        return min(self.within)

    tree_note = written(
        "In three or four sentences, explain to your assistant which tree you would take.",
        rubric=(
            "Says that training loss always favours the largest tree, so it can't choose.",
            "Explains the rise in cross-validated loss after {best[0]} leaves as overfitting, or "
            "as variance outweighing the fall in bias.",
            "Takes {leaves} leaves, as too close to the best to tell apart, and simpler.",
        ),
        model="""Each extra split can only lower the training loss, so the largest tree was bound
        to win on it. On held-out folds the loss is least at {best[0]} leaves and then rises,
        because the further splits follow accidents of the sample. I would take {leaves} leaves:
        that tree is within one standard error of the best, and is easier to explain.""",
    )

    @number("Find the tree's accuracy.", scale="share", decimals=3)
    def accuracy(self) -> Value:
        """({caught} + {passed[1]}) / 5000."""
        return (self.caught + self.passed[1]) / POLICIES

    @number(
        "Find the accuracy of flagging nobody.",
        scale="share",
        decimals=3,
        mistakes={"baseline-as-half": lambda p: 0.5},
    )
    def baseline(self) -> Value:
        """That is right for all but the {lapsed} who lapsed."""
        return 1 - self.lapsed / POLICIES

    @number(
        "Find the tree's precision.",
        scale="share",
        decimals=3,
        mistakes={
            "reversed-condition": lambda p: p.caught / p.lapsed,
            "share-of-all-cases": lambda p: p.caught / POLICIES,
        },
    )
    def precision(self) -> Value:
        """Of the {flagged} who were flagged, {caught} lapsed."""
        return self.caught / self.flagged

    accuracy_note = written(
        "The head of retention has seen your first two figures, and asks whether the tree is any "
        "better than doing nothing. Reply in three or four sentences.",
        rubric=(
            "Explains that lapses are rare, so that flagging nobody is already {baseline:percent} "
            "accurate.",
            "Says that accuracy treats a missed lapse and a wasted offer as equally bad.",
            "Gives a figure that shows the tree's use, in plain words, such as that "
            "{precision:percent} of those flagged lapse.",
        ),
        model="""Most customers stay, so predicting that all will is right {baseline:percent} of
        the time, and the tree's {accuracy:percent} looks little different. But accuracy counts a
        lost customer and a wasted offer as the same mistake. What matters is that the tree finds
        {caught} of the {lapsed} lapses in a list of only {flagged} names, where doing nothing
        finds none.""",
    )

    @number(
        "Find the expected profit from making an offer to each of the flagged test policies.",
        unit="dollars",
        decimals=0,
        marks=2,
        mistakes={"fee-on-false-alarms-only": lambda p: p.caught * p.saving - p.alarms * p.fee},
    )
    def profit(self) -> Value:
        """{caught} × {kept} × {worth} is saved, and {flagged} × {fee} is spent."""
        return self.caught * self.saving - self.flagged * self.fee

    @number(
        "Find the true probability of lapse above which an offer pays.",
        scale="share",
        decimals=3,
        mistakes={"fee-on-false-alarms-only": lambda p: p.fee / (p.fee + p.saving)},
    )
    def threshold(self) -> Value:
        """The offer breaks even when p × {kept} × {worth} = {fee}."""
        return self.fee / self.saving

    threshold_note = written(
        "In two or three sentences, tell the head of retention what threshold to use, and what "
        "the team will notice when it changes.",
        rubric=(
            "Recommends about {threshold:.2f} in place of 0.5, from the offer's cost and value.",
            "Says that more lapses will be caught, and more offers wasted on those who would stay.",
        ),
        model="""An offer costs {fee} dollars, and is worth {saving} on average when the customer
        would have left, so it pays at any chance of lapse above {threshold:.2f}. The team will
        make many more offers than at 0.5, and a larger share will go to people who would have
        stayed, but the extra customers kept will more than pay for them.""",
    )

    @number(
        "Find the ratio of observed to expected lapses.",
        decimals=2,
        mistakes={"inverted-ratio": lambda p: 1 / p.balance},
    )
    def balance(self) -> Value:
        """{lapsed} / {predicted}."""
        return self.lapsed / self.predicted

    calibration_note = written(
        "In three or four sentences, respond to your assistant.",
        rubric=(
            "Says that the AUC depends only on the order of the scores, and not on their level.",
            "Finds the probabilities {level[error]}, so that {level[effect]}.",
            "Proposes to recalibrate them on rows that did not train the tree, or to choose the "
            "threshold by its profit on such rows.",
        ),
        model="""The AUC says only that those who lapse tend to get the higher scores, and would be
        the same if every probability were halved. Ours add up to {predicted} where {lapsed}
        lapsed, so they are {level[error]}, and at the break-even threshold {level[effect]}. Let us
        recalibrate them on rows that did not train the tree, and check them leaf by leaf.""",
    )

    summary = written(
        "Write that summary, in about 120 words and without technical terms.",
        rubric=(
            "Opens with a decision: use the tree, or pilot it, to direct the offers.",
            "Supports it in dollars, such as {profit:,} from 5,000 customers that it had not seen.",
            "Says that offers should go to a longer list than this one, once the probabilities are "
            "corrected.",
            "Names a limit, such as that the {kept:percent} who are kept is an assumption.",
            "Proposes a next step that tests it, such as a trial with a group that gets no offer.",
        ),
        model="""I recommend that we pilot the model to direct our offers. We tested it on 5,000
        customers that it had not seen. It picked out {flagged}, of whom {caught} went on to leave,
        and offers to that list would have earned about {profit:,} dollars after their cost. We
        could earn more with a longer list, since an offer pays whenever the chance of leaving is
        above {threshold:.2f}. First we must correct the model's estimates of that chance, which
        run {level[error]}. The profit also assumes that an offer keeps {kept:percent} of those who
        would have left, which these data can't confirm. So the pilot should withhold the offer
        from a random part of the list, and measure the difference.""",
    )
