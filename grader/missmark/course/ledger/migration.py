"""Brings a version 1 course into the record, so that it gives the same scores with no regrade.

Version 1 kept JSON files under .missmark/, a table `missmark_record`, and each problem's result in
the autograded notebook. They are read once, and left where they are.
"""

import hashlib
import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy as sql

from missmark.course.base.configuration import LINES
from missmark.course.base.course import Course
from missmark.course.base.database import assignment_names, nbgrader
from missmark.course.base.deadlines import LatePolicy
from missmark.course.base.facts import WORK, Doubt, Drawing, Entry, Grading, Judged, View
from missmark.course.base.files import digest, digest_each, files_in, write_whole
from missmark.course.base.points import cell_points
from missmark.course.base.roster import load_roster, save_students
from missmark.course.base.standing import work_digest
from missmark.course.base.times import zone_named
from missmark.course.ledger.folders import Folder
from missmark.course.ledger.ledger import Ledger
from missmark.course.lms import label_of
from missmark.course.notebooks.cleaning import clean, typed_text
from missmark.course.notebooks.parsing import grade_id
from missmark.course.notebooks.rubrics import RUBRIC, rescale
from missmark.errors import MissmarkError

_CODE = "5b461f59f670f64251608f65c358f766"  # version 1's digest of its own source
_SETTINGS = ["Execute", "ExecutePreprocessor", "IgnorePattern", "LateSubmissionPlugin", "Sandbox"]
_OLD_LINES = re.compile(
    rb"(from missmark.course.formgrader import protect_formgrader\s+)?"
    rb"from missmark.course.grading.config import configure\s+(?P<own>c = get_config\(\).*?\n)"
    rb"configure\(c\)\s+(protect_formgrader\(c\)\s*)?",
    re.DOTALL,
)


def migrate(course: Course, db: sql.Connection) -> bool:
    """Bring version 1's files and table into the record, and say whether there were any."""
    graded = sql.inspect(db).has_table("missmark_record")
    if not (graded or any(course.private.rglob("*.json"))):
        return False
    beside = _load(course, "roster").get("students", {})
    save_students(
        db, [replace(s, **beside.get(id, {})) for id, s in load_roster(db).students.items()]
    )
    rows = db.execute(sql.text("SELECT notebook_id, record FROM missmark_record")) if graded else ()
    records = {row.notebook_id: json.loads(row.record) for row in rows}
    for name in assignment_names(db):
        _Assignment(Ledger(course, db, name), records).migrate()
    if (path := course.root / "nbgrader_config.py").exists():
        write_whole(path, _OLD_LINES.sub(lambda m: m["own"] + LINES.encode(), path.read_bytes()))
    return True


def _load(course: Course, name: str) -> dict[str, Any]:
    path = course.private / f"{name}.json"
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise MissmarkError(f"{path} is damaged. Restore it from a backup.") from error


class _Assignment:
    def __init__(self, ledger: Ledger, records: dict[str, Any]) -> None:
        self.ledger, self.course, self.name, self.records = (
            ledger,
            ledger.course,
            ledger.name,
            records,
        )

    def migrate(self) -> None:
        ledger, receipts = self.ledger, _load(self.course, f"receipts/{self.name}")
        self._questions()
        self._terms()
        ledger.facts.accounts = receipts.get("accounts", {})
        for student, remark in receipts.get("remarks", {}).items():
            ledger.entry(student).remark = remark if " is a notebook of " in remark else ""
        is_current = self._fingerprint_test()
        for student in self.course.submitters(self.name):
            entry = ledger.entry(student)
            self._attempts(student, entry, receipts.get("current", {}).get(student))
            entry.grading = self._grading(student, entry, is_current)
        ledger.take_in(look_in_folders=False)
        ledger.save()

    def _questions(self) -> None:
        ledger, plan = self.ledger, _load(self.course, f"assignments/{self.name}")
        notebook = next(iter(ledger.cells.notebooks), self.name)
        source = ledger.notebook("source", notebook) or ledger.notebook("release", notebook)
        about = source.get("metadata", {}).get("missmark", {})
        if not (plan or about):
            return
        from missmark.course.papers.drawn import add_edition, pool_handouts
        from missmark.course.papers.source import lesson_questions, question_of

        if plan:
            drawings = {id: Drawing(**each) for id, each in plan["problems"].items()}
            add_edition(ledger.plan, drawings)
            ledger.plan.pool = plan["pool"]
            questions = [question_of(self.name, handout) for handout in pool_handouts(plan["pool"])]
        elif "lesson" in about:
            questions = lesson_questions(notebook, about["lesson"], ledger.cells.points)
        else:
            raise MissmarkError(f".missmark/assignments/{self.name}.json is missing. Restore it.")
        points = ledger.cells.points
        each = {q.id: round(sum(points.get(cell, 0) for cell in q.marks), 2) for q in questions}
        ways = [None, round(sum(points.values()), 2), each] if all(each.values()) else []
        fitting = [way for way in ways if cell_points(questions, way) == points]
        for question in questions if not fitting else ():  # they were edited in the source
            question.marks = {cell: points.get(cell, 0) for cell in question.marks}
        ledger.facts.questions, ledger.settings.workbook = questions, about.get("lesson")
        ledger.settings.problems = [question.id for question in questions]
        ledger.settings.points = next(iter(fitting), None)

    def _terms(self) -> None:
        ledger, saved = self.ledger, _load(self.course, f"deadlines/{self.name}")
        due = ledger.settings.terms().due
        if "zone" in saved:
            ledger.settings.timezone = saved["zone"]
            ledger.settings.set_due(due and due.astimezone(zone_named(saved["zone"])))
        if "policy" in saved:
            ledger.settings.late_policy = LatePolicy(**saved["policy"]).text
        for student, until in saved.get("extensions", {}).items():
            ledger.entry(student).extension = datetime.fromisoformat(until)
            shown = ledger.boxes.extension(student)
            ledger.entry(student).extension_seconds = shown.total_seconds() if shown else 0
        if saved or ledger.settings.problems:
            ledger.save_settings()

    def _attempts(self, student: str, entry: Entry, receipt: Any) -> None:
        recogniser, home = self.ledger.recogniser, self.course.folder("earlier", self.name, student)
        earlier = sorted(home.glob("*/"), key=lambda path: (len(path.name), path.name))
        entry.attempts = [Folder(self.course, top).as_attempt(recogniser) for top in earlier]
        folder = Folder(self.course, self.course.folder("submitted", self.name, student))
        attempt = folder.as_attempt(recogniser)
        entry.attempts.append(attempt)
        entry.shown = View(attempt.id, folder.digest, folder.stamp)
        # A receipt that supersedes the folder is for work that a killed `collect` never filed.
        if receipt and receipt["stamp"] == folder.stamp and not _unfiled(receipt, folder):
            attempt.source, attempt.order = receipt["source"], receipt["order"]
            attempt.received = receipt["content"] or attempt.received
            attempt.seen = datetime.fromisoformat(receipt["collected"])
            labels = filter(None, map(label_of, attempt.source.split("/")))
            attempt.account = next((each.sender.account for each in labels), "")
            if not receipt["exact"]:
                attempt.time, attempt.late = None, receipt["late"]
                for each in entry.attempts:  # theirs are stand-ins too
                    each.time, each.stamp, each.seen = None, None, attempt.seen
                    each.late = receipt["late"] if each is attempt else None
        counted = self.ledger.counted(student)
        entry.chosen = None if counted is attempt else attempt.id

    def _fingerprint_test(self) -> Any:
        """Tells whether a record was made under the assignment as it now is."""
        course, questions = self.course, self.ledger.facts.questions
        if questions and all(each.id[0].isdigit() for each in questions):
            return lambda record: True  # nothing that the instructor can edit bears on these
        files = files_in(course.folder("source", self.name), course.directory.ignore, links=True)
        for path in [
            course.private / f"assignments/{self.name}.json",
            *course.root.glob("problems/*.py"),
        ]:
            files["/" + path.relative_to(course.root).as_posix()] = path
        contents = digest_each({name: path for name, path in files.items() if path.exists()})
        settings = {section: course.config.get(section) or {} for section in _SETTINGS}
        settings["Sandbox"] = {k: v for k, v in settings["Sandbox"].items() if k != "enabled"}
        kept = course.config.get("Autograde", {}).get("exclude_overwriting")
        notebooks, cells = nbgrader["notebook"], nbgrader["source_cell"]
        query = sql.select(notebooks.c.name, cells.c.name, cells.c.checksum)
        query = query.select_from(notebooks.outerjoin(cells)).order_by(
            notebooks.c.name, cells.c.name
        )
        recorded = self.ledger.db.execute(
            query.where(notebooks.c.assignment_id == self.ledger.cells.assignment_id)
        )
        values = [
            digest(dict.fromkeys(files, "FileNotFoundError") | contents),
            *(_CODE, [tuple(row) for row in recorded], settings),
            kept.get(self.name) if isinstance(kept, dict) else None,
        ]
        text = json.dumps(values, sort_keys=True, default=lambda v: getattr(v, "__name__", str(v)))
        return lambda record: record["assignment"] == hashlib.sha256(text.encode()).hexdigest()[:32]

    def _grading(self, student: str, entry: Entry, is_current: Any) -> Grading | None:
        ledger, attempt = self.ledger, entry.attempts[-1]
        rows = ledger.boxes.notebooks(student)
        if not rows or any(row["id"] not in self.records for row in rows.values()):
            return None
        grading = Grading(attempt.id, ledger.basis | {WORK: work_digest(student, attempt)})
        for cell, row in ledger.boxes.grades(student).items():
            grading.shares[cell] = row["auto_score"] and row["auto_score"] / (
                ledger.points[cell] or 1
            )
        submitted = self.course.folder("submitted", self.name, student)
        fingerprint = digest(digest_each(files_in(submitted, self.course.directory.ignore)))
        for name, row in rows.items():
            record, content = self.records[row["id"]], ledger.notebook("autograded", name, student)
            prefix = f"{name}.ipynb: " if len(rows) > 1 else ""
            grading.doubts += [Doubt(prefix + cause, name) for cause in record["causes"]]
            attempt.accepted += [prefix + cause for cause in record["causes"] if not row["flagged"]]
            grading.failed |= record["failed"]
            if record["submission"] != fingerprint or "graded_by_missmark" not in content.get(
                "metadata", ()
            ):
                grading.basis[WORK] = "unknown"
            elif not is_current(record):
                grading.basis = {WORK: grading.basis[WORK]}
            if content:
                self._read_autograded(student, name, content, grading)
        grading.provisional = grading.failed
        pages = list(self.course.folder("feedback", self.name, student).glob("*.html"))
        if pages and not grading.failed:
            written = datetime.fromtimestamp(pages[0].stat().st_mtime, UTC)
            entry.returned = max(written, *(each.seen for each in entry.attempts))
        return grading

    def _read_autograded(self, student: str, name: str, notebook: Any, grading: Grading) -> None:
        """Take each problem's result from it, and make it safe and scaled as new ones are."""
        ledger, cells = self.ledger, {f"{name}/{grade_id(c)}": c for c in notebook["cells"]}
        signed = notebook["metadata"].get("missmark", {}).get("paper")
        for question in ledger.facts.questions if signed is not None else ():
            stored = (
                cells.get(cell, {}).get("metadata", {}).get("missmark", {})
                for cell in question.marks
            )
            result = next((each["result"] for each in stored if "result" in each), None)
            drawing = ledger.plan.editions.get(ledger.plan.edition, {}).get(question.id, "")
            grading.judged[question.id] = Judged(signed, drawing, msgspec.Raw(json.dumps(result)))
        trusted, above = set(), ""
        for cell in notebook["cells"]:
            cell["source"], key = "".join(cell["source"]), f"{name}/{grade_id(cell)}"
            if key in ledger.points and cell["metadata"]["nbgrader"].get("solution"):
                grading.read[key] = digest(typed_text(cell).strip())
            if cell.get("id", "").startswith("rubric-") and above in ledger.points:
                cell["metadata"].setdefault(RUBRIC, _rubric(above, cell["source"]))
            if not above and cell["source"].startswith('<div class="alert'):
                trusted.add(cell["source"])
            above = key
        clean(
            notebook,
            trusted | {c["source"].strip() for c in notebook["cells"] if RUBRIC in c["metadata"]},
        )
        rescale(notebook, name, ledger.points)
        path = Path(self.course.folder("autograded", self.name, student), f"{name}.ipynb")
        write_whole(path, json.dumps(notebook).encode())


def _unfiled(receipt: Any, folder: Folder) -> bool:
    return receipt["content"] != folder.digest and folder.digest in receipt["superseded"]


def _rubric(cell: str, quoted: str) -> dict[str, Any]:
    from missmark.problems.markup import to_html

    text = re.sub(r"(?m)^> ?", "", quoted).replace("<span>&#36;</span>", "$")
    lines, _, model = text.partition("**A model answer**")
    listed = [to_html(line, inline=True) for line in re.findall(r"(?m)^- (.*)", lines)]
    return {"cell": cell, "lines": listed or [""], "model": to_html(model)}
