"""Dates and time zones as people type them. The gradebook holds times as UTC with no zone."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz
from nbgrader.utils import parse_utc

from missmark.errors import MissmarkError

EXAMPLE = '"2027-02-01 17:00"'
_ZONE_AT_END = re.compile(r"(.*\S)\s+([A-Za-z]+/[\w/+-]+)")
_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)[/.-](\d\d?)[/.-]\d\d")
# dateutil would read GMT+1 as POSIX does, as an hour behind.
_OFFSET = re.compile(
    r"(?<![A-Za-z/])\(?(?:GMT|UTC?) ?([-+−–]) ?(\d{1,2})(?:[:.]?(\d\d))?\)?(?: \(.*\))?",
    re.IGNORECASE,
)


def _plain_offset(text: str) -> str:
    return _OFFSET.sub(lambda m: f"{'+' if m[1] == '+' else '-'}{m[2]:0>2}:{m[3] or '00'}", text)


def zone_named(name: str) -> tzinfo:
    """A place such as Europe/London, UTC, or an offset such as +0530 or UTC-6."""
    name = _plain_offset(name.strip()).replace(" ", "_")
    if re.fullmatch(r"[+-]([01]\d):?[0-5]\d", name):
        return datetime.strptime(name, "%z").tzinfo or UTC
    if re.fullmatch(r"UTC|[A-Z][a-z]+(/[A-Z][a-z_]+)+", name):
        with suppress(LookupError, OSError):  # listing every zone is slow
            return ZoneInfo(name)
    # Abbreviations are left out: EST ignores summer time, and IST means three places.
    known = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if name.lower() in known:
        return ZoneInfo(known[name.lower()])
    cities = {key.rpartition("/")[2]: zone for key, zone in sorted(known.items())}
    city = name.lower().rpartition("/")[2]
    close = get_close_matches(city, cities, n=1, cutoff=0.8) if len(city) > 4 else []
    example = cities[close[0]] if close else "America/New_York"
    raise MissmarkError(f"{name!r} is not a time zone. Name a place, such as {example}, or UTC.")


def zone_name(moment: datetime) -> str:
    """The zone as text that `zone_named` reads back."""
    zone = moment.tzinfo
    return zone.key if isinstance(zone, ZoneInfo) else f"{moment:%z}".replace("+0000", "UTC")


def read_time(text: str, zone: tzinfo | None, day_first: bool | None = None) -> datetime:
    """Read a time, in `zone` unless it names its own. A date alone means 23:59 that day."""
    text = " ".join(text.split())
    if named := _ZONE_AT_END.fullmatch(text):
        text, zone = named[1], zone_named(named[2])
    readings = _readings(text, zone)
    if len(set(readings.values())) > 1 and day_first not in readings:
        either = " or ".join(f"{each:%Y-%m-%d}" for each in readings.values())
        raise MissmarkError(f"{text!r} could be {either}. Write the one you mean.")
    moment = readings.get(bool(day_first)) or next(iter(readings.values()))
    if moment.tzinfo:
        return moment.astimezone(zone or moment.tzinfo)
    if zone is None:
        raise MissmarkError(
            f"{text!r} needs a time zone. Add one such as --timezone America/New_York."
        )
    moment = moment.replace(tzinfo=zone)
    if not tz.datetime_exists(moment):
        raise MissmarkError(f"{text!r} does not occur in {zone}: the clocks go forward then.")
    return moment


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """The order of day and month in a column of dates, if some settle it and none disagree."""
    pairs = [(int(m[1]), int(m[2])) for m in map(_NUMERIC_DATE.search, texts) if m]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _readings(text: str, zone: tzinfo | None) -> dict[bool, datetime]:
    """The time read with the month first and with the day first, which are often the same."""
    halves = [datetime(date.today().year, month, 1, tzinfo=zone) for month in (1, 7)]
    local = {each.tzname(): timezone(each.utcoffset() or timedelta()) for each in halves}

    def offset(name: str | None, seconds: int | None) -> tzinfo | int | None:
        if name and seconds != 0 and name not in local:
            raise MissmarkError(
                f"{text!r} names its time zone ambiguously. Name a place, such as Europe/London."
            )
        return local[name] if name and seconds != 0 else seconds

    def read(default: datetime, day_first: bool) -> datetime:
        return parser.parse(
            _plain_offset(text), default=default, dayfirst=day_first, tzinfos=offset
        )

    readings = {}
    for day_first in [False] if re.match(r"\D*\d{4}", text) else [False, True]:
        try:
            first = read(datetime(2000, 1, 1), day_first)
            second = read(datetime(2004, 3, 3, 23, 59), day_first)
            first.utcoffset()
        except (ValueError, OverflowError) as error:
            raise MissmarkError(f"{text!r} is not a date. Write it like {EXAMPLE}.") from error
        if first.date() != second.date() or not 1970 < first.year < 3000:
            raise MissmarkError(f"{text!r} needs a year, a month and a day, like {EXAMPLE}.")
        readings[day_first] = first if first.hour == second.hour else second
    return readings


def read_stamp(stamp: str) -> datetime | None:
    """The time in an nbgrader timestamp.txt, if it can be read."""
    try:
        joined = re.sub(r" (?=[+-]\d)", "", _plain_offset(stamp))  # or +0100 is 100 seconds
        return parse_utc(joined).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def as_stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def spoken(moment: datetime) -> str:
    place = zone_name(moment).replace("_", " ")
    return f"{moment:%A} {moment.day} {moment:%B %Y} at {moment:%H:%M} ({place})"


def for_gradebook(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)
