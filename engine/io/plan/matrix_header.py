"""Where the header of a matrix or an edge list is. Its names may be numbers, unlike a table's."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Integers
from ...data.matrix import check_shape
from ..formats.grid import Grid
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .edge_names import MAX_EDGE_COLUMNS, heads_edges
from .evidence import are_years
from .outline import MAX_TITLE_ROWS, outline
from .read_plan import ReadPlan
from .table import table_plan


def matrix_table(grid: Grid, options: Options) -> ReadPlan:
    """Begin a plan with the columns of a matrix or an edge list."""
    table = replace(options, layout="table")
    start = 0 if options.item_axis == 0 else options.skip_rows or 0  # turning has skipped them
    rows = start + np.flatnonzero(grid.filled[start:])
    if options.header is None and grid.header is None:
        top = [grid.words.take(grid.row(r)[: MAX_EDGE_COLUMNS + 1]) for r in rows[:MAX_TITLE_ROWS]]
        for i in range(min(len(top) - 1, MAX_TITLE_ROWS if options.skip_rows is None else 1)):
            if heads_edges(top[i], top[:i] + top[i + 1 :]):
                table = replace(table, header=True, skip_rows=int(rows[i]))
                break
    shape = outline(grid, table)
    undecided = not shape.headed and options.header is None and grid.header is None
    if undecided and _numbers_are_names(grid, rows[rows >= shape.first_row]):
        shape = outline(grid, replace(table, header=True))
    if len(shape.names) > MAX_EDGE_COLUMNS and (options.form or grid.form) in (None, "matrix"):
        check_shape(len(rows) - 2 * MAX_TITLE_ROWS, len(shape.names) - 1)
    return table_plan(grid, shape, options, options.roles)


def _numbers_are_names(grid: Grid, rows: Integers) -> bool:
    """Whether the first row's numbers follow a blank corner, or are years, even steps or codes
    beyond all values. Raises a question if they only all differ, where the others repeat."""
    cells = grid.row(rows[0])
    if len(rows) < 2 or len(set(cells.tolist())) < len(cells):
        return False
    if not cells[0] and len(np.unique(grid.column(0, rows))) == len(rows):
        return True
    start = int(np.argmin(np.isnan(grid.words.numbers[cells])))
    first, *below = (grid.words.numbers[grid.row(r)[start:]] for r in rows[:60])
    values, years = np.concatenate(below), are_years(first)
    if len(first) < 2 or np.isnan(first).any():
        return False
    if years and ((values < 1500) | (values > 2200)).mean() > 0.5:
        return True
    stands_out = start or (not (first % 1).any() and np.nanmax(values % 1, initial=0) > 0)
    enough = len(first) > (3 if stands_out else 7) or (years and len(first) > 2)
    if enough and _even(first):
        return not any(map(_even, below))
    if len(first) < 6 or (first % 1).any():
        return False
    variety = [len(np.unique(row)) / max(len(row), 1) for row in below]
    if max(variety) < 1 and start and len(below) > 4 and not (values >= first.min()).any():
        return True
    if max(variety) == 1 or np.mean(variety) > 0.6:
        return False
    raise AmbiguousFileError(
        f"The numbers in row {rows[0] + 1} all differ, unlike those below. Is it the header?",
        Answer("Yes, they name the columns", {"header": True}),
        Answer("No, they are data", {"header": False}),
    )


def _even(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool(len(steps) and steps[0] != 0 and np.allclose(steps, steps[0]))
