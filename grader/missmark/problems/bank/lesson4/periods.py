"""Two periods of two groups, in which the mix, the groups' own scores or both may change."""

from random import Random
from typing import Any

from missmark.problems import Option, Part, Problem, Value, choice, table
from missmark.problems.bank.lesson4.cases import Pool, pool

# What raised the pooled score: whether the harder group gained share, and how one score moved.
STORIES = {"mix": (True, 0), "model": (False, 1), "both": (True, 1), "masked": (True, -1)}


class TwoPeriods(Problem):
    """The givens are `counts_1`, `scores_1`, `counts_2` and `scores_2`, the harder group last."""

    skill = "case-mix"
    totals: tuple[tuple[int, int], ...] = ((100, 80), (80, 100), (100, 200), (60, 100), (40, 60))

    def draw(self, rng: Random) -> dict[str, Any]:
        harder_mix, direction = rng.choice(list(STORIES.values()))
        before = rng.choice([10, 15, 20, 25, 30])
        after = rng.choice([40, 45, 60, 70, 75]) if harder_mix else before
        easy = rng.randint(2, 4)
        scores = [easy, easy + rng.randint(4, 8)]
        later = scores.copy()
        moved = rng.randrange(2)
        later[moved] += direction * rng.randint(1, 1 + moved)
        n1, n2 = rng.choice(self.totals)
        return {
            "counts_1": [n1 * (100 - before) // 100, n1 * before // 100],
            "counts_2": [n2 * (100 - after) // 100, n2 * after // 100],
            "scores_1": scores,
            "scores_2": later,
        }

    def acceptable(self) -> bool:
        """Whether the pooled score rose, as every story needs."""
        return bool(self.cases_2.mae > self.cases_1.mae and self.cases_2.mse > self.cases_1.mse)

    @property
    def cases_1(self) -> Pool:
        return pool(self.counts_1, [[score] for score in self.scores_1])

    @property
    def cases_2(self) -> Pool:
        return pool(self.counts_2, [[score] for score in self.scores_2], self.counts_1)

    @property
    def moved(self) -> int:
        """1 if a group's own score rose, -1 if one fell, 0 if neither changed."""
        change = sum(self.scores_2) - sum(self.scores_1)
        return bool(change > 0) - bool(change < 0)

    @property
    def story(self) -> str:
        facts = (self.cases_2.last_percent != self.cases_1.last_percent, self.moved)
        return next(name for name, told in STORIES.items() if told == facts)

    def side_by_side(self, groups: list[str], periods: list[str], size: str, score: str) -> str:
        """The givens as a table, with a row for each group."""
        columns = {
            f"{periods[0]}: {size}": self.counts_1,
            f"{periods[0]}: {score}": self.scores_1,
            f"{periods[1]}: {size}": self.counts_2,
            f"{periods[1]}: {score}": self.scores_2,
        }
        rows: dict[str, Value] = dict(zip(groups, zip(*columns.values(), strict=True), strict=True))
        return table({"Group": list(columns), **rows})


def got_worse_part(group: str, score: str) -> Part:
    own = "Set each group's later score beside its own earlier one."
    return choice(
        f"Did the model get worse within either {group}?",
        Option("no", f"No, because neither {group}'s own {score} went up.", why=own),
        Option("yes", f"Yes, because one {group}'s own {score} went up.", why=own),
        Option(
            "pooled",
            f"Yes, because the pooled {score} went up.",
            why="A pooled score can rise with or without any group getting worse.",
        ),
        Option(
            "excused",
            "No, because a change of mix rules out a change in the model.",
            why="The mix and the groups' own scores can change together. Check each separately.",
        ),
        mistakes={"mix-as-deterioration": lambda p: "pooled" if p.moved <= 0 else None},
        working=f"The first {group}'s {score} was {{scores_1[0]}} and is now {{scores_2[0]}}. "
        "The second's was {scores_1[1]} and is now {scores_2[1]}.",
    )(lambda problem: "yes" if problem.moved > 0 else "no")


def cause_part(harder: str) -> Part:
    check = "Check two things separately: each group's share, and each group's own score."
    reasons = {
        "mix": f"The mix alone: the {harder} share rose, and no group's score moved.",
        "model": "The model alone: a group's score got worse, and the shares held still.",
        "both": f"Both: the {harder} share rose, and a group's score got worse too.",
        "masked": f"The mix, masking a gain: the {harder} share rose, but a group improved.",
    }
    return choice(
        "What accounts for the change in the pooled score?",
        *(Option(story, reason, why=check) for story, reason in reasons.items()),
        mistakes={"mix-as-deterioration": lambda p: "model" if p.moved <= 0 else None},
        working=f"The {harder} cases were {{cases_1.last_percent}}% of the total and are now "
        "{cases_2.last_percent}%. The groups' scores were {scores_1[0]} and {scores_1[1]}, and "
        "are now {scores_2[0]} and {scores_2[1]}.",
    )(lambda problem: problem.story)
