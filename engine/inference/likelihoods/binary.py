"""Likelihoods of cells with two values.

The Beta–Bernoulli one is the categorical one with two levels, and no loop over them. It is not
conjugate with offsets, so `LINKS` then counts the ones as Poisson events, as the degree-corrected
block model does (Karrer and Newman 2011).
"""

from dataclasses import replace
from functools import partial

from ...arrays import Floats, Integers
from ...compiled import inlined
from ..listed import Listed
from ..offsets import Offsets, Sides, factors
from . import categorical, count
from .base import HYPER_SUM, LOG_NORMALISER, BlockPrior, Coded, Index, Units
from .log_gamma import log_gamma

SHARPNESS = 3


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
    return low + (high - low) * probabilities


def _fit_offsets(listed: Listed, sides: Sides) -> Offsets:
    first = 0.0 if listed.sparse else listed.values.min()
    return factors(listed.with_values(listed.values != first), sides)


def _encode_links(
    values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units
) -> Coded:
    ones = categorical.LIKELIHOOD.encode(values, i, j, offsets, units).values
    return Coded(ones, offsets.at(i, j))


def link_probability(rates: Floats) -> Floats:
    """Return r / (1 + r³)^⅓: a small rate as it is, and a rate between two hubs kept below 1."""
    return rates / (1 + rates**SHARPNESS) ** (1 / SHARPNESS)


LIKELIHOOD = replace(
    categorical.LIKELIHOOD,
    check=partial(categorical.check_levels, name="binary", most=2),
    fit_offsets=_fit_offsets,
    log_marginal=_log_marginal,
    in_units=_in_units,
    categorical=False,
)

LINKS = replace(
    count.LIKELIHOOD,
    check=LIKELIHOOD.check,
    fit_offsets=_fit_offsets,
    units=LIKELIHOOD.units,
    encode=_encode_links,
    in_units=_in_units,
)
