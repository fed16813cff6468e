"""The three layouts in which cells name items: baskets, lists in a cell, and long format."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..arrays import Flags, Integers, offsets_of
from ..english import counted, listed
from ..errors import InputError
from .column import Column, find_names
from .grid import Grid
from .limits import check_size
from .options import Options
from .outline import BASKET_HEADING, Outline
from .patterns import Context, Item, Records
from .reading import Reading, ReadWarning
from .roles import COUNT_NAME, ID_NAME, list_mark, split_list
from .table import Table
from .words import BLANK, LIST_MARK, Words, merge_spellings

PADDING = ("", "nan", "na", "n/a", "null", "<na>", "#n/a")  # what fills short rows
STRAY_BLANK_SHARE = 0.05
MAX_CONTEXT_VALUES = 250


def basket_records(grid: Grid, outline: Outline, options: Options) -> tuple[Records, Reading]:
    rows, notes = _basket_rows(grid, outline.first_row, options.blank_lines)
    filled = rows[grid.filled[rows]]
    if not len(filled):
        raise InputError("The file has a header but no baskets. Check how it was saved.")
    ids, count = _other_columns(grid, outline, filled, options)
    codes = grid.codes.copy()
    codes[: grid.offsets[outline.first_row]] = BLANK
    counts = np.ones(len(rows), np.int64)
    for name in filter(None, [*ids, count]):
        j = outline.names.index(name)
        if name == count:
            column = Column.of(name, grid.column(j, filled), filled, grid.words)
            counts[grid.filled[rows]] = column.as_counts()
        codes[grid.offsets[filled[grid.lengths[filled] > j]] + j] = BLANK
    items, values, more = _sets(grid.offsets, codes, grid.words, options)
    values = values if len(rows) == len(grid) else values[rows]
    if outline.header_row is None and options.skip_rows is None and grid.header is None:
        more += _perhaps_a_title(values, items, rows)
    reading = Reading("baskets", tuple(ids), count, notes=(*notes, *more))
    return Records(items, values, counts), reading


def _perhaps_a_title(
    values: sparse.csr_array, items: tuple[Item, ...], rows: Integers
) -> list[str]:
    """A first basket of items that occur nowhere else, where hardly any other item is so rare."""
    first = int(np.argmax(values.indptr > 0)) - 1
    members = values.indices[: values.indptr[first + 1]]
    once = np.bincount(values.indices) == 1
    if not once[members].all() or once.sum() - len(members) > 0.02 * len(rows) or len(rows) < 5:
        return []
    names = listed([items[i].name for i in members], 3)
    return [
        ReadWarning(
            f"Row {rows[first] + 1} (“{names}”) is read as a basket, though no other row has its"
            " items. If it is a title, skip it (skip_rows)."
        )
    ]


def list_records(table: Table, reading: Reading, options: Options) -> tuple[Records, list[str]]:
    column = table.columns[reading.item_column]
    texts = column.words.take(column.distinct)
    mark = list_mark(column) or next(
        (m for m in ",;|" if any(m in text for text in texts)), LIST_MARK
    )
    # A blank list is an empty basket; any other missing word is an unknown one.
    unknown = column.missing & (column.distinct != BLANK)
    lists = [split_list(text, mark) if text else [] for text in texts]
    lists = [
        [""] if skip else members or [""] for members, skip in zip(lists, unknown, strict=True)
    ]
    cells = Grid.from_rows([pa.array(lists, pa.list_(pa.string()))])
    items, values, notes = _sets(cells.offsets, cells.codes, cells.words, options)
    counts = np.ones(table.n_rows, np.int64)
    if reading.count_column:
        counts = table.columns[reading.count_column].as_counts()
    if unknown.any():
        notes.append(
            f"Left out {counted(int(counts[unknown[column.codes]].sum()), 'row')} whose list is"
            " missing."
        )
    records = Records(items, values[column.codes], counts * ~unknown[column.codes])
    records = _with_context(records, table, reading, np.arange(table.n_rows), options)
    return records, notes + _unused(table, reading)


def long_records(table: Table, reading: Reading, options: Options) -> tuple[Records, list[str]]:
    """An id whose only item is blank is an empty basket."""
    basket = np.zeros(table.n_rows, np.int64)
    for name in reading.id_columns:
        ids = table.columns[name]
        if BLANK in ids.distinct:
            raise ids.refuse(
                ids.distinct == BLANK, ", so its item is in no basket. Fill in the id."
            )
        basket = pd.factorize(basket * len(ids.distinct) + ids.codes)[0]
    column = table.columns[reading.item_column]
    cells = np.where(column.missing, BLANK, column.distinct)[column.codes]
    offsets = offsets_of(np.bincount(basket))
    items, values, notes = _sets(
        offsets, cells[np.argsort(basket, kind="stable")], column.words, options
    )
    records = Records(items, values, np.ones(len(offsets) - 1, np.int64))
    return _with_context(records, table, reading, basket, options), notes + _unused(table, reading)


def _with_context(
    records: Records, table: Table, reading: Reading, basket: Integers, options: Options
) -> Records:
    """Keep the other columns that have few values, and just one in each basket."""
    columns = {}
    for name, column in table.columns.items():
        if (
            name not in (reading.item_column, reading.count_column)
            and 1 < len(column.distinct) <= MAX_CONTEXT_VALUES
        ):
            place = merge_spellings(
                column.words.take(column.distinct), column.uses, options.match_case
            )[1]
            codes, of_basket = place[column.codes], np.zeros(len(records.counts), np.int16)
            of_basket[basket] = codes
            if (of_basket[basket] == codes).all():
                columns[name] = of_basket
    return replace(
        records, context=Context(records.values, records.counts, columns) if columns else None
    )


def _unused(table: Table, reading: Reading) -> list[str]:
    used = (reading.item_column, reading.count_column, *reading.id_columns)
    unused = [name for name in table.columns if name not in used]
    return [f"Not used: {listed(unused)}."] if unused else []


def _sets(
    offsets: Integers, codes: Integers, words: Words, options: Options
) -> tuple[tuple[Item, ...], sparse.csr_array, list[str]]:
    """Ragged rows of words as a 0/1 matrix. An item named twice in a row is there once."""
    uses = np.bincount(codes, minlength=len(words))
    padding = words.among(PADDING)
    named = np.flatnonzero((uses > 0) & ~padding)
    if not len(named):
        raise InputError("No row names an item. Check the layout and the separator.")
    check_size("items", len(named))
    names, place, notes = merge_spellings(words.take(named), uses[named], options.match_case)
    fillers = words.take(np.flatnonzero((uses > 0) & padding))
    if any(fillers):
        notes.append(
            f"Read as padding, not as items: {listed([text for text in fillers if text])}."
        )
    item = np.full(len(words), -1, np.int32)
    item[named] = place
    cells = item.take(codes)
    shape = (len(offsets) - 1, len(names))
    values = sparse.csr_array((cells >= 0, cells, offsets.astype(np.int32)), shape)
    values.eliminate_zeros()  # the padding
    values.sum_duplicates()
    values.data = values.data.view(np.int8)
    return tuple(Item(name, name) for name in names), values, notes


def _basket_rows(grid: Grid, first_row: int, rule: str | None) -> tuple[Integers, list[str]]:
    """Blank lines are empty baskets, as in a spike recording, unless they look like slips."""
    rows = np.arange(first_row, len(grid))
    filled = grid.filled[first_row:]
    n_blank = len(rows) - int(filled.sum())
    if not n_blank or grid.baskets:
        return rows, []
    if (rule or _blank_rule(filled)) == "empty":
        return rows, [f"{counted(n_blank, 'blank line')}: read as empty baskets (blank_lines)."]
    return rows[filled], [
        f"{counted(n_blank, 'blank line')}: skipped, not empty baskets (blank_lines)."
    ]


def _blank_rule(filled: Flags) -> str:
    gaps = np.diff(np.flatnonzero(filled)) - 1
    n_gaps = np.count_nonzero(gaps)
    double_spaced = len(gaps) > 2 and gaps.min() == gaps.max()
    stray = n_gaps <= 2 and gaps.sum() < STRAY_BLANK_SHARE * len(filled)
    return "skip" if double_spaced or stray or not n_gaps else "empty"


def _other_columns(
    grid: Grid, outline: Outline, rows: Integers, options: Options
) -> tuple[list[str], str]:
    """The id columns and the count column among a basket's cells."""
    named = outline.names if outline.header_row is not None else ()
    count = options.count_column
    if count is None:
        count = next((name for name in named if COUNT_NAME.fullmatch(name)), "")
    count = "".join(find_names(outline.names, [count] if count else []))
    if options.id_columns is not None:
        return find_names(outline.names, options.id_columns), count
    # Beside Item 1, Item 2, …, a column under any other name is about the basket.
    slots = {name for name in named if BASKET_HEADING.fullmatch(name) and name[-1].isdigit()}
    others = set(named) - slots - outline.unnamed - {count} if len(slots) > 1 else set()
    others |= outline.unnamed.intersection(named[:1])
    ids = [name for name in named if ID_NAME.fullmatch(name) or name in others]
    if not ids and not grid.baskets and _leads_with_ids(grid, rows):
        ids = [outline.names[0]]
    return [name for name in ids if len(outline.names) > 1], count


def _leads_with_ids(grid: Grid, rows: Integers) -> bool:
    """First cells that all differ, and either count the rows or are codes that no item shares."""
    if len(rows) < 3 or len(rows) > len(grid.words) or (grid.lengths[rows] > 1).mean() < 0.5:
        return False
    first = Column.of("", grid.column(0, rows), rows, grid.words)
    if len(first.distinct) < len(rows):
        return False
    if first.numbers_rows and len(rows) >= 10:
        return True
    if not grid.words.prose.any() and (len(rows) < 10 or (np.diff(first.numbers) < 0).any()):
        return False  # among numbers, rare items look like codes
    only_there = np.bincount(grid.codes[grid.offsets[rows[0]] :])[first.distinct].max() == 1
    return bool(only_there and grid.words.matching(r"\d")[first.distinct].all())
