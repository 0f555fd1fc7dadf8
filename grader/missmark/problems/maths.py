"""Telling LaTeX from money in Markdown, and typesetting it as MathML."""

import re
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

LONGEST = 2000  # characters in one formula
_UP_TO = rf"(?:(?!\n\s*\n).){{1,{LONGEST}}}?"  # within one paragraph

# A single dollar sign opens maths only if the very next one closes it. Money fails one of these
# tests: "$480 to $615", "$5-$6", "US$5", "cost ($) and fee ($)", "$A$1".
_SCAN = re.compile(
    rf"""(?<!`)(?P<ticks>`++)(?:.+?)(?<!`)(?P=ticks)(?!`) | \]\([^)\s]*+\) | \\[$\\`]
    | \$\$(?P<dollars>{_UP_TO})\$\$ | \\\[(?P<brackets>{_UP_TO})\\\]
    | (?P<environment>\\begin\{{(?P<name>align|equation|gather)\*?\}}
      {_UP_TO}\\end\{{(?P=name)\*?\}})
    | \\\((?P<round>{_UP_TO})\\\)
    | (?<![^\W_]|\$)\$(?![\s)\],;:/$]|\.\D)
      (?P<inline>(?:\\.|[^\\$\n`]|\n(?!\s*\n)){{1,{LONGEST}}}+)
      (?<![\s(\[/=:,–—~])(?<![^^][-+−*])\$(?![\d{{]|\.\d)""",
    re.VERBOSE | re.DOTALL,
)
_DISPLAYED = ("dollars", "brackets", "environment")
_AMOUNT_THEN_WORDS = re.compile(r"[-−]?[\d{][^\\^_=]*?\s\(?[A-Za-z]{2}[^\\^_=]*")
_MACROS = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|def|let)\b"
)  # they can unfold forever
# A browser looks for one maths font only, and sets subscripts badly if that one is missing.
_FONTS = (
    "Cambria Math,STIX Two Math,Latin Modern Math,DejaVu Math TeX Gyre,Noto Sans Math,math,serif"
)
_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "accent", "accentunder", "notation"),
    *("stretchy", "fence", "form", "separator", "largeop", "movablelimits", "linethickness"),
    *("columnalign", "columnlines", "rowlines", "columnspacing", "rowspacing", "lspace", "rspace"),
    *("width", "minsize", "maxsize"),
}


class Piece(NamedTuple):
    source: str
    latex: str = ""  # empty where the piece is not maths
    displayed: bool = False


def split_maths(markdown: str) -> list[Piece]:
    """The text in pieces, whose sources add up to it. Code is never maths."""
    if "$" not in markdown and "\\" not in markdown:
        return [Piece(markdown)]
    pieces, start, at = [], 0, 0
    while found := _SCAN.search(markdown, at):
        at = found.end()
        group = next((name for name in (*_DISPLAYED, "round", "inline") if found[name]), None)
        if group == "inline" and _AMOUNT_THEN_WORDS.fullmatch(found[group]):
            at -= 1
        elif group and found[group].strip():
            maths = Piece(found[0], found[group].strip(), group in _DISPLAYED)
            pieces += [Piece(markdown[start : found.start()]), maths]
            start = at
    return [*pieces, Piece(markdown[start:])]


def keep_percents(latex: str) -> str:
    """Escape each %, which LaTeX would take for the start of a comment."""
    return re.sub(r"(?<!\\)%", r"\\%", latex)


@lru_cache(maxsize=4096)
def math_html(latex: str, displayed: bool = False) -> str:
    """MathML, which browsers typeset without a script. Broken LaTeX is shown as its source."""
    try:
        return tostring(mathml(latex, displayed), encoding="unicode", method="html")
    except ValueError:
        return f"<code>{escape(latex)}</code>"


def mathml(latex: str, displayed: bool = False) -> Element:
    """The formula as elements that can only show maths. ValueError says why there are none."""
    from latex2mathml.converter import convert_to_element

    if _MACROS.search(latex):
        raise ValueError("it defines a command")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise ValueError("its braces do not pair up")
    source = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", keep_percents(latex))
    source = re.sub(r"(\\(?:begin|end))\{(?:aligned|gather\*?)\}", r"\1{align*}", source)
    try:
        root = convert_to_element(source, display="block" if displayed else "inline")
    except Exception as error:  # the library's errors share no base
        raise ValueError(f"it is incomplete ({type(error).__name__})") from error
    for element in root.iter():
        element.attrib = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES}
        if (side := element.get("columnalign")) in ("left", "right"):  # which Chromium ignores
            element.set("style", f"text-align:{side};text-align:-webkit-{side}")
        element.text = element.text and unescape(element.text)
        if element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or ""):
            raise ValueError(f"{element.text} is not a known command")
    for row in list(root.iter("mrow")):
        _space_after_names(row)
    root.set("style", f"font-family:{_FONTS}")
    return root


def _space_after_names(row: Element) -> None:
    """Put a space after a function's name, so that ln 5 is not ln5."""
    for at in reversed(range(1, len(row))):
        name, after = row[at - 1], row[at]
        is_name = name.tag in ("mi", "mo") and re.fullmatch("[a-z]{2,}", name.text or "")
        if is_name and after.tag != "mo":
            row.insert(at, Element("mspace", width="0.17em"))
