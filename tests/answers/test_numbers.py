import dataclasses
import json
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from missmark.answers import NumberFormat, Unreadable, judge_number, to_data


def accepted(form, answer, key):
    return form.matches(form.read(to_data(answer)), key)


@pytest.mark.parametrize(
    "answer",
    [
        10.4,
        0.8 * 4 + 0.2 * 36,
        np.float64(10.4),
        np.float32(10.4),
        np.float16(10.4),
        np.longdouble("10.4"),
        np.array(10.4),
        np.array([[10.4]]),
        pd.Series([10.4], index=["mse"]),
        pd.Series([10.4], dtype="Float64"),
        pd.DataFrame({"mse": [10.4]}),
        Fraction(52, 5),
        Decimal("1.040E+1"),
        sympy.Rational(52, 5),
        sympy.Float(10.4),
        sympy.sqrt(sympy.Rational(52, 5)) ** 2,
        np.str_("10.4"),
    ],
    ids=repr,
)
def test_every_kind_of_number_is_read(answer):
    assert judge_number(answer, "52/5").status == "correct"
    assert judge_number(answer, "53/5").status == "incorrect"


def test_a_float32_is_right_to_its_own_precision_and_no_further():
    root = np.sqrt(np.float32(10.4))
    assert judge_number(root, "sqrt(10.4)", decimals=4)
    assert judge_number(np.nextafter(root, np.float32(9)), "sqrt(10.4)")
    assert not judge_number(root * np.float32(1.00001), "sqrt(10.4)")
    assert not judge_number(np.float32(12345679), "12345678.4", decimals=1)


def test_floating_point_dust_on_a_rounded_answer_is_ignored():
    assert judge_number(0.1 + 0.2, "0.3004", decimals=2)


def test_typed_dust_is_not_zero_but_is_explained():
    verdict = judge_number("5.6e-17", 0)
    assert verdict.status == "incorrect" and "floating-point" in verdict.message


@pytest.mark.parametrize("key", ["", "1/0", "x + 1", "sqrt(-1)", "2 +", None, sympy.nan])
def test_a_bad_key_raises_whatever_the_answer(key):
    with pytest.raises(ValueError, match="key"):
        judge_number("words", key)


@pytest.mark.parametrize(
    ("unit", "answers"),
    [
        ("dollars", ["$3", "3 dollars", "3 Dollar", "3$", "US$3", "3 USD", r"3\text{ dollars}"]),
        ("dollars squared", ["3 dollars squared", "3 dollars^2", "3 $²", "3 square dollars", "$3"]),
        ("visits^2", ["3 visits squared", "3 visits²", "3 visit**2", "3 (visits)^2"]),
        ("visits", ["3 visits", "3visits", "1 + 2 visits", "sqrt(9) visits", "3 (visits)"]),
        ("policies", ["3 policies", "3 policy"]),
        ("policy-years", ["3 policy-years", "3 policy years"]),
        ("service units", ["3 service units", "3 units"]),
        (
            "claims per policy-year",
            ["3 claims per policy-year", "3 claims/policy year", "3 per year"],
        ),
        ("claims per exposure unit", ["3 claims per exposure unit", "3 per unit of exposure"]),
        (
            "thousand dollars",
            ["3", "3k", "$3K", "3 thousand", "$3 thousand", "$3,000", "3000 dollars"],
        ),
        ("thousand dollars", ["3 thousand dollars", "$0.003 million", "1 + 2 thousand dollars"]),
        ("thousand units", ["3", "3 thousand units", "3,000 units"]),
    ],
)
def test_the_parts_own_unit(unit, answers):
    assert [a for a in answers if not accepted(NumberFormat(unit), a, 3)] == []


@pytest.mark.parametrize(
    ("unit", "answer"),
    [
        ("dollars squared", "3 dollars"),
        ("dollars", "3 dollars²"),
        ("visits", "$3"),
        ("visits", "3 claims"),
    ],
)
def test_another_unit_is_refused_and_the_right_one_named(unit, answer):
    with pytest.raises(Unreadable, match=f"is in {unit}"):
        NumberFormat(unit).read(answer)


def test_a_multiple_after_a_sum_is_ambiguous():
    with pytest.raises(Unreadable, match="brackets"):
        NumberFormat("dollars").read("500 + 2 thousand")


@pytest.mark.parametrize(
    "answer", [69.23, "69.23", "69.23%", 0.6923, "9/13", "900/13", "69.2 per cent"]
)
def test_a_percentage_is_taken_on_either_scale(answer):
    form = NumberFormat("percent", 1, "percent")
    assert accepted(form, answer, Fraction(900, 13))
    assert abs(form.read(answer).value - 69.23) < 0.05


@pytest.mark.parametrize("answer", ["0.6923%", 0.69, 69, "6923%", 6.923])
def test_a_percent_sign_and_the_places_asked_still_bind(answer):
    assert not accepted(NumberFormat("percent", 1, "percent"), answer, Fraction(900, 13))


@pytest.mark.parametrize(
    ("form", "answer", "key", "slip"),
    [
        (NumberFormat(decimals=2), "-3.22", "sqrt(10.4)", "sign-flip"),
        (NumberFormat(scale="share", decimals=3), "69.2", "9/13", "percent-scale"),
        (NumberFormat(scale="percent", decimals=1), "0.692%", "900/13", "percent-scale"),
        (NumberFormat("thousand dollars"), 7500, "7.5", "dropped-thousands"),
        (NumberFormat("thousand dollars"), "$7.50", "7.5", "dropped-thousands"),
        (NumberFormat("dollars"), 7.5, "7500", "dropped-thousands"),
        (NumberFormat(decimals=3), "3.2", "sqrt(10.4)", "rounding"),
        (NumberFormat(decimals=3), "3.224", "sqrt(10.4)", "rounding"),
        (NumberFormat(decimals=3), "10.4", "sqrt(10.4)", None),
        (NumberFormat(decimals=3), "3.225", "sqrt(10.4)", None),
        (NumberFormat(decimals=0), "4", "3", None),
        (NumberFormat(decimals=2), "0.3", "0.004", None),
    ],
)
def test_generic_slips(form, answer, key, slip):
    found = form.diagnose(form.read(answer), key)
    assert (found and found.name) == slip


def test_a_slips_message_does_not_depend_on_the_key():
    form = NumberFormat(decimals=3)
    assert form.diagnose(form.read("3.2"), "3.2249") == form.diagnose(form.read("7.1"), "7.1234")


def test_a_reading_is_exact_and_typeset_unless_bare():
    reading = NumberFormat().read("sqrt(52/5)")
    assert reading.value == sympy.sqrt(sympy.Rational(52, 5))
    assert reading.latex == r"\sqrt{\frac{52}{5}}"
    assert NumberFormat().read("-$1,200.50").latex == ""


def test_keys_that_cannot_be_told_apart():
    assert NumberFormat(decimals=2).confusable("0.22", "2/9")
    assert not NumberFormat(decimals=3).confusable("0.22", "2/9")
    assert NumberFormat(decimals=2).confusable("0.125", "0.134")
    assert NumberFormat(scale="percent").confusable(50, "1/2")
    assert not NumberFormat().confusable(0, "1e-30")


def test_a_format_survives_json():
    form = NumberFormat("dollars", 2, "share")
    assert NumberFormat(**json.loads(json.dumps(dataclasses.asdict(form)))) == form


keys = st.integers(-(10**7), 10**7).map(lambda n: Decimal(n).scaleb(-5))


def to_places(value, places):
    return {value.quantize(Decimal(1).scaleb(-places), m) for m in (ROUND_HALF_UP, ROUND_HALF_EVEN)}


def right_answers(key, decimals):
    """The key, rounded as asked or to more places, by way of the decimal module."""
    least = 2 - key.adjusted() if decimals is None else decimals
    return {key} | {
        key.quantize(Decimal(1).scaleb(-places), mode)
        for places in range(least, 9)
        for mode in (ROUND_HALF_UP, ROUND_HALF_EVEN)
    }


@given(keys, st.none() | st.integers(0, 4))
def test_roundings_are_accepted_and_their_neighbours_are_not(key, decimals):
    right = right_answers(key, decimals)
    for places in range(-1, 6):
        unit = Decimal(1).scaleb(-places)
        for value in (key.quantize(unit) + steps * unit for steps in (-1, 0, 1)):
            rounds_to_it = decimals is not None and to_places(value, decimals) & to_places(
                key, decimals
            )
            assert bool(judge_number(value, key, decimals)) == bool(value in right or rounds_to_it)


@given(keys, st.integers(-2000, 2000), st.none() | st.integers(0, 4))
def test_confusable_means_a_shared_right_answer(key, offset, decimals):
    other = key + Decimal(offset).scaleb(-5)
    shared = right_answers(key, decimals) & right_answers(other, decimals)
    within_float32 = abs(key - other) * 2**20 <= abs(key)
    found = NumberFormat(decimals=decimals).confusable(key, other)
    assert found if shared else (not found or within_float32)


@pytest.mark.parametrize(
    ("tolerance", "edge"), [(0.5, "-200.5"), ("1%", "-202"), ("0.5", "-199.5")]
)
def test_a_tolerance_reaches_its_edge_and_no_further(tolerance, edge):
    assert judge_number(edge, -200, tolerance=tolerance)
    assert not judge_number(f"-200 + 1.001*({edge} + 200)", -200, decimals=0, tolerance=tolerance)


@pytest.mark.parametrize(
    ("unit", "typed", "value"),
    [
        ("m", "3 m", 3),
        ("m", "2 thousand m", 2000),
        ("m/s²", "3 m/s²", 3),
        ("°C", "3°C", 3),
        ("%", "12.5%", 12.5),
        ("percentage points", "3 percentage points", 3),
        ("$m", "$3,000,000", 3),
        ("years", "18 months", 1.5),
    ],
)
def test_an_authors_own_unit(unit, typed, value):
    assert float(NumberFormat(unit).read(typed).value) == value


def test_a_zero_that_python_computed_may_be_off_by_rounding_error():
    assert judge_number(0.1 + 0.2 - 0.3, 0) and not judge_number(1e-6, 0)
