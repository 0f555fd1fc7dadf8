"""The words that a candidate puts beside a number, which say nothing about its size."""

import re

from .labels import is_name_in

_ZERO = re.compile(r"^(?:none(?: of them)?|nil|zero|no(?= [a-z]+s$))\b", re.IGNORECASE)
_HOW_OFTEN = {"once": "1", "twice": "2"}
_LEADING = re.compile(
    r"^(?:(?:about|approx\.?|approximately|roughly|exactly|the|a factor of|rank|#) ?)+"
    r"(?=[-+$€£¥\d.(])",
    re.IGNORECASE,
)
_ORDINAL = re.compile(
    r"(\d*1\dth|\d*(?:1st|2nd|3rd|[04-9]th))(?: smallest| lowest)?(?: value| error| size| rank)?",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?<=[\d)])(?: ?(?:\*|times|-? ?fold)(?: as (?:high|large|big|great|many|much|often))?"
    r"| to 1| ?: ?1| s\.?d\.?s?| standard deviations?)$"
    r"| \(?(?:to )?\d ?(?:d\.?p|s\.?f)\.?\)?$| (?:in all|in total|on average)$",
    re.IGNORECASE,
)
_NAMED = re.compile(r"([A-Za-z][A-Za-z' -]*?)(?: is| are| of)? (?=-?[$€£¥]?\.?\d)")
_PER_ROUND_NUMBER = re.compile(r"([\d.]+) per (10[0,]+)")


def without_wording(text: str, question: str) -> str:
    """ "The 9th", "about 9" and "9 times" are all 9, and "none" is 0. The text is plain."""
    text = text.removesuffix(".")
    if text.lower() in _HOW_OFTEN:
        return _HOW_OFTEN[text.lower()]
    # Unless something is being counted, None is what a Python function returned by mistake.
    if text != "None" or re.search("how many|number of", question, re.IGNORECASE):
        text = _ZERO.sub("0", text)
    if (named := _NAMED.match(text)) and is_name_in(named[1], question):
        text = text[named.end() :]
    text = _TRAILING.sub("", _LEADING.sub("", text))
    if question:  # with nothing asked, the x of 2.5x is as likely to be a symbol
        text = re.sub(r"(?<=\d) ?[xX]$", "", text)
    if ordinal := _ORDINAL.fullmatch(text):
        return ordinal[1][:-2]
    if share := _PER_ROUND_NUMBER.fullmatch(text):
        return f"{share[1]} per {share[2]} units"
    return text
