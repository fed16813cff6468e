"""The plan for reading a grid as patterns: its layout, and which columns play which role."""

from dataclasses import replace

import numpy as np

from ...english import listed
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..formats.words import LIST_MARK
from ..options import Options
from .baskets import plan_baskets
from .counts import ask_about_weights, find_counts, find_cross_table
from .evidence import ID_NAME, ITEM_NAME, PLURAL, any_mark, holds_sums, list_mark, row_id_evidence
from .long import find_long_format
from .outline import outline
from .read_plan import ReadPlan
from .table import table_plan
from .types import find_types, take_told_types

MAX_CATEGORIES = 30  # beyond this, dates and rarely repeated texts are no variables


def plan_patterns(grid: Grid, options: Options) -> ReadPlan:
    """Decide how to read a grid as patterns. Raises AmbiguousFileError where the data cannot."""
    if grid.count_column and options.count_column is None:
        ids = options.id_columns or ()
        options = replace(options, count_column=grid.count_column, id_columns=ids)
    told = dict.fromkeys(options.id_columns or (), "id")
    if options.count_column and options.layout != "long":
        told[options.count_column] = "count"
    if options.item_column and options.layout != "table":
        told[options.item_column] = "item"
    told |= options.roles
    if (shape := outline(grid, options)).baskets:
        return plan_baskets(grid, shape, options, told)
    plan = table_plan(grid, shape, options, told)
    if empty := [plan.columns.pop(c.name).name for c in plan.having("") if not c.n_values]:
        plan.notes.append(f"Left out, being empty: {listed(empty)}.")
    take_told_types(plan)
    _find_ids(plan)
    layout = _find_layout(plan)
    if layout in ("table", "cross"):
        find_types(plan)
    plan.give("unused", "the items are in another column", *plan.having(""))
    return plan.with_layout(layout)


def _find_ids(plan: ReadPlan) -> None:
    """Set aside the columns that only tell the rows apart, and a column of sums."""
    free = [column for column in plan.having("") if not column.type]
    if plan.options.id_columns is None:
        ids = [(column, why) for column in free if (why := _id_evidence(column, plan))]
        for column, why in ids[: len(plan.columns) - 1]:
            plan.give("id", why, column)
    numeric = [column for column in plan.having("") if not column.in_words]
    if free and numeric[-1:] == free[-1:] and holds_sums(free[-1], numeric[:-1]):
        plan.give("unused", "it holds the sums of the other columns", free[-1])


def _id_evidence(column: Column, plan: ReadPlan) -> str:
    if len(column.distinct) < 0.9 * column.n_rows or (column.binary and column.n_rows > 2):
        return ""
    hinted = bool(ID_NAME.fullmatch(column.name)) or column.name in plan.outline.unnamed
    if hinted and not column.all_differ and len(plan.columns) == 2:
        return ""  # the few that repeat may be the baskets of two items
    if hinted or np.isfinite(column.numbers).mean() > 0.5:
        return row_id_evidence(column, hinted, column.name == next(iter(plan.columns)))
    differs = column.n_rows >= (4 if column.all_differ else 20) and not list_mark(column, True)
    return "its text differs from row to row" * differs


def _find_layout(plan: ReadPlan) -> str:
    """Decide the layout, and give the roles that go with it."""
    layout = plan.options.layout or ("table" if plan.having("variable") else None)
    if layout in (None, "list") and (lists := _column_of_lists(plan)):
        plan.give("item", "its cells are lists", replace(lists, mark=any_mark(lists)))
        find_counts(plan)
        return "list"
    if layout in (None, "long") and find_long_format(plan):
        return "long"
    if layout in (None, "cross") and find_cross_table(plan):
        return "cross"
    find_counts(plan)
    ask_about_weights(plan)
    if plan.options.id_columns is None or len(plan.options.id_columns):
        unfit = [(c, why) for c in plan.having("") if not c.type and (why := _no_variable(c))]
        for column, why in unfit if len(unfit) < len(plan.having("", "variable")) else ():
            plan.give("unused", why, column)
    if not plan.having("", "variable"):
        raise InputError("Every column is an id or a count. Leave at least one for the items.")
    return "table"


def _no_variable(column: Column) -> str:
    """Say why a column has too many values to be a variable, or return "" if it has not."""
    many = column.n_values > MAX_CATEGORIES
    if many and (column.dated or ID_NAME.fullmatch(column.name)):
        return f"it holds over {MAX_CATEGORIES} different {'dates' if column.dated else 'ids'}"
    if column.n_values <= 9 or np.isfinite(column.numbers).mean() > 0.5:
        return ""
    rare = column.n_values >= (1 / 3 if many else 0.9) * column.n_known
    return "its texts seldom repeat" if rare and not list_mark(column) else ""


def _column_of_lists(plan: ReadPlan) -> Column | None:
    """Return a column of lists that is the file's point, and not one answer among others."""
    free, told = plan.having(""), plan.only("item")
    words = [column for column in free if column.in_words]
    alone = len(words) == 1 and all(c.whole for c in free if c not in words)
    alone &= len(free) + len(plan.having("count")) <= 2
    ids_repeat = any(not c.all_differ and ID_NAME.fullmatch(c.name) for c in plan.having("", "id"))
    for column in [told] if told else words:
        named = ITEM_NAME.fullmatch(column.name) and not any(c.binary for c in free)
        mark = (told or named or alone) and list_mark(column, alone=True)
        # Where ids repeat, "Milk, whole" is more likely one product than a list of two.
        if mark and (mark == LIST_MARK or not ids_repeat or column.name.lower().endswith(PLURAL)):
            return column
    return (told or (words or free)[-1]) if plan.options.layout and (told or free) else None
