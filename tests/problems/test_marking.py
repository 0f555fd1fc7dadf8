from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from missmark import answer
from missmark.errors import MissmarkError
from missmark.problems import Option, Problem, choice, formula, number, numbers
from missmark.problems.catalogue import find
from missmark.problems.marking import mark


class Wages(Problem):
    """{hours} hours at {rate} dollars an hour."""

    id, title = "wages", "Wages"
    givens = {"hours": [3, 4], "rate": 12.5, "people": 3}
    symbols = {"x": "a length"}

    @numbers("Pay by day.", marks=0)
    def daily(self):
        return [hours * self.rate for hours in self.hours]

    @number("Total.", mistakes={"one-day": lambda p: p.daily[0], "other": lambda p: 37.5})
    def total(self):
        return sum(self.daily)

    @number("Each.", decimals=2)
    def each(self):
        return self.total / self.people

    @number("A year of that.", decimals=2)
    def yearly(self):
        return 52 * self.each

    @choice("Over 50?", Option("yes", "Yes"), Option("no", "No"), shuffle=False)
    def large(self):
        return "yes" if self.total > 50 else "no"

    @formula("Area.")
    def area(self):
        return self.x**2

    @formula("Its slope.")
    def slope(self):
        return sympy.diff(self.area, self.x)


def parts(**answers):
    return mark(Wages(), answers).parts


@pytest.mark.parametrize(
    "value", [10.4, "10.4", "52/5", "416/40", Fraction(52, 5), np.float32(10.4), "MSE = 10.40"]
)
def test_equivalent_answers_are_correct(value):
    assert answer("4.c1", mse=value).parts["mse"].status == "correct"


@pytest.mark.parametrize("blank", [..., "...", " … "])
def test_a_blank_is_not_a_try(blank):
    result = answer("4.c1", mse=blank)
    assert (result.parts["mse"].status, result.attempted, result.score) == (
        "not attempted",
        False,
        0,
    )


@pytest.mark.parametrize("malformed", ["", "ten", "nan", "1/0", "3,22", None, True, object()])
def test_an_unreadable_answer_is_not_a_try(malformed):
    result = answer("4.c1", mse=malformed)
    assert (result.parts["mse"].status, result.attempted, result.score) == ("unreadable", False, 0)
    assert result.parts["mse"].message


def test_an_object_equal_to_everything_earns_nothing():
    class Agreeable:
        __hash__ = None

        def __eq__(self, other):
            return True

    assert answer("4.c1", mse=Agreeable()).score == 0


def test_feedback_names_the_mistake_and_not_the_key():
    part = answer("4.c1", rmse=2.8).parts["rmse"]
    assert (part.status, part.mistake) == ("incorrect", "averaging-rmses")
    assert "3.22" not in part.message


def test_two_mistakes_with_one_value_are_both_named():
    assert parts(total="37.5")["total"].mistakes == ("one-day", "other")


def test_a_mistake_is_recognised_in_the_parts_computed_from_it():
    assert "one-day" in parts(yearly="650")["yearly"].mistakes


def test_one_slip_costs_once():
    marked = parts(total="44", each="14.67", yearly="762.67", large="B")
    assert [part.marks for part in list(marked.values())[1:5]] == [0, 1, 1, 1]
    assert marked["yearly"].follow_through


def test_a_right_answer_after_a_slip_is_simply_right():
    each = parts(total="44", each="29.17")["each"]
    assert (each.status, each.follow_through) == ("correct", False)


@pytest.mark.parametrize(
    ("mse", "rmse"), [(0, 0), (1, 1), (-4, 2), ("1e20", "1e10"), ("1e-10", "1e-5"), ("1.0001", 1)]
)
def test_follow_through_cannot_be_farmed_with_a_degenerate_value(mse, rmse):
    assert answer("4.c1", mse=mse, rmse=rmse).score == 0


@pytest.mark.parametrize(("part", "whole", "percent"), [(7, 7, 100), (0, 9, 0), (8, 4, 200)])
def test_nor_with_an_impossible_or_trivial_share(part, whole, percent):
    assert answer("4.c1", complex_sse=part, sse=whole, complex_sse_percent=percent).score == 0


def test_optional_working_unlocks_no_marks():
    total = parts(daily="20, 30", total="50")["total"]
    assert total.marks == 0
    assert "daily" in total.message


def test_formulas_follow_through_unless_trivial():
    assert parts(area="x^3", slope="3x^2")["slope"].follow_through
    assert parts(area="5", slope="0")["slope"].marks == 0
    assert parts(area="2x", slope="2")["slope"].marks == 0


def test_an_accepted_figure_may_be_carried_rounded_or_not():
    for yearly in "1516.84", "1516.67":  # 52 × 29.17, and 52 × 175/6
        marked = parts(each="29.17", yearly=yearly)["yearly"]
        assert (marked.status, marked.follow_through) == ("correct", False)
    assert parts(each="29.17", yearly="1516.75")["yearly"].status == "incorrect"
    assert parts(each="29.1667", yearly="1516.84")["yearly"].status == "incorrect"


@pytest.mark.parametrize("typed", ["A", "a", " (a) ", "A.", "option A", "yes"])
def test_a_choice_as_students_type_it(typed):
    assert parts(large=typed)["large"].status == "correct"


@pytest.mark.parametrize("typed", ["C", "A or B", "AB", {"int": 1}, ["A", "B"]])
def test_hedging_a_choice_is_unreadable(typed):
    assert parts(large=typed)["large"].status == "unreadable"


def test_a_misspelt_part_is_reported_and_costs_no_other():
    result = answer("4.c1", msee=10.4, sse=416)
    assert (result.unknown, result.score) == (("msee",), 1)


@pytest.mark.parametrize("code", ["4.c9", "99.c1", "c1", 4.1, None])
def test_an_unknown_problem_is_refused(code):
    with pytest.raises(MissmarkError):
        answer(code, mse=1)


def test_a_function_gets_its_mistake_and_smallest_failing_input():
    def averaged(counts, rmses):
        return sum(n * r for n, r in zip(counts, rmses, strict=True)) / sum(counts)

    part = answer("4.f1", my_pooled_rmse=averaged).parts["my_pooled_rmse"]
    assert part.mistake == "averaging-rmses"
    assert "Called with ([" in part.message
    assert answer("4.f1", my_pooled_rmse=lambda c, r: ...).attempted is False


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123456789.-+^/(), xe%"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.sampled_from(["4.c1", "4.d3", "4.f1", "5.w1", "3.w3", "2.w2"]), st.data())
def test_no_data_makes_marking_raise_or_overpay(code, data):
    problem = find(code)
    result = mark(problem, {name: data.draw(JSON) for name in problem.parts})
    assert 0 <= result.score <= result.max_score == problem.handout.max_score


@pytest.mark.parametrize(("first", "second"), [("w1", "1 - w1"), ("1 - w2", "w2"), ("w1", "w2")])
def test_symbols_that_are_tied_together_may_stand_for_each_other(first, second):
    typed = f"({first})(v1 + m1^2) + ({second})(v2 + m2^2)"
    assert answer("4.d2", pooled_mse=typed).score == 1
    assert answer("4.d2", pooled_mse=typed.replace("v2", "v1")).score == 0


def test_a_slip_that_was_typed_rounded_and_carried_unrounded_still_costs_once():
    assert parts(each="14.67", yearly="762.67")["yearly"].follow_through  # 52 × 44/3
    assert parts(each="14.67", yearly="762.84")["yearly"].follow_through  # 52 × 14.67
    assert parts(each="15.00", yearly="780.21")["yearly"].follow_through  # 52 × 15.004
    assert parts(each="14.67", yearly="762.00")["yearly"].marks == 0
    assert parts(each="14.6667", yearly="762.84")["yearly"].marks == 0


def test_a_wrong_option_is_not_blamed_on_slips_that_were_never_made():
    assert parts(total="87.5", large="B")["large"].mistakes == ()
