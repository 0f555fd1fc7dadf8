"""What a problem is, and the bank of them. These names are all that a problem's author needs."""

from missmark.problems.exact import Value
from missmark.problems.exhibits import chart, data_table
from missmark.problems.kinds.choice import Option, choice
from missmark.problems.kinds.formula import formula
from missmark.problems.kinds.function import function
from missmark.problems.kinds.number import number
from missmark.problems.kinds.number_list import numbers
from missmark.problems.kinds.part import Mistakes, Part
from missmark.problems.kinds.written import written
from missmark.problems.problem import Problem
from missmark.problems.text import table

__all__ = [
    "Mistakes",
    "Option",
    "Part",
    "Problem",
    "Value",
    "chart",
    "choice",
    "data_table",
    "formula",
    "function",
    "number",
    "numbers",
    "table",
    "written",
]
