"""The default rules by simulation, each beside a rule that must fail the same check."""

import numpy as np
import pytest
from scipy import sparse

from engine import decompose, read_patterns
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
