"""Arithmetic that is exact while that is cheap, and otherwise at a precision shown to be enough.

Rounding can hide a small term in a large one, or leave dust where terms cancel. So each step
records how many bits it needed, and the work is redone more finely when there were too few.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

Value = Any  # a Fraction, or mpmath's real or complex number

PRECISIONS = (256, 768, 2304)
EXACT_BITS = 4096
ZERO = Fraction(0)


class Undefined(ArithmeticError):
    """A division by zero, or another pole."""


class OutOfReach(ArithmeticError):
    """A value too large, or too finely balanced, to compute within the limits."""


@cache
def _context(bits: int) -> Any:
    context = mpmath.MPContext()  # our own, so that a student's mpmath settings change nothing
    context.prec = bits
    return context


def is_real(value: Value) -> bool:
    return not hasattr(value, "_mpc_")


class Arithmetic:
    """The four operations at one precision. `work` counts their cost, in about microseconds."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.mp = _context(bits)
        self.span = 0
        self.work = 0

    @property
    def precise_enough(self) -> bool:
        return 4 * self.span + 64 <= self.bits

    def difference(self, a: Value, b: Value) -> Value:
        return self._add(a, -b)

    def _size(self, value: Value) -> int:
        if type(value) is Fraction:
            return value.numerator.bit_length() - value.denominator.bit_length()
        return self.mp.mag(value)

    def _need(self, bits: int) -> None:
        self.span = max(self.span, abs(bits))

    def rounded(self, value: Value) -> Value:
        self.work += self.bits // 256
        if type(value) is Fraction:
            return self.mp.mpf(value.numerator) / value.denominator
        return value

    def _exact(self, value: Fraction) -> Value:
        length = bit_length(value)
        self.work += 1 + (length // 512) ** 2
        if length <= EXACT_BITS:
            return value
        return self.rounded(value)

    def _cleaned(self, value: Value, size: int) -> Value:
        """Removes the dust that rounding leaves when numbers of the given size cancel."""
        if not is_real(value):
            real, imaginary = self._cleaned(value.real, size), self._cleaned(value.imag, size)
            return self.mp.mpc(real or 0, imaginary) if imaginary else real
        if not value or (lost := size - self._size(value)) > self.bits * 3 // 4:
            return ZERO
        self._need(max(lost, 0))
        return value

    def _add(self, a: Value, b: Value) -> Value:
        if type(a) is type(b) is Fraction:
            return self._exact(a + b)
        if not a or not b:
            return a or b
        sizes = self._size(a), self._size(b)
        self._need(sizes[0] - sizes[1])
        return self._cleaned(self.rounded(a) + self.rounded(b), max(sizes))

    def _multiply(self, a: Value, b: Value) -> Value:
        if type(a) is type(b) is Fraction:
            return self._exact(a * b)
        return self._tidy(self.rounded(a) * self.rounded(b))

    def _divide(self, a: Value, b: Value) -> Value:
        if not b:
            raise Undefined
        return self._multiply(a, 1 / b)

    def _tidy(self, value: Value) -> Value:
        if not value:
            return ZERO
        return value if is_real(value) else self._cleaned(value, self._size(value))


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
