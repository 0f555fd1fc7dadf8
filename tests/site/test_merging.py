"""Loading one record into another."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.marking import mark
from missmark.study.practice.record import FILE, Record
from missmark.study.practice.schema import TABLES
from missmark.study.site.merging import merge

RELEASED = Path(__file__).parents[1] / "stored/v1/progress.sql"


def attempt(record, code, medae, day):
    problem, when = catalogue.find(code), datetime(2026, 1, day, tzinfo=UTC)
    record.attempt(problem, mark(problem, {"medae": medae}).parts, now=when)
    record.note("page", {code: f"day {day}"}, when.timestamp())


def contents(record):
    return {table: sorted(record.read(f"SELECT * FROM {table}")) for table in TABLES}


def test_a_question_tried_in_both_places_counts_where_it_was_tried_first(tmp_path):
    browser, desktop = Record(tmp_path / "a"), Record(tmp_path / "b")
    attempt(desktop, "2.c1", "9", day=1)
    attempt(browser, "2.c1", "3", day=2)
    attempt(desktop, "2.c2", "4.5", day=3)
    merge(browser, desktop.path.read_bytes())
    assert browser.latest_tests("median-error", 9) == [("2.c2", 1, 2), ("2.c1", 0, 2)]
    assert browser.notes("page") == {"2.c1": "day 2", "2.c2": "day 3"}


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from(["2.c1", "2.c2"]), st.sampled_from("349")),
        max_size=6,
    )
)
def test_either_order_gives_one_record_and_loading_again_changes_nothing(steps):
    with TemporaryDirectory() as folder:
        records = [Record(Path(folder, name)) for name in "ab"]
        for day, (where, *step) in enumerate([(0, "2.c1", "1"), (1, "2.c2", "1"), *steps], 1):
            attempt(records[where], *step, day)
        tries = sum(len(contents(each)["attempts"]) for each in records)
        files = [each.path.read_bytes() for each in records]
        for record, file in [
            *zip(records, files[::-1], strict=True),
            *((records[0], f) for f in files),
        ]:
            merge(record, file)
        assert contents(records[0]) == contents(records[1])
        assert len(contents(records[0])["attempts"]) == tries


def test_a_released_record_loads_as_it_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.executescript(f"{RELEASED.read_text('utf-8')}; PRAGMA user_version = 1")
    browser, desktop = Record(tmp_path / "a"), Record(tmp_path / FILE)
    merge(browser, desktop.path.read_bytes())
    assert browser.attempt_count() == desktop.attempt_count() > 0
    assert contents(browser)["notes"] == contents(desktop)["notes"]


def test_other_files_are_refused_and_change_nothing(tmp_path):
    record = Record(tmp_path / "a")
    attempt(record, "2.c1", "3", day=1)
    before = record.path.read_bytes()
    with closing(sqlite3.connect(shutil.copy(record.path, tmp_path / "newer"))) as db:
        db.execute("PRAGMA user_version = 99")
    for content, words in [
        (b"", "not a record"),
        (b"{}" * 999, "not a record"),
        (before[:5000], "damaged"),
        ((tmp_path / "newer").read_bytes(), "newer Missmark"),
    ]:
        with pytest.raises(MissmarkError, match=words):
            merge(record, content)
    assert record.path.read_bytes() == before
