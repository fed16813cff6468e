"""Which variables to show in a poset or a full table, which have room for only a few."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.patterns import Patterns, Records
from .interactions import Interactions

MAX_CELLS, MAX_VARIABLES = 256, 6
ROWS_A_CELL = 12


@dataclass(frozen=True)
class Suggestion:
    """Some variables to show, and why these."""

    columns: tuple[str, ...] | None  # for `Patterns.select`; None for all
    reason: str


def suggest(patterns: Patterns, search: Callable[[], Interactions]) -> Suggestion:
    """Choose all variables if they are few, and otherwise those of the strongest findings.

    `search` is called only in the second case.
    """
    levels, n = _numbers_of_levels(patterns.records), len(patterns.variables)
    hidden = patterns.records.lacks_empty_rows  # then rows are needed that hold an unchosen item
    if n <= 2 or (
        n <= MAX_VARIABLES
        and not hidden
        and math.prod(map(levels.__getitem__, patterns.variables)) <= MAX_CELLS
    ):
        return Suggestion(None, f"all {n} variables")
    found = search()
    most_cells = min(max(patterns.records.counts.sum() / ROWS_A_CELL, 8), MAX_CELLS)
    most = max(min(MAX_VARIABLES, n // 2 if hidden else n), 2)
    chosen: dict[str, None] = {}
    for items in [*found.table["items"]] or [(name,) for name in list(found.columns)[:3]]:
        wider = chosen | dict.fromkeys(items)
        cells = math.prod(
            len(parts) if len(parts := found.columns[name]) > 1 else levels[parts[0]]
            for name in wider
        )
        # Two variables have no order above pairs, so a third may make the table sparser.
        if len(chosen) < 2 or (
            len(wider) <= most and cells <= (MAX_CELLS * 2 if len(wider) == 3 else most_cells)
        ):
            chosen = wider
    columns = tuple(column for name in chosen for column in found.columns[name])
    return Suggestion(
        columns,
        "the strongest findings"
        if len(found)
        else "the commonest variables, since nothing was found",
    )


def _numbers_of_levels(records: Records) -> dict[str, int]:
    """Count each variable's levels: level 0, and each other value that occurs."""
    seen = np.ones(len(records.items), int)
    if any(item.ordered for item in records.items):
        keys = np.unique(records.values.indices.astype(np.int64) << 32 | records.values.data)
        seen = np.bincount(keys >> 32, minlength=len(seen))[: len(seen)]
    levels: dict[str, int] = {}
    for item, n in zip(records.items, seen.tolist(), strict=True):
        levels[item.variable] = levels.get(item.variable, 1) + n
    return levels
