"""The grammar of an expression, and the tree that each rule builds."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken, v_args
from lark.lexer import Lexer

from .limits import Unreadable
from .tokens import tokens
from .tree import ARITY, INVERSES, Node, node, number, numeral, symbol, with_euler, within_limits
from .words import Piece, Vocabulary

# Writing side by side binds as * does, so 1/2x is x/2. Without brackets a function takes the
# numbers and symbols that follow it (ln 2x), and a root takes only the first (√2x).
_GRAMMAR = """
?sum: product | sum _PLUS product -> add | sum _MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product _OVER signed -> divide
        | product factor -> multiply
?signed: factor | _MINUS signed -> negate | _PLUS signed
?factor: simple | compound | unbracketed

?simple: leaf | leaf _POWER signed -> power
?leaf: atom | leaf _BANG -> factorial | leaf _PERCENT -> percent
?atom: NUMBER -> number | SYMBOL -> symbol | PI -> pi

?compound: closed | closed _POWER signed -> power
?closed: group | structure | closed _BANG -> factorial | closed _PERCENT -> percent
?group: _OPEN sum _CLOSE
?structure: _BAR_OPEN sum _BAR_CLOSE -> absolute
          | _FRAC (group | atom) (group | atom) -> divide
          | _BINOM group group -> binomial
          | _NTH_ROOT sum _CLOSE (group | atom) -> nth_root
          | function _OPEN sum (_COMMA sum)* _CLOSE -> call
          | ROOT group -> root

?unbracketed: function (run | operand) -> call | ROOT (simple | operand) -> root
?operand: structure | structure _POWER signed -> power | unbracketed
?run: simple | run simple -> multiply
function: FUNCTION | FUNCTION _POWER order | _LOG_BASE atom -> log_base
?order: atom | group | _MINUS atom -> negate

%declare NUMBER SYMBOL PI FUNCTION ROOT _PLUS _MINUS _TIMES _OVER _POWER _BANG _PERCENT
%declare _COMMA _OPEN _CLOSE _BAR_OPEN _BAR_CLOSE _FRAC _BINOM _NTH_ROOT _LOG_BASE
"""


def parse(text: str, vocabulary: Vocabulary) -> Node:
    """The tree of plain text (see `spelling.plain`), or Unreadable."""
    pieces: Any = tokens(text, vocabulary)
    if not pieces:
        raise Unreadable("The answer is empty.")
    try:
        tree: Any = _parser().parse(pieces)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable(f"Something is missing after “{pieces[-1][1][:20]}”.") from None
        raise Unreadable(
            f"“{error.token[:20]}” is out of place. Check for a missing value or an extra sign."
        ) from None
    tree = within_limits(tree)
    return with_euler(tree) if ("SYMBOL", "e") in pieces and vocabulary.has_euler else tree


class _Scanned(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, pieces: list[Piece]) -> Iterator[Token]:  # type: ignore[override]
        return (Token(kind, text) for kind, text in pieces)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer=_Scanned, transformer=_Builder())


def _chain(op: str, left: Node, right: Node) -> Node:
    return node(op, *(left.args if left.op == op else [left]), right)


def _root(radicand: Node, degree: Node) -> Node:
    odd = degree.op == "number" and degree.leaf % 2 == 1
    if odd and radicand.op == "neg" and radicand.args[0].op == "number":
        return node("neg", _root(radicand.args[0], degree))
    if degree.op == "number" and degree.leaf:
        return node("pow", radicand, number(1 / degree.leaf))
    return node("pow", radicand, node("div", number(1), degree))


def _applied(name: str, args: tuple[Node, ...]) -> Node:
    match name, args:
        case "log", (value, base):
            return node("div", node("log", value), node("log", base))
        case "log10" | "log2", (value,):
            return _applied("log", (value, number(int(name[3:]))))
        case "square", (value,):
            return node("pow", value, number(2))
        case "root", (value, degree):
            return _root(value, degree)
        case "gamma", (value,):
            return node("factorial", node("add", value, node("neg", number(1))))
    # max(1,200) may have been meant as one number, and is never the larger of one.
    if len(args) == ARITY.get(name, 0) or (name in ("max", "min") and len(args) > 1):
        return node(name, *args)
    raise Unreadable(f"{name}(...) has the wrong number of values between its brackets.")


Function = tuple[str, Node | None, tuple[Node, ...]]  # name, power, and arguments after the first


@v_args(inline=True)
class _Builder(Transformer):
    def number(self, text: str) -> Node:
        return number(numeral(str(text)))

    def symbol(self, name: str) -> Node:
        return symbol(str(name))

    def pi(self, _: str) -> Node:
        return node("pi")

    def add(self, left: Node, right: Node) -> Node:
        return _chain("add", left, right)

    def subtract(self, left: Node, right: Node) -> Node:
        return _chain("add", left, node("neg", right))

    def multiply(self, left: Node, right: Node) -> Node:
        return _chain("mul", left, right)

    def divide(self, left: Node, right: Node) -> Node:
        return node("div", left, right)

    def negate(self, value: Node) -> Node:
        return node("neg", value)

    def power(self, base: Node, exponent: Node) -> Node:
        return node("pow", base, exponent)

    def factorial(self, value: Node) -> Node:
        return node("factorial", value)

    def percent(self, value: Node) -> Node:
        return node("percent", value)

    def absolute(self, value: Node) -> Node:
        return node("abs", value)

    def binomial(self, top: Node, bottom: Node) -> Node:
        return node("binomial", top, bottom)

    def root(self, name: str, radicand: Node) -> Node:
        return _root(radicand, number(Fraction(2 if name == "sqrt" else 3)))

    def nth_root(self, degree: Node, radicand: Node) -> Node:
        return _root(radicand, degree)

    def function(self, name: str, power: Node | None = None) -> Function:
        if power is not None and power.op == "neg":
            if power.args[0] != number(1) or f"a{name}" not in INVERSES:
                raise Unreadable(f"Put a negative power after the brackets: {name}(x)^-2.")
            return f"a{name}", None, ()
        return str(name), power, ()

    def log_base(self, base: Node) -> Function:
        return "log", None, (base,)

    def call(self, function: Function, *args: Node) -> Node:
        name, power, further = function
        value = _applied(name, args + further)
        return value if power is None else node("pow", value, power)
