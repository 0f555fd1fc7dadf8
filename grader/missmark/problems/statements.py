"""Questions that ask which of three statements are true, drawn from a skill's pool of them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from random import Random
from typing import Any, ClassVar, NamedTuple

from missmark.problems.kinds.choice import ChoicePart, Option
from missmark.problems.problem import Problem

NUMERALS = ("I", "II", "III")
TAGS = "abcde"
# The exams' two sets of options: each as its words, and the statements that it calls true.
OPTION_SETS: tuple[dict[str, set[int]], ...] = (
    {"None": set(), "I and II only": {0, 1}, "I and III only": {0, 2}, "II and III only": {1, 2}},
    {"I only": {0}, "II only": {1}, "III only": {2}, "I, II and III": {0, 1, 2}},
)
OTHERWISE = "The correct answer is not given by A, B, C or D"


class Statement(NamedTuple):
    text: str
    true: bool
    reason: str
    mistake: str | None  # that believing a false one shows


@dataclass(eq=False)
class _WhichAreTrue(ChoicePart):
    def own_explanation(self, problem: Any, reading: Any) -> tuple[str | None, str]:
        claimed = problem.claims.get(self.lettered(problem)[reading.value].tag)
        if claimed is None:  # which of its four meanings was meant, there is no telling
            return None, f"You have misjudged at least one. {problem.verdicts()}"
        misjudged = sorted(claimed ^ problem.truths)
        named = (problem.shown[place].mistake for place in misjudged)
        return next(filter(None, named), None), problem.verdicts(misjudged)


class Statements(Problem):
    """Consider these statements.

    {listing}"""

    pool: ClassVar[Sequence[Statement]] = ()
    givens = {"picked": [0, 1, 2], "option_set": 0}  # `picked` are places in the pool
    hints = (
        "Judge each statement by itself before you look at the options.",
        "Try each on the smallest example you can make up. One failure makes it false.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        """Draw statements, so that each of the five options is right equally often."""
        option_set, other_set = rng.sample(range(2), 2)
        unlisted = rng.choice([*OPTION_SETS[other_set].values()])
        truths = rng.choice([*OPTION_SETS[option_set].values(), unlisted])
        true, false = (
            rng.sample([at for at, each in enumerate(self.pool) if each.true is truth], 3)
            for truth in (True, False)
        )
        picked = [(true if place in truths else false)[place] for place in range(3)]
        return {"picked": picked, "option_set": option_set}

    @property
    def shown(self) -> list[Statement]:
        return [self.pool[at] for at in self.picked]

    @property
    def listing(self) -> str:
        numbered = zip(NUMERALS, self.shown, strict=True)
        return "\n\n".join(f"**{numeral}.** {each.text}" for numeral, each in numbered)

    @property
    def truths(self) -> set[int]:
        return {place for place, each in enumerate(self.shown) if each.true}

    @property
    def option_texts(self) -> list[str]:
        return [*OPTION_SETS[self.option_set], OTHERWISE]

    @property
    def claims(self) -> dict[str, set[int]]:
        """What each of the first four options calls true, by tag."""
        return dict(zip(TAGS, OPTION_SETS[self.option_set].values(), strict=False))

    def verdicts(self, places: Sequence[int] = range(3), between: str = " ") -> str:
        shown = self.shown
        return between.join(
            f"{NUMERALS[at]} is {'true' if shown[at].true else 'false'}. {shown[at].reason}"
            for at in places
        )

    @property
    def reasons(self) -> str:
        return self.verdicts(between="\n\n")

    @_WhichAreTrue(
        "Which of them are true?",
        options=[Option(tag, f"{{option_texts[{at}]}}") for at, tag in enumerate(TAGS)],
        shuffle=False,
    )
    def which(self) -> str:
        """{reasons}"""
        return next((tag for tag, claimed in self.claims.items() if claimed == self.truths), "e")


def statement_problems(lesson: int) -> list[Problem]:
    """One problem for each pool in the lesson's `statements.toml`."""
    file = resources.files(f"missmark.problems.bank.lesson{lesson}") / "statements.toml"
    pools = tomllib.loads(file.read_text(encoding="utf-8"))
    return [_problem(skill, **about) for skill, about in pools.items()]


def _problem(skill: str, id: str, title: str, statements: list[dict[str, str]]) -> Problem:
    pool = [
        Statement(
            each.get("true") or each["false"], "true" in each, each["why"], each.get("mistake")
        )
        for each in statements
    ]
    about = {"id": id, "title": title, "skill": skill, "pool": pool}
    problem: Problem = type("Statements", (Statements,), about)()
    return problem
