"""A sheet of hand-in times, for downloads that carry none. Moodle's worksheet is one."""

from collections.abc import Mapping
from datetime import datetime, tzinfo
from pathlib import Path

from missmark.course.base.students import Roster, plain
from missmark.course.base.times import puts_day_first, read_time
from missmark.course.lms import moodle, rows
from missmark.course.lms.sheets import Table, read_table
from missmark.errors import MissmarkError

_HEADINGS = """lastmodifiedsubmission submitted submittedat submittedon datesubmitted
    submissiontime submissiondate handedin timestamp time date""".split()  # noqa: SIM905


class HandInTimes:
    def __init__(
        self, path: Path, roster: Roster, accounts: Mapping[str, str], encoding: str | None
    ) -> None:
        self.table = read_table(path, rows.likeness, "a student id and Submitted", encoding)
        self.students = rows.students_by_row(self.table, roster, accounts)

    def accounts(self) -> dict[str, str]:
        """The student behind each Moodle participant number, which tells namesakes apart."""
        listed = moodle.participants(self.table).items()
        return {account: self.students[row] for row, account in listed if row in self.students}

    def by_student(self, zone: tzinfo | None) -> dict[str, datetime]:
        place, times = _time_column(self.table), {}
        day_first = puts_day_first(cells[place] for _, cells in self.table.rows)
        for number, cells in self.table.rows:
            if number in self.students and cells[place].strip("-"):
                try:
                    times[self.students[number]] = read_time(cells[place], zone, day_first)
                except MissmarkError as fault:
                    raise self.table.error(number, str(fault)) from fault
        return times


def _time_column(table: Table) -> int:
    headings = list(map(plain, table.header))
    if {"date", "time"} <= set(headings):
        raise MissmarkError(f"{table.source}: put the date and time in one column, Submitted.")
    for heading in _HEADINGS:
        if heading in headings:
            return headings.index(heading)
    raise MissmarkError(f"{table.source} has no column of hand-in times. Head it Submitted.")
