from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import sparse

from engine import InputError, Poset
from engine.compiled import always_compiled
from engine.order.border import Border
from engine.order.containment import containment_zeta, support
from engine.order.layout import crossings, focus, layered_layout

from .helpers import DIAMOND, dense_order, posets, vector_sets


def divisors(n):
    found = [d for d in range(1, n + 1) if n % d == 0]
    return Poset.from_covers([(a, b) for a in found for b in found if a < b and b % a == 0])


@given(posets(12))
def test_mobius_inverts_zeta(poset):
    assert ((poset.zeta @ poset.mobius).toarray() == np.eye(len(poset))).all()


@given(posets(12))
def test_covers_are_the_transitive_reduction(poset):
    graph = nx.DiGraph((s, x) for x in poset.labels for s in poset.down_set(x) if s != x)
    assert set(poset.covers) == set(nx.transitive_reduction(graph).edges)
    assert all(set(poset.up_set(x)) == {x} | nx.descendants(graph, x) for x in poset.labels)


def test_mobius_on_divisors_is_the_number_theoretic_one():
    poset = divisors(60)
    found = dict(zip(poset.labels, poset.mobius.toarray()[0], strict=True))
    assert found == {
        1: 1,
        2: -1,
        3: -1,
        4: 0,
        5: -1,
        6: 1,
        10: 1,
        12: 0,
        15: 1,
        20: 0,
        30: -1,
        60: 0,
    }


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([*DIAMOND, ("top", "a")], "cycle"),
        ([("a", "a")], "cycle"),
        ([("a", "c"), ("b", "c")], "no least element"),
        ([], "empty"),
        (["ab"], "not a pair"),
    ],
)
def test_what_is_not_a_poset_is_refused(pairs, cause):
    with pytest.raises(InputError, match=cause):
        Poset.from_covers(pairs)


def test_a_mobius_function_too_large_to_be_exact_is_refused():
    layers = [["⊥"]] + [[(i, j) for j in range(6)] for i in range(30)]
    pairs = [pair for low, high in pairwise(layers) for pair in product(low, high)]
    with pytest.raises(InputError, match="too densely ordered"):
        _ = Poset.from_covers(pairs).mobius


@given(vector_sets)
def test_containment_is_coordinatewise_order(rows):
    assert (containment_zeta(sparse.csr_array(np.array(rows))).toarray() == dense_order(rows)).all()


@pytest.mark.parametrize("largest", [1, 4])
def test_support_over_several_blocks_of_rows(largest):
    rng = np.random.default_rng(0)
    rows, asked = (
        rng.integers(largest + 1, size=(9_000, 6)),
        rng.integers(largest + 1, size=(50, 6)),
    )
    weights = np.concatenate([rng.integers(2, 9, 3_000), np.ones(6_000, int)])
    truth = (asked[:, None] <= rows[None]).all(axis=2) @ weights
    with always_compiled():
        assert (support(sparse.csr_array(asked), sparse.csr_array(rows), weights) == truth).all()


@given(vector_sets)
def test_border_against_enumeration(rows):
    family, width = set(rows), len(rows[0])
    truth = [
        y
        for y in product(range(4), repeat=width)
        if any(y) and y not in family
        if all((*y[:i], y[i] - 1, *y[i + 1 :]) in family for i in range(width) if y[i])
    ]
    border = Border(sparse.csr_array(np.array(rows)), np.full(width, 3), np.arange(1, width + 1))
    assert border.size == len(truth)
    assert sorted(map(tuple, border.patterns().toarray().tolist())) == truth


def test_two_levels_of_one_variable_are_not_on_the_border():
    family = sparse.csr_array(np.eye(4, 3, dtype=int))
    border = Border(family, np.ones(3, int), np.array([2, 2, 3]))
    assert border.size == 2
    assert sorted(border.patterns().toarray().tolist()) == [[0, 1, 1], [1, 0, 1]]


def test_layout_untangles_a_shuffled_grid():
    cells = [
        tuple(cell)
        for cell in np.random.default_rng(1).permutation(list(product(range(5), repeat=2)))
    ]
    poset = Poset.from_covers(
        [(a, b) for a in cells for b in cells if a != b and a[0] <= b[0] and a[1] <= b[1]]
    )
    points = layered_layout(poset.levels, poset.cover_positions)
    assert crossings(points, poset.cover_positions) == 0
    assert crossings(np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([[0, 1], [2, 3]])) == 1
    assert (np.diff(points[poset.cover_positions, 1]) > 0).all()


def test_focus_is_a_down_set_within_its_room():
    poset = divisors(5040)
    shown = focus(poset, range(len(poset) - 1, 0, -1), poset.levels, 4, 12)
    assert 1 < len(shown) <= 12
    assert all(set(poset.below(x)) <= set(shown) for x in shown)
