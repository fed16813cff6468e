"""Every likelihood, and every sampler of networks and of long matrices, against an enumerated
posterior and in Geweke's test. A broken move fails both."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from engine import restaurant_law, sample_array_partition
from engine.compiled import always_compiled
from engine.data.matrix import Matrix
from engine.inference.arrangement import Arrangement
from engine.inference.cells import Cells
from engine.inference.dispersion import Dispersion
from engine.inference.hyperparameters import new_prior, update_derived
from engine.inference.likelihoods import LIKELIHOODS
from engine.inference.likelihoods.base import Units
from engine.inference.listed import Form, Listed
from engine.inference.models import MODELS, irm, network
from engine.inference.offsets import Offsets
from engine.inference.sample import Sample
from engine.partitions.labels import by_first_appearance
from engine.partitions.laws import Law, irm_law

from .test_samplers import Reluctant

NAN = np.nan
LINKS = np.array(
    [[0, 1, 1, 0, 0], [0, 0, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 1], [0] * 5], float
)
ONE_EDGE = np.array(
    [[0, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 1, 0, 0, 0], [0] * 4 + [1], [0, 0, 0, 1, 0]]
)
WEIGHTS = np.array(
    [[0, 4, 2, 0, NAN], [4, 0, 7, 1, 0], [2, 7, 0, 0, 1], [0, 1, 0, 0, 3], [NAN, 0, 1, 3, 0]]
)
ARRAY = np.array([[5, 3, 0], [4, NAN, 1], [0, 2, 9]])


@pytest.fixture(autouse=True)
def _compiled():
    with always_compiled():
        yield


def kind_of(cells):
    """The conjugate family that a likelihood's coded cells have."""
    kernel = cells.family.log_marginal
    return next((n for n in ("count", "real") if LIKELIHOODS[n].log_marginal is kernel), "levels")


def log_marginal(kind, x, exposures, hyper):
    """The textbook formulas, up to terms that no partition changes."""
    if kind == "count":
        a, b = hyper
        posterior = special.gammaln(a + x.sum()) - (a + x.sum()) * np.log(b + exposures.sum())
        return posterior + a * np.log(b) - special.gammaln(a)
    if kind == "real":
        a, b, kappa = hyper
        shape = b / a * (np.eye(len(x)) + 1 / kappa)
        return stats.multivariate_t.logpdf(x, shape=shape, df=2 * a) if len(x) else 0.0
    counts = np.bincount(x.astype(int), minlength=len(hyper))
    ratio = special.gammaln(hyper.sum()) - special.gammaln(hyper.sum() + len(x))
    return ratio + (special.gammaln(hyper + counts) - special.gammaln(hyper)).sum()


def started(model, cells, given_rates, broken, rng, means=None):
    """A sampler at one block. A network's diagonal gets other hyperparameters than the rest."""
    prior, inner = new_prior(cells, means), new_prior(cells, means)
    inner.hyper[0] *= 2
    update_derived(inner)
    one_block = Arrangement.grid(*(np.zeros(n, np.int64) for n in cells.shape))
    sampler = MODELS[model].new_sampler(Sample.of(one_block, cells, prior, inner), cells, rng)
    if given_rates:
        sampler.given_rates, sampler.n_visited, sampler.n_split_merges = True, 1, 1
    else:
        sampler.n_split_merges = 3
    if model == "mondrian":
        sampler.parameters[0] = 2.0
    return Reluctant(sampler, 0.6) if broken else sampler, prior


def block_labels(groups, undirected):
    first, second = np.meshgrid(groups, groups, indexing="ij")
    if undirected:
        first, second = np.minimum(first, second), np.maximum(first, second)
    return first * len(groups) + second


def exact_posterior(model, cells, hyper, inner_hyper):
    values = cells.listed.to_array()
    counted = ~np.isnan(values) & ~(np.tri(*cells.shape, dtype=bool) & cells.undirected)
    i, j = np.nonzero(counted)
    x, exposures = cells.code(values[i, j], i, j)
    exposures = np.ones(len(x)) if exposures is None else exposures
    if cells.one_partition:
        law = restaurant_law(cells.shape[0], 1.0)
    elif model == "irm":
        law = irm_law(3, 3, 1.0)
    else:
        law = Law.simulated(sample_array_partition(3, 3, model, 0, budget=2.0, size=60_000))
    logs = []
    for partition in law.partitions:
        labels, within = partition, np.zeros(len(x), bool)
        if cells.one_partition:
            groups = partition.ravel()
            labels, within = block_labels(groups, cells.undirected), groups[i] == groups[j]
        blocks = [labels[i, j] == b for b in np.unique(labels[i, j])]
        logs.append(
            sum(
                log_marginal(
                    kind_of(cells), x[at], exposures[at], inner_hyper if within[at][0] else hyper
                )
                for at in blocks
            )
        )
    weights = np.array(law.probabilities, float) * np.exp(logs - np.max(logs))
    return law.partitions, weights / weights.sum()


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize(
    ("model", "values", "likelihood", "offsets", "given_rates"),
    [
        ("irm", LINKS, "binary", False, False),  # directed and sparse
        ("irm", LINKS, "binary", True, True),
        ("irm", ONE_EDGE, "binary", True, False),
        ("irm", WEIGHTS, "count", True, True),  # undirected and dense, with a missing pair
        ("irm", LINKS * WEIGHTS[::-1].T.clip(1) / 3, "overdispersed", True, False),
        ("irm", WEIGHTS, "ranks", False, True),
        ("irm", WEIGHTS.clip(0, 2), "categorical", False, True),
        ("irm", ARRAY, "overdispersed", True, True),
        ("irm", ARRAY, "real", True, False),
        ("tiling", ARRAY, "count", True, False),
        ("mondrian", ARRAY, "ordinal", False, False),
    ],
)
def test_the_enumerated_posterior(model, values, likelihood, offsets, given_rates, broken):
    rng, labels = np.random.default_rng(0), pd.RangeIndex(len(values))
    cells = Cells.of(Matrix(values * 1.0, labels, labels), likelihood, offsets, len(values) == 5)
    sampler, prior = started(model, cells, given_rates, broken, rng)
    partitions, posterior = exact_posterior(
        model, cells, prior.hyper, (sampler.inner_prior or prior).hyper
    )
    visited = []
    for _ in range(800 if broken else 1_500):
        for _ in range(2 if given_rates else 1):
            sampler.sweep(cells, prior, rng, 1 if given_rates else 8, False)
        where = sampler.arrangement
        visited.append(where.rows if cells.one_partition else where.labels)
    visited = by_first_appearance(np.array(visited)).reshape(-1, *partitions.shape[1:])
    seen = Law.simulated(visited).on(partitions)
    # Common partitions one by one, and the others by their number of blocks.
    n_blocks = partitions.reshape(len(seen), -1).max(axis=1)
    group = np.where(posterior > 0.01, 10 + np.arange(len(seen)), n_blocks)
    observed, expected = (np.bincount(group, share) * len(visited) for share in (seen, posterior))
    statistic = ((observed - expected)[expected > 5] ** 2 / expected[expected > 5]).sum()
    assert (stats.chi2.sf(statistic, (expected > 5).sum() - 1) < 1e-4) == broken


# Codes that are fixed and can be undone, so that data can be drawn from the model.
THREE = Units(knots=np.array([0.0, 1.0, 2.0]), codes=np.array([0.0, 1.0, 2.0]))
UNITS = {
    "ordinal": THREE,
    "categorical": THREE,
    "count": Units(),
    "overdispersed": Units(dispersion=Dispersion(1 / 4_096)),
    "ranks": Units(knots=np.array([-1e3, 1e3]), codes=np.array([-1e3, 1e3])),
}


def drawn_cells(cells, labels, hypers, rng):
    """Draw a parameter for each block from its row of `hypers`, and then the cells."""
    kind = kind_of(cells)
    labels = np.minimum(labels, labels.T) if cells.undirected else labels
    if kind == "count":
        rates = rng.gamma(hypers[:, 0], 1 / hypers[:, 1])[labels]
        values = rng.poisson(rates * np.outer(cells.offsets.rows, cells.offsets.columns))
        values = 2 ** (values / 4_096) ** 2 - 1 if cells.likelihood == "overdispersed" else values
    elif kind == "real":
        spreads = rng.gamma(hypers[:, 0], 1 / hypers[:, 1]) ** -0.5
        values = rng.normal(rng.normal(0, spreads / hypers[:, 2] ** 0.5)[labels], spreads[labels])
    else:
        logs = np.log(rng.gamma(hypers + 1)) + np.log(rng.random(hypers.shape)) / hypers
        values = (logs[labels] + rng.gumbel(size=(*labels.shape, 3))).argmax(axis=2)
    values = np.triu(values) + np.triu(values).T if cells.undirected else values
    missing = np.eye(len(values), dtype=bool) & cells.one_partition
    values = np.where(missing, np.nan, values)
    if not cells.listed.sparse:
        return replace(cells, listed=Listed.of_array(values))
    i, j = np.nonzero(values)
    return replace(cells, listed=Listed(cells.shape, i, j, values[i, j], True))


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize(
    ("form", "likelihood", "sparse", "given_rates"),
    [
        (Form.UNDIRECTED, "count", True, False),
        (Form.DIRECTED, "overdispersed", True, True),
        (Form.DIRECTED, "categorical", False, False),
        (Form.UNDIRECTED, "ranks", False, True),
        (Form.TWO_SIDED, "ordinal", True, True),
    ],
)
def test_geweke(form, likelihood, sparse, given_rates, broken):
    """Sweeping and redrawing the data in turn must leave the prior, whose means are known."""
    rng, n, is_network = np.random.default_rng(1), 4, form is not Form.TWO_SIDED
    family, offsets = LIKELIHOODS[likelihood], Offsets.none((n, n))
    if likelihood in ("count", "overdispersed"):
        out = np.array([0.3, 0.7, 1.0, 2.0])
        offsets = Offsets(out, out if form is Form.UNDIRECTED else out[::-1].copy(), (True, True))
    listed = replace(Listed.of_array(np.ones((n, n)), is_network), sparse=sparse)
    cells = Cells(likelihood, family, listed, UNITS[likelihood], offsets, form, is_network)
    means = np.ones(2 if kind_of(cells) == "count" else 3)
    learn = likelihood != "ranks"  # or a shape near 0 would draw values that overflow
    sampler, prior = started("irm", cells, given_rates, broken, rng, means)

    chained = []
    for _ in range(1_200 if broken else 3_000):
        where, inner = sampler.arrangement, sampler.inner_prior or prior
        hypers = np.tile(prior.hyper, (where.n_blocks, 1))
        hypers[where.tiling.diagonal()] = inner.hyper
        cells = drawn_cells(cells, where.labels, hypers, rng)
        learnt = [sampler.parameters[0], prior.hyper[0], inner.hyper[1]]
        chained.append([len(where.tiling), where.rows[0] == where.rows[3], *learnt])
        sampler.sweep(cells, prior, rng, 1, learn)

    alpha_mean = (network if is_network else irm).ALPHA_MEAN

    def over_alpha(function):
        return stats.expon(scale=alpha_mean).expect(function) if learn else function(1.0)

    truth = [
        over_alpha(lambda alpha: sum(alpha / (alpha + i) for i in range(n))),
        over_alpha(lambda alpha: 1 / (1 + alpha)),
        *[alpha_mean, 1.008, 1.0 if kind_of(cells) == "count" else 1.008]
        * learn,  # the grid adds 1/128
    ]
    batches = np.array(chained, float)[:, : len(truth)].reshape(20, -1, len(truth)).mean(axis=1)
    z = (batches.mean(axis=0) - truth) / stats.sem(batches)
    assert (np.abs(z).max() > 4) == broken, z


def test_these_tests_have_every_likelihood():
    cases = test_the_enumerated_posterior.pytestmark[0].args[1]
    assert {case[2] for case in cases} == set(LIKELIHOODS)
