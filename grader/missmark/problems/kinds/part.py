"""What every kind of part provides. A Prompt is the student's half, and a Part holds the key."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from missmark.answers import Unreadable, shown
from missmark.problems.exact import Value, exact
from missmark.problems.markup import to_html
from missmark.problems.results import READABLE, UNREADABLE, PartResult
from missmark.problems.text import fill, result

if TYPE_CHECKING:
    from missmark.problems.problem import Problem

Mistakes = Mapping[str, Callable[..., Value]]
Arguments = list[list[Any]]  # one list for each call of a student's function
Sources = Iterable[tuple[Value, Value]]  # each wrong figure that was carried, and its key


def text_area(question: str, id: str, attributes: str, value: str) -> str:
    """A control for an answer of several lines."""
    # A browser drops one line break after the opening tag, so give it one to drop.
    area = f'<textarea id="{id}" {attributes} rows="8">\n{escape(value)}</textarea>'
    return f'<label for="{id}">{question}</label>{area}'


@dataclass(frozen=True)
class Prompt:
    """One question, without its key. The defaults suit an answer typed on one line."""

    name: str
    ask: str
    marks: int
    settings: dict[str, Any] = field(default_factory=dict)

    kind: ClassVar[str]  # as pools and plans store it
    typed: ClassVar[bool] = True  # it has one value, which a form can take and a program can mark
    runs_code: ClassVar[bool] = False
    by_hand: ClassVar[bool] = False
    _kinds: ClassVar[dict[str, type["Prompt"]]] = {}

    def __init_subclass__(cls) -> None:
        cls._kinds[cls.kind] = cls

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Prompt":
        return cls._kinds[data["kind"]](data["name"], data["ask"], data["marks"], data["settings"])

    @cached_property
    def format(self) -> Any:
        """What reads a typed answer, and compares it with a key."""
        raise NotImplementedError

    @property
    def options(self) -> dict[str, str]:
        """The options' texts, by letter."""
        return {}

    def chosen(self, given: str) -> str:
        """The text of the option that an answer picks, if it picks one."""
        return ""

    @property
    def note(self) -> str:
        """How to give the answer: its form, unit and precision."""
        return ""

    def question(self, *, marks: bool = False) -> str:
        """Markdown: what is asked, and how to answer."""
        worth = f"{self.marks} mark{'s' * (self.marks != 1)}" if marks else ""
        note = "; ".join(filter(None, [self.note, worth]))
        return f"{self.ask} *({note})*" if note else self.ask

    def markdown(self, *, marks: bool = False, indent: str = "") -> str:
        """The question and any options."""
        options = [f"{indent}- **{letter}.** {text}" for letter, text in self.options.items()]
        return "\n".join([self.question(marks=marks), *options])

    def field(self, id: str, value: str = "", *, label: str = "", marks: bool = False) -> str:
        """HTML: the question, led by the Markdown `label`, and a control named `id`."""
        question = to_html(f"{label} {self.question(marks=marks)}".strip(), inline=True)
        names = f'name="{escape(id)}" data-part="{escape(self.name)}"'
        return (
            f'<div class="missmark-field">{self.control(question, escape(id), names, value)}</div>'
        )

    def control(self, question: str, id: str, names: str, value: str) -> str:
        """The inside of `field`. All but `value` are HTML already."""
        return (
            f'<label for="{id}">{question}</label><input type="text" id="{id}" {names} '
            f'value="{escape(value)}" autocomplete="off" autocapitalize="off" spellcheck="false">'
        )

    def receipt(self, data: Any, inputs: Arguments | None = None) -> PartResult:
        """Whether an answer can be read, with no word on whether it is right."""
        try:
            latex = self.format.read(data).latex
        except Unreadable as reason:
            return PartResult(UNREADABLE, str(reason), max_marks=self.marks)
        said = "" if latex else f"You gave {shown(data)}."
        return PartResult(READABLE, said, max_marks=self.marks, latex=latex)


@dataclass(eq=False)
class Part:
    """A decorator for the method that computes a key. Read as `self.mse`, it gives that key.

    The method's docstring is that step of the worked solution. `mistakes` maps a mistake's name to
    a function of the problem that gives the wrong value, or None where the mistake can't arise.
    """

    ask: str
    marks: int = 1
    mistakes: Mistakes = field(default_factory=dict)
    working: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    options: Sequence[Any] = ()
    rubric: Sequence[str] = ()
    cases: Callable[[Random], Arguments] | None = None  # what a function is called on
    compute: Callable[..., Value] = field(default=lambda problem: None)
    name: str = ""

    prompt_type: ClassVar[type[Prompt]]
    numeric: ClassVar[bool] = False  # its answers may be rounded
    inherits_mistakes: ClassVar[bool] = True  # from the parts that its key is computed from

    def __call__(self, compute: Callable[..., Value]) -> Self:
        self.compute = compute
        self.working = self.working or compute.__doc__ or ""
        return self

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, problem: "Problem | None", owner: type | None = None) -> Value:
        return self if problem is None else problem.as_read(problem.value_of(self))

    @property
    def kind(self) -> str:
        return self.prompt_type.kind

    @property
    def typed(self) -> bool:
        return self.prompt_type.typed

    # Asking

    def prompt(self, problem: "Problem") -> Prompt:
        ask = fill(self.ask, problem, exactly=True)
        return self.prompt_type(self.name, ask, self.marks, self.settings_for(problem))

    def settings_for(self, problem: "Problem") -> dict[str, Any]:
        """What the prompt needs to know, as JSON."""
        return dict(self.settings)

    def lettered(self, problem: "Problem") -> dict[str, Any]:
        """The options, by letter."""
        return {}

    def stub(self) -> tuple[str, str]:
        """For a notebook: any code to put above `answer`, and the blank to pass to it.

        It is in quotes so that `69%`, `1,250`, `2^3` and `B` all reach the checker as typed.
        """
        return "", '"..."'

    # The key

    def key(self, problem: "Problem") -> Value:
        return exact(self.compute(problem))

    def as_answer(self, problem: "Problem", value: Value) -> Value:
        """A key in the form that a student gives it."""
        return value

    def key_text(self, problem: "Problem") -> str:
        """The key as Markdown, or "" where there is no one answer to show."""
        return result(problem.value_of(self)) if self.typed else ""

    def solution(self, problem: "Problem") -> str:
        """Markdown: the question, its working and its answer."""
        step = f"**{problem.prompts[self.name].ask}**\n\n{fill(self.working, problem)}"
        key = self.key_text(problem)
        return f"{step}\n\n> {key}" if key else step

    # Marking

    def matches(self, problem: "Problem", reading: Any, value: Value) -> bool:
        form = problem.prompts[self.name].format
        return bool(form.matches(reading, self.as_answer(problem, value)))

    def own_explanation(self, problem: "Problem", reading: Any) -> tuple[str | None, str] | None:
        """The mistake, and the reason, that this wrong answer has written beside it."""
        return None

    def judge_calls(self, problem: "Problem", data: Any, inputs: Arguments) -> PartResult:
        """The mark of a part that runs code."""
        raise NotImplementedError

    def figure(self, reading: Any, key: Value) -> Value:
        """What an accepted answer gives later parts to work from."""
        return key

    def carried(self, value: Value, key: Value, *, named: bool) -> Value | None:
        """What a wrong answer gives later parts, or None if it is no plausible slip."""
        return None

    def earns(self, followed: Value, key: Value, sources: Sources) -> bool:
        """Whether reaching `followed` from wrong figures took real work."""
        return True

    # Testing itself

    def confuses(self, problem: "Problem", wrong: Value) -> bool:
        """Whether a mistake's value is too near the key for this variant to be used."""
        return bool(problem.prompts[self.name].format.confusable(problem.value_of(self), wrong))

    def typed_as(self, problem: "Problem", value: Value) -> str:
        """A value as a student would hand it in, rounded as the question allows."""
        return str(self.as_answer(problem, value))

    def by_calculator(self, value: Value) -> Value:
        """A value as someone who works to four decimal places would reach it."""
        return value

    def declaration_faults(self) -> Iterator[str]:
        if not isinstance(self.ask, str):
            yield 'its decorator needs the question, as in @number("Find the mean.").'
        if not all(map(callable, self.mistakes.values())):
            yield "each mistake must be a function, such as lambda p: 2 * p.x."

    def key_faults(self, problem: "Problem", key: Value) -> Iterator[str]:
        yield from ()

    def texts(self) -> list[str]:
        """Every template of this part."""
        return [self.ask, self.working]
