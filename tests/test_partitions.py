"""Exact laws against published values, and each sampler against its exact law."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine import (
    InputError,
    adjusted_rand_index,
    as_fraction,
    sample_array_partition,
    sample_partition,
    sample_tiling,
    survey_partitions,
    tiling_log_probability,
    tiling_probability,
)
from engine.compiled import always_compiled
from engine.drawing.refinement import refinement_drawing
from engine.partitions import laws, shapes
from engine.partitions.array_models import MODELS, ArrayRun
from engine.partitions.labels import as_labels
from engine.partitions.laws import Law
from engine.partitions.mondrian import sample_tree
from engine.partitions.pitfalls import ArrayModel, consistency_experiment
from engine.partitions.restaurant import METHODS, seating_probabilities
from engine.partitions.tiling import expected_blocks

HALF, RUNS = F(1, 2), 100_000
chances = st.fractions(0, 1, max_denominator=9)


def rng(seed=0):
    return np.random.default_rng(seed)


def follows(samples, law):
    """Pearson's test at the 0.1% level."""
    seen = Law.simulated(samples.reshape(len(samples), *law.partitions.shape[1:])).on(
        law.partitions
    )
    expected = law.probabilities.astype(float)
    return (
        np.isclose(seen.sum(), 1)
        and stats.chisquare(seen * len(samples), expected * len(samples)).pvalue > 1e-3
    )


def share_a_box(budget):
    """The chance that a Mondrian has two cells of a row together: 2(λ − 1 + e^{−λ})/λ²."""
    return 2 * (budget + np.expm1(-budget)) / budget**2


def near(values, mean):
    return abs(np.mean(values) - mean) < 3.5 * stats.sem(values)


@pytest.mark.parametrize(
    ("shape", "counts", "reordered"),
    [
        ((2, 2), [8, 8, 4], [8, 8, 4]),
        ((2, 3), [34, 34, 8], [48, 48, 10]),
        ((3, 3), [322, 320, 16], [751, 733, 25]),
        ((3, 4), [3164, 3118, 32], None),
        ((4, 4), [70878, 68480, 64], None),
    ],
)
def test_counts_of_tilings(shape, counts, reordered):
    assert [len(laws.family(*shape, kind, False)) for kind in shapes.KINDS[::-1]] == counts
    if reordered:
        assert [len(laws.family(*shape, kind, True)) for kind in shapes.KINDS[::-1]] == reordered


def test_is_tiling_picks_exactly_the_tilings_out_of_all_partitions():
    assert sum(shapes.is_tiling(labels.reshape(2, 3)) for labels in laws.all_partitions(6)) == 34
    assert sum(shapes.is_tiling(labels.reshape(3, 3)) for labels in laws.all_partitions(9)) == 322
    assert tiling_probability([["a", "a"], ["a", "b"]]) == 0
    assert (shapes.from_walls(*shapes.walls_of(shapes.PINWHEEL)) == shapes.PINWHEEL).all()


@given(chances)
def test_the_eight_tilings(p):
    q = p / (p * p - p + 1)
    each = [p * p, p * (1 - p) * (p + q) / 2, p * (1 - p) * (2 - p - q) / 2, (1 - p) ** 3 * (1 - q)]
    assert all(
        tiling_probability(labels, p) == each[labels.max()] for labels in laws.all_tilings(2, 2)
    )


@pytest.mark.parametrize("p", [HALF, F(1, 5), F(0), F(1)])
def test_theorems_of_the_tiling_law(p):
    law = laws.tiling_law(3, 3, p)
    assert law.probabilities.sum() == 1
    assert law.probabilities @ (law.partitions.max(axis=(1, 2)) + 1) == expected_blocks(3, 3, p)
    assert law.distance(law.seen_through([2, 1, 0], [0, 1, 2])) == 0
    assert law.distance(Law.of(law.partitions.transpose(0, 2, 1), law.probabilities)) == 0
    for rows in ([0, 1], [1, 2]):
        assert law.seen_through(rows, [0, 1, 2]).distance(laws.tiling_law(2, 3, p)) == 0


def test_the_checked_fractions():
    assert sorted(laws.tiling_law(2, 2, HALF).probabilities) == [
        F(1, 24),
        *[F(5, 48)] * 4,
        *[F(7, 48)] * 2,
        F(1, 4),
    ]
    assert {tiling_probability(wheel, HALF) for wheel in (shapes.PINWHEEL, shapes.PINWHEEL.T)} == {
        F(625, 331776)
    }
    deleted, swapped = (
        consistency_experiment(ArrayModel("process"), (3, 3), rows, [0, 1, 2], 0)
        for rows in ([0, 2], [1, 0, 2])
    )
    assert deleted.distance == F(49297, 165888)
    assert float(swapped.distance) == pytest.approx(0.43829, abs=5e-6)


@given(st.fractions(F(1, 9), 5, max_denominator=9), chances)
def test_remark_4_1_corrected(beta, p):
    two = (beta**2 + 2 * beta * p + beta + 2) / ((beta + 1) * (beta + 2))
    three = (
        two - 2 * beta**2 * (1 - p) * (beta * p + beta + 2 * p + 1) / ((beta + 1) * (beta + 2)) ** 2
    )
    for pieces, closed_form in [(2, two), (3, three)]:
        enumerated = laws.cut_off_law(1, pieces, beta, p).seen_through([0], [0, 1]).probabilities[0]
        assert laws.two_cells_together(beta, p, pieces) == closed_form == enumerated
    assert laws.two_cells_together(float(beta), float(p), 300) == pytest.approx(
        float(laws.two_cells_together(beta, p, None))
    )


def test_remark_4_1_values():
    found = [
        laws.two_cells_together(beta, p, d)
        for beta, p in [(F(1), HALF), (F(2), F(3, 10))]
        for d in (2, 3, None)
    ]
    assert found == [F(5, 6), F(53, 72), F(2, 3), F(23, 30), F(181, 300), F(5, 12)]


def test_ewens_law():
    law = laws.restaurant_law(6, F(3, 2))
    assert (len(law.partitions), law.probabilities.sum()) == (203, 1)
    by_tables = np.bincount(law.partitions.max(axis=(1, 2)) + 1, law.probabilities.astype(float))
    assert laws.tables_law(6, 1.5) == pytest.approx(by_tables)
    assert laws.expected_tables(6, 1.5)[-1] == pytest.approx(by_tables @ np.arange(7))
    tables = np.array([0, 0, 1, 0, 2, 1])
    shown = np.prod(
        [
            odds[table]
            for odds, table in zip(seating_probabilities(tables, 1.5), tables, strict=False)
        ]
    )
    assert shown == pytest.approx(laws.ewens_probability(tables, 1.5))


@pytest.mark.parametrize("method", METHODS)
def test_each_method_has_ewens_law(method):
    law = laws.restaurant_law(5, 1.7)
    assert follows(sample_partition(5, 1.7, method, rng(), size=RUNS), law)
    assert not follows(sample_partition(5, 1.8, method, rng(), size=RUNS), law)
    assert not follows(sample_partition(5, 1.7, "sticks", rng(), pieces=7, size=RUNS), law)


@pytest.mark.parametrize(("method", "beta"), list(product(["restaurant", "sticks"], [0.001, 1000])))
def test_the_ends_of_beta(method, beta):
    tables = sample_partition(300, beta, method, rng(), size=4_000).max(axis=1) + 1
    assert near(tables, laws.expected_tables(300, beta)[-1])
    assert not near(tables, laws.expected_tables(300, 3 * beta)[-1])


def test_the_tiling_sampler():
    assert follows(sample_tiling(3, 3, 0.45, rng(), size=RUNS), laws.tiling_law(3, 3, 0.45))
    assert not follows(sample_tiling(3, 3, 0.44, rng(), size=RUNS), laws.tiling_law(3, 3, 0.45))
    assert follows(
        sample_tiling(9, 12, 0.45, rng(), size=RUNS)[:, -2:, -3:], laws.tiling_law(2, 3, 0.45)
    )


def test_the_array_samplers():
    def draw(rows, columns, model, **settings):
        return sample_array_partition(rows, columns, model, rng(), size=RUNS, **settings)

    assert follows(draw(3, 3, "irm", beta=2), laws.irm_law(3, 3, 2.0))
    assert not follows(draw(3, 3, "irm", beta=2.1), laws.irm_law(3, 3, 2.0))
    assert follows(draw(2, 3, "tiling", pieces=(2, 3)), laws.cut_off_law(2, 3, 1.0, 0.5))
    one_row = laws.restaurant_law(4, 2 * 0.7)
    assert follows(draw(3, 4, "tiling", beta=2, p=0.3)[:, 2], one_row)
    assert follows(draw(4, 2, "tiling", beta=2, p=0.3)[:, :, 1], one_row)
    assert not follows(draw(3, 4, "tiling", beta=2, p=0.3, pieces=(8, 8))[:, 2], one_row)
    assert len(Law.simulated(draw(2, 3, "tiling")).partitions) == 48
    together = draw(2, 2, "mondrian", budget=1.5)
    for other in (together[:, 0, 1], together[:, 1, 0]):
        assert near(other == 0, share_a_box(1.5))
        assert not near(other == 0, share_a_box(1.6))
    assert Law.simulated(draw(3, 3, "mondrian", budget=4)).on(
        ArrayModel("mondrian").reach(3, 3)
    ).sum() == pytest.approx(1)


def test_mondrian_boxes():
    with always_compiled():
        boxes = [
            (len(sample_tree(np.uint64(key), 2.0).links) + 1) / 2
            for key in rng().integers(2**63, size=5_000)
        ]
    assert near(boxes, 9)
    assert not near(boxes, 9.5)


@pytest.mark.parametrize(
    ("name", "exchangeable", "projective"),
    [
        ("restaurant", True, True),
        ("irm", True, True),
        ("mondrian", True, True),
        ("tiling", True, True),
        ("process", False, False),
        ("cut-off", True, False),
    ],
)
def test_the_scorecard(name, exchangeable, projective):
    for rows, holds in [([1, 0, 2], exchangeable), ([0, 2], projective)]:
        assert (
            consistency_experiment(ArrayModel(name), (3, 3), rows, [0, 1, 2], 0).laws_differ
            != holds
        )


@given(st.integers(0, 99), st.sampled_from(MODELS))
def test_longer_runs_extend_shorter_ones_and_animations_are_the_sampler(seed, model):
    def same(a, b):
        return (as_labels(a) == as_labels(b)).all()

    for method in METHODS:
        assert (
            sample_partition(40, 2, method, rng(seed))[:9]
            == sample_partition(9, 2, method, rng(seed))
        ).all()
    assert same(sample_tiling(9, 7, 0.5, rng(seed))[:4, :5], sample_tiling(4, 5, 0.5, rng(seed)))
    larger = sample_array_partition(12, 9, model, rng(seed), 2.0, 0.4, 2.5)
    run = ArrayRun.of(7, 6, model, rng(seed), 2.0, 0.4, 2.5)
    assert same(larger[:7, :6], run.labels)
    assert shapes.is_tiling(as_labels(run.labels[np.ix_(*run.orders)]))
    colours = np.array(shapes.colour_blocks(run.square, run.labels))
    for labels in (run.square, run.labels):
        assert all(
            (a == b).all()
            for a, b in zip(shapes.walls_of(colours[labels]), shapes.walls_of(labels), strict=True)
        )


@pytest.mark.parametrize("p", [0, 1e-12, 0.5, 1 - 1e-12, 1])
def test_the_ends_of_p(p):
    for shape in [(300, 300), (1, 50), (50, 1), (1, 1)]:
        labels = sample_tiling(*shape, p, rng())
        assert shapes.is_tiling(labels)
        assert np.isfinite(tiling_log_probability(labels, p))
        if p != 0.5:
            assert labels.max() + 1 == round(expected_blocks(*shape, p))
    assert sample_array_partition(3, 3, "tiling", rng(), beta=1000, p=p).max() == (
        0 if p > 0.9 else 8
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: sample_partition(0),
        lambda: sample_partition(2.5),
        lambda: sample_partition(3, 0),
        lambda: sample_partition(3, float("nan")),
        lambda: sample_partition(3, method="chopsticks"),
        lambda: sample_partition(3, rng="x"),
        lambda: sample_tiling(2, 2, 1.1),
        lambda: sample_tiling(10**6, 10**6),
        lambda: sample_array_partition(9, 9, beta=1e5),
        lambda: sample_array_partition(2, 2, "mondrian", budget=-1),
        lambda: tiling_probability([[0, 1], [2]]),
        lambda: laws.restaurant_law(0, 1.0),
        lambda: laws.restaurant_law(3, -1.0),
        lambda: laws.tiling_law(2, 2, 1.5),
        lambda: laws.two_cells_together(1.0, 0.5, 0),
        lambda: as_fraction(float("nan")),
        lambda: ArrayModel("grid"),
        lambda: consistency_experiment(ArrayModel("irm"), (2, 2), [0, 2], [0], 0),
        lambda: survey_partitions(3, 1.0, "sticks", None, -1),
        lambda: adjusted_rand_index([0, 1], [0, 1, 1]),
    ],
)
def test_refusals(call):
    with pytest.raises(InputError):
        call()


def test_the_adjusted_rand_index_takes_any_labels():
    # Of 6 pairs, 2 are together in the first, 1 in the second, and 1 in both.
    assert adjusted_rand_index([-1, -1, 7, 7], list("aabc")) == pytest.approx(4 / 7)
    assert adjusted_rand_index(shapes.PINWHEEL, 9 - shapes.PINWHEEL) == 1


def test_eta_on_the_bridge_is_the_chance_of_ending_up_together():
    eta = refinement_drawing(laws.restaurant_law(6, 2.0)).distribution().eta
    assert (len(eta), eta.index[0]) == (203, "1|2|3|4|5|6")
    assert [eta["12|3|4|5|6"], eta["1|2|3|456"]] == pytest.approx([1 / 3, 1 / 3 * 2 / 4])
    eta = refinement_drawing(laws.tiling_law(3, 3, 0.3)).distribution().eta
    assert (len(eta), eta["aab/cde/fgh"], eta["aaa/bcd/efg"]) == (
        322,
        pytest.approx(0.3),
        pytest.approx(0.09),
    )
