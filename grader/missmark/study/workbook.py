"""Copying the lessons into a student's folder, and opening it. No work is ever written over."""

import hashlib
import json
import os
import sys
from itertools import count
from pathlib import Path

from missmark.errors import MissmarkError
from missmark.problems.catalogue import notebooks_folder

VERSION = 1
MANIFEST = ".missmark-workbook.json"  # which edition of each notebook the student has been given
START = "00-start-here.ipynb"
LAB = Path(__file__).with_name("lab")  # JupyterLab's settings, kernel and extension for students


def copy_workbook(folder: Path) -> list[str]:
    """Add what is missing, renew what is untouched, put other revisions beside, and say so."""
    folder.mkdir(parents=True, exist_ok=True)
    given, added, renewed, told = _read_manifest(folder), [], [], []
    for source in sorted(notebooks_folder().glob("*.ipynb")):
        content, target = source.read_bytes(), folder / source.name
        edition = _edition(content)
        if not target.exists():
            _create(target, content)
            added.append(source.name)
        elif given.get(source.name, edition) == edition:
            pass
        elif _edition(target.read_bytes()) == given[source.name]:
            target.write_bytes(content)
            renewed.append(source.name)
        else:
            revised = _free_name(target)
            _create(revised, content)
            told.append(f"{source.name} has been revised. Yours is untouched; see {revised.name}.")
        given[source.name] = edition
    manifest = json.dumps({"version": VERSION, "notebooks": given}, indent=1)
    if added or renewed or told or not (folder / MANIFEST).exists():
        (folder / MANIFEST).write_text(manifest, encoding="utf-8")
    news = [f"Added {', '.join(added)}."] * bool(added)
    news += [f"Renewed {', '.join(renewed)}, which you had not changed."] * bool(renewed)
    return [f"Your workbook is in {folder.resolve()}.", *news, *told]


def _edition(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["version"] > VERSION:
            raise MissmarkError(f"{folder} was made by a newer Missmark. Upgrade to use it.")
        return dict(manifest["notebooks"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}  # it only decides whether to offer revisions, so its loss stops nothing


def _create(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-revised-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def trust_lessons() -> None:
    """Have Jupyter show the outputs of our own notebooks. It knows them by content, not place."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for source in notebooks_folder().glob("*.ipynb"):
        notary.sign(nbformat.read(source, 4))


def workbook_around(folder: Path) -> Path | None:
    """The workbook that this folder is in, or the one that `missmark study` made here."""
    places = [folder, *folder.parents, folder / "workbook"]
    return next((place for place in places if (place / MANIFEST).exists()), None)


def lab_command() -> list[str]:
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{START}", *as_root]


def lab_environment() -> dict[str, str]:
    """The environment in which JupyterLab looks in LAB before its usual places."""
    paths = {
        name: os.pathsep.join(filter(None, [str(LAB), os.environ.get(name)]))
        for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH")
    }
    return {**os.environ, **paths}
