"""One page on the whole class, for the instructor."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from missmark.course.base.files import write_whole
from missmark.course.base.standing import Standing, Status
from missmark.course.ledger.ledger import Ledger
from missmark.course.pages import analysis
from missmark.course.views.problem_views import Results
from missmark.course.views.rendering import render
from missmark.problems.catalogue import Mistake

STRUGGLING = 0.5  # of the points
COMMONEST = 10


@dataclass
class Tally:
    mistake: Mistake
    students: set[str] = field(default_factory=set)
    problems: dict[str, None] = field(default_factory=dict)


def common_mistakes(ledger: Ledger) -> list[Tally]:
    """The class's mistakes, commonest first. A student counts once for each."""
    tallies: dict[str, Tally] = {}
    results = Results(ledger)
    for student, found in ledger.standings.items():
        for outcome in results.of(found) if found.is_marked else ():
            for mistake in outcome.mistakes:
                tally = tallies.setdefault(mistake.name, Tally(mistake))
                tally.students.add(student)
                tally.problems[outcome.problem.id] = None
    return sorted(tallies.values(), key=lambda each: (-len(each.students), each.mistake.name))


def _held(ledger: Ledger) -> list[tuple[str, str, list[Standing]]]:
    """Students without a score, together where the status and cause are the same."""
    groups = defaultdict(list)
    for status in Status.FAILED, Status.ATTENTION, Status.UNGRADED, Status.AWAITING, Status.MISSING:
        for each in ledger.having(status):
            groups[status, " ".join(each.causes + each.remarks)].append(each)
    return [(status, cause, students) for (status, cause), students in groups.items()]


def write_report(ledger: Ledger, path: Path | None = None) -> Path:
    path = path or ledger.course.root / "reports" / f"{ledger.name}.html"
    scores, tallies = analysis.distribution(ledger), common_mistakes(ledger)
    low = sorted((share, id) for id, share in scores.shares.items() if share < STRUGGLING)
    page = render(
        "report.html",
        ledger=ledger,
        marked=sum(each.is_marked for each in ledger.standings.values()),
        scores=scores,
        items=analysis.items(ledger),
        mistakes=tallies[:COMMONEST],
        held=_held(ledger),
        late=[each for each in ledger.standings.values() if each.lateness],
        struggling=[
            (ledger.standings[id], share, [t.mistake.title for t in tallies if id in t.students])
            for share, id in low
        ],
    )
    return write_whole(path, page)
