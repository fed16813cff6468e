"""Which columns of a table are ids, counts or lists of items, and so which layout it has."""

import re

import numpy as np
import pandas as pd

from ..errors import InputError
from .column import Column, find_names
from .options import Options
from .reading import Reading
from .table import Table
from .words import LIST_MARK

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|t?id|index|idx|row ?(names?|no|number)?|#|no\.|unnamed: ?\d+"
    r"|__index_level_\d+__|(trans(action)?|order|invoice|basket|receipt|session|customer|user"
    r"|member|subject|patient|respondent|participant|sample)[ _.-]?(id|no\.?|nr|num(ber)?)?)"
    r"|.*[a-z]I[Dd]|.*[^\x00-\x7f]ID|.*番号"
)
COUNT_NAME = re.compile(r"freq(uency)?|counts?|cnt|n|n_?obs|度数|頻度|件数|人数", re.IGNORECASE)
SURE_COUNT_NAME = re.compile(r"freq(uency)?|counts?|度数", re.IGNORECASE)
ITEM_NAME = re.compile(
    r"(item|product|article|sku|tag|basket|description)s?([ _.-]?(name|id|code|description|list))?"
    r"|商品名?|品目|品名|アイテム",
    re.IGNORECASE,
)
PLURAL_NAME = re.compile(r".*(s|list|basket)", re.IGNORECASE)
DATE = re.compile(r"\d{1,4}([-/.]\d{1,4}){2}([ T]\d\d?:[\d:.]+)?")
LIST_MARKS = (LIST_MARK, ";", "|", ",", "、", " ")


def assign_roles(table: Table, options: Options) -> Reading:
    names = list(table.columns)
    chosen = {*find_names(names, [*options.categorical, *options.ordered, *options.bins])}
    item = find_names(names, [options.item_column])[0] if options.item_column else None
    count = _count_column(table, options, chosen)
    if options.id_columns is not None:
        ids = find_names(names, options.id_columns)
    else:
        others = [c for c in table.columns.values() if c.name not in (count, item, *chosen)]
        ids = [c.name for c in others if _is_id(c, table, bool(count))]
        if len(ids) == len(others) and not (item or chosen):
            ids = ids[:-1]
    rest = [table.columns[name] for name in names if name not in (count, *ids)]
    if not rest:
        raise InputError("Every column is an id or a count. Leave at least one for the items.")

    layout = options.layout
    if layout in (None, "list"):
        grouped = any(len(table.columns[name].distinct) < table.n_rows for name in ids)
        candidates = [c for c in rest if item in (None, c.name)]
        lists = [c.name for c in candidates if _holds_lists(c, len(rest) == 1, grouped)]
        if lists or layout:
            return Reading("list", tuple(ids), count, item or (lists or [rest[-1].name])[0])
    if layout in (None, "long"):
        pair = _long_pair(table, options, ids, item, count)
        if pair:
            return Reading("long", pair[0], "", pair[1])
    return Reading("table", tuple(ids), count)


def _count_column(table: Table, options: Options, chosen: set[str]) -> str:
    if options.count_column is not None:
        wanted = [options.count_column] if options.count_column else []
        return "".join(find_names(list(table.columns), wanted))
    columns = [column for column in table.columns.values() if column.name not in chosen]
    if len(table.columns) < 2:
        return ""
    for column in columns:
        sure = SURE_COUNT_NAME.fullmatch(column.name) and np.isfinite(column.numbers).mean() >= 0.5
        if sure or (COUNT_NAME.fullmatch(column.name) and column.whole and not column.binary):
            return column.name
    if columns and columns[-1].name == "0" and columns[-1].whole and "1" not in table.columns:
        return "0"  # as pandas saves groupby(...).size()
    # Under any other name: the only number in a table that lists each combination once.
    free = [c for c in columns if not (ID_NAME.fullmatch(c.name) or c.name in table.unnamed)]
    integers = [c for c in free if not c.binary and c.whole and not c.missing.any()]
    factors = [c for c in free if c not in integers]
    if len(integers) != 1 or not factors or len(factors) > 30 or integers[0].numbers_rows:
        return ""
    cells = np.prod([float(len(c.distinct)) for c in factors])
    repeated = all(len(c.distinct) < table.n_rows for c in factors) or len(factors) == 1
    if not (repeated and table.n_rows <= cells <= 2 * table.n_rows) or integers[0] is free[0]:
        return ""
    once_each = not pd.DataFrame({c.name: c.codes for c in factors}).duplicated().any()
    return integers[0].name if once_each and integers[0].numbers.max() > 4 else ""


def _is_id(column: Column, table: Table, counted: bool) -> bool:
    n, all_differ = table.n_rows, len(column.distinct) == table.n_rows
    if column.binary and n > 2:
        return False
    if ID_NAME.fullmatch(column.name) or (column.name in table.unnamed and all_differ):
        return True
    if not np.isnan(column.numbers).all():
        leading = column is next(iter(table.columns.values()))
        rising = all_differ and column.whole and bool((np.diff(column.numbers) > 0).all())
        long_enough = n >= (4 if leading else 10)
        plain = (column.numbers_rows and long_enough) or (rising and leading and n >= 20)
        return plain and not (counted and len(table.columns) == 2)
    if counted or list_mark(column):
        return all_differ and counted and len(table.columns) > 2 and n >= 4
    return (all_differ and n >= 4) or (n >= 20 and len(column.distinct) >= 0.9 * n)


def list_mark(column: Column) -> str | None:
    """The mark between the members of a column of lists: they recur in other cells."""
    texts = column.words.take(column.distinct[~column.missing][:500])
    if all(map(DATE.fullmatch, texts)):
        return None
    for mark in LIST_MARKS:
        if not any(mark in text for text in texts):
            continue
        if mark == LIST_MARK:
            return mark
        lists = [split_list(text, mark) for text in texts]
        members = [member for members in lists for member in members]
        uneven = len({len(members) for members in lists}) > 1
        if mark == " ":  # "whole milk" is one item, so spaces need more evidence
            digits = all(any(character.isdigit() for character in member) for member in members)
            if uneven and (digits or len(set(members)) < len(texts)):
                return mark
        elif PLURAL_NAME.fullmatch(column.name) and ITEM_NAME.fullmatch(column.name):
            return mark
        elif len(set(members)) < len(members) and not column.fits(column.numbers):
            return mark if uneven or ITEM_NAME.fullmatch(column.name) else None
    return None


def split_list(text: str, mark: str) -> list[str]:
    """Also takes lists as programs print them: ['a', 'b'] and {a,b}."""
    if mark != LIST_MARK and text[:1] in "[{(" and text[-1:] in "]})":
        members = [member.strip(" '\"") for member in text[1:-1].split(mark)]
    else:
        members = [member.strip() for member in text.split(mark)]
    return [member for member in members if member]


def _holds_lists(column: Column, alone: bool, ids_repeat: bool) -> bool:
    if column.words.lists[column.distinct].any():
        return True
    # Where ids repeat, "Milk, whole" is more likely one product than a list of two.
    if column.binary or (ids_repeat and not PLURAL_NAME.fullmatch(column.name)):
        return False
    return (alone or bool(ITEM_NAME.fullmatch(column.name))) and list_mark(column) is not None


def _long_pair(
    table: Table, options: Options, ids: list[str], item: str | None, count: str
) -> tuple[tuple[str, ...], str] | None:
    """The grouping columns and the item column, if ids repeat and each row names one item."""
    columns = [
        column
        for column in table.columns.values()
        if column.name != count
        and not (column.name in ids and len(column.distinct) == table.n_rows)
    ]
    forced = options.layout == "long" or item is not None
    if forced and len(columns) < 2:
        columns = list(table.columns.values())
    if len(columns) < 2:
        if forced:
            raise InputError(
                "Long format needs an id column and an item column. Choose another layout."
            )
        return None
    item = item or next(
        (c.name for c in columns if ITEM_NAME.fullmatch(c.name) and c.name not in ids), None
    )
    item = item or next((c.name for c in columns[::-1] if ITEM_NAME.fullmatch(c.name)), None)
    groups = [c.name for c in columns if c.name in ids and c.name != item]
    if options.id_columns is None:
        # An order nests inside a customer; the finest id is the basket.
        groups = sorted(groups, key=lambda name: -len(table.columns[name].distinct))[:1]
    others = [c for c in columns if c.name not in (item, *groups)]
    if groups and (item or forced or (len(others) == 1 and not others[0].binary)):
        return tuple(groups), item or others[-1].name
    if forced or (len(columns) == 2 and not count and (item or _runs_of_ids(*columns))):
        item = item or others[-1].name
        return (next(c.name for c in others if c.name != item),), item
    return None


def _runs_of_ids(first: Column, second: Column) -> bool:
    """Whether the first column comes in many short runs, within which the second rarely repeats."""
    n = len(first.codes)
    runs = 1 + np.count_nonzero(first.codes[1:] != first.codes[:-1])
    pairs = len(pd.unique(first.codes.astype(np.int64) * len(second.distinct) + second.codes))
    coded = first.words.matching(r"\d")[first.distinct].all()
    enough = runs >= (10 if second.whole else 3 if coded else 5)
    return bool(runs == len(first.distinct) and enough and pairs >= 0.9 * n and not second.binary)
