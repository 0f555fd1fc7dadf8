"""Write-this-function parts: called in the student's process, and judged outside it.

Code written for lists and code written for arrays read the same operators differently (`2 * e`,
`if not e`), so no one kind of argument suits both. The function is run on each kind, and is right
if it is right on every input of one kind.
"""

import contextlib
import copy
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from types import FrameType
from typing import Any, Literal, TextIO

import numpy

from .echo import shown
from .encoding import to_data
from .keys import key_number
from .limits import Unreadable
from .numbers import NumberFormat

_LIBRARIES = ("predmetrics", "sklearn.metrics")
_TOLERANCE = Fraction(1, 10**9)
_DUST = Fraction(1, 10**12)  # of the inputs' size, allowed where the true value is zero
_ANY_NUMBER = NumberFormat()


@dataclass(frozen=True)
class Failure:
    kind: Literal["unreadable", "library", "raised", "wrong"]
    arguments: list[Any] | None
    message: str


def call_on(function: Any, inputs: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """What the function does with each list of arguments, as JSON for `first_failure`."""
    if not callable(function):
        return {"not_callable": shown(to_data(function))}
    as_arrays = [[numpy.array(a) if isinstance(a, list) else a for a in args] for args in inputs]
    with _quiet(), _libraries_called() as libraries:
        runs = [
            [_call(function, args) for args in kind] for kind in (copy.deepcopy(inputs), as_arrays)
        ]
    return {"library": min(libraries)} if libraries else {"runs": runs}


def _call(function: Callable[..., Any], args: Sequence[Any]) -> dict[str, Any]:
    try:
        return {"returned": to_data(function(*copy.deepcopy(args)))}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        text = type(error).__name__
        with contextlib.suppress(Exception):
            text += f": {error}"
        return {"raised": shown(text, limit=200)}


class _Muted(io.TextIOBase):
    """Drops what is printed, unless a debugger is attached and needs its prompt seen."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(text) if sys.gettrace() else len(text)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    out: Any = _Muted(sys.stdout)
    err: Any = _Muted(sys.stderr)
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        yield


@contextlib.contextmanager
def _libraries_called() -> Iterator[set[str]]:
    """Records calls into barred libraries, by the profile hook: debuggers use the trace hook."""
    called: set[str] = set()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and str(module := frame.f_globals.get("__name__")).startswith(
            _LIBRARIES
        ):
            caller = frame.f_back
            while caller and caller.f_code is not _call.__code__:
                if caller.f_code.co_name == "<module>":
                    return  # importing a library is not using it
                caller = caller.f_back
            if frame.f_code.co_name not in ("<module>", "__getattr__"):
                called.update(name for name in _LIBRARIES if f"{module}.".startswith(f"{name}."))

    previous: Any = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield called
    finally:
        sys.setprofile(previous if callable(previous) else None)
        if hasattr(previous, "enable"):  # cProfile installs itself
            previous.enable()


def first_failure(
    data: Any, inputs: Sequence[Sequence[Any]], expected: Sequence[Any]
) -> Failure | None:
    """The smallest input on which the function fails. An expected None means "undefined"."""
    match data:
        case {"library": str(library)} if library in _LIBRARIES:
            message = (
                f"This hands the work to {library}. Write it yourself; NumPy and math are fine."
            )
            return Failure("library", None, message)
        case {"runs": [list() as first, list() as second]} if (
            len(first) == len(second) == len(inputs)
        ):
            runs = [
                [
                    failure
                    for case in zip(run, inputs, expected, strict=True)
                    if (failure := _judged(*case))
                ]
                for run in (first, second)
            ]
            # The kind of argument that the code was written for is the one it raises least on.
            failures = min(
                runs, key=lambda run: (bool(run), sum(f.kind != "wrong" for f in run), len(run))
            )
            return min(failures, key=lambda failure: _size(failure.arguments), default=None)
    return _not_a_function()


def always_raises(data: Any) -> str:
    """The first error, if `data` is from `call_on` and no call returned."""
    match data:
        case {"runs": [[{"raised": str(error)}, *_] as first, list() as second]} if all(
            isinstance(call, dict) and "raised" in call for call in [*first, *second]
        ):
            return error
    return ""


def _not_a_function() -> Failure:
    return Failure(
        "unreadable", None, "Give the function itself: its name, with no quotes and no brackets."
    )


def _judged(call: Any, args: Sequence[Any], expected: Any) -> Failure | None:
    given = f"Called with ({', '.join(shown(to_data(arg)) for arg in args)}), your function"
    match call:
        case {"raised": str(error)}:
            return Failure("raised", list(args), f"{given} raised {shown(error, limit=200)}")
        case {"returned": returned}:
            if _is_right(returned, expected, args):
                return None
            if shown(returned) == "None":
                return Failure(
                    "wrong",
                    list(args),
                    f"{given} returned None. Does it end with return, not print?",
                )
            text = f"the text “{shown(returned)}”" if isinstance(returned, str) else shown(returned)
            return Failure("wrong", list(args), f"{given} returned {text}, which is not right.")
    return _not_a_function()


def _is_right(returned: Any, expected: Any, args: Sequence[Any]) -> bool:
    if expected is None:
        return isinstance(returned, dict) and returned.get("unreadable") in ("none", "not-finite")
    if isinstance(expected, list | tuple):
        return (
            isinstance(returned, list)
            and len(returned) == len(expected)
            and all(_is_right(r, e, args) for r, e in zip(returned, expected, strict=True))
        )
    if isinstance(returned, str):
        return False
    try:
        value = _ANY_NUMBER.read(returned).meanings[0][0]
    except Unreadable:
        return False
    if exact := key_number(expected):
        return abs(value - exact) <= _TOLERANCE * abs(exact)
    return abs(value) <= _DUST * max(map(abs, _numbers(args)), default=1)


def _numbers(args: Any) -> list[Any]:
    if isinstance(args, list | tuple):
        return [number for arg in args for number in _numbers(arg)]
    return [] if args is None or isinstance(args, str) else [args]


def _size(args: Any) -> tuple[int, float]:
    numbers = _numbers(args)
    return len(numbers), sum(map(abs, numbers))
