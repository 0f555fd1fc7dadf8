"""Showing things in a notebook, or as plain text anywhere else."""

import codecs
import io
import sys
import unicodedata
from typing import Any

SPELT = {
    "−": "-",
    "≈": "~",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "√": "sqrt ",
    "Σ": "sum ",
    "²": "^2",
    "×": "x",
    "▌": "|",
    "–": "-",
    "“": '"',
    "”": '"',
}


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and ipython.get_ipython() is not None


def emit(plain: str, html: str, data: dict[str, Any] | None = None) -> None:
    """Show `html` in a notebook, or print `plain`. `data` holds further MIME types."""
    if not in_notebook():
        spell_out_symbols()
        print(plain)
        return
    from IPython.display import display

    display({"text/plain": plain, "text/html": html, **(data or {})}, raw=True)


def spell_out_symbols() -> None:
    """Have standard output spell what its encoding lacks, as a pipe on Windows lacks − and μ."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.encoding.startswith("utf"):
        codecs.register_error("missmark-spelt", _spelt)
        sys.stdout.reconfigure(errors="missmark-spelt")


def _spelt(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    symbol = error.object[error.start]
    name = unicodedata.name(symbol, "")
    plain = unicodedata.normalize("NFKD", symbol).encode("ascii", "ignore").decode()
    greek = name.split()[-1].lower().replace("lamda", "lambda") if name.startswith("GREEK") else ""
    return SPELT.get(symbol) or greek or plain or "?", error.start + 1
