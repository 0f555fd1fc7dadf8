"""Parts whose answer is several numbers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .keys import key_number
from .labels import is_name_in, split_label, unlabelled
from .limits import MAX_CHARACTERS, MAX_ITEMS, TOO_LONG, TOO_MANY, Unreadable
from .numbers import NumberFormat, NumberReading, Scale
from .slips import WRONG_ORDER, Slip
from .spelling import plain
from .tokens import GROUPED
from .tree import walk
from .typeset import latex
from .units import split_unit

_WRAPPED = re.compile(r"(?:(?:np\.)?array|c)?[(\[{](.*)[)\]}](.*)")
_LINE_BREAK = re.compile(r"(?<=[^\s,;\[])\s*\n\s*(?=[^\s\]])")
_THOUSANDS = re.compile(rf"(?<![\d.,]){GROUPED}")
_DECIMAL_COMMAS = re.compile(r"(?:[-+]?\d+(?:,\d+)?%?(?:,? |$))+")
_JOINING = re.compile(r"[,;]? (?:and then|and|then|&) ")
_NEXT_LABEL = re.compile(r"(?<=[\d%]) (?=[A-Za-z]\w* ?[:=])")
_SPACED_NUMERALS = re.compile(r"(?:[-+]?\$?[\d.][\d./]*(?:e[-+]?\d+)?%?(?: |$))+")


@dataclass(frozen=True)
class ListReading:
    items: tuple[NumberReading, ...]

    @property
    def value(self) -> tuple[Any, ...]:
        return tuple(item.value for item in self.items)

    def value_near(self, key: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(map(NumberReading.value_near, self.items, key))

    def ranked_as(self, key: Sequence[Any]) -> "ListReading":
        """The values reordered, with the smallest where the key has its smallest, and so on."""
        ranked = sorted(self.items, key=lambda item: item.meanings[0][0])
        places = sorted(range(len(key)), key=lambda place: key_number(key[place]))
        return ListReading(tuple(item for _, item in sorted(zip(places, ranked, strict=True))))

    @property
    def latex(self) -> str:
        if not any(item.latex for item in self.items):
            return ""
        return r",\ ".join(latex(item.tree) for item in self.items)


@dataclass(frozen=True)
class ListFormat:
    unit: str = ""
    decimals: int | None = None
    scale: Scale = "plain"
    ordered: bool = True
    tolerance: float | str | None = None
    question: str = ""  # it names the values, in their order

    @cached_property
    def _each(self) -> NumberFormat:
        return NumberFormat(self.unit, self.decimals, self.scale, self.tolerance, self.question)

    def read(self, data: Any) -> ListReading:
        match data:
            case str():
                lines = _LINE_BREAK.sub("; ", data) if len(data) <= MAX_CHARACTERS else data
                entries = unlabelled(self._entries(lines), self.question, self.ordered)
            case {"set": list()} if self.ordered:
                raise Unreadable(
                    "A set has no order and drops repeats. Use square brackets: [1, 2, 2]."
                )
            case list(entries) | {"set": list(entries)}:
                pass
            case _:
                entries = [data]
        if len(entries) > MAX_ITEMS:
            raise Unreadable(TOO_MANY)
        items, size = [], 0
        for position, entry in enumerate(entries, start=1):
            try:
                items.append(self._each.read(entry))
            except Unreadable as refusal:
                raise Unreadable(
                    f"Value {position}: {refusal}" if len(entries) > 1 else str(refusal)
                ) from None
            size += len(entry) if isinstance(entry, str) else 3 * len(list(walk(items[-1].tree)))
            if size > 2 * MAX_CHARACTERS:
                raise Unreadable(TOO_LONG)
        return ListReading(tuple(items))

    def matches(self, reading: ListReading, key: Sequence[Any]) -> bool:
        return self._paired(reading.items, key, self._each.matches)

    def confusable(self, key: Sequence[Any], other: Sequence[Any]) -> bool:
        return self._paired(key, other, self._each.confusable)

    def diagnose(self, reading: ListReading, key: Sequence[Any]) -> Slip | None:
        items = reading.items
        if len(items) != len(key):
            amount = "few" if len(items) < len(key) else "many"
            return Slip(
                "wrong-length", f"That is too {amount} values: the list was read as {len(items)}."
            )
        if self.matches(reading, key):
            return None
        if replace(self, ordered=False).matches(reading, key):
            return WRONG_ORDER
        if self.ordered:
            return self._shared_slip(list(zip(items, key, strict=True)))
        keys = sorted(map(key_number, key))
        ranked = reading.ranked_as(keys).items
        return self._shared_slip(list(zip(ranked, keys, strict=True))) or self._shared_slip(
            list(zip(reversed(ranked), keys, strict=True))
        )

    def _shared_slip(self, pairs: list[tuple[NumberReading, Any]]) -> Slip | None:
        wrong = [(item, key) for item, key in pairs if not self._each.matches(item, key)]
        slips = [self._each.diagnose(item, key) for item, key in wrong]
        if (
            not slips
            or slips[0] is None
            or {slip and slip.name for slip in slips} != {slips[0].name}
        ):
            return None
        if len(wrong) < sum(1 for _, key in pairs if key_number(key)):
            return replace(slips[0], message=f"In {len(wrong)} of the values: {slips[0].message}")
        return slips[0]

    def _paired(
        self, left: Sequence[Any], right: Sequence[Any], fit: Callable[[Any, Any], bool]
    ) -> bool:
        if len(left) != len(right):
            return False
        if self.ordered:
            return all(map(fit, left, right))
        # Sorting will not do: 1.23 and 1.231 are right for 1.234 and 1.231.
        partner: dict[int, int] = {}

        def place(i: int, tried: set[int]) -> bool:
            for j in sorted(range(len(right)), key=partner.__contains__):
                if j not in tried and fit(left[i], right[j]):
                    tried.add(j)
                    if j not in partner or place(partner[j], tried):
                        partner[j] = i
                        return True
            return False

        return all(place(i, set()) for i in range(len(left)))

    def _entries(self, text: str) -> list[str]:
        name, rest = split_label(text)
        # One name stands for the whole list, and several for a value each.
        names_a_value = re.match(r"[^:=]*[,;][^:=]*[:=]|[^:=]* and [^:=]*[:=]", rest)
        text = plain(text) if name and names_a_value else rest
        if name and not re.search("[,;]| and ", rest) and _NEXT_LABEL.search(rest):
            text = f"{name}: {_NEXT_LABEL.sub(', ', rest)}"
        text = re.sub(r",? \(?respectively\)?\.?$", "", text)
        unit = ""
        wrapped = _WRAPPED.fullmatch(text)
        if wrapped and _top_level(wrapped[1], ",") is not None and self._is_unit(wrapped[2]):
            text, unit = wrapped[1].strip(), wrapped[2]
            if text.startswith("[") and text.endswith("]") and not unit:  # np.array([...])
                text = text[1:-1].strip()
        # Where other separators are plainly the real ones, the comma in 1,200 is not.
        if re.search(r",[ $]|;| and [^,]*,", text):
            text = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)
        separator = ";" if ";" in text else ","
        if _DECIMAL_COMMAS.fullmatch(text) and len(re.findall(r"\d,\d", text)) > 1 and " " in text:
            raise Unreadable("Those commas could mark decimals. Type points for them: 0.5, 1.5.")
        text = _JOINING.sub(separator, text)
        if _SPACED_NUMERALS.fullmatch(text):
            return [entry + unit for entry in text.split()]
        entries = _top_level(text, separator) or [text]
        if not entries[-1].strip() and (wrapped or len(entries) > 1):
            entries.pop()
        entries = self._sharing_a_unit([entry.strip() + unit for entry in entries])
        names = name.split(" and ")  # as in "Rural and Urban: 1.5, 0.5"
        if len(names) == len(entries) == 2 and all(is_name_in(n, self.question) for n in names):
            return [f"{each}: {entry}" for each, entry in zip(names, entries, strict=True)]
        return entries

    def _sharing_a_unit(self, entries: list[str]) -> list[str]:
        """Gives every value the last one's unit, as in "2, 3 and 5 thousand dollars"."""
        last = re.fullmatch(r"[-+]?[\d.]+( [A-Za-z].*)", entries[-1]) if entries else None
        bare = all(re.fullmatch(r"[-+]?[\d.]+", entry) for entry in entries[:-1])
        if last and bare and self._is_unit(last[1]):
            return [entry + last[1] for entry in entries[:-1]] + entries[-1:]
        return entries

    def _is_unit(self, text: str) -> bool:
        with suppress(Unreadable):
            return split_unit("1" + text, self.unit, self.question)[0].strip() in ("1", "1%", "1 %")
        return False


def _top_level(text: str, separator: str) -> list[str] | None:
    """The text split at separators outside brackets, or None if a bracket closes unopened."""
    entries, depth, start = [], 0, 0
    for at, sign in enumerate(text):
        depth += (sign in "([{") - (sign in ")]}")
        if depth < 0:
            return None
        if sign == separator and not depth:
            entries.append(text[start:at])
            start = at + 1
    return [*entries, text[start:]]
