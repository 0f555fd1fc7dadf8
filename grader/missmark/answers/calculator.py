"""The value of a tree at one point."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from .arithmetic import (
    EXACT_BITS,
    PRECISIONS,
    ZERO,
    Arithmetic,
    OutOfReach,
    Undefined,
    Value,
    bit_length,
    is_real,
)
from .limits import MAX_POWER_OF_TEN
from .tree import HYPERBOLIC, Node

_LIMIT_BITS = math.ceil(MAX_POWER_OF_TEN * math.log2(10))
WORK_LIMIT = 40_000
_LARGEST_EXPONENT_BITS = 48
_LARGEST_EXACT_FACTORIAL = 500
_QUOTIENTS = {
    "tan": ("sin", "cos"),
    "cot": ("cos", "sin"),
    "sec": (None, "cos"),
    "csc": (None, "sin"),
}


class Calculator(Arithmetic):
    """Evaluates trees at a point. If `limited`, no step may pass the sizes that answers hold."""

    def __init__(self, point: Mapping[str, Value], bits: int, limited: bool = False) -> None:
        super().__init__(bits)
        self.point, self.limited = point, limited

    def value(self, tree: Node) -> Value:
        op = tree.op
        if op == "symbol":
            given = self.point[tree.leaf]
            return given if type(given) is Fraction else self.mp.mpf(given)
        result = (
            tree.leaf if op == "number" else self._apply(op, [self.value(a) for a in tree.args])
        )
        if 4 * self.span > PRECISIONS[-1] or self.work > WORK_LIMIT:
            raise OutOfReach
        if self.limited and result and abs(self._size(result)) > _LIMIT_BITS + 1:
            raise OutOfReach
        return result

    def _apply(self, op: str, args: list[Value]) -> Value:
        match op:
            case "add":
                return reduce(self._add, args)
            case "mul":
                return reduce(self._multiply, args)
            case "neg":
                return -args[0]
            case "div":
                return self._divide(*args)
            case "percent":
                return self._divide(args[0], Fraction(100))
            case "pow":
                return self._power(*args)
            case "pi":
                return +self.mp.pi
            case "abs":
                return abs(args[0])
            case "factorial":
                return self._factorial(args[0])
            case "binomial":
                return self._binomial(*args)
            case "max" | "min" | "sign" | "floor" | "ceiling":
                return self._ordered(op, args)
        return self._function(op, args[0])

    def _power(self, base: Value, exponent: Value) -> Value:
        if not exponent:
            return Fraction(1)
        if not base:
            if is_real(exponent) and exponent > 0:
                return ZERO
            raise Undefined
        if type(exponent) is Fraction and exponent.denominator <= 2:
            if exponent.denominator == 2:
                base = self._square_root(base)
            whole = exponent.numerator
            if type(base) is Fraction and bit_length(base) * abs(whole) <= EXACT_BITS:
                return self._exact(base**whole)
            if abs(whole) < 2**16:
                self._need(whole.bit_length())
                self.work += whole.bit_length() * (self.bits // 256) ** 2
                return self._tidy(self.rounded(base) ** whole)
            exponent = Fraction(whole)
        return self._function("exp", self._multiply(exponent, self._function("log", base)))

    def _square_root(self, value: Value) -> Value:
        if type(value) is Fraction and value > 0:
            top, bottom = math.isqrt(value.numerator), math.isqrt(value.denominator)
            if top**2 == value.numerator and bottom**2 == value.denominator:
                return Fraction(top, bottom)
        return self._tidy(self.mp.sqrt(self.rounded(value)))

    def _function(self, name: str, value: Value) -> Value:
        if name in _QUOTIENTS:
            top, bottom = (self._function(f, value) if f else Fraction(1) for f in _QUOTIENTS[name])
            return self._divide(top, bottom)
        size = self._size(value) if value else 0
        if name != "log":
            self._need(size)
            if abs(size) > _LIMIT_BITS or (
                size > _LARGEST_EXPONENT_BITS and name in ("exp", *HYPERBOLIC)
            ):
                raise OutOfReach
        elif value:
            self.difference(value, Fraction(1) if abs(size) < 3 else ZERO)  # log is fragile near 1
        if name in ("tanh", "coth"):
            self._need(int(3 * abs(value)))  # what is left of 1 - tanh(x)
        if size > _LARGEST_EXPONENT_BITS and not is_real(value) and name != "log":
            raise OutOfReach
        self.work += 10 * (self.bits // 256) ** 2
        try:
            result = getattr(self.mp, name)(self.rounded(value))
        except ZeroDivisionError:
            raise Undefined from None
        if not self.mp.isfinite(result):
            raise Undefined
        if name in ("sin", "cos", "log"):
            return self._cleaned(result, 0 if name == "log" else min(size, 0))
        return self._tidy(result)

    def _whole(self, value: Value) -> int | None:
        if not is_real(value):
            raise Undefined
        if value and abs(self._size(value)) > _LIMIT_BITS:
            raise OutOfReach
        if type(value) is not Fraction and value:
            self._need(max(self._size(value), 0))
        nearest = round(value) if type(value) is Fraction else int(self.mp.nint(value))
        return None if self.difference(value, Fraction(nearest)) else nearest

    def _ordered(self, op: str, args: list[Value]) -> Value:
        if not all(map(is_real, args)):
            raise Undefined
        if op in ("max", "min"):
            return reduce(lambda a, b: a if self._exceeds(a, b) == (op == "max") else b, args)
        value = args[0]
        if op == "sign":
            return Fraction((value > 0) - (value < 0))
        if (whole := self._whole(value)) is not None:
            return Fraction(whole)
        return Fraction(int(value) - (value < 0) + (op == "ceiling"))

    def _exceeds(self, a: Value, b: Value) -> bool:
        span = self.span
        gap = self.difference(a, b)
        if gap:
            self.span = span  # losing the smaller number does not change which is larger
        return gap > 0

    def _factorial(self, value: Value) -> Value:
        whole = self._whole(value)
        if whole is not None and whole < 0:
            raise Undefined
        if whole is not None and whole <= _LARGEST_EXACT_FACTORIAL:
            return self._exact(Fraction(math.factorial(whole)))
        # mpmath takes seconds to prepare the gamma function at the finer precisions.
        if self._size(value) > _LARGEST_EXPONENT_BITS or self.bits > PRECISIONS[0]:
            raise OutOfReach
        if whole is None and self.mp.isint(self.rounded(value)):  # rounded onto a pole
            raise OutOfReach
        self._need(self._size(value))
        self.work += 40
        return self.mp.factorial(self.rounded(value))

    def _binomial(self, n: Value, k: Value) -> Value:
        top, bottom = self._whole(n), self._whole(k)
        if top is not None and bottom is not None and top >= 0:
            if not 0 <= bottom <= top:
                return ZERO
            if min(bottom, top - bottom) * top.bit_length() <= EXACT_BITS:
                return self._exact(Fraction(math.comb(top, bottom)))
        below = self._multiply(self._factorial(k), self._factorial(self.difference(n, k)))
        return self._divide(self._factorial(n), below)
