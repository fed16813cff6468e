"""Sparse rows as byte strings, which Arrow can group, sort and look up."""

import numpy as np
import pyarrow as pa
from scipy import sparse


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
