"""Slips that can happen in any problem. No message gives the key away."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .limits import MAX_CHARACTERS
from .rounding import SIGNIFICANT_FIGURES, places_asked, places_given, roundings, step

DECIMAL_COMMA = (
    "That comma could mark decimals or thousands. Type a point for decimals (7.615), "
    "or no comma for thousands (7615)."
)
DUST = Fraction(1, 10**10)  # below this, a value that should be 0 is floats' rounding error
THOUSANDS_COMMA = "Commas were read as separating thousands."
_RATIO = re.compile(r"\b(?:ratio|divided?|rate|factor|per)\b", re.IGNORECASE)
_ONE_COMMA = re.compile(r"(?<![\d.,$€£¥])(\d{1,3}),(?!000)(\d{3})(?![\d.]|,\d)")


@dataclass(frozen=True)
class Slip:
    name: str
    message: str


WRONG_ORDER = Slip("wrong-order", "These are the right values, but not in the order asked for.")
_SIGN_FLIP = Slip(
    "sign-flip", "The size is right but the sign is not. Check the order of subtraction."
)
_INVERTED = Slip(
    "inverted-ratio", "This is upside down. Check which of the two figures belongs on top."
)


def with_decimal_commas(data: Any, unit: str) -> str:
    """The text with 3,225 as 3.225, or "" if it holds no comma that could be a decimal point.

    Where the part is in thousands, 3,225 is more likely to be a figure that was never divided.
    """
    if not isinstance(data, str) or len(data) > MAX_CHARACTERS or unit.startswith("thousand"):
        return ""
    text, commas = _ONE_COMMA.subn(r"\1.\2", data)
    return text if commas else ""


def transformations(unit: str, question: str) -> list[tuple[Slip, Callable[[Fraction], Fraction]]]:
    """Each slip that leaves the digits recognisable, with what it does to a right answer."""
    advice = "Check whether the figures are in thousands."
    if unit.startswith("thousand"):
        advice = f"This part is in {unit}, so a bare 7 means 7 {unit}."
        advice += " $7,000 says the same, but $7 does not." if "dollar" in unit else ""
    thousands = Slip("dropped-thousands", f"This is out by a factor of 1,000. {advice}")
    advice = "A share of 0.25 is 25%: check which one you have written."
    if unit:
        advice = "Check the decimal point, and any percentage that you used."
    percent = Slip("percent-scale", f"This is out by a factor of 100. {advice}")
    found: list[tuple[Slip, Callable[[Fraction], Fraction]]] = [
        (_SIGN_FLIP, lambda key: -key),
        (percent, lambda key: key * 100),
        (percent, lambda key: key / 100),
        (thousands, lambda key: key * 1000),
        (thousands, lambda key: key / 1000),
    ]
    is_ratio = not question or _RATIO.search(f"{question} {unit}")
    return [*found, (_INVERTED, lambda key: 1 / key)] if is_ratio else found


def is_rounded_from(value: Fraction, key: Fraction) -> bool:
    """Whether the value is the key to however few places, so long as it is still recognisable."""
    given = places_given(value)
    return (
        given is not None and value in roundings(key, given) and abs(value - key) * 20 <= abs(key)
    )


def precision_wanted(decimals: int | None) -> str:
    if decimals is None:
        return f"{SIGNIFICANT_FIGURES} significant figures"
    return f"{decimals} decimal place{'' if decimals == 1 else 's'}"


def near_miss(value: Fraction, key: Fraction, decimals: int | None) -> Slip | None:
    """The slip, if any, of a value that is near the key but is not the key rounded too far."""
    gap = abs(value - key)
    if not key:
        dust = "A value this small is usually floating-point rounding error. Round it."
        return Slip("rounding", dust) if gap < DUST else None
    close = gap <= 2 * step(places_asked(key, decimals)) and gap * 20 <= abs(key)
    if not (close or gap * 200 <= abs(key)):
        return None
    # It may not be rounding at all, and rounding this value would give another wrong one.
    return Slip(
        "rounding",
        "Close, but not right. Check each figure that you used, and that no step lost digits "
        "or was rounded the wrong way.",
    )
