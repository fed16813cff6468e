"""The Dirichlet–categorical likelihood.

A block's statistics are the counts n_c of its levels, and the hyperparameters are the α_c.
"""

import numpy as np

from ...arrays import Floats
from ...compiled import inlined
from ...data.matrix import Matrix
from .base import (
    HYPER_SUM,
    LOG_NORMALISER,
    MAX_LEVELS,
    BlockPrior,
    Hyperprior,
    Index,
    Likelihood,
    Units,
)
from .log_gamma import log_gamma


def _suits(matrix: Matrix, distinct: Floats) -> bool:
    """Accept words, and codes or ratings: 1, 2, … with hardly a gap. Counts start at 0."""
    if matrix.levels:
        return True
    few_and_whole = len(distinct) <= MAX_LEVELS and (np.floor(distinct) == distinct).all()
    return bool(few_and_whole and distinct[0] == 1 and len(distinct) >= 0.9 * distinct[-1])


def encode_levels(
    matrix: Matrix, distinct: Floats, name: str = "categorical", most: int = MAX_LEVELS
) -> tuple[Floats, Units]:
    """Number the levels from 0, and refuse more than `most` of them."""
    values = matrix.values
    if len(distinct) > most:
        raise matrix.refuse(
            values == distinct[most],
            f"which is one value too many: {name} data has at most {most}. Correct it, or"
            " choose another likelihood.",
        )
    if len(distinct) == 1:  # the level that was not seen is still possible
        distinct = np.union1d(distinct, [-1 if matrix.levels else distinct[0] == 0])
    coded = np.searchsorted(distinct, values).astype(np.float32)
    coded[np.isnan(values)] = np.nan
    if matrix.levels:
        words = (*matrix.levels, "another")
        return coded, Units(tuple(words[int(code)] for code in distinct))
    return coded, Units(tuple(distinct.tolist()))


def _hyperprior(observed: Floats, units: Units) -> Hyperprior:
    n_levels = len(units.levels)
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


LIKELIHOOD = Likelihood(
    suits=_suits,
    encode=encode_levels,
    n_statistics=None,
    hyperprior=_hyperprior,
    add_cell=_add_cell,
    log_marginal=_log_marginal,
    posterior_means=_posterior_means,
    categorical=True,
)
