from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from missmark.course.base.deadlines import LatePolicy
from missmark.course.base.settings import Settings
from missmark.course.base.times import puts_day_first, read_stamp, read_time
from missmark.errors import MissmarkError

FIVE_IN_NEW_YORK = datetime(2027, 2, 13, 22, tzinfo=UTC)


def parse_deadline(*options):
    settings = Settings()
    settings.amend(*options)
    return settings.terms()


@pytest.mark.parametrize(
    ("due", "zone"),
    [
        ("2027-02-13 17:00", "America/New_York"),
        ("13 Feb 2027 5pm", "america/new york"),
        ("2/13/2027 5:00 PM America/New_York", None),
        ("13.02.2027 23:00", "Europe/Berlin"),
        ("2027-02-13T17:00-05:00", None),
        ("2027-02-13 22:00 UTC", "Asia/Tokyo"),
        ("2027/02/13 11:00:00 PM GMT+1", "UTC"),
        ("2027-02-13 16:00 UTC-6", None),
        ("2027-02-13 16:00 (UTC−06:00)", None),
        ("Sun Feb 14 2027 03:30:00 GMT+0530 (India Standard Time)", None),
        ("2027-02-13 23:00", "gmt+1"),
        ("2027-02-13 17:00 EST", "America/New_York"),
    ],
)
def test_spellings_of_one_moment(due, zone):
    assert parse_deadline(due, zone, None).due == FIVE_IN_NEW_YORK


def test_a_date_alone_is_the_end_of_that_day():
    assert str(parse_deadline("2027-02-01", "Europe/London", "10% per day, up to 30%")) == (
        "Due Monday 1 February 2027 at 23:59 (Europe/London). "
        "Late work loses 10% of its final score for each day or part of one, up to 30%."
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("01/02/2027", "UTC", None), "could be 2027-01-02 or 2027-02-01"),
        (("2027-02-01", None, None), "needs a time zone"),
        (("2027-02-01", "EST", None), "not a time zone"),
        (("2027-02-01 17:00 IST", "UTC", None), "ambiguously"),
        (("Friday", "UTC", None), "needs a year"),
        (("2027-02-30", "UTC", None), "not a date"),
        (("2027-03-14 02:30", "America/Chicago", None), "clocks go forward"),
        (("2027-02-01", "UTC", "150%"), "not a late policy"),
        ((None, None, "zero"), "needs a due date"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(MissmarkError, match=message):
        parse_deadline(*options)


@pytest.mark.parametrize(
    ("policy", "hours", "lost"),
    [
        *[("10%/day", 0, 0), ("10%/day", 24, 0.1), ("10%/day", 24.1, 0.2), ("10%/day", 999, 1)],
        *[("10%/day up to 25%", 72, 0.25), ("2%/hour", 2.5, 0.06), ("20%", 500, 0.2)],
        *[("zero", 0.1, 1), ("none", 500, 0)],
    ],
)
def test_policies(policy, hours, lost):
    assert LatePolicy.parse(policy).share_lost(
        FIVE_IN_NEW_YORK, FIVE_IN_NEW_YORK + timedelta(hours=hours)
    ) == pytest.approx(lost)


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2026-10-31 17:00", "2026-11-01 16:30", 1),  # 24½ hours
        ("2026-03-07 17:00", "2026-03-08 17:30", 2),  # 23½ hours
    ],
)
def test_late_days_follow_the_clocks(due, handed_in, days):
    due, handed_in = (read_time(each, ZoneInfo("America/Chicago")) for each in (due, handed_in))
    assert LatePolicy.parse("10%/day").share_lost(due, handed_in.astimezone(UTC)) == days / 10


@pytest.mark.parametrize("stamp", ["22:00:00 UTC", "23:00:00 GMT+1", "23:00:00 +0100", "17:00 EST"])
def test_a_timestamp_keeps_its_zone(stamp):
    assert read_stamp(f"2027-02-13 {stamp}") == FIVE_IN_NEW_YORK


@pytest.mark.parametrize(
    ("other", "month"), [("3/13/2026 9:00", 3), ("13.03.2026", 4), ("2026-03-13", None)]
)
def test_one_date_settles_the_order_of_a_column(other, month):
    order = puts_day_first([other, "3/4/2026 16:00", "-"])
    assert (order is None) if month is None else read_time("3/4/2026", UTC, order).month == month
    assert puts_day_first(["3/13/2026", "13/3/2026"]) is None


def test_the_penalty_follows_the_final_total_extensions_and_policy_without_a_regrade(graded):
    def score():
        return graded.marks()["00102"]["score"]

    assert score() == "4.8"  # a day and a minute late, on 2 + 4
    graded.mark("00102", 3)
    assert score() == "4"
    graded.run("extend", "hw1", "a_smith", "--days", "1")
    assert score() == "4.5"
    graded.run("extend", "hw1", "00102", "--until", "2026-03-07 17:01")
    assert score() == "5"
    graded.run("extend", "hw1", "00102", "--days", "0")
    graded.run("deadline", "hw1", "--late-policy", "zero")
    assert score() == "0"
    assert "Late work scores zero" in graded.run("deadline", "hw1", "--due", "2026-03-08")
    assert score() == "5"


def test_nbgrader_s_own_extension_counts(graded):
    with graded.gradebook() as book:
        book.grant_extension("hw1", "00102", days=2)
    assert graded.marks()["00102"]["score"] == "6"


def test_an_extension_keeps_the_hour_when_the_clocks_change(course):
    assert "9 March 2026 at 17:00" in course.run("extend", "hw1", "00101", "--days", "3")
    assert "could be 00103" in course.refusal("extend", "hw1", "Sam Lee", "--days", "3")
