"""A labelled matrix, from a table or an edge list."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Flags, Floats
from ..english import shortened
from ..errors import InputError, TooLargeError
from ..summary import Summarised

MAX_CELLS = 40_000_000
MAX_SIDE = 200_000


@dataclass(frozen=True, eq=False)
class Matrix(Summarised):
    """NaN is missing. If there are `levels`, the values are positions among them."""

    values: Floats = field(repr=False)
    rows: pd.Index = field(repr=False)
    columns: pd.Index = field(repr=False)
    levels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if np.isnan(self.values).all():
            raise InputError("The matrix has no observed cell. Check the file and its header.")
        if (infinite := np.isinf(self.values)).any():
            raise self.refuse(infinite, "which no model allows. Correct it, or leave it empty.")

    @classmethod
    def of_sparse(
        cls, cells: sparse.sparray, rows: pd.Index, columns: pd.Index, notes: tuple[str, ...] = ()
    ) -> "Matrix":
        """Return the matrix whose cells are 0 wherever `cells` has no entry."""
        check_shape(*cells.shape)
        return cls(cells.toarray().astype(np.float64), rows, columns, notes=notes)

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
        square = len(self.rows) == len(self.columns) > 1
        return square and np.array_equal(self.values, self.values.T, equal_nan=True)

    def distinct(self, most: int) -> Floats:
        """The values that occur, in order; if they are many, `most` or more of them."""
        found, flat = np.empty(0), self.values.ravel(order="K")
        for start in range(0, len(flat), 1_000_000):
            part = pd.unique(flat[start : start + 1_000_000])
            found = np.union1d(found, part[~np.isnan(part)])
            if len(found) >= most:
                break
        return found

    def refuse(self, bad: Flags, complaint: str) -> InputError:
        i, j = np.unravel_index(np.argmax(bad), bad.shape)
        value = self.levels[int(self.values[i, j])] if self.levels else f"{self.values[i, j]:g}"
        place = f"row {shortened(str(self.rows[i]))}, column {shortened(str(self.columns[j]))}"
        return InputError(f"The cell in {place} holds “{shortened(value)}”, {complaint}")

    def _summary_table(self) -> pd.DataFrame:
        return self.frame

    def describe(self) -> list[str]:
        size = f"{len(self.rows):,} × {len(self.columns):,}"
        return [*self.notes, f"{size}, with {int(np.isnan(self.values).sum()):,} cells missing."]


def check_shape(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or max(rows, columns) > MAX_SIDE:
        raise TooLargeError(
            f"The matrix is {rows:,} × {columns:,}; the limit is {MAX_CELLS:,} cells, and"
            f" {MAX_SIDE:,} on a side. Use part of it."
        )
