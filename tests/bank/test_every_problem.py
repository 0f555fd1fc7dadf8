import re
from collections import Counter

import pytest

import predmetrics
from missmark import answer
from missmark.problems import catalogue
from missmark.problems.audit import audit, calculator_faults
from missmark.problems.solution import worked_solution
from missmark.problems.variants import variant

BANK = [
    problem for each in catalogue.lessons().values() for problem in (*each.problems, *each.drills)
]
SEEDS = 200


def each(problems):
    return pytest.mark.parametrize("problem", problems, ids=[problem.id for problem in problems])


@each(BANK)
def test_right_wrong_blank_and_malformed_answers(problem):
    assert list(audit(problem, range(3))) == []


@each(BANK)
def test_is_complete(problem):
    assert problem.skill in catalogue.skills()
    assert len(problem.hints) >= 2
    assert all(part.working for part in problem.parts.values())
    for part in problem.parts.values():
        for option in part.options:
            assert not option.mistake or catalogue.mistake(option.mistake, problem).advice


@each([p for p in BANK if p.varies and p.family == p.id and catalogue.kind_of(p.id) != "s"])
def test_a_calculator_earns_full_marks_and_no_mistake_does_at_many_seeds(problem):
    variants = [variant(problem, seed) for seed in range(SEEDS)]
    assert len({str(drawn.given) for drawn in variants}) >= 40
    for drawn in variants:
        assert list(calculator_faults(drawn)) == [], drawn.code
        for name, wrong_values in drawn.wrong_values.items():
            if drawn.parts[name].kind == "number":
                key, places = getattr(drawn, name), drawn.parts[name].settings["decimals"]
                style = ".3g" if places is None else f".{places}f"
                as_asked = {format(float(wrong), style) for wrong in wrong_values.values()}
                assert format(float(key), style) not in as_asked, (drawn.code, name)


@each([p for p in BANK if catalogue.kind_of(p.id) in ("ps" if p.id[0] == "7" else "wcrps")])
def test_has_variants(problem):
    assert problem.varies
    assert variant(problem, 1).handout == variant(problem, 1).handout != problem.handout


@each([p for p in BANK if p.handout.inputs])
def test_the_function_in_the_worked_solution_passes_and_the_librarys_does_not(problem):
    defined = {}
    exec(re.search(r"```python\n(.*?)```", worked_solution(problem), re.S)[1], defined)
    for name in problem.handout.inputs:
        for code in (problem.id, f"{problem.id}-1", f"{problem.id}-2"):
            assert answer(code, **{name: defined[name]}).parts[name].status == "correct"
        assert answer(problem.id, **{name: predmetrics.rmse}).parts[name].status == "incorrect"


@pytest.mark.parametrize("number", catalogue.lessons(), ids="lesson{}".format)
def test_the_right_option_is_not_given_away_by_length_or_place(number):
    choices = [
        (part.as_answer(problem, getattr(problem, name)), problem.prompts[name].options)
        for problem in catalogue.lesson(number).problems
        for name, part in problem.parts.items()
        if part.kind == "choice" and part.shuffle
    ]
    for extreme in (max, min):
        given_away = sum(
            options[key] == extreme(options.values(), key=len) for key, options in choices
        )
        assert given_away <= 0.45 * len(choices), extreme
    assert max(Counter(key for key, _ in choices).values()) <= 0.6 * len(choices)


@pytest.mark.parametrize("lesson", catalogue.lessons().values(), ids=lambda each: each.notebook)
def test_a_lesson_lists_every_mistake_that_it_names(lesson):
    text = (catalogue.notebooks_folder() / f"{lesson.notebook}.ipynb").read_text(encoding="utf-8")
    assert [name for name in lesson.mistakes if f"`{name}`" not in text] == []
