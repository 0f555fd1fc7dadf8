"""Replacing the traceback of an ordinary typing slip with a sentence, and letting Run All go on.

The cell still ends in an output of type `error`, so nothing that grades it can take it for a pass.
"""

import ast
import os
import re
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from html import escape
from typing import Any

from missmark.errors import MissmarkError
from missmark.study.output import emit, in_notebook

CALLS = ("answer", "hint", "solution", "score", "self_mark", "drill", "exam", "progress", "paper")
CALLING = re.compile(rf"""(?<![\w.])(?<!def )(?:{"|".join(CALLS)})(?:\.\w+)?\s*[("']""")
TO_EDIT = "# change this"  # marks the lines of a lesson's cell that the student edits
FIRST_CELL_NAMES = {"given", "show", "show_table", "explore", "plots", "figures", "health", "motor"}
FIRST_CELL_NAMES |= {"data", "math", "np", "pd", "pm", "sp"}
CARET = 'Outside quotes, ^ is not a power. Put quotes round the whole answer, as in "3^2".'
UNREADABLE_LINES = {  # words of Python's complaint -> what to do
    "unterminated": "has a quote without its partner. Put one at each end of the text.",
    "invalid character": 'has a stray sign. Put the whole answer in straight quotes, "so".',
    "non-printable": "has an invisible character, as pasted text may. Type the line afresh.",
    "never closed|incomplete": "opens a bracket that is never closed. Add the closing one.",
    "unmatched": "closes a bracket that was never opened. Remove it, or add its partner.",
    "repeated": "answers the same part twice. Keep one.",
    "indent": "starts with the wrong number of spaces. Line it up with its neighbours.",
    "comma": "may lack a comma at its end, or quotes round an answer or an id.",
    "": "can't be read. Put quotes round each answer or id, and a comma after it.",
}


class Mishap(Exception):
    """Stands in for an error, and shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@dataclass(eq=False)
class Run:
    """One run of a cell. Not every front end gives the cell's id."""

    source: str = ""
    cell_id: str | None = None
    failed: bool = False
    explained: bool = False


runs = [Run()]  # the latest run of each cell, oldest first


def watch() -> None:
    """Watch the cells of the notebook that we are in, if any."""
    if in_notebook():
        from IPython import get_ipython

        load_ipython_extension(get_ipython())


def load_ipython_extension(shell: Any) -> None:
    """Start watching this shell's cells, if that is not being done already."""
    if _finished in shell.events.callbacks["post_run_cell"]:
        return

    def started(info: Any) -> None:
        request = getattr(shell, "parent_header", {}).get("metadata", {})
        gone = {info.cell_id, *request.get("deletedCells", ())} - {None}
        runs[:] = [run for run in runs if run.cell_id not in gone]
        runs.append(Run(info.raw_cell, info.cell_id))

    shell.events.register("pre_run_cell", started)
    shell.events.register("post_run_cell", _finished)
    shell.set_custom_exc((Exception,), _show_error)


def _finished(result: Any) -> None:
    if result is not None:
        runs[-1].failed |= not result.success
        # An error that only the compiler finds, such as a part given twice, skips `_show_error`.
        missed = isinstance(result.error_before_exec, SyntaxError) and not runs[-1].explained
        if missed and (words := _words_for(result.error_before_exec, {})):
            emit(words, escape(words))
        if runs[-1].explained:  # the kernel drops the cells in its queue after a failure
            result.error_before_exec = result.error_in_exec = None


def _show_error(
    shell: Any, kind: type, error: Exception, trace: Any, tb_offset: Any = None
) -> None:
    if words := _words_for(error, shell.user_ns):
        shell.showtraceback((Mishap, Mishap(words), trace))
    else:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _words_for(error: Exception, names: Mapping[str, Any]) -> str:
    """Explain an error in the running cell, but not to a marker, who needs the real one."""
    words = "" if _grading() else explain(error, runs[-1].source, names)
    runs[-1].explained |= bool(words)
    return words


def refuse_bare_carets() -> None:
    """Stop `answer(mse=3^2)`, which Python makes 1, from being marked as the student's answer."""
    with suppress(SyntaxError):
        calls = [
            node
            for node in ast.walk(ast.parse(runs[-1].source))
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "answer"
        ]
        if not _grading() and any(isinstance(n, ast.BitXor) for c in calls for n in ast.walk(c)):
            raise MissmarkError(f"{CARET} Then run this cell again.")


def explain(error: Exception, source: str, names: Mapping[str, Any]) -> str:
    """Say what to do about an error in a cell, or nothing if it is not a student's slip."""
    if isinstance(error, MissmarkError):
        return str(error)
    if isinstance(error, NameError) and (words := _missing_call(error.name or "", source, names)):
        return words
    if isinstance(error, AssertionError) or not (CALLING.search(source) or TO_EDIT in source):
        return ""
    return f"{_cause(error, source, names)} Then run this cell again."


def _missing_call(name: str, source: str, names: Mapping[str, Any]) -> str:
    ready = [call for call in CALLS if call in names]
    if name in CALLS or (name in FIRST_CELL_NAMES and not ready):
        return (
            "Run the notebook's first code cell, near the top, and then this one again. Until "
            f"then Python doesn't know `{name}`. Do so each time you open or restart a notebook."
        )
    if name == "data" and re.search(r"\bdata\s*\(", source):
        return "Put `from missmark import data` at the top of this cell, and run it again."
    meant = get_close_matches(name.lower(), ready, 1, 0.75)
    if meant and re.search(rf"\b{name}\s*\(", source):
        return f"There is nothing called `{name}`. Change it to `{meant[0]}`, and run this again."
    return ""


def _cause(error: Exception, source: str, names: Mapping[str, Any]) -> str:
    match error:
        case SyntaxError(msg=complaint, lineno=number, text=line):
            advice = next(
                words for cue, words in UNREADABLE_LINES.items() if re.search(cue, complaint)
            )
            return f"Line {number}, `{(line or '').strip()}`, {advice}"
        case NameError(name=str(name)):
            return (
                f'Python knows nothing called {name}. If you meant it as text, as in "{name}", put '
                "quotes round the whole answer; if it is your own name for something, define it."
            )
        case TypeError() if re.match(r"answer\(\).* positional", str(error)):
            return 'Give the id, and then each part by name, as in answer("4.c1", mse="52/5").'
        case TypeError() if taken := [c for c in CALLS if _is_overwritten(c, source, names)]:
            return (
                f"A line such as `{taken[0]} = ...` took the name `{taken[0]}` for something else. "
                "Give yours another name, and run the notebook's first code cell."
            )
        case TypeError() if "for ^:" in str(error):
            return CARET
        case FileNotFoundError(filename=name):
            return (
                f"There is no file {name!r} beside this notebook. Drag it into the file browser, "
                "and type its name in full, with its ending, such as .csv."
            )
        case ValueError() if TO_EDIT in source:
            return f"Mend what you changed, since {str(error).rstrip('.')}."
        case KeyError(args=[name]) if columns := _columns(source, names):
            return f"There is no column or model {name!r}. Choose from: {', '.join(columns)}."
    lines = [at for frame, at in traceback.walk_tb(error.__traceback__) if frame.f_globals is names]
    where = f"Line {lines[0]}" if lines else "This cell"
    return f"{where} stopped with {type(error).__name__}: {str(error).rstrip('.')}. Mend that."


def _is_overwritten(call: str, source: str, names: Mapping[str, Any]) -> bool:
    return call in names and not callable(names[call]) and f"{call}(" in source


def _columns(source: str, names: Mapping[str, Any]) -> list[str]:
    """The columns of the first table that the cell names."""
    tables = (
        names[word] for word in re.findall(r"\w+", re.sub("#.*", "", source)) if word in names
    )
    frames = (each for each in tables if type(each).__name__ == "DataFrame")
    return next((list(map(str, frame.columns)) for frame in frames), [])
