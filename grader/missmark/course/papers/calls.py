"""The answers that a cell's `answer(...)` calls give, as far as reading can tell."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from missmark.course.notebooks.code import parse_code

ANY = "*"  # for a problem or a part that only running the code would name
_CALL = re.compile(r"(?<![\w])answer\s*\(")
_OPENING = re.compile(r"""^[^#\n]*?\banswer\s*\(\s*["'“”]?([\w.-]+)["'“”]?""", re.MULTILINE)
_ARGUMENT = re.compile(
    r"""(?P<part>\w+)\s*[=:]\s*(?:
        (?:"(?P<a>[^"\n]*)" | '(?P<b>[^'\n]*)' | [“”](?P<c>[^“”\n]*)[“”] | (?P<d>-?[\d.]+%?))
        (?=[ \t]*(?:[,;]?[ \t]*(?:$|[#)]|\w+\s*=)))
      | (?P<garbled>.*))""",
    re.VERBOSE | re.MULTILINE,
)
_QUOTED_OUT = re.compile(r'(?s)""".*?"""|' r"'''.*?'''")
_PIECE = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|“[^”\n]*”|[()]|\n\s*\n(?=\S)|\n(?=\w+ += )""")
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Pow: lambda base, power: base**power if abs(power) <= 10 and abs(base) < 1e9 else None,
}


class How(Enum):
    TYPED = "typed"  # its value is plainly there
    COMPUTED = "computed"  # its value is in the cell's output
    GARBLED = "garbled"  # something is there, in a cell that can't run


@dataclass(frozen=True)
class Given:
    problem: str
    part: str
    how: How
    value: Any = None  # or, unless it was typed, the code for it


def given_in(source: str, parts: Mapping[str, Collection[str]]) -> list[Given]:
    """The answers in a cell's source, in order. `parts` names each problem's parts."""
    if not _CALL.search(source):
        return []
    ids = {id.lower(): id for id in parts}
    if statements := parse_code(source).body:
        return [each for statement in statements for each in _in_statement(statement, ids)]
    return list(_salvaged(source, ids, parts))


def _is_answer(node: ast.AST) -> bool:
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", "")) == "answer"


def _in_statement(statement: ast.stmt, ids: dict[str, str]) -> Iterator[Given]:
    certain = isinstance(statement, ast.Expr | ast.Assign)  # it runs once, whatever else happens
    for call in ast.walk(statement):
        if not (isinstance(call, ast.Call) and _is_answer(call)):
            continue
        arguments = [each for each in _keywords(call) if each[0] != "problem_id"]
        named = call.args[0] if call.args else dict(_keywords(call)).get("problem_id")
        if not (isinstance(named, ast.Constant) and isinstance(named.value, str)):
            yield Given(ANY, ANY, How.COMPUTED)
        elif (problem := ids.get(named.value.strip().lower())) is None:
            continue  # a worked example, or practice
        elif not certain or call.args[1:]:
            yield Given(problem, ANY, How.COMPUTED)
        else:
            for part, node in arguments:
                try:
                    yield Given(problem, part, How.TYPED, _literal(node))
                except (ValueError, TypeError, ArithmeticError, RecursionError):
                    yield Given(problem, part, How.COMPUTED, getattr(node, "id", None))


def _keywords(call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    for keyword in call.keywords:
        keys = [getattr(key, "value", None) for key in getattr(keyword.value, "keys", [None])]
        if keyword.arg:
            yield keyword.arg, keyword.value
        elif isinstance(keyword.value, ast.Dict) and all(isinstance(key, str) for key in keys):
            yield from zip(map(str, keys), keyword.value.values, strict=True)
        else:
            yield ANY, ast.Name("")


def _literal(node: ast.expr) -> Any:
    """The value of a constant, a list of them, or arithmetic on numbers."""
    if isinstance(node, ast.List | ast.Tuple):
        return [_literal(item) for item in node.elts]
    if not isinstance(node, ast.BinOp | ast.UnaryOp):
        return ast.literal_eval(node)
    sides = [node.operand] if isinstance(node, ast.UnaryOp) else [node.left, node.right]
    numbers = [_literal(side) for side in sides]
    known = type(node.op) in _ARITHMETIC and all(type(each) in (int, float) for each in numbers)
    if not known or (value := _ARITHMETIC[type(node.op)](*numbers)) is None:
        raise ValueError
    return value


def _salvaged(
    source: str, ids: dict[str, str], parts: Mapping[str, Collection[str]]
) -> Iterator[Given]:
    """The answers in a cell with a syntax error, such as a missing comma or quote."""
    source = _QUOTED_OUT.sub("", source)
    for opening in _OPENING.finditer(source):
        if (problem := ids.get(opening[1].lower())) is None:
            continue
        text = _arguments(_CALL.split(source[opening.end() :])[0])
        seen: dict[str, str] = {}
        for each in _ARGUMENT.finditer(text):
            part, typed = each["part"], next((each[k] for k in "abcd" if each[k] is not None), None)
            if typed is not None and seen.setdefault(part, typed) == typed:
                yield Given(problem, part, How.TYPED, typed)
            elif part in parts[problem]:
                yield Given(problem, part, How.GARBLED, each[0].strip())
        if re.search(r"\w", rest := _ARGUMENT.sub("", text)):
            yield Given(problem, ANY, How.GARBLED, rest.strip())


def _arguments(text: str) -> str:
    """A call's text without comments, to its closing bracket or to what looks like other code."""
    depth = 1
    for piece in _PIECE.finditer(text):
        depth += {"(": 1, ")": -1}.get(piece[0], 0)
        if not depth or piece[0].startswith("\n"):
            text = text[: piece.start()]
            break
    return _PIECE.sub(lambda piece: "" if piece[0].startswith("#") else piece[0], text)


def is_stub(source: str, name: str) -> bool:
    """Whether the cell's last word on this name is a function that only returns `...`."""
    binding = re.compile(rf"^(?:def +{name} *\(|{name} *=)", re.MULTILINE)
    stub = rf"def +{name} *\([^)]*\) *:\s+return \.\.\.[ \t]*(?:\n+(?=\S)|\s*\Z)"
    starts = [each.start() for each in binding.finditer(source)]
    return bool(starts and re.match(stub, source[starts[-1] :]))
