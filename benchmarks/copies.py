"""How often honest simulated students are held as copies, and how many copies are caught.

python benchmarks/copies.py [--students 4000]
"""

import argparse
import tempfile
from fractions import Fraction
from pathlib import Path
from random import Random

from missmark.course.assigning.assign import Request, assign
from missmark.course.demo.cycle import PROBLEMS
from missmark.course.demo.sitters import answers, slips
from missmark.course.enrolling.init import init
from missmark.course.papers.drawn import Drawn
from missmark.course.papers.whose_numbers import Marker
from missmark.problems.problem import Problem

PAPERS = [["2.c1"], ["4.c1"], ["5.c2"], ["2.c1", "3.c1"], ["1.c1", "3.c2", "6.c1"], PROBLEMS[:-1]]
CLASS = 200  # the size of each simulated class


def honest(problem: Problem, rng: Random) -> dict[str, str]:
    """Half are right. The rest make a named mistake, slip and carry on from it, or guess."""
    roll, named = rng.random(), slips(problem)
    numbers = [
        part
        for part in problem.parts.values()
        if part.numeric and isinstance(problem.value_of(part), int | Fraction)
    ]
    if roll < 0.5 or not numbers:
        return answers(problem, None)
    if roll < 0.7 and named:
        return answers(problem, rng.choice(named))
    if roll < 0.92:
        key = problem.value_of(part := rng.choice(numbers))
        off = [key + 1, key - 1, key + 10, key * 2, key * Fraction(rng.randint(70, 130), 100)]
        try:
            return answers(problem, (part.name, "", rng.choice(off)))
        except (ArithmeticError, ValueError, TypeError):
            return answers(problem, None)
    guesses = {p.name: f"{float(problem.value_of(p)) * rng.uniform(0.5, 1.5):.2g}" for p in numbers}
    return answers(problem, None) | guesses


def is_held(drawn: Drawn, student: str, given: dict, classmates: dict[str, str]) -> bool:
    marker = Marker(drawn, drawn.latest, given, {id: {} for id in given})
    return bool(marker.copied_from(marker.fits(marker.under(student)), classmates)[0])


def measure(problems: list[str], count: int) -> tuple[int, int, int]:
    """Honest papers held, copies held, and copies that had other numbers than the original."""
    with tempfile.TemporaryDirectory() as folder:
        course = init(Path(folder))
        plan = assign(course, "hw", Request(problems=problems)).ledger.plan
        drawn, rng, alarms, caught, copies = Drawn(course, "hw", plan), Random(1), 0, 0, 0
        for first in range(0, count, CLASS):
            ids = {f"s{n}": f"s{n}" for n in range(first, first + CLASS)}
            work = {s: {id: honest(drawn.problem(s, id), rng) for id in problems} for s in ids}
            alarms += sum(is_held(drawn, each, work[each], ids) for each in ids)
            for copier, author in (rng.sample(list(ids), 2) for _ in range(15)):
                given = {id: answers(drawn.problem(author, id), None) for id in problems}
                if given != {id: answers(drawn.problem(copier, id), None) for id in problems}:
                    copies, caught = copies + 1, caught + is_held(drawn, copier, given, ids)
    return alarms, caught, copies


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=4000)
    students = parser.parse_args().students
    for paper in PAPERS:
        alarms, caught, copies = measure(paper, students)
        print(
            f"{', '.join(paper)}: {alarms} of {students} honest held; {caught} of {copies} copies"
        )
