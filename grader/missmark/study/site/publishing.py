"""Putting the chapters, the forms' script and Python together as one file."""

from base64 import b64encode
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from missmark.problems import catalogue
from missmark.study.practice.record import FILE
from missmark.study.site import supplies
from missmark.study.site.chapters import START, chapter, form_html, start_page
from missmark.study.site.exercise_form import TIME_LIMIT
from missmark.study.site.runtime import runtime_files

HERE = Path(__file__).parent
FONT = "files/stix-two-math-latin-400-normal.woff2"


def publish(folder: Path) -> Path:
    """Write index.html, in one step, and give its path."""
    folder.mkdir(parents=True, exist_ok=True)
    licences = list(supplies.licences())  # which fetches everything, and so fails early
    supplies.npm_package(supplies.PYODIDE)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        runtime = pool.submit(runtime_files)
        chapters = list(pool.map(chapter, catalogue.lessons()))
    loader = FileSystemLoader([HERE / "web", HERE.parent / "forms"])
    templates = Environment(loader=loader, autoescape=True)
    html = templates.get_template("site.html").render(
        start=start_page() | {"id": START},
        chapters=chapters,
        licences=licences,
        form=form_html,
        record=FILE,
        time_limit=TIME_LIMIT,
        font=_base64((supplies.npm_package(supplies.MATHS_FONT) / FONT).read_bytes()),
        files={name: _base64(content) for name, content in runtime.result().items()},
        source=lambda name: loader.get_source(templates, name)[0],
    )
    unfinished = folder / "index.html.part"
    unfinished.write_text(html, encoding="utf-8")
    return unfinished.replace(folder / "index.html")


def _base64(content: bytes) -> str:
    return b64encode(content).decode("ascii")
