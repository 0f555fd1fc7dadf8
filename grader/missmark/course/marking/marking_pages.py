"""Writing an offline page for each marker."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from missmark.course.base.dropping import find_item
from missmark.course.base.files import write_whole
from missmark.course.base.students import is_safe_id
from missmark.course.ledger.ledger import Ledger
from missmark.course.marking.cards import Card, cards, token
from missmark.course.marking.entering import VERSION
from missmark.course.papers.drawn import Drawn
from missmark.course.views.rendering import render
from missmark.errors import MissmarkError


@dataclass(frozen=True)
class MarkingPage:
    marker: str
    path: Path
    cards: list[Card]


def write_marking_pages(
    ledger: Ledger, markers: list[str], students: list[str], problems: list[str]
) -> list[MarkingPage]:
    """Write each marker a page with an even share of the cards, and as few questions as can be."""
    markers = list({each.casefold(): each for each in markers or ["marker"]}.values())
    if unfit := [each for each in markers if not is_safe_id(each)]:
        raise MissmarkError(f"{unfit[0]!r} can't name a marker. Use letters and digits.")
    if not any(each.grading for each in ledger.standings.values()):
        raise MissmarkError(f"Nothing is graded yet. Run `missmark grade {ledger.name}`.")
    ids = {ledger.roster.find(each).id for each in students}
    cells = {cell for each in problems for cell, _ in find_item(ledger.questions, each)[1]}
    dealt, pages = cards(ledger, ids, cells), []
    ends = [-(-len(dealt) * n // len(markers)) for n in range(len(markers) + 1)]
    for marker, start, end in zip(markers, ends, ends[1:], strict=False):
        if own := dealt[start:end]:
            name = f"{ledger.name}-{marker}{'-again' * bool(ids or cells)}.html"
            path = ledger.course.root / "marking" / name
            pages.append(MarkingPage(marker, write_whole(path, _page(ledger, marker, own)), own))
    return pages


def _page(ledger: Ledger, marker: str, own: list[Card]) -> bytes:
    questions = {text: at for at, text in enumerate(dict.fromkeys(c.question for c in own))}
    shown = ("id", "cell", "title", "worth", "answer", "lines", "mark", "comment", "doubts")
    data = {
        "version": VERSION,
        "assignment": ledger.name,
        "course": token(Drawn(ledger.course, ledger.name, ledger.plan), ""),
        "marker": marker,
        "questions": list(questions),
        "cards": [
            {key: getattr(card, key) for key in (*shown, "targets")}
            | {"question": questions[card.question]}
            for card in own
        ],
    }
    return render("marking.html", data=msgspec.to_builtins(data, enc_hook=str))
