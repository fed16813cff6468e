"""What samples predict of cells, in the data's units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..compiled import kernel
from ..data.matrix import check_shape
from .blocks import block_statistics, cell_log_predictive
from .cells import Cells, Lines
from .likelihoods import count
from .likelihoods.base import Coded, Units, unstandardise
from .likelihoods.binary import LINKS, link_probability
from .likelihoods.dispatch import KERNELS
from .likelihoods.real import standard_units
from .offsets import Offsets
from .sample import Sample

MAX_AVERAGED_CELLS = 2e9  # samples × cells, past which fewer samples are averaged
LEAST_AVERAGED = 16


@dataclass(frozen=True, eq=False)
class Predictor:
    """Averages over samples: E[cell | data] ≈ Σ_s E[cell | data, sample s] / S."""

    cells: Cells
    samples: Sequence[Sample]

    def block_means(self, sample: Sample) -> Floats:
        """Return a row for each block: its levels' probabilities, or its mean alone.

        The mean is coded, and is that of a cell in an average row and column.
        """
        if self.cells.family.in_units:
            return sample.means
        lines, _, mean, strength = self._plain
        where = sample.arrangement
        adding = sample.prior._replace(
            likelihood=KERNELS.index(count.LIKELIHOOD.log_marginal), n_statistics=2
        )
        tiling = np.ascontiguousarray(where.tiling)
        sums = block_statistics(adding, lines, where.rows, where.columns, tiling)
        return (sums[:, [count.SUM]] + strength * mean) / (sums[:, [count.N]] + strength)

    @cached_property
    def _plain(self) -> tuple[Lines, Units, float, float]:
        """The values themselves, scaled; their units and mean; and how many cells the mean weighs.

        A block's mean is pulled towards the overall one by as many cells as hold one entry.
        """
        listed = self.cells.listed
        offsets = self.cells.offsets
        values = np.nan_to_num(listed.values)
        exposures = None
        if listed.sparse or (offsets and not offsets.additive):
            units = Units(spread=float(np.abs(values).max(initial=0)) or 1.0)
            exposures = offsets.at(listed.i, listed.j)
        else:
            values = offsets.removed(values, listed.i, listed.j)
            units = standard_units(values)
        coded = values / units.spread - units.centre / units.spread
        lines = Lines.of(listed, Coded(coded, exposures), offsets)
        strength = listed.n_observed / max(len(listed.known), 1)
        return lines, units, float(coded.sum()) / listed.n_observed, strength

    @cached_property
    def _averaged(self) -> list[tuple[Sample, Floats]]:
        """Evenly spaced samples, each with its `block_means`."""
        most = max(
            int(MAX_AVERAGED_CELLS / (1 + 10 * len(self.cells.listed.values))), LEAST_AVERAGED
        )
        every = -(-len(self.samples) // most)
        return [(sample, self.block_means(sample)) for sample in self.samples[::every]]

    def means_at(self, i: Integers, j: Integers) -> Floats:
        """Return the averaged `block_means` of the cells (i, j)."""
        total = sum(means[sample.arrangement.at(i, j)] for sample, means in self._averaged)
        return np.asarray(total) / len(self._averaged)

    def means_everywhere(self, column: int) -> Floats:
        """Return for every cell one column of its averaged `block_means`."""
        check_shape(*self.cells.shape)
        total = np.zeros(self.cells.shape)
        for sample, means in self._averaged:
            where = sample.arrangement
            table = means[:, column][where.tiling] / len(self._averaged)
            _add_rows(total, np.ascontiguousarray(table[:, where.columns]), where.rows)
        return total

    def chances(self, means: Floats, i: Integers, j: Integers) -> Floats:
        """Turn the last column of the means of some binary cells into their probabilities."""
        if self.cells.family is not LINKS:
            return means
        return link_probability(self.cells.offsets.applied(means, i, j))

    def in_units(
        self, means: Floats, i: Integers, j: Integers, offsets: Offsets | None = None
    ) -> Floats:
        """Turn the last column of the means of the cells (i, j) into the data's units.

        `offsets` replaces the cells' own.
        """
        cells = self.cells
        offsets = cells.offsets if offsets is None else offsets
        if not cells.family.in_units:
            return offsets.applied(unstandardise(means, self._plain[1]), i, j)
        if cells.family is LINKS:
            return cells.family.in_units(
                link_probability(offsets.applied(means, i, j)), cells.units
            )
        return offsets.applied(cells.family.in_units(means, cells.units), i, j)

    def at(self, i: Integers, j: Integers) -> NDArray[Any]:
        """Return the predictions for the cells (i, j): means, or the likeliest levels."""
        means = self.means_at(i, j)
        if self.cells.family.categorical:
            return np.array(self.cells.levels)[means.argmax(axis=1)]
        return self.in_units(means[:, -1], i, j)

    def everywhere(self) -> NDArray[Any]:
        """Return the predictions for every cell."""
        if not self.cells.family.categorical:
            return self.in_units(self.means_everywhere(-1), *self._every_place())
        best = self.means_everywhere(0)
        likeliest = np.zeros(self.cells.shape, np.int8)
        for level in range(1, len(self.cells.levels)):
            chance = self.means_everywhere(level)
            likeliest[chance > best] = level
            np.maximum(best, chance, out=best)
        return np.array(self.cells.levels)[likeliest]

    def probability(self, level: int) -> Floats:
        """Return for every cell the probability of the level with some number."""
        if self.cells.family is not LINKS:
            return self.means_everywhere(level)
        ones = self.chances(self.means_everywhere(-1), *self._every_place())
        return ones if level else 1 - ones

    def _every_place(self) -> tuple[Integers, Integers]:
        return np.arange(self.cells.shape[0])[:, None], np.arange(self.cells.shape[1])

    def log_predictive(self, i: Integers, j: Integers, values: Floats, seen: bool) -> Floats:
        """Return the log posterior predictive probability, or density, of values at (i, j).

        If the samples have `seen` the cells, each is left out by importance sampling: the mean over
        the samples is then a harmonic one.
        """
        cells = self.cells
        coded = cells.code(values, i, j)
        if cells.family is LINKS:  # scored as a 0 or a 1, not as a count
            ones = self.chances(self.means_at(i, j)[:, -1], i, j).clip(1e-12, 1 - 1e-12)
            return np.log(np.where(coded.values == 1, ones, 1 - ones))
        sign = -1.0 if seen else 1.0
        total = np.full(len(i), -np.inf)
        for sample in self.samples:
            total = np.logaddexp(total, sign * _log_predictive(sample, i, j, coded, seen))
        scale = cells.units.spread if cells.family.in_units else 1.0
        return sign * (total - np.log(len(self.samples))) - np.log(scale)

    def candidates_for_surprise(self) -> Iterator[tuple[Integers, Integers, Floats]]:
        """Yield the observed cells in parts, each undirected pair once.

        Of a sparse matrix, only the zeros between its busiest lines are among them.
        """
        listed = self.cells.listed
        parts = [(listed.i, listed.j, listed.values)]
        if listed.sparse:
            rows, columns = (
                np.argsort(-listed.sums(axis, 1.0 - listed.missing), kind="stable")[:500]
                for axis in (0, 1)
            )
            places = (rows[:, None] * listed.shape[1] + columns).ravel()
            zeros = np.setdiff1d(places, listed.i.astype(np.int64) * listed.shape[1] + listed.j)
            parts.append((*np.divmod(zeros, listed.shape[1]), np.zeros(len(zeros))))
        for i, j, values in parts:
            wanted = np.flatnonzero(~np.isnan(values) & ((i < j) | (not self.cells.undirected)))
            for some in np.array_split(wanted, 1 + len(wanted) // 1_000_000):
                yield i[some], j[some], values[some]


def _log_predictive(sample: Sample, i: Integers, j: Integers, coded: Coded, seen: bool) -> Floats:
    where = sample.arrangement
    labels = where.at(i, j)
    values = coded.values.astype(np.float32)
    exposures = np.ones(len(values)) if coded.exposures is None else coded.exposures
    found = cell_log_predictive(sample.prior, sample.blocks, labels, values, exposures, seen)
    if sample.inner_prior:
        at = where.rows[i] == where.columns[j]
        found[at] = cell_log_predictive(
            sample.inner_prior, sample.blocks, labels[at], values[at], exposures[at], seen
        )
    return found


@kernel
def _add_rows(total: Floats, by_group: Floats, groups: Integers) -> None:
    """Do `total += by_group[groups]` without a temporary array."""
    for i in range(len(groups)):
        for j in range(total.shape[1]):
            total[i, j] += by_group[groups[i], j]
