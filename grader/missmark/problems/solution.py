"""The worked solution, in a variant's own numbers."""

from missmark.problems.kinds.part import Part
from missmark.problems.problem import Problem
from missmark.problems.text import fill


def worked_solution(problem: Problem) -> str:
    """Markdown: each question, its working and its answer."""
    return "\n\n".join(part.solution(problem) for part in problem.parts.values())


def rubric(problem: Problem, part: Part) -> list[str]:
    return [fill(line, problem) for line in part.rubric]
