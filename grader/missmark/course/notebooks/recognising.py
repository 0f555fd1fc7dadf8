"""The one recogniser: which of the course's notebooks a file is, judged by its content."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from missmark.course.base.course import Course
from missmark.course.base.files import digest
from missmark.course.notebooks.parsing import Unreadable, grade_id, parse

_EXCHANGE_SECRET = "submission_secret.txt"  # nbgrader draws one for every submission

Key = tuple[str, str]  # an assignment, and the file name of one of its notebooks


@dataclass(frozen=True)
class Traits:
    about: Any  # our own metadata
    texts: frozenset[str]
    ids: frozenset[str]

    @classmethod
    def of(cls, notebook: NotebookNode) -> "Traits":
        cells = notebook["cells"]
        ids = {name for cell in cells for name in (cell.get("id"), grade_id(cell)) if name}
        about = notebook["metadata"].get("missmark", {})
        identity = about.get("lesson"), about.get("assignment")
        texts = frozenset(cell["source"].strip() for cell in cells) - {""}
        return cls(any(identity) and identity, texts, frozenset(ids))


@dataclass(frozen=True)
class Recognised:
    assignment: str
    notebook: str  # the file's name in the release
    own: frozenset[str]  # the cells' texts that are not the release's
    content: NotebookNode


class Recogniser:
    """Tells which assignment a notebook is of, among all those that share its cells and ids."""

    def __init__(self, name: str, released: Mapping[Key, NotebookNode]) -> None:
        self.name = name
        self.gist: Callable[[Recognised], list[Any]] = lambda found: lines_written(found.content)
        self._released = {key: Traits.of(notebook) for key, notebook in released.items()}
        self.notebooks = [file for assignment, file in released if assignment == name]

    @classmethod
    def of_course(cls, course: Course, name: str, notebooks: Iterable[Key]) -> "Recogniser":
        released = {}
        for assignment, file in notebooks:
            for step in "source", "release":
                with suppress(OSError, Unreadable):
                    content = (course.folder(step, assignment) / file).read_bytes()
                    released[assignment, file] = parse(content)
        return cls(name, released)

    def recognise(self, notebook: NotebookNode, file: str) -> Recognised | None:
        traits = Traits.of(notebook)

        def fit(key: Key) -> tuple[int, ...]:
            other = self._released[key]
            same = bool(traits.about) and traits.about == other.about
            shared = len(traits.texts & other.texts) + len(traits.ids & other.ids)
            return same, shared, key[0] == self.name, key[1] == file, Path(key[1]).stem in file

        best = max(self._released, key=fit, default=None)
        same, shared, *_ = fit(best) if best else (False, 0)
        stated = traits.about and traits.about[1]
        if not same and stated and stated != self.name:
            return Recognised(str(stated)[:60], file, traits.texts, notebook)
        if not best or not (same or shared):
            return None
        return Recognised(*best, traits.texts - self._released[best].texts, notebook)

    def read(self, content: bytes, file: str) -> Recognised | None:
        with suppress(Unreadable):
            return self.recognise(parse(content), file)
        return None

    def sum_up(self, files: Mapping[str, bytes]) -> tuple[str, bool]:
        """A digest of the work that saving again does not change, and whether any was done."""
        work, done = {}, False
        for file, content in files.items():
            if found := self.read(content, file) if file.endswith(".ipynb") else None:
                work[file] = digest(said := self.gist(found))
                done |= bool(found.assignment == self.name and found.own and said)
            elif file != _EXCHANGE_SECRET:
                work[file] = sha256(content).hexdigest()
        return digest(work), done


def lines_written(notebook: NotebookNode) -> list[Any]:
    """Each line that could bear on a mark, and each pasted picture."""
    return [
        item
        for cell in notebook["cells"]
        for item in (*map(str.rstrip, cell["source"].splitlines()), cell.get("attachments"))
        if item and not (cell["cell_type"] == "code" and str(item).lstrip().startswith("#"))
    ]
