"""Lesson 6's loss costs and loss ratios, against a sort and a group-by in pandas."""

import pandas as pd
import pytest

from missmark.problems.catalogue import find
from missmark.problems.variants import variant


def tables(id):
    for p in find(id), *(variant(find(id), seed) for seed in range(20)):
        yield p, pd.DataFrame(p.given, dtype=float)


def halves(cells, key):
    cells = cells.loc[key.sort_values().index]
    bins = cells.groupby(cells.exposure.cumsum() > cells.exposure.sum() / 2).sum()
    assert bins.exposure.nunique() == 1
    return bins


def test_loss_costs():
    for p, cells in tables("6.c7"):
        cost = cells.frequency * cells.severity
        bins = halves(cells.assign(expected=cost * cells.exposure), cost)
        assert [*map(float, p.predicted)] == pytest.approx([*bins.expected / bins.exposure])
        assert [*map(float, p.observed)] == pytest.approx([*bins.losses / bins.exposure])


def test_loss_ratios():
    for p, cells in tables("6.c8"):
        bins = halves(cells, cells.expected / cells.premium)
        assert [*map(float, p.loss_ratios)] == pytest.approx([*bins.losses / bins.premium])
        assert abs(p.overall - p.target) > 0.05
