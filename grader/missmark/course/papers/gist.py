"""What a paper says, apart from how it was saved and any scratch work that no answer uses."""

from typing import Any

from missmark.course.base.facts import Question
from missmark.course.notebooks.recognising import Recognised, lines_written
from missmark.course.papers.calls import How, given_in
from missmark.course.papers.signatures import typed_ids

_BLANKS = (..., "...", "…", "")


def gist(questions: list[Question], paper: Recognised) -> list[Any]:
    """Its answers and its writing, or nothing if it has neither."""
    parts = {question.id: question.parts for question in questions}
    cells = [cell for cell in paper.content["cells"] if cell["source"].strip() in paper.own]
    said: list[Any] = []
    for cell in cells:
        given = given_in(cell["source"], parts) if cell["cell_type"] == "code" else []
        is_answer = cell.get("id", "").startswith("answer-")
        if any(each.how is not How.TYPED for each in given) or (is_answer and not given):
            return lines_written(paper.content)  # any of its code may matter
        said += [repr(each) for each in given if each.value not in _BLANKS]
        said += [cell["source"].split(), cell.get("attachments")] * (cell["cell_type"] != "code")
    return said and [said, typed_ids(cells)[-1:]]
