"""Parts whose answer is one of several lettered options."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any, NamedTuple

from missmark.answers import Unreadable, unquoted
from missmark.problems.exact import Value
from missmark.problems.kinds.part import Mistakes, Part, Prompt
from missmark.problems.markup import to_html
from missmark.problems.text import fill

if TYPE_CHECKING:
    from missmark.problems.problem import Problem


@dataclass(frozen=True)
class Option:
    """A conclusion with its reason. `mistake` and `why` explain it when it is chosen wrongly."""

    tag: str
    text: str
    mistake: str | None = None
    why: str = ""


def choice(
    ask: str,
    *options: Option,
    shuffle: bool = True,
    marks: int = 1,
    mistakes: Mistakes | None = None,
    working: str = "",
) -> "ChoicePart":
    """One of the options. The key is the right one's tag."""
    return ChoicePart(ask, marks, mistakes or {}, working, options=options, shuffle=shuffle)


class Chosen(NamedTuple):
    value: str
    latex: str = ""


@dataclass(frozen=True)
class ChoiceFormat:
    lettered: dict[str, str]

    def read(self, data: Any) -> Chosen:
        typed = unquoted(data).strip().rstrip(".").upper() if isinstance(data, str) else ""
        bare = re.sub(r"^(?:OPTION\s*)?[(\[]?\s*([A-Z])\s*[)\]:]?$", r"\1", typed)
        for letter, text in self.lettered.items():
            if bare == letter or typed == text.rstrip(".").upper():
                return Chosen(letter)
        raise Unreadable(f"Type the letter of one option, from A to {max(self.lettered)}.")

    def matches(self, reading: Chosen, key: str) -> bool:
        return reading.value == key


class ChoicePrompt(Prompt):
    kind = "choice"

    @cached_property
    def format(self) -> Any:
        return ChoiceFormat(self.options)

    @property
    def options(self) -> dict[str, str]:
        return dict(zip(LETTERS, self.settings["options"], strict=False))

    def chosen(self, given: str) -> str:
        try:
            return self.options[self.format.read(given).value]
        except Unreadable:
            return ""

    @property
    def note(self) -> str:
        return "a letter"

    def control(self, question: str, id: str, names: str, value: str) -> str:
        buttons = "".join(
            f'<label><input type="radio" {names} value="{letter}"{" checked" * (letter == value)}> '
            f"<span><b>{letter}.</b> {to_html(text, inline=True)}</span></label>"
            for letter, text in self.options.items()
        )
        return f'<fieldset id="{id}"><legend>{question}</legend>{buttons}</fieldset>'


@dataclass(eq=False)
class ChoicePart(Part):
    shuffle: bool = True

    prompt_type = ChoicePrompt
    inherits_mistakes = False  # many would lead to the same wrong option, so it points to none

    def lettered(self, problem: "Problem") -> dict[str, Option]:
        """The options by letter. A hash orders them, so every Python version agrees."""

        def place(option: Option) -> bytes:
            return hashlib.sha256(f"{problem.code}/{self.name}/{option.tag}".encode()).digest()

        if released := problem.released_options.get(self.name):
            by_tag = {option.tag: option for option in self.options}
            return {letter: by_tag[tag] for letter, tag in zip(LETTERS, released, strict=False)}
        ordered = sorted(self.options, key=place) if self.shuffle else self.options
        return dict(zip(LETTERS, ordered, strict=False))

    def settings_for(self, problem: "Problem") -> dict[str, Any]:
        options = self.lettered(problem).values()
        return {"options": tuple(fill(option.text, problem, exactly=True) for option in options)}

    def as_answer(self, problem: "Problem", value: Value) -> Value:
        return {option.tag: letter for letter, option in self.lettered(problem).items()}[value]

    def key_text(self, problem: "Problem") -> str:
        letter = self.as_answer(problem, problem.value_of(self))
        return f"{letter}. {problem.prompts[self.name].options[letter]}"

    def own_explanation(self, problem: "Problem", reading: Any) -> tuple[str | None, str]:
        option = self.lettered(problem)[reading.value]
        return option.mistake, fill(option.why, problem)

    def confuses(self, problem: "Problem", wrong: Value) -> bool:
        return False  # a mistake may well leave the conclusion standing

    def declaration_faults(self) -> Iterator[str]:
        yield from super().declaration_faults()
        if not all(isinstance(each, Option) for each in self.options):
            yield 'give each option as Option("tag", "text"), one after another.'
        elif len({each.tag for each in self.options}) < len(self.options):
            yield "two options have the same tag."

    def key_faults(self, problem: "Problem", key: Value) -> Iterator[str]:
        if key not in (tags := [each.tag for each in self.options]):
            yield f"its method must return one of the tags {tags}, not {key!r}."

    def texts(self) -> list[str]:
        return [*super().texts(), *(text for o in self.options for text in (o.text, o.why))]
