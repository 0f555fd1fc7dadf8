"""A Poisson GLM's summary, laid out as R prints it."""

from collections.abc import Sequence
from math import erfc, exp, log, sqrt
from random import Random
from typing import Any

from missmark.problems import Problem, Value

TERMS = ("(Intercept)", "arearural", "areatown", "alarmyes")
STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: ".", 1.1: ""}  # for a p-value below each
SMALLEST = 2.2e-16  # p-value that R prints
SUMMARY = """```
Call:
glm(formula = claims ~ area + alarm + offset(log(exposure)),
    family = poisson, data = policies)

Coefficients:
{coefficients}
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

(Dispersion parameter for poisson family taken to be 1)

    Null deviance: {null:.1f}  on {null_df}  degrees of freedom
Residual deviance: {deviance:.1f}  on {df}  degrees of freedom
AIC: {aic:g}

Number of Fisher Scoring iterations: 6
```"""


def _p_values(values: Sequence[float]) -> list[str]:
    """The p-values as R prints them.

    To three figures, in two styles. Within a style, all get the places that any needs.
    """
    plain = max((len(f"{p:.3g}") - 2 for p in values if p >= 1e-4), default=0)
    mantissas = (f"{p:.2e}"[2:4].rstrip("0") for p in values if SMALLEST <= p < 1e-4)
    small = max(map(len, mantissas), default=0)
    texts = [f"{p:.{plain}f}" if p >= 1e-4 else f"{p:.{small}e}" for p in values if p >= SMALLEST]
    tiny, rest = "< 2e-16" if max(map(len, texts)) > 6 else "<2e-16", iter(texts)
    return [next(rest) if p >= SMALLEST else tiny for p in values]


def coefficient_table(estimates: Sequence[float], errors: Sequence[float]) -> str:
    zs = [estimate / error for estimate, error in zip(estimates, errors, strict=True)]
    ps = [erfc(abs(z) / sqrt(2)) for z in zs]
    lines = [f"{'':11} Estimate Std. Error z value Pr(>|z|)"]
    for term, b, se, z, p, text in zip(
        TERMS, estimates, errors, zs, ps, _p_values(ps), strict=True
    ):
        stars = next(mark for limit, mark in STARS.items() if p < limit)
        lines.append(f"{term:11} {b:8.5f} {se:10.5f} {z:7.3f} {text:>8} {stars}".rstrip())
    return "\n".join(lines)


class GlmSummary(Problem):
    """The givens are made up, at the sizes that a fit to so many claims would give."""

    givens = {
        "estimates": [-1.91093, -0.43756, -0.28140, -0.18947],
        "errors": [0.07433, 0.09941, 0.09877, 0.08278],
        "df": 5996,
        "deviance": 2879.4,
        "aic": 4096.8,
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        rows, intercept = rng.randrange(5000, 9000), rng.uniform(-2.1, -1.6)
        mean = 0.65 * exp(intercept)
        claims = rows * mean
        errors = [sqrt(share / claims) * rng.uniform(0.95, 1.05) for share in (3.4, 6, 5.6, 4)]
        z = rng.uniform(*rng.choice([(0.3, 1.2), (1.6, 2.7), (3.2, 4.2)]))
        estimates = [intercept, rng.uniform(-0.6, -0.4), rng.uniform(-0.3, -0.1), -z * errors[3]]
        deviance = round(-2 * claims * log(mean), 1)
        return {
            "estimates": [round(each, 5) for each in estimates],
            "errors": [round(each, 5) for each in errors],
            "df": rows - len(TERMS),
            "deviance": deviance,
            "aic": round(deviance + 1.93 * claims, 1),
        }

    @property
    def z_values(self) -> list[Value]:
        return [b / se for b, se in zip(self.estimates, self.errors, strict=True)]

    @property
    def summary(self) -> str:
        columns = ([float(each) for each in column] for column in (self.estimates, self.errors))
        return SUMMARY.format(
            coefficients=coefficient_table(*columns),
            null=float(self.deviance + self.z_values[1] ** 2 + self.z_values[3] ** 2),
            null_df=self.df + len(TERMS) - 1,
            deviance=float(self.deviance),
            df=self.df,
            aic=float(self.aic),
        )
