"""The mark that a graded cell's outputs show.

These are nbgrader's rules, except where those give a mark that the test did not mean.
"""

import re
from typing import Literal

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

# What a test means by ending in something typeset, as SymPy's values are, and as plain numbers
# are after `init_printing`. SymPy's 0 may well mean "no difference".
Typeset = Literal["a mark", "only shown", ""]

_HARMLESS = re.compile(
    r"^.+:\d+: \w*Warning: (?:.*\n(?:(?!.+:\d+: \w*Warning: ).*\n){0,20}?  \S.*|.*)$"
    r"|^WARNING\b.*$|^[.s]*\n-{70}\nRan \d+ tests? in .*\n\nOK.*$",  # and unittest's success
    re.MULTILINE,
)
_FAILURE = re.compile(r"^(FAILED|FAIL:|ERROR:|Traceback \(most)", re.MULTILINE)
_NUMPY_NUMBER = re.compile(r"(?:np\.(?:float|u?int|longdouble)\d*|array|Decimal)\('?([^,()']+)'?\)")
_FRACTION = re.compile(r"Fraction\((-?\d+), (\d+)\)")
_TRUTH = re.compile(r"(?:np\.|array\()?(True|False)[_)]?")


class Unclear(Exception):
    """A test's ending gives no sure mark. The message completes "The test ..."."""


def is_unanswered(cell: NotebookNode) -> bool:
    return is_solution(cell) and compute_checksum(cell) == cell.metadata.nbgrader.get("checksum")


def _results(cell: NotebookNode) -> list[dict[str, str]]:
    return [output.data for output in cell.outputs if output.output_type == "execute_result"]


def typeset_in_solution(test: NotebookNode) -> Typeset:
    """What a test's final value means, judged by how it ends for the instructor's solution."""
    if not (results := _results(test)):
        return ""
    try:
        return "a mark" if float(results[0].get("text/plain", "")) > 0 else ""
    except ValueError:
        return "only shown" if "text/latex" in results[0] else ""


def score(cell: NotebookNode, typeset: Typeset = "") -> float:
    points, results = float(cell.metadata.nbgrader.points), _results(cell)
    if any(output.output_type == "error" for output in cell.outputs):
        return 0
    stderr = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
    if _FAILURE.search(stderr):
        return 0
    mark = _value(results[0], points, typeset) if results else points
    if mark and (complaint := _HARMLESS.sub("", stderr).strip()):
        if "stderr" in cell.source:  # the instructor's way of failing it
            return 0
        raise Unclear(f"raised no error, but wrote {complaint[:80]!r} to stderr")
    return mark


def _value(data: dict[str, str], points: float, typeset: Typeset) -> float:
    """The mark for a test whose last line has a value."""
    text = data.get("text/plain", "").strip()
    if truth := _TRUTH.fullmatch(text):
        return points if truth[1] == "True" else 0
    unclear = Unclear(
        f"ends in {text[:60]!r}, which is neither a pass nor a mark out of {points:g}"
    )
    is_table = "text/html" in data
    is_typeset = "text/latex" in data and not is_table
    if not is_table and re.search(r"(?<![='\"])\bFalse\b|\.False_", text):
        raise unclear
    if is_typeset and not typeset:
        raise unclear
    if is_typeset and typeset == "only shown":
        return points
    try:
        if fraction := _FRACTION.fullmatch(text):
            number = int(fraction[1]) / int(fraction[2])
        else:
            number = float(wrapped[1] if (wrapped := _NUMPY_NUMBER.fullmatch(text)) else text)
    except (ValueError, ArithmeticError):
        if is_typeset:
            raise unclear from None
        return points
    if not 0 <= number <= points * (1 + 1e-9):
        raise unclear
    return min(number, points)
