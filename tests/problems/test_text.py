from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sympy import Rational, sqrt

from missmark.errors import MissmarkError
from missmark.problems.exact import exact, from_json, to_json
from missmark.problems.lessons import student_notebook
from missmark.problems.markup import for_notebook, to_html
from missmark.problems.text import fill


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{x}", 0.1, "0.1"),
        ("{x:.2f}", 3 * 1.005, "3.02"),
        ("{x}", Fraction(-57, 7), "−57/7"),
        ("{x:.2f}", Rational(321, 8), "40.13"),
        ("{x:.1f}", -0.01, "0.0"),
        ("{x:result}", Fraction(57, 7), "57/7 ≈ 8.1429"),
        ("{x:result}", sqrt(10), "≈ 3.1623"),
        ("{x:squares}", [2, -1], "2² + (−1)²"),
        ("{x:sizes+sorted}", [3, -1], "1, 3"),
        ("{x:percent}", Fraction(9, 13), "69.23%"),
    ],
)
def test_values_read_as_on_paper(template, value, expected):
    assert fill(template, {"x": value}) == expected


@given(
    st.recursive(st.fractions() | st.text(), lambda v: st.lists(v) | st.dictionaries(st.text(), v))
)
def test_givens_survive_storage(value):
    assert from_json(to_json(exact(value))) == exact(value)


def test_dollars_and_markup_stay_text():
    assert "$" not in for_notebook("from $5 to $6")
    assert for_notebook("`=$A$1`") == "`=$A$1`"
    assert "<script" not in to_html("<script>x</script>")


def lesson(*cells):
    return new_notebook(
        cells=[new_code_cell("import missmark"), *cells],
        metadata={"missmark": {"version": 1, "lesson": 4}},
    )


@pytest.mark.parametrize("marker", ["### BEGIN SOLUTION", "## BEGN SOLUTION", ""])
def test_an_answer_is_blanked_however_its_marker_is_typed(marker):
    built = student_notebook(lesson(new_code_cell(f'{marker}\nanswer("4.c1", mse=10.4)')))
    assert "10.4" not in built.cells[-1].source and "mse=" in built.cells[-1].source


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("### begin solution\nmse = 10.4"),
        new_markdown_cell("### BEGIN SOLUTION\n10.4"),
        new_markdown_cell("See <!-- problem 4.c1 -->"),
    ],
)
def test_a_marker_that_would_leak_stops_the_build(cell):
    with pytest.raises(MissmarkError):
        student_notebook(lesson(cell))
