"""The drill and the mock exam in a terminal."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from missmark.problems import catalogue
from missmark.problems.handout import Prompt
from missmark.problems.markup import for_terminal
from missmark.problems.results import CORRECT, INCORRECT, UNREADABLE, PartResult
from missmark.problems.solution import rubric
from missmark.problems.text import fill
from missmark.study.feedback import status_word
from missmark.study.practice.drill import Drill
from missmark.study.practice.sitting import Sitting, task_heading
from missmark.study.practice.steps import IN_STEPS

console = Console(markup=False, highlight=False, emoji=False)


class Quit(Exception):
    pass


class _MoveOn(Exception):
    """Leave what is being asked, for whatever comes next."""


def _show(markdown: str) -> None:
    console.print(Markdown(for_terminal(markdown)))


def _input(label: str = "> ") -> str:
    try:
        typed = console.input(label, markup=False).strip()
    except (EOFError, KeyboardInterrupt):
        raise Quit from None
    if typed.lower() in ("quit", "exit"):
        raise Quit
    return typed


def _agrees(question: str) -> bool:
    return _input(f"{question} [y/N] ").lower().startswith("y")


def _tell(part: PartResult, lead: str = "", *, final: bool = False) -> None:
    skills = {catalogue.mistake(name).skill for name in part.mistakes}
    see = "".join(f" See “{each.title}” in lesson {each.lesson}." for each in skills if each)
    named = "".join(f" [{name}]" for name in part.mistakes)
    style = "bold blue" if part.status == CORRECT else "bold yellow"
    verdict = f"{status_word(part, final=final)}.", style
    console.print(Text.assemble(lead, verdict, f" {part.message}{named}{see}"))


def run_drill(drill: Drill, count: int | None) -> None:
    console.print("Type an answer, or: hint, solution, skip, quit. Enter alone leaves a part.")
    with suppress(Quit):
        for done in itertools.count(1):
            _drill_question(drill)
            if news := drill.record.news():
                console.print(news)
            if done == count:
                break
            drill.advance()
    console.print("\nRun `missmark progress` to see where you stand.")


def _drill_question(drill: Drill) -> None:
    console.rule(drill.title)
    console.print(f"{drill.about}\n", style="dim")
    _show(drill.problem.handout.statement)
    with suppress(_MoveOn):
        if drill.posed:
            _choose(drill, drill.posed.prompt)
        if drill.in_steps:
            _work_through(drill)


def _answers(drill: Drill, question: str) -> Iterator[str]:
    """Ask, and give each line typed that is no command, until one is empty."""
    console.print()
    _show(question)
    while line := _input():
        if line.lower() == "solution":
            _show(drill.solution())
        if line.lower() in ("skip", "solution"):
            raise _MoveOn
        if line.lower() == "hint":
            _show("".join(drill.hints()[-1:]) or "This problem has no hints.")
        else:
            yield line


def _choose(drill: Drill, prompt: Prompt) -> None:
    for line in _answers(drill, prompt.markdown()):
        outcome = drill.choose(line)
        _tell(outcome, final=True)
        if drill.in_steps:
            console.print(f"\n{IN_STEPS}", style="bold")
        elif outcome.status == INCORRECT:
            _show(drill.solution())
        if drill.chosen:
            return


def _work_through(drill: Drill) -> None:
    typed: dict[str, str] = {}
    for prompt in drill.steps.prompts:
        for line in _answers(drill, f"**{drill.steps.labels[prompt.name]}** {prompt.markdown()}"):
            result = drill.steps.check(typed | {prompt.name: line})
            outcome = result.parts[prompt.name]
            _tell(outcome)
            if outcome.status != UNREADABLE:
                typed[prompt.name] = line
                drill.remember(result)
            if outcome.status == CORRECT:
                break
    result = drill.steps.check(typed)
    console.print(f"\n{result.score} of {result.max_score} marks.", style="bold")
    if result.score < result.max_score and _agrees("See the solution?"):
        _show(drill.solution())


def run_exam(sitting: Sitting) -> None:
    try:
        if not sitting.is_over():
            _sit(sitting)
        _go_over(sitting)
    except Quit:
        if not sitting.is_over():
            console.print(f"\nRun `missmark exam` to carry on. The clock runs: {sitting.clock}.")
    if news := sitting.record.news():
        console.print(news)


def _sit(sitting: Sitting) -> None:
    exam = sitting.exam
    _show(f"# {exam.title}\n\n{exam.rules()}\n\n{exam.handout.statement}")
    console.print(
        "\nEnter alone leaves a part as it is. `done` skips to a review before handing in."
    )
    with suppress(_MoveOn):
        for number, task in enumerate(exam.tasks, 1):
            _show(f"## {task_heading(number, task)}\n\n{exam.introduce(task)}")
            for name in task.parts:
                if sitting.is_over():
                    return
                _answer(sitting, exam.prompts[name])
    names = {_bare(exam.label(name)): name for name in exam.parts}
    while not sitting.is_over():
        for name, why in sitting.outstanding().items():
            console.print(f"{exam.label(name)} {why}")
        first = next(iter(names))
        typed = _bare(_input(f"\nType a part to change, such as {first}, or `done` to hand in: "))
        if typed == "done":
            sitting.hand_in()
        elif typed in names:
            name = names[typed]
            _show(exam.introduce(next(task for task in exam.tasks if name in task.parts)))
            with suppress(_MoveOn):
                _answer(sitting, exam.prompts[name])


def _bare(label: str) -> str:
    return re.sub(r"\W", "", label.lower())


def _answer(sitting: Sitting, prompt: Prompt) -> None:
    console.print()
    _show(f"**{sitting.exam.label(prompt.name)}** {prompt.markdown(marks=True)}")
    if earlier := sitting.answers.get(prompt.name):
        console.print(f"Your answer so far: {earlier}")
    if prompt.by_hand:
        console.print("Write as many lines as you need, and end with an empty one.")
    lines = []
    while typed := _input(f"[{sitting.clock}] > "):
        if typed.lower() == "done":
            raise _MoveOn
        lines.append(typed)
        sitting.write(prompt.name, "\n".join(lines))
        if not prompt.by_hand:
            break


def _go_over(sitting: Sitting) -> None:
    exam, missed = sitting.exam, sitting.missed()
    console.rule("Time is up" if sitting.late else "Your marks")
    for name, outcome in sitting.result.parts.items():
        _tell(outcome, f"{exam.label(name)} {outcome.given}  ", final=True)
        if outcome.status != CORRECT:
            if name in missed:
                console.print(f"To work it in steps: missmark drill {missed[name].problem.code}")
            _show(exam.parts[name].solution(exam))
            console.print()
    for line, weak in sitting.breakdown():
        see = "".join(f" Revisit “{skill.title}” in lesson {skill.lesson}." for skill in weak)
        console.print(line + see)
    console.print(sitting.totals()[0], style="bold")
    for prompt in exam.handout.written:
        part = exam.parts[prompt.name]
        if typed := sitting.answers.get(prompt.name):
            console.print(f"\n{exam.label(prompt.name)} You wrote: {typed}")
            _show(f"**A model answer.** {fill(part.working, exam)}")
            met = [_agrees(for_terminal(line)) for line in rubric(exam, part)]
            sitting.self_mark(prompt.name, met)
    console.print(sitting.totals()[1], style="bold")
