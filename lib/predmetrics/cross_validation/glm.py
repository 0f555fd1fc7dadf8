"""Fits log μ = log x + factor effects + slopes · z by maximum likelihood.

Rows that share every factor level form a rating cell, so factor arithmetic is done on cells. Given
the other effects, each level of the first factor has the closed-form rate Σy / Σμ. Newton's method
therefore handles only the rest, and a first factor with thousands of levels costs little.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._arithmetic import Array

TOLERANCE = 1e-6  # on the last change in a log rate; the error left is about its square
SINGULAR = 1e-9  # a column is redundant if the others explain all but this share of it


class NoFit(Exception):
    """Says why there is no fit: its arguments are the cause and a sentence of detail."""


class Factor(NamedTuple):
    name: str
    levels: list
    codes: Array  # each cell's level


@dataclass(frozen=True)
class Design:
    """The predictors. Coefficients run through the later factors' levels, then the slopes."""

    factors: list[Factor]
    numeric: list[str]
    cell: Array  # each row's cell
    z: Array  # numeric predictors × rows

    def by_cell(self, values: Array) -> Array:
        return np.bincount(self.cell, values, len(self.factors[0].codes))

    def linear(self, beta: Array) -> Array:
        """Xβ for each row, without the first factor's effect."""
        effects = np.zeros(len(self.factors[0].codes))
        for _, levels, codes in self.factors[1:]:
            effects, beta = effects + beta[codes], beta[len(levels) :]
        return effects[self.cell] + np.einsum("j,jn->n", beta, self.z)

    def information(self, mu: Array, free: Array) -> tuple[Array, Array, Array]:
        """X'μ; the part of X'WX, with W = μ, that the first factor leaves; and its scale."""
        weighted = self.z * mu
        sums, *z_sums = map(self.by_cell, [mu, *weighted])

        def against_the_rest(a: Factor) -> Array:
            m, blocks = len(a.levels), []
            for _, levels, codes in self.factors[1:]:
                pairs = np.bincount(a.codes * len(levels) + codes, sums, m * len(levels))
                blocks.append(pairs.reshape(m, -1))
            slopes = [np.bincount(a.codes, values, m) for values in z_sums]
            return np.column_stack([np.empty((m, 0)), *blocks, *slopes])

        across, *rest = map(against_the_rest, self.factors)
        mirrored = [block[:, block.shape[1] - len(self.z) :].T for block in rest]
        within = np.vstack([*rest, np.hstack([*mirrored, weighted @ self.z.T])])
        first = np.bincount(self.factors[0].codes, sums)
        left = within - across.T @ (across / np.where(first > 0, first, 1)[:, None])
        scale = np.sqrt(np.where(within.diagonal() > 0, within.diagonal(), 1))[free]
        return across.sum(axis=0), left[np.ix_(free, free)] / np.outer(scale, scale), scale


def fitted_rates(design: Design, y: Array, x: Array, max_iter: int) -> Array:
    """Every row's rate, fitted to those with x > 0. Each of their levels must have a claim."""
    rows = np.flatnonzero(x > 0)
    z = design.z.take(rows, axis=1)
    # Centred, slopes stay apart from the intercept. Scaled, they share the factors' tolerance.
    centre, width = z.mean(axis=1, keepdims=True), np.ptp(z, axis=1, keepdims=True)
    design = replace(design, z=(design.z - centre) / np.where(width > 0, width, 1))
    training = replace(design, cell=design.cell[rows], z=design.z.take(rows, axis=1))
    with np.errstate(all="ignore"):  # a step that overflows is halved
        rates, beta = _maximise(training, y[rows], x[rows], max_iter)
        return rates[design.cell] * np.exp(design.linear(beta))


def _maximise(design: Design, y: Array, x: Array, max_iter: int) -> tuple[Array, Array]:
    """Each cell's rate from the first factor, and the other coefficients, by Newton's method."""
    level, cell_y = design.factors[0].codes, design.by_cell(y)
    counts, *by_level = (np.bincount(factor.codes, cell_y) for factor in design.factors)
    observed = np.concatenate([*by_level, design.z @ y])  # X'y
    # A factor's base is its busiest level, and a level with no claims has no rows in the fit.
    fitted = [(sums > 0) & (np.arange(len(sums)) != sums.argmax()) for sums in by_level]
    free = np.concatenate([*fitted, np.ones(len(design.z), dtype=bool)])

    def profile(beta: Array) -> tuple[float, Array, Array]:
        """The log-likelihood, the first factor's rates and μ, with those rates at their best."""
        relative = x * np.exp(design.linear(beta))
        sums = np.bincount(level, design.by_cell(relative)) + (counts == 0)
        rates = (counts / sums)[level]
        return observed @ beta - counts @ np.log(sums), rates, relative * rates[design.cell]

    beta, step = np.zeros(len(free)), np.zeros(len(free))
    likelihood, rates, mu = profile(beta)
    for steps_taken in range(max_iter):
        expected, information, scale = design.information(mu, free)
        if _is_singular(information):
            if steps_taken == 0:
                raise _aliasing(design, information, scale, free)
            break
        step[free] = np.linalg.solve(information, (observed - expected)[free] / scale) / scale
        floor = likelihood - 1e-10 * (abs(likelihood) + counts.sum())
        for size in 0.5 ** np.arange(60):
            likelihood, rates, mu = profile(beta + size * step)
            if floor <= likelihood < np.inf:
                break
        beta += size * step
        if abs(step).max(initial=0) < TOLERANCE:
            return rates, beta
    raise NoFit(
        "non-convergence",
        f"{_terms(design, step) or 'the estimates'} did not settle within {max_iter} steps; there "
        "may be no finite estimate, as when predictors single out rows whose counts are all zero",
    )


def _is_singular(information: Array) -> bool:
    try:
        return not (np.linalg.cholesky(information).diagonal() ** 2 > SINGULAR).all()
    except np.linalg.LinAlgError:
        return True


def _aliasing(design: Design, information: Array, scale: Array, free: Array) -> NoFit:
    """Names the predictors whose effects a singular information matrix cannot tell apart."""
    sizes, directions = np.linalg.eigh(information)
    redundant = directions[:, sizes <= max(SINGULAR, sizes[0])]
    null = np.zeros(len(free))
    null[free] = redundant @ np.sqrt(np.arange(2, 2 + redundant.shape[1])) / scale
    names = _terms(design, null)
    # The redundant combination varies only if it varies with the first factor.
    if np.ptp(design.linear(null)) > 1e-3 * abs(null).max():
        names = f"{design.factors[0].name!r}, {names}"
    return NoFit(
        "aliased",
        f"the effects of {names} cannot be told apart from each other or from the intercept: "
        "drop a predictor or merge levels",
    )


def _terms(design: Design, beta: Array) -> str:
    """The names of the predictors whose coefficients are not negligible."""
    owners = [factor.name for factor in design.factors[1:] for _ in factor.levels] + design.numeric
    large = np.flatnonzero(abs(beta) > 1e-4 * abs(beta).max(initial=0))
    return ", ".join(dict.fromkeys(repr(owners[i]) for i in large))
