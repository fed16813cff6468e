import io
import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import chdtrc, rel_entr, softmax

from cli import main
from engine import InputError, by_order, fit_loglinear, read_patterns, share_of_pairs
from engine.information.full_table import FullTable, Variable

from .conftest import ROOT
from .helpers import counted_rows

EXAMPLES = ROOT / "assets" / "examples"


def table_of(counts, ordered=False):
    variables = [
        Variable("abcdefghijklm"[i], tuple(map(str, range(k))), ordered)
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
    assert "Pairs explain 99.6%" in err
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


def pairwise_law(n, field, coupling):
    cells = np.indices((2,) * n).reshape(n, -1).T
    theta = np.triu(np.random.default_rng(1).normal(0, coupling, (n, n)), 1)
    return softmax(field * cells.sum(axis=1) + ((cells - 0.5) @ theta * (cells - 0.5)).sum(axis=1))


def sampled_orders(law, rows, max_order, runs):
    rng, shape = np.random.default_rng(0), (2,) * (len(law).bit_length() - 1)
    tables = (table_of(rng.multinomial(rows, law).reshape(shape)) for _ in range(runs))
    return [by_order(table, max_order) for table in tables]


@pytest.mark.parametrize(
    ("law", "rows", "true_order", "plain_fails"),
    [
        ((9, 0, 0), 500, 1, True),
        ((13, 0, 0), 300, 1, False),
        ((8, -2.5, 0), 2_000, 1, False),
        ((9, -0.2, 0.4), 700, 2, True),
    ],
)
def test_p_values_keep_their_level_on_sparse_tables(law, rows, true_order, plain_fails):
    runs = sampled_orders(pairwise_law(*law), rows, 2 if law[0] > 9 else 3, 100)
    p_values = np.array(
        [[*run.p_value[true_order:], *run.g_p_value[true_order + 1 :]] for run in runs]
    )
    assert ((p_values <= 0.05).mean(axis=0) <= 0.11).all()  # 5% and 2.8 standard errors
    assert (p_values <= 0.5).mean() > 0.2  # nor do they keep it by never being small
    plain = np.mean([chdtrc(run.df[true_order], run.deviance[true_order]) <= 0.05 for run in runs])
    assert (plain > 0.3) == plain_fails


def test_pairs_explain_nearly_all_of_a_pairwise_law_and_nothing_of_noise():
    runs = sampled_orders(pairwise_law(10, -0.5, 0.6), 1_000, 2, 30)
    assert np.mean([run.g[2] / run.deviance[1] for run in runs]) < 0.7
    assert np.mean([share_of_pairs(run) for run in runs]) > 0.95
    noise = sampled_orders(pairwise_law(9, 0, 0), 500, 2, 60)
    assert sum(share_of_pairs(run) is not None for run in noise) <= 7


def test_a_model_is_not_said_to_fit_if_the_next_order_is_needed():
    counts = np.random.default_rng(3).multinomial(400, pairwise_law(11, 0, 0.15)).reshape((2,) * 11)
    fit = fit_loglinear(table_of(counts), ".")
    assert fit.p_value > 0.05
    assert "order 2 are missing" in fit.verdict
    assert fit_loglinear(read_patterns(EXAMPLES / "substances.csv"), ".**2").verdict == "it fits"


def test_terms_and_their_tests_are_the_published_ones():
    """Agresti, Categorical Data Analysis, on alcohol, cigarettes and marijuana."""
    fit = fit_loglinear(read_patterns(EXAMPLES / "substances.csv"), ".**2")
    pairs = ["alcohol × cigarettes", "alcohol × marijuana", "cigarettes × marijuana"]
    terms, drops = (table.set_index("term").loc[pairs] for table in (fit.terms(), fit.drop_tests()))
    assert list(terms.theta) == pytest.approx([2.0545, 2.9860, 2.8479], abs=1e-4)
    assert list(terms.error) == pytest.approx([0.1741, 0.4647, 0.1638], abs=1e-4)
    assert list(drops.g + fit.deviance) == pytest.approx([187.8, 92.0, 497.4], abs=0.05)
    assert fit.aic == pytest.approx(63.417, abs=1e-3)
    assert fit.bic - fit.aic == pytest.approx(7 * (np.log(2276) - 2))
