"""Parts whose answer is one number."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import sympy

from missmark.answers import NumberFormat, Tolerance
from missmark.problems.exact import Value, exact, four_places, items
from missmark.problems.kinds.part import Mistakes, Part, Prompt, Sources
from missmark.problems.text import fill, result, rounded

if TYPE_CHECKING:
    from missmark.problems.problem import Problem

FARTHEST = 1000  # a slip can drop the thousands, but goes no further from the key
WHOLES = {"plain": None, "share": 1, "percent": 100}


def number(
    ask: str,
    *,
    unit: str = "",
    decimals: int | None = None,
    tolerance: float | str | None = None,
    scale: str = "plain",
    marks: int = 1,
    mistakes: Mistakes | None = None,
    working: str = "",
) -> "NumberPart":
    """A number. A part with `marks=0` is optional working.

    `scale` is "plain", "share" (key from 0 to 1) or "percent" (key from 0 to 100). `tolerance` is
    absolute, as 0.5, or relative, as "1%".
    """
    settings: dict[str, Any] = {"unit": unit, "decimals": decimals, "scale": scale}
    if tolerance is not None:
        settings["tolerance"] = str(tolerance)
    return NumberPart(ask, marks, mistakes or {}, working, settings)


class NumberPrompt(Prompt):
    kind = "number"

    @cached_property
    def format(self) -> Any:
        return NumberFormat(**self.settings, question=self.ask)

    @property
    def note(self) -> str:
        scales = {"share": "a proportion", "percent": "percent"}
        unit = scales.get(self.settings["scale"], self.settings["unit"])
        optional = "" if self.marks else "optional working"
        return "; ".join(filter(None, [unit, self._precision, optional]))

    @property
    def _precision(self) -> str:
        if "tolerance" in self.settings:
            return f"to within {Tolerance.parse(self.settings['tolerance'])}"
        if (places := self.settings["decimals"]) is None:
            return ""
        if places == 0:
            return "exact or to the nearest whole number"
        return f"exact or to {places} decimal place{'s' * (places != 1)}"


class NumberPart(Part):
    """A part whose key is a number. Its methods take a list of them as readily."""

    prompt_type: ClassVar[type[Prompt]] = NumberPrompt
    numeric = True

    def settings_for(self, problem: "Problem") -> dict[str, Any]:
        return self.settings | {"unit": fill(self.settings["unit"], problem)}

    def key_text(self, problem: "Problem") -> str:
        settings = problem.prompts[self.name].settings
        unit = "%" if settings["scale"] == "percent" else f" {settings['unit']}".rstrip()
        return result(problem.value_of(self), settings["decimals"]) + unit

    def figure(self, reading: Any, key: Value) -> Value:
        return _shortened(reading.value_near(key))

    def carried(self, value: Value, key: Value, *, named: bool) -> Value | None:
        if len(items(value)) != len(items(key)) or not any(items(value)):
            return None
        plausible = named or all(map(_plausible, items(value), items(key)))
        return _shortened(value) if plausible else None

    def earns(self, followed: Value, key: Value, sources: Sources) -> bool:
        if any(_near(followed, value) and not _near(key, true) for value, true in sources):
            return False
        whole, values = WHOLES[self.settings["scale"]], items(followed)
        return any(values) and (whole is None or all(0 < value < whole for value in values))

    def typed_as(self, problem: "Problem", value: Value) -> str:
        places = self.settings["decimals"]
        figures = 10 if "tolerance" in self.settings else 6

        def one(item: Value) -> str:
            if item.is_Integer:
                return str(item)
            return f"{float(item):.{figures}g}" if places is None else rounded(item, places)

        return ", ".join(map(one, items(value)))

    def by_calculator(self, value: Value) -> Value:
        if isinstance(value, list):
            return [self.by_calculator(item) for item in value]
        if _is_root(value):
            return sympy.sign(value) * sympy.sqrt(four_places(value**2))
        if _is_looked_up(value):  # the last step is read off in full
            return value
        return value.replace(_is_looked_up, four_places)

    def declaration_faults(self) -> Iterator[str]:
        yield from super().declaration_faults()
        if (scale := self.settings["scale"]) not in WHOLES:
            yield f'`scale` must be "share" or "percent", not {scale!r}.'
        if not isinstance(self.settings["decimals"], int | None):
            yield "`decimals` must be a whole number."
        try:
            Tolerance.parse(self.settings.get("tolerance", "1"))
        except ValueError as error:
            yield str(error)

    def key_faults(self, problem: "Problem", key: Value) -> Iterator[str]:
        if not isinstance(key, sympy.Expr):
            yield f"its method must return a number, not {key!r}."
        elif key.free_symbols:
            yield f"its key holds {min(map(str, key.free_symbols))}. Only a formula's may."


def _is_looked_up(value: Value) -> bool:
    """Whether this is a logarithm, a root or the like, which has to be keyed into a calculator."""
    return bool(value.is_Function or (value.is_Pow and not value.exp.is_Integer))


def _is_root(value: Value) -> bool:
    """Whether this is a square root, even as SymPy writes that of 52/5: 2√65/5."""
    rest = value.as_coeff_Mul()[1]
    return bool(rest.is_Pow and rest.base.is_Integer and rest.exp == sympy.S.Half)


def _shortened(value: Value) -> Value:
    """The value to 15 figures, which is cheap to compute with, unless it is a simple fraction."""
    if isinstance(value, list | tuple):
        return [_shortened(item) for item in value]
    return value if value.is_Rational and value.q < 10**9 else exact(float(value))


def _plausible(value: Value, key: Value) -> bool:
    """Whether a wrong figure could be a slip: it is not absurd, and leaves later work to do."""
    given, right = float(value), float(key)
    if given == right:
        return True
    if given == 0 or _near(given, 1) or given < 0 < right:
        return False
    return 1 / FARTHEST <= abs(given / (right or 1)) <= FARTHEST


def _near(first: Value, second: Value) -> bool:
    try:
        return math.isclose(first, second, rel_tol=0.01)
    except TypeError:  # lists and formulas
        return bool(first == second)
