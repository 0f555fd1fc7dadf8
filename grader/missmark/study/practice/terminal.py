"""The drill and the mock exam in a terminal."""

import itertools
from contextlib import suppress

from rich.console import Console
from rich.markdown import Markdown

from missmark.problems import catalogue
from missmark.problems.markup import for_terminal
from missmark.problems.results import CORRECT, UNREADABLE, PartResult
from missmark.problems.sheet import Prompt
from missmark.problems.solution import rubric
from missmark.problems.text import fill
from missmark.study.feedback import status_word
from missmark.study.practice.drill import Drill
from missmark.study.practice.sitting import Sitting

console = Console(markup=False, highlight=False, emoji=False)


class Quit(Exception):
    pass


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


def _tell(part: PartResult) -> None:
    skills = {catalogue.mistake(name).skill for name in part.mistakes}
    see = "".join(f" See “{each.title}” in lesson {each.lesson}." for each in skills if each)
    named = "".join(f" [{name}]" for name in part.mistakes)
    style = "bold blue" if part.status == CORRECT else "bold yellow"
    console.print(f"{status_word(part)}.", style=style, end=" ")
    console.print(f"{part.message}{named}{see}")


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
    problem, typed = drill.problem, dict[str, str]()
    console.rule(problem.title)
    console.print(f"Code {problem.code}. {drill.question.reason}\n", style="dim")
    _show(problem.sheet.statement)
    for prompt in drill.prompts:
        console.print()
        _show(f"**{drill.labels[prompt.name]}** {prompt.markdown()}")
        while line := _input():
            if line.lower() == "skip":
                return
            if line.lower() == "solution":
                _show(drill.solution())
                return
            if line.lower() == "hint":
                _show("".join(drill.hints()[-1:]) or "This problem has no hints.")
                continue
            result = drill.check(typed | {prompt.name: line})
            outcome = result.parts[prompt.name]
            _tell(outcome)
            if outcome.status != UNREADABLE:
                typed[prompt.name] = line
                drill.remember(result)
            if outcome.status == CORRECT:
                break
    result = drill.check(typed)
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
    _show(f"# {exam.title}\n\n{exam.rules()}\n\n{exam.sheet.statement}")
    console.print("\nEnter alone leaves a part as it is. You can go back before you hand in.")
    for number, task in enumerate(exam.tasks, 1):
        _show(f"## Task {number}: {task.title}\n\n{exam.introduce(task)}")
        for name in task.parts:
            if sitting.is_over():
                return
            _answer(sitting, exam.prompts[name])
    names = {exam.label(name).strip("()").replace("(", ""): name for name in exam.parts}
    while not sitting.is_over():
        for name, why in sitting.outstanding().items():
            console.print(f"{exam.label(name)} {why}")
        typed = _input("\nType a part to change, such as 1a, or `done` to hand in: ").lower()
        if typed == "done":
            sitting.hand_in()
        elif typed in names:
            _answer(sitting, exam.prompts[names[typed]])


def _answer(sitting: Sitting, prompt: Prompt) -> None:
    console.print()
    _show(f"**{sitting.exam.label(prompt.name)}** {prompt.markdown(marks=True)}")
    if earlier := sitting.answers.get(prompt.name):
        console.print(f"Your answer so far: {earlier}")
    if typed := _input(f"[{sitting.clock}] > "):
        sitting.write(prompt.name, typed)


def _go_over(sitting: Sitting) -> None:
    exam = sitting.exam
    console.rule("Time is up" if sitting.late else "Your marks")
    for name, outcome in sitting.result.parts.items():
        console.print(f"{exam.label(name)} {outcome.given}", end="  ")
        _tell(outcome)
        if outcome.status != CORRECT:
            _show(exam.parts[name].solution(exam))
            console.print()
    for task, earned, possible in sitting.task_marks():
        skill = catalogue.skills()[task.skill]
        see = f" Revisit “{skill.title}” in lesson {skill.lesson}." if earned < possible else ""
        console.print(f"{task.title}: {earned} of {possible}.{see}")
    console.print(sitting.totals()[0], style="bold")
    for prompt in exam.sheet.written:
        part = exam.parts[prompt.name]
        if typed := sitting.answers.get(prompt.name):
            console.print(f"\n{exam.label(prompt.name)} You wrote: {typed}")
            _show(f"**A model answer.** {fill(part.working, exam)}")
            met = [_agrees(for_terminal(line)) for line in rubric(exam, part)]
            sitting.self_mark(prompt.name, met)
    console.print(sitting.totals()[1], style="bold")
