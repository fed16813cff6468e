"""The default rules by simulation, each beside a rule that must fail the same check."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import hypergeom

from engine import (
    by_order,
    decompose,
    false_findings,
    fit_loglinear,
    planted_findings,
    read_patterns,
    trap_findings,
)
from engine.information.simulate import simulate_interactions


def false_finding_rate(rates, n, min_count, runs, **rules):
    rng = np.random.default_rng(0)
    found = 0
    for _ in range(runs):
        patterns = read_patterns(sparse.csr_array(rng.random((n, len(rates))) < rates))
        found += len(decompose(patterns, min_count=min_count, **rules).interactions) > 0
    return found / runs


SPARSE = (np.linspace(0.01, 0.03, 30), 3_000, 5)


@pytest.mark.parametrize(
    "setting",
    [
        SPARSE,
        (np.linspace(0.03, 0.07, 20), 5_000, 2),
        (np.full(8, 0.2), 2_000, 10),
        (np.full(12, 0.1), 500, 1),
    ],
)
def test_independent_variables_rarely_show_an_interaction(setting):
    assert false_finding_rate(*setting, runs=150) <= 0.05


def test_a_pattern_that_never_occurs_has_the_chance_of_a_count_of_zero():
    table = pd.DataFrame({"a": [0, 1, 0], "b": [0, 0, 1], "count": [100_000, 900, 800]})
    (row,) = decompose(table, min_count=5).border.itertuples()
    assert row.p_value == pytest.approx(hypergeom.pmf(0, 101_700, 900, 800), rel=0.02)


def test_the_papers_rules_fail_that_check():
    assert false_finding_rate(*SPARSE, runs=150, correction="kept") > 0.05
    assert false_finding_rate(np.full(20, 0.1), 5_000, 10, runs=10, rare="pool") > 0.5


def test_one_degree_of_freedom_is_calibrated_and_the_papers_is_not():
    rng = np.random.default_rng(1)
    theta = {("a",): -0.5, ("b",): 0.3, ("a", "b"): 0.6, ("b", "c"): -0.4}
    rejected = {"tested": 0, "paper": 0}
    for _ in range(400):
        patterns = read_patterns(simulate_interactions(["a", "b", "c"], theta, 2_000, rng))
        for df in rejected:
            rejected[df] += decompose(patterns, min_count=1, df=df).table.p_value.iloc[-1] < 0.05
    assert 8 <= rejected["tested"] <= 34  # 20 ± 3 standard errors
    assert rejected["paper"] < 8


@pytest.mark.parametrize(("strength", "first"), [(1.5, True), (0.0, False)])
def test_a_planted_triple_comes_first(strength, first):
    rng = np.random.default_rng(2)
    theta = {(name,): -1.5 for name in "abcdefgh"} | {("b", "d", "g"): strength}
    for _ in range(20):
        patterns = read_patterns(simulate_interactions(list("abcdefgh"), theta, 30_000, rng))
        assert (
            list(decompose(patterns, min_count=5).interactions.pattern[:1]) == ["{b, d, g}"]
        ) == first


def till_records(seed, rows=5_000, items=12, top=None):
    """Independent items, with the empty rows unrecorded."""
    held = np.random.default_rng(seed).random((rows, items)) < np.linspace(0.35, 0.1, items)
    return read_patterns(sparse.csr_array(held[held.any(axis=1)]), top=top)


def orders_reject(patterns):
    return by_order(patterns, 2)["g_p_value"][2] <= 0.05


@pytest.mark.parametrize(
    ("rows", "items", "top"), [(20_000, 12, 8), (400_000, 20, 5), (5_000, 6, None)]
)
def test_unrecorded_empty_rows_fake_no_interaction(rows, items, top):
    files = [till_records(seed, rows, items, top) for seed in range(20 if rows > 1e5 else 40)]
    # At a true rate of 5%, more than five of forty has a chance of 0.014.
    assert sum(len(decompose(patterns, min_count=5).interactions) > 0 for patterns in files) <= 5
    assert sum(map(orders_reject, files)) <= 5
    taken_as_complete = [patterns.all_rows() for patterns in files[:5]]
    assert all(len(decompose(patterns, min_count=5).interactions) for patterns in taken_as_complete)
    assert all(map(orders_reject, taken_as_complete))


def test_the_rows_left_out_are_named_and_the_rest_add_up():
    patterns = till_records(0, top=8)
    result = decompose(patterns, min_count=1)
    assert result.n + result.n_left_out == patterns.n_rows
    assert f"Left out {result.n_left_out:,} rows" in result.describe()[0]


def test_a_table_without_its_empty_cell_is_fitted_as_quasi_independence():
    fit = fit_loglinear(till_records(0, 200_000, 3), ".")
    assert (fit.df, fit.fitted[0]) == (3, 0)
    assert fit.theta[[4, 2, 1]] == pytest.approx(
        np.log([0.35 / 0.65, 0.225 / 0.775, 1 / 9]), abs=0.04
    )
    assert fit_loglinear(till_records(0, items=3), ".**2").df == 0


def test_the_papers_rules_together_find_nothing_false_and_little_that_is_true():
    data = (20, 0.1, 5_000, 10, 20)
    assert not false_findings(*data)["paper"].any()
    power = planted_findings(*data, theta=1.5).mean()
    assert power["paper"] < 0.5 < 0.7 < power["default"]
    assert planted_findings(*data, theta=0)["default"].sum() == 0


@pytest.mark.parametrize(("trap", "strength"), [("size", 0.6), ("chain", 2.0)])
def test_pairs_tested_alone_fall_into_each_trap_and_the_search_does_not(trap, strength):
    means = trap_findings(trap, strength, runs=4)
    assert means["false"]["alone"] > 10
    assert means["false"]["search"] <= 0.5
    assert means["found"]["search"] >= 0.9


def test_pairs_tested_alone_keep_their_level_where_there_is_no_trap():
    assert trap_findings("size", 0.0, runs=4)["false"]["alone"] <= 0.5
