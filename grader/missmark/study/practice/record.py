"""What the student has tried, and when each kind of problem is next due."""

import json
import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from missmark.problems import catalogue
from missmark.problems.exam_style.posing import Posed
from missmark.problems.problem import Problem
from missmark.problems.results import CORRECT, INCORRECT, PartResult
from missmark.study.practice.schema import write_notes
from missmark.study.practice.store import Store
from missmark.study.workbook import workbook_around

FILE = "missmark-progress.sqlite"
RECENT = 150  # questions, over which a mistake counts as recurring


class Tried(NamedTuple):
    """One question in the record."""

    family: str
    mistakes: set[str]
    perfect: bool


class Record(Store):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        # Notes are held here too, so that the student keeps them while the file is out of reach.
        self._notes: dict[str, dict[str, Any]] = defaultdict(dict)
        self._unsaved: dict[str, dict[str, Any]] = defaultdict(dict)

    def notes(self, page: str) -> dict[str, Any]:
        """The latest value of each field of a page, whichever kernel wrote it."""
        with self._lock:
            if self.saved:
                self._unsaved.clear()
            rows = self.read("SELECT field, value FROM notes WHERE page = ? ORDER BY time", page)
            self._notes[page] |= {field: json.loads(value) for field, value in rows}
            return self._notes[page] | self._unsaved[page]

    def note(self, page: str, values: Mapping[str, Any], when: float | None = None) -> None:
        """Set some of a page's fields to values that JSON can hold."""
        with self._lock:
            known, when = self.notes(page), when or time.time()
            if new := {name: value for name, value in values.items() if known.get(name) != value}:
                self._notes[page] |= new
                self._unsaved[page] |= new
                self.write(lambda db: write_notes(db, page, new, when))

    def noted_since(self, page: str, field: str, when: float) -> bool:
        query = "SELECT 1 FROM notes WHERE page = ? AND field = ? AND time > ?"
        return bool(self.read(query, page, field, when))

    def attempt(
        self,
        problem: Problem,
        parts: Mapping[str, PartResult],
        *,
        skill: str = "",
        hinted: bool = False,
        final: bool = False,
        now: datetime | None = None,
    ) -> None:
        """Log new answers to a question. `final` counts the question even if it is wholly blank.

        A question's first row holds its evidence of mastery: all its marks, and those earned by
        each part's first try before the solution was seen. Later tries only add to the latter.
        """
        when = now or datetime.now(UTC)
        tried = {name: part for name, part in parts.items() if part.status in (CORRECT, INCORRECT)}
        worth = sum(part.max_marks for part in parts.values())
        solved_in_the_lesson = catalogue.kind_of(problem.code) == "w"

        def change(db: sqlite3.Connection) -> None:
            rows = db.execute(
                "SELECT id, earned, tested, answers FROM attempts "
                "WHERE code = ? AND ? IN ('', skill) ORDER BY id",
                [problem.code, skill],
            ).fetchall()
            earlier = [json.loads(answers) for *_, answers in rows]
            new = {
                name: part
                for name, part in tried.items()
                if not any(answers.get(name) == [part.given, part.status] for answers in earlier)
            }
            seen = db.execute("SELECT 1 FROM solutions_seen WHERE code = ?", [problem.code])
            unaided = not (solved_in_the_lesson or seen.fetchone())
            if not new and (rows or not unaided):
                return
            answers = {name: [part.given, part.status] for name, part in new.items()}
            mistakes = sorted({name for part in new.values() for name in part.mistakes})
            added = db.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, 0)",
                [when.timestamp(), problem.code, problem.family, skill or problem.skill]
                + [json.dumps(answers), json.dumps(mistakes)],
            )
            first, earned, tested, _ = rows[0] if rows else (added.lastrowid, 0, worth, None)
            gained = sum(p.marks for name, p in new.items() if all(name not in e for e in earlier))
            if unaided and tested and (gained or not rows):
                earned += gained
                update = "UPDATE attempts SET earned = ?, tested = ? WHERE id = ?"
                db.execute(update, [earned, tested, first])
                _reschedule(db, problem, earned >= tested, hinted, when, again=bool(rows))

        if tried or (final and worth):
            self.write(change)

    def attempt_once(self, posed: Posed, outcome: PartResult, *, hinted: bool = False) -> None:
        """Log an exam-style answer. It is the question's only try: its options have been seen."""
        self.attempt(posed.problem, {posed.part: outcome}, hinted=hinted, final=True)
        self.saw_solution(posed.problem)

    def saw_solution(self, problem: Problem) -> None:
        """Stop later answers to this question from counting."""
        insert = "INSERT OR IGNORE INTO solutions_seen VALUES (?)"
        self.write(lambda db: db.execute(insert, [problem.code]))

    def due_times(self) -> dict[str, float]:
        """When each family is next due, as a Unix time."""
        return dict(self.read("SELECT family, due FROM cards"))

    def resting(self) -> set[str]:
        """The families that have been answered, and are not yet due again."""
        return {family for family, due in self.due_times().items() if due > time.time()}

    def attempt_count(self) -> int:
        return sum(count for (count,) in self.read("SELECT count(DISTINCT code) FROM attempts"))

    def latest_tests(self, skill: str, limit: int) -> list[tuple[str, int, int]]:
        """(code, marks earned, marks tested) for questions tried unaided, newest first."""
        return self.read(
            "SELECT code, earned, tested FROM attempts WHERE skill = ? AND tested > 0 "
            "ORDER BY id DESC LIMIT ?",
            skill,
            limit,
        )

    def recent_questions(self) -> list[Tried]:
        """The last RECENT questions, oldest first."""
        rows = self.read(
            "SELECT code, family, mistakes, tested > 0 AND earned >= tested FROM attempts "
            "WHERE id > coalesce("
            "(SELECT id FROM attempts WHERE tested > 0 ORDER BY id DESC LIMIT 1 OFFSET ?), 0)",
            RECENT,
        )
        found: dict[str, Tried] = {}
        for code, family, mistakes, perfect in rows:
            tried = found.setdefault(code, Tried(family, set(), bool(perfect)))
            tried.mistakes.update(json.loads(mistakes))
        return list(found.values())

    def recurring_mistakes(self) -> Counter[str]:
        """Mistakes made lately in two questions or more, and in how many."""
        counts = Counter(name for each in self.recent_questions() for name in sorted(each.mistakes))
        return Counter({name: count for name, count in counts.items() if count > 1})


@cache
def scheduler() -> Any:
    from fsrs import Scheduler

    relearn = (timedelta(minutes=10),)
    return Scheduler(learning_steps=relearn, relearning_steps=relearn, maximum_interval=60)


def _reschedule(
    db: sqlite3.Connection,
    problem: Problem,
    perfect: bool,
    hinted: bool,
    when: datetime,
    *,
    again: bool,
) -> None:
    """Review the family's card. A question that is rated `again` replaces its earlier rating."""
    from fsrs import Card, Rating

    row = db.execute("SELECT card FROM cards WHERE family = ?", [problem.family]).fetchone()
    before: Any = json.loads(row[0]) if row else Card(card_id=0, due=when).to_dict()
    question, earlier = before.pop("rated", (None, None))
    if again and question != problem.code:
        return  # a later question has had its say
    before = earlier if again else before
    rating = Rating.Again if not perfect else Rating.Hard if hinted else Rating.Good
    card, _ = scheduler().review_card(Card.from_dict(before), rating, when)
    stored = json.dumps(card.to_dict() | {"rated": [problem.code, before]})
    replace = "INSERT OR REPLACE INTO cards VALUES (?, ?, ?)"
    db.execute(replace, [problem.family, card.due.timestamp(), stored])


@cache
def record_at(path: Path | None) -> Record:
    return Record(path)


def current_record(*, anywhere: bool = True) -> Record:
    """The record of the workbook we are in. Outside one it is kept here, if `anywhere` allows."""
    folder = workbook_around(Path.cwd()) or (Path.cwd() if anywhere else None)
    recording = not any(map(os.environ.get, ["MISSMARK_NO_RECORD", "NBGRADER_EXECUTION"]))
    return record_at(folder / FILE if folder and recording else None)


def move_into_workbook(folder: Path) -> bool:
    """Move a record that was begun in this folder to the new workbook that would hide it."""
    workbook = workbook_around(folder)
    if not workbook or (workbook / FILE).exists() or not (folder / FILE).exists():
        return False
    (folder / FILE).rename(workbook / FILE)
    return True
