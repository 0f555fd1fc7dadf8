"""Finds a student's code that reaches into Missmark for keys."""

import re
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

_KEYS = re.compile(
    r"\bmissmark\.(?:problems(?!\.bank\.lesson7(?:\.data| import data))|course)\b"
    r"|\bfrom\s+missmark\s+import\b.*\b(?:problems|course)\b"
)


def reaches_for_keys(cells: Iterable[NotebookNode], released: Iterable[str]) -> Iterator[str]:
    """The first line of the student's own code that reaches for keys, put as evidence."""
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    lines = (line for source in code if "missmark" in source for line in source.splitlines())
    for line in (each.partition("#")[0].strip() for each in lines):
        if _KEYS.search(line) and not any(line in text for text in released):
            yield f"Its code uses the part of Missmark that holds the keys: {line[:100]}"
            return
