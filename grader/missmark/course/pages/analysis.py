"""The class's figures. Work with no trustworthy marks is left out, never counted as zero."""

import math
import statistics
from dataclasses import dataclass

from missmark.course.base.facts import Question
from missmark.course.base.standing import Status
from missmark.course.ledger.ledger import Ledger

FEWEST = 20  # students, for a correlation to be worth showing
FALSE_ALARM = 0.025  # the chance of a verdict on any problem of a paper that deserves none
BINS = 10


@dataclass(frozen=True)
class Distribution:
    shares: dict[str, float]  # of the points, by student
    points: float
    final: bool  # False while most of the class awaits manual marks

    @property
    def quartiles(self) -> list[float]:
        shares = list(self.shares.values())
        return statistics.quantiles(shares, method="inclusive") if shares[1:] else shares * 3

    @property
    def counts(self) -> list[int]:
        bins = [min(max(int(share * BINS + 1e-9), 0), BINS - 1) for share in self.shares.values()]
        return [bins.count(each) for each in range(BINS)]


@dataclass(frozen=True)
class Item:
    question: Question
    marked: int
    facility: float | None  # the mean share of its points
    discrimination: float | None  # its correlation with the rest of the paper
    z: float  # how many standard errors a verdict needs

    @property
    def facility_range(self) -> tuple[float, float]:
        """Wilson's interval, which is cautious where there is partial credit."""
        share, spread = min(self.facility or 0, 1), self.z**2 / self.marked
        half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
        return (share + spread / 2 - half) / (1 + spread), (share + spread / 2 + half) / (
            1 + spread
        )

    @property
    def is_backward(self) -> bool:
        """Whether stronger students did worse on it, beyond chance, by Fisher's transformation."""
        if self.discrimination is None:
            return False
        return self.discrimination < -math.tanh(self.z / math.sqrt(self.marked - 3))

    @property
    def verdict(self) -> str:
        if self.facility is None:
            return "Not marked yet"
        least, most = self.facility_range
        if self.is_backward or (most < 0.5 and self.facility < 0.05):
            return "Check its key and wording"
        return "Hard" if most < 0.5 else "Easy" if least > 0.8 else ""


def distribution(ledger: Ledger) -> Distribution:
    graded, awaiting = ledger.having(Status.GRADED), ledger.having(Status.AWAITING)
    points = ledger.points
    if final := len(graded) >= len(awaiting):
        scores, most = {each.student.id: each.score for each in graded}, ledger.max_score
    else:
        cells = [cell for cell in points if all(s.total([cell]) is not None for s in awaiting)]
        scores = {each.student.id: each.total(cells) for each in graded + awaiting}
        most = sum(points[cell] for cell in cells)
    shares = {student: (score or 0) / most for student, score in scores.items()} if most else {}
    return Distribution(shares, most, final)


def items(ledger: Ledger) -> list[Item]:
    questions = {each.id: each for each in ledger.questions if ledger.worth(each)}
    worth = {id: ledger.worth(each) for id, each in questions.items()}
    papers = [
        {
            id: total
            for id, each in questions.items()
            if (total := found.total(each.marks)) is not None
        }
        for found in ledger.standings.values()
        if found.is_marked
    ]
    totals = [(sum(paper.values()), sum(map(worth.__getitem__, paper))) for paper in papers]
    listed, z = [], statistics.NormalDist().inv_cdf(1 - FALSE_ALARM / max(len(questions), 1))
    for id, question in questions.items():
        shares, pairs = [], []
        for paper, (scored, possible) in zip(papers, totals, strict=True):
            if (score := paper.get(id)) is not None:
                shares.append(score / worth[id])
                if len(paper) > 1:
                    pairs.append((score, round((scored - score) / (possible - worth[id]), 9)))
        facility = statistics.fmean(shares) if shares else None
        listed.append(Item(question, len(shares), facility, _correlation(pairs), z))
    return listed


def _correlation(pairs: list[tuple[float, float]]) -> float | None:
    own, rest = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if len(pairs) < FEWEST or len(set(own)) < 2 or len(set(rest)) < 2:
        return None
    return statistics.correlation(own, rest)
