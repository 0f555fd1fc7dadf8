"""Python, its libraries and Missmark, as the files that the worker in the page starts from."""

import gzip
import json
from pathlib import Path
from shutil import copytree, ignore_patterns, unpack_archive
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import missmark
import predmetrics
from missmark.study.site import supplies

COMPILER = Path(__file__).parent / "web" / "compile.mjs"
UNUSED = ["tests", "*_tests.*.so", "benchmarks", "f2py", "autolev", "_antlr", "isympy.py", "*.data"]
UNUSED += ["licenses", "RECORD", "*.pyi", "*.pxd", "*.a", "*.h"]
NOT_FOR_STUDY = ["__pycache__", "course", "runner", "cli", "notebooks", "lab", "web"]


def runtime_files() -> dict[str, bytes]:
    """Give each file, gzipped, under the name that worker.js knows it by."""
    recipe = [supplies.PYODIDE, supplies.WHEELS, Path(__file__).read_text("utf-8")]
    theirs = supplies.cached([*recipe, COMPILER.read_text("utf-8")], _pack_theirs)
    with TemporaryDirectory() as scratch:
        for package in missmark, predmetrics:
            home = Path(package.__path__[0])
            copytree(home, Path(scratch, home.name), ignore=ignore_patterns(*NOT_FOR_STUDY))
        _compile(Path(scratch), optimisation=0)  # a problem's docstrings are its text
        ours = _bundle(Path(scratch))
    return {file.name: file.read_bytes() for file in sorted(theirs.iterdir())} | {"ours": ours}


def _pack_theirs(folder: Path) -> None:
    pyodide = supplies.npm_package(supplies.PYODIDE)
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json":
        (folder / name).write_bytes(_gzipped((pyodide / name).read_bytes()))
    with TemporaryDirectory() as scratch:
        standard, libraries, zipped = (Path(scratch, name) for name in ("std", "lib", "std.zip"))
        unpack_archive(pyodide / "python_stdlib.zip", standard)
        copytree(supplies.wheels(), libraries, ignore=ignore_patterns(*UNUSED))
        _compile(Path(scratch), optimisation=2)  # without docstrings, which saves 4 MB
        with ZipFile(zipped, "w") as archive:  # uncompressed, as the browser inflates faster
            for name, file in _files(standard).items():
                archive.write(file, name)
        (folder / "python_stdlib.zip").write_bytes(_gzipped(zipped.read_bytes()))
        (folder / "libraries").write_bytes(_bundle(libraries))


def _compile(folder: Path, optimisation: int) -> None:
    """Replace each module with its bytecode, which only Pyodide's own Python can write."""
    loader = supplies.npm_package(supplies.PYODIDE) / "pyodide.mjs"
    supplies.run("compile its Python", "node", COMPILER, loader.as_uri(), folder, str(optimisation))


def _files(folder: Path) -> dict[str, Path]:
    found = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file for file in found}


def _bundle(folder: Path) -> bytes:
    """Pack a folder: a line of JSON, with each file's name and size, and then their contents."""
    contents = {name: file.read_bytes() for name, file in _files(folder).items()}
    index = json.dumps([[name, len(content)] for name, content in contents.items()])
    return _gzipped(b"".join([index.encode(), b"\n", *contents.values()]))


def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=7, mtime=0)
