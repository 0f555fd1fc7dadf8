"""Answers in the words that candidates use."""

import pytest

from missmark.answers import ListFormat, NumberFormat, Unreadable, judge_number

RANK = NumberFormat(question="What is the rank of the quantile?")
COUNT = NumberFormat(question="How many errors exceed 5?")
SHARE = NumberFormat(scale="share", question="What share of the number of errors exceeds 5?")
RATIO = NumberFormat(question="How many times as large is A's RMSE as B's?")
RATE = NumberFormat("claims per policy-year")
MONEY = NumberFormat("dollars")


@pytest.mark.parametrize(
    ("form", "typed", "value"),
    [
        (RANK, "9ᵗʰ", 9),
        (RANK, "$21^{st}$", 21),
        (RANK, "the eighteenth", 18),
        (RANK, "9th smallest absolute error", 9),
        (COUNT, "two of them", 2),
        (COUNT, "only 2 out of the 8 errors", 2),
        (COUNT, "none of the errors", 0),
        (SHARE, "2 out of 8", 0.25),
        (SHARE, "2 of 8", 0.25),
        (RATE, "0.125 claims per policy per year", 0.125),
        (RATE, "1 per 100 policies per month", 0.12),
        (RATE, "0.125 yr⁻¹", 0.125),
        (RATE, "125 per mille", 0.125),
        (MONEY, "1.2 grand", 1200),
        (MONEY, "50¢", 0.5),
        (MONEY, "minus $3", -3),
        (MONEY, "The answer is 3.22 to 2 decimal places.", 3.22),
        (MONEY, "2 (3 + 4)", 14),
        (MONEY, "0.5(0.5)", 0.25),
        (MONEY, "416/40 = 10.4", 10.4),
        (MONEY, "RMSE = sqrt(SSE/n) = √10.4 ≈ $3.22", 3.22),
        (MONEY, "10.4 (approx)", 10.4),
        (MONEY, "3.22…", 3.22),
        (MONEY, "“10.4”", 10.4),
        (SHARE, "2/8 = 25%", 0.25),
    ],
)
def test_a_number_is_read_as_it_was_meant(form, typed, value):
    assert float(form.read(typed).value) == value


@pytest.mark.parametrize(
    ("form", "typed"),
    [
        (RANK, "9th largest"),
        (COUNT, "at least 2"),
        (COUNT, "2 (25%)"),
        (SHARE, "2/8 (25%)"),
        (RATIO, "2.8 times smaller"),
        (RATIO, "2.8 times B"),
        (MONEY, "3.22 (sqrt(10.4))"),
        (MONEY, "minus 3 + 4"),
        (MONEY, "416/40 = 14"),
        (MONEY, "2x = 10.4"),
        (MONEY, "10.4 <= 10.4"),
        (MONEY, "3 = 3 or 4"),
        (RATE, "0.125 per year per year"),
        (ListFormat(), "0,5, 1,5"),
        (ListFormat(question="List bin 3 down to bin 1."), "bin 3: 1, bin 2: 2, bin 1: 3"),
    ],
)
def test_what_may_mean_something_else_is_not_read(form, typed):
    with pytest.raises(Unreadable):
        form.read(typed)


@pytest.mark.parametrize(
    ("question", "typed"),
    [
        ("Give Urban, then Rural.", "{'Rural': 2, 'Urban': 1}"),
        ("Give Urban, then Rural.", "Rural and Urban: 2, 1"),
        ("Give Urban, then Rural.", "Rural: 2 Urban: 1"),
        ("Give Urban, then Rural.", "1 & 2 respectively"),
        ("Give model B, then model A.", "A: 2, B: 1"),
        ("Give 2024, then 2023.", "2023: 2, 2024: 1"),
        ("In fold 2, give bins 1 and 2.", "bin 2: 2, bin 1: 1"),
        ("Give bins 1 and 2 of fold 1.", "bin 2: 2, bin 1: 1"),
        ("List the false negatives and false positives.", "FP = 2, FN = 1"),
    ],
)
def test_labelled_values_take_the_questions_order(question, typed):
    assert ListFormat(question=question).read(typed).value == (1, 2)


@pytest.mark.parametrize(
    ("typed", "key", "decimals", "right"),
    [
        ("0.666...", "2/3", None, True),
        ("-66.66...%", "-2/3", 4, True),
        ("0.666", "2/3", None, False),
        ("0.66...", "2/3", 3, False),
        ("3.21...", "sqrt(10.4)", 2, False),
    ],
)
def test_digits_that_trail_off_are_cut_and_not_rounded(typed, key, decimals, right):
    assert bool(judge_number(typed, key, decimals)) == right


@pytest.mark.parametrize("typed", ["=", "mse", "np.mean(e)", "sum(3)"])
def test_a_refusal_suits_a_box_as_well_as_a_cell(typed):
    assert "quotes" not in judge_number(typed, 3).message
