"""The default rules by simulation, each beside a rule that must fail the same check."""

import numpy as np
import pytest
from scipy import sparse

from engine import decompose, read_patterns
from engine.information.first_view import first_view
from engine.information.simulate import simulate_interactions


def false_finding_rate(rates, n, min_count, runs, **rules):
    rng = np.random.default_rng(0)
    found = 0
    for _ in range(runs):
        patterns = read_patterns(sparse.csr_array(rng.random((n, len(rates))) < rates))
        found += decompose(patterns, min_count=min_count, **rules).table.interaction.any()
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


def till_records(seed):
    """Eight independent items, with the empty rows unrecorded."""
    rows = np.random.default_rng(seed).random((5_000, 8)) < np.linspace(0.35, 0.1, 8)
    return read_patterns(sparse.csr_array(rows[rows.any(axis=1)]))


def test_unrecorded_empty_rows_fake_interactions_except_beside_other_items():
    plain = beside = 0
    for seed in range(40):
        whole = till_records(seed)
        view = first_view(whole)
        assert view.beside_others
        chosen = whole.select(view.items)
        result = decompose(chosen, min_count=5)
        plain += len(result.interactions) > 0 and "no empty row" in result.cautions[-1]
        result = decompose(chosen.beside_others(), min_count=5)
        beside += len(result.interactions) > 0
        assert not result.cautions
    assert plain == 40
    assert beside <= 5  # at a true rate of 5%, more has probability 0.014


def test_the_unrecorded_share_is_the_chance_that_the_other_items_are_absent():
    chosen = till_records(0).select(["1", "2", "3", "4"])
    assert chosen.unrecorded_share == pytest.approx(
        np.prod(1 - np.linspace(0.35, 0.1, 8)[4:]), abs=0.03
    )
