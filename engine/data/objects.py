"""Python's own objects as data: lists of baskets, a Series, `value_counts()` and open files."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_integer_dtype, is_list_like
from scipy import sparse

from ..errors import InputError
from .grid import Grid
from .options import Options
from .source import Source, Upload, load_grid


def grid_and_options(data: Any, options: Options) -> tuple[Grid, Options]:
    """Turn anything that `read_patterns` takes into a grid, with the options that it implies."""
    if isinstance(data, pd.Series):
        data, options = _from_series(data, options)
    data, options = from_open_file(data, options)
    if (
        is_list_like(data)
        and not isinstance(data, pd.DataFrame | np.ndarray)
        and not sparse.issparse(data)
    ):
        rows = data if isinstance(data, Mapping) else list(data)
        if not isinstance(rows, Mapping) and not any(isinstance(row, Mapping) for row in rows):
            return _from_rows(rows), options
        data = _as_frame(rows)
    if isinstance(data, pd.DataFrame):
        options = _with_category_orders(data, options)
    return load_grid(data, options), options


def from_open_file(data: Any, options: Options) -> tuple[Source, Options]:
    """Read an open file into an upload. Anything else is returned as it is."""
    if not hasattr(data, "read"):
        return data, options
    try:
        content = data.read()
    except (OSError, ValueError) as error:
        raise InputError(
            f"The open file cannot be read ({error}). Give its path instead."
        ) from None
    name = PurePath(str(getattr(data, "name", "data"))).name
    if isinstance(content, str):
        return Upload("data.txt", content.encode()), replace(options, encoding="utf-8")
    return Upload(name, content), options


def _from_series(series: pd.Series, options: Options) -> tuple[Any, Options]:
    """Counts become a table with a count column, lists become baskets, and the rest one column."""
    if series.name == "proportion":
        raise InputError(
            "Shares do not say how many rows there are. Use value_counts() without normalize."
        )
    by_value = not isinstance(series.index, pd.RangeIndex) and series.index.is_unique
    sizes = series.name is None and all(name is not None for name in series.index.names)
    if by_value and is_integer_dtype(series) and (series.name == "count" or sizes):
        frame = series.index.to_frame(index=False).rename(columns=str)
        lists = frame.shape[1] == 1 and frame.iloc[:, 0].astype(object).map(is_list_like).any()
        name = "count" + "′" * ("count" in frame)
        counted = replace(
            options,
            layout="list" if lists else "table",
            count_column=name,
            id_columns=options.id_columns or (),
        )
        return frame.assign(**{name: series.to_numpy()}), counted
    if series.astype(object).map(is_list_like).any():
        return [
            cell if is_list_like(cell) else [] if pd.isna(cell) else [cell] for cell in series
        ], replace(options, layout="baskets")
    return series.to_frame("value" if series.name is None else series.name), options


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
    if baskets:
        return replace(grid, header=False, baskets=True)
    return replace(grid, header=False, baskets=_distinct_words(cells))


def _distinct_words(rows: Iterable[list[str]]) -> bool:
    """Whether no row repeats a cell, and some cell appears at more than one place."""
    places: dict[str, set[int]] = {}
    for row in rows:
        if len(set(row)) < len(row):
            return False
        for place, cell in enumerate(row):
            places.setdefault(cell, set()).add(place)
    return any(len(found) > 1 for found in places.values())


def _as_frame(rows: Any) -> pd.DataFrame:
    try:
        return pd.DataFrame(rows)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"This does not make a table ({error}). Give a data frame or a list of baskets."
        ) from None


def _with_category_orders(frame: pd.DataFrame, options: Options) -> Options:
    """Take the order of each ordered Categorical, unless the options say what the column is."""
    told = [
        *options.categorical,
        *options.ordered,
        *options.bins,
        *(options.id_columns or ()),
        options.item_column,
        options.count_column,
    ]
    taken = {str(name).lower() for name in told}
    orders = {
        str(name): list(map(str, column.cat.categories))
        for name, column in frame.items()
        if isinstance(column.dtype, pd.CategoricalDtype)
        and column.cat.ordered
        and column.notna().any()
        if str(name).lower() not in taken
    }
    return replace(options, ordered={**orders, **options.ordered})
