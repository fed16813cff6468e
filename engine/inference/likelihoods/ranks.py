"""The normal likelihood, on the normal scores Φ⁻¹(rank / n) of the values.

A block of skewed or heavy-tailed values would explain its outliers by splitting. Scores of noise
are normal, whatever its law.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Integers
from ...data.matrix import Matrix
from ..listed import Listed, normal_scores
from ..offsets import Offsets, terms_or_factors
from . import real
from .base import Coded, Units


def _units(matrix: Matrix, listed: Listed, offsets: Offsets) -> Units:
    knots, codes = normal_scores(offsets.removed(listed.values, listed.i, listed.j))
    return Units(knots=knots, codes=codes)


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    return Coded(np.interp(offsets.removed(values, i, j), units.knots, units.codes))


LIKELIHOOD = replace(
    real.LIKELIHOOD, fit_offsets=terms_or_factors, units=_units, encode=_encode, in_units=None
)
