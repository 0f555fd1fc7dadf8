"""The words that a candidate puts beside a number, which say nothing about its size."""

import re

from .labels import is_name_in, split_label

_COUNTING = re.compile(r"how many|number of|\branks?\b", re.IGNORECASE)
_COUNTS = {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "once twice",
    )
    for value, word in enumerate(words.split(), 1)
}
_OUT_OF = re.compile(r"\s*(\d+|none)(?:st|nd|rd|th)? (?:out )?of (?:the )?\d+\s*", re.IGNORECASE)
_ZERO = re.compile(r"^(?:none(?: of them)?|nil|zero|no(?= [a-z]+s$))\b", re.IGNORECASE)
_LEADING = re.compile(
    r"^(?:(?:about|approx\.?|approximately|roughly|exactly|then|the|a factor of|rank) |#)+",
    re.IGNORECASE,
)
_ORDINAL = re.compile(
    r"(\d*1\dth|\d*(?:1st|2nd|3rd|[04-9]th))(?: smallest| lowest)?(?: value| error| size| rank)?",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?<=[\d)])(?: ?(?:\*|times?|-? ?fold)(?: as (?:high|large|big|great|many|much|often))?"
    r"| to 1| ?: ?1| s\.?d\.?s?| standard deviations?)$"
    r"|(?<=%) of [a-z' -]+$| \(?(?:to )?\d ?(?:d\.?p|s\.?f)\.?\)?$"
    r"| (?:each|in all|in total|on average)$",
    re.IGNORECASE,
)
_NAMED = re.compile(r"([A-Za-z][A-Za-z' -]*?)(?: is| are| of)? (?=-?[$€£¥]?\.?\d)")


def without_wording(text: str, question: str) -> str:
    """The number in plain spelling: "n = 9", "the 9th" and "9 times" are 9, and "none" is 0."""
    counting = _COUNTING.search(question)
    if counting and (out_of := _OUT_OF.fullmatch(text)):  # elsewhere, 3 out of 8 is 3/8
        text = out_of[1]
    text = _LEADING.sub("", split_label(text)[1].removesuffix("."))
    first, space, rest = text.partition(" ")
    if counting and first.lower() in _COUNTS:
        text = _COUNTS[first.lower()] + space + rest
    # Unless something is being counted, None is what a Python function returned by mistake.
    if counting or text != "None":
        text = _ZERO.sub("0", text)
    if (named := _NAMED.match(text)) and is_name_in(named[1], question):
        text = text[named.end() :]
    text = _TRAILING.sub("", text)
    if question:  # with nothing asked, the x of 2.5x is as likely to be a symbol
        text = re.sub(r"(?<=\d) ?[xX]$", "", text)
    ordinal = _ORDINAL.fullmatch(text)
    return ordinal[1][:-2] if ordinal else text
