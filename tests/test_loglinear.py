import io
import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr

from cli import main
from engine import InputError, by_order, fit_loglinear, read_patterns
from engine.information.full_table import FullTable, Variable

from .conftest import ROOT
from .helpers import counted_rows

EXAMPLES = ROOT / "assets" / "examples"


def table_of(counts, ordered=False):
    variables = [
        Variable("abcdefghijk"[i], tuple(map(str, range(k))), ordered)
        for i, k in enumerate(counts.shape)
    ]
    return FullTable(tuple(variables), counts.ravel().astype(float))


def proportional_fitting(counts, order, sweeps):
    fitted = np.ones(counts.shape)
    for _ in range(sweeps):
        for summed in combinations(range(counts.ndim), counts.ndim - order):
            fitted *= counts.sum(summed, keepdims=True) / np.maximum(
                fitted.sum(summed, keepdims=True), 1e-300
            )
    return 2 * rel_entr(counts, fitted).sum()


def test_every_published_model(shared):
    for case in json.loads((shared / "loglinear.json").read_text()):
        patterns = read_patterns(pd.DataFrame(case["rows"], columns=case["columns"]))
        for model in case["models"]:
            fit = fit_loglinear(patterns, model["formula"])
            assert (fit.deviance, fit.df) == (
                pytest.approx(model["recomputed_G2"], abs=1e-7),
                model["df"],
            )


@pytest.mark.parametrize(("neurons", "deviance"), [(14, 6227.3028), (20, 24299.499)])
def test_retina_pairs(shared, neurons, deviance):
    patterns = read_patterns(shared / "patterns" / "retina.dat", columns=range(neurons))
    assert by_order(patterns, 2).deviance[2] == pytest.approx(deviance, abs=1e-3)


def test_orders_from_the_command(capsys):
    assert main(["orders", str(EXAMPLES / "coronary.csv")]) == 0
    out, err = capsys.readouterr()
    orders = pd.read_csv(io.StringIO(out))
    assert list(orders.deviance) == pytest.approx(
        [2026.74, 843.96, 47.35, 21.60, 9.18, 0.39, 0], abs=5e-3
    )
    assert list(orders.df) == [63, 57, 42, 22, 7, 1, 0]
    assert 2 * 1841 * orders.gain.sum() == pytest.approx(orders.deviance[0])
    assert "94.4%" in err
    assert (
        main(["loglinear", str(EXAMPLES / "admissions.csv"), "--model", "dept*(gender + admit)"])
        == 0
    )
    assert "21.7355 on 6 df" in capsys.readouterr().err


@given(st.lists(st.integers(2, 3), min_size=3, max_size=4), st.integers(0, 99), st.booleans())
def test_against_proportional_fitting(shape, seed, ordered):
    counts = np.random.default_rng(seed).integers(1, 30, shape)
    assert by_order(table_of(counts, ordered), 2).deviance[2] == pytest.approx(
        proportional_fitting(counts, 2, 60), abs=1e-7
    )


@pytest.mark.parametrize(
    ("shape", "rate", "order"),
    [((3, 3, 3), 0.5, 2), ((2,) * 5, 0.6, 3), ((2,) * 10, 0.7, 4), ((2,) * 7, 0.4, 3)],
)
def test_sparse_tables_converge_to_the_limit_of_proportional_fitting(shape, rate, order):
    for seed in range(1 if len(shape) > 5 else 6):
        counts = np.random.default_rng(seed).poisson(rate, shape)
        ours, slow = (
            by_order(table_of(counts), order).deviance[order],
            proportional_fitting(counts, order, 40 if len(shape) > 7 else 600),
        )
        assert (
            slow - 0.1 < ours < slow + 1e-7
        )  # on the boundary, that method gains one digit in ten times the sweeps


def test_a_boundary_with_no_empty_margin():
    """Haberman's table: two opposite corners are zero, and the fit is the table itself."""
    counts = np.array([0, 3, 4, 5, 6, 7, 8, 0]).reshape(2, 2, 2)
    fit = fit_loglinear(table_of(counts), ".**2")
    assert fit.fitted == pytest.approx(counts.ravel(), abs=1e-9)
    assert not np.isfinite(fit.theta[:-1]).any()
    assert "infinite or undefined" in fit.cautions[0]


def test_an_empty_margin_makes_only_its_own_theta_infinite():
    pairs = fit_loglinear(read_patterns(EXAMPLES / "titanic.csv"), ".**2").pairwise()
    assert pairs.loc["class=1st", "age=child"] == np.inf  # no child was in the crew, the baseline
    assert np.isfinite(pairs.loc["survived"]).all()


def test_theta_is_a_log_odds_ratio_local_for_ordered_variables():
    counts = np.array([[10, 20, 5], [4, 16, 12]])
    for ordered, ratio in [(False, 6), (True, 3)]:
        assert fit_loglinear(table_of(counts, ordered), "a*b").pairwise().loc[
            "a=1", "b=2"
        ] == pytest.approx(np.log(ratio))


def test_names_with_spaces_and_operators():
    frame = pd.DataFrame(
        np.indices((2, 2, 2)).reshape(3, -1).T, columns=["a b", "a-b+", "2"]
    ).assign(count=range(1, 9))
    assert fit_loglinear(read_patterns(frame), "(a b + `a-b+` + 2)**2").df == 1


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("a*z", "names 'z'"),
        ("a +", "cannot be read"),
        ("", "cannot be read"),
        ("a - b", "cannot be read"),
        ("(" * 999, "cannot be read"),
    ],
)
def test_bad_formulas(formula, cause):
    with pytest.raises(InputError, match=cause):
        fit_loglinear(table_of(np.ones((2, 2))), formula)


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(InputError, match="fewer columns"):
        by_order(counted_rows(np.eye(23, dtype=int), np.ones(23, int)))
