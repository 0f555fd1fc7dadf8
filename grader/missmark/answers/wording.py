"""The words that a candidate puts beside a number, which say nothing about its size."""

import re

from .labels import is_name_in, split_label

_COUNTING = re.compile(r"how many|number of|\branks?\b", re.IGNORECASE)
_COUNTS = {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
        "once twice",
    )
    for value, word in enumerate(words.split(), 1)
}
_OUT_OF = re.compile(
    r"(\d+)(st|nd|rd|th)? (?:out )?of (?:them|the [a-z]+s|(?:the )?(\d+)(?: [a-z]+s)?)",
    re.IGNORECASE,
)
_ZERO = re.compile(r"^(?:none(?: of them)?|nil|zero|no(?= [a-z]+s$))\b", re.IGNORECASE)
_LEADING = re.compile(
    r"^(?:(?:about|approx\.?|approximately|roughly|exactly|only|just|then|the|answer is"
    r"|there (?:is|are)|(?:a )?factor of|rank|position) |#)+",
    re.IGNORECASE,
)
_MINUS = re.compile(r"^(?:minus|negative) (?=[$€£¥]?[\d.,/]+%?(?: [a-z ]+)?$)", re.IGNORECASE)
_RAISED_SUFFIX = re.compile(r"(?<=\d) ?(?:\^[({](st|nd|rd|th)[)}]|(st|nd|rd|th)\b)")
_ORDINAL = re.compile(
    r"(\d*1\dth|\d*(?:1st|2nd|3rd|[04-9]th))(?: smallest| lowest)?"
    r"(?: value| (?:absolute )?error| size| rank| observation| position| place)?",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?<=[\d)])(?: ?(?:\*|times?|-? ?fold)"
    r"(?: as (?:high|large|big|great|many|much|often))?"
    r"| to 1| ?: ?1| s\.?d\.?s?| standard deviations?)$"
    r"|(?<=%) of [a-z' -]+$"
    r"| \(?(?:to )?\d ?(?:d\.?p\.?|s\.?f\.?|decimal places?|sig(?:nificant|\.)? fig(?:ure)?s)\)?$"
    r"| \(?(?:each|in all|in total|on average|approx\.?|approximately|rounded|exact(?:ly)?)\)?$",
    re.IGNORECASE,
)
_NAMED = re.compile(r"([A-Za-z][A-Za-z' -]*?)(?: is| are| of)? (?=-?[$€£¥]?\.?\d)")


def without_wording(text: str, question: str, is_share: bool) -> str:
    """The number in plain spelling: "n = 9", "the 9th" and "9 times" are 9, and "none" is 0."""
    counting = not is_share and _COUNTING.search(question)
    text = _MINUS.sub("-", _LEADING.sub("", split_label(text)[1].removesuffix(".")))
    first, space, rest = _RAISED_SUFFIX.sub(r"\1\2", text).partition(" ")
    text = (_COUNTS.get(first.lower(), first) if counting else first) + space + rest
    # Unless something is being counted, None is what a Python function returned by mistake.
    if counting or text != "None":
        text = _ZERO.sub("0", text)
    if (out_of := _OUT_OF.fullmatch(text)) and (counting or out_of[3]):
        part, suffix, whole = out_of.groups()
        text = part if counting or suffix else f"{part}/{whole}"
    if (named := _NAMED.match(text)) and is_name_in(named[1], question):
        text = text[named.end() :]
    text = _TRAILING.sub("", text)
    if question:  # with nothing asked, the x of 2.5x is as likely to be a symbol
        text = re.sub(r"(?<=\d) ?[xX]$", "", text)
    ordinal = _ORDINAL.fullmatch(text)
    return ordinal[1][:-2] if ordinal else text
