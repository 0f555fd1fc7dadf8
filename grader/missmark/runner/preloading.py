"""Imports libraries ahead of time, and keeps them out of sight until a notebook imports them.

Importing one then brings back just what importing it would have loaded, so `sys.modules` and a
package's attributes look as they would in a new kernel.
"""

import builtins
import importlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

# Every load passes through this. A finder would also be asked about modules that nobody imports.
_machinery: Any = importlib._bootstrap
_load, _import = _machinery._find_and_load, builtins.__import__


class _Hidden(NamedTuple):
    module: ModuleType
    brings: tuple[str, ...]
    package: dict[str, Any] | None  # the attributes that it was taken out of, if it was


class Preloader:
    def __init__(self) -> None:
        self._always = set(sys.modules)
        self._needs: dict[str, set[str]] = defaultdict(set)
        self._loading: list[str] = []
        self._asked_for: set[str] = set()
        self._hidden: dict[str, _Hidden] = {}

    def find(self, name: str) -> ModuleType | None:
        """A loaded module, without bringing it into sight."""
        return self._hidden[name].module if name in self._hidden else sys.modules.get(name)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Bring everything into sight, and afterwards hide it and whatever else was imported."""
        self._reveal(list(self._hidden))
        _machinery._find_and_load, builtins.__import__ = self._record_load, self._record_import
        yield
        _machinery._find_and_load, builtins.__import__ = self._load_or_reveal, _import
        self._hide()

    @contextmanager
    def on_behalf_of(self, name: str) -> Iterator[None]:
        """Tie what is imported within this to the module `name`, to come back with it."""
        self._loading.append(name)
        try:
            yield
        finally:
            self._loading.pop()

    def _note(self, *names: str) -> None:
        if self._loading:
            self._needs[self._loading[-1]].update(names)

    def _record_load(self, name: str, *arguments: Any, **options: Any) -> Any:
        self._note(name)
        self._asked_for.add(name)
        with self.on_behalf_of(name):
            return _load(name, *arguments, **options)

    def _record_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Note what an `import` needs, as it skips `_load` for a module that is already there."""
        module = _import(name, globals, locals, fromlist, level)
        full = getattr(module, "__name__", name) if level else name
        members = getattr(module, "__all__", ()) if "*" in (fromlist or ()) else fromlist or ()
        self._note(full, *filter(sys.modules.__contains__, (f"{full}.{m}" for m in members)))
        return module

    def _load_or_reveal(self, name: str, *arguments: Any, **options: Any) -> Any:
        if name in self._hidden:
            self._reveal([name])
        return _load(name, *arguments, **options)

    # Tracebacks and warnings pass over the import system's frames, which they know by this name.
    _load_or_reveal.__code__ = _load_or_reveal.__code__.replace(
        co_filename=_load.__code__.co_filename
    )

    def _hide(self) -> None:
        for name in sys.modules.keys() - self._always - self._asked_for:  # put there by a library
            if package := name.rpartition(".")[0]:
                self._needs[package].add(name)
            else:
                self._always.add(name)
        # Fresh names lie together in memory, so a fork that reads them copies few pages.
        names = {name: name.encode().decode() for name in sys.modules if name not in self._always}
        hidden = {}
        for name in names.values():
            module, (package, _, member) = sys.modules[name], name.rpartition(".")
            brings = tuple(names[need] for need in (package, *self._needs[name]) if need in names)
            members = getattr(sys.modules.get(package), "__dict__", {})
            unlinked = name not in self._needs[package] and members.get(member, self) is module
            if unlinked:
                del members[member]
            hidden[name] = _Hidden(module, brings, members if unlinked else None)
        for name in hidden:
            del sys.modules[name]
        self._hidden = hidden
        self._reveal(need for name in self._always for need in self._needs[name])

    def _reveal(self, names: Iterable[str]) -> None:
        waiting = list(names)
        while waiting:
            if found := self._hidden.pop(name := waiting.pop(), None):
                sys.modules.setdefault(name, found.module)
                if found.package is not None:
                    found.package.setdefault(name.rpartition(".")[2], found.module)
                waiting += found.brings
