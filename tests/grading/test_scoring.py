import pytest
from nbformat.v4 import new_output

from grading.courses import check
from missmark.course.grading.scoring import Unclear, score, typeset_in_solution


def ending_in(text, **data):
    cell = check("t", "value", points=2)
    cell.outputs = [new_output("execute_result", {"text/plain": text, **data})]
    return cell


def writing(text, source="run()"):
    cell = check("t", source, points=2)
    cell.outputs = [new_output("stream", name="stderr", text=text)]
    return cell


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("False", 0),
        ("np.False_", 0),
        ("True", 2),
        ("np.True_", 2),
        ("1.5", 1.5),
        ("np.float64(0.0)", 0),
        ("np.int64(1)", 1),
        ("array(0.5)", 0.5),
        ("Fraction(1, 2)", 0.5),
        ("2.0000000000000004", 2),
        ("'Well done'", 2),
        ("[<matplotlib.lines.Line2D at 0x7f>]", 2),
        ("Model(fit_intercept=False)", 2),
    ],
)
def test_a_last_value_gives_the_mark_that_it_means(text, mark):
    assert score(ending_in(text)) == mark


@pytest.mark.parametrize(
    "cell",
    [
        *map(ending_in, ["-1", "nan", "np.float64(nan)", "inf", "3", "array([ True, False])"]),
        ending_in("0", **{"text/latex": "$0$"}),
        ending_in("x - 1", **{"text/latex": "$x - 1$"}),
        writing("something is wrong\n"),
        writing("a.py:1: UserWarning: a\n  warn('a')\nsomething is wrong\n"),
    ],
)
def test_an_unclear_verdict_is_no_mark(cell):
    with pytest.raises(Unclear):
        score(cell)


@pytest.mark.parametrize(
    ("cell", "mark"),
    [
        (writing("/tmp/1.py:3: RuntimeWarning: divide by zero\n  x / 0\n" * 2), 2),
        (writing("<string>:1: FutureWarning: \nOld.\n\nUse new.\n  old()\n"), 2),
        (writing("WARNING:root:careful\n"), 2),
        (writing("..\n" + "-" * 70 + "\nRan 2 tests in 0.001s\n\nOK\n"), 2),
        (writing("a.py:1: UserWarning: a\nRan 1 test in 0.0s\n\nFAILED (failures=1)\n"), 0),
        (writing("wrong\n", source="print('wrong', file=sys.stderr)"), 0),
    ],
)
def test_a_warning_is_not_a_failure(cell, mark):
    assert score(cell) == mark


@pytest.mark.parametrize(
    ("solution", "student", "mark"), [("2.0", "0.5", 0.5), ("2", "0", 0), ("x - 1", "x", 2)]
)
def test_the_solution_shows_what_a_typeset_value_means(solution, student, mark):
    solved, worked = (ending_in(each, **{"text/latex": "$$"}) for each in (solution, student))
    assert score(worked, typeset_in_solution(solved)) == mark
    with pytest.raises(Unclear):
        score(worked, typeset_in_solution(ending_in("0", **{"text/latex": "$0$"})))
