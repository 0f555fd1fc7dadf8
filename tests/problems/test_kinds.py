"""What every kind of part gives a form, a paper and a notebook."""

import json

import pandas as pd
import pytest
from sympy.stats import Normal, cdf

from missmark.problems import Problem, data_table, number
from missmark.problems.catalogue import find
from missmark.problems.handout import Handout
from missmark.problems.marking import mark
from missmark.problems.submission import answer_output, answers_in

EVERY_KIND = ["4.c1", "4.c6", "4.d1", "4.f1", "4.r1"]


@pytest.mark.parametrize("code", EVERY_KIND)
def test_a_sheet_survives_a_pool_with_its_kinds(code):
    handout = find(code).handout
    restored = Handout.from_json(json.loads(json.dumps(handout.to_json())))
    assert restored.markdown() == handout.markdown()
    assert list(map(type, restored.prompts)) == list(map(type, handout.prompts))


@pytest.mark.parametrize(
    ("code", "name", "control"),
    [
        ("4.c1", "mse", '<input type="text" id="q1"'),
        ("4.c6", "group_sse", '<input type="text" id="q1"'),
        ("4.d1", "pooled_mse", '<input type="text" id="q1"'),
        ("4.f1", "my_pooled_rmse", '<textarea id="q1"'),
        ("4.r1", "recommendation", '<textarea id="q1"'),
    ],
)
def test_a_field_is_labelled_and_keeps_what_was_typed_as_text(code, name, control):
    html = find(code).prompts[name].field("q1", '"><b>', label="**(a)**")
    assert '<label for="q1"><strong>(a)</strong>' in html and control in html
    assert "&quot;&gt;&lt;b&gt;" in html and "<b>" not in html


def test_a_choice_is_a_group_of_radio_buttons():
    prompt = find("4.c6").prompts["reading"]
    html = prompt.field("q1", "B")
    assert html.count('type="radio" name="q1"') == 4 and html.count("checked") == 1
    assert 'value="B" checked' in html
    assert (prompt.chosen("(b)"), prompt.chosen("Z")) == (prompt.options["B"], "")


def test_a_receipt_tells_readable_from_unreadable_and_no_more():
    prompt = find("4.c1").prompts["mse"]
    statuses = [prompt.receipt(typed).status for typed in ("10.4", "99", "1/(")]
    assert statuses == ["readable", "readable", "unreadable"]


def test_messages_call_parts_what_the_screen_does():
    marked = mark(find("4.c1"), {"mse": "16", "rmse": "4"}, labels={"mse": "3(a)"})
    assert "your 3(a)" in marked.parts["rmse"].message


def test_each_parts_last_answer_counts_whichever_call_gave_it():
    calls = [{"mse": "1", "sse": "2"}, {"rmse": "3"}, {"mse": "4", "sse": " "}, {}]
    cells = [{"outputs": [{"data": answer_output("4.c1", call)}]} for call in calls]
    assert answers_in(cells) == {"4.c1": {"mse": "4", "sse": "2", "rmse": "3"}}


class FromLibraries(Problem):
    """{paid}"""

    id = "libraries"

    @data_table
    def paid(self):
        dates = pd.to_datetime(["2021-03-01", None])
        return pd.DataFrame({"$a$, b": [0.1 + 0.2, 2], "on": dates}, index=[2020, 2021])

    @number("Find Φ(1).", decimals=3)
    def phi(self):
        return cdf(Normal("Z", 0, 1))(1)


def test_a_frame_keeps_its_index_dates_and_gaps():
    assert ',"$a$, b",on\n2020,0.3,2021-03-01\n2021,2,\n' in FromLibraries().handout.statement


def test_a_key_may_hold_the_error_function():
    assert [mark(FromLibraries(), {"phi": each}).score for each in ("0.841", "0.842")] == [1, 0]
