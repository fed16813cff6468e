"""The plan for rows that list their items: which rows are baskets, and which cells are no items."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Flags, Integers
from ...data.reading import ReadWarning
from ...english import counted, listed
from ...errors import InputError
from ..column import Column, find_names
from ..formats.grid import Grid
from ..formats.words import BLANK
from ..options import Options
from .evidence import COUNT_NAME, ID_NAME
from .outline import BASKET_HEADING, Outline
from .read_plan import AS_GIVEN, ColumnPlan, ReadPlan

STRAY_BLANK_SHARE = 0.05


def plan_baskets(grid: Grid, shape: Outline, told: Mapping[str, str], options: Options) -> ReadPlan:
    """Plan the baskets. Only the columns that hold no items get their cells."""
    rows, notes = _basket_rows(grid, shape.first_row, options.blank_lines)
    filled = rows[grid.filled[rows]]
    if not len(filled):
        raise InputError("The file has a header but no baskets. Check how it was saved.")
    names = find_names(shape.names, list(told))
    roles = _other_columns(grid, shape, filled, options)
    roles |= {name: (role, AS_GIVEN) for name, role in zip(names, told.values(), strict=True)}
    columns = []
    for j, name in enumerate(shape.names):
        role, evidence = roles.get(name, ("item", "its cells name items"))
        cells = (
            Column.of(name, grid.column(j, filled), filled, grid.words) if role == "count" else None
        )
        columns.append(ColumnPlan(name, role, evidence, cells))
    if shape.header_row is None and options.skip_rows is None and grid.header is None and not roles:
        notes += _perhaps_a_title(grid, filled)
    return ReadPlan("baskets", tuple(columns), rows, options, grid, shape, tuple(notes))


def _basket_rows(grid: Grid, first_row: int, rule: str | None) -> tuple[Integers, list[str]]:
    """Blank lines are empty baskets, as in a spike recording, unless they look like slips."""
    rows = np.arange(first_row, len(grid))
    filled = grid.filled[first_row:]
    blanks = counted(len(rows) - int(filled.sum()), "blank line")
    if filled.all() or grid.baskets:
        return rows, []
    if (rule or _blank_rule(filled)) == "empty":
        return rows, [f"{blanks}: read as empty baskets (blank_lines)."]
    return rows[filled], [f"{blanks}: skipped, not empty baskets (blank_lines)."]


def _blank_rule(filled: Flags) -> str:
    gaps = np.diff(np.flatnonzero(filled)) - 1
    n_gaps = np.count_nonzero(gaps)
    double_spaced = len(gaps) > 2 and gaps.min() == gaps.max()
    stray = n_gaps <= 2 and gaps.sum() < STRAY_BLANK_SHARE * len(filled)
    return "skip" if double_spaced or stray or not n_gaps else "empty"


def _other_columns(
    grid: Grid, shape: Outline, rows: Integers, options: Options
) -> dict[str, tuple[str, str]]:
    """Return the role of each column that is about the basket, and its evidence."""
    named = shape.names if shape.header_row is not None and len(shape.names) > 1 else ()
    # Beside Item 1, Item 2, …, a column under any other name is about the basket.
    slots = {name for name in named if BASKET_HEADING.fullmatch(name) and name[-1].isdigit()}
    roles = {}
    for j, name in enumerate(named):
        apart = len(slots) > 1 and name not in slots if name not in shape.unnamed else j == 0
        if COUNT_NAME.fullmatch(name) and options.count_column is None:
            if grid.words.numerals[grid.column(j, rows)].mean() > 0.5:
                roles[name] = "count", "it is named like a count, and holds numbers"
        elif (apart or ID_NAME.fullmatch(name)) and options.id_columns is None:
            roles[name] = "id", "its name sets it apart from the items"
    guessing = options.id_columns is None and not grid.baskets and len(shape.names) > 1
    if guessing and all(role != "id" for role, _ in roles.values()) and _leads_with_ids(grid, rows):
        roles.setdefault(shape.names[0], ("id", "it differs in every row, and is like no item"))
    return roles


def _leads_with_ids(grid: Grid, rows: Integers) -> bool:
    """Whether the first cells all differ, and count the rows or are codes that no item shares."""
    if len(rows) < 3 or len(rows) > len(grid.words) or (grid.lengths[rows] > 1).mean() < 0.5:
        return False
    first = Column.of("", grid.column(0, rows), rows, grid.words)
    if not first.all_differ:
        return False
    if first.numbers_rows and len(rows) >= 10:
        return True
    if not grid.words.prose.any() and (len(rows) < 10 or (np.diff(first.numbers) < 0).any()):
        return False  # among numbers, rare items look like codes
    only_there = np.bincount(grid.codes[grid.offsets[rows[0]] :])[first.distinct].max() == 1
    return bool(only_there and grid.words.matching(r"\d")[first.distinct].all())


def _perhaps_a_title(grid: Grid, rows: Integers) -> list[str]:
    """Point out a first basket of items that occur nowhere else, if hardly any other is so rare."""
    first = np.setdiff1d(grid.row(rows[0]), BLANK)
    if len(rows) < 5 or np.count_nonzero(grid.codes == first[0]) > 1:
        return []
    once = np.bincount(grid.codes) == 1
    if not once[first].all() or once.sum() - len(first) > 0.02 * len(rows):
        return []
    return [
        ReadWarning(
            f"Row {rows[0] + 1} (“{listed(grid.words.take(first), 3)}”) is read as a basket, though"
            " no other row has its items. If it is a title, skip it (skip_rows)."
        )
    ]
