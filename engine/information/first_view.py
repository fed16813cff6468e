"""Which items and which σ to open a file on.

Rows over many items rarely repeat, so all items together would leave almost nothing.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..data.patterns import Patterns
from ..errors import InputError
from .threshold import keep_frequent, n_frequent

MAX_ITEMS = 8
MAX_ELEMENTS = 64
ENOUGH_ROWS = 0.8
GROSS_SHARE = 0.25  # of ⊥'s rows that a file may lack


@dataclass(frozen=True)
class FirstView:
    items: tuple[str, ...] | None  # None for all
    reason: str
    beside_others: bool = False


def readable_count(patterns: Patterns) -> int:
    """The lowest threshold that keeps the poset small and its counts large enough to test."""
    patterns.require_rows()
    testable = 5 if patterns.n_rows >= 200 else 2 if patterns.n_rows >= 20 else 1
    small = int(patterns.counts[MAX_ELEMENTS]) + 1 if patterns.n_distinct > MAX_ELEMENTS else 1
    return min(max(testable, small), int(patterns.counts[0]))


def first_view(patterns: Patterns) -> FirstView:
    """Where a file's lack of empty rows would distort the best view, fewer items, and only the
    rows that hold another item too, as long as those are half of all."""
    view = _best_view(patterns)
    if view.items is None or not patterns.unrecorded_share:  # then no choice of items has any
        return view
    if patterns.select(view.items).unrecorded_share < GROSS_SHARE:
        return view
    for k in range(len(view.items), 1, -1):
        with suppress(InputError):
            if 2 * patterns.select(view.items[:k]).beside_others().n_rows >= patterns.n_rows:
                return FirstView(view.items[:k], f"{k} of {patterns.n_items:,} items", True)
    return view


def _best_view(patterns: Patterns) -> FirstView:
    """The most frequent items, as many as give the most interactions that can be tested."""
    if patterns.n_items <= 2 or (patterns.n_items <= MAX_ITEMS and _merit(patterns)[0]):
        return FirstView(None, f"all {patterns.n_items} items")
    shares = patterns.frequencies / patterns.records.counts.sum()
    merit, items = _best_prefix(patterns, list(shares.index[:MAX_ITEMS]))
    reason = f"the {len(items)} most frequent of {patterns.n_items:,} items"
    # Items that are nearly always there leave no empty row to measure anything against.
    moderate = list(shares.index[shares <= 0.5][:MAX_ITEMS])
    if len(moderate) >= 2 and moderate[0] != items[0]:
        other_merit, others = _best_prefix(patterns, moderate)
        if other_merit > (merit[0], 2 * merit[1], merit[2]):
            items = others
            reason = f"the {len(items)} most frequent items of those in at most half the rows"
    return FirstView(tuple(items), reason)


def _best_prefix(patterns: Patterns, names: list[str]) -> tuple[tuple[bool, int, float], list[str]]:
    narrow = patterns.narrowed(names)
    choices = [(_merit(narrow.select(names[:k])), names[:k]) for k in range(2, len(names) + 1)]
    return max(choices, key=lambda choice: choice[0])


def _merit(patterns: Patterns) -> tuple[bool, int, float]:
    """Whether enough rows stay and ⊥ occurs; the testable interactions; the share of rows kept."""
    if not patterns.n_distinct:
        return False, 0, 0.0
    min_count = readable_count(patterns)
    if n_frequent(patterns, min_count) > MAX_ELEMENTS:
        return False, 0, 0.0
    kept = keep_frequent(patterns, min_count, pool=False)
    share = float(kept.counts.sum()) / patterns.n_rows
    usable = share >= ENOUGH_ROWS and bool(kept.counts[0])
    return usable, int(np.count_nonzero(kept.pure & (kept.order >= 2))) * usable, share
