"""Each sampler against the posterior of a tiny array, and in Geweke's test; broken ones fail
both."""

import copy

import numpy as np
import pytest
from scipy import integrate, special, stats

from engine import sample_array_partition
from engine.compiled import always_compiled
from engine.inference.arrangement import Arrangement
from engine.inference.cells import Cells
from engine.inference.hyperparameters import new_prior, update_derived
from engine.inference.likelihoods import LIKELIHOODS
from engine.inference.likelihoods.base import Units
from engine.inference.listed import Listed
from engine.inference.models import MODELS
from engine.inference.models.irm import ALPHA_MEAN
from engine.inference.models.mondrian import BUDGET_MEAN
from engine.inference.offsets import Offsets
from engine.inference.sample import Sample
from engine.partitions import laws
from engine.partitions.laws import Law
from engine.partitions.restaurant import sample_pieces
from engine.partitions.streams import draw_keys
from engine.partitions.tiling import tiling_at


@pytest.fixture(autouse=True)
def _compiled():
    with always_compiled():
        yield


def coded(kind, values, n_levels=0):
    """Cells whose codes are their values."""
    listed, levels = Listed.of_array(np.array(values, float)), np.arange(float(n_levels))
    units = Units(knots=levels, codes=levels)
    return Cells(kind, LIKELIHOODS[kind], listed, units, Offsets.none(listed.shape))


def binary(values):
    return coded("binary", values, 2)


def one_block(shape):
    return Arrangement.grid(*(np.zeros(n, np.int64) for n in shape))


def new_sampler(name, cells, block_prior, rng):
    start = Sample.of(one_block(cells.shape), cells, block_prior)
    return MODELS[name].new_sampler(start, cells, rng)


class Reluctant:
    """A broken move: it now and then refuses a sweep that loses blocks, as a missing Hastings
    factor would."""

    def __init__(self, sampler, how_often=0.3):
        self.sampler = sampler
        self.how_often = how_often

    def __getattr__(self, name):
        return getattr(self.sampler, name)

    def sweep(self, cells, block_prior, rng, sweeps, learn):
        before = copy.deepcopy(self.sampler) if rng.random() < self.how_often else None
        self.sampler.sweep(cells, block_prior, rng, sweeps, learn)
        if before and self.arrangement.n_blocks < before.arrangement.n_blocks:
            self.sampler = before


def beta_bernoulli(partitions, values, a, b):
    member = partitions.reshape(len(partitions), -1, 1) == np.arange(values.size)
    ones, zeros = ((member & (values.reshape(-1, 1) == v)).sum(axis=1) for v in (1, 0))
    return np.exp((special.betaln(b + zeros, a + ones) - special.betaln(a, b)).sum(axis=1))


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("broken", [False, True])
def test_the_posterior_of_a_tiny_array(name, broken):
    rng, values = np.random.default_rng(0), np.array([[1, 1, 0], [1, np.nan, 0], [0, 1, 1]])
    if name == "irm":
        prior = laws.irm_law(3, 3, 1.0)
    else:
        prior = Law.simulated(sample_array_partition(3, 3, name, rng, budget=2.0, size=600_000))
    weights = prior.probabilities * beta_bernoulli(prior.partitions, values, 0.25, 0.5)
    posterior = weights / weights.sum()

    cells = binary(values)
    block_prior = new_prior(cells, np.array([0.5, 0.25]))
    sampler = new_sampler(name, cells, block_prior, rng)
    if name == "mondrian":
        sampler.parameters[0] = 2.0
    sampler, visited = Reluctant(sampler) if broken else sampler, []
    for _ in range(12_000):
        sampler.sweep(cells, block_prior, rng, 12, False)
        visited.append(sampler.arrangement.labels)
    seen = Law.simulated(np.array(visited)).on(prior.partitions)
    # Common partitions one by one, and the others by their number of blocks.
    group = np.where(
        posterior > 0.004, 10 + np.arange(len(seen)), prior.partitions.max(axis=(1, 2))
    )
    observed, expected = (np.bincount(group, share) * len(visited) for share in (seen, posterior))
    statistic = ((observed - expected)[expected > 5] ** 2 / expected[expected > 5]).sum()
    assert (stats.chi2.sf(statistic, (expected > 5).sum() - 1) < 1e-3) == broken


def features(labels, parameters, hyper):
    pairs = [
        labels[0, 0] == labels[0, 1],
        labels[0, 0] == labels[1, 0],
        labels[0, 0] == labels[1, 1],
    ]
    return [
        len(np.unique(labels)),
        *pairs,
        len(np.unique(labels[0])),
        *parameters,
        *np.minimum(hyper, 3),
    ]


def prior_draw(name, shape, means, rng):
    """The two sides' β differ, so rows and columns come from the sticks' own sampler."""
    hyper = rng.geometric(-np.expm1(-1 / (64 * means))) / 64
    if name == "mondrian":
        budget = rng.exponential(BUDGET_MEAN)
        return features(sample_array_partition(*shape, name, rng, budget=budget), [budget], hyper)
    betas = rng.exponential(ALPHA_MEAN if name == "irm" else 1.0, 2).clip(1e-6)
    p = rng.random() * (name == "tiling")
    pieces = [
        sample_pieces(draw_keys(rng, 2, 1), n, beta) for n, beta in zip(shape, betas, strict=True)
    ]
    labels = tiling_at(draw_keys(rng, 1, 1)[0], p, *pieces)[0]
    return features(labels, [*betas, p][: 3 if name == "tiling" else 2], hyper)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("broken", [False, True])
def test_geweke(name, broken):
    """Sweeping and redrawing the data in turn must leave the prior, hyperparameters included."""
    rng, shape, means = np.random.default_rng(2), (4, 5), np.array([1.0, 0.5])
    direct = np.array([prior_draw(name, shape, means, rng) for _ in range(8_000)], float)
    cells = binary(np.zeros(shape))
    block_prior = new_prior(cells, means)
    sampler = new_sampler(name, cells, block_prior, rng)
    sampler, chained = Reluctant(sampler) if broken else sampler, []
    for _ in range(16_000):
        labels = sampler.arrangement.labels
        rates = rng.beta(block_prior.hyper[1], block_prior.hyper[0], labels.max() + 1)
        ones = rng.random(shape) < rates[labels]
        cells.lines[0].values[:], cells.lines[1].values[:] = ones.ravel(), ones.T.ravel()
        chained.append(features(labels, sampler.parameters, block_prior.hyper))
        sampler.sweep(cells, block_prior, rng, 6, True)
    batches = np.array(chained, float).reshape(40, -1, direct.shape[1]).mean(axis=1)
    z = (batches.mean(axis=0) - direct.mean(axis=0)) / np.hypot(
        stats.sem(batches), stats.sem(direct)
    )
    assert (np.abs(z).max() > 3.7) == broken, z


def log_marginal(kind, values, hyper, levels=()):
    cells = coded(kind, [values], len(levels))
    block_prior = new_prior(cells)
    block_prior.hyper[:] = hyper
    update_derived(block_prior)
    return Sample.of(one_block(cells.shape), cells, block_prior).log_likelihood


def test_each_likelihood_against_scipy():
    counts, alpha = np.array([5_000, 3, 0]), [0.25, 1.5, 2.0]
    orders = special.gammaln(counts.sum() + 1) - special.gammaln(counts + 1).sum()
    found = log_marginal("categorical", np.repeat([0, 1, 2], counts), alpha, (0, 1, 2))
    assert found == pytest.approx(
        stats.dirichlet_multinomial.logpmf(counts, alpha, counts.sum()) - orders
    )

    x = np.array([0, 3, 7])
    truth = integrate.quad(
        lambda rate: stats.poisson.pmf(x, rate).prod() * stats.gamma.pdf(rate, 1.5, scale=1 / 0.7),
        0,
        60,
    )[0]
    assert log_marginal("count", x, [1.5, 0.7]) - special.gammaln(x + 1).sum() == pytest.approx(
        np.log(truth), abs=1e-6
    )

    x, (shape, scale, kappa) = np.array([0.5, -1.25, 2.0]), (1.5, 0.7, 0.3)
    truth = stats.multivariate_t.logpdf(
        x, shape=scale / shape * (np.eye(3) + 1 / kappa), df=2 * shape
    )
    assert log_marginal("real", x, [shape, scale, kappa]) == pytest.approx(truth)


def test_continuous_hyperparameters_keep_their_prior_when_nothing_is_observed():
    rng, cells = np.random.default_rng(0), coded("real", [[np.nan]])
    block_prior = new_prior(cells)
    sampler = new_sampler("irm", cells, block_prior, rng)
    draws = []
    for _ in range(2_000):
        sampler.sweep(cells, block_prior, rng, 60, True)
        draws.append(block_prior.hyper[1])
    assert stats.kstest(draws, "expon").pvalue > 1e-3
    assert stats.kstest(draws, "expon", args=(0, 1.25)).pvalue < 1e-3
