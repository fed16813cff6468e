"""The Dirichlet process mixture, against exact enumeration and known clusters."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logsumexp

from engine import InputError, Upload, adjusted_rand_index, fit_mixture, read_points
from engine.compiled import always_compiled
from engine.mixture import chain as chain_module
from engine.mixture.chain import Chain
from engine.mixture.points import Points
from engine.mixture.prior import CLOSENESS, KAPPAS, Hyperparameters
from engine.mixture.tables import count_points
from engine.mixture.walk import Walk
from engine.partitions.laws import Law, restaurant_law
from ui.data.sources import Dataset
from views import show

from .conftest import ROOT
from .pages import opened, text_of, visitor_of

PENGUINS = ROOT / "assets" / "examples" / "penguins.csv"
SIX = np.array([[0.0, 0.1], [0.5, 0.9], [1.1, 0.4], [2.3, 2.0], [3.0, 1.6], [3.4, 3.1]])
BETA = 1.0


def log_marginal(x, shape, dof, kappa):
    """One table's likelihood, as a product of SciPy's Student t densities."""
    d = x.shape[1]
    mean, scatter, total = np.zeros(d), dof * shape, 0.0
    for point in x:
        df = dof - d + 1
        total += stats.multivariate_t(mean, scatter * (kappa + 1) / (kappa * df), df).logpdf(point)
        scatter = scatter + kappa / (kappa + 1) * np.outer(point - mean, point - mean)
        mean = (kappa * mean + point) / (kappa + 1)
        kappa, dof = kappa + 1, dof + 1
    return total


def enumerated(log_table, log_prior=0.0):
    """The posterior of all 203 partitions, summed over any grid of hyperparameters."""
    prior, log_table = restaurant_law(6, BETA), cache(log_table)
    logs = [
        logsumexp(log_prior + sum(log_table(tuple(np.flatnonzero(z == k))) for k in set(z)))
        for z in prior.partitions[:, 0]
    ]
    weights = prior.probabilities * np.exp(logs - np.max(logs))
    return Law(prior.partitions, weights / weights.sum())


def distance_from_exact(move):
    """The total variation from the exact posterior of a chain with one move, at a fixed prior."""
    points, shape = Points.of(SIX), np.array([[0.06, 0.02], [0.02, 0.04]])
    chain = Chain(points, BETA, np.random.default_rng(0))
    samples = []
    with always_compiled():
        count_points(chain.tables, chain.points, chain.labels)
        chain._use(Hyperparameters(shape, 0, 0))
        for _ in range(10_000):
            for _ in range(4):
                move(chain, chain.rng.permutation(6))
            samples.append(chain.labels.copy())
    dof = chain.prior.dof
    exact = enumerated(lambda rows: log_marginal(points.values[[*rows]], shape, dof, KAPPAS[0]))
    assert exact.probabilities.max() < 0.7  # so that there is a law to match
    return Law.simulated(np.array(samples)[:, None]).distance(exact)


@pytest.mark.parametrize("move", ["reseat", "split_or_merge"])
def test_each_move_matches_enumeration_and_a_broken_one_does_not(move, monkeypatch):
    assert distance_from_exact(getattr(Chain, move)) < 0.04
    right = getattr(chain_module, move)
    monkeypatch.setattr(
        chain_module, move, lambda tables, prior, beta, *rest: right(tables, prior, 2 * beta, *rest)
    )
    assert distance_from_exact(getattr(Chain, move)) > 0.1


def test_the_whole_fit_matches_enumeration_with_its_hyperparameters_integrated_out():
    x = Points.of(SIX[:, 0]).values[:, 0]
    grid = product(np.exp(np.linspace(-14, 4, 90)), 2 * (1 + np.array(CLOSENESS)), KAPPAS)
    shape, first_dof, first_kappa = np.array(list(grid)).T

    def log_table(rows):
        mean, scatter, dof, kappa, total = 0.0, first_dof * shape, first_dof, first_kappa, 0.0
        for point in x[[*rows]]:
            total += stats.t.logpdf(point, dof, mean, np.sqrt(scatter * (1 + 1 / kappa) / dof))
            scatter = scatter + kappa / (kappa + 1) * (point - mean) ** 2
            mean = (kappa * mean + point) / (kappa + 1)
            kappa, dof = kappa + 1, dof + 1
        return total

    exact = enumerated(log_table, stats.chi2.logpdf(shape, 1) + np.log(shape))
    by_count = np.bincount(exact.partitions.max(axis=(1, 2)) + 1, exact.probabilities)
    found = fit_mixture(SIX[:, 0], beta=BETA, sweeps=10_000).n_clusters
    assert by_count.max() < 0.9
    assert found.reindex(range(7), fill_value=0).to_numpy() == pytest.approx(by_count, abs=0.04)


@pytest.mark.parametrize(("n", "d"), [(20, 1), (200, 2), (1_000, 3), (150, 12), (30, 40)])
@pytest.mark.parametrize("rounded", [False, True])
def test_one_gaussian_is_one_cluster(n, d, rounded):
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, d)) @ (np.eye(d) + 0.3 * rng.normal(size=(d, d))) * 2
    mixture = fit_mixture(points.round() if rounded else points, sweeps=200)
    assert mixture.n_clusters.idxmax() == 1
    assert not mixture.labels.any()


@pytest.mark.parametrize(
    ("sizes", "d"), [((40, 40), 1), ((400, 60, 12), 2), ((50,) * 12, 5), ((15, 15), 40)]
)
def test_planted_clusters_are_found_in_any_units(sizes, d):
    rng = np.random.default_rng(d)
    truth = np.repeat(range(len(sizes)), sizes)
    centres = 12 * rng.normal(size=(len(sizes), d)) + 12 * np.arange(len(sizes))[:, None]
    roots = np.eye(d) + 0.3 * rng.normal(size=(len(sizes), d, d))
    points = centres[truth] + np.einsum(
        "nij,nj->ni", roots[truth], rng.normal(size=(len(truth), d))
    )
    for units in (1, 10.0 ** rng.integers(-100, 100, d)):
        mixture = fit_mixture((points + 1_000) * units, sweeps=200)
        assert mixture.n_clusters.idxmax() == len(sizes)
        assert adjusted_rand_index(mixture.labels, truth) == 1


def test_the_penguins_species_are_found():
    birds = pd.read_csv(PENGUINS)
    mixture = fit_mixture(birds)
    used = mixture.labels >= 0
    assert mixture.n_clusters[3] > 0.8
    assert adjusted_rand_index(mixture.labels[used], pd.factorize(birds.species[used])[0]) > 0.94
    assert list(np.flatnonzero(~used)) == list(np.flatnonzero(birds.body_mass_g.isna()))
    assert "number of clusters among 342 points is 3" in mixture._repr_html_()
    assert "342 points in 3 clusters" in show(mixture).parts[0][1]


def test_a_recorded_step_is_size_times_likelihood():
    walk = Walk.of(fit_mixture(read_points(PENGUINS), sweeps=4), 0)
    for step, choice in enumerate(walk.choices[: walk.single_steps]):
        others = np.delete(walk.seatings[step], choice.point)
        assert list(choice.sizes) == [*np.bincount(others)[choice.tables], 0.1]
        weights = choice.sizes * choice.likelihoods
        assert choice.probabilities == pytest.approx(weights / weights.sum())
        assert walk.seatings[step + 1][choice.point] == choice.chosen


@pytest.mark.parametrize("points", [[7.0], [[1, 2]] * 5, [[0, 0], [1, 1]]])
def test_next_to_no_data_is_one_cluster(points):
    assert not fit_mixture(points).labels.any()


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([], "no numbers"),
        (["a", "b"], "no numbers"),
        ("penguins.csv", "read_points"),
        (np.zeros((2, 2, 2)), "not a table"),
        ([1, np.inf], "infinite"),
        ([np.nan, np.nan], "lacks a value"),
        (np.zeros((3, 51)), "limit"),
    ],
)
def test_bad_points_are_refused(points, words):
    with pytest.raises(InputError, match=words):
        fit_mixture(points)


def test_a_mostly_empty_column_costs_no_rows():
    birds = read_points(PENGUINS).assign(tag=[1.0, 2.5, 4.0] + [np.nan] * 341)
    mixture = fit_mixture(birds, sweeps=4)
    assert (mixture.labels >= 0).sum() == 342
    assert "Left out, being mostly empty: tag." in mixture.describe()


def test_a_slip_among_numbers_is_named_and_does_not_drop_its_column():
    with pytest.raises(InputError, match="oops"):
        read_points(Upload("mine.csv", PENGUINS.read_bytes().replace(b"39.5", b"oops", 1)))


def test_an_upload_is_clustered_without_its_row_numbers_and_its_words_stay_text():
    values = np.random.default_rng(0).normal(np.repeat([0, 12], 30))
    frame = pd.DataFrame({"id": range(60), "<b>x": values, "kind": np.repeat(["<i>", "v"], 30)})
    upload = Upload("mine.csv", frame.to_csv(index=False).encode())
    app = opened("mixture", {}, own=Dataset("mine.csv", lambda: upload, own=True))
    record = visitor_of(app).record
    assert record.settings["columns"] == ["<b>x"]
    assert (record.facts["clusters"], record.facts["agreement"]) == (2, 1)
    assert "<th>&lt;i&gt;</th>" in text_of(app)
