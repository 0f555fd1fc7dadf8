"""Exact values written into prose, as one would write them by hand."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import zip_longest
from string import Formatter
from typing import Any

import sympy

from missmark.problems.exact import Value, exact, items
from missmark.problems.maths import split_maths

MINUS = "−"
LONGEST_FRACTION = 6  # characters: past 183/11, a decimal says more


def rounded(value: Value, places: int) -> str:
    """Write to fixed places, a tie going away from zero: 40.125 gives 40.13, not 40.12."""
    digits = Decimal(str(sympy.N(value, 40)))
    fixed = digits.quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=100))
    return f"{fixed or abs(fixed):f}".replace("-", MINUS)


def plain(value: Value, *, exactly: bool = False) -> str:
    """A short decimal where that is exact, else a short fraction, else a rounded decimal.

    A question is written `exactly`, with longer fractions too, since its key depends on them.
    """
    if isinstance(value, list):
        return ", ".join(plain(item, exactly=exactly) for item in value)
    if not isinstance(value, sympy.Expr):
        return str(value)
    if value.free_symbols:
        return "`" + str(value).replace("**", "^") + "`"
    if value.is_Integer or (_is_small_fraction(value, exactly) and not _terminates(value)):
        return str(value).replace("-", MINUS)
    return rounded(value, 6 if _terminates(value) else _places(value)).rstrip("0").rstrip(".")


def result(value: Value, places: int | None = None) -> str:
    """A value as a final answer: exact, with its decimal beside it where the two differ."""
    if isinstance(value, list):
        return ", ".join(result(item, places) for item in value)
    if not isinstance(value, sympy.Expr) or value.free_symbols or _terminates(value):
        return plain(value)
    decimal = rounded(value, _places(value) if places is None else places)
    return f"{plain(value)} ≈ {decimal}" if _is_small_fraction(value) else f"≈ {decimal}"


def _terminates(value: Value) -> bool:
    return bool(value.is_Rational) and 10**6 % value.q == 0


def _is_small_fraction(value: Value, exactly: bool = False) -> bool:
    if not value.is_Rational or value.q >= 1000:
        return False
    return exactly or (value.q < 100 and len(str(abs(value))) <= LONGEST_FRACTION)


def _places(value: Value) -> int:
    """The places to show: four, or as many as four significant figures need."""
    return max(4, 3 - Decimal(float(value)).adjusted())


def term(value: Value) -> str:
    """A value, bracketed where a sign or a fraction bar would otherwise be misread."""
    text = plain(value)
    return f"({text})" if text.startswith(MINUS) or "/" in text else text


def signed(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(map(signed, value))
    return f"+{plain(value)}" if value > 0 else plain(value)


def middle(values: list[Value]) -> str:
    """Where the median of sorted values is found."""
    half = len(values) // 2
    if len(values) % 2:
        return f"the middle one, at rank {half + 1}"
    lower, upper = map(plain, values[half - 1 : half + 1])
    return f"the mean of ranks {half} and {half + 1}: ({lower} + {upper}) / 2"


# A style may be led by steps, as in `{errors:sizes+sorted}`.
_STYLES: dict[str, Callable[[Value], Value]] = {
    "": lambda value: value,
    "fraction": lambda value: ", ".join(map(str, items(value))).replace("-", MINUS),
    "result": result,
    "term": term,
    "signed": signed,
    "percent": lambda share: result(100 * share, 2).split("≈ ")[-1] + "%",
    ",": lambda value: f"{int(value):,}" if value.is_Integer else plain(value),
    "sum": lambda values: " + ".join(term(v) if v < 0 else plain(v) for v in values),
    "squares": lambda values: " + ".join(f"{term(v)}²" for v in values),
    "sizes": lambda values: [abs(v) for v in values],
    "sorted": sorted,
    "count": len,
    "middle": middle,
    "total": lambda values: sympy.Add(*values),
}


# In maths, these take letters: x_{n} and \text{premium} stay so, whatever the givens are called.
_TAKES_LETTERS = (
    r"_|\\(?:text\w*|math\w+|operatorname\*?|begin|end|mbox|(?:wide)?(?:hat|tilde)|bar|overline"
    r"|vec|d?dot|boldsymbol)"
)
_IN_MATHS = re.compile(
    rf"(?:{_TAKES_LETTERS}) *\{{[^{{}}]*\}}|\\[{{}}]"
    r"|\{(?P<name>[A-Za-z_]\w*)(?:\.\w+|\[\w+\])*(?::[\w.,+]+)?\}"
)
_LATEX = [(MINUS, "-"), (r"(?<=\d),(?=\d)", "{,}"), ("%", r"\\%"), ("²", "^2")]


class _Filler(Formatter):
    def __init__(self, source: Any, exactly: bool, in_maths: bool = False) -> None:
        self.source, self.exactly, self.in_maths = source, exactly, in_maths

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        source = self.source
        return source[key] if isinstance(source, Mapping) else getattr(source, str(key))

    def format_field(self, value: Any, format_spec: str) -> str:
        if hasattr(value, "figure"):
            raise ValueError("a figure is drawn by a method under @chart, which gives its text too")
        if inspect.ismethod(value):
            raise ValueError(f"{value.__name__} is a method: put @property above it")
        value = exact(value)
        if self.in_maths and getattr(value, "free_symbols", None):
            return str(sympy.latex(value))
        for style in format_spec.split("+"):
            if places := re.fullmatch(r"\.(\d+)f", style):
                value = ", ".join(rounded(item, int(places[1])) for item in items(value))
            elif style in _STYLES:
                value = _STYLES[style](value)
            else:
                raise ValueError(f"unknown style {style!r}; use .2f or one of {list(_STYLES)}")
        text = plain(value, exactly=self.exactly)
        for pattern, replacement in _LATEX if self.in_maths else ():
            text = re.sub(pattern, replacement, text)
        return text


def fill(template: str, source: Any, *, exactly: bool = False) -> str:
    """Fill `{name}` and `{name:style}` from a problem's attributes or a mapping's items.

    Within maths, any other braces are LaTeX's own.
    """

    def field(found: re.Match[str]) -> str:
        if not (found["name"] and _has(source, found["name"])):
            return found[0]
        text = _Filler(source, exactly, in_maths=True).format(found[0])
        stands_alone = found.string[: found.start()].rstrip().endswith(tuple("=+-(,<>/&"))
        return text if stands_alone else f"{{{text}}}"

    return "".join(
        _IN_MATHS.sub(field, piece.source)
        if piece.latex
        else _Filler(source, exactly).format(piece.source)
        for piece in split_maths(inspect.cleandoc(template))
    )


def fields_in(template: str) -> set[str]:
    """The names that stand where `fill` would look for a field."""
    names = set()
    for source, latex, _ in split_maths(template):
        if latex:
            names |= {found["name"] for found in _IN_MATHS.finditer(source) if found["name"]}
        else:
            names |= set(re.findall(r"\{(\w+)[:}]", source.replace("{{", "")))
    return names


def _has(source: Any, name: str) -> bool:
    if isinstance(source, Mapping):
        return name in source
    return name in source.given or name in source.symbols or hasattr(type(source), name)


def cell_text(value: Value) -> str:
    """One entry of a table, where None or NaN is a gap."""
    return "" if value is None or value is sympy.nan else plain(value, exactly=True)


def table(rows: Mapping[str, Iterable[Any]]) -> str:
    """A Markdown table with one labelled row per entry; the first is the heading."""
    labelled = [[str(label), *map(cell_text, exact(cells))] for label, cells in rows.items()]
    lines = list(zip(*zip_longest(*labelled, fillvalue=""), strict=True))
    lines.insert(1, (":--", *["--:"] * (len(lines[0]) - 1)))
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)
