"""The categorical likelihood, on a few ranges of the values, cut at their quantiles.

It assumes nothing about a block's law, so it survives any tails, ties and bounds. The outer ranges
are narrow, so that a small block of extreme values stands out.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Integers
from ...data.matrix import Matrix
from ..listed import Listed, sampled
from ..offsets import Offsets, terms_or_factors
from . import categorical
from .base import Coded, Units, require_numbers

CUTS = (0.04, 0.15, 0.32, 0.5, 0.68, 0.85, 0.96)  # shares of the cells
SPARSE_CUTS = (0.5, 0.85)  # of the cells that are not 0
MAX_SHARE = 0.25  # that one value counts for, so that a very common one leaves ranges to the rest


def _units(matrix: Matrix, listed: Listed, offsets: Offsets) -> Units:
    """Find the knots, each the top of a range. In a sparse matrix 0 is a range, with the code 0."""
    values = listed.known if listed.sparse else offsets.removed(listed.values, listed.i, listed.j)
    distinct, counts = np.unique(sampled(values), return_counts=True)
    tops = [np.inf]
    if len(distinct):
        shares = np.minimum(counts, MAX_SHARE * counts.sum())
        middles = (np.cumsum(shares) - shares / 2) / shares.sum()
        ranges = np.searchsorted(SPARSE_CUTS if listed.sparse else CUTS, middles)
        tops += distinct[:-1][np.diff(ranges) > 0].tolist()
    if listed.sparse:
        tops += [0.0, np.nextafter(0.0, -1.0)] if (distinct < 0).any() else [0.0]
    knots = np.unique(tops if len(tops) > 1 else [*tops, distinct[0]])
    first = np.searchsorted(knots, 0.0) if listed.sparse else 0
    return Units(knots=knots, codes=np.roll(np.arange(len(knots), dtype=np.float32), first))


def _encode(values: Floats, i: Integers, j: Integers, offsets: Offsets, units: Units) -> Coded:
    return categorical.LIKELIHOOD.encode(offsets.removed(values, i, j), i, j, offsets, units)


LIKELIHOOD = replace(
    categorical.LIKELIHOOD,
    check=require_numbers,
    fit_offsets=terms_or_factors,
    units=_units,
    encode=_encode,
    in_units=None,
    categorical=False,
)
