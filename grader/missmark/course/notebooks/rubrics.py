"""Keeps the points in an autograded notebook, and its rubrics, in the scale of the gradebook."""

from collections.abc import Mapping
from typing import Any

from missmark.course.base.points import figure
from missmark.course.notebooks.parsing import grade_id

RUBRIC = "missmark_rubric"  # in a cell's metadata: the cell that it is for, its lines, its answer


def rescale(notebook: Any, name: str, points: Mapping[str, float]) -> None:
    for cell in notebook["cells"]:
        if (key := f"{name}/{grade_id(cell)}") in points:
            cell["metadata"]["nbgrader"]["points"] = points[key]
        if (rubric := cell["metadata"].get(RUBRIC)) and rubric["cell"] in points:
            worth = points[rubric["cell"]]
            each = figure(worth / len(rubric["lines"]))
            lines = "".join(f"<li>{line} <b>[{each}]</b></li>" for line in rubric["lines"])
            cell["source"] = (
                f'<div class="alert alert-info tex2jax_ignore mathjax_ignore"><b>Rubric</b>, '
                f"out of {figure(worth)}<ul>{lines}</ul>"
                f"<b>A model answer</b>{rubric['model']}</div>"
            ).replace("\n", "&#10;")
