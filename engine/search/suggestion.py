"""Which variables to show in a poset or a full table, which have room for only a few."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.patterns import Patterns
from .interactions import Interactions

MAX_CELLS, MAX_VARIABLES = 256, 6
ROWS_A_CELL = 12


@dataclass(frozen=True)
class Suggestion:
    columns: tuple[str, ...] | None  # for `Patterns.select`; None for all
    reason: str


def suggest(patterns: Patterns, search: Callable[[], Interactions]) -> Suggestion:
    """All variables if they are few, and otherwise those of the strongest findings.

    `search` is called only in the second case.
    """
    levels = _numbers_of_levels(patterns)
    hidden = patterns.records.lacks_empty_rows  # then rows are needed that hold an unchosen item
    if len(levels) <= 2 or (
        len(levels) <= MAX_VARIABLES and math.prod(levels.values()) <= MAX_CELLS and not hidden
    ):
        return Suggestion(None, f"all {len(levels)} variables")
    found = search()
    most_cells = min(max(patterns.records.counts.sum() / ROWS_A_CELL, 8), MAX_CELLS)
    most = max(min(MAX_VARIABLES, len(levels) // 2 if hidden else len(levels)), 2)
    chosen: dict[str, None] = {}
    for items in [*found.table["items"]] or [(name,) for name in list(found.columns)[:3]]:
        wider = chosen | dict.fromkeys(items)
        cells = math.prod(
            len(parts) if len(parts := found.columns[name]) > 1 else levels[parts[0]]
            for name in wider
        )
        if len(chosen) < 2 or (len(wider) <= most and cells <= most_cells):
            chosen = wider
    columns = tuple(column for name in chosen for column in found.columns[name])
    return Suggestion(
        columns,
        "the strongest findings"
        if len(found)
        else "the commonest variables, since nothing was found",
    )


def _numbers_of_levels(patterns: Patterns) -> dict[str, int]:
    records, wanted = patterns.records, set(patterns.variables)
    keys = (
        np.unique(records.values.indices.astype(np.int64) << 32 | records.values.data)
        if any(i.ordered for i in records.items)
        else None
    )
    seen = (
        np.ones(len(records.items), int)
        if keys is None
        else np.bincount(keys >> 32, minlength=len(records.items))
    )
    levels = dict.fromkeys(patterns.variables, 1)
    for item, n in zip(records.items, seen.tolist(), strict=False):
        if item.variable in wanted:
            levels[item.variable] += n
    return levels
