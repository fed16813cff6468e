"""The normal likelihood, on standardised values.

A block's variance σ² is inverse-gamma(shape a, scale b), and its mean is N(0, σ²/κ).
"""

import math

import numpy as np

from ...arrays import Floats
from ...compiled import inlined
from ...data.matrix import Matrix
from .base import LOG_NORMALISER, BlockPrior, Hyperprior, Index, Likelihood, Units, require_numbers
from .log_gamma import HALF_LOG_2PI, log_gamma

N, SUM, SQUARES = range(3)  # a block's statistics
SHAPE, SCALE, KAPPA = range(3)  # the hyperparameters


def _suits(matrix: Matrix, distinct: Floats) -> bool:
    return not matrix.levels


def _encode(matrix: Matrix, distinct: Floats) -> tuple[Floats, Units]:
    require_numbers(matrix, "real")
    size = float(np.nanmax(np.abs(matrix.values))) or 1.0  # dividing first keeps squares finite
    scaled = matrix.values / size
    centre = float(np.nanmean(scaled))
    spread = float(np.nanstd(scaled)) or 1.0
    coded = ((scaled - centre) / spread).astype(np.float32)
    return coded, Units(centre=centre * size, spread=spread * size)


def _hyperprior(observed: Floats, units: Units) -> Hyperprior:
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


LIKELIHOOD = Likelihood(
    suits=_suits,
    encode=_encode,
    n_statistics=3,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    posterior_means=_posterior_means,
)
