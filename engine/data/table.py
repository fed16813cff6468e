"""The columns of a grid, less the rows that are not data."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Integers
from ..english import counted, listed, shortened
from ..errors import InputError
from .column import Column
from .grid import Grid
from .limits import check_size
from .outline import Outline, holds_units
from .words import BLANK

TOTAL = re.compile(r"(grand )?totals?:?|sum|合計|総計|計", re.IGNORECASE)
MAX_FOOTER_ROWS = 10


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    unnamed: frozenset[str]
    n_rows: int
    notes: tuple[str, ...]


def read_table(grid: Grid, outline: Outline, keep_empty: bool = False) -> Table:
    """Named columns with no value are left out, unless `keep_empty`."""
    width = len(outline.names)
    check_size("items", width)
    rows = np.arange(outline.first_row, len(grid))
    notes: list[str] = []
    if grid.header is None:
        rows, notes = _data_rows(grid, outline, rows[grid.filled[rows]])
    if not len(rows):
        raise InputError("The file has a header but no rows of data. Check how it was saved.")
    for r in rows[grid.lengths[rows] > width].tolist():
        if grid.row(r)[width:].any():
            raise InputError(
                f"Row {r + 1:,} has {grid.lengths[r]:,} cells, but the table has {width:,} columns."
                " Quote values that hold the separator, or set the layout to baskets."
            )
    columns = [
        Column.of(name, cells, rows, grid.words)
        for name, cells in zip(outline.names, grid.columns(rows, width), strict=True)
    ]
    empty = [c.name for c in columns if not c.n_values and c.name not in outline.unnamed]
    if empty and not keep_empty:
        notes.append(f"Left out, being empty: {listed(empty)}.")
    wanted = set(empty) if keep_empty and outline.header_row is not None else set()
    filled = {c.name: c for c in columns if c.n_values or c.name in wanted}
    if not any(column.n_values for column in columns):
        raise InputError("Every cell below the header is empty or missing. Check the file.")
    return Table(filled, outline.unnamed, len(rows), tuple(notes))


def _data_rows(grid: Grid, outline: Outline, rows: Integers) -> tuple[Integers, list[str]]:
    """Drop repeated headers, a units row, and totals and footnotes at the end."""
    notes = []
    if outline.header_row is not None and len(rows) > 1:
        repeats = _equal_to(grid, rows, grid.row(outline.header_row))
        if 0 < repeats.sum() < len(rows) and grid.words.prose[grid.row(outline.header_row)].any():
            rows = rows[~repeats]
            notes.append(f"Skipped {counted(int(repeats.sum()), 'repeat')} of the header.")
        if len(rows) > 1 and holds_units(grid, rows[0]) and not holds_units(grid, rows[1]):
            notes.append(f"Skipped row {rows[0] + 1}, which holds units or a rule.")
            rows = rows[1:]
    for _ in range(min(MAX_FOOTER_ROWS, len(rows) - 1)):
        cells = grid.row(rows[-1])
        used = np.flatnonzero(cells != BLANK)
        text = grid.words[cells[used[0]]]
        remark = (
            len(used) == 1
            and grid.words.prose[cells[used[0]]]
            and (text.startswith("# ") or (" " in text and len(outline.names) > 2))
        )
        is_total = TOTAL.fullmatch(text) is not None
        if not (remark or is_total) or (grid.column(used[0], rows[:-1]) == cells[used[0]]).any():
            break
        notes.append(f"Skipped row {rows[-1] + 1:,} below the data (“{shortened(text)}”).")
        rows = rows[:-1]
    return rows, notes


def _equal_to(grid: Grid, rows: Integers, cells: Integers) -> Flags:
    equal = np.ones(len(rows), bool)
    for j, code in enumerate(cells):
        equal[equal] = grid.column(j, rows[equal]) == code
        if not equal.any():
            break
    return equal
