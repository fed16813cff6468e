"""A labelled matrix, from a table or an edge list."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Flags, Floats, Integers
from ..english import shortened
from ..errors import InputError, TooLargeError
from ..summary import MAX_COLUMNS, MAX_ROWS, Summarised
from .reading import ReadWarning

MAX_CELLS = 40_000_000
MAX_SIDE = 200_000
MAX_ENTRIES = 20_000_000  # of a sparse matrix; an undirected edge is two
MAX_SPARSE_SIDE = 500_000
NO_REVERSE = ReadWarning(
    "No edge has its reverse: if they have no direction, read them as undirected."
)


@dataclass(frozen=True, eq=False)
class Matrix(Summarised):
    """Cells with row and column labels.

    NaN is missing. If there are `levels`, the values are positions among them. `stored` is a NumPy
    array, or a CSR array whose absent entries are 0.
    """

    stored: Any = field(repr=False)
    rows: pd.Index = field(repr=False)
    columns: pd.Index = field(repr=False)
    levels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.n_missing == self.size:
            raise InputError("The matrix has no observed cell. Check the file and its header.")
        if (infinite := np.isinf(self.entries)).any():
            raise self.refuse(infinite, "which no model allows. Correct it, or leave it empty.")

    @classmethod
    def of_sparse(
        cls, cells: sparse.sparray, rows: pd.Index, columns: pd.Index, notes: tuple[str, ...] = ()
    ) -> "Matrix":
        """Return the matrix whose cells are 0 wherever `cells` has no entry. Repeats add up."""
        check_sparse_shape(cells.shape[0], cells.shape[1], cells.nnz)
        stored = sparse.csr_array(cells, dtype=np.float64, copy=True)
        stored.sum_duplicates()
        stored.eliminate_zeros()
        return cls(stored, rows, columns, notes=notes)

    @property
    def is_sparse(self) -> bool:
        return sparse.issparse(self.stored)

    @property
    def shape(self) -> tuple[int, int]:
        return self.stored.shape

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def entries(self) -> Floats:
        """The values that are stored: every cell, or those of a sparse matrix that are not 0."""
        return self.stored.data if self.is_sparse else self.stored

    @property
    def values(self) -> Floats:
        """Every cell. A sparse matrix is written out, if it is within the limit for that."""
        if not self.is_sparse:
            return self.stored
        check_shape(*self.shape)
        return self.stored.toarray()

    @cached_property
    def n_missing(self) -> int:
        return int(np.isnan(self.entries).sum())

    @property
    def frame(self) -> pd.DataFrame:
        if not self.levels:
            return pd.DataFrame(self.values, self.rows, self.columns, copy=False)
        names = np.array([*self.levels, None], object)
        return pd.DataFrame(
            names[np.nan_to_num(self.values, nan=-1).astype(int)], self.rows, self.columns
        )

    @property
    def symmetric(self) -> bool:
        if not self.shape[0] == self.shape[1] > 1:
            return False
        if not self.is_sparse:
            return np.array_equal(self.stored, self.stored.T, equal_nan=True)
        mirror = self.stored.T.tocsr()
        return all(
            np.array_equal(getattr(self.stored, part), getattr(mirror, part), equal_nan=True)
            for part in ("indptr", "indices", "data")
        )

    def at(self, i: Integers, j: Integers) -> Floats:
        """Return the values of the cells (i, j)."""
        return self.stored[i, j] if len(i) else np.empty(0)

    def places(self, flags: Flags) -> tuple[Integers, Integers]:
        """Return the rows and columns of some flagged `entries`, in reading order."""
        at = np.flatnonzero(flags)
        if not self.is_sparse:
            return np.divmod(at, self.shape[1])
        return np.searchsorted(self.stored.indptr, at, "right") - 1, self.stored.indices[at]

    def distinct(self, most: int) -> Floats:
        """The values that occur, in order; if they are many, `most` or more of them."""
        flat = self.entries.ravel(order="K")
        found = np.zeros(int(len(flat) < self.size))
        for start in range(0, len(flat), 1_000_000):
            part = pd.unique(flat[start : start + 1_000_000])
            found = np.union1d(found, part[~np.isnan(part)])
            if len(found) >= most:
                break
        return found

    def refuse(self, bad: Flags, complaint: str) -> InputError:
        """Return an error that names the first of some flagged `entries`."""
        i, j = (int(side[0]) for side in self.places(bad))
        number = self.stored[i, j]
        value = self.levels[int(number)] if self.levels else f"{number:g}"
        place = f"row {shortened(str(self.rows[i]))}, column {shortened(str(self.columns[j]))}"
        return InputError(f"The cell in {place} holds “{shortened(value)}”, {complaint}")

    def _summary_table(self) -> pd.DataFrame:
        if not self.is_sparse:
            return self.frame
        corner = self.stored[:MAX_ROWS, :MAX_COLUMNS].toarray()
        return pd.DataFrame(corner, self.rows[:MAX_ROWS], self.columns[:MAX_COLUMNS])

    def describe(self) -> list[str]:
        size = f"{len(self.rows):,} × {len(self.columns):,}"
        return [*self.notes, f"{size}, with {self.n_missing:,} cells missing."]


def check_shape(rows: int, columns: int) -> None:
    """Refuse a matrix that is too large to hold every cell of."""
    if rows * columns > MAX_CELLS or max(rows, columns) > MAX_SIDE:
        raise TooLargeError(
            f"The matrix is {rows:,} × {columns:,}; the limit is {MAX_CELLS:,} cells, and"
            f" {MAX_SIDE:,} on a side. Use part of it."
        )


def check_sparse_shape(rows: int, columns: int, entries: int) -> None:
    """Refuse a sparse matrix that is too large."""
    if entries > MAX_ENTRIES or max(rows, columns) > MAX_SPARSE_SIDE:
        raise TooLargeError(
            f"The matrix is {rows:,} × {columns:,}, with {entries:,} cells that are not 0; the"
            f" limit is {MAX_ENTRIES:,} such cells, and {MAX_SPARSE_SIDE:,} on a side. Use part"
            " of it."
        )
