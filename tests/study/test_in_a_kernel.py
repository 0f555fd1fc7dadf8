"""What a student's cells do in a real kernel, which is told to stop at the first error."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbgrader.validator import Validator

from missmark.problems.audit import right_answers
from missmark.problems.catalogue import find, lesson
from missmark.problems.pool import Pool
from missmark.problems.variants import variant
from missmark.study.workbook import LAB, copy_workbook

pytestmark = pytest.mark.xdist_group("kernel")
SET_UP = "from missmark import answer, hint, score, self_mark, solution"


class Kernel:
    def __init__(self, client):
        self.client = client

    def run(self, source, cell_id=None):
        """Give the text and HTML shown, and keep the reply's status and the errors."""
        content = {"code": source, "silent": False, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        self.client.shell_channel.send(request)
        self.status, shown, self.errors = self.client.get_shell_msg(60)["content"]["status"], [], []
        while True:
            message = self.client.get_iopub_msg(60)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return "\n".join(shown + self.errors)
            shown += [content.get("data", {}).get(kind, "") for kind in ("text/plain", "text/html")]
            self.errors += content.get("traceback", [])


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """The kernel that `missmark study` gives, and what it says before any first cell is run."""
    folder = tmp_path_factory.mktemp("workbook")
    copy_workbook(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(LAB))
        patch.delenv("MISSMARK_NO_RECORD", raising=False)
        manager, client = start_new_kernel(cwd=str(folder))
    kernel = Kernel(client)
    kernel.too_early = kernel.run('answer("4.c1", mse="52/5")')
    yield kernel
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started):
    started.run(f"{SET_UP}\nfrom missmark.study import session")
    started.run("session._session = session._Session()")
    return started


def test_a_first_cell_that_was_not_run_is_named(started):
    assert started.too_early.strip().startswith("Run the notebook's first code cell")


def test_a_part_given_twice_is_named_and_does_not_stop_run_all(kernel):
    assert "same part twice" in kernel.run('answer("4.c1", mse="1", mse="2")')
    assert kernel.status == "ok"


def test_a_call_whose_name_was_taken_is_named(kernel):
    assert "took the name `answer`" in kernel.run('answer = 10.4\nanswer("4.c1", mse=answer)')


TABLE = (
    "import pandas as pd, predmetrics as pm\nrows = pd.DataFrame({'glm': [1.0], 'paid': [2.0]})\n"
)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ('answer("4.c99", mse="1")', "no problem 4.c99"),
        ('hint("4c1")', "An id looks like"),
        ('answer(4.c1, mse="1")', "quotes round each answer or id"),
        ('answer("4.c1", mse=B)', 'as in "B"'),
        ('answer(\n"4.c1",\nmse="52/5,\n)', "Line 3"),
        ('answer(\n    "4.c1",\n    mse="1"\n    sse="2",\n)', "comma"),
        ('answer("4.c1", mse="1"', "never closed"),
        ('answer("4.c1", mse=“1”)', "straight quotes"),
        ('answer("4.c1", rmse=√10.4)', "whole answer in straight quotes"),
        ('answer("4.c1", sse=32*2^2 + 8*6^2)', "^ is not a power"),
        ('answer("4.c1", rmse=10.4^0.5)', "^ is not a power"),
        ('  answer("4.c1")\n hint("4.c1")', "spaces"),
        ('answer("4.c1", "10.4")', "each part by name"),
        ('anwser("4.c1", mse="1")', "Change it to `answer`"),
        ('x = 0\nanswer("4.c1", mse=1/x)', "Line 2 stopped with ZeroDivisionError"),
        (TABLE + 'rows["gml"]  # change this', "Choose from: glm, paid"),
        (TABLE + 'pd.read_csv("clams.csv")  # change this', "no file 'clams.csv'"),
        (TABLE + 'pm.report(rows, observed="pay", predicted="glm")  # change this', "paid"),
    ],
)
def test_a_slip_gets_a_sentence_and_does_not_stop_run_all(kernel, source, advice):
    kernel.run(source)
    (sentence,) = kernel.errors
    assert (advice in sentence, kernel.status) == (True, "ok"), sentence


@pytest.mark.parametrize("source", ["1/0", "assert answer('4.c1', mse=1).score == 5"])
def test_other_errors_are_left_as_they_are(kernel, source):
    kernel.run(source)
    assert (kernel.status, len(kernel.errors) > 1) == ("error", True)


def test_a_newcomers_first_right_answer_is_a_success(kernel):
    kernel.run('result = answer("1.w1", sse="18")')
    html = kernel.run('answer("1.w1", sse="18")').partition("<div")[2]
    assert "1.w1: correct" in html
    assert "Not attempted" not in html
    assert "0 of" not in html


def test_calls_for_one_problem_add_up(kernel):
    kernel.run('answer("4.c1", mse="20")')
    assert "Follow-through" in kernel.run('answer("4.c1", rmse="sqrt(20)")')


def test_checked_answers_can_be_had_back_in_a_later_session(kernel):
    kernel.run('def mine(observed, predicted):\n    return 7\nanswer("2.f1", my_medae=mine)')
    kernel.run('answer("2.c2", medae="9/2", mae="4")')
    kernel.run("session._session = session._Session()")
    assert "return 7" in kernel.run('answer("2.f1")')
    assert "mae=&quot;4&quot;" in kernel.run('answer("2.c2", medae="...", mae="...")')
    assert "Score: 1 of" in kernel.run("score(2)")
    assert "medae=&quot;9/2&quot;" in kernel.run('answer("2.c2", medae="3")')


def open_paper(kernel, variants):
    pool = Pool("hw", "1", {each[0].id: [p.handout.to_json() for p in each] for each in variants})
    kernel.run(f"paper = session.open_paper({pool.pack()!r})")


@pytest.mark.parametrize("cell_id", ["answer-2-c2", None])
@pytest.mark.parametrize("broken", ['answer("2.c2", medae="4)', 'answer("2.c2", medae=B)'])
def test_review_does_not_call_a_failing_cell_readable(kernel, cell_id, broken):
    open_paper(kernel, [[variant(find("2.c2"), seed) for seed in (1, 2)]])
    kernel.run('paper.sign("17")')
    sound = 'answer("2.c2", medae="4", mae="5")'
    for source, readable in (sound, True), (broken, False), (sound, True):
        kernel.run(source, cell_id)
        assert ("Every part is readable" in kernel.run("paper.review()")) == readable


def test_a_graded_lesson_needs_no_id_and_withholds_all_but_worked_examples(kernel):
    open_paper(kernel, [[problem] for problem in lesson(4).exercises])
    said = kernel.run('answer("4.c1", mse="52/5")') + kernel.run("score(4)")
    assert ("Readable" in said, "orrect" in said, "student id" in said) == (True, False, False)
    for call in 'hint("4.c1")', 'solution("4.c1-3")', 'self_mark("4.r1")':
        assert "not part of a graded paper" in kernel.run(call)
    assert "Solution to 4.w1" in kernel.run('solution("4.w1")')


def test_validate_passes_a_lesson_only_when_it_is_all_right(workbook):
    notebook = nbformat.read("02-median-error.ipynb", 4)
    (score,) = [cell for cell in notebook.cells if cell.source == "score(2)"]
    function = "lambda y, p: statistics.median(abs(a - b) for a, b in zip(y, p))"
    calls = [f"answer({p.id!r}, **{right_answers(p)!r})" for p in lesson(2).exercises]
    solved = "\n".join(
        [SET_UP, "import statistics", *calls, f'answer("2.f1", my_medae={function})']
    )
    verdicts = []
    for slip in "", 'answer("2.c2", mae="1")':
        notebook.cells = [nbformat.v4.new_code_cell(f"{solved}\n{slip}"), score]
        nbformat.write(notebook, "mine.ipynb")
        verdicts.append(list(Validator().validate(str(workbook / "mine.ipynb"))))
    assert verdicts == [[], ["failed"]]
    assert not Path("missmark-progress.sqlite").exists()
