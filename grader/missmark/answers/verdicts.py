"""The checker on its own, with no problem around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from .encoding import to_data
from .formulas import read_formula, renamed, vocabulary_of
from .keys import key_number, key_tree
from .limits import Unreadable
from .numbers import NumberFormat
from .sampling import same_function
from .slips import DECIMAL_COMMA, THOUSANDS_COMMA, with_decimal_commas
from .spelling import symbol_name
from .tree import symbols_in


@dataclass(frozen=True)
class Verdict:
    status: Literal["correct", "incorrect", "unreadable"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "correct"


def judge_number(
    answer: object, key: Any, decimals: int | None = None, *, tolerance: float | str | None = None
) -> Verdict:
    """Mark one number. A key that is not a real number raises ValueError.

    >>> judge_number("$3.225", "sqrt(52/5)", decimals=2).status
    'correct'
    """
    exact, form = key_number(key), NumberFormat(decimals=decimals, tolerance=tolerance)
    data = to_data(answer)
    try:
        reading = form.read(data)
        if form.matches(reading, exact):
            return Verdict("correct", "Correct.")
        if (other := with_decimal_commas(data, "")) and form.matches(form.read(other), exact):
            raise Unreadable(DECIMAL_COMMA)
    except Unreadable as refusal:
        return Verdict("unreadable", str(refusal))
    slip = form.diagnose(reading, exact)
    comma = f" {THOUSANDS_COMMA}" if other else ""
    return Verdict("incorrect", slip.message if slip else f"That is not the right value.{comma}")


def equivalent(answer: object, key: Any, positive: Iterable[Any] = ()) -> bool:
    """Whether two formulas agree for all real symbols. A bad key raises ValueError.

    >>> equivalent("sqrt(x^2)", "x"), equivalent("sqrt(x^2)", "x", positive=["x"])
    (False, True)
    """
    wanted = renamed(key_tree(key), vocabulary_of(frozenset(), False))
    names = positive.replace(",", " ").split() if isinstance(positive, str) else positive
    above_zero = frozenset(symbol_name(str(name)) for name in names)
    try:
        given = read_formula(to_data(answer), vocabulary_of(symbols_in(wanted) | above_zero, False))
    except Unreadable:
        return False
    return same_function(given, wanted, above_zero, frozenset())
