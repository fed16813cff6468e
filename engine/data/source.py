"""The one way in: a path, an upload, a data frame or an array to a grid."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..errors import InputError
from .grid import Grid
from .limits import check_size
from .options import Options
from .packed import mat_grid, parquet_grid, workbook_grid
from .text import text_grid
from .typed import array_grid, frame_grid, npy_grid

LOADERS: dict[str, Callable[[bytes, Options], Grid]] = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls"], workbook_grid),
    **dict.fromkeys([".parquet", ".pq"], parquet_grid),
    ".npy": npy_grid,
    ".mat": mat_grid,
}


@dataclass(frozen=True)
class Upload:
    """A file held in memory.

    Args:
        name: its ending says what format the file has.
        content: the file's bytes.

    Example:
        >>> from posetile.engine import Upload, read_patterns
        >>> read_patterns(Upload("baskets.txt", b"tea,milk\\ntea\\n")).n_rows
        2
    """

    name: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


Source: TypeAlias = str | os.PathLike[str] | Upload | pd.DataFrame | NDArray[Any] | sparse.sparray


def load_grid(source: Source, options: Options) -> Grid:
    if isinstance(source, np.ndarray) or sparse.issparse(source):
        return array_grid(source, options)
    if isinstance(source, pd.DataFrame):
        return _oriented(frame_grid(source), options)
    upload = source if isinstance(source, Upload) else _open(source)
    check_size("bytes", len(upload.content))
    if not upload.content or upload.content.isspace():
        raise InputError("The file is empty. Check that it was saved completely.")
    suffix = upload.suffix
    if suffix not in LOADERS:
        return _oriented(text_grid(upload.content, options), options)
    try:
        grid = LOADERS[suffix](upload.content, options)
    except InputError:
        raise
    except Exception as error:  # four parsers, and each fails on damaged bytes in many ways
        raise InputError(
            f"The file could not be read as {suffix} ({error}). Check that its ending matches "
            "its format, or save it again as CSV."
        ) from error
    return grid if suffix in (".npy", ".mat") else _oriented(grid, options)


def _open(path: object) -> Upload:
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"A {type(path).__name__} cannot be read. Give a path, a data frame, an array or a"
            " list."
        )
    try:
        check_size("bytes", Path(path).stat().st_size)
        return Upload(Path(path).name, Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from None


def _oriented(grid: Grid, options: Options) -> Grid:
    if options.item_axis in (None, 1):
        return grid
    if options.item_axis != 0:
        raise InputError(f"item_axis is {options.item_axis}. A table has axes 0 and 1.")
    return grid.transposed(options.skip_rows or 0).noting("Turned: each row is a variable.")
