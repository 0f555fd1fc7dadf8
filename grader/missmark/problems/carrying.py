"""Making each cell of a lesson stand alone, by copying in the earlier lines that it relies on.

A lesson is written to be run from the top. A student runs its cells in any order, and skips some.
"""

import ast
import builtins
from dataclasses import dataclass
from symtable import SymbolTable, symtable

SHOWING = {"show", "show_table", "display", "print", "explore"}


@dataclass(frozen=True)
class Statement:
    text: str
    sets: set[str]
    changes: set[str]  # names whose objects it alters in place
    uses: set[str]


def standing_alone(cells: list[str]) -> list[str]:
    """The same code cells, each needing only the first to have been run."""
    alone = cells[:1]
    given = {"display", *dir(builtins)}.union(*(each.sets for each in _statements("".join(alone))))
    earlier: list[Statement] = []
    for source in cells[1:]:
        needed: set[str] = set()
        carried: list[str] = []
        for statement in reversed(_statements(source)):
            needed = needed - statement.sets | statement.uses - given
        for statement in reversed(earlier):
            if needed & (statement.sets | statement.changes):
                carried.insert(0, statement.text)
                needed = needed - statement.sets | statement.uses - given
        earlier += _statements(source, quietly=True)
        title, _, body = source.partition("\n") if source.startswith("#") else ("", "", source)
        alone.append("\n".join([title, *carried, "", body]).strip() if carried else source)
    return alone


def _statements(source: str, *, quietly: bool = False) -> list[Statement]:
    """A cell's statements. `quietly` leaves out the steps of a loop that only show something."""
    lines, found = source.split("\n"), []
    try:
        nodes = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, such as %time, is left as it is
        return []
    for node in nodes:
        numbers = set(_line_numbers(node))
        if quietly and isinstance(node, ast.For) and not all(map(_only_shows, node.body)):
            numbers.difference_update(*map(_line_numbers, filter(_only_shows, node.body)))
        found.append(_statement("\n".join(lines[number - 1] for number in sorted(numbers))))
    return found


def _line_numbers(node: ast.stmt) -> range:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or node.lineno) + 1)


def _only_shows(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in SHOWING
    return False


def _statement(text: str) -> Statement:
    tree, table = ast.parse(text), symtable(text, "cell", "exec")
    sets = {each.get_name() for each in table.get_symbols() if each.is_local()}
    changes, uses = set(), _globals_read(table)
    for node in ast.walk(tree):
        match node:
            case (
                ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Call(ast.Attribute(ast.Name(name), "append"))
            ):
                changes.add(name)
    # A loop reads the names that it has just set, where `x = x + 1` reads an earlier one.
    return Statement(text, sets, changes, uses if _is_assignment(tree) else uses - sets)


def _is_assignment(tree: ast.Module) -> bool:
    return isinstance(tree.body[0], ast.Assign)


def _globals_read(table: SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(_globals_read, table.get_children()))
