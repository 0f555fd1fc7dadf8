"""Reads an author's keys. One that cannot be read is an error, never a student's fault."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from .constants import check_constants, real_value
from .encoding import to_data
from .grammar import parse
from .limits import Unreadable
from .spelling import plain
from .tree import Node, symbol, symbols_in, walk, with_euler
from .wire import tree_of
from .words import Vocabulary

_ANY_SYMBOLS = Vocabulary(closed=False, splits=False)


def key_tree(key: Any) -> Node:
    return _tree(key) if isinstance(key, str | sympy.Basic) else _tree.__wrapped__(key)


def key_number(key: Any) -> Fraction:
    if type(key) is Fraction:
        return key
    if type(key) is int:
        return Fraction(key)
    if isinstance(key, sympy.Rational):
        return Fraction(key.p, key.q)
    return _number(key) if isinstance(key, str | sympy.Basic) else _number.__wrapped__(key)


@lru_cache(maxsize=4096, typed=True)
def _tree(key: Any) -> Node:
    try:
        data = to_data(key)
        if not isinstance(data, str):
            return check_constants(tree_of(data))
        tree = parse(plain(data), _ANY_SYMBOLS)
        return check_constants(tree if _has_symbol_e(tree) else with_euler(tree))
    except Unreadable as refusal:
        raise ValueError(f"The key cannot be read. {refusal}") from None


def _has_symbol_e(tree: Node) -> bool:
    """Whether a key uses e as a symbol, as in e + 1 and e^2, and not only as in e^x."""
    parts, e = list(walk(tree)), symbol("e")
    powers = [p for p in parts if p.op == "pow" and p.args[0] == e and symbols_in(p.args[1])]
    return parts.count(e) > len(powers)


@lru_cache(maxsize=4096, typed=True)
def _number(key: Any) -> Fraction:
    if isinstance(key, sympy.Expr) and key.has(sympy.erf, sympy.erfc, sympy.erfinv):
        key = key.evalf(40)  # as sympy.stats gives them; no student can type these
    tree = with_euler(key_tree(key)) if isinstance(key, str) else key_tree(key)
    if names := symbols_in(tree):
        raise ValueError(f"The key is not a number: it holds {', '.join(sorted(names))}.")
    try:
        return real_value(tree)
    except Unreadable as refusal:
        raise ValueError(f"The key cannot be read. {refusal}") from None
