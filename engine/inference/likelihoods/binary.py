"""The Beta–Bernoulli likelihood: the categorical one with two levels, and no loop over them."""

from dataclasses import replace
from functools import partial

from ...arrays import Floats
from ...compiled import inlined
from ...data.matrix import Matrix
from . import categorical
from .base import HYPER_SUM, LOG_NORMALISER, BlockPrior, Index, Units, unstandardise
from .log_gamma import log_gamma


def _suits(matrix: Matrix, distinct: Floats) -> bool:
    if len(distinct) == 1:
        return bool(matrix.levels) or distinct[0] in (0, 1)
    return len(distinct) == 2


@inlined
def _log_marginal(
    prior: BlockPrior, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float
) -> float:
    """Return log B(α₀ + n₀, α₁ + n₁) / B(α₀, α₁)."""
    table = prior.log_gamma_table
    zeros = blocks[b, 0] + sign * extra[e, 0]
    ones = blocks[b, 1] + sign * extra[e, 1]
    numerator = log_gamma(table, prior.hyper[0], zeros) + log_gamma(table, prior.hyper[1], ones)
    denominator = log_gamma(table, prior.derived[HYPER_SUM], zeros + ones)
    return prior.derived[LOG_NORMALISER] + numerator - denominator


def _in_units(probabilities: Floats, units: Units) -> Floats:
    """Give the mean of two numbers, and for two words the probability of the second."""
    low, high = units.levels
    if isinstance(low, str) or isinstance(high, str):
        return probabilities
    return unstandardise(probabilities, Units(centre=low, spread=high - low))


LIKELIHOOD = replace(
    categorical.LIKELIHOOD,
    suits=_suits,
    encode=partial(categorical.encode_levels, name="binary", most=2),
    log_marginal=_log_marginal,
    in_units=_in_units,
    categorical=False,
)
