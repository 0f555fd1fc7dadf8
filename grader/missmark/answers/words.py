"""What a run of letters means: a symbol, a function, or several of them written together."""

import re
from dataclasses import dataclass
from functools import cached_property

from .limits import Unreadable
from .spelling import GREEK, symbol_name
from .tree import INVERSES, UNARY

_NAMES = {name: name for name in (*UNARY, "sqrt", "cbrt", "log10", "log2", "max", "min")}
_NAMES |= {"ln": "log", "ceil": "ceiling", "sgn": "sign", "cosec": "csc"}
_NAMES |= {"arc" + name[1:]: name for name in INVERSES}
# These could as well be symbols, so they are functions only before a bracket.
_CALLED_NAMES = {
    **dict.fromkeys(("binomial", "binom", "comb", "combin", "choose"), "binomial"),
    **dict.fromkeys(("rational", "fraction"), "div"),
    **{"pow": "pow", "power": "pow", "root": "root", "fact": "factorial", "fabs": "abs"},
    **{"maximum": "max", "minimum": "min", "absolute": "abs", "square": "square"},
}
FUNCTIONS = {
    spelling: function
    for name, function in (_NAMES | _CALLED_NAMES).items()
    for spelling in (name, name.capitalize(), name.upper())
}
_NOT_FINITE = {"nan", "inf", "infinity", "oo", "zoo"}
_LONGEST_PRODUCT = 40

Piece = tuple[str, str]  # a terminal of the grammar, and its text


@dataclass(frozen=True)
class Vocabulary:
    """The symbols to expect.

    A closed vocabulary is a problem's: it refuses other symbols, and can therefore afford looser
    spellings of its own. An open one takes any other word for a new symbol.
    """

    symbols: frozenset[str] = frozenset()
    closed: bool = True
    splits: bool = True  # off for keys, where "cost" is one symbol and not cos t

    @cached_property
    def spellings(self) -> dict[str, str]:
        loose, exact = {}, {}
        for name in sorted(self.symbols):
            exact[name] = exact[symbol_name(name)] = name
            stem, subscript = _stem_and_subscript(symbol_name(name))
            stems = ("lam", "lambda") if self.closed and stem in ("lam", "lambda") else (stem,)
            for stem in stems:
                if not subscript:
                    loose[stem] = name
                    continue
                loose[f"{stem}_{{{subscript}}}"] = name
                if self.closed or stem == "lambda":
                    loose[f"{stem}_{subscript}"] = loose[stem + subscript] = name
        spellings = loose | exact
        if "lambda" in spellings:
            spellings["lambda_"] = spellings["lambda"]
        return spellings

    @property
    def has_euler(self) -> bool:
        """Whether e is Euler's number. In a key, that depends on how it is used."""
        return self.splits and "e" not in self.spellings

    def pieces(self, word: str, following: str) -> list[Piece]:
        """The tokens in a word, given the character that follows it."""
        whole = symbol_name(word) if "_" in word else word
        if whole in FUNCTIONS and following == "(":
            return [("FUNCTION", FUNCTIONS[whole])]
        if whole in self.spellings:
            return [("SYMBOL", self.spellings[whole])]
        if whole == "e":
            return [("SYMBOL", whole)]
        if whole in ("gamma", "Gamma") and following == "(":
            return [("FUNCTION", "gamma")]
        if whole.lower() in _NOT_FINITE:
            raise Unreadable(f"“{whole}” is not a finite number. Check for a division by zero.")
        if piece := self._piece(word, following):
            return [piece]
        if self.splits and whole not in GREEK.values():
            found = self._split(word, following) if len(word) <= _LONGEST_PRODUCT else None
            if found:
                return found
        if self.closed:
            raise Unreadable(self.foreign(whole, called=following == "("))
        return [("SYMBOL", whole)]

    def foreign(self, name: str, called: bool = False) -> str:
        name = name[:40]
        if called and len(name) > 2:
            return (
                f"“{name}” is not a function that can be typed in an answer. Those include sqrt, "
                "abs, ln, exp, min, max, floor and ceil."
            )
        if not self.symbols:
            return f"“{name}” is not part of a number. Use digits, as in 7.61, 83/9 or sqrt(41.3)."
        message = (
            f"“{name}” is not a symbol of this problem. Use {', '.join(sorted(self.symbols))}."
        )
        if name.lower() in {spelling.lower() for spelling in self.spellings}:
            message += " Capitals matter."
        return message

    def _piece(self, text: str, following: str) -> Piece | None:
        if text in self.spellings:
            return "SYMBOL", self.spellings[text]
        if text in _NAMES or (text in FUNCTIONS and following in ("(", "{", "[")):
            return "FUNCTION", FUNCTIONS[text]
        if text == "pi":
            return "PI", text
        if text == "e" and following == "^":
            return "SYMBOL", text
        return None

    def _split(self, word: str, following: str) -> list[Piece] | None:
        """Splits a word into known pieces, longest first. A digit is one only after a function."""
        tails: dict[int, list[Piece]] = {len(word): []}
        for start in reversed(range(len(word))):
            for end in sorted(tails, reverse=True):
                text, tail = word[start:end], tails[end]
                piece = self._piece(text, word[end : end + 1] or following)
                if text.isdigit() and start:
                    piece = "NUMBER", text
                if piece and (not tail or tail[0][0] != "NUMBER" or piece[0] == "FUNCTION"):
                    tails[start] = [piece, *tail]
                    break
        return tails.get(0)


def _stem_and_subscript(name: str) -> tuple[str, str]:
    parts = re.fullmatch(r"([A-Za-z]+?)(?:_(\w+)|(\d+|hat|bar))", name)
    return (parts[1], parts[2] or parts[3]) if parts else (name, "")
