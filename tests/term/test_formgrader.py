import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from browser import jupyterlab, needs_chromium
from missmark.problems.solution import rubric
from term.courses import ESSAY, HOSTILE


def add_scripts(path):
    """In each place where a plain assignment's autograded notebook can hold one."""
    notebook = nbformat.read(path, 4)
    shown = {"text/html": HOSTILE, "application/javascript": "ran=1"}
    shown["image/svg+xml"] = "<svg onload='ran=1'></svg>"
    outputs = [new_output("display_data", {mime: data}) for mime, data in shown.items()]
    notebook.cells += [new_markdown_cell(HOSTILE), new_code_cell(outputs=outputs)]
    nbformat.write(notebook, path)


@needs_chromium
def test_a_written_answer_is_marked_against_its_rubric(graded):
    with graded.gradebook() as book:
        submission, hostile = (
            book.find_submission_notebook("hw1", "hw1", student).id
            for student in ("00101", "00105")
        )
    add_scripts(graded.root / "autograded/00105/hw1/hw1.ipynb")
    problem = graded.problem("00101", "4.r1")
    with jupyterlab(graded.root) as lab:
        page, elsewhere = lab.page, []
        page.route(
            lambda url: not url.startswith((lab.url, "file:")),
            lambda route: (elsewhere.append(route.request.url), route.abort()),
        )
        page.goto(f"{lab.url}/api/me?token={lab.token}")  # signs in
        page.goto(f"{lab.url}/formgrader/submissions/{hostile}/")
        expect(page.get_by_text("Still shown.", exact=True)).to_have_count(2)
        expect(page.get_by_text('onerror="ran=1"').first).to_be_visible()
        assert page.evaluate("window.ran") is None
        page.goto(f"{lab.url}/formgrader/submissions/{submission}/")
        expect(page.get_by_text("An essay.")).to_be_visible()
        for line in rubric(problem, problem.parts["recommendation"]):
            expect(page.get_by_text(line)).to_be_visible()

        score = page.locator(f"input.score#{ESSAY}")
        expect(score).to_have_value("3")
        for box, typed in (score, "1.5"), (page.locator(f"#{ESSAY}-comment"), "Name the mix."):
            box.fill(typed)
            with page.expect_response(lambda response: response.request.method == "PUT"):
                box.blur()

        assert graded.marks()["00101"]["score"] == "2.5"
        graded.run("feedback", "hw1")
        graded.run("report", "hw1")
        elsewhere.clear()
        page.goto((graded.root / "feedback/00101/hw1/hw1.html").as_uri())
        expect(page.locator(".score")).to_have_text("2.5 / 6")
        expect(page.get_by_text("Name the mix.")).to_be_visible()
        for file in "feedback/00105/hw1/hw1.html", "reports/hw1.html":
            page.goto((graded.root / file).as_uri())
            expect(page.locator("script, img")).to_have_count(0)
        assert not elsewhere
