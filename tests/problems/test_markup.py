"""Markdown with maths, from authors, markers and students."""

from html.parser import HTMLParser

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from missmark.problems.markup import for_notebook, message_html, to_html
from missmark.problems.maths import split_maths
from missmark.problems.text import fill, table

MONEY = [
    "from $480 to $615",
    "$5-$6, or $7/$8",
    "US$5 and CA$6",
    "cost ($) and fee ($)",
    "paid ($000) and due ($000)",
    "=$A$1+$B$2",
    "5$ or 6$",
    "$400 (in 000$)",
    "between $X and $Y, or $X-$Y",
    "a loss of $−5 and a gain of $.50",
]


@pytest.mark.parametrize("text", MONEY)
def test_money_stays_money(text):
    assert to_html(text, inline=True) == text
    assert "$" not in for_notebook(text)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$480 to $615, so $x^2$ and $5", ["x^2"]),
        (r"the $n$th of \(a_1\), $2x$ and $0^+$", ["n", "a_1", "2x", "0^+"]),
        ("$$\na * b\n- c * d\n$$", ["a * b\n- c * d"]),
        (r"$\$5 + x$ and \$6", [r"\$5 + x"]),
        ("`$x$` and $x\n\ny$", []),
    ],
)
def test_maths_is_found_beside_it(text, formulas):
    assert [piece.latex for piece in split_maths(text) if piece.latex] == formulas
    assert to_html(text).count("<math") == len(formulas)


@pytest.mark.parametrize("text", ["540*300 + 60*1000", "x**2 + y**2", "(a+b)*(c+d)*-2", "5%*a*.5"])
def test_arithmetic_keeps_its_asterisks(text):
    assert (
        to_html(f"*so* {text} **is** it", inline=True)
        == f"<em>so</em> {text} <strong>is</strong> it"
    )


def test_links_tables_and_pasted_pictures():
    answer = (
        "[notes](https://example.org/a_b)\n\n| a | b |\n|--|--|\n| $|x|$ | ![p](attachment:p.png) |"
    )
    html = to_html(answer, attachments={"p.png": {"image/png": ["QU", "JD"]}})
    assert '<a href="https://example.org/a_b"' in html and html.count("<td") == 2
    assert 'src="data:image/png;base64,QUJD"' in html and "<math" in html
    assert "not handed in" in to_html(answer)


def test_a_message_is_text_but_for_its_maths():
    html = message_html("*<b>* costs $5, or $x_1$")
    assert html.startswith("*&lt;b&gt;* costs $5, or <math")


class Inert(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "iframe", "svg", "style", "b")
        for name, value in attributes:
            assert not name.startswith("on")
            assert name != "src" or value.startswith("data:image/")
            assert name != "href" or not value.startswith(("javascript:", "data:image"))


FRAGMENTS = [
    *("$", "$$", r"\(", r"\)", r"\text{", "}", "{", "`", "```csv a\n", "\n", "[", "](", ")", "!["),
    *("<script>", "<b onclick=x>", '" onload="x', "javascript:x", "http://a.b/c", "&lt;b&gt;", "x"),
    *(r"\href{javascript:x}{y}", r"\def\a{\a\a}\a", "attachment:a", "data:image/svg+xml,a"),
    *("\U000f00009\U000f0000", "&#xF0000;9&#983040;", r"$\text{<script>}$", ' "$x$"'),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_no_text_becomes_markup_that_runs_or_fetches(text):
    assert "".join(piece.source for piece in split_maths(text)) == text
    attached = {"a": {'image/png;" onload="x': '" onload="x', "text/html": "x"}}
    Inert().feed(to_html(text, attachments=attached) + message_html(text))


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("${a} to ${b:,}, {{a}}", "$−3 to $12,000, {a}"),
        (r"$\frac{a}{b:,} + x^{2}$", r"$\frac{-3}{12{,}000} + x^{2}$"),
        (r"$\frac{{a}}{{{a}}}$", r"$\frac{{-3}}{{{-3}}}$"),
        (
            r"$x_{a} + \bar{a} + \text{a} + { a } = {a}$",
            r"$x_{a} + \bar{a} + \text{a} + { a } = -3$",
        ),
        (r"$y = {f}$ at ${a}", r"$y = x^{2}$ at $−3"),
    ],
)
def test_fields_beside_latex_and_money(template, filled):
    assert fill(template, {"a": -3, "b": 12000, "f": sympy.Symbol("x") ** 2}) == filled


def test_working_shows_a_long_fraction_as_a_decimal_and_a_question_does_not():
    values = {"x": sympy.Rational(38857, 837)}
    assert fill("{x}, {x:result}, {x:fraction}", values) == "46.4241, ≈ 46.4241, 38857/837"
    assert fill("{x}", values, exactly=True) == "38857/837"


def test_a_triangle_is_a_table_with_gaps():
    assert table({"Year": [1, 2], "A": [5], "B": [None, 6]}).endswith("| A | 5 |  |\n| B |  | 6 |")
