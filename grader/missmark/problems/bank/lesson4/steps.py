"""The steps from group totals to pooled scores, each with its named mistakes and its working.

A problem holds its Pool as `cases`. With two periods, `suffix` tells `cases_1` and `mae_1` from
`cases_2` and `mae_2`, and `when` is the phrase that says which is meant.
"""

from collections.abc import Callable, Mapping
from typing import Any

from sympy import sqrt

from missmark.problems import Mistakes, Part, Problem, Value, number, numbers
from missmark.problems.bank.lesson4.cases import Pool

OfPool = Mapping[str, Callable[[Pool], Value]]


def _stale_total(cases: Pool) -> Value:
    earlier = sum(cases.earlier_counts)
    return sum(cases.abs_totals) / earlier if earlier not in (0, cases.n) else None


POOLED_MAE: OfPool = {
    "unweighted-groups": lambda c: sum(c.maes) / len(c.maes),
    "sum-not-mean": lambda c: sum(c.abs_totals),
    "stale-mix": lambda c: c.at_earlier_mix and c.at_earlier_mix.mae,
    "stale-total": _stale_total,
}
POOLED_MSE: OfPool = {
    "unweighted-groups": lambda c: sum(c.mses) / len(c.mses),
    "unsquared-term": lambda c: c.mae,
    "averaging-rmses": lambda c: c.averaged_rmse**2,
    "stale-mix": lambda c: c.at_earlier_mix and c.at_earlier_mix.mse,
}
POOLED_RMSE: OfPool = {
    "averaging-rmses": lambda c: c.averaged_rmse,
    "plain-average-of-rmses": lambda c: sum(c.rmses) / 2 if len(set(c.counts)) > 1 else None,
}
GROUP_SSE: OfPool = {
    "unsquared-term": lambda c: c.abs_totals,
    "squared-the-total": lambda c: [total**2 for total in c.abs_totals],
}
LAST_SHARE: OfPool = {
    "case-share-as-error-share": lambda c: c.last_percent / 100,
    "unsquared-term": lambda c: c.abs_totals[-1] / sum(c.abs_totals),
    "unweighted-groups": lambda c: c.mses[-1] / sum(c.mses),
}
# The shared advice for this mistake can't know that the square belongs to a group's score.
SQUARE_THE_RMSE = {
    "unsquared-term": "An RMSE is a root. Square it to get the group's MSE before you "
    "multiply by the group's size or share."
}


def slips(usual: OfPool, suffix: str = "", times: int = 1) -> Mistakes:
    """Mistakes made on a Pool, as mistakes made on the problem that holds it."""

    def on_problem(wrong: Callable[[Pool], Value]) -> Callable[[Problem], Value]:
        def value(problem: Problem) -> Value:
            found = wrong(getattr(problem, f"cases{suffix}"))
            return found if found is None else found * times

        return value

    return {name: on_problem(wrong) for name, wrong in usual.items()}


def _step(part: Part, suffix: str, key: Callable[[Callable[[str], Value]], Value]) -> Part:
    """A part for one step of pooling.

    `key` reads attributes by their bare names. In the working, `#` stands for the suffix.
    """
    part.working = part.working.replace("#", suffix)
    return part(lambda problem: key(lambda name: getattr(problem, name + suffix)))


def group_abs_totals_part(order: str, suffix: str = "", when: str = "") -> Part:
    ask = f"Find each group's total absolute error{when}: {order}."
    working = "Cases times size of miss: {cases#.sizes_added[0]}, and {cases#.sizes_added[1]}."
    part = numbers(ask, unit="dollars", marks=0, working=working)
    return _step(part, suffix, lambda read: read("cases").abs_totals)


def abs_total_part(suffix: str = "", when: str = "", **options: Any) -> Part:
    ask = f"Find the total absolute error of all the cases{when}."
    working = "Totals add across groups: {group_abs_totals#:sum}."
    part = number(ask, unit="dollars", marks=0, working=working, **options)
    return _step(part, suffix, lambda read: sum(read("group_abs_totals")))


def pooled_mae_part(suffix: str = "", when: str = "", also: Mistakes | None = None) -> Part:
    part = number(
        f"Find the pooled MAE{when}.",
        unit="dollars",
        decimals=2,
        mistakes={**slips(POOLED_MAE, suffix), **(also or {})},
        working="Share the total among all the cases: {abs_total#} / {cases#.n}.",
    )
    return _step(part, suffix, lambda read: read("abs_total") / read("cases").n)


def one_step_mae_part(whose: str, suffix: str = "", unit: str = "dollars") -> Part:
    """The pooled MAE, where no part asks for the totals first."""
    part = number(
        f"Find {whose} pooled MAE.",
        unit=unit,
        decimals=2,
        mistakes=slips(POOLED_MAE, suffix),
        working="Total the sizes of the misses, and divide by all the cases: "
        "({cases#.sizes_added[0]} + {cases#.sizes_added[1]}) / {cases#.n}.",
    )
    return _step(part, suffix, lambda read: read("cases").mae)


def group_sse_part(order: str, suffix: str = "", when: str = "", marks: int = 0) -> Part:
    part = numbers(
        f"Find each group's total squared error{when}: {order}.",
        unit="dollars squared",
        marks=marks,
        mistakes=slips(GROUP_SSE, suffix),
        working="Square each miss first: {cases#.squares_added[0]}, and {cases#.squares_added[1]}.",
    )
    return _step(part, suffix, lambda read: read("cases").sses)


def sse_part(suffix: str = "", when: str = "") -> Part:
    ask = f"Find the total squared error of all the cases{when}."
    working = "Totals of squares add across groups too: {group_sse#:sum}."
    part = number(ask, unit="dollars squared", marks=0, working=working)
    return _step(part, suffix, lambda read: sum(read("group_sse")))


def pooled_mse_part(suffix: str = "", when: str = "", marks: int = 1) -> Part:
    part = number(
        f"Find the pooled MSE{when}.",
        unit="dollars squared",
        decimals=2,
        marks=marks,
        mistakes=slips(POOLED_MSE, suffix),
        working="Share the total among all the cases: {sse#} / {cases#.n}.",
    )
    return _step(part, suffix, lambda read: read("sse") / read("cases").n)


def pooled_rmse_part(suffix: str = "", when: str = "") -> Part:
    averaged = slips(POOLED_RMSE, suffix)
    part = number(
        f"Find the pooled RMSE{when}.",
        unit="dollars",
        decimals=3,
        mistakes={**averaged, "no-square-root": lambda p: getattr(p, f"mse{suffix}")},
        working="Take one root, at the very end: √{mse#:term}.",
    )
    return _step(part, suffix, lambda read: sqrt(read("mse")))


def case_percent_part(ask: str, suffix: str = "") -> Part:
    working = "Count cases, not errors: 100 × {cases#.counts[1]} / {cases#.n}."
    part = number(ask, scale="percent", decimals=2, marks=0, working=working)
    return _step(part, suffix, lambda read: read("cases").last_percent)


def sse_share_part(whose: str) -> Part:
    part = number(
        f"What proportion of the total squared error comes from {whose}?",
        scale="share",
        decimals=4,
        marks=0,
        mistakes=slips(LAST_SHARE),
        working="That group's total over everyone's: {group_sse[1]} / {sse}.",
    )
    return part(lambda p: p.group_sse[1] / p.sse)


def sse_percent_part(whose: str) -> Part:
    part = number(
        f"What percentage of the total squared error comes from {whose}?",
        scale="percent",
        decimals=2,
        mistakes=slips(LAST_SHARE, times=100),
        working="That group's total over everyone's: 100 × {group_sse[1]} / ({group_sse:sum}).",
    )
    return part(lambda p: 100 * p.group_sse[1] / sum(p.group_sse))
