from hypothesis import given, settings
from hypothesis import strategies as st

from missmark.course.base.dropping import Drops
from missmark.course.base.facts import Question


def row(course, student):
    marks = course.marks()[student]
    return marks["score"], marks["max_score"]


def test_a_part_can_be_dropped_given_and_put_back(graded):
    assert row(graded, "00101") == ("4", "6")
    assert "00102: 4.8 -> 4 (2.c1)" in graded.run("drop", "hw1", "2.C1.medae")
    assert row(graded, "00101") == ("4", "5")
    assert "00101: 4 -> 5 (2.c1)" in graded.run("drop", "hw1", "2.c1.medae", "--give")
    graded.run("feedback", "hw1")
    assert "Given to everyone" in graded.read("feedback/00101/hw1/hw1.html")
    graded.run("drop", "hw1", "2.c1.medae", "--undo")
    assert (row(graded, "00101"), row(graded, "00102")) == (("4", "6"), ("4.8", "6"))
    assert "Marks that changed" not in graded.run("grade", "hw1")


def test_dropping_an_essay_finishes_those_who_awaited_it_and_keeps_its_marks(graded):
    graded.run("drop", "hw1", "4.r1")
    assert row(graded, "00105") == ("1", "2")
    assert row(graded, "00103")[0] == row(graded, "00104")[0] == ""
    for command in "feedback", "report", "print", "mark":
        graded.run(command, "hw1")
    graded.run("assign", "hw1")
    graded.run("grade", "hw1", "--force")
    graded.run("drop", "hw1", "4.r1", "--undo")
    assert row(graded, "00101") == ("4", "6")


def test_a_mark_for_a_whole_problem_is_in_doubt_when_one_of_its_parts_goes(graded):
    graded.mark("00105", 4)
    graded.run("drop", "hw1", "2.c1.medae")
    assert graded.marks()["00105"]["status"] == "needs attention"
    graded.run("drop", "hw1", "2.c1", "--undo")
    assert graded.score("00105") == "5"


def test_a_refusal_changes_nothing(graded):
    assert "2.c1.medae" in graded.refusal("drop", "hw1", "4.r1", "2.c1.x")
    assert "nothing to mark" in graded.refusal("drop", "hw1", "4.r1", "2.c1")
    assert "nothing to undo" in graded.refusal("drop", "hw1", "4.r1", "--undo")
    assert row(graded, "00101") == ("4", "6")


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 5), st.booleans(), st.sampled_from("-+=")), min_size=1))
def test_the_mark_is_the_sum_over_the_parts_that_count(parts):
    named = {f"p{n}": each for n, each in enumerate(parts)}
    total = sum(marks for marks, _, _ in parts)
    question = Question("q", "", {"c": total}, {n: ("c", each[0]) for n, each in named.items()})
    dropped, free = ([f"q.{n}" for n, each in named.items() if each[2] == how] for how in "-+")
    drops = Drops.of([question], dropped, free)
    share = drops.share("c", {name: right for name, (_, right, _) in named.items()})
    earned = sum(marks for marks, right, how in parts if how == "+" or (right and how == "="))
    assert round(share * drops.points({"c": total}).get("c", 0), 6) == earned
