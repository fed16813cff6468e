"""Anything that can be read to a grid: a file, a data frame, an array, a Series or lists."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_integer_dtype, is_list_like
from scipy import sparse

from ...english import listed
from ...errors import InputError
from ..options import Options
from .grid import Grid
from .source import Part, Upload, opened, parse
from .typed import array_grid, frame_grid


def load(source: Any, options: Options) -> Any:
    """Parse a path, an open file or an upload. Python's own objects are returned as they are."""
    source, options = opened(source, options.of_format())
    return parse(source, options) if isinstance(source, Upload) else source


def is_graph(data: object) -> bool:
    """Whether it is a NetworkX graph. That library is slow to import, so it is not asked."""
    return hasattr(data, "adj") and hasattr(data, "is_directed")


def as_grid(data: Any, options: Options) -> Grid:
    """Make a grid of what `load` returned."""
    options = options.of_format()
    if isinstance(data, Part):
        grid = replace(as_grid(data.data, options), sheets=tuple(data.names))
        return grid.noting(f"Taken from the file: {data.name} (of {listed(data.names)}).")
    if isinstance(data, np.ndarray) or sparse.issparse(data):
        return array_grid(data, options)
    grid = _rows_grid(data)
    if options.item_axis in (None, 1):
        return grid
    if options.item_axis != 0:
        raise InputError(f"item_axis is {options.item_axis}. A table has axes 0 and 1.")
    return grid.transposed(options.skip_rows or 0).noting("Turned: each row is a variable.")


def _rows_grid(data: Any) -> Grid:
    if isinstance(data, Grid):
        return data
    if isinstance(data, pd.Series):
        return _from_series(data)
    if isinstance(data, pd.DataFrame):
        return frame_grid(data)
    if is_graph(data):
        raise InputError("This is a network. Open it as a matrix: on Blocks, or with read_matrix.")
    if not is_list_like(data):
        raise InputError(
            f"A {type(data).__name__} cannot be read. Give a path, a data frame or a list."
        )
    if isinstance(data, Mapping):
        return _from_mapping(data)
    rows = list(data)
    return (
        frame_grid(_frame(rows)) if any(isinstance(r, Mapping) for r in rows) else _from_rows(rows)
    )


def _from_mapping(data: Mapping[Any, Any]) -> Grid:
    """Read columns by their names, baskets by their ids, or JSON's wrappings of either."""
    if "data" in data and ("columns" in data or "schema" in data):  # as pandas writes them
        return frame_grid(_frame(data["data"], data.get("columns")))
    parts = list(data.values())
    if all(isinstance(part, list) for part in parts):
        if len(parts) == 1 and any(map(is_list_like, parts[0])):
            return _rows_grid(parts[0])
        sets = all(len(set(map(str, part))) == len(part) for part in parts)
        if (
            sets
            and len(parts) > 2
            and (len(set(map(len, parts))) > 1 or len(parts) > len(parts[0]))
        ):
            return _from_rows(parts)
    return frame_grid(_frame(data))


def _frame(rows: Any, columns: Any = None) -> pd.DataFrame:
    try:
        return pd.DataFrame(rows, columns=columns)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f"This does not make a table ({error}). Give a data frame or a list of baskets."
        ) from None


def _from_series(series: pd.Series) -> Grid:
    """Counts become a table with a count column, lists become baskets, and the rest one column."""
    if series.name == "proportion":
        raise InputError(
            "Shares do not say how many rows there are. Use value_counts() without normalize."
        )
    by_value = not isinstance(series.index, pd.RangeIndex) and series.index.is_unique
    sizes = series.name is None and all(name is not None for name in series.index.names)
    if by_value and is_integer_dtype(series) and (series.name == "count" or sizes):
        frame = series.index.to_frame(index=False).rename(columns=str)
        name = "count" + "′" * ("count" in frame)
        return replace(frame_grid(frame.assign(**{name: series.to_numpy()})), count_column=name)
    if series.astype(object).map(is_list_like).any():
        rows = [cell if is_list_like(cell) else [] if pd.isna(cell) else [cell] for cell in series]
        return replace(_from_rows(rows), baskets=True)
    return frame_grid(series.to_frame("value" if series.name is None else series.name))


def _from_rows(rows: list[Any]) -> Grid:
    """Sets, and rows of different lengths, are baskets. Other rows may be a table."""
    if not rows or not all(map(is_list_like, rows)):
        raise InputError(
            "A list must hold one list or set for each row, as in [['milk', 'bread'], ['eggs']]."
        )
    unordered = any(isinstance(row, Set) for row in rows)
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    baskets = unordered or len(set(map(len, cells))) > 1
    grid = Grid.from_rows([pa.array([row or [""] for row in cells], pa.list_(pa.string()))])
    return replace(grid, header=False, baskets=baskets or _distinct_words(cells))


def _distinct_words(rows: Iterable[list[str]]) -> bool:
    """Whether no row repeats a cell, and some cell appears at more than one place."""
    places: dict[str, set[int]] = {}
    for row in rows:
        if len(set(row)) < len(row):
            return False
        for place, cell in enumerate(row):
            places.setdefault(cell, set()).add(place)
    return any(len(found) > 1 for found in places.values())
