"""One question with five options: in the drill, on a timed paper, and in the record."""

import time
from fractions import Fraction
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from driving import Tab, run
from missmark.problems import Problem, catalogue, number
from missmark.problems.audit import right_answers
from missmark.problems.bank.metric_parts import mse_part
from missmark.problems.exact import exact
from missmark.problems.exam_style import offers
from missmark.problems.exam_style.double_slips import double_slips
from missmark.problems.exam_style.posing import FIELD, adjustments, asked_part, pose
from missmark.problems.markup import to_html
from missmark.problems.recall import fixed_parts
from missmark.problems.variants import flaws, variant
from missmark.study.forms.drill_form import DrillForm
from missmark.study.forms.exam_form import ExamForm
from missmark.study.practice.choosing import topics
from missmark.study.practice.drill import Drill
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.sitting import Sitting, choose_exam

ASKED = [family for family in catalogue.families() if asked_part(family)]
POSED = pose(catalogue.find("4.c1-7"))


def mistaken(posed):
    """A letter that a named mistake gives, and that mistake."""
    outcomes = {letter: posed.judge(letter) for letter in "ABCDE"}
    return next((at, each.mistake) for at, each in outcomes.items() if len(each.mistakes) == 1)


@pytest.fixture
def kernel(workbook):
    return lambda: Record(workbook / FILE)


@pytest.mark.parametrize("family", ASKED, ids=lambda f: f.id)
def test_one_option_is_right_and_each_other_is_explained(family):
    for posed in filter(None, (pose(variant(family, seed)) for seed in range(3))):
        outcomes = [posed.judge(letter) for letter in "ABCDE"]
        assert sorted(each.status for each in outcomes) == ["correct"] + 4 * ["incorrect"]
        assert len(set(posed.prompt.options.values())) == 5
        for offer, outcome in zip(posed.offers, outcomes, strict=True):
            assert outcome.marks or outcome.message
            assert outcome.marks or offer.why or outcome.mistakes or not posed.has_steps
        if posed.has_steps:
            assert any(each.mistakes for each in outcomes)
            key = posed.problem.value_of(posed.problem.parts[posed.part])
            key = float(key[-1] if isinstance(key, list) else key)
            shown = [o.text.replace("−", "-").replace(",", "").rstrip("%") for o in posed.offers]
            nearest = min(range(5), key=lambda at: abs(float(shown[at]) - key))
            assert outcomes[nearest].marks


def test_the_last_quantity_is_asked_and_the_options_are_its_mistakes():
    """32 cases have an RMSE of 2 and 8 have 6, so the 8 hold 288 of 416."""
    posed = pose(catalogue.find("4.c1"))
    assert posed.ask.startswith("What percentage of the squared error")
    assert posed.prompt.options[posed.key] == "69.23%"
    named = {f"{float(value):.2f}%" for value in posed.problem.wrong_values[posed.part].values()}
    assert {each.text for each in posed.offers if not each.why} - {"69.23%"} <= named


def test_two_mistakes_together_give_an_option_that_names_them_both():
    """Errors of 3 and 4: dividing 25 by 1 and not by 2, and then taking no root, gives 25."""

    class Own(Problem):
        """The errors are {errors}."""

        id = "own"
        givens = {"errors": [3, 4]}
        mse = mse_part("errors", without=["sum-not-mean"])

        @number("Find the RMSE.", mistakes={"no-square-root": lambda p: p.mse})
        def rmse(self):
            return self.mse**0.5

        def draw(self, rng):
            return self.givens

    assert list(double_slips(Own(), Own.rmse)) == [(("dof-divisor", "no-square-root"), 25)]
    posed = (pose(Own(seed=seed)) for seed in range(20))
    outcome = next(
        each.judge(letter)
        for each in filter(None, posed)
        for letter, text in each.prompt.options.items()
        if float(text) == 25
    )
    assert outcome.mistakes == ("dof-divisor", "no-square-root")
    assert "Divided by less than n" in outcome.message


@given(
    key=st.fractions(-1000, 1000, max_denominator=50),
    power=st.integers(-9, 9),
    slips=st.lists(st.sampled_from([-1, 0, 0.5, 1.001, 2, 100]), max_size=6),
    tolerance=st.sampled_from([None, "5%"]),
)
def test_an_instructors_problem_of_any_size_has_one_right_option(key, power, slips, tolerance):
    value = key * Fraction(10) ** power
    mistakes = {f"slip-{n}": lambda p, by=by: p.total * exact(by) for n, by in enumerate(slips)}

    class Own(Problem):
        """Add it up."""

        id = "own"
        givens = {"amount": value}
        total = number("Find it.", tolerance=tolerance, mistakes=mistakes)(lambda p: p.amount)

        def draw(self, rng):
            return {"amount": value}

    assume(not any(flaws(Own())))
    posed = pose(Own())
    assume(posed)
    assert len(set(posed.prompt.options.values())) == 5
    assert sum(posed.judge(letter).marks for letter in "ABCDE") == 1


@pytest.mark.parametrize(
    ("code", "words"),
    [("8.w4-1", "one-standard-error"), ("8.c5-1", "one-standard-error"), ("7.p3-1", "worst")],
)
def test_a_question_names_what_only_its_earlier_steps_would(code, words):
    assert words in pose(catalogue.find(code)).ask


def test_every_adjustment_is_to_a_family_that_is_asked():
    assert adjustments().keys() <= {each.id for each in ASKED}


def test_every_topic_has_exam_style_questions():
    drill = Drill(Record(None), "all", Random(2), exam_style=True)
    for topic in topics():
        drill.go_to(topic)
        assert asked_part(drill.problem)


def test_a_wrong_choice_is_named_and_opens_the_steps_which_earn_nothing(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "review")))
    tab.press("style", "exam")
    tab.press("code", code="Code 4.c1-7.")
    assert (tab.html.count('type="radio"'), "pooled MSE" in tab.html) == (5, False)
    assert "Choose an option" in tab.press("check")["slots"]["total"]
    letter, name = mistaken(POSED)
    tab.type(**{FIELD: letter})
    tab.press("check")

    tab = Tab(DrillForm(Drill(kernel(), "review")))
    assert f"[{name}]" in tab.html
    assert "pooled MSE" in tab.html
    tab.type(**{FIELD: POSED.key}, **right_answers(POSED.problem))
    assert "5 of 5 marks" in tab.press("check")["slots"]["total"]
    assert kernel().latest_tests(POSED.problem.skill, 9) == [("4.c1-7", 0, 1)]
    assert kernel().recent_questions()[0].mistakes == {name}
    assert kernel().due_times()["4.c1"] < time.time() + 11 * 60


def test_a_right_choice_finishes_the_question_and_the_style_is_kept(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "4.c1-7"), exam_style=True))
    tab.type(**{FIELD: POSED.key})
    tab.press("check")
    assert ("Correct" in tab.html, "pooled MSE" in tab.html) == (True, False)
    assert kernel().latest_tests(POSED.problem.skill, 9) == [("4.c1-7", 1, 1)]
    assert DrillForm(Drill(kernel(), "4.c1")).drill.posed
    assert not DrillForm(Drill(kernel(), "4.c1"), exam_style=False).drill.posed


def test_the_solution_gives_the_question_up(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "4.c1-7"), exam_style=True))
    assert f"right option is {POSED.key}" in tab.press("solution")["slots"]["help"]
    tab.type(**{FIELD: POSED.key})
    tab.press("check")
    assert kernel().latest_tests(POSED.problem.skill, 9) == [("4.c1-7", 0, 1)]


def test_exam_style_in_a_terminal(workbook):
    letter, name = mistaken(POSED)
    typing = ["F", letter.lower(), *right_answers(POSED.problem).values()]
    said = run("drill", "4.c1-7", "--exam-style", "--count", "1", typing=typing)
    for expected in "from A to E", f"[{name}]", "in steps", "5 of 5 marks":
        assert expected in said
    statements = pose(catalogue.find("6.s2-5"))
    wrong = "A" if statements.key != "A" else "B"
    said = run("drill", "6.s2-5", "--exam-style", "--count", "1", typing=[wrong])
    assert ("III is" in said, "in steps" in said) == (True, False)


def answer_rightly(drill):
    drill.remember(drill.steps.check(right_answers(drill.problem)))


def test_a_part_whose_key_cannot_change_waits_until_it_is_due(kernel, monkeypatch):
    drill = Drill(kernel(), "1.c1")
    fixed = set(fixed_parts(drill.problem))
    assert fixed < drill.steps.labels.keys()
    answer_rightly(drill)
    drill.advance()
    assert fixed
    assert not fixed & drill.steps.labels.keys()
    answer_rightly(drill)
    assert [earned == of for _, earned, of in drill.record.latest_tests("rmse", 9)] == [True] * 2
    later = time.time() + 70 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    drill.advance()
    assert fixed < drill.steps.labels.keys()


def test_a_derivation_is_drilled_once_and_again_when_it_is_due(kernel, monkeypatch):
    drill = Drill(kernel(), "4.d1", Random(1))
    answer_rightly(drill)

    def asked():
        return [drill.advance() or drill.problem.id for _ in range(40)]

    assert "4.d1" not in asked()
    later = time.time() + 70 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    drill.go_to("review")
    assert drill.problem.id == "4.d1"
    answer_rightly(drill)
    assert len(drill.record.latest_tests(drill.problem.skill, 9)) == 2


def test_a_paper_covers_every_lesson_and_its_code_brings_it_back():
    exam = choose_exam("mixed")
    ids = [posed.problem.id for posed in exam.questions.values()]
    assert len(set(ids)) == 20
    assert {id[0] for id in ids} == set("123456789")
    assert sum(catalogue.kind_of(id) == "s" for id in ids) == 6
    assert choose_exam(exam.code).given == exam.given


def test_a_paper_is_marked_as_it_was_set_and_a_miss_opens_its_steps(kernel, monkeypatch):
    tab = Tab(ExamForm(kernel()))
    tab.press("start", code="mixed-3")
    questions = tab.form.sitting.exam.questions
    missed, posed = next((name, each) for name, each in questions.items() if each.has_steps)
    letter, name = mistaken(posed)
    tab.type(**{n: each.key for n, each in questions.items()} | {missed: letter})
    assert "Correct" not in tab.html

    monkeypatch.setattr(offers, "line_up", None)  # as if an upgrade had changed the options
    tab = Tab(ExamForm(kernel()))
    tab.hand_in()
    assert "Handed in: 19 of 20 marks" in tab.html
    assert (f"[{name}]" in tab.html, tab.html.count("work it in steps")) == (True, 1)
    tab.type(**{f"{missed}/{n}": text for n, text in right_answers(posed.problem).items()})
    marks = sum(each.marks for each in tab.form.sitting.missed()[missed].prompts)
    assert f"{marks} of {marks} marks" in tab.press("check")["slots"][f"{missed}/total"]
    assert sorted(each.perfect for each in kernel().recent_questions()) == [False] + 19 * [True]


def test_a_paper_in_a_terminal_and_in_print(workbook, kernel):
    exam = choose_exam("mixed-3")
    keys = [posed.key for posed in exam.questions.values()]
    said = run("exam", "mixed-3", typing=["", *keys[1:], "1.", keys[0], "done"])
    assert ("1. Not answered" in said, "20 of 20 marks" in said) == (True, True)
    assert "Written" not in said
    assert Sitting.latest(kernel()).result.score == 20
    run("exam", "mixed-3", "--print", "out")
    conclusion = next(each for each in exam.questions.values() if each.has_steps).conclusion
    for which in "paper", "key":
        printed = (workbook / f"out/exam-mixed-3-{which}.html").read_text(encoding="utf-8")
        assert (to_html(conclusion, inline=True) in printed) == (which == "key")


def test_done_typed_at_a_part_replaces_no_answer_and_going_back_shows_its_task(kernel):
    run("exam", "lapses-3", typing=["It leaks.", "", "quit"])
    said = run("exam", typing=["done", "1a", "Done", "done", *"nnn"])
    assert list(Sitting.latest(kernel()).handed_in["answers"].values()) == ["It leaks."]
    assert said.count("Your assistant has found a column") == 2


def test_each_piece_of_writing_is_marked_by_its_own_rubric_unless_it_is_blank(kernel):
    tab = Tab(ExamForm(kernel()))
    tab.press("start", code="lapses-3")
    first, second, *blank = (each.name for each in tab.form.sitting.exam.handout.written)
    tab.type(**{first: "Accuracy misleads.", second: "Lower the threshold."})
    tab.hand_in()
    assert tab.html.count("You wrote nothing") == len(blank) > 0
    ticks = {f"{first}/0": "on", f"{second}/0": "on", f"{second}/1": "on"}
    assert "marked by you: 3 of 19" in tab.type(**ticks)["slots"]["bar"]


def test_feedback_goes_when_its_answer_is_changed(kernel):
    tab = Tab(DrillForm(Drill(kernel(), "4.c1-7")))
    assert "Nothing to mark" in tab.press("check")["slots"]["total"]
    tab.type(**right_answers(POSED.problem))
    assert "Correct" in tab.press("check")["slots"]["part-mse"]
    slots = tab.type(mse="1")["slots"]
    assert ("part-mse" in slots, slots["total"], "part-sse" in slots) == (False, "", True)
