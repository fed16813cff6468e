"""The columns of a grid, less the rows that are not data."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Integers
from ...data.limits import check_size
from ...english import counted, listed, shortened
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..formats.words import BLANK
from .outline import Outline, holds_units

TOTAL = re.compile(r"(grand )?totals?:?|sum|合計|総計|計", re.IGNORECASE)
MAX_HEADER_ROWS, MAX_FOOTER_ROWS = 4, 10


@dataclass(frozen=True, eq=False)
class Table:
    """The columns that hold anything, by name."""

    outline: Outline
    columns: dict[str, Column]
    n_rows: int
    notes: tuple[str, ...]

    @property
    def headed(self) -> bool:
        return self.outline.header_row is not None


def read_table(grid: Grid, outline: Outline, keep_empty: bool = False) -> Table:
    """Take the columns out of a grid. Those with no value are left out, unless `keep_empty`."""
    width = len(outline.names)
    check_size("items", width)
    rows = np.arange(outline.first_row, len(grid))
    notes: list[str] = []
    if grid.header is None:
        rows = _below_header(grid, outline, rows[grid.filled[rows]], notes)
        rows = _above_footer(grid, width, rows, notes)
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
    if not any(column.n_values for column in columns):
        raise InputError("Every cell below the header is empty or missing. Check the file.")
    empty = [c.name for c in columns if not c.n_values and c.name not in outline.unnamed]
    if empty and not keep_empty:
        notes.append(f"Left out, being empty: {listed(empty)}.")
    wanted = set(empty) if keep_empty and outline.header_row is not None else set()
    filled = {c.name: c for c in columns if c.n_values or c.name in wanted}
    return Table(outline, filled, len(rows), tuple(notes))


def _below_header(grid: Grid, outline: Outline, rows: Integers, notes: list[str]) -> Integers:
    """Drop repeats of the header, and its further rows, such as units or the questions in full."""
    if outline.header_row is None or len(rows) < 2:
        return rows
    repeats = _equal_to(grid, rows, grid.row(outline.header_row))
    if 0 < repeats.sum() < len(rows) and grid.words.prose[grid.row(outline.header_row)].any():
        rows = rows[~repeats]
        notes.append(f"Skipped {counted(int(repeats.sum()), 'repeat')} of the header.")
    n = _further_header_rows(grid, rows, min(len(outline.names), 200))
    if len(rows) > 1 and holds_units(grid, rows[0]) and not holds_units(grid, rows[1]):
        n = max(n, 1)
    if n:
        notes.append(f"Skipped {counted(n, 'further row')} of the header, from row {rows[0] + 1}.")
    return rows[n:]


def _further_header_rows(grid: Grid, rows: Integers, width: int) -> int:
    """Count the first rows that have a text of their own in every column of numbers or of a few
    categories, where at least two columns are such."""
    words = grid.words
    if len(rows) < 20 or not words.prose[grid.row(rows[0])].any():
        return 0
    top = grid.columns(rows[:MAX_HEADER_ROWS], width)
    later = rows[MAX_HEADER_ROWS :: len(rows) // 300 + 1]
    strange = []
    for j, first in enumerate(top):
        cells = grid.column(j, later)
        known = np.unique(cells[~words.missing[cells]])
        if len(known) and (words.numerals[known].all() or 8 * len(known) <= len(cells)):
            strange.append(words.prose[first] & ~np.isin(first, known))
            if not strange[-1][0]:
                return 0
    return int(np.cumprod(np.all(strange, axis=0)).sum()) if len(strange) > 1 else 0


def _above_footer(grid: Grid, width: int, rows: Integers, notes: list[str]) -> Integers:
    """Drop the totals and footnotes at the end."""
    for _ in range(min(MAX_FOOTER_ROWS, len(rows) - 1)):
        cells = grid.row(rows[-1])
        used = np.flatnonzero(cells != BLANK)
        label = cells[used[0]]
        text, named = grid.words[label], grid.words.prose[label]
        remark = len(used) == 1 and named and (text.startswith("# ") or (" " in text and width > 2))
        total = TOTAL.fullmatch(text) or ((named or used[0]) and _holds_sums(grid, rows))
        if not (remark or total) or (named and (grid.column(used[0], rows[:-1]) == label).any()):
            break
        notes.append(f"Skipped row {rows[-1] + 1:,} below the data (“{shortened(text)}”).")
        rows = rows[:-1]
    return rows


def _holds_sums(grid: Grid, rows: Integers) -> bool:
    """Whether the last row's numbers are the sums of their columns, and not by chance."""
    numbers = grid.words.numbers
    last = numbers[grid.row(rows[-1])]
    summed = np.flatnonzero(~np.isnan(last))[:50]
    telling = len(rows) > 3 and np.abs(last[summed]).sum() >= 5 * (1 + (len(summed) == 1))
    return bool(telling) and all(
        np.isclose(np.nansum(numbers[grid.column(j, rows[:-1])]), last[j]) for j in summed
    )


def sums_of_others(columns: list[Column]) -> bool:
    """Whether the last column holds the sums of the others, and not by chance."""
    *others, last = columns
    telling = (
        TOTAL.fullmatch(last.name)
        or last.name == "All"
        or (len(last.codes) > 3 and last.n_values > 2)
    )
    if len(others) < 2 or not telling or not last.numeric:
        return False
    if not np.isclose(np.nansum([column.numbers[0] for column in others]), last.numbers[0]):
        return False  # the first row nearly always settles it
    sums = sum(np.nan_to_num(column.numbers)[column.codes] for column in others)
    return np.allclose(sums, np.nan_to_num(last.numbers)[last.codes])


def _equal_to(grid: Grid, rows: Integers, cells: Integers) -> Flags:
    equal = np.ones(len(rows), bool)
    for j, code in enumerate(cells):
        equal[equal] = grid.column(j, rows[equal]) == code
        if not equal.any():
            break
    return equal
