"""Which values count as a key: the marking rule for numbers, in exact arithmetic."""

import math
from fractions import Fraction

SIGNIFICANT_FIGURES = 3
_EXACT = 10**9  # a part in this many is no difference
_SINGLE_PRECISION = 2**22  # two or three steps of a float32


def power_of_ten(value: Fraction) -> int:
    """The place of the leading digit: 2 for 345, -1 for 0.5, and 0 for zero."""
    if not value:
        return 0
    top, bottom = abs(value.numerator), value.denominator
    guess = round(math.log10(top) - math.log10(bottom))
    reached = top >= bottom * 10**guess if guess >= 0 else top * 10**-guess >= bottom
    return guess if reached else guess - 1


def places_asked(key: Fraction, decimals: int | None) -> int:
    return SIGNIFICANT_FIGURES - 1 - power_of_ten(key) if decimals is None else decimals


def places_given(value: Fraction) -> int | None:
    """The fewest decimal places that write the value: -2 for 300, and None for 1/3."""
    if value.denominator == 1:
        digits = str(value.numerator)
        return len(digits.rstrip("0")) - len(digits) if value else 0
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest = value.denominator >> twos
    fives = round(math.log(rest, 5))
    return max(twos, fives) if 5**fives == rest else None


def step(places: int) -> Fraction:
    return Fraction(1, 10**places) if places >= 0 else Fraction(10**-places)


def roundings(key: Fraction, places: int) -> tuple[Fraction, Fraction]:
    """The key rounded half away from zero, and half to even, which differ only at a tie."""
    unit = step(places)
    away = math.floor(abs(key) / unit + Fraction(1, 2)) * unit
    return away if key >= 0 else -away, round(key / unit) * unit


def accepts(value: Fraction, key: Fraction, decimals: int | None, single: bool = False) -> bool:
    """Whether the value rounds to the key at the places asked for, or is the key rounded to more.

    Where none are asked for, it must be the key, or the key to three significant figures or more.
    """
    gap = abs(value.numerator * key.denominator - key.numerator * value.denominator)
    size = abs(key.numerator) * value.denominator
    if gap * _EXACT <= size:
        return True
    if decimals is None:
        beyond_rounding = gap * 100 > size
    else:
        beyond_rounding = decimals >= 0 and gap * 10**decimals > value.denominator * key.denominator
    if beyond_rounding:
        return False
    if decimals is not None and set(roundings(value, decimals)) & set(roundings(key, decimals)):
        return True
    return _is_written_from(value, key, decimals, single)


def _is_written_from(value: Fraction, key: Fraction, decimals: int | None, single: bool) -> bool:
    """Whether the value is the key as a float32, or rounded to the places asked for or to more."""
    asked, gap = places_asked(key, decimals), abs(value - key)
    if single and gap * _SINGLE_PRECISION <= abs(key) and 2 * gap < step(asked):
        return True
    given = places_given(value) if value else asked
    return given is not None and value in roundings(key, max(given, asked))


def overlap(
    key: Fraction, decimals: int | None, other: Fraction, other_decimals: int | None
) -> bool:
    """Whether the two keys, to the places asked for or to more, can be written the same."""
    gap = abs(key - other)
    size = max(abs(key), abs(other))
    asked = places_asked(key, decimals), places_asked(other, other_decimals)
    if gap * _EXACT <= 2 * size:
        return True
    if gap > step(min(asked)):
        return False
    if gap * _SINGLE_PRECISION <= 2 * size:
        return True
    # Past the places that show the gap, the two keys' roundings cannot meet.
    finest = max(*asked, 1 - power_of_ten(gap))
    return any(
        _is_written_from(value, key, decimals, single=True)
        and _is_written_from(value, other, other_decimals, single=True)
        for places in range(min(asked), finest + 1)
        for value in roundings(key, places) + roundings(other, places)
    )
