"""A column as counts, or as yes and no."""

import re

import numpy as np

from ...arrays import Floats, Integers
from ..column import Column
from ..plan.read_plan import ReadPlan

MAX_TOTAL = 2**53


def row_counts(plan: ReadPlan) -> Integers:
    """Return how often each data row was observed."""
    counts = np.ones(len(plan.rows), np.int64)
    for count in plan.having("count"):
        counts[np.searchsorted(plan.rows, count.rows)] = as_counts(count, plan.options.total)
    return counts


def as_counts(column: Column, total: int | None = None, blank_is_zero: bool = False) -> Integers:
    """Return each row's count, or its share of `total` by the largest remainders."""
    numbers = np.where(column.missing & blank_is_zero, 0, column.numbers)
    if np.clip(numbers, 0, MAX_TOTAL) @ column.uses >= MAX_TOTAL:
        column.refuse(numbers == numbers.max(), "so the counts add up to over 2^53. Check them.")
    if total and total < MAX_TOTAL and numbers.min() >= 0 and numbers.any():
        exact = numbers[column.codes] * total / (numbers @ column.uses)
        counts = exact.astype(np.int64)
        counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
        return counts
    remedy = "Correct it, or choose no count column."
    whole = (numbers >= 0) & (numbers % 1 == 0)
    column.refuse(~whole, f"but a count is a whole number, 0 or more. {remedy}")
    texts = column.texts
    if 0 < sum("." in text for text in texts) < len(texts):
        pointed = [bool(re.fullmatch(r"[1-9]\d{0,2}\.000", text)) for text in texts]
        column.refuse(np.array(pointed), "which may mean thousands. Write it without the point.")
    return numbers.astype(np.int64)[column.codes]


def as_truths(column: Column) -> Floats:
    """Return for each word 1 if it is yes or a number above 0, and 0 for no or another number."""
    if column.binary:
        return column.truths
    column.refuse(column.strays, "which is neither yes nor no. Choose another type.")
    return np.where(np.isnan(column.numbers), column.truths, column.numbers > 0)
