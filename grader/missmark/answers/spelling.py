"""Many ways to write one thing (Unicode, LaTeX) brought down to one plain spelling."""

import re
import unicodedata

from .limits import MAX_CHARACTERS, TOO_LONG, Unreadable

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        re.findall(
            r"\w+",
            """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
            tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega""",
        ),
        strict=True,
    )
)

# Inside ordinary Python quotes "\frac" arrives as a form feed and "rac". A tab or a line break can
# also be what it seems, so those are only restored before the rest of a command.
_SWALLOWED = re.compile(
    r"[\a\b\f\v]|\t(?=imes|ext|frac|heta|au|an|ilde)|\r(?=ight|ho|vert|floor|ceil|m\b)|\n(?=u\b|u_)"
)
_ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))

_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᵃᵇᵏᵐᵖᵗˢᵈʳʰ]+")
_SUBSCRIPT = re.compile("[₀-₉ₐ-ₜᵢⱼ]+")
_VULGAR = re.compile(r"(?:(?<![\w.^])(\d+) ?)?([¼-¾⅐-⅞])")
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙•∗✕", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", ""),
        **{"∣": "|", "≈": "=", "ˆ": "^", "√": " sqrt ", "∛": " cbrt ", "∜": r"\sqrt[4]"},
        **{
            "⌊": " floor(",
            "⌋": ")",
            "⌈": " ceil(",
            "⌉": ")",
            "\u0302": "_{hat}",
            "\u0304": "_{bar}",
            "\u0305": "_{bar}",
        },
    }
)
_GREEK_LETTER = re.compile(f"([{''.join(GREEK)}])(?=([A-Za-z]?))")

_SUBSCRIPT_LAST = re.compile(r"(\^(?:\d|[({]-?\d+[)}]))(_\d(?!\d)|_[A-Za-z]|_\{\w+\})")  # r^2_1
_QUOTED = re.compile(r"""\s*["'“‘]([^"'“”‘’]*)["'”’]\s*""")
_ONE_IN = re.compile(r"(\d+) in (\d+)")
_DELIMITED = re.compile(r"\$\$(.+)\$\$|\$([^$]*(?:\\\$[^$]*)*)(?<!\\)\$|\\\((.+)\\\)|\\\[(.+)\\\]")
_FONTS = "text|textrm|textit|textbf|mathrm|mathit|mathbf|mathsf|operatorname|mbox"
_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\\\(?=[A-Za-z])", r"\\"),
        (r"(?<=\d)(?:\{,\}|,\\!)(?=\d)", ","),
        (r"\\[,;:! ]|\\q?quad\b|\\displaystyle\b", " "),
        (r"\\([$%_])", r"\1"),
        (rf"_\\(?:{_FONTS}) ?\{{([^{{}}]*)\}}", r"_{\1}"),
        (rf"\\(?:{_FONTS}) ?\{{([^{{}}]*)\}}(?=_)", r" \1"),
        (rf"\\(?:{_FONTS}) ?\{{([^{{}}]*)\}}", r" \1 "),
        (r"\\(?:left|[bB]igg?l) ?(?:\||\\l?vert)|\\lvert", " abs("),
        (r"\\(?:right|[bB]igg?r) ?(?:\||\\r?vert)|\\rvert|\\rfloor|\\rceil", ")"),
        (r"\\(?:left|right|[bB]igg?[lr]?|boxed)(?![A-Za-z])", ""),
        (r"\\l(floor|ceil)", r" \1("),
        (r"\\vert", "|"),
        (r"\\([{}])", r"\1"),
        (r"\\(?:cdot|times|ast)(?!s\b)", "*"),
        (r"\\div", "/"),
        (r"\\approx", "="),
        (r"\\[dtc](frac|binom)", r"\\\1"),
        (r"\\var(epsilon|theta|phi|rho)", r"\\\1"),
        (r"\\frac ?([A-Za-z\d]|\\[A-Za-z]+)", r"\\frac{\1}"),
        (r"(\\frac ?\{[^{}]*\}) ?([A-Za-z\d])", r"\1{\2}"),
        (r"\{([^{}]*)\\over(?![A-Za-z])([^{}]*)\}", r"\\frac{\1}{\2}"),
        (r"\{([^{}]*)\\choose([^{}]*)\}", r"\\binom{\1}{\2}"),
        (r"\\ell", " ell"),
        (r"\\overline", r"\\bar"),
        (r"\\(?:wide)?(hat|bar|tilde) ?(?:\{ ?\\?(\w+) ?\}|\\([A-Za-z]+)|(\w))", r" \2\3\4_{\1}"),
        (rf"_\\({'|'.join(GREEK.values())})", r"_{\1}"),
        (rf"\\({'|'.join(GREEK.values())})", r" \1"),
    ]
]


def plain(text: str) -> str:
    """Respells text: ASCII signs, Greek by name, single spaces, and only LaTeX's structures."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(TOO_LONG)
    text = _SWALLOWED.sub(lambda found: "\\" + _ESCAPES[found[0]], unquoted(text))
    if not text.isascii():
        text = _from_unicode(text)
        if len(text) > 5 * MAX_CHARACTERS:  # one character can unfold into many
            raise Unreadable(TOO_LONG)
    text = _spaced(text)
    if delimited := _DELIMITED.fullmatch(text):
        text = "".join(delimited.groups(""))
    if "\\" in text or "{" in text:
        for pattern, replacement in _LATEX:
            text = pattern.sub(replacement, text)
        text = re.sub(r"_\{ ?(\w+) ?\}", r"_{\1}", _spaced(text))
    if one_in := _ONE_IN.fullmatch(text):
        return f"{one_in[1]}/{one_in[2]}"
    return _SUBSCRIPT_LAST.sub(r"\2\1", text.strip().replace("**", "^"))


def unquoted(text: str) -> str:
    """The text without any quotes round it, which a student used to lessons may type in a box."""
    return quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text


def symbol_name(name: str) -> str:
    """One name for λ, \\lambda and lambda_, and one for x₁ and x_{1}."""
    return re.sub(r"[{} ]|(?<=^lambda)_$", "", plain(name))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _from_unicode(text: str) -> str:
    def folded(text: str) -> str:
        return unicodedata.normalize("NFKD", text)

    text = _SUPERSCRIPT.sub(lambda found: f"^({folded(found[0])})", text)
    text = _SUBSCRIPT.sub(lambda found: f"_{{{folded(found[0])}}}", text)
    text = _VULGAR.sub(
        lambda found: f"({found[1]}+{found[2]})" if found[1] else f"({found[2]})", text
    )
    text = folded(text).translate(_SIGNS)
    return _GREEK_LETTER.sub(lambda found: f" {GREEK[found[1]]}{' ' if found[2] else ''}", text)
