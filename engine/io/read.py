"""The ways in: a file or one of Python's objects to patterns, to a matrix, or to its plan."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..data.matrix import Matrix, check_shape
from ..data.patterns import Patterns
from ..errors import InputError
from .build.matrix import build_matrix, matrix_of_values
from .build.patterns import build_patterns
from .column import Column
from .formats.grid import Grid
from .formats.objects import as_grid, is_graph
from .formats.source import Part, load
from .formats.typed import frame_grid
from .formats.words import Words
from .options import Options, options_from
from .plan.edge_names import MAX_EDGE_COLUMNS
from .plan.ends import find_ends
from .plan.matrix import plan_matrix
from .plan.patterns import plan_patterns
from .plan.read_plan import ReadPlan
from .plan.types import typed_values


def read_patterns(
    path: Any, columns: Iterable[object] | None = None, top: int | None = None, **options: Any
) -> Patterns:
    """Read rows of data as counted patterns, recognising the layout.

    Args:
        path: a file's path, an open file, a data frame, an array, a list of baskets, a Series of
            lists, or the result of `value_counts()`.
        columns: the columns or items to keep.
        top: how many of the most frequent items to keep.
        **options: overrides such as `layout` or `bins`, which docs/files.md lists.

    Returns:
        The patterns. Their `describe()` says what was assumed.

    Raises:
        AmbiguousFileError: if the file can be read in several ways. It gives the options of each.

    Example:
        >>> from posetile.engine import read_patterns
        >>> read_patterns([["milk", "bread"], ["milk"], ["bread", "milk"]])
        Patterns(3 rows, 2 items, 2 distinct)
    """
    patterns = build_patterns(read_plan(path, **options))
    if columns is not None:
        patterns = patterns.select(columns)
    return patterns if top is None else patterns.top(top)


def read_plan(path: Any, **options: Any) -> ReadPlan:
    """Say how `read_patterns` would read some data, and why.

    Args:
        path: anything that `read_patterns` takes.
        **options: as for `read_patterns`.

    Returns:
        The plan. Its `table` has each column's role and type, with the evidence.

    Example:
        >>> from posetile.engine import Upload, read_plan
        >>> read_plan(Upload("pets.csv", b"pet,n\\ncat,12\\ndog,30\\n")).table.role.tolist()
        ['variable', 'count']
    """
    choices = options_from(options)
    return plan_patterns(patterns_source(path, choices), choices)


def read_matrix(
    path: Any,
    form: str | None = None,
    row_labels: bool | None = None,
    *,
    categorical: bool = False,
    **options: Any,
) -> Matrix:
    """Read a matrix, or a list of edges as one.

    Args:
        path: a file's path, an open file, a data frame, an array, nested lists or a NetworkX graph.
        form: "matrix", "edges", "directed", "undirected" or "two-mode". None recognises it.
        row_labels: whether a matrix's first column holds labels. None recognises it.
        categorical: whether numbers are codes for categories.
        **options: overrides such as `separator` or `unlisted`, which docs/files.md lists.

    Returns:
        The matrix, with its labels and with notes on what was assumed.

    Raises:
        AmbiguousFileError: if the file can be read in several ways. It gives the options of each.

    Example:
        >>> import networkx as nx
        >>> from posetile.engine import read_matrix
        >>> read_matrix(nx.florentine_families_graph()).values.shape
        (15, 15)
    """
    choices = options_from(options | {"form": form, "row_labels": row_labels})
    labelled = isinstance(path, pd.DataFrame) and not isinstance(path.index, pd.RangeIndex)
    if labelled and not form and not _lists_edges(path):
        return _of_array(path, categorical, choices)
    source = matrix_source(path, choices, categorical)
    if isinstance(source, Matrix):
        return source
    return build_matrix(plan_matrix(source, choices, categorical))


def patterns_source(data: Any, options: Options) -> Grid:
    """Parse data for `plan_patterns`. Only `options.of_format()` has any bearing on it."""
    return as_grid(load(data, options), options)


def matrix_source(data: Any, options: Options, categorical: bool = False) -> Grid | Matrix:
    """Parse data for `plan_matrix`, or return its matrix where the format leaves nothing open."""
    inner = data = load(data, options)
    while isinstance(inner, Part):
        inner = inner.data
    if isinstance(inner, Matrix):
        return inner
    if sparse.issparse(inner) and inner.ndim == 2:
        cells = inner.T if options.item_axis == 0 else inner
        rows, columns = (pd.RangeIndex(1, n + 1) for n in cells.shape)
        return Matrix.of_sparse(cells, rows, columns, ("Read as a sparse matrix.",))
    if is_graph(inner):
        return _of_graph(inner)
    if isinstance(inner, list | tuple) and not any(isinstance(row, dict) for row in inner):
        return _of_array(inner, categorical, options)
    # An array is never turned unasked.
    return as_grid(data, replace(options, item_axis=1) if options.item_axis is None else options)


def as_patterns(data: Any) -> Patterns:
    """Return patterns as they are, and read anything else with the default options."""
    return data if isinstance(data, Patterns) else read_patterns(data)


def as_matrix(data: Any, categorical: bool = False) -> Matrix:
    """Make a matrix of an array, a sparse array, a graph, or a data frame of cells or of edges."""
    if isinstance(data, Matrix) or is_graph(data) or _lists_edges(data):
        return read_matrix(data, categorical=categorical)
    if sparse.issparse(data) and data.ndim == 2:
        return Matrix.of_sparse(data, *map(pd.RangeIndex, data.shape))
    return _of_array(data, categorical, Options())


def _lists_edges(data: Any) -> bool:
    """Whether it is a data frame of edges. Its index is then row numbers, in any order."""
    narrow = isinstance(data, pd.DataFrame) and len(data) and 2 <= data.shape[1] <= MAX_EDGE_COLUMNS
    if not narrow or data.index.dtype.kind not in "iu":
        return False
    options = Options(row_labels=all(dtype.kind in "biuf" for dtype in data.dtypes))
    return bool(find_ends(frame_grid(data), options).having("source"))


def _of_array(data: Any, categorical: bool, options: Options) -> Matrix:
    """Take every cell for a value, and a data frame's index and columns for the labels."""
    try:
        array = data if isinstance(data, pd.DataFrame) else np.asanyarray(data)
    except ValueError:
        raise InputError("The rows differ in length. Fill the gaps with NaN.") from None
    if array.ndim != 2:
        raise InputError(
            f"A matrix has 2 dimensions, not {array.ndim}. Give an array or a data frame; read"
            " files with read_matrix."
        )
    check_shape(*array.shape)
    frame = pd.DataFrame(array, copy=False)
    notes = ["Read as a matrix."]
    if all(dtype.kind in "biuf" for dtype in frame.dtypes) and not options.missing_values:
        numbers = frame.to_numpy(np.float64, na_value=np.nan)
        return Matrix(numbers, frame.index, frame.columns, notes=tuple(notes))
    codes, texts = pd.factorize(frame.to_numpy(object).ravel())
    words, recode = Words.clean(pa.array([*map(str, texts), ""], pa.large_string()))
    cells = Column.of("the matrix", recode[codes], np.empty(0, int), words)
    values = typed_values(cells, options, categorical, notes)
    matrix = matrix_of_values(values, frame.index, frame.columns, options)
    return replace(matrix, notes=(*notes, *matrix.notes))


def _of_graph(graph: Any) -> Matrix:
    import networkx as nx

    nodes = pd.Index(list(graph), tupleize_cols=False)
    try:
        cells = nx.to_scipy_sparse_array(graph, dtype=float)
    except (TypeError, ValueError, nx.NetworkXError):
        raise InputError("The graph is empty, or a weight is no number. Correct it.") from None
    kind = "a directed" if graph.is_directed() else "an undirected"
    return Matrix.of_sparse(cells, nodes, nodes, (f"Read as {kind} network.",))
