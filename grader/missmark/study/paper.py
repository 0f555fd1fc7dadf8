"""A graded assignment as the student sees it: their own variants, and no word on what is right."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from missmark.errors import MissmarkError
from missmark.problems.cells import cell_id
from missmark.problems.handout import Handout
from missmark.problems.kinds.function import Inputs
from missmark.problems.markup import for_terminal
from missmark.problems.pool import Pool
from missmark.problems.results import NOT_ATTEMPTED, UNREADABLE, PartResult, Result
from missmark.problems.submission import is_blank
from missmark.study.feedback import (
    BLUE,
    ORANGE,
    panel,
    prose,
    quoting_advice,
    result_html,
    table_html,
    text,
)
from missmark.study.mishaps import Run, runs
from missmark.study.output import emit

NO_ID = "Type your student id in the cell near the top, and run it."
READABLE, ESSAY = "Every part is readable.", "Check your written answer yourself."
FAILING = "Its cell failed when it was last run. Mend it, and run it again."


class Paper:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.student = ""
        self._receipts: dict[Run, list[Result]] = defaultdict(list)

    @property
    def lacks_id(self) -> bool:
        """Whether an id is still needed. It is not where everybody has the same numbers."""
        return not self.student and any(len(each) > 1 for each in self.pool.variants.values())

    @property
    def title(self) -> str:
        return f"Paper of {self.student}" if self.student else self.pool.assignment

    def sign(self, student_id: object) -> None:
        """Take the id that picks this student's numbers."""
        typed = "" if is_blank(student_id) else str(student_id).strip()[:200]
        if typed != self.student:
            self._receipts.clear()
        self.student = typed
        if typed:
            title, words = f"This paper is for {typed}", "Check it: another id gives other numbers."
            self._say(title, words)
        else:
            self._say("No student id yet", "Replace ... with your id, and run this cell.", ORANGE)

    def handout(self, problem_id: str) -> Handout:
        if problem_id not in self.pool.variants:
            known = ", ".join(self.pool.variants)
            raise MissmarkError(f"This paper has no problem {problem_id}. It has {known}.")
        return self.pool.handout(problem_id, self.student)

    def show(self, problem_id: str) -> None:
        """Show the problem, in this student's numbers."""
        markdown = self.handout(problem_id).markdown()
        if self.lacks_id:
            self._say("Your numbers depend on your student id", NO_ID, ORANGE)
        else:
            emit(for_terminal(markdown), panel(self.title, prose(markdown), BLUE))

    def receive(self, handout: Handout, answers: Mapping[str, Any], inputs: Inputs) -> Result:
        """Say of each part whether it can be read."""
        parts = {
            prompt.name: prompt.receipt(answers[prompt.name], inputs.get(prompt.name))
            if prompt.name in answers
            else PartResult(NOT_ATTEMPTED, max_marks=prompt.marks)
            for prompt in handout.checked
        }
        result = Result(handout.id, parts, tuple(name for name in answers if name not in parts))
        self._receipts[runs[-1]].append(result)
        return result

    def receipt_html(self, result: Result) -> str:
        footer = NO_ID if self.lacks_id else "Answers are marked after you hand in."
        return result_html(
            f"Problem {result.problem_id}", result, text(quoting_advice(result) + footer)
        )

    def review(self) -> None:
        """List what is still missing, unreadable or failing."""
        rows = [[id, self._outstanding(self.handout(id))] for id in self.pool.variants]
        title = NO_ID if self.lacks_id else self.title
        plain = "\n".join([title, *(f"{id}: {state}" for id, state in rows)])
        emit(plain, panel(title, table_html(["Problem", "State"], rows)))
        unready = self.lacks_id or any(state not in (READABLE, ESSAY) for _, state in rows)
        if unready and os.environ.get("NBGRADER_VALIDATING"):
            raise MissmarkError(f"This is not ready to hand in.\n{plain}")

    def withhold(self, what: str) -> None:
        self._say(f"{what} are not part of a graded paper", "Your feedback will have the working.")

    def _outstanding(self, handout: Handout) -> str:
        statuses = dict.fromkeys((prompt.name for prompt in handout.checked), NOT_ATTEMPTED)
        unknown: tuple[str, ...] = ()
        failing = False
        for run in runs:
            for received in self._receipts.get(run, ()):
                if received.problem_id == handout.id:
                    given = received.parts.items()
                    statuses |= {
                        n: part.status for n, part in given if part.status != NOT_ATTEMPTED
                    }
                    unknown, failing = received.unknown, False
            failing |= run.failed and _answers(run, handout.id)
        if failing:
            return FAILING
        notes = []
        for status, label in (NOT_ATTEMPTED, "Missing"), (UNREADABLE, "Unreadable"):
            if names := [p.name for p in handout.checked if p.marks and statuses[p.name] == status]:
                notes.append(f"{label}: {', '.join(names)}.")
        if unknown:
            notes.append(f"Not parts of this problem: {', '.join(unknown)}.")
        if handout.written:
            notes.append(ESSAY)
        return " ".join(notes) or READABLE

    def _say(self, title: str, words: str, colour: str = BLUE) -> None:
        emit(f"{title}. {words}", panel(title, f"<div>{text(words)}</div>", colour))


def _answers(run: Run, problem_id: str) -> bool:
    """Whether the cell was meant to answer this problem, however badly it is typed."""
    calling = re.search(rf"answer\W+{re.escape(problem_id)}(?![\w-])", run.source)
    return bool(calling) or run.cell_id == cell_id("answer", problem_id)
