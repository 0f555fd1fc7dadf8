"""Pieces for questions whose right answer changes from one variant to the next."""

from collections.abc import Mapping

from missmark.problems import Option, Value


def rivals(texts: Mapping[str, str], why: str) -> list[Option]:
    """Options by tag, each of which is right in some variants. `why` says how to decide."""
    return [Option(tag, text, why=why) for tag, text in texts.items()]


def unless_right(wrong: Value, key: Value) -> Value:
    """A mistake's value, or None in a variant where it does no harm."""
    return None if wrong == key else wrong
