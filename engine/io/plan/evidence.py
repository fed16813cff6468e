"""What columns' names hint at, and what their cells show. A hint alone decides nothing."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Integers
from ..column import Column
from ..formats.words import DIGITS, LIST_MARK, split_list

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|no\.?|nr\.?)|t?id|index|idx|row ?(names?|no|number|labels)?|#"
    r"|unnamed: ?\d+|__index_level_\d+__|(trans(action)?|order|invoice|basket|receipt|session"
    r"|customer|user|member|subject|patient|respondent|participant|sample)"
    r"[ _.-]?(id|no\.?|nr|num(ber)?)?)|.*[a-z]I[Dd]|.*[^\x00-\x7f]ID|.*番号"
)
SURE_COUNT = r"_?freq(uency)?|counts?|count\(.*\)|度数"
COUNT = f"{SURE_COUNT}|cnt|n|n_?obs|頻度|件数|人数|anzahl|häufigkeit|effectif|frecuencia"
SURE_COUNT_NAME, COUNT_NAME = re.compile(f"(?i){SURE_COUNT}"), re.compile(f"(?i){COUNT}")
ITEM_NAME = re.compile(
    r"(?i)(item|product|article|sku|tag|basket|description)s?"
    r"([ _.-]?(name|id|code|description|list))?|商品名?|品目|品名|アイテム"
)
LIST_MARKS = f"{LIST_MARK}\n;|,、 "
PLURAL = ("s", "list", "basket")
TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum|合計|総計|計")
TELLING_REPEATS = 3  # where chance would give so many repeats, none at all has a chance of 5%


def combinations(columns: Sequence[Column], rows: Integers | slice = slice(None)) -> Integers:
    """Hash each row's words. Only evidence rests on this, so a collision would do no harm."""
    hashes = columns[0].codes[rows].astype(np.uint64)
    for column in columns[1:]:
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + column.codes[rows]
    return hashes


def n_combinations(columns: Sequence[Column], rows: Integers | slice = slice(None)) -> int:
    """Count the different combinations of words in some rows."""
    return n_runs(np.sort(combinations(columns, rows)))


def n_runs(values: Integers) -> int:
    """Count the runs of equal values."""
    return 1 + int(np.count_nonzero(values[1:] != values[:-1]))


def chance_repeats(columns: Sequence[Column]) -> float:
    """Return how many pairs of rows would be alike if the columns were independent.

    That is C(n, 2) Π_j a_j, where a_j is the share of the pairs of rows that agree in column j.
    """
    pairs = max(columns[0].n_rows * (columns[0].n_rows - 1), 1)
    return pairs / 2 * math.prod(float(c.uses @ (c.uses - 1.0)) / pairs for c in columns)


def row_id_evidence(column: Column, hinted: bool, leading: bool) -> str:
    """Say why a column of numbers only tells the rows apart, or return "" if it does not."""
    n = column.n_rows
    if hinted and len(column.distinct) >= 0.9 * n:
        return "it differs from row to row, and its heading suggests an id"
    if not (column.all_differ and column.whole) or column.missing.any():
        return ""
    if column.numbers_rows and n >= (4 if leading else 10):
        return "it numbers the rows"
    if leading and n >= 20 and (np.diff(column.numbers) > 0).all():
        return "it rises from row to row"
    if n >= 10 and any(re.fullmatch(r"0\d{3,}", text) for text in column.examples):
        return "its numbers all differ, and some begin with 0"
    narrow = n * (n - 1) / 2 >= 2 * TELLING_REPEATS * (np.ptp(column.numbers) + 1)
    return "no number repeats, as measurements in so narrow a range would" if narrow else ""


def are_years(numbers: Floats) -> bool:
    """Whether all are whole numbers that a year could be."""
    return bool(((numbers >= 1500) & (numbers <= 2200) & (numbers % 1 == 0)).all())


def holds_sums(last: Column, others: Sequence[Column]) -> bool:
    """Whether a column holds the sums of others, and not by chance."""
    telling = (
        TOTAL.fullmatch(last.name) or last.name == "All" or min(last.n_rows - 1, last.n_values) > 2
    )
    if len(others) < 2 or not telling or not last.numeric:
        return False
    first_row = [column.numbers[0] for column in others if not math.isnan(column.numbers[0])]
    if not math.isclose(sum(first_row), last.numbers[0], rel_tol=1e-5):
        return False  # the first row nearly always settles it
    sums = sum(np.nan_to_num(column.numbers)[column.codes] for column in others)
    return np.allclose(sums, np.nan_to_num(last.numbers)[last.codes])


def list_mark(column: Column, alone: bool = False) -> str:
    """Return the mark between the members of a column of lists, or "" for any other column.

    In lists, members recur in other cells, and one that opens a cell comes later in another. That
    is not so for titles such as "Godfather, The". Where the column is `alone` as a source of
    items, less evidence will do.
    """
    texts, named = column.examples, ITEM_NAME.fullmatch(column.name)
    plural = named and column.name.lower().endswith(PLURAL)
    whole = "".join(texts)  # a mark that is rare in it may be a slip, and is tried late
    marks = [mark for mark in LIST_MARKS if mark in whole and not column.dated]
    for mark in sorted(marks, key=lambda m: m == " " or 10 * whole.count(m) < len(texts)):
        if mark == LIST_MARK or (plural and not mark.isspace()):
            return mark
        lists = [split_list(text, mark) for text in texts]
        uses = Counter(member for members in lists for member in members)
        uneven = len(set(map(len, lists))) > 1
        if mark == " " and alone:  # "whole milk" is one item, so spaces need more evidence
            return mark * (uneven and (all(map(DIGITS.search, uses)) or len(uses) < len(texts)))
        firsts = {members[0] for members in lists if members}
        moves = any(not firsts.isdisjoint(members[1:]) for members in lists)
        recurring = 2 * sum(n for n in uses.values() if n > 1) > uses.total()
        if mark == " ":  # unlike the words of job titles, most choices both open and close cells
            both = firsts & {members[-1] for members in lists if members}
            recurring &= len(uses) < min(2 * len(both), len(texts) / 3)
        if moves and (uneven or named) and not column.numeric and (alone or recurring):
            return mark
    return ""


def any_mark(column: Column) -> str:
    """Return the likeliest mark of a column that is known to hold lists."""
    whole = "".join(column.examples)
    return list_mark(column, alone=True) or next(
        (m for m in LIST_MARKS[:-1] if m in whole), LIST_MARK
    )
