"""A course's own problems: Python files in its problems/ folder.

A file is run only when it may hold the problem that is wanted, so that a draft or a stray script
beside it changes nothing.
"""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from missmark.errors import MissmarkError
from missmark.problems import catalogue
from missmark.problems.problem import Problem

FOLDER = "problems"
OWN_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,29}")
_MODULE = "missmark_own_"
_REMEDIES = {
    r"Cannot convert expression to float": "Use sympy's functions here.",
    r"ufunc|Cannot cast array|dtype\('O'\)|data cast to numpy|'(Integer|Rational)' object has no": (
        "For NumPy, SciPy or statsmodels, put `floats = True` in the class."
    ),
    r"'(Float|Integer|Rational|Add|Mul|Pow|int|float)' object is not callable": (
        "Read a part or a given without brackets, as self.name."
    ),
    r"unicodeescape": 'Put r before the quotes of any text that holds LaTeX, as r"$\\xi$".',
}


@contextmanager
def blaming(root: Path) -> Iterator[None]:
    """Turn an error in an instructor's problem into a message with its file and line."""
    try:
        yield
    except (MissmarkError, PermissionError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == root / FOLDER]
        where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
        remedy = "".join(f". {v}" for k, v in _REMEDIES.items() if re.search(k, str(error)))
        raise MissmarkError(f"{where}{type(error).__name__}: {error}{remedy}") from error


def problems_in_file(path: Path) -> list[Problem]:
    with blaming(path.parent.parent):
        found = _defined_by(path, path.read_bytes())
    for problem in found:
        if not (isinstance(problem.id, str) and OWN_ID.fullmatch(problem.id)):
            raise MissmarkError(
                f"{path.name}: the id {problem.id!r} must start with a letter and hold up to 30 "
                "letters, digits, - and _."
            )
    return found


@lru_cache(maxsize=256)
def _defined_by(path: Path, source: bytes) -> list[Problem]:
    """The problems that a source defines. Cached bytecode could outlive a corrected key."""
    module = sys.modules[_MODULE + path.stem] = ModuleType(_MODULE + path.stem)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    found = catalogue.problems_in(module)
    for problem in found:
        type(problem).defined_in = path
    return found


def root_from(folder: Path) -> Path:
    """The folder that holds problems/, for an author who may be working inside that."""
    return folder.parent if folder.name == FOLDER and not (folder / FOLDER).is_dir() else folder


def file_of(problem: Problem) -> Path | None:
    """The file that defines one of a course's own problems, and None for one of the bank's."""
    return problem.defined_in


def available(root: Path) -> tuple[dict[str, Problem], dict[str, str]]:
    """The course's problems by id, and what is wrong with each file that adds none, by name."""
    problems, errors = _load(_files(root, b"missmark"))
    found: dict[str, Problem] = {}
    for problem in problems:
        if (first := found.setdefault(problem.id, problem)) is not problem:
            errors[_file_name(problem)] = _twice(problem, first)
    return found, errors


def find(root: Path, problem_id: str, file: str | None = None) -> Problem:
    """A problem of the bank, whose ids start with a digit, or of the course.

    `file` names the one that defined it before, which settles the matter while it still does.
    """
    if problem_id[:1].isdigit():
        return catalogue.find(catalogue.find(problem_id).id)
    before = [root / FOLDER / file] if file and (root / FOLDER / file).is_file() else []
    for path in before:
        if found := [each for each in problems_in_file(path) if each.id == problem_id]:
            return found[0]
    # An id may be computed, so failing the files that spell it out, try all that might hold it.
    spelled_out = [f"{quote}{problem_id}{quote}".encode() for quote in "\"'"]
    errors: dict[str, str] = {}
    for words in spelled_out, [b"missmark"]:
        problems, failures = _load(_files(root, *words))
        match [each for each in problems if each.id == problem_id]:
            case [problem]:
                return problem
            case [first, second, *_]:
                raise MissmarkError(_twice(second, first))
        errors = errors or failures
    if errors:
        raise MissmarkError(f"Problem {problem_id} was not found. {' '.join(errors.values())}")
    ids = ", ".join(each.id for each in problems)
    has = f"It has {ids}." if ids else "No class there is a `Problem` with an `id`."
    raise MissmarkError(f"The {FOLDER}/ folder has no problem {problem_id!r}. {has}")


def _files(root: Path, *words: bytes) -> list[Path]:
    """The files that define a class and hold any of the words."""
    paths = sorted(path for path in (root / FOLDER).glob("[!.]*.py") if path.is_file())
    sources = ((path, path.read_bytes()) for path in paths)
    return [path for path, text in sources if b"class " in text and any(w in text for w in words)]


def _load(paths: list[Path]) -> tuple[list[Problem], dict[str, str]]:
    problems, errors = [], {}
    for path in paths:
        try:
            problems += problems_in_file(path)
        except MissmarkError as error:
            errors[path.name] = str(error)
    return problems, errors


def _file_name(problem: Problem) -> str:
    return problem.defined_in.name if problem.defined_in else ""


def _twice(problem: Problem, other: Problem) -> str:
    files = " and ".join(sorted({_file_name(problem), _file_name(other)}))
    return f"Two problems, in {files}, have the id {problem.id!r}. Change or remove one."
