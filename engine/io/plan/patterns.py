"""The plan for reading a grid as patterns: its layout, and which columns play which role."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import ROLES_OF, Options
from .baskets import plan_baskets
from .counts import ask_about_weights, find_counts, find_cross_table
from .evidence import ID_NAME, ITEM_NAME, row_id_evidence
from .lists import any_mark, list_mark
from .long import find_long_format
from .missing import with_missing_codes
from .outline import outline
from .read_plan import ColumnPlan, ReadPlan, Roles
from .table import Table, read_table, sums_of_others
from .types import plan_variables, told_types

MAX_CATEGORIES = 30  # beyond this, dates and rarely repeated texts are no variables


def plan_patterns(grid: Grid, options: Options) -> ReadPlan:
    """Decide how to read a grid as patterns. Raises AmbiguousFileError where the data cannot."""
    if grid.count_column and options.count_column is None:
        options = replace(
            options, count_column=grid.count_column, id_columns=options.id_columns or ()
        )
    shape = outline(grid, options)
    if shape.baskets:
        return plan_baskets(grid, shape, _told_roles(options), options)
    table = read_table(grid, shape)
    roles = Roles(table.columns, _told_roles(options))
    typed = told_types(list(table.columns), options)
    _find_ids(roles, table, options, typed)
    layout = _find_layout(roles, options, typed)

    notes: list[str] = []
    if layout in ("table", "cross"):
        notes = with_missing_codes(roles, options)
        typed_columns = plan_variables(roles, typed, grid.orders, options, notes)
    else:
        roles.give("unused", "it is beside the items", *roles.having(None))
        (item,) = roles.having("item")
        mark = any_mark(item) if layout == "list" else ""
        typed_columns = [
            replace(p, mark=mark) for p in roles.plans(ROLES_OF[layout]) if p.role == "item"
        ]
    columns = roles.plans(ROLES_OF[layout], typed_columns)
    rows = columns[0].column.rows
    return ReadPlan(layout, columns, rows, options, grid, shape, (*table.notes, *notes))


def _told_roles(options: Options) -> dict[str, str]:
    told = dict.fromkeys(map(str, options.id_columns or ()), "id")
    if options.count_column and options.layout != "long":
        told[str(options.count_column)] = "count"
    if options.item_column and options.layout != "table":
        told[str(options.item_column)] = "item"
    return told | dict(options.roles)


def _find_ids(roles: Roles, table: Table, options: Options, typed: dict[str, ColumnPlan]) -> None:
    """Set aside the columns that only tell the rows apart, and a column of sums."""
    free = [column for column in roles.having(None) if column.name not in typed]
    if not free:
        return
    if options.id_columns is None:
        first = next(iter(table.columns.values()))
        ids = [(c, why) for c in free if (why := _id_evidence(c, table, c is first))]
        for column, why in ids[: -1 if len(ids) == len(table.columns) else None]:
            roles.give("id", why, column)
    numeric = [column for column in roles.having(None) if not column.in_words]
    if numeric and numeric[-1] is free[-1] and sums_of_others(numeric):
        roles.give("unused", "it holds the sums of the other columns", free[-1])


def _id_evidence(column: Column, table: Table, leading: bool) -> str:
    n, n_distinct = table.n_rows, len(column.distinct)
    if n_distinct < 0.9 * n or (column.binary and n > 2):
        return ""
    hinted = bool(ID_NAME.fullmatch(column.name)) or column.name in table.outline.unnamed
    if hinted and not column.all_differ and len(table.columns) == 2:
        return ""  # the few that repeat may be the baskets of two items
    if hinted or np.isfinite(column.numbers).mean() > 0.5:
        return row_id_evidence(column, hinted, leading)
    differs = n >= (4 if column.all_differ else 20) and not list_mark(column, alone=True)
    return "its text differs from row to row" * differs


def _find_layout(roles: Roles, options: Options, typed: dict[str, ColumnPlan]) -> str:
    """Decide the layout, and give the roles that go with it."""
    layout = options.layout or ("table" if roles.having("variable") else None)
    if layout in (None, "list") and _find_list(roles, options):
        return "list"
    if layout in (None, "long") and find_long_format(roles, options):
        return "long"
    if layout in (None, "cross") and find_cross_table(roles, options):
        return "cross"
    find_counts(roles, options, typed)
    ask_about_weights(roles, typed)
    if options.id_columns is None or len(options.id_columns):
        others = [c for c in roles.having(None) if c.name not in typed and c.n_values > 9]
        unfit = [(c, why) for c in others if (why := _no_variable(c))]
        for column, why in unfit if len(unfit) < len(roles.having(None, "variable")) else ():
            roles.give("unused", why, column)
    if not roles.having(None, "variable"):
        raise InputError("Every column is an id or a count. Leave at least one for the items.")
    return "table"


def _no_variable(column: Column) -> str:
    """Say why a column has too many values to be a variable, or return "" if it has not."""
    n_values, n_filled = column.n_values, int(column.uses[~column.missing].sum())
    if n_values > MAX_CATEGORIES and ID_NAME.fullmatch(column.name):
        return f"it is named like an id, and has {n_values:,} values"
    if np.isfinite(column.numbers).mean() > 0.5:
        return ""
    if n_values > MAX_CATEGORIES and column.dated:
        return f"it holds {n_values:,} different dates"
    rare = n_values >= 0.9 * n_filled or (n_values > MAX_CATEGORIES and 3 * n_values > n_filled)
    return f"it holds {n_values:,} different texts" * (rare and not list_mark(column))


def _find_list(roles: Roles, options: Options) -> bool:
    """Look for a column of lists that is the file's point, and not one answer among others."""
    free, told = roles.having(None), roles.only("item")
    ids_repeat = any(
        ID_NAME.fullmatch(c.name) and not c.all_differ for c in roles.having(None, "id")
    )
    words = [c for c in free if c.in_words]
    for column in [told] if told else words:
        alone = len(words) == 1 and len(free) <= 1 + (not roles.having("count"))
        named = ITEM_NAME.fullmatch(column.name) and not any(c.binary for c in free)
        # Where ids repeat, "Milk, whole" is more likely one product than a list of two.
        singular = ids_repeat and not column.name.lower().endswith(("s", "list", "basket"))
        sure = column.words.lists[column.distinct].any() or not singular
        if (told or named or alone) and sure and list_mark(column, alone=True):
            others = [c for c in free if c is not column]
            if not (told or named) and others and not others[0].whole:
                return False
            roles.give("item", "its cells are lists", column)
            break
    else:
        if options.layout != "list" or not (told or free):
            return False
        roles.give("item", "it is the last column", told or (words or free)[-1])
    find_counts(roles, options, {})
    return True
