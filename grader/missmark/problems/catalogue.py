"""Finding lessons, problems and mistakes. A lesson's problems load when first asked for."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import import_module, resources
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from missmark.errors import MissmarkError
from missmark.problems.problem import Problem
from missmark.problems.statements import statement_problems
from missmark.problems.variants import variant

BANK = "missmark.problems.bank"
KINDS = {
    "w": "Worked example",
    "c": "Check your understanding",
    "d": "Derivation",
    "f": "Write a function",
    "r": "Write a recommendation",
    "p": "Practice",
    "s": "True or false",
}
DRILL_KINDS = ("p", "s")  # in no notebook


@dataclass(frozen=True)
class Skill:
    """Something that one section of a lesson teaches. `title` is that section's heading."""

    name: str
    title: str
    lesson: int
    notebook: str

    @property
    def link(self) -> str:
        """The section's address, from a notebook in the workbook's folder."""
        return f"{self.notebook}.ipynb#{self.title.replace(' ', '-')}"


@dataclass(frozen=True)
class Mistake:
    name: str
    title: str
    advice: str = ""
    skill: Skill | None = None

    @property
    def explained(self) -> str:
        return f"{self.title}. {self.advice}".strip()


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    notebook: str
    skills: dict[str, Skill]
    mistakes: dict[str, Mistake]

    @property
    def problems(self) -> list[Problem]:
        """The problems in its notebook."""
        return [p for p in _problems(self.number).values() if kind_of(p.id) not in DRILL_KINDS]

    @property
    def drills(self) -> list[Problem]:
        """The problems that are met only in practice, or on a paper that names them."""
        return [p for p in _problems(self.number).values() if kind_of(p.id) in DRILL_KINDS]

    @property
    def exercises(self) -> list[Problem]:
        """All but the worked examples: what the lesson asks the student to do."""
        return [problem for problem in self.problems if kind_of(problem.id) != "w"]


@cache
def lessons() -> dict[int, Lesson]:
    found = {}
    for folder in sorted(resources.files(BANK).iterdir(), key=str):
        if named := re.fullmatch(r"lesson(\d+)", folder.name):
            text = (folder / "lesson.toml").read_text(encoding="utf-8")
            number, data = int(named[1]), tomllib.loads(text)
            taught = {
                name: Skill(name, title, number, data["notebook"])
                for name, title in data["skills"].items()
            }
            mistakes = {
                name: Mistake(name, entry["title"], entry["advice"], taught[entry["skill"]])
                for name, entry in data["mistakes"].items()
            }
            found[number] = Lesson(number, data["title"], data["notebook"], taught, mistakes)
    return found


def lesson(number: int | str) -> Lesson:
    known = {str(each.number): each for each in lessons().values()}
    if str(number) not in known:
        raise MissmarkError(f"There is no lesson {number}. The lessons are {', '.join(known)}.")
    return known[str(number)]


def skills() -> dict[str, Skill]:
    return {name: skill for each in lessons().values() for name, skill in each.skills.items()}


def mistake(name: str, problem: Problem | None = None) -> Mistake:
    """The named mistake, in the problem's own words if it has any."""
    known = next(
        (each.mistakes[name] for each in lessons().values() if name in each.mistakes), None
    )
    known = known or Mistake(name, name.replace("-", " ").capitalize())
    if problem and name in problem.advice:
        return Mistake(name, known.title, problem.advice[name], known.skill)
    return known


def kind_of(problem_id: str) -> str:
    """The letter of an id, as in KINDS, or "" if the id is not of the bank's form."""
    named = re.fullmatch(r"\d+\.([a-z])\d+", problem_id)
    return named[1] if named else ""


def problems_in(module: ModuleType) -> list[Problem]:
    """One instance of each problem that the module defines."""
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    own = [each for each in classes if each.__module__ == module.__name__]
    return [each() for each in own if issubclass(each, Problem) and vars(each).get("id")]


@cache
def _problems(number: int) -> dict[str, Problem]:
    home = import_module(f"{BANK}.lesson{number}")
    inside = iter_modules(getattr(home, "__path__", []), f"{home.__name__}.")
    modules = [home, *(import_module(each.name) for each in inside)]
    found = [problem for module in modules for problem in problems_in(module)]
    found += statement_problems(number)
    found.sort(key=lambda each: (list(KINDS).index(kind_of(each.id)), len(each.id), each.id))
    return {problem.id: problem for problem in found}


def find(code: str) -> Problem:
    """The problem with this id, such as `4.c1`, or the variant with this code, `4.c1-5071`.

    An id that starts with a letter is looked for among the problems that an instructor shared.
    """
    if isinstance(code, str) and code[:1].isalpha() and Path("problems").is_dir():
        return _find_shared(code.strip())
    named = re.fullmatch(r"((\d{1,3})\.\w+)(?:-(\d{1,20}))?", str(code).strip().lower())
    if not named:
        raise MissmarkError(f'{code!r} is not a problem id. An id looks like "4.c1".')
    known = _problems(lesson(named[2]).number)
    if named[1] not in known:
        raise MissmarkError(f"There is no problem {code}. That lesson has {', '.join(known)}.")
    return known[named[1]] if named[3] is None else variant(known[named[1]], int(named[3]))


def _find_shared(code: str) -> Problem:
    from missmark.problems import own  # which finds the bank's problems here

    known = own.available(Path.cwd())[0]
    problem_id, _, seed = code.rpartition("-")
    if code not in known and problem_id in known and re.fullmatch(r"[0-9]{1,20}", seed):
        return variant(known[problem_id], int(seed))
    return own.find(Path.cwd(), code)


def shared() -> list[Problem]:
    """The problems in the working directory's problems/ folder that can be drilled."""
    from missmark.problems import own

    found, _ = own.available(Path.cwd())
    return [
        p for p in found.values() if any(part.typed and part.marks for part in p.parts.values())
    ]


@cache
def families() -> list[Problem]:
    """One problem from each family of variants that a program can mark."""
    bank = [problem for number in lessons() for problem in _problems(number).values()]
    return [p for p in bank if p.varies and p.family == p.id and p.handout.checked]


def notebooks_folder() -> Path:
    """The students' notebooks: inside the package once installed, and at the top of a checkout."""
    package = Path(__file__).parents[1]
    return (
        package / "notebooks"
        if (package / "notebooks").is_dir()
        else package.parents[1] / "notebooks"
    )
