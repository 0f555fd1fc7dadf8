"""The students' notebooks as the chapters of a book, with a form for each exercise."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape

import nbformat
from nbformat import NotebookNode

from missmark.problems import catalogue
from missmark.problems.cells import cell_id
from missmark.problems.lessons import SCORE, TO_EDIT
from missmark.problems.markup import to_html
from missmark.problems.problem import Problem
from missmark.study.practice.record import Record
from missmark.study.site.host import CAPSTONE, Host
from missmark.study.site.links import within_page
from missmark.study.site.sliders import slider_html

START = "00-start-here"
IN_JUPYTERLAB = (
    '<p class="note">You can read the capstone here, but it is worked in JupyterLab, since its '
    "exercises fit models to full-size data. There, <code>missmark study</code> opens it.</p>"
)
# The sentences that tell how to work a notebook.
_ABOUT_CELLS = re.compile(
    r"(?:(?<=[.?] )|^)(?:(?![.?] ).)*?"
    r"(?:grey line|any cell can be run|and run the cell|in a new cell|Run the last cell"
    r"|ipynb\) shows how|Each call gives|`solution` shows|Change the seed)"
    r".*?\.(?: |$)| between the quotes(?=,)",
    re.MULTILINE,
)
_HEADING = re.compile(r"<h([1-3])>(.*?)</h\1>")


@dataclass(frozen=True)
class Chapter:
    id: str
    html: str

    @property
    def title(self) -> str:
        return self._headings(1)[0][1]

    @property
    def sections(self) -> list[tuple[str, str]]:
        return self._headings(2)

    def _headings(self, level: int) -> list[tuple[str, str]]:
        """List the id and title, as HTML, of each heading at that level."""
        return re.findall(rf'<h{level} id="([^"]*)">(.*?)</h{level}>', self.html)


def start_page() -> dict[str, str]:
    """The pieces of the workbook's first notebook that hold for the site too."""
    text = "\n\n".join(cell.source for cell in _cells(START) if cell.cell_type == "markdown")
    _, opening, *_ = text.split("\n\n")
    sections = dict(re.findall(r"(?ms)^## (.*?)\n\n(.*?)(?=^## |\Z)", text))
    typing = re.sub(r'`"(.*?)"`', r"`\1`", sections["What you can type"])
    pieces = {
        "opening": opening,
        "typing": re.sub(r"\|.*Python.*\n", "", typing),
        "lessons": sections["The lessons"].split("\n\n")[0],
    }
    return {name: within_page(to_html(piece)) for name, piece in pieces.items()}


def chapter(number: int) -> Chapter:
    lesson = catalogue.lesson(number)
    html = "\n".join(_blocks(lesson))
    if number == CAPSTONE:
        html = html.replace("</h1>", f"</h1>{IN_JUPYTERLAB}", 1)

    def named(heading: re.Match[str]) -> str:
        """Give a heading the id that JupyterLab does, which links use."""
        level, inner = heading.groups()
        name = unescape(re.sub("<[^>]*>", "", inner)).replace(" ", "-")
        return f'<h{level} id="{lesson.notebook}/{escape(name)}">{inner}</h{level}>'

    return Chapter(lesson.notebook, within_page(_HEADING.sub(named, html)))


def _cells(notebook: str) -> list[NotebookNode]:
    return list(nbformat.read(catalogue.notebooks_folder() / f"{notebook}.ipynb", 4).cells)


def _blocks(lesson: catalogue.Lesson) -> Iterator[str]:
    cells, has_forms = _cells(lesson.notebook), lesson.number != CAPSTONE
    problems = {cell_id("problem", problem.id): problem for problem in lesson.problems}
    first = next(cell for cell in cells if cell.cell_type == "code")
    for cell in cells:
        if cell.id in problems:
            yield _problem(problems[cell.id], has_forms)
        elif cell.cell_type == "markdown":
            prose = cell.source.replace("[practice notebook]", "[practice pages]")
            yield to_html(_ABOUT_CELLS.sub("", prose) if has_forms else prose)
        elif SCORE.fullmatch(cell.source):
            yield form_html(f"score {lesson.number}") * has_forms
        elif re.search(r"(?m)^explore\(", cell.source):
            yield slider_html(first.source, cell.source)
        elif (cell.outputs and "self_mark(" not in cell.source) or TO_EDIT in cell.source:
            yield _working(cell)


def _problem(problem: Problem, has_forms: bool) -> str:
    handout, kind = problem.handout, catalogue.kind_of(problem.id)
    html = to_html(f"### {catalogue.KINDS[kind]} {handout.id}: {handout.title}")
    if kind == "w":
        return f'<section class="example">{html}{to_html(handout.statement)}</section>'
    if has_forms:
        html += to_html(handout.statement) + form_html(f"exercise {handout.id}")
        html += form_html(f"rubric {handout.id}") if handout.written else ""
    else:
        html += to_html(handout.markdown())
    return f'<section class="exercise">{html}</section>'


def form_html(channel: str) -> str:
    """Write a form with its first page drawn, so that it takes answers before Python is ready."""
    form = Host(Record(None)).form(channel)
    return (
        f'<missmark-form channel="{channel}" data-page="{form.page()}">{form.html()}'
        "</missmark-form>"
    )


def _working(cell: NotebookNode) -> str:
    """What the cell showed, and its code unless the notebook folds that away."""
    folded = cell.metadata.get("jupyter", {}).get("source_hidden")
    code = "" if folded else f"<pre><code>{escape(cell.source)}</code></pre>"
    return f'{code}<div class="working">{"".join(map(_output, cell.outputs))}</div>'


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return re.sub(r"(?s)<style.*?</style>", "", data["text/html"])
    if "text/latex" in data:
        return to_html(f"$${data['text/latex'].strip('$')}$$")
    return f"<pre>{escape(output.get('text') or data['text/plain'])}</pre>"
