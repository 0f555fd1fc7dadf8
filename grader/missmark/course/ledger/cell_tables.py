"""An assignment's notebooks and cells, as nbgrader's tables list them."""

import json
from typing import Any

import sqlalchemy as sql
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import new_uuid

from missmark.course.base.database import nbgrader
from missmark.course.base.facts import Cell
from missmark.course.notebooks.parsing import grade_id

_NOTEBOOKS, _CELLS, _SOURCES = (nbgrader[name] for name in ("notebook", "base_cell", "source_cell"))
_ROLES = {
    "GradeCell": (nbgrader["grade_cells"], utils.is_grade),
    "TaskCell": (nbgrader["task_cells"], utils.is_task),
    "SolutionCell": (nbgrader["solution_cells"], utils.is_solution),
}
_SCORED, _COMMENTED = ("GradeCell", "TaskCell"), ("SolutionCell", "TaskCell")


class CellTables:
    def __init__(self, db: sql.Connection, assignment_id: str) -> None:
        self.db, self.assignment_id = db, assignment_id
        self._load()

    def _load(self) -> None:
        mine = sql.select(_NOTEBOOKS).where(_NOTEBOOKS.c.assignment_id == self.assignment_id)
        self.notebooks = {row.name: row.id for row in self.db.execute(mine.order_by("name"))}
        names = {id: name for name, id in self.notebooks.items()}

        def rows(table: sql.Table) -> dict[tuple[Cell, str], Any]:
            found = self.db.execute(sql.select(table).where(table.c.notebook_id.in_(names)))
            return {(f"{names[r.notebook_id]}/{r.name}", getattr(r, "type", "")): r for r in found}

        self._cells, self._sources = rows(_CELLS), rows(_SOURCES)
        self.scored = {key: r.id for (key, role), r in self._cells.items() if role in _SCORED}
        self.commented = {key: r.id for (key, role), r in self._cells.items() if role in _COMMENTED}
        most = {
            row.id: row.max_score
            for table, _ in map(_ROLES.__getitem__, _SCORED)
            for row in self.db.execute(
                sql.select(table).where(table.c.id.in_(self.scored.values()))
            )
        }
        self.points = {cell: most[id] for cell, id in self.scored.items()}

    def texts(self, notebook: str) -> dict[str, str]:
        """The text that the gradebook holds for each of a notebook's cells, by grade id."""
        rows = (
            row for row in self._sources.values() if row.notebook_id == self.notebooks.get(notebook)
        )
        return {row.name: row.source or "" for row in rows}

    def set_points(self, points: dict[Cell, float]) -> None:
        for cell in points.keys() & self.points.keys():
            if points[cell] != self.points[cell]:
                for table, _ in map(_ROLES.__getitem__, _SCORED):
                    where = table.c.id == self.scored[cell]
                    self.db.execute(table.update().where(where), {"max_score": points[cell]})
                self.points[cell] = points[cell]

    def sync(self, name: str, notebook: NotebookNode) -> list[str]:
        """Make the tables match the notebook, submissions or no. Gives the cells that changed."""
        notebook_id = self.notebooks.get(name) or new_uuid()
        if name not in self.notebooks:
            kernel = json.dumps(notebook.metadata.get("kernelspec", {}))
            row = {"id": notebook_id, "name": name, "assignment_id": self.assignment_id}
            self.db.execute(_NOTEBOOKS.insert(), row | {"kernelspec": kernel})
        cells = {f"{name}/{grade_id(cell)}": cell for cell in notebook.cells if grade_id(cell)}
        wanted = {
            (key, role) for key in cells for role, (_, has) in _ROLES.items() if has(cells[key])
        }
        present = {each for each, row in self._cells.items() if row.notebook_id == notebook_id}
        for key, role in present - wanted:
            self._remove(self._cells[key, role].id, role)
        for key, role in sorted(wanted - present):
            self._add(notebook_id, role, cells[key])
        before = self.texts(name)
        points = {
            key: float(cells[key].metadata.nbgrader.points) for key, r in wanted if r in _SCORED
        }
        changed = {key for key, _ in wanted ^ present}
        changed |= {key for key in points if self.points.get(key) != points[key]}
        changed |= {
            key
            for key, cell in cells.items()
            if before.get(grade_id(cell), cell.source) != cell.source
        }
        self.set_points(points)
        self._replace_sources(notebook_id, list(cells.values()))
        self._load()
        return sorted(key.partition("/")[2] for key in changed)

    def _remove(self, cell_id: str, role: str) -> None:
        for table in nbgrader["grade"], nbgrader["comment"]:
            self.db.execute(table.delete().where(table.c.cell_id == cell_id))
        for table in _ROLES[role][0], _CELLS:
            self.db.execute(table.delete().where(table.c.id == cell_id))

    def _add(self, notebook_id: str, role: str, cell: NotebookNode) -> None:
        row: dict[str, Any] = {"id": new_uuid()}
        named = {"name": grade_id(cell), "notebook_id": notebook_id, "type": role}
        self.db.execute(_CELLS.insert(), row | named)
        if role in _SCORED:
            row |= {"max_score": float(cell.metadata.nbgrader.points), "cell_type": cell.cell_type}
        self.db.execute(_ROLES[role][0].insert(), row)

    def _replace_sources(self, notebook_id: str, cells: list[NotebookNode]) -> None:
        self.db.execute(_SOURCES.delete().where(_SOURCES.c.notebook_id == notebook_id))
        for cell in cells:
            if utils.is_locked(cell) or any(has(cell) for _, has in _ROLES.values()):
                row = {"name": grade_id(cell), "notebook_id": notebook_id, "source": cell.source}
                row |= {"cell_type": cell.cell_type, "locked": utils.is_locked(cell)}
                self.db.execute(_SOURCES.insert(), row | {"checksum": utils.compute_checksum(cell)})


def all_notebooks(db: sql.Connection) -> list[tuple[str, str]]:
    """Every assignment's notebooks, by file name."""
    assignments = nbgrader["assignment"]
    rows = db.execute(sql.select(assignments.c.name, _NOTEBOOKS.c.name).join(_NOTEBOOKS))
    return sorted((assignment, f"{notebook}.ipynb") for assignment, notebook in rows)
