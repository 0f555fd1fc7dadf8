"""The student id and the release that a paper's source shows, found without running it."""

import re
from collections.abc import Iterable
from typing import Any

_SIGNED = re.compile(
    r"""^[^#\n]*?\bpaper\.sign\(\s*(?:\w+\s*=)?\s*(["'“‘]?)([^"“”()\n]{0,200})""", re.MULTILINE
)
_POOL = re.compile(r"""open_paper\(\s*["']([A-Za-z0-9+/=]+)["']""")


def typed_ids(cells: Iterable[Any]) -> list[str]:
    """Each id that `paper.sign` is given, in order."""
    sources, ids = [cell["source"] for cell in cells if cell["cell_type"] == "code"], []
    for quote, text in (
        each for source in sources if "sign(" in source for each in _SIGNED.findall(source)
    ):
        text = text.strip().rstrip("'’")
        if not quote and text.isidentifier():  # a variable, or else a username with no quotes
            setting = re.compile(rf"""^{text}\s*=\s*["']?([^"'\n#]+)""", re.MULTILINE)
            text = [text, *setting.findall("\n".join(sources))][-1]
        ids.append(text.strip().removeprefix("...").removesuffix("...").strip("… "))
    return [each for each in ids if each]


def packed_pool(cells: Iterable[Any]) -> str:
    found = (_POOL.search(cell["source"]) for cell in cells if "open_paper(" in cell["source"])
    return next((each[1] for each in found if each), "")
