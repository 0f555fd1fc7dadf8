"""What the record holds. Everything else about a course is computed from these."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from missmark.course.base.files import Files

Cell = str  # a graded cell, as "notebook/grade id"
WORK, GRADEBOOK = "The submission", "An automatic mark in the gradebook"  # keys in a basis


def now() -> datetime:
    return datetime.now(UTC)


class Fact(Struct, omit_defaults=True):
    pass


class Doubt(Fact):
    """A reason for a person to look, in plain text that may quote a student."""

    text: str
    where: str = ""  # a cell, a notebook, or the whole submission

    def concerns(self, notebook: str) -> bool:
        return self.where.partition("/")[0] in ("", notebook)


class Judged(Fact):
    """One problem of a paper: whose numbers it was marked against, and how each part fared."""

    signed: str
    drawing: str
    result: Raw  # a `problems.results.Result`, decoded only for pages


class Grading(Fact):
    """The automatic marks for one attempt, each as a share of its cell."""

    attempt: str = ""
    basis: dict[str, str] = {}  # a digest of each thing that the marks depend on
    shares: dict[Cell, float | None] = {}  # None where only a person can say
    read: dict[Cell, str] = {}  # a digest of what a marker of that cell reads
    parts: dict[Cell, dict[str, bool | None]] = {}  # whether each checked part is right
    adjusted: dict[Cell, list[str]] = {}  # the parts that were dropped or given, in those shares
    wording: dict[Cell, str] = {}  # a digest of each long written answer's words
    unanswered: list[Cell] = []
    absent: list[Cell] = []  # the student's release did not ask these
    doubts: list[Doubt] = []
    notes: list[str] = []  # accidents that leave the marks in no doubt
    judged: dict[str, Judged] = {}  # by problem
    failed: bool = False
    provisional: bool = False  # another run could settle a doubt, with nothing else changed


class Manual(Fact):
    """What a person entered for one cell, and what they were looking at."""

    share: float | None = None
    extra: float | None = None  # credit, also as a share of the cell
    comment: str = ""
    read: str = ""
    automatic: float | None = None
    adjusted: list[str] = []
    ticks: dict[str, bool] = {}  # by part, or by the number of the rubric's line
    marker: str = ""  # empty if it came through Formgrader
    time: float = 0  # when the marker decided
    seen: str = ""  # the state of the mark that their page showed
    replaced: "Manual | None" = None  # what stands again if they withdraw this
    rivals: dict[str, "Manual"] = {}  # other markers' different marks, by marker

    def saw(self, grading: Grading, cell: Cell) -> None:
        self.read, self.automatic = grading.read.get(cell, ""), grading.shares.get(cell)
        self.adjusted = grading.adjusted.get(cell, [])

    def is_about(self, grading: Grading, cell: Cell) -> bool:
        """Whether the work, its test and the parts that count are as the person saw them."""
        seen = self.automatic, self.adjusted
        current = grading.shares.get(cell), grading.adjusted.get(cell, [])
        return self.read in ("", grading.read.get(cell)) and seen == current


class Attempt(Fact):
    """One handing-in."""

    files: Files
    source: str  # its path in the download; empty if it was found in submitted/
    work: str  # a digest of what the student wrote, which saving again does not change
    usable: bool  # it has a notebook of the assignment with something done in it
    id: str = field(default_factory=lambda: uuid4().hex)
    seen: datetime = field(default_factory=now)
    received: str = ""  # the digest of `files` as they arrived, before any mending
    stamp: str | None = None  # the timestamp.txt that it was found with
    time: datetime | None = None
    late: bool | None = None  # the LMS's label, where it gives no time
    labelled_due: datetime | None = None  # the due date when that label was read
    vouched: bool = False  # the instructor gave its time or, with none, says that it was on time
    order: float | None = None  # larger for a later attempt, where the LMS tells
    account: str = ""  # on the LMS
    matched: bool = False  # the instructor said whose it is
    mended: bool = False  # this is the copy from before the instructor's mending
    printed: str = ""  # for work done on paper: the id whose numbers it had
    manual: dict[Cell, Manual] = {}
    accepted: list[str] = []  # doubts that a person has looked into


class Transcript(Fact):
    """What one sheet says that a student wrote on paper."""

    signed: str  # the id that picks the numbers which they had
    answers: dict[str, str] = {}  # by "problem part"


class View(Fact):
    """What a folder in submitted/ holds."""

    attempt: str
    files: str  # their digest
    stamp: str


class Entry(Fact):
    """One student's part in one assignment."""

    attempts: list[Attempt] = []  # in order of arrival
    chosen: str | None = None  # the attempt that the instructor chose; empty for none
    extension: datetime | float | None = None  # a moment, or days after the due date
    grading: Grading | None = None
    returned: datetime | None = None  # when they were first given worked solutions
    told: str = ""  # a digest of the marks and comments in their latest feedback
    remark: str = ""  # on something that they sent which is no attempt
    decided: dict[str, Manual] = {}  # each marker's latest word on a cell, by "marker/cell"
    transcripts: dict[str, Transcript] = {}  # by sheet, the latest to change last
    # What was last put in the folders and in nbgrader's tables, to tell a person's changes by.
    shown: View | None = None
    wanted: View | None = None
    earlier: str = ""
    flagged: list[Doubt] = []
    extension_seconds: float = 0

    def attempt(self, id: str | None) -> Attempt | None:
        return next((each for each in self.attempts if each.id == id), None)

    def regrade(self, grading: Grading) -> None:
        """Replace the automatic marks. What a person entered goes to the attempt now graded."""
        old, attempt, self.grading = self.grading, self.attempt(grading.attempt), grading
        earlier = self.attempt(old.attempt) if old else None
        if attempt and earlier and earlier is not attempt:
            for cell, manual in earlier.manual.items():
                if cell not in attempt.manual or manual.read == grading.read.get(cell):
                    attempt.manual[cell] = replace(manual)
        is_same_work = not old or old.basis.get(WORK) == grading.basis.get(WORK)
        for cell, manual in attempt.manual.items() if attempt else ():
            if not manual.read:  # it was given before we kept track
                manual.read = grading.read.get(cell, "") if is_same_work else "earlier work"

    def accept(self, doubts: list[Doubt]) -> None:
        """Note that a person has looked into these, and that their marks stand."""
        if not (self.grading and (attempt := self.attempt(self.grading.attempt))):
            return
        lasting = (each for each in doubts if each in self.grading.doubts or not each.where)
        attempt.accepted = sorted({*attempt.accepted, *(each.text for each in lasting)})
        for cell in {each.where for each in doubts} & attempt.manual.keys():
            attempt.manual[cell].saw(self.grading, cell)
            attempt.manual[cell].rivals = {}


class Question(Fact):
    """One of our problems, or one graded cell of a plain assignment."""

    id: str
    title: str
    marks: dict[Cell, float]
    parts: dict[str, tuple[Cell, float]] = {}  # each part's cell, and its own marks

    def name_of(self, cell: Cell) -> str:
        """What people call one of its cells: the problem, and the part if that is written."""
        parts = (name for name, (home, _) in self.parts.items() if home == cell)
        return f"{self.id} {next(parts)}" if "/written-" in cell and self.parts else self.id


class Drawing(Fact):
    """The variants of one problem. Keys are computed at grading, so that one can be corrected."""

    shape: dict[str, list[str]]  # each part's kind and options, which must not change
    fixed: Any  # the problem's own givens
    variants: list[dict[str, Any]]  # each one's seed, givens and lettering


class Plan(Fact):
    """Every release of a paper. Nothing is removed, as a student may hold any of them."""

    drawings: dict[str, Drawing] = {}  # by digest
    editions: dict[str, dict[str, str]] = {}  # each one's drawing of each problem
    edition: str = ""  # the latest
    pool: str = ""  # its questions, packed
    files: dict[str, str] = {}  # where each of the course's own problems was defined


class Assignment(Fact):
    questions: list[Question] = []  # our problems, as last released
    accounts: dict[str, str] = {}  # an LMS account, such as `canvas:4711` -> student
    collected: list[datetime] = []  # when a download was taken in
    has_settings: bool = False
    # As last put in nbgrader's tables.
    points: dict[Cell, float] = {}
    due: datetime | None = None
