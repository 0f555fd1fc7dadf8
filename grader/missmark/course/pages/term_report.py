"""One page that follows skills and mistakes across the term's assignments."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from missmark.course.base.files import write_whole
from missmark.course.ledger.ledger import Ledger
from missmark.course.ledger.term import Term
from missmark.course.pages import analysis
from missmark.course.pages.report import COMMONEST, common_mistakes
from missmark.course.papers.drawn import Drawn
from missmark.course.views.rendering import render
from missmark.problems import catalogue


@dataclass
class Trail:
    """One mistake through the term."""

    mistake: catalogue.Mistake
    students: dict[str, set[str]] = field(default_factory=dict)  # by assignment

    @property
    def repeaters(self) -> list[str]:
        """Those who made it in more than one assignment."""
        everyone = [id for ids in self.students.values() for id in ids]
        return sorted({id for id in everyone if sum(id in s for s in self.students.values()) > 1})


def _skills(ledgers: list[Ledger]) -> dict[catalogue.Skill, dict[str, float]]:
    """By skill and assignment, the mean share of the marks on problems that test it."""
    found: dict[catalogue.Skill, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for ledger in (each for each in ledgers if each.facts.questions):
        drawn = Drawn(ledger.course, ledger.name, ledger.plan)
        for item in analysis.items(ledger):
            skill = catalogue.skills().get(drawn.original(item.question.id).skill)
            if skill and item.facility is not None:
                found[skill][ledger.name].append(item.facility)
    in_order = (each for each in catalogue.skills().values() if each in found)
    return {skill: {name: fmean(v) for name, v in found[skill].items()} for skill in in_order}


def write_term_report(term: Term, path: Path | None = None) -> Path:
    ledgers = term.collected
    trails: dict[str, Trail] = {}
    for ledger in ledgers:
        for tally in common_mistakes(ledger):
            trail = trails.setdefault(tally.mistake.name, Trail(tally.mistake))
            trail.students[ledger.name] = tally.students
    ranked = sorted(trails.values(), key=lambda each: -sum(map(len, each.students.values())))
    repeated = defaultdict(list)
    for trail in ranked:
        for id in trail.repeaters:
            repeated[id].append(trail.mistake.title)
    page = render(
        "term.html",
        ledgers=ledgers,
        scores={each.name: analysis.distribution(each) for each in ledgers},
        skills=_skills(ledgers),
        trails=ranked[: 2 * COMMONEST],
        students=term.by_student(),
        repeated=repeated,
    )
    return write_whole(path or ledgers[0].course.root / "reports" / "term-report.html", page)
