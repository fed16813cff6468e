"""The defaults on data shaped like users': nothing in noise, and what was planted or is known."""

import io
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cli import main
from engine import InputError, adjusted_rand_index, compare_labels, fit_blocks, read_matrix
from engine.inference.cells import Cells
from engine.inference.diagnostics import Convergence
from engine.inference.fit import Fitting
from engine.inference.known import read_labels
from engine.inference.listed import Form
from engine.inference.merging import merge_order, merged
from engine.io.read import as_matrix
from views.block_charts import group_graph
from views.matrix_picture import BANDS, Picture

QUICK = {"chains": 2, "sweeps": 48}
ODD = np.arange(50) % 2
LINES = np.outer(*np.random.default_rng(0).lognormal(0.5, 0.8, (2, 50)))
AGREE = np.equal.outer(ODD, ODD)
NOISES = {
    "overdispersed": lambda rng, lift: rng.negative_binomial(1, 0.1, (50, 50)) + 9 * lift,
    "scores": lambda rng, lift: rng.integers(0, 101, (50, 50)) + 29 * lift,
    "cauchy": lambda rng, lift: rng.standard_cauchy((50, 50)) + 3 * lift,
    "mostly 0": lambda rng, lift: (
        rng.lognormal(size=(50, 50)) * (rng.random((50, 50)) < 0.3) + lift
    ),
    "busy lines": lambda rng, lift: rng.poisson(LINES * (1 + 2 * lift.any() * AGREE)),
    "busy and overdispersed": lambda rng, lift: rng.poisson(
        LINES * (1 + 2 * lift.any() * AGREE) * rng.gamma(2, 0.5, (50, 50))
    ),
    "lines that add": lambda rng, lift: (
        np.log(LINES) + lift.any() * AGREE + rng.standard_t(3, (50, 50)) / 2
    ),
}


def groups_of(fit):
    return fit.summary.arrangement.rows


def planted_network(n, k, inside, outside, seed=0, directed=False, uneven=0.0):
    """A sparse network, and its nodes' groups."""
    rng = np.random.default_rng(seed)
    groups, weights = np.arange(n) % k, rng.lognormal(-(uneven**2) / 2, uneven, n)
    rates = np.where(groups[:, None] == groups, inside, outside) * np.outer(weights, weights)
    links = rng.random((n, n)) < rates
    links = links & ~np.eye(n, dtype=bool) if directed else np.triu(links, 1) | np.triu(links, 1).T
    return sparse.csr_array(links.astype(float)), groups


@pytest.mark.parametrize("planted", [False, True])
@pytest.mark.parametrize(
    ("noise", "model"),
    [*((noise, "irm") for noise in NOISES), ("cauchy", "tiling"), ("busy lines", "mondrian")],
)
def test_noise_is_one_block_and_a_planted_grid_is_found(noise, model, planted):
    values = NOISES[noise](np.random.default_rng(1), planted * np.outer(ODD, ODD))
    fit = fit_blocks(values, model, **QUICK)
    assert bool(fit.cells.offsets) == (noise.startswith("busy") or noise == "lines that add")
    assert fit.n_groups == ((2, 2) if planted else (1, 1))
    assert adjusted_rand_index(groups_of(fit), ODD * planted) > 0.8


def test_offsets_can_be_turned_off_and_results_are_in_the_datas_units():
    values = np.random.default_rng(0).poisson(LINES * (1 + 2 * AGREE))
    assert fit_blocks(values, offsets=False, **QUICK).n_blocks > 12
    for data, means in [(values, LINES * (1 + 2 * AGREE)), (values + 0.5, values + 0.5)]:
        assert fit_blocks(data, **QUICK).predict().sum() == pytest.approx(means.sum(), rel=0.1)
    fit = fit_blocks(values, **QUICK)
    by_block = [values[fit.labels == b].mean() for b in range(4)]
    assert fit.blocks["rate"].tolist() == pytest.approx(by_block, rel=0.01)
    assert fit.blocks["adjusted"].max() / fit.blocks["adjusted"].min() > 2.5

    prices = 1e6 * np.random.default_rng(0).lognormal(size=(50, 50)) + 5e6 * np.outer(ODD, ODD)
    rates = sorted(fit_blocks(prices, **QUICK).blocks["rate"])
    assert rates == pytest.approx([1.65e6] * 3 + [6.65e6], rel=0.15)


def test_a_rate_for_words_names_its_word():
    fit = fit_blocks(pd.DataFrame(np.where(AGREE[:20], "red", "blue")), **QUICK)
    word = fit.blocks["rate_of"][0]
    assert (fit.blocks["rate"][fit.labels[0, 0]] > 0.5) == (word == "red")
    assert fit.surprises(1)["prediction_of"][0] == word


def test_independent_variables_are_one_group():
    fit = fit_blocks(np.corrcoef(np.random.default_rng(0).normal(size=(40, 200))), **QUICK)
    assert fit.cells.undirected
    assert fit.n_blocks == 1


def test_what_is_taken_for_a_network():
    square, names = np.random.default_rng(0).integers(1, 3, (9, 9)) - 1.0, list("abcdefghi")
    square[0, 0] = 1
    lower = np.where(np.tri(9), square, np.nan)
    for data, form in [
        (square, Form.TWO_SIDED),
        (pd.DataFrame(square, names, names), Form.DIRECTED),
        (pd.DataFrame(square + square.T, names, names[::-1]), Form.TWO_SIDED),
        (pd.DataFrame(square + square.T, columns=names), Form.UNDIRECTED),
        (pd.DataFrame(lower, names, names), Form.UNDIRECTED),
        (square * (1 - np.eye(9)), Form.DIRECTED),
        (nx.path_graph(5, nx.DiGraph), Form.DIRECTED),
        (nx.path_graph(5), Form.UNDIRECTED),
    ]:
        assert Cells.of(as_matrix(data)).form is form


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    ("inside", "outside", "k"), [(0.1, 0.01, 4), (0.005, 0.06, 2), (0.03,) * 2 + (1,)]
)
def test_groups_that_link_inwards_or_outwards_are_not_bands_of_degree(inside, outside, k, directed):
    links, groups = planted_network(800, k, inside, outside, directed=directed, uneven=0.5)
    fit = fit_blocks(links, **QUICK)
    assert fit.cells.offsets
    assert fit.n_groups == (k, k)
    assert adjusted_rand_index(groups_of(fit), groups) > 0.9
    rows, columns = (side["group"].tolist() for _, side in fit.assignments.groupby("side"))
    assert rows == columns


@pytest.mark.parametrize(("n", "links"), [(200, 2), (1_000, 3), (300, 8)])
def test_preferential_attachment_has_hubs_but_no_groups(n, links):
    fit = fit_blocks(nx.barabasi_albert_graph(n, links, seed=0), **QUICK)
    assert fit.cells.offsets
    assert fit.n_blocks == 1


def test_a_two_sided_model_has_offsets_for_common_links_only_if_asked():
    matrix = as_matrix(nx.to_numpy_array(nx.karate_club_graph(), weight=None))
    assert Cells.of(matrix).offsets
    assert not Cells.of(matrix).two_sided().offsets
    assert Cells.of(matrix, offsets=True).two_sided().offsets


def test_pairs_that_are_listed_once_are_undirected_unless_a_direction_is_stated():
    links, groups = planted_network(400, 4, 0.2, 0.01)
    edges = pd.DataFrame(np.argwhere(np.triu(links.toarray())), columns=["source", "target"])
    fit = fit_blocks(edges)
    assert fit.cells.undirected
    assert adjusted_rand_index(groups_of(fit), groups[fit.matrix.rows.astype(int)]) == 1
    assert fit.sweeps == 160  # the answer is clear, so the budget is not spent on settling
    assert not fit_blocks(read_matrix(edges, "directed"), chains=1, sweeps=4).cells.undirected
    edges.iloc[::2] = edges.iloc[::2, ::-1].to_numpy()
    assert not fit_blocks(edges, chains=1, sweeps=4).cells.undirected


def test_a_core_and_its_periphery_are_groups_and_not_offsets():
    graph = nx.stochastic_block_model([50, 450], [[0.4, 0.05], [0.05, 0.01]], seed=0)
    assert adjusted_rand_index(groups_of(fit_blocks(graph, **QUICK)), np.arange(500) < 50) > 0.95


def test_the_main_divide_of_the_political_blogs_is_between_the_parties(shared):
    fit = fit_blocks(read_matrix(shared / "networks" / "polblogs.csv", "undirected"))
    known = read_labels(str(shared / "networks" / "labels_polblogs.csv"))
    assert compare_labels(fit.coarsen(2), known).adjusted_rand_index >= 0.8


@pytest.mark.parametrize("network", [None, False])
def test_no_chain_is_left_in_a_far_worse_mode(network):
    links, groups = planted_network(1_580, 5, 0.025, 0.002)
    fit = fit_blocks(links, network=network, chains=4, sweeps=16)
    assert fit.predict()[groups[:, None] == groups].mean() == pytest.approx(0.025, rel=0.08)


def test_a_large_network_is_never_written_out():
    rng, n = np.random.default_rng(0), 8_000
    sources = rng.integers(n, size=6 * n)
    targets = (sources + 4 * rng.integers(1, n // 4, size=6 * n) + (rng.random(6 * n) < 0.1)) % n
    fit = fit_blocks(
        nx.Graph(zip(sources.tolist(), targets.tolist(), strict=True)), chains=1, sweeps=8
    )
    assert adjusted_rand_index(groups_of(fit), fit.matrix.rows % 4) > 0.95
    assert len(fit.surprises(3)) == 3
    assert fit.missing().empty
    data = Picture(fit.matrix, fit.cells).arranged(fit.summary.arrangement)
    shades = np.frombuffer(data["cells"].encode(), np.uint8).reshape(BANDS, BANDS) - 48
    assert shades[:40, :40].mean() > 5 * shades[:40, -40:].mean()
    assert len(group_graph(fit)[0].data[-1].x) == fit.n_groups[0]
    for too_much in (fit.predict, lambda: fit.labels, lambda: fit_blocks(fit.matrix, "tiling")):
        with pytest.raises(InputError, match="the limit is"):
            too_much()


@pytest.mark.parametrize("directed", [False, True])
def test_each_merge_is_the_best_and_coarser_groups_are_unions(directed):
    links, _ = planted_network(90, 6, 0.8, 0.05, directed=directed)
    fit = fit_blocks(links.toarray(), network=True, **QUICK)
    order = merge_order(fit.summary, fit.cells, 0)
    for step in (0, 1, 2):
        left = sorted(set(range(6)) - {b for _, b in order[:step]})
        options = [[*order[:step], (a, b)] for a in left for b in left if a < b]
        best = max(merged(fit.summary, fit.cells, [o]).log_likelihood for o in options)
        chosen = merged(fit.summary, fit.cells, [order[: step + 1]])
        assert chosen.log_likelihood == pytest.approx(best)
    levels = [groups_of(fit.coarsen(k)) for k in range(1, 8)]
    assert [groups.max() + 1 for groups in levels] == [1, 2, 3, 4, 5, 6, 6]
    for coarse, fine in pairwise(levels):
        assert len(set(zip(coarse, fine, strict=True))) == fine.max() + 1
    with pytest.raises(InputError, match="k is 0"):
        fit.coarsen(0)


def test_a_line_without_data_is_as_sure_as_its_group_is_large():
    values = np.kron(np.eye(2), np.ones((10, 6))) + np.random.default_rng(0).normal(
        0, 0.3, (20, 12)
    )
    values[0] = np.nan
    certainty = fit_blocks(values).members["certainty"]
    assert certainty[0] == pytest.approx(0.5, abs=0.12)
    assert certainty[1:].min() > 0.75


def test_a_default_fit_ends_at_the_same_sweep_however_it_is_run():
    matrix = as_matrix(nx.karate_club_graph())
    fit = fit_blocks(matrix, seed=3)
    assert fit.convergence.settled and fit.stable
    stepped = Fitting(matrix, Cells.of(matrix), "irm", 3).run(None, lambda share: None).result()
    assert stepped.sweeps == fit.sweeps
    assert stepped.members.equals(fit.members)
    factions = dict(nx.karate_club_graph().nodes(data="club"))
    assert compare_labels(fit.coarsen(2), factions).adjusted_rand_index > 0.75


def test_convergence_figures_are_arviz():
    """The figures are those of ArviZ 0.23's `rhat` and bulk `ess`."""
    noise = np.random.default_rng(0).normal(size=(4, 101))
    for draws, r_hat, ess in [
        (noise, 0.998491, 426.0323),
        (noise * np.array([[1], [1], [10], [10]]), 1.479397, 474.2081),
        (noise.cumsum(axis=1), 1.704212, 6.7931),
        ((noise + np.arange(4)[:, None] / 4).round(), 1.017567, 383.2587),
    ]:
        found = Convergence.of(draws)
        assert (found.r_hat, found.ess) == pytest.approx((r_hat, ess), rel=1e-3)
        assert found.describe().count(".") == 1


def test_known_labels():
    fit = fit_blocks(pd.DataFrame(np.repeat(np.eye(3), 6, 0).repeat(4, 1)).add_prefix("c"), **QUICK)
    text = "name;kind\n" + "".join(f"{i};{k}\n" for i, k in enumerate("aaaaabbbbbbbbccaa"))
    found = compare_labels(fit, read_labels(text.encode()))
    assert found.adjusted_mutual_information == pytest.approx(0.3993421, abs=1e-6)  # scikit-learn's
    assert "17 of 18 rows" in found.describe()[0]
    assert compare_labels(fit, {f"c{j}": j // 4 for j in range(12)}).adjusted_rand_index == 1
    for content, cause in [
        (b"x,1\ny,2", "fewer than two"),
        (b"1,a\n1,b", "two known"),
        (b"", "CSV"),
    ]:
        with pytest.raises(InputError, match=cause):
            compare_labels(fit, read_labels(content))


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([["a", "b", "c"]] * 3, {"offsets": True}, "cannot have offsets"),
        ([[0, 1]], {"offsets": "yes"}, "'rows'"),
        ([[0, 1]], {"network": True}, "square"),
        (1 - np.eye(3), {"offsets": "rows"}, "both sides"),
        ([[1, -1]], {"likelihood": "overdispersed"}, "negative"),
    ],
)
def test_refusals(values, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_blocks(values, **options)


def test_the_command_merges_groups_and_compares_labels(shared, capsys):
    edges, labels = (str(shared / "networks" / f"{n}football.csv") for n in ("", "labels_"))
    common = ["fit", edges, "--form", "undirected", "--output", "members", "--sweeps", "40"]
    assert main([*common, "--labels", labels]) == 0
    assert float(capsys.readouterr().err.split()[-1].rstrip(".")) >= 0.88
    assert main([*common, "--groups", "3", "--offsets", "both"]) == 0
    out, err = capsys.readouterr()
    assert pd.read_csv(io.StringIO(out)).groupby("side")["group"].max().to_dict() == {"node": 3}
    assert "Offsets: nodes" in err


def test_two_seeds_agree_on_the_zoo_and_both_settle(shared):
    one, other = (fit_blocks(read_matrix(shared / "matrices" / "zoo.csv"), seed=s) for s in (0, 1))
    assert one.convergence.settled and other.convergence.settled
    for sides in zip(one.summary.sides, other.summary.sides, strict=True):
        assert adjusted_rand_index(*sides) >= 0.9


@pytest.mark.parametrize("seed", [7, 8, 9])  # their consensus alone has four blocks
def test_a_small_table_of_coin_tosses_is_one_block_and_a_small_planted_grid_is_not(seed):
    draws = np.random.default_rng(seed).random((12, 12))
    assert fit_blocks(draws < 0.5, sweeps=800).n_blocks == 1
    rates = np.kron([[0.85, 0.15], [0.15, 0.85]], np.ones((6, 6)))
    assert fit_blocks(draws < rates, sweeps=800).n_groups == (2, 2)
