"""The five values offered for a quantity: its key, its named mistakes' values, and others."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from missmark.problems.exact import Value, exact, is_real, items
from missmark.problems.exam_style.distractors import WRONG, comparable, fillers, line_up
from missmark.problems.kinds.number import WHOLES
from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem
from missmark.problems.text import MINUS, rounded

MOST_PLACES = 6  # a key that needs as many is shown rounded
UNNAMED = "No common mistake gives this value, so look for a slip in your working."


class Offer(NamedTuple):
    """An option, and the answer to the problem's own part that choosing it amounts to."""

    text: str
    typed: str
    why: str = ""  # if no named mistake explains it


class Quantity:
    """A number part, or the last entry of a list part."""

    def __init__(self, problem: Problem, part: Part) -> None:
        self.problem, self.part = problem, part
        self.settings = problem.prompts[part.name].settings
        self.key = problem.value_of(part)
        self.mistaken = [
            value
            for value in problem.wrong_values[part.name].values()
            if is_real(value) and len(items(value)) == len(items(self.key))
        ]
        self.places = self._places()

    def _places(self) -> int:
        """As many as the stepped part asks for; else the key's own, or three figures."""
        key, asked = _last(self.key), self.settings["decimals"]
        if asked is None:
            asked = max(1, 2 - math.floor(math.log10(abs(key) or 1)))
            return max(asked, own) if (own := _exact_places(key)) < MOST_PLACES else asked
        return int(asked)

    def offers(self, among: Sequence[float] = ()) -> list[Offer]:
        """Five in rising order, as the exams print them, or none if five can't be found."""
        rng, key = Random(f"{self.problem.code}/options"), self._shown(_last(self.key))
        found = {key: (self.key, "")}
        for value in self.mistaken:
            found.setdefault(self._shown(_last(value)), (value, ""))
        known = list(found)
        made_up = among or fillers([_last(value) for value, _ in found.values()], self.places, rng)
        for number, why in [*self._other_steps(), *((each, UNNAMED) for each in made_up)]:
            if (shown := self._shown(number)) not in found and self._fits(shown, known):
                found[shown] = self._ending_in(shown), why
        if len(found) <= WRONG:
            return []
        steps = [shown for shown, (_, why) in found.items() if why not in ("", UNNAMED)]
        others = list(found)[len(known) + len(steps) :]
        chosen = sorted([key, *line_up(key, known[1:], steps, others, rng)])
        places = max(map(_exact_places, chosen))
        sign = "%" * (self.settings["scale"] == "percent")
        return [
            Offer(
                f"{shown:,.{places}f}{sign}".replace("-", MINUS),
                self.part.typed_as(self.problem, found[shown][0]),
                found[shown][1],
            )
            for shown in chosen
        ]

    def _other_steps(self) -> Iterator[tuple[float, str]]:
        """The keys of other parts that could pass for this one's."""
        for name, part in self.problem.parts.items():
            prompt = self.problem.prompts[name]
            alike = all(prompt.settings.get(n) == self.settings[n] for n in ("unit", "scale"))
            if part.numeric and alike and "ordered" not in part.settings:
                value, key = float(self.problem.value_of(part)), _last(self.key)
                if comparable(value, key):
                    yield value, f"This answers another question: “{prompt.ask}”"

    def _shown(self, number: float) -> float:
        return float(rounded(exact(number), self.places).replace(MINUS, "-"))

    def _ending_in(self, number: float) -> Value:
        return [*self.key[:-1], exact(number)] if isinstance(self.key, list) else exact(number)

    def _fits(self, number: float, known: list[float]) -> bool:
        """Whether a value is believable, and is not just a known one worked less accurately."""
        whole = WHOLES[self.settings["scale"]]
        if (whole and number > whole >= known[0]) or number <= 0 < known[0]:
            return False
        if number < 0 <= min(known) or any(math.isclose(number, k, rel_tol=0.01) for k in known):
            return False
        return not self.part.confuses(self.problem, self._ending_in(number))


def _last(value: Value) -> float:
    return float(items(value)[-1])


def _exact_places(number: float) -> int:
    return next(n for n in count() if math.isclose(round(number, n), number, rel_tol=1e-12))
