import re

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from engine import InputError, decompose, find_interactions, read_patterns
from engine.information import border_tests, threshold
from engine.information.single import single_gains
from engine.information.threshold import least_count, readable_count, share_text, threshold_curve
from engine.order import containment
from engine.search.suggestion import suggest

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
    larger = decompose(read_text(EXAMPLE_1 * 30), sigma=0.2, rare="pool", df="paper").table
    assert larger.p_value.iloc[1] == pytest.approx(7.0e-7, rel=1e-2)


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
    "name", ["groceries.csv", "house-votes-84.data", "LUAD_n12.csv", "bfi.csv"]
)
def test_the_suggested_items_of_wide_data_are_few_and_show_the_strongest_finding(shared, name):
    patterns = read_patterns(shared / "patterns" / name)
    found = find_interactions(patterns)
    chosen = patterns.select(suggest(patterns, lambda: found).columns)
    result = decompose(chosen, min_count=readable_count(chosen.testable))
    assert set(found.table["items"][0]) <= set(chosen.variables)
    assert len(result.poset) <= 65
    assert result.share_kept >= 0.8
    assert len(result.interactions)
    result.kept.require_bottom()


CELLS = [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize(
    "counts", [(500, 300, 200, 0), (500, 300, 200, 3), (400, 0, 0, 600), (400, 2, 3, 600)]
)
def test_a_pair_that_sigma_removes_or_leaves_impure_has_the_g_of_its_table(counts):
    result = decompose(counted_rows(CELLS, counts), min_count=5)
    truth = chi2_contingency(np.reshape(counts, (2, 2)) + 1e-12, False, "log-likelihood")
    (found,) = result.interactions.itertuples()
    assert (found.pattern, found.count) == ("{v0, v1}", counts[3])
    assert found.g == pytest.approx(truth.statistic)
    assert result.border["expected"].item() == pytest.approx(truth.expected_freq[1, 1])
    assert (found.theta > 0) == (counts[3] > 5)
    assert result.ranked["pattern"].iloc[0] == "{v0, v1}"
    assert len(result.table) == len(result.poset)
    assert not len(
        decompose(counted_rows(CELLS, counts), min_count=5, correction="kept").interactions
    )


@given(vector_sets, st.data())
def test_the_border_has_the_theta_that_it_would_have_if_it_were_kept(rows, data):
    rows = sorted({*rows, *np.ndindex(*[3] * len(rows[0]))})
    counts = data.draw(st.lists(st.integers(1, 9), min_size=len(rows), max_size=len(rows)))
    patterns = counted_rows(rows, counts)
    whole = decompose(patterns, min_count=1).table.set_index("pattern")
    border = decompose(patterns, min_count=min(3, max(counts))).border.set_index("pattern")
    both = border.index.intersection(whole.index[whole["pure"]])
    columns = ["count", "theta", "g", "support"]
    assert border.loc[both, columns].to_numpy() == pytest.approx(
        whole.loc[both, columns].to_numpy()
    )


def test_kras_with_egfr_is_reported_though_sigma_removes_it(shared):
    result = decompose(read_patterns(shared / "patterns" / "LUAD_n12.csv"), min_count=10)
    assert result.interactions["pattern"].iloc[0] == "{KRAS, EGFR}"
    assert "{KRAS, EGFR}" not in result.poset.labels


def test_of_a_huge_border_the_commonest_part_is_tested_and_the_rest_is_named(monkeypatch):
    monkeypatch.setattr(border_tests, "MAX_LISTED", 60)
    rows = np.vstack([np.zeros(40, int), np.eye(40, dtype=int)])
    result = decompose(counted_rows(rows, [900, 400, 300, *range(5, 43)]), min_count=5)
    assert result.interactions["pattern"].iloc[0] == "{v0, v1}"
    assert f"{780 - len(result.border)} rare patterns with a sub-pattern in fewer" in result.verdict


def test_no_interaction_is_never_said_without_what_was_not_tested():
    unknown = decompose(read_text("a\nb\nc\na b\nb c\n" * 30), min_count=5).verdict
    assert unknown.startswith("0 significant")
    assert "Not tested: 2 kept patterns" in unknown
    assert "Every combination" in decompose(counted_rows(CELLS, [9, 9, 9, 9]), min_count=5).verdict
