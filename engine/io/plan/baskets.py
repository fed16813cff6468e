"""The plan for rows that list their items: which rows are baskets, and which cells are no items."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Integers
from ...data.reading import ReadWarning
from ...english import counted, listed
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..formats.words import DIGITS
from ..options import Options
from .evidence import COUNT_NAME, ID_NAME
from .outline import NUMBERING, Outline, numbered_series
from .read_plan import ReadPlan


def plan_baskets(grid: Grid, shape: Outline, options: Options, told: Mapping[str, str]) -> ReadPlan:
    """Plan the baskets. Only a column of counts gets its cells."""
    plan = ReadPlan(grid, shape, options, np.arange(shape.first_row, len(grid)))
    if not len(filled := plan.rows[grid.filled[plan.rows]]):
        raise InputError("The file has a header but no baskets. Check how it was saved.")
    if (n_blank := len(plan.rows) - len(filled)) and not grid.baskets:
        _find_empty_baskets(plan, filled, counted(n_blank, "blank line"))
    none = filled[:0]
    columns = [Column(name, none, none, none, grid.words) for name in shape.names]
    plan.give("item", "the cells name items", *columns)
    _find_other_columns(plan, filled)
    plan.take_told_roles(told)
    for count in plan.having("count"):
        cells = grid.column(shape.names.index(count.name), filled)
        plan.give("count", count.evidence, Column.of(count.name, cells, filled, grid.words))
    if not shape.headed and options.skip_rows is None and grid.header is None:
        plan.notes += _perhaps_a_title(grid, filled) if plan.having("item") == columns else []
    return plan.with_layout("baskets")


def _find_empty_baskets(plan: ReadPlan, filled: Integers, blanks: str) -> None:
    """Blank lines are empty baskets, as in a spike recording, unless they look like slips."""
    gaps = np.diff(filled) - 1
    double_spaced = len(gaps) > 2 and gaps.min() == gaps.max()
    stray = np.count_nonzero(gaps) <= 2 and gaps.sum() < 0.05 * len(plan.rows)
    if (plan.options.blank_lines or ("skip" if double_spaced or stray else "empty")) == "empty":
        plan.notes.append(f"{blanks}: read as empty baskets (blank_lines).")
    else:
        plan.notes.append(f"{blanks}: skipped, not empty baskets (blank_lines).")
        plan.rows = filled


def _find_other_columns(plan: ReadPlan, rows: Integers) -> None:
    """Give their roles to the columns that are about the basket: ids and counts."""
    grid, shape, options, columns = plan.grid, plan.outline, plan.options, plan.having("item")
    slots = numbered_series([name for name in shape.names if name not in shape.unnamed])
    stem = slots[0].rstrip(NUMBERING) if slots else ""  # as Item in Item, Item.1, Item.2
    for j, column in enumerate(columns if shape.headed and len(columns) > 1 else ()):
        slot = not stem or column.name.rstrip(NUMBERING) == stem
        apart = j == 0 if column.name in shape.unnamed else not slot
        if COUNT_NAME.fullmatch(column.name) and options.count_column is None:
            if grid.words.numerals[grid.column(j, rows)].mean() > 0.5:
                plan.give("count", "it is named like a count, and holds numbers", column)
        elif (apart or ID_NAME.fullmatch(column.name)) and options.id_columns is None:
            plan.give("id", "its name sets it apart from the items", column)
    guessing = options.id_columns is None and not grid.baskets and not plan.having("id")
    if guessing and columns[0].role == "item" and _leads_with_ids(grid, rows):
        plan.give("id", "it differs in every row, and is like no item", columns[0])


def _leads_with_ids(grid: Grid, rows: Integers) -> bool:
    """Whether the first cells all differ, and count the rows or are codes that no item shares."""
    if not 3 <= len(rows) <= len(grid.words) or (grid.lengths[rows] > 1).mean() < 0.5:
        return False
    first = Column.of("", grid.column(0, rows), rows, grid.words)
    if not first.all_differ or (first.numbers_rows and len(rows) >= 10):
        return first.all_differ
    if not grid.words.prose.any() and (len(rows) < 10 or (np.diff(first.numbers) < 0).any()):
        return False  # among numbers, rare items look like codes
    only_there = np.bincount(grid.codes[grid.offsets[rows[0]] :])[first.distinct].max() == 1
    return bool(only_there) and all(map(DIGITS.search, first.texts))


def _perhaps_a_title(grid: Grid, rows: Integers) -> list[str]:
    """Point out a first basket of items that occur nowhere else, if hardly any other is so rare."""
    first = [code for code in grid.row(rows[0]) if code]
    if len(rows) < 5 or np.count_nonzero(grid.codes == first[0]) > 1:
        return []
    once = np.bincount(grid.codes) == 1
    if not once[first].all() or once.sum() - len(first) > 0.02 * len(rows):
        return []
    row = f"Row {rows[0] + 1} (“{listed(grid.words.take(first), 3)}”) is read as a basket"
    return [ReadWarning(f"{row}, though no other has its items. If it is a title, set skip_rows.")]
