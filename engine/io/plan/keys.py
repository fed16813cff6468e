"""The columns that may say which basket a row belongs to, and what marks such a column."""

import re

import numpy as np

from ..column import Column
from ..formats.words import BLANK, DIGITS
from .evidence import (
    ID_NAME,
    ITEM_NAME,
    are_years,
    chance_repeats,
    combinations,
    n_combinations,
    n_runs,
)

MAX_KEYS = 3  # that are tried, where no name or order points to one
POINTED = re.compile(r"\d+(\.\d{3})+")  # a number such as 1.001, with points between its thousands


def likely_keys(free: list[Column], item: Column | None) -> list[Column]:
    """Return the columns that may tell the baskets apart, the likeliest first."""
    # One repeated id makes a survey no till, and neither does a tie among sorted measurements.
    named = item is not None or any(named_id(c) or named_item(c) for c in free)
    share = 1 if named and len(free) + bool(item) <= 2 else 0.9
    repeating = [
        c
        for c in [*map(with_ids_filled_down, free[:1]), *free[1:]]
        if c.n_rows / 1_000 <= c.n_values < share * c.n_known
        if (c.n_values > 2 or c.n_rows <= 20) and c is not item and not named_item(c)
        if c.whole or c.in_words or all(map(POINTED.fullmatch, c.examples))
    ]
    filled = [c for c in repeating if 20 * (c.n_rows - c.n_known) < c.n_rows]
    ids = [c for c in repeating if named_id(c) or (c in filled and numbers_runs(c))]
    if not ids:
        full = [c for c in filled if c.n_values == len(c.distinct)]
        full.sort(key=lambda c: (c.dated, not is_serial(c, 1), not in_runs(c), -c.n_values))
        return full[:MAX_KEYS]
    key = max(ids, key=lambda c: c.n_values)
    # Orders nest inside customers.
    finer = [c for c in filled if c.n_values > key.n_values and is_serial(c, 1)]
    nested = [c for c in finer if n_combinations([c, key]) == len(c.distinct)]
    return [max(nested, key=lambda c: c.n_values, default=key)]


def named_item(column: Column) -> bool:
    return bool(ITEM_NAME.fullmatch(column.name))


def named_id(column: Column) -> bool:
    return bool(ID_NAME.fullmatch(column.name)) and not named_item(column)


def in_runs(column: Column) -> bool:
    """Whether equal values stand together, in enough runs that chance would not do it."""
    n, runs = column.n_rows, n_runs(column.codes)
    if runs == len(column.distinct) >= 3 and (runs >= 5 or is_serial(column, 1)):
        return True
    return 10 <= runs <= 0.8 * n and runs <= 0.8 * (n - 2 * chance_repeats([column]) / (n - 1))


def is_serial(column: Column, length: int = 4) -> bool:
    """Whether its values look like serial numbers: each has a digit, and is no year or date."""
    digits = all(len(text) >= length and DIGITS.search(text) for text in column.examples[:50])
    return digits and not column.dated and not are_years(column.numbers)


def numbers_runs(column: Column) -> bool:
    """Whether equal values stand together, and are codes or count up as receipts do."""
    if not in_runs(column):
        return False
    steps = np.abs(np.diff(column.numbers))
    counts_up = np.count_nonzero(steps == 1) >= 0.9 * len(steps)
    return is_serial(column, 1 if counts_up or column.in_words else 3)


def runs_from_one(column: Column) -> bool:
    """Whether its values are more than a scale has, and about 1, 2, 3, … or codes such as T1."""
    dense = column.in_words or column.numbers.max() <= 1.1 * column.n_values
    return column.n_values > 7 and dense and is_serial(column, 1)


def with_ids_filled_down(column: Column) -> Column:
    """Fill a column down if it numbers each basket in its first row only, as reports do."""
    once = column.n_values + column.n_blanks == column.n_rows and column.distinct[0] != BLANK
    if not once or 5 * column.n_blanks < column.n_rows:
        return column
    rising = sorted(column.examples, key=lambda text: (len(text), text))
    numbers = is_serial(column, 1) and column.examples in (rising, rising[::-1])
    return column.filled_down() if numbers or named_id(column) or column.role else column


def restarts(key: Column, second: Column) -> bool:
    """Whether a key whose values come again does so under each value of a second, as in shops.

    Under each date it may as well be a customer who comes back.
    """
    if second.dated or second.missing.any() or n_runs(key.codes) <= n_runs(second.codes):
        return False
    return n_runs(combinations([key, second])) == n_combinations([key, second])
