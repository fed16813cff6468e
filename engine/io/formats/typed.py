"""Formats that carry their own types (data frames, Parquet and arrays) to a grid."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.types import is_list_like
from scipy import sparse

from ...arrays import offsets_of
from ...data.limits import check_size
from ...errors import InputError
from .capped import run_capped
from .grid import Coded, Grid, coded, shared_codes
from .parsers import parquet_table
from .words import LIST_MARK, Words


def frame_grid(frame: pd.DataFrame) -> Grid:
    columns, orders = [], {}
    for name, column in frame.items():
        columns.append(pa.chunked_array(_arrow(column)))
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
            orders[str(name)] = list(map(str, column.dtype.categories))
    return replace(_columns_grid([*map(str, frame.columns)], columns), orders=orders)


def _arrow(column: pd.Series) -> pa.Array:
    """Numbers, text or lists of text: Arrow lacks many of the types that pandas allows."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    if column.dtype != "str" and column.astype(object).map(is_list_like).any():
        cells = column.astype(object).where(column.notna(), "")
        lists = [[*map(str, cell if is_list_like(cell) else [cell])] for cell in cells]
        return pa.array(lists, pa.list_(pa.string()))
    return pa.array(column.astype("str"), from_pandas=True)


def parquet_grid(content: bytes) -> Grid:
    """Read a Parquet file. Its footer says how large it is, but for some columns of text."""
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(pa.BufferReader(content))
    groups = [metadata.row_group(g) for g in range(metadata.num_row_groups)]
    chunks = [group.column(c) for group in groups for c in range(group.num_columns)]
    check_size("rows", metadata.num_rows)
    check_size("cells", cells := sum(chunk.num_values for chunk in chunks))
    check_size("bytes", size := sum(group.total_byte_size for group in groups))
    # Arrow keeps text as a dictionary only in a flat column, and not in a delta encoding.
    flat = set(metadata.schema.to_arrow_schema().names)
    unbounded = {
        chunk.path_in_schema
        for chunk in chunks
        if chunk.path_in_schema not in flat
        or chunk.physical_type == "FIXED_LEN_BYTE_ARRAY"
        or any(encoding.endswith("BYTE_ARRAY") for encoding in chunk.encodings)
    }
    bounded = list({chunk.path_in_schema for chunk in chunks} - unbounded)
    if unbounded:
        table = run_capped(parquet_table, content, bounded, room=24 * cells + 4 * size)
        check_size("bytes", table.nbytes - 16 * cells)
    else:
        table = parquet_table(content, bounded)
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    names = table.column_names  # pandas puts its index last
    table = table.select(sorted(range(len(names)), key=lambda j: names[j] not in stored))
    n_index = sum(name in stored for name in names)
    return replace(_columns_grid(table.column_names, table.columns), n_index=n_index)


def _columns_grid(names: list[str], columns: list[pa.ChunkedArray]) -> Grid:
    encoded = [_encoded(pa.array(names, pa.string()))]
    encoded += [_encoded(column.combine_chunks()) for column in columns]
    words, (header, *body) = shared_codes(encoded)
    cells = np.vstack([header, np.array(body, header.dtype).T]) if body else header
    return Grid.from_matrix(cells, words, header=True)


def _encoded(column: pa.Array) -> Coded:
    kind = getattr(column.type, "value_type", column.type)
    if pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind):
        column = pa.array([str(cell or "") for cell in column.to_pylist()], pa.string())
    elif hasattr(column, "value_lengths"):
        joined = pc.binary_join(column.cast(pa.list_(pa.string())), LIST_MARK)
        column = pc.binary_join_element_wise(joined, "", LIST_MARK)
    return coded(column)


def array_grid(array: NDArray[Any] | sparse.sparray, axis: int | None) -> Grid:
    """One axis holds the items; the others, flattened, are the rows."""
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    shape = array.shape
    if axis is None:
        recording = len(shape) > 2 or (shape[1] >= 10 * shape[0] and not sparse.issparse(array))
        axis = int(np.argmin(shape)) if recording else 1
    if axis not in range(len(shape)):
        raise InputError(f"item_axis is {axis}. This array has axes 0 to {len(shape) - 1}.")
    check_size("items", shape[axis])
    check_size("rows", math.prod(shape) // max(shape[axis], 1))
    note = f"An array of {' × '.join(map(str, shape))}, with its items on axis {axis}."
    if isinstance(array, np.ndarray):
        check_size("cells", array.size)
        return _dense_grid(np.moveaxis(array, axis, -1)).noting(note)
    return _sparse_grid(sparse.csr_array(array if axis else array.T)).noting(note)


def _dense_grid(array: NDArray[Any]) -> Grid:
    if array.dtype.kind not in "biufUS" or not array.size:
        raise InputError(f"The array is empty or of type {array.dtype}. Give numbers or text.")
    cells = array.reshape(-1, array.shape[-1])
    if cells.dtype.kind in "biu" and cells.min() >= 0 and cells.max() < 127:  # its own coding
        words, _ = Words.clean(pa.array(map(str, range(127)), pa.large_string()))
        return Grid.from_matrix(cells.astype(np.int8) + 1, words, header=False)
    native = cells.astype(np.float64 if cells.dtype.kind == "f" else cells.dtype.newbyteorder("="))
    words, (codes,) = shared_codes([coded(pa.array(native.ravel()))])
    return Grid.from_matrix(codes.reshape(cells.shape), words, header=False)


def _sparse_grid(matrix: sparse.csr_array) -> Grid:
    """A 0/1 matrix as baskets of column numbers, each led by a blank so that none is empty."""
    matrix = matrix.copy()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not (matrix.data == 1).all():
        check_size("cells", math.prod(matrix.shape))
        return _dense_grid(matrix.toarray())
    numbers = pa.array(np.arange(1, matrix.shape[1] + 1)).cast(pa.large_string())
    codes = np.insert(matrix.indices + 1, matrix.indptr[:-1], 0)
    offsets = offsets_of(np.diff(matrix.indptr) + 1)
    return Grid(offsets, codes, Words.clean(numbers)[0], header=False, baskets=True)
