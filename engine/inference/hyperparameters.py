"""The hyperparameters of the blocks' prior: where they start, and how they are sampled."""

import math

import numpy as np

from ..arrays import Floats
from ..compiled import subroutine
from .blocks import total_log_marginal
from .cells import Cells
from .choices import accept, random_index
from .likelihoods.base import HYPER_SUM, LOG_NORMALISER, BlockPrior
from .likelihoods.dispatch import KERNELS, log_marginal
from .likelihoods.log_gamma import GRID_STEPS, log_gamma_table

SMALLEST = 1e-8  # a constant matrix would drive a scale to 0
MAX_STEPS = 6  # in one update


def new_prior(cells: Cells, hyper_means: Floats | None = None) -> BlockPrior:
    """Return the prior with which a chain starts: each hyperparameter at about its mean.

    `hyper_means` replaces the means that the likelihood gives its hyperparameters.
    """
    hyperprior = cells.family.hyperprior(cells.mean, cells.units)
    means = np.array(hyperprior.means if hyper_means is None else hyper_means, float)
    hyper = means.copy()
    gridded = hyper[: hyperprior.n_gridded]
    gridded[:] = np.maximum(np.round(gridded.clip(max=1.0) * GRID_STEPS), 1) / GRID_STEPS
    prior = BlockPrior(
        likelihood=KERNELS.index(cells.family.log_marginal),
        n_statistics=cells.family.n_statistics(cells.units),
        n_gridded=hyperprior.n_gridded,
        hyper=hyper,
        hyper_means=means,
        derived=np.zeros(2),
        log_gamma_table=log_gamma_table(),
    )
    update_derived(prior)
    return prior


def copy_prior(prior: BlockPrior) -> BlockPrior:
    """Return a copy that later sweeps leave alone."""
    return prior._replace(hyper=prior.hyper.copy(), derived=prior.derived.copy())


@subroutine
def update_derived(prior: BlockPrior) -> None:
    """Recompute `prior.derived`, after a change of `prior.hyper`."""
    prior.derived[HYPER_SUM] = prior.hyper.sum()
    prior.derived[LOG_NORMALISER] = 0.0
    empty_block = np.zeros((1, prior.n_statistics))
    prior.derived[LOG_NORMALISER] = -log_marginal(prior, empty_block, 0)


@subroutine
def update_hyperparameters(
    prior: BlockPrior, blocks: Floats, rng: np.random.Generator
) -> tuple[int, int]:
    """Take Metropolis steps on random hyperparameters; return how many were accepted, and made.

    One on the grid takes a symmetric step along it, and any other a normal step in its logarithm.
    """
    current = total_log_marginal(prior, blocks)
    n_steps = min(len(prior.hyper), MAX_STEPS)
    n_accepted = 0
    for _ in range(n_steps):
        at = random_index(rng, len(prior.hyper))
        old = prior.hyper[at]
        if at < prior.n_gridded:
            distance = 1 + random_index(rng, 4 ** (1 + random_index(rng, 4)))
            new = old + distance * (2 * random_index(rng, 2) - 1) / GRID_STEPS
            log_jacobian = 0.0
        else:
            log_jacobian = rng.standard_normal() * 0.25 ** random_index(rng, 2)
            new = old * math.exp(log_jacobian)
        if new < SMALLEST:
            continue
        prior.hyper[at] = new
        update_derived(prior)
        proposed = total_log_marginal(prior, blocks)
        if accept(rng, proposed - current + log_jacobian - (new - old) / prior.hyper_means[at]):
            current = proposed
            n_accepted += 1
        else:
            prior.hyper[at] = old
            update_derived(prior)
    return n_accepted, n_steps
