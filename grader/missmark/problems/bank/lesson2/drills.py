"""Lesson 2's derivations, varied for practice."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, formula


class CasesAtBothEnds(Problem):
    """Seven errors have the sizes x1 < x2 < … < x7, all above zero. The test set then
    gains {exact} cases that are predicted exactly, and {huge} that are missed by more than x7."""

    id = "2.p1"
    title = "New cases at both ends"
    skill = "median-robustness"
    givens = {"exact": 2, "huge": 5}
    symbols = {f"x{rank}": f"old rank {rank}" for rank in range(1, 8)}
    positive = tuple(symbols)
    hints = (
        "Write out the new sorted list, with the zeros first. How long is it?",
        "An odd count has one middle value, and an even count has two.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exact = rng.randint(2, 12)
        return {"exact": exact, "huge": exact + rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])}

    def acceptable(self) -> bool:
        return bool(self.huge >= 2)

    @property
    def count(self) -> Value:
        return self.exact + 7 + self.huge

    @property
    def middle(self) -> list[Value]:
        """The lower and the upper middle size, which are the same one if the count is odd."""
        ordered = [0] * self.exact + [getattr(self, name) for name in self.symbols]
        return [ordered[(self.count - 1) // 2], ordered[self.count // 2]]

    @formula(
        "Write the new MedAE.",
        mistakes={
            "median-never-moves": lambda p: p.x4,
            "lower-middle-only": lambda p: None if p.count % 2 else p.middle[0],
            "upper-middle-only": lambda p: None if p.count % 2 else p.middle[1],
        },
    )
    def medae(self) -> Value:
        """There are now {count} sizes, and the {exact} zeros come first. Count on from them to the
        middle, and average the two middle sizes if the count is even."""
        return sum(self.middle) / 2
