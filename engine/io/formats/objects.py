"""What a file held, or one of Python's own objects, to a grid."""

from collections.abc import Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype, is_list_like
from scipy import sparse

from ...english import listed
from ...errors import InputError
from ..options import Options
from .grid import Grid
from .source import Part
from .typed import array_grid, frame_grid

WANTED = "Give a path, a data frame, or a list of rows such as [['milk', 'bread'], ['eggs']]."


def is_graph(data: object) -> bool:
    """Whether it is a NetworkX graph. That library is slow to import, so it is not asked."""
    return hasattr(data, "adj") and hasattr(data, "is_directed")


def as_grid(data: Any, options: Options) -> Grid:
    """Make a grid of what `load` returned."""
    if isinstance(data, Part):
        grid = replace(as_grid(data.data, options), sheets=tuple(data.names))
        return grid.noting(f"Taken from the file: {data.name} (of {listed(data.names)}).")
    if isinstance(data, np.ndarray) or sparse.issparse(data):
        return array_grid(data, options.item_axis)
    grid = data if isinstance(data, Grid) else _object_grid(data)
    if options.item_axis in (None, 1):
        return grid
    if options.item_axis != 0:
        raise InputError(f"item_axis is {options.item_axis}. A table has axes 0 and 1.")
    return grid.transposed(options.skip_rows or 0).noting("Turned: each row is a variable.")


def _object_grid(data: Any) -> Grid:
    if is_graph(data):
        raise InputError("This is a network. Open it as a matrix: on Blocks, or with read_matrix.")
    if isinstance(data, pd.DataFrame):
        return frame_grid(data)
    if isinstance(data, pd.Series):
        return _series_grid(data)
    if isinstance(data, Mapping):
        return _mapping_grid(data)
    rows = list(data) if is_list_like(data) else []
    if not rows or not all(map(is_list_like, rows)):
        raise InputError(f"This {type(data).__name__} holds no rows. {WANTED}")
    return _table_grid(rows) if any(isinstance(row, Mapping) for row in rows) else _rows_grid(rows)


def _mapping_grid(data: Mapping[Any, Any]) -> Grid:
    """Read columns by their names, baskets by their ids, or JSON's wrappings of either."""
    if "data" in data and ("columns" in data or "schema" in data):  # as pandas writes them
        return _table_grid(data["data"], data.get("columns"))
    parts = list(data.values())
    if parts and all(isinstance(part, list) for part in parts):
        if len(parts) == 1 and any(map(is_list_like, parts[0])):
            return _object_grid(parts[0])
        no_table = len(set(map(len, parts))) > 1 or len(parts) > len(parts[0])
        if len(parts) > 2 and no_table and all(len({*map(str, p)}) == len(p) for p in parts):
            return _rows_grid(parts)
    return _table_grid(data)


def _table_grid(rows: Any, columns: Any = None) -> Grid:
    try:
        frame = pd.DataFrame(rows, columns=columns)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"This does not make a table ({error}). {WANTED}") from None
    return frame_grid(frame)


def _series_grid(series: pd.Series) -> Grid:
    """Counts become a table with a count column, lists become baskets, and the rest one column."""
    if series.name == "proportion":
        raise InputError("Shares give no number of rows. Use value_counts() without normalize.")
    by_value = not isinstance(series.index, pd.RangeIndex) and series.index.is_unique
    sizes = series.name is None and all(name is not None for name in series.index.names)
    if by_value and is_integer_dtype(series) and (series.name == "count" or sizes):
        frame = series.index.to_frame(index=False).rename(columns=str)
        name = "count" + "′" * ("count" in frame)
        return replace(frame_grid(frame.assign(**{name: series.to_numpy()})), count_column=name)
    if series.astype(object).map(is_list_like).any():
        rows = [cell if is_list_like(cell) else [] if pd.isna(cell) else [cell] for cell in series]
        return replace(_rows_grid(rows), baskets=True)
    return frame_grid(series.to_frame("value" if series.name is None else series.name))


def _rows_grid(rows: list[Any]) -> Grid:
    """Sets, and rows of different lengths, are baskets. So are rows that never repeat a cell, if
    some cell appears at more than one place."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    baskets = any(isinstance(row, Set) for row in rows) or len(set(map(len, cells))) > 1
    if not baskets and all(len(set(row)) == len(row) for row in cells):
        places = {place for row in cells for place in enumerate(row)}
        baskets = len(places) > len({cell for _, cell in places})
    return replace(Grid.from_rows(cells), header=False, baskets=baskets)
