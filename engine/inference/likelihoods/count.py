"""The Gamma–Poisson likelihood: a block's rate is Gamma(shape a, rate b)."""

import math

import numpy as np

from ...arrays import Flags, Floats
from ...compiled import inlined
from ...data.matrix import Matrix
from .base import LOG_NORMALISER, BlockPrior, Hyperprior, Index, Likelihood, Units, require_numbers
from .log_gamma import log_gamma

MAX_COUNT = 2**24  # float32 holds every whole number up to here

N, SUM = range(2)  # a block's statistics
SHAPE, RATE = range(2)  # the hyperparameters


def _not_counts(values: Floats) -> Flags:
    return (values < 0) | (values > MAX_COUNT) | (np.floor(values) < values)


def _suits(matrix: Matrix, distinct: Floats) -> bool:
    return not matrix.levels and not _not_counts(matrix.values).any()


def _encode(matrix: Matrix, distinct: Floats) -> tuple[Floats, Units]:
    require_numbers(matrix, "count")
    if (bad := _not_counts(matrix.values)).any():
        raise matrix.refuse(
            bad, f"but a count is a whole number from 0 to {MAX_COUNT:,}. Choose real values."
        )
    return matrix.values.astype(np.float32), Units()


def _hyperprior(observed: Floats, units: Units) -> Hyperprior:
    return Hyperprior(means=[1.0, 1 / (float(observed.mean(dtype=float)) + 1e-3)], n_gridded=1)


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
        + log_gamma(prior.log_gamma_table, shape, total)
        - (shape + total) * math.log(prior.hyper[RATE] + n)
    )


@inlined
def _log_base_measure(prior: BlockPrior, value: float) -> float:
    """Return −log x!."""
    return -math.lgamma(value + 1.0)


def _posterior_means(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return (a + Σx) / (b + n)."""
    return (blocks[:, [SUM]] + prior.hyper[SHAPE]) / (blocks[:, [N]] + prior.hyper[RATE])


LIKELIHOOD = Likelihood(
    suits=_suits,
    encode=_encode,
    n_statistics=2,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    log_base_measure=_log_base_measure,
    posterior_means=_posterior_means,
)
