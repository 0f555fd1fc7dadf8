"""Whether two formulas are the same function, by evaluation over the symbols' real domains."""

from collections import Counter
from enum import Enum, auto
from functools import lru_cache
from itertools import chain

from .arithmetic import PRECISIONS, OutOfReach, Undefined, Value, is_real
from .calculator import WORK_LIMIT, Calculator
from .jumps import flips_a_sign, jumps
from .sample_points import Point, points
from .screening import suspects
from .symbolic import confirms
from .tree import Node

_ENOUGH_AGREEMENT = 4


class Outcome(Enum):
    SAME = auto()
    DIFFERENT = auto()
    SAME_OFF_DOMAIN = auto()  # neither is real here
    DIFFERENT_OFF_DOMAIN = auto()
    ONE_UNDEFINED = auto()
    BOTH_UNDEFINED = auto()
    UNSETTLED = auto()


@lru_cache(maxsize=4096)
def same_function(
    answer: Node, key: Node, positive: frozenset[str], integer: frozenset[str]
) -> bool:
    """Whether they agree wherever either is real, isolated poles aside. In doubt, they differ."""
    if answer == key:
        return True
    seen: Counter[Outcome] = Counter()
    work = 0
    for point, generic in points(answer, key, positive, integer):
        outcome, cost = _compare(answer, key, point)
        if outcome is Outcome.DIFFERENT or (outcome is Outcome.ONE_UNDEFINED and generic):
            return False
        if not point:
            if outcome is Outcome.UNSETTLED:
                break
            return outcome in (Outcome.SAME, Outcome.SAME_OFF_DOMAIN)
        seen[outcome] += 1
        if (work := work + cost) > WORK_LIMIT:
            seen.clear()
            break
    agreed = seen[Outcome.SAME]
    if not seen[Outcome.DIFFERENT_OFF_DOMAIN]:
        agreed += seen[Outcome.SAME_OFF_DOMAIN]
    doubts = seen[Outcome.UNSETTLED] + seen[Outcome.ONE_UNDEFINED]
    if agreed < max(_ENOUGH_AGREEMENT, doubts):
        return confirms(answer, key)
    return not _differ_at_a_corner(answer, key, positive, integer)


def _differ_at_a_corner(
    answer: Node, key: Node, positive: frozenset[str], integer: frozenset[str]
) -> bool:
    """Whether piecewise formulas differ where they jump or part, which chance would not find."""
    work = 0
    for point in chain(
        jumps(answer, key, positive, integer), suspects(answer, key, positive, integer)
    ):
        outcome, cost = _compare(answer, key, point)
        # No value fills the hole in |x|/x, as 1 does in x/x, so it is not sign(x).
        hole = outcome is Outcome.ONE_UNDEFINED and flips_a_sign(answer, key, point)
        if hole or outcome is Outcome.DIFFERENT or (work := work + cost) > 4 * WORK_LIMIT:
            return True
    return False


def _compare(answer: Node, key: Node, point: Point) -> tuple[Outcome, int]:
    work, span = 0, 0
    for bits in PRECISIONS:
        if 4 * span > bits:
            continue
        calculator = Calculator(point, bits)
        try:
            outcome = _outcome(calculator, _value(calculator, answer), _value(calculator, key))
        except OutOfReach:
            return Outcome.UNSETTLED, work + calculator.work
        work, span = work + calculator.work, calculator.span
        if calculator.precise_enough:
            return outcome, work
    return Outcome.UNSETTLED, work


def _value(calculator: Calculator, tree: Node) -> Value | None:
    try:
        return calculator.value(tree)
    except Undefined:
        return None


def _outcome(calculator: Calculator, a: Value | None, b: Value | None) -> Outcome:
    if a is None or b is None:
        if a is b or not is_real(a or b):
            return Outcome.BOTH_UNDEFINED
        return Outcome.ONE_UNDEFINED
    span = calculator.span
    differ = bool(calculator.difference(a, b))
    if differ:
        calculator.span = span  # a difference that shows needs no finer look
    if is_real(a) or is_real(b):
        return Outcome.DIFFERENT if differ else Outcome.SAME
    return Outcome.DIFFERENT_OFF_DOMAIN if differ else Outcome.SAME_OFF_DOMAIN
