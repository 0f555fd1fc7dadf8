"""What a student calls in a lesson: `answer`, `hint`, `solution`, `self_mark`, `score`, `data`."""

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.handout import Handout
from missmark.problems.kinds.function import Inputs
from missmark.problems.marking import mark
from missmark.problems.markup import for_terminal
from missmark.problems.pool import Pool
from missmark.problems.results import Result
from missmark.problems.solution import worked_solution
from missmark.problems.submission import answer_output, encode, merged
from missmark.study import answered, mishaps
from missmark.study.feedback import BLUE, lesson_feedback, panel, prose, result_html, text
from missmark.study.forms.rubric_form import RubricForm, self_marks
from missmark.study.forms.widget import show_form
from missmark.study.output import emit, in_notebook
from missmark.study.paper import Paper
from missmark.study.practice.drill import drilled
from missmark.study.practice.record import Record, current_record, scheduler
from missmark.study.scores import Scores

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass
class _Session:
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)  # by code, then part
    hints_shown: Counter[str] = field(default_factory=Counter)
    paper: Paper | None = None
    packed_pool: str = ""
    grader_inputs: dict[str, Inputs] = field(default_factory=dict)  # by problem id


_session = _Session()


def _paper_for(problem_id: str) -> Paper | None:
    """The open paper, unless this is a worked example that the paper leaves ungraded."""
    paper = _session.paper
    worked = catalogue.kind_of(str(problem_id)) == "w"
    return None if paper and worked and problem_id not in paper.pool.variants else paper


def _record() -> Record:
    return current_record(anywhere=in_notebook())


def answer(problem_id: str, **parts: Any) -> Result:
    """Check an answer and show the feedback. Parts left out, or left as "...", are not attempted.

    Give each part as text in quotes, such as `rmse="sqrt(83/9)"`, or as a Python value.
    """
    if paper := _paper_for(problem_id):
        handout = paper.handout(problem_id)
        answers, inputs = _encode(handout, parts)
        result = paper.receive(handout, answers, inputs)
        _hand_in(handout.id, answers, result, paper.receipt_html(result))
        return result
    mishaps.refuse_bare_carets()
    problem, record = catalogue.find(problem_id), _record()
    answers, inputs = _encode(problem.handout, parts)
    # In a notebook the calls for a problem add up, so follow-through runs from one to the next.
    so_far = _session.answers.setdefault(problem.code, {}) if in_notebook() else {}
    whole = mark(problem, merged(so_far, answers), inputs)
    so_far |= merged(so_far, {name: answers[name] for name in answers.keys() & whole.parts})
    given = {name: part for name, part in whole.parts.items() if name in answers}
    result = replace(whole, parts=mark(problem, {}).parts | given)
    lost = answered.lost_answers(record, problem, whole, parts or whole.parts)
    html = lesson_feedback(problem.code, result, whole, lost)
    _hand_in(problem.code, answers, result, html)
    with record.together():
        answered.remember(record, whole, problem.code, {name: parts[name] for name in given})
        record.attempt(problem, whole.parts, hinted=problem.code in _session.hints_shown)
    _tell_news(record)
    return result


def _encode(handout: Handout, parts: dict[str, Any]) -> tuple[dict[str, Any], Inputs]:
    inputs = _session.grader_inputs.get(handout.id) or handout.inputs
    return encode(parts, inputs), inputs


def _hand_in(code: str, answers: dict[str, Any], result: Result, html: str) -> None:
    if in_notebook():
        emit(str(result), html, answer_output(code, answers))


def _tell_news(record: Record) -> None:
    if news := record.news():
        emit(news, text(news))


def hint(problem_id: str) -> None:
    """Show one more hint each time this is run."""
    if paper := _paper_for(problem_id):
        return paper.withhold("Hints")
    problem = catalogue.find(problem_id)
    steps = problem.hint_steps()
    count = _session.hints_shown[problem.code] = min(
        _session.hints_shown[problem.code] + 1, len(steps)
    )
    lines = [f"{place}. {step}" for place, step in enumerate(steps[:count], 1)]
    more = "Run this again for another." if count < len(steps) else "There are no more hints."
    markdown = "\n".join([*lines, "", f"*{more}*"])
    title = f"Hint {count} of {len(steps)} for {problem.code}"
    return emit(for_terminal(markdown), panel(title, prose(markdown)))


def solution(problem_id: str) -> None:
    """Show the worked solution or, for a written answer, the rubric and a model answer."""
    if paper := _paper_for(problem_id):
        return paper.withhold("Solutions")
    problem, record = catalogue.find(problem_id), _record()
    record.attempt(problem, mark(problem, {}).parts, final=True)
    record.saw_solution(problem)
    markdown = worked_solution(problem)
    return emit(for_terminal(markdown), panel(f"Solution to {problem.code}", prose(markdown), BLUE))


def self_mark(problem_id: str) -> None:
    """Offer a written answer's rubric, for ticking the points that your answer makes."""
    if paper := _paper_for(problem_id):
        return paper.withhold("Rubrics")
    problem = catalogue.find(problem_id)
    if not problem.handout.written:
        raise MissmarkError(f"Problem {problem.id} has no written part. Use answer() for it.")
    return show_form(RubricForm(_record(), problem))


def score(lesson: int) -> None:
    """Show the lesson's marks, from the latest answers in your record."""
    if _session.paper:
        return _session.paper.review()
    exercises, record = catalogue.lesson(lesson).exercises, _record()
    results = {problem.id: answered.latest(record, problem) for problem in exercises}
    ticked = {each.id: self_marks(record, each) for each in exercises if each.handout.written}
    scores = Scores(exercises, results, ticked)
    emit(str(scores), scores.html())
    if os.environ.get("NBGRADER_VALIDATING") and scores.score < scores.max_score:
        raise MissmarkError(f"Some answers are missing or wrong.\n{scores}")
    return _tell_news(record)


def data(problem_id: str, name: str = "") -> "DataFrame":
    """Load a problem's data table, in your own numbers. `name` picks among several."""
    paper = _paper_for(problem_id)
    if paper and paper.lacks_id:
        raise MissmarkError("Your data depend on your student id. Type it in, and run its cell.")
    handout = (
        paper.handout(problem_id)
        if paper
        else (drilled.get(problem_id) or catalogue.find(problem_id)).handout
    )
    return handout.frame(name)


def open_paper(packed_pool: str) -> Paper:
    """Start a graded assignment. From here on, `answer` says only whether an answer is readable."""
    if not _session.paper or _session.packed_pool != packed_pool:
        _session.paper, _session.packed_pool = Paper(Pool.unpack(packed_pool)), packed_pool
    return _session.paper


def use_grader_inputs(inputs: dict[str, Inputs]) -> None:
    """Call students' functions on these, which the grader drew, in place of the published ones."""
    _session.grader_inputs = inputs


def _warm_up() -> None:
    """Pay for lazy imports and the grammar in a lesson's first cell, not at its first answer."""
    result_html("", mark(catalogue.find("1.w1"), {"rmse": "sqrt(6)"}))
    mark(catalogue.find("1.d1"), {"mse": "m + v"})
    scheduler()


_warm_up()
mishaps.watch()
