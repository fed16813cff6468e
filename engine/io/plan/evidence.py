"""What columns' names hint at, and what their cells show. A hint alone decides nothing."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Integers
from ..column import Column

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|no\.?|nr\.?)|t?id|index|idx|row ?(names?|no|number|labels)?|#"
    r"|unnamed: ?\d+|__index_level_\d+__|(trans(action)?|order|invoice|basket|receipt|session"
    r"|customer|user|member|subject|patient|respondent|participant|sample)"
    r"[ _.-]?(id|no\.?|nr|num(ber)?)?)|.*[a-z]I[Dd]|.*[^\x00-\x7f]ID|.*番号"
)
SURE_COUNT_NAME = re.compile(r"freq(uency)?|counts?|度数", re.IGNORECASE)
COUNT_NAME = re.compile(
    rf"{SURE_COUNT_NAME.pattern}|cnt|n|n_?obs|頻度|件数|人数|anzahl|häufigkeit|effectif|frecuencia",
    re.IGNORECASE,
)
ITEM_NAME = re.compile(
    r"(item|product|article|sku|tag|basket|description)s?([ _.-]?(name|id|code|description|list))?"
    r"|商品名?|品目|品名|アイテム",
    re.IGNORECASE,
)
TELLING_REPEATS = 3  # where chance would give so many repeats, none at all has a chance of 5%

Rows = Integers | slice


def combinations(columns: Sequence[Column], rows: Rows = slice(None)) -> Integers:
    """Hash each row's words. Only evidence rests on this, so a collision would do no harm."""
    hashes = columns[0].codes[rows].astype(np.uint64)
    for column in columns[1:]:
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + column.codes[rows]
    return hashes


def n_combinations(columns: Sequence[Column], rows: Rows = slice(None)) -> int:
    """Count the different combinations of words in some rows."""
    return len(pd.unique(combinations(columns, rows)))


def n_runs(columns: Sequence[Column], rows: Rows = slice(None)) -> int:
    """Count the runs of rows that are alike in these columns."""
    hashes = combinations(columns, rows)
    return 1 + int(np.count_nonzero(hashes[1:] != hashes[:-1]))


def chance_repeats(columns: Sequence[Column]) -> float:
    """Return how many pairs of rows would be alike if the columns were independent.

    That is C(n, 2) Π_j a_j, where a_j is the share of the pairs of rows that agree in column j.
    """
    pairs = max(len(columns[0].codes) * (len(columns[0].codes) - 1), 1)
    return pairs / 2 * float(np.prod([c.uses @ (c.uses - 1.0) / pairs for c in columns]))


def row_id_evidence(column: Column, hinted: bool, leading: bool) -> str:
    """Say why a column of numbers only tells the rows apart, or return "" if it does not."""
    n = len(column.codes)
    if hinted and len(column.distinct) >= 0.9 * n:
        return "it is named like an id, and differs from row to row"
    if not (column.all_differ and column.whole) or column.missing.any():
        return ""
    if column.numbers_rows and n >= (4 if leading else 10):
        return "it numbers the rows"
    if leading and n >= 20 and (np.diff(column.numbers) > 0).all():
        return "it rises from row to row"
    if n * (n - 1) / 2 >= 2 * TELLING_REPEATS * (np.ptp(column.numbers) + 1):
        return "no number repeats, as measurements in so narrow a range would"
    return ""


def are_years(numbers: np.ndarray) -> bool:
    """Whether all are whole numbers that a year could be."""
    return bool(((numbers >= 1500) & (numbers <= 2200) & (numbers % 1 == 0)).all())
