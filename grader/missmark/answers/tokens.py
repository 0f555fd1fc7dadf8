"""Plain text to the grammar's tokens. Every character is either used or refused."""

import re

from .limits import MAX_CHARACTERS, MAX_DEPTH, TOO_DEEP, TOO_LONG, Unreadable
from .words import FUNCTIONS, Piece, Vocabulary

GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)"
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_DECIMAL = r"(?:\d+(?:_\d{3})*\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"({_DECIMAL})({_EXPONENT})", re.ASCII)
_GROUPED_NUMBER = re.compile(
    rf"((?:{GROUPED}|[1-9]\d{{0,2}}(?: \d{{3}})+(?![\d/]))(?:\.\d*)?)({_EXPONENT})", re.ASCII
)
_ZERO_GROUP = re.compile(r"\d+,0\d\d")
_LOG_BASE = re.compile(r"\\?log_(?:\{(\w+)\}|(\d+|[A-Za-z]))", re.ASCII)
_COMMAND = re.compile(r"\\(?:frac|binom|sqrt ?\[)")
_WORD = re.compile(r"(\\|(?:np|numpy|math|sp|sym|sympy)\.)?([A-Za-z](?:_\{\w+\}|\w)*)", re.ASCII)
_CODE = re.compile(r"[\w)\]]\.[A-Za-z_]|__|['\"]")
_EXTREME_OF_LIST = re.compile(r"(max|min)\(\[([^][]*)\]\)")
_MIXED_NUMBER = re.compile(r"(?<![\w.^])\d+ ?\\frac ?\{\d+\} ?\{\d+\}")

_COMMANDS = {"f": "_FRAC", "b": "_BINOM", "s": "_NTH_ROOT"}
_SIGNS = {"+": "_PLUS", "-": "_MINUS", "*": "_TIMES", "/": "_OVER", "^": "_POWER"}
_SIGNS |= {"!": "_BANG", "%": "_PERCENT", ",": "_COMMA"}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_ENDS_A_VALUE = {"NUMBER", "SYMBOL", "PI", "_CLOSE", "_BAR_CLOSE", "_BANG", "_PERCENT"}
_SEVERAL_ARGUMENTS = {"max", "min", "binomial", "log", "root", "pow", "div"}

_UNBALANCED = "The brackets or | bars do not pair up. Check that each one opened is closed."
_PYTHON = "That looks like Python code, which is not run here. Give the value or the formula."
_SIDE_BY_SIDE = (
    "Two numbers stand side by side. Put an operator between them: 3 1/2 is typed 3 + 1/2."
)
_COMMA = (
    "That comma could mean several things. Give one value, with a point for decimals (7.61) "
    "and commas only between thousands (7,610)."
)


def tokens(text: str, vocabulary: Vocabulary) -> list[Piece]:
    text = _EXTREME_OF_LIST.sub(r"\1(\2)", text)
    if "//" in text:
        raise Unreadable("Type one / to divide, or floor(a/b) to divide and round down.")
    if _MIXED_NUMBER.search(text):
        raise Unreadable("Put + or * between a whole number and a fraction, to say which you mean.")
    return _Scanner(text, vocabulary).scan()


class _Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary = text, vocabulary
        self.at = 0
        self.found: list[Piece] = []
        # For each open bracket: its closer, and whether commas in it separate arguments.
        self.open: list[tuple[str, bool]] = []

    def scan(self) -> list[Piece]:
        while self.at < len(self.text):
            if self.text[self.at] == " ":
                self.at += 1
            elif not (self.number() or self.command() or self.word()):
                self.sign()
            if len(self.found) > MAX_CHARACTERS:  # ½ is five tokens
                raise Unreadable(TOO_LONG)
        if self.open:
            raise Unreadable(_UNBALANCED)
        return self.found

    @property
    def last(self) -> Piece:
        return self.found[-1] if self.found else ("", "")

    @property
    def in_arguments(self) -> bool:
        return bool(self.open) and self.open[-1][1]

    def number(self) -> bool:
        # max(1,200) compares two numbers, but no argument is written 000.
        separates = self.in_arguments and not _ZERO_GROUP.match(self.text, self.at)
        grouping = not separates and self.last[0] != "_POWER"
        grouped = _GROUPED_NUMBER.match(self.text, self.at) if grouping else None
        if not (match := grouped or _NUMBER.match(self.text, self.at)):
            return False
        if self.last[0] in ("NUMBER", "_PERCENT") and not self.after_function_name():
            raise Unreadable(_SIDE_BY_SIDE)
        end = 1 if self.is_symbol_e(match[1], match[2]) else 0
        self.found.append(("NUMBER", re.sub("[ ,_]", "", match[end])))
        self.at = match.end(end)
        return True

    def after_function_name(self) -> bool:
        """Whether the last number was part of one, as in sin^2 3x and log_2 8."""
        kinds = [kind for kind, _ in self.found[-3:-1]]
        return kinds == ["FUNCTION", "_POWER"] or kinds[-1:] == ["_LOG_BASE"]

    def is_symbol_e(self, digits: str, exponent: str) -> bool:
        """Whether a seeming exponent is the problem's symbol, so that 2e1 is twice e1."""
        known = self.vocabulary.spellings
        signed = exponent[1:2] in ("+", "-")
        return exponent in known or (signed and exponent[0] in known and digits != "1")

    def command(self) -> bool:
        if base := _LOG_BASE.match(self.text, self.at):
            name = base[1] or base[2]
            if name == "e":
                self.found.append(("FUNCTION", "log"))
            else:
                self.found.append(("_LOG_BASE", base[0]))
                self.found += (
                    [("NUMBER", name)] if name.isdigit() else self.vocabulary.pieces(name, "")
                )
            self.at = base.end()
        elif command := _COMMAND.match(self.text, self.at):
            self.found.append((_COMMANDS[command[0][1]], command[0]))
            if command[0].endswith("["):
                self.push("[")
            self.at = command.end()
        else:
            return False
        return True

    def word(self) -> bool:
        if not (match := _WORD.match(self.text, self.at)):
            return False
        prefix, word = match.groups("")
        if (
            "." in prefix
            and word not in FUNCTIONS
            and word != "pi"
            or _CODE.match(self.text, match.end() - 1)
        ):
            raise Unreadable(_PYTHON)
        following = self.text[match.end() : match.end() + 2].strip()[:1]
        if prefix == "\\" and not word.startswith(tuple(FUNCTIONS)):
            raise Unreadable(f"The LaTeX command \\{word[:20]} cannot be used in an answer.")
        if prefix == "\\" and word.startswith("sqrt") and word[4:].isdigit() and len(word) > 5:
            raise Unreadable("Put braces round what is under the root, as in \\sqrt{10}.")
        if (name := word.rstrip("0123456789")) in FUNCTIONS and self.text[match.end() :][:1] == ".":
            word = name  # sqrt10.4
        for kind, text in self.vocabulary.pieces(word, following):
            self.found.append(
                ("ROOT" if kind == "FUNCTION" and text in ("sqrt", "cbrt") else kind, text)
            )
        self.at = match.start(2) + len(word)
        return True

    def sign(self) -> None:
        sign = self.text[self.at]
        closes = bool(self.open) and self.open[-1][0] == sign
        if closes and (sign != "|" or self.last[0] in _ENDS_A_VALUE):
            self.open.pop()
            kind = "_BAR_CLOSE" if sign == "|" else "_CLOSE"
        elif sign in _CLOSERS:
            self.push(sign)
            kind = "_BAR_OPEN" if sign == "|" else "_OPEN"
        elif sign in _SIGNS:
            kind = _SIGNS[sign]
            if sign == "," and not self.in_arguments:
                unclosed = self.open and self.open[-1][0] not in self.text[self.at :]
                raise Unreadable(_UNBALANCED if unclosed else _COMMA)
            if sign in "!%" and self.last[0] == kind:
                raise Unreadable(f"“{sign * 2}” cannot be read. Use a single {sign}.")
        else:
            raise Unreadable(self.refusal(sign))
        self.found.append((kind, sign))
        self.at += 1

    def push(self, bracket: str) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        kind, name = self.last
        self.open.append((_CLOSERS[bracket], kind == "FUNCTION" and name in _SEVERAL_ARGUMENTS))

    def refusal(self, sign: str) -> str:
        if sign in ")]}":
            return _UNBALANCED
        if sign in "=<>≤≥≠":
            return "Give only the final value or expression, not an equation or an inequality."
        if _CODE.search(self.text):
            return _PYTHON
        shown = f"“{sign}”" if sign.isprintable() else f"The character U+{ord(sign):04X}"
        return f"{shown} cannot be read there. Use numbers, brackets and + - * / ^."
