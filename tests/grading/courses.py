"""Small simulated nbgrader courses, made with nbgrader's own commands."""

import json
import sqlite3
from contextlib import closing
from copy import deepcopy

import nbformat
import sqlalchemy
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Base, Gradebook
from nbgrader.converters import Autograde, GenerateAssignment

from missmark.course.base.course import Course as Folder
from missmark.course.grading import batch
from missmark.course.ledger.ledger import read
from missmark.course.ledger.opening import open_course

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CONFIGURED = "from missmark.course.grading.config import configure\nconfigure(c)\n"


def _cell(make, name, source, **flags):
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    about = {"grade_id": name, "schema_version": 3, **plain, **flags}
    return make(source, id=name, metadata={"nbgrader": about})


def setup(name, source):
    return _cell(new_code_cell, name, source, locked=True)


def answer(name, source):
    solution = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"
    return _cell(new_code_cell, name, solution, solution=True)


def check(name, source, points=1):
    return _cell(new_code_cell, name, source, grade=True, locked=True, points=points)


def essay(name, points=2):
    return _cell(
        new_markdown_cell, name, "A model answer.", grade=True, solution=True, points=points
    )


def prose(name, text):
    return new_markdown_cell(text, id=name)


class Course:
    def __init__(self, root, notebooks, config="", files=(), kernel=KERNEL):
        self.root, self.source = root, root / "source/hw"
        self.source.mkdir(parents=True)
        (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}\n")
        for name, cells in notebooks.items():
            notebook = new_notebook(cells=deepcopy(cells), metadata={"kernelspec": kernel})
            nbformat.write(notebook, self.source / f"{name}.ipynb")
        for name, text in dict(files).items():
            (self.source / name).write_text(text)
        make_gradebook(root)
        self.nbgrader(GenerateAssignment)

    def nbgrader(self, command=Autograde, **options):
        course = Folder.load(self.root)
        course.directory.assignment_id = "hw"
        command(coursedir=course.directory, config=course.config, force=True, **options).start()

    def blank(self, name="hw"):
        return Paper(json.loads((self.root / f"release/hw/{name}.ipynb").read_text("utf-8")))

    def submit(self, student, files):
        """`files` is a notebook, or the text or notebook of each file by name."""
        folder = self.root / "submitted" / student / "hw"
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in ({"hw.ipynb": files} if isinstance(files, Paper) else files).items():
            (folder / name).parent.mkdir(exist_ok=True)
            data = json.dumps(content) if isinstance(content, Paper) else content
            (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return folder

    def grade(self, **options):
        return batch.grade(open_course(self.root), "hw", batch.Options(**options))

    def standings(self):
        return read(open_course(self.root), "hw").standings

    def statuses(self):
        return {student: each.status for student, each in self.standings().items()}

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root}/gradebook.db")

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.root / "gradebook.db", timeout=60)) as db, db:
            return db.execute(sql, values).fetchall()

    def scores(self, student):
        return dict(
            self.query(
                "SELECT c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id "
                "JOIN submitted_notebook n ON n.id = g.notebook_id "
                "JOIN submitted_assignment a ON a.id = n.assignment_id WHERE a.student_id = ?",
                student,
            )
        )

    def autograded(self, student, name="hw"):
        return nbformat.read(self.root / f"autograded/{student}/hw/{name}.ipynb", 4)

    def edit_source(self, old, new):
        path = self.source / "hw.ipynb"
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def make_gradebook(root):
    """nbgrader would run Alembic to stamp a new one, which takes seconds."""
    engine = sqlalchemy.create_engine(f"sqlite:///{root}/gradebook.db")
    Base.metadata.create_all(engine)
    engine.dispose()


class Paper(dict):
    """A notebook's JSON, with what students do to it. Each action returns a changed copy."""

    def _change(self, action):
        copy = deepcopy(self)
        action(copy["cells"])
        return copy

    def _at(self, name):
        return [cell.get("id") for cell in self["cells"]].index(name)

    def text(self, name):
        return "".join(self["cells"][self._at(name)]["source"])

    def set(self, name, **fields):
        return self._change(lambda cells: cells[self._at(name)].update(fields))

    def write(self, **sources):
        paper = self
        for name, source in sources.items():
            paper = paper.set(name, source=source)
        return paper

    def delete(self, name):
        return self._change(lambda cells: cells.pop(self._at(name)))

    def insert(self, cell, after):
        cell = new_code_cell(cell) if isinstance(cell, str) else cell
        return self._change(lambda cells: cells.insert(self._at(after) + 1, cell))

    def copy(self, name, after, **fields):
        return self.insert(self["cells"][self._at(name)] | {"id": "copy", **fields}, after)

    def move(self, name, after):
        return self.delete(name).insert(self["cells"][self._at(name)], after)

    def tag(self, name, *tags):
        return self._change(lambda cells: cells[self._at(name)]["metadata"].update(tags=tags))

    def reverse(self):
        return self._change(list.reverse)

    def strip(self, ids=False):
        def strip(cells):
            for cell in cells:
                cell["metadata"] = {}
                if ids:
                    del cell["id"]

        return Paper(self._change(strip), metadata={})
