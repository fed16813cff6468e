"""Where the header of a matrix or an edge list is. Its names may be numbers, unlike a table's."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from ...arrays import Floats
from ..formats.grid import Grid
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .edge_names import VALUE_NAME, are_members, are_words, name_network, name_two_kinds
from .evidence import are_years
from .outline import MAX_TITLE_ROWS, Outline, outline

MAX_EDGE_COLUMNS = 12  # a wider table is a matrix, whatever its first columns are called


def matrix_outline(grid: Grid, options: Options) -> Outline:
    """Find the titles and the header."""
    options = replace(options, layout="table")
    if options.header is not None or grid.header is not None:
        return outline(grid, options)
    start = options.skip_rows or 0
    rows = (start + np.flatnonzero(grid.filled[start:]))[: 3 * MAX_TITLE_ROWS].tolist()
    top = [grid.words.take(grid.row(r)[: MAX_EDGE_COLUMNS + 1]) for r in rows]
    for i in range(min(len(top) - 1, MAX_TITLE_ROWS if options.skip_rows is None else 1)):
        if _names_ends(top[i], top[:i], top[i + 1 :]):
            return outline(grid, replace(options, header=True, skip_rows=rows[i]))
    if _blank_corner(grid):
        return outline(grid, replace(options, header=True))
    shape = outline(grid, options)
    below = [r for r in rows if r >= shape.first_row]
    if shape.header_row is not None or len(below) < 2 or not _numbers_are_names(grid, below):
        return shape
    return outline(grid, replace(options, header=True))


def _names_ends(row: list[str], above: list[list[str]], below: list[list[str]]) -> bool:
    """Whether a row heads a list of edges. lower,upper does, but node1,node2 may be an edge."""
    if not len(below[0]) - 1 <= len(row) <= min(len(below[0]), MAX_EDGE_COLUMNS) or "#" in row[0]:
        return False
    nodes = [cell for cells in above + below for cell in cells]
    if len(row) == 3 and VALUE_NAME.fullmatch(row[2]) and row[2] not in nodes:
        return all(re.match(r"[-.\d]|$", cells[-1]) for cells in below)
    return any(
        (name_network(*names) or name_two_kinds(*names))
        and (are_words(names) or not are_members(names, nodes))
        for names in combinations(row, 2)
    )


def _blank_corner(grid: Grid) -> bool:
    """Whether the first row lacks only its first cell, above a column of labels that all differ."""
    rows = np.flatnonzero(grid.filled)
    if len(rows) < 2 or grid.row(rows[0])[0] or not grid.row(rows[0])[1:].all():
        return False
    names_differ = len(set(grid.row(rows[0]).tolist())) == grid.lengths[rows[0]]
    return bool(names_differ and len(pd.unique(grid.column(0, rows))) == len(rows))


def _numbers_are_names(grid: Grid, rows: list[int]) -> bool:
    """Whether the first row's numbers are unlike the other rows': years, even steps, or codes
    beyond all values. Raises a question if they only all differ, where the others repeat."""
    start = int(np.argmin(np.isnan(grid.words.numbers[grid.row(rows[0])])))
    first, *below = (grid.words.numbers[grid.row(r)[start:]] for r in rows)
    values = np.concatenate(below)
    if len(first) < 2 or len(np.unique(first)) < len(first) or np.isnan(first).any():
        return False
    if are_years(first) and ((values < 1500) | (values > 2200)).mean() > 0.5:
        return True
    if len(first) > (3 if start else 2 if are_years(first) else 7) and _even(first):
        return not any(map(_even, below))
    if len(first) < 6 or (first % 1).any() or any(len(np.unique(r)) == len(r) for r in below):
        return False
    if start and len(below) > 4 and not (values >= first.min()).any():
        return True
    if np.mean([len(np.unique(row)) for row in below]) > 0.6 * len(first):
        return False
    raise AmbiguousFileError(
        f"The numbers in row {rows[0] + 1} all differ, unlike those below. Is it the header?",
        Answer("Yes, they name the columns", {"header": True}),
        Answer("No, they are data", {"header": False}),
    )


def _even(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool(len(steps) and steps[0] != 0 and np.allclose(steps, steps[0]))
