"""From what a student gave to a value, and from a value and a key to a verdict."""

from .echo import shown
from .encoding import to_data
from .formulas import FormulaFormat
from .functions import Failure, always_raises, call_on, first_failure
from .limits import Unreadable
from .lists import ListFormat
from .numbers import NumberFormat
from .reading import Reading
from .slips import DECIMAL_COMMA, THOUSANDS_COMMA, Slip, with_decimal_commas
from .spelling import unquoted
from .tolerance import Tolerance
from .verdicts import Verdict, equivalent, judge_number

__all__ = [
    "DECIMAL_COMMA",
    "Failure",
    "FormulaFormat",
    "ListFormat",
    "NumberFormat",
    "Reading",
    "Slip",
    "THOUSANDS_COMMA",
    "Tolerance",
    "Unreadable",
    "Verdict",
    "always_raises",
    "call_on",
    "equivalent",
    "first_failure",
    "judge_number",
    "shown",
    "to_data",
    "unquoted",
    "with_decimal_commas",
]
