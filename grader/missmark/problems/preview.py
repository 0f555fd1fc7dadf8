"""Showing a problem to its author, and testing it across seeds, before any student sees it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from missmark.errors import MissmarkError
from missmark.problems import own
from missmark.problems.audit import calculator_faults, coded_faults, faults
from missmark.problems.definition import definition_faults, display_faults, float_noise
from missmark.problems.markup import for_terminal, to_html
from missmark.problems.problem import Problem
from missmark.problems.solution import worked_solution
from missmark.problems.text import result
from missmark.problems.variants import variant

DISPLAYED = 3  # variants whose text is checked, since each may draw a chart


@dataclass(frozen=True)
class Preview:
    shown: Problem
    distinct: int  # sets of numbers
    faults: list[str]

    @property
    def markdown(self) -> str:
        """The preview for a terminal."""
        sections = {f"{self.shown.id}: {self.shown.title}": self.shown.handout.markdown()}
        sections |= self._for_the_author()
        return for_terminal("\n\n".join(f"## {name}\n\n{text}" for name, text in sections.items()))

    @property
    def html(self) -> str:
        """A page, drawn by the same code as a student's."""
        from jinja2 import Environment

        template = Path(__file__).with_name("preview.html").read_text(encoding="utf-8")
        page = Environment(autoescape=True).from_string(template)
        sections = self._for_the_author()
        return page.render(
            handout=self.shown.handout, faults=self.faults, sections=sections, to_html=to_html
        )

    def _for_the_author(self) -> dict[str, str]:
        hints = [f"{number}. {hint}" for number, hint in enumerate(self.shown.hint_steps(), 1)]
        mistakes = [
            f"- `{part}`, {name}: {result(value)}. {self.shown.advice.get(name, '')}"
            for part, values in self.shown.wrong_values.items()
            for name, value in values.items()
        ]
        return {
            "Hints": "\n".join(hints) or "None.",
            "Worked solution": worked_solution(self.shown),
            "Wrong answers that are named": "\n".join(mistakes) or "None.",
        }


def previews(root: Path, target: str, seeds: int) -> list[Preview]:
    """Preview the problem with this id, or each one in this file."""
    if target.lower().endswith(".py"):
        path = next(
            filter(Path.is_file, [Path(target).resolve(), root / own.FOLDER / target]), None
        )
        if not path:
            raise MissmarkError(f"There is no file {target}, here or in {own.FOLDER}/.")
        root, problems = path.parent.parent, own.problems_in_file(path)
        if not problems:
            raise MissmarkError(f"{target} defines no Problem with an `id`.")
    else:
        problems = [own.find(root, target)]
    with own.blaming(root):
        return [_preview(problem, seeds) for problem in problems]


def faults_in(problem: Problem, seeds: int) -> list[str]:
    """What would make a mark wrong. A problem with any must not be set."""
    return _faults(problem, _drawn(problem, seeds))


def cautions_in(problem: Problem, seeds: int) -> list[str]:
    """What would display wrongly, or cost a careful candidate marks."""
    return _cautions(_drawn(problem, seeds))


def _preview(problem: Problem, seeds: int) -> Preview:
    drawn = _drawn(problem, seeds)
    distinct = len({str(each.given) for each in drawn})
    return Preview(drawn[0], distinct, _faults(problem, drawn) + _cautions(drawn))


def _drawn(problem: Problem, seeds: int) -> list[Problem]:
    """Draw the variants, after naming any fault that would make drawing fail obscurely."""
    if fault := next(definition_faults(problem), ""):
        raise MissmarkError(f"Problem {problem.id}, {fault}")
    return [variant(problem, seed) for seed in range(seeds)]


def _faults(problem: Problem, drawn: list[Problem]) -> list[str]:
    return _once_each(coded_faults([problem, *drawn], faults, float_noise))


def _cautions(drawn: list[Problem]) -> list[str]:
    shown = coded_faults(drawn[:DISPLAYED], display_faults)
    redrawn = coded_faults(drawn[:DISPLAYED], _unrepeatable)
    return _once_each([*shown, *redrawn, *coded_faults(drawn, calculator_faults)])


def _unrepeatable(problem: Problem) -> Iterator[str]:
    if variant(problem, problem.seed or 0).given != problem.given:
        yield "its code gives other numbers each time. In `draw`, take all chance from `rng`."


def _once_each(coded: Iterable[str]) -> list[str]:
    """List a fault that many variants share only once, with the first one's code."""
    first: dict[str, str] = {}
    for fault in coded:
        first.setdefault(fault.partition(": ")[2], fault)
    return list(first.values())
