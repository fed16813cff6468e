"""Row and column offsets: what a line does to all its cells, whatever their blocks.

A cell's mean is a_i b_j ω, or a_i + b_j + ω, where ω is its block's. The offsets are estimated
first, and then held fixed. Without them, groups are bands of busy and quiet lines.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .listed import Listed, sampled

Sides = tuple[bool, bool]  # whether the rows have offsets, and whether the columns do

NEITHER: Sides = (False, False)
PRIOR_COUNT = 0.5  # keeps the factor of an empty line above 0
ROUNDS = 5
HUBER = 2.0  # residuals are clipped at this many times their median size


@dataclass(frozen=True, eq=False)
class Offsets:
    """Factors that average 1 on each side, or `additive` terms that average 0."""

    rows: Floats = field(repr=False)
    columns: Floats = field(repr=False)
    sides: Sides = NEITHER
    additive: bool = False

    @classmethod
    def none(cls, shape: tuple[int, int]) -> "Offsets":
        return cls(np.ones(shape[0]), np.ones(shape[1]))

    def __bool__(self) -> bool:
        return any(self.sides)

    def at(self, i: Integers, j: Integers) -> Floats:
        """Return a_i b_j, or a_i + b_j."""
        return self.rows[i] + self.columns[j] if self.additive else self.rows[i] * self.columns[j]

    def removed(self, values: Floats, i: Integers, j: Integers) -> Floats:
        """Return what the values of the cells (i, j) would be in an average row and column."""
        if not self:
            return values
        return values - self.at(i, j) if self.additive else values / self.at(i, j)

    def applied(self, means: Floats, i: Integers, j: Integers) -> Floats:
        """Undo `removed`."""
        if not self:
            return means
        return means + self.at(i, j) if self.additive else means * self.at(i, j)


def factors(counts: Listed, sides: Sides, weights: Floats | None = None) -> Offsets:
    """Return the factors with which each line's expected sum is its sum.

    They are found by iterative proportional fitting. In a whole network a_i b_j is in proportion to
    d_i d_j, the product of the degrees. `weights` discount the listed cells of a dense list.
    """
    amounts = np.nan_to_num(counts.values)
    if not any(sides) or not amounts.any():
        return Offsets.none(counts.shape)
    amounts = amounts / np.median(sampled(amounts[amounts > 0])).clip(max=1.0)
    mean = amounts.sum() / counts.n_observed
    totals = [
        counts.sums(axis, amounts if weights is None else amounts * weights) for axis in (0, 1)
    ]
    found = [np.ones(n) for n in counts.shape]
    for axis in [axis for axis in (0, 1) if sides[axis]] * ROUNDS:
        across = found[1 - axis]
        if weights is None:
            expected = counts.observed_sums(axis, across)
        else:
            expected = counts.sums(axis, weights * across[counts.places(1 - axis)])
        found[axis] = (totals[axis] + PRIOR_COUNT) / (mean * expected + PRIOR_COUNT)
    return Offsets(found[0] / found[0].mean(), found[1] / found[1].mean(), sides)


def terms(cells: Listed, sides: Sides) -> Offsets:
    """Return additive offsets that outliers leave alone: medians, then Huber's steps."""
    if not any(sides):
        return Offsets.none(cells.shape)
    axes = [axis for axis in (1, 0) if sides[axis]]
    found = [np.zeros(n) for n in cells.shape]
    residuals = cells.values - np.median(sampled(cells.values))
    for axis in axes:
        medians = pd.Series(residuals).groupby(cells.places(axis)).median()
        found[axis][medians.index] = medians
        residuals -= found[axis][cells.places(axis)]
    sizes = [np.bincount(cells.places(axis), minlength=cells.shape[axis]) for axis in (0, 1)]
    for axis in axes * ROUNDS:
        limit = HUBER * np.quantile(np.abs(sampled(residuals)), 0.6)
        step = cells.sums(axis, residuals.clip(-limit, limit)) / sizes[axis].clip(1)
        found[axis] += step
        residuals -= step[cells.places(axis)]
    return Offsets(found[0] - found[0].mean(), found[1] - found[1].mean(), sides, additive=True)


def terms_or_factors(cells: Listed, sides: Sides) -> Offsets:
    """Return additive offsets, or factors if the values are positive and their logarithms add."""
    additive = terms(cells, sides)
    if not any(sides) or cells.values.min() <= 0:
        return additive
    logs = cells.with_values(np.log(cells.values))
    of_logs = terms(logs, sides)
    rows, columns = np.exp(of_logs.rows), np.exp(of_logs.columns)
    multiplicative = Offsets(rows / rows.mean(), columns / columns.mean(), sides)
    return min(additive, multiplicative, key=lambda offsets: unevenness(cells, offsets))


def unevenness(cells: Listed, offsets: Offsets) -> float:
    """Return how far the residuals' spread follows the offsets, as a rank correlation.

    It is near 0 on the scale on which the offsets act.
    """
    some = sampled(np.arange(len(cells.values)))
    i = cells.i[some]
    j = cells.j[some]
    residuals = offsets.removed(cells.values[some], i, j)
    spread = pd.Series(np.abs(residuals - np.median(residuals))).rank()
    level = pd.Series(offsets.at(i, j)).rank()
    return abs(float(spread.corr(level))) if spread.std() > 0 and level.std() > 0 else 0.0
