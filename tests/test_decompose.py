import re

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, decompose, read_patterns
from engine.information import threshold
from engine.information.first_view import first_view, readable_count
from engine.information.single import single_gains
from engine.information.threshold import least_count, share_text, threshold_curve
from engine.order import containment

from .helpers import EXAMPLE_1, counted_rows, dense_order, posets, read_text, vector_sets


def oracle_gain(mu, weights):
    """Bisection on t in r = p + t·μ, with enough digits to get next to the boundary."""
    with mpmath.workdps(130):
        total = mpmath.fsum(weights)
        terms = [(int(m), mpmath.mpf(w) / total) for m, w in zip(mu, weights, strict=True) if m]
        low = max(-p / m for m, p in terms if m > 0)
        high = min(-p / m for m, p in terms if m < 0)
        for _ in range(400):
            t = (low + high) / 2
            if mpmath.fprod((p + t * m) ** m for m, p in terms) > 1:
                high = t
            else:
                low = t
        return float(mpmath.fsum(p * mpmath.log(p / (p + t * m)) for m, p in terms))


def test_example_1():
    table = decompose(read_text(EXAMPLE_1), sigma=0.2, rare="pool").table
    assert list(table.pattern) == ["⊥", "{2}", "{4, 5}", "{1, 2, 4, 5}"]
    assert list(table.eta) == pytest.approx([1, 0.7, 0.6, 0.4])
    assert list(table.theta) == pytest.approx([-2.302585, 1.098612, 0.693147, -0.405465], abs=1e-6)
    assert list(table.gain[1:]) == pytest.approx(
        [0.0523248144, 0.0169899037, 0.0040217432], abs=1e-10
    )
    assert list(table.p_value[1:]) == pytest.approx([0.306, 0.560, 0.777], abs=5e-4)
    larger = decompose(read_text(EXAMPLE_1 * 30), sigma=0.2, rare="pool").table
    assert list(larger.p_value[1:]) == pytest.approx([2.11e-8, 0.00141, 0.120], rel=5e-3)


def test_example_1_with_the_papers_degrees_of_freedom():
    table = decompose(read_text(EXAMPLE_1), sigma=0.2, rare="pool", df="paper").table
    assert list(table.p_value[1:]) == pytest.approx([0.790, 0.952, 0.994], abs=5e-4)


def test_example_2():
    rows = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (3, 3)]
    table = decompose(counted_rows(rows, [3, 1, 4, 3, 10, 4]), sigma=2 / 25, rare="pool").table
    assert list(table.pattern) == ["⊥", "(0, 1)", "(1, 1)", "(1, 2)", "(2, 1)", "(3, 3)"]
    assert list(table.eta) == pytest.approx([1, 0.96, 0.84, 0.28, 0.56, 0.16])
    gains = [0.0209299258, 0.0028669412, 0.0028669412, 0.0531314515, 0.0084266624]
    assert list(table.gain[1:]) == pytest.approx(gains, abs=1e-10)


@given(posets(8), st.data())
def test_gains_against_a_high_precision_oracle(poset, data):
    exponents = data.draw(st.lists(st.integers(-12, 0), min_size=len(poset), max_size=len(poset)))
    weights, mu = 10.0 ** np.array(exponents), poset.mobius.toarray()
    gains = single_gains(poset, weights, mu.T @ np.log(weights))
    assert gains[-1] == pytest.approx(oracle_gain(mu[:, -1], weights), abs=1e-12, rel=1e-11)


def test_gains_with_roots_next_to_the_boundary():
    """Thirty rare single items under one pattern: r(top) is about e⁻¹⁹⁰ of p(top)."""
    rows = np.vstack([np.zeros(30, int), np.eye(30, dtype=int), np.ones(30, int)])
    result = decompose(counted_rows(rows, [5_000] + [2] * 30 + [2]), min_count=1)
    assert result.expected(result.poset.labels[-1]).expected.iloc[-1] < 1e-60
    truth = oracle_gain(result.poset.mobius.toarray()[:, -1], result.kept.counts.tolist())
    assert result.table.gain.iloc[-1] == pytest.approx(truth, abs=1e-12)


def test_the_authors_figures_and_the_oracle_on_real_data(shared):
    patterns = read_patterns(shared / "patterns" / "T10I4D100K.data")
    result = decompose(patterns, sigma=0.0001, rare="pool")
    assert (len(result.poset), len(result.poset.covers)) == (364, 363)
    assert result.table.gain.max() == pytest.approx(0.64046, abs=1e-5)
    result = decompose(patterns, sigma=0.00002, rare="pool")
    assert len(result.poset) == 2_032
    for x in result.table.theta.abs().nlargest(6).index:
        mu = result.poset.mobius[:, [x]].toarray()[:, 0]
        assert result.table.gain[x] == pytest.approx(
            oracle_gain(mu, result.kept.counts.tolist()), abs=1e-10
        )


@given(vector_sets, st.data(), st.sampled_from(["drop", "pool"]))
def test_coordinates_follow_their_definitions(rows, data, rare):
    counts = data.draw(st.lists(st.integers(1, 9), min_size=len(rows), max_size=len(rows)))
    result = decompose(counted_rows(rows, counts), min_count=min(3, max(counts)), rare=rare)
    table, kept = result.table, result.kept.rows.toarray()
    zeta = dense_order(kept)
    assert zeta[0].all()
    assert list(table.eta) == pytest.approx(zeta @ table.p)
    assert list(table.support) == pytest.approx(
        (kept[:, None] <= np.array(rows)).all(axis=2) @ counts / sum(counts)
    )
    if table["count"][0]:
        assert table.theta @ zeta == pytest.approx(np.log(table.p.to_numpy()))
    else:
        assert list(table.theta.isna()) == list(np.linalg.inv(zeta)[0].round() != 0)
    assert list(table.gain[1:].isna()) == list(table.theta[1:].isna())


def test_expected_counts_keep_every_other_eta_and_zero_theta():
    result = decompose(counted_rows([(0, 0), (0, 1), (1, 0), (1, 1)], [40, 10, 20, 30]), sigma=0)
    assert list(result.expected("{v0, v1}").expected) == pytest.approx([30, 30, 20, 20])


@pytest.mark.parametrize(
    ("n", "sigma", "count"), [(25, 0.28, 7), (6, 5 / 6, 5), (10, 0, 1), (10, 1, 10), (10, 0.21, 3)]
)
def test_the_threshold_is_compared_exactly(n, sigma, count):
    assert least_count(n, sigma, None) == count


@given(st.integers(1, 10**12), st.integers(0, 10**12))
def test_a_printed_share_means_its_count(count, more):
    assert least_count(count + more, float(share_text(count, count + more)), None) == count


def test_dropping_rare_rows_changes_only_the_bottom():
    patterns = counted_rows([(0, 0), (0, 1), (1, 0), (1, 1)], [40, 10, 20, 3])
    whole, dropped = (decompose(patterns, min_count=k) for k in (1, 5))
    assert list(dropped.table.theta[1:]) == pytest.approx(list(whole.table.theta[1:3]))
    assert (dropped.n, dropped.n_tests, dropped.share_kept) == (70, 3, 70 / 73)
    assert threshold_curve(patterns).to_numpy().tolist() == [[3, 3, 73], [10, 2, 70], [20, 1, 60]]


@pytest.mark.parametrize("rare", ["drop", "pool"])
def test_without_empty_rows(rare):
    least = decompose(read_text("a\na\na b\na c\na b c\n"), min_count=1, rare=rare).table
    assert least.pattern[0] == "{a}"
    assert least.theta.notna().all()
    table = decompose(read_text("a\na\nb\na b\na b c\n"), min_count=1, rare=rare).table
    assert list(table.p_value.notna()) == [False, False, False, False, True]
    assert "fewer columns" in table.note[1]


def test_patterns_with_a_missing_sub_pattern_are_marked():
    table = decompose(counted_rows([(0, 0), (1, 0), (1, 1)], [900, 10, 900]), min_count=5).table
    assert list(table.pure) == [True, True, False]
    assert table.p_adjusted[2] < 1e-9
    assert not table.interaction.any()


def test_a_scale_from_one_is_measured_from_its_lowest_value():
    table = decompose(
        counted_rows([(1, 1), (1, 2), (2, 1), (2, 2)], [90, 10, 10, 90]), sigma=0
    ).table
    assert list(table.interaction) == [False, False, False, True]


@pytest.mark.parametrize(
    ("module", "limit"), [(threshold, "MAX_ELEMENTS"), (containment, "MAX_PAIRS")]
)
def test_a_refusal_names_a_sigma_that_fits(monkeypatch, module, limit):
    patterns = counted_rows(np.arange(400)[:, None], np.arange(400, 0, -1))
    monkeypatch.setattr(module, limit, 300 if limit == "MAX_ELEMENTS" else 20_000)
    with pytest.raises(InputError, match="the limit is") as refusal:
        decompose(patterns, min_count=1)
    assert (
        len(decompose(patterns, float(re.search(r"σ = ([\d.]+)", str(refusal.value))[1])).poset) > 1
    )


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"sigma": 0.1, "min_count": 2},
        {"sigma": 2},
        {"sigma": float("nan")},
        {"min_count": 0},
        {"min_count": 1.5},
        {"min_count": 99},
        {"sigma": 0.1, "rare": "keep"},
    ],
)
def test_bad_settings_are_refused(arguments):
    with pytest.raises(InputError):
        decompose(read_text(EXAMPLE_1), **arguments)


@pytest.mark.parametrize(
    "name",
    ["mushroom.dat", "groceries.csv", "house-votes-84.data", "retina.dat", "basket_analysis.csv"],
)
def test_the_first_view_of_wide_data_is_small_and_testable(shared, name):
    patterns = read_patterns(shared / "patterns" / name)
    chosen = patterns.select(first_view(patterns).items)
    result = decompose(chosen, min_count=readable_count(chosen))
    assert len(result.poset) <= 64
    assert result.share_kept >= 0.8
    assert (
        result.table.pure & (result.table["size"] >= 2) & result.table.p_value.notna()
    ).sum() >= 3
