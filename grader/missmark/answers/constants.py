"""The value of an expression without symbols, or the reason that it has none."""

from fractions import Fraction
from functools import lru_cache

import mpmath

from .arithmetic import PRECISIONS, OutOfReach, Undefined, Value, is_real
from .calculator import Calculator
from .limits import TOO_BIG, Unreadable
from .rounding import power_of_ten
from .tree import Node

_DIGITS_KEPT = 40
_NO_VALUE = "That has no value. Check for a division by zero or a logarithm of zero."


def real_value(tree: Node) -> Fraction:
    """The tree's value: exact where it is rational, and otherwise to 40 significant figures."""
    value = _value(tree)
    if not is_real(value):
        raise Unreadable(
            "That is not a real number. Check for a root or a logarithm of something negative."
        )
    if isinstance(value, Fraction):
        return value
    exact = _fraction(value)
    return round(exact, _DIGITS_KEPT - 1 - power_of_ten(exact))


def check_constants(tree: Node) -> Node:
    """Refuses a formula with 1/0 or 9^9^9 anywhere in it."""
    constants_in(tree)
    return tree


@lru_cache(maxsize=1024)
def constants_in(tree: Node) -> tuple[Fraction, ...]:
    """The real values of the largest parts that hold no symbol."""
    values = []

    def is_constant(part: Node) -> bool:
        constant = [arg for arg in part.args if is_constant(arg)]
        if len(constant) == len(part.args):
            return part.op != "symbol"
        for arg in constant:
            values.append(_value(arg))
            if part.op == "div" and arg is part.args[1] and not values[-1]:
                raise Unreadable(_NO_VALUE)
        return False

    if is_constant(tree):
        values.append(_value(tree))
    return tuple(v if isinstance(v, Fraction) else _fraction(v) for v in values if is_real(v))


def _fraction(value: Value) -> Fraction:
    return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))


def _value(tree: Node) -> Value:
    for bits in PRECISIONS:
        calculator = Calculator({}, bits, limited=True)
        try:
            value = calculator.value(tree)
        except OutOfReach:
            break
        except Undefined:
            if calculator.precise_enough:
                raise Unreadable(_NO_VALUE) from None
        else:
            if calculator.precise_enough:
                return value
    raise Unreadable(TOO_BIG)
