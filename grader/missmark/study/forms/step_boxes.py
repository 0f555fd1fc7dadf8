"""A problem's steps on a form: a box for each, with the feedback on what it holds."""

from collections.abc import Mapping
from dataclasses import replace

from missmark.problems.results import NOT_ATTEMPTED, Result
from missmark.study.feedback import part_html
from missmark.study.forms.form import slot
from missmark.study.practice.steps import Steps


class StepBoxes:
    def __init__(self, steps: Steps, prefix: str = "") -> None:
        """`prefix` keeps its fields apart from those of other problems on the page."""
        self.steps, self.prefix = steps, prefix
        self._checked: dict[str, str] = {}
        self._result: Result | None = None

    def html(self, form_id: str) -> str:
        return "".join(
            replace(prompt, name=self.prefix + name).field(
                f"{form_id}-{self.prefix}{name}", label=f"**{label}**"
            )
            + slot(f"part-{self.prefix}{name}")
            for prompt, (name, label) in zip(
                self.steps.prompts, self.steps.labels.items(), strict=True
            )
        )

    def _typed(self, page: Mapping[str, str]) -> dict[str, str]:
        return {name: page.get(self.prefix + name, "") for name in self.steps.labels}

    def check(self, page: Mapping[str, str]) -> Result:
        self._checked = self._typed(page)
        self._result = self.steps.check(self._checked)
        return self._result

    def slots(self, page: Mapping[str, str]) -> dict[str, str]:
        """The feedback, which stays only beside the answer that it was given for."""
        if not (result := self._result):
            return {}
        typed = self._typed(page)
        marks = f"<b>{result.score} of {result.max_score} marks.</b>"
        total = marks if result.attempted else "Nothing to mark yet."
        return {f"{self.prefix}total": total * (typed == self._checked)} | {
            f"part-{self.prefix}{name}": part_html("", part)
            for name, part in result.parts.items()
            if part.status != NOT_ATTEMPTED and typed[name] == self._checked[name]
        }
