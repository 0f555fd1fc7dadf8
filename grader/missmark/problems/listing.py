"""Listing and searching the bank's problems and a course's own."""

from collections.abc import Sequence
from typing import NamedTuple

from missmark.problems import catalogue
from missmark.problems.problem import Problem


class Entry(NamedTuple):
    id: str
    title: str
    lesson: str  # its number, or the file of a course's own problem
    marks: int


def entries(own_problems: Sequence[Problem], words: Sequence[str]) -> list[Entry]:
    """The problems whose text holds every word. "lesson 4" stands for that lesson's."""
    wanted = " ".join(words).casefold().replace("lesson ", "lesson:").split()
    lessons = catalogue.lessons().values()
    found = [(p, str(each.number)) for each in lessons for p in (*each.problems, *each.drills)]
    found += [(p, p.defined_in.name) for p in own_problems if p.defined_in]
    return [
        Entry(problem.id, problem.title, home, sum(part.marks for part in problem.parts.values()))
        for problem, home in found
        if all(word == f"lesson:{home}" or word in _searched(problem) for word in wanted)
    ]


def _searched(problem: Problem) -> str:
    """The text to search: templates only, since the capstone's keys take seconds to compute."""
    skill = catalogue.skills().get(problem.skill)
    about = [problem.id, problem.title, problem.template, problem.skill, skill and skill.title]
    about.append(catalogue.KINDS.get(catalogue.kind_of(problem.id), "own"))
    about += [text for part in problem.parts.values() for text in (part.ask, *part.mistakes)]
    return " ".join(map(str, filter(None, about))).casefold()
