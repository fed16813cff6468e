"""The normal likelihood, on standardised values.

A block's variance σ² is inverse-gamma(shape a, scale b), and its mean is N(0, σ²/κ).
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined
from ...data.matrix import Matrix
from ..listed import Listed
from ..offsets import Offsets, terms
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
from .log_gamma import HALF_LOG_2PI, log_gamma

N, SUM, SQUARES = range(3)  # a block's statistics
SHAPE, SCALE, KAPPA = range(3)  # the hyperparameters


def standard_units(values: Floats) -> Units:
    """Return the mean and the standard deviation of some values."""
    size = float(np.abs(values).max()) or 1.0  # dividing first keeps squares finite
    scaled = values / size
    return Units(centre=float(scaled.mean()) * size, spread=(float(scaled.std()) or 1.0) * size)


def _units(matrix: Matrix, listed: Listed, offsets: Offsets) -> Units:
    return standard_units(offsets.removed(listed.values, listed.i, listed.j))


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    return Coded(offsets.removed(values, i, j) / units.spread - units.centre / units.spread)


def _hyperprior(mean: float, units: Units) -> Hyperprior:
    return Hyperprior(means=[2.0, 1.0, 1.0], n_gridded=1)


@inlined
def _add_cell(prior: BlockPrior, blocks: Floats, b: Index, value: float) -> None:
    blocks[b, N] += 1.0
    blocks[b, SUM] += value
    blocks[b, SQUARES] += np.float64(value) ** 2


@inlined
def _log_marginal(
    prior: BlockPrior, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float
) -> float:
    """Return log Γ(a + n/2) / (b_n^(a + n/2) √(κ + n) (2π)^(n/2)), normalised.

    Here b_n = b + (Σx² − (Σx)²/(κ + n))/2.
    """
    n = blocks[b, N] + sign * extra[e, N]
    total = blocks[b, SUM] + sign * extra[e, SUM]
    squares = blocks[b, SQUARES] + sign * extra[e, SQUARES]
    shape = prior.hyper[SHAPE]
    kappa_n = prior.hyper[KAPPA] + n
    scale_n = prior.hyper[SCALE] + max(squares - total * total / kappa_n, 0.0) / 2
    return (
        prior.derived[LOG_NORMALISER]
        + log_gamma(prior.log_gamma_table, shape + n % 2 / 2, n // 2)
        - (shape + n / 2) * math.log(scale_n)
        - math.log(kappa_n) / 2
        - n * HALF_LOG_2PI
    )


def _posterior_means(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return Σx / (κ + n)."""
    return blocks[:, [SUM]] / (blocks[:, [N]] + prior.hyper[KAPPA])


def _draw_weights(prior: BlockPrior, blocks: Floats, rng: np.random.Generator) -> Floats:
    """Return (log τ − τμ²)/2, τμ and −τ/2, for a mean μ and a precision τ from the posterior."""
    n, total, squares = blocks.T
    kappa_n = prior.hyper[KAPPA] + n
    scale_n = prior.hyper[SCALE] + (squares - total**2 / kappa_n).clip(0) / 2
    log_precision = log_gamma_draws(prior.hyper[SHAPE] + n / 2, rng) - np.log(scale_n)
    root = np.exp(log_precision / 2)
    scaled_mean = root * total / kappa_n + rng.standard_normal(len(n)) / np.sqrt(kappa_n)
    return np.column_stack(
        [(log_precision - scaled_mean**2) / 2, root * scaled_mean, -(root**2) / 2]
    )


LIKELIHOOD = Likelihood(
    check=require_numbers,
    fit_offsets=terms,
    units=_units,
    encode=_encode,
    n_statistics=lambda units: 3,
    draw_weights=_draw_weights,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    posterior_means=_posterior_means,
)
