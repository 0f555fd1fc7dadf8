"""Names beside an answer's values, as in "MSE = 10.4". Working on the left of "=" is no name."""

import re
from string import ascii_lowercase
from typing import Any

from .limits import Unreadable
from .spelling import plain
from .words import FUNCTIONS

# Words of a question that would change a number that they stood beside.
_OPERATIONS = frozenset(
    """not no or than more less least most over under above below beyond minus plus negative half
    twice double times by per squared root logarithm percent hundred hundreds thousand thousands
    million millions billion billions""".split()  # noqa: SIM905
)

_LABEL = re.compile(
    r"""(?P<name>[A-Za-z][\w{}]*+ (?:(?:[ ]|(?<=[a-z]{2})-(?=[a-z]{2}))[\w{}]++)*+)
    [ ]?(?P<of>[(\[][^=()\[\]]*[)\]])? (?:\^[({]?2[)}]?)? [ ]?(?P<sign>:=|=|:)""",
    re.VERBOSE,
)

_NAME = r"(?P<label>[A-Za-z][A-Za-z_'-]*+\d*+(?: [A-Za-z][A-Za-z'-]*+){0,4}(?: \d+)?)"
_VALUE = r"(?P<value>[-+]?[$€£¥]?[\d.][\d./]*%?)"
_BEFORE_A_SIGN = re.compile(rf"['\"]?{_NAME}['\"]? ?[:=] ?(?P<value>.+)")
_NUMBERED = re.compile(r"(?P<label>\d+): (?P<value>.+)")
_IN_BRACKETS = re.compile(rf"(?P<value>.+) \({_NAME}\)")
_BEFORE = re.compile(rf"{_NAME} (?P<value>[-+]?[$€£¥]?\.?\d.*)")
_AFTER = re.compile(rf"{_VALUE} (?:for |in )?{_NAME}")
_SERIAL = re.compile(r"(.*?) ?(\d+|\b[a-z])")
_IN_DOUBT = (
    "Those labels leave the order in doubt. Use the question's own names for the values, "
    "or leave the labels out."
)


def split_label(text: str) -> tuple[str, str]:
    """The name, or "", and the answer itself in plain spelling."""
    text = plain(text)
    if text.startswith(("=", "~")):
        return "", plain(text[1:])
    label = _LABEL.match(text)
    if (
        not label
        or (label["sign"] == ":" and len(label["name"]) < 3)  # a:b is a ratio
        or (label["name"] in FUNCTIONS and re.search(r"\b\d", label["of"] or ""))  # sqrt(9) = 3
    ):
        return "", text
    return label["name"], plain(text[label.end() :])


def is_name_in(words: str, question: str) -> bool:
    """Whether these words only repeat a name from the question, such as "Urban" or "the MSE"."""
    given = set(re.findall(r"[a-z]+", words.lower()))
    asked = {word + s for word in re.findall(r"[a-z]+", question.lower()) for s in ("", "s")}
    return bool(given) and given <= asked and not given & (_OPERATIONS | FUNCTIONS.keys())


def unlabelled(entries: list[str], question: str, ordered: bool) -> list[str]:
    """A list's values without their labels, in the order that the labels say they belong in.

    "Rural 1.5, Urban 0.5" gives the Urban value first, if the question asks for it first.
    """
    pairs = [_labelled(entry, question) for entry in entries]
    labels = [label.lower().rstrip("'") for label, _ in pairs]
    if ordered and all(labels) and len(set(labels)) == len(labels) > 1:
        pairs = [pair for _, pair in sorted(zip(_places(labels, question), pairs, strict=True))]
    return [value for _, value in pairs]


def _places(labels: list[str], question: str) -> list[Any]:
    """What sorts the labels: their own numbers or letters, or where the question names them."""
    serials = [found for label in labels if (found := _SERIAL.fullmatch(label))]
    tags = [each[2] for each in serials]
    in_sequence = "".join(tags).isdigit() or "".join(sorted(tags)) in ascii_lowercase
    if len(serials) == len(labels) and len({each[1] for each in serials}) == 1 and in_sequence:
        return _serial_places(tags, question)
    mentions = [_mentions(label, question.lower()) for label in labels]
    if all(mentions) and min(map(len, labels)) > 1:
        return [each[-1] for each in mentions]
    if any(mentions):
        raise Unreadable(_IN_DOUBT)
    return list(range(len(labels)))


def _mentions(label: str, question: str) -> list[int]:
    """Where the question names the label, or else words with its initials, as TP has."""
    patterns = [re.escape(label)]
    if label.isalpha() and 1 < len(label) <= 3:
        patterns.append(r"[a-z]+ ".join(label))
    for pattern in patterns:
        if found := [each.start() for each in re.finditer(rf"\b{pattern}", question)]:
            return found
    return []


def _serial_places(tags: list[str], question: str) -> list[Any]:
    """What sorts numbers or letters: their own order, unless the question plainly has another."""
    rising = sorted(tags, key=lambda tag: (len(tag), tag))
    named = [word.lower() for word in re.findall(r"\b(?:[A-Z]|\d+)\b", question)]
    named = [word for word in named if word in tags]
    order = list(dict.fromkeys(named))
    if order == list(dict.fromkeys(reversed(named)))[::-1]:  # by first mention and by last
        if len(order) == len(tags):
            return list(map(order.index, tags))
        if order == [rising[-1], rising[0]]:  # as in "from bin 3 down to bin 1"
            raise Unreadable(_IN_DOUBT)
    return list(map(rising.index, tags))


def _labelled(entry: str, question: str) -> tuple[str, str]:
    if found := _NUMBERED.fullmatch(entry):
        return found["label"], found["value"]
    if found := _BEFORE_A_SIGN.fullmatch(entry) or _IN_BRACKETS.fullmatch(entry):
        words = set(found["label"].lower().split())
        # In brackets, a word that is not the question's may be a unit.
        named = found.re is _BEFORE_A_SIGN or _is_label(found["label"], question)
        if named and not words & FUNCTIONS.keys():
            return found["label"], found["value"]
    for pattern in _BEFORE, _AFTER:
        if (found := pattern.fullmatch(entry)) and _is_label(found["label"], question):
            return found["label"], found["value"]
    return "", entry


def _is_label(words: str, question: str) -> bool:
    serial = re.fullmatch(
        r"[A-J]|(?i:fold|bin|cell|group|year|policy|claim|day) (?:\d+|[A-Z])", words
    )
    return bool(serial) or is_name_in(words, question)
