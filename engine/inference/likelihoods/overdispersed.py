"""The Gamma–Poisson likelihood, on amounts that are discounted for varying more than counts do.

A cell's value and exposure are both multiplied by mean / variance, which is the quasi-likelihood of
a negative binomial. In a sparse matrix, where exposures must stay products, a value x becomes
√log₂(1 + x / the typical one) instead, and all are divided by one φ.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Integers
from ...data.matrix import Matrix
from ..dispersion import Dispersion, dispersion_of
from ..listed import Listed, sampled
from ..offsets import Offsets, Sides, factors
from . import count
from .base import Coded, Units, require_numbers

MAX_RESIDUAL = 4.0  # standard deviations, past which a value counts by its logarithm


def _check(matrix: Matrix) -> None:
    require_numbers(matrix)
    if (negative := matrix.entries < 0).any():
        raise matrix.refuse(negative, "but an amount cannot be negative. Choose ranks.")


def _typical(listed: Listed) -> float:
    positive = listed.known[listed.known > 0]
    return float(np.median(sampled(positive))) if len(positive) else 1.0


def _compressed(multiples: Floats) -> Floats:
    return np.sqrt(np.log1p(multiples) / np.log(2))


def _amounts(listed: Listed) -> Listed:
    """Return the values as multiples of the typical one; in a sparse matrix, compressed."""
    multiples = listed.values / _typical(listed)
    return listed.with_values(_compressed(multiples) if listed.sparse else multiples)


def _fit_offsets(listed: Listed, sides: Sides) -> Offsets:
    amounts = _amounts(listed)
    rough = factors(amounts, sides)
    if listed.sparse:
        return rough
    means = amounts.values.mean() * rough.at(listed.i, listed.j)
    return factors(amounts, sides, dispersion_of(amounts, rough).weights(means))


def _units(matrix: Matrix, listed: Listed, offsets: Offsets) -> Units:
    """`spread` is the typical value. `centre` is the mean amount, or 0 in a sparse matrix."""
    amounts = _amounts(listed)
    if not listed.sparse:
        mean = float(amounts.values.mean()) or 1.0
        return Units((), mean, _typical(listed), dispersion=dispersion_of(amounts, offsets))
    known = amounts.known
    phi = float(known @ known / known.sum()) if len(known) else 1.0
    return Units((), 0.0, _typical(listed), dispersion=Dispersion(phi))


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    amounts = values / units.spread
    exposures = offsets.at(i, j)
    if not units.centre:
        return Coded(_compressed(amounts) / units.dispersion.phi, exposures)
    means = units.centre * exposures
    weights = units.dispersion.weights(means)
    limit = means + MAX_RESIDUAL * np.sqrt(means / weights) + 1 / weights
    amounts = np.minimum(amounts, limit) + np.log(np.maximum(amounts / limit, 1.0)) / weights
    return Coded(weights * amounts, weights * exposures)


LIKELIHOOD = replace(
    count.LIKELIHOOD,
    check=_check,
    fit_offsets=_fit_offsets,
    units=_units,
    encode=_encode,
    in_units=None,
)
