"""Pieces for questions whose right answer changes from one variant to the next."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from missmark.problems import Option, Value


class Situation(NamedTuple):
    """One form of a question: the words that set it, and the reason for its answer."""

    words: str
    reason: str


def situation(given: str, by_tag: Mapping[str, tuple[str, str]]) -> property:
    """The form that a variant takes. The given holds the tag of the option that is then right."""
    return property(lambda problem: Situation(*by_tag[problem.given[given]]))


def with_situation(drawn: dict[str, Any], given: str, by_tag: Mapping[str, Any]) -> dict[str, Any]:
    """Add a situation, leaving the problem's generator alone so that no number depends on it."""
    return drawn | {given: Random(str(drawn)).choice(list(by_tag))}


def rivals(texts: Mapping[str, str], why: str) -> list[Option]:
    """Options by tag, each of which is right in some variants. `why` says how to decide."""
    return [Option(tag, text, why=why) for tag, text in texts.items()]


def unless_right(wrong: Value, key: Value) -> Value:
    """A mistake's value, or None in a variant where it does no harm."""
    return None if wrong == key else wrong
