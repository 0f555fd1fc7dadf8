"""The outcome of marking, as plain data."""

from dataclasses import asdict, dataclass
from typing import Any

CORRECT = "correct"
INCORRECT = "incorrect"
UNREADABLE = "unreadable"
NOT_ATTEMPTED = "not attempted"
READABLE = "readable"  # on a graded paper, where the student is not told more


@dataclass(frozen=True)
class PartResult:
    """One part's outcome. `message` and `given` are plain text, and may quote the student."""

    status: str
    message: str = ""
    mistakes: tuple[str, ...] = ()
    follow_through: bool = False
    marks: int = 0
    max_marks: int = 0
    given: str = ""
    latex: str = ""

    @property
    def mistake(self) -> str | None:
        """The likeliest of `mistakes`, which lists all that give the same value."""
        return self.mistakes[0] if self.mistakes else None


@dataclass(frozen=True)
class Result:
    """The marks for one problem's checked parts. `unknown` names answers to parts it lacks."""

    problem_id: str
    parts: dict[str, PartResult]
    unknown: tuple[str, ...] = ()

    @property
    def score(self) -> int:
        return sum(part.marks for part in self.parts.values())

    @property
    def max_score(self) -> int:
        return sum(part.max_marks for part in self.parts.values())

    @property
    def attempted(self) -> bool:
        """Whether this counts as a try. Blank and unreadable answers do not."""
        return any(part.status in (CORRECT, INCORRECT) for part in self.parts.values())

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        parts = {
            name: PartResult(**part | {"mistakes": tuple(part["mistakes"])})
            for name, part in data["parts"].items()
        }
        return cls(data["problem_id"], parts, tuple(data["unknown"]))

    def __str__(self) -> str:
        lines = [
            f"  {name}: {part.status}. {part.message}".rstrip() for name, part in self.parts.items()
        ]
        lines += [f"  {name}: this problem has no part with that name." for name in self.unknown]
        return "\n".join([f"Problem {self.problem_id}", *lines])

    def _ipython_display_(self) -> None:
        """Show nothing, since `answer` has shown its feedback already."""
