"""Imports a library on first use: these are slow to load, and most formulas need none of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any


class Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import pandas as pd
    import sympy
else:
    pd, sympy = Deferred("pandas"), Deferred("sympy")
