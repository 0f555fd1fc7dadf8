"""The currency signs and unit words around a number, and what they do to its size."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .limits import Unreadable
from .spelling import plain

_CURRENCY = re.compile(r"(?:US)?[$€£¥] ?(?=[-+]? ?[\d.(\\]|sqrt)|^USD ?(?=[-+\d.])")
_PERCENT_WORD = re.compile(r" ?(?:per ?cent|pct|percentage points?)\b", re.IGNORECASE)
_FRACTION_PERCENT = re.compile(r"^(-?\d+ ?/ ?\d+) ?%")
_ACCOUNTING = re.compile(r"(?:\([$€£¥]|[$€£¥]\()[\d,.]+\)")
_TIMES = re.compile(r"(?<=[\d)])(?<!^0) ?(?:[xX]|times) ?(?=[\d(.])")
_WHERE_WORDS_START = re.compile(r"(?<=[\d.)}|%!]) ?(?=\(?[A-Za-z$€£¥¢/])")
_LAST_WORDS = re.compile(r"(?<=[\d)}%]) ?/? ?([A-Za-z][A-Za-z -]{2,}(?:\^\(?2\)?)?)$")
_SLASH_FOR_PER = re.compile(r"[\d.,]+ ?/ ?[\d,]+ [A-Za-z].*")  # 5/100 policy-years
_LONGEST_UNIT = 80

_MULTIPLES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# A month is no fixed number of days, so those two scales do not convert.
_SCALES: dict[str, dict[str, int | Fraction]] = {
    "second": {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800},
    "year": {"year": 1, "quarter": Fraction(1, 4), "month": Fraction(1, 12)},
    "dollar": {"dollar": 1, "cent": Fraction(1, 100)},
}
_MEASURES = {
    word: (base, Fraction(size)) for base, sizes in _SCALES.items() for word, size in sizes.items()
}
_SPELLINGS = {
    spelling: word
    for word, spellings in {
        "second": "s sec",
        "minute": "min",
        "hour": "h hr",
        "day": "d",
        "week": "wk",
        "month": "mo mth",
        "quarter": "qtr",
        "year": "y yr annum",
        "dollar": "usd $ € £ ¥",
        "cent": "¢",
        "claim": "clm",
        "thousand": "k thou grand mille",
        "million": "m mn mil",
        "billion": "bn",
        "squared": "sq square",
        "person": "people",
        "policy": "pol",
        "vehicle": "veh",
        "operation": "op",
    }.items()
    for spelling in spellings.split()
}
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b([a-z-]+) ?\^ ?(?:-1\b|[({]-1[)}])", r" per \1 "),
        (r"\^ ?(?:2|[({]2[)}])", " squared "),
        (r"\b(?:p\.? ?a\b\.?|annually|yearly)", " per year "),
        (r"\b(month|week|hour)ly\b", r" per \1 "),
        (r"\bdaily\b", " per day "),
        (r"/|\b(?:an?|each|every)\b(?= \w)", " per "),
        (r"\b(?:of|us|each)\b", " "),
    ]
]
# What a plain number may be a count of, and what a figure may be quoted for each of.
_CASES = frozenset(("case", "error", "exceedance", "row", "record", "value", "observation"))
_THINGS = _CASES | {"claim", "policy", "prediction", "forecast", "fold", "cell", "unit", "miss"}
_THINGS |= {"person", "patient", "member", "customer", "vehicle", "car", "night", "exposure"}


class _Quantity(NamedTuple):
    """One side of a unit: "thousand dollars", or the "100 policy-years" after a "per"."""

    words: frozenset[str] = frozenset()
    multiple: int | None = None
    measure: Fraction | None = None  # of its unit of time or money, in that scale's base


class _Unit(NamedTuple):
    top: _Quantity
    per: _Quantity | None


def split_unit(text: str, unit: str, question: str = "") -> tuple[str, Fraction]:
    """The arithmetic in plain text, and the factor that puts its value in the part's unit.

    Where the part is in thousand dollars, "3", "3 thousand" and "$3,000" are all 3: a number is in
    the part's unit unless it names its own.
    """
    # In a unit such as m/s, m is no million.
    own = (
        frozenset()
        if re.search("[$€£¥]|dollar", unit)
        else frozenset(re.findall(r"\b[mk]\b", unit.lower()))
    )
    asked = _unit_of(unit, own)
    text = _FRACTION_PERCENT.sub(r"(\1)%", _PERCENT_WORD.sub("%", text.removesuffix(".")))
    if _ACCOUNTING.fullmatch(text):
        raise Unreadable(
            "Brackets round money can mean a loss. Use a minus sign, or leave them out."
        )
    text, signs = _CURRENCY.subn("", text)
    if signs and asked.top.words and "dollar" not in asked.top.words:
        raise Unreadable(f"This part is in {unit}, so leave out the currency sign.")
    factor = Fraction(1, asked.top.multiple or 1) if signs else Fraction(1)
    as_written = re.escape(_PERCENT_WORD.sub("%", plain(unit)))
    if unit and (ending := re.search(rf"(?<=[\d.)]) ?{as_written}$", text, re.IGNORECASE)):
        return _TIMES.sub("*", text[: ending.start()]), Fraction(1)

    for start in _WHERE_WORDS_START.finditer(text, max(len(text) - _LONGEST_UNIT, 0)):
        words = text[start.end() :]
        if re.match(r"/ ?[^A-Za-z ]", words) and not _SLASH_FOR_PER.fullmatch(text):
            continue  # a division
        if (named := _factor(words, asked, bool(signs), question)) is not None:
            text = text[: start.start()]
            if named != 1 and _has_terms(text):
                raise Unreadable(
                    "Put brackets round the whole sum, to show what the unit applies to."
                )
            return _TIMES.sub("*", text), named
    if unit and (left := _LAST_WORDS.search(text)) and not left[1].endswith("pi"):
        raise Unreadable(
            f"This part is in {unit}. Give the figure in that unit, without “{left[1][:40]}”."
        )
    return _TIMES.sub("*", text), factor


def _factor(words: str, asked: _Unit, money: bool, question: str) -> Fraction | None:
    """What the words multiply a number by, or None if they are no form of the unit asked for."""
    if words == "m" and "second" in asked.top.words:
        words = "minutes"
    given, unitless = _unit_of(words, asked.top.words), not (asked.top.words or asked.top.multiple)
    top, per = given.top, given.per
    if top == _Quantity() and not per:
        return None
    if len(words) == 1 and words.isalpha() and not money and (unitless or words == "m"):
        return None  # a lone letter could be anything
    if unitless:
        fits = top.words <= _THINGS | {"dollar"} | _counted(question)
    elif top.words <= _CASES and top.words:  # "605 exceedances", for 605 person-years
        fits = "squared" not in asked.top.words and _is_count(asked)
        top = top._replace(words=frozenset())
    else:
        fits = not top.words or _is_form_of(top.words, asked.top.words)
    if not fits or (unitless and top.measure not in (None, 1) and "dollar" in top.words):
        return None
    factor = Fraction(1)
    if top.words or top.multiple or money:
        factor = Fraction(top.multiple or 1, asked.top.multiple or 1)
    if top.measure and asked.top.measure:
        factor *= (top.measure / asked.top.measure) ** (2 if "squared" in top.words else 1)
    if not per:
        return factor
    if asked.per:
        return _rate_factor(factor, per, asked.per)
    # No rate was asked for. "A day" only describes the figure, where "per 1,000" would rescale it.
    describes = per.words and per.words <= _THINGS | {"second", "year"} | asked.top.words
    if per.multiple:
        return factor / per.multiple if unitless and (describes or not per.words) else None
    return factor if describes else None


def _rate_factor(factor: Fraction, per: _Quantity, asked: _Quantity) -> Fraction | None:
    words = per.words - {"exposure", "unit"}
    if not (per.words or per.multiple) or not words <= asked.words:
        return None
    if per.measure and asked.measure:
        factor *= asked.measure / per.measure
    return factor * Fraction(asked.multiple or 1, per.multiple or 1)


def _is_form_of(words: frozenset[str], asked: frozenset[str]) -> bool:
    """Whether the words name that unit: "units" does "service units", but not "units squared"."""
    essential = asked & {"squared", *_MULTIPLES}
    return essential <= words <= asked


def _is_count(unit: _Unit) -> bool:
    """Whether it counts things, such as policies or person-years, and not time or money alone."""
    return not unit.per and bool(unit.top.words - {"second", "year", "dollar"})


@lru_cache(maxsize=512)
def _counted(question: str) -> frozenset[str]:
    """The things that the question itself asks for a number of."""
    named = re.findall(r"(?:how many|number of) ([a-z-]+)", question, re.IGNORECASE)
    return _unit_of(" ".join(named)).top.words


@lru_cache(maxsize=512)
def _unit_of(text: str, own: frozenset[str] = frozenset()) -> _Unit:
    """Reads a unit. Words in `own` are taken as they stand, and not as abbreviations."""
    text = text.lower().replace("²", " squared")
    for pattern, replacement in _PHRASES:
        text = pattern.sub(replacement, text)
    top, per, bottom = f" {text} ".partition(" per ")
    bottom = bottom.replace(" per ", " ")  # per policy per year is per policy-year
    return _Unit(_quantity(top, own), _quantity(bottom, own, counts=True) if per else None)


def _quantity(text: str, own: frozenset[str], counts: bool = False) -> _Quantity:
    words, multiple, measure = set(), None, None
    spellings = re.findall(r"[a-z]+|\d[\d,.]*|[^\s(),.-]", text)
    tokens = [each if each in own else _word(each) for each in spellings]
    for word in tokens:
        # Thousands inside a square are part of the unit's name: (thousand dollars)².
        if word in _MULTIPLES and "squared" not in tokens:
            multiple = (multiple or 1) * _MULTIPLES[word]
        elif counts and re.fullmatch(r"[1-9]\d*(?:,\d{3})*", word) and word == tokens[0]:
            multiple = (multiple or 1) * int(word.replace(",", ""))
        elif word in _MEASURES and measure is None:
            base, measure = _MEASURES[word]
            words.add(base)
        else:
            words.add(f"{word} again" if word in _MEASURES else word)
    return _Quantity(frozenset(words), multiple, measure)


def _word(spelling: str) -> str:
    """The word in the singular, and written out."""
    singular = re.sub(r"(?<=\w\w)ies$", "y", spelling)
    singular = re.sub(r"(?<=ss)es$|(?<=\w[^s])s$", "", singular)
    return _SPELLINGS.get(singular, singular)


def _has_terms(text: str) -> bool:
    """Whether a + or - outside brackets joins two terms."""
    depth = 0
    for at, sign in enumerate(text):
        depth += (sign in "([{") - (sign in ")]}")
        if sign in "+-" and not depth and re.search(r"[\d)}] ?$", text[max(at - 2, 0) : at]):
            return True
    return False
