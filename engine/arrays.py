"""Array types, and the few sparse-row operations that several packages need."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Integers = NDArray[Any]
Flags = NDArray[np.bool_]


def offsets_of(lengths: Integers) -> Integers:
    """Where each of some consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Integers) -> Integers:
    """For each entry of a ragged array, the number of its row."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def row_sums(offsets: Integers, values: NDArray[Any]) -> Integers:
    """Sums of a ragged array's rows. Unsigned sums wrap around, which hashing relies on."""
    running = np.zeros(len(values) + 1, np.uint64 if values.dtype == np.uint64 else np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[offsets])


def row_keys(rows: sparse.csr_array, valued: bool = False) -> pa.Array:
    """One byte string a row. Equal rows have equal keys, and keys sort as the rows' items do.

    Keys of different matrices compare only if both are `valued`; 0/1 rows are otherwise shorter.
    """
    if not valued and rows.data.max(initial=1) == 1:
        entries, width = rows.indices.astype(">i4"), 4
    else:
        entries, width = np.column_stack([rows.indices, rows.data]).astype(">i4"), 8
    offsets = rows.indptr.astype(np.int64) * width
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(entries.reshape(-1).view(np.uint8))]
    return pa.Array.from_buffers(pa.large_binary(), rows.shape[0], buffers)
