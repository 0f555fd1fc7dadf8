"""Small courses, and the command line run inside them."""

import csv
import io
import json
import zipfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from missmark.cli import main
from missmark.course.base.course import Course as Folder
from missmark.course.demo.sitters import answers, slips
from missmark.course.ledger.ledger import read
from missmark.course.ledger.opening import open_course
from missmark.course.papers.drawn import Drawn

ROSTER = """\
Student ID,First Name,Last Name,Username,Email
00101,José,García,jgarcia,jose@example.org
00102,Ann,"Smith, Jr.",a_smith,ann@example.org
00103,Sam,Lee,slee,sam1@example.org
00104,Sam,Lee,slee2,sam2@example.org
00105,=cmd|' /C calc'!A0,<script>alert(1)</script>,smith,odd@example.org
"""
HOSTILE = '<img src="x" onerror="ran=1"><script>ran=1</script> ![x](y) <p>Still shown.</p>'
ESSAY = "written-4-r1-recommendation"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def rewritten(notebook, sources):
    """The notebook with new text in the cells that have these ids."""
    content = json.loads(notebook)
    for cell in content["cells"]:
        cell["source"] = sources.get(cell["id"], cell["source"])
    return json.dumps(content).encode()


@dataclass
class Course:
    root: Path

    def invoke(self, *arguments):
        with chdir(self.root):
            return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def run(self, *arguments):
        result = self.invoke(*arguments)
        assert result.exit_code == 0, result.output
        return result.output

    def refusal(self, *arguments):
        result = self.invoke(*arguments)
        assert result.exit_code == 1, result.output
        return result.output

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def release(self, name="hw1"):
        return (self.root / "release" / name / f"{name}.ipynb").read_bytes()

    def ledger(self, name="hw1"):
        return read(open_course(self.root), name)

    def problem(self, student, problem_id="2.c1", name="hw1"):
        ledger = self.ledger(name)
        return Drawn(ledger.course, name, ledger.plan).problem(student, problem_id)

    def paper(self, student, essay="An essay.", mistake=None, **parts):
        """hw1 worked under this id, with at most one slip and any parts typed over."""
        problem = self.problem(student)
        slip = next((each for each in slips(problem) if each[1] == mistake), None)
        assert bool(slip) == bool(mistake)
        typed = f'answer("2.c1", **{answers(problem, slip) | parts!r})'
        sign = f'paper.sign("{student}")'
        return rewritten(self.release(), {"student-id": sign, "answer-2-c1": typed, ESSAY: essay})

    def collect(self, files, *options, name="hw1"):
        return self.run("collect", name, self.write("download.zip", zipped(files)), *options)

    def submitted(self):
        top = self.root / "submitted"
        return {path.parts[-3]: path.read_bytes() for path in top.glob("*/hw1/hw1.ipynb")}

    def earlier(self, student):
        return {path.read_bytes() for path in self.root.glob(f"earlier/{student}/hw1/*/*.ipynb")}

    def table(self, *options, name="hw1"):
        result = self.invoke("export", name, "--output", "-", *options)
        assert result.exit_code == 0, result.output
        return list(csv.reader(io.StringIO(result.stdout)))

    def marks(self, name="hw1"):
        header, *rows = self.table(name=name)
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def score(self, student, name="hw1"):
        return self.marks(name)[student]["score"]

    def api(self, **settings):
        """What Formgrader's pages and buttons call."""
        course = Folder.load(self.root)
        course.config.merge(Config(settings))
        return NbGraderAPI(
            CourseDirectory(config=course.config, root=str(self.root)), config=course.config
        )

    def gradebook(self):
        return Gradebook(open_course(self.root).database)

    def mark(self, student, score, comment=None, cell=ESSAY, name="hw1", extra=None):
        with self.gradebook() as book:
            grade = book.find_grade(cell, name, name, student)
            grade.manual_score, grade.extra_credit = score, extra
            if comment:
                book.find_comment(cell, name, name, student).manual_comment = comment
            book.db.commit()
