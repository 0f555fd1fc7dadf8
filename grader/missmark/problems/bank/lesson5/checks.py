"""Short problems on fold sizes and on fitting and applying a rate."""

from random import Random
from typing import Any

import predmetrics as pm
from missmark.problems import Part, Problem, Value, number, numbers, table
from missmark.problems.bank.lesson5.splits import tells_mistakes_apart


class ShareOutPolicies(Problem):
    """You split {n} policies into {k} folds, with sizes as nearly equal as possible."""

    id = "5.c1"
    title = "Sharing out the policies"
    skill = "making-folds"
    givens = {"n": 43, "k": 4, "which": "largest"}
    hints = (
        "Divide {n} by {k}, and note the remainder as well as the whole number.",
        "Every policy needs a fold, and no two folds may differ by more than one policy.",
        "Every policy outside the held-out fold is in the training set.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        k = rng.randint(3, 6)
        n = k * rng.randint(7, 24) + rng.randint(1, k - 1)
        return {"n": n, "k": k, "which": rng.choice(["largest", "smallest"])}

    @property
    def division(self) -> tuple[Value, Value]:
        return divmod(self.n, self.k)

    @property
    def lopsided(self) -> list[Value] | None:
        each, left = self.division
        return [each + left, *[each] * (self.k - 1)] if left > 1 else None

    @property
    def held_out_size(self) -> Value:
        return max(self.fold_sizes) if self.which == "largest" else min(self.fold_sizes)

    @numbers(
        "List the sizes of all {k} folds.",
        ordered=False,
        unit="policies",
        mistakes={
            "lost-remainder": lambda p: [p.n // p.k] * p.k,
            "remainder-in-one-fold": lambda p: p.lopsided,
            "fractional-folds": lambda p: [p.n / p.k] * p.k,
        },
    )
    def fold_sizes(self) -> Value:
        """{n} = {k} × {division[0]} + {division[1]}. Give every fold {division[0]}, then hand out
        the remainder, one policy to a fold."""
        return pm.fold_sizes(int(self.n), int(self.k))

    @number(
        "A fold of the {which} size is held out. How large is the training set?",
        unit="policies",
        mistakes={
            "scoring-fitted-values": lambda p: p.n,
            "train-on-held-out": lambda p: p.held_out_size,
        },
    )
    def training_size(self) -> Value:
        """All the policies outside that fold: {n} − {held_out_size}."""
        return self.n - self.held_out_size


class RateThenCount(Problem):
    """An intercept-only Poisson model, with a log link and an offset of log exposure, is trained
    on {train_count} claims from {train_exposure} policy-years. A held-out policy has
    {held_out_exposure} policy-years of exposure."""

    id = "5.c2"
    title = "From a rate to a count"
    skill = "poisson-rate"
    givens = {"train_count": 12, "train_exposure": 30, "held_out_exposure": 5}
    hints = (
        "Let the unit guide you: claims per policy-year.",
        "The rate is the expected count for one policy-year. This policy has {held_out_exposure}.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposure = rng.choice([40, 60, 80, 120, 200])
        return {
            "train_count": exposure * rng.randint(1, 14) // 20,
            "train_exposure": exposure,
            "held_out_exposure": rng.choice([0.5, 1.5, 2, 3, 4, 5, 6]),
        }

    def acceptable(self) -> bool:
        return tells_mistakes_apart(self, "expected_count")

    @number(
        "Find the fitted claim rate.",
        unit="claims per policy-year",
        decimals=3,
        mistakes={"inverted-rate": lambda p: p.train_exposure / p.train_count},
    )
    def rate(self) -> Value:
        """Training claims over training exposure: {train_count} / {train_exposure}."""
        return pm.poisson_rate([self.train_count], [self.train_exposure])

    @number(
        "Find the held-out policy's expected claim count.",
        unit="claims",
        decimals=3,
        mistakes={
            "dropped-offset": lambda p: p.rate,
            "offset-added": lambda p: p.rate + p.held_out_exposure,
            "divided-by-exposure": lambda p: p.rate / p.held_out_exposure,
        },
    )
    def expected_count(self) -> Value:
        """Exposure times rate: {held_out_exposure} × {rate}."""
        return self.held_out_exposure * self.rate


def _rate_without(k: int) -> Part:
    held, other = k - 1, 2 - k
    return number(
        f"Find the fitted rate when fold {k} is held out.",
        unit="claims per car-year",
        decimals=3,
        mistakes={
            "inverted-rate": lambda p: p.fold_exposures[other] / p.fold_counts[other],
            "train-on-held-out": lambda p: p.fold_counts[held] / p.fold_exposures[held],
            "scoring-fitted-values": lambda p: pm.poisson_rate(p.fold_counts, p.fold_exposures),
        },
        working=f"Only fold {other + 1} trains: "
        f"{{fold_counts[{other}]}} / {{fold_exposures[{other}]}}.",
    )(lambda p: pm.poisson_rate([p.fold_counts[other]], [p.fold_exposures[other]]))


def _count_without(k: int) -> Part:
    rate, exposure = f"rate_{k}", f"{{exposure_to_predict[{k - 1}]}}"
    return number(
        f"Use that rate to predict the claims of a new risk with {exposure} car-years.",
        unit="claims",
        decimals=3,
        mistakes={
            "dropped-offset": lambda p: getattr(p, rate),
            "whole-fold-exposure": lambda p: getattr(p, rate) * p.fold_exposures[k - 1],
        },
        working=f"The new risk's exposure times the rate: {exposure} × {{{rate}}}.",
    )(lambda p: p.exposure_to_predict[k - 1] * getattr(p, rate))


class SwapTwoFolds(Problem):
    """An intercept-only Poisson model, with a log link and an offset of log exposure, is fitted
    twice: once with each of these folds held out. Each fit is then applied to a new risk, which
    belongs to neither fold.

    {totals}"""

    id = "5.c4"
    title = "Two folds trade places"
    skill = "out-of-fold"
    givens = {"fold_counts": [2, 3], "fold_exposures": [4, 6], "exposure_to_predict": [2, 8]}
    hints = (
        "When fold 1 is held out, which column of the table may the fit see?",
        "A rate is training claims over training exposure.",
        "To predict a count, use the exposure of the risk being predicted.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        exposures = rng.sample([4, 5, 8, 10, 20], 2)
        return {
            "fold_counts": [rng.randint(1, min(x - 1, 9)) for x in exposures],
            "fold_exposures": exposures,
            "exposure_to_predict": rng.sample([x for x in range(2, 10) if x not in exposures], 2),
        }

    def acceptable(self) -> bool:
        return tells_mistakes_apart(self, *self.parts)

    @property
    def totals(self) -> str:
        return table(
            {
                "Fold": [1, 2],
                "Claims": self.fold_counts,
                "Exposure (car-years)": self.fold_exposures,
            }
        )

    rate_1 = _rate_without(1)
    expected_count_1 = _count_without(1)
    rate_2 = _rate_without(2)
    expected_count_2 = _count_without(2)
