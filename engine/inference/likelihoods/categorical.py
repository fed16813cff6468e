"""The Dirichlet–categorical likelihood.

A block's statistics are the counts n_c of its levels, and the hyperparameters are the α_c.
"""

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined
from ...data.matrix import Matrix
from ..listed import Listed
from ..offsets import Offsets
from .base import (
    HYPER_SUM,
    LOG_NORMALISER,
    MAX_LEVELS,
    BlockPrior,
    Coded,
    Hyperprior,
    Index,
    Likelihood,
    Units,
    log_gamma_draws,
)
from .log_gamma import log_gamma


def check_levels(matrix: Matrix, name: str = "categorical", most: int = MAX_LEVELS) -> None:
    """Refuse more than `most` different values."""
    distinct = matrix.distinct(most + 1)
    if len(distinct) > most:
        surplus = distinct[distinct != 0][-1] if distinct[most] == 0 else distinct[most]
        raise matrix.refuse(
            matrix.entries == surplus,
            f"which is one value too many: {name} data has at most {most}. Correct it, or"
            " choose another likelihood.",
        )


def _units(matrix: Matrix, listed: Listed, offsets: Offsets) -> Units:
    """Number the levels from 0, in order; but in a sparse matrix, 0 comes first."""
    distinct = matrix.distinct(MAX_LEVELS)
    if len(distinct) == 1:  # the level that was not seen is still possible
        distinct = np.union1d(distinct, [-1 if matrix.levels else distinct[0] == 0])
    values = np.roll(distinct, -int(np.searchsorted(distinct, 0)) * listed.sparse)
    words = (*matrix.levels, "another")
    levels = [words[int(value)] for value in values] if matrix.levels else values.tolist()
    return Units(tuple(levels), knots=distinct, codes=np.argsort(values).astype(np.float32))


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    """Give each value the code of the first knot that is not below it."""
    return Coded(units.codes[np.searchsorted(units.knots[:-1], values)])


def _hyperprior(mean: float, units: Units) -> Hyperprior:
    n_levels = len(units.codes)
    return Hyperprior(means=[2.0 / n_levels] * n_levels, n_gridded=n_levels)


@inlined
def _add_cell(prior: BlockPrior, blocks: Floats, b: Index, value: float) -> None:
    blocks[b, np.uint32(value)] += 1.0


@inlined
def _log_marginal(
    prior: BlockPrior, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float
) -> float:
    """Return log Π Γ(α_c + n_c) / Γ(Σα + n), normalised."""
    total = 0.0
    n = 0.0
    for level in range(blocks.shape[1]):
        count = blocks[b, level] + sign * extra[e, level]
        total += log_gamma(prior.log_gamma_table, prior.hyper[level], count)
        n += count
    denominator = log_gamma(prior.log_gamma_table, prior.derived[HYPER_SUM], n)
    return prior.derived[LOG_NORMALISER] + total - denominator


def _posterior_means(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return (α_c + n_c) / (Σα + n)."""
    return (blocks + prior.hyper) / (blocks.sum(axis=1, keepdims=True) + prior.derived[HYPER_SUM])


def _draw_weights(prior: BlockPrior, blocks: Floats, rng: np.random.Generator) -> Floats:
    """Return the logarithms of a draw from Dirichlet(α + n)."""
    logs = log_gamma_draws(blocks + prior.hyper, rng)
    return logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)


LIKELIHOOD = Likelihood(
    check=check_levels,
    units=_units,
    encode=_encode,
    sparse=True,
    n_statistics=lambda units: len(units.codes),
    draw_weights=_draw_weights,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    posterior_means=_posterior_means,
    categorical=True,
)
