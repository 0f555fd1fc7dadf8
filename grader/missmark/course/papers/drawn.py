"""Drawing a paper's variants, and bringing back the one that a student was given."""

import hashlib
import hmac
import json
import secrets
from functools import lru_cache
from random import Random
from string import ascii_uppercase
from typing import Any

from missmark.course.base.course import Course
from missmark.course.base.facts import Drawing, Plan
from missmark.course.base.files import digest, write_whole
from missmark.errors import MissmarkError
from missmark.problems import own
from missmark.problems.exact import from_json, to_json
from missmark.problems.handout import Handout
from missmark.problems.pool import Pool, pick
from missmark.problems.problem import Problem
from missmark.problems.variants import variant

VARIANTS = 40  # of each problem
VERSION = "version "  # begins the id that picks a lettered version's numbers


def add_edition(plan: Plan, drawings: dict[str, Drawing]) -> None:
    variants = {id: each.variants for id, each in drawings.items()}
    plan.edition = hashlib.sha256(json.dumps(variants, sort_keys=True).encode()).hexdigest()[:16]
    names = {id: digest([id, each.shape, each.variants]) for id, each in drawings.items()}
    plan.drawings |= {names[id]: each for id, each in drawings.items()}
    plan.editions[plan.edition] = names


def pool_handouts(packed: str) -> list[Handout]:
    """One handout of each problem."""
    return [Handout.from_json(handouts[0]) for handouts in _unpacked(packed).variants.values()]


_unpacked = lru_cache(maxsize=8)(Pool.unpack)


class Drawn:
    """An assignment's problems as students were given them. A lesson has an empty plan."""

    def __init__(self, course: Course, name: str, plan: Plan) -> None:
        self.course, self.name, self.plan = course, name, plan
        self.latest = plan.editions.get(plan.edition, {})
        self._problems: dict[str, Problem] = {}
        self._variants: dict[tuple[str, int], Problem] = {}

    def seed(self, *purpose: object) -> int:
        """A seed that students can't predict, from a secret that stays in the course's folder."""
        if not (path := self.course.private / "secret").exists():
            write_whole(path, secrets.token_hex(32).encode()).chmod(0o600)
        secret = path.read_bytes().strip()
        return int.from_bytes(
            hmac.digest(secret, repr((self.name, *purpose)).encode(), "sha256")[:8]
        )

    def original(self, problem_id: str) -> Problem:
        if problem_id not in self._problems:
            file = self.plan.files.get(problem_id)
            self._problems[problem_id] = own.find(self.course.root, problem_id, file)
        return self._problems[problem_id]

    def draw(self, problems: list[Problem]) -> None:
        """Make these the latest release. Variants drawn before are kept, as students have them."""
        earlier = {
            id: self.plan.drawings[n]
            for e in [*self.plan.editions.values(), self.latest]
            for id, n in e.items()
        }
        drawings = {}
        for problem in problems:
            self._problems[problem.id], kept = problem, earlier.get(problem.id)
            fits = (
                kept
                and kept.shape == _shape(problem)
                and (problem.varies or kept.fixed == to_json(problem.given))
            )
            drawings[problem.id] = kept if kept and fits else self._draw(problem)
            if file := own.file_of(problem):
                self.plan.files[problem.id] = file.name
        add_edition(self.plan, drawings)
        self.latest = self.plan.editions[self.plan.edition]
        handouts = {id: [each.handout.to_json() for each in self.variants(id)] for id in drawings}
        self.plan.pool = Pool(self.name, self.plan.edition, handouts).pack()

    def _draw(self, problem: Problem) -> Drawing:
        drawn = [variant(problem, self.seed(problem.id, n)) for n in range(VARIANTS)]
        kept = [{"seed": p.seed, "givens": to_json(p.given), "options": _options(p)} for p in drawn]
        return Drawing(_shape(problem), to_json(problem.given), kept)

    def held_by(self, packed: str) -> dict[str, str]:
        """The drawing of each problem in the release that this pool came from."""
        try:
            pool = _unpacked(packed)
        except (
            MissmarkError,
            LookupError,
            TypeError,
            AttributeError,
        ):  # its cell was changed or lost
            return self.latest
        if isinstance(pool.edition, str) and pool.edition in self.plan.editions:
            return self.plan.editions[pool.edition]
        ours = _unpacked(self.plan.pool).variants
        theirs = (
            pool.variants
            if pool.assignment == self.name and isinstance(pool.variants, dict)
            else {}
        )
        return {id: name for id, name in self.latest.items() if theirs.get(id) == ours[id]}

    def problem(self, signed: str, problem_id: str, drawing: str | None = None) -> Problem:
        """The variant that this id picks."""
        if not (drawing := drawing or self.latest.get(problem_id)):
            return self.original(problem_id)
        return self.variant(problem_id, drawing, self.place(signed, problem_id, drawing))

    def place(self, signed: str, problem_id: str, drawing: str) -> int:
        return pick(self.name, problem_id, signed, len(self.plan.drawings[drawing].variants))

    def versions(self, count: int) -> dict[str, str]:
        """For each letter, an id that shares as few variants as it can with earlier letters."""
        ids: dict[str, str] = {}
        used: set[tuple[str, int]] = set()
        for letter in ascii_uppercase[:count]:
            tried = {
                signed: {(id, self.place(signed, id, name)) for id, name in self.latest.items()}
                for signed in (f"{VERSION}{letter} #{n}" for n in range(200))
            }
            ids[letter] = min(tried, key=lambda signed: len(tried[signed] & used))
            used |= tried[ids[letter]]
        return ids

    def variants(self, problem_id: str, drawing: str | None = None) -> list[Problem]:
        drawing = drawing or self.latest[problem_id]
        count = len(self.plan.drawings[drawing].variants)
        return [self.variant(problem_id, drawing, at) for at in range(count)]

    def fits(self, problem_id: str, drawing: str) -> bool:
        """Whether the problem still has the parts and options that it was drawn with."""
        return _shape(self.original(problem_id)) == self.plan.drawings[drawing].shape

    def variant(self, problem_id: str, drawing: str, at: int) -> Problem:
        if (drawing, at) not in self._variants:
            if not self.fits(problem_id, drawing):
                raise MissmarkError(
                    f"Problem {problem_id} no longer has the parts and options that students were "
                    "given. Put them back; its keys, mistakes and wording may change."
                )
            drawn = self.plan.drawings[drawing].variants[at]
            built = type(self.original(problem_id))(from_json(drawn["givens"]), drawn["seed"])
            built.released_options = drawn["options"]
            self._variants[drawing, at] = built
        return self._variants[drawing, at]

    def inputs(self, problem_id: str) -> dict[str, Any]:
        """What functions are called on: not the release's, so a table of answers earns nothing."""
        parts = self.original(problem_id).parts.values()
        return {p.name: p.cases(Random(self.seed(problem_id, p.name))) for p in parts if p.cases}

    def digest_keys(self, problem_id: str) -> str:
        """A digest of all that decides the problem's marks, and of nothing else in its file."""
        with own.blaming(self.course.root):
            return digest([self._keys(each) for each in self.variants(problem_id)])

    def _keys(self, problem: Problem) -> list[Any]:
        found: list[Any] = [dict(problem.advice)]
        for prompt in problem.handout.checked:
            part = problem.parts[prompt.name]
            rules = {
                k: prompt.settings.get(k) for k in ("decimals", "scale", "ordered", "tolerance")
            }
            if prompt.runs_code:
                values = [problem.value_of(part)(*each) for each in prompt.settings["inputs"]]
            else:
                values = [problem.value_of(part), problem.own_mistakes(part)]
            found.append([prompt.marks, rules, str(values)])
        return found


def _shape(problem: Problem) -> dict[str, list[str]]:
    return {
        name: [part.kind, *sorted(option.tag for option in part.options)]
        for name, part in problem.parts.items()
    }


def _options(problem: Problem) -> dict[str, list[str]]:
    return {
        name: [option.tag for option in part.lettered(problem).values()]
        for name, part in problem.parts.items()
        if part.options
    }
