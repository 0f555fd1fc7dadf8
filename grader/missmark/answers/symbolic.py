"""Trees to and from SymPy, whose automatic evaluation is only let loose on tame expressions."""

from fractions import Fraction
from typing import Any

import sympy

from .limits import MAX_CHARACTERS, MAX_DEPTH, TOO_BIG, TOO_DEEP, TOO_LONG, Unreadable
from .tree import UNARY, Node, node, number, numeral, symbol, symbols_in, walk

_CLASSES = {name: getattr(sympy, name) for name in (*UNARY, "binomial") if name != "abs"}
_CLASSES |= {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow}
_CLASSES |= {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min}
_OPS = {cls: op for op, cls in _CLASSES.items()}
_RATIONAL_OPS = {"number", "symbol", "add", "neg", "mul", "div", "percent"}


def from_sympy(expression: Any) -> Node:
    """The expression's tree. Symbols keep only their names, and a Float is its shown decimal."""
    budget = iter(range(MAX_CHARACTERS))

    def convert(part: Any, depth: int) -> Node:
        if next(budget, None) is None:
            raise Unreadable(TOO_LONG)
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if isinstance(part, sympy.Symbol):
            return symbol(part.name)
        if isinstance(part, sympy.Rational):
            return number(Fraction(part.p, part.q))
        if isinstance(part, sympy.Float):
            if abs(part._mpf_[2]) > 10**4:
                raise Unreadable(TOO_BIG)
            return number(numeral(str(part)))
        if part is sympy.pi:
            return node("pi")
        if part is sympy.E:
            return node("exp", number(1))
        if isinstance(part, sympy.re | sympy.im) and part.args[0].is_Symbol:  # ours are real
            return symbol(part.args[0].name) if isinstance(part, sympy.re) else number(0)
        if type(part) not in _OPS and not isinstance(part, sympy.gamma):
            raise Unreadable(
                f"SymPy's {type(part).__name__[:40]} cannot be marked. "
                "Give a finite, real expression built from the usual functions."
            )
        args = [convert(arg, depth + 1) for arg in part.args]
        if isinstance(part, sympy.gamma):
            return node("factorial", node("add", args[0], number(-1)))
        if isinstance(part, sympy.log) and len(args) == 2:
            return node("div", node("log", args[0]), node("log", args[1]))
        return node(_OPS[type(part)], *args)

    return convert(expression, 0)


def to_sympy(tree: Node) -> Any:
    """The tree in SymPy, with plain Symbols. What is not tame is left unevaluated."""
    return _built(tree, is_tame(tree))


def is_tame(tree: Node) -> bool:
    """Whether it is small, with modest powers, few functions and no large number to factorise."""
    parts = list(walk(tree))
    hard = [part for part in parts if part.op not in _RATIONAL_OPS and not _is_whole_power(part)]
    return (
        len(parts) <= 100
        and len(hard) <= 4
        and _digits(tree) <= 20_000
        and all(_digits(part) <= 60 and _is_shallow(part) for part in hard)
    )


def confirms(a: Node, b: Node) -> bool:
    """Whether SymPy cancels the two without expanding or simplifying anything."""
    return is_tame(a) and is_tame(b) and sympy.signsimp(to_sympy(a) - to_sympy(b)) == 0


def _is_whole_power(part: Node) -> bool:
    return part.op == "pow" and _literal(part.args[1], whole=True) is not None


def _literal(part: Node, whole: bool = False) -> Fraction | None:
    """The size of a number written as 2, -2, 0.5 or 1/2."""
    size = part.leaf if part.op == "number" else None
    if part.op == "neg":
        size = _literal(part.args[0])
    elif part.op == "div":
        top, bottom = map(_literal, part.args)
        size = top / bottom if top and bottom else None
    return None if size is None or (whole and size.denominator != 1) else abs(size)


def _is_shallow(part: Node) -> bool:
    """Whether a function's arguments are plain: SymPy can work without end at irrational ones."""
    if part.op in ("factorial", "binomial"):
        return all(arg.op == "symbol" or (_literal(arg, True) or 99) < 50 for arg in part.args)
    return all(
        inner.op in _RATIONAL_OPS
        or _is_whole_power(inner)
        or (inner.op == "log" and bool(symbols_in(inner)))
        for arg in part.args
        for inner in walk(arg)
    )


def _digits(part: Node) -> float:
    """A bound on the digits of any number that evaluation could produce."""
    if part.op == "number":
        return (part.leaf.numerator.bit_length() + part.leaf.denominator.bit_length()) * 0.31
    inner = [_digits(arg) for arg in part.args]
    if part.op == "pow" and (exponent := _literal(part.args[1])) is not None:
        return inner[0] * min(max(exponent.numerator, exponent.denominator), 10**6)
    if part.op in ("pow", "exp"):
        reach = max((abs(p.leaf) for p in walk(part.args[-1]) if p.op == "number"), default=1)
        return sum(inner) * float(min(max(reach, 1), 10**6)) * max(inner[-1], 1)
    return sum(inner) or 0.3


def _built(part: Node, evaluate: bool) -> Any:
    args = [_built(arg, evaluate) for arg in part.args]
    match part.op:
        case "number":
            return sympy.Rational(part.leaf.numerator, part.leaf.denominator)
        case "symbol":
            return sympy.Symbol(part.leaf)
        case "pi":
            return sympy.pi
        case "neg":
            return sympy.Mul(-1, args[0], evaluate=evaluate)
        case "percent":
            return sympy.Mul(sympy.Rational(1, 100), args[0], evaluate=evaluate)
        case "div":
            return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=evaluate), evaluate=evaluate)
        case "max" | "min" | "abs":  # slow even when tame, and of no use with plain Symbols
            evaluate = all(arg.is_Rational for arg in args)
    return _CLASSES[part.op](*args, evaluate=evaluate)
