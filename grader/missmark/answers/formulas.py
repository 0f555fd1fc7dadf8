"""Parts whose answer is a formula."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from .constants import check_constants
from .grammar import parse
from .keys import key_tree
from .labels import split_label
from .limits import Unreadable
from .sampling import same_function
from .slips import Slip
from .spelling import symbol_name
from .symbolic import to_sympy
from .tree import Node, node, symbol, symbols_in
from .typeset import latex
from .wire import tree_of
from .words import Vocabulary


@dataclass(frozen=True)
class FormulaReading:
    tree: Node

    @cached_property
    def value(self) -> Any:
        return to_sympy(self.tree)

    @property
    def latex(self) -> str:
        return "" if self.tree.op == "number" else latex(self.tree)


@dataclass(frozen=True)
class FormulaFormat:
    """Reads and judges a formula in real symbols, which may be `positive` or `integer`."""

    symbols: tuple[str, ...]
    positive: tuple[str, ...] = ()
    integer: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field in ("symbols", "positive", "integer"):
            object.__setattr__(self, field, tuple(getattr(self, field)))

    def read(self, data: Any) -> FormulaReading:
        return FormulaReading(read_formula(data, vocabulary_of(frozenset(self.symbols), True)))

    def matches(self, reading: FormulaReading, key: Any) -> bool:
        return self._same(reading.tree, key_tree(key))

    def confusable(self, key: Any, other: Any) -> bool:
        return self._same(key_tree(other), key_tree(key))

    def diagnose(self, reading: FormulaReading, key: Any) -> Slip | None:
        if self.matches(reading, key):
            return None
        if self._same(node("neg", reading.tree), key_tree(key)):
            return Slip("sign-flip", "This is the negative of the right formula. Check your signs.")
        if symbols_in(key_tree(key)) - symbols_in(reading.tree):
            return Slip("missing-symbol", "The answer depends on a symbol that yours leaves out.")
        return None

    def rewritten(self, reading: FormulaReading, relations: Mapping[str, str]) -> FormulaReading:
        """Replaces each named symbol by the formula that it is known to equal."""

        def replaced(tree: Node) -> Node:
            if tree.op == "symbol" and tree.leaf in relations:
                return self.read(relations[tree.leaf]).tree
            return tree._replace(args=tuple(map(replaced, tree.args)))

        return FormulaReading(replaced(reading.tree))

    def _same(self, answer: Node, key: Node) -> bool:
        return same_function(answer, key, frozenset(self.positive), frozenset(self.integer))


vocabulary_of = lru_cache(maxsize=256)(Vocabulary)


def read_formula(data: Any, vocabulary: Vocabulary) -> Node:
    if not isinstance(data, str):
        return check_constants(renamed(tree_of(data), vocabulary))
    label, text = split_label(data)
    tree = parse(text, vocabulary)
    if label and vocabulary.spellings.get(label, label) in symbols_in(tree):
        raise Unreadable(f"{label} is on both sides. Give only the expression, not an equation.")
    return check_constants(tree)


def renamed(tree: Node, vocabulary: Vocabulary) -> Node:
    """Gives the vocabulary's names to the symbols that SymPy objects brought."""
    if tree.op != "symbol":
        return tree._replace(args=tuple(renamed(arg, vocabulary) for arg in tree.args))
    name = symbol_name(tree.leaf)
    if name not in vocabulary.spellings and vocabulary.closed:
        raise Unreadable(vocabulary.foreign(name))
    return symbol(vocabulary.spellings.get(name, name))
