"""Anybody's Markdown, with its maths, as a page, a notebook cell or a terminal shows it."""

import csv
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from html import escape
from io import StringIO
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from missmark.problems.maths import keep_percents, math_html, split_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

__all__ = ["data_tables", "for_notebook", "for_terminal", "math_html", "message_html", "to_html"]

Attachments = Mapping[str, Mapping[str, Any]]  # a notebook cell's: name -> MIME type -> base64

_DATA_TABLE = re.compile(r"^```csv (\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml)[;,]")
_TIMES = re.compile(r"(?<=[^\W_]|[)\]%²])\*\*?(?=[^\W_]|[(\[$√]|[-−.]\d)")
_HELD = "\U000f0000"  # private use: Markdown sees a formula as its number between two of these
_TAG_OR_HELD = re.compile(rf"<[^>]*>|{_HELD}(\d+){_HELD}")


def to_html(markdown: str, *, inline: bool = False, attachments: Attachments | None = None) -> str:
    """HTML that runs nothing and fetches nothing. Raw HTML in the Markdown stays text."""
    return _render(markdown, inline, attachments) if attachments else _cached(markdown, inline)


def message_html(message: str) -> str:
    """Plain text in which only the maths is typeset."""
    pieces = split_maths(message)
    return "".join(math_html(each.latex) if each.latex else escape(each.source) for each in pieces)


def for_notebook(markdown: str) -> str:
    """Markdown for a cell, whose front end would take any two dollar signs for maths."""
    tabled = _DATA_TABLE.sub(lambda found: _markdown_table(found[2]), markdown)
    cell = ""
    for source, latex, displayed in split_maths(tabled):
        if latex:
            fence = "$$" if displayed else "$"
            cell += fence + keep_percents(latex) + fence
        else:
            cell += re.sub(r"(?s)(`+).+?\1|\\?\$", _unless_code, source)
    return cell


def for_terminal(markdown: str) -> str:
    """Markdown with each chart replaced by its alternative text."""
    return re.sub(r"!\[((?:\\.|[^\]\\])*)\]\(data:[^)]*\)", r"[Chart: \1]", markdown)


def data_tables(markdown: str) -> dict[str, str]:
    """The CSV text of each data table, by name."""
    return dict(_DATA_TABLE.findall(markdown))


def _unless_code(found: re.Match[str]) -> str:
    return found[0] if found[1] else "<span>&#36;</span>"


def _markdown_table(text: str) -> str:
    heading, *rows = [[c.replace("|", r"\|") for c in row] for row in csv.reader(StringIO(text))]
    lines = [heading, ["--:"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


@lru_cache(maxsize=8192)
def _cached(markdown: str, inline: bool) -> str:
    return _render(markdown, inline, {})


def _render(markdown: str, inline: bool, attachments: Attachments) -> str:
    # Formulas are set aside first, or Markdown would read their _, * and | as its own.
    pieces = split_maths(markdown.replace(_HELD, ""))
    held = "".join(f"{_HELD}{n}{_HELD}" if p.latex else p.source for n, p in enumerate(pieces))

    def restored(found: re.Match[str]) -> str:
        if found[1]:
            return math_html(*pieces[int(found[1])][1:])
        return re.sub(rf"{_HELD}(\d+){_HELD}", lambda n: escape(pieces[int(n[1])].latex), found[0])

    render = _parser().renderInline if inline else _parser().render
    # An entity could spell the marker, and so pass for a formula.
    held = re.sub(r"(?i)&#(?:x0*f0000|0*983040);", "", held)
    html = render(held, {"attachments": attachments})
    return _TAG_OR_HELD.sub(restored, html) if len(pieces) > 1 else str(html)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("emphasis", "times", _times)
    is_safe = parser.validateLink
    parser.validateLink = lambda url: bool(_PICTURE.match(url)) or is_safe(url)  # type: ignore[method-assign]
    for token, rule in ("image", _image), ("link_open", _link), ("fence", _fence):
        parser.add_render_rule(token, rule)
    return parser


def _times(state: "StateInline", silent: bool) -> bool:
    """Take the asterisks in 540*300 and x**2 for arithmetic, not emphasis."""
    if not (found := _TIMES.match(state.src, state.pos)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _link(renderer: Any, tokens: Sequence[Any], at: int, options: Any, env: Any) -> str:
    return _opening(tokens[at].attrs["href"])


def _opening(address: str) -> str:
    if address.lower().startswith("data:"):
        return "<a>"
    return f'<a href="{escape(address)}" rel="noopener noreferrer">'


def _image(renderer: Any, tokens: Sequence[Any], at: int, options: Any, env: Any) -> str:
    """Show a picture that the text carries, but only link to one from elsewhere."""
    address, text = tokens[at].attrs["src"], escape(re.sub(r"\\(\W)", r"\1", tokens[at].content))
    for name, bundle in env["attachments"].items():
        if address == _parser().normalizeLink(f"attachment:{name}"):
            pictures = (f"data:{type};base64,{''.join(data)}" for type, data in bundle.items())
            address = next(filter(_PICTURE.match, pictures), address)
    if _PICTURE.match(address):
        return f'<img src="{escape(address)}" alt="{text}" style="max-width:100%">'
    if address.startswith(("http://", "https://")):
        return f"{_opening(address)}{text or 'A picture'}</a>"
    return f"<em>[A picture that was not handed in: {text or escape(address)}]</em>"


def _fence(renderer: Any, tokens: Sequence[Any], at: int, options: Any, env: Any) -> str:
    """Show a fenced data table as a table, with a link that saves it."""
    text = tokens[at].content
    if not (named := re.fullmatch(r"csv (\w+)", tokens[at].info)):
        return f"<pre><code>{escape(text)}</code></pre>\n"
    lines = []
    for place, row in enumerate(csv.reader(StringIO(text))):
        tag = "td" if place else "th"
        cells = (f'<{tag} style="text-align:right">{escape(cell)}</{tag}>' for cell in row)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    # The byte order mark is what tells Excel that the file is UTF-8.
    address = "data:text/csv;charset=utf-8," + quote(text if text.isascii() else "\ufeff" + text)
    return (
        '<div class="missmark-data" tabindex="0" style="max-height:24em;overflow:auto">'
        f"<table><thead>{''.join(lines[:1])}</thead><tbody>{''.join(lines[1:])}</tbody></table></div>"
        f'<p><a download="{named[1]}.csv" href="{address}">Save {named[1]}.csv</a></p>\n'
    )
