"""Parts whose answer is one number."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import sympy

from .constants import real_value
from .grammar import parse
from .keys import key_number
from .labels import split_label
from .limits import Unreadable
from .rounding import accepts, overlap, places_asked, power_of_ten, step
from .slips import DUST, Slip, is_rounded_from, near_miss, precision_wanted, transformations
from .spelling import plain
from .symbolic import is_tame, to_sympy
from .tolerance import Tolerance
from .tree import Node, number, symbols_in, walk
from .typeset import latex
from .units import split_unit
from .wire import tree_of
from .wording import without_wording
from .words import Vocabulary

Scale = Literal["plain", "share", "percent"]

_NO_SYMBOLS = Vocabulary()
_NUMERAL = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_EQUALS = re.compile(r"(?<![<>!])=+")
_CUT_SHORT = re.compile(r"(\.\d+) ?\.{2,}(?![.\d])")
_SIDES_DIFFER = "The two sides of “=” are not equal. Check the step, and give the one you mean."


@dataclass(frozen=True)
class NumberReading:
    tree: Node
    # What the answer may mean on the key's scale, likeliest first, each with the factor that took
    # it there. There are two where a percentage is asked for and no % sign says which is meant.
    meanings: tuple[tuple[Fraction, Fraction], ...]
    single_precision: bool = False
    computed: bool = False  # Python gave it as a float, so it may be off by rounding error
    ceiling: "NumberReading | None" = None  # where "3.22..." was typed, the reading of 3.22999

    @cached_property
    def value(self) -> Any:
        """The likeliest meaning: exact, or to 40 figures where that is too unruly to work with."""
        amount, factor = self.meanings[0]
        if self.tree.op != "number" and is_tame(self.tree):
            return to_sympy(self.tree) * sympy.Rational(factor.numerator, factor.denominator)
        if amount.denominator.bit_length() > 256:
            amount = round(amount, 39 - power_of_ten(amount))
        return sympy.Rational(amount.numerator, amount.denominator)

    def value_near(self, key: Any) -> Any:
        """The value in whichever meaning is nearest to the key."""
        if len(self.meanings) == 1:
            return self.value
        nearest = min(self.meanings, key=lambda meaning: abs(meaning[0] - key_number(key)))
        return replace(self, meanings=(nearest,)).value

    @property
    def latex(self) -> str:
        bare = self.tree
        while bare.op in ("neg", "percent"):
            bare = bare.args[0]
        return "" if bare.op == "number" else latex(self.tree)


@dataclass(frozen=True)
class NumberFormat:
    """Reads and judges a number. A "share" key runs from 0 to 1, and a "percent" key to 100."""

    unit: str = ""
    decimals: int | None = None
    scale: Scale = "plain"
    tolerance: float | str | None = None
    question: str = ""  # its words may be repeated beside the number

    def read(self, data: Any) -> NumberReading:
        if isinstance(data, list) and len(data) == 1:
            data = data[0]
        if not isinstance(data, str) or _NUMERAL.fullmatch(data):
            return self._read_value(data)
        # Working may lead up to the answer, as in "416/40 = 10.4". Only the last value is marked.
        *working, last = _EQUALS.split(split_label(data)[1])
        if not (working and last.strip() and (step_before := self._worked(working[-1]))):
            return self._read_text(data)
        reading = self._read_text(last)
        if not any(_agree(a, b) for a, _ in step_before.meanings for b, _ in reading.meanings):
            raise Unreadable(_SIDES_DIFFER)
        return reading

    def _worked(self, text: str) -> NumberReading | None:
        try:
            return self._read_text(text)
        except Unreadable:
            return None

    def _read_text(self, text: str) -> NumberReading:
        if not _CUT_SHORT.search(spelt := plain(text)):
            return self._read_value(text)
        ceiling = self._read_value(_CUT_SHORT.sub(r"\g<1>999999", spelt))
        return replace(self._read_value(_CUT_SHORT.sub(r"\1", spelt)), ceiling=ceiling)

    def _read_value(self, data: Any) -> NumberReading:
        factor = Fraction(1)
        if not isinstance(data, str):
            tree = tree_of(data)
            if names := symbols_in(tree):
                raise Unreadable(f"A number is asked for, but this still holds {min(names)}.")
        elif _NUMERAL.fullmatch(data):
            tree = number(Fraction(data))
        else:
            text = without_wording(data, self.question, self.scale != "plain")
            if self.scale != "plain" and re.search("[$€£¥]", text):
                raise Unreadable("A share is asked for, so leave out the currency sign.")
            # On a share's scale, a % sign is arithmetic and not a unit to strip.
            is_sign = self.scale != "plain" and self.unit.lower().startswith(("%", "per"))
            text, factor = split_unit(text, "" if is_sign else self.unit, self.question)
            if re.search(r"\de$", text):
                raise Unreadable("The power of ten is missing after “e”, as in 1.5e-3.")
            tree = parse(text, _NO_SYMBOLS)
            if _is_restated(text, tree):
                raise Unreadable("Give one value, not a second in brackets. To multiply, use *.")
        amount = real_value(tree)

        factors = [factor]
        if self.scale == "percent":
            if any(part.op == "percent" for part in walk(tree)) or factor < 1:
                factors = [factor * 100]
            else:
                factors = [factor * 100, factor] if abs(amount) < 1 else [factor, factor * 100]
        single = isinstance(data, dict) and "float32" in data
        computed = isinstance(data, float)
        return NumberReading(tree, tuple((amount * f, f) for f in factors), single, computed)

    def matches(self, reading: NumberReading, key: Any) -> bool:
        exact = key_number(key)
        single = reading.single_precision
        if any(self._accepts(amount, exact, single) for amount, _ in reading.meanings):
            return True
        if reading.computed and not exact and not self.tolerance:
            return abs(reading.meanings[0][0]) < DUST
        if not reading.ceiling:
            return False
        # Digits that trail off are cut and not rounded, so 0.666... is right for 2/3.
        widest = step(places_asked(exact, self.decimals))
        spans = zip(reading.meanings, reading.ceiling.meanings, strict=True)
        return any(
            min(a, b) <= exact <= max(a, b) and abs(a - b) < widest for (a, _), (b, _) in spans
        )

    def diagnose(self, reading: NumberReading, key: Any) -> Slip | None:
        """The likeliest slip: one that explains the value alone, before two that do together."""
        exact, amounts = key_number(key), [amount for amount, _ in reading.meanings]
        if self.matches(reading, exact):
            return None
        more = f"Give at least {precision_wanted(self.decimals)}."
        if self.tolerance:
            more = "Give more figures."
        if any(is_rounded_from(amount, exact) for amount in amounts):
            return Slip("rounding", f"Close, but it looks rounded too far. {more}")
        if near := next(filter(None, (near_miss(a, exact, self.decimals) for a in amounts)), None):
            return near
        amount, factor = reading.meanings[0]
        renamed = self.scale == "plain" and factor not in (1000, Fraction(1, 1000))
        if renamed and self.unit and self._accepts(amount / factor, exact):
            return Slip("wrong-unit", f"The number is right, but its unit is {self.unit}.")
        for slip, slipped in transformations(self.unit, self.question) if exact else ():
            wrong = slipped(exact)
            for amount in filter(None, amounts):
                undone = 1 / amount if wrong * exact == 1 else amount * exact / wrong
                # At two places, any small value could be 0.004 shrunk: it must be near as well.
                if self._accepts(undone, exact) and abs(undone - exact) * 20 <= abs(exact):
                    return slip
                if is_rounded_from(amount, wrong) and abs(amount - wrong) * 100 <= abs(wrong):
                    return replace(slip, message=f"{slip.message} Then: {more.lower()}")
        return None

    def confusable(self, key: Any, other: Any) -> bool:
        a, b, decimals = key_number(key), key_number(other), self.decimals
        if self.tolerance:
            others = [b, b * 100] if self.scale == "percent" else [b]
            allowed = self._tolerance.around(a)
            rounding = allowed if decimals is None else step(decimals) / 2
            return any(abs(a - each) <= allowed + rounding for each in others)
        if overlap(a, decimals, b, decimals):
            return True
        as_share = None if decimals is None else decimals + 2
        return self.scale == "percent" and (
            overlap(a, decimals, b / 100, as_share) or overlap(a / 100, as_share, b, decimals)
        )

    def _accepts(self, amount: Fraction, key: Fraction, single: bool = False) -> bool:
        if self.tolerance:
            return abs(amount - key) <= self._tolerance.around(key)
        return accepts(amount, key, self.decimals, single)

    @cached_property
    def _tolerance(self) -> Tolerance:
        return Tolerance.parse(self.tolerance or 0)


def _is_restated(text: str, tree: Node) -> bool:
    """Whether a seeming product gives one figure twice, as "10.4 (52/5)" and "2 (25%)" do."""
    if tree.op != "mul" or len(tree.args) != 2 or not re.fullmatch(r"[^*]*[\d%)] \(.*\)", text):
        return False
    first, second = map(real_value, tree.args)
    return tree.args[1].op == "percent" or _agree(first, second)


def _agree(first: Fraction, second: Fraction) -> bool:
    """Whether two values are near enough for one to be the other, roughly rounded."""
    return abs(first - second) * 20 <= abs(first)
