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
MOST_INTERCEPTS = {
    Kind.ITEM: 400,
    Kind.SCALE: 6,
    Kind.CATEGORY: 6,
}  # 1 ÷ an intercept's least share


@dataclass(frozen=True, eq=False)
class Strata:
    """A record whose other variables have size k lies in stratum `offset[record] + place[k]`."""

    size: Integers  # of each record, shifted so that no k is negative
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
    """The sum of the variables' contributions in each record. A missing value adds nothing."""
    sizes = np.zeros(n_records, np.int64)
    for variable in variables:
        added = np.zeros(MISSING + 1, np.int64)
        added[: variable.n_levels] = variable.contributions
        sizes[variable.rows] += added[variable.levels]
    return sizes


def stratify(
    kind: Kind, sizes: Integers, by_size: bool, groups: Integers, weights: Integers
) -> Strata:
    """The strata for variables of one kind. `groups` numbers the values of the adjusted column.

    Where no row is empty, a row without any other item must hold the one being predicted. It says
    nothing about interactions, so k = 0 is then a stratum of its own even if size is not used.
    """
    unrecorded = kind is Kind.ITEM and sizes.min() > 0
    margin = MISSING if kind is Kind.SCALE else 0  # leaving a scale out moves the total either way
    size = sizes - min(sizes.min(), 0) + margin
    k = np.arange(size.max() + margin + 1)
    if by_size:
        rounded = np.where(
            k <= EXACT_SIZES, k, EXACT_SIZES * (1 + np.log(k.clip(1) / EXACT_SIZES) / 2)
        )
        place = np.unique(np.ceil(k if margin and len(k) < 400 else rounded), return_inverse=True)[
            1
        ]
    else:
        place = np.minimum(k, 1) * unrecorded
    counts = sums_by(place[size], weights, place[-1] + 1)
    intercept = merge_neighbours(counts, max(LEAST_ROWS, weights.sum() / MOST_INTERCEPTS[kind]))
    if unrecorded:
        intercept[1:] += 1
    typical = np.bincount(place, k) / np.bincount(place)
    slope = typical / max(len(k), 1) * 4 if margin else log_size(typical)
    design = _design(intercept, slope * by_size, counts, int(groups.max()) + 1)
    return Strata(
        size.astype(np.int32), place, (groups * len(counts)).astype(np.int32), design, weights
    )


def log_size(k: Floats) -> Floats:
    return np.log(2 + k)


def with_one_slope(sizes: Integers, weights: Integers) -> Strata:
    """Strata by the number of other items, with just a slope in log size and an intercept."""
    k = np.arange(sizes.max() + 1)
    design = np.column_stack([log_size(1.0 * k), np.ones(len(k)), (k == 0) * (sizes.min() > 0)])
    return Strata(
        sizes.astype(np.int32), k, np.zeros(len(sizes), np.int32), sparse.csr_array(design), weights
    )


def _design(intercept: Integers, slope: Floats, counts: Floats, n_groups: int) -> sparse.csr_array:
    """Intercepts by size, the slope within them, and a shift and a slope for each further group."""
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
