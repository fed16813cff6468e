"""A matrix of Python's objects, or of a table's words."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..arrays import Integers
from ..errors import InputError
from .column import Column
from .matrix import Matrix, check_shape
from .words import BLANK, Words, merge_spellings

MARKS = {"x", "✓", "✔", "●"}


def is_graph(data: object) -> bool:
    """Whether it is a NetworkX graph. That library is slow to import, so it is not asked."""
    return hasattr(data, "adj") and hasattr(data, "is_directed")


def as_matrix(data: Any, categorical: bool = False) -> Matrix:
    """Make a matrix of an array, a sparse array, a data frame, or a graph's weighted edges."""
    if isinstance(data, Matrix):
        return data
    if is_graph(data):
        return _of_graph(data)
    try:
        array = (
            data if isinstance(data, pd.DataFrame) or sparse.issparse(data) else np.asanyarray(data)
        )
    except ValueError:
        raise InputError("The rows differ in length. Fill the gaps with NaN.") from None
    if array.ndim != 2:
        raise InputError(
            f"A matrix has 2 dimensions, not {array.ndim}. Give an array or a data frame; read"
            " files with read_matrix."
        )
    check_shape(*array.shape)
    frame = pd.DataFrame(array.toarray() if sparse.issparse(array) else array, copy=False)
    if all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return Matrix(frame.to_numpy(np.float64, na_value=np.nan), frame.index, frame.columns)
    codes, texts = pd.factorize(frame.to_numpy(object).ravel())
    words, recode = Words.clean(pa.array([*map(str, texts), ""], pa.large_string()))
    return matrix_of_words(
        recode[codes].reshape(frame.shape), words, frame.index, frame.columns, categorical
    )


def _of_graph(graph: Any) -> Matrix:
    import networkx as nx

    check_shape(len(graph), len(graph))
    nodes = pd.Index(list(graph), tupleize_cols=False)
    try:
        return Matrix(nx.to_numpy_array(graph), nodes, nodes)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(
            "The graph's weights are not all numbers. Correct or remove them."
        ) from None


def _only_ticks(cells: Column) -> bool:
    """x and y are each a tick, but together they are two categories."""
    known = cells.distinct[~cells.missing]
    if not len(known) or BLANK not in cells.distinct or not cells.words.ticks[known].all():
        return False
    spellings = {text.lower().removesuffix(".0") for text in cells.words.take(known)}
    return len(spellings) == 1 or spellings <= MARKS


def matrix_of_words(
    codes: Integers,
    words: Words,
    rows: pd.Index,
    columns: pd.Index,
    categorical: bool = False,
    ticks: bool = True,
) -> Matrix:
    """Numbers, yes/no, or else categories. A little text among numbers is taken for a slip.
    With `ticks`, blanks are 0 where every value is a tick."""
    cells = Column.of("", codes.ravel(), np.empty(0, int), words)
    known, local = ~cells.missing, cells.codes.reshape(codes.shape)
    if ticks and not categorical and _only_ticks(cells):
        ticked = np.where(known, 1.0, np.where(cells.distinct == BLANK, 0.0, np.nan))
        note = "Every value is a tick, so ticks are 1 and blanks are 0. Write NA for missing."
        return Matrix(ticked[local], rows, columns, notes=(note,))
    for values in (cells.numbers, cells.truths):
        if cells.fits(values):
            return Matrix(values[local], rows, columns)
    if known.sum() > 100_000:  # far too many for categories, so only the text need be named
        known &= np.isnan(cells.numbers)
    levels, place, notes = merge_spellings(
        words.take(cells.distinct[known]), cells.uses[known], False
    )
    values = np.full(len(known), np.nan)
    values[known] = place
    matrix = Matrix(values[local], rows, columns, tuple(levels), tuple(notes))
    stray = np.isnan(cells.numbers) & np.isnan(cells.truths) & ~cells.missing
    mostly_numbers = cells.uses[stray].sum() < cells.uses[np.isfinite(cells.numbers)].sum()
    few = cells.uses[stray].sum() <= max(1, 0.02 * cells.uses[~cells.missing].sum())
    if (
        stray.any()
        and (mostly_numbers or (few and np.isfinite(cells.truths).any()))
        and not categorical
    ):
        raise matrix.refuse(
            stray[local],
            "among numbers or yes/no values. Correct it, leave it empty, or choose the categorical"
            " likelihood.",
        )
    return matrix
