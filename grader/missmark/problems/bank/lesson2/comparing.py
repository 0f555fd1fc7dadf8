"""Lesson 2: comparing models on the median and the mean, over the same cases."""

from random import Random
from typing import Any

from missmark.problems import Option, Problem, choice, table, written
from missmark.problems.bank.metric_parts import lower_part, mae_part, medae_part, total_part

UNIT = "thousand dollars"


def _two_models(rng: Random, n: int, steady_median: int, spiky_median: int) -> dict[str, Any]:
    """A steady model and one with a single huge miss, in either order. n is odd."""

    def around(median: int, largest: int) -> list[int]:
        below = [rng.randint(max(0, median - 4), median - 1) for _ in range(n // 2)]
        above = [rng.randint(median + 1, median + 3) for _ in range(n // 2 - 1)]
        misses = rng.sample([*below, *above, largest], n - 1)
        # Never in the middle column, where it would be found without sorting.
        misses.insert(rng.choice([place for place in range(n) if place != n // 2]), median)
        return misses

    steady = around(steady_median, steady_median + rng.randint(5, 9))
    spiky = around(spiky_median, rng.randint(45, 80))
    return dict(zip(("a", "b"), rng.sample([steady, spiky], 2), strict=True))


class _TwoModels(Problem):
    skill = "mean-and-median"

    @property
    def data(self) -> str:
        return table({"Claim": range(1, len(self.a) + 1), "Model A": self.a, "Model B": self.b})


class TiedMedians(_TwoModels):
    """Two models predicted the cost of the same seven claims. These are the sizes of their errors,
    in thousands of dollars.

    {data}"""

    id = "2.w3"
    title = "Two models on seven claims"
    givens = {"a": [0, 1, 2, 3, 4, 5, 40], "b": [2, 2, 2, 3, 3, 3, 10]}
    hints = (
        "Treat each model apart: sort its row for the MedAE, and add its row for the MAE.",
        "If the two summaries tell different stories, look at each model's worst miss.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        median = rng.randint(3, 8)
        return _two_models(rng, 7, median, median)

    medae_a = medae_part("a", "model A's", unit=UNIT)

    abs_total_a = total_part("a", "model A's", UNIT)
    mae_a = mae_part("a", "model A's", unit=UNIT, decimals=2)
    medae_b = medae_part("b", "model B's", unit=UNIT)

    abs_total_b = total_part("b", "model B's", UNIT)
    mae_b = mae_part("b", "model B's", unit=UNIT, decimals=2)
    lower_medae = lower_part("Which has the lower MedAE?", "medae_a", "medae_b", marks=0)
    lower_mae = lower_part(
        "Which has the lower MAE?", "mae_a", "mae_b", mistakes={"one-metric-only": lambda p: "tie"}
    )

    @choice(
        "What do the MedAEs fail to show?",
        Option("spike", "That the worst miss can be far larger under one model than the other."),
        Option(
            "nothing",
            "Nothing, as models with like medians make like errors.",
            mistake="one-metric-only",
        ),
        Option(
            "direction",
            "That one model makes higher predictions than the other.",
            why="The table holds only sizes, so it can't show a direction.",
        ),
    )
    def why_differ(self) -> str:
        """Sorted, A's sizes are {a:sorted} and B's are {b:sorted}. The medians can't see how far
        the last value lies from the rest."""
        return "spike"

    @choice(
        "Did either model have an easier test than the other?",
        Option("yes", "No, because both were scored on the same claims."),
        Option(
            "outlier",
            "Yes, because one of them met a much harder claim.",
            mistake="mismatched-rows",
        ),
        Option(
            "count",
            "No, because both scores count the same number of claims.",
            mistake="mismatched-rows",
        ),
        marks=0,
    )
    def comparison_valid(self) -> str:
        """Each model faced the same claims, so neither had an easier test."""
        return "yes"

    @choice(
        "How well do these results foretell which model will be closer next year?",
        Option("no", "Poorly, because the gap rests on only one claim in seven."),
        Option(
            "yes",
            "Well, because one model is at least as good on both summaries.",
            mistake="sample-as-guarantee",
        ),
        Option(
            "normal",
            "Roughly, because the errors may not be normally distributed.",
            why="Neither summary assumes any distribution.",
        ),
    )
    def settles_new_data(self) -> str:
        """Seven claims can't show whether such a miss is a habit or an accident."""
        return "no"


GOALS = {
    "mae": "every dollar of error costs the same, and it wants the total as small as possible",
    "medae": "it wants the smallest margin that at least half of its estimates fall within",
}


class PickAWinner(_TwoModels):
    """Two models predicted the cost of the same five claims. These are the sizes of their errors,
    in thousands of dollars.

    {data}"""

    id = "2.c4"
    title = "Two summaries and one goal"
    givens = {"a": [1, 2, 2, 4, 31], "b": [3, 3, 3, 3, 5], "goal": GOALS["mae"]}
    hints = (
        "Find all four figures before you compare anything. Sort each row for its median.",
        "The two summaries need not agree. For each, the lower figure wins.",
        "Which summary is a total divided by n? Which has half of the cases on each side?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        steady = rng.randint(4, 7)
        spiky = steady + rng.choice([-2, -2, -1, -1, 1])
        return {**_two_models(rng, 5, steady, spiky), "goal": rng.choice(list(GOALS.values()))}

    medae_a = medae_part("a", "model A's", unit=UNIT)
    mae_a = mae_part("a", "model A's", unit=UNIT, decimals=1)
    medae_b = medae_part("b", "model B's", unit=UNIT)
    mae_b = mae_part("b", "model B's", unit=UNIT, decimals=1)
    lower_medae = lower_part(
        "Which has the lower MedAE?", "medae_a", "medae_b", swayed_by=["mean-median-swap"]
    )
    lower_mae = lower_part(
        "Which has the lower MAE?", "mae_a", "mae_b", swayed_by=["mean-median-swap"]
    )

    @choice(
        "The insurer says that {goal}. On this evidence, which model suits it?",
        *(
            Option(
                f"{metric}-{model}",
                f"Model {model}, because that goal is measured by the {name}.",
                why="Decide which summary measures that goal, and then who wins on it.",
            )
            for metric, name in (("mae", "MAE"), ("medae", "MedAE"))
            for model in "AB"
        ),
        shuffle=False,
    )
    def suits_goal(self) -> str | None:
        """The total error is n times the MAE. The MedAE of five errors is the smallest margin that
        covers at least half of them."""
        metric = "mae" if self.goal == GOALS["mae"] else "medae"
        winner = getattr(self, f"lower_{metric}")
        # Only wrong working gives a tie, and no option follows from one.
        return None if winner == "tie" else f"{metric}-{winner}"


class AdviseOnTwoModels(Problem):
    """Two models that set reserves for repair claims were tested on the same {n} claims, which
    neither had seen. Errors are in thousands of dollars.

    {data}

    The finance director says that every dollar of error costs about the same, whichever claim it
    is on. A colleague wants model {spiky}, "because it is within {low_medae} thousand dollars"."""

    id = "2.r1"
    title = "When the summaries disagree"
    skill = "mean-and-median"
    givens = {
        "n": 40,
        "spiky": "A",
        "low_medae": 2,
        "high_medae": 3,
        "low_mae": 4,
        "high_mae": 7,
        "worst": [120, 15],
    }
    hints = (
        "Say which model wins on each summary, and what in the table explains the disagreement.",
        "Which summary measures what the finance director cares about?",
        "What share of the claims does the colleague's remark cover? What can't {n} claims show?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        medae = rng.randint(2, 5)
        return {
            "n": rng.choice([40, 50, 60]),
            "spiky": rng.choice("AB"),
            "low_medae": medae,
            "high_medae": medae + 1,
            "low_mae": medae + 2,
            "high_mae": medae + rng.randint(5, 7),
            "worst": [10 * rng.randint(10, 15), rng.randint(15, 25)],
        }

    @property
    def steady(self) -> str:
        return "B" if self.spiky == "A" else "A"

    @property
    def data(self) -> str:
        rows = {
            f"Model {self.spiky}": [self.low_medae, self.high_mae, self.worst[0]],
            f"Model {self.steady}": [self.high_medae, self.low_mae, self.worst[1]],
        }
        return table({"": ["MedAE", "MAE", "Largest miss"], **dict(sorted(rows.items()))})

    recommendation = written(
        "In four or five sentences, recommend a model to the finance director.",
        rubric=(
            "Reports both summaries, with units: model {spiky} has the lower MedAE and model "
            "{steady} the lower MAE, because of model {spiky}'s very large misses.",
            "Recommends model {steady}, because a cost that is the same for every dollar of error "
            "is measured by the MAE.",
            "Corrects the colleague: the MedAE assures only that at least half of these claims "
            "were that close, and the worst miss was {worst[0]} thousand dollars.",
            "Says that {n} claims guarantee nothing about new ones, and proposes a check, such as "
            "examining the largest misses or testing on more claims.",
        ),
        model=(
            "I recommend model {steady}: on the same {n} claims its average miss was {low_mae} "
            "thousand dollars against model {spiky}'s {high_mae}, and when every dollar of error "
            "costs the same, the average is what we pay for. Model {spiky} is closer on the middle "
            "claim, {low_medae} thousand dollars against {high_medae}, but its bad misses are far "
            "worse. Its figure of {low_medae} is no limit: it assures us only of half the claims, "
            "and one was missed by {worst[0]} thousand dollars. With only {n} claims, a few large "
            "ones drive this result, so I would check those records and repeat the test on next "
            "quarter's claims."
        ),
    )
