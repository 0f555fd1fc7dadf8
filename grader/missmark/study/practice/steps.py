"""A problem asked part by part."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from string import ascii_lowercase

from missmark.problems.marking import mark
from missmark.problems.problem import Problem
from missmark.problems.results import Result

IN_STEPS = "Now work it in steps, on the same numbers."


class Steps:
    def __init__(self, problem: Problem, left_out: Collection[str] = ()) -> None:
        self.problem, self.left_out = problem, list(left_out)
        asked = (each for each in problem.handout.prompts if each.marks and each.typed)
        self.prompts = [each for each in asked if each.name not in left_out]
        lettered = zip(self.prompts, ascii_lowercase, strict=False)
        self.labels = {prompt.name: f"({letter})" for prompt, letter in lettered}

    def check(self, typed: Mapping[str, str]) -> Result:
        given = {name: text for name in self.labels if (text := typed.get(name, "")).strip()}
        result = mark(self.problem, given, labels=self.labels)
        return replace(result, parts={name: result.parts[name] for name in self.labels})

    def solution(self) -> str:
        """The working, as Markdown."""
        return "\n\n".join(
            f"**{self.labels[name]}** {step}" if name in self.labels else step
            for name, part in self.problem.parts.items()
            if part.typed and name not in self.left_out and (step := part.solution(self.problem))
        )
