"""What every regression is given before any other variable: the row's size, and a column.

Rows with the same size k, counted without the variable being predicted, and the same value in the
column adjusted for, form a stratum. Each size with enough rows has an intercept of its own, so
V(k + 1) − V(k) may have any shape. Rarer sizes share one, with a slope in log size.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers, sums_by
from .variables import MISSING, Kind, Variable, merge_neighbours

EXACT_SIZES = 48  # larger sizes are rounded to about 4%
LEAST_ROWS = 25  # for an intercept of its own
MOST_INTERCEPTS = 400  # for items; a category has as many parameters again for each level
MOST_FOR_CATEGORIES = 6


@dataclass(frozen=True, eq=False)
class Strata:
    """The groups of rows that a regression holds fixed.

    A record whose other variables have size k lies in stratum `offset[record] + place[k]`.
    """

    size: Integers  # of each record
    place: Integers
    offset: Integers
    design: sparse.csr_array  # a row a stratum, a column a covariate
    weights: Integers

    @cached_property
    def of_record(self) -> Integers:
        """Each record's stratum, for a variable that is at level 0 there."""
        return self.offset + self.place[self.size]

    @cached_property
    def totals(self) -> Floats:
        return sums_by(self.of_record, self.weights, self.design.shape[0])

    @cached_property
    def membership(self) -> sparse.csr_array:
        """Records by strata, holding each record's count."""
        n = len(self.weights)
        shape = (n, self.design.shape[0])
        return sparse.csr_array((1.0 * self.weights, self.of_record, np.arange(n + 1)), shape)


def row_sizes(variables: list[Variable], n_records: int) -> Integers:
    """Count in each record the variables that are off level 0, and not missing."""
    sizes = np.zeros(n_records, np.int64)
    for variable in variables:
        sizes[variable.rows] += variable.levels != MISSING
    return sizes


def stratify(
    kind: Kind, sizes: Integers, by_size: bool, groups: Integers, weights: Integers
) -> Strata:
    """Return the strata for variables of one kind.

    `groups` numbers the values of the adjusted column.

    Where no row is empty, a row without any other item must hold the one being predicted. It says
    nothing about interactions, so k = 0 is then a stratum of its own even if size is not used.
    """
    unrecorded = kind is Kind.ITEM and sizes.min() > 0
    k = np.arange(sizes.max() + 1)
    if by_size:
        slowed = EXACT_SIZES * (1 + np.log(k.clip(1) / EXACT_SIZES) / 2)
        place = np.where(k <= EXACT_SIZES, k, np.ceil(slowed)).astype(np.int64)
    else:
        place = np.minimum(k, 1) * unrecorded
    counts = sums_by(place[sizes], weights, place[-1] + 1)
    most = MOST_INTERCEPTS if kind is Kind.ITEM else MOST_FOR_CATEGORIES
    intercept = merge_neighbours(counts, max(LEAST_ROWS, weights.sum() / most))
    if unrecorded:
        intercept[1:] += 1
    slope = log_size(sums_by(place, k) / np.bincount(place)) * by_size
    design = _design(intercept, slope, counts, int(groups.max()) + 1)
    offset = (groups * len(counts)).astype(np.int32)
    return Strata(sizes.astype(np.int32), place, offset, design, weights)


def log_size(k: Floats) -> Floats:
    """Return log(2 + k), the covariate for a row with k other items."""
    return np.log(2 + k)


def with_one_slope(sizes: Integers, weights: Integers) -> Strata:
    """Return strata by the number of other items, with a slope in log size and an intercept."""
    k = np.arange(sizes.max() + 1)
    design = np.column_stack([log_size(1.0 * k), np.ones(len(k)), (k == 0) * (sizes.min() > 0)])
    return Strata(
        sizes.astype(np.int32), k, np.zeros(len(sizes), np.int32), sparse.csr_array(design), weights
    )


def _design(intercept: Integers, slope: Floats, counts: Floats, n_groups: int) -> sparse.csr_array:
    """Return intercepts by size, the slope within them, and a shift and a slope for each further
    group.
    """
    weight = counts + 1e-9
    within = (
        slope - (np.bincount(intercept, weight * slope) / np.bincount(intercept, weight))[intercept]
    )
    by_size = np.column_stack([np.eye(intercept[-1] + 1)[intercept], within.round(9)])
    by_group = np.column_stack([np.ones(len(slope)), slope - np.average(slope, weights=weight)])
    design = sparse.hstack(
        [
            sparse.kron(np.ones((n_groups, 1)), by_size[:, by_size.any(axis=0)], "csr"),
            sparse.kron(np.eye(n_groups)[:, 1:], by_group[:, by_group.any(axis=0)], "csr"),
        ],
        "csr",
    )
    design.eliminate_zeros()
    return sparse.csr_array(design)
