"""What an instructor is told about the slips in a first problem."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from missmark.cli import main
from missmark.course.assigning.assign import Request, assign
from missmark.course.enrolling.init import init
from missmark.errors import MissmarkError
from missmark.problems import catalogue, own
from missmark.problems.marking import mark
from missmark.problems.pool import Pool
from missmark.problems.preview import faults_in, previews
from missmark.problems.variants import variant

MANUAL = (Path(__file__).parents[2] / "docs/own-problems.md").read_text("utf-8")
CLASS, PARTS, CHAIN_LADDER = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
TEXT_MANUAL = (Path(__file__).parents[2] / "docs/problem-text.md").read_text("utf-8")
LOGNORMAL = re.findall(r"```python\n(.*?)```", TEXT_MANUAL, re.DOTALL)[-1]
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
    ('pure premium.", unit', 'pure premium.", tolerance=0, unit', "`tolerance` must be"),
    ("{expenses}% of", r"$\\frac{premium}{2}$ of", "would show students its key"),
    ("Frequency times", r"\\sqrt{n} times", "Put LaTeX between dollar signs"),
    ("Frequency times", "{draw} times", "draw is a method"),
    (PURE, "return __import__('numpy').exp(self.frequency)", "`floats = True`"),
    ('pure premium.", unit', 'pure premium.", scale="%", unit', "`scale` must be"),
]


def write(root, source, name="premium.py"):
    (root / "problems").mkdir(exist_ok=True)
    (root / "problems" / name).write_text(source, encoding="utf-8")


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


def test_a_draw_that_its_seed_does_not_fix_is_caught(tmp_path):
    counting = "import itertools\nnumbers = itertools.count(2000)\n"
    write(tmp_path, counting + CLASS.replace("rng.randrange(2000, 9000, 500)", "next(numbers)"))
    (preview,) = previews(tmp_path, "premium.py", 2)
    assert any("other numbers each time" in fault for fault in preview.faults)


def test_a_faulty_problem_is_not_set_unseen(tmp_path):
    course = init(tmp_path)
    write(tmp_path, WHOLE.replace('{"marked-up": "Exp', '{"markedup": "Exp'))
    with pytest.raises(MissmarkError, match="marked-up has no advice"):
        assign(course, "hw", Request(problems=["net-premium"]))
    assert not list(tmp_path.rglob("*.ipynb"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$2\beta$", "Put r before"),
        (r"$2 \times 3$", "Put r before"),
        (r"$\\frc{1}{2}$", r"\frc is not a known command"),
        (r"$\\left( x$", "can't be typeset"),
        (r"$ \\alpha $", r"\alpha would show as it is typed"),
        ("$x + {frequncy}$", "Is it {frequency}?"),
        ("a<br>b", "not HTML"),
        ("![a plot](plot.png)", "would not reach students"),
        (r"Costs | a | b | |--|--| | 1 | 2 |", "a table would show"),
    ],
)
def test_what_would_display_wrongly_is_caught_but_does_not_stop_a_paper(tmp_path, text, message):
    write(tmp_path, CLASS.replace("Frequency times", text))
    (preview,) = previews(tmp_path, "net-premium", 2)
    assert any(message in fault for fault in preview.faults), preview.faults
    assert faults_in(preview.shown, 2) == []


def test_places_that_a_calculator_cannot_deliver_are_caught(tmp_path):
    logs = "import sympy\n" + CLASS.replace(PURE, "return self.severity * sympy.log(3)")
    write(tmp_path, logs)
    (preview,) = previews(tmp_path, "net-premium", 5)
    assert any("pure is marked wrong when worked to four" in fault for fault in preview.faults)
    write(tmp_path, logs.replace('pure premium.", unit', 'pure premium.", tolerance="0.1%", unit'))
    assert previews(tmp_path, "net-premium", 5)[0].faults == []


def test_the_manuals_chain_ladder(tmp_path):
    write(tmp_path, CHAIN_LADDER)
    (preview,) = previews(tmp_path, "chain-ladder", 10)
    assert preview.faults == []
    for shown in "<math", 'alt="Paid claims by', 'download="triangle.csv"', "$1,000", "within 0.1%":
        assert shown in preview.html
    assert "data:" not in preview.markdown and "Chart: Paid claims" in preview.markdown

    # 4,040 / 2,400 and 2,020 / 1,800 give 1,570 × (1.88907 − 1).
    problem = own.find(tmp_path, "chain-ladder")
    assert mark(problem, {"factors": "1.683, 1.122", "reserve": "$1,395,846"}).score == 2
    assert mark(problem, {"reserve": "1397.2"}).score == 1
    assert mark(problem, {"reserve": "1397.3"}).score == 0
    assert mark(problem, {"reserve": "2966"}).parts["reserve"].mistake == "ultimate-as-reserve"


def test_a_paper_carries_each_students_chart_and_data_in_little_room(tmp_path):
    write(tmp_path, CHAIN_LADDER)
    drawn = [variant(own.find(tmp_path, "chain-ladder"), seed) for seed in range(4)]
    packed = Pool("hw", "1", {"chain-ladder": [each.handout.to_json() for each in drawn]}).pack()
    assert len(packed) < 8000
    handout = Pool.unpack(packed).handout("chain-ladder", "s1")
    (mine,) = [each for each in drawn if each.handout.statement == handout.statement]
    assert handout.frame()["Paid by year 1"].tolist() == [row[0] for row in mine.paid]
    assert handout.frame("triangle")["Paid by year 3"].isna().tolist() == [False, True, True]
    with pytest.raises(MissmarkError, match="Name one of: triangle"):
        handout.frame("square")


def test_marking_draws_no_chart(tmp_path):
    write(tmp_path, CHAIN_LADDER.replace("ax.legend()", "1 / 0"))
    assert mark(own.find(tmp_path, "chain-ladder"), {"reserve": "1396"}).score == 1
    with pytest.raises(MissmarkError, match=r"premium.py, line \d+: ZeroDivisionError"):
        previews(tmp_path, "chain-ladder", 1)


def test_the_manuals_key_from_scipy(tmp_path):
    write(tmp_path, LOGNORMAL)
    (preview,) = previews(tmp_path, "large-loss", 2)
    assert preview.faults == []
    from_tables = [
        mark(preview.shown, {"tail": each}).score for each in ("0.1977", "19.8%", "0.21")
    ]
    assert from_tables == [1, 1, 0]


@pytest.mark.parametrize(
    "other",
    [
        "from missmark.problems import Problem\nclass Draft(",
        "import missmark, sys\nclass Draft: sys.exit(1)",
        "class Draft: raise SystemExit('net-premium')",
        "import missmark; open('ran', 'w').write('net-premium')",
        CLASS.replace('"net-premium"', '"no good!"'),
        CLASS.replace("net-premium", "twin")
        + CLASS.replace("net-premium", "twin").replace("Net", "A"),
    ],
)
def test_another_file_never_affects_a_problem(tmp_path, monkeypatch, other):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, CLASS)
    write(tmp_path, other, "a.py")
    assert own.file_of(own.find(tmp_path, "net-premium")).name == "premium.py"
    assert "net-premium" in own.available(tmp_path)[0]
    assert not (tmp_path / "ran").exists()


def test_a_copy_of_a_file_is_refused_unless_the_original_is_known(tmp_path):
    write(tmp_path, CLASS)
    write(tmp_path, CLASS.replace(PURE, "return 1"), "premium copy.py")
    with pytest.raises(MissmarkError, match="premium copy.py and premium.py"):
        own.find(tmp_path, "net-premium")
    assert own.find(tmp_path, "net-premium", "premium.py").pure == 400


def test_a_problems_own_broken_file_is_named_and_a_renamed_one_is_followed(tmp_path):
    write(tmp_path, CLASS + "\n)")
    with pytest.raises(MissmarkError, match=r"SyntaxError.*premium.py, line"):
        own.find(tmp_path, "net-premium")
    write(tmp_path, CLASS)
    assert own.find(tmp_path, "net-premium", "gone.py").pure == 400


def test_a_shared_problem_is_found_by_its_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, CLASS)
    assert [each.id for each in catalogue.shared()] == ["net-premium"]
    assert catalogue.find("net-premium-7").given == variant(catalogue.find("net-premium"), 7).given


def test_the_commands_list_search_and_preview(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, CLASS)
    write(tmp_path, "import missmark\nclass Draft(", "draft.py")

    def ids(*words):
        found = CliRunner().invoke(main, ["problems", *words])
        assert found.exit_code == 0 and "draft.py" in found.stderr
        return [line.split()[0] for line in found.stdout.splitlines()[1:]]

    assert {"1.w1", "7.c10", "net-premium"} <= set(ids())
    assert ids("EXPENSES", "loading") == ["net-premium"]
    lesson = catalogue.lesson(4)
    assert ids("lesson", "4") == [each.id for each in (*lesson.problems, *lesson.drills)]
    assert ids("zzz") == []
    assert CliRunner().invoke(main, ["preview", "net-premium", "--seeds", "2"]).exit_code == 0
    assert "Find the pure premium" in Path("net-premium.preview.html").read_text("utf-8")
