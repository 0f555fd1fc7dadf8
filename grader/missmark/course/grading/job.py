"""What goes to a grader, and what comes back."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from missmark.course.base.facts import Doubt, Grading
from missmark.course.base.files import digest
from missmark.course.notebooks.findings import Findings
from missmark.course.notebooks.template import Template

LONG_ANSWER = 30  # words; two people do not write so many alike by chance


@dataclass(frozen=True)
class Job:
    """One student's attempt."""

    student: str
    aliases: list[str]  # each id that they may sign with, their own first
    attempt: str
    files: dict[str, Path]
    stamp: str
    on_paper: bool = False  # its notebook was made from a sheet


@dataclass
class Done:
    job: Job
    folder: Path  # a draft of the student's autograded folder
    grading: Grading
    impaired: bool = False  # the grader's surroundings kept some marks from it
    crashed: bool = False
    shown: Any = None  # what a paper saved from the page says of its variants

    def add(self, template: Template, findings: Findings, several: bool) -> None:
        """Put one notebook's findings into the grading."""
        name, grading = template.name, self.grading
        prefix = f"{name}.ipynb: " if several else ""
        grading.notes += [prefix + note for note in findings.notes]
        grading.doubts += [Doubt(prefix + cause, name) for cause in dict.fromkeys(findings.causes)]
        for id, cause in findings.unknown.items():
            grading.shares[f"{name}/{id}"] = None
            grading.doubts += [Doubt(prefix + cause, f"{name}/{id}")] * bool(cause)
        self.impaired |= findings.impaired
        grading.provisional |= findings.impaired

    def written(self, template: Template, cell: str, answer: NotebookNode, is_blank: bool) -> None:
        """Note an answer that a person marks. A blank one needs nobody."""
        key, text = f"{template.name}/{cell}", answer["source"]
        self.grading.read[key] = digest(text.strip())
        self.grading.shares[key] = 0 if is_blank else None
        self.grading.unanswered += [key] * is_blank
        if answer["cell_type"] != "code" and len(text.split()) >= LONG_ANSWER:
            lines = (each.strip() for each in text.splitlines())
            own = (each for each in lines if not any(each in given for given in template.texts))
            if len(words := re.findall(r"\w+", " ".join(own).casefold())) >= LONG_ANSWER:
                self.grading.wording[key] = digest(words)


class MustRun(Exception):
    """A paper has computed answers, and the sandbox has not been started."""


class NotThisPaper(Exception):
    """A notebook holds none of the assignment's problems, in numbers that were released."""
