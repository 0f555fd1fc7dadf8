"""Which student each row of an LMS's sheet is about."""

from collections import Counter
from collections.abc import Mapping

from missmark.course.base.students import Roster, Student
from missmark.course.lms import canvas, columns, moodle
from missmark.course.lms.sheets import Table
from missmark.ids import canonical_id


def likeness(cells: list[str]) -> int:
    """How much a row looks like headings. Moodle's may be in any language, so width counts."""
    return columns.likeness(cells) + (sum(map(bool, cells)) > 4)


def students_by_row(table: Table, roster: Roster, accounts: Mapping[str, str]) -> dict[int, str]:
    """The student of each row that leaves no doubt. `accounts` are from collecting."""
    roles, participants = columns.columns_of(table), moodle.participants(table)
    if participants:
        addresses = [place for place, cell in enumerate(table.rows[0][1]) if "@" in cell]
        roles = {"name": [1]} | ({"email": addresses} if addresses else {}) | roles
        roles = {role: places for role, places in roles.items() if places != [0]}
    by_id, by_name = {}, {}
    for number, cells in table.rows:
        if canvas.is_filler(table, cells):
            continue
        row = columns.described(cells, roles)
        found = _identified(row, roster)
        if not found and (account := participants.get(number, f"canvas:{row.lms_user_id}")):
            found = {accounts[account]} if account in accounts else set()
        if found:
            by_id[number] = found
        else:
            namesakes = (roster.students[each] for each in roster.named(row.name))
            by_name[number] = {each.id for each in namesakes if not _differ(row, each)}
    taken = set().union(*by_id.values())
    fits = by_id | {number: found - taken for number, found in by_name.items()}
    claims = Counter(student for found in fits.values() for student in found)
    return {
        number: min(found)
        for number, found in fits.items()
        if len(found) == 1 and claims[min(found)] == 1
    }


def _identified(row: Student, roster: Roster) -> set[str]:
    sets = [roster.known_as(getattr(row, role)) for role in columns.IDENTIFIERS]
    fitting = [found for found in [roster.with_lms_id(row.lms_user_id), *sets] if found]
    return set.intersection(*fitting) or set.union(*fitting) if fitting else set()


def _differ(row: Student, student: Student) -> bool:
    pairs = [(getattr(row, key), getattr(student, key)) for key in ("number", "lms_user_id")]
    return any(a and b and canonical_id(a) != canonical_id(b) for a, b in pairs)
