"""The charts and tables of practice questions, which the page can't draw for itself."""

import json
from pathlib import Path

from missmark.problems import catalogue, exhibits
from missmark.problems.exams import styles
from missmark.problems.variants import SEEDS, variant

VARIANTS = 20  # of each problem that has any
FILE = Path(__file__).with_name("exhibits.json")  # only the page's copy of the package has it


def draw_exhibits() -> str:
    """The contents of FILE."""
    problems = [*catalogue.families(), *styles().values()]
    drawn = {
        problem.id: {
            seed: exhibits.exhibits_of(variant(problem, seed)) for seed in SEEDS[:VARIANTS]
        }
        for problem in problems
        if exhibits.exhibits_of(problem)
    }
    return json.dumps(drawn)


def use_exhibits() -> None:
    for id, variants in json.loads(FILE.read_text("utf-8")).items():
        exhibits.prepared[id] = {int(seed): each for seed, each in variants.items()}
