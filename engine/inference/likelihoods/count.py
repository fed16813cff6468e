"""The Gamma–Poisson likelihood: a cell's mean is its exposure times its block's rate.

The rate is Gamma(shape a, rate b). The exposure is the product of the cell's offsets, so a block
needs only the sum n of its exposures in place of its number of cells.
"""

import math

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...compiled import inlined
from ...data.matrix import Matrix
from ..offsets import Offsets, factors
from .base import (
    LOG_NORMALISER,
    BlockPrior,
    Coded,
    Hyperprior,
    Index,
    Likelihood,
    Units,
    log_gamma_draws,
    require_numbers,
)
from .log_gamma import log_gamma_of_any

MAX_COUNT = 2**24  # float32 holds every whole number up to here

N, SUM = range(2)  # a block's statistics
SHAPE, RATE = range(2)  # the hyperparameters


def are_counts(values: Floats) -> Flags:
    """Flag the values that are counts, or missing."""
    return ~((values < 0) | (values > MAX_COUNT) | (np.floor(values) < values))


def _check(matrix: Matrix) -> None:
    require_numbers(matrix)
    if (bad := ~are_counts(matrix.entries)).any():
        raise matrix.refuse(
            bad, f"but a count is a whole number from 0 to {MAX_COUNT:,}. Choose ranks."
        )


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    return Coded(values, offsets.at(i, j) if offsets else None)


def _hyperprior(mean: float, units: Units) -> Hyperprior:
    return Hyperprior(means=[1.0, 1 / (mean or 1e-3)], n_gridded=1)


@inlined
def _add_cell(prior: BlockPrior, blocks: Floats, b: Index, value: float) -> None:
    blocks[b, N] += 1.0
    blocks[b, SUM] += value


@inlined
def _log_marginal(
    prior: BlockPrior, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float
) -> float:
    """Return log Γ(a + Σx) / (b + n)^(a + Σx), normalised."""
    n = blocks[b, N] + sign * extra[e, N]
    total = blocks[b, SUM] + sign * extra[e, SUM]
    shape = prior.hyper[SHAPE]
    return (
        prior.derived[LOG_NORMALISER]
        + log_gamma_of_any(prior.log_gamma_table, shape, total)
        - (shape + total) * math.log(prior.hyper[RATE] + max(n, 0.0))
    )


@inlined
def _log_base_measure(prior: BlockPrior, value: float) -> float:
    """Return −log x!."""
    return -math.lgamma(value + 1.0)


def _posterior_means(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return (a + Σx) / (b + n)."""
    return (blocks[:, [SUM]] + prior.hyper[SHAPE]) / (blocks[:, [N]] + prior.hyper[RATE])


def _draw_weights(prior: BlockPrior, blocks: Floats, rng: np.random.Generator) -> Floats:
    """Return −ω and log ω, for a rate ω from Gamma(a + Σx, b + n)."""
    logs = log_gamma_draws(blocks[:, SUM] + prior.hyper[SHAPE], rng)
    logs -= np.log(blocks[:, N].clip(0) + prior.hyper[RATE])
    return np.column_stack([-np.exp(logs), logs])


LIKELIHOOD = Likelihood(
    check=_check,
    fit_offsets=factors,
    units=lambda matrix, listed, offsets: Units(),
    encode=_encode,
    sparse=True,
    n_statistics=lambda units: 2,
    draw_weights=_draw_weights,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    log_base_measure=_log_base_measure,
    posterior_means=_posterior_means,
)
