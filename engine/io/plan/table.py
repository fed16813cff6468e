"""The columns of a grid, less the rows that are not data."""

import re
from collections.abc import Mapping

import numpy as np

from ...arrays import Integers
from ...data.limits import check_size
from ...english import shortened
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import Options
from .evidence import TOTAL
from .outline import Outline, holds_units
from .read_plan import ReadPlan

MAX_HEADER_ROWS, MAX_FOOTER_ROWS = 4, 10
REMARK = re.compile(r"# .*|\(\d+ .+\)")  # a database ends with (272 rows)


def table_plan(grid: Grid, shape: Outline, options: Options, told: Mapping[str, str]) -> ReadPlan:
    """Begin a plan with a table's columns, and the roles that the user gave them."""
    check_size("items", width := len(shape.names))
    plan = ReadPlan(grid, shape, options, np.arange(shape.first_row, len(grid)))
    if grid.header is None:
        plan.rows = plan.rows[grid.filled[plan.rows]]
        _skip_other_rows(plan)
    if not len(rows := plan.rows):
        raise InputError("The file has a header but no rows of data. Check how it was saved.")
    for r in rows[grid.lengths[rows] > width].tolist():
        if grid.row(r)[width:].any():
            raise InputError(
                f"Row {r + 1:,} has {grid.lengths[r]:,} cells, but the table has {width:,} columns."
                " Quote values that hold the separator, or set the layout to baskets."
            )
    cells = zip(shape.names, grid.columns(rows, width), strict=True)
    columns = [Column.of(name, codes, rows, grid.words) for name, codes in cells]
    if not any(column.n_values for column in columns):
        raise InputError("Every cell below the header is empty or missing. Check the file.")
    named = {*shape.names} - shape.unnamed if shape.headed else ()
    plan.columns = {c.name: c for c in columns if c.n_values or c.name in named}
    plan.take_told_roles(told)
    return plan


def _skip_other_rows(plan: ReadPlan) -> None:
    """Skip repeats of the header, its further rows, and the totals and footnotes at the end."""
    grid, rows = plan.grid, plan.rows
    if plan.outline.headed and len(rows) > 1:
        header, repeats = grid.row(plan.outline.first_row - 1), rows
        for j, code in enumerate(header):
            repeats = repeats[grid.column(j, repeats) == code] if len(repeats) else repeats
        if len(repeats) < len(rows) and grid.words.prose[header].any():
            rows = _skip(plan, repeats, "a repeat of the header")
        n = next(n for n in range(MAX_HEADER_ROWS + 1) if not _continues_header(grid, rows, n))
        rows = _skip(plan, rows[:n], "part of the header")
    end = len(rows)
    while end > max(1, len(rows) - MAX_FOOTER_ROWS) and _is_footer(plan, rows[:end]):
        end -= 1
    _skip(plan, rows[end:], "totals or remarks")


def _skip(plan: ReadPlan, rows: Integers, what: str) -> Integers:
    if len(rows):
        text = shortened(", ".join(filter(None, plan.grid.words.take(plan.grid.row(rows[0])))), 40)
        more = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
        plan.notes.append(f"Skipped row {rows[0] + 1:,} (“{text}”){more}, as {what}.")
        plan.rows = np.setdiff1d(plan.rows, rows, assume_unique=True)
    return plan.rows


def _continues_header(grid: Grid, rows: Integers, n: int) -> bool:
    """Whether row n holds units, or else a text of its own or a blank in each column of numbers or
    of a few categories. That takes two such texts, or one and a blank where no other row has."""
    words, n_own, lone_blank = grid.words, 0, False
    if n >= min(MAX_HEADER_ROWS, len(rows) - 1) or words.numerals[grid.row(rows[n])].any():
        return False
    if holds_units(grid, rows[n]):
        return not holds_units(grid, rows[n + 1])
    for j, code in enumerate(grid.row(rows[n])[: 200 if len(rows) >= 20 else 0]):
        cells = grid.column(j, rows[MAX_HEADER_ROWS :: len(rows) // 300 + 1])
        known = [*{*cells[~words.missing[cells]].tolist()}]
        checkbox = len(known) == 1 and not cells.all()  # its word is also its heading
        regular = words.numerals[known].all() or 8 * len(known) <= len(cells)
        lone_blank |= not code and bool(cells.all())
        if code and known and regular and not checkbox:
            if code in known or not words.prose[code]:
                return False
            n_own += 1
    return n_own + lone_blank > 1


def _is_footer(plan: ReadPlan, rows: Integers) -> bool:
    """Whether the last of some rows is a remark, or holds the others' sums and not by chance."""
    grid, words, cells = plan.grid, plan.grid.words, plan.grid.row(rows[-1])
    start, *others = np.flatnonzero(cells).tolist()
    text, named, width = words[cells[start]], words.prose[cells[start]], len(plan.outline.names)
    if named and cells[start] in grid.column(start, rows[:-1]):
        return False
    if TOTAL.fullmatch(text) or (REMARK.fullmatch(text) and not others):
        return True
    if named and not others:  # among names and ticks, Ann Lee is one more name
        above = grid.columns(rows[:-1][:20], width)
        name = above.all(axis=0).mean() < 0.5 and " " in words[above[start, 0]] and ":" not in text
        return width > 2 and ((" " in text and not name) or not text[0].isalnum())
    if not (named or start) or len(rows) <= 3:
        return False
    last = words.numbers[cells]
    summed = np.flatnonzero(~np.isnan(last))[:50]
    sums = (np.nansum(words.numbers[grid.column(j, rows[:-1])]) for j in summed)
    telling = np.abs(last[summed]).sum() >= (10 if len(summed) == 1 else 5)
    return bool(telling) and all(map(np.isclose, sums, last[summed]))
