"""What an instructor is told about the slips in a first problem."""

import re
from pathlib import Path

import pytest

from missmark.course.assigning.assign import assign
from missmark.course.setup import init
from missmark.errors import MissmarkError
from missmark.problems.preview import previews

MANUAL = (Path(__file__).parents[2] / "docs/own-problems.md").read_text("utf-8")
CLASS, PARTS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
WHOLE = (
    "from missmark.problems import *\n"
    + CLASS.replace("    advice", '    symbols = {"f": "frequency", "s": "severity"}\n    advice')
    + PARTS
)
PURE = "return self.frequency * self.severity"
SLIPS = [
    ('["Names risk or profit"]', '"Names risk"', "why: `rubric` must be a list"),
    ('return "up"', 'return "rises"', "effect: its method must return one of the tags"),
    ('Option("up", "rises")', '"up"', "give each option as Option"),
    ('Option("down"', 'Option("up"', "same tag"),
    (PURE, PURE.removeprefix("return "), "pure: its method returns nothing"),
    (PURE, "return self.f", "its key holds f"),
    (PURE, 'return "400"', "must return a number"),
    ("self.pure / (1", "self.pure() / (1", "without brackets"),
    ("self.f * self.s\n", "__import__('math').sqrt(self.f)\n", "sympy's functions"),
    ('@formula("Give the pure premium as a formula.")', "@formula", "needs the question"),
    ("def rule", "def title", "title: that name is taken"),
    ("{expenses}% of", "{premium:.2f} of", "would show students its key"),
    ("{frequency} claims", "{frequncy} claims", "the statement: {frequncy} is no given"),
    ("Frequency times", "x^{2} times", "pure: {2} is no given"),
    ('"expenses": rng', '"expense": rng', "`draw` gives 'expense'"),
    ("return {\n", "_ = {\n", "`draw` must return"),
    ("    advice", '    positive = "fs"\n    advice', "`positive` must be a list"),
    ("    advice", '    integer = ["n"]\n    advice', "not in `symbols`"),
    ("lambda p: p.pure * (1 + p.expenses / 100)", "480", "must be a function"),
    ('pure premium.", unit', 'pure premium.", scale="%", unit', "`scale` must be"),
]


def write(root, source):
    (root / "problems").mkdir(exist_ok=True)
    (root / "problems/premium.py").write_text(source, encoding="utf-8")


def test_the_manuals_further_parts_pass(tmp_path):
    write(tmp_path, WHOLE)
    (preview,) = previews(tmp_path, "net-premium", 3)
    assert preview.faults == [] and "Names risk or profit" in preview.markdown


@pytest.mark.parametrize(("right", "slip", "message"), SLIPS)
def test_a_slip_is_named(tmp_path, right, slip, message):
    assert WHOLE.count(right) == 1
    write(tmp_path, WHOLE.replace(right, slip))
    with pytest.raises(MissmarkError, match=re.escape(message)):
        previews(tmp_path, "net-premium", 3)


def test_a_key_that_is_only_rounding_noise_is_listed_once(tmp_path):
    noisy = "    @number('Find nothing.')\n    def gap(p): return p.f**0 * 0.1 * 3 - 0.3\n"
    write(tmp_path, WHOLE + noisy)
    (preview,) = previews(tmp_path, "net-premium", 3)
    assert sum("the key of gap is almost 0" in fault for fault in preview.faults) == 1


def test_a_faulty_problem_is_not_set_unseen(tmp_path):
    init(tmp_path)
    write(tmp_path, WHOLE.replace('{"marked-up": "Exp', '{"markedup": "Exp'))
    with pytest.raises(MissmarkError, match="marked-up has no advice"):
        assign(tmp_path, "hw", problems=["net-premium"])
    assert not list(tmp_path.rglob("*.ipynb"))
