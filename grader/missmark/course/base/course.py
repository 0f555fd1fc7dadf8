"""A course: an nbgrader folder, its configuration, and where things are in it."""

import glob
import re
import sys
from contextlib import chdir
from functools import cached_property
from pathlib import Path

import sqlalchemy as sql
from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from missmark.errors import MissmarkError

BUSY_SECONDS = 600  # for another command to finish with the record


class Course:
    def __init__(self, directory: CourseDirectory, config: Config) -> None:
        """Open the whole course, even if nbgrader has narrowed `directory` to one student."""
        self.root, self.config = Path(directory.root).resolve(), config
        chosen = {"root": str(self.root), "student_id": "*", "notebook_id": "*"}
        self.directory = CourseDirectory(**directory.trait_values(config=True) | chosen)
        self.private = self.root / ".missmark"

    @classmethod
    def load(cls, root: Path) -> "Course":
        """The course at `root`, with the configuration that nbgrader would load there."""
        root = root.resolve()
        app = Application(raise_config_file_errors=True, log_level="ERROR")
        if str(root) not in sys.path:
            sys.path.append(str(root))  # a course may keep plug-ins beside its configuration
        with chdir(root):
            try:
                app.load_config_file("nbgrader_config", [str(root), *jupyter_config_path()])
                return cls(CourseDirectory(config=app.config), app.config)
            except Exception as error:
                raise MissmarkError(f"nbgrader_config.py can't be loaded: {error!r}") from error

    @property
    def escaped_address(self) -> str:
        """The usual gradebook's address, for a folder whose ? or % nbgrader would misread."""
        uri = (self.root / "gradebook.db").as_uri()
        return sql.URL.create("sqlite", database=uri, query={"uri": "true"}).render_as_string()

    @cached_property
    def database(self) -> sql.URL:
        """The gradebook's address."""
        address, usual = self.directory.db_url, self.root / "gradebook.db"
        if address in (f"sqlite:///{usual}", self.escaped_address):
            return sql.URL.create("sqlite", database=str(usual))
        url = sql.make_url(address)
        is_file = url.get_backend_name() == "sqlite"
        return url.set(database=str(self.root / str(url.database))) if is_file else url

    @property
    def database_file(self) -> Path | None:
        is_file = self.database.get_backend_name() == "sqlite"
        return Path(str(self.database.database)) if is_file else None

    @cached_property
    def engine(self) -> sql.Engine:
        """The gradebook's engine, which keeps no connection open and so can cross a fork."""
        waiting = {"timeout": BUSY_SECONDS} if self.database_file else {}
        return sql.create_engine(self.database, poolclass=sql.NullPool, connect_args=waiting)

    def top(self, step: str) -> Path:
        """The folder that holds a step's files for every assignment."""
        return (self.root / getattr(self.directory, f"{step}_directory", step)).resolve()

    def folder(self, step: str, name: str, student: str = ".") -> Path:
        """An assignment's folder in source, release, submitted, earlier, autograded or feedback."""
        top = getattr(self.directory, f"{step}_directory", step)
        return Path(self.directory.format_path(top, student, name))

    def submitters(self, name: str) -> list[str]:
        """The students who have a folder for the assignment in submitted/."""
        before, _, after = str(self.folder("submitted", name, "\0")).partition("\0")
        student = re.compile(f"{re.escape(before)}(.+){re.escape(after)}")
        paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
        found = (student.fullmatch(path) for path in sorted(paths) if Path(path).is_dir())
        return [each[1] for each in found if each]

    def excludes(self, student: str) -> bool:
        return student in self.directory.student_id_exclude.split(",")
