"""What the instructor set for an assignment: assignments/NAME.toml, which belongs in git."""

import tomllib
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec

from missmark.course.base.course import Course
from missmark.course.base.deadlines import LatePolicy, Terms
from missmark.course.base.files import write_whole
from missmark.course.base.points import Points
from missmark.course.base.times import read_time, zone_name, zone_named
from missmark.errors import MissmarkError

VERSION = 1
_HEADING = "# Edit this freely. After changing the problems, run `missmark assign {}`.\n"


class Settings(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    version: int = 0
    workbook: int | None = None
    problems: list[str] = []
    points: Points = None
    due: str | None = None
    timezone: str | None = None
    late_policy: str | None = None
    dropped: list[str] = []  # problems and parts that are out of the marks
    given: list[str] = []  # and those whose marks everyone has

    def terms(self) -> Terms:
        zone = zone_named(self.timezone) if self.timezone else None
        due = read_time(self.due, zone) if self.due else None
        policy = LatePolicy.parse(self.late_policy) if self.late_policy else None
        return Terms(due, zone, policy)

    def set_due(self, moment: datetime | None) -> None:
        if moment:
            self.timezone = self.timezone or zone_name(moment)
            moment = moment.astimezone(zone_named(self.timezone))
        self.due = f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00") if moment else None
        if moment and moment.fold:  # the hour that comes twice
            self.due = moment.isoformat(" ")

    def amend(self, due: str | None, timezone: str | None, late_policy: str | None) -> None:
        """Change the due date, zone or late policy. A zone alone restates the same moment."""
        before = self.terms()
        zone = zone_named(timezone) if timezone else before.zone
        moment = read_time(due, zone) if due else before.due
        if moment is None and (timezone or late_policy):
            raise MissmarkError("A time zone or a late policy needs a due date: add --due.")
        if moment and (due or timezone):
            moment = moment.astimezone(zone or moment.tzinfo or UTC)
            self.timezone = zone_name(moment)
            self.set_due(moment)
        if late_policy:
            LatePolicy.parse(late_policy)
            self.late_policy = late_policy


def settings_path(course: Course, name: str) -> Path:
    return course.root / "assignments" / f"{name}.toml"


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def load_settings(course: Course, name: str) -> Settings | None:
    if not (path := settings_path(course, name)).exists():
        return None
    try:
        data = tomllib.loads(_text(path))
        if isinstance(data.get("due"), date):  # typed without its quotes
            data["due"] = str(data["due"])
        if isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise MissmarkError("It is from a newer Missmark. Upgrade to use it.")
        settings = msgspec.convert(data, Settings)
        if not settings.version:
            raise MissmarkError(f"It is empty, or lacks the line `version = {VERSION}`.")
        settings.terms()
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, MissmarkError) as error:
        raise MissmarkError(f"assignments/{path.name} can't be used. {error}") from error
    return settings


def save_settings(course: Course, name: str, settings: Settings) -> None:
    """Write what has changed, keeping the instructor's comments and layout."""
    import tomlkit

    settings.version, path = VERSION, settings_path(course, name)
    document = tomlkit.parse(_text(path) if path.exists() else _HEADING.format(name))
    wanted, present = msgspec.to_builtins(settings), document.unwrap()
    for key in present.keys() - wanted.keys():
        del document[key]
    for key, value in wanted.items():
        if present.get(key) != value:
            document[key] = tomlkit.inline_table() if isinstance(value, dict) else value
            if isinstance(value, dict):
                document[key].update(value)
    write_whole(path, tomlkit.dumps(document).encode())
