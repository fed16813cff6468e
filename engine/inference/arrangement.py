"""A partition in the form that all models share: lines in groups, and groups tiled by blocks."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from ..arrays import Floats, Integers
from ..partitions.labels import as_labels
from ..partitions.shapes import walls_of

MAX_OPTIMALLY_ORDERED = 200


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Cell (i, j) is in block `tiling[rows[i], columns[j]]`."""

    rows: Integers
    columns: Integers
    tiling: Integers

    @classmethod
    def grid(cls, rows: Integers, columns: Integers) -> "Arrangement":
        """Return the arrangement with a block for each pair of a row and a column group."""
        shape = rows.max() + 1, columns.max() + 1
        tiling = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
        copy = rows.copy()
        return cls(copy, copy if columns is rows else columns.copy(), tiling)

    @classmethod
    def sorted_by(cls, labels: Integers, orders: tuple[Integers, Integers]) -> "Arrangement":
        """Build one from each cell's block, and orders of the lines that make blocks rectangles."""
        return cls(
            np.argsort(orders[0]), np.argsort(orders[1]), labels[np.ix_(*orders)]
        ).simplified()

    @property
    def n_blocks(self) -> int:
        return int(self.tiling.max()) + 1

    @property
    def labels(self) -> Integers:
        """Each cell's block."""
        return self.at(*np.ix_(range(len(self.rows)), range(len(self.columns))))

    def at(self, i: Integers, j: Integers) -> Integers:
        """Return the blocks of the cells (i, j)."""
        return self.tiling[self.rows[i], self.columns[j]]

    def simplified(self) -> "Arrangement":
        """Return the same partition without empty groups, and with equal neighbours merged."""
        down, rows = np.unique(self.rows, return_inverse=True)
        across, columns = np.unique(self.columns, return_inverse=True)
        tiling = self.tiling[np.ix_(down, across)]
        right, below = walls_of(tiling)
        new_row = np.append(True, below.any(axis=1))
        new_column = np.append(True, right.any(axis=0))
        return Arrangement(
            (np.cumsum(new_row) - 1)[rows],
            (np.cumsum(new_column) - 1)[columns],
            as_labels(tiling[np.ix_(new_row, new_column)]),
        )

    def seriated(self, means: Floats, one_partition: bool = False) -> "Arrangement":
        """Reorder a grid to put like groups side by side. `means` has a row for each block."""
        table = means[self.tiling]
        of_rows = table * np.sqrt(np.bincount(self.columns))[:, None]
        of_columns = table.swapaxes(0, 1) * np.sqrt(np.bincount(self.rows))[:, None]
        if one_partition:  # roots, or the densest blocks on the diagonal would decide alone
            profiles = np.hstack([of_rows, of_columns])
            down = across = _leaf_order(np.sign(profiles) * np.sqrt(np.abs(profiles)))
        else:
            down = _leaf_order(of_rows)
            across = _leaf_order(of_columns)
        return Arrangement(
            np.argsort(down)[self.rows],
            np.argsort(across)[self.columns],
            self.tiling[np.ix_(down, across)],
        )


def _leaf_order(profiles: Floats) -> Integers:
    """Return the optimal leaf order of an average-linkage clustering."""
    if len(profiles) < 3:
        return np.arange(len(profiles))
    distances = pdist(profiles.reshape(len(profiles), -1))
    optimal = len(profiles) <= MAX_OPTIMALLY_ORDERED
    return hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=optimal))
