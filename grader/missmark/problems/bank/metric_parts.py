"""Questions that recur in several lessons, each with its named mistakes and its working.

`errors` names the problem's attribute that holds the errors, signed or not. `whose` goes before the
metric's name, as in "model A's". `without` names mistakes that the problem's data can't show.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from sympy import sqrt

import predmetrics as pm
from missmark.problems import Mistakes, Option, Part, Problem, Value, choice, number
from missmark.problems.bank.asking import unless_right

OfErrors = Callable[[list[Value]], Value]


def sum_of_squares(errors: list[Value]) -> Value:
    return sum(error**2 for error in errors)


def sizes(errors: list[Value]) -> list[Value]:
    return [abs(error) for error in errors]


def _is_signed(errors: list[Value]) -> bool:
    return any(error < 0 for error in errors)


def _middle(errors: list[Value], offset: int) -> Value:
    return None if len(errors) % 2 else sorted(sizes(errors))[len(errors) // 2 + offset]


def _above_the_middle(errors: list[Value]) -> Value:
    ranked, middle = sorted(sizes(errors)), len(errors) // 2
    likelier = ranked[middle], _unsorted_middle(errors), abs(pm.median(errors)), pm.mae(errors, 0)
    return ranked[middle + 1] if len(errors) % 2 and ranked[middle + 1] not in likelier else None


def _unsorted_middle(errors: list[Value]) -> Value:
    given, n = sizes(errors), len(errors)
    return None if given == sorted(given) else (given[(n - 1) // 2] + given[n // 2]) / 2


MSE_MISTAKES: dict[str, OfErrors] = {
    "dof-divisor": lambda e: sum_of_squares(e) / (len(e) - 1),
    "sum-not-mean": sum_of_squares,
    "errors-cancel": lambda e: pm.bias(e, 0) ** 2 if _is_signed(e) else None,
}
RMSE_MISTAKES: dict[str, OfErrors] = {
    "no-square-root": lambda e: pm.mse(e, 0),
    "dof-divisor": lambda e: sqrt(MSE_MISTAKES["dof-divisor"](e)),
    "sum-not-mean": lambda e: sqrt(sum_of_squares(e)),
    "rmse-as-mae": lambda e: pm.mae(e, 0),
    "root-before-mean": lambda e: sqrt(sum_of_squares(e)) / len(e),
}
MAE_MISTAKES: dict[str, OfErrors] = {
    "sum-not-mean": lambda e: sum(sizes(e)),
    "mean-median-swap": lambda e: pm.medae(e, 0),
    "errors-cancel": lambda e: pm.bias(e, 0) if _is_signed(e) else None,
    "dof-divisor": lambda e: sum(sizes(e)) / (len(e) - 1),
    "trimming-extremes": lambda e: pm.mae(sorted(sizes(e))[:-1], 0),
    "rmse-as-mae": lambda e: pm.rmse(e, 0),
}
MEDAE_MISTAKES: dict[str, OfErrors] = {
    "lower-middle-only": lambda e: _middle(e, -1),
    "upper-middle-only": lambda e: _middle(e, 0),
    "median-before-abs": lambda e: abs(pm.median(e)) if _is_signed(e) else None,
    "unsorted-median": _unsorted_middle,
    "mean-median-swap": lambda e: pm.mae(e, 0),
    "rank-off-by-one": _above_the_middle,
    "midrange-as-median": lambda e: unless_right(
        (min(sizes(e)) + max(sizes(e))) / 2, pm.medae(e, 0)
    ),
}


def metric_part(
    ask: str,
    errors: str,
    key: OfErrors,
    usual: dict[str, OfErrors],
    working: str,
    *,
    first: str = "",
    without: Collection[str] = (),
    mistakes: Mistakes | None = None,
    **as_for_number: Any,
) -> Part:
    """A number computed from one list of errors, which `working` refers to as `{e}`.

    `first` is a step of working that comes before the usual ones.
    """

    def of_problem(of_errors: OfErrors) -> Callable[[Problem], Value]:
        return lambda problem: of_errors(getattr(problem, errors))

    named = {name: of_problem(wrong) for name, wrong in usual.items() if name not in without}
    working = f"{first} {working}".strip().replace("{e:", "{" + errors + ":")
    part = number(ask, mistakes={**named, **(mistakes or {})}, working=working, **as_for_number)
    return part(of_problem(key))


def total_part(errors: str, whose: str, unit: str) -> Part:
    """Optional working towards an MAE."""
    ask, working = f"What do {whose} error sizes come to in all?", "Add them: {e:sizes+sum}."
    return metric_part(ask, errors, lambda e: sum(sizes(e)), {}, working, unit=unit, marks=0)


def mse_part(errors: str, whose: str = "the", **options: Any) -> Part:
    working = "Square each error, add, and divide by n: ({e:squares}) / {e:count}."
    ask = f"Find {whose} MSE."
    return metric_part(ask, errors, lambda e: pm.mse(e, 0), MSE_MISTAKES, working, **options)


def rmse_part(errors: str, whose: str = "the", **options: Any) -> Part:
    working = "Average the squares, then take the root: √[({e:squares}) / {e:count}]."
    ask = f"Find {whose} RMSE."
    return metric_part(ask, errors, lambda e: pm.rmse(e, 0), RMSE_MISTAKES, working, **options)


def mae_part(errors: str, whose: str = "the", **options: Any) -> Part:
    working = "Add the sizes and divide by n: ({e:sizes+sum}) / {e:count}."
    ask = f"Find {whose} MAE."
    return metric_part(ask, errors, lambda e: pm.mae(e, 0), MAE_MISTAKES, working, **options)


def medae_part(errors: str, whose: str = "the", **options: Any) -> Part:
    working = "The {e:count} sizes, sorted, are {e:sizes+sorted}. Take {e:sizes+sorted+middle}."
    ask = f"Find {whose} MedAE."
    return metric_part(ask, errors, lambda e: pm.medae(e, 0), MEDAE_MISTAKES, working, **options)


def lower_part(
    ask: str,
    a: str,
    b: str,
    noun: str = "Model",
    *,
    swayed_by: Collection[str] = (),
    **as_for_choice: Any,
) -> Part:
    """Which of two parts is lower. The order is fixed, so that option A is model A.

    `swayed_by` names mistakes in those two parts that may change the winner.
    """

    def lower(problem: Problem, mistake: str = "") -> str:
        first, second = (
            problem.parts[name].mistakes[mistake](problem) if mistake else getattr(problem, name)
            for name in (a, b)
        )
        return "tie" if first == second else "A" if first < second else "B"

    if swayed_by:
        as_for_choice["mistakes"] = {name: partial(lower, mistake=name) for name in swayed_by}
    why = "Compare the two figures again: the lower error is the better one."
    options = {"A": f"{noun} A", "B": f"{noun} B", "tie": "Neither: they tie"}
    working = f"A has {{{a}:result}} and B has {{{b}:result}}."
    offered = [Option(tag, text, why=why) for tag, text in options.items()]
    return choice(ask, *offered, shuffle=False, working=working, **as_for_choice)(lower)
