import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from missmark import answer, solution
from missmark.problems.audit import right_answers
from missmark.problems.catalogue import find
from missmark.problems.marking import mark
from missmark.problems.results import PartResult
from missmark.study.practice import choosing
from missmark.study.practice.drill import Drill
from missmark.study.practice.habits import would_show
from missmark.study.practice.mastery import Progress
from missmark.study.practice.record import FILE, Record, current_record


@pytest.fixture
def record(workbook):
    return current_record()


def pooling(record):
    return next(each for each in Progress(record).skills if each.skill.name == find("4.c1").skill)


def rows(record):
    return len(record.read("SELECT id FROM attempts"))


def try_variant(record, code, answers=None, **options):
    problem = find(code)
    record.attempt(problem, mark(problem, answers or right_answers(problem)).parts, **options)


def test_rerunning_a_cell_and_unreadable_answers_are_not_attempts(record):
    for _ in range(3):
        answer("4.c1", mse=20)
        answer("4.c1", rmse="3 +")
    assert rows(record) == 1


def test_only_first_tries_count_and_parts_may_come_one_at_a_time(record):
    answer("4.c1", mse=20)
    answer("4.c1", mse=10.4)
    answer("4.c1", mse=10.4, sse=416)
    assert record.latest_tests(find("4.c1").skill, 9) == [("4.c1", 1, 5)]


def test_an_answer_after_the_solution_is_not_mastery(record):
    solution("4.c1")
    assert answer("4.c1", mse=10.4).score == 1
    assert (pooling(record).share, pooling(record).state) == (0, "needs work")


def test_parts_left_blank_count_against_mastery(record):
    for seed in range(3):
        drill = Drill(record, f"4.c1-{seed}")
        drill.remember(drill.steps.check({"sse": right_answers(drill.problem)["sse"]}))
        drill.solution()
    assert pooling(record).summary == "20% over 3 questions, needs work"


@pytest.mark.parametrize(("first", "soon"), [("-5", True), (None, False)])
def test_a_question_is_one_review_however_often_it_is_checked(record, first, soon):
    drill, typed = Drill(record, "4.c1-1"), {}
    if first:
        drill.remember(drill.steps.check({"sse": first}))
    for name, right in right_answers(drill.problem).items():
        typed[name] = right
        drill.remember(drill.steps.check(typed))
    wait = record.due_times()["4.c1"] - time.time()
    assert (record.attempt_count(), wait < 601, wait < 4 * 86400) == (1, soon, True)


@settings(max_examples=25)
@given(
    st.lists(st.dictionaries(st.sampled_from(["sse", "complex_sse"]), st.booleans()), max_size=5)
)
def test_a_question_earns_just_what_its_first_tries_earned(tmp_path_factory, checks):
    record, problem = Record(tmp_path_factory.mktemp("record") / FILE), find("4.c1")
    first = {}
    for check in filter(None, checks):
        typed = {name: right_answers(problem)[name] if ok else "-5" for name, ok in check.items()}
        try_variant(record, "4.c1", typed)
        first = check | first
    expected = [("4.c1", sum(first.values()), 5)] if first else []
    assert record.latest_tests(problem.skill, 9) == expected


def test_a_skill_is_secure_only_after_several_questions(record):
    try_variant(record, "4.c1-1")
    assert pooling(record).state == "promising"
    try_variant(record, "4.c1-2")
    try_variant(record, "4.c1-3")
    assert pooling(record).state == "secure"
    try_variant(record, "4.c1-4", {"mse": "-5", "sse": "-5", "rmse": "-5"})
    assert pooling(record).state == "needs work"


def test_success_is_spaced_further_out_and_failure_comes_back_soon(record):
    family, when, gaps = find("4.c1").family, datetime.now(UTC), []
    for seed in range(3):
        try_variant(record, f"4.c1-{seed}", now=when)
        due = datetime.fromtimestamp(record.due_times()[family], UTC)
        gaps.append(due - when)
        when = due
    assert timedelta(days=1) <= gaps[0] < gaps[1] < gaps[2]
    try_variant(record, "4.c1-9", {"mse": "-5"}, now=when)
    assert record.due_times()[family] - when.timestamp() <= 600.1


def test_review_takes_what_is_due_first(record):
    try_variant(record, "4.c1-1", now=datetime.now(UTC) - timedelta(days=90))
    question = choosing.next_question("review", record, Random(0), None)
    assert question.problem.family == find("4.c1").family


def test_review_favours_variants_that_expose_a_recurring_mistake(record):
    for seed in range(3):
        wrong = find(f"4.c1-{seed}").wrong_values["rmse"]["averaging-rmses"]
        try_variant(record, f"4.c1-{seed}", {"rmse": str(wrong)})
    assert "averaging-rmses" in str(Progress(record))
    chosen = [choosing.next_question("review", record, Random(n), None).problem for n in range(20)]
    assert all(would_show("averaging-rmses", problem) for problem in chosen)
    for seed in 8, 9:
        try_variant(record, f"4.c1-{seed}")
    assert choosing.next_question("review", record, Random(0), None).reason == "New to you."


def test_review_puts_a_rounding_habit_before_what_is_new(record):
    for seed in range(2):
        slip = PartResult("incorrect", mistakes=("rounding",), max_marks=1, given="3.2")
        record.attempt(find(f"4.c1-{seed}"), {"rmse": slip})
    for seed in range(5):
        question = choosing.next_question("review", record, Random(seed), None)
        assert (question.problem.family, "mistake" in question.reason) == ("4.c1", True)


def test_a_locked_file_delays_the_record_and_not_the_answer(record):
    answer("4.c1", mse=20)
    with closing(sqlite3.connect(record.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert answer("4.c1", sse=416).score == 1
    answer("4.c1", rmse=1.5)
    assert rows(record) == 3


def test_a_folder_that_cannot_be_written_is_reported_once(tmp_path):
    record = Record(tmp_path / "absent" / FILE)
    try_variant(record, "4.c1-1")
    assert "can't be saved" in record.news()
    try_variant(record, "4.c1-2")
    assert record.news() == ""


def test_a_file_that_is_not_a_database_is_kept(record):
    record.path.write_bytes(b"not a database" * 500)
    assert answer("4.c1", mse=10.4).score == 1
    (kept,) = record.path.parent.glob("*.damaged-*")
    assert kept.read_bytes() == b"not a database" * 500
    assert record.attempt_count() == 1


def test_what_is_legible_in_a_truncated_file_is_rescued(record):
    for wrong in range(300):
        try_variant(record, "4.c1", {"mse": str(1000 + wrong)})
    record.path.write_bytes(record.path.read_bytes()[:-4096])
    try_variant(record, "4.c1-1")
    assert "damaged" in record.news()
    assert 200 < rows(record) <= 301


def test_a_newer_record_is_left_alone(record):
    answer("4.c1", mse=20)
    with closing(sqlite3.connect(record.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = record.path.read_bytes()
    assert answer("4.c1", mse=10.4).score == 1
    assert record.path.read_bytes() == before


WRITER = """
import sys, missmark
for n in range(int(sys.argv[1]), int(sys.argv[2])):
    missmark.answer("4.c1", mse=n)
"""


def test_two_kernels_and_a_kill_lose_no_earlier_attempt(record):
    def writer(*span):
        return subprocess.Popen([sys.executable, "-c", WRITER, *map(str, span)])

    for process in writer(100, 130), writer(200, 230):
        assert process.wait(60) == 0
    assert rows(record) == 60
    with writer(1000, 4000) as killed:
        while rows(record) < 70 and killed.poll() is None:
            time.sleep(0.02)
        killed.kill()
    assert rows(record) >= 70
    assert record.read("PRAGMA integrity_check") == [("ok",)]
