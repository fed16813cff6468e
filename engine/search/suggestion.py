"""Which variables to show in a poset or a full table, which have room for only a few."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..data.patterns import Patterns, Records
from .interactions import Interactions

MAX_CELLS, MAX_VARIABLES = 256, 6
ROWS_A_CELL = 12
MAX_FINDINGS = 50  # that are tried


@dataclass(frozen=True)
class Suggestion:
    """Some variables to show, and why these."""

    columns: tuple[str, ...] | None  # for `Patterns.select`; None for all
    reason: str


def suggest(patterns: Patterns, search: Callable[[], Interactions]) -> Suggestion:
    """Choose all variables if they are few, and otherwise those of the strongest findings.

    `search` is called only in the second case. A finding is passed over if it would leave no
    empty row, since a poset needs that as its ⊥.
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

    def columns_of(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(column for name in names for column in found.columns[name])

    @cache
    def has_bottom(*names: str) -> bool:
        return hidden or patterns.n_empty > 0 or patterns.select(columns_of(names)).n_empty > 0

    strongest = [*found.table["items"][:MAX_FINDINGS]]
    for items in strongest or [(name,) for name in list(found.columns)[:3]]:
        wider = chosen | dict.fromkeys(items)
        cells = math.prod(
            len(parts) if len(parts := found.columns[name]) > 1 else levels[parts[0]]
            for name in wider
        )
        # Two variables have no order above pairs, so a third may make the table sparser.
        fits = len(wider) <= most and cells <= (MAX_CELLS * 2 if len(wider) == 3 else most_cells)
        if len(chosen) < 2 or (fits and (has_bottom(*wider) or not has_bottom(*chosen))):
            chosen = wider
    return Suggestion(
        columns_of(chosen),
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
