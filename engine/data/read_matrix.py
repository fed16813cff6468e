"""From a file to a matrix: a table with labels, or a list of edges."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..errors import InputError, require_choice
from .column import Column
from .grid import Grid
from .matrix import Matrix, check_shape, matrix_of_words
from .outline import outline
from .reading import Options, counted, options_from
from .roles import ID_NAME
from .source import Source, load_grid
from .table import Table, read_table

FORMS = {
    "matrix": "a matrix",
    "edges": "a list of edges",
    "undirected": "a list of undirected edges",
}
END_NAME = re.compile(
    r"source|target|from|to|src|dst|row|col(umn)?|i|j|u|v|node ?_?[12ab]|user(_?id)?|item(_?id)?",
    re.IGNORECASE,
)


def read_matrix(
    path: Source,
    form: str | None = None,
    row_labels: bool | None = None,
    *,
    categorical: bool = False,
    **options: Any,
) -> Matrix:
    """`form` is "matrix", "edges" or "undirected", and `row_labels` says whether a matrix's first
    column holds labels; both are recognised unless given. Options are those of `read_patterns`."""
    choices = options_from(options)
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
    if options.header is None and grid.header is None and _blank_corner(grid):
        options = replace(options, header=True)
    shape = outline(grid, replace(options, layout="table"))
    if len(shape.names) > 3:
        check_shape(int(grid.filled[shape.first_row :].sum()) - 10, len(shape.names) - 1)
    table = read_table(grid, shape, keep_empty=True)
    if form is None:
        form = "edges" if grid.header is not False and _lists_edges(table) else "matrix"
    if form == "matrix":
        matrix = _from_table(grid, table, shape.header_row, row_labels, categorical)
    else:
        matrix = _from_edges(table, form == "undirected", categorical)
    return replace(
        matrix,
        notes=(f"Read as {FORMS[form]}.", *grid.notes, *shape.notes, *table.notes, *matrix.notes),
    )


def _blank_corner(grid: Grid) -> bool:
    """A first row that lacks only its first cell, above a column of labels that all differ."""
    rows = np.flatnonzero(grid.filled)
    if len(rows) < 2 or grid.row(rows[0])[0] or not grid.row(rows[0])[1:].all():
        return False
    return len(set(grid.row(rows[0]).tolist())) == grid.lengths[rows[0]] and len(
        pd.unique(grid.column(0, rows))
    ) == len(rows)


def _lists_edges(table: Table) -> bool:
    if len(table.columns) not in (2, 3):
        return False
    one, other, *_ = table.columns.values()
    if END_NAME.fullmatch(one.name) and END_NAME.fullmatch(other.name):
        return True
    names = all(
        c.words.prose[c.distinct].any() or (c.whole and c.n_values > 4) for c in (one, other)
    )
    pairs = len(pd.unique(one.codes.astype(np.int64) * len(other.distinct) + other.codes))
    shared = len(np.intersect1d(one.distinct, other.distinct)) > 0
    return (
        names
        and pairs >= 0.8 * table.n_rows
        and (len(one.distinct) < 0.9 * table.n_rows or (shared and not one.numbers_rows))
    )


def _holds_labels(first: Column, others: list[Column], table: Table, headed: bool) -> bool:
    if not others:
        return False
    if first.name in table.unnamed or (headed and ID_NAME.fullmatch(first.name)):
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


def _from_table(
    grid: Grid, table: Table, header_row: int | None, row_labels: bool | None, categorical: bool
) -> Matrix:
    first, *others = table.columns.values()
    labelled = (
        _holds_labels(first, others, table, header_row is not None)
        if row_labels is None
        else row_labels
    )
    columns = others if labelled else [first, *others]
    if not columns:
        raise InputError("The file has labels but no values. Check the separator.")
    check_shape(table.n_rows, len(columns))
    rows = pd.Index(
        grid.words.take(first.distinct[first.codes]) if labelled else range(1, table.n_rows + 1)
    )
    codes = np.array([column.distinct[column.codes] for column in columns]).T
    matrix = matrix_of_words(
        codes, grid.words, rows, pd.Index([column.name for column in columns]), categorical
    )
    notes = ["Row labels are in the first column." if labelled else "No row labels."]
    if rows.has_duplicates:
        notes.append(f"Row labels repeat ({rows[rows.duplicated()][0]}); such rows stay apart.")
    return replace(matrix, notes=(*notes, *matrix.notes))


def _from_edges(table: Table, undirected: bool, categorical: bool) -> Matrix:
    """Pairs that are not listed are 0 in a network. They are missing in a list that states zeros
    of its own, or gives values between two kinds of thing, as ratings do."""
    if len(table.columns) < 2:
        raise InputError("An edge list needs two columns. Check the separator.")
    one, other, *rest = table.columns.values()
    for end in (one, other):
        if (blank := end.distinct == 0).any():
            raise end.refuse(blank, ", so that edge has one end only. Fill it in.")
    ends: list[Integers] = [end.distinct[end.codes] for end in (one, other)]
    names = one.words.prose[one.distinct].any() or not ID_NAME.fullmatch(one.name)
    one_mode = undirected or (
        names
        and one.name.lower() not in ("row", "user", "i")
        and len(np.intersect1d(one.distinct, other.distinct)) > 0
    )
    nodes = [
        pd.Index(pd.unique(np.column_stack(ends).ravel() if one_mode else end)) for end in ends
    ]
    check_shape(*map(len, nodes))
    i, j = (index.get_indexer(end) for index, end in zip(nodes, ends, strict=True))
    rows, columns = (pd.Index(one.words.take(index.to_numpy())) for index in nodes)

    given, levels, notes = np.ones(len(i)), (), []
    if rest:
        labels = pd.Index(one.rows + 1), pd.Index([rest[0].name])
        column = matrix_of_words(
            rest[0].distinct[rest[0].codes][:, None], one.words, *labels, categorical
        )
        given, levels = column.values[:, 0], column.levels  # type: ignore[assignment]
        notes.append(f"Values come from {rest[0].name}.")
    absent_is_zero = not rest or (one_mode and not levels and bool((given > 0).all()))
    values = np.full((len(rows), len(columns)), 0.0 if absent_is_zero else np.nan)
    values[i, j] = given
    one_way = one_mode and not np.isin(i * len(rows) + j, (j * len(rows) + i)[i != j]).any()
    if undirected:
        values[j, i] = given
    if (clash := (values[i, j] != given) & ~np.isnan(given)).any():
        at = int(np.argmax(clash))
        raise InputError(
            f"Row {one.rows[at] + 1:,} and a later one give {rows[i[at]]}, {columns[j[at]]}"
            " different values. Keep one of them."
        )
    if repeats := len(i) - len(np.unique(i * len(columns) + j)):
        notes.append(f"{counted(repeats, 'repeated edge')} counted once.")
    notes.append(f"Pairs that are not listed are {'0' if absent_is_zero else 'missing'}.")
    if one_way and not undirected:
        notes.append("No edge has its reverse: if they have no direction, read them as undirected.")
    return Matrix(values, rows, columns, levels, tuple(notes))
