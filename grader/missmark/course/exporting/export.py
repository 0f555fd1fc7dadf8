"""Marks as a CSV file: our own table, or one for an LMS to import."""

import csv
from dataclasses import dataclass, field, replace
from pathlib import Path

from missmark.course.base.files import write_whole
from missmark.course.base.points import figure
from missmark.course.base.standing import Standing, Status
from missmark.course.ledger.ledger import Ledger
from missmark.course.ledger.term import Term
from missmark.course.lms import SYSTEMS, columns
from missmark.course.lms.interface import Rows
from missmark.course.lms.sheets import to_csv
from missmark.errors import MissmarkError


@dataclass(frozen=True)
class Export:
    form: str
    rows: Rows
    heading: str  # of the column of scores
    remarks: list[str] = field(default_factory=list)

    @property
    def content(self) -> bytes:
        return to_csv(self.rows, quote_all=self.form == "blackboard")  # as its manual asks

    def save(self, path: Path, *, replacing: bool = False) -> Path:
        """Write it, unless the file there has a score that this one lacks."""
        if path.is_file() and not replacing:
            now = set().union(*self._scored(self.content))
            if lost := [ids for ids in self._scored(path.read_bytes()) if now.isdisjoint(ids)]:
                named = ", ".join(min(ids)[1] for ids in lost[:5]) + ", ..." * (len(lost) > 5)
                raise MissmarkError(
                    f"{path} has scores that are not known now ({named}), so it was left alone. "
                    "Settle those, give another --output, or add --replace."
                )
        return write_whole(path, self.content)

    def _scored(self, content: bytes) -> list[set[tuple[str, str]]]:
        """The ids in each row that has a score."""
        lines = content.decode("utf-8-sig", "replace").replace("\0", "").splitlines()
        rows = csv.DictReader(lines, restval="")
        roles = (*columns.IDENTIFIERS, "lms_user_id")
        names = rows.fieldnames or [""]
        keys = [name for name in names if columns.role_of(name) in roles] or names[:1]
        found = (
            {(key, row[key]) for key in keys if row.get(key)}
            for row in rows
            if row.get(self.heading)
        )
        return [ids for ids in found if ids]


def as_table(ledger: Ledger) -> Export:
    """Every student, with each problem's marks before any late penalty."""
    header = ["student_id", "status", "score", "max_score", "first_name", "last_name"]
    header += ["late_penalty", "note"]
    header += [f"{each.id} marks" if each.id in header else each.id for each in ledger.questions]
    rows = [
        [
            *(each.student.id, each.status, figure(each.score), figure(ledger.max_score)),
            *(each.student.first_name, each.student.last_name, figure(each.penalty), _note(each)),
            *(figure(each.total(question.marks)) for question in ledger.questions),
        ]
        for each in ledger.standings.values()
    ]
    return Export("csv", [header, *rows], "score")


def term_table(term: Term) -> Export:
    """Each student's scores, and their total unless one of the scores is not known."""
    ledgers = term.collected
    most, names = sum(each.max_score for each in ledgers), [each.name for each in ledgers]
    header = ["student_id", "first_name", "last_name", "total", "max_total", "percent", "note"]
    rows = [header + [f"{name} score" if name in header else name for name in names]]
    for student, standings in term.by_student().items():
        scores = [each.score for each in standings]
        total = None if None in scores else sum(filter(None, scores))
        percent = None if total is None or not most else round(100 * total / most, 2)
        pairs = zip(names, standings, strict=True)
        note = "; ".join(f"{name}: {s.status}" for name, s in pairs if s.status != Status.GRADED)
        who = student.id, student.first_name, student.last_name
        rows.append([*who, *map(figure, (total, most, percent)), note, *map(figure, scores)])
    left = [each.name for each in term.ledgers if each not in ledgers]
    remarks = [f"{name} is left out, since no work has been collected for it." for name in left]
    return Export("csv", rows, "total", remarks)


def _note(found: Standing) -> str:
    late = [f"Handed in {found.lateness}."] if found.lateness else []
    return " ".join(" ".join(late + found.causes + found.remarks).split())


def for_lms(ledger: Ledger, lms: str, title: str) -> Export:
    """A file for an LMS to import, of only those with a score, since a blank can erase a grade."""
    learnt = {
        student: number
        for account, student in ledger.facts.accounts.items()
        if (number := account.removeprefix(f"{lms}:")).isdigit()
    }
    scores = [
        (
            replace(each.student, lms_user_id=each.student.lms_user_id or learnt.get(id, "")),
            figure(each.score),
        )
        for id, each in ledger.standings.items()
        if each.score is not None
    ]
    system = SYSTEMS[lms]
    rows = system.fresh(scores, title, figure(ledger.max_score))
    heading = next(each for each in reversed(rows[0]) if each.startswith(title))
    return Export(lms, rows, heading, [system.FRESH_NOTE] * bool(system.FRESH_NOTE))
