"""The parts of a paper that only a person can mark, and why."""

from collections.abc import Iterator

from missmark.answers import always_raises
from missmark.course.papers.calls import ANY
from missmark.course.papers.scripts import Answers
from missmark.course.papers.whose_numbers import Marked
from missmark.problems.kinds.function import Inputs
from missmark.problems.marking import mark
from missmark.problems.results import UNREADABLE

Unsure = tuple[list[str], str]  # the parts' names, and the cause


def unread(marked: Marked, answers: Answers) -> Iterator[Unsure]:
    """Answers that could not be had or read, where the student was not told so."""
    problem, result = marked.problem, marked.result
    counting = {name: part for name, part in result.parts.items() if part.max_marks}
    lost = [name for name, part in counting.items() if not part.marks] or list(counting)
    for name, why in answers.held.items():
        if name in counting or name not in result.parts:
            which = "" if name == ANY else f", {name},"
            yield [name] if name in counting else lost, f"The answer to {problem.id}{which} {why}."
    for name, part in counting.items():
        if part.status == UNREADABLE:
            prompt = problem.prompts[name]
            was_told = prompt.runs_code or prompt.receipt(answers.data[name]).status == UNREADABLE
            if name in answers.unseen or not was_told:
                why = f"can't be read, and the student was not told: {part.given[:60].rstrip('.')}"
                yield [name], f"The answer to {problem.id}, {name}, {why}."
    if result.unknown and result.score < result.max_score:
        names = ", ".join(name[:40] for name in result.unknown[:5])
        yield lost, f"Problem {problem.id} has no part named {names}."


def never_run(marked: Marked, answers: Answers) -> Iterator[Unsure]:
    """Functions from a page, which can't run them, that stop on every input."""
    for name in sorted(answers.unseen):
        if error := always_raises(answers.data.get(name)):
            why = f"could not be tried on the page, and stops with {error}"
            yield [name], f"The answer to {marked.problem.id}, {name}, {why}."


def changed(marked: Marked, answers: Answers, saved: Answers, inputs: Inputs) -> Iterator[Unsure]:
    """Computed answers that earn other marks when run again than as they were saved."""
    problem, result = marked.problem, marked.result
    names = answers.computed & saved.computed & saved.data.keys() - inputs.keys()
    before = {name: saved.data[name] for name in names}
    if any(answers.data.get(name) != data for name, data in before.items()):
        earlier = mark(problem, answers.data | before, inputs)
        if earlier.score != result.score:
            yield (
                [n for n, part in result.parts.items() if earlier.parts[n].marks != part.marks],
                f"Run again, the answer to {problem.id} earns {result.score} of its "
                f"{result.max_score} marks, but as it was saved it earns {earlier.score}.",
            )
