"""An expression as plain nested tuples. Unlike SymPy's, building one never computes anything."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from .limits import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    MAX_POWER_OF_TEN,
    TOO_BIG,
    TOO_DEEP,
    TOO_LONG,
    Unreadable,
)

TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
HYPERBOLIC = ("sinh", "cosh", "tanh", "sech", "csch", "coth")
INVERSES = ("asin", "acos", "atan", "asinh", "acosh", "atanh")
STEPS = ("abs", "sign", "floor", "ceiling")
UNARY = ("exp", "log", "factorial", *STEPS, *TRIGONOMETRIC, *HYPERBOLIC, *INVERSES)

# How many operands each operation takes; None is one or more.
ARITY: dict[str, int | None] = {
    "pi": 0,
    **dict.fromkeys(("neg", "percent", *UNARY), 1),
    **dict.fromkeys(("div", "pow", "binomial"), 2),
    **dict.fromkeys(("add", "mul", "max", "min"), None),
}


class Node(NamedTuple):
    """An operation in ARITY with its operands, or a "number" or "symbol" with its `leaf`."""

    op: str
    args: tuple["Node", ...] = ()
    leaf: Any = None


def node(op: str, *args: Node) -> Node:
    return Node(op, args)


def number(value: Fraction | int) -> Node:
    return Node("number", leaf=Fraction(value))


def symbol(name: str) -> Node:
    return Node("symbol", leaf=name)


def numeral(text: str) -> Fraction:
    """The exact value of a decimal such as "-1.5e3". Its exponent is checked before use."""
    exponent = text.lower().partition("e")[2]
    if exponent and abs(int(exponent)) > MAX_POWER_OF_TEN:
        raise Unreadable(TOO_BIG)
    return Fraction(text)


def walk(tree: Node) -> Iterator[Node]:
    pending = [tree]
    while pending:
        yield (current := pending.pop())
        pending.extend(current.args)


def symbols_in(tree: Node) -> frozenset[str]:
    return frozenset(part.leaf for part in walk(tree) if part.op == "symbol")


def with_euler(tree: Node) -> Node:
    """The tree with the symbol e taken for Euler's number."""
    if tree == symbol("e"):
        return node("exp", number(1))
    if tree.op == "pow" and tree.args[0] == symbol("e"):
        return node("exp", with_euler(tree.args[1]))
    return tree._replace(args=tuple(map(with_euler, tree.args)))


def within_limits(tree: Node) -> Node:
    level, size = [tree], 0
    for _ in range(MAX_DEPTH + 1):
        size += len(level)
        if size > 2 * MAX_CHARACTERS:
            raise Unreadable(TOO_LONG)
        level = [arg for part in level for arg in part.args]
        if not level:
            return tree
    raise Unreadable(TOO_DEEP)
