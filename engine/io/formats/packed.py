"""Workbooks and Parquet files to a grid, within a cap on memory."""

import io
import zipfile
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import check_size
from ...english import listed
from ..options import Options
from .capped import run_capped
from .grid import Grid
from .parsers import CELL_END, ROW_END, parquet_table, sheet_text
from .typed import columns_grid


def workbook_grid(content: bytes, options: Options) -> Grid:
    """Read a sheet. Merged cells take half as long again, so they are sought only where marked."""
    size, merges = len(content), True
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(part.file_size for part in archive.infolist())
        check_size("bytes", size)
        sheets = [name for name in archive.namelist() if "worksheets/" in name]
        merges = any(name.endswith(".bin") or b"mergeCell" in archive.read(name) for name in sheets)
    names, name, text = run_capped(sheet_text, content, options.sheet, merges, room=12 * size)
    lines = pc.split_pattern(pa.array([text]), ROW_END).flatten()
    grid = Grid.from_rows([pc.split_pattern(lines, CELL_END)] if text else [])
    return replace(grid, sheets=tuple(names), notes=(f"Sheet: {name} (of {listed(names)}).",))


def parquet_grid(content: bytes, options: Options) -> Grid:
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(pa.BufferReader(content))
    groups = [metadata.row_group(g) for g in range(metadata.num_row_groups)]
    chunks = [group.column(c) for group in groups for c in range(group.num_columns)]
    cells = sum(chunk.num_values for chunk in chunks)
    size = sum(group.total_byte_size for group in groups)
    for unit, amount in {"rows": metadata.num_rows, "cells": cells, "bytes": size}.items():
        check_size(unit, amount)
    # Arrow keeps text as a dictionary only in a flat column, and not in a delta encoding.
    flat = set(metadata.schema.to_arrow_schema().names)
    unbounded = {
        chunk.path_in_schema
        for chunk in chunks
        if chunk.path_in_schema not in flat
        or chunk.physical_type == "FIXED_LEN_BYTE_ARRAY"
        or any(encoding.endswith("BYTE_ARRAY") for encoding in chunk.encodings)
    }
    coded = list({chunk.path_in_schema for chunk in chunks} - unbounded)
    if unbounded:
        table = run_capped(parquet_table, content, coded, room=24 * cells + 4 * size)
        check_size("bytes", table.nbytes - 16 * cells)
    else:
        table = parquet_table(content, coded)
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    index = tuple(j for j, name in enumerate(table.column_names) if name in stored)
    return replace(columns_grid(table.column_names, table.columns), index=index)
