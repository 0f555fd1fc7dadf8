"""The five values offered for a quantity: its key, its named mistakes' values, and others."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

from missmark.problems.catalogue import mistake
from missmark.problems.exact import Value, exact, is_real, items
from missmark.problems.exam_style.distractors import EXPLAINED, MADE_UP, NAMED, WRONG, line_up
from missmark.problems.exam_style.double_slips import double_slips
from missmark.problems.exam_style.fillers import comparable, fillers
from missmark.problems.kinds.number import WHOLES
from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem
from missmark.problems.text import MINUS, rounded

MOST_PLACES = 6  # a key that needs as many is shown rounded
MOST_DOUBLE_SLIPS = 12
UNNAMED = "No common mistake gives this value, so look for a slip in your working."


class Offer(NamedTuple):
    """An option, and the answer to the problem's own part that choosing it amounts to."""

    text: str
    typed: str
    why: str = ""  # if no one named mistake explains it
    mistakes: Sequence[str] = ()  # that `why` names


class _Candidate(NamedTuple):
    value: float
    worth: float
    why: str
    mistakes: Sequence[str] = ()


class Quantity:
    """A number part, or the last entry of a list part."""

    def __init__(self, problem: Problem, part: Part) -> None:
        self.problem, self.part = problem, part
        self.settings = problem.prompts[part.name].settings
        self.key = problem.value_of(part)
        self.mistaken = [*filter(self._is_like_key, problem.wrong_values[part.name].values())]
        self.places = self._places()

    def _places(self) -> int:
        """The decimal places to show: those asked for, else the key's own, or three figures."""
        key, asked = _last(self.key), self.settings["decimals"]
        if asked is None:
            asked = max(1, 2 - math.floor(math.log10(abs(key) or 1)))
            return max(asked, own) if (own := _exact_places(key)) < MOST_PLACES else asked
        return int(asked)

    def offers(self, among: Sequence[float] = ()) -> list[Offer]:
        """Five options in rising order, as the exams print them, or none if five can't be found."""
        rng = Random(f"{self.problem.code}/options")
        known: dict[float, Value] = {}
        for value in self.key, *self.mistaken:
            known.setdefault(self._shown(_last(value)), value)
        key, *named = known
        exactly = [_last(value) for value in known.values()]
        made_up = among or fillers(exactly[0], exactly[1:], self.places, rng)
        unnamed = (_Candidate(each, MADE_UP, UNNAMED) for each in made_up)
        others: dict[float, _Candidate] = {}
        for each in *self._other_steps(), *self._double_slips(), *unnamed:
            if (shown := self._shown(each.value)) not in others and self._fits(shown, [*known]):
                others[shown] = each
        worth = dict.fromkeys(named, NAMED) | {shown: each.worth for shown, each in others.items()}
        if len(worth) < WRONG:
            return []
        chosen = sorted([key, *line_up(key, worth, rng)])
        places = max(map(_exact_places, chosen))
        sign = "%" * (self.settings["scale"] == "percent")

        def offer(shown: float) -> Offer:
            text = f"{shown:,.{places}f}{sign}".replace("-", MINUS)
            if shown in known:
                return Offer(text, self.part.typed_as(self.problem, known[shown]))
            typed = self.part.typed_as(self.problem, self._ending_in(shown))
            return Offer(text, typed, others[shown].why, others[shown].mistakes)

        return [offer(shown) for shown in chosen]

    def _other_steps(self) -> Iterator[_Candidate]:
        """The keys of other parts that could pass for this one's."""
        for name, part in self.problem.parts.items():
            prompt = self.problem.prompts[name]
            alike = all(prompt.settings.get(n) == self.settings[n] for n in ("unit", "scale"))
            if part.numeric and alike and "ordered" not in part.settings:
                value, key = float(self.problem.value_of(part)), _last(self.key)
                if comparable(value, key):
                    why = f"This answers another question: “{prompt.ask}”"
                    yield _Candidate(value, EXPLAINED, why)

    def _double_slips(self) -> Iterator[_Candidate]:
        for names, value in islice(double_slips(self.problem, self.part), MOST_DOUBLE_SLIPS):
            if self._is_like_key(value):
                told = " ".join(mistake(name, self.problem).explained for name in names)
                why = f"Two mistakes together give this value. {told}"
                yield _Candidate(_last(value), EXPLAINED, why, names)

    def _is_like_key(self, value: Value) -> bool:
        return is_real(value) and len(items(value)) == len(items(self.key))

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
