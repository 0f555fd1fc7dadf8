"""A mock exam and its answer key as pages to print."""

from html import escape
from pathlib import Path

from missmark.problems.exams import Exam
from missmark.problems.markup import to_html
from missmark.study.practice.sitting import task_heading

STYLE = """
body { font: 11.5pt/1.45 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
h2 { border-bottom: 1px solid; margin-top: 1.6em; break-after: avoid; }
table { border-collapse: collapse; margin: .8em 0; }
th, td { padding: .15em .7em; border-bottom: 1px solid #999; }
blockquote { margin: .3em 0; padding-left: .8em; border-left: 3px solid; font-weight: bold; }
.part { break-inside: avoid; margin: 1em 0; }
.room { border-bottom: 1px dotted; }
@media print { .missmark-data { max-height: none !important; } a[download] { display: none; } }
"""


def save_for_printing(exam: Exam, folder: Path) -> list[Path]:
    """Write the exam and the key, as two files so that the key can stay unseen."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"exam-{exam.code}-{which}.html" for which in ("paper", "key")]
    for path, key in zip(paths, (False, True), strict=True):
        path.write_text(printable(exam, key=key), encoding="utf-8")
    return paths


def printable(exam: Exam, *, key: bool) -> str:
    """The exam or its key, as a page that stands alone."""
    title = escape(f"{'Answer key: ' * key}{exam.title}")
    body = [f"<h1>{title}</h1>", to_html(exam.rules())]
    if not key:
        body.append(to_html(exam.handout.statement))
    for number, task in enumerate(exam.tasks, 1):
        worth = _marks(sum(exam.parts[name].marks for name in task.parts))
        body.append(f"<h2>{escape(task_heading(number, task))} <small>({worth})</small></h2>")
        if not key:
            body.append(to_html(exam.introduce(task)))
        body += [(_answer if key else _question)(exam, name) for name in task.parts]
    head = f'<meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>'
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(body)}</body></html>'


def _marks(count: int) -> str:
    return f"{count} mark{'s' * (count != 1)}"


def _question(exam: Exam, name: str) -> str:
    prompt = exam.prompts[name]
    lines = 12 if prompt.by_hand else 4
    room = "" if prompt.options else f'<div class="room" style="height:{lines}em"></div>'
    question = to_html(f"**{exam.label(name)}** {prompt.markdown(marks=True)}")
    return f'<div class="part">{question}{room}</div>'


def _answer(exam: Exam, name: str) -> str:
    part = exam.parts[name]
    lead = f"**{exam.label(name)}** *({_marks(part.marks)})*"
    return f'<div class="part">{to_html(f"{lead} {part.solution(exam)}")}</div>'
