import dataclasses
import json
import re

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from missmark.answers import FormulaFormat, Unreadable, equivalent, to_data

FORM = FormulaFormat(
    ("n1", "r1", "e1", "lam", "eta", "x", "sse", "mean_excess"), ("n1", "lam", "x")
)
x, y = sympy.symbols("x y")


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("n1r1^2", "n1*r1**2"),
        ("n_1r_1^2 + n₁ + n_{1}", "n1*r1**2 + 2*n1"),
        ("2e1 + 2e3", "2*e1 + 2000"),
        ("λ + lambda + lambda_ + \\lambda + lam", "5*lam"),
        ("xe^η", "x*exp(eta)"),
        (r"x\mathrm{e}^{\eta}", "x*exp(eta)"),
        ("lam = n1/x", "n1/x"),
        ("n1mean_excess", "n1*mean_excess"),
        ("\frac{x}{2} \times \tan x", "x*tan(x)/2"),  # escapes that Python swallows
        ("\\left(x\right) + \binom{x}{1}", "2*x"),
        (sympy.Symbol("n_1", integer=True) * sympy.Symbol("lambda", negative=True), "n1*lam"),
    ],
)
def test_a_problems_symbols_guide_the_reading(answer, key):
    assert FORM.matches(FORM.read(to_data(answer)), key)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("n1 + n3", "“n3” is not a symbol.*Use e1, eta"),
        ("SSE/n1", "“SSE”.*Capitals matter"),
        (y + 1, "“y” is not a symbol"),
        ("x2", "“x2”"),
        ("np.mean(e1)", "Python code"),
        ("e1.mean()", "Python code"),
        ("sum(e1)", "not a function"),
        (r"\int x", r"\\int"),
        ("x = x + 1", "both sides"),
        ("x - 1 = eta", "equation"),
        ("x/(2 - 2)", "division by zero"),
        ("sqrt(x, 2)", "comma"),
        ("max(x)", "number of values"),
        ("x +", "missing after"),
        (sympy.Eq(x, 1), "equation"),
    ],
)
def test_refusals_say_what_to_change(answer, message):
    with pytest.raises(Unreadable, match=message):
        FORM.read(to_data(answer))


@pytest.mark.parametrize(
    ("answer", "latex"),
    [
        ("sse/2n1", r"\frac{\mathit{sse}}{2} \, n_{1}"),
        ("-(x - 1)^2", r"-\left(x - 1\right)^{2}"),
        ("x - (eta - 0.25)", r"x - \left(\eta - 0.25\right)"),
        ("x*-2*3", r"x \, \left(-2\right) \cdot 3"),
        ("√λ|mean_excess|", r"\sqrt{\lambda} \, \left|\mathit{mean\_excess}\right|"),
        (1 - x / sympy.Symbol("sse"), r"1 + \frac{-x}{\mathit{sse}}"),
    ],
)
def test_typeset_as_read(answer, latex):
    assert FORM.read(to_data(answer)).latex == latex


def test_the_value_has_plain_symbols():
    assert FORM.read("2x^2/λ").value == 2 * x**2 / sympy.Symbol("lam")


def test_integer_symbols():
    whole, real = FormulaFormat(("n",), ("n",), ("n",)), FormulaFormat(("n",), ("n",))
    assert whole.confusable("ceiling(n/2)", "floor((n + 1)/2)")
    assert not real.confusable("ceiling(n/2)", "floor((n + 1)/2)")
    assert not whole.confusable("ceiling(n/2)", "floor(n/2) + 1")
    assert not whole.confusable("ceiling(n/2)", "n/2")


def test_sign_flip():
    assert FORM.diagnose(FORM.read("eta - x"), "x - eta").name == "sign-flip"
    assert FORM.diagnose(FORM.read("eta + x"), "x - eta") is None


def test_a_format_survives_json():
    assert FormulaFormat(**json.loads(json.dumps(dataclasses.asdict(FORM)))) == FORM


def test_sympy_symbols_match_by_name_and_floats_are_decimals():
    assert equivalent(0.1 * sympy.Symbol("x", positive=True), x / 10)
    assert not equivalent(sympy.Symbol("x", positive=True), sympy.Abs(x))
    assert equivalent("λ", sympy.Symbol("lambda_"))
    assert equivalent("sqrt(x^2)", x, positive=[x])
    assert not equivalent(sympy.Symbol("xy"), x * y)
    assert not equivalent("x1", "x_1") and not equivalent("x_1", "x1")


def test_a_bad_key_raises_and_a_bad_answer_does_not():
    assert equivalent("x +", "x") is False
    with pytest.raises(ValueError, match="key"):
        equivalent("x", "x +")


@pytest.mark.parametrize(
    ("answer", "key", "positive", "equal"),
    [
        pytest.param("(t+b)^7001", "(t+b)^7000", "", False, id="hangs simplification"),
        pytest.param("5^(2t^3-t) ln 5", "5^(2*t^3-t)*(6*t^2-1)*log(5)", "", False, id="derivative"),
        pytest.param("sqrt(v/n^2)", "sqrt(v)/n", "v n", True, id="positivity"),
        pytest.param("sqrt(-1-t^2)", "sqrt(1+t^2)", "", False, id="not real"),
        pytest.param("t/3^200", "t/3^201", "", False, id="tiny values"),
        pytest.param(r"4\sqrt(5)", "4", "", False, id="input dropped"),
        pytest.param("3.3*10^-1 t", "0.33*t", "", True, id="binary floats"),
        pytest.param("exp(t+150) + 1", "exp(t+150)", "", False, id="huge key"),
        pytest.param("sqrt((t+250)^2)", "t+250", "", False, id="one-sided sampling"),
        pytest.param("min(exp(t), 10^6)", "exp(t)", "", False, id="distant kink"),
        pytest.param("|t-1| + |t-1.001|", "Abs(2*t-2.001)", "", False, id="narrow kink"),
        pytest.param(
            "max(min(s,3),(t-s)^2)", "Max(Min(t,3),(t-s)^2)", "", False, id="small region"
        ),
        pytest.param("max(t/(t+0.1),40)", "40", "", False, id="beside a pole"),
        pytest.param("exp(-10^12 t^2)!", "t", "", False, id="factorial of almost nothing"),
        pytest.param("(s+t-|s-t|)/2", "Min(s,t)", "", True, id="missed identity"),
        pytest.param("t + 0/(t+|t|)", "t", "", False, id="undefined on half the line"),
        pytest.param("max(t,0)+ln(1+exp(-|t|))", "log(1+exp(t))", "", True, id="softplus"),
    ],
)
def test_where_other_checkers_fail(answer, key, positive, equal):
    assert equivalent(answer, key, positive) is equal


def combined(inner):
    pairs = st.tuples(inner, inner)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] / (p[1] ** 2 + 1)),
        inner.map(lambda e: e**2),
        inner.map(lambda e: sympy.sqrt(e**2 + 2)),
        inner.map(lambda e: sympy.log(e**2 + 3)),
        inner.map(lambda e: sympy.Abs(e, evaluate=False)),
    )


leaves = st.sampled_from([x, y, x - 3, sympy.exp(y), sympy.Integer(2), sympy.Rational(-3, 7)])
formulas = st.recursive(leaves, combined, max_leaves=5)
rewrites = st.sampled_from([sympy.together, lambda e: sympy.expand(e, log=False), lambda e: e])
spellings = st.sampled_from(
    [
        str,
        lambda e: str(e).replace("**", "^").replace("*", " "),
        lambda e: sympy.latex(e).replace("e^", r"\exp"),
    ]
)


@settings(max_examples=150)
@given(formulas, rewrites, spellings)
def test_rewritten_forms_stay_equal_and_perturbed_ones_do_not(key, rewrite, spell):
    text = spell(rewrite(key))
    assume(not re.search(r"\b(re|im)\b", text) and len(text) < 900)
    assert equivalent(text, key)
    assert not equivalent(f"{text} + 1e-9", key)
    assert not equivalent(f"{text} + max(x - 40, 0)", key)


@given(formulas)
def test_what_is_typeset_reads_back_as_the_same_formula(key):
    form = FormulaFormat(("x", "y"))
    typeset = form.read(to_data(key)).latex
    assert form.matches(form.read(typeset or str(key)), key)


@pytest.mark.parametrize(
    ("answer", "key", "equal"),
    [
        ("xe^x", "x*exp(x)", True),
        ("exp(-x)", "e^-x", True),
        ("ln(e^3) + e", "3 + exp(1)", True),
        ("exp(2)", "e^2", False),
        ("E^x", "exp(x)", False),
    ],
)
def test_e_is_eulers_number_where_the_key_has_no_such_symbol(answer, key, equal):
    assert equivalent(answer, key) == equal


@given(st.integers(1, 999), st.integers(-50, 50), st.sampled_from(["{}*x + {}", "{}/x + {}/7"]))
def test_formulas_that_part_only_at_a_jump_differ(slope, offset, shape):
    inside = shape.format(slope / 1000, offset)
    assert not equivalent(f"floor({inside}) + 1", f"ceil({inside})")
    assert equivalent(f"-floor(-({inside}))", f"ceil({inside})")


@pytest.mark.parametrize(
    ("answer", "key"),
    [("sign(a - 3b)^2", "1"), ("|x|/x", "sign(x)"), ("floor(sqrt(x)) + 1", "ceil(sqrt(x))")],
)
def test_formulas_that_part_only_at_a_kink_or_a_square_differ(answer, key):
    assert not equivalent(answer, key)


@pytest.mark.parametrize(
    ("inside", "rewritten"),
    [
        ("x^2 + 0.31", "(x - 1)(x + 1) + 1.31"),
        ("exp(x) + 0.31", "exp(x/2)^2 + 0.31"),
        ("pi*x + 0.3", "pi*(x + 1) + 0.3 - pi"),
        ("1/(x^2 + 0.31)", "100/(100x^2 + 31)"),
        ("x^3/1000 + y^2 + 0.31", "(x/10)^3 + y*y + 0.31"),
    ],
)
def test_steps_are_compared_where_they_jump_even_at_irrational_points(inside, rewritten):
    assert not equivalent(f"floor({rewritten}) + 1", f"ceil({inside})")
    assert equivalent(f"-floor(-({rewritten}))", f"ceil({inside})")


def test_a_sign_is_compared_at_its_irrational_zero():
    assert not equivalent("sign(x^2 - 2)^2", "1")
    assert equivalent("sign(x^2 - 2)", "sign(abs(x) - sqrt(2))")
