"""From a file to a matrix: a table with labels, or a list of edges."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..english import listed
from ..errors import InputError, require_choice
from .as_matrix import as_matrix, is_graph, matrix_of_words
from .column import Column
from .edge_names import are_members, are_words
from .edges import MAX_COLUMNS, EdgeList, matrix_of_edges
from .graph_text import plain_graph
from .grid import Grid
from .matrix import Matrix, check_shape
from .matrix_header import are_years, matrix_outline
from .objects import from_open_file
from .options import Options, options_from
from .outline import Outline
from .reading import ReadWarning
from .roles import ID_NAME
from .source import load_grid
from .table import TOTAL, Table, read_table
from .words import NUMBER

FORMS = {
    "matrix": "a matrix",
    "edges": "a list of edges",
    "directed": "a list of directed edges",
    "undirected": "a list of undirected edges",
    "two-mode": "a list of two-mode edges",
}
PERIOD_NAME = re.compile(r"year|yr|quarter|month|week|day|date|time|period|年度?", re.IGNORECASE)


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
        **options: those of `read_patterns` that concern the file, such as `separator`.

    Returns:
        The matrix, with its labels and with notes on what was assumed.

    Example:
        >>> import networkx as nx
        >>> from posetile.engine import read_matrix
        >>> read_matrix(nx.florentine_families_graph()).values.shape
        (15, 15)
    """
    choices = options_from(options)
    path, choices = from_open_file(path, choices)
    if isinstance(path, list | tuple) or is_graph(path):
        return as_matrix(path, categorical)
    if isinstance(path, pd.DataFrame) and not isinstance(path.index, pd.RangeIndex) and not form:
        return as_matrix(path, categorical)  # its index holds the labels
    return interpret_matrix(
        load_grid(path, for_matrix(choices)), choices, form, row_labels, categorical
    )


def for_matrix(options: Options) -> Options:
    """An array is never turned unasked."""
    return replace(options, item_axis=1) if options.item_axis is None else options


def interpret_matrix(
    grid: Grid, options: Options, form: str | None, row_labels: bool | None, categorical: bool
) -> Matrix:
    require_choice("form", form, (None, *FORMS))
    if grid.baskets:  # a sparse 0/1 array, whose codes are its column numbers from 1
        check_shape(len(grid), len(grid.words) - 1)
        values = np.zeros((len(grid), len(grid.words)))
        values[np.repeat(np.arange(len(grid)), grid.lengths), grid.codes] = 1
        return Matrix(
            values[:, 1:],
            pd.RangeIndex(1, len(grid) + 1),
            pd.RangeIndex(1, len(grid.words)),
            notes=grid.notes,
        )
    grid, implied = plain_graph(grid)
    if implied:
        form = implied if form in (None, "edges") else form
        options = replace(options, header=bool(options.header))
    shape, table = _read(grid, options)
    edges = _edges(grid, shape, table, form, row_labels)
    doubt: tuple[str, ...] = ()
    if edges and edges.headed and options.header is None and grid.header is None:
        if _header_is_edge(edges):
            shape, table = _read(grid, replace(options, header=False))
            edges = EdgeList.of(list(table.columns.values()), indexed=False, headed=False)
        elif not edges.named and not edges.rest:
            doubt = (
                ReadWarning(
                    f"If {edges.one.name}, {edges.other.name} is an edge, turn the header off."
                ),
            )
    if edges:
        matrix = matrix_of_edges(
            edges, form or "edges", form is not None, categorical, options.match_case
        )
    else:
        matrix = _without_margins(_from_table(grid, table, shape, row_labels, categorical))
    opening = f"Read as {FORMS[form or ('edges' if edges else 'matrix')]}."
    return replace(
        matrix, notes=(opening, *grid.notes, *shape.notes, *doubt, *table.notes, *matrix.notes)
    )


def _without_margins(matrix: Matrix) -> Matrix:
    """A last row or column that is called a total, and holds the sums of the others."""
    for axis in (0, 1):
        values, labels = np.moveaxis(matrix.values, axis, 0), (matrix.rows, matrix.columns)[axis]
        named = len(labels) > 1 and (labels[-1] == "All" or TOTAL.fullmatch(str(labels[-1])))
        if named and np.allclose(np.nansum(values[:-1], axis=0), values[-1]):
            notes = (*matrix.notes, f"Left out {labels[-1]}, which holds sums.")
            rows, columns = (
                matrix.rows[: -1 if axis == 0 else None],
                matrix.columns[: -1 if axis else None],
            )
            matrix = Matrix(np.moveaxis(values[:-1], 0, axis), rows, columns, matrix.levels, notes)
    return matrix


def _read(grid: Grid, options: Options) -> tuple[Outline, Table]:
    shape = matrix_outline(grid, options)
    if len(shape.names) > MAX_COLUMNS:  # a narrower table may be a long list of edges
        check_shape(int(grid.filled[shape.first_row :].sum()) - 10, len(shape.names) - 1)
    return shape, read_table(grid, shape, keep_empty=True)


def _index_first(grid: Grid, shape: Outline, table: Table) -> tuple[list[Column], list[Column]]:
    """A Parquet file's stored index, which pandas puts last, and the other columns."""
    stored = {shape.names[j] for j in grid.index}
    columns = table.columns.values()
    return [c for c in columns if c.name in stored], [c for c in columns if c.name not in stored]


def _edges(
    grid: Grid, shape: Outline, table: Table, form: str | None, row_labels: bool | None
) -> EdgeList | None:
    index, others = _index_first(grid, shape, table)
    columns = [*index, *others]
    if form == "matrix" or (form is None and (grid.header is False or len(columns) < 2)):
        return None
    indexed = len(index) == 1 or columns[0].name in table.unnamed
    indexed |= columns[0].name.lower().startswith("unnamed:")
    edges = EdgeList.of(columns, indexed, shape.header_row is not None)
    return edges if form or edges.named or (not row_labels and edges.likely) else None


def _header_is_edge(edges: EdgeList) -> bool:
    """Its names are among the nodes, or it has a number where the values' name should be."""
    one, other, words = edges.one, edges.other, edges.one.words
    names = [one.name, other.name]
    if edges.index or (edges.named and are_words(names)):
        return False
    if all(name == str(j) for j, name in enumerate([*names, *(c.name for c in edges.rest)])):
        return not words.prose[one.distinct].any()  # pandas names columns 0, 1, 2
    if edges.rest and edges.rest[0].fits(edges.rest[0].numbers):
        if not re.fullmatch(NUMBER, edges.rest[0].name):
            return False
        if words.prose[one.distinct].any():
            return True
    return are_members(names, words.take(np.union1d(one.distinct, other.distinct)))


def _holds_labels(first: Column, others: list[Column], table: Table, headed: bool) -> bool:
    if not others:
        return False
    if first.name in table.unnamed or (headed and ID_NAME.fullmatch(first.name)):
        return True
    if headed and PERIOD_NAME.fullmatch(first.name) and len(first.distinct) == table.n_rows:
        return True
    if are_years(first.numbers[first.codes]) and not (np.abs(others[0].numbers) >= 1500).any():
        return True
    prose = first.words.prose
    if (
        prose[first.distinct].any()
        and np.isnan(first.numbers).mean() > 0.5
        and first.uses[prose[first.distinct]].sum() > table.n_rows / 4
    ):
        elsewhere = np.concatenate([column.distinct for column in others[:50]])
        return bool(np.isin(first.distinct[prose[first.distinct]], elsewhere).mean() < 0.5)
    all_differ = len(first.distinct) == table.n_rows > 2 and first.whole
    rising = all_differ and bool((np.diff(first.numbers) > 0).all())
    return rising and (table.n_rows >= 8 or (headed and first.numbers_rows))


def _text_among_numbers(columns: list[Column]) -> list[Column]:
    """Names or remarks: columns with nothing but words, where most have nothing but numbers."""
    texts = [
        c
        for c in columns
        if c.n_values and c.words.prose[c.distinct[~c.missing]].all() and np.isnan(c.numbers).all()
    ]
    numeric = texts and sum(c.n_values > 0 and (c.binary or c.fits(c.numbers)) for c in columns)
    return texts if numeric and numeric >= 2 * len(texts) else []


def _from_table(
    grid: Grid, table: Table, shape: Outline, row_labels: bool | None, categorical: bool
) -> Matrix:
    (labels, columns), asked = _index_first(grid, shape, table), row_labels
    if labels:  # never data, even where labels are not wanted
        notes = [f"The stored index ({listed([c.name for c in labels])}) is not data."]
    else:
        first, *others = columns
        if row_labels is None:
            row_labels = _holds_labels(first, others, table, shape.header_row is not None)
        labels, columns = ([first], others) if row_labels else ([], columns)
        notes = ["Row labels are in the first column." if labels else "No row labels."]
    if texts_apart := [] if categorical else _text_among_numbers(columns):
        columns = [c for c in columns if c not in texts_apart]
        naming = next((c for c in texts_apart if len(c.distinct) == table.n_rows), None)
        if naming and not labels and asked is None:
            labels, row_labels, notes = [naming], True, [f"Row labels are in {naming.name}."]
        if unused := [c.name for c in texts_apart if c not in labels]:
            notes.append(
                ReadWarning(f"Left out, being text beside columns of numbers: {listed(unused)}.")
            )
    if not columns:
        raise InputError("The file has labels but no values. Check the separator.")
    check_shape(table.n_rows, len(columns))
    texts = [grid.words.take(c.distinct[c.codes]) for c in labels if row_labels is not False]
    rows = pd.Index(
        [", ".join(row) for row in zip(*texts, strict=True)] or range(1, table.n_rows + 1)
    )
    codes = np.array([column.distinct[column.codes] for column in columns]).T
    matrix = matrix_of_words(
        codes, grid.words, rows, pd.Index([column.name for column in columns]), categorical
    )
    if rows.has_duplicates:
        notes.append(f"Row labels repeat ({rows[rows.duplicated()][0]}); such rows stay apart.")
    return replace(matrix, notes=(*notes, *matrix.notes))
