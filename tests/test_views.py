from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import find_interactions, fit_loglinear, read_patterns
from engine.order.layout import crossings
from views.findings import network
from views.grid_layout import grid_layout
from views.labels import shortened_apart
from views.mosaic import mosaic, worst_fitted

from .conftest import ROOT

EXAMPLES = ROOT / "assets" / "examples"


@given(
    st.lists(st.text("ab ", max_size=4), unique=True, max_size=12),
    st.integers(0, 30),
    st.integers(0, 30),
)
def test_different_names_are_never_shortened_to_the_same(middles, before, after):
    short = shortened_apart(["q" * before + middle + "z" * after for middle in middles], 12)
    assert len(set(short)) == len(middles)
    assert all(len(text) <= 16 for text in short)


def test_a_shortened_name_keeps_the_part_that_differs():
    names = [f"How satisfied are you with the {thing}?" for thing in ("food", "staff")]
    assert shortened_apart(names, 18) == ["How sa…h the food?", "How sa… the staff?"]


@given(st.integers(2, 40), st.integers(0, 99))
def test_no_two_nodes_share_a_cell(n, seed):
    pairs = np.array(list(combinations(range(n), 2)))
    edges = np.random.default_rng(seed).permutation(pairs)[:n]
    assert len(np.unique(grid_layout(n, edges, 5, 3, 0.5), axis=0)) == n


def test_separate_chains_are_drawn_without_crossings():
    edges = np.array([(k, k + 1) for k in range(29) if k % 3 != 2])
    assert crossings(grid_layout(30, edges, 6, 8, 0.5), edges) == 0


def test_the_network_has_every_finding_with_its_direction():
    found = find_interactions(read_patterns(EXAMPLES / "coronary.csv"), size=False)
    drawn = network(found)
    for finding, items, theta in zip(
        drawn["findings"], found.table["items"], found.table.theta, strict=True
    ):
        assert {drawn["nodes"][v]["name"] for line in finding["lines"] for v in line} == set(items)
        assert finding["direction"] == ("together" if theta > 0 else "apart")


def test_a_mosaics_tiles_follow_the_counts_and_do_not_overlap():
    fit = fit_loglinear(read_patterns(EXAMPLES / "admissions.csv"), "Dept*(Gender + Admit)")
    tiles = mosaic(fit, ["Dept", "Gender", "Admit"])
    area = tiles.size.prod(axis=0).ravel()
    assert np.corrcoef(area, tiles.observed.ravel())[0, 1] > 0.999
    start, end = (part.reshape(2, -1) for part in (tiles.start, tiles.start + tiles.size))
    assert (start.min(), end.max()) == pytest.approx((0, 1))
    apart = ((end[:, :, None] <= start[:, None]) | (end[:, None] <= start[:, :, None])).any(axis=0)
    assert (apart | np.eye(24, dtype=bool)).all()
    worst = np.unravel_index(np.abs(tiles.residuals).argmax(), tiles.observed.shape)
    assert tiles.variables[0].levels[worst[0]] == "A"  # the one department that favoured women


def test_the_mosaic_opens_on_the_variables_that_the_model_misses():
    fit = fit_loglinear(read_patterns(EXAMPLES / "coronary.csv"), ".")
    assert {"mental", "phys"} < set(worst_fitted(fit))
