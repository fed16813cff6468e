"""The three layouts in which cells name items: baskets, lists in a cell, and long format."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ...arrays import Integers, offsets_of
from ...data.limits import check_size
from ...data.patterns import Context, Item, Records
from ...english import counted, listed
from ...errors import InputError
from ..column import Column, group_numbers
from ..formats.grid import Grid
from ..formats.words import BLANK, merge_spellings, split_list
from ..plan.read_plan import ReadPlan
from .numbers import as_truths, row_counts

PADDING = ("", "nan", "na", "n/a", "null", "<na>", "#n/a")  # what fills short rows
MAX_CONTEXT_VALUES = 250

Sets = tuple[tuple[Item, ...], sparse.csr_array]


def basket_records(plan: ReadPlan, notes: list[str]) -> Records:
    """Take every cell for an item, but for those of ids and counts."""
    grid, rows = plan.grid, plan.rows
    codes = grid.codes.copy()
    codes[: grid.offsets[rows[0]]] = BLANK
    for j, column in enumerate(plan.columns.values()):
        if column.role != "item":
            codes[grid.offsets[rows[grid.lengths[rows] > j]] + j] = BLANK
    items, values = _sets(replace(grid, codes=codes), plan, notes)
    return Records(items, values if len(rows) == len(grid) else values[rows], row_counts(plan))


def list_members(column: Column, plan: ReadPlan, notes: list[str]) -> Sets:
    """Return the members of a column's lists, and which of them each row holds."""
    texts = zip(column.texts, column.missing, strict=True)
    cells = Grid.from_rows([] if gap else split_list(text, column.mark) for text, gap in texts)
    items, values = _sets(cells, plan, notes)
    return items, values[column.codes]


def list_records(plan: ReadPlan, notes: list[str]) -> Records:
    """A blank list is an empty basket, and any other missing word is an unknown one."""
    (column,), counts = plan.having("item"), row_counts(plan)
    unknown = (column.missing & (column.distinct != BLANK))[column.codes]
    if n_unknown := int(counts[unknown].sum()):
        notes.append(f"Left out {counted(n_unknown, 'row')} whose list is missing.")
    records = Records(*list_members(column, plan, notes), counts * ~unknown)
    return _with_context(records, plan, np.arange(len(counts)))


def long_records(plan: ReadPlan, notes: list[str]) -> Records:
    """An id whose only item is blank, or absent, is an empty basket."""
    (column,), basket = plan.having("item"), group_numbers(plan.having("id"))
    cells = np.where(column.missing, BLANK, column.distinct)[column.codes]
    for flag in plan.having("presence"):
        cells[~(as_truths(flag) > 0)[flag.codes]] = BLANK
    grid = Grid(offsets_of(np.bincount(basket)), cells[basket.argsort(kind="stable")], column.words)
    records = Records(*_sets(grid, plan, notes), np.ones(len(grid), np.int64))
    return _with_context(records, plan, basket)


def _with_context(records: Records, plan: ReadPlan, basket: Integers) -> Records:
    """Keep the other columns that have few values, and just one in each basket."""
    columns = {}
    for column in plan.having("id", "unused"):
        if 1 < len(column.distinct) <= MAX_CONTEXT_VALUES:
            place = merge_spellings(column.texts, column.uses, plan.options.match_case)[1]
            codes, of_basket = place[column.codes], np.zeros(len(records.counts), np.int16)
            of_basket[basket] = codes
            if (of_basket[basket] == codes).all():
                columns[column.name] = of_basket
    context = Context(records.values, records.counts, columns) if columns else None
    return replace(records, context=context)


def _sets(grid: Grid, plan: ReadPlan, notes: list[str]) -> Sets:
    """Turn ragged rows of words into a 0/1 matrix. An item named twice in a row is there once."""
    codes, words = grid.codes, grid.words
    uses = np.bincount(codes, minlength=len(words))
    padding = words.among(
        PADDING + tuple(str(w).lower() for w in plan.options.missing_values or ())
    )
    named = np.flatnonzero((uses > 0) & ~padding)
    if not len(named):
        raise InputError("No row names an item. Check the layout and the separator.")
    check_size("items", len(named))
    names, place, merged = merge_spellings(words.take(named), uses[named], plan.options.match_case)
    notes += merged
    if fillers := [text for text in words.take(np.flatnonzero((uses > 0) & padding)) if text]:
        notes.append(f"Read as padding, not as items: {listed(fillers)}.")
    item = np.full(len(words), -1, np.int32)
    item[named] = place
    cells = item.take(codes)
    offsets = grid.offsets.astype(np.int32)
    values = sparse.csr_array((cells >= 0, cells, offsets), (len(grid), len(names)))
    values.eliminate_zeros()  # the padding
    values.sum_duplicates()
    values.data = values.data.view(np.int8)
    return tuple(Item(name, name) for name in names), values
