import hashlib
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import poisson
from statsmodels.datasets import randhie

import predmetrics as pm
from missmark import answer
from missmark.problems import catalogue
from missmark.problems.bank.lesson7 import (
    committee,
    common,
    comparing,
    criteria,
    data,
    disagreeing,
    hiding,
    segments,
)
from missmark.problems.catalogue import find
from missmark.study.figures.lesson7 import poisson_probabilities

PROBLEMS = catalogue.lesson(7).problems
LESSON = Path(__file__).parents[2] / "solutions" / "07-capstone.md"
HEALTH_FACTORS = "plan", "self_rated", "limitation", "disease"
# The flat model has one cell, so statsmodels can't estimate a scale that Poisson doesn't use.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")


@cache
def by_statsmodels(table, *factors):
    """Held-out rows with a prediction `mu`. Summing into cells doesn't alter a Poisson fit."""
    rows = getattr(data, table)().rename(columns={"visits": "y", "claims": "y"})
    if "fold" not in rows:
        rows["fold"] = rows.year
    rows["cell"] = rows.groupby(list(factors), observed=True).ngroup() if factors else 0
    levels = rows.drop_duplicates("cell").sort_values("cell")[list(factors)]
    design = np.ones((len(levels), 1))
    if factors:
        design = np.hstack([design, pd.get_dummies(levels, drop_first=True, dtype=float)])
    for fold in [2] if table == "motor_both_years" else range(1, 6):
        train, held = (
            rows[rows.fold != fold].groupby("cell")[["y", "years"]].sum(),
            rows.fold == fold,
        )
        model = sm.GLM(train.y, design[train.index], sm.families.Poisson(), exposure=train.years)
        rates = np.exp(design @ model.fit().params.to_numpy())
        rows.loc[held, "mu"] = rows.years[held] * rates[rows.cell[held]]
    return rows.dropna(subset="mu").eval("e = y - mu")


def deviance(rows):
    return sm.families.Poisson().deviance(rows.y, rows.mu) / len(rows)


def fall(score, old, new):
    return 100 * (1 - score(new) / score(old))


def worst_segment(rows):
    totals = pd.concat(
        rows.groupby(list(pair), observed=True)[["y", "mu"]].sum()
        for pair in (("age", "area"), ("age", "vehicle"), ("area", "vehicle"))
    ).query("mu >= 100")
    return totals.iloc[(totals.y / totals.mu).argmax()]


def assert_right(problem_id, **figures):
    """Unrounded working, rounded only at the end, earns the marks without follow-through."""
    parts = find(problem_id).parts
    typed = {n: f"{v:.{parts[n].settings['decimals'] or 0}f}" for n, v in figures.items()}
    marked = answer(problem_id, **typed).parts
    assert [n for n in typed if marked[n].status != "correct" or marked[n].follow_through] == []


def test_health_keys_agree_with_statsmodels():
    flat, glm = by_statsmodels("health"), by_statsmodels("health", *HEALTH_FACTORS)
    visits = randhie.load_pandas().data.mdvis
    assert find("7.c9").n == len(visits)
    assert_right("7.c1", dispersion=visits.var() / visits.mean())
    assert_right("7.c2", flat=deviance(flat), glm=deviance(glm), gain=fall(deviance, flat, glm))
    for factor, key in find("7.c2").left_out.items():
        others = (each for each in HEALTH_FACTORS if each != factor)
        assert key == pytest.approx(deviance(by_statsmodels("health", *others)), rel=1e-8)
    assert_right(
        "7.c6",
        shortfall=flat.e[flat.self_rated == "poor"].sum(),
        error_share=(glm.e[glm.limitation == "yes"] ** 2).sum() / (glm.e**2).sum(),
    )
    assert_right(
        "7.c9",
        flat_count=(flat.e > 10).sum(),
        glm_count=(glm.e > 10).sum(),
        fund_cost=(150 * glm.e - 1500).clip(lower=0).mean(),
    )


def test_motor_keys_agree_with_statsmodels():
    flat, glm = by_statsmodels("motor"), by_statsmodels("motor", "age", "area", "vehicle")
    assert_right("7.c3", glm=deviance(glm))
    assert_right(
        "7.c4",
        rmse_gain=fall(lambda rows: np.sqrt((rows.e**2).mean()), flat, glm),
        deviance_gain=fall(deviance, flat, glm),
    )
    rates = pm.lift_table(glm.y, glm.mu, exposure=glm.years, bins=5).observed_rate
    assert_right("7.c5", lift=rates[5] / rates[1], overcharge=100 * (rates.mean() / rates[1] - 1))
    worst = worst_segment(glm)
    assert worst.name == ("city", "van")
    assert_right(
        "7.c7",
        deviations=(worst.y - worst.mu) / np.sqrt(worst.mu),
        repaired=deviance(by_statsmodels("motor", "area_by_vehicle", "age")),
    )
    plain, repaired = (
        worst_segment(by_statsmodels("motor_both_years", *factors))
        for factors in (("age", "area", "vehicle"), ("area_by_vehicle", "age"))
    )
    assert_right("7.c10", glm_ratio=plain.y / plain.mu, repaired_ratio=repaired.y / repaired.mu)


def test_the_postcode_fit_agrees_with_statsmodels():
    rows = data.motor()
    factors = ["age", "area", "vehicle", "postcode"]
    train = rows[rows.fold != 1].groupby(factors, observed=True)[["claims", "years"]].sum()
    train, held = train.reset_index(), rows[rows.fold == 1]
    fitted, wanted = (
        sm.add_constant(pd.get_dummies(each[factors], drop_first=True, dtype=float))
        for each in (train, held)
    )
    fit = sm.GLM(train.claims, fitted, sm.families.Poisson(), exposure=train.years).fit()
    ours = data.MOTOR.fits["with_postcode"].predictions[held.index]
    assert np.allclose(ours, fit.predict(wanted, exposure=held.years), rtol=1e-6, atol=0)


def test_no_key_or_table_figure_is_near_a_rounding_boundary(monkeypatch):
    figures, as_read = [], common.as_read

    def noting(value, places):
        figures.append((value, places))
        return as_read(value, places)

    for module in committee, comparing, criteria, disagreeing, hiding, segments:
        monkeypatch.setattr(module, "as_read", noting)
    disagreeing._end_bins.cache_clear()
    segments.by_ratio.cache_clear()
    for problem in (type(each)() for each in PROBLEMS):
        for name, part in problem.parts.items():
            key = getattr(problem, name)
            if part.settings.get("decimals") is not None:
                figures.append((key, part.settings["decimals"]))
    assert len(figures) > 30
    for value, places in figures:
        assert len({f"{float(value) * (1 + noise):.{places}f}" for noise in (-1e-6, 1e-6)}) == 1


def test_no_error_is_near_the_funds_threshold():
    for model in "flat", "glm":
        sizes = abs(pm.errors(*data.HEALTH.pair(model)))
        assert abs(sizes - find("7.c9").threshold).min() > 1e-4


def test_the_simulation_is_frozen():
    rows = data.motor_both_years()
    codes = [rows[name].cat.codes for name in ("age", "area", "vehicle", "postcode")]
    whole = np.column_stack([rows.claims, (rows.years * 365).round(), *codes]).astype("<i8")
    assert hashlib.sha256(whole.tobytes()).hexdigest()[:16] == "d314dd24842a100b"


def test_the_health_folds_keep_each_person_together():
    source = Path(randhie.__file__).parent / "src" / "randhie.csv"
    if not source.exists():
        pytest.skip("this statsmodels has no source file with person ids")
    people, rows = pd.read_csv(source, usecols=["zper", "mdvis", "plan"]), data.health()
    assert (people.mdvis == rows.visits).all()
    assert rows.fold.groupby(people.zper).nunique().max() == 1
    assert set(people.plan[rows.plan == "free"]) == {11}


def test_what_the_prose_says_of_the_data_is_true():
    _, predicted = data.HEALTH.pair("glm")
    assert poisson.sf(np.floor(predicted + 10), predicted).sum() < 1
    assert data.HEALTH.deviance("without self_rated") < 1.001 * data.HEALTH.deviance("glm")
    assert find("7.c3").maes[1] < find("7.c3").maes[0]
    assert 0.99 < data.MOTOR.deviance("area_by_vehicle") / data.MOTOR.deviance("glm") < 1
    assert [find("7.c9").verdict, find("7.c10").result] == ["mix", "repaired"]
    assert find("7.c9").poor.rate > 0.06
    assert all(fit.failures.empty for fit in {**data.MOTOR.fits, **data.FINAL_TEST.fits}.values())


def test_the_plots_poisson_probabilities():
    assert np.allclose(poisson_probabilities([0.5, 9], 30), poisson.pmf(range(31), [[0.5], [9]]))


def test_editing_a_table_moves_no_key():
    rows = data.health()
    rows.loc[:, "visits"] = 0
    assert type(find("7.c1"))().dispersion == pytest.approx(7.1, abs=0.05)


def test_statements_and_hints_need_no_data():
    code = """
import sys
from missmark.problems import catalogue
for problem in catalogue.lesson(7).problems:
    problem.handout.markdown(), problem.hint_steps()
assert not {"pandas", "statsmodels"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("name", "save"), [("mine.csv", "to_csv"), ("MINE.XLSX", "to_excel")])
def test_the_cell_for_your_own_file(name, save, tmp_path):
    rows = pd.DataFrame({"paid": [12, 15, 9, 20], "reserve": [10, 16, 6, 22]})
    with (tmp_path / name).open("wb") as file:
        getattr(rows, save)(file, index=False)
    cell = re.search(r"```python\n(file = .*?)```", LESSON.read_text(encoding="utf-8"), re.S)[1]
    shown = []
    exec(cell.replace('""', repr(str(tmp_path / name)), 1), {**globals(), "display": shown.append})
    assert shown[0].tables["Average error"].loc["MAE", "model"] == 2
