"""What all three models have in common: rows and columns on pieces, and pieces tiled by blocks."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from ..arrays import Floats, Integers
from ..partitions.labels import as_labels
from ..partitions.shapes import walls_of


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Cell (i, j) is in block `tiling[rows[i], columns[j]]`."""

    rows: Integers
    columns: Integers
    tiling: Integers

    @classmethod
    def grid(cls, rows: Integers, columns: Integers) -> "Arrangement":
        shape = rows.max() + 1, columns.max() + 1
        return cls(
            rows.copy(),
            columns.copy(),
            np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape),
        )

    @classmethod
    def sorted_by(cls, labels: Integers, orders: tuple[Integers, Integers]) -> "Arrangement":
        """From each cell's block, and orders of rows and columns that make the blocks
        rectangles."""
        return cls(
            np.argsort(orders[0]), np.argsort(orders[1]), labels[np.ix_(*orders)]
        ).simplified()

    @property
    def n_blocks(self) -> int:
        return int(self.tiling.max()) + 1

    @property
    def labels(self) -> Integers:
        return self.at(*np.ix_(range(len(self.rows)), range(len(self.columns))))

    def at(self, i: Integers, j: Integers) -> Integers:
        return self.tiling[self.rows[i], self.columns[j]]

    def simplified(self) -> "Arrangement":
        """The same partition, without empty pieces or lines that carry no wall."""
        (down, rows), (across, columns) = (
            np.unique(side, return_inverse=True) for side in (self.rows, self.columns)
        )
        tiling = self.tiling[np.ix_(down, across)]
        right, below = walls_of(tiling)
        new_row, new_column = np.append(True, below.any(axis=1)), np.append(True, right.any(axis=0))
        return Arrangement(
            (np.cumsum(new_row) - 1)[rows],
            (np.cumsum(new_column) - 1)[columns],
            as_labels(tiling[np.ix_(new_row, new_column)]),
        )

    def seriated(self, means: Floats) -> "Arrangement":
        """A grid with like groups side by side. `means` has a row for each block."""
        sizes = np.bincount(self.rows), np.bincount(self.columns)
        table = means[self.tiling]
        down = _leaf_order(table * np.sqrt(sizes[1])[:, None])
        across = _leaf_order(table.swapaxes(0, 1) * np.sqrt(sizes[0])[:, None])
        return Arrangement(
            np.argsort(down)[self.rows],
            np.argsort(across)[self.columns],
            self.tiling[np.ix_(down, across)],
        )


def _leaf_order(profiles: Floats) -> Integers:
    if len(profiles) < 3:
        return np.arange(len(profiles))
    distances = pdist(profiles.reshape(len(profiles), -1))
    return hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
