import pytest

from missmark.course.demo import sitters
from missmark.course.demo.cycle import PROBLEMS, run_demo
from missmark.course.pages.report import common_mistakes
from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.problems.variants import variant
from term.courses import Course


def test_every_simulated_student_gets_what_was_planted(tmp_path, monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "the same on every run")
    demo = run_demo(tmp_path, 24, print)
    marks = Course(tmp_path).marks()
    assert len({each.accident for each in demo.simulated}) == 13
    planted = {}
    for each in demo.simulated:
        row = marks[each.student.id]
        assert row["status"] == each.status, each.accident
        assert (float(row["score"]) if row["score"] else None) == pytest.approx(each.score)
        if each.status == "graded":
            assert {id: float(row[id]) for id in PROBLEMS} == each.worked.earned
        if each.status in ("graded", "awaiting manual marks"):
            for mistake in each.worked.mistakes.values():
                planted.setdefault(mistake, set()).add(each.student.id)
    assert {each.mistake.name: each.students for each in common_mistakes(demo.ledger)} == planted
    assert len(demo.files) == 5 and all(path.exists() for path in demo.files.values())
    assert "not empty" in Course(tmp_path).refusal("demo", ".")


@pytest.mark.parametrize("problem_id", PROBLEMS[:-1])
def test_every_slip_costs_once(problem_id):
    for seed in range(20):
        problem = variant(catalogue.find(problem_id), seed)
        for slip in sitters.slips(problem):
            result = mark(problem, sitters.answers(problem, slip))
            assert (result.score, result.parts[slip[0]].mistake) == (result.max_score - 1, slip[1])
