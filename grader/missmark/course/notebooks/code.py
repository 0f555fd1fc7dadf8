"""What a cell's code imports, binds and uses, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterator

_MAGIC = re.compile(r"^(\s*)[%!].*$", re.MULTILINE)
_OWN_SCOPE = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SYMBOL_MAKERS = {"symbols", "Symbol"}
LONGEST = 200_000  # characters; a longer cell is data


def parse_code(source: str) -> ast.Module:
    """Parse a cell. Code that can't be parsed counts as empty."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(_MAGIC.sub(r"\1pass", source) if len(source) < LONGEST else "")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.parse("")


def imports(source: str) -> Iterator[str]:
    """The modules that it imports, with `a.b` for `from a import b`, since b may be one."""
    for node in ast.walk(parse_code(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _global_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*_OWN_SCOPE, ast.Lambda, ast.comprehension)):
            pending += ast.iter_child_nodes(node)


def _bound(tree: ast.AST) -> set[str]:
    names = set()
    for node in _global_nodes(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, _OWN_SCOPE):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


def bound(source: str) -> set[str]:
    """The global names that it sets, with "*" for a star import."""
    return _bound(parse_code(source))


def _used(tree: ast.AST) -> set[str]:
    """The global names that it reads, itself or through the functions that it defines."""
    if isinstance(tree, ast.Name):
        return {tree.id} if isinstance(tree.ctx, ast.Load) else set()
    names = set().union(*map(_used, ast.iter_child_nodes(tree)))
    if isinstance(tree, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        body = tree.body if isinstance(tree.body, list) else [tree.body]
        declared = {name for n in ast.walk(tree) if isinstance(n, ast.Global) for name in n.names}
        local = {node.arg for node in ast.walk(tree.args) if isinstance(node, ast.arg)}
        return names - (local.union(*map(_bound, body)) - declared) | _used(tree.args)
    return names.difference(*(_bound(each.target) for each in getattr(tree, "generators", ())))


def statements(source: str) -> Iterator[tuple[set[str], set[str], bool]]:
    """Each statement's used names, its set names, and whether it sets them to SymPy symbols."""
    for node in parse_code(source).body:
        if isinstance(node, ast.ImportFrom):
            makes_symbols = node.module == "sympy.abc"
        else:
            calls = [n.func for n in _global_nodes(node) if isinstance(n, ast.Call)]
            called = {getattr(call, "attr", getattr(call, "id", "")) for call in calls}
            makes_symbols = isinstance(node, ast.Assign) and bool(called & _SYMBOL_MAKERS)
        yield _used(node), _bound(node), makes_symbols
