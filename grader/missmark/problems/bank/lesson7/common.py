"""Questions about figures that the student reads from a table."""

from collections.abc import Callable, Mapping

from sympy import Rational

from missmark.problems import Mistakes, Option, Part, Problem, Value, choice, number
from missmark.problems.bank.lesson7.fits import Trial


def as_read(value: Value, places: int) -> Value:
    """A figure as a table shows it. Keys built on this accept arithmetic typed from the table."""
    return Rational(f"{float(value):.{places}f}")


def percent_fall(old: Value, new: Value) -> Value:
    return 100 * (old - new) / old


def deviance_part(ask: str, trial: Trial, model: str, *, places: int, rival: str = "") -> Part:
    """A part that asks for a model's pooled deviance.

    `rival` is the model that the student is likely to have run just before.
    """
    mistakes = {
        "one-fold-as-pooled": lambda p: trial.fits[model].per_fold.deviance.iloc[-1],
        "wrong-column": lambda p: trial.fits[model].pooled.rmse,
        "wrong-model": lambda p: trial.deviance(rival) if rival else None,
    }
    factors = str(list(trial.models[model])).replace("'", '"')
    working = f"Run it with the factors `{factors}`, and read the deviance in the pooled row."
    part = number(ask, decimals=places, mistakes=mistakes, working=working)
    return part(lambda p: trial.deviance(model))


def fall_part(ask: str, figures: str, *, places: int, mistakes: Mistakes | None = None) -> Part:
    """The percentage fall between the pair of figures, old then new, that `figures` names."""

    def over_the_new(problem: Problem) -> Value:
        old, new = getattr(problem, figures)
        return 100 * (old - new) / new

    old, new = (f"{{{figures}[{place}]}}" for place in (0, 1))
    working = f"Divide the fall by the figure that it fell from: ({old} − {new}) / {old}."
    named = {"wrong-base": over_the_new, **(mistakes or {})}
    part = number(ask, scale="percent", decimals=places, mistakes=named, working=working)
    return part(lambda p: percent_fall(*getattr(p, figures)))


def pick_part(ask: str, names: Mapping[str, str], why: str) -> Callable[..., Part]:
    """A choice among things that need no reason, in the order given. `names` are by tag."""
    return choice(ask, *(Option(tag, text, why=why) for tag, text in names.items()), shuffle=False)
