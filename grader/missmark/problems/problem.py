"""A problem, written once: statement, givens, keys, mistakes, hints and worked solution."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self

import sympy

from missmark.problems.exact import WRONG_INPUT, Value, exact, four_places, inexact, is_real
from missmark.problems.handout import Handout, Prompt
from missmark.problems.kinds.part import Part
from missmark.problems.text import fill


class Problem:
    """Subclass this, with the statement as the docstring. An instance is one variant.

    Givens, symbols and the keys of other parts are all read as attributes: `self.n1`, `self.mse`.
    A subclass of a problem inherits its statement, parts and `draw`; None removes a part.
    """

    id: ClassVar[str] = ""
    title: ClassVar[str] = ""
    skill: ClassVar[str] = ""
    givens: ClassVar[Mapping[str, Any]] = {}
    symbols: ClassVar[Mapping[str, str]] = {}  # name -> meaning
    positive: ClassVar[Sequence[str]] = ()
    integer: ClassVar[Sequence[str]] = ()
    relations: ClassVar[Mapping[str, str]] = {}  # symbol -> what it equals, such as "1 - w1"
    hints: ClassVar[Sequence[str]] = ()
    advice: ClassVar[Mapping[str, str]] = {}  # mistake name -> this problem's own wording
    floats: bool = False  # read givens and keys as Python's numbers, for NumPy and SciPy

    parts: ClassVar[dict[str, Part]] = {}
    template: ClassVar[str] = ""
    family: ClassVar[str] = ""  # the id of the first problem that draws variants this way
    defined_in: ClassVar[Path | None] = None  # for a course's own problem

    def __init_subclass__(cls) -> None:
        names = dict.fromkeys([*cls.parts, *vars(cls)])
        found = {name: inspect.getattr_static(cls, name) for name in names}
        cls.parts = {name: part for name, part in found.items() if isinstance(part, Part)}
        cls.template = cls.__doc__ or cls.template
        if "draw" in vars(cls) or not cls.family:
            cls.family = cls.id
        if hidden := [name for name in (*cls.givens, *cls.symbols) if hasattr(cls, name)]:
            raise TypeError(f"{cls.__name__}: {hidden[0]!r} is taken; give the given another name")

    def __init__(self, drawn: Mapping[str, Any] | None = None, seed: int | None = None) -> None:
        self.given: dict[str, Value] = exact({**self.givens, **(drawn or {})})
        self.seed = seed
        self.released_options: Mapping[str, Sequence[str]] = {}  # part -> tags, as once lettered
        self.assumed: Mapping[str, Value] = {}
        self.assumptions_used: set[str] = set()
        self._four_places = False
        self._keys: dict[str, Value] = {}

    def __getattr__(self, name: str) -> Value:
        if name in self.symbols:
            return sympy.Symbol(name)
        if name in vars(self).get("given", ()):
            return self.as_read(self.given[name])
        # A property that fails inside also lands here; run it again for its own message.
        return object.__getattribute__(self, name)

    def draw(self, rng: Random) -> Mapping[str, Any]:
        """Fresh givens, to replace those of the same names."""
        return {}

    def acceptable(self) -> bool:
        """Whether drawn givens make a good question. If not, they are drawn again."""
        return True

    @property
    def varies(self) -> bool:
        return type(self).draw is not Problem.draw

    @property
    def code(self) -> str:
        """What brings this variant back, such as `4.c1-5071`."""
        return self.id if self.seed is None else f"{self.id}-{self.seed}"

    def value_of(self, part: Part) -> Value:
        if part.name in self.assumed:
            self.assumptions_used.add(part.name)
            return self.assumed[part.name]
        if part.name not in self._keys:
            self._keys[part.name] = part.key(self)
        return self._keys[part.name]

    def as_read(self, value: Value) -> Value:
        """An exact value in the form that this problem's own code computes with."""
        return inexact(value) if self.floats else value

    def looked_up(self, value: Value) -> Value:
        """A value that a candidate gets from a calculator or a table, such as a logarithm.

        It changes nothing in a key. The self-test's candidate takes it to four decimal places.
        """
        return four_places(value) if self._four_places else value

    def assuming(self, values: Mapping[str, Value], *, to_four_places: bool = False) -> Self:
        """This variant with some parts' values replaced, so that later keys follow from them."""
        supposed = type(self)(seed=self.seed)
        supposed.given, supposed.assumed = self.given, values
        supposed._four_places = to_four_places
        return supposed

    def own_mistakes(self, part: Part) -> dict[str, Value]:
        """The wrong values that the part itself names."""
        values = {name: exact(wrong(self)) for name, wrong in part.mistakes.items()}
        return {name: value for name, value in values.items() if value is not None}

    @cached_property
    def wrong_values(self) -> dict[str, dict[str, Value]]:
        """What each mistake gives, by part and mistake. Later parts inherit earlier ones'."""
        valued = [p for p in self.parts.values() if p.typed]
        own = {part.name: self.own_mistakes(part) for part in valued}
        wrong = {name: dict(values) for name, values in own.items()}
        for mistake in dict.fromkeys(name for values in own.values() for name in values):
            mistaken = self.assuming({n: v[mistake] for n, v in own.items() if mistake in v})
            for part in valued:
                if mistake not in part.mistakes and part.inherits_mistakes:
                    with suppress(*WRONG_INPUT):
                        value = mistaken.value_of(part)
                        if value != self.value_of(part) and is_real(value):
                            wrong[part.name][mistake] = value
        return wrong

    @cached_property
    def prompts(self) -> dict[str, Prompt]:
        return {name: part.prompt(self) for name, part in self.parts.items()}

    @cached_property
    def handout(self) -> Handout:
        return Handout(self.id, self.title, self._statement, tuple(self.prompts.values()))

    def _statement(self) -> str:
        statement = fill(self.template, self, exactly=True)
        if self.symbols:
            legend = "; ".join(f"`{name}`: {meaning}" for name, meaning in self.symbols.items())
            statement += f"\n\nSymbols. {legend}."
        return statement

    def hint_steps(self) -> list[str]:
        return [fill(hint, self) for hint in self.hints]
